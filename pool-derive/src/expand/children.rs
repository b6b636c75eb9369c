//! Listing an object's children: those in its `#[pool(owns)]` fields, and those of its parts.

use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;

use super::{Expander, FieldCode, local, receiver};
use crate::model::{Derive, Plan};
use crate::spelling::{Holds, Spelling};
use crate::tokens::mentions;

impl Expander<'_> {
    fn has_marked_children(&self) -> bool {
        self.all_fields().any(FieldCode::owns)
    }

    fn may_have_children(&self) -> bool {
        self.all_fields().any(|field| field.owns() || field.may_hold_parts())
    }

    /// The impl of `Parts`, which lists the children. `Poolable`, `Fresh` and `Owns` forward to it.
    pub(super) fn parts_impl(&self) -> Option<TokenStream> {
        let header = || self.impl_header(quote!(Parts), &self.children_bounds());
        let transient = self.has_transient().then(|| {
            quote!(
                const HAS_TRANSIENT: __pool::bool = true;
            )
        });
        if !self.may_have_children() {
            // A part needs the empty impl only so that it can stand beside an owner in a tuple.
            let is_needed = self.model.derive == Derive::Reset || transient.is_some();
            return is_needed.then(header).map(|header| quote!(#header { #transient }));
        }

        let (this, visit, header) = (receiver(), local("visit"), header());
        let is_marked = self.has_marked_children();
        let probed = || self.all_fields().filter(|field| field.may_hold_parts());
        let owns = probed().map(|field| field.part_owns(self));
        let may_own = probed().flat_map(|field| field.parts_probes(self));
        let body = self.in_any_variant(
            |field| field.owns() || field.may_hold_parts(),
            |field, place| field.visit_children(place, &visit, self),
        );
        // Evaluating the constant reports a misplaced `transient` field, even in `cargo check`.
        let name = self.own_name();
        let check = (!self.is_generic())
            .then(|| quote!(const _: __pool::bool = <#name as __pool::Parts>::OWNS;));
        Some(quote! {
            #header {
                const OWNS: __pool::bool = __pool::any(&[#is_marked, #(#owns),*]);
                const MAY_OWN: __pool::bool = __pool::any(&[#is_marked, #(#may_own::__MAY_OWN),*]);
                #transient
                #[inline]
                fn for_each_child(&#this, #visit: __pool::Visit<'_>) { #body }
            }
            #check
        })
    }

    /// The items of `Poolable` that list the children.
    pub(super) fn children(&self) -> Option<TokenStream> {
        self.forwarding(quote!(__OWNS), quote!(OWNS), quote!(__for_each_child))
    }

    /// The constant from which `#[derive(Host)]` learns which pools an owner needs.
    pub(super) fn child_type_names(&self) -> Option<TokenStream> {
        let names = self.all_fields().filter(|field| field.owns()).map(|field| {
            let [probe, _] = field.parts_probes(self);
            quote!(#probe::__CHILD)
        });
        self.has_marked_children().then(
            || quote!(const __CHILD_TYPE_NAMES: &'static [&'static __pool::str] = &[#(#names),*];),
        )
    }

    /// The items of `Fresh` that list the children. A generic owner reaches its part's children
    /// through these.
    pub(super) fn children_as_part(&self) -> Option<TokenStream> {
        self.forwarding(quote!(__OWNS_AS_PART), quote!(MAY_OWN), quote!(__for_each_child_as_part))
    }

    /// The impl of `Owns` for a part that has an `owns` field. It allows the field that holds the
    /// part to be marked `owns` too.
    pub(super) fn owns_impl(&self) -> Option<TokenStream> {
        self.has_marked_children().then(|| {
            let header = self.impl_header(quote!(Owns), &self.children_bounds());
            let (this, visit) = (receiver(), local("visit"));
            let hidden_method = forwarding_method(quote!(__show_children));
            quote! {
                #header {
                    #[inline]
                    fn for_each_child(&#this, mut #visit: &mut dyn __pool::FnMut(__pool::AnyHandle)) {
                        __pool::Parts::for_each_child(#this, &mut #visit);
                    }
                    #hidden_method
                }
            }
        })
    }

    fn forwarding(
        &self,
        constant: TokenStream,
        source: TokenStream,
        method: TokenStream,
    ) -> Option<TokenStream> {
        self.may_have_children().then(|| {
            let method = forwarding_method(method);
            quote!(const #constant: __pool::bool = <Self as __pool::Parts>::#source; #method)
        })
    }

    /// The bounds that a generic type needs for its `owns` fields.
    pub(super) fn children_bounds(&self) -> Vec<TokenStream> {
        let owner = &self.model.input.ident;
        let mut bounds: Vec<_> = self.all_fields().filter_map(|it| it.owns_bound(owner)).collect();
        // A `Handle<Self>` is `Owns` only if `Self` can be pooled.
        if self.model.derive == Derive::Poolable && self.is_generic() && self.has_marked_children()
        {
            bounds.extend(self.bounds_to_be_pooled());
        }
        bounds
    }
}

fn forwarding_method(name: TokenStream) -> TokenStream {
    let (this, visit) = (receiver(), local("visit"));
    quote! {
        #[inline]
        fn #name(&#this, #visit: __pool::Visit<'_>) { __pool::Parts::for_each_child(#this, #visit); }
    }
}

impl FieldCode<'_> {
    pub(super) fn owns(&self) -> bool {
        self.field.marks.owns.is_some()
    }

    pub(super) fn may_hold_parts(&self) -> bool {
        self.spelling >= Spelling::Container
            && !matches!(self.field.plan, Plan::OwnHandle | Plan::Broken)
    }

    /// The two types whose probes can find parts in this field: `Field`, and a second one to try if
    /// `Field` finds none.
    fn parts_probes(&self, expander: &Expander<'_>) -> [TokenStream; 2] {
        let ty = self.field.ty;
        let second = match Holds::of(ty, &expander.model.input.generics) {
            Holds::Parameter => quote_spanned!(self.span=> __pool::Parameter::<#ty>),
            Holds::ParameterItems => quote_spanned!(self.span=> __pool::ParameterItems::<'_, #ty>),
            Holds::Other => quote_spanned!(self.span=> __pool::Items::<'_, #ty>),
        };
        [quote_spanned!(self.span=> __pool::Field::<#ty>), second]
    }

    /// A constant that says whether the parts in this field can have children.
    pub(super) fn part_owns(&self, expander: &Expander<'_>) -> TokenStream {
        let [first, second] = self.parts_probes(expander);
        quote_spanned!(self.span=> #first::__CONTENTS.or(#second::__CONTENTS).owns())
    }

    fn visit_children(
        &self,
        place: &TokenStream,
        visit: &Ident,
        expander: &Expander<'_>,
    ) -> TokenStream {
        let [first, second] = self.parts_probes(expander);
        if self.owns() {
            quote_spanned!(self.span=> #first::__marked(&#place).__visit(#visit);)
        } else {
            quote!(#first::__for_each_child(&#place, #visit, #second::__visit_children);)
        }
    }

    /// The `Owns` bound for a generic `owns` field. A field whose type names the `owner` gets no
    /// bound, because proving that bound would need the very impl that it is on.
    fn owns_bound(&self, owner: &Ident) -> Option<TokenStream> {
        let alias = || format!("{}Handle", owner.unraw());
        let is_recursive =
            || mentions(self.field.ty, &|word| word == "Self" || word == owner || *word == alias());
        (self.owns() && self.is_generic && !is_recursive())
            .then(|| self.bounded_by(&quote!(__pool::Owns)))
    }
}
