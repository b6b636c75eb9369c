//! What pooled types cost to compile. Arguments choose the sections: `-- lines build check`.
//!
//! The count of lines is exact, so exceeding a limit there is a failure.

mod package;
mod programs;

use std::process::ExitCode;

use package::Package;
use programs::{Usage, derives, game};

const ROUNDS: usize = 5;

/// Prints a table, and returns whether it is within its limits.
type Section = fn() -> bool;

const SECTIONS: [(&str, Section); 3] = [("lines", lines), ("build", build), ("check", check)];

fn main() -> ExitCode {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|it| it != "--bench").collect();
    if !wanted.iter().all(|name| SECTIONS.iter().any(|(known, _)| known == name)) {
        eprintln!("give any of these sections: {}", SECTIONS.map(|(name, _)| name).join(" "));
        return ExitCode::from(2);
    }
    let sections =
        SECTIONS.iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|it| it == name));
    let failures = sections.filter(|(_, run)| !run()).count();
    if failures == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn lines() -> bool {
    const TYPES: usize = 10;
    println!("\n### Lines of LLVM IR for each type, in a program of {TYPES}\n");
    println!("| Used through | Packed | In place | Limit |\n|---|--:|--:|--:|");
    let mut is_within_limits = true;
    for (usage, limit) in [
        (Usage::Pool, Some(8520)),
        (Usage::Registry, Some(9960)),
        (Usage::Rollback, Some(17_250)),
        (Usage::Discover, Some(13_720)),
        (Usage::Hecs, None),
        (Usage::SlotMap, None),
    ] {
        let package = Package::new(&format!("{usage:?}"), &usage.dependency());
        let per_type = |is_in_place| package.lines_of_ir(&game(usage, is_in_place, TYPES)) / TYPES;
        let Some(limit) = limit else {
            println!("| {usage} | {} | | |", per_type(false));
            continue;
        };
        let [packed, in_place] = [false, true].map(per_type);
        let is_over = packed.max(in_place) > limit;
        let verdict = if is_over { ", **exceeded**" } else { "" };
        println!("| {usage} | {packed} | {in_place} | {limit}{verdict} |");
        is_within_limits &= !is_over;
    }
    is_within_limits
}

fn build() -> bool {
    const TYPES: usize = 20;
    let usages = [
        (Usage::Hecs, false),
        (Usage::Pool, false),
        (Usage::Registry, false),
        (Usage::Registry, true),
        (Usage::SlotMap, false),
    ];
    let programs = usages.map(|(usage, is_in_place)| {
        (Package::new(&format!("{usage:?}"), &usage.dependency()), game(usage, is_in_place, TYPES))
    });
    let rounds = rounds(|| {
        programs.each_ref().map(|(it, source)| it.cpu_time(&["build", "--release"], source))
    });

    println!("\n### CPU time of an optimised build of {TYPES} types\n");
    println!("| Used through | Time | Over hecs's |\n|---|--:|--:|");
    for (index, (usage, is_in_place)) in usages.into_iter().enumerate() {
        let layout = if is_in_place { ", in place" } else { "" };
        let time = median(rounds.iter().map(|round| round[index]));
        let ratio = median(rounds.iter().map(|round| round[index] / round[0]));
        println!("| {usage}{layout} | {time:.2} s | {ratio:.2} |");
    }
    true
}

fn check() -> bool {
    const STRUCTS: usize = 200;
    let serde = r#"serde = { version = "1", features = ["derive"] }"#;
    let programs = [
        (Package::new("Pool", &Usage::Pool.dependency()), derives("pool_core::Poolable", STRUCTS)),
        (Package::new("Serde", serde), derives("serde::Serialize", STRUCTS)),
    ];
    let rounds = rounds(|| programs.each_ref().map(|(it, source)| it.cpu_time(&["check"], source)));

    println!("\n### The derive alone\n\n| Work | Ours | serde::Serialize |\n|---|--:|--:|");
    println!(
        "| `cargo check` of {STRUCTS} derives of ten fields | {:.2} s | {:.2} |",
        median(rounds.iter().map(|[ours, _]| *ours)),
        median(rounds.iter().map(|[ours, serde]| serde / ours)),
    );
    true
}

/// The first round builds the dependencies, and is left out.
fn rounds<R>(mut round: impl FnMut() -> R) -> Vec<R> {
    round();
    (0..ROUNDS).map(|_| round()).collect()
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
