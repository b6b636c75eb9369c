//! The `Owns` trait, and its impls for the types that can be a `#[pool(owns)]` field.

use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet, BinaryHeap, LinkedList, VecDeque};
use alloc::vec::Vec;

use super::poolable::Poolable;
use super::visit::Visit;
use crate::handle::Handle;
use crate::handle::any::AnyHandle;
use crate::util::tuples::for_each_tuple;

/// A value that holds the handles of children, and so can be a `#[pool(owns)]` field.
///
/// It is implemented for [`Handle`] and [`AnyHandle`], and for `Option`s, `Box`es, arrays, tuples
/// and the standard collections of them. A map owns its values. A field can also be another crate's
/// collection, such as a `SmallVec`, whose children are released in the order that it iterates.
///
/// A *part* is a value whose type derives `Reset`, and which a pooled object holds in a field. A
/// part can have `owns` fields too, and the field that holds the part does not need
/// `#[pool(owns)]`. The derive also finds a part in an `Option`, `Box`, array, list or map, and in
/// a tuple beside numbers, strings and other parts. It cannot look behind a cell, a lock or a
/// shared pointer.
///
/// If a part's type is a type parameter `T`, declare the bound `T: Fresh`. The derive then finds
/// the part in a field of type `T`, `Box<T>`, `[T; N]` or `Option<T>`, or in a list of `T`. If you
/// leave that bound out, or if a field holds the `T` in some other way, mark the field
/// `#[pool(owns)]`.
///
/// When the owner's life ends in any way but [`Pool::detach`](crate::Pool::detach), its children
/// are released, and then their children: see [`settle`](crate::RegistryOf::settle). The handles
/// are read after the owner's `on_release` hook, so the hook can spare a child by removing its
/// handle. If you overwrite a handle while the owner lives, that object is no longer a child.
/// Release it yourself, or give it to another owner.
///
/// If your type does not derive `Reset`, implement this trait for it, and mark the field that holds
/// it:
///
/// ```
/// use pool_core::{AnyHandle, Owns, Poolable, Registry};
///
/// #[derive(Poolable)]
/// struct Turret;
///
/// #[derive(Default)]
/// struct Mount {
///     angle: f32,
///     turret: TurretHandle,
/// }
///
/// impl Owns for Mount {
///     fn for_each_child(&self, visit: &mut dyn FnMut(AnyHandle)) {
///         visit(self.turret.into());
///     }
/// }
///
/// #[derive(Poolable)]
/// struct Ship {
///     #[pool(owns)]
///     mounts: Vec<Mount>,
/// }
///
/// let mut pools = Registry::new();
/// let turret = pools.spawn::<Turret>(|_| {});
/// let ship = pools.spawn::<Ship>(|ship| ship.mounts.push(Mount { angle: 0.5, turret }));
/// pools.release(ship);
/// assert!(!pools.contains(turret));
/// ```
///
/// If a child is released before its owner, its handle stays in the owner's field, so a long-lived
/// owner should remove stale handles from its list. If the owner is released first, by a call on
/// its own `Pool`, its children stay live until the next `settle`, because one pool cannot reach
/// another. `settle` releases those children even if you have given their handles to another owner
/// meanwhile. This example prunes a list, releases some owners, and settles:
///
/// ```
/// # use pool_core::{Poolable, Registry};
/// # #[derive(Poolable)] struct Drone;
/// # #[derive(Poolable)] struct Hive { is_burnt: bool, #[pool(owns)] drones: Vec<DroneHandle> }
/// # let mut pools = Registry::new();
/// # let [dead, doomed] = [(); 2].map(|()| pools.spawn::<Drone>(|_| {}));
/// # let hive = pools.spawn::<Hive>(|hive| hive.drones.push(dead));
/// # pools.spawn::<Hive>(|hive| (hive.is_burnt, hive.drones) = (true, vec![doomed]));
/// # pools.release(dead);
/// let (hives, drones) = pools.pools::<(Hive, Drone)>();
/// hives.retain(|_, hive| {
///     hive.drones.retain(|&drone| drones.contains(drone));
///     !hive.is_burnt
/// });
/// pools.settle();
/// # assert!(pools[hive].drones.is_empty() && !pools.contains(doomed));
/// ```
#[diagnostic::on_unimplemented(
    message = "`#[pool(owns)]` needs handles, and `{Self}` holds none that it can find",
    label = "this must be a `Handle`, an `AnyHandle`, or an `Option`, array, tuple or collection of them",
    note = "every element of a tuple must hold handles, and a map owns its values and not its keys",
    note = "for a struct or enum of your own that holds handles, derive `Reset` and move this mark to the fields that hold them, or implement `pool_core::Owns`"
)]
pub trait Owns {
    /// Calls `visit` with each child, in an order that is the same in every run. Stale and repeated
    /// handles do no harm.
    fn for_each_child(&self, visit: &mut dyn FnMut(AnyHandle));

