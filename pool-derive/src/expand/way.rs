//! The expression that chooses how a field is copied, level by level as its type is written.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::{Index, Type};

use super::{FieldCode, local};
use crate::tokens::type_arguments;

/// As for the standard library's traits.
const LONGEST_TUPLE: usize = 12;

impl FieldCode<'_> {
    pub(super) fn way(&self) -> TokenStream {
        let ty = self.field.ty;
        best_way(&quote_spanned!(self.span=> __pool::ByClone::<#ty>::NEW), ty, self.span)
    }
}

/// Improves on `by_clone`, which is the way of a type that may be the `written` one.
fn best_way(by_clone: &TokenStream, written: &Type, span: Span) -> TokenStream {
    let inner = local("inner");
    let deeper = match levels(written) {
        Levels::One => None,
        Levels::Items(item) => {
            matches!(levels(item), Levels::Items(_) | Levels::Elements(_)).then(|| {
                let item = best_way(&quote!(#inner), item, span);
                quote_spanned!(span=> .__items(|#inner| #item))
            })
        }
        Levels::Elements(elements) => {
            let len = elements.len();
            let ways = elements.into_iter().enumerate().map(|(index, element)| {
                let index = Index::from(index);
                best_way(&quote!(#inner.#index), element, span)
            });
            Some(quote_spanned!(span=> .__tuple::<#len>().__elements(|#inner| (#(#ways,)*))))
        }
    };
    quote_spanned!(span=> #by_clone.__best() #deeper)
}

enum Levels<'a> {
    One,
    Items(&'a Type),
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
        Type::Path(path) => item_of(&path.path).map_or(Levels::One, Levels::Items),
        _ => Levels::One,
    }
}

/// What a collection of this name would hold: a map's second argument, or any other's first.
fn item_of(path: &syn::Path) -> Option<&Type> {
    let (name, arguments) = type_arguments(path);
    arguments.into_iter().take(if name == "Result" { 1 } else { 2 }).next_back()
}
