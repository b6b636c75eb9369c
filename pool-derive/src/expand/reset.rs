//! The impls of `Reset` and `Fresh`.

use proc_macro2::TokenStream;
use quote::quote;

use super::{Expander, local, receiver};
use crate::model::{Plan, Shape};
use crate::spelling::{Spelling, has_buffer};

impl Expander<'_> {
    pub(super) fn reset_impl(&self) -> TokenStream {
        let this = receiver();
        let rebuild = self.model.shape.can_change_variant().then(|| {
            let fresh = self.fresh_object();
            quote!(*#this = #fresh;)
        });
        let fields =
            self.for_each_field(|field, place| field.reset(place), rebuild.unwrap_or_default());
        let from_default = self.reset_from_default();
        let header = self.impl_header(quote!(Reset), &[]);

        if !self.fresh.fields.iter().any(|field| field.may_reset_at_spawn()) {
            return quote! {
                #header {
                    #[inline]
                    fn reset(&mut #this) { #from_default #fields }
                }
            };
        }
        let had_any = local("had_any");
        let at_spawn = self.for_each_field(
            |field, place| field.reset_at_spawn(&place).map(|reset| quote!(#had_any |= #reset;)),
            quote!(),
        );
        quote! {
            #header {
                #[inline]
                fn reset(&mut #this) { __pool::reset_in_halves(#this); }
                #[inline]
                fn __reset_at_release(&mut #this) { #from_default #fields }
                #[inline]
                fn __reset_at_spawn(&mut #this) -> __pool::bool {
                    let mut #had_any = false;
                    #at_spawn
                    #had_any
                }
            }
        }
    }

    pub(super) fn fresh_impl(&self) -> Option<TokenStream> {
        if self.model.settings.factory.is_some() {
            return None;
        }
        let header = self.impl_header(quote!(Fresh), &self.children_bounds());
        let object = self.fresh_from_default().unwrap_or_else(|| self.fresh_object());
        let survey = self
            .survey()
            .map(|(survey, body)| quote!(fn __survey(#survey: &mut __pool::Survey) { #body }));
        let (swap_kept, children) = (self.swap_kept(), self.children_as_part());
        let forgets_all = self.forgets_all().into_iter();
        Some(quote! {
            #header {
                #(const __FORGETS_ALL: __pool::bool = #forgets_all;)*
                #[inline]
                fn fresh() -> Self { #object }
                #survey
                #swap_kept
                #children
            }
        })
    }

    /// A constant that says whether a reset leaves nothing of the last life. It is `None` if the
    /// answer is plainly no, or does not matter because the type plainly has a buffer.
    pub(super) fn forgets_all(&self) -> Option<TokenStream> {
        let mut probes = Vec::new();
        for field in &self.fresh.fields {
            match field.field.plan {
                _ if has_buffer(field.field.ty) => return None,
                Plan::ByTrait if field.spelling == Spelling::Unknown => {
                    let ty = field.probed;
                    let probe = quote!(__pool::Field::<#ty>);
                    probes.push(quote!((#probe::__SAYS_IT_FORGETS | #probe::__IS_ASSIGNED)));
                }
                Plan::ByTrait | Plan::Value(_) | Plan::Default | Plan::OwnHandle => {}
                _ => return None,
            }
        }
        // In a generic type that starts from its `Default`, the probes cannot see the fields'
        // traits.
        let can_probe = !self.is_generic() || self.model.settings.from_default.is_none();
        can_probe.then(|| if probes.is_empty() { quote!(true) } else { quote!(#(#probes)&*) })
    }

    /// An expression that builds a fresh object. Braces work for every shape: `Self { 0: x }`
    /// builds a tuple struct, and `Self {}` builds a unit struct.
    fn fresh_object(&self) -> TokenStream {
        let path = match self.model.shape {
            Shape::Struct => quote!(Self),
            Shape::Enum { fresh, .. } => quote!(Self::#fresh),
            Shape::Broken => return quote!(__pool::after_error()),
        };
        let members = self.fresh.fields.iter().map(|field| &field.member);
        let values = self.fresh.fields.iter().map(|field| field.fresh());
        quote!(#path { #(#members: #values,)* })
    }
}
