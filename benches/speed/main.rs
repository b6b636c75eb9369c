//! Speed beside the peers. Arguments choose the sections and sizes: `-- churn lease 10000`.

mod batches;
#[cfg(feature = "bevy")]
mod bevy;
mod chart;
mod families;
mod keyed;
mod loops;
mod many_pools;
mod prefabs;
mod race;
mod recyclers;
mod scaling;
mod snapshots;
mod stores;
mod table;
mod timers;
mod world;

use std::path::Path;

use table::Tables;

const SIZES: [usize; 4] = [1000, 10_000, 100_000, 1_000_000];

#[cfg(feature = "mimalloc")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

type Section = fn(&mut Tables, &[usize]);

const SECTIONS: &[(&str, Section)] = &[
    ("steady", stores::steady_frames),
    ("frame", stores::frames),
    ("churn", stores::churn),
    ("prefab", prefabs::churn),
    ("families", families::all),
    ("lookup", stores::look_ups),
    ("iterate", stores::iteration),
    ("timers", timers::frames),
    ("world", world::all),
    ("snapshot", snapshots::all),
    ("batch", batches::all),
    #[cfg(feature = "bevy")]
    ("bevy", bevy::frames),
    ("registry", keyed::registries),
    ("loops", loops::all),
    ("pools", many_pools::all),
    ("tracing", stores::tracing),
    ("lease", recyclers::leases),
    ("hitches", stores::hitches),
    ("growth", scaling::growth),
    ("cores", scaling::cores),
];

fn main() {
    let arguments = std::env::args().skip(1).filter(|argument| argument != "--bench");
    let (sizes, names): (Vec<_>, Vec<_>) = arguments.partition(|it| it.parse::<usize>().is_ok());
    let sizes: Vec<usize> = sizes.iter().flat_map(|size| size.parse()).collect();
    let known: Vec<_> = SECTIONS.iter().map(|&(name, _)| name).collect();
    if names.iter().any(|name| !known.contains(&name.as_str()))
        || sizes.iter().any(|&size| size < 100)
    {
        eprintln!("give sizes of 100 or more, and any of these sections: {}", known.join(" "));
        std::process::exit(2);
    }

    println!("A figure is the peer's time divided by ours: above 1, pool-core is faster.");
    let mut tables = Tables::default();
    for (index, &(name, run)) in SECTIONS.iter().enumerate() {
        if names.is_empty() || names.iter().any(|wanted| wanted == name) {
            eprintln!("[{}/{}] {name}", index + 1, SECTIONS.len());
            run(&mut tables, if sizes.is_empty() { &SIZES } else { &sizes });
        }
    }
    tables.print_headlines();

    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("speed.svg");
    std::fs::write(&path, chart::draw(&tables.headlines)).expect("the chart can be written");
    eprintln!("chart: {}", path.display());
}
