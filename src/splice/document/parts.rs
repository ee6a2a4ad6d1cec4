//! Merges a new version of a document into the old one, member by member.
//!
//! The file has the keys `a`, `b` and `c`, and the new version has a changed `b` and a new `d`. Then `a` and `c` stay,
//! unless their removal is permitted, and `d` follows `b`. What parts the members is taken from the file.

use crate::scope::{Place, Right};
use crate::splice::code::pairing::{Pairing, Segment, segments};
use crate::splice::layout::{Layout, Merged};
use crate::splice::splicer::Splicer;
use crate::splice::{Effect, Part, Refusal};
use crate::syntax::indent::{self, Piece, Steps};
use crate::syntax::{Code, DefinitionId, DefinitionKind, Span, contains, lines};
use crate::words::{self, likeness, tokens};

const SAME_THING: f32 = 0.6;

pub struct Merger<'m, 'a> {
    splicer: &'m mut Splicer<'a>,
    old: &'a Code,
    new: &'m Code,
    own: Option<DefinitionId>,
    /// What the reply was asked for. Only here can leaving something out mean anything.
    asked: Span,
    /// For an addition, the part that it was asked for as a member of.
    adds_to: Option<Option<DefinitionId>>,
}

fn members(code: &Code, parent: Option<DefinitionId>, like: &[&str]) -> Vec<DefinitionId> {
    let is_member = |&id: &DefinitionId| {
        let part = &code.definitions[id];
        part.group.is_none() && (code.stands_alone(id) || part.is_list_item || like.contains(&part.name()))
    };
    code.children(parent).filter(|_| parent.is_none_or(|id| code.definitions[id].is_text)).filter(is_member).collect()
}

impl<'m, 'a> Merger<'m, 'a> {
    pub fn new(splicer: &'m mut Splicer<'a>, new: &'m Code, place: &Place, asked: Span) -> Self {
        let old = splicer.file();
        let adds_to = match place {
            Place::New(addition) => Some(addition.owner_in(old)),
            _ => None,
        };
        let own = place.definition_in(old);
        Self {
            splicer,
            old,
            new,
            own,
            asked: own.map_or(asked, |id| old.definitions[id].with_comments.clone()),
            adds_to,
        }
    }

    pub fn file(&mut self) -> Result<String, Refusal> {
        let [old, new] = [self.old, self.new].map(|code| lines::trimmed(&code.text, 0..code.text.len()));
        let merged = self.part((None, &old), (None, &new))?;
        Ok([&self.old.text[..old.start], &merged, &self.old.text[old.end..]].concat())
    }

    /// The text for the old span.
    fn part(
        &mut self,
        (id, was): (Option<DefinitionId>, &Span),
        (new_id, is): (Option<DefinitionId>, &Span),
    ) -> Result<String, Refusal> {
        let (old, new) = (self.old, self.new);
        let old_members = members(old, id, &[]);
        let mut names: Vec<&str> = old_members.iter().map(|&id| old.definitions[id].name()).collect();
        names.dedup();
        let new_members = members(new, new_id, &names);
        if old_members.is_empty() {
            return self.leaf(id, was, is);
        }
        if new_members.is_empty()
            && id.is_some_and(|id| {
                old.definitions[id].kind != DefinitionKind::Section && !old.definitions[id].kind.is_namespace()
            })
        {
            let kept = old_members.iter().filter(|&&id| !self.may_remove(Part::Definition(id), false)).count();
            return match kept {
                0 => Ok(indent::refit(&Piece::new(old, was.clone()), &Piece::new(new, is.clone()), Steps::OfTheFile)),
                _ if is_abridged(old.slice(was), new.slice(is)) => Ok(old.slice(was).to_owned()),
                _ => Err(Refusal::Incomplete),
            };
        }
        let (olds, news) = (segments(old, was, &old_members), segments(new, is, &new_members));
        let pairing = Pairing { file: old, own: self.own, adds_here: self.adds_to == Some(id), adds_to: self.adds_to };
        let mut pairs = pairing.of(&olds, &news).ok_or(Refusal::Incomplete)?;
        let mut missing = vec![true; olds.len()];
        pairs.iter().flatten().for_each(|&at| missing[at] = false);
        let is_partial = olds.iter().zip(&missing).filter(|(it, is_missing)| **is_missing && it.id().is_some()).count()
            * 2
            > old_members.len();
        self.pair_renamed(&olds, &news, &mut pairs, &mut missing, is_partial);
        let mut written = Vec::new();
        for (source, (segment, origin)) in news.iter().zip(pairs).enumerate() {
            let text = match origin {
                Some(at) => Some(self.version(id, &olds[at], segment, is_partial)?),
                None => self.addition(segment, id, old_members[0]),
            };
            written.extend(text.map(|text| Merged { origin, source: Some(source), text }));
        }
        let stays = |&at: &usize| {
            let part = olds[at].id().map_or(Part::Statement(olds[at].span.clone()), Part::Definition);
            missing[at] && !(olds[at].text.contains(char::is_alphanumeric) && self.may_remove(part, is_partial))
        };
        let staying: Vec<usize> = (0..olds.len()).filter(stays).collect();
        let layout = Layout { old, new, olds: &olds, news: &news };
        Ok(layout.joined(&if staying.is_empty() { written } else { layout.in_old_order(written, &staying) }))
    }

