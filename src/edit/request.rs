//! The wording of every request. Each token here is read at a small model's pace, so there are few.

use super::insert::likely_class;
use super::target::{Anchor, statement_runs};
use super::{Target, Wish, locate};
use crate::model::Prompt;
use crate::scope::{Draft, Released};
use crate::syntax::indent::Piece;
use crate::syntax::{Code, DefinitionKind, overlaps};
use crate::words;

const EDITOR: &str = "You edit code. Make the smallest change that does the task, and keep every other line and name. \
                      Reply with only the code, in one code block.";
const ADVISER: &str = "You answer questions about code briefly.";
const NEAR: usize = 1;
const MOST_SIGNATURES: usize = 8;
const MOST_RELATED_TOKENS: usize = 400;
const MOST_EARLIER_TOKENS: usize = 1200;
const MOST_CHOICES: usize = 1000;
const CONSTRUCTORS: &[&str] = &["__init__", "constructor", "new", "initialize", "init", "_init", "__construct"];

/// What every request of a run has in common.
pub struct Brief<'a> {
    pub shared: &'a Released,
    pub task: &'a Released,
    pub error: &'a Released,
    pub wish: &'a Wish,
    /// All the writable files as they are now.
    pub drafts: &'a [Draft],
}

/// The targets that the model may choose among. `None` stands for no change.
pub struct Choice {
    pub prompt: Prompt,
    pub targets: Vec<Option<Target>>,
}

fn fill(wording: &'static str, parts: &[&Released]) -> Released {
    if parts.iter().any(|part| part.is_empty()) { Released::default() } else { Released::fill(wording, parts) }
}

fn fenced(draft: &Draft, code: &Released) -> Released {
    if code.is_empty() { Released::default() } else { code.fenced(draft.source().fence_tag()) }
}

