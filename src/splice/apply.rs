//! How one block of a reply is applied, for each kind of place.

use super::code::fragment::{Fragment, kinds};
use super::code::merge::Asked;
use super::code::slot::likely_class;
use super::code::swap::pick_version;
use super::code::{protect, statements};
use super::splicer::Splicer;
use super::{Effect, Form, Part, Permits, Refusal, replace};
use crate::scope::{Addition, Place, WorkingCopy};
use crate::syntax::indent::{self, Piece, Steps};
use crate::syntax::{Code, DefinitionId, DefinitionKind, Name, Span, contains, lines};
use crate::words::tokens;

#[derive(Clone, Debug)]
pub struct Spliced {
    pub copy: WorkingCopy,
    pub notes: Vec<String>,
}

/// `block` is the code of a reply that was asked for `place`.
pub fn apply(copy: &WorkingCopy, place: &Place, block: &str, permits: Permits) -> Result<Spliced, Refusal> {
    splice(copy, block, permits, |splicer, block| {
        let span = place.span_in(copy.code()).ok_or(Refusal::Missing)?;
        match place {
            _ if splicer.is_for_text(place, block) => splicer.text(place, span, block),
            Place::Definition(anchor) => splicer.definition(anchor.id_in(copy.code()).ok_or(Refusal::Missing)?, block),
            Place::New(addition) => splicer.addition(addition, block),
            Place::Imports | Place::Import(_) => splicer.imports(span, block),
            _ if block.trim().is_empty() => Err(Refusal::NoCode),
            Place::Statements(_) => splicer.statements(span, block),
            Place::File => splicer.whole_file(block),
        }
    })
}

/// For a block that follows the one that answered: takes what is a version of this file's code, or needed by it.
pub fn apply_aside(copy: &WorkingCopy, block: &str, permits: Permits) -> Result<Spliced, Refusal> {
    splice(copy, block, permits, |splicer, block| {
        let fragment = splicer.read_members(block, None, |fragment| fragment.definitions().next().is_some())?;
        splicer.merge(copy.code().clone(), &fragment, &Asked { is_aside: true, ..Asked::default() })
    })
}

/// `text` is all of the file's, with its banned parts and tokens in place. `written` is what the model wrote of it.
pub fn apply_text(copy: &WorkingCopy, text: String, written: &str, permits: Permits) -> Result<Spliced, Refusal> {
    splice(copy, written, permits, |_, _| replace::parse(copy.code(), text))
}

fn splice(
    copy: &WorkingCopy,
    block: &str,
    permits: Permits,
    make: impl FnOnce(&mut Splicer, &str) -> Result<Code, Refusal>,
) -> Result<Spliced, Refusal> {
    let (old, mut splicer) = (copy.code(), Splicer { copy, permits, notes: Vec::new() });
    let unmasked = copy.unmask(block).map_err(|stand_in| Refusal::MovesSecret { stand_in })?;
    let code = make(&mut splicer, &protect::fill_placeholders(copy, &unmasked))?;
    let code = splicer.keep_typography(protect::keep_raw_bytes(old, code)?)?;
    let code = protect::restore(copy, code, &mut splicer.notes)?;
    if let Some(header) = old.ids().flat_map(|id| old.swallowed_by(id)).find(|header| !code.text.contains(header)) {
        return Err(Refusal::Dropped { name: header.to_owned() });
    }
    // Only a JSON file that has a comment is known to be read by something that allows them.
    if let Some(comment) = code.comments.first()
        && old.rules().comments_need_precedent
        && old.comments.is_empty()
        && !splicer.permits(Effect::Reformed(Form::FirstComment))
    {
        return Err(replace::syntax_error(&code, comment));
    }
    let revised = replace::revise(copy, code)?;
    revised.check_exposure(copy, block).map_err(Refusal::Breach)?;
    Ok(Spliced { copy: revised, notes: splicer.notes })
}

