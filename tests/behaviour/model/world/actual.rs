//! Each operation on a real registry, on a derived host, and on the singleton. It is compiled for each layout.

use pool_core::{
    AnyHandle, Entry, Handle, Host, Pool, Poolable as _, PrefabFile, PrefabId, Registry, RegistrySnapshot, Released, WhenFull, global,
};

use crate::model::world::reference::{
    MANUAL, MOST_RECYCLED, RECYCLING, TICKS_TO_LIVE, TIMED, WATCHED_KINDS,
};
use super::Node;
use crate::model::world::{Id, KINDS, Op, View, World};
use crate::model::Seen;
use crate::model::subject::{Site, call};
use crate::support::secs;

type Saved = RegistrySnapshot<((Node<3>, Node<0>), Node<2>, (Node<1>,))>;

type File = PrefabFile<(Node<TIMED>, Node<RECYCLING>)>;

/// Evaluates `$work` with `KIND` as a constant.
macro_rules! with_kind {
    ($kind:expr, $work:expr) => {
        with_kind!($kind, $work, 0 1 2 3)
    };
    ($kind:expr, $work:expr, $($each:literal)*) => {
        match $kind {
            $($each => {
                const KIND: usize = $each;
                $work
            })*
            _ => unreachable!(),
        }
    };
}

fn typed<const KIND: usize>(id: Id) -> Handle<Node<KIND>> {
    Handle::from_bits(id.1).unwrap()
}

fn untyped(id: Id) -> AnyHandle {
    with_kind!(id.0, typed::<KIND>(id).into())
}

fn ids<const OWN: usize>(node: &Node<OWN>) -> Vec<Id> {
    let id = |&child: &AnyHandle| {
        let bits = |kind| with_kind!(kind, child.downcast::<Node<KIND>>().map(Handle::to_bits));
        (0..KINDS).find_map(|kind| Some((kind, bits(kind)?))).unwrap()
    };
    node.children.iter().map(id).chain(node.from_prefab.iter().map(|it| (RECYCLING, it.to_bits()))).collect()
}

