//! The steps that follow from what a run has done so far.

use super::{Agenda, Turn};
use crate::dialect::likely_reply;
use crate::intent::{Action, Origin, Step, at_fault};
use crate::scope::{FileId, Place, Released, Workspace};
use crate::words;

/// About 300 lines. Retyping more as a last resort takes longer than it is worth, so the model chooses again.
const MOST_TOKENS_RETYPED: usize = 4000;

pub struct SoFar<'a> {
    pub files: &'a Workspace,
    /// The files before the model wrote any code.
    pub unwritten: &'a Workspace,
    pub agenda: &'a Agenda,
}

impl SoFar<'_> {
    /// The places that the model wrote in the last attempt. What it added is now edited.
    pub fn same_places(&self) -> Vec<Step> {
        let again = |step: &Step| {
            let (copy, before) = (&self.files[step.file], self.files.as_in(self.unwritten, step.file));
            let origins = copy.code().counterparts_in(before.code());
            let added =
                copy.leaves().into_iter().filter(|&id| origins[id].is_none() && matches!(step.place, Place::New(_)));
            let edits: Vec<Step> =
                added.map(|id| Step { place: Place::definition(copy, id), ..step.clone() }).collect();
            if edits.is_empty() { vec![Step { action: Action::Write, ..step.clone() }] } else { edits }
        };
        let written = self.agenda.round().filter(|step| matches!(step.action, Action::Write | Action::Rename(_)));
        written.flat_map(again).collect()
    }

    /// The steps for a failed check.
    pub fn steps_for_output(&self, output: &str) -> Vec<Step> {
        let blamed: Vec<Step> = self.files.ids().flat_map(|file| at_fault(self.files, file, output)).collect();
        let same = self.same_places();
        // A failed assertion points at the test, which is rarely what is wrong.
        let is_telling = |step: &Step| {
            !self.files[step.file].path().is_of_tests() || same.iter().all(|other| other.file == step.file)
        };
        let was_written = |step: &Step| {
            let code = self.files[step.file].code();
            same.iter().any(|other| other.file == step.file && step.place.covers(&other.place, code))
        };
        if blamed.iter().any(|step| is_telling(step) && was_written(step)) { blamed } else { [same, blamed].concat() }
    }

    /// A step to retype each short file that the task names or a step has concerned.
    pub fn short_files(&self) -> Vec<Step> {
        let is_worth_it = |&file: &FileId| {
            let copy = &self.files[file];
            copy.is_whole()
                && (copy.is_listed() || self.agenda.steps().any(|step| step.file == file))
                && likely_reply(copy, &Place::File) <= MOST_TOKENS_RETYPED
                && copy.undecodable_line(&(0..copy.code().text.len())).is_none()
        };
        self.files.ids().filter(is_worth_it).map(|file| Step::write(file, Place::File, Origin::Check)).collect()
    }

    /// The steps to come whose code the reply to `step` has brought already.
    pub fn done_along_with(&self, step: &Step, before: &Workspace) -> Vec<Turn> {
        let (old, new) = (self.files.as_in(before, step.file), &self.files[step.file]);
        let (origins, mut changed) = (new.code().counterparts_in(old.code()), new.leaves());
        changed.retain(|&id| origins[id].is_none_or(|was| old.code().text_of(was) != new.code().text_of(id)));
        let is_done = |place: &Place| match place {
            Place::New(addition) => {
                addition.name.as_ref().is_some_and(|name| new.names_to_add().all(|other| other != name))
            }
            _ => {
                let changed = place.definition_in(new.code()).filter(|id| changed.contains(id));
                step.action == Action::Write && changed.is_some() && place.shown(&old) != place.shown(new)
            }
        };
        let is_it = |other: &Step| other.file == step.file && other.action == Action::Write && is_done(&other.place);
        self.agenda.pending().into_iter().filter(|(_, other)| is_it(other)).map(|(turn, _)| turn).collect()
    }

    /// A planned edit follows the definition to its new file, and the model mends the imports where inlane cannot.
    pub fn steps_after_move(&self, step: &Step, name: &str, to: FileId, are_imports_mended: bool) -> Vec<Step> {
        let (home, earlier) = (&self.files[to], self.files.as_in(self.unwritten, step.file));
        let is_its_edit = |other: &Step| {
            other.file == step.file
                && other.action == Action::Write
                && other.origin != Origin::Task
                && step.place.covers(&other.place, earlier.code())
                && other.place.definition_in(earlier.code()).is_some()
        };
        let moved = home.code().ids().rfind(|&id| {
            home.code().definitions[id].name() == name && !home.code().definitions[id].kind.is_secondary()
        });
        let edit = moved.filter(|_| self.agenda.pending().iter().any(|(_, other)| is_its_edit(other)));
        let reason = Released::fill("Done so far: {}.", &[&step.text(self.files)]);
        let has_name = |&file: &FileId| {
            !are_imports_mended && self.files[file].may_import() && words::mentions(&self.files[file].code().text, name)
        };
        let mend = |file| Step { reason: reason.clone(), ..Step::write(file, Place::Imports, Origin::Check) };
        let imports = self.files.ids().filter(has_name).map(mend);
        edit.map(|id| Step::write(to, Place::definition(home, id), Origin::Model)).into_iter().chain(imports).collect()
    }
}
