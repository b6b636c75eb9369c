//! Ownership as the manual describes it, with lists and linear searches.

use std::cmp::Reverse;
use std::collections::VecDeque;

use pool_core::Cause;

use super::{Id, KINDS, Op, View};
use crate::model::Seen;
use crate::model::reference::slot_of;
use crate::model::subject::{Blown, Calls, Site};

pub(super) const TAG: u8 = 3;
/// The kinds below this are watched.
pub(super) const WATCHED_KINDS: usize = 3;
pub(super) const RECYCLING: usize = 0;
pub(super) const MOST_RECYCLED: usize = 3;
pub(super) const MANUAL: usize = 1;
pub(super) const TIMED: usize = 2;
pub(super) const TICKS_TO_LIVE: u64 = 2;

const GENERATION: u64 = 1 << 36;

#[derive(Clone)]
struct Life {
    bits: u64,
    children: Vec<Id>,
    /// How many of the `children`, at the end of the list, came with a prefab.
    from_prefab: usize,
    born: u64,
    ticks: u64,
}

#[derive(Clone, Default)]
struct Pool {
    live: Vec<Life>,
    free: Vec<u64>,
    slots: u64,
    /// Each waiting object, with its cause and the number of the event that made it wait.
    waiting: VecDeque<(Life, Cause, u64)>,
    orphans: VecDeque<(Id, Cause)>,
}

pub(super) struct Reference {
    pools: [Pool; KINDS],
    saved: [Pool; KINDS],
    /// The pools, in the order of their first use.
    order: [usize; KINDS],
    is_in_place: bool,
    /// How many children the prefab has.
    prefab_children: Option<usize>,
    events: u64,
    pub(super) calls: Calls,
}

impl Reference {
    pub(super) fn new(order: [usize; KINDS], is_in_place: bool) -> Self {
        Self {
            pools: Default::default(),
            saved: Default::default(),
            order,
            is_in_place,
            prefab_children: None,
            events: 0,
            calls: Calls::default(),
        }
    }

    pub(super) fn view(&self, kind: usize) -> View {
        let Pool { live, waiting, .. } = &self.pools[kind];
        View {
            live: live.iter().map(|it| (it.bits, it.children.clone())).collect(),
            waiting: waiting.len(),
        }
    }

    pub(super) fn position(&self, (kind, bits): Id) -> Option<usize> {
        self.pools[kind].live.iter().position(|life| life.bits == bits)
    }

    fn event(&mut self) -> u64 {
        self.events += 1;
        self.events
    }

    pub(super) fn apply(&mut self, op: &Op, seen: &mut Seen) -> Result<(), Blown> {
        match *op {
            Op::Spawn { kind, ref children } => seen.note(self.spawn(kind, children)?),
            Op::Load(count) => self.prefab_children = count,
            Op::SpawnFamily => {
                seen.note(self.prefab_children.map(|count| self.spawn_family(count)).transpose()?)
            }
            Op::Adopt { owner, child } => {
                if let Some(position) = self.position(owner) {
                    let life = &mut self.pools[owner.0].live[position];
                    life.children.insert(life.children.len() - life.from_prefab, child);
                }
            }
            Op::Release(id) | Op::ReleaseAny(id) => {
                let was_live = self.release(id, Cause::Released)?;
                self.settle()?;
                seen.note(was_live);
            }
            Op::ReleaseInPool(id) => seen.note(self.release(id, Cause::Released)?),
            Op::Detach(id) => seen.note(self.end_life(id).is_some()),
            Op::Tick => seen.note(self.tick()? + self.settle()?),
            Op::ReleaseAll => {
                for kind in self.order.into_iter().filter(|&kind| kind != MANUAL) {
                    let mut lives = self.pools[kind].live.clone();
                    if !self.is_in_place {
                        lives.reverse();
                    }
                    for life in lives {
                        self.release((kind, life.bits), Cause::Cleared)?;
                    }
                }
                self.settle()?;
            }
            Op::Settle => seen.note(self.settle()?),
            Op::Drain { kind, ref ops } => self.drain(kind, ops, seen)?,
            Op::ForEach { kind, ref ops } => {
                let mut ops = ops.iter().cycle();
                for Life { bits, .. } in self.pools[kind].live.clone() {
                    if self.position((kind, bits)).is_some() {
                        seen.note(bits);
                        self.calls.call(Site::Visit)?;
                        self.apply(ops.next().unwrap(), seen)?;
                    }
                }
            }
            Op::Cull { kind, .. } => {
                let mut position = 0;
                while let Some(life) = self.pools[kind].live.get(position).cloned() {
                    self.calls.call(Site::Visit)?;
                    if life.children.len().is_multiple_of(2) {
                        position += 1;
                    } else {
                        self.release((kind, life.bits), Cause::Released)?;
                    }
                }
                self.settle()?;
            }
            Op::Snapshot => self.saved = self.pools.clone(),
            Op::Restore { .. } => {
                // No drain that is under way goes on to these.
                let now = self.event();
                self.pools = self.saved.clone();
                self.pools.iter_mut().flat_map(|it| &mut it.waiting).for_each(|it| it.2 = now);
            }
        }
        Ok(())
    }

