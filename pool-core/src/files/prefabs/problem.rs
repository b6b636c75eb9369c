//! Error messages for prefab files: where a mistake is, and what was probably meant.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::cell::OnceCell;
use core::fmt;

use crate::error::RegistryError;

/// The most names that one message lists.
pub(super) const MOST_LISTED: usize = 12;

#[derive(Clone)]
pub(super) struct Problem {
    path: String,
    text: String,
}

impl Problem {
    pub(super) fn in_file(self, file: &str) -> RegistryError {
        RegistryError::PrefabFile { file: file.into(), place: self.path, problem: self.text }
    }
}

/// The path to a value in a file, such as `Ship.frigate.mounts[0].turret`.
#[derive(Clone, Copy)]
pub struct KeyPath<'a> {
    path: Path<'a>,
    /// Whether the value at this path may name a child. Each time the reader enters a field, it
    /// sets this to whether that field is marked `#[pool(owns)]`.
    pub(super) owns: bool,
    /// The first problem in the file. All paths in one file share this cell.
    first_problem: &'a OnceCell<Problem>,
}

#[derive(Clone, Copy)]
enum Path<'a> {
    File,
    Key(&'a Path<'a>, &'a str),
    Item(&'a Path<'a>, usize),
}

impl<'a> KeyPath<'a> {
    pub(super) fn of_file(first_problem: &'a OnceCell<Problem>) -> Self {
        Self { path: Path::File, owns: true, first_problem }
    }

    pub(super) fn key<'b>(&'b self, key: &'b str) -> KeyPath<'b> {
        KeyPath { path: Path::Key(&self.path, key), ..*self }
    }

    pub(super) fn item(&self, index: usize) -> KeyPath<'_> {
        KeyPath { path: Path::Item(&self.path, index), ..*self }
    }

    /// Records a problem at this path, unless the file already has one. The load reports it later,
    /// when the file's name is known.
    pub(super) fn note(&self, text: impl FnOnce() -> String) {
        self.first_problem.get_or_init(|| Problem { path: self.to_string(), text: text() });
    }
}

impl fmt::Display for KeyPath<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path.fmt(f)
    }
}

impl fmt::Display for Path<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File => Ok(()),
            Self::Key(Self::File, key) => f.write_str(key),
            Self::Key(outer, key) => write!(f, "{outer}.{key}"),
            Self::Item(outer, index) => write!(f, "{outer}[{index}]"),
        }
    }
}

/// Returns advice for a `typed` name that is not among the `known` ones.
pub(super) fn suggest<'a>(typed: &str, known: impl Iterator<Item = &'a str>) -> String {
    let typed: Vec<_> = typed.to_lowercase().chars().take(100).collect();
    let mut known: Vec<_> =
        known.map(|name| (distance(&typed, &name.to_lowercase()), name)).collect();
    known.sort_unstable();
    let closest: Vec<_> = known.iter().take(MOST_LISTED).map(|&(_, name)| name).collect();
    match known.first() {
        None => "there are none to choose from".into(),
        Some(&(edits, name)) if edits <= name.len().div_ceil(3) => {
            format!("did you mean `{name}`?")
        }
        Some(_) if known.len() > MOST_LISTED => {
            format!("the closest are `{}`", closest.join("`, `"))
        }
        Some(_) => format!("write one of `{}`", closest.join("`, `")),
    }
}

/// The edit distance: how many letters must be added, removed or changed to turn `typed` into
/// `name`.
fn distance(typed: &[char], name: &str) -> usize {
    let mut edits: Vec<_> = (0..=typed.len()).collect();
    for letter in name.chars() {
        let mut diagonal = edits[0];
        edits[0] += 1;
        for (at, &own) in typed.iter().enumerate() {
            let changed = diagonal + usize::from(own != letter);
            diagonal = edits[at + 1];
            edits[at + 1] = changed.min(diagonal.min(edits[at]) + 1);
        }
    }
    edits[typed.len()]
}
