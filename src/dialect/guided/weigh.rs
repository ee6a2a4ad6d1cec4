//! Decides which effects of a reply are permitted, which go to the model as a question, and which become steps.

use std::cell::RefCell;

use super::Agenda;
use crate::dialect::effects::{LONGEST_QUOTATION, OpenEffect, is_documentation};
use crate::intent::{Action, Origin, Step};
use crate::scope::{Place, Released, WorkingCopy, Workspace};
use crate::splice::{Effect, Part, Usage};
use crate::words;

const MOST_ASKED: usize = 24;

/// Weighs the effects of the replies to one request.
pub struct Weigher<'a> {
    step: &'a Step,
    files: &'a Workspace,
    agenda: &'a Agenda,
    /// The prompt, the error and the request's remark.
    words: &'a str,
    /// All that the request showed.
    shown: &'a str,
    confirmed: Vec<OpenEffect>,
    /// Those that the model has been asked about, whatever it said.
    asked: Vec<OpenEffect>,
    open: RefCell<Vec<OpenEffect>>,
}

fn place_of(copy: &WorkingCopy, part: &Part) -> Option<Place> {
    match part {
        Part::Definition(id) => Some(Place::definition(copy, *id)),
        Part::Statement(span) if copy.code().statements.contains(span) => Some(Place::statements(copy, span)),
        Part::Statement(_) | Part::Import(_) => None,
    }
}

impl<'a> Weigher<'a> {
    pub fn new(step: &'a Step, files: &'a Workspace, agenda: &'a Agenda, words: &'a str, shown: &'a str) -> Self {
        let (confirmed, asked, open) = Default::default();
        Self { step, files, agenda, words, shown, confirmed, asked, open }
    }

    pub fn permits(&self, copy: &WorkingCopy, effect: &Effect) -> bool {
        let is_permitted = self.is_planned(copy, effect) || self.confirmed.iter().any(|open| open.is(copy, effect));
        if !is_permitted && !self.open.borrow().iter().any(|open| open.is(copy, effect)) {
            self.open.borrow_mut().push(OpenEffect { copy: copy.clone(), effect: effect.clone() });
        }
        is_permitted
    }

    pub fn confirm(&mut self, effects: Vec<OpenEffect>) {
        self.confirmed.extend(effects);
        self.forget();
    }

    /// Forgets what was met in a reply that had not ended yet.
    pub fn forget(&self) {
        self.open.take();
    }

    fn was_shown(&self, text: Option<Released>) -> bool {
        let squeezed = |text: &str| text.split_whitespace().collect::<String>();
        text.is_some_and(|text| squeezed(self.shown).contains(&squeezed(text.as_str())))
    }

    fn is_rejected(&self, copy: &WorkingCopy, part: &Part) -> bool {
        place_of(copy, part).is_some_and(|place| self.agenda.is_rejected(self.step.file, &place, self.files))
    }

    fn is_planned(&self, copy: &WorkingCopy, effect: &Effect) -> bool {
        let code = copy.code();
        match effect {
            // A version of code that the model has not seen is made up.
            Effect::Changed(part) if self.is_rejected(copy, part) => false,
            Effect::Changed(Part::Definition(id))
                if code.children(Some(*id)).any(|member| code.stands_alone(member)) =>
            {
                true
            }
            Effect::Changed(Part::Definition(id)) => self.was_shown(copy.show_definition(*id)),
            Effect::Changed(Part::Statement(span)) => self.was_shown(copy.show_briefly(span, usize::MAX)),
            Effect::Changed(Part::Import(_)) => {
                matches!(self.step.place, Place::Imports | Place::File)
            }
            Effect::Superseded { .. } => true,
            Effect::Added { name, standing } => self.may_add(name, *standing),
            Effect::Removed { part: Part::Import(span), among_many } => {
                let was_used =
                    words::identifiers(code.slice(span)).last().is_some_and(|name| code.uses_of(name).next().is_some());
                was_used || (!among_many && matches!(self.step.place, Place::Imports))
            }
            Effect::Removed { part, .. } => place_of(copy, part).is_some_and(|place| {
                let removes_it = |step: &Step| {
                    step.action == Action::Remove && step.file == self.step.file && step.place.covers(&place, code)
                };
                self.agenda.pending().iter().any(|(_, step)| removes_it(step))
            }),
            Effect::Renamed { .. } | Effect::Undecorated { .. } | Effect::Reformed(_) => false,
        }
    }

