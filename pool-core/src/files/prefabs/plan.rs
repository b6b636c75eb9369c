//! Planning a load: finding each prefab's parent and children, and running every check before any
//! pool changes. A prefab that `extends` another is a *variant*, and the other is its *parent*.

use alloc::boxed::Box;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use alloc::{format, vec};
use core::any::{Any, TypeId};
use core::cell::OnceCell;
use core::fmt::Display;
use core::ops::Range;

use super::keys_set::{KeysSet, Named};
use super::patch::{Definition, Patched, gather};
use super::problem::{KeyPath, MOST_LISTED, suggest};
use super::{Draft, Outline};
use crate::error::RegistryError;
use crate::handle::pool_type::{PoolKey, PoolType};
use crate::pool::raw::RawPool;
use crate::settings::Settings;

/// The most children that the prefabs of one load may have in all, counting inherited ones. A
/// variant can share its parent's list of children in the plan, but in the pool each prefab gets
/// its own copy. So without this limit, a small file with many variants could take gigabytes.
const MOST_CHILDREN: usize = 500_000;

/// A callback that runs the given function on the host's pool with the given key. It does nothing
/// if the host has no such pool.
pub(crate) type Lend<'a> = &'a dyn Fn(PoolKey, &mut dyn FnMut(&RawPool));

pub(super) fn read<R>(pools: Lend<'_>, key: PoolKey, work: impl Fn(&RawPool) -> R) -> Option<R> {
    let mut outcome = None;
    pools(key, &mut |pool| outcome = Some(work(pool)));
    outcome
}

pub(super) type Checked<T = ()> = Result<T, RegistryError>;

/// Puts the prefabs of one type in their pool, and returns their indices there.
pub(super) type Install = Box<dyn FnOnce(&mut dyn Any) -> Vec<usize>>;

/// One type in a `PrefabSet`, described without a type parameter.
pub struct Member {
    pub(crate) pooled: fn() -> PoolType,
    /// Returns the settings that the type's pool will have, for use when the pool does not exist
    /// yet.
    pub(crate) settings: fn() -> Settings,
    /// Builds the type's templates, and returns the function that installs them. The second
    /// argument has, for each file, that file's `Vec` of objects of this type.
    pub(crate) build: fn(&Plan<'_>, &[&dyn Any]) -> Install,
}

impl Member {
    pub(crate) fn key(&self) -> PoolKey {
        PoolKey::Type(self.pooled)
    }
}

pub(crate) struct Plan<'a> {
    /// All the prefabs, sorted by type and then by name, so that the order of the files does not
    /// matter.
    pub(crate) prefabs: Vec<Planned<'a>>,
    /// Indices into `prefabs`, ordered so that each parent comes before its variants.
    pub(crate) order: Vec<usize>,
    /// The range of `prefabs` that each type occupies.
    ranges: Vec<(TypeId, Range<usize>)>,
    /// The lists of children. Most variants share their parent's list.
    pub(crate) child_lists: Vec<ChildList>,
}

pub(crate) struct Planned<'a> {
    pub(super) patched: Patched<'a>,
    pub(super) pooled: fn() -> PoolType,
    pub(crate) parent: Option<usize>,
    /// An index into the plan's `child_lists`. It is `None` until `inherit` has handled this
    /// prefab.
    pub(crate) child_list: Option<usize>,
}

/// The children of one or more prefabs.
pub(crate) struct ChildList {
    /// The index in the plan of the prefab for which this list was made. Any other prefab that has
    /// the list inherits it from that one. Errors in the list are reported on that prefab.
    owner: usize,
    /// The fields that the files set in the prefab at `owner`, or that it inherits. Only the fields
    /// that name children are needed, so other inherited fields may be left out.
    keys_set: KeysSet,
    /// How many children the `keys_set` names.
    len: usize,
    /// Each child, with the index of its prefab in the plan. The index is `None` if the game's code
    /// added that prefab to its pool, so that it is in no file.
    pub(crate) children: Vec<(Named, Option<usize>)>,
}

impl Planned<'_> {
    pub(super) fn draft(&self) -> &Draft {
        &self.patched.draft
    }

    fn path(&self) -> String {
        format!("{}.{}", (self.pooled)().name, self.draft().name())
    }

    pub(super) fn error(&self, key: &str, problem: impl Display) -> RegistryError {
        let (file, path) = (self.patched.file_names(), self.path() + key);
        RegistryError::PrefabFile { file, place: path, problem: problem.to_string() }
    }
}

