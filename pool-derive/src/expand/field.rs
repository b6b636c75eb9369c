//! The code for one field: each [`Plan`]'s bound, starting value and reset.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{Expr, Index, Lit, LitStr, Member, Type};

use super::{call, local, typed};
use crate::model::{Field, Model, Plan};
use crate::spelling::{Spelling, is_plainly_constant, zero_of};
use crate::tokens::{as_literal, generated_at_type, literal_count, mentions_parameter, respanned};

pub(super) struct FieldCode<'a> {
    pub(super) field: &'a Field<'a>,
    /// Whether the field's type mentions a type or const parameter. Probes cannot see the traits of
    /// such a type, so the field gets bounds instead.
    pub(super) is_generic: bool,
    /// The type whose traits are probed: the field's type, or the element type of an array.
    pub(super) probed: &'a Type,
    /// How many levels of array are around the `probed` type.
    pub(super) depth: usize,
    pub(super) spelling: Spelling,
    /// The literal that the field starts as when it is unmarked, if there is such a literal.
    pub(super) zero: Option<TokenStream>,
    /// Whether the field takes its value from the `Default` of the struct that holds it.
    pub(super) follows_default: bool,
    /// The span that makes a type error point at the field's type.
    pub(super) span: Span,
    /// The field's name or index, with that `span`.
    pub(super) member: Member,
}

impl<'a> FieldCode<'a> {
    pub(super) fn new(field: &'a Field<'a>, model: &Model<'_>) -> Self {
        let is_generic = mentions_parameter(field.ty, &model.input.generics);
        let spelling = Spelling::of(field.ty);
        let (probed, depth) = if spelling == Spelling::Primitive {
            (field.ty, 0)
        } else {
            probed_part(field.ty, model)
        };
        let follows_default =
            model.settings.from_default.is_some() && matches!(field.plan, Plan::ByTrait);
        let span = generated_at_type(field.ty);
        let member = match &field.member {
            Member::Named(name) => Member::Named(respanned(name, span)),
            Member::Unnamed(Index { index, .. }) => Member::Unnamed(Index { index: *index, span }),
        };
        Self {
            field,
            is_generic,
            probed,
            depth,
            follows_default,
            spelling,
            zero: zero_of(field.ty),
            span,
            member,
        }
    }

    /// Whether probes choose how the field is built and reset, from the traits that its type has.
    pub(super) fn can_probe(&self) -> bool {
        self.spelling != Spelling::Primitive && (!self.is_generic || self.depth > 0)
    }

    /// Whether the field's type is spelled like a standard type, so that one short probe is enough.
    fn is_standard(&self) -> bool {
        matches!(self.spelling, Spelling::Standard | Spelling::Container)
            && !self.is_generic
            && self.depth == 0
    }

    /// Whether the field is unmarked, and gets its starting value from its own type.
    pub(super) fn is_reset_by_trait(&self) -> bool {
        matches!(self.field.plan, Plan::ByTrait) && !self.follows_default
    }

    /// The field's name, as it is written in a message or a prefab file.
    pub(super) fn name(&self) -> String {
        match &self.field.member {
            Member::Named(name) => name.unraw().to_string(),
            Member::Unnamed(index) => index.index.to_string(),
        }
    }