    fn may_remove(&self, part: Part, among_many: bool) -> bool {
        let is_open = match &part {
            Part::Definition(id) => self.is_open(&self.old.definitions[*id].span),
            Part::Statement(span) | Part::Import(span) => self.is_open(span),
        };
        is_open && self.splicer.permits(Effect::Removed { part, among_many })
    }

    fn is_open(&self, span: &Span) -> bool {
        contains(&self.asked, span) && self.splicer.copy.may_change(span)
    }

    /// A heading or a tag may be edited like any text. A key is what programs look up, so its rename is an effect.
    fn pair_renamed(
        &self,
        olds: &[Segment],
        news: &[Segment],
        pairs: &mut [Option<usize>],
        missing: &mut [bool],
        is_partial: bool,
    ) {
        let old_count = olds.iter().filter(|it| it.id().is_some()).count();
        for at in 0..olds.len() {
            let is_meant = |id: &DefinitionId| {
                missing[at]
                    && self.is_open(&olds[at].span)
                    && (!is_partial
                        || self.own == Some(*id)
                        || (old_count == 1 && self.old.children(Some(*id)).next().is_some()))
            };
            let Some(id) = olds[at].id().filter(is_meant) else { continue };
            let kind = self.old.definitions[id].kind;
            let strangers = (0..news.len()).filter(|&new| pairs[new].is_none());
            let strangers = strangers
                .filter_map(|new| Some((new, news[new].id().filter(|&it| self.new.definitions[it].kind == kind)?)));
            let scored = strangers.map(|(new, new_id)| (likeness(olds[at].text, news[new].text), new, new_id));
            match scored.filter(|(score, ..)| *score >= SAME_THING).max_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((_, new, _)) if matches!(kind, DefinitionKind::Section | DefinitionKind::Element) => {
                    (pairs[new], missing[at]) = (Some(at), false);
                }
                Some((.., new_id)) => {
                    let to = self.new.slice(&self.new.definitions[new_id].name_span).to_owned();
                    self.splicer.permits(Effect::Renamed { id, to });
                }
                None => {}
            }
        }
    }

    fn version(
        &mut self,
        holder: Option<DefinitionId>,
        was: &Segment,
        is: &Segment,
        is_partial: bool,
    ) -> Result<String, Refusal> {
        let is_protected = |id| matches!(self.splicer.copy.right(id), Right::Hidden | Right::Locked);
        match was.id() {
            _ if was.text == is.text => Ok(was.text.to_owned()),
            Some(id) if is_protected(id) => Ok(self.dropped(was.id(), &was.span, &is.span)),
            Some(id) => self.part((Some(id), &was.span), (is.id(), &is.span)),
            None if is_partial && is_abridged(was.text, is.text) => Ok(was.text.to_owned()),
            None if holder.is_some_and(|id| self.must_keep_attribute(id, was, is)) => Ok(was.text.to_owned()),
            None => self.leaf(None, &was.span, &is.span),
        }
    }

    /// A tag that only lacks something, as `<style>` does `scoped`, may have been shortened by mistake.
    fn must_keep_attribute(&self, id: DefinitionId, was: &Segment, is: &Segment) -> bool {
        let lost = words::identifiers(was.text).find(|word| !words::mentions(is.text, word));
        let span = lost.and_then(|word| {
            words::occurrences(was.text, word).next().map(|at| was.span.start + at..was.span.start + at + word.len())
        });
        span.is_some_and(|span| {
            is_one_tag(was.text)
                && is_abridged(was.text, is.text)
                && !self.splicer.permits(Effect::Undecorated { id, span })
        })
    }

    fn leaf(&mut self, id: Option<DefinitionId>, was: &Span, is: &Span) -> Result<String, Refusal> {
        let (old, new) = (Piece::new(self.old, was.clone()), Piece::new(self.new, is.clone()));
        let own = id.map_or(was, |id| &self.old.definitions[id].span);
        if !self.splicer.copy.may_change(own) {
            return Ok(self.dropped(id, was, is));
        }
        let is_asked = contains(&self.asked, own);
        let is_idle =
            tokens(old.text()) == tokens(new.text()) && (!is_asked || !old.text().contains(char::is_alphanumeric));
        let is_permitted = |id| self.splicer.permits(Effect::Changed(Part::Definition(id)));
        if is_idle || !(is_asked || id.is_none_or(is_permitted)) {
            return Ok(old.text().to_owned());
        }
        if let Some(part) = id.map(|id| &self.old.definitions[id]).filter(|part| !part.kind.is_callable()) {
            let after_name = new.text().get(part.name_span.end.saturating_sub(was.start)..).unwrap_or("");
            self.splicer.check_items(
                part.body.as_ref().filter(|_| part.kind.is_value() || part.kind == DefinitionKind::Key),
                after_name,
            )?;
        }
        let text = indent::refit(&old, &new, Steps::OfTheFile);
        // `run: make` is a whole value, however many lines the old one had.
        let is_whole_value = id.is_some_and(|id| self.old.definitions[id].kind == DefinitionKind::Key)
            && !text.contains('\n')
            && !text.ends_with([':', '|', '>', '-', '[', '{']);
        if is_one_tag(old.text()) || is_whole_value { Ok(text) } else { self.splicer.with_omitted_lines(&old, &text) }
    }

    fn dropped(&mut self, id: Option<DefinitionId>, was: &Span, is: &Span) -> String {
        if tokens(self.old.slice(was)) != tokens(self.new.slice(is)) {
            let name = id.map(|id| format!("version of `{}`", self.splicer.copy.source().name(id).as_str()));
            self.splicer
                .note_dropped(&name.unwrap_or("change to the text around it".to_owned()), "it is outside the grant");
        }
        self.old.slice(was).to_owned()
    }

    fn addition(&mut self, new: &Segment, parent: Option<DefinitionId>, sibling: DefinitionId) -> Option<String> {
        let copy = self.splicer.copy;
        let is_listed = |id: DefinitionId| {
            let inside =
                self.new.definitions.iter().filter(|part| contains(&self.new.definitions[id].span, &part.span));
            inside.into_iter().any(|part| copy.new_names().iter().any(|name| name.matches(part)))
        };
        let is_in_grant = parent.map_or(copy.is_whole(), |id| copy.right(id) == Right::Writable);
        if !is_in_grant && !new.id().is_some_and(is_listed) {
            let what = format!("extra `{}`", crate::words::headline(new.text, 50));
            self.splicer.note_dropped(&what, "it is outside the grant");
            return None;
        }
        let margin = Piece::definition(self.old, sibling).base();
        Some(indent::fit(self.old, margin, &Piece::new(self.new, new.span.clone())))
    }
}

/// However many lines a tag takes, it cannot be written in part.
fn is_one_tag(text: &str) -> bool {
    text.strip_prefix('<').is_some_and(|rest| rest.ends_with('>') && !rest.contains('<') && !rest.starts_with('!'))
}

/// Whether `new` says nothing that `old` does not, as when a wrapping tag lacks its attributes.
fn is_abridged(old: &str, new: &str) -> bool {
    let old = tokens(old);
    tokens(new).iter().all(|token| old.contains(token))
}
