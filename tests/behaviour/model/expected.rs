//! Each operation on the reference.

use pool_core::Cause;

use super::reference::{Life, Reference};
use super::rollback::Saved;
use super::script::{Action, Factory, Op, Reaction};
use super::subject::{Blown, Site};
use super::{Seen, Target};

impl Reference {
    /// Applies `op`, and notes in `seen` all that a caller would see.
    pub(super) fn apply(
        &mut self,
        op: &Op,
        target: Target<'_>,
        saved: &mut Option<Saved>,
        seen: &mut Seen,
    ) -> Result<(), Blown> {
        let outcome = self.apply_unsorted(op, target, saved, seen);
        self.keep_slot_order();
        outcome
    }

    fn apply_unsorted(
        &mut self,
        op: &Op,
        target: Target<'_>,
        saved: &mut Option<Saved>,
        seen: &mut Seen,
    ) -> Result<(), Blown> {
        match *op {
            Op::Spawn { prefab, value } => seen.note(self.spawn(prefab, value, true)?),
            Op::SpawnWithHandle => _ = self.spawn(None, 1, true)?.unwrap(),
            Op::SpawnMany(count) => {
                let mut spawned = 0;
                while spawned < count && self.spawn(None, spawned as u32, true)?.is_ok() {
                    spawned += 1;
                }
                seen.note(spawned);
            }
            Op::TrySpawnWith { succeeds } => {
                let spawned = self.try_spawn_with(succeeds, seen)?;
                seen.note(spawned);
            }
            Op::Insert(value) => seen.note(self.insert(None, value)?.map_err(|it| it.to_string())),
            Op::InsertAt(wanted, value) => seen
                .note(self.insert(Some(wanted.bits(target)), value)?.map_err(|it| it.to_string())),
            Op::DetachAll(count) => self.detach_all(count, seen)?,
            Op::RetainOrdered { modulus } => {
                let lives = self.now.live.clone();
                lives.iter().try_for_each(|life| self.visit(life.handle, seen))?;
                let (kept, gone): (Vec<_>, Vec<_>) =
                    lives.iter().partition(|it| it.value % modulus != 0);
                self.now.live = kept.into_iter().chain(gone.iter().copied().rev()).collect();
                for life in gone {
                    self.release(life.handle, Cause::Released)?;
                }
            }
            Op::ForEachPair => {
                let live = self.now.live.len();
                for (a, b) in (0..live).flat_map(|a| (a + 1..live).map(move |b| (a, b))) {
                    [a, b].iter().try_for_each(|&it| self.visit(self.now.live[it].handle, seen))?;
                    self.now.live[b].value =
                        (self.now.live[a].value + self.now.live[b].value) % 100;
                }
            }
            Op::TrimUnused => self.trim_unused()?,
            Op::Configure(ref changes) => seen.note(self.configure(self.config, changes)?),
            Op::Reconfigure(ref changes) => seen.note(self.configure(self.built_with, changes)?),
            Op::Release(pick) => seen.note(self.release(target(pick), Cause::Released)?),
            Op::ReleaseMany(ref picks) => {
                let mut released = 0;
                for &pick in picks {
                    self.calls.call(Site::Visit)?;
                    released += usize::from(self.release(target(pick), Cause::Released)?);
                }
                seen.note(released);
            }
            Op::Detach(pick) => seen.note(self.detach(target(pick))?),
            Op::ReleaseAll => {
                while let Some(&life) =
                    if self.config.in_place { self.now.live.first() } else { self.now.live.last() }
                {
                    self.visit(life.handle, seen)?;
                    self.release(life.handle, Cause::Cleared)?;
                }
            }
            Op::Retain { modulus } => {
                let mut position = 0;
                while let Some(life) = self.now.live.get(position).copied() {
                    self.visit(life.handle, seen)?;
                    if life.value % modulus == 0 {
                        self.release(life.handle, Cause::Released)?;
                    } else {
                        position += 1;
                    }
                }
            }
            Op::Update(ref actions) if self.config.in_place => {
                self.update_in_place(actions, target, seen)?
            }
            Op::Update(ref actions) => self.update(actions, target, seen)?,
            Op::Write(a, b) => {
                let pair = self.position(target(a)).zip(self.position(target(b)));
                if let Some((a, b)) = pair.filter(|(a, b)| a != b) {
                    self.now.live[a].value = self.now.live[b].value + 1;
                }
            }
            Op::Sort { modulus } => self.now.live.sort_by_key(|life| life.value % modulus),
            Op::SetTimer(pick, time) => seen.note(self.set_timer(target(pick), time)),
            Op::SetLifetime(lifetime) => self.config.lifetime = lifetime,
            Op::Tick(time) => {
                let before = self.now.live.len();
                self.advance(time);
                while let Some(handle) = self.first_due() {
                    self.visit(handle, seen)?;
                    self.release(handle, Cause::Expired)?;
                }
                seen.note(before - self.now.live.len());
            }
            Op::AddIdle => self.add_idle()?,
            Op::PrewarmTo(objects) => {
                let objects = objects.min(
                    self.config.max_live.filter(|_| !self.config.watched).unwrap_or(usize::MAX),
                );
                while self.config.factory != Factory::None
                    && self.now.objects().count() + self.idle() < objects
                    && self.has_idle_room()
                {
                    self.build(None)?;
                }
            }
            Op::Reserve(_) => {}
            Op::TrimTo(most) => self.trim(|_, idle| idle > most)?,
            Op::ShrinkSlots => self.shrink_slots(),
            Op::Trace(is_on) => self.traced = is_on.then(|| self.traced.take().unwrap_or_default()),
            Op::Trim => self.trim(|stock, _| stock.idle > stock.prewarm)?,
            Op::AddPrefab { prewarm, max_live } => seen.note(self.add_prefab(prewarm, max_live)?),
            Op::ReplacePrefab { prefab, prewarm, max_live } => {
                seen.note(self.replace_prefab(prefab, prewarm, max_live)?)
            }
            Op::RemovePrefab(prefab) => seen.note(self.remove_prefab(prefab)?),
            Op::Snapshot => {
                let mut new = Saved::default();
                self.snapshot_into(&mut new)?;
                *saved = Some(new);
            }
            Op::SnapshotInto => saved.iter_mut().try_for_each(|saved| self.snapshot_into(saved))?,
            Op::Restore { is_lenient } => {
                saved.iter().for_each(|saved| seen.note(self.diff(saved)));
                let restored = saved.as_ref().map(|saved| self.restore(saved, is_lenient));
                seen.note(restored.transpose()?);
            }
            Op::Mirror(ref shown) => seen.note(self.mirror(shown)?),
            Op::Drain(ref reactions) => self.drain(reactions, target, seen)?,
        }
        Ok(())
    }

