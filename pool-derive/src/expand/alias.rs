//! The handle alias, such as `type BulletHandle = Handle<Bullet>`.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::ext::IdentExt;
use syn::{GenericParam, Generics};

use crate::model::{Model, value_of};
use crate::tokens::{generated_at, map_leaves, respanned};

pub(super) fn handle_alias(model: &Model<'_>, krate: &TokenStream) -> Option<TokenStream> {
    if value_of(&model.settings.alias) == Some(&false) {
        return None;
    }
    let (name, generics) = (&model.input.ident, &model.input.generics);
    let alias = format_ident!("{}Handle", name, span = generated_at(name));
    let doc = format!(" A handle to a pooled `{}`.", name.unraw());
    let (visibility, params) = (&model.input.vis, parameters(generics));
    let (_, arguments, _) = generics.split_for_impl();

    // The user's tokens are marked as generated code. Any lint on them has already been raised on
    // the type itself, and should not be raised again on the alias.
    let generated = |tokens| {
        map_leaves(tokens, &|token| match token {
            TokenTree::Ident(word) if word != "$crate" => {
                respanned(&word, generated_at(&word)).into()
            }
            other => other,
        })
    };
    let head = generated(quote!(#visibility type #alias #params));
    let pooled = generated(quote!(#name #arguments));
    Some(quote!(#[doc = #doc] #head = #krate::Handle<#pooled>;))
}

/// The type's parameters with their defaults. The bounds are removed, because an alias does not
/// enforce them.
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
