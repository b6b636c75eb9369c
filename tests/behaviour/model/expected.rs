//! Each operation on the reference.

use pool_core::Cause;

use super::reference::{Reference, Stock};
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
        match *op {
            Op::Spawn { prefab, value } => seen.note(self.spawn(prefab, value, true)?),
            Op::Release(pick) => seen.note(self.release(target(pick), Cause::Released)?),
            Op::Detach(pick) => seen.note(self.detach(target(pick))?),
            Op::ReleaseAll => {
                while let Some(life) = self.now.live.last().copied() {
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
            Op::Update(ref actions) => self.update(actions, seen)?,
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
                let objects = objects.min(self.config.max_live.unwrap_or(usize::MAX));
                while self.config.factory != Factory::None
                    && self.now.objects().count() + self.idle() < objects
                    && self.has_idle_room()
                {
                    self.build(None)?;
                }
            }
            Op::Reserve(_) => {}
            Op::TrimTo(most) => self.trim(|_, idle| idle > most)?,
            Op::Trim => self.trim(|stock, _| stock.idle > stock.prewarm)?,
            Op::AddPrefab { prewarm, max_live } => seen.note(self.add_prefab(prewarm, max_live)?),
            Op::Snapshot => {
                let mut new = Saved::default();
                self.snapshot_into(&mut new)?;
                *saved = Some(new);
            }
            Op::SnapshotInto => saved.iter_mut().try_for_each(|saved| self.snapshot_into(saved))?,
            Op::Restore { is_lenient } => {
                let restored = saved.as_ref().map(|saved| self.restore(saved, is_lenient));
                seen.note(restored.transpose()?);
            }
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
            self.make_idle(life.prefab, false)?;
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

    fn visit(&mut self, handle: u64, seen: &mut Seen) -> Result<(), Blown> {
        seen.note((handle, self.now.live[self.position(handle).unwrap()].value));
        self.calls.call(Site::Visit)
    }

    fn update(&mut self, actions: &[Action], seen: &mut Seen) -> Result<(), Blown> {
        let (mut position, mut end) = (0, self.now.live.len());
        for action in actions.iter().cycle().take(end) {
            let life = self.now.live[position];
            seen.note((life.time_left(), life.prefab));
            self.visit(life.handle, seen)?;
            if let Some(prefab) = action.spawn {
                seen.note(self.spawn(prefab, life.value % 100, false)?);
            }
            if let Some(time) = action.timer {
                self.set_timer(life.handle, time);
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

    fn add_prefab(&mut self, prewarm: usize, max_live: Option<usize>) -> Result<bool, Blown> {
        let in_all = prewarm + self.stocks.iter().map(|stock| stock.prewarm).sum::<usize>();
        let limits =
            [(prewarm, max_live), (prewarm, self.config.max_live), (in_all, self.config.max_idle)];
        if limits.iter().any(|&(wanted, limit)| limit.is_some_and(|limit| wanted > limit)) {
            return Ok(false);
        }
        let prefab = Some(self.stocks.len() - 1);
        self.stocks.push(Stock { prewarm, max_live, ..Stock::default() });
        for _ in 0..prewarm {
            if self.has_idle_room() {
                self.build(prefab)?;
            }
        }
        Ok(true)
    }
}
