//! Lands the blocks of a reply that are for one file.

use std::cell::RefCell;

use super::landing::{Landing, Outcome, key_of};
use crate::dialect::conversation::meaning::{
    likely_renames, lost_line, may_be_left_out_on_purpose, needs_the_rest, places_for,
};
use crate::dialect::conversation::targets::parsed;
use crate::journal::record::{Warning, WarningKind};
use crate::project::is_raw_byte;
use crate::refactor::Target;
use crate::reply::{Block, Content, Editor, Hunk, Reading, has_stray_mark};
use crate::run::second_opinion::{self, Complaint};
use crate::scope::{Addition, Anchor, Breach, FileId, Place, WorkingCopy};
use crate::splice::{self, Effect, Form, Part, Refusal, Spliced};
use crate::syntax::{Code, DefinitionId, Span, lines};
use crate::words;

/// The innermost parts of `old` that `new` has in another version.
fn edited(old: &WorkingCopy, new: &Code) -> Vec<DefinitionId> {
    let (code, now) = (old.code(), old.code().counterparts_in(new));
    let is_edited = |&id: &DefinitionId| now[id].is_some_and(|now| new.text_of(now) != code.text_of(id));
    let (mut ids, leaves): (Vec<DefinitionId>, _) = (code.ids().filter(is_edited).collect(), old.leaves());
    let holders: Vec<DefinitionId> = ids.iter().filter_map(|&id| code.definitions[id].parent).collect();
    ids.retain(|id| !holders.contains(id) && code.lineage(*id).any(|outer| leaves.contains(&outer)));
    ids
}

impl Landing<'_, '_> {
    pub(super) fn blocks(&self, file: FileId, blocks: &[&Block], outcome: &mut Outcome) -> Result<(), Refusal> {
        let (mut hunks, mut codes): (Vec<&Hunk>, Vec<(String, &[&str])>) = Default::default();
        for block in blocks {
            match &block.content {
                Content::Code(code) => codes.push((code.replace(is_raw_byte, "\u{fffd}"), &block.headings)),
                Content::Hunks(all) => {
                    let (additions, changes): (Vec<_>, Vec<_>) =
                        all.iter().partition(|it| it.old.iter().all(|line| line.trim().is_empty()));
                    codes.extend(additions.into_iter().map(|hunk| (hunk.new.join("\n"), &block.headings[..])));
                    hunks.extend(changes);
                }
            }
        }
        let before = outcome.files[file].clone();
        self.file.set(Some(before.source().label()));
        self.hunks(file, hunks, outcome)?;
        // Imports and helpers often come in a block of their own, ahead of the definition that they are for.
        let (mut carried, mut written) = (String::new(), Vec::new());
        for (code, headings) in codes.iter().filter(|(code, _)| !code.trim().is_empty()) {
            let copy = outcome.files[file].clone();
            if has_stray_mark(copy.code().text.lines(), code.lines()) && !copy.code().rules().holds_fences {
                return Err(Refusal::Marks);
            }
            match self.code(file, code, &carried, headings, outcome) {
                Err(Refusal::Missing) if !copy.is_whole() && copy.code().is_program() => {
                    carried += &format!("{code}\n")
                }
                landed => {
                    landed?;
                    carried.clear();
                }
            }
            let names: Vec<String> =
                edited(&copy, outcome.files[file].code()).into_iter().map(|id| copy.code().name_of(id)).collect();
            let still_edited: Vec<String> =
                edited(&before, outcome.files[file].code()).into_iter().map(|id| before.code().name_of(id)).collect();
            match names.iter().find(|name| written.contains(*name)) {
                Some(name) if still_edited.contains(name) => return Err(Refusal::TwoVersions { name: name.clone() }),
                // It only quotes the code as it was.
                Some(_) => outcome.files[file] = copy,
                None => written.extend(names),
            }
        }
        if !carried.is_empty() {
            let (copy, place) = (outcome.files[file].clone(), Place::New(Addition::default()));
            let rest = splice::apply(&copy, &place, &carried, &|_, effect| matches!(effect, Effect::Added { .. }))?;
            if rest.copy.code().text == before.code().text
                && !self.asker.prepared.files.has_several()
                && !before.is_changed()
            {
                return Err(Refusal::Missing);
            }
            self.take(file, rest, outcome);
        }
        Ok(())
    }

