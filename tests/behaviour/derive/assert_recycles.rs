//! The helper that tests a hand-written reset.

use std::collections::HashMap;

use pool_core::{Fresh, Poolable, Reset, assert_recycles};

use crate::support::assert_panics;

#[derive(Debug)]
struct Path {
    points: Vec<u8>,
    length: u32,
}

impl Fresh for Path {
    fn fresh() -> Self {
        Self { points: Vec::new(), length: 0 }
    }
}

/// It forgets the length.
impl Reset for Path {
    fn reset(&mut self) {
        self.points.clear();
    }
}

impl Poolable for Path {}

#[test]
fn it_shows_both_objects_when_a_field_is_forgotten() {
    assert_recycles::<Path>(|path| path.points.push(1));
    assert_panics(
        &["`Path`", "recycled: Path {", "length: 7", "fresh: Path {", "length: 0"],
        || {
            assert_recycles::<Path>(|path| path.length = 7);
        },
    );
}

#[test]
fn it_ignores_kept_and_evaluated_fields_in_parts_too() {
    #[derive(Reset, Debug)]
    enum Mood {
        #[reset]
        Calm(#[reset(keep)] u8),
        _Angry,
    }
    #[derive(Poolable, Debug)]
    struct Scout(#[reset(keep)] u8, #[reset(fastrand::u64(..))] u64, [Box<Mood>; 1], Path);

    let dirty = |scout: &mut Scout| (scout.0, *scout.2[0]) = (1, Mood::Calm(1));
    assert_recycles::<Scout>(dirty);
    assert_panics(&["length: 7"], || {
        assert_recycles::<Scout>(|scout| {
            dirty(scout);
            scout.3.length = 7;
        });
    });
}

#[test]
fn the_order_of_a_hash_table_does_not_count_and_that_of_a_list_does() {
    #[derive(Poolable, Debug)]
    struct Stats(
        #[reset(with = |stats: &mut HashMap<u8, u8>| stats.extend((0..30).zip(1..)))]
        HashMap<u8, u8>,
    );
    #[derive(Poolable, Debug)]
    struct Deck(#[reset(with = |cards: &mut Vec<u8>| cards.extend(cards.len() as u8..3))] Vec<u8>);

    assert_recycles::<Stats>(|stats| _ = stats.0.insert(1, 99));
    assert_panics(&["`Deck`"], || assert_recycles::<Deck>(|deck| deck.0.reverse()));
}

#[test]
fn the_order_of_a_list_counts_beside_a_hash_table_and_inside_one() {
    type Hands = HashMap<(u8, u8), Vec<u8>>;

    /// It forgets to put the cards back in order.
    fn refill(cards: &mut Vec<u8>) {
        cards.extend(cards.len() as u8..3);
    }
    fn deal(hands: &mut Hands) {
        (0..30).for_each(|seat| refill(hands.entry((seat, 0)).or_default()));
    }
    #[derive(Poolable, Debug)]
    struct Table {
        #[reset(with = deal)]
        hands: Hands,
        #[reset(with = refill)]
        deck: Vec<u8>,
    }

    assert_recycles::<Table>(|table| table.hands.clear());
    assert_panics(&["`Table`"], || assert_recycles::<Table>(|table| table.deck.reverse()));
    assert_panics(&["`Table`"], || {
        assert_recycles::<Table>(|table| table.hands.get_mut(&(7, 0)).unwrap().reverse());
    });
}
