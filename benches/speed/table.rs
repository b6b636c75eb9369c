//! Printing results as Markdown, a row at a time, and keeping the headlines.

use pool_benches::objects::{IN_PLACE, PACKED};
use pool_benches::stores::BY_HAND;

use crate::race::Times;

pub(crate) const HEADLINE_SIZE: usize = 10_000;

pub(crate) const OTHER_LAYOUT: &str = "our other layout";
pub(crate) const OUR_RETAIN: &str = "our packed retain";

/// Whom a row's headline compares us with.
#[derive(Clone, Copy)]
pub(crate) enum Against {
    Fastest,
    FastestCrate,
    Peer(&'static str),
}

impl Against {
    fn includes(self, peer: &str) -> bool {
        match self {
            Self::Fastest => peer != OTHER_LAYOUT,
            Self::FastestCrate => ![BY_HAND, OTHER_LAYOUT, OUR_RETAIN].contains(&peer),
            Self::Peer(name) => peer == name,
        }
    }
}

/// A ratio for the summary and the chart, and the least that we aim for, packed and in place.
pub(crate) type Goal = (Against, [Option<f64>; 2]);

pub(crate) const NO_TARGET: [Option<f64>; 2] = [None, None];

pub(crate) struct Headline {
    pub(crate) work: String,
    pub(crate) peer: &'static str,
    pub(crate) ratio: f64,
    target: Option<f64>,
}

#[derive(Default)]
pub(crate) struct Tables {
    peers: Vec<&'static str>,
    pub(crate) headlines: Vec<Headline>,
}

impl Tables {
    pub(crate) fn section(&mut self, title: &str) {
        println!("\n### {title}");
        self.peers.clear();
    }

    /// Ours is the first contestant, or the first two if they are our layouts. Each then has a line.
    pub(crate) fn row(&mut self, work: &str, live: Option<usize>, times: &Times, goals: &[Goal]) {
        if let [(PACKED, _), (IN_PLACE, _), ..] = times.medians()[..] {
            self.line(&format!("{work}, {PACKED}"), live, times, 0, goals);
            self.line(&format!("{work}, {IN_PLACE}"), live, times, 1, goals);
        } else {
            self.line(work, live, times, 0, goals);
        }
    }

    fn line(
        &mut self,
        work: &str,
        live: Option<usize>,
        times: &Times,
        ours: usize,
        goals: &[Goal],
    ) {
        let mut ratios = times.ratios(ours);
        if [PACKED, IN_PLACE].contains(&ratios[0].0) {
            ratios[0].0 = OTHER_LAYOUT;
        }
        let peers: Vec<_> = ratios.iter().map(|&(peer, _)| peer).collect();
        if peers != self.peers {
            heading(&[&["Work", "Ours"], &peers[..]].concat());
            self.peers = peers;
        }
        let size = live.map(|live| format!(", {}", thousands(live))).unwrap_or_default();
        let cells: Vec<_> = ratios.iter().map(|(_, ratio)| format!("{ratio:.2}")).collect();
        println!("| {work}{size} | {} | {} |", time(times.medians()[ours].1), cells.join(" | "));

        for &(against, targets) in goals {
            let target = targets[ours];
            let rivals = ratios.iter().filter(|(peer, _)| against.includes(peer));
            let &(peer, ratio) = rivals.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
            let size = if live == Some(HEADLINE_SIZE) { "" } else { &size };
            self.headlines.push(Headline { work: format!("{work}{size}"), peer, ratio, target });
        }
    }

    pub(crate) fn print_headlines(&mut self) {
        self.section("Headlines");
        heading(&["Work", "Against", "Ratio", "Target"]);
        for Headline { work, peer, ratio, target } in &self.headlines {
            let verdict = |least| if *ratio >= least { "met" } else { "**missed**" };
            let target = target.map(|least| format!("{least:.2}, {}", verdict(least)));
            println!("| {work} | {peer} | {ratio:.2} | {} |", target.unwrap_or_default());
        }
    }
}

/// The goals, if this is the size that headlines are about.
pub(crate) fn at_headline_size(live: usize, goals: &[Goal]) -> &[Goal] {
    if live == HEADLINE_SIZE { goals } else { &[] }
}

pub(crate) fn heading(columns: &[&str]) {
    println!("\n| {} |\n|---|{}", columns.join(" | "), "--:|".repeat(columns.len() - 1));
}

pub(crate) fn time(nanos: f64) -> String {
    match nanos {
        ..1e3 => format!("{nanos:.1} ns"),
        ..1e6 => format!("{:.1} µs", nanos / 1e3),
        _ => format!("{:.2} ms", nanos / 1e6),
    }
}

fn thousands(count: usize) -> String {
    match count {
        ..1000 => count.to_string(),
        _ => format!("{},{:03}", thousands(count / 1000), count % 1000),
    }
}
