//! Objects that come from prefabs, against plain ones.

use pool_benches::objects::{Object, Owning, Plain};
use pool_core::{FromTemplate, Handle, Pool, Prefab};

use crate::race::Contestant;
use crate::stores::race_churn;
use crate::table::{Against, Tables, at_headline_size};

const PREFABS: usize = 4;

/// Releases the objects of a batch of ids, and spawns them again.
fn churner<O: Object>(
    name: &'static str,
    mut pool: Pool<O>,
    live: usize,
    spawn: impl Fn(&mut Pool<O>, u32) -> Handle<O> + 'static,
) -> Contestant<'static, Vec<Vec<u32>>> {
    let mut handles: Vec<_> = (0..live as u32).map(|id| spawn(&mut pool, id)).collect();
    let mut churn = move |ids: &Vec<u32>| {
        ids.iter().for_each(|&id| _ = pool.release(handles[id as usize]));
        ids.iter().for_each(|&id| handles[id as usize] = spawn(&mut pool, id));
        pool[handles[ids[0] as usize]].digest()
    };
    (name, Box::new(move |batches| batches.iter().map(&mut churn).sum()))
}

fn from_prefabs<O: Object + FromTemplate>(live: usize) -> Contestant<'static, Vec<Vec<u32>>> {
    let mut pool = Pool::<O>::new();
    let prefabs = [(); PREFABS].map(|()| pool.add_prefab(Prefab::new(O::new(0, 0))).unwrap());
    churner(O::LAYOUT, pool, live, move |pool, id| {
        pool.spawn_from(prefabs[id as usize % PREFABS], |it| it.body().fill(id, 0))
    })
}

fn rows<O: Object<InPlace: FromTemplate> + FromTemplate>(
    tables: &mut Tables,
    sizes: &[usize],
    least: f64,
) {
    for &live in sizes {
        let contestants = vec![
            from_prefabs::<O>(live),
            from_prefabs::<O::InPlace>(live),
            churner("packed, with no prefabs", Pool::<O>::new(), live, |pool, id| {
                pool.spawn(|it| it.fill(id, 0))
            }),
        ];
        let times = race_churn(live, contestants);
        let goals = [(Against::Fastest, [Some(least), None])];
        let goals = at_headline_size(live, &goals);
        tables.row(&format!("Prefab churn, {}", O::NAME), Some(live), &times, goals);
    }
}

pub(crate) fn churn(tables: &mut Tables, sizes: &[usize]) {
    tables.section("Churn of four prefabs: one release and one spawn");
    rows::<Owning>(tables, sizes, 0.5);
    rows::<Plain>(tables, sizes, 0.65);
}