    /// Like `for_each_child`, but a collection may stop early if the visitor asks it to.
    #[doc(hidden)]
    #[inline]
    fn __show_children(&self, visit: Visit<'_>) {
        self.for_each_child(&mut |child| visit.child(child));
    }
}

/// Visits the children in as many of the `items` as the visitor wants.
#[inline]
pub(crate) fn in_items<C: Owns>(items: impl IntoIterator<Item = C>, visit: Visit<'_>) {
    items.into_iter().take(visit.most_items()).for_each(|item| item.__show_children(visit));
}

/// Implements [`Owns`] for each listed type. `$body` visits the children inside a value.
macro_rules! owns_through {
    (|$container:ident, $visit:ident| $body:expr; $([$($params:tt)*] $type:ty),* $(,)?) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($params)*> Owns for $type {
            #[inline]
            fn for_each_child(&self, mut visit: &mut dyn FnMut(AnyHandle)) {
                self.__show_children(&mut visit);
            }

            #[inline]
            fn __show_children(&self, $visit: Visit<'_>) {
                let $container = self;
                $body;
            }
        }
    )*};
}

owns_through!(|handle, visit| visit.child(Into::into(*handle)); [T: Poolable] Handle<T>, [] AnyHandle);

owns_through!(|inner, visit| C::__show_children(inner, visit); [C: Owns + ?Sized] Box<C>, [C: Owns + ?Sized] &C);

owns_through! {
    |items, visit| in_items(items, visit);
    [C: Owns] Option<C>, [C: Owns] [C], [C: Owns, const N: usize] [C; N],
    [C: Owns] Vec<C>, [C: Owns] VecDeque<C>, [C: Owns] LinkedList<C>,
    [C: Owns] BinaryHeap<C>, [C: Owns] BTreeSet<C>,
}

owns_through! {
    |map, visit| in_items(map.values(), visit);
    [K, C: Owns] BTreeMap<K, C>,
}

#[cfg(feature = "std")]
owns_through! {
    |set, visit| in_handle_order(set.iter(), C::__show_children, visit);
    [C: Owns, S] std::collections::HashSet<C, S>
}

#[cfg(feature = "std")]
owns_through! {
    |map, visit| in_handle_order(map.values(), C::__show_children, visit);
    [K, C: Owns, S] std::collections::HashMap<K, C, S>
}

/// Visits the children in the `items`, sorted by handle. `show` visits the children of one item.
/// The sort is needed because a hash collection's own order differs from run to run, and the order
/// of releases must not.
#[cfg(feature = "std")]
pub(crate) fn in_handle_order<'a, I: 'a>(
    items: impl Iterator<Item = &'a I>,
    show: impl Fn(&I, Visit<'_>),
    visit: Visit<'_>,
) {
    let mut children = crate::lease::lease::<Vec<AnyHandle>>();
    items.take(visit.most_items()).for_each(|item| show(item, &mut |child| children.push(child)));
    children.sort_unstable();
    children.iter().for_each(|&child| visit.child(child));
}

macro_rules! tuple {
    ($($param:ident $index:tt),*) => {
        owns_through! {
            |tuple, visit| { $(tuple.$index.__show_children(visit);)* };
            [$($param: Owns),*] ($($param,)*)
        }
    };
}

for_each_tuple!(tuple);
