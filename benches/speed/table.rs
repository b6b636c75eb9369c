//! Printing results as Markdown, a row at a time, and keeping those that have a target.

use crate::race::Times;

/// A target: the least ratio against the named peer, or else against the fastest one.
pub(crate) type Target = (Option<&'static str>, f64);

pub(crate) struct Headline {
    pub(crate) work: String,
    pub(crate) peer: &'static str,
    pub(crate) ratio: f64,
    target: f64,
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

    pub(crate) fn row(
        &mut self,
        work: &str,
        live: Option<usize>,
        times: &Times,
        targets: &[Target],
    ) {
        let ratios = times.ratios();
        let peers: Vec<_> = ratios.iter().map(|&(peer, _)| peer).collect();
        if peers != self.peers {
            heading(&[&["Work", "Ours"], &peers[..]].concat());
            self.peers = peers;
        }
        let size = live.map(|live| format!(", {}", thousands(live))).unwrap_or_default();
        let cells: Vec<_> = ratios.iter().map(|(_, ratio)| format!("{ratio:.2}")).collect();
        println!("| {work}{size} | {} | {} |", time(times.medians()[0].1), cells.join(" | "));

        for &(against, target) in
            targets.iter().filter(|_| live.is_none_or(|it| it == crate::TARGET_SIZE))
        {
            let rivals = ratios.iter().filter(|&&(peer, _)| against.is_none_or(|it| it == peer));
            let &(peer, ratio) = rivals.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
            self.headlines.push(Headline { work: work.to_owned(), peer, ratio, target });
        }
    }

    pub(crate) fn print_targets(&mut self) {
        self.section("Targets");
        heading(&["Work", "Against", "Ratio", "Target", "Met"]);
        for Headline { work, peer, ratio, target } in &self.headlines {
            let met = if ratio >= target { "yes" } else { "**no**" };
            println!("| {work} | {peer} | {ratio:.2} | {target:.2} | {met} |");
        }
    }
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
