//! Generating code from a [`Model`]. The generated code reaches `pool-core` through one name,
//! `__pool`.
//!
//! In these files, a *probe* is generated code that asks the compiler whether a type has a trait,
//! as `private/probe.rs` in `pool-core` explains. A *part* is a field whose type derives `Reset`. A
//! variable named `place` holds an expression for a field, such as `self.speed`.

mod alias;
mod children;
mod clone_bounds;
mod copy;
mod field;
mod from_file;
mod implements;
mod own_default;
mod poolable;
mod reset;
mod survey;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::{Data, DeriveInput, Expr};

use self::field::FieldCode;
use crate::model::{Derive, Field, Model, Shape, value_of};
use crate::tokens::{generated_at, respanned, ungrouped};

pub(crate) fn model(model: &Model<'_>) -> TokenStream {
    let krate = value_of(&model.settings.krate).map_or(quote!(::pool_core), |path| quote!(#path));
    let expander = Expander::new(model);
    let mut impls = expander.reset_impl();
    impls.extend(expander.fresh_impl());
    impls.extend(expander.parts_impl());
    impls.extend(expander.rollback());
    impls.extend(expander.table());
    let allowed = allowed_lints(model.input);
    let mut alias = None;
    if model.derive == Derive::Poolable {
        impls.extend(expander.poolable());
        alias = alias::handle_alias(model, &krate).map(|alias| quote!(#allowed #alias));
    } else {
        impls.extend(expander.owns_impl());
    }
    quote! {
        #alias
        #allowed
        const _: () = {
            use #krate::__private::{self as __pool, fallbacks::*};
            #impls
        };
    }
}

struct Variant<'a> {
    /// `None` for a struct.
    name: Option<&'a Ident>,
    fields: Vec<FieldCode<'a>>,
}

impl Variant<'_> {
    /// A pattern that matches this variant of an enum. It binds each of `fields` to a variable
    /// whose name starts with `role`.
    fn pattern(&self, fields: &[&FieldCode<'_>], role: &str) -> TokenStream {
        let name = self.name;
        let members = fields.iter().map(|field| &field.member);
        let bindings = fields.iter().map(|field| field.binding(role));
        quote!(Self::#name { #(#members: #bindings,)* .. })
    }
}

struct Expander<'a> {
    model: &'a Model<'a>,
    /// The struct, or the variant that every life starts in.
    fresh: Variant<'a>,
    others: Vec<Variant<'a>>,
    /// The bounds that the generic fields need.
    bounds: Vec<TokenStream>,
}

impl<'a> Expander<'a> {
    fn new(model: &'a Model<'a>) -> Self {
        let variant = |name, fields: &'a [Field<'a>]| Variant {
            name,
            fields: fields.iter().map(|field| FieldCode::new(field, model)).collect(),
        };
        let name = if let Shape::Enum { fresh, .. } = model.shape { Some(fresh) } else { None };
        let fresh = variant(name, &model.fields);
        let others =
            model.others.iter().map(|(name, fields)| variant(Some(name), fields)).collect();
        let mut bounds: Vec<_> =
            fresh.fields.iter().filter_map(|field| field.bound(model.is_ever_built())).collect();
        if model.settings.from_default.is_some() && !model.input.generics.params.is_empty() {
            bounds.push(quote!(Self: __pool::HasOwnDefault));
        }
        Self { model, fresh, others, bounds }
    }

    fn variants(&self) -> impl Iterator<Item = &Variant<'a>> {
        std::iter::once(&self.fresh).chain(&self.others)
    }

    fn is_generic(&self) -> bool {
        !self.model.input.generics.params.is_empty()
    }

    fn all_fields(&self) -> impl Iterator<Item = &FieldCode<'a>> {
        self.variants().flat_map(|variant| &variant.fields)
    }

    /// The type's name, for code outside its impls.
    fn own_name(&self) -> Ident {
        respanned(&self.model.input.ident, generated_at(&self.model.input.ident))
    }

    /// `impl Trait for Type`, with the type's own bounds, the fields', and `extra` ones.
    fn impl_header(&self, name: TokenStream, extra: &[TokenStream]) -> TokenStream {
        self.header_with_only(name, &[&self.bounds, extra].concat())
    }

    /// `impl Trait for Type`, with only the type's own bounds and the given `bounds`.
    fn header_with_only(&self, name: TokenStream, bounds: &[TokenStream]) -> TokenStream {
        let span = generated_at(&name);
        let ident = respanned(&self.model.input.ident, span);
        let (params, arguments, clause) = self.model.input.generics.split_for_impl();
        let own = clause.into_iter().flat_map(|clause| &clause.predicates);
        quote_spanned! {span=>
            #[automatically_derived]
            impl #params __pool::#name for #ident #arguments where #(#own,)* #(#bounds,)*
        }
    }

    /// Generates the code from `each` for every field of `self`. `each` is given an expression for
    /// the field. An enum that is not in its fresh variant runs `otherwise` instead.
    fn for_each_field(
        &self,
        each: impl Fn(&FieldCode<'_>, TokenStream) -> Option<TokenStream>,
        otherwise: TokenStream,
    ) -> TokenStream {
        let this = receiver();
        let fields = self.fresh.fields.iter();
        let Shape::Enum { has_others, .. } = self.model.shape else {
            return fields.filter_map(|field| each(field, field.place_in(&this))).collect();
        };
        let (used, statements): (Vec<_>, Vec<_>) = fields
            .filter_map(|field| Some((field, each(field, field.bound_place("field"))?)))
            .unzip();
        let pattern = self.fresh.pattern(&used, "field");
        if has_others {
            quote!(if let #pattern = #this { #(#statements)* } else { #otherwise })
        } else {
            quote!(let #pattern = #this; #(#statements)*)
        }
    }

    /// Generates the code from `each` for the wanted fields of `self`, whichever variant `self` is
    /// in. `each` is given an expression for the field.
    fn in_any_variant(
        &self,
        is_wanted: impl Fn(&FieldCode<'a>) -> bool,
        each: impl Fn(&FieldCode<'a>, &TokenStream) -> TokenStream,
    ) -> TokenStream {
        let this = receiver();
        if !matches!(self.model.shape, Shape::Enum { .. }) {
            let fields = self.fresh.fields.iter().filter(|field| is_wanted(field));
            return fields.map(|field| each(field, &field.place_in(&this))).collect();
        }
        let arms = self.variants().map(|variant| {
            let fields: Vec<_> = variant.fields.iter().filter(|field| is_wanted(field)).collect();
            let pattern = variant.pattern(&fields, "field");
            let statements = fields.iter().map(|field| each(field, &field.bound_place("field")));
            quote!(#pattern => { #(#statements)* })
        });
        quote!(match #this { #(#arms)* })
    }

    /// Generates the code from `each` for the wanted fields of `self` and `other`, pair by pair.
    /// For an enum, both objects must be in the same variant, and it must be one of `variants`. If
    /// not, the code from `otherwise` runs on the two objects instead.
    fn for_each_pair<'v>(
        &self,
        variants: impl IntoIterator<Item = &'v Variant<'a>>,
        is_wanted: impl Fn(&FieldCode<'a>) -> bool,
        other: &Ident,
        each: impl Fn(&FieldCode<'a>, &TokenStream, &TokenStream) -> TokenStream,
        otherwise: impl Fn(&Ident, &Ident) -> TokenStream,
    ) -> TokenStream
    where
        'a: 'v,
    {
        let this = receiver();
        let Shape::Enum { has_others, .. } = self.model.shape else {
            let fields = self.fresh.fields.iter().filter(|field| is_wanted(field));
            return fields.map(|it| each(it, &it.place_in(&this), &it.place_in(other))).collect();
        };
        let arms = variants.into_iter().map(|variant| {
            let fields: Vec<_> = variant.fields.iter().filter(|field| is_wanted(field)).collect();
            let patterns = ["field", "other"].map(|role| variant.pattern(&fields, role));
            let statements = fields
                .iter()
                .map(|it| each(it, &it.bound_place("field"), &it.bound_place("other")));
            quote!((#(#patterns),*) => { #(#statements)* })
        });
        let rest = has_others.then(|| {
            let (own, other) = (local("own_object"), local("other_object"));
            let otherwise = otherwise(&own, &other);
            quote!((#own, #other) => #otherwise,)
        });
        quote!(match (#this, #other) { #(#arms)* #rest })
    }
}

/// A local variable that the user's expressions cannot see.
fn local(name: &str) -> Ident {
    Ident::new(&format!("__{name}"), Span::mixed_site())
}

/// A `self` that the user's expressions cannot see, because a starting value must not depend on the
/// previous life.
fn receiver() -> Ident {
    Ident::new("self", Span::mixed_site())
}

/// `#[allow]` attributes for the lints that the user has switched off on the type or inside it.
/// They are needed because the user's names, types and expressions appear again in the generated
/// code.
fn allowed_lints(input: &DeriveInput) -> TokenStream {
    let mut attributes: Vec<_> = input.attrs.iter().collect();
    match &input.data {
        Data::Struct(data) => attributes.extend(data.fields.iter().flat_map(|it| &it.attrs)),
        Data::Enum(data) => {
            for variant in &data.variants {
                attributes.extend(&variant.attrs);
                attributes.extend(variant.fields.iter().flat_map(|it| &it.attrs));
            }
        }
        Data::Union(_) => {}
    }
    let lists = attributes.into_iter().filter_map(|attribute| attribute.meta.require_list().ok());
    let allowed = lists.filter(|list| list.path.is_ident("allow") || list.path.is_ident("expect"));
    let lints = allowed.map(|list| &list.tokens);
    quote!(#(#[allow(#lints)])*)
}

/// The user's expression with its type spelled out. A mismatch then reads the same wherever the
/// expression is used, and rustc shows it once.
fn typed(ty: impl ToTokens, expression: &Expr) -> TokenStream {
    let value = local("value");
    quote!({ let #value: #ty = #expression; #value })
}

/// A statement that calls the user's `function`. A path is called as it stands, so that its
/// argument can be coerced.
fn call(function: &Expr, argument: &TokenStream) -> TokenStream {
    let span = generated_at(function);
    match ungrouped(function) {
        Expr::Path(_) => quote_spanned!(span=> (#function)(#argument);),
        _ => quote_spanned!(span=> __pool::call(#argument, #function);),
    }
}
