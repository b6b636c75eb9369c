//! Where a pool's objects come from: its factory and its prefabs.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;
use core::iter;
use core::marker::PhantomData;

use crate::prefab::Source;
use crate::util::Counter;
use crate::{FromTemplate, Prefab, PrefabId, Reset};

pub(super) enum Factory<T> {
    Fresh(fn() -> T),
    Custom(Box<dyn FnMut() -> T + Send + Sync>),
    None,
}

impl<T> Factory<T> {
    pub(super) fn exists(&self) -> bool {
        !matches!(self, Self::None)
    }
}

/// A prefab and its ways of being copied. They are kept as pointers so that the rest of the
/// pool needs no `FromTemplate` bound.
struct Template<T> {
    prefab: Prefab<T>,
    clone: fn(&T) -> T,
    copy: fn(&mut T, &T),
    reset: fn(&mut T, &T),
}

pub(super) struct Sources<T> {
    pub(super) factory: Factory<T>,
    /// Tells this pool from any other. It is not the tag, which pools can share and `restore` changes.
    pool_serial: usize,
    templates: Vec<Template<T>>,
    by_name: BTreeMap<String, usize>,
    prefabs_prewarm: usize,
}

impl<T> Sources<T> {
    pub(super) fn new(factory: Factory<T>) -> Self {
        static POOLS: Counter = Counter::new();
        let (templates, by_name) = (Vec::new(), BTreeMap::new());
        Self { factory, pool_serial: POOLS.next(), templates, by_name, prefabs_prewarm: 0 }
    }

    pub(super) fn add(&mut self, mut prefab: Prefab<T>) -> PrefabId<T>
    where
        T: FromTemplate,
    {
        prefab.template.__disown();
        let index = self.templates.len();
        self.by_name.extend(prefab.name.clone().map(|name| (name, index)));
        self.prefabs_prewarm = self.prefabs_prewarm.saturating_add(prefab.prewarm);
        self.templates.push(Template {
            prefab,
            clone: T::clone,
            copy: T::__copy_template,
            reset: T::__reset_for_template,
        });
        self.id(index)
    }

    #[inline]
    pub(super) fn pool_serial(&self) -> usize {
        self.pool_serial
    }

    /// The plain source, then each prefab in the order added.
    pub(super) fn all(&self) -> impl Iterator<Item = Source> + use<T> {
        iter::once(Source::Plain).chain((0..self.prefab_count()).map(Source::Prefab))
    }

    pub(super) fn can_build(&self, source: Source) -> bool {
        source != Source::Plain || self.factory.exists()
    }

    #[inline]
    pub(super) fn prefab_count(&self) -> usize {
        self.templates.len()
    }

    #[inline]
    pub(super) fn prefab(&self, index: usize) -> &Prefab<T> {
        &self.templates[index].prefab
    }

    /// In the order added.
    pub(super) fn prefab_names(&self) -> impl ExactSizeIterator<Item = &Option<String>> {
        self.templates.iter().map(|template| &template.prefab.name)
    }

    /// The sum of the prefabs' `prewarm`.
    pub(super) fn prefabs_prewarm(&self) -> usize {
        self.prefabs_prewarm
    }

    /// A new object, from a source that [can build](Self::can_build) one.
    pub(super) fn build(&mut self, source: Source) -> T {
        match (source.prefab().map(|index| &self.templates[index]), &mut self.factory) {
            (Some(Template { prefab, clone, .. }), _) => clone(&prefab.template),
            (None, Factory::Fresh(fresh)) => fresh(),
            (None, Factory::Custom(factory)) => factory(),
            (None, Factory::None) => unreachable!("the caller has asked `can_build`"),
        }
    }

    /// Whether what `source` builds needs no reset.
    pub(super) fn builds_fresh(&self, source: Source) -> bool {
        source == Source::Plain && matches!(self.factory, Factory::Fresh(_))
    }

    pub(super) fn copy_template(&self, index: usize, object: &mut T) {
        let Template { prefab, copy, .. } = &self.templates[index];
        copy(object, &prefab.template);
    }

    /// Makes an object ready to be idle among those of `source`.
    #[inline]
    pub(super) fn reset(&self, source: Source, object: &mut T)
    where
        T: Reset,
    {
        match source.prefab().map(|index| &self.templates[index]) {
            Some(Template { prefab, reset, .. }) => reset(object, &prefab.template),
            None => object.reset(),
        }
    }

    pub(super) fn id(&self, index: usize) -> PrefabId<T> {
        PrefabId { owner: self.pool_serial, index, pooled: PhantomData }
    }

    pub(super) fn index_of(&self, id: PrefabId<T>) -> Option<usize> {
        (id.owner == self.pool_serial).then_some(id.index)
    }

    pub(super) fn find(&self, name: &str) -> Option<usize> {
        self.by_name.get(name).copied()
    }
}
