//! Reading and merging a `from_file` struct, field by field.

#![allow(missing_docs, reason = "hidden from users")]

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::{fmt, mem};

use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, Visitor};

use super::keys_set::{KeysSet, Shape};
use super::problem::{KeyPath, suggest};
use crate::object::reset::Fresh;
use crate::pool::prefab::Child;

/// The children that have been spawned for an object, but whose handles are not yet stored in its
/// fields. They are in the order of the fields.
pub struct PendingChildren<'a>(pub(super) &'a [Child]);

/// A struct whose fields a prefab file can set. `#[pool(from_file)]` implements this trait. Each
/// `key` parameter is the index of a field.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be read from a prefab file",
    note = "put `#[pool(from_file)]` and `#[derive(Clone)]` on it"
)]
pub trait Table: Fresh {
    /// Each field's name, and whether the field is marked `#[pool(owns)]`.
    const KEYS: &'static [(&'static str, bool)];

    /// The names that `serde` attributes give to fields, each with the field's index.
    const SERDE_NAMES: &'static [(&'static str, usize)];

    fn read_key<'de, D: Deserializer<'de>>(
        &mut self,
        key: usize,
        value: D,
        path: &KeyPath<'_>,
    ) -> Result<KeysSet, D::Error>;
    fn merge_key(&mut self, key: usize, variant: &mut Self, keys_set: &KeysSet);
    fn adopt_in_fields(&mut self, children: &mut PendingChildren<'_>);
    /// Like `FromFile::reset_unset`, for one field. `keys_set` says what the file set inside that
    /// field, and is `None` if the file did not mention the field.
    fn reset_unset_key(&mut self, key: usize, keys_set: Option<&KeysSet>) -> bool;
}

/// A value that a file sets piece by piece: a `from_file` struct, a child's handle, or an `Option`,
/// `Vec` or array of those.
pub trait FromFile: Sized {
    fn blank() -> Self;

    fn read<'de, D: Deserializer<'de>>(
        &mut self,
        value: D,
        path: &KeyPath<'_>,
    ) -> Result<KeysSet, D::Error>;

    /// Merges the values of a `variant` into `self`, which holds the values of the prefab that the
    /// variant extends. Only the pieces that the `KeysSet` lists as set in the file are taken, but
    /// the default method takes the whole value. `variant` may be left with the old values of
    /// `self`.
    fn merge(&mut self, variant: &mut Self, _keys_set: &KeysSet) {
        mem::swap(self, variant);
    }

    /// Replaces each `Handle::CHILD_TO_COME` placeholder in this newly spawned value with the
    /// handle of the next of the `children`.
    fn adopt(&mut self, children: &mut PendingChildren<'_>);

    /// Evaluates each `#[reset(EXPR)]` field in this value that the file did not set. Returns
    /// whether there were any such fields.
    fn reset_unset(&mut self, _keys_set: &KeysSet) -> bool {
        false
    }
}

/// Reads a value into the struct's field that has the given index.
struct Seed<'a, T>(&'a mut T, usize, &'a KeyPath<'a>);

impl<'de, T: Table> DeserializeSeed<'de> for Seed<'_, T> {
    type Value = KeysSet;

    fn deserialize<D: Deserializer<'de>>(self, value: D) -> Result<KeysSet, D::Error> {
        self.0.read_key(self.1, value, self.2)
    }
}

pub(super) const GIVEN_TWICE: &str = "this is given twice; remove one";

/// Reads a table (a map of keys to values) into the fields of `object`, and returns which fields it
/// set. The keys in `extra` are not fields, and `read_extra` reads their values.
pub(super) fn read_keys<'de, T: Table, A: MapAccess<'de>>(
    object: &mut T,
    mut entries: A,
    path: &KeyPath<'_>,
    extra: &[&'static str],
    mut read_extra: impl FnMut(&str, &mut A, &KeyPath<'_>) -> Result<(), A::Error>,
) -> Result<KeysSet, A::Error> {
    let (mut keys, mut extra_seen) = (Vec::new(), Vec::new());
    while let Some(typed) = entries.next_key::<String>()? {
        let mut path = path.key(&typed);
        if let Some((key, index)) = names_of::<T>().find(|&(key, _)| key == typed) {
            if keys.iter().any(|&(earlier, _, _)| earlier == index) {
                path.note(|| GIVEN_TWICE.into());
            }
            let (_, owns) = T::KEYS[index];
            path.owns = owns;
            keys.push((index, key, entries.next_value_seed(Seed(object, index, &path))?));
        } else if extra.contains(&typed.as_str()) {
            if extra_seen.contains(&typed) {
                path.note(|| GIVEN_TWICE.into());
            }
            read_extra(&typed, &mut entries, &path)?;
            extra_seen.push(typed);
        } else {
            let known = names_of::<T>().map(|(key, _)| key).chain(extra.iter().copied());
            path.note(|| match typed.as_str() {
                "prewarm" | "max_live" if !extra.is_empty() => {
                    format!("this is a setting and not a field; write `pool.{typed}`")
                }
                "<<" => {
                    "YAML's merge key is not read; write `extends` and the name of a prefab".into()
                }
                _ => format!("there is no such key; {}", suggest(&typed, known)),
            });
            entries.next_value::<IgnoredAny>()?;
        }
    }
    keys.sort_by_key(|it| it.0);
    Ok(KeysSet(Shape::Keys(keys)))
}

/// Every name by which a file can set a field, with the field's index. The names from `serde`
/// attributes come first, so that they win over Rust names, as they do in `serde`. For example, if
/// the field `a` has `#[serde(rename = "b")]`, the key `b` sets `a`, even if the struct also has a
/// field named `b`.
fn names_of<T: Table>() -> impl Iterator<Item = (&'static str, usize)> {
    let in_rust = T::KEYS.iter().enumerate().map(|(index, &(name, _))| (name, index));
    T::SERDE_NAMES.iter().copied().chain(in_rust)
}

impl<T: Table> FromFile for T {
    fn blank() -> Self {
        T::fresh()
    }

    fn read<'de, D: Deserializer<'de>>(
        &mut self,
        value: D,
        path: &KeyPath<'_>,
    ) -> Result<KeysSet, D::Error> {
        struct Keys<'a, T>(&'a mut T, &'a KeyPath<'a>);

        impl<'de, T: Table> Visitor<'de> for Keys<'_, T> {
            type Value = KeysSet;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "a table of keys at `{}`, or `{{}}` for none", self.1)
            }

            fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<KeysSet, A::Error> {
                read_keys(self.0, entries, self.1, &[], |_, _, _| Ok(()))
            }
        }

        value.deserialize_any(Keys(self, path))
    }

    fn merge(&mut self, variant: &mut Self, keys_set: &KeysSet) {
        // A part that was read through `deserialize_with` has been set as a whole.
        let Shape::Keys(keys) = &keys_set.0 else { return mem::swap(self, variant) };
        keys.iter().for_each(|(key, _, keys_set)| self.merge_key(*key, variant, keys_set));
    }

    #[inline]
    fn adopt(&mut self, children: &mut PendingChildren<'_>) {
        self.adopt_in_fields(children);
    }

    fn reset_unset(&mut self, keys_set: &KeysSet) -> bool {
        let Shape::Keys(_) = keys_set.0 else { return false };
        let keys = 0..T::KEYS.len();
        keys.fold(false, |had_any, key| self.reset_unset_key(key, keys_set.key(key)) | had_any)
    }
}
