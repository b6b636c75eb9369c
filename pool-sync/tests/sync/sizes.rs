//! How many bytes a change takes.

use fastrand::Rng;
use pool_core::{Poolable, Registry};
use serde::{Deserialize, Serialize};

use crate::support::{Dot, Link, dots};

#[derive(Poolable, Clone, Serialize, Deserialize)]
struct Crate {
    name: String,
    items: Vec<u32>,
    weights: [f64; 8],
    lid: Option<[f32; 2]>,
    marks: [u32; 8],
}

/// The bytes that a packet with no changes takes, at most.
const HEADER: usize = 24;

fn crates(count: usize, random: &mut Rng) -> Registry {
    let mut pools = Registry::new();
    pools.spawn_many::<Crate>(count, |_, it| {
        (it.weights, it.marks) = ([(); 8].map(|()| random.f64()), [(); 8].map(|()| random.u32(..)))
    });
    pools
}

#[test]
fn objects_at_rest_take_no_bytes_and_objects_in_steady_motion_next_to_none() {
    let (mut link, mut pools) = (Link::<Dot>::new(), dots(1000));
    link.tick(&pools);
    assert!(link.tick(&pools).len() <= HEADER);
    let sizes = [(); 4].map(|()| {
        pools
            .iter_mut::<Dot>()
            .for_each(|(it, dot)| (dot.at, dot.secret) = (dot.at + 0.25, dot.secret + it.slot()));
        link.tick(&pools).len()
    });
    assert!(sizes[0] > 1000 && sizes[3] < HEADER + 10, "{sizes:?}");
}

#[test]
fn the_fields_after_a_list_or_an_option_that_changes_are_not_sent_again() {
    let (mut link, mut pools) = (Link::<Crate>::new(), crates(100, &mut Rng::with_seed(1)));
    link.tick(&pools);
    for (_, it) in pools.iter_mut::<Crate>() {
        (it.name, it.items, it.lid) = ("box".into(), vec![1, 2], Some([1.0, 2.0]));
    }
    let size = link.tick(&pools).len();
    assert!(size < 100 * 20, "{size}");
}

#[test]
fn noise_takes_no_more_than_the_changed_fields_would() {
    let mut random = Rng::with_seed(2);
    for one_in in [1, 3, 100] {
        let (mut link, mut pools) = (Link::<Crate>::new(), crates(3000, &mut random));
        let (mut ours, mut changed_fields) = (0, 0);
        link.tick(&pools);
        for _ in 0..5 {
            for (_, it) in pools.iter_mut::<Crate>() {
                if random.u32(..one_in) == 0 {
                    it.weights = [(); 8].map(|()| random.f64() * 2000.0 - 1000.0);
                    // The object's number, a bit for each of its 19 fields, and eight values.
                    changed_fields += 16 + 19 + 8 * 64;
                }
            }
            ours += 8 * link.tick(&pools).len();
        }
        assert!(
            ours <= changed_fields,
            "{ours} bits against {changed_fields}, for one object in {one_in}"
        );
    }
}
