//! Listing an object's `#[pool(owns)]` children.

use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;

use super::{Expander, FieldCode, local, receiver};
use crate::model::Shape;
use crate::tokens::mentions;

impl Expander<'_> {
    pub(super) fn children(&self) -> Option<TokenStream> {
        self.variants().flat_map(|variant| &variant.fields).find(|field| field.owns())?;
        let (this, visit) = (receiver(), local("visit"));
        let arms = self.variants().map(|variant| {
            let owners: Vec<_> = variant.fields.iter().filter(|field| field.owns()).collect();
            if !matches!(self.model.shape, Shape::Enum { .. }) {
                return owners
                    .iter()
                    .map(|it| it.visit_children(&it.place_in(&this), &visit))
                    .collect();
            }
            let pattern = variant.pattern(&owners, "field");
            let visits =
                owners.iter().map(|it| it.visit_children(&it.bound_place("field"), &visit));
            quote!(#pattern => { #(#visits)* })
        });
        let body = match self.model.shape {
            Shape::Enum { .. } => quote!(match #this { #(#arms)* }),
            _ => arms.collect(),
        };
        Some(quote! {
            const __OWNS: __pool::bool = true;
            #[inline]
            fn __for_each_child(&#this, #visit: __pool::Visit<'_>) { #body }
        })
    }
}

impl FieldCode<'_> {
    pub(super) fn owns(&self) -> bool {
        self.field.marks.owns.is_some()
    }

    fn visit_children(&self, place: &TokenStream, visit: &Ident) -> TokenStream {
        let ty = self.field.ty;
        quote_spanned!(self.span=> __pool::Children::<#ty>::__of(&#place).__visit(#visit);)
    }

    /// A field that names the type `owner` gets none: proving it would need the very impl that it bounds.
    pub(super) fn owns_bound(&self, owner: &Ident) -> Option<TokenStream> {
        let ty = self.field.ty;
        let alias = format!("{}Handle", owner.unraw());
        let is_recursive = mentions(ty, &|word| word == "Self" || word == owner || *word == alias);
        (self.owns() && self.is_generic && !is_recursive)
            .then(|| self.bounded_by(&quote!(__pool::Owns)))
    }
}
