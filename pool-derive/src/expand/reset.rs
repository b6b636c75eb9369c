//! The impls of `Reset` and `Fresh`.

use proc_macro2::TokenStream;
use quote::quote;

use super::{Expander, receiver};
use crate::model::Shape;

impl Expander<'_> {
    pub(super) fn reset_and_fresh(&self) -> TokenStream {
        let this = receiver();
        let is_fresh = self.model.settings.factory.is_none();
        let fresh = if is_fresh { quote!(__pool::Fresh::fresh()) } else { self.fresh_object() };
        let reset =
            self.for_each_field(|field, place| field.reset(place), quote!(*#this = #fresh;));
        let header = self.impl_header(quote!(Reset), &[]);
        let from_default = self.reset_from_default();
        let mut impls = quote! {
            #header {
                #[inline]
                fn reset(&mut #this) { #from_default #reset }
            }
        };

        if is_fresh {
            let header = self.impl_header(quote!(Fresh), &[]);
            let object = self.fresh_from_default().unwrap_or_else(|| self.fresh_object());
            impls.extend(quote! {
                #header {
                    #[inline]
                    fn fresh() -> Self { #object }
                }
            });
        }
        impls
    }

    /// Braces serve every shape: `Self { 0: x }` builds a tuple struct, and `Self {}` a unit one.
    fn fresh_object(&self) -> TokenStream {
        let path = match self.model.shape {
            Shape::Struct => quote!(Self),
            Shape::Enum { fresh, .. } => quote!(Self::#fresh),
            Shape::Broken => return quote!(__pool::after_error()),
        };
        let members = self.fresh.fields.iter().map(|field| field.member());
        let values = self.fresh.fields.iter().map(|field| field.fresh());
        quote!(#path { #(#members: #values,)* })
    }
}