impl<'a> Plan<'a> {
    pub(crate) fn new(files: &[&'a Outline], members: &[Member], pools: Lend<'_>) -> Checked<Self> {
        let mut plan = Self::gather(files, members)?;
        plan.inherit()?;
        plan.find_children(members, pools)?;
        plan.check_families(members, pools)?;
        for (index, member) in members.iter().enumerate() {
            let checked =
                read(pools, member.key(), |pool| plan.check_pool(index, member, Some(pool)));
            checked.unwrap_or_else(|| plan.check_pool(index, member, None))?;
        }
        Ok(plan)
    }

    fn gather(files: &[&'a Outline], members: &[Member]) -> Checked<Self> {
        for outline in files {
            if let Some(problem) = &outline.problem {
                return Err(problem.clone().in_file(&outline.name));
            }
        }
        let planned = |patched: Patched<'a>| {
            let pooled = members[patched.draft.member].pooled;
            Planned { patched, pooled, parent: None, child_list: None }
        };
        let given_twice = |[earlier, later]: [Definition<'_>; 2]| {
            let pool = (members[later.draft.member].pooled)().name;
            RegistryError::PrefabFile {
                file: later.outline.name.clone(),
                place: format!("{pool}.{}", later.draft.name()),
                problem: format!(
                    "this name is given twice, here and in {}; rename or remove one{}",
                    earlier.outline.name,
                    if earlier.file == later.file {
                        ""
                    } else {
                        ", or load one file with `as_patch`"
                    }
                ),
            }
        };
        let prefabs: Vec<_> =
            gather(files).map_err(given_twice)?.into_iter().map(planned).collect();
        let start_of = |member| prefabs.partition_point(|it| it.draft().member < member);
        let range = |(index, member): (usize, &Member)| {
            ((member.pooled)().id, start_of(index)..start_of(index + 1))
        };
        let ranges = members.iter().enumerate().map(range).collect();
        Ok(Self { prefabs, order: Vec::new(), ranges, child_lists: Vec::new() })
    }

    pub(crate) fn range_of(&self, pooled: TypeId) -> Range<usize> {
        self.ranges.iter().find(|it| it.0 == pooled).map_or(0..0, |it| it.1.clone())
    }

    fn find(&self, pooled: TypeId, name: &str) -> Option<usize> {
        let range = self.range_of(pooled);
        Some(
            range.start
                + self.prefabs[range].binary_search_by_key(&name, |it| it.draft().name()).ok()?,
        )
    }

    fn names_of(&self, pooled: TypeId) -> impl Iterator<Item = &str> {
        self.prefabs[self.range_of(pooled)].iter().map(|it| it.draft().name())
    }

    pub(super) fn children_of(&self, prefab: &Planned<'_>) -> &[(Named, Option<usize>)] {
        prefab.child_list.map_or(&[], |it| &self.child_lists[it].children)
    }

    /// Finds each prefab's parent and list of children, and fills in `order`. It does not recurse,
    /// so a chain of parents may be of any length.
    fn inherit(&mut self) -> Checked {
        let (mut is_reached, mut line) = (vec![false; self.prefabs.len()], Vec::new());
        let mut children = 0;
        for start in 0..self.prefabs.len() {
            let mut next = Some(start);
            while let Some(index) = next.filter(|&it| self.prefabs[it].child_list.is_none()) {
                if core::mem::replace(&mut is_reached[index], true) {
                    let cycle = self.cycle(&line, index, " extends ");
                    return Err(self.prefabs[index].error(
                        ".extends",
                        format!("this is a cycle: {cycle}; remove one `extends`"),
                    ));
                }
                next = self.parent_of(&self.prefabs[index])?;
                self.prefabs[index].parent = next;
                line.push(index);
            }
            while let Some(index) = line.pop() {
                let list = self.child_list_for(index);
                children += self.child_lists[list].len;
                if children > MOST_CHILDREN {
                    let problem = "with this prefab, the prefabs have more than 500,000 children in \
                                   all, counting those that they inherit; remove some children";
                    return Err(self.prefabs[index].error("", problem));
                }
                self.prefabs[index].child_list = Some(list);
                self.order.push(index);
            }
        }
        Ok(())
    }

    fn child_list_for(&mut self, index: usize) -> usize {
        let (parent, draft) = (self.prefabs[index].parent, self.prefabs[index].draft());
        let inherited = parent.and_then(|it| self.prefabs[it].child_list);
        inherited
            .filter(|&it| !self.child_lists[it].keys_set.has_other_children(&draft.keys_set))
            .unwrap_or_else(|| {
                let mut keys_set =
                    inherited.map(|it| self.child_lists[it].keys_set.clone()).unwrap_or_default();
                keys_set.merge(&draft.keys_set);
                let len = keys_set.child_count();
                self.child_lists.push(ChildList {
                    owner: index,
                    keys_set,
                    len,
                    children: Vec::new(),
                });
                self.child_lists.len() - 1
            })
    }

    fn parent_of(&self, prefab: &Planned<'_>) -> Checked<Option<usize>> {
        let Some(name) = prefab.draft().extends.as_deref() else { return Ok(None) };
        let pooled = (prefab.pooled)();
        self.find(pooled.id, name).map(Some).ok_or_else(|| {
            let others = self.names_of(pooled.id).filter(|&it| it != prefab.draft().name());
            let (pool, fix) = (pooled.name, suggest(name, others));
            prefab.error(".extends", format!("the files have no `{pool}` named `{name}`; {fix}"))
        })
    }

    /// Describes a cycle for an error message. `path` lists the prefabs visited so far. The cycle
    /// runs from the prefab at `index` to the end of `path`, and then back to that prefab.
    pub(super) fn cycle(&self, path: &[usize], index: usize, link: &str) -> String {
        let cycle = path.iter().skip_while(|&&it| it != index).chain([&index]);
        let mut names: Vec<_> = cycle
            .take(MOST_LISTED + 1)
            .map(|&it| format!("`{}`", self.prefabs[it].path()))
            .collect();
        names.get_mut(MOST_LISTED).into_iter().for_each(|last| *last = "more".into());
        names.join(link)
    }

    /// Finds the prefab that each child names. Parents' lists come first, so a wrong name is blamed
    /// on the prefab that wrote it, and not on a variant that inherits it.
    fn find_children(&mut self, members: &[Member], pools: Lend<'_>) -> Checked {
        let unused = OnceCell::new();
        for index in 0..self.child_lists.len() {
            let ChildList { owner, keys_set, .. } = &self.child_lists[index];
            let (prefab, mut children, file) =
                (&self.prefabs[*owner], Vec::new(), KeyPath::of_file(&unused));
            keys_set.try_each_child(&file, &mut |child, path| {
                let found = self.find_child(child, members, pools);
                let found = found.map_err(|problem| prefab.error(&format!(".{path}"), problem));
                found.map(|index| children.push((child.clone(), index)))
            })?;
            self.child_lists[index].children = children;
        }
        Ok(())
    }

    /// Returns the index of the child's prefab in the plan, or `None` if that prefab was added in
    /// code.
    fn find_child(
        &self,
        child: &Named,
        members: &[Member],
        pools: Lend<'_>,
    ) -> Result<Option<usize>, String> {
        let (pooled, key, name) = ((child.pooled)(), PoolKey::Type(child.pooled), &*child.name);
        let found = self.find(pooled.id, name);
        if found.is_some() || read(pools, key, |pool| is_in_code(pool, name)) == Some(true) {
            return Ok(found);
        }
        let in_code = read(pools, key, names_in_code).unwrap_or_default();
        let known = self.names_of(pooled.id).chain(in_code.iter().map(String::as_str));
        let is_in_set = members.iter().any(|it| (it.pooled)().id == pooled.id);
        let hint = if is_in_set {
            ""
        } else {
            " (if it is in a file, add its type to the set of this load)"
        };
        Err(format!("there is no `{}` named `{name}`{hint}; {}", pooled.name, suggest(name, known)))
    }

    fn check_pool(&self, index: usize, member: &Member, pool: Option<&RawPool>) -> Checked {
        let settings = pool.map_or_else(member.settings, |it| it.settings);
        let mut planned = pool.map_or(settings.prewarm, |it| it.planned_beside(from_files(it)));
        for prefab in self.prefabs.iter().filter(|it| it.draft().member == index) {
            let own = &prefab.draft().settings();
            if pool.is_some_and(|it| is_in_code(it, prefab.draft().name())) {
                return Err(prefab.error(
                    "",
                    "this name is given twice, here and in the game's code; rename one",
                ));
            }
            settings.check_prefab(own, planned).map_err(|error| prefab.error(".pool", error))?;
            planned = planned.saturating_add(own.prewarm);
        }
        Ok(())
    }
}

/// Yields the indices of the prefabs that an earlier load put in this pool.
pub(crate) fn from_files(pool: &RawPool) -> impl Iterator<Item = usize> {
    (0..pool.catalogue.len()).filter(|&index| pool.catalogue.entry(index).is_from_file)
}

fn is_in_code(pool: &RawPool, name: &str) -> bool {
    pool.catalogue.find(name).is_some_and(|index| !pool.catalogue.entry(index).is_from_file)
}

fn names_in_code(pool: &RawPool) -> Vec<String> {
    let names = pool.catalogue.labels().filter_map(|label| label.name.clone());
    names.filter(|name| is_in_code(pool, name)).collect()
}
