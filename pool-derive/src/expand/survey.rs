//! The code for a *survey*, which looks for two surprises in a type: a `Default` that is ignored,
//! and a field that loses its memory at each release.
//!
//! This file also generates `__swap_kept`, with which `assert_recycles` skips the fields in which
//! two fresh objects may differ.

use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};

use super::{Expander, FieldCode, local, receiver};
use crate::model::{Plan, Shape};
use crate::spelling::{LONGEST_TUPLE, Spelling};

impl Expander<'_> {
    /// The parameter and the body of a function that answers a `Survey`, if there is anything to
    /// say.
    pub(super) fn survey(&self) -> Option<(Ident, TokenStream)> {
        let survey = local("survey");
        let mut body = self.check_default(&survey).unwrap_or_default();
        body.extend(self.fresh.fields.iter().filter_map(|field| field.survey(&survey)));
        (!body.is_empty()).then_some((survey, body))
    }

    /// Compares each unmarked field in the type's own `Default`, if the type has one, with that
    /// field's starting value.
    fn check_default(&self, survey: &Ident) -> Option<TokenStream> {
        let fields: Vec<_> = self.fresh.fields.iter().filter(|it| it.is_reset_by_trait()).collect();
        fields.first()?;
        let (default, is_ignored) = (local("default"), local("is_ignored"));
        let is_enum = matches!(self.model.shape, Shape::Enum { .. });
        let finding = |field: &&FieldCode<'_>| {
            let place = if is_enum { field.bound_place("field") } else { field.place_in(&default) };
            field.finding(&place, self.model.is_ever_built())
        };
        let record = |fields: &[&FieldCode<'_>]| {
            let findings = fields.iter().map(finding);
            quote!(__pool::Findings::record((#(#findings,)*), #is_ignored);)
        };
        let mut compare: TokenStream = fields.chunks(LONGEST_TUPLE).map(record).collect();
        if is_enum {
            let pattern = self.fresh.pattern(&fields, "field");
            compare = if self.model.shape.can_change_variant() {
                quote!(if let #pattern = #default { #compare })
            } else {
                quote!(let #pattern = #default; #compare)
            };
        }
        // One string compiles faster than a list of them.
        let names = fields.iter().map(|field| field.name()).collect::<Vec<_>>().join(" ");
        Some(quote! {
            __pool::Field::<Self>::__check_default(#survey, #names, |#default, #is_ignored| { #compare });
        })
    }

    pub(super) fn swap_kept(&self) -> Option<TokenStream> {
        let may_differ =
            |field: &FieldCode<'_>| field.is_kept_or_evaluated() || field.may_be_part();
        self.fresh.fields.iter().find(|field| may_differ(field))?;
        let (this, other) = (receiver(), local("other"));
        let swap = |field: &FieldCode<'_>, own: &TokenStream, other: &TokenStream| {
            let ty = field.field.ty;
            if field.is_kept_or_evaluated() {
                quote!(__pool::swap(&mut #own, &mut #other);)
            } else {
                quote!(__pool::Field::<#ty>::__swap_kept(&mut #own, &mut #other);)
            }
        };
        let body = self.for_each_pair([&self.fresh], may_differ, &other, swap, |_, _| quote!({}));
        Some(quote!(fn __swap_kept(&mut #this, #other: &mut Self) { #body }))
    }
}

impl FieldCode<'_> {
    fn is_kept_or_evaluated(&self) -> bool {
        matches!(self.field.plan, Plan::Keep(_)) || self.spawn_value().is_some()
    }

    fn may_be_part(&self) -> bool {
        self.spelling == Spelling::Unknown
            && !matches!(self.field.plan, Plan::OwnHandle | Plan::Broken)
    }

    /// Passes the survey on to a part that starts from `Fresh`, and notes a field that is rebuilt.
    fn survey(&self, survey: &Ident) -> Option<TokenStream> {
        if !self.may_be_part() || self.follows_default {
            return None;
        }
        let (ty, name) = (self.probed, self.name());
        let in_part = quote!(__pool::Field::<#ty>::__survey_part(#survey););
        match self.field.plan {
            Plan::ByTrait if self.can_probe() => Some(quote_spanned! {self.span=>
                #in_part
                __pool::Field::<#ty>::__note_if_rebuilt(#survey.field::<Self>(#name))
                    .__or_clear(|__it| __it.clear())
                    .__finish();
            }),
            Plan::ByTrait => Some(in_part),
            Plan::Keep(None) | Plan::With(_) => {
                Some(quote!(if #survey.concerns_kept_parts() { #in_part }))
            }
            _ => None,
        }
    }

    /// This field's element of the `Findings` tuple. It tells whether the value in `place` is one
    /// that this unmarked field never starts with.
    fn finding(&self, place: &TokenStream, is_ever_built: bool) -> TokenStream {
        let (ty, element) = (self.probed, local("element"));
        let value = |depth| if depth == 0 { place.clone() } else { quote!((*#element)) };
        let innermost = value(self.depth);
        let test = match self.spelling {
            Spelling::Primitive if self.zero.is_some() => innermost,
            // A long array is borrowed, because a copy of it could overflow the stack.
            Spelling::Primitive => quote!(__pool::is_not_zero(&#innermost)),
            Spelling::Standard | Spelling::Container => quote!(#innermost.__is_not_default()),
            Spelling::Unknown => {
                // The field of a `factory` type may have no way to be built.
                let start = if is_ever_built {
                    let start = self.start_of_element(quote_spanned!(self.span=> __build));
                    quote!(|| __pool::Some(#start))
                } else {
                    quote!(__pool::Field::<#ty>::__fresh)
                };
                quote!(__pool::Field::<#ty>::__is_ignored(&#innermost, #start, __pool::Field::<#ty>::__default))
            }
        };
        let arrays = (0..self.depth).map(value);
        arrays.rfold(test, |test, array| quote!(__pool::any_element(&mut #array, |#element| #test)))
    }
}
