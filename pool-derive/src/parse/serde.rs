//! The `#[serde(..)]` attributes that change how a prefab file's keys are read.
//!
//! A malformed attribute is skipped here, because serde's own derive reports it.

use syn::ext::IdentExt;
use syn::punctuated::Punctuated;
use syn::{Attribute, Data, DeriveInput, Expr, ExprLit, Lit, LitStr, Meta, Token};

use super::named;
use crate::errors::Errors;
use crate::model::{Field, Reading};
use crate::tokens::ungrouped;

/// Fills in the `reading` of each field of a `from_file` struct.
pub(super) fn read_all(input: &DeriveInput, fields: &mut [Field<'_>], errors: &mut Errors) {
    let Data::Struct(data) = &input.data else { return };
    let mut case = None;
    for option in options(&input.attrs) {
        match name_of(&option).as_str() {
            "rename_all" => case = text_for_reading(&option).map(|it| it.value()).or(case),
            name @ ("from" | "try_from" | "transparent") => errors.at(
                &option,
                format!(
                    "a prefab file sets a `from_file` type key by key, and so would bypass `{name}`; \
                     remove `from_file` from a part to have it read whole, or remove `{name}`"
                ),
            ),
            _ => {}
        }
    }
    for (written, field) in data.fields.iter().zip(fields) {
        let Some(ident) = &written.ident else { continue };
        let in_rust = ident.unraw().to_string();
        let mut name = case.as_deref().map(|case| in_case(&in_rust, case));
        let mut reading = Reading::default();
        for option in options(&written.attrs) {
            let text = text_for_reading(&option);
            match (name_of(&option).as_str(), text) {
                ("rename", Some(text)) => name = Some(text.value()),
                ("alias", Some(text)) => reading.names.push(text.value()),
                ("deserialize_with", Some(text)) => reading.function = text.parse().ok(),
                ("with", Some(text)) => {
                    let function = format!("{}::deserialize", text.value());
                    reading.function = LitStr::new(&function, text.span()).parse().ok();
                }
                ("flatten", _) => errors.at(
                    &option,
                    "a prefab file gives a field's keys under the field's name, and cannot flatten \
                     them; remove `flatten`, or move those fields into this struct",
                ),
                _ => {}
            }
        }
        reading.names.extend(name.filter(|name| *name != in_rust));
        field.reading = reading;
    }
}

fn options(attributes: &[Attribute]) -> impl Iterator<Item = Meta> {
    let parser = Punctuated::<Meta, Token![,]>::parse_terminated;
    named("serde", attributes).filter_map(move |it| it.parse_args_with(parser).ok()).flatten()
}

fn name_of(option: &Meta) -> String {
    option.path().get_ident().map(ToString::to_string).unwrap_or_default()
}

/// The text in `option = "text"`, or in `option(deserialize = "text")`.
fn text_for_reading(option: &Meta) -> Option<LitStr> {
    match option {
        Meta::NameValue(option) => match ungrouped(&option.value) {
            Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) => Some(text.clone()),
            _ => None,
        },
        Meta::List(list) => {
            let sides =
                list.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated).ok()?;
            text_for_reading(sides.iter().find(|side| side.path().is_ident("deserialize"))?)
        }
        Meta::Path(_) => None,
    }
}

/// Spells a field's `snake_case` name as `rename_all = "case"` does.
fn in_case(name: &str, case: &str) -> String {
    let change_first = |word: &str, change: fn(&char) -> char| {
        let mut letters = word.chars();
        letters.next().iter().map(change).chain(letters).collect::<String>()
    };
    let pascal = || -> String {
        name.split('_').map(|word| change_first(word, char::to_ascii_uppercase)).collect()
    };
    match case {
        "PascalCase" => pascal(),
        "camelCase" => change_first(&pascal(), char::to_ascii_lowercase),
        "UPPERCASE" | "SCREAMING_SNAKE_CASE" => name.to_ascii_uppercase(),
        "kebab-case" => name.replace('_', "-"),
        "SCREAMING-KEBAB-CASE" => name.to_ascii_uppercase().replace('_', "-"),
        _ => name.into(),
    }
}
