//! `PrefabSet`, which lists the types in a prefab file, and the code that builds their templates
//! and installs them in their pools.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::any::{Any, TypeId};

use serde::de::MapAccess;

use super::fields::{FromFile, PendingChildren, Table};
use super::keys_set::KeysSet;
use super::patch::{Definition, Patched};
use super::plan::{Install, Member, Plan, from_files};
use super::reading::Section;
use crate::handle::pool_type::PoolType;
use crate::host::creation::Creates;
use crate::object::poolable::FromTemplate;
use crate::pool::Pool;
use crate::pool::prefab::source::Source;
use crate::pool::prefab::{Prefab, ResetUnset, Template};
use crate::settings::Settings;
use crate::util::tuples::{for_each_set, in_member};

/// The types that a [`PrefabFile`](crate::PrefabFile) can hold: one `#[pool(from_file)]` type, or a
/// tuple of up to twelve such sets. The trait is sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a set of types for a prefab file",
    note = "write a tuple of poolable types that have `#[pool(from_file)]` and `#[derive(Clone)]`"
)]
pub trait PrefabSet {
    /// The types in the set, for a host that keeps track of which files fill which pools.
    #[must_use]
    fn type_ids() -> Vec<TypeId>
    where
        Self: Sized,
    {
        members_of::<Self>().iter().map(|member| (member.pooled)().id).collect()
    }

    /// A list of objects for each type.
    #[doc(hidden)]
    type Objects: Clone + Default + 'static;

    #[doc(hidden)]
    const LEN: usize;

    #[doc(hidden)]
    fn list(members: &mut Vec<Member>);

    #[doc(hidden)]
    fn objects_of(objects: &Self::Objects, member: usize) -> &dyn Any;

    #[doc(hidden)]
    fn read<'de, A: MapAccess<'de>>(
        objects: &mut Self::Objects,
        member: usize,
        section: Section<'_>,
        entries: &mut A,
    ) -> Result<(), A::Error>;
}

/// A [`PrefabSet`] whose pools `H` can hold, where `H` is a registry's type or
/// [`Singleton`](crate::bounds::Singleton).
pub trait PrefabSetIn<H>: PrefabSet {
    #[doc(hidden)]
    fn create_pools(host: &mut H);
}

pub(crate) fn members_of<S: PrefabSet>() -> Vec<Member> {
    let mut members = Vec::new();
    S::list(&mut members);
    members
}

#[diagnostic::do_not_recommend]
impl<T: FromTemplate + Table> PrefabSet for T {
    type Objects = Vec<T>;

    const LEN: usize = 1;

    fn list(members: &mut Vec<Member>) {
        let settings = Settings::of::<T>;
        members.push(Member { pooled: PoolType::of::<T>, settings, build: build::<T> });
    }

    fn objects_of(objects: &Vec<T>, _: usize) -> &dyn Any {
        objects
    }

    fn read<'de, A: MapAccess<'de>>(
        objects: &mut Vec<T>,
        _: usize,
        section: Section<'_>,
        entries: &mut A,
    ) -> Result<(), A::Error> {
        section.read(objects, entries)
    }
}

impl<T: FromTemplate + Table, H: Creates<T>> PrefabSetIn<H> for T {
    fn create_pools(host: &mut H) {
        host.create_if_possible();
    }
}

macro_rules! prefab_set {
    ($($set:ident $index:tt),*) => {
        #[diagnostic::do_not_recommend]
        impl<$($set: PrefabSet),*> PrefabSet for ($($set,)*) {
            type Objects = ($($set::Objects,)*);

            const LEN: usize = 0 $(+ $set::LEN)*;

            fn list(members: &mut Vec<Member>) {
                $($set::list(members);)*
            }

            fn objects_of(objects: &Self::Objects, member: usize) -> &dyn Any {
                in_member!(member, $($set => $set::objects_of(&objects.$index, member)),*)
            }

            fn read<'de, Entries: MapAccess<'de>>(
                objects: &mut Self::Objects,
                member: usize,
                section: Section<'_>,
                entries: &mut Entries,
            ) -> Result<(), Entries::Error> {
                in_member!(member, $($set => $set::read(&mut objects.$index, member, section, entries)),*)
            }
        }

        impl<AnyHost, $($set: PrefabSetIn<AnyHost>),*> PrefabSetIn<AnyHost> for ($($set,)*) {
            fn create_pools(host: &mut AnyHost) {
                $($set::create_pools(host);)*
            }
        }
    };
}

for_each_set!(prefab_set, up to 12);

