//! `#[pool(from_default)]`: unmarked fields take their values from the type's own `Default`.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

use super::{Expander, FieldCode, local, receiver};
use crate::tokens::generated_at;

impl Expander<'_> {
    fn default_followers(&self) -> impl Iterator<Item = &FieldCode<'_>> {
        self.fresh.fields.iter().filter(|field| field.follows_default)
    }

    fn can_clone_default(&self) -> TokenStream {
        let fields = self.default_followers().map(FieldCode::can_clone_default);
        quote!(__pool::all(&[#(#fields),*]))
    }

    /// The body of `fresh`. It builds the type's `Default`, and then gives each marked field its
    /// own starting value.
    pub(super) fn fresh_from_default(&self) -> Option<TokenStream> {
        let span = generated_at(&self.model.settings.from_default.as_ref()?.name);
        let (object, can_clone) = (local("object"), self.can_clone_default());
        let keep = (!self.is_generic())
            .then(|| quote_spanned!(span=> __pool::keep_default(__pool::own_default::<Self>, #can_clone);));
        let marked = self.fresh.fields.iter().filter(|field| !field.follows_default);
        let (places, values): (Vec<_>, Vec<_>) =
            marked.map(|it| (it.place_in(&object), it.fresh())).unzip();
        let mutable = (!places.is_empty()).then(|| quote!(mut));
        Some(quote_spanned! {span=>
            #keep
            let #mutable #object = __pool::own_default::<Self>();
            #(#places = #values;)*
            #object
        })
    }

    pub(super) fn reset_from_default(&self) -> Option<TokenStream> {
        let span = generated_at(&self.model.settings.from_default.as_ref()?.name);
        let (this, default, can_clone) = (receiver(), local("default"), self.can_clone_default());
        let takes = self
            .default_followers()
            .map(|it| it.take_default(&it.place_in(&this), &it.place_in(&default)));
        let work = quote!(|#default| { #(#takes)* });
        // A thread can keep a default object only if its type is `'static`. That is known only for
        // a type with no parameters.
        Some(if self.is_generic() {
            quote_spanned!(span=> __pool::with_new_default(__pool::own_default::<Self>, #work);)
        } else {
            quote_spanned!(span=> __pool::with_default(__pool::own_default::<Self>, #can_clone, #work);)
        })
    }
}

impl FieldCode<'_> {
    /// An expression for whether a clone of the field's value in the default object is as good as a
    /// new value.
    fn can_clone_default(&self) -> TokenStream {
        let ty = self.field.ty;
        quote!(__pool::Field::<#ty>::__IS_CLONE && __pool::Field::<#ty>::__shares_nothing())
    }

    fn take_default(&self, place: &TokenStream, default: &TokenStream) -> TokenStream {
        let pieces = self.pieces(place, default).into_iter().map(|(ty, place, default)| {
            quote_spanned! {self.span=>
                __pool::Field::<#ty>::__take_default(
                    &mut #place,
                    &mut #default,
                    __pool::Field::<#ty>::__clone_or_swap,
                );
            }
        });
        pieces.collect()
    }
}
