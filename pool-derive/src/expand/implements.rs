//! `#[pool(implements(..))]`: turning an object into each trait object that its type lists.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::{Path, Type};

use super::{Expander, FieldCode, local, receiver};
use crate::model::value_of;
use crate::spelling::Spelling;
use crate::tokens::{generated_at, mentions_parameter};

impl Expander<'_> {
    pub(super) fn traits(&self) -> impl Iterator<Item = &Path> {
        value_of(&self.model.settings.implements).into_iter().flatten()
    }

    pub(super) fn casters(&self) -> Option<TokenStream> {
        self.traits().next()?;
        let casters = self.traits().enumerate().map(|(index, path)| {
            quote_spanned!(generated_at(path)=> &__pool::caster::<Self, __Listed<Self, #index>>())
        });
        Some(quote!(const __CASTERS: __pool::Casters = &[#(#casters),*];))
    }

    /// The method that tells the inspector whether the type's `Debug` would be slow.
    pub(super) fn longest_list(&self) -> Option<TokenStream> {
        self.traits().find(|path| path.segments.last().is_some_and(|it| it.ident == "Debug"))?;
        let (this, longest) = (receiver(), local("longest"));
        let may_be_list = |field: &FieldCode<'_>| {
            field.spelling > Spelling::Primitive || matches!(field.field.ty, Type::Array(_))
        };
        self.all_fields().find(|field| may_be_list(field))?;
        let body = self.in_any_variant(may_be_list, |field, place| {
            let ty = field.field.ty;
            let as_list = quote!(__pool::List::<'_, #ty>::__length(&#place));
            quote!(#longest = __pool::max(#longest, #as_list + __pool::Field::<#ty>::__BOXED_LENGTH);)
        });
        Some(quote! {
            fn __longest_list(&#this) -> __pool::usize { let mut #longest = 0; #body #longest }
        })
    }

    /// The impls of `Upcast`, one for each listed trait.
    ///
    /// Each impl is generic over any type that has the trait. Only the line that names the caster
    /// requires the trait of this type, so a type that lacks it gets one error.
    pub(super) fn upcasts(&self) -> Option<TokenStream> {
        self.traits().next()?;
        let (name, object) = (&self.model.input.ident, local("object"));
        let (_, arguments, clause) = self.model.input.generics.split_for_impl();
        let mut generics = self.model.input.generics.clone();
        generics.params.push(syn::parse_quote!(__Object));
        let (params, ..) = generics.split_for_impl();
        let own: Vec<_> = clause.into_iter().flat_map(|clause| &clause.predicates).collect();
        let impls = self.traits().enumerate().map(|(index, path)| {
            let mut trait_object = quote_spanned!(generated_at(path)=> dyn #path);
            // Behind an alias, a trait that is not dyn-compatible gets one error instead of two.
            let alias = (!mentions_parameter(path, &generics)).then(|| {
                let alias = format_ident!("__Dyn{index}", span = generated_at(path));
                let aliased = std::mem::replace(&mut trait_object, quote!(#alias));
                quote!(type #alias = #aliased;)
            });
            quote_spanned! {generated_at(path)=>
                #alias
                #[automatically_derived]
                #[diagnostic::do_not_recommend]
                impl #params __pool::Upcast<__Object> for __Listed<#name #arguments, #index>
                where #(#own,)* #name #arguments: 'static, __Object: #path + 'static {
                    type Dyn = #trait_object;
                    #[inline]
                    fn upcast(#object: &__Object) -> &Self::Dyn { #object }
                    #[inline]
                    fn upcast_mut(#object: &mut __Object) -> &mut Self::Dyn { #object }
                }
            }
        });
        Some(quote! {
            struct __Listed<__Pooled, const __INDEX: __pool::usize>(__Pooled);
            #(#impls)*
        })
    }
}
