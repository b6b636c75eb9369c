//! Reading a file: its pools, their prefabs, and the keys that are no fields.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::cell::OnceCell;
use core::{fmt, mem};

use serde::de::{
    Deserialize, DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess,
    Unexpected, Visitor,
};

use super::children::Name;
use super::fields::{GIVEN_TWICE, Table, read_keys};
use super::keys_set::{KeysSet, Shape};
use super::problem::{Place, suggest};
use super::set::{PrefabSet, members_of};
use super::{Draft, Outline, PrefabFile};
use crate::config::is_same_word;
use crate::error::RegistryError;
use crate::files::value::{COUNT_MEND, LIMIT_MEND, Value};
use crate::host::configure::{Known, find};
use crate::settings::PrefabSettings;

/// Reads a table, which may be left empty.
trait ReadTable {
    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result;
    fn read<'de, A: MapAccess<'de>>(self, entries: A) -> Result<(), A::Error>;
}

struct AnyTable<R>(R);

impl<'de, R: ReadTable> DeserializeSeed<'de> for AnyTable<R> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, value: D) -> Result<(), D::Error> {
        value.deserialize_any(self)
    }
}

impl<'de, R: ReadTable> Visitor<'de> for AnyTable<R> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.expecting(f)
    }

    fn visit_unit<E: Error>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_none<E: Error>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, _: A) -> Result<(), A::Error> {
        Err(Error::invalid_type(
            Unexpected::Other("a list, or a heading in double brackets"),
            &self,
        ))
    }

    fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<(), A::Error> {
        self.0.read(entries)
    }
}

impl<'de, S: PrefabSet> Deserialize<'de> for PrefabFile<S> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (mut objects, mut drafts, problem) =
            (S::Objects::default(), Vec::new(), OnceCell::new());
        let place = &Place::of_file(&problem);
        AnyTable(Pools::<S> { objects: &mut objects, drafts: &mut drafts, place })
            .deserialize(deserializer)?;
        let outline =
            Outline { name: "a prefab file".into(), drafts, problem: problem.into_inner() };
        Ok(Self { outline, objects })
    }
}

struct Pools<'a, S: PrefabSet> {
    objects: &'a mut S::Objects,
    drafts: &'a mut Vec<Draft>,
    place: &'a Place<'a>,
}

impl<S: PrefabSet> ReadTable for Pools<'_, S> {
    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a table with the prefabs of each pool under its name")
    }

    fn read<'de, A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        let known: Vec<_> =
            members_of::<S>().iter().map(|it| Known::new(it.key(), (it.pooled)())).collect();
        while let Some(typed) = entries.next_key::<String>()? {
            let place = &self.place.key(&typed);
            match find(&typed, &known) {
                Ok(member) => {
                    let section = Section { member, drafts: self.drafts, place };
                    S::read(self.objects, member, section, &mut entries)?;
                }
                Err(error) => {
                    let names = known.iter().map(|it| it.name.as_str());
                    place.note(|| match error {
                        RegistryError::UnknownPool { .. } => {
                            format!(
                                "no pool of this name is read from files; {}",
                                suggest(&typed, names)
                            )
                        }
                        other => format!("{other}"),
                    });
                    entries.next_value::<IgnoredAny>()?;
                }
            }
        }
        Ok(())
    }
}

/// Where one pool's prefabs go.
pub struct Section<'a> {
    member: usize,
    drafts: &'a mut Vec<Draft>,
    place: &'a Place<'a>,
}

impl Section<'_> {
    pub(super) fn read<'de, T: Table, A: MapAccess<'de>>(
        self,
        objects: &mut Vec<T>,
        entries: &mut A,
    ) -> Result<(), A::Error> {
        entries.next_value_seed(AnyTable((self, objects)))
    }
}

impl<T: Table> ReadTable for (Section<'_>, &mut Vec<T>) {
    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a table of prefabs by name at `{0}`, such as `{0}.small`", self.0.place)
    }

    fn read<'de, A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        let (Section { member, drafts, place }, objects) = self;
        while let Some(name) = entries.next_key::<String>()? {
            let given = KeysSet(Shape::Keys(Vec::new()));
            let (mut object, mut draft) =
                (T::fresh(), Draft { member, object: objects.len(), given, ..Draft::default() });
            entries.next_value_seed(AnyTable(Keys {
                object: &mut object,
                draft: &mut draft,
                pool: place,
                name: &name,
            }))?;
            draft.settings.name = Some(name);
            objects.push(object);
            drafts.push(draft);
        }
        Ok(())
    }
}

struct Keys<'a, T> {
    object: &'a mut T,
    draft: &'a mut Draft,
    pool: &'a Place<'a>,
    name: &'a str,
}

impl<T: Table> ReadTable for Keys<'_, T> {
    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { pool, name, .. } = self;
        write!(
            f,
            "a prefab's table at `{pool}.{name}`; a key goes under a prefab's name, as in `{pool}.small.{name}`"
        )
    }

    fn read<'de, A: MapAccess<'de>>(self, entries: A) -> Result<(), A::Error> {
        let Draft { settings, extends, given, .. } = self.draft;
        let place = &self.pool.key(self.name);
        *given =
            read_keys(self.object, entries, place, &["extends", "pool"], |key, entries, place| {
                if key == "pool" {
                    return entries.next_value_seed(AnyTable(Limits(settings, place)));
                }
                entries.next_value_seed(Name(place)).map(|parent| *extends = Some(parent))
            })?;
        Ok(())
    }
}

/// A prefab's `pool` table, which is typed as a config is.
struct Limits<'a>(&'a mut PrefabSettings, &'a Place<'a>);

impl ReadTable for Limits<'_> {
    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a table with `prewarm` or `max_live` at `{}`", self.1)
    }

    fn read<'de, A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        const KEYS: [&str; 2] = ["prewarm", "max_live"];
        let mut seen = [false; KEYS.len()];
        while let Some(typed) = entries.next_key::<String>()? {
            let (place, value) = (self.1.key(&typed), entries.next_value::<Value>()?);
            let misfit = |fix| Error::custom(format!("`{place}` cannot be {value}; write {fix}"));
            match KEYS.iter().position(|key| is_same_word(key, &typed)) {
                None => place.note(|| {
                    format!("a prefab has no such setting; {}", suggest(&typed, KEYS.into_iter()))
                }),
                Some(key) if mem::replace(&mut seen[key], true) => {
                    place.note(|| GIVEN_TWICE.into())
                }
                Some(0) => self.0.prewarm = value.count().ok_or_else(|| misfit(COUNT_MEND))?,
                Some(_) => {
                    self.0.max_live = value.limit(Value::count).ok_or_else(|| misfit(LIMIT_MEND))?
                }
            }
        }
        Ok(())
    }
}
