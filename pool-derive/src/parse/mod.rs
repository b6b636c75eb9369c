//! Parsing the user's struct or enum into a [`Model`].

mod field;
mod item;
mod serde;
mod settings;
mod value;
mod words;

use syn::punctuated::Punctuated;
use syn::{
    Attribute, Data, DeriveInput, GenericParam, Generics, Ident, Meta, Path, Token, Variant,
};

use self::item::Item;
use crate::errors::Errors;
use crate::model::{Derive, Field, Model, Shape};

pub(crate) fn model<'a>(derive: Derive, input: &'a DeriveInput, errors: &mut Errors) -> Model<'a> {
    let settings = settings::parse(derive, &input.attrs, errors);
    for attribute in named("reset", &input.attrs) {
        errors.at(
            attribute,
            "`#[reset]` goes on a field or a variant; a type's settings go in `#[pool(..)]`",
        );
    }

    let mut others = Vec::new();
    let (shape, mut fields) = match &input.data {
        Data::Struct(data) => (Shape::Struct, field::parse_all(&data.fields, errors)),
        Data::Enum(data) => fresh_variant(input, &data.variants, &mut others, errors),
        Data::Union(data) => {
            errors.at(
                data.union_token,
                "a union cannot be reset field by field; use a struct or an enum, or implement \
                 `Reset` and `Fresh` by hand",
            );
            (Shape::Broken, Vec::new())
        }
    };
    if settings.from_file.is_some() {
        serde::read_all(input, &mut fields, errors);
    }
    Model { derive, input, settings, shape, fields, others }
}

/// The path in `#[pool(crate = ..)]`, which is the only option that a host has.
pub(crate) fn host_crate(input: &DeriveInput, errors: &mut Errors) -> Option<Path> {
    const ONLY_CRATE: &str = "a host's only option is `#[pool(crate = path)]`; a pool's settings go on \
                              the pooled type, or on the pool's builder";
    let mut krate = None;
    for attribute in named("pool", &input.attrs) {
        let Meta::List(list) = &attribute.meta else {
            errors.at(attribute, ONLY_CRATE);
            continue;
        };
        for item in item::items(list) {
            match item {
                Item::Option(option) if option.name == "crate" => {
                    krate = value::crate_path(&option, errors);
                }
                other => errors.at(other, ONLY_CRATE),
            }
        }
    }
    if let Data::Struct(data) = &input.data {
        for attribute in data.fields.iter().flat_map(|field| named("pool", &field.attrs)) {
            errors.at(
                attribute,
                "a host's field takes no attribute, since the derive finds every `Pool` by its type; a \
                 pool's settings go on the pooled type, or on the pool's builder",
            );
        }
    }
    krate
}

fn fresh_variant<'a>(
    input: &DeriveInput,
    variants: &'a Punctuated<Variant, Token![,]>,
    others: &mut Vec<(&'a Ident, Vec<Field<'a>>)>,
    errors: &mut Errors,
) -> (Shape<'a>, Vec<Field<'a>>) {
    let mut fresh: Option<&Variant> = None;
    for variant in variants {
        for attribute in named("pool", &variant.attrs) {
            errors.at(attribute, "`#[pool(..)]` does nothing on a variant; move it to the enum");
        }
        for mark in named("reset", &variant.attrs) {
            if let Some(first) = fresh {
                let first = &first.ident;
                errors
                    .at(mark, format!("`{first}` is the fresh variant already; remove this mark"));
            } else if !matches!(mark.meta, Meta::Path(_)) {
                errors.at(mark, "on a variant, write a bare `#[reset]`; values go on its fields");
            }
            fresh.get_or_insert(variant);
        }
    }

    let Some(fresh) = fresh else {
        errors.at(
            &input.ident,
            "an enum needs a fresh variant; put `#[reset]` on the one that every life starts in",
        );
        return (Shape::Broken, Vec::new());
    };
    for variant in variants.iter().filter(|it| it.ident != fresh.ident) {
        // A second `#[reset]` variant has already been reported. Its fields are skipped, because
        // they would only cause more errors.
        let is_marked = named("reset", &variant.attrs).next().is_some();
        let fields = if is_marked {
            Vec::new()
        } else {
            field::parse_replaced(&variant.fields, &fresh.ident, errors)
        };
        others.push((&variant.ident, fields));
    }
    let shape = Shape::Enum { fresh: &fresh.ident, has_others: variants.len() > 1 };
    (shape, field::parse_all(&fresh.fields, errors))
}

/// Reports our attributes on generic parameters, and removes them so that no impl repeats them.
pub(crate) fn clean_parameters(generics: &mut Generics, errors: &mut Errors) {
    for param in &mut generics.params {
        let attributes = match param {
            GenericParam::Lifetime(param) => &mut param.attrs,
            GenericParam::Type(param) => &mut param.attrs,
            GenericParam::Const(param) => &mut param.attrs,
        };
        for attribute in ours(attributes) {
            errors
                .at(attribute, "this does nothing on a parameter; move it to a field or the type");
        }
        attributes.retain(|attribute| !is_ours(attribute));
    }
}

fn named<'a>(name: &str, attributes: &'a [Attribute]) -> impl Iterator<Item = &'a Attribute> {
    attributes.iter().filter(move |attribute| attribute.path().is_ident(name))
}

fn ours(attributes: &[Attribute]) -> impl Iterator<Item = &Attribute> {
    attributes.iter().filter(|attribute| is_ours(attribute))
}

fn is_ours(attribute: &Attribute) -> bool {
    attribute.path().is_ident("reset") || attribute.path().is_ident("pool")
}
