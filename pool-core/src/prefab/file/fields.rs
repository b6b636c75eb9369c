//! The values that a file gives piece by piece: `from_file` structs, children, and lists of either.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::any::type_name;
use core::marker::PhantomData;
use core::{array, fmt, mem};

use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};

pub use super::given::Given;
use super::given::{Named, Shape};
pub use super::problem::Place;
use super::problem::suggest;
use crate::handle::PoolType;
use crate::prefab::Child;
use crate::{Fresh, Handle, Pool, Poolable, SpawnError};

/// The children that an object is yet to be given.
pub struct Newborn<'a>(pub(super) &'a [Child]);

/// What `#[pool(from_file)]` implements. A key is a field's index.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be read from a prefab file",
    note = "put `#[pool(from_file)]` and `#[derive(Clone)]` on it"
)]
pub trait Table: Fresh {
    /// Each field's name, and whether it is `owns`.
    const KEYS: &'static [(&'static str, bool)];

    fn read_key<'de, D: Deserializer<'de>>(
        &mut self,
        key: usize,
        value: D,
        place: &Place<'_>,
    ) -> Result<Given, D::Error>;
    fn merge_key(&mut self, key: usize, variant: &mut Self, given: &Given);
    fn adopt_in_fields(&mut self, children: &mut Newborn<'_>);
}

pub trait Filed: Sized {
    fn blank() -> Self;

    fn read<'de, D: Deserializer<'de>>(
        &mut self,
        value: D,
        place: &Place<'_>,
    ) -> Result<Given, D::Error>;

    /// Takes what a `variant` was `given`.
    fn merge(&mut self, variant: &mut Self, _given: &Given) {
        mem::swap(self, variant);
    }

    fn adopt(&mut self, children: &mut Newborn<'_>);
}

/// Reads a value for the field `key`, or else all of a value.
struct Seed<'a, T, Key>(&'a mut T, Key, &'a Place<'a>);

impl<'de, T: Table> DeserializeSeed<'de> for Seed<'_, T, usize> {
    type Value = Given;

    fn deserialize<D: Deserializer<'de>>(self, value: D) -> Result<Given, D::Error> {
        self.0.read_key(self.1, value, self.2)
    }
}

impl<'de, T: Filed> DeserializeSeed<'de> for Seed<'_, T, ()> {
    type Value = Given;

    fn deserialize<D: Deserializer<'de>>(self, value: D) -> Result<Given, D::Error> {
        self.0.read(value, self.2)
    }
}

pub(super) const GIVEN_TWICE: &str = "this is given twice; remove one";

/// Reads a struct's keys. Those in `extra` are no fields, and go to `read_extra`.
pub(super) fn read_keys<'de, T: Table, A: MapAccess<'de>>(
    object: &mut T,
    mut entries: A,
    place: &Place<'_>,
    extra: &[&'static str],
    mut read_extra: impl FnMut(&str, &mut A, &Place<'_>) -> Result<(), A::Error>,
) -> Result<Given, A::Error> {
    let (mut keys, mut seen) = (Vec::new(), Vec::new());
    while let Some(typed) = entries.next_key::<String>()? {
        let mut place = place.key(&typed);
        if seen.contains(&typed) {
            place.note(|| GIVEN_TWICE.into());
        }
        if let Some(index) = T::KEYS.iter().position(|&(key, _)| key == typed) {
            let (key, owns) = T::KEYS[index];
            place.owns &= owns;
            keys.push((index, key, entries.next_value_seed(Seed(object, index, &place))?));
        } else if extra.contains(&typed.as_str()) {
            read_extra(&typed, &mut entries, &place)?;
        } else {
            let known = T::KEYS.iter().map(|&(key, _)| key).chain(extra.iter().copied());
            place.note(|| match typed.as_str() {
                "prewarm" | "max_live" if !extra.is_empty() => {
                    format!("this is no field; write `pool.{typed}`")
                }
                _ => format!("there is no such key; {}", suggest(&typed, known)),
            });
            entries.next_value::<IgnoredAny>()?;
            continue;
        }
        seen.push(typed);
    }
    keys.sort_by_key(|it| it.0);
    Ok(Given(Shape::Keys(keys)))
}

impl<T: Table> Filed for T {
    fn blank() -> Self {
        T::fresh()
    }

    fn read<'de, D: Deserializer<'de>>(
        &mut self,
        value: D,
        place: &Place<'_>,
    ) -> Result<Given, D::Error> {
        struct Keys<'a, T>(&'a mut T, &'a Place<'a>);

        impl<'de, T: Table> Visitor<'de> for Keys<'_, T> {
            type Value = Given;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "a table of keys at `{}`, or `{{}}` for none", self.1)
            }

            fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<Given, A::Error> {
                read_keys(self.0, entries, self.1, &[], |_, _, _| Ok(()))
            }
        }

        value.deserialize_any(Keys(self, place))
    }

    fn merge(&mut self, variant: &mut Self, given: &Given) {
        if let Shape::Keys(keys) = &given.0 {
            keys.iter().for_each(|(key, _, given)| self.merge_key(*key, variant, given));
        }
    }

    #[inline]
    fn adopt(&mut self, children: &mut Newborn<'_>) {
        self.adopt_in_fields(children);
    }
}

