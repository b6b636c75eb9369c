//! Each operation on a real pool.

use std::any::type_name;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use pool_core::{
    Change, Handle, InsertError, LocalRegistry, Pool, Prefab, PrefabId, RegistryConfig, Snapshot,
    SpawnError, WhenFull,
};
use pool_sync::{Client, Peer, Server};

use super::reference::{TAG, template_value};
use super::script::{Action, Config, Factory, Op, Pick, Reaction};
use super::subject::{PROBE, Site, Subject, call, unobserved};
use super::{Seen, Target};

pub(super) struct Actual<S> {
    pub(super) pool: Pool<S>,
    pub(super) prefabs: Vec<PrefabId<S>>,
    /// How often each has been replaced.
    pub(super) editions: Vec<usize>,
    foreign_prefab: PrefabId<S>,
    saved: Option<Snapshot<S>>,
}

impl<S: Subject> Actual<S> {
    pub(super) fn new(config: Config) -> Self {
        let mut builder = match config.factory {
            Factory::Fresh => Pool::builder(),
            Factory::Custom => Pool::with_factory(|| S::new(None, 77)),
            Factory::None => Pool::without_factory(),
        };
        builder = builder.tag(TAG).prewarm(config.prewarm);
        if let Some(objects) = config.max_live {
            builder = builder.max_live(objects);
        }
        if let Some(objects) = config.max_idle {
            builder = builder.max_idle(objects);
        }
        if let Some(lifetime) = config.lifetime {
            builder = builder.lifetime(lifetime);
        }
        if config.recycles {
            builder = builder.when_full(WhenFull::RecycleOldest);
        }
        if config.on_spawn {
            builder = builder.on_spawn(|_| call(Site::PoolOnSpawn));
        }
        if config.on_release {
            builder = builder.on_release(|_| call(Site::PoolOnRelease));
        }
        if config.watched {
            builder = builder.watched();
        }
        let foreign_prefab =
            unobserved(|| Pool::new().add_prefab(Prefab::new(S::new(None, 0))).unwrap());
        Self {
            pool: builder.build().unwrap(),
            prefabs: Vec::new(),
            editions: Vec::new(),
            foreign_prefab,
            saved: None,
        }
    }

