//! A game for the browser tests, with what the shooter cannot show. It listens at its first
//! argument, and the second names a scene:
//!
//! - `crowd` has 100 pools, an owner of a million objects, and markup in a field.
//! - `odd` has long names, a `Debug` that panics, and pools that are not drained or not ticked.
//! - `empty` has no pools.
//!
//! It does what each line of its input says: `stop`, `freeze`, `play` or `clear`.

use std::fmt::{self, Debug};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, io, thread};

use pool_core::{Host, Pool, Poolable, Prefab, Registry};
use pool_inspect::Inspector;

const FRAME: Duration = Duration::from_millis(20);
const MARKUP: &str = "<script>window.ran = 1</script><img src=x onerror='window.ran = 1'>";

#[derive(Poolable, Clone, Debug)]
#[pool(prefab, implements(Debug), name = "<b>Sign</b>")]
struct Sign {
    text: String,
    #[pool(owns)]
    dust: Vec<DustHandle>,
}

#[derive(Poolable)]
#[pool(in_place, prewarm = 1_000_000)]
struct Dust;

#[derive(Poolable)]
#[pool(lifetime = 1, prewarm = 60)]
struct Wave<const TENS: u8, const ONES: u8>;

macro_rules! waves {
    ($($tens:literal)*) => { [$(waves!(@$tens: 0 1 2 3 4 5 6 7 8 9)),*] };
    (@$tens:literal: $($ones:literal)*) => {
        [$((|pools| _ = pools.spawn::<Wave<$tens, $ones>>(|_| {})) as fn(&mut Registry)),*]
    };
}

#[derive(Poolable, Clone, Debug)]
#[pool(prefab, implements(Debug))]
struct AncientClockworkSiegeEngineOfTheNorthernWastesWithRotatingTurretsAndAVeryLongName {
    motto: String,
}
type Engine = AncientClockworkSiegeEngineOfTheNorthernWastesWithRotatingTurretsAndAVeryLongName;

#[derive(Poolable)]
#[pool(implements(Debug), prewarm = 1)]
struct Cursed;

impl Debug for Cursed {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        panic!("this `Debug` is meant to panic")
    }
}

#[derive(Poolable)]
#[pool(watched)]
struct Undrained;

#[derive(Poolable)]
#[pool(lifetime = 1, prewarm = 1)]
struct Unticked;

#[derive(Default, Host)]
struct Odd {
    engines: Pool<Engine>,
    cursed: Pool<Cursed>,
    undrained: Pool<Undrained>,
    unticked: Pool<Unticked>,
}

fn main() -> io::Result<()> {
    match env::args().nth(2).as_deref() {
        Some("empty") => play(Registry::new(), |_| {}),
        Some("odd") => play_odd(),
        _ => play_crowd(),
    }
}

fn play_crowd() -> io::Result<()> {
    let mut pools = Registry::new();
    let sign = Prefab::new(Sign { text: MARKUP.into(), dust: Vec::new() }).named(MARKUP).prewarm(2);
    let sign = pools.pool().add_prefab(sign).map_err(io::Error::other)?;
    for children in [1, 999_999] {
        let dust = (0..children).map(|_| pools.spawn::<Dust>(|_| {})).collect();
        pools.spawn_from(sign, |sign| sign.dust = dust);
    }
    let waves = waves!(0 1 2 3 4 5 6 7 8 9);
    play(pools, |pools| {
        waves.as_flattened()[2..].iter().for_each(|spawn| spawn(pools));
        pools.tick(FRAME);
    })
}

fn play_odd() -> io::Result<()> {
    let mut odd = Odd::default();
    odd.trace(true);
    let engine = Prefab::new(Engine { motto: "onward".repeat(40) }).named("siege_".repeat(30));
    let engine = odd.engines.add_prefab(engine).map_err(io::Error::other)?;
    (0..40).for_each(|_| _ = odd.engines.spawn_from(engine, |_| {}));
    odd.cursed.spawn(|_| {});
    odd.unticked.spawn(|_| {});
    play(odd, |odd| {
        let handle = odd.undrained.spawn(|_| {});
        odd.undrained.release(handle);
        odd.engines.tick(FRAME);
    })
}

fn play<H: Host>(mut pools: H, mut step: impl FnMut(&mut H)) -> io::Result<()> {
    let mut inspector = Inspector::serve(env::args().nth(1).unwrap_or_default())?;
    println!("{}", inspector.url());
    let (sender, orders) = mpsc::channel();
    thread::spawn(move || {
        io::stdin().lines().map_while(Result::ok).try_for_each(|it| sender.send(it))
    });
    let mut order = String::from("play");
    loop {
        thread::sleep(FRAME);
        order = orders.try_recv().unwrap_or(order);
        match &*order {
            "stop" => continue,
            "freeze" => {}
            "clear" => {
                pools.release_all();
                order = "play".into();
            }
            _ => step(&mut pools),
        }
        inspector.frame(&mut pools);
    }
}
