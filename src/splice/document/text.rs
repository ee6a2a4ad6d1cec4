//! A reply for a part of a document, a region of a component, or plain text: finds what the reply stands for.
//!
//! Asked for `database.port`, a model may write `port: 1`, or `database:` with that under it, or the whole file. Each
//! is tried in its place. The one that makes the fewest unknown parts is then merged, so what it leaves out stays.

use super::parts::Merger;
use crate::scope::Place;
use crate::splice::code::elision;
use crate::splice::replace::{new_fault, parse, replace};
use crate::splice::splicer::Splicer;
use crate::splice::{Effect, Form, Refusal};
use crate::syntax::indent::{self, Piece, Steps};
use crate::syntax::{Code, DefinitionId, DefinitionKind, Name, Span, contains, lines, notebook, overlaps};

impl Splicer<'_> {
    /// Whether the block is to be read as text, rather than as a program's definitions.
    pub fn is_for_text(&self, place: &Place, block: &str) -> bool {
        let file = self.file();
        let is_text = |id: DefinitionId| file.definitions[id].is_text;
        let is_in_text = match place {
            Place::New(addition) => {
                addition.owner_in(file).is_some_and(|id| is_text(id) && !file.definitions[id].kind.is_namespace())
            }
            _ => place.definition_in(file).is_some_and(is_text),
        };
        let brings_regions =
            || is_notebook_json(file, block) || file.revised(block.to_owned()).is_ok_and(|reply| reply.has_regions());
        !file.is_program()
            || is_in_text
            || (file.text.trim().is_empty() && matches!(place, Place::File))
            || (file.has_regions() && self.copy.is_whole() && brings_regions())
    }

    pub fn text(&mut self, place: &Place, span: Span, block: &str) -> Result<Code, Refusal> {
        let file = self.file();
        let text = match file.rules() {
            _ if is_notebook_json(file, block) => {
                notebook::as_code(block).map_err(|cause| Refusal::Syntax { line: format!("(it {cause})") })?
            }
            rules if rules.needs_tabs => with_tabs(block, &file.text),
            // A member is often written with the comma that follows it.
            rules if rules.is_document && file.definitions.first().is_some_and(|first| first.is_list_item) => {
                block.trim_end().trim_end_matches(',').to_owned()
            }
            _ => block.to_owned(),
        };
        if text.trim().is_empty() {
            return if matches!(place, Place::New(_)) { Ok(file.clone()) } else { Err(Refusal::NoCode) };
        }
        if file.text.trim().is_empty() {
            let reply = parse(file, text)?;
            elision::check("", &Piece::whole(&reply))?;
            return parse(file, format!("{}\n", Piece::whole(&reply).text()));
        }
        let mut reply = parse(&Code::default(), text)?;
        let has_members = file.definitions.iter().filter(|part| contains(&span, &part.span)).nth(1).is_some();
        while let Err(refusal) = elision::check(file.slice(&span), &Piece::whole(&reply)) {
            // Members that a reply leaves out stay, so a comment that stands for them is not needed.
            let is_kept = |row: &&str| !matches!(&refusal, Refusal::Elided { line } if row.trim() == line);
            let rest: String = reply.text.split_inclusive('\n').filter(is_kept).collect();
            if rest == reply.text || !has_members || file.rules().holds_fences || file.language.is_none() {
                return Err(refusal);
            }
            reply = parse(&reply, rest)?;
        }
        if file.language.is_none() {
            return self.plain(span, &reply);
        }
        let outright = best_fit(file, place, &reply)?;
        let merged = Merger::new(self, &outright, place, span.clone()).file()?;
        let is_only_moved =
            merged == file.text && matches!(place, Place::File) && has_same_words(&outright.text, &merged);
        // Elements that the reply has only wrapped are indented as it has them.
        let has_elements = file.definitions.iter().any(|part| part.kind == DefinitionKind::Element);
        let is_wrapped =
            has_elements && !is_only_moved && matches!(place, Place::File) && has_same_words(&outright.text, &merged);
        let merged = if is_wrapped { outright.text.clone() } else { merged };
        let code = match merged {
            _ if is_only_moved => self.as_indented(&reply)?,
            same if same == outright.text => outright.clone(),
            merged => parse(file, merged)?,
        };
        let is_there = |name: &str| code.definitions.iter().any(|part| Name::parse(name, &code).matches(part));
        let is_off_target = place.definition_in(file).is_some_and(|id| {
            let is_as_it_was = file.counterparts_in(&code)[id].is_some_and(|now| code.text_of(now) == file.text_of(id));
            is_as_it_was
                && file.counterparts_in(&outright)[id].is_none()
                && code.definitions.len() <= file.definitions.len()
        });
        match place {
            _ if is_off_target => Err(Refusal::Missing),
            Place::New(addition) if addition.name.as_ref().is_some_and(|name| !is_there(name.as_str())) => {
                Err(Refusal::Missing)
            }
            _ => Ok(code),
        }
    }

    /// For a reply that differs from the file in its white space alone.
    fn as_indented(&self, reply: &Code) -> Result<Code, Refusal> {
        let (file, old) = (self.file(), Piece::whole(self.file()));
        let text = indent::refit(&old, &Piece::whole(reply), Steps::OfTheReply);
        let is_meant = text != old.text() && self.permits(Effect::Reformed(Form::OtherIndentation));
        if is_meant { replace(file, &old.span, &text) } else { Ok(file.clone()) }
    }

    fn plain(&self, span: Span, reply: &Code) -> Result<Code, Refusal> {
        let file = self.file();
        let lines_of = |text| -> std::collections::HashSet<&str> {
            str::lines(text).map(str::trim).filter(|line| line.len() > 3).collect()
        };
        let (own, all, new) = (lines_of(file.slice(&span)), lines_of(&file.text), lines_of(&reply.text));
        let from_elsewhere = new.iter().filter(|line| all.contains(*line) && !own.contains(*line)).count();
        let is_whole = span.len() == file.text.len() || from_elsewhere > 1;
        let old = if is_whole { Piece::whole(file) } else { Piece::new(file, span) };
        let text = self.with_omitted_lines(&old, &indent::refit(&old, &Piece::whole(reply), Steps::OfTheFile))?;
        if text == old.text() && is_whole && has_same_words(&reply.text, &text) {
            self.as_indented(reply)
        } else {
            replace(file, &old.span, &text)
        }
    }
}

