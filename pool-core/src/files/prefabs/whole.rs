//! Reading a field as a whole, through `serde`, and refusing a field that no file can set.

use alloc::format;
use alloc::string::String;
use core::any::type_name;

use serde::de::{Deserializer, Error, IgnoredAny};
use serde_ignored::Path;

use super::exact::Exact;
use super::keys_set::KeysSet;
use super::problem::KeyPath;

/// A deserializer that calls a function for each key that the field's type does not know. `serde`
/// would otherwise skip a misspelled key silently.
type Watchful<'a, 'b, 'c, D> =
    serde_ignored::Deserializer<'a, 'b, Exact<D>, &'c mut dyn FnMut(Path<'_>)>;

/// Reads a field with `read`, which is either the `Deserialize` impl of the field's type or the
/// function that the field names in `#[serde(deserialize_with)]`.
pub fn read_whole<'de, T, D: Deserializer<'de>>(
    field: &mut T,
    value: D,
    path: &KeyPath<'_>,
    read: impl FnOnce(Watchful<'_, '_, '_, D>) -> Result<T, D::Error>,
) -> Result<KeysSet, D::Error> {
    if path.owns {
        return refuse(value, path);
    }
    let located = |error: D::Error| {
        // The original error goes last, because a format may parse the line number back out of the
        // end of the message. `serde_json` does so with "at line 3 column 7".
        Error::custom(format!("at `{path}`{}: {error}", fix_for(type_name::<T>())).trim_end())
    };
    let mut note_skipped: &mut dyn FnMut(Path<'_>) = &mut |skipped| {
        path.note(|| {
            let keys = keys_in(&skipped);
            format!(
                "this value has no key `{}`; correct that key, or remove it",
                keys.trim_start_matches('.')
            )
        });
    };
    *field =
        read(serde_ignored::Deserializer::new(Exact(value), &mut note_skipped)).map_err(located)?;
    Ok(KeysSet::default())
}

/// Formats a path as text, such as `.mounts[0].angle`. Even the first key has a dot before it,
/// which the caller removes.
fn keys_in(path: &Path<'_>) -> String {
    match path {
        Path::Root => String::new(),
        Path::Map { parent, key } => format!("{}.{key}", keys_in(parent)),
        Path::Seq { parent, index } => format!("{}[{index}]", keys_in(parent)),
        Path::Some { parent }
        | Path::NewtypeStruct { parent }
        | Path::NewtypeVariant { parent } => keys_in(parent),
    }
}

/// Returns advice on what to write for a primitive type, because `serde`'s own error gives only a
/// Rust name such as `u8`. For any other type, the advice is empty.
fn fix_for(primitive: &str) -> &'static str {
    match primitive {
        "u8" => ", write a whole number from 0 to 255",
        "u16" | "u32" | "u64" | "usize" => ", write a whole number of 0 or more, in plain digits",
        "i8" | "i16" | "i32" | "i64" | "isize" => ", write a whole number, in plain digits",
        "f32" | "f64" => ", write a number such as 2.5, with no quotes",
        "bool" => ", write true or false, with no quotes",
        _ => "",
    }
}

/// Skips the value of a field that no file can set, and notes the problem for the load to report.
pub fn refuse<'de, D: Deserializer<'de>>(
    value: D,
    path: &KeyPath<'_>,
) -> Result<KeysSet, D::Error> {
    let cause = if path.owns {
        "its children must be typed handles or `from_file` parts, alone or in an `Option`, a `Vec` or an array"
    } else {
        "its type has neither `Deserialize` nor `from_file`, or is a reference"
    };
    path.note(|| format!("a file cannot set this field, since {cause}; remove it"));
    value.deserialize_ignored_any(IgnoredAny).map(|_| KeysSet::default())
}