    fn drain(
        &mut self,
        reactions: &[Reaction],
        target: Target<'_>,
        seen: &mut Seen,
    ) -> Result<(), Blown> {
        let waiting = self.now.waiting.len();
        for &reaction in reactions.iter().cycle().take(waiting) {
            let (life, cause) = self.now.waiting.remove(0);
            seen.note((life.handle, life.value, cause, life.prefab));
            let shown =
                self.calls.call(Site::Visit).and_then(|()| self.react(reaction, target, seen));
            shown.or_else(|blown| self.drop_object().and(Err(blown)))?;
            if self.is_outdated(&life) {
                self.drop_object()?;
            } else {
                self.make_idle(life.prefab, false)?;
            }
        }
        seen.note(waiting);
        Ok(())
    }

    fn react(
        &mut self,
        reaction: Reaction,
        target: Target<'_>,
        seen: &mut Seen,
    ) -> Result<(), Blown> {
        match reaction {
            Reaction::Nothing => {}
            Reaction::Spawn => seen.note(self.spawn(None, 1, true)?),
            Reaction::Release(pick) => seen.note(self.release(target(pick), Cause::Released)?),
        }
        Ok(())
    }

    fn detach_all(&mut self, count: usize, seen: &mut Seen) -> Result<(), Blown> {
        let lives = self.now.live.clone();
        self.now.live.reverse();
        let mut outcome = Ok(());
        for (index, life) in lives.into_iter().enumerate() {
            if index < count && outcome.is_ok() {
                seen.note((life.handle, life.value));
            }
            // A panic in the caller's own drop still drops the iterator, and so the rest.
            match self.detach(life.handle) {
                Err(blown) if index < count => outcome = Err(blown),
                other => _ = other?,
            }
        }
        outcome
    }

