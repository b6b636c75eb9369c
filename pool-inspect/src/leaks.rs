//! The search for leaks. It finds what `Host::leaks` does, but can be spread over many frames.

use std::any::TypeId;
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::panic::Location;
use std::ptr;
use std::time::Duration;

use pool_core::__private::PoolView;
use pool_core::ReportRow;
use serde_json::{Value, json};

use crate::task::{Frame, Progress, SLOTS_PER_STEP, Task};

const MOST_LINES: usize = 200;

/// The old objects that one line has spawned in one pool.
struct Group {
    pool: ReportRow,
    site: &'static Location<'static>,
    count: usize,
    oldest: Duration,
}

/// The groups by pool and by the address of their `Location`, which is quick to compare.
type Groups = HashMap<(TypeId, usize), Group>;

pub(crate) struct LeakSearch {
    older_than: Duration,
    groups: Groups,
    progress: Progress,
}

impl LeakSearch {
    pub(crate) fn new(older_than: Duration) -> Self {
        Self { older_than, groups: Groups::new(), progress: Progress::default() }
    }
}

impl Task for LeakSearch {
    fn advance(&mut self, frame: &mut Frame<'_>) -> bool {
        self.progress.advance(frame, |pool, _, first_slot| {
            let end = pool.traced_slots().min(first_slot + SLOTS_PER_STEP);
            let origins = pool.live_in(first_slot..end).filter_map(|it| pool.origin_if_untimed(it));
            let mut old = origins.filter(|it| it.age >= self.older_than).peekable();
            // Neighbours often come from one line, so a run of them needs only one look-up.
            while let Some(site) = old.peek().map(|it| it.site) {
                let group = group_of(&mut self.groups, pool, site);
                while let Some(origin) = old.next_if(|it| ptr::eq(it.site, site)) {
                    group.count += 1;
                    group.oldest = group.oldest.max(origin.age);
                }
            }
            (end < pool.traced_slots()).then_some(end)
        })
    }

    fn into_json(self: Box<Self>) -> Value {
        // One line may have several `Location`s, so merge their groups.
        let mut by_line = BTreeMap::new();
        for ((pool, _), group) in self.groups {
            let key = (group.site.file(), group.site.line(), pool);
            let merged = by_line.entry(key).or_insert(Group { count: 0, ..group });
            merged.site = merged.site.min(group.site);
            merged.count += group.count;
            merged.oldest = merged.oldest.max(group.oldest);
        }
        let mut groups: Vec<_> = by_line.into_values().collect();
        groups.sort_by_key(|it| Reverse(it.count));
        let lines = groups.iter().take(MOST_LINES).map(|it| {
            json!({
                "pool": it.pool.name(),
                "site": it.site.to_string(),
                "count": it.count,
                "oldest": it.oldest.as_secs_f64(),
            })
        });
        json!({ "older_than": self.older_than.as_secs(), "lines": lines.collect::<Value>() })
    }
}

fn group_of<'a>(
    groups: &'a mut Groups,
    pool: PoolView<'_>,
    site: &'static Location<'static>,
) -> &'a mut Group {
    let new = || Group { pool: pool.row(), site, count: 0, oldest: Duration::ZERO };
    groups.entry((pool.id(), ptr::from_ref(site).addr())).or_insert_with(new)
}