    /// Applies `op`, and notes in `seen` all that a caller sees.
    pub(super) fn apply(&mut self, op: &Op, target: Target<'_>, seen: &mut Seen) {
        let target = |pick| Handle::from_bits(target(pick)).unwrap();
        let pool = &mut self.pool;
        let mut visit = |handle: Handle<S>, subject: &mut S| {
            seen.note((handle.to_bits(), subject.0));
            call(Site::Visit);
        };
        match *op {
            Op::Spawn { prefab, value } => {
                let init = |subject: &mut S| add(subject, value);
                let spawned = match prefab.map(|index| self.prefabs.get(index)) {
                    Some(id) => pool.try_spawn_from(*id.unwrap_or(&self.foreign_prefab), init),
                    None => pool.try_spawn(init),
                };
                seen.note(spawned.map(Handle::to_bits));
            }
            Op::SpawnWithHandle => {
                pool.spawn_with_handle(|handle, subject| {
                    assert_eq!(handle, subject.own());
                    add(subject, 1);
                });
            }
            Op::SpawnMany(count) => {
                let spawned = pool.spawn_many(count, |index, it| add(it, index as u32));
                seen.note(spawned);
            }
            Op::TrySpawnWith { succeeds } => {
                let spawned = pool.try_spawn_with(|subject| {
                    seen.note(subject.own().to_bits());
                    add(subject, 1);
                    if succeeds { Ok(()) } else { Err(None::<SpawnError>) }
                });
                seen.note(spawned.map(Handle::to_bits));
            }
            Op::Insert(value) => {
                seen.note(insert(value, |it| pool.try_insert(it).map(Handle::to_bits)))
            }
            Op::InsertAt(wanted, value) => {
                let handle = Handle::from_bits(wanted.bits(|pick| target(pick).to_bits())).unwrap();
                seen.note(insert(value, |it| {
                    pool.insert_at(handle, it).map(|()| handle.to_bits())
                }));
            }
            Op::DetachAll(count) => {
                pool.drain()
                    .take(count)
                    .for_each(|(handle, it)| seen.note((handle.to_bits(), it.0)));
            }
            Op::RetainOrdered { modulus } => pool.retain_ordered(|handle, subject| {
                visit(handle, subject);
                subject.0 % modulus != 0
            }),
            Op::ForEachPair => pool.for_each_pair(|(first, a), (second, b)| {
                visit(first, a);
                visit(second, b);
                b.0 = (a.0 + b.0) % 100;
            }),
            Op::TrimUnused => pool.trim_unused(),
            Op::Configure(ref changes) => seen.note(pool.configure(changes).is_ok()),
            Op::Release(pick) => seen.note(pool.release(target(pick))),
            Op::ReleaseMany(ref picks) => {
                let handles = picks.iter().map(|&pick| target(pick));
                seen.note(pool.release_many(handles.inspect(|_| call(Site::Visit))));
            }
            Op::Detach(pick) => seen.note(pool.detach(target(pick)).map(|subject| subject.0)),
            Op::ReleaseAll => pool.release_all_with(visit),
            Op::Retain { modulus } => pool.retain(|handle, subject| {
                visit(handle, subject);
                subject.0 % modulus != 0
            }),
            Op::Update(ref actions) => self.update(actions, target, seen),
            Op::Write(a, b) => {
                if let Some([a, b]) = pool.get_disjoint_mut([target(a), target(b)]) {
                    a.0 = b.0 + 1;
                }
            }
            Op::Sort { modulus } => S::sort(pool, &|subject| {
                call(Site::SortKey);
                subject.0 % modulus
            }),
            Op::SetTimer(pick, Some(time)) => seen.note(pool.release_after(target(pick), time)),
            Op::SetTimer(pick, None) => seen.note(pool.cancel_timer(target(pick))),
            Op::SetLifetime(lifetime) => pool.set_lifetime(lifetime),
            Op::Tick(time) => {
                let released = pool.tick_with(time, visit);
                seen.note(released);
            }
            Op::AddIdle => pool.add_idle(S::new(None, 55)),
            Op::PrewarmTo(objects) => pool.prewarm_to(objects),
            Op::Reserve(objects) => pool.reserve(objects),
            Op::TrimTo(objects) => pool.trim_to(objects),
            Op::ShrinkSlots => pool.shrink_slots(),
            Op::Trace(is_on) => pool.trace(is_on),
            Op::Trim => pool.trim(),
            Op::AddPrefab { prewarm, max_live } => seen.note(self.add_prefab(prewarm, max_live)),
            Op::ReplacePrefab { prefab, prewarm, max_live } => {
                let id = self.prefabs.get(prefab).copied().unwrap_or(self.foreign_prefab);
                let edition = self.editions.get(prefab).map_or(0, |it| it + 1);
                seen.note(
                    pool.replace_prefab(id, template(prefab, edition, prewarm, max_live)).is_ok(),
                );
            }
            Op::RemovePrefab(prefab) => {
                seen.note(pool.remove_prefab(
                    self.prefabs.get(prefab).copied().unwrap_or(self.foreign_prefab),
                ));
            }
            Op::Reconfigure(ref changes) => {
                let config = RegistryConfig::new().pool(type_name::<S>(), changes.clone());
                seen.note(in_registry(pool, |pools| pools.reconfigure(&config)).is_ok());
            }
            Op::Snapshot => {
                let old = self.saved.replace(pool.snapshot());
                unobserved(|| drop(old));
            }
            Op::SnapshotInto => self.saved.iter_mut().for_each(|saved| pool.snapshot_into(saved)),
            Op::Restore { is_lenient } => {
                if let Some(saved) = &self.saved {
                    seen.note(
                        pool.diff(saved)
                            .map(|change| match change {
                                Change::Ends(handle) => (handle.to_bits(), None),
                                Change::Returns(handle) => {
                                    (handle.to_bits(), saved.get(handle).map(|it| it.0))
                                }
                            })
                            .collect::<Vec<_>>(),
                    );
                }
                let restore = if is_lenient { Pool::restore_lenient } else { Pool::restore };
                seen.note(self.saved.as_ref().map(|saved| restore(pool, saved).is_ok()));
            }
            Op::Mirror(ref shown) => {
                let packet = unobserved(|| packet_of::<S>(shown));
                let apply = |pools: &mut LocalRegistry| Client::<S>::new().apply(&packet, pools);
                seen.note(in_registry(pool, apply).is_ok());
            }
            Op::Drain(ref reactions) => {
                let mut reactions = reactions.iter().cycle();
                let waiting =
                    pool.released().map(|it| (it.handle(), it.0, it.cause(), it.prefab()));
                let mut waiting = waiting.collect::<Vec<_>>().into_iter();
                let shown = pool.drain_released(|released, pool| {
                    let prefab = self.prefabs.iter().position(|&id| Some(id) == released.prefab());
                    seen.note((released.handle().to_bits(), released.0, released.cause(), prefab));
                    let shown =
                        (released.handle(), released.0, released.cause(), released.prefab());
                    assert_eq!(waiting.next(), Some(shown), "`released` agrees with the drain");
                    call(Site::Visit);
                    match *reactions.next().unwrap() {
                        Reaction::Nothing => {}
                        Reaction::Spawn => {
                            seen.note(pool.try_spawn(|it| add(it, 1)).map(Handle::to_bits))
                        }
                        Reaction::Release(pick) => seen.note(pool.release(target(pick))),
                    }
                });
                seen.note(shown);
            }
        }
    }

