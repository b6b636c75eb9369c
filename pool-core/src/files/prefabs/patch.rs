//! Gathering the definitions of each prefab from all the files, and applying the patches among
//! them. A *patch* is a file marked with `PrefabFile::as_patch`, or a definition in such a file. It
//! may change a prefab that another file defines.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::{Draft, Outline};

/// One prefab as the files together define it, before it inherits anything from a parent.
pub(crate) struct Patched<'a> {
    /// The keys and settings of `base`, with those of the `patches` laid over them.
    pub(crate) draft: Cow<'a, Draft>,
    /// The definition that is not a patch. If every definition is a patch, this is the first one.
    pub(super) base: Definition<'a>,
    /// The later definitions, in the order that they apply.
    pub(super) patches: Vec<Definition<'a>>,
}

/// One file's definition of one prefab.
#[derive(Clone, Copy)]
pub(super) struct Definition<'a> {
    /// The index of the file among those that are being loaded.
    pub(super) file: usize,
    pub(super) outline: &'a Outline,
    pub(super) draft: &'a Draft,
}

impl<'a> Definition<'a> {
    fn prefab(&self) -> (usize, &'a str) {
        (self.draft.member, self.draft.name())
    }
}

impl<'a> Patched<'a> {
    fn new(base: Definition<'a>) -> Self {
        Self { draft: Cow::Borrowed(base.draft), base, patches: Vec::new() }
    }

    fn apply(&mut self, patch: Definition<'a>) {
        let (own, given) = (self.draft.to_mut(), patch.draft);
        own.keys_set.merge(&given.keys_set);
        own.extends = given.extends.clone().or(own.extends.take());
        own.prewarm = given.prewarm.or(own.prewarm);
        own.max_live = given.max_live.or(own.max_live);
        self.patches.push(patch);
    }

    /// Names the files that define the prefab, for an error message.
    pub(super) fn file_names(&self) -> String {
        let patches: Vec<_> = self.patches.iter().map(|it| it.outline.name.as_str()).collect();
        match &patches[..] {
            [] => self.base.outline.name.clone(),
            _ => format!("{} as patched by {}", self.base.outline.name, patches.join(" and ")),
        }
    }
}

/// Returns every prefab of the files, sorted by type and then by name.
///
/// It fails if a prefab is defined twice in one file, or in two files that are not patches. The
/// error holds the two definitions that clash.
pub(super) fn gather<'a>(files: &[&'a Outline]) -> Result<Vec<Patched<'a>>, [Definition<'a>; 2]> {
    let mut definitions = Vec::new();
    for (file, &outline) in files.iter().enumerate() {
        definitions.extend(outline.drafts.iter().map(|draft| Definition { file, outline, draft }));
    }
    // For each prefab, the definitions from files that are not patches come first. They are sorted
    // by file name, so that the error for two that clash reads the same in whichever order the
    // caller listed the files. The patches follow, in the caller's order.
    definitions
        .sort_by_key(|it| (it.prefab(), it.outline.is_patch.then_some(it.file), &it.outline.name));

    let mut prefabs: Vec<Patched<'a>> = Vec::with_capacity(definitions.len());
    for definition in definitions {
        let Some(prefab) = prefabs.last_mut().filter(|it| it.base.prefab() == definition.prefab())
        else {
            prefabs.push(Patched::new(definition));
            continue;
        };
        let earlier = *prefab.patches.last().unwrap_or(&prefab.base);
        if !definition.outline.is_patch || definition.file == earlier.file {
            return Err([earlier, definition]);
        }
        prefab.apply(definition);
    }
    Ok(prefabs)
}