/// Reads a prefab's name.
pub(super) struct Name<'a>(pub(super) &'a Place<'a>);

impl<'de> DeserializeSeed<'de> for Name<'_> {
    type Value = String;

    fn deserialize<D: Deserializer<'de>>(self, value: D) -> Result<String, D::Error> {
        value.deserialize_any(self)
    }
}

impl Visitor<'_> for Name<'_> {
    type Value = String;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the name of a prefab at `{}`, in quotes", self.0)
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<String, E> {
        Ok(name.into())
    }
}

impl<C: Poolable> Filed for Handle<C> {
    fn blank() -> Self {
        Self::default()
    }

    fn read<'de, D: Deserializer<'de>>(
        &mut self,
        value: D,
        place: &Place<'_>,
    ) -> Result<Given, D::Error> {
        if !place.owns {
            place.note(|| {
                "only a child can be named in a file; remove this, or have `#[pool(owns)]` put on each \
                 field that leads here".into()
            });
        }
        *self = Self::CHILD_TO_COME;
        Ok(Given(Shape::Child(Named {
            name: Name(place).deserialize(value)?,
            pooled: PoolType::of::<C>,
            spawn: |pool, prefab, children| {
                let pool = pool.downcast_mut::<Pool<C>>().ok_or(SpawnError::UnknownPrefab)?;
                pool.try_spawn_parent(prefab, children, |_| {})
            },
        })))
    }

    #[inline]
    fn adopt(&mut self, children: &mut Newborn<'_>) {
        if let Some((child, rest)) =
            children.0.split_first().filter(|_| *self == Self::CHILD_TO_COME)
        {
            (*self, children.0) = (child.handle.cast(), rest);
        }
    }
}

impl<T: Filed> Filed for Option<T> {
    fn blank() -> Self {
        None
    }

    fn read<'de, D: Deserializer<'de>>(
        &mut self,
        value: D,
        place: &Place<'_>,
    ) -> Result<Given, D::Error> {
        struct Maybe<'a, T>(&'a mut Option<T>, &'a Place<'a>);

        impl<'de, T: Filed> Visitor<'de> for Maybe<'_, T> {
            type Value = Given;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "a value or none at `{}`", self.1)
            }

            fn visit_none<E: Error>(self) -> Result<Given, E> {
                *self.0 = None;
                Ok(Given::default())
            }

            fn visit_unit<E: Error>(self) -> Result<Given, E> {
                self.visit_none()
            }

            fn visit_some<D: Deserializer<'de>>(self, value: D) -> Result<Given, D::Error> {
                Ok(Given(Shape::Wrapped(Box::new(self.0.insert(T::blank()).read(value, self.1)?))))
            }
        }

        value.deserialize_option(Maybe(self, place))
    }

    #[inline]
    fn adopt(&mut self, children: &mut Newborn<'_>) {
        self.iter_mut().for_each(|it| it.adopt(children));
    }
}