    fn take(&self, file: FileId, spliced: Spliced, outcome: &mut Outcome) {
        self.leave_out_parts(&spliced.copy, spliced.notes, outcome);
        outcome.files[file] = spliced.copy;
    }

    /// Grammars lag behind their languages, so after a complaint the splice is tried once more without minding it.
    fn spliced(
        &self,
        copy: &WorkingCopy,
        outcome: &mut Outcome,
        splice: impl Fn(&WorkingCopy) -> Result<Spliced, Refusal>,
    ) -> Result<Spliced, Refusal> {
        let strict = splice(copy);
        if let Err(Refusal::Syntax { line }) = &strict
            && !copy.code().rules().is_exact
            && let Ok(lenient) = splice(&copy.lenient())
            && lenient.copy.code().text != copy.code().text
            && let complaint =
                (Complaint { line, is_repeated: self.doubted_line == Some(line), is_last_try: self.is_last_try })
            && let Some(note) = second_opinion::overrule(self.asker, copy, &lenient.copy, complaint)
        {
            let text = &lenient.copy.code().text;
            let line = text.find(line.as_str()).map(|at| lines::number(text, at));
            outcome.warnings.push(Warning::new(WarningKind::Unparsed, note).at(copy.path(), line));
            return Ok(Spliced { copy: lenient.copy.strict(), ..lenient });
        }
        strict
    }

    fn hunks(&self, file: FileId, mut hunks: Vec<&Hunk>, outcome: &mut Outcome) -> Result<(), Refusal> {
        let (scope, copy) = (&self.asker.prepared.scope, outcome.files[file].clone());
        if hunks.is_empty() {
            return Ok(());
        }
        let was_seen = |span: &Span| {
            Place::at(&copy, span.start).is_some_and(|place| self.transcript.has_seen(&place.shown(&copy)))
        };
        // Who copies the old lines to the letter does not change their quotes or spaces unawares.
        let is_exact = hunks
            .iter()
            .flat_map(|hunk| &hunk.old)
            .all(|line| copy.code().text.lines().any(|old| old.trim_start() == line.trim_start()));
        let permits = |copy: &WorkingCopy, effect: &Effect| match effect {
            Effect::Reformed(Form::Typography) if is_exact => true,
            Effect::Reformed(Form::Typography | Form::RepeatedLines | Form::FirstComment) => {
                self.is_meant(copy, effect, true)
            }
            _ => true,
        };
        let mut editor = Editor::new(&copy, scope.rows(&copy), &was_seen, &permits);
        let is_there = |hunk: &Hunk| {
            if hunk.new.iter().all(|it| it.trim().is_empty()) { !editor.has(&hunk.old) } else { editor.has(&hunk.new) }
        };
        hunks.retain(|hunk| !(self.landed_hunks.contains(&key_of(file, hunk)) && is_there(hunk)));
        outcome.hunks.extend(hunks.iter().map(|hunk| key_of(file, hunk)));
        let text = editor.apply(&hunks)?;
        let written = hunks.iter().flat_map(|hunk| &hunk.new).copied().collect::<Vec<_>>().join("\n");
        let spliced =
            self.spliced(&copy, outcome, |copy| match splice::apply_text(copy, text.clone(), &written, &permits) {
                // An import line that gains a name is not the grant's to rewrite, but the name may be added beside it.
                Err(refusal @ Refusal::Breach(Breach::OutsideGrant | Breach::Imports | Breach::NewDefinition(_)))
                    if !copy.is_whole() && copy.code().is_program() =>
                {
                    let place = copy
                        .granted()
                        .first()
                        .map_or(Place::New(Addition::default()), |&id| Place::definition(copy, id));
                    match splice::apply(copy, &place, &text, &permits) {
                        Ok(spliced) if spliced.notes.is_empty() && has_same_code(spliced.copy.code(), &text) => {
                            spliced.copy.check_exposure(copy, &written).map(|()| spliced).map_err(Refusal::Breach)
                        }
                        Err(needs @ (Refusal::NeedsImport { .. } | Refusal::NeedsHelper { .. })) => Err(needs),
                        _ => Err(refusal),
                    }
                }
                other => other,
            })?;
        self.take(file, spliced, outcome);
        Ok(())
    }

