//! Adding, replacing, removing and finding prefabs, and spawning from them.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::panic::Location;

use super::Pool;
use super::prefab::source::Source;
use super::prefab::{Prefab, PrefabId, SpawnOutcome, SpawnRequest, Template};
use super::raw::spawn::Eviction;
use crate::error::{ConfigError, SpawnError};
use crate::handle::Handle;
use crate::handle::any::AnyHandle;
use crate::object::poolable::{FromTemplate, Poolable};

impl<T: Poolable> Prefab<T> {
    /// Checks a template that was built in code, and boxes it.
    fn into_template(self) -> Result<Prefab<Template<T>>, ConfigError> {
        let mut lists_children = false;
        self.template
            .__for_each_child(&mut |child: AnyHandle| lists_children |= !child.untyped.dangles());
        if lists_children {
            return Err(ConfigError::TemplateListsChildren);
        }
        let template = Template { object: Box::new(self.template), reset_unset: None };
        Ok(Prefab { template, settings: self.settings })
    }
}

/// # Prefabs
///
/// See [`Prefab`] for an example.
impl<T: Poolable> Pool<T> {
    /// Adds a prefab, and builds the idle objects that its `prewarm` asks for unless the pool is
    /// lazy.
    ///
    /// # Errors
    ///
    /// Returns an error, and leaves the pool unchanged, if:
    ///
    /// - the name is taken;
    /// - the template lists children in an `owns` field;
    /// - the prefab's `prewarm` is above its own `max_live` or the pool's, and the pool is not
    ///   watched;
    /// - the pool and its prefabs together would prewarm more than `max_idle`.
    pub fn add_prefab(&mut self, prefab: Prefab<T>) -> Result<PrefabId<T>, ConfigError>
    where
        T: FromTemplate,
    {
        self.erased().check_prefab(&prefab.settings, None)?;
        let prefab = prefab.into_template()?;
        let index = self.raw.catalogue.index_for(&prefab.settings.name);
        self.erased_mut().make_room_for_prefabs();
        if self.raw.catalogue.is_removed(index) {
            self.set_prefab(index, prefab);
        } else {
            // The name belongs to a prefab that is no longer in the prefab files. The new prefab
            // takes over its entry.
            self.replace_prefabs(Vec::from([(index, prefab)]));
            self.raw.catalogue.entry_mut(index).is_from_file = false;
        }
        self.erased_mut().prewarm_unless_lazy(Source::Prefab(index));
        Ok(self.raw.catalogue.id(index).expect("it has just been set"))
    }

    /// Gives a prefab a new template and settings. Its id stays valid. It keeps its name too,
    /// unless the new prefab has a different one. O(live + prefabs), plus the cost of dropping and
    /// building the prefab's objects.
    ///
    /// Later spawns get the new values. Live objects keep their old values, and stay live even if
    /// they exceed a lower `max_live`. If the type has `keep` or `transient` fields, objects made
    /// from the old template are dropped instead of reused. Replacing a prefab that came from a
    /// file clears its list of children. Loading the file again restores that list.
    ///
    /// # Errors
    ///
    /// If the id is not one of this pool's, or for the same reasons as
    /// [`add_prefab`](Self::add_prefab). The pool is unchanged.
    pub fn replace_prefab(&mut self, id: PrefabId<T>, prefab: Prefab<T>) -> Result<(), ConfigError>
    where
        T: FromTemplate,
    {
        let index = self.raw.catalogue.index_of(id).ok_or(ConfigError::UnknownPrefab)?;
        self.erased().check_prefab(&prefab.settings, Some(index))?;
        let prefab = prefab.into_template()?;
        self.replace_prefabs(Vec::from([(index, prefab)]));
        self.erased_mut().prewarm_unless_lazy(Source::Prefab(index));
        Ok(())
    }

    /// Removes a prefab, and drops its template and idle objects. Returns whether the pool had the
    /// prefab. O(slots + prefabs).
    ///
    /// The pool refuses the id from then on, and another prefab may take the name. The prefab's
    /// live objects become plain objects, which belong to no prefab. If you restore an earlier
    /// snapshot, the prefab's objects in it come back as plain ones too. In both cases the objects
    /// are dropped instead of reused once they are released, so their `keep` fields never show up
    /// in a plain spawn.
    pub fn remove_prefab(&mut self, id: PrefabId<T>) -> bool
    where
        T: FromTemplate,
    {
        let Some(index) = self.raw.catalogue.index_of(id) else { return false };
        self.erased_mut().remove_prefab(index);
        self.raw.objects.set_template(index, None);
        true
    }

