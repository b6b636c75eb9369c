//! A prefab, its id, and what it takes to spawn one with its children.
//!
//! An object and all its descendants are a *family*. The children are spawned before their parent.

pub(crate) mod catalogue;
pub(crate) mod source;

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::any::Any;
use core::fmt;
use core::hash::{Hash, Hasher};
use core::marker::PhantomData;
use core::panic::Location;

use crate::error::SpawnError;
use crate::handle::Handle;
use crate::handle::name::ShortName;
use crate::handle::pool_type::PoolKey;
use crate::settings::PrefabSettings;

/// A request to spawn one member of a family.
pub(crate) struct SpawnRequest<'a> {
    pub(crate) prefab: PrefabId<()>,
    /// One stack that the whole family shares. It holds each child until the child's parent has
    /// been spawned. This member's own children are `stack[first..]`.
    pub(crate) stack: &'a mut Vec<Child>,
    pub(crate) first: usize,
    pub(crate) site: &'static Location<'static>,
}

/// The new member's handle, or `None` if the call only pushed the member's children on the stack.
/// The caller must then spawn those children and repeat the request.
pub(crate) type SpawnOutcome = Result<Option<Handle<()>>, SpawnError>;

/// Downcasts a pool and calls its [`spawn_member`](super::Pool::spawn_member) to spawn a child.
pub(crate) type Spawner = fn(&mut dyn Any, SpawnRequest<'_>) -> SpawnOutcome;

/// The object that a prefab's spawns copy.
pub(crate) struct Template<T> {
    pub(crate) object: Box<T>,
    /// Each spawn calls this to evaluate the `#[reset(EXPR)]` fields that the prefab's file does
    /// not set. It is `None` if there are no such fields, or if the prefab was built in code.
    pub(crate) reset_unset: Option<ResetUnset<T>>,
}

pub(crate) type ResetUnset<T> = Box<dyn Fn(&mut T) + Send + Sync>;

/// Puts the handles of the spawned children into their new parent's `owns` fields. Each handle
/// replaces one `Handle::CHILD_TO_COME`, the placeholder that was copied from the template.
pub(crate) type Adopter<T> = fn(&mut T, &[Child]);

/// One child of a prefab. The child is a prefab too, possibly of another pool, and each spawn of
/// the parent spawns an object of it.
#[derive(Clone, Copy)]
pub(crate) struct Child {
    pub(crate) pool: PoolKey,
    pub(crate) prefab: PrefabId<()>,
    pub(crate) spawn: Spawner,
    /// The child's handle once it has been spawned. Until then, this is a dangling handle, which
    /// names no object.
    pub(crate) handle: Handle<()>,
}

/// A variant of a pooled type: a template, and settings of its own.
///
/// A pool stores the live objects of all its prefabs together, and their handles have the same
/// type. Each prefab has its own count of idle objects. Each object is cloned from the template
/// once, `keep` fields included. At every spawn its other fields take the template's values again,
/// reusing the buffers that those fields already have.
///
/// A release does not clear a `Vec`, `VecDeque` or `Option` of strings, or of other items that own
/// memory. It copies the template's value into the field, so that the next spawn need not allocate
/// those items again. The same goes for a `Box<str>`, an `Rc` and an `Arc`. The derive finds such
/// fields by itself.
///
/// A prefab that you build in code never evaluates a `#[reset(EXPR)]`: the field takes the
/// template's value. A prefab from a file evaluates it at each spawn, unless the file sets that
/// field.
///
/// If a field is a struct of your own, a spawn copies it from the template with `clone_from`. The
/// `clone_from` of a derived `Clone` replaces the whole value, and so reuses no buffer. To have the
/// struct copied field by field instead, mark it `#[pool(rollback)]`. [`Snapshot`](crate::Snapshot)
/// lists the other cases in which a copy allocates.
///
/// ```
/// # use pool_core::{Pool, Poolable, Prefab};
/// #[derive(Poolable, Clone)]
/// #[pool(prefab)]
/// struct Room {
///     #[reset(keep)]
///     mesh: Vec<[f32; 3]>,
///     doors: Vec<&'static str>,
/// }
///
/// let template = Room { mesh: vec![[0.0; 3]; 900], doors: vec!["north", "south"] };
/// let mut rooms = Pool::<Room>::new();
/// let hall = rooms.add_prefab(Prefab::new(template).named("hall").prewarm(2))?;
///
/// let room = rooms.spawn_from(hall, |room| room.doors.push("trapdoor"));
/// assert_eq!(rooms[room].doors, ["north", "south", "trapdoor"]);
/// assert_eq!(rooms.prefab_of(room), rooms.find_prefab("hall"));
/// # Ok::<(), pool_core::ConfigError>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "a prefab does nothing until it is given to `Pool::add_prefab`"]
pub struct Prefab<T> {
    pub(crate) template: T,
    pub(crate) settings: PrefabSettings,
}

impl<T> Prefab<T> {
    /// A prefab with no name, no objects built ahead and no limit of its own.
    pub fn new(template: T) -> Self {
        Self { template, settings: PrefabSettings::default() }
    }

    /// Sets the name by which [`Pool::find_prefab`](crate::Pool::find_prefab) finds the prefab.
    pub fn named(mut self, name: impl Into<String>) -> Self {
        self.settings.name = Some(name.into());
        self
    }

    /// Sets how many objects of the prefab are built ahead of use. `trim` keeps that many.
    pub fn prewarm(mut self, objects: usize) -> Self {
        self.settings.prewarm = objects;
        self
    }

    /// Sets how many objects of the prefab can be live at once. A spawn beyond this is always
    /// rejected, even in a pool that recycles.
    pub fn max_live(mut self, objects: usize) -> Self {
        self.settings.max_live = Some(objects);
        self
    }
}

/// Names a [`Prefab`] in the one pool that it was added to.
///
/// An id stays valid when you reload the prefab files. It means nothing in another pool, in another
/// run, or after its prefab is removed, so save [the prefab's name](crate::Pool::prefab_name) and
/// not its id. It has no `Default`, so store it in a pooled type as an `Option<PrefabId<T>>`.
pub struct PrefabId<T> {
    pub(crate) serial: usize,
    pub(crate) index: usize,
    pub(crate) pooled: PhantomData<fn() -> T>,
}

impl<T> PrefabId<T> {
    #[inline]
    pub(crate) fn cast<U>(self) -> PrefabId<U> {
        PrefabId { serial: self.serial, index: self.index, pooled: PhantomData }
    }
}

impl<T> Clone for PrefabId<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for PrefabId<T> {}

impl<T> PartialEq for PrefabId<T> {
    fn eq(&self, other: &Self) -> bool {
        (self.serial, self.index) == (other.serial, other.index)
    }
}

impl<T> Eq for PrefabId<T> {}

impl<T> Hash for PrefabId<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        // `serial` comes from a counter that all pools share, so it can differ from run to run. It
        // is left out so that an id has the same hash in every run.
        self.index.hash(state);
    }
}

impl<T> fmt::Debug for PrefabId<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PrefabId<{}>({})", ShortName::of::<T>(), self.index)
    }
}