    fn visit(&mut self, handle: u64, seen: &mut Seen) -> Result<(), Blown> {
        seen.note((handle, self.now.live[self.position(handle).unwrap()].value));
        self.calls.call(Site::Visit)
    }

    fn update(
        &mut self,
        actions: &[Action],
        target: Target<'_>,
        seen: &mut Seen,
    ) -> Result<(), Blown> {
        let (mut position, mut end) = (0, self.now.live.len());
        let mut actions = actions.iter().cycle();
        while let Some(action) = actions.next().filter(|_| position < end) {
            let life = self.now.live[position];
            self.act(life, action, seen)?;
            if let Some((pick, releases)) = action.sibling {
                let sibling = self.write_to_sibling(life, target(pick), seen);
                if let Some(mut at) = sibling.filter(|_| releases) {
                    if at < position {
                        self.now.live.swap(at, position - 1);
                        self.now.live.swap(position - 1, position);
                        (at, position) = (position, position - 1);
                    }
                    if at < end {
                        end -= 1;
                        self.now.live.swap(at, end);
                    }
                    self.release(target(pick), Cause::Released)?;
                }
                seen.note(releases && sibling.is_some());
                seen.note(life.handle);
            }
            if action.release {
                end -= 1;
                self.now.live.swap(position, end);
                self.release(life.handle, Cause::Released)?;
            } else {
                position += 1;
            }
        }
        Ok(())
    }

    fn update_in_place(
        &mut self,
        actions: &[Action],
        target: Target<'_>,
        seen: &mut Seen,
    ) -> Result<(), Blown> {
        let mut actions = actions.iter().cycle();
        for Life { handle, .. } in self.now.live.clone() {
            let Some(position) = self.position(handle) else { continue };
            let (life, action) = (self.now.live[position], actions.next().unwrap());
            self.act(life, action, seen)?;
            if let Some((pick, releases)) = action.sibling {
                let is_sibling = self.write_to_sibling(life, target(pick), seen).is_some();
                seen.note(releases && is_sibling && self.release(target(pick), Cause::Released)?);
                seen.note(handle);
            }
            if action.release {
                self.release(handle, Cause::Released)?;
            }
        }
        Ok(())
    }

    /// All of an action that releases nothing.
    fn act(&mut self, life: Life, action: &Action, seen: &mut Seen) -> Result<(), Blown> {
        seen.note((life.time_left(), life.prefab));
        self.visit(life.handle, seen)?;
        if let Some(prefab) = action.spawn {
            seen.note(self.spawn(prefab, life.value % 100, false)?);
        }
        if let Some(time) = action.timer {
            self.set_timer(life.handle, time);
        }
        Ok(())
    }

    /// Returns its position.
    fn write_to_sibling(&mut self, life: Life, sibling: u64, seen: &mut Seen) -> Option<usize> {
        let position = self.position(sibling).filter(|_| sibling != life.handle);
        position.iter().for_each(|&it| self.now.live[it].value = life.value % 100);
        seen.note(position.map(|_| life.value % 100));
        position
    }
}
