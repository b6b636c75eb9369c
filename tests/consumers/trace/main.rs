//! Long runs of calls whose digest and checksum must be the same on every platform and in every
//! release.
//!
//! It panics if not. `run.mjs` runs its 32-bit WebAssembly build.

mod packets;

use std::collections::HashMap;
use std::time::Duration;

use pool_core::{AnyHandle, Handle, Pool, Poolable, Prefab, Registry, global, lease};
use serde::Serialize;

const EXPECTED: u64 = 0x551b_34e1_0a10_9951;
const EXPECTED_CHECKSUM: u64 = 0x6126_a9fc_0fa9_bea0;
/// This one may change with the format of packets, which the two ends of a connection share.
const EXPECTED_PACKETS: u64 = 0xad38_8192_fe0a_991d;

#[derive(Poolable, Clone, Serialize)]
#[pool(prefab, tag = 9, max_live = 300, max_idle = 40, when_full = recycle_oldest, lifetime = 2.5)]
struct Mote(u64);

/// Both the digest and the source of randomness, so one difference changes all that follows.
struct Trace(u64);

impl Trace {
    fn note(&mut self, value: impl Into<u64>) {
        self.0 = (self.0 ^ value.into()).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
    }

    fn below(&mut self, end: u64) -> u64 {
        self.note(end);
        self.0 % end
    }

    fn play(&mut self, pool: &mut Pool<Mote>) {
        let prefab = pool.add_prefab(Prefab::new(Mote(7))).unwrap();
        let mut known = lease::<Vec<Handle<Mote>>>();
        known.push(Handle::default());
        let mut saved = pool.snapshot();
        for _ in 0..100_000 {
            let recent = self.below(known.len().min(400) as u64) as usize;
            let (handle, value) = (known[known.len() - 1 - recent], self.below(1000));
            match self.below(1000) {
                0 => pool.restore(&saved).unwrap(),
                1 => saved = pool.snapshot(),
                2..6 => pool.sort_by_key(|mote| mote.0 % 16),
                6..10 => pool.retain(|_, mote| mote.0 % 7 != 0),
                10..14 => pool.update(|mut mote| {
                    if mote.0 % 9 == 0 {
                        self.note(mote.try_spawn(|a, b| b.0 = a.0 + 1).map_or(0, Handle::to_bits));
                        mote.release();
                    }
                }),
                14..50 => {
                    _ = pool.tick_with(Duration::from_micros(value * 99), |it, _| {
                        self.note(it.to_bits())
                    })
                }
                50..200 => self.note(pool.release(handle)),
                200..400 => self.note(pool.release_after(handle, Duration::from_millis(value * 3))),
                400..600 => known.push(pool.spawn_from(prefab, |mote| mote.0 += value)),
                _ => known.push(pool.spawn(|mote| mote.0 = value)),
            }
            // A wrong tag or generation lies above bit 32, where a careless cast would lose it.
            let altered = Handle::from_bits(handle.to_bits() ^ 1 << (32 + value % 8));
            self.note(altered.is_some_and(|altered| pool.contains(altered)));
            self.note(pool.time_left(handle).map_or(0, |left| left.subsec_nanos()));
            self.note(pool.handles().last().map_or(0, |last| last.to_bits()));
        }
    }
}

#[derive(Poolable, Clone, Serialize)]
#[pool(watched, rollback, max_live = 40, when_full = recycle_oldest)]
struct Swarm {
    size: usize,
    heading: (f32, f64),
    name: String,
    visits: HashMap<isize, u8>,
    #[pool(owns)]
    members: Vec<AnyHandle>,
}

/// Each checksum of a world with owners, timers and waiting objects decides what happens next.
fn checksum_of_a_world() -> u64 {
    let (mut trace, mut pools) = (Trace(2), Registry::with_tag(4));
    let mut saved = pools.snapshot::<(Swarm, Mote)>().unwrap();
    for _ in 0..2000 {
        let value = trace.below(1000);
        let member = pools.spawn::<Mote>(|mote| mote.0 = value);
        let swarm = pools.spawn::<Swarm>(|swarm| {
            (swarm.size, swarm.heading) =
                (value as usize, (value as f32 / 7.0, -1.0 / value as f64));
            swarm.name.extend(['é'; 9].iter().take(value as usize % 10));
            swarm.visits.extend((-3..0).zip(value as u8 / 2..));
            swarm.members.push(member.into());
        });
        pools.release_after(swarm, Duration::from_micros(value * value));
        match value % 16 {
            0 => pools.restore(&saved).unwrap(),
            1..4 => trace.note(pools.tick(Duration::from_millis(value / 8)) as u64),
            4..7 => trace.note(pools.drain_released::<Swarm>(|_, _| {}) as u64),
            _ => pools.snapshot_into(&mut saved).unwrap(),
        }
        trace.note(saved.checksum());
    }
    trace.0
}

fn main() {
    let mut trace = Trace(1);
    trace.play(Registry::discover().pool());
    let _pools = global::isolate();
    trace.play(&mut Mote::pool());
    assert_eq!(trace.0, EXPECTED, "{:#x}", trace.0);

    let checksum = checksum_of_a_world();
    assert_eq!(checksum, EXPECTED_CHECKSUM, "{checksum:#x}");

    let packets = packets::digest_of_packets();
    assert_eq!(packets, EXPECTED_PACKETS, "{packets:#x}");
}

#[test]
fn the_trace_is_the_same_here() {
    main();
}
