//! The part of a pool that depends on the object type, and the few operations that need that type.
//!
//! [`AnyObjects`] is compiled again for every pooled type. So any work that does not need the type
//! belongs in the other files of [`raw`](crate::pool::raw).
//!
//! Where it can, the pool passes an object through a `&mut Option` instead of by value. In an
//! unoptimised build, every function that passes an object by value keeps copies of it on the
//! stack, and a large object could overflow the stack.

use alloc::vec::Vec;
use core::mem;

use super::recipe::{Factory, Recipe};
use crate::handle::Handle;
use crate::handle::any::AnyHandle;
use crate::object::poolable::{FromTemplate, Poolable};
use crate::object::visit::Visit;
use crate::pool::Pool;
use crate::pool::layout::Slots;
use crate::pool::layout::packed::HandleList;
use crate::pool::ledger::ended::{Cause, Orphan};
use crate::pool::prefab::source::Source;
use crate::pool::prefab::{Adopter, Template};
use crate::pool::stock::{Cells, Removal};
use crate::util::guard::ScopeGuard;
use crate::util::queue::Queue;
use crate::util::vec::{Reserved, reserve_total};

/// Up to this size, a copy of an object on the stack does no harm.
const SMALL_OBJECT_BYTES: usize = 4096;

/// Up to this size, an object can be copied through registers, without using the stack.
const REGISTER_BYTES: usize = 128;

pub(crate) struct Objects<T> {
    /// All the objects. The stock (`pool/stock`) knows which are idle and which are waiting.
    pub(crate) cells: Vec<T>,
    /// See [`HandleList`].
    pub(crate) handles: Vec<Handle<T>>,
    /// The template of each prefab, or `None` if the prefab has been removed.
    templates: Vec<Option<Template<T>>>,
    /// Gives a new parent the handles of its children. Only prefabs from files have children, so
    /// this is `None` until a prefab file is loaded.
    pub(crate) adopter: Option<Adopter<T>>,
    /// Pointers to the type's `FromTemplate` methods, so that the rest of the pool can call them
    /// without that bound. This is `None` until the first template is set.
    template_functions: Option<TemplateFunctions<T>>,
    recipe: Recipe<T>,
    /// The function that releases an object when the inlined fast path cannot. It is
    /// `Pool::leave_with_prefabs` once the pool has had a prefab. Until then it is
    /// `Pool::leave_typed` if the type can have children, and `Pool::leave_erased` if not.
    pub(crate) leave: fn(&mut Pool<T>, Handle<()>, usize, Cause),
}

struct TemplateFunctions<T> {
    clone: fn(&T) -> T,
    copy: fn(&mut T, &T),
    reset: fn(&mut T, &T),
}

/// [`Objects`] with the object type erased.
pub(crate) trait AnyObjects: Cells + HandleList {
    /// Builds an object of `source`, and pushes it onto the `Vec`. If the source is plain, the pool
    /// must have a factory.
    fn build(&mut self, source: Source);
    /// Pushes a fresh object to serve as a filler. It does nothing unless the type is `in_place`.
    fn push_filler(&mut self);
    /// Resets the object in `cell`, so that it can become an idle object of `source`.
    fn reset(&mut self, cell: usize, source: Source);
    /// Runs the builder's spawn hook. The type's own hook has already run.
    fn run_spawn_hook(&mut self, cell: usize);
    /// Runs the type's release hook and then the builder's. The object's children are then added to
    /// `orphans`, even if a hook panics.
    ///
    /// Last, the object is reset for `source`. Pass `None` for an object that will wait for a
    /// drain, which must not be reset yet.
    fn run_release_hooks(
        &mut self,
        cell: usize,
        cause: Cause,
        orphans: &mut Queue<Orphan>,
        source: Option<Source>,
    );
    fn for_each_child(&self, cell: usize, visit: Visit<'_>);
    /// See [`Objects::end_life`].
    fn vacate(&mut self, slots: &mut Slots, handle: Handle<()>, position: usize);
    fn discard(&mut self, removal: Removal);
    fn reserve(&mut self, cells: usize, handles: usize) -> Reserved;
    fn shrink_to(&mut self, cells: usize, handles: usize);
}

impl<T> Objects<T> {
    pub(crate) fn new(recipe: Recipe<T>) -> Self
    where
        T: Poolable,
    {
        Self {
            cells: const { Vec::new() },
            handles: const { Vec::new() },
            templates: const { Vec::new() },
            adopter: None,
            template_functions: None,
            recipe,
            leave: if T::__OWNS { Pool::leave_typed } else { Pool::leave_erased },
        }
    }

