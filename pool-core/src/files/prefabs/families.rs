//! Checking that each prefab's family can be spawned: that it has no cycle, is not too large, and
//! fits within the `max_live` of each prefab and pool that it uses. A *family* is the prefab's own
//! object and all its descendants.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use alloc::{format, vec};
use core::any::TypeId;

use super::keys_set::Named;
use super::plan::{Checked, Lend, Member, Plan, read};
use crate::handle::pool_type::PoolKey;
use crate::settings::Settings;

const MOST_LEVELS: usize = 32;
const LARGEST_FAMILY: usize = 10_000;

/// The size of the family that one spawn of a prefab creates. Both numbers count the prefab's own
/// object.
#[derive(Clone, Copy)]
struct Size {
    levels: usize,
    objects: usize,
}

impl Size {
    const CHILDLESS: Self = Self { levels: 1, objects: 1 };
}

/// A `max_live` that a child counts toward.
#[derive(Clone, Copy)]
struct Limit<'a> {
    child: &'a Named,
    is_of_pool: bool,
    max_live: usize,
}

/// The `max_live` limits that one list of children, and their descendants, count toward.
#[derive(Default)]
struct Demand<'a> {
    /// An entry for each `max_live` that applies to each child, so a limit can appear many times.
    limits: Vec<Limit<'a>>,
    /// The children's own lists of children, as indices into `Plan::child_lists`. A list is left
    /// out if no `max_live` applies to anything in it or below it.
    lists: Vec<usize>,
}

