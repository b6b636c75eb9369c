//! Explaining why two snapshots have different checksums.
//!
//! Each snapshot is serialized into a tree. That tree has the fields of the saved format, which
//! "The saved format" in the manual describes, and which never change.

mod compare;
mod value;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::time::Duration;

use pool_core::bounds::SaveSet;
use pool_core::{Handle, RegistrySnapshot};

use self::compare::{compare, is_here_and_there};
use self::value::Value;

/// One way in which two snapshots differ. It prints as a sentence, such as
/// `Ship 7, life 2: engine.heat is 1.0 here and 1.0000001 there`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    pool: String,
    life: Option<Life>,
    sentence: String,
}

impl Difference {
    /// The name of the pool.
    #[must_use]
    pub fn pool(&self) -> &str {
        &self.pool
    }

    /// The [slot](Handle::slot) of the object, unless this is about the pool as a whole.
    #[must_use]
    pub fn slot(&self) -> Option<u32> {
        self.life.map(|life| life.slot)
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.life {
            Some(life) => write!(f, "{} {life}: {}", self.pool, self.sentence),
            None => write!(f, "{}: {}", self.pool, self.sentence),
        }
    }
}

/// A handle without its tag, so that objects are still matched when only the tags differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Life {
    slot: u32,
    generation: u32,
}

impl Life {
    fn of(handle: &Value) -> Self {
        let handle = handle.number().and_then(Handle::<()>::from_bits).unwrap_or_default();
        Self { slot: handle.slot(), generation: handle.generation() }
    }
}

impl fmt::Display for Life {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, life {}", self.slot, self.generation)
    }
}

/// Lists how two snapshots differ, to explain a desync. In each sentence, "here" is `ours` and
/// "there" is `theirs`.
///
/// The list is empty exactly when the [checksums](RegistrySnapshot::checksum) agree. So it covers
/// objects that only one side has, and also timers, prefabs, order, tags, the handles to come, and
/// released objects that wait for a drain. It copies both snapshots into trees, so call it after a
/// desync and not in every frame.
///
/// ```
/// # use pool_core::{Poolable, Registry};
/// #[derive(Poolable, Clone, serde::Serialize)]
/// struct Ship { heat: f32 }
///
/// let [ours, theirs] = [1.0, 1.0000001].map(|heat| {
///     let mut pools = Registry::with_tag(1);
///     pools.spawn::<Ship>(|ship| ship.heat = heat);
///     pools.snapshot::<Ship>().unwrap()
/// });
/// let found = pool_sync::differences(&ours, &theirs);
/// assert_eq!(found[0].to_string(), "Ship 0, life 1: heat is 1.0 here and 1.0000001 there");
/// ```
#[must_use]
pub fn differences<S: SaveSet>(
    ours: &RegistrySnapshot<S>,
    theirs: &RegistrySnapshot<S>,
) -> Vec<Difference> {
    let checksums = ours.checksums().zip(theirs.checksums());
    let differing: Vec<_> =
        checksums.filter(|(ours, theirs)| ours != theirs).map(|((name, _), _)| name).collect();
    let mut found = Vec::new();
    if differing.is_empty() {
        return found;
    }
    let saves = [ours, theirs].map(Value::of);
    for pool in differing {
        let before = found.len();
        let mut report =
            |life, sentence| found.push(Difference { pool: pool.into(), life, sentence });
        compare_pools(saves.each_ref().map(|save| SavedPool::in_save(save, pool)), &mut report);
        if found.len() == before {
            let sentence = "its checksums differ, but not in anything that a save holds".into();
            found.push(Difference { pool: pool.into(), life: None, sentence });
        }
    }
    found
}

/// One pool of a save.
struct SavedPool<'a> {
    saved: &'a Value,
    /// The live objects, in the order of iteration.
    live: Vec<Life>,
    /// What is known about each live or waiting object.
    objects: BTreeMap<Life, Facts<'a>>,
}

struct Facts<'a> {
    object: &'a Value,
    /// Whether it is live or has been released, and why.
    status: String,
    prefab: String,
    timer: Option<Duration>,
}

impl<'a> SavedPool<'a> {
    /// A pool that the save lacks counts as unused.
    fn in_save(save: &'a Value, name: &str) -> Self {
        let (pools, name) = (save.field("pools"), Value::of(name));
        let entries = if let Value::Map(entries) = pools { &entries[..] } else { &[] };
        let saved = entries.iter().find(|(key, _)| *key == name).map_or(pools, |(_, saved)| saved);

        let (prefabs, mut objects) = (saved.field("prefab_list").items(), BTreeMap::new());
        let live = saved.field("live").items().iter().map(|entry| (entry, "live".into()));
        let released =
            |entry: &'a Value| (entry, format!("waiting for a drain ({})", entry.field("cause")));
        for (entry, status) in live.chain(saved.field("waiting").items().iter().map(released)) {
            let index = entry.field("prefab").number();
            let prefab = match index.map(|it| (it, prefabs[it as usize].field("name"))) {
                Some((_, Value::Variant(_, name))) => name.to_string(),
                Some((index, _)) => format!("number {index}"),
                None => "none".into(),
            };
            let facts = Facts { object: entry.field("object"), status, prefab, timer: None };
            objects.insert(Life::of(entry.field("handle")), facts);
        }

        let mut pool = Self { saved, live: Vec::new(), objects };
        pool.live = pool.list("live", |entry| Life::of(entry.field("handle")));
        for timer in saved.field("timers").items() {
            let [secs, nanos] =
                ["secs", "nanos"].map(|it| timer.field("left").field(it).number().unwrap_or(0));
            let life = pool.live_at(timer.field("position"));
            pool.objects
                .entry(life)
                .and_modify(|it| it.timer = Some(Duration::new(secs, nanos as u32)));
        }
        pool
    }

