//! What copying a generic field asks of the type's parameters.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Generics, Type};

use super::FieldCode;
use crate::model::Model;
use crate::tokens::{mentions, type_arguments};

impl FieldCode<'_> {
    pub(super) fn clone_bounds(&self, model: &Model<'_>) -> Vec<TokenStream> {
        let (ty, generics) = (self.field.ty, &model.input.generics);
        let mut cloned: Vec<_> = self.is_generic.then_some(ty).into_iter().collect();
        if model.settings.rollback.is_some() {
            // rustc cannot choose between two bounds that differ only in a lifetime.
            let is_lifetime = |word: &_| generics.lifetimes().any(|it| it.lifetime.ident == *word);
            cloned.retain(|ty| !mentions(ty, &is_lifetime));
            // That `(T, Part)` is `Clone` would not let the two be copied apart.
            cloned.extend(cloned_parameters(ty, generics));
        }
        cloned.iter().map(|ty| quote!(__pool::Same<#ty>: __pool::Clone)).collect()
    }
}

/// The parameters, and their associated types, of which a clone of `ty` is taken to clone a value.
fn cloned_parameters<'a>(ty: &'a Type, generics: &Generics) -> Vec<&'a Type> {
    let inside: Vec<&Type> = match ty {
        Type::Group(group) => vec![&group.elem],
        Type::Paren(group) => vec![&group.elem],
        Type::Array(array) => vec![&array.elem],
        Type::Tuple(tuple) => tuple.elems.iter().collect(),
        Type::Path(path) => {
            let is_parameter = |word: &_| generics.type_params().any(|it| it.ident == *word);
            let starts_with_parameter = match &path.qself {
                Some(qself) => mentions(&qself.ty, &is_parameter),
                None => is_parameter(&path.path.segments[0].ident),
            };
            if starts_with_parameter {
                return vec![ty];
            }
            let (name, arguments) = type_arguments(&path.path);
            let not_held = match name.as_str() {
                "SecondaryMap" => 1,
                "PhantomData" | "Rc" | "Arc" | "Weak" | "Cow" => usize::MAX,
                name if name.ends_with("Handle") => usize::MAX,
                _ => 0,
            };
            arguments.into_iter().skip(not_held).collect()
        }
        _ => Vec::new(),
    };
    inside.into_iter().flat_map(|ty| cloned_parameters(ty, generics)).collect()
}