/// The target's present text, as the model may see it.
pub fn shown(draft: &Draft, target: &Target) -> Released {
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
    fn prompt(&self, system: &'static str, sections: &[Released]) -> Prompt {
        Prompt {
            system: Released::fixed(system),
            shared: self.shared.clone(),
            question: Released::join(sections, "\n\n"),
            ..Prompt::default()
        }
    }

    fn task(&self) -> Released {
        let error =
            if self.error.is_empty() { Released::default() } else { fill("The error:\n{}", &[&self.error.fenced("")]) };
        Released::join([&error, &fill("Task: {}", &[self.task])], "\n\n")
    }

    /// `remark` says what was wrong with the last attempt.
    pub fn edit(&self, draft: &Draft, target: &Target, remark: &Released) -> Prompt {
        let (path, code) = (draft.source().label(), fenced(draft, &shown(draft, target)));
        let (present, order) = match target {
            Target::Definition(anchor) | Target::Removal(anchor) => {
                let name = anchor.name();
                (
                    fill("This is `{}` from {}:\n{}", &[&name, &path, &code]),
                    fill("Write the new version of `{}`.", &[&name]),
                )
            }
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
        let ending = Released::join([&self.task(), &may_add, remark, &order], "\n");
        let sections = [self.surroundings(draft, target), self.earlier_edits(Some((draft, target))), present, ending];
        Prompt { begun: Self::start_of_reply(draft, target, false), ..self.prompt(EDITOR, &sections) }
    }

    /// An open fence, which spares the chatter; `with_name`, the reply up to a name that the model would not keep.
    ///
    /// Only a named target gets one: its name tells a continued reply from one that starts afresh.
    pub fn start_of_reply(draft: &Draft, target: &Target, with_name: bool) -> Option<Released> {
        let header = |anchor: &Anchor| {
            let (code, id) = (draft.code(), anchor.id_in(draft.code())?);
            let header = code.text.get(code.definitions[id].core_start()..code.definitions[id].name_span.end)?;
            draft.show_definition(id)?.part(header)
        };
        let start = match target {
            Target::Definition(anchor) if with_name => header(anchor).unwrap_or_default(),
            Target::Definition(_) | Target::New(Some(_)) => Released::default(),
            _ => return None,
        };
        Some(Released::fill("```{}\n{}", &[&Released::fixed(draft.source().fence_tag()), &start]))
    }

    /// An outline of what lies near the target, and in full what is locked or what the prompt refers to.
    fn surroundings(&self, draft: &Draft, target: &Target) -> Released {
        let code = draft.code();
        let Some(span) = target.span_in(code).filter(|_| !matches!(target, Target::File)) else {
            return Released::default();
        };
        let own = code.ids().find(|&id| code.definitions[id].span == span);
        let class = own
            .and_then(|id| code.definitions[id].parent)
            .or_else(|| likely_class(code, self.wish).filter(|_| matches!(target, Target::New(_))));
        let is_other = |id: &usize| !overlaps(&code.definitions[*id].span, &span) && code.stands_alone(*id);
        let mut related: Vec<usize> =
            if draft.is_whole() && draft.may_outline() { locate::referred_to(draft, self.wish) } else { Vec::new() };
        if matches!(target, Target::New(_)) && draft.may_outline() {
            // A new member must know the fields' names, and a new function the file's style.
            let is_constructor = |id: &usize| {
                code.definitions[*id].kind == DefinitionKind::Constructor
                    || CONSTRUCTORS.contains(&code.definitions[*id].name())
            };
            related.extend(
                code.children(class)
                    .find(is_constructor)
                    .or_else(|| locate::ranked(draft, self.wish).first().map(|(id, _)| *id)),
            );
        }
        related.retain(is_other);
        related.dedup();
        let mut room = MOST_RELATED_TOKENS;
        related.retain(|&id| {
            draft
                .show_definition(id)
                .and_then(|text| room.checked_sub(text.tokens()))
                .inspect(|left| room = *left)
                .is_some()
        });
        related.extend(draft.locked().iter().copied().filter(is_other));
        let texts: Vec<Released> = related.iter().filter_map(|&id| draft.show_definition(id)).collect();
        let outlined = outlined(code, &draft.source().visible(&span), self.wish, own, class)
            .into_iter()
            .filter(is_other)
            .filter(|id| !related.contains(id));
        let outline = draft.outline(outlined.take(MOST_SIGNATURES).chain(class));
        let path = draft.source().label();
        let sections = [
            fill("Outline of {}:\n{}", &[&path, &outline]),
            fill("Already in {}, to stay as it is:\n{}", &[&path, &fenced(draft, &Released::join(&texts, "\n\n"))]),
        ];
        Released::join(&sections, "\n\n")
    }

    /// What the run has changed so far, other than `current`.
    fn earlier_edits(&self, current: Option<(&Draft, &Target)>) -> Released {
        let (mut sections, mut room) = (Vec::new(), MOST_EARLIER_TOKENS);
        for draft in self.drafts.iter().rev().filter(|draft| draft.is_changed()) {
            let (old, new) = (draft.original(), draft.code());
            let skipped = current
                .filter(|(current, _)| current.path() == draft.path())
                .and_then(|(_, target)| target.span_in(new));
            let origins = new.counterparts_in(old);
            let is_edited = |&id: &usize| origins[id].is_none_or(|origin| old.text_of(origin) != new.text_of(id));
            let pieces: Vec<Piece> = match locate::is_rewritten_whole(draft) {
                true => vec![Piece::whole(new)],
                false => {
                    locate::leaves(draft).into_iter().filter(is_edited).map(|id| Piece::definition(new, id)).collect()
                }
            };
            let others =
                pieces.iter().filter(|piece| skipped.as_ref().is_none_or(|skipped| !overlaps(skipped, &piece.span)));
            let mut texts: Vec<Released> = others.filter_map(|piece| draft.show(piece)).collect();
            texts.retain(|text| room.checked_sub(text.tokens()).inspect(|left| room = *left).is_some());
            sections.push(fill(
                "Already changed in {}:\n{}",
                &[&draft.source().label(), &fenced(draft, &Released::join(&texts, "\n\n"))],
            ));
        }
        Released::join(sections.iter().rev(), "\n\n")
    }

    fn choice(&self, sections: &[Released], choices: Vec<Released>, most_choices: usize) -> Prompt {
        Prompt { choices, most_choices, ..self.prompt(ADVISER, sections) }
    }

    /// Asks where in a file the task belongs. The list takes at most `room` tokens; the schema holds every choice.
    pub fn where_to_edit(&self, draft: &Draft, tried: &[Target], is_optional: bool, room: usize) -> Choice {
        let (code, source, path) = (draft.code(), draft.source(), draft.source().label());
        let mut names: std::collections::HashMap<usize, Released> = source.names().into_iter().collect();
        let ranked = locate::ranked(draft, self.wish).into_iter().take(MOST_CHOICES);
        let mut options: Vec<(Released, Option<Target>)> =
            ranked.filter_map(|(id, _)| Some((names.remove(&id)?, Some(Target::definition(draft, id))))).collect();
        let mut room = room;
        let rows: Vec<Released> = options
            .iter()
            .map(|(name, _)| name.clone())
            .take_while(|row| room.checked_sub(row.tokens() + 1).inspect(|left| room = *left).is_some())
            .collect();
        let mut others = Vec::new();
        for run in statement_runs(code) {
            let first_line = draft.show(&Piece::new(code, run.clone())).and_then(|text| {
                text.part(&words::headline(text.as_str(), usize::MAX).chars().take(40).collect::<String>())
            });
            others.push((
                fill("top-level code: {}", &[&first_line.unwrap_or_default()]),
                Some(Target::statements(draft, &run)),
            ));
        }
        others.truncate(8);
        let new_name = locate::new_name(code, self.wish).and_then(|name| self.task.part(name));
        others.push((
            new_name.as_ref().map_or(Released::fixed("a new definition"), |name| fill("a new definition: {}", &[name])),
            Some(Target::New(new_name)),
        ));
        others.extend(draft.may_import().then(|| (Released::fixed("the imports"), Some(Target::Imports))));
        others.push((fill("all of {}", &[&path]), Some(Target::File)));
        others.extend(is_optional.then(|| (Released::fixed("nothing"), None)));
        let list = Released::join(rows.iter().chain(others.iter().map(|(label, _)| label)), "\n");
        options.extend(others);
        options.retain(|(label, target)| {
            !label.is_empty()
                && !target.as_ref().is_some_and(|target| tried.iter().any(|tried| tried.covers(target, code)))
        });
        let sections = [
            self.earlier_edits(None),
            fill("The parts of {}:\n{}", &[&path, &list]),
            Released::join([&self.task(), &Released::fixed("Which part must change? Answer in JSON.")], "\n"),
        ];
        let (labels, targets) = options.into_iter().unzip();
        Choice { prompt: self.choice(&sections, labels, 3), targets }
    }

    /// Asks which of `drafts` the task concerns. The answers are positions in `drafts`.
    pub fn which_files(&self, drafts: &[&Draft]) -> Prompt {
        let row = |draft: &&Draft| {
            let names: Vec<Released> =
                locate::ranked(draft, self.wish).iter().take(4).map(|(id, _)| draft.source().name(*id)).collect();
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
    pub fn which_to_remove(&self, draft: &Draft, ids: &[usize]) -> Prompt {
        let names: Vec<Released> = ids.iter().map(|&id| draft.source().name(id)).collect();
        let question = fill(
            "Task: {}\nWhich of these does the task ask to delete entirely: none, {}? Answer in JSON.",
            &[self.task, &Released::join(&names, ", ")],
        );
        self.choice(&[question], std::iter::once(Released::fixed("none")).chain(names).collect(), ids.len())
    }

    pub fn tips(&self) -> Prompt {
        let question = Released::fixed(
            "What else does this change need? Give at most three short points without code, or say: nothing.",
        );
        self.prompt(ADVISER, &[self.earlier_edits(None), Released::join([&self.task(), &question], "\n")])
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

/// The definitions whose signatures help most: those that the target or the prompt names, then its neighbours.
fn outlined(code: &Code, text: &str, wish: &Wish, own: Option<usize>, class: Option<usize>) -> Vec<usize> {
    let used: std::collections::HashSet<&str> =
        words::identifiers(text).chain(words::identifiers(&wish.prompt)).collect();
    let mut ids: Vec<usize> = code
        .ids()
        .filter(|&id| {
            used.contains(code.definitions[id].name()) && code.definitions[id].kind != DefinitionKind::Constructor
        })
        .collect();
    let siblings: Vec<usize> =
        code.children(class).filter(|&id| code.definitions[id].kind != DefinitionKind::Rule).collect();
    let at = own.and_then(|own| siblings.iter().position(|&id| id == own)).unwrap_or(siblings.len());
    ids.extend(
        siblings[at.saturating_sub(NEAR)..siblings.len().min(at + NEAR + 1)]
            .iter()
            .filter(|id| !ids.contains(id))
            .collect::<Vec<_>>(),
    );
    ids
}

/// The line of the first byte in the target that cannot be shown, for want of an `encoding`.
pub fn undecodable_line(draft: &Draft, target: &Target) -> Option<usize> {
    draft.undecodable_line(&target.span_in(draft.code())?).filter(|_| !matches!(target, Target::Removal(_)))
}