    fn list<T>(&self, field: &str, read: impl Fn(&'a Value) -> T) -> Vec<T> {
        self.saved.field(field).items().iter().map(read).collect()
    }

    fn live_at(&self, position: &Value) -> Life {
        self.live[position.number().unwrap_or(0) as usize]
    }

    /// Each order that the checksum covers, with its name.
    fn orders(&self) -> [(&'static str, Vec<Life>); 4] {
        [
            ("iteration", self.live.clone()),
            ("expiry", self.list("timers", |timer| self.live_at(timer.field("position")))),
            ("recycling", self.list("spawn_order", |position| self.live_at(position))),
            ("the next drain", self.list("waiting", |entry| Life::of(entry.field("handle")))),
        ]
    }
}

fn compare_pools([ours, theirs]: [SavedPool<'_>; 2], report: &mut dyn FnMut(Option<Life>, String)) {
    let [own_tag, other_tag] = [&ours, &theirs].map(|it| it.saved.field("tag").number());
    if own_tag.zip(other_tag).is_some_and(|(own, other)| own != other) {
        let sentence = is_here_and_there("its tag", own_tag, other_tag);
        report(None, format!("{sentence}; create both registries with one `Registry::with_tag`"));
    }

    for &life in ours.objects.keys().chain(theirs.objects.keys()).collect::<BTreeSet<_>>() {
        let mut report = |sentence| report(Some(life), sentence);
        compare_objects(ours.objects.get(&life), theirs.objects.get(&life), &mut report);
    }

    for ((name, own), (_, other)) in ours.orders().into_iter().zip(theirs.orders()) {
        // Only the objects that are in both lists are compared. If an object is in just one, its
        // status or its timer differs, which has been reported above, or only one side recycles its
        // oldest objects, which is reported below.
        let [in_own, in_other] = [&own, &other].map(BTreeSet::from_iter);
        let mut pairs = own
            .iter()
            .filter(|it| in_other.contains(it))
            .zip(other.iter().filter(|it| in_own.contains(it)));
        if let Some((own, other)) = pairs.find(|(own, other)| own != other) {
            report(
                None,
                format!(
                    "in the order of {name}, slot {} comes before slot {} here, and after it there",
                    own.slot, other.slot
                ),
            );
        }
    }
    let recycles = [&ours, &theirs].map(|it| !it.saved.field("spawn_order").items().is_empty());
    if recycles[0] != recycles[1] && !ours.live.is_empty() && !theirs.live.is_empty() {
        report(
            None,
            format!(
                "it recycles its oldest objects only {}",
                if recycles[0] { "here" } else { "there" }
            ),
        );
    }

    let [own, other] = [&ours, &theirs].map(|it| it.list("future_handles", Life::of));
    if let Some(index) = (0..own.len().max(other.len())).find(|&it| own.get(it) != other.get(it)) {
        let [own, other] = [own, other]
            .map(|it| it.get(index).map_or("a new slot".into(), |life| format!("slot {life}")));
        report(
            None,
            is_here_and_there(
                &format!("handle {} of those to come", index + 1),
                Some(own),
                Some(other),
            ),
        );
    }
    for field in ["retired_slots", "orphans", "first_generation"] {
        // An unused pool has no fields, and is reported through its objects and handles.
        if own_tag.and(other_tag).is_some() {
            compare(field, ours.saved.field(field), theirs.saved.field(field), &mut |it| {
                report(None, it)
            });
        }
    }
}

fn compare_objects(
    ours: Option<&Facts<'_>>,
    theirs: Option<&Facts<'_>>,
    report: &mut dyn FnMut(String),
) {
    let [own_status, other_status] = [ours, theirs].map(|it| it.map(|it| &it.status));
    if own_status != other_status {
        report(is_here_and_there("it", own_status, other_status));
    }
    let (Some(ours), Some(theirs)) = (ours, theirs) else { return };
    compare("", ours.object, theirs.object, report);
    if ours.prefab != theirs.prefab {
        report(is_here_and_there("its prefab", Some(&ours.prefab), Some(&theirs.prefab)));
    }
    if ours.timer != theirs.timer {
        let [own, other] = [ours, theirs].map(|it| it.timer.map(|left| format!("{left:?}")));
        report(is_here_and_there("its timer", own, other));
    }
}