    fn code(
        &self,
        file: FileId,
        code: &str,
        carried: &str,
        headings: &[&str],
        outcome: &mut Outcome,
    ) -> Result<(), Refusal> {
        let (copy, renames) = (outcome.files[file].clone(), RefCell::new(Vec::new()));
        let (reply, asked_before) = (parsed(&copy, code), self.open.borrow().len());
        let has_every_definition = copy.code().counterparts_in(&reply).iter().all(Option::is_some);
        let needs_the_rest = needs_the_rest(copy.code(), &reply);
        let permits = |copy: &WorkingCopy, effect: &Effect| match effect {
            Effect::Changed(_) | Effect::Added { .. } => true,
            Effect::Renamed { id, to } => {
                renames.borrow_mut().push((*id, to.clone()));
                false
            }
            Effect::Removed { part, .. } => {
                let may_be_meant = may_be_left_out_on_purpose(copy.code(), part, &reply, needs_the_rest);
                let is_orphan = |span: &Span| {
                    words::identifiers(copy.code().slice(span))
                        .last()
                        .is_some_and(|it| copy.code().uses_of(it).next().is_some())
                };
                let is_in_the_reply = |span: &Span| {
                    let holder = copy.code().definition_at(span.start).map(|id| &copy.code().definitions[id]);
                    holder.is_none_or(|it| !it.kind.is_namespace() || reply.defines(it.name()))
                };
                may_be_meant
                    && !matches!(part, Part::Import(span) if !is_in_the_reply(span))
                    && (matches!(part, Part::Import(span) if has_every_definition && is_orphan(span))
                        || self.is_meant(copy, effect, true))
            }
            Effect::Reformed(Form::NameAsHeading) => false,
            Effect::Undecorated { .. } | Effect::Superseded { .. } | Effect::Reformed(_) => {
                self.is_meant(copy, effect, true)
            }
        };
        let places = places_for(&copy, code, &reply, headings)?;
        let spliced = self.spliced(&copy, outcome, |copy| {
            let read =
                |place| Reading { copy, place, permits: &permits, takes_changes: false }.read_block(code, carried);
            let mut tries = places.iter().map(read);
            tries.find(|it| !matches!(it, Err(Refusal::Missing))).unwrap_or(Err(Refusal::Missing))
        });
        // A rename must reach the uses of the name too. After it, the block is a version of the renamed definition.
        let is_meant = |(id, to): &(DefinitionId, String)| {
            self.is_meant(&copy, &Effect::Renamed { id: *id, to: to.clone() }, true)
        };
        if let Some((id, to)) =
            likely_renames(&copy, &reply, renames.take()).into_iter().filter(is_meant).collect::<Vec<_>>().pop()
            && self.rename(Target { file, id, member: None }, &to, outcome).is_ok()
        {
            self.open.borrow_mut().truncate(asked_before);
            return self.code(outcome.files.successor(file), code, carried, headings, outcome);
        }
        let spliced = spliced?;
        if let Some(line) = lost_line(&reply, spliced.copy.source()).filter(|_| spliced.notes.is_empty()) {
            return Err(Refusal::Unplaced { line: line.to_owned() });
        }
        let is_unseen =
            |&id: &DefinitionId| copy.show_definition(id).is_some_and(|text| !self.transcript.has_seen(&text));
        let earlier = outcome.files.as_in(&self.asker.prepared.files, file);
        // What inlane itself has changed, as by a rename, the model knows without having seen it.
        let was_unseen = |&id: &DefinitionId| {
            let origin = Anchor::new(&copy, id).id_in(earlier.code());
            origin.and_then(|id| earlier.show_definition(id)).is_some_and(|text| !self.transcript.has_seen(&text))
        };
        let unseen = edited(&copy, spliced.copy.code()).into_iter().filter(is_unseen).filter(was_unseen);
        outcome.unseen.extend(unseen.map(|id| (file, Place::definition(&copy, id))));
        outcome.retyped.extend((words::tokens(&spliced.copy.code().text) == words::tokens(code)).then_some(file));
        self.take(file, spliced, outcome);
        Ok(())
    }
}

/// Whether the two differ in nothing but their imports and white space.
fn has_same_code(code: &Code, text: &str) -> bool {
    let rest = |code: &Code| {
        let is_import = |at: usize| code.imports.iter().any(|import| import.statement.contains(&at));
        code.text
            .char_indices()
            .filter(|(at, c)| !c.is_whitespace() && !is_import(*at))
            .map(|(_, c)| c)
            .collect::<String>()
    };
    code.revised(text.to_owned()).is_ok_and(|other| rest(&other) == rest(code))
}