    pub(super) fn place_in(&self, owner: &Ident) -> TokenStream {
        let (owner, member) = (self.located(owner.clone()), &self.member);
        quote_spanned!(self.span=> #owner.#member)
    }

    pub(super) fn binding(&self, role: &str) -> Ident {
        local(&format!("{role}_{}", self.name()))
    }

    /// An expression for the field, after a pattern has bound a reference to it under this `role`.
    pub(super) fn bound_place(&self, role: &str) -> TokenStream {
        let reference = self.located(self.binding(role));
        quote_spanned!(self.span=> (*#reference))
    }

    /// Returns the same variable, with a span that makes errors point at this field. A mistake then
    /// reads the same in `fresh` and in `reset`, so rustc shows it once.
    fn located(&self, mut variable: Ident) -> Ident {
        variable.set_span(variable.span().located_at(self.span));
        variable
    }

    /// The bound that a generic field's plan needs on the field's type.
    pub(super) fn bound(&self, is_ever_built: bool) -> Option<TokenStream> {
        let traits = match (&self.field.plan, is_ever_built) {
            _ if !self.is_generic => return None,
            _ if self.follows_default => quote!(__pool::Clone),
            (Plan::ByTrait | Plan::With(_) | Plan::Keep(_), _) if self.can_probe() => return None,
            (Plan::ByTrait, true) => quote!(__pool::Reset + __pool::Fresh),
            (Plan::ByTrait, false) => quote!(__pool::Reset),
            (Plan::With(_) | Plan::Keep(None), true) => quote!(__pool::Fresh),
            (Plan::Default, _) | (Plan::Clear { .. }, true) => quote!(__pool::StartsFromDefault),
            (Plan::Text(_), _) => quote!(__pool::TakesText),
            _ => return None,
        };
        Some(self.bounded_by(&traits))
    }

    /// A bound on the field's type. It goes through the alias `Same`, so that no lint sees it
    /// repeat one of the user's bounds.
    pub(super) fn bounded_by(&self, traits: &TokenStream) -> TokenStream {
        let ty = self.field.ty;
        quote!(__pool::Same<#ty>: #traits)
    }

    /// An expression for the field's value in a fresh object.
    pub(super) fn fresh(&self) -> TokenStream {
        let (ty, span) = (self.field.ty, self.span);
        let untouched = || self.start(quote_spanned!(span=> __build_untouched));
        match &self.field.plan {
            Plan::ByTrait if self.zero.is_some() => self.zero.to_token_stream(),
            Plan::ByTrait if self.is_standard() => {
                quote_spanned!(span=> __pool::Field::<#ty>::__standard())
            }
            Plan::ByTrait => self.start(quote_spanned!(span=> __build)),
            Plan::Keep(None) => untouched(),
            Plan::Keep(Some(value)) | Plan::Value(value) => self.value(value),
            Plan::Text(text) => self.text(text),
            Plan::Default => self.default(),
            Plan::Clear { .. } => self.reset_once(&self.default()),
            Plan::With(_) => self.reset_once(&untouched()),
            Plan::OwnHandle => self.own_handle(&quote!(__pool::dangling())),
            Plan::Broken => quote!(__pool::after_error::<#ty>()),
        }
    }

    /// The statements that reset the field when a life ends, if it needs any. `place` is an
    /// expression for the field.
    pub(super) fn reset(&self, place: TokenStream) -> Option<TokenStream> {
        let (ty, span) = (self.field.ty, self.span);
        let borrowed = quote_spanned!(span=> &mut #place);
        Some(match &self.field.plan {
            Plan::Keep(_) | Plan::Broken => return None,
            Plan::ByTrait if self.follows_default => return None,
            Plan::ByTrait if self.zero.is_some() => {
                let zero = &self.zero;
                quote!(#place = #zero;)
            }
            Plan::ByTrait if self.is_standard() => {
                quote_spanned!(span=> (#borrowed).__reset_standard();)
            }
            Plan::ByTrait if self.can_probe() => self.reset_by_trait(borrowed),
            Plan::ByTrait if self.spelling == Spelling::Unknown => {
                quote!(__pool::Reset::__reset_at_release(#borrowed);)
            }
            Plan::ByTrait => quote!(__pool::Reset::reset(#borrowed);),
            Plan::Value(_) if self.spawn_value().is_some() => quote! {
                __pool::Field::<#ty>::__let_go(#borrowed, __pool::Field::<#ty>::__assign_default);
            },
            Plan::Text(text) => {
                quote_spanned!(span=> (__pool::text::<#ty>().write)(#borrowed, #text);)
            }
            Plan::With(function) => call(function, &borrowed),
            Plan::Clear { shrink_to } => {
                let shrink = shrink_to.iter();
                quote_spanned!(span=> #place.clear(); #(#place.shrink_to(#shrink);)*)
            }
            Plan::Value(_) | Plan::Default | Plan::OwnHandle => {
                let value = self.fresh();
                quote!(#place = #value;)
            }
        })
    }

    /// The field's `#[reset(EXPR)]`, if that has to be evaluated when a life begins.
    pub(super) fn spawn_value(&self) -> Option<&Expr> {
        match &self.field.plan {
            Plan::Value(value) if !is_plainly_constant(value) => Some(value),
            _ => None,
        }
    }

    /// Whether the field has a `spawn_value`, or may be a part that has one.
    pub(super) fn may_reset_at_spawn(&self) -> bool {
        self.spawn_value().is_some()
            || (self.is_reset_by_trait() && self.spelling == Spelling::Unknown)
    }

    /// An expression that does the field's share of a reset when a life begins. It evaluates to
    /// whether there was anything to do.
    pub(super) fn reset_at_spawn(&self, place: &TokenStream) -> Option<TokenStream> {
        let ty = self.field.ty;
        self.may_reset_at_spawn().then(|| match self.spawn_value() {
            Some(value) => {
                let value = self.value(value);
                quote!({ #place = #value; true })
            }
            None => quote!(__pool::Field::<#ty>::__reset_at_spawn(&mut #place)),
        })
    }

    pub(super) fn set_handle(&self, place: TokenStream, handle: &Ident) -> Option<TokenStream> {
        matches!(self.field.plan, Plan::OwnHandle).then(|| {
            let value = self.own_handle(&quote!(#handle));
            quote!(#place = #value;)
        })
    }

    /// An expression for the field's starting value, from `Fresh` or else from `Default`.
    fn start(&self, build: TokenStream) -> TokenStream {
        let element = self.start_of_element(build);
        (0..self.depth).fold(element, |element, _| quote!(__pool::array_of(|| #element)))
    }

    /// Like [`Self::start`], for the [probed](Self::probed) type.
    pub(super) fn start_of_element(&self, build: TokenStream) -> TokenStream {
        let ty = self.probed;
        if self.can_probe() {
            quote_spanned!(self.span=> __pool::Field::<#ty>::#build().__finish())
        } else {
            quote!(<#ty as __pool::Fresh>::fresh())
        }
    }

    fn reset_by_trait(&self, borrowed: TokenStream) -> TokenStream {
        let (ty, element) = (self.probed, self.located(local("element")));
        let place = |depth| if depth == 0 { borrowed.clone() } else { quote!(#element) };
        let innermost = place(self.depth);
        let reset = quote_spanned! {self.span=>
            __pool::Field::<#ty>::__reset(#innermost).__or_clear(|__it| __it.clear()).__finish();
        };
        (0..self.depth)
            .map(place)
            .rfold(reset, |body, array| quote!(for #element in #array { #body }))
    }

    fn default(&self) -> TokenStream {
        let ty = self.field.ty;
        quote_spanned!(self.span=> <#ty as __pool::StartsFromDefault>::value())
    }

    fn text(&self, text: &LitStr) -> TokenStream {
        let ty = self.field.ty;
        quote_spanned!(self.span=> (__pool::text::<#ty>().build)(#text))
    }

    fn value(&self, given: &Expr) -> TokenStream {
        match as_literal(given) {
            Some(Lit::Str(text)) => self.text(text),
            _ => typed(self.field.ty, given),
        }
    }

    fn own_handle(&self, handle: &TokenStream) -> TokenStream {
        let ty = self.field.ty;
        quote_spanned!(self.span=> <#ty as __pool::OwnHandle<Self>>::from_handle(#handle))
    }

    /// An expression that builds `start` and resets it once, so that the first life begins as the
    /// later ones do.
    fn reset_once(&self, start: &TokenStream) -> TokenStream {
        let value = self.located(local("value"));
        let reset = self.reset(quote!(#value));
        quote!({ let mut #value = #start; #reset #value })
    }
}

/// Returns the innermost element type of a type that is written as an array, and how many arrays
/// deep it is. The derive unwraps the arrays itself, because traits can see through only one array,
/// of a known length.
fn probed_part<'a>(ty: &'a Type, model: &Model<'_>) -> (&'a Type, usize) {
    let (mut element, mut depth) = (ty, 0);
    loop {
        match element {
            // An empty array is `Default` whatever it holds.
            Type::Array(array) if literal_count(&array.len) != Some(0) => {
                (element, depth) = (&array.elem, depth + 1);
            }
            Type::Group(group) => element = &group.elem,
            _ => break,
        }
    }
    let is_generic = || mentions_parameter(element, &model.input.generics);
    if depth == 0 || is_generic() { (ty, 0) } else { (element, depth) }
}
