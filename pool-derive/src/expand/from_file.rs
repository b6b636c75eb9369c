//! `#[pool(from_file)]`: the impl of `Table`, which reads a field, merges it, or stores its
//! children's handles. It identifies each field by its index.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};

use super::{Expander, FieldCode, local, receiver};
use crate::model::{Shape, value_of};

impl Expander<'_> {
    pub(super) fn table(&self) -> Option<TokenStream> {
        value_of(&self.model.settings.from_file)
            .filter(|()| matches!(self.model.shape, Shape::Struct))?;
        let this = receiver();
        let [key, value, path, variant, keys_set, children] =
            ["key", "value", "path", "variant", "keys_set", "children"].map(local);
        let of = |field: &FieldCode<'_>| {
            let (ty, own) = (field.field.ty, field.place_in(&this));
            quote_spanned!(field.span=> __file::Key::<#ty>::__of(&mut #own))
        };
        let fields = &self.fresh.fields;
        let keys = fields.iter().map(|field| {
            let name = field.name();
            let owns = field.owns();
            quote!((#name, #owns))
        });
        let serde_names = fields.iter().enumerate().flat_map(|(index, field)| {
            field.field.reading.names.iter().map(move |name| quote!((#name, #index)))
        });
        let (indices, own): (Vec<_>, Vec<_>) = fields.iter().map(of).enumerate().unzip();
        let reads = fields.iter().zip(&own).map(|(field, own)| {
            // A file gives children as the names of prefabs, so a function for saved handles is
            // of no use for them.
            if let Some(function) = field.field.reading.function.as_ref().filter(|_| !field.owns()) {
                let own = field.place_in(&this);
                return quote!(__file::read_whole(&mut #own, #value, #path, |#value| #function(#value)));
            }
            // A probe would accept `&'static str` as `DeserializeOwned`, and the compiler would
            // reject the lifetime only later. So any type with a `&` in it is refused here.
            if field.field.ty.to_token_stream().to_string().contains('&') {
                quote!(__file::refuse(#value, #path))
            } else {
                quote!(#own.__read(#value, #path))
            }
        });
        let others = fields.iter().map(|field| field.place_in(&variant));
        let adoptions = fields.iter().zip(&own).filter_map(|(field, own)| {
            let owns = if field.owns() { quote!(true) } else { field.part_owns(self) };
            (field.owns() || field.may_hold_parts())
                .then(|| quote!(if const { #owns } { #own.__adopt(#children); }))
        });
        let unset = fields.iter().map(|field| {
            field.reset_at_spawn(&field.place_in(&this)).unwrap_or_else(|| quote!(false))
        });
        let bounds: Vec<_> =
            self.is_generic().then(|| quote!(Self: 'static + __pool::Fresh)).into_iter().collect();
        let header = self.impl_header(quote!(from_file::Table), &bounds);
        Some(quote! {
            __pool::from_file! {
                use __pool::from_file::{self as __file, ElseUnreadable as _, ElseWhole as _};
                #header {
                    const KEYS: &'static [(&'static __pool::str, __pool::bool)] = &[#(#keys),*];
                    const SERDE_NAMES: &'static [(&'static __pool::str, __pool::usize)] = &[#(#serde_names),*];
                    fn read_key<'__de, __Value: __file::Deserializer<'__de>>(
                        &mut #this, #key: __pool::usize, #value: __Value, #path: &__file::KeyPath<'_>,
                    ) -> __file::Result<__file::KeysSet, __Value::Error> {
                        #(if #key == #indices { return #reads; })*
                        __file::refuse(#value, #path)
                    }
                    fn merge_key(&mut #this, #key: __pool::usize, #variant: &mut Self, #keys_set: &__file::KeysSet) {
                        #(if #key == #indices { #own.__merge(&mut #others, #keys_set); })*
                    }
                    #[inline]
                    fn adopt_in_fields(&mut #this, #children: &mut __file::PendingChildren<'_>) {
                        #(#adoptions)*
                    }
                    #[inline]
                    fn reset_unset_key(&mut #this, #key: __pool::usize, #keys_set: __pool::Option<&__file::KeysSet>) -> __pool::bool {
                        match (#key, #keys_set) {
                            #((#indices, __pool::Some(#keys_set)) => #own.__reset_unset(#keys_set),
                              (#indices, _) => #unset,)*
                            _ => false,
                        }
                    }
                }
            }
        })
    }
}
