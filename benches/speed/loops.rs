//! Loops that reach the whole host, or many types through one trait.

use pool_benches::objects::{Object, Plain, PlainInPlace};
use pool_benches::scripts::{Picker, Player, visit};
use pool_core::{Host, Pool, Poolable, Registry};
use slotmap::{DefaultKey, SlotMap};

use crate::race::{Contestant, race};
use crate::stores::repeats;
use crate::table::{Against, HEADLINE_SIZE as LIVE, Tables};

/// A contestant that makes the number of passes that it is given.
fn passes(
    name: &'static str,
    mut pass: impl FnMut() -> u64 + 'static,
) -> Contestant<'static, usize> {
    (name, Box::new(move |&passes| (0..passes).map(|_| pass()).sum()))
}

fn by_handle<O: Object>() -> Contestant<'static, usize> {
    let mut pools = Registry::new();
    pools.insert(Player::<O, Pool<O>>::full(LIVE).store);
    passes(O::LAYOUT, move || {
        let mut sum = 0;
        pools.for_each_handle::<O>(|handle, pools| sum += visit(&mut pools[handle]));
        sum
    })
}

fn by_handle_in_struct<O: Object>() -> Contestant<'static, usize> {
    #[derive(Host)]
    struct Game<O> {
        bullets: Pool<Bullet>,
        objects: Pool<O>,
    }

    let mut game = Game { bullets: Pool::new(), objects: Player::<O, Pool<O>>::full(LIVE).store };
    passes(O::LAYOUT, move || {
        let mut sum = 0;
        game.for_each_handle::<O>(|handle, game| sum += visit(&mut game.objects[handle]));
        sum
    })
}

fn by_key() -> Contestant<'static, usize> {
    let (mut map, mut keys) =
        (Player::<Plain, SlotMap<DefaultKey, _>>::full(LIVE).store, Vec::new());
    passes("SlotMap", move || {
        keys.clear();
        keys.extend(map.keys());
        keys.iter().map(|&key| visit(map.get_mut(key).unwrap())).sum()
    })
}

trait Moves {
    fn step(&mut self) -> u64;
}

macro_rules! kinds {
    ($($kind:ident $weight:literal),*) => {
        $(
            #[derive(Poolable)]
            #[pool(implements(Moves))]
            struct $kind(Plain);

            impl Moves for $kind {
                fn step(&mut self) -> u64 {
                    $weight * visit(&mut self.0)
                }
            }
        )*

        const BOXED: [fn(Plain) -> Box<dyn Moves>; 3] = [$(|it| Box::new($kind(it))),*];
        const POOLED: [fn(&mut Registry, Plain); 3] = [$(|pools, it| _ = pools.insert_object($kind(it))),*];
    };
}

kinds!(Bullet 1, Enemy 2, Spark 3);

fn by_trait() -> [Contestant<'static, usize>; 2] {
    let mut pools = Registry::new();
    (0..LIVE).for_each(|id| POOLED[id % 3](&mut pools, Plain::new(id as u32, 0)));

    let new = |id: u32| (id, BOXED[id as usize % 3](Plain::new(id, 0)));
    let (mut boxes, mut picker): (Vec<_>, _) =
        ((0..LIVE as u32).map(new).collect(), Picker::new(LIVE / 16 * 15));
    for _ in 0..16 {
        let gone: Vec<_> =
            picker.distinct(LIVE / 16).iter().map(|&at| boxes.swap_remove(at as usize).0).collect();
        boxes.extend(gone.into_iter().map(new));
    }
    let mut boxes: Vec<_> = boxes.into_iter().map(|(_, object)| object).collect();
    [
        passes("pool-core", move || {
            let mut sum = 0;
            pools.for_each_dyn_mut::<dyn Moves>(|_, object| sum += object.step());
            sum
        }),
        passes("a Vec of boxes", move || boxes.iter_mut().map(|object| object.step()).sum()),
    ]
}

pub(crate) fn all(tables: &mut Tables, _: &[usize]) {
    tables.section("Loops through a host: one object");
    for (work, least, contestants) in [
        (
            "`for_each_handle` on a derived host",
            Some(0.7),
            vec![by_handle_in_struct::<Plain>(), by_handle_in_struct::<PlainInPlace>(), by_key()],
        ),
        (
            "`for_each_handle`",
            None,
            vec![by_handle::<Plain>(), by_handle::<PlainInPlace>(), by_key()],
        ),
        ("`for_each_dyn_mut` over three types", Some(1.0), by_trait().into()),
    ] {
        let times = race(LIVE * repeats(LIVE), || repeats(LIVE), contestants);
        tables.row(work, Some(LIVE), &times, &[(Against::Fastest, [least; 2])]);
    }
}