fn has_same_words(a: &str, b: &str) -> bool {
    crate::words::tokens(a) == crate::words::tokens(b)
}

/// A model may answer with the notebook's JSON, though it was shown code.
fn is_notebook_json(file: &Code, block: &str) -> bool {
    file.rules().is_notebook && block.trim_start().starts_with('{') && block.contains("\"cells\"")
}

/// Make needs a tab before each line of a recipe, and models write spaces.
fn with_tabs(block: &str, old: &str) -> String {
    let (mut is_in_recipe, mut is_continued, mut text) = (false, false, String::new());
    for line in block.split_inclusive('\n') {
        let first_word = line.trim_start().split(|c: char| c.is_whitespace() || c == '(').next().unwrap_or("");
        // The shell's `else` stands in a continued line, or before a `;`.
        let is_condition =
            ["ifeq", "ifneq", "ifdef", "ifndef", "else", "endif"].contains(&first_word) && !line.contains(';');
        if !is_continued && !is_condition && !line.starts_with([' ', '\t', '#', '\n']) {
            is_in_recipe =
                line.split_once(':').is_some_and(|(name, rest)| !name.contains('=') && !rest.starts_with(['=', ':']));
        }
        let lacks_tab =
            is_in_recipe && !is_continued && !is_condition && line.starts_with(' ') && !line.trim().is_empty();
        text.extend(if lacks_tab && !old.lines().any(|it| it == line.trim_end()) {
            ["\t", line.trim_start()]
        } else {
            ["", line]
        });
        is_continued = line.trim_end().ends_with('\\');
    }
    text
}

/// The stretches of `file` that a reply for `place` may stand for, the likeliest first. `None` is the whole file.
fn candidates(file: &Code, place: &Place) -> Vec<Option<Span>> {
    let members = |parent: Option<DefinitionId>| {
        let mut spans = file.children(parent).map(|id| &file.definitions[id].span);
        spans.next().map(|first| first.start..spans.next_back().unwrap_or(first).end)
    };
    let body = |id: DefinitionId| file.definitions[id].body.clone().map(|body| lines::trimmed(&file.text, body));
    let (own, mut spans) = (place.definition_in(file), Vec::new());
    let start = match place {
        Place::New(addition) => addition.owner_in(file),
        _ => own,
    };
    for id in start.into_iter().flat_map(|id| file.lineage(id)) {
        let is_addition = own.is_none();
        spans.extend([members(Some(id)).filter(|_| is_addition), Some(file.definitions[id].span.clone())]);
        spans.extend([body(id), members(Some(id)).filter(|_| !is_addition)]);
    }
    spans.extend([members(None).filter(|_| !matches!(place, Place::File))]);
    let mut all: Vec<Option<Span>> = spans.into_iter().flatten().map(Some).chain([None]).collect();
    // A reply for the file may be just some of its members, or one that lies deeper.
    if start.is_none() {
        all.extend(members(None).map(Some));
        all.extend(file.children(None).take(4).filter_map(|id| members(Some(id))).map(Some));
    }
    all.dedup();
    all
}

/// The file with the reply in place of the candidate that suits it best.
fn best_fit(file: &Code, place: &Place, reply: &Code) -> Result<Code, Refusal> {
    let own = place.definition_in(file);
    let (mut best, mut refusal): (Option<((usize, bool), Code)>, _) = (None, None);
    let mut opens_with_a_part = false;
    for candidate in candidates(file, place) {
        let (old, new) = match candidate {
            Some(span) => (Piece::new(file, span), Piece::new(reply, lines::trimmed(&reply.text, 0..reply.text.len()))),
            None => (Piece::whole(file), Piece::whole(reply)),
        };
        let is_own_body = own
            .is_some_and(|id| old.span != file.definitions[id].span && contains(&file.definitions[id].span, &old.span));
        let code = replace(file, &old.span, &indent::refit(&old, &new, Steps::OfTheFile))?;
        if let Some(fault) = new_fault(file, &code) {
            refusal.get_or_insert(fault);
            continue;
        }
        let unknown = code.counterparts_in(file).iter().filter(|origin| origin.is_none()).count();
        let misfit = (unknown, own.is_some_and(|id| file.counterparts_in(&code)[id].is_none()));
        // A reply that opens with another heading or key is no new body for this one, unless it fits there exactly.
        let is_ruled_out = is_own_body && opens_with_a_part && unknown > 0;
        opens_with_a_part |=
            code.definitions.iter().any(|part| overlaps(&part.span, &old.span) && part.span.start == old.span.start);
        if misfit == (0, false) {
            return Ok(code);
        }
        best = best.filter(|(least, _)| is_ruled_out || *least <= misfit).or(Some((misfit, code)));
    }
    best.map(|(_, code)| code).ok_or_else(|| refusal.unwrap_or(Refusal::Missing))
}
