//! Publishing each pool's stats as Bevy diagnostics.

use bevy_diagnostic::{Diagnostic, DiagnosticMeasurement, DiagnosticPath, DiagnosticsStore};
use bevy_ecs::prelude::*;
use bevy_platform::time::Instant;
use pool_core::{ReportRow, Stats};

type Measure = fn(&Stats) -> f64;

const MEASURES: [(&str, Measure); 5] = [
    ("live", |stats| stats.live as f64),
    ("idle", |stats| stats.idle as f64),
    ("waiting", |stats| stats.waiting as f64),
    ("misses", |stats| stats.misses as f64),
    ("rejected", |stats| stats.rejected as f64),
];

/// One pool's diagnostic paths, one for each of the [`MEASURES`].
#[derive(Clone)]
pub(crate) struct PoolDiagnostics([DiagnosticPath; MEASURES.len()]);

impl PoolDiagnostics {
    pub(crate) fn register(world: &mut World, pool: &ReportRow) -> Self {
        let paths = |name: &str| {
            MEASURES.map(|(measure, _)| DiagnosticPath::from_components(["pools", name, measure]))
        };
        let mut store = world.get_resource_or_init::<DiagnosticsStore>();
        let short = paths(&pool.name().replace('/', "_"));
        let paths = if store.get(&short[0]).is_none() { short } else { paths(pool.type_name) };
        paths.iter().for_each(|path| store.add(Diagnostic::new(path.clone())));
        Self(paths)
    }

    /// Records the pool's stats. This writes to the store directly, because `Diagnostics` would
    /// clone each path in every frame.
    pub(crate) fn publish(&self, world: &mut World, stats: &Stats) {
        let Some(mut store) = world.get_resource_mut::<DiagnosticsStore>() else { return };
        let time = Instant::now();
        for (path, (_, measure)) in self.0.iter().zip(MEASURES) {
            if let Some(diagnostic) = store.get_mut(path).filter(|it| it.is_enabled) {
                diagnostic.add_measurement(DiagnosticMeasurement { time, value: measure(stats) });
            }
        }
    }
}