    /// Gives the prefabs at these indices new templates and settings.
    pub(crate) fn replace_prefabs(&mut self, prefabs: Vec<(usize, Prefab<Template<T>>)>)
    where
        T: FromTemplate,
    {
        // Any drop may panic, and a panic must not leave the change half done. So the idle objects
        // are dropped before anything changes, and the old templates only at the end.
        let keeps_fields = T::__KEEPS || T::__HAS_TRANSIENT;
        if keeps_fields {
            for &(index, _) in &prefabs {
                self.erased_mut().drop_all_idle(Source::Prefab(index));
            }
        }
        let mut old_templates = Vec::new();
        for (index, prefab) in prefabs {
            old_templates.push(self.set_prefab(index, prefab));
            self.raw.catalogue.note_revision(index, keeps_fields);
        }
        self.erased_mut().apply_settings();
    }

    /// Sets the prefab at `index`, and returns its previous template.
    fn set_prefab(&mut self, index: usize, prefab: Prefab<Template<T>>) -> Option<Template<T>>
    where
        T: FromTemplate,
    {
        self.raw.catalogue.set(index, prefab.settings);
        self.raw.objects.set_template(index, Some(prefab.template))
    }

    #[cfg(feature = "serde")]
    pub(crate) fn set_adopter(&mut self, adopter: crate::pool::prefab::Adopter<T>) {
        self.raw.objects.adopter = Some(adopter);
    }

    /// The prefab with this name. O(log prefabs).
    #[must_use]
    pub fn find_prefab(&self, name: &str) -> Option<PrefabId<T>> {
        self.raw.catalogue.find_id(name)
    }

    /// The prefab's name, if it has one and belongs to this pool.
    #[must_use]
    pub fn prefab_name(&self, prefab: PrefabId<T>) -> Option<&str> {
        self.raw.catalogue.name(self.raw.catalogue.index_of(prefab)?)
    }

    /// The prefab that the object was spawned from. Returns `None` if the object came from no
    /// prefab or is not live. O(1).
    #[must_use]
    pub fn prefab_of(&self, handle: Handle<T>) -> Option<PrefabId<T>> {
        let index = self
            .raw
            .ledger
            .provenance_of(handle.cast())
            .source
            .prefab()
            .filter(|_| self.contains(handle))?;
        self.raw.catalogue.id(index)
    }

    /// Spawns an object with the values of the prefab's template, and lets `init` set it up.
    ///
    /// # Panics
    ///
    /// If [`try_spawn_from`](Self::try_spawn_from) would return an error.
    #[inline(always)]
    #[track_caller]
    pub fn spawn_from(&mut self, prefab: PrefabId<T>, init: impl FnOnce(&mut T)) -> Handle<T> {
        match self.try_spawn_from(prefab, init) {
            Ok(handle) => handle,
            Err(error) => self.erased_out_of_line().cannot_spawn(
                error,
                Source::Prefab(prefab.index),
                "try_spawn_from",
            ),
        }
    }

    /// Like [`spawn_from`](Self::spawn_from), for a pool or a prefab that may be full.
    ///
    /// # Errors
    ///
    /// In each of these cases `init` does not run, and nothing is evicted:
    ///
    /// - The prefab is not this pool's, has been removed, or is no longer in the prefab files.
    /// - The prefab has children. Spawn it through a [`Host`](crate::Host), such as a registry.
    /// - The prefab is at its own `max_live`.
    /// - The pool is at `max_live` and does not recycle.
    #[inline(always)]
    #[track_caller]
    pub fn try_spawn_from(
        &mut self,
        prefab: PrefabId<T>,
        init: impl FnOnce(&mut T),
    ) -> Result<Handle<T>, SpawnError> {
        self.enter_from(
            prefab.cast(),
            0,
            Location::caller(),
            Eviction::Allowed,
            |_, cells: &mut [T], cell| init(&mut cells[cell]),
        )
    }

    /// Spawns one object of a family (a prefab and its children). If `init` holds a function, this
    /// takes the function and runs it on the new object.
    ///
    /// A prefab with children takes two calls, because children are spawned before their parent.
    /// The first call finds `stack[first..]` empty, pushes the children there, and returns
    /// `Ok(None)` with `init` untouched. The caller spawns those children, and the second call
    /// spawns the parent.
    #[inline]
    pub(crate) fn spawn_member(
        &mut self,
        SpawnRequest { prefab, stack, first, site }: SpawnRequest<'_>,
        init: &mut Option<impl FnOnce(&mut T)>,
    ) -> SpawnOutcome {
        if T::__OWNS && stack.len() == first {
            stack.extend_from_slice(self.erased_mut().children_to_spawn(prefab)?);
            if stack.len() > first {
                return Ok(None);
            }
        }
        let children = if T::__OWNS { &stack[first..] } else { &[] };
        let adopter = self.raw.objects.adopter.filter(|_| !children.is_empty());
        let init = |_, cells: &mut [T], cell: usize| {
            adopter.into_iter().for_each(|adopt| adopt(&mut cells[cell], children));
            init.take().into_iter().for_each(|init| init(&mut cells[cell]));
        };
        let handle = self.enter_from(prefab, children.len(), site, Eviction::Allowed, init)?;
        stack.truncate(first);
        Ok(Some(handle.cast()))
    }
}
