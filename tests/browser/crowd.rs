//! A game for the browser tests: 100 pools, a million objects in one, and markup in a field. It listens
//! at its argument, and does what each line of its input says: `stop`, `freeze` or `play`.

use std::fmt::Debug;
use std::sync::mpsc;
use std::time::Duration;
use std::{env, io, thread};

use pool_core::{Poolable, Prefab, Registry};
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

fn main() -> io::Result<()> {
    let mut pools = Registry::new();
    let sign = Prefab::new(Sign { text: MARKUP.into(), dust: Vec::new() }).named(MARKUP).prewarm(1);
    let sign = pools.pool().add_prefab(sign).map_err(io::Error::other)?;
    let dust = pools.spawn::<Dust>(|_| {});
    pools.spawn_from(sign, |sign| sign.dust.push(dust));
    pools.spawn_many::<Dust>(999_999, |_, _| {});
    let waves = waves!(0 1 2 3 4 5 6 7 8 9);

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
        if order == "play" {
            waves.as_flattened()[2..].iter().for_each(|spawn| spawn(&mut pools));
            pools.tick(FRAME);
        }
        if order != "stop" {
            inspector.frame(&mut pools);
        }
    }
}
