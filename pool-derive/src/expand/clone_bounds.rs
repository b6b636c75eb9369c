//! The `Clone` bounds that are needed to copy a generic field.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Generics, Type};

use super::FieldCode;
use crate::model::Model;
use crate::tokens::{is_parameter, mentions, type_arguments, ungrouped_type};

impl FieldCode<'_> {
    pub(super) fn clone_bounds(&self, model: &Model<'_>) -> Vec<TokenStream> {
        let (ty, generics) = (self.field.ty, &model.input.generics);
        let mut cloned: Vec<_> = self.is_generic.then_some(ty).into_iter().collect();
        if model.settings.rollback.is_some() {
            // rustc cannot choose between two bounds that differ only in a lifetime.
            let is_lifetime = |word: &_| generics.lifetimes().any(|it| it.lifetime.ident == *word);
            cloned.retain(|ty| !mentions(ty, &is_lifetime));
            // Knowing that `Cargo<T>` is `Clone` would not prove that it can be copied field by
            // field.
            cloned.extend(cloned_parameters(ty, generics));
        }
        cloned.iter().map(|ty| quote!(__pool::Same<#ty>: __pool::Clone)).collect()
    }
}

/// The type parameters, and their associated types, that a clone of `ty` is assumed to clone. For
/// example, cloning a `Vec<T>` clones a `T`, but cloning an `Rc<T>` does not.
fn cloned_parameters<'a>(ty: &'a Type, generics: &Generics) -> Vec<&'a Type> {
    if is_parameter(ty, generics) {
        return vec![ty];
    }
    let inside: Vec<&Type> = match ungrouped_type(ty) {
        Type::Array(array) => vec![&array.elem],
        Type::Tuple(tuple) => tuple.elems.iter().collect(),
        Type::Path(path) => {
            let (name, arguments) = type_arguments(&path.path);
            let not_held = match name.as_str() {
                "SecondaryMap" => 1,
                "Handle" | "PrefabId" | "PhantomData" | "Rc" | "Arc" | "Weak" | "Cow" => usize::MAX,
                _ => 0,
            };
            arguments.into_iter().skip(not_held).collect()
        }
        _ => Vec::new(),
    };
    inside.into_iter().flat_map(|ty| cloned_parameters(ty, generics)).collect()
}