impl Plan<'_> {
    pub(super) fn check_families(&self, members: &[Member], pools: Lend<'_>) -> Checked {
        let (mut sizes, mut path) = (vec![None; self.prefabs.len()], Vec::new());
        for index in 0..sizes.len() {
            self.measure(index, &mut path, &mut sizes)?;
        }
        self.check_limits(members, pools)
    }

    /// Measures a prefab's family, and fails if the family has a cycle or is too deep or too large.
    ///
    /// `path` lists the prefabs whose children led to this one. `sizes` remembers each result, so
    /// each prefab is measured once. A family that doubles at each level therefore costs no more to
    /// check than a simple chain.
    fn measure(
        &self,
        index: usize,
        path: &mut Vec<usize>,
        sizes: &mut [Option<Size>],
    ) -> Checked<Size> {
        let prefab = &self.prefabs[index];
        if path.contains(&index) {
            let cycle = self.cycle(path, index, " has the child ");
            return Err(prefab.error("", format!("this is a cycle: {cycle}; remove one child")));
        }
        if path.len() + sizes[index].map_or(1, |it| it.levels) > MOST_LEVELS {
            let problem = format!(
                "its family is more than {MOST_LEVELS} levels deep; remove some levels of children"
            );
            return Err(self.prefabs[path[0]].error("", problem));
        }
        if let Some(size) = sizes[index] {
            return Ok(size);
        }
        let mut size = Size::CHILDLESS;
        path.push(index);
        for &(_, child) in self.children_of(prefab) {
            let own = child.map_or(Ok(Size::CHILDLESS), |it| self.measure(it, path, sizes))?;
            size.levels = size.levels.max(own.levels + 1);
            size.objects += own.objects;
        }
        path.pop();
        sizes[index] = Some(size);
        if size.objects > LARGEST_FAMILY {
            let problem = "its family has more than 10,000 objects; remove some children";
            return Err(prefab.error("", problem));
        }
        Ok(size)
    }

    /// Fails if one spawn of a prefab needs more objects of a prefab, or of a pool, than may be
    /// live at once. A prefab whose own `max_live` is 0 has been switched off, and is not checked.
    fn check_limits(&self, members: &[Member], pools: Lend<'_>) -> Checked {
        let mut demands: Vec<_> = self.child_lists.iter().map(|_| None).collect();
        let mut is_checked = vec![false; demands.len()];
        for prefab in self.prefabs.iter().filter(|it| it.draft().max_live != Some(Some(0))) {
            let Some(list) = prefab.child_list.filter(|&it| !is_checked[it]) else { continue };
            is_checked[list] = true;
            if !self.find_demand(list, &mut demands, members, pools) {
                continue;
            }
            // The prefab's own object takes a place in its pool too.
            let mut needs = BTreeMap::from([(((prefab.pooled)().id, None), 1)]);
            if let Some(Limit { child, is_of_pool, max_live }) =
                exceeded(list, &demands, &mut needs)
            {
                let (pool, name) = ((child.pooled)().name, &child.name);
                let limited = if is_of_pool {
                    format!("the pool `{pool}`")
                } else {
                    format!("`{pool}.{name}`")
                };
                return Err(prefab.error("", format!(
                    "it can never be spawned, because its family needs more objects of {limited} \
                     than the `max_live` of {max_live} allows; raise that, or remove some children"
                )));
            }
        }
        Ok(())
    }

    /// Works out the `Demand` of the list of children at index `list`, and of the lists below it,
    /// and stores each one in `demands`. Returns whether a `max_live` applies to any of those
    /// children or their descendants.
    fn find_demand<'a>(
        &'a self,
        list: usize,
        demands: &mut [Option<Demand<'a>>],
        members: &[Member],
        pools: Lend<'_>,
    ) -> bool {
        if demands[list].is_none() {
            let mut demand = Demand::default();
            for (child, index) in &self.child_lists[list].children {
                demand.limits.extend(self.limits_of(child, *index, members, pools));
                let below = index.and_then(|it| self.prefabs[it].child_list);
                demand
                    .lists
                    .extend(below.filter(|&it| self.find_demand(it, demands, members, pools)));
            }
            demands[list] = Some(demand);
        }
        demands[list].as_ref().is_some_and(|it| !it.limits.is_empty() || !it.lists.is_empty())
    }

    /// The limits of a child's prefab and of its pool. `index` is the prefab's index in the plan,
    /// or `None` if the prefab was added in code. A pool with `when_full = recycle_oldest` makes
    /// room when it is full, so its `max_live` is left out.
    fn limits_of<'a>(
        &self,
        child: &'a Named,
        index: Option<usize>,
        members: &[Member],
        pools: Lend<'_>,
    ) -> impl Iterator<Item = Limit<'a>> + use<'a> {
        let key = PoolKey::Type(child.pooled);
        let of_prefab = match index {
            Some(index) => self.prefabs[index].draft().max_live,
            None => read(pools, key, |pool| {
                pool.catalogue.entry(pool.catalogue.find(&child.name)?).max_live
            }),
        };
        let of_new_pool = || Some((members[self.prefabs[index?].draft().member].settings)());
        let settings: Option<Settings> =
            read(pools, key, |pool| pool.settings).or_else(of_new_pool);
        let of_pool = settings.filter(|it| !it.recycles()).and_then(|it| it.max_live);
        [(false, of_prefab.flatten()), (true, of_pool)].into_iter().filter_map(
            move |(is_of_pool, max_live)| Some(Limit { child, is_of_pool, max_live: max_live? }),
        )
    }
}

/// Adds a list of children and their descendants to `needs`, which counts the objects of each
/// limited pool and prefab. Returns the first limit that is exceeded.
fn exceeded<'a>(
    list: usize,
    demands: &[Option<Demand<'a>>],
    needs: &mut BTreeMap<(TypeId, Option<&'a str>), usize>,
) -> Option<Limit<'a>> {
    let demand = demands[list].as_ref()?;
    for &limit in &demand.limits {
        let prefab = (!limit.is_of_pool).then_some(limit.child.name.as_str());
        let needed = needs.entry(((limit.child.pooled)().id, prefab)).or_default();
        *needed += 1;
        if *needed > limit.max_live {
            return Some(limit);
        }
    }
    demand.lists.iter().find_map(|&below| exceeded(below, demands, needs))
}
