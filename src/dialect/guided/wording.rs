//! Puts a request together. What all requests of a run share comes first, so that the server's cache serves it.

use super::Extent;
use crate::budgets::Budgets;
use crate::dialect::surroundings::{self, TIPS};
use crate::model::Prompt;
use crate::scope::{Addition, FileId, Place, Released, Workspace, fill};

const WRITER: &str = "You are a careful programmer. Reply with only the code, in one code block.";
const ADVISER: &str = "You answer questions about code briefly.";

const CHANGES: &str = "Write only what changes, each change in this form:\n<<<<<<< OLD\nthe few lines to replace, copied \
                       exactly\n=======\nthe new lines\n>>>>>>> NEW";
const ONE_LINE: &str = "Show the line that must change, and then its new version.";

/// What a run's requests are made from.
#[derive(Clone, Copy)]
pub struct Requests<'a> {
    /// The files under `read` and `ref`.
    pub shared: &'a Released,
    pub task: &'a Released,
    pub error: &'a Released,
    /// Of the run that this one follows up on.
    pub last_change: &'a Released,
    pub files: &'a Workspace,
    /// The edits made since these are shown.
    pub earlier_files: &'a Workspace,
    pub budgets: &'a Budgets,
}

impl Requests<'_> {
    fn prompt(&self, system: &'static str, sections: &[&Released]) -> Prompt {
        Prompt {
            system: Released::fixed(system),
            shared: self.shared.clone(),
            question: Released::join(sections.iter().copied(), "\n\n"),
            ..Prompt::default()
        }
    }

    /// The error is left out when `remark` holds a newer version of it, as when the check is the command that gave it.
    fn task(&self, remark: &Released) -> Released {
        let lines = || self.error.as_str().lines().filter(|line| !line.is_empty());
        let is_outdated =
            lines().filter(|line| remark.as_str().lines().any(|newer| newer == *line)).count() * 2 >= lines().count();
        let error = if is_outdated { Released::default() } else { fill("The error:\n{}", &[&self.error.fenced("")]) };
        Released::join([self.last_change, &error, &fill("Task: {}", &[self.task])], "\n\n")
    }

    fn edits(&self, current: Option<(FileId, &Place)>) -> Released {
        let section = |(file, code): (FileId, Released)| {
            fill(
                "Already changed in {}:\n{}",
                &[&self.files[file].source().label(), &self.files[file].source().fenced(&code)],
            )
        };
        let edits = surroundings::edits_since(self.earlier_files, self.files, current, self.budgets.earlier_edits);
        Released::join(&edits.into_iter().map(section).collect::<Vec<_>>(), "\n\n")
    }

    /// Asks for the code of one place. `remark` says why, or what was wrong with the last attempt.
    pub fn code(&self, file: FileId, place: &Place, extent: Extent, plan: &Released, remark: &Released) -> Prompt {
        let copy = &self.files[file];
        let words = [self.task, self.error, remark].map(Released::as_str).join("\n");
        let (path, code) = (copy.source().label(), copy.source().fenced(&extent.shown(copy, place, &words)));
        let (outline, related) = surroundings::around(copy, &[place], self.task.as_str(), self.budgets.related);
        let outline = fill("Outline of {}:\n{}", &[&path, &outline]);
        let related = fill("Already in {}, to stay as it is:\n{}", &[&path, &copy.source().fenced(&related)]);
        let edits = self.edits(Some((file, place)));
        let follows_its_path = !(outline.is_empty() && related.is_empty());
        let (present, order) = match place {
            Place::Definition(_) => (
                if follows_its_path { fill("Code:\n{}", &[&code]) } else { fill("Code in {}:\n{}", &[&path, &code]) },
                // Asked for a "new version", a model tends to write one under a new name.
                fill("Write the updated `{}`.", &[&place.label(copy)]),
            ),
            Place::New(addition) => (Released::default(), order_to_add(addition, &path, copy.code().is_program())),
            Place::Imports | Place::Import(_) if code.is_empty() => {
                (Released::default(), fill("Write only the import lines to add to {}.", &[&path]))
            }
            Place::Imports | Place::Import(_) => (
                fill("The imports of {}:\n{}", &[&path, &code]),
                fill("Write all the imports that {} should have.", &[&path]),
            ),
            Place::Statements(_) => (
                fill("This is top-level code from {}:\n{}", &[&path, &code]),
                fill("Write the new version of this part of {}.", &[&path]),
            ),
            Place::File if code.is_empty() => (Released::default(), fill("Write the new file {}.", &[&path])),
            Place::File => (fill("This is {}:\n{}", &[&path, &code]), fill("Write the new version of {}.", &[&path])),
        };
        let may_add: Vec<Released> =
            copy.names_to_add().filter(|_| matches!(place, Place::Definition(_))).cloned().collect();
        let may_add = fill("You may also add: {}.", &[&Released::join(&may_add, ", ")]);
        let (form, order) = match extent {
            Extent::Whole => (Released::default(), order),
            Extent::Line => (Released::default(), Released::fixed(ONE_LINE)),
            _ => (Released::fixed(CHANGES), Released::join([&order, &Released::fixed("Give only the changes.")], " ")),
        };
        let ending = Released::join([&form, &self.task(remark), &may_add, remark, &order], "\n");
        self.prompt(WRITER, &[plan, &edits, &outline, &related, &present, &ending])
    }

    /// A question that is answered by picking from `choices`. `shown` comes before the task, and `remark` after it.
    pub fn question(
        &self,
        shown: &Released,
        remark: &Released,
        question: &Released,
        choices: Vec<Released>,
        most_choices: usize,
    ) -> Prompt {
        let ending = Released::join([&self.task(remark), remark, &fill("{} Answer in JSON.", &[question])], "\n");
        // Some servers drop the schema. The list comes before the task, since a small model copies what stands last.
        let is_unsaid = |choice: &&Released| !ending.as_str().contains(choice.as_str());
        let unsaid: Vec<Released> = choices.iter().filter(is_unsaid).map(|it| fill("\"{}\"", &[it])).collect();
        let list = fill(
            "An answer has the form {\"answer\": [\"...\"]}. Among the choices are: {}",
            &[&Released::join(&unsaid, ", ")],
        );
        Prompt { choices, most_choices, ..self.prompt(ADVISER, &[&self.edits(None), shown, &list, &ending]) }
    }

    pub fn tips(&self) -> Prompt {
        let question = Released::join([&self.task(&Released::default()), &Released::fixed(TIPS)], "\n");
        self.prompt(ADVISER, &[&self.edits(None), &question])
    }
}

fn order_to_add(addition: &Addition, path: &Released, is_program: bool) -> Released {
    match addition {
        Addition { name: Some(name), .. } => fill("Write only the code to add to {}: `{}`.", &[path, name]),
        Addition { container: Some(container), is_member: true, .. } => {
            fill("Write only the new members to add to {} in {}.", &[&container.name(), path])
        }
        _ if is_program => fill("Write only the new code to add to {}.", &[path]),
        _ => fill("Write only what to add to {}, inside the parents that it belongs in, if any.", &[path]),
    }
}