    fn update(&mut self, actions: &[Action], target: impl Fn(Pick) -> Handle<S>, seen: &mut Seen) {
        let mut actions = actions.iter().cycle();
        self.pool.update(|mut entry| {
            let action = actions.next().unwrap();
            let prefab = self.prefabs.iter().position(|&id| Some(id) == entry.prefab());
            seen.note((entry.time_left(), prefab));
            seen.note((entry.handle().to_bits(), entry.0));
            call(Site::Visit);
            if let Some(prefab) = action.spawn {
                let init = |parent: &S, child: &mut S| add(child, parent.0 % 100);
                let spawned = match prefab.map(|index| self.prefabs.get(index)) {
                    Some(id) => entry.try_spawn_from(*id.unwrap_or(&self.foreign_prefab), init),
                    None => entry.try_spawn(init),
                };
                seen.note(spawned.map(Handle::to_bits));
            }
            match action.timer {
                Some(Some(time)) => entry.release_after(time),
                Some(None) => entry.cancel_timer(),
                None => {}
            }
            if let Some((pick, releases)) = action.sibling {
                if let Some((own, sibling)) = entry.with_sibling(target(pick)) {
                    sibling.0 = own.0 % 100;
                }
                seen.note(entry.sibling(target(pick)).map(|it| it.0));
                seen.note(releases && entry.release_sibling(target(pick)));
                seen.note(entry.handle().to_bits());
            }
            if action.release {
                entry.release();
            }
        });
    }

    fn add_prefab(&mut self, prewarm: usize, max_live: Option<usize>) -> bool {
        let index = self.prefabs.len();
        let prefab = template(index, 0, prewarm, max_live).named(index.to_string());
        let is_added = self.pool.add_prefab(prefab).is_ok();
        if !is_added {
            // The refused template was dropped, but it was never the pool's.
            PROBE.with_borrow_mut(|probe| (probe.dropped -= 1, probe.calls.log.clear()));
        }
        is_added
    }

    /// Finds a new prefab by name, since a panic while prewarming it loses the returned id.
    pub(super) fn note_new_prefab(&mut self) {
        self.prefabs.extend(self.pool.find_prefab(&self.prefabs.len().to_string()));
    }
}

/// The body of each edition's objects says which it is.
pub(super) fn body_of(prefab: usize, edition: usize) -> usize {
    prefab + 1000 * edition
}

fn template<S: Subject>(
    prefab: usize,
    edition: usize,
    prewarm: usize,
    max_live: Option<usize>,
) -> Prefab<S> {
    let value = template_value(Some(prefab)) + 100 * edition as u32;
    let prefab =
        Prefab::new(unobserved(|| S::new(Some(body_of(prefab, edition)), value))).prewarm(prewarm);
    max_live.into_iter().fold(prefab, Prefab::max_live)
}

/// A refusal must give the object back.
fn insert<S: Subject>(
    value: u32,
    insert: impl FnOnce(S) -> Result<u64, InsertError<S>>,
) -> Result<u64, String> {
    let subject = unobserved(|| S::new(None, value));
    PROBE.with_borrow_mut(|probe| probe.created += 1);
    insert(subject).map_err(|error| {
        PROBE.with_borrow_mut(|probe| probe.created -= 1);
        let cause = error.to_string();
        assert_eq!(unobserved(|| error.into_inner().0), value);
        cause
    })
}

fn add(subject: &mut impl Subject, value: u32) {
    let sum = subject.0 + value;
    subject.set_at(Site::Init, sum);
}

/// Puts the pool in a registry while `work` runs, and takes it back even after a panic.
fn in_registry<S: Subject, R>(pool: &mut Pool<S>, work: impl FnOnce(&mut LocalRegistry) -> R) -> R {
    let (mut pools, spare) = (LocalRegistry::new(), Pool::without_factory().build().unwrap());
    pools.insert(std::mem::replace(pool, spare));
    let outcome = catch_unwind(AssertUnwindSafe(|| work(&mut pools)));
    *pool = pools.remove().unwrap();
    outcome.unwrap_or_else(|panic| resume_unwind(panic))
}

/// The first packet of a server that has these objects.
fn packet_of<S: Subject>(shown: &std::collections::BTreeMap<u64, (u64, u32)>) -> Vec<u8> {
    let mut pool = Pool::<S>::without_factory().tag(super::reference::TAG).build().unwrap();
    for (&slot, &(life, value)) in shown {
        let handle = Handle::from_bits(super::reference::handle_of(slot, life)).unwrap();
        assert!(pool.insert_at(handle, S::new(None, value)).is_ok());
    }
    let (mut server, mut packet) = (Server::<S>::new(), Vec::new());
    in_registry(&mut pool, |pools| server.capture(pools)).unwrap();
    server.write(&mut Peer::new(), &mut packet);
    packet
}
