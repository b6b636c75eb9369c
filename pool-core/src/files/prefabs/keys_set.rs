//! The record of which keys a prefab file sets in an object. `mod.rs` defines *variant* and
//! *child*.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;

use super::problem::KeyPath;
use crate::handle::pool_type::PoolType;
use crate::pool::prefab::Spawner;

/// The keys that a file sets in one value. It is a tree with the same shape as that value.
#[derive(Clone, Default)]
pub struct KeysSet(pub(crate) Shape);

#[derive(Clone, Default)]
pub(crate) enum Shape {
    /// A value that is set as a whole, and names no children.
    #[default]
    Whole,
    Child(Named),
    /// An `Option` that is `Some`, with the keys that are set inside it.
    Wrapped(Box<KeysSet>),
    List(Vec<KeysSet>),
    /// The fields of a struct that the file sets, each with its index and name. They are sorted by
    /// index.
    Keys(Vec<(usize, &'static str, KeysSet)>),
}

/// A child in a file: the name of its prefab, its type, and the function that spawns it.
#[derive(Clone)]
pub(crate) struct Named {
    pub(crate) name: String,
    pub(crate) pooled: fn() -> PoolType,
    pub(crate) spawn: Spawner,
}

impl KeysSet {
    /// Returns what the file sets in the struct's field with this index, or `None` if it sets
    /// nothing there.
    pub(crate) fn key(&self, index: usize) -> Option<&Self> {
        let Shape::Keys(keys) = &self.0 else { return None };
        keys.iter().find(|it| it.0 == index).map(|it| &it.2)
    }

    /// Returns what the file sets in each item of a list or an `Option`.
    pub(crate) fn items(&self) -> &[Self] {
        match &self.0 {
            Shape::Wrapped(inner) => core::slice::from_ref(inner),
            Shape::List(items) => items,
            _ => &[],
        }
    }

    /// Returns a copy that still says which keys are set, but leaves out the children's names.
    pub(crate) fn without_children(&self) -> Self {
        Self(match &self.0 {
            Shape::Keys(keys) => Shape::Keys(
                keys.iter().map(|(index, key, it)| (*index, *key, it.without_children())).collect(),
            ),
            Shape::Wrapped(inner) => Shape::Wrapped(Box::new(inner.without_children())),
            Shape::List(items) if !matches!(items.first(), Some(Self(Shape::Child(_)))) => {
                Shape::List(items.iter().map(Self::without_children).collect())
            }
            _ => Shape::Whole,
        })
    }

    /// Adds the keys that a variant sets. This mirrors what
    /// [`FromFile::merge`](super::fields::FromFile::merge) does with the values.
    pub(crate) fn merge(&mut self, variant: &Self) {
        match (&mut self.0, &variant.0) {
            (Shape::Keys(own), Shape::Keys(keys)) => {
                for (index, key, keys_set) in keys {
                    match own.binary_search_by_key(index, |it| it.0) {
                        Ok(at) => own[at].2.merge(keys_set),
                        Err(at) => own.insert(at, (*index, key, keys_set.clone())),
                    }
                }
            }
            (Shape::Wrapped(own), Shape::Wrapped(inner)) => own.merge(inner),
            _ => self.clone_from(variant),
        }
    }

    /// Whether merging the `variant` could add, change or remove a child.
    pub(crate) fn has_other_children(&self, variant: &Self) -> bool {
        let (Shape::Keys(own), Shape::Keys(keys)) = (&self.0, &variant.0) else { return true };
        let has_children = |keys_set: &Self| !matches!(keys_set.0, Shape::Whole);
        keys.iter().any(|(index, _, keys_set)| {
            has_children(keys_set) || own.iter().any(|it| it.0 == *index && has_children(&it.2))
        })
    }

    pub(crate) fn child_count(&self) -> usize {
        match &self.0 {
            Shape::Child(_) => 1,
            Shape::Keys(keys) => keys.iter().map(|it| it.2.child_count()).sum(),
            _ => self.items().iter().map(Self::child_count).sum(),
        }
    }

    /// Visits the children in the order of the fields.
    pub(crate) fn try_each_child<E>(
        &self,
        path: &KeyPath<'_>,
        visit: &mut impl FnMut(&Named, &KeyPath<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        match &self.0 {
            Shape::Whole => Ok(()),
            Shape::Child(child) => visit(child, path),
            Shape::Wrapped(inner) => inner.try_each_child(path, visit),
            Shape::List(items) => items
                .iter()
                .enumerate()
                .try_for_each(|(index, it)| it.try_each_child(&path.item(index), visit)),
            Shape::Keys(keys) => {
                keys.iter().try_for_each(|(_, key, it)| it.try_each_child(&path.key(key), visit))
            }
        }
    }
}
