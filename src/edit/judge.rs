//! From a reply to a revised draft, or to the reason why not.

use super::fences::{self, Block};
use super::merge::most_alike;
use super::rename::Rename;
use super::splicer::{Remarks, Splicer};
use super::{Doubt, Refusal, Target, Wish, guards, insert, likeness, notation, protect, splice, tokens};
use crate::project::is_raw_byte;
use crate::scope::{Released, WorkingCopy};
use crate::syntax::Code;
use crate::words;

const MOST_BLOCKS: usize = 16;
const SHELL_TAGS: &[&str] = &["sh", "bash", "shell", "console", "text", "output", "powershell", "cmd"];

/// One target of one draft, to judge replies against.
pub struct Job<'a> {
    pub draft: &'a WorkingCopy,
    pub target: &'a Target,
    pub wish: &'a Wish,
    /// Definitions whose removal the model has confirmed that the prompt asks for.
    pub removable: &'a [usize],
}

#[derive(Clone, Debug)]
pub struct Edit {
    pub draft: WorkingCopy,
    pub is_change: bool,
    /// The target as it is now.
    pub target: Target,
    pub notes: Vec<String>,
    pub doubt: Option<Doubt>,
    /// Other places that the reply suggests need a change too.
    pub follow_ups: Vec<Target>,
    pub renames: Vec<Rename>,
}

pub struct Verdict {
    pub outcome: Result<Edit, Refusal>,
    /// Definitions that the reply left out and that were kept, though the prompt may want them gone.
    pub unsure: Vec<usize>,
}

impl<'a> Job<'a> {
    pub fn new(draft: &'a WorkingCopy, target: &'a Target, wish: &'a Wish) -> Self {
        Self { draft, target, wish, removable: &[] }
    }

    /// `begun` is the start that was written for the model, which it may have continued or ignored.
    pub fn judge(&self, begun: Option<&Released>, reply: &str) -> Verdict {
        let answer = fences::after_thinking(reply);
        let starts_afresh =
            answer.len() < reply.len() || (reply.trim_start().starts_with("```") && reply.trim() != "```");
        let Some(begun) = begun.filter(|_| !starts_afresh) else { return self.judge_text(answer) };
        let continued = self.judge_text(&format!("{}{reply}", begun.as_str()));
        if continued.outcome.is_ok() {
            return continued;
        }
        // A lone closing fence shows that it was continued.
        let found = fences::split(reply);
        if found.blocks.is_empty() && found.is_open { continued } else { self.judge_text(reply) }
    }

    /// For a target that needs no reply.
    pub fn remove(&self) -> Result<Edit, Refusal> {
        let mut splicer = self.splicer();
        let (Target::Removal(anchor) | Target::Definition(anchor)) = self.target else { return Err(Refusal::NoCode) };
        let id = anchor.id_in(self.draft.code()).ok_or(Refusal::Missing)?;
        self.finish(&mut splicer, Some(insert::remove(self.draft.code(), id)?))
    }

    pub fn follow(&self, rename: &Rename) -> Result<Edit, Refusal> {
        self.finish(&mut self.splicer(), Some(rename.applied_to(self.draft)?))
    }

