//! Loading prefab files into a host's pools.

use alloc::vec::Vec;

use super::Host;
use super::lending::{read, require_pools, write};
use crate::error::RegistryError;
use crate::files::prefabs::PrefabFile;
use crate::files::prefabs::keys_set::Named;
use crate::files::prefabs::plan::{ChildList, Member, Plan};
use crate::files::prefabs::set::{PrefabSet, members_of};
use crate::handle::Handle;
use crate::handle::pool_type::PoolKey;
use crate::pool::prefab::Child;
use crate::pool::prefab::source::Source;

/// Loads all the prefabs, or none. `create_pools` creates the missing pools of the set `S`, and is
/// called once the files have been checked. If it is `None`, a type in the set that has no pool is
/// an error.
#[track_caller]
pub(crate) fn load<H: Host, S: PrefabSet>(
    host: &mut H,
    files: &[PrefabFile<S>],
    create_pools: Option<fn(&mut H)>,
) -> Result<(), RegistryError> {
    let members = members_of::<S>();
    if create_pools.is_none() {
        require_pools(host, members.iter().map(Member::key))?;
    }
    let outlines: Vec<_> = files.iter().map(|file| &file.outline).collect();
    let plan = Plan::new(&outlines, &members, &|key, visit| {
        read(host, key, |pool| visit(pool.raw()));
    })?;

    // Building a template runs user code, which may panic. So every template is built before any
    // pool changes.
    let build = |(index, member): (usize, &Member)| {
        let objects: Vec<_> =
            files.iter().map(|file| S::objects_of(&file.objects, index)).collect();
        (member.build)(&plan, &objects)
    };
    let installs: Vec<_> = members.iter().enumerate().map(build).collect();

    if let Some(create_pools) = create_pools {
        create_pools(host);
    }
    let mut installed = Vec::new();
    for (member, install) in members.iter().zip(installs) {
        installed
            .push(write(host, member.key(), |pool| install(pool.as_any_mut())).unwrap_or_default());
    }

    // A child can be in any pool, so the children's ids can be looked up only now that every pool
    // has its prefabs.
    let child_lists: Vec<_> =
        plan.child_lists.iter().map(|list| find_children(host, list)).collect();
    for (member, indices) in members.iter().zip(&installed) {
        let planned = &plan.prefabs[plan.range_of((member.pooled)().id)];
        write(host, member.key(), |pool| {
            for (prefab, &index) in planned.iter().zip(indices) {
                pool.raw_mut().catalogue.entry_mut(index).children =
                    prefab.child_list.map(|list| child_lists[list].clone()).unwrap_or_default();
            }
        });
    }

    // Prewarming comes last, because it clones the templates and a user's `Clone` may panic. By now
    // the load is complete, so such a panic cannot leave it half done.
    for (member, indices) in members.iter().zip(&installed) {
        write(host, member.key(), |pool| {
            indices
                .iter()
                .for_each(|&index| pool.raw_mut().prewarm_unless_lazy(Source::Prefab(index)));
        });
    }
    Ok(())
}

fn find_children(host: &impl Host, list: &ChildList) -> Vec<Child> {
    let find = |(child, _): &(Named, _)| {
        let pool = PoolKey::Type(child.pooled);
        let prefab = read(host, pool, |pool| pool.raw().catalogue.find_id(&child.name))??;
        Some(Child { pool, prefab, spawn: child.spawn, handle: Handle::default() })
    };
    list.children.iter().filter_map(find).collect()
}
