//! Lands one reply in a copy of the files: all of it, or none.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;

use crate::dialect::OpenEffect;
use crate::dialect::conversation::Transcript;
use crate::dialect::conversation::targets::Target;
use crate::journal::record::{StepRecord, Warning, WarningKind};
use crate::project::RelPath;
use crate::reply::{Action, Block, Hunk};
use crate::run::asker::Asker;
use crate::scope::{Denial, FileId, Place, Released, WorkingCopy, Workspace, fill};
use crate::splice::{Effect, Refusal};
use crate::wire::Reply;
use crate::words;

pub struct Landing<'l, 'a> {
    pub asker: &'l Asker<'a>,
    pub transcript: &'l Transcript,
    pub reply: &'l Reply,
    /// The hunks of earlier replies. A model often repeats them beside a new one.
    pub landed_hunks: &'l HashSet<(FileId, String)>,
    /// The line that the grammar complained of in the reply before, and whether no attempt follows this one.
    pub doubted_line: Option<&'l str>,
    pub is_last_try: bool,
    /// The effects that the model has said it means, and those that are worth asking it about.
    pub meant: Vec<Released>,
    pub open: RefCell<Vec<Released>>,
    /// The path of the file whose blocks are landing.
    pub file: Cell<Option<Released>>,
}

/// The files with the reply in them, and what is to be said of it.
pub struct Outcome {
    pub files: Workspace,
    pub notes: Vec<String>,
    pub warnings: Vec<Warning>,
    /// What was left out, as the model is told.
    pub left_out: Vec<Released>,
    /// The places that the reply has a version of, though the model has not seen them.
    pub unseen: Vec<(FileId, Place)>,
    /// Of the renames and moves.
    pub steps: Vec<StepRecord>,
    pub hunks: Vec<(FileId, String)>,
    /// The files that the reply has given in full.
    pub retyped: Vec<FileId>,
    pub denied_files: Vec<(String, Denial)>,
}

pub fn key_of(file: FileId, hunk: &Hunk) -> (FileId, String) {
    (file, format!("{hunk:?}"))
}

impl Landing<'_, '_> {
    /// `targets` are those of the blocks among `actions`.
    pub fn land(&self, files: &Workspace, actions: &[Action], targets: &[Target]) -> Result<Outcome, Refusal> {
        let (notes, warnings, left_out, unseen, steps, hunks, retyped, denied_files) = Default::default();
        let mut outcome =
            Outcome { files: files.clone(), notes, warnings, left_out, unseen, steps, hunks, retyped, denied_files };
        let mut targets = targets.iter().cloned();
        // The blocks between two commands land together, since their old lines were all copied from one text.
        for batch in actions.chunk_by(|a, b| matches!((a, b), (Action::Write(_), Action::Write(_)))) {
            let mut by_file: Vec<(FileId, Vec<&Block>)> = Vec::new();
            for action in batch {
                let Action::Write(block) = action else {
                    self.command(action, &mut outcome)?;
                    continue;
                };
                match targets.next().expect("each block has a target") {
                    Target::File(file) => {
                        let file = outcome.files.successor(file);
                        match by_file.iter_mut().find(|(other, _)| *other == file) {
                            Some((_, blocks)) => blocks.push(block),
                            None => by_file.push((file, vec![block])),
                        }
                    }
                    Target::OneOf(_) => return Err(Refusal::NoPath),
                    Target::Other(path) => self.leave_out_file(path, &mut outcome),
                    Target::Aside(defines) => self.leave_out_aside(block, defines, &mut outcome),
                }
            }
            by_file.into_iter().try_for_each(|(file, blocks)| self.blocks(file, &blocks, &mut outcome))?;
            self.file.take();
        }
        Ok(outcome)
    }

    pub(super) fn quote(&self, text: &str) -> Released {
        Released::quoted_from(self.reply, text).unwrap_or(Released::fixed("a part of your reply"))
    }

    fn leave_out_file(&self, path: &str, outcome: &mut Outcome) {
        let scope = &self.asker.prepared.scope;
        let absent = RelPath::parse(path).filter(|it| !scope.exists(it));
        let denial = absent.and_then(|it| outcome.files.clone().create(scope, &it).err());
        outcome.denied_files.extend(denial.map(|denial| (path.to_owned(), denial)));
        let message = format!("the reply's code for {path} was dropped: that file is outside the grant");
        outcome.warnings.push(Warning { path: Some(path.to_owned()), ..Warning::new(WarningKind::LeftOut, message) });
        outcome.left_out.push(fill("{}, which you may not change or create", &[&self.quote(path)]));
    }

    fn leave_out_aside(&self, block: &Block, defines: bool, outcome: &mut Outcome) {
        let start = block.first_line();
        if start.is_empty() {
            return;
        }
        outcome.notes.push(format!(
            "the reply's block `{}` has no path, and was taken for an example",
            words::headline(start, 50)
        ));
        if defines {
            outcome.left_out.push(fill("the block with `{}`, which had no path before it", &[&self.quote(start)]));
        }
    }

    /// For what the splice has dropped. A note has the name of that in backticks.
    pub(super) fn leave_out_parts(&self, copy: &WorkingCopy, notes: Vec<String>, outcome: &mut Outcome) {
        for note in notes {
            let name = note.split('`').nth(1).unwrap_or("").trim_end_matches('…');
            let name = Released::quoted_from(self.reply, name)
                .unwrap_or_else(|| self.quote(name.rsplit('.').next().unwrap_or(name)));
            let wording = match copy.is_whole() {
                true => "`{}` in {}. If that belongs there and may change, give it with old and new lines",
                false => "`{}` in {}, which you may not change or add",
            };
            outcome.left_out.push(Released::fill(wording, &[&name, &copy.source().label()]));
            outcome.warnings.push(Warning::new(WarningKind::LeftOut, note).at(copy.path(), None));
        }
    }

    /// Whether the model has said that it means the effect. If not, and it `is_worth_asking`, it is kept for a question.
    pub(super) fn is_meant(&self, copy: &WorkingCopy, effect: &Effect, is_worth_asking: bool) -> bool {
        let Some(action) = (OpenEffect { copy: copy.clone(), effect: effect.clone() }).action(self.reply) else {
            return false;
        };
        let names_no_file = self.asker.prepared.files.has_several() && !matches!(effect, Effect::Reformed(_));
        let action =
            if names_no_file { Released::fill("{} in {}", &[&action, &copy.source().label()]) } else { action };
        let is_meant = self.meant.contains(&action);
        if !is_meant && is_worth_asking && !self.open.borrow().contains(&action) {
            self.open.borrow_mut().push(action);
        }
        is_meant
    }
}
