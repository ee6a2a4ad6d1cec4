//! From a reply to a spliced file, or to the reason why not.

use std::cell::Cell;

use super::fences::{self, Block};
use super::hunks::{self, Hunk};
use super::{gaps, marks, patch, thinking};
use crate::project::is_raw_byte;
use crate::scope::{Place, Released, WorkingCopy};
use crate::splice::{self, Effect, Form, Part, Permits, Refusal, Spliced};
use crate::syntax::Code;
use crate::words::{self, likeness, tokens};

const MOST_BLOCKS: usize = 16;
const MOST_GAPS: usize = 12;
pub const SHELL_TAGS: &[&str] = &["sh", "bash", "shell", "console", "text", "output", "powershell", "cmd"];

/// The place that was asked for, against which replies are read.
pub struct Reading<'a> {
    pub copy: &'a WorkingCopy,
    pub place: &'a Place,
    pub permits: Permits<'a>,
    /// Whether the model was asked for the changes alone. It may still write the place in full.
    pub takes_changes: bool,
}

impl Reading<'_> {
    /// `begun` is the start that was written for the model, which it may have continued or ignored.
    pub fn read(&self, begun: Option<&Released>, reply: &str) -> Result<Spliced, Refusal> {
        let answer = thinking::after_thinking(reply);
        let starts_afresh = answer.len() < reply.len() || opens_a_block(reply);
        let Some(begun) = begun.filter(|_| !starts_afresh) else { return self.read_text(answer) };
        let continued = self.read_text(&format!("{}{reply}", begun.as_str()));
        // A lone closing fence shows that it was continued, and so does a change without its first mark.
        let found = fences::split(reply);
        let goes_on = (found.blocks.is_empty() && found.is_open) || (self.takes_changes && hunks::starts_inside(reply));
        if continued.is_ok() || goes_on { continued } else { self.read_text(reply) }
    }

    fn is_change(&self, spliced: &Spliced) -> bool {
        spliced.copy.code().text != self.copy.code().text
    }

    fn read_text(&self, reply: &str) -> Result<Spliced, Refusal> {
        let reply = reply.replace("\r\n", "\n").replace(is_raw_byte, "\u{fffd}");
        if self.takes_changes {
            let hunks = hunks::find(&reply).ok_or(Refusal::CutOff)?;
            let says_nothing = || {
                let found = fences::split(&reply);
                !found.blocks.is_empty() && found.blocks.iter().all(|block| hunks::is_empty(block.code))
            };
            if !hunks.is_empty() || says_nothing() {
                return self.read_hunks(&hunks);
            }
        }
        let found = match may_hold_fences(self.copy.code()) {
            true => fences::split_around_text(
                &reply,
                self.place.shown(self.copy).as_str(),
                self.copy.code().rules().holds_fences,
            ),
            false => fences::split(&reply),
        };
        let is_bare = found.blocks.is_empty() && !found.is_open && self.can_be_bare(&reply);
        let blocks = if is_bare { vec![Block { tag: "", code: &reply }] } else { self.worth_reading(found.blocks) };
        let mut best: Option<(u8, Result<Spliced, Refusal>)> = None;
        let mut earlier = String::new();
        for (position, block) in blocks.iter().enumerate() {
            let outcome = match self.read_block(block.code, &earlier) {
                Ok(spliced) if self.is_change(&spliced) => {
                    return Ok(self.with_asides(spliced, &blocks[position + 1..]));
                }
                outcome => outcome,
            };
            // Imports and helpers often come in a block of their own, ahead of the definition.
            if matches!(outcome, Err(Refusal::Missing)) {
                earlier += &format!("{}\n", block.code);
            }
            if best.as_ref().is_none_or(|(weight, _)| *weight < self.weight(&outcome, block)) {
                best = Some((self.weight(&outcome, block), outcome));
            }
        }
        match best.map(|(_, outcome)| outcome) {
            Some(Err(_)) | None if found.is_open => Err(Refusal::CutOff),
            Some(Err(Refusal::Missing | Refusal::Syntax { .. })) if is_bare => Err(Refusal::NoCode),
            best => best.unwrap_or(Err(Refusal::NoCode)),
        }
    }

    /// Changes to the place come first. The rest are new code, or changes to the rest of the file.
    fn read_hunks(&self, hunks: &[Hunk]) -> Result<Spliced, Refusal> {
        // Lines that the model quotes and leaves out are not left out by accident.
        let permits = |copy: &WorkingCopy, effect: &Effect| {
            matches!(
                effect,
                Effect::Removed { part: Part::Statement(_), .. }
                    | Effect::Reformed(Form::MostLinesGone | Form::OtherText)
            ) || (self.permits)(copy, effect)
        };
        let times = |hunk: &Hunk| hunks.iter().filter(|other| *other == hunk).count();
        let (mut text, mut additions, mut elsewhere) =
            (self.place.shown(self.copy).as_str().to_owned(), Vec::new(), Vec::new());
        for (_, hunk) in
            hunks.iter().enumerate().filter(|(at, hunk)| !hunks[..*at].contains(hunk) && hunk.old != hunk.new)
        {
            let is_import = || self.copy.code().revised(hunk.new.join("\n")).is_ok_and(|new| !new.imports.is_empty());
            match patch::apply(&text, hunk, times(hunk)) {
                Ok(patched) => text = patched,
                Err(_) if hunk.old.iter().all(|line| line.trim().is_empty()) => additions.push(hunk.new.join("\n")),
                Err(Refusal::Anchor { count: 0, .. }) if self.copy.is_whole() => elsewhere.push(hunk),
                Err(Refusal::Anchor { count: 0, .. }) if is_import() => additions.push(hunk.new.join("\n")),
                Err(refusal) => return Err(refusal),
            }
        }
        let goes_first = self.copy.code().is_program() && !matches!(self.place, Place::File);
        additions.insert(if goes_first { additions.len() } else { 0 }, text);
        let mut spliced = splice::apply(self.copy, self.place, &additions.join("\n\n"), &permits)?;
        if !elsewhere.is_empty() {
            let whole = Place::File.shown(&spliced.copy).as_str().to_owned();
            let whole = elsewhere.into_iter().try_fold(whole, |text, hunk| patch::apply(&text, hunk, times(hunk)))?;
            let further = splice::apply(&spliced.copy, &Place::File, &whole, &permits)?;
            spliced = Spliced { copy: further.copy, notes: [spliced.notes, further.notes].concat() };
        }
        Ok(spliced)
    }

    fn apply_with_gaps_filled(&self, block: &str) -> Result<Spliced, Refusal> {
        let (mut block, shown) = (block.to_owned(), self.place.shown(self.copy));
        let first = splice::apply(self.copy, self.place, &block, self.permits);
        let mut outcome = first.clone();
        for _ in 0..MOST_GAPS {
            let Err(Refusal::Elided { line } | Refusal::Syntax { line }) = &outcome else { break };
            let is_gap = matches!(outcome, Err(Refusal::Elided { .. })) || line == "...";
            let Some(filled) = gaps::fill(shown.as_str(), &block, line).filter(|_| is_gap) else { break };
            block = filled;
            outcome = splice::apply(self.copy, self.place, &block, self.permits);
        }
        // A reply that is all gaps has said nothing.
        outcome.ok().filter(|spliced| self.is_change(spliced)).map_or(first, Ok)
    }

    /// `earlier` is code that may belong ahead of it.
    pub fn read_block(&self, block: &str, earlier: &str) -> Result<Spliced, Refusal> {
        let file = self.copy.code();
        let old = self.place.span_in(file).map_or("", |span| file.slice(&span));
        marks::refuse_diff(old, block)?;
        let apply = |code: &str| self.apply_with_gaps_filled(code);
        if let Place::File = self.place {
            let unlabelled = marks::without_label(block, self.copy.path(), old);
            let keeps_label = || (self.permits)(self.copy, &Effect::Reformed(Form::NameAsHeading));
            return apply(if unlabelled.len() < block.len() && keeps_label() { block } else { unlabelled });
        }
        match apply(&format!("{earlier}{block}")) {
            Err(Refusal::Syntax { .. }) if !earlier.is_empty() => apply(block),
            outcome => outcome,
        }
    }

    /// Further blocks may change more of the file. One that cannot be used is passed over, since it was not asked for.
    fn with_asides(&self, mut spliced: Spliced, blocks: &[Block]) -> Spliced {
        let has_variant = Cell::new(false);
        for block in blocks.iter().filter(|_| self.copy.code().is_program() && !matches!(self.place, Place::File)) {
            // The place itself is settled: a second version of it is a variant or a quotation.
            let permits = |copy: &WorkingCopy, effect: &Effect| match effect {
                Effect::Changed(Part::Definition(id)) if self.place.definition_in(copy.code()) == Some(*id) => {
                    has_variant.set(true);
                    false
                }
                _ => (self.permits)(copy, effect),
            };
            if let Ok(further) = splice::apply_aside(&spliced.copy, block.code, &permits) {
                spliced = Spliced { copy: further.copy, notes: [spliced.notes, further.notes].concat() };
            }
        }
        let about = self.place.describe(self.copy);
        spliced
            .notes
            .extend(has_variant.get().then(|| format!("the reply has two versions of {about}; the first was taken")));
        spliced
    }

    /// Where no block makes a change, the weightiest speaks for the reply: a failed try, then an unchanged place.
    fn weight(&self, outcome: &Result<Spliced, Refusal>, block: &Block) -> u8 {
        let file = self.copy.code();
        let is_named =
            self.place.definition_in(file).is_none_or(|id| words::mentions(block.code, file.definitions[id].name()));
        match outcome {
            Err(Refusal::Missing | Refusal::NoCode) => 0,
            Err(Refusal::Syntax { .. }) if !is_named => 0,
            Ok(_) => 1,
            Err(_) => 2,
        }
    }

    /// Code without a fence is taken only where a parser can vouch that it is no chatter.
    fn can_be_bare(&self, reply: &str) -> bool {
        let is_only_definitions = |code: Code| {
            code.definitions.len() + code.imports.len() > 0 && code.statements.is_empty() && code.faults.is_empty()
        };
        if !self.copy.code().is_program() {
            return false;
        }
        let is_named = match self.place {
            Place::New(addition) => addition.name.is_some(),
            place => place
                .definition_in(self.copy.code())
                .is_some_and(|id| words::mentions(reply, self.copy.code().definitions[id].name())),
        };
        is_named || Code::parse(self.copy.code().language, reply.to_owned()).is_ok_and(is_only_definitions)
    }

    fn worth_reading<'r>(&self, mut blocks: Vec<Block<'r>>) -> Vec<Block<'r>> {
        let has_grammar = self.copy.code().language.is_some();
        let is_shell = |block: &Block| {
            has_grammar && SHELL_TAGS.contains(&block.tag) && block.tag != self.copy.source().fence_tag()
        };
        if !blocks.iter().all(is_shell) {
            blocks.retain(|block| !is_shell(block));
        }
        blocks.truncate(MOST_BLOCKS);
        match self.place {
            _ if blocks.is_empty() => blocks,
            Place::File | Place::Statements(_) => self.without_examples(blocks),
            _ if !self.copy.code().is_program() => self.without_examples(blocks),
            _ => blocks,
        }
    }

    /// Where no name tells the right block from a usage example, it is the first or a version of the old text.
    fn without_examples<'r>(&self, mut blocks: Vec<Block<'r>>) -> Vec<Block<'r>> {
        let file = self.copy.code();
        let old = self.place.span_in(file).map_or("", |span| file.slice(&span));
        let is_version = |block: &Block| likeness(block.code, old) >= 0.5;
        if tokens(blocks[0].code) == tokens(old) {
            // It quotes the old text, and a close copy may follow.
            blocks.retain(|block| likeness(block.code, old) > 0.8);
        } else if blocks.iter().any(|block| is_version(block) && tokens(block.code) != tokens(old)) {
            blocks.retain(is_version);
        } else {
            blocks.truncate(1);
        }
        blocks
    }
}

/// A fence at the very start closes the begun block instead, if it is bare and nothing closes it in turn.
fn opens_a_block(reply: &str) -> bool {
    let first = reply.trim_start().lines().next().unwrap_or("").trim_end();
    first.starts_with("```") && (first != "```" || !fences::split(reply).blocks.is_empty())
}

/// Whether a fence inside a reply's block may be a part of the text, so that the block's end is known only last.
pub fn may_hold_fences(file: &Code) -> bool {
    file.rules().holds_fences || (file.language.is_none() && file.text.contains("```"))
}