    /// Sets or removes a prefab's template, and returns the old one.
    pub(crate) fn set_template(
        &mut self,
        prefab: usize,
        template: Option<Template<T>>,
    ) -> Option<Template<T>>
    where
        T: FromTemplate,
    {
        self.template_functions = Some(TemplateFunctions {
            clone: T::clone,
            copy: T::__copy_template,
            reset: T::__reset_for_template,
        });
        self.leave = Pool::leave_with_prefabs;
        self.templates.resize_with(self.templates.len().max(prefab + 1), || None);
        mem::replace(&mut self.templates[prefab], template)
    }

    #[inline]
    pub(crate) fn copy_template(&mut self, cell: usize, prefab: usize) {
        if let Some(functions) = &self.template_functions {
            let (object, template) = (&mut self.cells[cell], template(&self.templates, prefab));
            (functions.copy)(object, &template.object);
            if let Some(reset_unset) = &template.reset_unset {
                reset_unset(object);
            }
        }
    }

    /// Takes the object out of the `Option` and pushes it. The caller must then tell the stock,
    /// with `Stock::add`.
    #[inline]
    pub(crate) fn push(&mut self, object: &mut Option<T>) {
        self.cells.push(object.take().expect("the caller has an object"));
    }

    #[inline]
    pub(crate) fn take(&mut self, Removal(cell): Removal) -> T {
        self.cells.swap_remove(cell)
    }
}

impl<T: Poolable> Objects<T> {
    /// Ends the life of `handle`, which must be live at `position`, and returns its object. Every
    /// release goes through here. A packed pool first swaps the object with the last live one.
    #[inline(always)]
    pub(crate) fn end_life(
        &mut self,
        slots: &mut Slots,
        handle: Handle<()>,
        position: usize,
    ) -> &mut T {
        if T::__IN_PLACE {
            let object = &mut self.cells[position];
            slots.vacate_in_place(handle, position);
            return object;
        }
        let last = slots.live() - 1;
        slots.vacate_packed(&mut self.handles, handle, position);
        let objects = &mut self.cells[..last + 1];
        if const {
            size_of::<T>()
                <= if mem::needs_drop::<T>() { REGISTER_BYTES } else { SMALL_OBJECT_BYTES }
        } {
            // Unlike `swap_ends`, this swap does not test whether the object is already the last
            // one. With no branch in the way, the compiler can leave out the stores that the
            // caller's reset will overwrite. If the reset overwrites every field, the released
            // object need not be copied at all, which saves half of the swap.
            objects.swap(position, last);
        } else {
            swap_ends(&mut objects[position..]);
        }
        &mut objects[last]
    }

    /// Like [`AnyObjects::reset`], with no call through a pointer.
    #[inline(always)]
    pub(crate) fn reset_directly(&mut self, cell: usize, source: Source)
    where
        T: FromTemplate,
    {
        let object = &mut self.cells[cell];
        match source {
            Source::Prefab(prefab) => {
                object.__reset_for_template(&template(&self.templates, prefab).object);
            }
            Source::Plain => object.__reset_at_release(),
        }
    }

