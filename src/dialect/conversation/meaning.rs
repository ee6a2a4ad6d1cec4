//! What a block of plain code may mean: which place it is for, and whether what it leaves out may be meant to go.

use crate::index::{Source, receiver};
use crate::intent::named_addition;
use crate::scope::{Addition, Place, WorkingCopy};
use crate::splice::{Part, Refusal};
use crate::syntax::{Code, DefinitionId, DefinitionKind, Name, Span, contains, lines};
use crate::words;

/// A block that is less than this share of something is no new version of all of it.
const LEAST_SHARE_OF_A_WHOLE: usize = 3;
const ALIKE: f32 = 0.4;
const RENAMED: f32 = 0.8;

/// In a file that may change anywhere, a new definition that is like several old ones is one more of their kind, and
/// one that is only somewhat like another is an addition.
pub fn likely_renames(
    copy: &WorkingCopy,
    reply: &Code,
    mut all: Vec<(DefinitionId, String)>,
) -> Vec<(DefinitionId, String)> {
    all.sort_unstable();
    all.dedup();
    let core = |code: &Code, id: DefinitionId| {
        code.text[code.definitions[id].core_start()..code.definitions[id].span.end].to_owned()
    };
    let likeness = |id: DefinitionId, to: &str| {
        let old = core(copy.code(), id).replace(copy.code().definitions[id].name(), to);
        let versions = reply.ids().filter(|&new| reply.definitions[new].name() == to).map(|new| core(reply, new));
        versions.chain([reply.text.clone()]).map(|new| words::likeness(&old, &new)).fold(0.0, f32::max)
    };
    let is_likely = |(id, to): &&(DefinitionId, String)| match all.iter().filter(|(_, other)| other == to).count() {
        1 => !copy.is_whole() || !copy.code().is_program() || likeness(*id, to) >= RENAMED,
        _ => all.iter().filter(|(old, other)| other == to && likeness(*old, to) == 1.0).map(|it| it.0).eq([*id]),
    };
    all.iter().filter(is_likely).cloned().collect()
}

/// Whether the block cannot stand for the whole file, since it uses what only the file gives, or is a bare member.
pub fn needs_the_rest(file: &Code, reply: &Code) -> bool {
    let is_lacking = |name: &str| {
        reply
            .free_uses_of(name)
            .any(|span| reply.text[span.end..].starts_with(['(', '.']) || name.starts_with(char::is_uppercase))
            && !(reply.definitions.iter().any(|it| it.name() == name && !it.kind.is_secondary())
                || reply.imports_name(name)
                || words::assigns(&reply.text, name))
            && reply.uses_of(name).count() == reply.free_uses_of(name).count()
            && file.rules().is_builtin(name) != Some(true)
    };
    let imported = file.imports.iter().flat_map(|import| &import.bindings).map(|it| file.slice(&it.name));
    let is_bare_member = |id: DefinitionId| {
        let mut namesakes = file.definitions.iter().filter(|old| old.name() == reply.definitions[id].name()).peekable();
        namesakes.peek().is_some()
            && namesakes.all(|old| {
                old.parent.is_some()
                    && old.params == reply.definitions[id].params
                    && old.owner().is_some_and(|it| !reply.defines(it))
            })
    };
    file.is_program()
        && (file.top_level().map(|id| file.definitions[id].name()).chain(imported).any(is_lacking)
            || reply.top_level().any(is_bare_member)
            || (!file.header.is_empty() && reply.header.is_empty()))
}

/// Whether the reply may be a new version of all that holds `part`, and so mean it to go.
pub fn may_be_left_out_on_purpose(file: &Code, part: &Part, reply: &Code, needs_the_rest: bool) -> bool {
    let length = reply.text.len();
    let holds_a_type =
        |span: &Span| file.definitions.iter().any(|it| it.kind.is_container() && contains(span, &it.span));
    let holder = match part {
        Part::Statement(span) if file.is_program() && holds_a_type(span) => return false,
        Part::Definition(id) => file.definitions[*id].parent,
        Part::Statement(span) | Part::Import(span) => {
            file.ids().rev().find(|&id| contains(&file.definitions[id].span, span))
        }
    };
    let size = |text: &str| text.split_whitespace().map(str::len).sum::<usize>();
    match holder {
        Some(id) if file.children(Some(id)).next().is_none() => true,
        Some(id) if matches!(part, Part::Definition(_)) && uses_a_member_left_out(file, id, reply) => false,
        Some(id) => length * LEAST_SHARE_OF_A_WHOLE >= size(file.text_of(id)),
        None => !needs_the_rest && length * LEAST_SHARE_OF_A_WHOLE >= size(&file.text),
    }
}