    fn oldest(&self, kind: usize) -> Option<&Life> {
        self.pools[kind].live.iter().min_by_key(|life| life.born)
    }

    fn spawn(&mut self, kind: usize, children: &[Id]) -> Result<u64, Blown> {
        if kind == RECYCLING && self.pools[kind].live.len() == MOST_RECYCLED {
            self.release((kind, self.oldest(kind).unwrap().bits), Cause::Evicted)?;
        }
        let (born, pool) = (self.event(), &mut self.pools[kind]);
        let bits = pool.free.pop().unwrap_or_else(|| {
            pool.slots += 1;
            GENERATION + (u64::from(TAG) << 24) + pool.slots - 1
        });
        pool.live.push(Life { bits, children: children.to_vec(), from_prefab: 0, born, ticks: 0 });
        self.keep_slot_order(kind);
        Ok(bits)
    }

    fn spawn_family(&mut self, count: usize) -> Result<u64, Blown> {
        let mut children = Vec::new();
        for _ in 0..count {
            let spawned = self.spawn(RECYCLING, &[]).inspect_err(|_| {
                self.pools[TIMED].orphans.extend(children.iter().map(|&it| (it, Cause::Orphaned)));
            });
            children.push((RECYCLING, spawned?));
        }
        let parent = self.spawn(TIMED, &children)?;
        let position = self.position((TIMED, parent)).unwrap();
        self.pools[TIMED].live[position].from_prefab = count;
        Ok(parent)
    }

    fn keep_slot_order(&mut self, kind: usize) {
        if self.is_in_place {
            self.pools[kind].live.sort_by_key(|life| slot_of(life.bits));
            self.pools[kind].free.sort_by_key(|&bits| Reverse(slot_of(bits)));
        }
    }

    fn end_life(&mut self, id: Id) -> Option<Life> {
        let (position, pool) = (self.position(id)?, &mut self.pools[id.0]);
        pool.free.push(id.1 + GENERATION);
        let life = pool.live.swap_remove(position);
        self.keep_slot_order(id.0);
        Some(life)
    }

    fn release(&mut self, id: Id, cause: Cause) -> Result<bool, Blown> {
        let Some(life) = self.end_life(id) else { return Ok(false) };
        let (now, pool) = (self.event(), &mut self.pools[id.0]);
        let inherited = if cause == Cause::Cleared { cause } else { Cause::Orphaned };
        let children = life.children.iter().filter(|child| child.1 != u64::MAX);
        pool.orphans.extend(children.map(|&child| (child, inherited)));
        self.calls.call(Site::TypeOnRelease)?;
        if id.0 < WATCHED_KINDS {
            pool.waiting.push_back((life, cause, now));
        }
        Ok(true)
    }

    fn tick(&mut self) -> Result<usize, Blown> {
        self.pools[TIMED].live.iter_mut().for_each(|life| life.ticks += 1);
        let mut released = 0;
        while let Some(due) = self.oldest(TIMED).filter(|life| life.ticks >= TICKS_TO_LIVE) {
            released += usize::from(self.release((TIMED, due.bits), Cause::Expired)?);
        }
        Ok(released)
    }

    /// A generation at a time, with the owners' pools in the order of their names.
    fn settle(&mut self) -> Result<usize, Blown> {
        let mut released = 0;
        while self.pools.iter().any(|pool| !pool.orphans.is_empty()) {
            for kind in 0..KINDS {
                for _ in 0..self.pools[kind].orphans.len() {
                    let (child, cause) = self.pools[kind].orphans.pop_front().unwrap();
                    released += usize::from(self.release(child, cause)?);
                }
            }
        }
        Ok(released)
    }

    fn drain(&mut self, kind: usize, ops: &[Op], seen: &mut Seen) -> Result<(), Blown> {
        let (began, mut shown) = (self.event(), 0);
        while let Some((life, cause, _)) = self.pools[kind].waiting.pop_front_if(|it| it.2 < began)
        {
            seen.note((life.bits, cause, life.children));
            self.calls.call(Site::Visit)?;
            self.apply(&ops[shown % ops.len()], seen)?;
            shown += 1;
        }
        seen.note(shown);
        Ok(())
    }
}
