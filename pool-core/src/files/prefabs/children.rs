//! `FromFile` for a child's handle, which a file gives as the name of a prefab. Also `FromFile` for
//! the `Option`s, `Vec`s and arrays that hold children or `from_file` parts.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::marker::PhantomData;
use core::{array, fmt, mem};

use serde::de::{DeserializeSeed, Deserializer, Error, SeqAccess, Visitor};

use super::fields::{FromFile, PendingChildren};
use super::keys_set::{KeysSet, Named, Shape};
use super::problem::KeyPath;
use crate::error::SpawnError;
use crate::handle::Handle;
use crate::handle::pool_type::PoolType;
use crate::object::poolable::Poolable;
use crate::pool::Pool;

/// Reads a prefab's name.
pub(super) struct Name<'a>(pub(super) &'a KeyPath<'a>);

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

impl<C: Poolable> FromFile for Handle<C> {
    fn blank() -> Self {
        Self::default()
    }

    fn read<'de, D: Deserializer<'de>>(
        &mut self,
        value: D,
        path: &KeyPath<'_>,
    ) -> Result<KeysSet, D::Error> {
        if !path.owns {
            path.note(|| {
                "only a child can be named in a file; remove this key, or ask a programmer to put \
                 `#[pool(owns)]` on its field"
                    .into()
            });
        }
        *self = Self::CHILD_TO_COME;
        Ok(KeysSet(Shape::Child(Named {
            name: Name(path).deserialize(value)?,
            pooled: PoolType::of::<C>,
            spawn: |pool, request| {
                let pool = pool.downcast_mut::<Pool<C>>().ok_or(SpawnError::UnknownPrefab)?;
                pool.spawn_member(request, &mut Some(|_: &mut C| {}))
            },
        })))
    }

    #[inline]
    fn adopt(&mut self, children: &mut PendingChildren<'_>) {
        if let Some((child, rest)) =
            children.0.split_first().filter(|_| *self == Self::CHILD_TO_COME)
        {
            (*self, children.0) = (child.handle.cast(), rest);
        }
    }
}

impl<T: FromFile> FromFile for Option<T> {
    fn blank() -> Self {
        None
    }

    fn read<'de, D: Deserializer<'de>>(
        &mut self,
        value: D,
        path: &KeyPath<'_>,
    ) -> Result<KeysSet, D::Error> {
        struct Maybe<'a, T>(&'a mut Option<T>, &'a KeyPath<'a>);

        impl<'de, T: FromFile> Visitor<'de> for Maybe<'_, T> {
            type Value = KeysSet;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "a value or none at `{}`", self.1)
            }

            fn visit_none<E: Error>(self) -> Result<KeysSet, E> {
                *self.0 = None;
                Ok(KeysSet::default())
            }

            fn visit_unit<E: Error>(self) -> Result<KeysSet, E> {
                self.visit_none()
            }

            fn visit_some<D: Deserializer<'de>>(self, value: D) -> Result<KeysSet, D::Error> {
                Ok(KeysSet(Shape::Wrapped(Box::new(
                    self.0.insert(T::blank()).read(value, self.1)?,
                ))))
            }
        }

        value.deserialize_option(Maybe(self, path))
    }

    fn merge(&mut self, variant: &mut Self, keys_set: &KeysSet) {
        match (self, variant, &keys_set.0) {
            (Some(own), Some(variant), Shape::Wrapped(inner)) => own.merge(variant, inner),
            (own, variant, _) => mem::swap(own, variant),
        }
    }

    #[inline]
    fn adopt(&mut self, children: &mut PendingChildren<'_>) {
        self.iter_mut().for_each(|it| it.adopt(children));
    }

    fn reset_unset(&mut self, keys_set: &KeysSet) -> bool {
        reset_unset_in_each(self, keys_set)
    }
}

impl<T: FromFile> FromFile for Vec<T> {
    fn blank() -> Self {
        Self::new()
    }

    fn read<'de, D: Deserializer<'de>>(
        &mut self,
        value: D,
        path: &KeyPath<'_>,
    ) -> Result<KeysSet, D::Error> {
        struct Items<'a, T>(&'a KeyPath<'a>, PhantomData<T>);

        impl<'de, T: FromFile> Visitor<'de> for Items<'_, T> {
            type Value = (Vec<T>, Vec<KeysSet>);

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "a list at `{}`, in square brackets", self.0)
            }

            fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self::Value, A::Error> {
                let (mut values, mut shapes, mut next) = (Vec::new(), Vec::new(), T::blank());
                while let Some(keys_set) =
                    items.next_element_seed(Item(&mut next, &self.0.item(values.len())))?
                {
                    values.push(mem::replace(&mut next, T::blank()));
                    shapes.push(keys_set);
                }
                Ok((values, shapes))
            }
        }

        let (values, shapes) = value.deserialize_any(Items(path, PhantomData))?;
        *self = values;
        Ok(KeysSet(Shape::List(shapes)))
    }

    #[inline]
    fn adopt(&mut self, children: &mut PendingChildren<'_>) {
        self.iter_mut().for_each(|it| it.adopt(children));
    }

    fn reset_unset(&mut self, keys_set: &KeysSet) -> bool {
        reset_unset_in_each(self, keys_set)
    }
}

impl<T: FromFile, const N: usize> FromFile for [T; N] {
    fn blank() -> Self {
        array::from_fn(|_| T::blank())
    }

    fn read<'de, D: Deserializer<'de>>(
        &mut self,
        value: D,
        path: &KeyPath<'_>,
    ) -> Result<KeysSet, D::Error> {
        let mut items = Vec::new();
        let keys_set = FromFile::read(&mut items, value, path)?;
        *self = items.try_into().map_err(|items: Vec<T>| {
            Error::custom(format!("`{path}` has {} items; write exactly {N}", items.len()))
        })?;
        Ok(keys_set)
    }

    #[inline]
    fn adopt(&mut self, children: &mut PendingChildren<'_>) {
        self.iter_mut().for_each(|it| it.adopt(children));
    }

    fn reset_unset(&mut self, keys_set: &KeysSet) -> bool {
        reset_unset_in_each(self, keys_set)
    }
}

fn reset_unset_in_each<'a, T: FromFile + 'a>(
    items: impl IntoIterator<Item = &'a mut T>,
    keys_set: &KeysSet,
) -> bool {
    let items = items.into_iter().zip(keys_set.items());
    items.fold(false, |had_any, (item, keys_set)| item.reset_unset(keys_set) | had_any)
}

struct Item<'a, T>(&'a mut T, &'a KeyPath<'a>);

impl<'de, T: FromFile> DeserializeSeed<'de> for Item<'_, T> {
    type Value = KeysSet;

    fn deserialize<D: Deserializer<'de>>(self, value: D) -> Result<KeysSet, D::Error> {
        self.0.read(value, self.1)
    }
}