    fn splicer(&self) -> Splicer<'_> {
        let Self { draft, wish, removable, .. } = *self;
        Splicer { draft, wish, removable, remarks: Remarks::default(), unsure: Vec::new() }
    }

    fn judge_text(&self, reply: &str) -> Verdict {
        let reply = reply.replace("\r\n", "\n").replace(is_raw_byte, "\u{fffd}");
        let found = fences::split(&reply);
        let is_bare = found.blocks.is_empty() && !found.is_open && self.can_be_bare(&reply);
        let blocks = if is_bare { vec![Block { tag: "", code: &reply }] } else { self.worth_reading(found.blocks) };
        let mut best: Option<(u8, Result<Edit, Refusal>)> = None;
        let (mut unsure, mut earlier) = (Vec::new(), String::new());
        for block in blocks {
            let mut splicer = self.splicer();
            let outcome = self.judge_block(&mut splicer, block.code, &earlier);
            unsure = splicer.unsure;
            if outcome.as_ref().is_ok_and(|edit| edit.is_change) {
                return Verdict { outcome, unsure };
            }
            // Imports and helpers often come in a block of their own, ahead of the target.
            if matches!(outcome, Err(Refusal::Missing)) {
                earlier += &format!("{}\n", block.code);
            }
            if best.as_ref().is_none_or(|(weight, _)| *weight < self.weight(&outcome, &block)) {
                best = Some((self.weight(&outcome, &block), outcome));
            }
        }
        let outcome = match best.map(|(_, outcome)| outcome) {
            Some(Err(_)) | None if found.is_open => Err(Refusal::CutOff),
            Some(Err(Refusal::Missing | Refusal::Syntax { .. })) if is_bare => Err(Refusal::NoCode),
            best => best.unwrap_or(Err(Refusal::NoCode)),
        };
        Verdict { outcome, unsure }
    }

    /// Where no block makes a change, the weightiest speaks for the reply: a failed try, then an unchanged target.
    fn weight(&self, outcome: &Result<Edit, Refusal>, block: &Block) -> u8 {
        match outcome {
            Err(Refusal::Missing | Refusal::NoCode) => 0,
            Err(Refusal::Syntax { .. }) if !self.is_named_in(block.code) => 0,
            Ok(_) => 1,
            Err(_) => 2,
        }
    }

    /// Code without a fence is taken only where a parser can vouch that it is no chatter.
    fn can_be_bare(&self, reply: &str) -> bool {
        let is_only_definitions = |code: Code| {
            code.definitions.len() + code.imports.len() > 0 && code.statements.is_empty() && code.faults.is_empty()
        };
        matches!(self.target, Target::Definition(_) | Target::New(Some(_)))
            || Code::parse(self.draft.code().language, reply.to_owned()).is_ok_and(is_only_definitions)
    }

    fn is_named_in(&self, code: &str) -> bool {
        let Target::Definition(anchor) = self.target else { return true };
        anchor
            .id_in(self.draft.code())
            .is_some_and(|id| words::mentions(code, self.draft.code().definitions[id].name()))
    }

    fn worth_reading<'r>(&self, mut blocks: Vec<Block<'r>>) -> Vec<Block<'r>> {
        let has_grammar = self.draft.code().language.is_some();
        let is_shell = |block: &Block| {
            has_grammar && SHELL_TAGS.contains(&block.tag) && block.tag != self.draft.source().fence_tag()
        };
        if !blocks.iter().all(is_shell) {
            blocks.retain(|block| !is_shell(block));
        }
        blocks.truncate(MOST_BLOCKS);
        match self.target {
            Target::File | Target::Statements(_) if !blocks.is_empty() => self.without_examples(blocks),
            _ => blocks,
        }
    }

    /// Where no name tells the right block from a usage example, it is the first or a version of the old text.
    fn without_examples<'r>(&self, mut blocks: Vec<Block<'r>>) -> Vec<Block<'r>> {
        let file = self.draft.code();
        let old = self.target.span_in(file).map_or("", |span| file.slice(&span));
        let is_version = |block: &Block| likeness(block.code, old) >= 0.5;
        if tokens(blocks[0].code) == tokens(old) {
            // It quotes the old text, and a close copy may follow.
            blocks.retain(|block| likeness(block.code, old) > 0.8);
        } else if file.language.is_none() && blocks.iter().any(is_version) {
            blocks.retain(is_version);
        } else {
            blocks.truncate(1);
        }
        blocks
    }

    fn judge_block(&self, splicer: &mut Splicer, block: &str, earlier: &str) -> Result<Edit, Refusal> {
        let prepare = |text: &str| match self.draft.unmask(text) {
            Ok(text) => Ok(protect::fill_placeholders(self.draft, &text)),
            Err(stand_in) => Err(Refusal::MovesSecret { stand_in }),
        };
        let (file, block) = (self.draft.code(), prepare(block)?);
        let old = self.target.span_in(file).map_or("", |span| file.slice(&span));
        notation::refuse_diff(old, &block, self.wish)?;
        let with_earlier = format!("{}{block}", prepare(earlier)?);
        let code = match self.target {
            Target::Definition(anchor) | Target::Removal(anchor) => {
                let id = anchor.id_in(file).ok_or(Refusal::Missing)?;
                match splicer.definition(id, &with_earlier) {
                    Err(Refusal::Syntax { .. }) if !earlier.is_empty() => splicer.definition(id, &block),
                    outcome => outcome,
                }
            }
            _ if block.trim().is_empty() => Err(Refusal::NoCode),
            Target::New(name) => splicer.addition(name.as_ref(), &with_earlier).map(Some),
            Target::Imports => splicer.imports(&block).map(Some),
            Target::Statements(_) => splicer.statements(self.target.span_in(file).ok_or(Refusal::Missing)?, &block),
            Target::File => splicer.file(notation::without_label(&block, self.draft.path(), old, self.wish)),
        }?;
        self.finish(splicer, code)
    }

    fn finish(&self, splicer: &mut Splicer, code: Option<Code>) -> Result<Edit, Refusal> {
        let old = self.draft.code();
        let code = code.map(|code| protect::restore(self.draft, code, &mut splicer.remarks.notes)).transpose()?;
        let (mut draft, mut doubt, mut target) = (self.draft.clone(), None, self.target.clone());
        let is_change = code.as_ref().is_some_and(|code| code.text != old.text);
        if let Some(code) = code.filter(|_| is_change) {
            splice::new_fault(old, &code).map_or(Ok(()), Err)?;
            notation::refuse_first_comment(old, &code, self.wish)?;
            let is_lost = |header: &&str| !code.text.contains(header);
            if let Some(header) = old.ids().flat_map(|id| old.swallowed_by(id)).find(is_lost) {
                return Err(Refusal::Dropped { name: header.to_owned() });
            }
            doubt = match guards::about_plain_text(self.draft, &code, self.wish) {
                Some(_) if !self.wish.may_remove() => return Err(Refusal::Shrunk),
                shrinkage => shrinkage.or_else(|| guards::inspect(self.draft, &code, self.wish)),
            };
            draft = self.draft.revise(code).map_err(Refusal::Breach)?;
            target = self.target_in(&draft);
        }
        let Remarks { notes, follow_ups, renames } = std::mem::take(&mut splicer.remarks);
        Ok(Edit { draft, is_change, target, notes, doubt, follow_ups, renames })
    }

    fn target_in(&self, draft: &WorkingCopy) -> Target {
        let (old, new) = (self.draft.code(), draft.code());
        let origins = new.counterparts_in(old);
        let fresh = || new.ids().filter(|&id| origins[id].is_none()).max_by_key(|&id| new.definitions[id].span.len());
        let found = match self.target {
            Target::Definition(anchor) => anchor.id_in(new).or_else(fresh).map(|id| Target::definition(draft, id)),
            Target::New(_) => fresh().map(|id| Target::definition(draft, id)),
            Target::Statements(text) => most_alike(new, text).map(|span| Target::statements(draft, &span)),
            _ => None,
        };
        found.unwrap_or_else(|| self.target.clone())
    }
}