    /// Like [`AnyObjects::reset`], for an object that has been lent out of the pool.
    #[inline]
    pub(crate) fn reset_lent(&self, object: &mut T, source: Source) {
        reset(object, source, &self.templates, self.template_functions.as_ref());
    }
}

#[inline]
fn reset<T: Poolable>(
    object: &mut T,
    source: Source,
    templates: &[Option<Template<T>>],
    functions: Option<&TemplateFunctions<T>>,
) {
    match (source, functions) {
        (Source::Prefab(prefab), Some(functions)) => {
            (functions.reset)(object, &template(templates, prefab).object)
        }
        _ => object.__reset_at_release(),
    }
}

#[inline]
fn template<T>(templates: &[Option<Template<T>>], prefab: usize) -> &Template<T> {
    templates[prefab].as_ref().expect("a removed prefab has no objects")
}

/// Swaps the first and last objects. The compiler knows that the two do not overlap, so it needs no
/// copy on the stack.
#[inline(always)]
fn swap_ends<T>(objects: &mut [T]) {
    if let [first, .., last] = objects {
        mem::swap(first, last);
    }
}

impl<T> Cells for Objects<T> {
    #[inline]
    fn swap(&mut self, a: usize, b: usize) {
        let (low, high) = if a < b { (a, b) } else { (b, a) };
        swap_ends(&mut self.cells[low..high + 1]);
    }
}

impl<T> HandleList for Objects<T> {
    #[inline]
    fn handle_at(&self, position: usize) -> Handle<()> {
        self.handles.handle_at(position)
    }

    #[inline]
    fn put_handle(&mut self, position: usize, handle: Handle<()>) {
        self.handles.put_handle(position, handle);
    }

    fn pop_handle(&mut self) {
        self.handles.pop_handle();
    }
}

impl<T: Poolable> AnyObjects for Objects<T> {
    fn build(&mut self, source: Source) {
        self.cells.push(match (source, &self.template_functions, &mut self.recipe.factory) {
            (Source::Prefab(prefab), Some(functions), _) => {
                (functions.clone)(&template(&self.templates, prefab).object)
            }
            (_, _, Factory::Fresh(fresh)) => fresh(),
            (_, _, Factory::Custom(factory)) => factory(),
            (_, _, Factory::None) => {
                unreachable!("the caller has checked that the pool has a factory")
            }
        });
    }

    fn push_filler(&mut self) {
        if let (true, Some(fresh)) = (T::__IN_PLACE, T::__FILLER) {
            self.cells.push(fresh());
        }
    }

    fn reset(&mut self, cell: usize, source: Source) {
        reset(&mut self.cells[cell], source, &self.templates, self.template_functions.as_ref());
    }

    fn run_spawn_hook(&mut self, cell: usize) {
        self.recipe.on_spawn.run(&mut self.cells[cell]);
    }

    #[inline(always)]
    fn run_release_hooks(
        &mut self,
        cell: usize,
        cause: Cause,
        orphans: &mut Queue<Orphan>,
        source: Option<Source>,
    ) {
        let mut run_hooks = |object: &mut T| {
            object.__on_release();
            self.recipe.on_release.run(object);
        };
        let object = &mut self.cells[cell];
        if T::__OWNS {
            run_hooks(&mut ScopeGuard::new(object, |owner| orphan_children(owner, cause, orphans)));
        } else {
            run_hooks(object);
        }
        if let Some(source) = source {
            reset(object, source, &self.templates, self.template_functions.as_ref());
        }
    }

    #[inline(always)]
    fn vacate(&mut self, slots: &mut Slots, handle: Handle<()>, position: usize) {
        self.end_life(slots, handle, position);
    }

    fn for_each_child(&self, cell: usize, visit: Visit<'_>) {
        if T::__OWNS {
            self.cells[cell].__for_each_child(visit);
        }
    }

    fn discard(&mut self, removal: Removal) {
        self.take(removal);
    }

    fn reserve(&mut self, cells: usize, handles: usize) -> Reserved {
        reserve_total(&mut self.cells, cells)?;
        if T::__IN_PLACE { Ok(()) } else { reserve_total(&mut self.handles, handles) }
    }

    fn shrink_to(&mut self, cells: usize, handles: usize) {
        self.cells.shrink_to(cells);
        self.handles.shrink_to(handles);
    }
}

/// Adds the children of `owner` to `orphans`. `cause` is why the owner was released.
#[inline]
fn orphan_children<T: Poolable>(owner: &T, cause: Cause, orphans: &mut Queue<Orphan>) {
    let cause = cause.for_children();
    owner.__for_each_child(&mut |handle: AnyHandle| {
        if !handle.untyped.dangles() {
            orphans.push(Orphan { handle, cause });
        }
    });
}
