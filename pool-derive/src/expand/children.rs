//! Listing an object's `#[pool(owns)]` children.

use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;

use super::{Expander, FieldCode, local, receiver};
use crate::model::Plan;
use crate::tokens::mentions;

impl Expander<'_> {
    pub(super) fn children(&self) -> Option<TokenStream> {
        let method = self.visiting_method(quote!(__for_each_child))?;
        Some(quote!(const __OWNS: __pool::bool = true; #method))
    }

    /// A part with children is itself something that a pooled type can own.
    pub(super) fn owning_part(&self) -> Option<TokenStream> {
        let method = self.visiting_method(quote!(for_each_child))?;
        let header = self.header_with_only(quote!(Owns), &self.owns_bounds().collect::<Vec<_>>());
        Some(quote!(#header { #method }))
    }

    pub(super) fn owns_bounds(&self) -> impl Iterator<Item = TokenStream> {
        let fields = self.variants().flat_map(|variant| &variant.fields);
        fields.filter_map(|field| field.owns_bound(&self.model.input.ident))
    }

    fn visiting_method(&self, name: TokenStream) -> Option<TokenStream> {
        self.variants().flat_map(|variant| &variant.fields).find(|field| field.owns())?;
        let (this, visit) = (receiver(), local("visit"));
        let body =
            self.in_any_variant(FieldCode::owns, |it, place| it.visit_children(place, &visit));
        Some(quote! {
            #[inline]
            fn #name(&#this, #visit: __pool::Visit<'_>) { #body }
        })
    }

    /// Takes the handles out of a prefab's template.
    pub(super) fn disown(&self) -> Option<TokenStream> {
        self.fresh.fields.iter().find(|field| field.may_hand_children_on())?;
        let start_over = |field: &FieldCode<'_>, place| {
            field.may_hand_children_on().then(|| {
                let (ty, fresh) = (field.field.ty, field.fresh());
                if self.model.is_ever_built() {
                    quote!(#place = #fresh;)
                } else {
                    // It may have either starting value, or neither.
                    quote! {
                        __pool::Copied::<#ty>::__blank(&mut #place);
                        __pool::Copied::<#ty>::__refresh(&mut #place);
                    }
                }
            })
        };
        let (this, body) = (receiver(), self.for_each_field(start_over, quote!()));
        Some(quote!(fn __disown(&mut #this) { #body }))
    }
}

impl FieldCode<'_> {
    pub(super) fn owns(&self) -> bool {
        self.field.marks.owns.is_some()
    }

    /// The other plans overwrite the whole field, unless a spawn copies it from the template.
    fn may_hand_children_on(&self) -> bool {
        let is_in_place =
            matches!(self.field.plan, Plan::ByTrait | Plan::With(_) | Plan::Clear { .. });
        self.owns() && (self.is_filed || (is_in_place && !self.follows_default))
    }

    fn visit_children(&self, place: &TokenStream, visit: &Ident) -> TokenStream {
        let ty = self.field.ty;
        quote_spanned!(self.span=> __pool::Children::<#ty>::__of(&#place).__visit(#visit);)
    }

    /// A field that names the type `owner` gets none: proving it would need the very impl that it bounds.
    fn owns_bound(&self, owner: &Ident) -> Option<TokenStream> {
        let ty = self.field.ty;
        let alias = format!("{}Handle", owner.unraw());
        let is_recursive = mentions(ty, &|word| word == "Self" || word == owner || *word == alias);
        (self.owns() && self.is_generic && !is_recursive)
            .then(|| self.bounded_by(&quote!(__pool::Owns)))
    }
}