/// The calls that every kind of host has.
pub(crate) trait Holder: Sized {
    fn insert<const KIND: usize>(&mut self, pool: Pool<Node<KIND>>);
    fn with<const KIND: usize, R>(&mut self, work: impl FnOnce(&mut Pool<Node<KIND>>) -> R) -> R;
    fn drain<const KIND: usize>(
        &mut self,
        visit: impl FnMut(Released<'_, Node<KIND>>, &mut Self),
    ) -> usize;
    /// A host that lacks one of these three does it by hand.
    fn for_each<const KIND: usize>(&mut self, mut visit: impl FnMut(Handle<Node<KIND>>, &mut Self)) {
        for handle in self.with(|pool| pool.iter().map(|it| it.0).collect::<Vec<_>>()) {
            if self.contains_any(handle.into()) {
                visit(handle, self);
            }
        }
    }
    fn retain<const KIND: usize>(&mut self, keep: impl FnMut(Handle<Node<KIND>>, &mut Node<KIND>) -> bool) {
        self.with(|pool| pool.retain(keep));
        self.settle();
    }
    fn update<const KIND: usize>(&mut self, visit: impl FnMut(Entry<'_, Node<KIND>>)) {
        self.with(|pool| pool.update(visit));
        self.settle();
    }
    fn release<const KIND: usize>(&mut self, handle: Handle<Node<KIND>>) -> bool;
    fn release_any(&mut self, handle: AnyHandle) -> bool;
    fn contains_any(&self, handle: AnyHandle) -> bool;
    fn load(&mut self, file: File);
    fn spawn_from(&mut self, prefab: PrefabId<Node<TIMED>>) -> Handle<Node<TIMED>>;
    fn tick(&mut self) -> usize;
    fn release_all(&mut self);
    fn settle(&mut self) -> usize;
    fn snapshot(&self) -> Saved;
    fn snapshot_into(&self, saved: &mut Saved);
    fn restore(&mut self, saved: &Saved);
}

/// The calls that differ only in whether they go to `self` or to `global`.
macro_rules! alike {
    ($($holder:ident)::+ $(, $takes_self:tt)?) => {
        fn release<const KIND: usize>(&mut self, handle: Handle<Node<KIND>>) -> bool {
            $($holder)::+::release($(alike!(@$takes_self self),)? handle)
        }
        fn release_any(&mut self, handle: AnyHandle) -> bool {
            $($holder)::+::release_any($(alike!(@$takes_self self),)? handle)
        }
        fn contains_any(&self, handle: AnyHandle) -> bool {
            $($holder)::+::contains_any($(alike!(@$takes_self self),)? handle)
        }
        fn load(&mut self, file: File) {
            $($holder)::+::load_prefabs($(alike!(@$takes_self self),)? &[file]).unwrap();
        }
        fn spawn_from(&mut self, prefab: PrefabId<Node<TIMED>>) -> Handle<Node<TIMED>> {
            $($holder)::+::spawn_from($(alike!(@$takes_self self),)? prefab, |_| {})
        }
        fn tick(&mut self) -> usize {
            $($holder)::+::tick($(alike!(@$takes_self self),)? secs(1))
        }
        fn release_all(&mut self) {
            $($holder)::+::release_all($(alike!(@$takes_self self))?);
        }
        fn settle(&mut self) -> usize {
            $($holder)::+::settle($(alike!(@$takes_self self))?)
        }
        fn snapshot(&self) -> Saved {
            $($holder)::+::snapshot($(alike!(@$takes_self self))?).unwrap()
        }
        fn snapshot_into(&self, saved: &mut Saved) {
            $($holder)::+::snapshot_into($(alike!(@$takes_self self),)? saved).unwrap();
        }
        fn restore(&mut self, saved: &Saved) {
            $($holder)::+::restore($(alike!(@$takes_self self),)? saved).unwrap();
        }
    };
    (@$takes_self:tt $this:expr) => {
        $this
    };
}

impl Holder for Registry {
    alike!(Registry, takes_self);

    fn insert<const KIND: usize>(&mut self, pool: Pool<Node<KIND>>) {
        Registry::insert(self, pool);
    }

    fn with<const KIND: usize, R>(&mut self, work: impl FnOnce(&mut Pool<Node<KIND>>) -> R) -> R {
        work(self.pool())
    }

    fn drain<const KIND: usize>(
        &mut self,
        visit: impl FnMut(Released<'_, Node<KIND>>, &mut Self),
    ) -> usize {
        self.drain_released(visit)
    }

    fn for_each<const KIND: usize>(&mut self, visit: impl FnMut(Handle<Node<KIND>>, &mut Self)) {
        self.for_each_handle(visit);
    }

    fn retain<const KIND: usize>(&mut self, keep: impl FnMut(Handle<Node<KIND>>, &mut Node<KIND>) -> bool) {
        Registry::retain(self, keep);
    }

    fn update<const KIND: usize>(&mut self, visit: impl FnMut(Entry<'_, Node<KIND>>)) {
        Registry::update(self, visit);
    }
}

/// Its fields are in the order [`FIELD_ORDER`](crate::model::world::FIELD_ORDER).
#[derive(Host)]
pub(crate) struct Derived(Pool<Node<2>>, Pool<Node<0>>, Pool<Node<3>>, Pool<Node<1>>);

impl Derived {
    pub(crate) fn new() -> Self {
        Self(pool(), pool(), pool(), pool())
    }
}

impl Holder for Derived {
    alike!(Host, takes_self);

    fn insert<const KIND: usize>(&mut self, pool: Pool<Node<KIND>>) {
        self.with(|own| *own = pool);
    }

    fn with<const KIND: usize, R>(&mut self, work: impl FnOnce(&mut Pool<Node<KIND>>) -> R) -> R {
        work(self.get_pool_mut().unwrap())
    }

    fn drain<const KIND: usize>(
        &mut self,
        visit: impl FnMut(Released<'_, Node<KIND>>, &mut Self),
    ) -> usize {
        self.drain_released(visit)
    }

    fn for_each<const KIND: usize>(&mut self, visit: impl FnMut(Handle<Node<KIND>>, &mut Self)) {
        self.for_each_handle(visit);
    }
}

pub(crate) struct Singleton;

impl Holder for Singleton {
    alike!(global);

    fn insert<const KIND: usize>(&mut self, pool: Pool<Node<KIND>>) {
        global::insert(pool);
    }

    fn with<const KIND: usize, R>(&mut self, work: impl FnOnce(&mut Pool<Node<KIND>>) -> R) -> R {
        Node::with_pool(work)
    }

    fn drain<const KIND: usize>(
        &mut self,
        mut visit: impl FnMut(Released<'_, Node<KIND>>, &mut Self),
    ) -> usize {
        global::drain_released(|released| visit(released, self))
    }
}

pub(crate) struct Actual<H> {
    holder: H,
    saved: Saved,
}

impl<H: Holder> Actual<H> {
    pub(crate) fn new(mut holder: H, order: [usize; KINDS]) -> Self {
        let saved = holder.snapshot();
        order.into_iter().for_each(|kind| with_kind!(kind, holder.insert(pool::<KIND>())));
        Self { holder, saved }
    }
}

impl<H: Holder> World for Actual<H> {
    fn view(&mut self, kind: usize) -> View {
        with_kind!(kind, self.holder.with::<KIND, _>(|pool| view(pool)))
    }

    fn contains(&self, id: Id) -> bool {
        self.holder.contains_any(untyped(id))
    }

    fn apply(&mut self, op: &Op, seen: &mut Seen) {
        apply(&mut self.holder, &mut self.saved, op, seen);
    }
}

fn pool<const KIND: usize>() -> Pool<Node<KIND>> {
    let builder = if KIND < WATCHED_KINDS { Pool::builder().watched() } else { Pool::builder() };
    let builder = match KIND {
        RECYCLING => builder.max_live(MOST_RECYCLED).when_full(WhenFull::RecycleOldest),
        MANUAL => builder.manual(),
        TIMED => builder.lifetime(secs(TICKS_TO_LIVE)),
        _ => builder,
    };
    builder.build().unwrap()
}

fn view<const KIND: usize>(pool: &Pool<Node<KIND>>) -> View {
    let live = pool.iter().map(|(handle, node)| (handle.to_bits(), ids(node)));
    View { live: live.collect(), waiting: pool.stats().waiting }
}

fn apply<H: Holder>(holder: &mut H, saved: &mut Saved, op: &Op, seen: &mut Seen) {
    match *op {
        Op::Spawn { kind, ref children } => seen.note(with_kind!(kind, {
            let init =
                |node: &mut Node<KIND>| node.children.extend(children.iter().copied().map(untyped));
            holder.with(|pool| pool.spawn(init)).to_bits()
        })),
        Op::Load(count) => {
            let text = count.map(|it| format!("'Node<0>'.young = {{}}\n'Node<2>'.old.from_prefab = {:?}", vec!["young"; it]));
            holder.load(toml::from_str(&text.unwrap_or_default()).unwrap());
        }
        Op::SpawnFamily => {
            let prefab = holder.with(|pool| pool.find_prefab("old"));
            seen.note(prefab.map(|it| holder.spawn_from(it).to_bits()));
        }
        Op::Adopt { owner, child } => with_kind!(owner.0, {
            let adopt = |node: &mut Node<KIND>| node.children.push(untyped(child));
            holder.with(|pool| pool.get_mut(typed(owner)).map(adopt));
        }),
        Op::Release(id) => seen.note(with_kind!(id.0, holder.release(typed::<KIND>(id)))),
        Op::ReleaseAny(id) => seen.note(holder.release_any(untyped(id))),
        Op::ReleaseInPool(id) => {
            seen.note(with_kind!(id.0, holder.with(|pool| pool.release(typed::<KIND>(id)))))
        }
        Op::Detach(id) => seen
            .note(with_kind!(id.0, holder.with(|pool| pool.detach(typed::<KIND>(id))).is_some())),
        Op::Tick => seen.note(holder.tick()),
        Op::ReleaseAll => holder.release_all(),
        Op::Settle => seen.note(holder.settle()),
        Op::Drain { kind, ref ops } => {
            let mut ops = ops.iter().cycle();
            let shown = with_kind!(
                kind,
                holder.drain::<KIND>(|node, holder| {
                    seen.note((node.handle().to_bits(), node.cause(), ids(&node)));
                    call(Site::Visit);
                    apply(holder, saved, ops.next().unwrap(), seen);
                })
            );
            seen.note(shown);
        }
        Op::ForEach { kind, ref ops } => {
            let mut ops = ops.iter().cycle();
            with_kind!(kind, holder.for_each::<KIND>(|handle, holder| {
                seen.note(handle.to_bits());
                call(Site::Visit);
                apply(holder, saved, ops.next().unwrap(), seen);
            }));
        }
        Op::Cull { kind, by_update } => with_kind!(kind, {
            let keeps = |node: &Node<KIND>| {
                call(Site::Visit);
                ids(node).len().is_multiple_of(2)
            };
            if by_update {
                holder.update(|node| if !keeps(&node) { node.release() });
            } else {
                holder.retain(|_, node| keeps(node));
            }
        }),
        Op::Snapshot => holder.snapshot_into(saved),
        Op::Restore { is_saved } => {
            let bytes = postcard::to_allocvec(saved).unwrap();
            holder.restore(&if is_saved {
                postcard::from_bytes(&bytes).unwrap()
            } else {
                saved.clone()
            });
            assert_eq!(holder.snapshot().checksum(), saved.checksum());
        }
    }
}
