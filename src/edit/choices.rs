//! Questions that the model answers by picking from a list, so that it never names a path or a definition itself.

use std::collections::HashMap;

use super::request::{ADVISER, Brief, fill};
use super::target::statement_runs;
use super::{Target, clues};
use crate::model::Prompt;
use crate::scope::{Released, WorkingCopy};
use crate::syntax::indent::Piece;
use crate::tokens::Budget;

const MOST_CHOICES: usize = 1000;
const MOST_STATEMENT_RUNS: usize = 8;
/// What the list of a file's definitions may take. The schema holds those that find no room too.
const LIST_TOKENS: usize = 400;

/// The targets that the model may choose among.
pub struct Choice {
    pub prompt: Prompt,
    /// `None` stands for no change.
    targets: Vec<Option<Target>>,
    /// How many of the first share a word with a prompt that asks for one thing.
    supported: usize,
}

impl Choice {
    /// Small models fill the list up, and then spoil what needed no change. So words settle which picks count.
    pub fn targets(&self, mut chosen: Vec<usize>) -> Vec<Target> {
        if chosen.iter().any(|&index| index < self.supported) {
            chosen
                .retain(|&index| index < self.supported || !matches!(self.targets[index], Some(Target::Definition(_))));
        } else if chosen.is_empty() {
            chosen.push(0);
        }
        chosen.into_iter().map_while(|index| self.targets.get(index)?.clone()).collect()
    }
}

/// A choice as the model reads it, and what it stands for.
type Labelled = (Released, Option<Target>);

impl Brief<'_> {
    fn choice(&self, sections: &[Released], choices: Vec<Released>, most_choices: usize) -> Prompt {
        Prompt { choices, most_choices, ..self.prompt(ADVISER, sections) }
    }

    /// Asks where in a file the task belongs, among the places that have not been `tried`.
    pub fn where_to_edit(&self, draft: &WorkingCopy, tried: &[Target]) -> Choice {
        let mut names: HashMap<usize, Released> = draft.source().names().into_iter().collect();
        let was_tried = |target: &Target| tried.iter().any(|tried| tried.covers(target, draft.code()));
        let (mut definitions, mut supported) = (Vec::new(), 0);
        for (id, score) in clues::ranked(draft, self.wish).into_iter().take(MOST_CHOICES) {
            let target = Target::definition(draft, id);
            if let Some(name) = names.remove(&id).filter(|_| !was_tried(&target)) {
                definitions.push((name, Some(target)));
                supported += usize::from(score > 0.0 && !self.wish.may_ask_several_things());
            }
        }
        let mut others = self.other_parts(draft);
        others.retain(|(label, target)| !label.is_empty() && !target.as_ref().is_some_and(was_tried));
        let mut budget = Budget(LIST_TOKENS);
        let listed = definitions.iter().take_while(|(name, _)| budget.spend(name.tokens() + 1)).chain(&others);
        let list = Released::join(listed.map(|(label, _)| label), "\n");
        let sections = [
            self.earlier_edits(None),
            fill("The parts of {}:\n{}", &[&draft.source().label(), &list]),
            Released::join([&self.task(), &Released::fixed("Which part must change? Answer in JSON.")], "\n"),
        ];
        let (labels, targets) = definitions.into_iter().chain(others).unzip();
        Choice { prompt: self.choice(&sections, labels, 3), targets, supported }
    }

    fn other_parts(&self, draft: &WorkingCopy) -> Vec<Labelled> {
        let (code, mut parts) = (draft.code(), Vec::new());
        for run in statement_runs(code).into_iter().take(MOST_STATEMENT_RUNS) {
            let text = draft.show(&Piece::new(code, run.clone())).unwrap_or_default();
            let start: String = text.as_str().chars().take_while(|c| *c != '\n').take(40).collect();
            let label = fill("top-level code: {}", &[&text.part(&start).unwrap_or_default()]);
            parts.push((label, Some(Target::statements(draft, &run))));
        }
        let new_name = clues::new_name(code, self.wish).and_then(|name| self.task.part(name));
        let label = match &new_name {
            Some(name) => fill("a new definition: {}", &[name]),
            None => Released::fixed("a new definition"),
        };
        parts.push((label, Some(Target::New(new_name))));
        // The reply for any other target may bring imports too.
        let may_be_imports = self.wish.has_any(&["import", "include", "require", "header"]) || !self.wish.is_english();
        parts.extend(
            (draft.may_import() && may_be_imports).then(|| (Released::fixed("the imports"), Some(Target::Imports))),
        );
        parts.push((fill("all of {}", &[&draft.source().label()]), Some(Target::File)));
        parts.extend((self.drafts.len() > 1).then(|| (Released::fixed("nothing"), None)));
        parts
    }

    /// Asks which of `drafts` the task concerns. The answers are positions in `drafts`.
    pub fn which_files(&self, drafts: &[&WorkingCopy]) -> Prompt {
        let row = |draft: &&WorkingCopy| {
            let names: Vec<Released> =
                clues::ranked(draft, self.wish).iter().take(4).map(|(id, _)| draft.source().name(*id)).collect();
            Released::join([&draft.source().label(), &Released::join(&names, ", ")], ": ")
        };
        let rows: Vec<Released> = drafts.iter().map(row).collect();
        let question =
            Released::join([&self.task(), &Released::fixed("Which files must change? Answer in JSON.")], "\n");
        self.choice(
            &[fill("The files:\n{}", &[&Released::join(&rows, "\n")]), question],
            rows,
            drafts.len().clamp(2, 8),
        )
    }

    /// Asks whether leaving out `ids` was meant. The first choice is "none"; the rest follow `ids`.
    pub fn which_to_remove(&self, draft: &WorkingCopy, ids: &[usize]) -> Prompt {
        let names: Vec<Released> = ids.iter().map(|&id| draft.source().name(id)).collect();
        let question = fill(
            "Task: {}\nWhich of these does the task ask to delete entirely: none, {}? Answer in JSON.",
            &[self.task, &Released::join(&names, ", ")],
        );
        self.choice(&[question], std::iter::once(Released::fixed("none")).chain(names).collect(), ids.len())
    }
}

/// Asks which of a project's definitions a goal concerns. `rows` describe the `choices`.
pub fn which_definitions(goal: &Released, rows: &[Released], choices: Vec<Released>) -> Prompt {
    let question = fill(
        "The definitions:\n{}\n\nGoal: {}\nWhich must change? Answer in JSON.",
        &[&Released::join(rows, "\n"), goal],
    );
    Prompt { system: Released::fixed(ADVISER), question, choices, most_choices: 3, ..Prompt::default() }
}
