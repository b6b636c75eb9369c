//! The expression that chooses how a field is copied, level by level as its type is written.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::{Index, Type};

use super::{FieldCode, local};
use crate::tokens::type_arguments;

/// As for the standard library's traits.
const LONGEST_TUPLE: usize = 12;

impl FieldCode<'_> {
    pub(super) fn copier(&self) -> TokenStream {
        let ty = self.field.ty;
        best_copier(&quote_spanned!(self.span=> __pool::ByClone::<#ty>::NEW), ty, self.span)
    }
}

/// Improves on `by_clone`, which is the copier of a type that may be the `written` one.
fn best_copier(by_clone: &TokenStream, written: &Type, span: Span) -> TokenStream {
    let inner = local("inner");
    let choose = |ty| {
        let copier = best_copier(&quote!(#inner), ty, span);
        quote_spanned!(span=> |#inner| #copier)
    };
    let deeper = match levels(written) {
        Levels::Leaf | Levels::Unknown => None,
        Levels::Items(item) if matches!(levels(item), Levels::Leaf) => None,
        Levels::Items(item) => {
            let item = choose(item);
            Some(quote_spanned!(span=> .__items(#item)))
        }
        Levels::Sides(first, second) => {
            let (first, second) = (choose(first), choose(second));
            Some(quote_spanned!(span=> .__items(#first).__second_side(#second)))
        }
        Levels::Elements(elements) => {
            let len = elements.len();
            let copiers = elements.into_iter().enumerate().map(|(index, element)| {
                let index = Index::from(index);
                best_copier(&quote!(#inner.#index), element, span)
            });
            Some(quote_spanned!(span=> .__tuple::<#len>().__elements(|#inner| (#(#copiers,)*))))
        }
    };
    quote_spanned!(span=> #by_clone.__best() #deeper)
}

enum Levels<'a> {
    /// A common type that holds no other. To ask about it would only slow the user's build.
    Leaf,
    /// It may be an alias.
    Unknown,
    Items(&'a Type),
    Sides(&'a Type, &'a Type),
    Elements(Vec<&'a Type>),
}

fn levels(ty: &Type) -> Levels<'_> {
    match ty {
        Type::Group(group) => levels(&group.elem),
        Type::Paren(group) => levels(&group.elem),
        Type::Array(array) => Levels::Items(&array.elem),
        Type::Tuple(tuple) if (1..=LONGEST_TUPLE).contains(&tuple.elems.len()) => {
            Levels::Elements(tuple.elems.iter().collect())
        }
        Type::Path(path) => named_levels(&path.path),
        _ => Levels::Unknown,
    }
}

/// What a type of this name would hold. One with two arguments is taken for a map.
fn named_levels(path: &syn::Path) -> Levels<'_> {
    let (name, arguments) = type_arguments(path);
    match (name.as_str(), arguments.as_slice()) {
        ("u8" | "u16" | "u32" | "u64" | "usize" | "i32" | "f32" | "f64" | "bool", [])
        | ("String" | "Handle", _) => Levels::Leaf,
        ("Result" | "ControlFlow", [first, second]) => Levels::Sides(first, second),
        ("Pin", [pointer]) => levels(pointer),
        (_, [item] | [_, item, ..]) => Levels::Items(item),
        (_, []) => Levels::Unknown,
    }
}
