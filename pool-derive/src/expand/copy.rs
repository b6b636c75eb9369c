//! Copying field by field: from a prefab's template, and for `#[pool(rollback)]`.

use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};
use syn::{Index, Type};

use super::{Expander, FieldCode, local, receiver};
use crate::model::{Plan, Setting, Shape};
use crate::spelling::Spelling;
use crate::tokens::{generated_at, ungrouped_type};

impl Expander<'_> {
    pub(super) fn prefab(&self) -> Option<TokenStream> {
        let setting = self.model.settings.prefab.as_ref()?;
        let copied = self.fresh.fields.iter().filter(|field| field.follows_template());
        let bounds = [self.bounds.clone(), self.pooled_bounds()].concat();
        let header = self.copying_header(quote!(FromTemplate), setting, copied, bounds);
        let (this, template) = (receiver(), local("template"));
        // Only the fresh variant has rules for its fields. Any other variant is cloned whole.
        let copy = self.for_each_pair(
            [&self.fresh],
            FieldCode::follows_template,
            &template,
            FieldCode::copy,
            clone_whole,
        );
        let is_reset_by_field =
            matches!(self.model.shape, Shape::Struct) && self.model.settings.from_default.is_none();
        let reset = is_reset_by_field.then(|| {
            let reset = |field: &FieldCode<'_>, place| {
                field.reset_for_template(place, &field.place_in(&template))
            };
            let body = self.for_each_field(reset, quote!());
            quote!(fn __reset_for_template(&mut #this, #template: &Self) { #body })
        });
        let keeps = self.fresh.fields.iter().any(|it| matches!(it.field.plan, Plan::Keep(_)));
        Some(quote! {
            #header {
                const __KEEPS: __pool::bool = #keeps;
                #[inline]
                fn __copy_template(&mut #this, #template: &Self) { #copy }
                #reset
            }
        })
    }

    pub(super) fn rollback(&self) -> Option<TokenStream> {
        let setting = self.model.settings.rollback.as_ref()?;
        let is_copied = |field: &FieldCode<'_>| !field.is_transient();
        let copied = self.all_fields().filter(|field| is_copied(field));
        // This impl leaves out the bounds that resetting needs. A type that holds this one as a
        // part could not prove them.
        let header = self.copying_header(quote!(Refill), setting, copied, Vec::new());
        let (this, source) = (receiver(), local("source"));
        let copy =
            self.for_each_pair(self.variants(), is_copied, &source, FieldCode::copy, clone_whole);
        let is_clone =
            quote_spanned!(generated_at(&setting.name)=> __pool::must_be_clone::<Self>(););

        // A reset empties the fields of the fresh variant, and drops those of any other.
        let emptied = self.fresh.fields.iter().map(|field| field.field.ty);
        let dropped = self.others.iter().flat_map(|it| &it.fields).map(|field| field.field.ty);
        Some(quote! {
            #header {
                #[inline]
                fn reset_frees() -> __pool::bool {
                    __pool::any(&[
                        #(__pool::Field::<#emptied>::__reset_frees(),)*
                        #(__pool::drop_frees::<#dropped>(
                            __pool::Field::<#dropped>::__IS_REFILL,
                            __pool::Field::<#dropped>::__shares_nothing(),
                        ),)*
                    ])
                }
                #[inline]
                fn refill(&mut #this, #source: &Self) { #is_clone #copy }
            }
        })
    }

    /// The items of `Poolable` that copy a `rollback` type.
    pub(super) fn rollback_methods(&self) -> Option<TokenStream> {
        self.model.settings.rollback.as_ref()?;
        let (this, source) = (receiver(), local("source"));
        let transient = self.has_transient().then(|| {
            let blank = self.in_any_variant(FieldCode::is_transient, |field, place| {
                let ty = field.field.ty;
                quote!(__pool::Field::<#ty>::__assign_default(&mut #place);)
            });
            quote! {
                const __HAS_TRANSIENT: __pool::bool = true;
                fn __blank_transient(&mut #this) { #blank }
            }
        });
        Some(quote! {
            #[inline]
            fn __copy_state(&mut #this, #source: &Self) { __pool::Refill::refill(#this, #source); }
            #transient
        })
    }

    pub(super) fn has_transient(&self) -> bool {
        self.all_fields().any(FieldCode::is_transient)
    }

    /// The header of an impl that copies the type. It has the span of `setting`, so a type that is
    /// not `Clone` gets its error there.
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
}

fn clone_whole(own: &Ident, other: &Ident) -> TokenStream {
    quote!(__pool::Clone::clone_from(#own, #other))
}

impl FieldCode<'_> {
    fn follows_template(&self) -> bool {
        !matches!(self.field.plan, Plan::Keep(_) | Plan::OwnHandle | Plan::Broken)
    }

    fn is_transient(&self) -> bool {
        self.field.marks.transient.is_some()
    }

    fn copy(&self, place: &TokenStream, source: &TokenStream) -> TokenStream {
        let pieces = self.pieces(place, source).into_iter().map(|(ty, place, source)| {
            quote_spanned!(self.span=> __pool::Field::<#ty>::__copy(&mut #place, &#source);)
        });
        pieces.collect()
    }

    /// Splits the field into the pieces that are copied separately. Each piece has its type, and
    /// the expressions that reach it in the two objects.
    ///
    /// Each element of a tuple is a piece, because a tuple's own `clone_from` would replace it
    /// whole.
    pub(super) fn pieces(
        &self,
        place: &TokenStream,
        source: &TokenStream,
    ) -> Vec<(&Type, TokenStream, TokenStream)> {
        match ungrouped_type(self.field.ty) {
            // A bound on a generic tuple says nothing about its elements.
            Type::Tuple(tuple) if !self.is_generic && self.spelling != Spelling::Primitive => {
                let indexed = tuple.elems.iter().zip((0..).map(Index::from));
                indexed
                    .map(|(ty, index)| (ty, quote!(#place.#index), quote!(#source.#index)))
                    .collect()
            }
            ty => vec![(ty, place.clone(), source.clone())],
        }
    }

    /// Like [`Self::reset`], in an object that will next be given the values of `template`.
    fn reset_for_template(
        &self,
        place: TokenStream,
        template: &TokenStream,
    ) -> Option<TokenStream> {
        let (ty, copy) = (self.field.ty, self.copy(&place, template));
        let reset = self.reset(place)?;
        Some(if matches!(self.field.plan, Plan::ByTrait) || self.spawn_value().is_some() {
            quote!(if __pool::Field::<#ty>::__reset_frees() { #copy } else { #reset })
        } else {
            reset
        })
    }
}
