//! `type BulletHandle = Handle<Bullet>`.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::ext::IdentExt;
use syn::{GenericParam, Generics};

use crate::model::{Model, value_of};
use crate::tokens::{generated_at, map_leaves};

pub(super) fn handle_alias(model: &Model<'_>, krate: &TokenStream) -> TokenStream {
    if value_of(&model.settings.alias) == Some(&false) {
        return TokenStream::new();
    }
    let (name, generics) = (&model.input.ident, &model.input.generics);
    let alias = format_ident!("{}Handle", name, span = generated_at(name));
    let doc = format!(" A handle to a pooled `{}`.", name.unraw());
    let (visibility, params) = (&model.input.vis, parameters(generics));
    let (_, arguments, _) = generics.split_for_impl();

    // Lints on the user's visibility or parameters belong to the type, which has them already.
    let head = map_leaves(quote!(#visibility type #alias #params), &|mut token| {
        token.set_span(token.span().resolved_at(Span::call_site()));
        token
    });
    quote! {
        #[doc = #doc]
        #head = #krate::Handle<#name #arguments>;
    }
}

/// The type's parameters with their defaults, but no bounds: an alias enforces none.
fn parameters(generics: &Generics) -> TokenStream {
    let mut generics = generics.clone();
    for param in &mut generics.params {
        match param {
            GenericParam::Type(param) => param.bounds.clear(),
            GenericParam::Lifetime(param) => param.bounds.clear(),
            GenericParam::Const(_) => {}
        }
    }
    generics.into_token_stream()
}
