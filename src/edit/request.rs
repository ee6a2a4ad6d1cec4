//! The wording of every request. Each token here is read at a small model's pace, so there are few.

use super::{Start, Target, Wish};
use crate::model::Prompt;
use crate::scope::{Released, WorkingCopy};
use crate::syntax::indent::Piece;

const EDITOR: &str = "You are a careful programmer. Reply with only the code, in one code block.";
pub(super) const ADVISER: &str = "You answer questions about code briefly.";

/// What every request of a run has in common.
pub struct Brief<'a> {
    pub shared: &'a Released,
    pub task: &'a Released,
    pub error: &'a Released,
    pub wish: &'a Wish,
    /// All the writable files as they are now.
    pub drafts: &'a [WorkingCopy],
}

/// Nothing at all when a part is empty.
pub(super) fn fill(wording: &'static str, parts: &[&Released]) -> Released {
    if parts.iter().any(|part| part.is_empty()) { Released::default() } else { Released::fill(wording, parts) }
}

pub(super) fn fenced(draft: &WorkingCopy, code: &Released) -> Released {
    if code.is_empty() { Released::default() } else { code.fenced(draft.source().fence_tag()) }
}

/// The target's present text, as the model may see it.
pub fn shown(draft: &WorkingCopy, target: &Target) -> Released {
    let code = draft.code();
    let text = match target {
        Target::Definition(anchor) | Target::Removal(anchor) => {
            anchor.id_in(code).and_then(|id| draft.show_definition(id))
        }
        Target::Statements(_) => target.span_in(code).and_then(|span| draft.show(&Piece::new(code, span))),
        Target::File if !code.text.trim().is_empty() => draft.show(&Piece::whole(code)),
        _ => None,
    };
    text.unwrap_or_default()
}

impl Brief<'_> {
    pub(super) fn prompt(&self, system: &'static str, sections: &[Released]) -> Prompt {
        Prompt {
            system: Released::fixed(system),
            shared: self.shared.clone(),
            question: Released::join(sections, "\n\n"),
            ..Prompt::default()
        }
    }

    pub(super) fn task(&self) -> Released {
        let error =
            if self.error.is_empty() { Released::default() } else { fill("The error:\n{}", &[&self.error.fenced("")]) };
        Released::join([&error, &fill("Task: {}", &[self.task])], "\n\n")
    }

    /// Whether `remark` holds a newer version of the error, as when the check is the command that gave it.
    fn is_error_outdated_by(&self, remark: &Released) -> bool {
        let lines = || self.error.as_str().lines().filter(|line| !line.is_empty());
        lines().filter(|line| remark.as_str().lines().any(|newer| newer == *line)).count() * 2 >= lines().count()
    }

    /// `remark` says what was wrong with the last attempt.
    pub fn edit(&self, draft: &WorkingCopy, target: &Target, remark: &Released) -> Prompt {
        let (path, code) = (draft.source().label(), fenced(draft, &shown(draft, target)));
        let (surroundings, earlier) = (self.surroundings(draft, target), self.earlier_edits(Some((draft, target))));
        let follows_its_path = !surroundings.is_empty() && earlier.is_empty();
        let (present, order) = match target {
            Target::Definition(anchor) | Target::Removal(anchor) => (
                if follows_its_path { fill("Code:\n{}", &[&code]) } else { fill("Code in {}:\n{}", &[&path, &code]) },
                // Asked for a "new version", a model tends to write one under a new name.
                fill("Write the updated `{}`.", &[&anchor.name()]),
            ),
            Target::New(Some(name)) => {
                (Released::default(), fill("Write only the code to add to {}: `{}`.", &[&path, name]))
            }
            Target::New(None) => (Released::default(), fill("Write only the new definition to add to {}.", &[&path])),
            Target::Imports => (Released::default(), fill("Write only the import lines to add to {}.", &[&path])),
            Target::Statements(_) => (
                fill("This is top-level code from {}:\n{}", &[&path, &code]),
                fill("Write the new version of this part of {}.", &[&path]),
            ),
            Target::File if code.is_empty() => (Released::default(), fill("Write the new file {}.", &[&path])),
            Target::File => (fill("This is {}:\n{}", &[&path, &code]), fill("Write the new version of {}.", &[&path])),
        };
        let may_add: Vec<Released> =
            draft.names_to_add().filter(|_| matches!(target, Target::Definition(_))).cloned().collect();
        let may_add = fill("You may also add: {}.", &[&Released::join(&may_add, ", ")]);
        let task = if self.is_error_outdated_by(remark) { fill("Task: {}", &[self.task]) } else { self.task() };
        let ending = Released::join([&task, &may_add, remark, &order], "\n");
        let begun = Start::first(draft, target, self.wish).text(draft, target);
        Prompt { begun, ..self.prompt(EDITOR, &[surroundings, earlier, present, ending]) }
    }

    pub fn tips(&self) -> Prompt {
        let question = Released::fixed(
            "What else does this change need? Give at most three short points without code, or say: nothing.",
        );
        self.prompt(ADVISER, &[self.earlier_edits(None), Released::join([&self.task(), &question], "\n")])
    }
}

/// The line of the first byte in the target that cannot be shown, for want of an `encoding`.
pub fn undecodable_line(draft: &WorkingCopy, target: &Target) -> Option<usize> {
    draft.undecodable_line(&target.span_in(draft.code())?).filter(|_| !matches!(target, Target::Removal(_)))
}