/// A class that still uses a member which it lacks is only a part of that class.
fn uses_a_member_left_out(file: &Code, class: DefinitionId, reply: &Code) -> bool {
    let is_own = |span: &Span| match receiver::before(reply, span) {
        Some(receiver) => file.rules().is_own_object(receiver::last_word(receiver)),
        None => file.rules().implicit_receiver && !words::assigns(&reply.text, reply.slice(span)),
    };
    let mut members = file.children(Some(class)).map(|id| file.definitions[id].name());
    members.any(|name| !reply.defines(name) && reply.uses_of(name).any(is_own))
}

/// What the block may be a version of, the likeliest first.
pub fn places_for(copy: &WorkingCopy, code: &str, reply: &Code, headings: &[&str]) -> Result<Vec<Place>, Refusal> {
    let file = copy.code();
    if copy.is_whole() {
        return place_in_whole_file(copy, code, reply).map(|place| vec![place]);
    }
    let first_line = code.trim_start().lines().next().unwrap_or("");
    let is_named = |name: &str| headings.iter().chain([&first_line]).any(|line| words::mentions(line, name));
    let open = copy.open_for_writing();
    // Comparing texts is slow, and in a program it could not outweigh the name.
    let names_one = file.is_program() && open.iter().any(|&id| is_named(file.definitions[id].name()));
    let fit = |name: &str, old: &str| {
        f32::from(u8::from(is_named(name)))
            + f32::from(u8::from(file.is_program() && words::mentions(code, name))) / 2.0
            + if is_named(name) || !names_one { words::likeness(old, code) } else { 0.0 }
    };
    let mut places: Vec<(f32, Place)> = Vec::new();
    for id in open {
        places.push((fit(file.definitions[id].name(), file.text_of(id)), Place::definition(copy, id)));
    }
    for name in copy.names_to_add() {
        places.push((fit(Name::parse(name.as_str(), file).last(), ""), Place::New(named_addition(copy, name))));
    }
    // In a program, a version of a granted definition tells where the new ones beside it belong.
    let is_addition = |place: &Place| file.is_program() && matches!(place, Place::New(_));
    places.sort_by(|a, b| is_addition(&a.1).cmp(&is_addition(&b.1)).then(b.0.total_cmp(&a.0)));
    match &places[..] {
        // Any text parses as a text, so only its likeness tells which part it is for.
        [(best, _), (next, _), ..] if !file.is_program() && (*best < ALIKE || best <= next) => Err(Refusal::NoPlace),
        _ => Ok(places.into_iter().map(|(_, place)| place).collect()),
    }
}

fn place_in_whole_file(copy: &WorkingCopy, code: &str, reply: &Code) -> Result<Place, Refusal> {
    let file = copy.code();
    if file.text.trim().is_empty() || (code.len() * 2 >= file.text.len() && !code.starts_with([' ', '\t'])) {
        let is_only_imports = reply.definitions.is_empty() && reply.statements.is_empty() && !reply.imports.is_empty();
        if !is_only_imports || file.definitions.is_empty() {
            return Ok(Place::File);
        }
    }
    if file.language.is_none() {
        return Err(Refusal::NoPlace);
    } else if !file.is_program() {
        // A key without its parents means the one of that name, if there is just one.
        let key = code.trim_start().split([':', '=', '\n']).next().unwrap_or("").trim().trim_matches(['"', '\'']);
        let namesakes: Vec<DefinitionId> =
            file.ids().filter(|&id| file.definitions[id].name() == key && !copy.source().is_hidden(id)).collect();
        return match namesakes[..] {
            _ if namesakes.iter().any(|&id| file.definitions[id].parent.is_none()) => Ok(Place::File),
            [] if may_go_under_several_headings(file, reply) && section_under_a_new_heading(copy, reply).is_none() => {
                Err(Refusal::NoPlace)
            }
            [] => Ok(section_under_a_new_heading(copy, reply).map_or(Place::File, |id| Place::definition(copy, id))),
            [id] => Ok(Place::definition(copy, id)),
            _ => Err(Refusal::NoPlace),
        };
    } else if reply.definitions.iter().any(|it| !it.kind.is_value()) || file.has_regions() {
        return Ok(Place::File);
    } else if !reply.imports.is_empty() && reply.definitions.is_empty() && reply.statements.is_empty() {
        return Ok(Place::New(Addition::default()));
    }
    let is_of_a_function = |line: &str| {
        let at = copy.source().searchable().find(line.trim()).filter(|_| line.trim().len() > 8);
        at.and_then(|at| file.definition_at(at)).is_some_and(|id| file.definitions[id].kind.is_callable())
    };
    let is_member = words::identifiers(code).take(6).any(|name| {
        file.ids().any(|id| {
            file.definitions[id].name() == name
                && file.definitions[id].owner().is_some()
                && !file.is_local(id)
                && code.contains(&format!("{name}("))
        })
    });
    let is_loose = !is_member
        && (code.lines().any(is_of_a_function)
            || (file.is_offside() && code.starts_with([' ', '\t']) && reply.definitions.is_empty()));
    if is_loose { Err(Refusal::NoPlace) } else { Ok(Place::File) }
}