impl Splicer<'_> {
    fn definition(&mut self, id: DefinitionId, block: &str) -> Result<Code, Refusal> {
        let (file, old) = (self.file(), &self.file().definitions[id]);
        // The block is no file, so a comment that opens it must not pass for a file's heading.
        let block = &if block.starts_with("/**") { format!("\n{block}") } else { block.to_owned() };
        let holds_it = |fragment: &Fragment| !fragment.versions_of(file, id).is_empty();
        let holds_any = |fragment: &Fragment| fragment.definitions().next().is_some();
        let mut fragment = Fragment::read(block, file, Some(&old.span), holds_it);
        if !fragment.as_ref().is_ok_and(holds_any) {
            fragment = Fragment::read(block, file, Some(&old.span), holds_any);
        }
        let fragment = fragment?;
        let asked = Asked { region: old.span.clone(), ..Asked::default() };
        let Some(version) = pick_version(&fragment, file, id) else { return self.without(id, &fragment) };
        let is_listed_overload = file.rules().has_overloads
            && kinds(&fragment.code.definitions[version]) != kinds(old)
            && fragment.versions_of(file, id).len() == 1
            && self.copy.names_to_add().any(|new| Name::parse(new.as_str(), file).ends_in(old.name()));
        if is_listed_overload {
            return Err(Refusal::Missing);
        }
        let swapped = self.swap(file.clone(), id, &fragment.code, version);
        if file.children(Some(id)).all(|member| !file.stands_alone(member)) {
            return self.merge(swapped?, &fragment, &Asked { taken: Some(version), ..asked });
        }
        let outright =
            swapped.and_then(|code| self.merge(code, &fragment, &Asked { taken: Some(version), ..asked.clone() }));
        self.settle(outright, &fragment, &asked)
    }

    /// The reply lacks the definition that it was asked for.
    fn without(&mut self, id: DefinitionId, fragment: &Fragment) -> Result<Code, Refusal> {
        let (file, reply) = (self.file(), &fragment.code);
        let strangers = || fragment.definitions().filter(|&new| fragment.original_of(new, file, None).is_none());
        // A new rule such as `.card:hover` is how a stylesheet gives `.card` a state.
        let is_variant = |new: DefinitionId| {
            let rest = reply.definitions[new].name().strip_prefix(file.definitions[id].name());
            reply.definitions[new].kind == DefinitionKind::Rule
                && rest.is_some_and(|rest| rest.starts_with([':', '.', '[', ' ']))
        };
        if self.copy.is_whole() && strangers().any(is_variant) {
            let (region, addition) = (file.definitions[id].span.clone(), Some(&Addition::default()));
            return self.merge(file.clone(), fragment, &Asked { region, addition, ..Asked::default() });
        }
        let is_renamed = self.finds_renamed(id, reply, strangers());
        let removal = Effect::Removed { part: Part::Definition(id), among_many: false };
        let is_removal = !is_renamed && strangers().next().is_none() && fragment.statements().next().is_none();
        // Merged even when it is refused, so that what the reply changes in its stead is known.
        let rest = self.merge(file.clone(), fragment, &Asked { is_aside: true, ..Asked::default() });
        if is_removal && self.permits(removal) {
            self.remove(rest?, &Part::Definition(id))
        } else {
            Err(Refusal::Missing)
        }
    }

    /// Parses a block that may hold members, which are valid only inside a class.
    fn read_members(
        &self,
        block: &str,
        container: Option<DefinitionId>,
        wanted: impl Fn(&Fragment) -> bool,
    ) -> Result<Fragment, Refusal> {
        let file = self.file();
        let of_granted = self.copy.granted().first().and_then(|&id| file.definitions[id].parent);
        let host = likely_class(file, container.or(of_granted)).and_then(|class| {
            let after_last =
                file.children(Some(class)).next_back().map(|last| file.definitions[last].with_comments.end);
            after_last
                .or(file.definitions[class].body.as_ref().map(|body| file.text.ceil_char_boundary(body.start + 1)))
        });
        Fragment::read(block, file, host.map(|at| at..at).as_ref(), wanted)
    }

    fn addition(&mut self, addition: &Addition, block: &str) -> Result<Code, Refusal> {
        let file = self.file();
        let name = addition.name.as_ref().map(|name| Name::parse(name.as_str(), file));
        let is_named = |new: &str| name.as_ref().is_none_or(|name| name.ends_in(new));
        let holds_it =
            |fragment: &Fragment| fragment.definitions().any(|id| is_named(fragment.code.definitions[id].name()));
        let container =
            addition.container.as_ref().and_then(|it| it.id_in(file)).filter(|&id| !file.definitions[id].is_text);
        // Alone, a field such as `int size;` may parse as something else.
        let is_fit = |fragment: &Fragment| {
            holds_it(fragment) && (fragment.is_hosted || fragment.statements().next().is_none() || !addition.is_member)
        };
        let fragment = self.read_members(block, container, is_fit)?;
        if name.is_some() && !holds_it(&fragment) {
            return Err(Refusal::Missing);
        }
        self.merge(file.clone(), &fragment, &Asked { addition: Some(addition), ..Asked::default() })
    }

    fn imports(&mut self, span: Span, block: &str) -> Result<Code, Refusal> {
        let file = self.file();
        let fragment = Fragment::read(block, file, None, |_| true)?;
        let (reply, asked) = (&fragment.code, Asked { region: span.clone(), ..Asked::default() });
        if span.is_empty() || !self.copy.is_whole() || self.reaches_beyond(&fragment, &span) {
            return self.merge(file.clone(), &fragment, &asked);
        }
        let start = reply.imports.first().map_or(0, |first| first.statement.start);
        let header_end = reply.header.last().map_or(0, |header| header.end);
        let start = reply.statements.first().map_or(start, |first| first.start.min(start)).max(header_end);
        let outright = match lines::trimmed(&reply.text, start..reply.text.len()) {
            new if new.is_empty() => super::insert::remove_lines(file, &span),
            new => self.in_place_of(span, &Piece::new(reply, new)),
        };
        self.settle(outright, &fragment, &asked)
    }

    fn statements(&mut self, span: Span, block: &str) -> Result<Code, Refusal> {
        let file = self.file();
        let fragment = Fragment::read(block, file, None, |_| true)?;
        let (reply, asked) = (&fragment.code, Asked { region: span.clone(), is_statements: true, ..Asked::default() });
        let after_header = reply.header.last().map_or(0, |header| header.end);
        let new = lines::trimmed(&reply.text, fragment.after_imports().start.max(after_header)..reply.text.len());
        let is_split = reply.statements.first().is_some_and(|first| first.start < new.start);
        if new.is_empty() || is_split || self.reaches_beyond(&fragment, &span) {
            return self.merge(file.clone(), &fragment, &asked);
        }
        let outright = self.in_place_of(span.clone(), &Piece::new(reply, new.clone()));
        let outright =
            outright.and_then(|code| self.take_imports(code, &fragment.imports, reply.slice(&new), false, None));
        let code = self.settle(outright, &fragment, &asked)?;
        let rest = file.text.len() - span.len();
        let left =
            code.text.get(span.start..span.start + code.text.len().saturating_sub(rest)).unwrap_or(reply.slice(&new));
        self.check_size(file.slice(&span), left).map(|()| code)
    }

    /// Whether the reply repeats a definition or statement that stands outside `span`, or adds a function.
    fn reaches_beyond(&self, fragment: &Fragment, span: &Span) -> bool {
        let (file, reply) = (self.file(), &fragment.code);
        let is_outside = |id: DefinitionId| match fragment.original_of(id, file, None) {
            Some(old) => !contains(span, &file.definitions[old].span),
            None => {
                !reply.definitions[id].kind.is_value()
                    && !fragment.statements().any(|it| contains(it, &reply.definitions[id].span))
            }
        };
        let is_repeated = |new: &Span| {
            let same = || file.statements.iter().filter(|old| tokens(file.slice(old)) == tokens(reply.slice(new)));
            same().next().is_some() && !same().any(|old| contains(span, old))
        };
        reply.children(None).any(is_outside) || fragment.statements().any(is_repeated)
    }

    fn in_place_of(&self, span: Span, new: &Piece) -> Result<Code, Refusal> {
        Ok(replace::piece(&Piece::new(self.file(), span), new)?.map_or_else(|| self.file().clone(), |(code, _)| code))
    }

    fn check_size(&self, old: &str, new: &str) -> Result<(), Refusal> {
        let is_kept = !statements::has_shrunk(old, new) || self.permits(Effect::Reformed(Form::MostLinesGone));
        if is_kept { Ok(()) } else { Err(Refusal::Incomplete) }
    }

    fn whole_file(&mut self, block: &str) -> Result<Code, Refusal> {
        let file = self.file();
        let alone = Fragment::read(block, file, None, |_| true);
        let holds_members = |fragment: &Fragment| fragment.is_hosted && fragment.definitions().next().is_some();
        let hosted = || self.read_members(block, None, holds_members).ok().filter(holds_members);
        let has_constructor = |fragment: &Fragment| {
            let is_class = |name: &str| file.ids().any(|id| file.is_class(id) && file.definitions[id].name() == name);
            fragment.definitions().any(|id| is_class(fragment.code.definitions[id].name()))
        };
        let fragment = match alone {
            // Outside its class, a constructor is no definition, though it may parse.
            Ok(alone)
                if file.rules().implicit_receiver
                    && alone.code.definitions.iter().all(|it| !it.kind.is_container()) =>
            {
                hosted()
                    .filter(|hosted| hosted.code.faults.len() <= file.faults.len() && has_constructor(hosted))
                    .unwrap_or(alone)
            }
            alone => alone.or_else(|refusal| hosted().ok_or(refusal))?,
        };
        let (old, new) = (Piece::whole(file), Piece::whole(&fragment.code));
        let asked = Asked { region: 0..file.text.len(), ..Asked::default() };
        if fragment.is_hosted || file.has_regions() {
            return self.merge(file.clone(), &fragment, &asked);
        }
        let outright = replace::piece(&old, &new).map(|changed| changed.map(|(code, _)| code));
        let as_written = || indent::refit(&old, &new, Steps::OfTheReply);
        let code = match outright.transpose() {
            Some(outright) => self.settle(outright, &fragment, &asked)?,
            None if as_written() != old.text() && self.permits(Effect::Reformed(Form::OtherIndentation)) => {
                replace::replace(file, &old.span, &as_written())?
            }
            None => file.clone(),
        };
        if file.definitions.is_empty() { self.check_size(&file.text, &code.text).map(|()| code) } else { Ok(code) }
    }
}
