//! Copying field by field: from a prefab's template, and for `#[pool(rollback)]`.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote, quote_spanned};

use super::{Expander, FieldCode, Variant, local, receiver};
use crate::model::{Plan, Setting, Shape};
use crate::tokens::generated_at;

impl Expander<'_> {
    pub(super) fn prefab(&self) -> Option<TokenStream> {
        let setting = self.model.settings.prefab.as_ref()?;
        let copied = self.fresh.fields.iter().filter(|field| field.follows_template());
        let bounds = [self.bounds.clone(), self.pooled_bounds()].concat();
        let header = self.copying_header(quote!(FromTemplate), setting, copied, bounds);
        let (this, template) = (receiver(), local("template"));
        let new = quote!(__pool::NewParts::Cloned);
        // Any other variant has no plans to follow, and is cloned whole.
        let body = self.copy_fields(
            [&self.fresh],
            FieldCode::follows_template,
            &template,
            &new,
            |whole, other| quote!(__pool::Clone::clone_from(#whole, #other)),
        );
        let is_reset_by_field =
            matches!(self.model.shape, Shape::Struct) && self.model.settings.from_default.is_none();
        let reset = is_reset_by_field.then(|| {
            let reset = |field: &FieldCode<'_>, place| {
                field.reset_for_template(place, &field.place_in(&template), &new)
            };
            let body = self.for_each_field(reset, quote!());
            quote!(fn __reset_for_template(&mut #this, #template: &Self) { #body })
        });
        let disown = self.disown();
        let keeps = self.fresh.fields.iter().any(|it| matches!(it.field.plan, Plan::Keep(_)));
        Some(quote! {
            #header {
                const __KEEPS: __pool::bool = #keeps;
                #[inline]
                fn __copy_template(&mut #this, #template: &Self) { #body }
                #reset
                #disown
            }
        })
    }

    pub(super) fn rollback(&self) -> Option<TokenStream> {
        let setting = self.model.settings.rollback.as_ref()?;
        let fields = || self.variants().flat_map(|variant| &variant.fields);
        let is_copied = |field: &FieldCode<'_>| !field.is_transient();
        let copied = fields().filter(|field| is_copied(field));
        // Without the bounds of its resets, which a type that holds it as a part could not prove.
        let header = self.copying_header(quote!(Refill), setting, copied, Vec::new());
        let (this, source, enclosing) = (receiver(), local("source"), local("enclosing"));
        let new = local("new").into_token_stream();
        let copy = self.copy_fields(
            self.variants(),
            is_copied,
            &source,
            &new,
            |whole, other| quote!(__pool::replace_variant(#whole, #other, #new)),
        );
        let blank = self.in_any_variant(|_| true, FieldCode::blank_transient);
        let is_clone =
            quote_spanned!(generated_at(&setting.name)=> __pool::must_be_clone::<Self>(););
        let has_transient = fields().map(|field| field.has_transient(&enclosing));
        let reset = self.fresh.fields.iter().filter(|it| is_copied(it)).map(FieldCode::reset_frees);
        let dropped = self.others.iter().flat_map(|it| &it.fields).map(FieldCode::is_worth_keeping);
        let reset_frees = reset.chain(dropped);
        Some(quote! {
            #header {
                #[inline]
                fn refill(&mut #this, #source: &Self, #new: __pool::NewParts) { #is_clone #copy }
                #[inline]
                fn has_transient(#enclosing: __pool::Enclosing<'_>) -> __pool::bool {
                    #enclosing.ask_inside::<Self>(|#enclosing| __pool::any(&[#(#has_transient),*]))
                }
                fn blank_transient(&mut #this) { #blank }
                #[inline]
                fn reset_frees() -> __pool::bool { __pool::any(&[#(#reset_frees),*]) }
            }
        })
    }

    /// What a pool calls to copy a `rollback` type.
    pub(super) fn rollback_methods(&self) -> Option<TokenStream> {
        self.model.settings.rollback.as_ref()?;
        let (this, source) = (receiver(), local("source"));
        Some(quote! {
            const __IS_ROLLBACK: __pool::bool = true;
            #[inline]
            fn __has_transient() -> __pool::bool {
                <Self as __pool::Refill>::has_transient(__pool::Enclosing::NOTHING)
            }
            #[inline]
            fn __copy_state(&mut #this, #source: &Self) {
                __pool::Refill::refill(#this, #source, __pool::NewParts::Blank);
            }
            fn __blank_transient(&mut #this) { __pool::Refill::blank_transient(#this); }
        })
    }

    /// A type that is not `Clone` gets its error on the `setting`.
    fn copying_header<'a>(
        &self,
        name: TokenStream,
        setting: &Setting<()>,
        copied: impl Iterator<Item = &'a FieldCode<'a>>,
        mut bounds: Vec<TokenStream>,
    ) -> TokenStream {
        let span = generated_at(&setting.name);
        let name = Ident::new(&name.to_string(), span);
        bounds.extend(self.is_generic().then(|| quote!(Self: __pool::Clone)));
        bounds.extend(copied.flat_map(|field| field.clone_bounds(self.model)));
        self.header_with_only(quote_spanned!(span=> #name), &bounds)
    }

    /// Copies the wanted fields of `source` to `self`, if both are the same one of these `variants`.
    /// If not, it calls `clone_whole` on the two.
    fn copy_fields<'a>(
        &self,
        variants: impl IntoIterator<Item = &'a Variant<'a>>,
        is_wanted: impl Fn(&FieldCode<'a>) -> bool,
        source: &Ident,
        new_parts: &TokenStream,
        clone_whole: impl Fn(&Ident, &Ident) -> TokenStream,
    ) -> TokenStream {
        let this = receiver();
        let arms = variants.into_iter().map(|variant| {
            let fields: Vec<_> = variant.fields.iter().filter(|field| is_wanted(field)).collect();
            if !matches!(self.model.shape, Shape::Enum { .. }) {
                return fields
                    .iter()
                    .map(|it| it.copy(&it.place_in(&this), &it.place_in(source), new_parts))
                    .collect();
            }
            let (own, other) =
                (variant.pattern(&fields, "field"), variant.pattern(&fields, "source"));
            let copies = fields
                .iter()
                .map(|it| it.copy(&it.bound_place("field"), &it.bound_place("source"), new_parts));
            quote!((#own, #other) => { #(#copies)* })
        });
        let arms: Vec<TokenStream> = arms.collect();
        let Shape::Enum { has_others, .. } = self.model.shape else { return quote!(#(#arms)*) };
        let (whole, other) = (local("whole"), local("other"));
        let clone = clone_whole(&whole, &other);
        let rest = has_others.then(|| quote!((#whole, #other) => #clone,));
        quote!(match (#this, #source) { #(#arms)* #rest })
    }
}

impl FieldCode<'_> {
    fn follows_template(&self) -> bool {
        (self.is_filed || !self.owns())
            && !matches!(self.field.plan, Plan::Keep(_) | Plan::OwnHandle | Plan::Broken)
    }

    fn copy(
        &self,
        place: &TokenStream,
        source: &TokenStream,
        new_parts: &TokenStream,
    ) -> TokenStream {
        let copier = self.copier();
        quote_spanned!(self.span=> __pool::refill(#copier, &mut #place, &#source, #new_parts);)
    }

    /// Like [`Self::reset`], in an object that will next be given the values of `template`.
    fn reset_for_template(
        &self,
        place: TokenStream,
        template: &TokenStream,
        new_parts: &TokenStream,
    ) -> Option<TokenStream> {
        let (frees, copy) = (self.reset_frees(), self.copy(&place, template, new_parts));
        let reset = self.reset(place)?;
        Some(match self.field.plan {
            Plan::ByTrait if self.follows_template() => quote!(if #frees { #copy } else { #reset }),
            _ => reset,
        })
    }

    /// Whether its reset frees memory that a copy would use again.
    fn reset_frees(&self) -> TokenStream {
        let (ty, copier) = (self.field.ty, self.copier());
        quote_spanned!(self.span=> __pool::Copied::<#ty>::__reset_frees(#copier))
    }

    fn is_worth_keeping(&self) -> TokenStream {
        let copier = self.copier();
        quote_spanned!(self.span=> __pool::is_worth_keeping(#copier))
    }

    fn is_transient(&self) -> bool {
        self.field.marks.transient.is_some()
    }

    /// Whether this field, or one inside it, is transient.
    fn has_transient(&self, enclosing: &Ident) -> TokenStream {
        if self.is_transient() {
            return quote!(true);
        }
        let copier = self.copier();
        quote_spanned!(self.span=> __pool::has_transient(#copier, #enclosing))
    }

    fn blank_transient(&self, place: &TokenStream) -> TokenStream {
        let (ty, copier) = (self.field.ty, self.copier());
        if self.is_transient() {
            quote!(__pool::Copied::<#ty>::__blank(&mut #place);)
        } else {
            quote_spanned!(self.span=> __pool::blank_transient(#copier, &mut #place);)
        }
    }
}
