//! `spawn_many` and `release_many`.

use pool_benches::objects::{IN_PLACE, Object, Owning, PACKED, Plain};
use pool_benches::scripts::Picker;
use pool_benches::stores::{BY_HAND, ByHand};
use pool_core::{Handle, Pool, Poolable};

use crate::race::{Contestant, race};
use crate::stores::{churner, race_churn, repeats};
use crate::table::{Against, Tables, at_headline_size};

/// Declares a contestant that churns in batches. `spawn_many` returns no handles, so each object
/// has a field for its own, which makes it 8 bytes larger than the objects of the store by hand.
macro_rules! batch_churner {
    ($function:ident, $name:expr, $object:ty $(, $layout:ident)?) => {
        fn $function(live: usize) -> Contestant<'static, Vec<Vec<u32>>> {
            #[derive(Poolable)]
            $(#[pool($layout)])?
            struct Known($object, #[pool(handle)] Handle<Self>);

            #[inline(never)]
            fn churn(pool: &mut Pool<Known>, handles: &mut [Handle<Known>], ids: &[u32]) -> u64 {
                pool.release_many(ids.iter().map(|&id| handles[id as usize]));
                pool.spawn_many(ids.len(), |index, Known(object, handle)| {
                    object.fill(ids[index], 0);
                    handles[ids[index] as usize] = *handle;
                });
                pool[handles[ids[0] as usize]].0.digest()
            }

            let (mut pool, mut handles) = (Pool::new(), vec![Handle::dangling(); live]);
            churn(&mut pool, &mut handles, &Vec::from_iter(0..live as u32));
            let mut picker = Picker::new(live);
            (0..16).for_each(|_| _ = churn(&mut pool, &mut handles, &picker.distinct(live / 16)));
            let mut churn = move |ids: &Vec<u32>| churn(&mut pool, &mut handles, ids);
            ($name, Box::new(move |batches| batches.iter().map(&mut churn).sum()))
        }
    };
}

batch_churner!(plain, PACKED, Plain);
batch_churner!(plain_in_place, IN_PLACE, Plain, in_place);
batch_churner!(owning, PACKED, Owning);
batch_churner!(owning_in_place, IN_PLACE, Owning, in_place);

fn churn(tables: &mut Tables, sizes: &[usize]) {
    tables.section("Churn through `release_many` and `spawn_many`: one release and one spawn");
    for (name, churners) in [
        (Owning::NAME, [owning, owning_in_place, churner::<Owning, ByHand<_>>]),
        (Plain::NAME, [plain, plain_in_place, churner::<Plain, ByHand<_>>]),
    ] {
        for &live in sizes {
            let times = race_churn(live, churners.map(|churner| churner(live)).into());
            let goals = at_headline_size(live, &[(Against::Peer(BY_HAND), [None, Some(0.95)])]);
            tables.row(&format!("Batch churn, {name}"), Some(live), &times, goals);
        }
    }
}

fn waves(tables: &mut Tables, sizes: &[usize]) {
    fn filler(name: &'static str, fill: fn(&mut Pool<Plain>, usize)) -> Contestant<'static, usize> {
        let mut pool = Pool::new();
        let mut wave = move |count| {
            pool.release_all();
            fill(&mut pool, count);
            pool.as_slice()[count - 1].digest()
        };
        (name, Box::new(move |&count| (0..repeats(count)).map(|_| wave(count)).sum()))
    }
    tables.section("One object of a wave that is spawned and then released");
    for &live in sizes {
        let contestants = vec![
            filler("pool-core", |pool, count| {
                _ = pool.spawn_many(count, |id, it| it.fill(id as u32, 0))
            }),
            filler("a loop of spawn", |pool, count| {
                (0..count).for_each(|id| _ = pool.spawn(|it| it.fill(id as u32, 0)))
            }),
            filler("a loop of insert", |pool, count| {
                (0..count).for_each(|id| _ = pool.insert(Plain::new(id as u32, 0)))
            }),
        ];
        tables.row(
            "spawn_many, plain",
            Some(live),
            &race(live * repeats(live), || live, contestants),
            &[],
        );
    }
}

pub(crate) fn all(tables: &mut Tables, sizes: &[usize]) {
    churn(tables, sizes);
    waves(tables, sizes);
}