/// Builds the templates of type `T`. A *variant*, which is a prefab that `extends` a parent prefab,
/// is merged into a copy of its parent's template. Returns the function that installs the
/// templates, so that no pool changes until every template is built.
fn build<T: FromTemplate + Table>(plan: &Plan<'_>, files: &[&dyn Any]) -> Install {
    let range = plan.range_of(TypeId::of::<T>());
    let (first, own) = (range.start, &plan.prefabs[range]);
    let template = |it| Template { object: patched_object::<T>(it, files), reset_unset: None };
    let mut templates: Vec<_> = own.iter().map(|it| template(&it.patched)).collect();
    // A variant needs to know which keys its parent sets, including the keys that the parent
    // inherits. This map keeps that record, only for the prefabs that have variants.
    let mut parents_keys = BTreeMap::new();
    parents_keys.extend(own.iter().filter_map(|it| Some((it.parent? - first, KeysSet::default()))));
    for index in
        plan.order.iter().filter_map(|it| it.checked_sub(first)).filter(|&it| it < own.len())
    {
        let (mut keys_set, own_keys) = (KeysSet::default(), &own[index].draft().keys_set);
        if let Some(parent) = own[index].parent {
            let mut merged = templates[parent - first].object.clone();
            T::merge(&mut merged, &mut templates[index].object, own_keys);
            templates[index].object = merged;
            // A parent may name many children, and copying their names for each of its variants
            // would be costly. The names are not needed here, because the plan has the lists of
            // children.
            keys_set = parents_keys[&(parent - first)].without_children();
        }
        keys_set.merge(own_keys);
        templates[index].reset_unset = reset_unset_of(&mut *templates[index].object, &keys_set);
        if let Some(kept) = parents_keys.get_mut(&index) {
            *kept = keys_set;
        }
    }
    let settings = own.iter().map(|it| it.draft().settings());
    let prefabs: Vec<_> = templates
        .into_iter()
        .zip(settings)
        .map(|(template, settings)| Prefab { template, settings })
        .collect();
    Box::new(|pool| {
        install::<T>(pool.downcast_mut().expect("it is the pool of this type"), prefabs)
    })
}

/// Returns a copy of the object from the prefab's base definition, with each patch applied to it. A
/// *patch* is a further definition of the prefab, from a file that was marked with `as_patch`. The
/// object has not yet inherited anything from the prefab's parent.
fn patched_object<T: FromTemplate + Table>(prefab: &Patched<'_>, files: &[&dyn Any]) -> Box<T> {
    let object_of = |definition: &Definition<'_>| {
        let objects: &Vec<T> = files[definition.file].downcast_ref().expect("it lists this type");
        Box::new(objects[definition.draft.object].clone())
    };
    let mut object = object_of(&prefab.base);
    for patch in &prefab.patches {
        T::merge(&mut object, &mut object_of(patch), &patch.draft.keys_set);
    }
    object
}

/// Finds the `#[reset(EXPR)]` fields that the file left unset. Returns a function that each spawn
/// calls to set those fields to their `EXPR`, or `None` if there are no such fields.
fn reset_unset_of<T: Table + 'static>(object: &mut T, keys_set: &KeysSet) -> Option<ResetUnset<T>> {
    let keys: Vec<_> =
        (0..T::KEYS.len()).filter(|&key| object.reset_unset_key(key, keys_set.key(key))).collect();
    if keys.is_empty() {
        return None;
    }
    let keys_set = keys_set.without_children();
    Some(Box::new(move |object| {
        keys.iter().for_each(|&key| _ = object.reset_unset_key(key, keys_set.key(key)));
    }))
}

/// Puts the `prefabs`, which must be sorted by name, in `pool`, and returns their indices there.
/// Each one replaces any prefab of the same name from an earlier load. The other prefabs from
/// earlier loads lose their idle objects and are marked as *away*: they cannot be spawned unless a
/// later load brings them back.
fn install<T: FromTemplate + Table>(
    pool: &mut Pool<T>,
    prefabs: Vec<Prefab<Template<T>>>,
) -> Vec<usize> {
    let raw = pool.erased_mut();
    let has_left = |&index: &usize| {
        let name = &raw.catalogue.entry(index).label.name;
        prefabs.binary_search_by(|it| it.settings.name.cmp(name)).is_err()
    };
    for index in from_files(raw).filter(has_left).collect::<Vec<_>>() {
        raw.drop_all_idle(Source::Prefab(index));
        raw.catalogue.set_away(index);
    }
    let indices = raw.catalogue.indices_for(prefabs.iter().map(|it| &it.settings.name));
    raw.make_room_for_prefabs();
    indices.iter().for_each(|&index| raw.catalogue.entry_mut(index).is_from_file = true);
    pool.set_adopter(|object, children| object.adopt(&mut PendingChildren(children)));
    pool.replace_prefabs(indices.iter().copied().zip(prefabs).collect());
    indices
}
