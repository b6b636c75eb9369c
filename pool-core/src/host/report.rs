//! A table of every pool's stats.

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::{array, fmt, iter};

use crate::config::{PoolConfig, RegistryConfig};
use crate::handle::name::ShortName;
use crate::object::survey::{RebuiltField, rebuilt_fields};
use crate::pool::raw::RawPool;
use crate::pool::stats::Stats;

/// The stats of every pool in a registry or another host. It displays as a table:
///
/// ```text
/// pool    live  idle  peak  created  dropped  spawned  misses  rejected  suggested prewarm
/// Bullet   310   202   512      512        0     9140     256         0                512
/// ```
///
/// If any pool is watched, a column `waiting` follows `idle`. Lines after the table name each pool
/// that is not being drained, and each [field that every release rebuilds](Self::rebuilt_fields).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report {
    rows: Vec<ReportRow>,
    rebuilt_fields: Vec<RebuiltField>,
}

/// One pool in a [`Report`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReportRow {
    /// The pooled type, as [`core::any::type_name`] gives it.
    pub type_name: &'static str,
    /// The pool's counts.
    pub stats: Stats,
    /// The `prewarm` that would have covered the peak so far, as far as the pool's limits allow. It
    /// includes the objects that wait to be drained, but is capped if the pool `is_undrained`. It
    /// leaves out the objects of prefabs, which have a `prewarm` of their own.
    pub suggested_prewarm: usize,
    /// Whether the pool is watched and the game seems never to drain it, judging by how many
    /// objects are waiting. The suggested `prewarm` then leaves out that backlog.
    pub is_undrained: bool,
    pub(crate) given_name: Option<&'static str>,
    pub(crate) can_prewarm: bool,
    pub(crate) is_watched: bool,
}

impl ReportRow {
    pub(crate) fn of(pool: &RawPool) -> Self {
        let name = pool.pooled().name;
        Self {
            type_name: name.type_name,
            stats: pool.stats(),
            suggested_prewarm: pool.suggested_prewarm(),
            is_undrained: pool.is_undrained(),
            given_name: name.given,
            can_prewarm: pool.can_prewarm(),
            is_watched: pool.settings.watched,
        }
    }

    /// The pooled type's name without module paths.
    #[must_use]
    pub fn short_name(&self) -> String {
        ShortName(self.type_name).to_string()
    }

    /// The pool's name: the one in `#[pool(name = "..")]`, or else the [short
    /// name](Self::short_name).
    #[must_use]
    pub fn name(&self) -> String {
        self.given_name.map_or_else(|| self.short_name(), String::from)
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
    pub(crate) fn add(&mut self, pool: &RawPool) {
        self.rows.push(ReportRow::of(pool));
        for field in rebuilt_fields(pool.pooled().surveyor) {
            // Several pooled types may contain the same nested type. List its fields only once.
            if !self.rebuilt_fields.contains(&field) {
                self.rebuilt_fields.push(field);
            }
        }
    }

    /// The fields that have no `#[reset(..)]` attribute and that each release replaces, which frees
    /// their buffers instead of reusing them. They may be in a pooled type, or in a type nested in
    /// one. If you intend that, mark the field `#[reset(default)]` to take it off the list.
    #[must_use]
    pub fn rebuilt_fields(&self) -> &[RebuiltField] {
        &self.rebuilt_fields
    }

    /// A row for each pool, in the host's order. In a registry, that is the order in which the
    /// pools were registered.
    #[must_use]
    pub fn rows(&self) -> &[ReportRow] {
        &self.rows
    }

    /// A config with the [suggested `prewarm`](ReportRow::suggested_prewarm) of each pool that has
    /// a factory. Apply it in the next run, to prewarm for the peaks of this one.
    #[must_use]
    pub fn suggested_config(&self) -> RegistryConfig {
        let rows = self.rows.iter().filter(|row| row.can_prewarm);
        let entry =
            |row: &ReportRow| (self.label(row), PoolConfig::new().prewarm(row.suggested_prewarm));
        RegistryConfig { pools: rows.map(entry).collect() }
    }

    /// The pool's name, or its type's full name if another pool has the same name.
    fn label(&self, row: &ReportRow) -> String {
        let name = row.name();
        let namesakes = self.rows.iter().filter(|other| other.name() == name).count();
        if namesakes > 1 { row.type_name.into() } else { name }
    }

    fn cells(&self, row: &ReportRow) -> [String; COLUMNS] {
        let stats = &row.stats;
        let cells: [&dyn fmt::Display; COLUMNS] = [
            &self.label(row),
            &stats.live,
            &stats.idle,
            &stats.waiting,
            &stats.peak_live,
            &stats.created,
            &stats.dropped,
            &stats.spawned,
            &stats.misses,
            &stats.rejected,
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
        for row in self.rows.iter().filter(|row| row.is_undrained) {
            write!(
                f,
                "\n`{}` is not drained: {} objects wait; call `drain_released` every frame, or remove `watched`",
                self.label(row),
                row.stats.waiting
            )?;
        }
        self.rebuilt_fields.iter().try_for_each(|field| write!(f, "\n{field}"))
    }
}