impl<T: Filed> Filed for Vec<T> {
    fn blank() -> Self {
        Self::new()
    }

    fn read<'de, D: Deserializer<'de>>(
        &mut self,
        value: D,
        place: &Place<'_>,
    ) -> Result<Given, D::Error> {
        struct Items<'a, T>(&'a Place<'a>, PhantomData<T>);

        impl<'de, T: Filed> Visitor<'de> for Items<'_, T> {
            type Value = (Vec<T>, Vec<Given>);

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "a list at `{}`, in square brackets", self.0)
            }

            fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self::Value, A::Error> {
                let (mut values, mut shapes, mut next) = (Vec::new(), Vec::new(), T::blank());
                while let Some(given) =
                    items.next_element_seed(Seed(&mut next, (), &self.0.item(values.len())))?
                {
                    values.push(mem::replace(&mut next, T::blank()));
                    shapes.push(given);
                }
                Ok((values, shapes))
            }
        }

        let (values, shapes) = value.deserialize_any(Items(place, PhantomData))?;
        *self = values;
        Ok(Given(Shape::List(shapes)))
    }

    #[inline]
    fn adopt(&mut self, children: &mut Newborn<'_>) {
        self.iter_mut().for_each(|it| it.adopt(children));
    }
}

impl<T: Filed, const N: usize> Filed for [T; N] {
    fn blank() -> Self {
        array::from_fn(|_| T::blank())
    }

    fn read<'de, D: Deserializer<'de>>(
        &mut self,
        value: D,
        place: &Place<'_>,
    ) -> Result<Given, D::Error> {
        let mut items = Vec::new();
        let given = Filed::read(&mut items, value, place)?;
        *self = items.try_into().map_err(|items: Vec<T>| {
            Error::custom(format!("`{place}` has {} items; write exactly {N}", items.len()))
        })?;
        Ok(given)
    }

    #[inline]
    fn adopt(&mut self, children: &mut Newborn<'_>) {
        self.iter_mut().for_each(|it| it.adopt(children));
    }
}

/// Reads a field through its own `Deserialize`.
pub(crate) fn read_whole<'de, T: serde::Deserialize<'de>, D: Deserializer<'de>>(
    field: &mut T,
    value: D,
    place: &Place<'_>,
) -> Result<Given, D::Error> {
    if place.owns {
        return refuse(value, place);
    }
    let located = |error: D::Error| {
        // Nothing follows the error, since a format may look for its line at the end.
        Error::custom(format!("at `{place}`{}: {error}", mend_for(type_name::<T>())).trim_end())
    };
    *field = T::deserialize(value).map_err(located)?;
    Ok(Given::default())
}

/// Says in plain words what a type's own error only names.
fn mend_for(primitive: &str) -> &'static str {
    match primitive {
        "u8" => ", write a whole number from 0 to 255",
        "u16" | "u32" | "u64" | "usize" => ", write a whole number of 0 or more, in plain digits",
        "i8" | "i16" | "i32" | "i64" | "isize" => ", write a whole number, in plain digits",
        "f32" | "f64" => ", write a number such as 2.5, with no quotes",
        "bool" => ", write true or false, with no quotes",
        _ => "",
    }
}

/// For a field that no file can set.
pub fn refuse<'de, D: Deserializer<'de>>(value: D, place: &Place<'_>) -> Result<Given, D::Error> {
    let cause = if place.owns {
        "its children must be typed handles or `from_file` parts, alone or in an `Option`, a `Vec` or an array"
    } else {
        "its type has neither `Deserialize` nor `from_file`, or is a reference"
    };
    place.note(|| format!("a file cannot set this field, since {cause}; remove it"));
    value.deserialize_ignored_any(IgnoredAny).map(|_| Given::default())
}
