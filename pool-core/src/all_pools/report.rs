//! A table of every pool's stats.

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::{array, fmt, iter};

use crate::Stats;
use crate::type_name::ShortName;

/// The stats of every pool in a registry. It displays as a table:
///
/// ```text
/// pool    live  idle  peak  created  dropped  spawned  misses  rejected  suggested prewarm
/// Bullet   310   202   512      512        0     9140     256         0                512
/// ```
///
/// If any pool is watched, a column `waiting` follows `idle`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report {
    rows: Vec<ReportRow>,
}

/// One pool in a [`Report`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReportRow {
    /// The pooled type, as [`core::any::type_name`] gives it.
    pub type_name: &'static str,
    /// The pool's counts.
    pub stats: Stats,
    /// The `prewarm` that covers the peak so far, as far as `max_idle` allows. It leaves out the
    /// objects of prefabs, which have a `prewarm` of their own.
    pub suggested_prewarm: usize,
    pub(crate) is_watched: bool,
}

impl ReportRow {
    /// The pooled type's name without module paths.
    #[must_use]
    pub fn short_name(&self) -> String {
        ShortName(self.type_name).to_string()
    }
}

const COLUMNS: usize = 11;
const WAITING: usize = 3;
const HEADINGS: [&str; COLUMNS] = [
    "pool",
    "live",
    "idle",
    "waiting",
    "peak",
    "created",
    "dropped",
    "spawned",
    "misses",
    "rejected",
    "suggested prewarm",
];

impl Report {
    pub(crate) fn new(rows: Vec<ReportRow>) -> Self {
        Self { rows }
    }

    /// A row for each pool, in the order they were registered.
    #[must_use]
    pub fn rows(&self) -> &[ReportRow] {
        &self.rows
    }

    fn cells(&self, row: &ReportRow) -> [String; COLUMNS] {
        let short = row.short_name();
        let namesakes = self.rows.iter().filter(|other| other.short_name() == short).count();
        let Stats {
            live,
            idle,
            waiting,
            peak_live,
            created,
            dropped,
            spawned,
            misses,
            rejected,
            ..
        } = &row.stats;
        let cells: [&dyn fmt::Display; COLUMNS] = [
            if namesakes > 1 { &row.type_name } else { &short },
            live,
            idle,
            waiting,
            peak_live,
            created,
            dropped,
            spawned,
            misses,
            rejected,
            &row.suggested_prewarm,
        ];
        cells.map(ToString::to_string)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = self.rows.iter().map(|row| self.cells(row));
        let lines: Vec<_> = iter::once(HEADINGS.map(String::from)).chain(rows).collect();
        let widths: [usize; COLUMNS] = array::from_fn(|column| {
            lines.iter().map(|line| line[column].chars().count()).fold(0, usize::max)
        });

        let shows_waiting = self.rows.iter().any(|row| row.is_watched);
        for (index, line) in lines.iter().enumerate() {
            let separator = if index == 0 { "" } else { "\n" };
            write!(f, "{separator}{:<1$}", line[0], widths[0])?;
            for column in (1..COLUMNS).filter(|&column| shows_waiting || column != WAITING) {
                write!(f, "  {:>1$}", line[column], widths[column])?;
            }
        }
        Ok(())
    }
}
