//! An unmarked array of any length works if its element does.

use glam::Vec2;
use pool_core::{Pool, Poolable, Reset};

use super::recycled;

/// It is reset in place, but only `Default` can build it.
#[derive(Debug, PartialEq)]
struct Gauge(Vec<u8>);

impl Default for Gauge {
    fn default() -> Self {
        Self(vec![1])
    }
}

impl Reset for Gauge {
    fn reset(&mut self) {
        self.0.clear();
    }
}

type Outline = [Vec2; 64];

#[derive(Poolable, Debug, PartialEq)]
struct Rope<const N: usize> {
    points: [Vec2; 64],
    aliased: Outline,
    grid: [[[Vec2; 33]; 33]; 2],
    outlines: [Outline; 40],
    sized: [Vec2; N],
    gauges: [Gauge; 40],
    marker: [std::time::Instant; 0],
    #[reset(keep)]
    kept: [[Vec2; 40]; N],
}

#[test]
fn elements_that_are_only_default_start_and_are_reset() {
    let rope = recycled::<Rope<50>>(|it| {
        (it.points[63], it.aliased[63], it.grid[1][32][32]) = (Vec2::X, Vec2::X, Vec2::X);
        (it.outlines[39][63], it.sized[49]) = (Vec2::X, Vec2::X);
        it.gauges[39].0.extend([0; 99]);
    });
    assert!(rope.gauges[0].0.is_empty() && rope.gauges[39].0.capacity() >= 99);
    assert_eq!(rope.kept, [[Vec2::ZERO; 40]; 50]);
}

#[test]
fn a_large_one_is_reset_in_place() {
    #[derive(Poolable)]
    struct Field([Vec2; 8192], Box<[Vec2; 64]>);

    let mut pool = Pool::<Field>::new();
    let field = pool.spawn(|it| (it.0[8191], it.1[63]) = (Vec2::X, Vec2::X));
    assert_eq!(allocation_counter::measure(|| _ = pool.release(field)).count_total, 0);
    pool.spawn(|it| assert_eq!([it.0[8191], it.1[63]], [Vec2::ZERO; 2]));
}