/// Whether the block has only new sections, and the file has several headings that they would fit under.
fn may_go_under_several_headings(file: &Code, reply: &Code) -> bool {
    let level = |code: &Code, id: DefinitionId| code.text_of(id).bytes().take_while(|&mark| mark == b'#').count();
    let sections = |code: &Code| -> Vec<DefinitionId> {
        code.ids().filter(|&id| code.definitions[id].kind == DefinitionKind::Section).collect()
    };
    let (old, new) = (sections(file), sections(reply));
    new.iter().all(|&id| !file.defines(reply.definitions[id].name()))
        && new
            .first()
            .is_some_and(|&first| old.iter().filter(|&&id| level(file, id) + 1 == level(reply, first)).count() > 1)
}

/// The section whose text the block has word for word, though its heading is another.
fn section_under_a_new_heading(copy: &WorkingCopy, reply: &Code) -> Option<DefinitionId> {
    let (file, new) = (copy.code(), reply.definitions.first().filter(|it| it.kind == DefinitionKind::Section)?);
    let body = words::tokens(reply.slice(new.body.as_ref()?));
    let is_it = |&id: &DefinitionId| {
        file.definitions[id].body.as_ref().is_some_and(|old| words::tokens(file.slice(old)) == body)
    };
    let is_new = file.definitions.iter().all(|old| old.name() != new.name());
    let same: Vec<DefinitionId> = file.ids().filter(|&id| !copy.source().is_hidden(id)).filter(is_it).collect();
    if let ([id], true) = (&same[..], is_new && body.len() > 3) { Some(*id) } else { None }
}

/// A line of the reply's code that `landed` lacks. The splice may rightly pass over what only wraps or abridges code.
pub fn lost_line<'r>(reply: &'r Code, landed: &Source) -> Option<&'r str> {
    let letters = |text: &str| {
        text.replace("&lt;", "").replace("&gt;", "").replace("&amp;", "").replace(|c: char| !c.is_alphanumeric(), "")
    };
    let (file, text) = (&landed.code, landed.searchable());
    let all = letters(&text);
    let containers = reply.definitions.iter().filter(|it| it.kind.is_container());
    let headers: Vec<Span> =
        containers.map(|it| it.span.start..it.body.as_ref().map_or(it.name_span.end, |body| body.start + 1)).collect();
    let is_lost = |&(at, line): &(usize, &str)| {
        let span = lines::trimmed(&reply.text, at..at + line.len());
        let is_in = |spans: &[Span]| spans.iter().any(|outer| outer.contains(&span.start));
        match reply.imports.iter().find(|import| import.statement.contains(&span.start)) {
            _ if line.contains("...") || line.contains("MASKED_SECRET") || line.contains('\u{fffd}') => false,
            _ if reply.is_in_comment(span.start)
                || is_in(&headers)
                || is_in(&reply.header)
                || is_in(&reply.exports) =>
            {
                false
            }
            Some(import) => import.bindings.iter().any(|it| !words::mentions(&text, reply.slice(&it.name))),
            None => {
                // A definition that joins a group of its kind loses its keyword.
                let declared = reply.definitions.iter().find(|it| span.contains(&it.name_span.start));
                let own = declared.map_or(span.start, |it| it.name_span.start)..span.end;
                Some(line.trim()) != file.rules().empty_body.as_deref()
                    && !all.contains(&letters(reply.slice(&own)))
                    && !all.contains(&letters(&reply.without_comments(&own)))
            }
        }
    };
    let lost = lines::with_offsets(&reply.text).filter(|_| file.is_program() && !file.has_regions()).find(is_lost);
    lost.map(|(_, line)| line.trim())
}
