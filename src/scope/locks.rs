//! What the settings files lock.

use super::Gate;
use super::policy::lookup::find_covered;
use crate::index::{Source, covered};
use crate::project::RelPath;
use crate::project::form::Written;
use crate::syntax::{Code, DefinitionId};

impl Gate<'_> {
    /// The entry of a settings file that locks all of the file.
    pub fn lock_on(&self, real: &RelPath) -> Option<String> {
        self.locks.on_file(real)
    }

    /// The fewest files and folders that hold all the locked ones of `files`, and no other.
    pub fn locked_among(&self, files: &[RelPath]) -> Vec<RelPath> {
        let outermost = |file: &RelPath| {
            file.folders().filter(|it| self.lock_on_folder(it).is_some()).last().unwrap_or(file.clone())
        };
        let mut locked: Vec<RelPath> =
            files.iter().filter(|it| self.locks.on_name(it).is_some()).map(outermost).collect();
        locked.dedup();
        locked
    }

    /// The entry that locks whatever the folder may hold.
    pub(super) fn lock_on_folder(&self, folder: &RelPath) -> Option<String> {
        // No pattern spells this name, so one that covers it covers every name.
        self.locks.on_name(&folder.join("\u{1}"))
    }

    /// Whether a settings file locks the definition, or with `None` the whole file.
    pub fn is_locked(&self, source: &Source, id: Option<DefinitionId>) -> bool {
        let locked = covered(&source.code, &self.locked_in(&source.path, &source.code));
        self.lock_on(&source.path).is_some()
            || id.is_some_and(|id| source.code.lineage(id).any(|it| locked.contains(&it)))
    }

    /// What a settings file locks and would differ if the file went from one text to the other.
    pub fn lock_against(&self, real: &RelPath, texts: [String; 2]) -> Option<String> {
        let part = || {
            first_altered(real, self.locks.functions_in(real), &texts).map(|name| format!("`{}` in {real}", name.value))
        };
        self.lock_on(real).map(|_| real.to_string()).or_else(part)
    }

    /// The same for banned definitions.
    pub fn bans_what_differs(&self, real: &RelPath, texts: [String; 2]) -> bool {
        first_altered(real, self.bans.functions_in(real), &texts).is_some()
    }
}

fn first_altered(real: &RelPath, names: Vec<Written<String>>, texts: &[String; 2]) -> Option<Written<String>> {
    names.into_iter().find(|name| {
        let [before, after] = texts.clone().map(|text| {
            let mut code = Code::of_file(real, text).unwrap_or_default();
            code.name_lines([name.value.as_str()]);
            let ids = find_covered(real, &code, name).unwrap_or_default();
            ids.into_iter().map(|id| code.text_of(id).to_owned()).collect::<Vec<_>>()
        });
        before != after
    })
}