    /// Models write the code for several files in one reply, and repeat what they were shown of others.
    fn may_add(&self, name: &str, standing: Usage) -> bool {
        let others = || self.files.ids().filter(|&file| file != self.step.file).map(|file| &self.files[file]);
        let is_from_elsewhere = others().any(|other| {
            let mut namesakes = other.code().top_level().filter(|&id| other.code().definitions[id].name() == name);
            namesakes.any(|id| self.was_shown(other.show_definition(id)))
        });
        let awaits_code_elsewhere = || {
            self.agenda
                .pending()
                .iter()
                .any(|(_, step)| step.file != self.step.file && matches!(step.place, Place::New(_) | Place::File))
        };
        let is_named = words::mentions(self.words, name);
        match standing {
            Usage::Asked => true,
            Usage::Used => !is_from_elsewhere,
            Usage::Unused => !is_from_elsewhere && !awaits_code_elsewhere() && is_named,
            Usage::Aside => false,
            Usage::Shadowing => is_named && !is_from_elsewhere,
        }
    }

    /// The rename that the step itself asked for, if the reply has made it.
    pub fn planned_rename(&self) -> Option<OpenEffect> {
        let is_own = |open: &&OpenEffect| {
            open.rename().is_some_and(|(place, _)| self.step.place.covers(&place, open.copy.code()))
        };
        self.open.borrow().iter().filter(|_| matches!(self.step.action, Action::Rename(_))).find(is_own).cloned()
    }

    /// The effects that are worth a question. `is_all` says that the reply does nothing else.
    ///
    /// A small model says yes too easily, so as a rule the question is put only about what the prompt names.
    pub fn next_to_ask(&mut self, is_all: bool) -> Vec<OpenEffect> {
        let is_worth_it = |open: &&OpenEffect| {
            let code = open.copy.code();
            let names = |text: &str| {
                words::identifiers(text.split('(').next().unwrap_or(""))
                    .last()
                    .is_some_and(|word| words::mentions(self.words, word))
            };
            let plain = |name: &str| name.replace('_', "").to_lowercase();
            let (is_named, is_likely) = match &open.effect {
                Effect::Removed { part, .. } if self.is_rejected(&open.copy, part) => return false,
                Effect::Removed { part: Part::Definition(id), .. } => {
                    let name = code.definitions[*id].name();
                    let is_misnamed =
                        |other: &OpenEffect| matches!(other.effect, Effect::Renamed { id: same, .. } if same == *id);
                    return words::mentions(self.words, name) && !self.open.borrow().iter().any(is_misnamed);
                }
                Effect::Removed { part: Part::Import(span) | Part::Statement(span), among_many } => {
                    (names(code.slice(span)), !among_many || matches!(self.step.place, Place::Imports))
                }
                Effect::Renamed { id, to } => {
                    return names(to) || plain(to) == plain(code.definitions[*id].name());
                }
                Effect::Undecorated { id, span } => {
                    (!is_documentation(code, *id, span) && names(code.slice(span)), true)
                }
                Effect::Reformed(_) => (false, true),
                Effect::Changed(_) | Effect::Added { .. } | Effect::Superseded { .. } => return false,
            };
            is_named || (is_likely && is_all)
        };
        let next: Vec<OpenEffect> = self.unasked().iter().filter(is_worth_it).take(MOST_ASKED).cloned().collect();
        self.asked.extend(next.iter().cloned());
        next
    }

    fn unasked(&self) -> Vec<OpenEffect> {
        let is_unasked = |open: &&OpenEffect| !self.asked.iter().any(|asked| asked.is(&open.copy, &open.effect));
        self.open.borrow().iter().filter(is_unasked).cloned().collect()
    }

    /// For the user, where a reply that was taken to be partial may have been meant to replace what it leaves out.
    pub fn note_on_what_stays(&self) -> Option<String> {
        let name = |open: &OpenEffect| match &open.effect {
            Effect::Removed { part: Part::Definition(id), .. } => Some(open.copy.source().name(*id)),
            Effect::Removed { part: Part::Statement(span), .. } => open.copy.show_briefly(span, LONGEST_QUOTATION),
            _ => None,
        };
        let names: Vec<String> =
            self.unasked().iter().filter_map(name).map(|it| format!("`{}`", it.as_str())).collect();
        let path = self.files[self.step.file].path();
        (!names.is_empty()).then(|| format!("what the reply left out of {path} stays: {}", words::listing(names, 4)))
    }

    /// Steps for the places that the reply changed without having seen them.
    pub fn further_steps(&self) -> Vec<Step> {
        let step = |open: &OpenEffect| match &open.effect {
            Effect::Changed(part) => Some(Step::write(self.step.file, place_of(&open.copy, part)?, Origin::Model)),
            _ => None,
        };
        self.open.borrow().iter().filter_map(step).collect()
    }
}
