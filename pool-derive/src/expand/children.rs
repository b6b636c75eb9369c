//! Listing an object's `#[pool(owns)]` children.

use proc_macro2::TokenStream;
use quote::quote;

use super::{Expander, local, receiver};
use crate::model::Shape;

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
