//! Parts that patterns find: the sections of Markdown, SQL's statements, Make's targets, the blocks of a component.

use regex::Captures;

use super::rules::RegionRule;
use super::strictness::bracket_balance;
use super::twin::Twin;
use super::{
    Code, Decoration, DecorationKind, Definition, DefinitionId, Language, Span, contains, lines, naming, notebook,
};

pub struct Region {
    rule: &'static RegionRule,
    part: Definition,
    level: usize,
}

pub fn find(language: &'static Language, text: &str) -> Vec<Region> {
    let mut regions: Vec<Region> = Vec::new();
    for (rule, found) in matches(language, text) {
        if !(rule.is_rest && regions.last().is_some_and(|last| last.rule.is_rest)) {
            regions.extend(region(language, rule, &found, text));
        }
    }
    close_open_ends(&mut regions, text);
    regions
}

pub fn has_fault(language: &'static Language, text: &str) -> bool {
    language.rules.regions.iter().any(|rule| rule.is_fault && rule.matching.over_lines().is_match(text))
}

/// The stretches in which no part can start, such as comments and fenced code.
pub fn inert(language: &'static Language, text: &str) -> Vec<Span> {
    let without_kind = matches(language, text).into_iter().filter(|(rule, _)| rule.kind.is_none());
    without_kind.map(|(_, found)| lines::trimmed(text, found.get_match().range())).collect()
}

/// At each point the earliest match wins, and among those the first rule.
fn matches<'t>(language: &'static Language, text: &'t str) -> Vec<(&'static RegionRule, Captures<'t>)> {
    let rules = &language.rules.regions;
    let search = |rule: &RegionRule, from: usize| rule.matching.over_lines().captures_at(text, from);
    let mut next: Vec<Option<Captures>> = rules.iter().map(|rule| search(rule, 0)).collect();
    let mut matches = Vec::new();
    while let Some((_, at)) = (0..rules.len()).filter_map(|at| Some((next[at].as_ref()?.get_match().start(), at))).min()
    {
        let Some(found) = next[at].take() else { break };
        let end = text.ceil_char_boundary(found.get_match().end().max(found.get_match().start() + 1));
        matches.push((&rules[at], found));
        for (index, other) in next.iter_mut().enumerate() {
            if index == at || other.as_ref().is_some_and(|other| other.get_match().start() < end) {
                *other = search(&rules[index], end).filter(|_| end < text.len());
            }
        }
    }
    matches
}

fn region(language: &Language, rule: &'static RegionRule, found: &Captures, text: &str) -> Option<Region> {
    let span = lines::trimmed(text, found.get_match().range());
    let name = format!("{}{}", rule.called, found.name("name").map_or("", |name| name.as_str()));
    let path =
        if language.rules.is_document { naming::own_path(&name, &language.rules) } else { vec![naming::phrase(&name)] };
    let mut part = Definition::of_text(rule.kind?, path, span.clone());
    part.name_span = found.name("name").map_or(part.name_span, |name| name.range());
    part.body = found.name("body").map(|body| body.range());
    if let Some(start) = comments_above(language, text, span.start).filter(|_| language.rules.is_document) {
        part.decorations.push(Decoration { kind: DecorationKind::Comment, span: start..span.start });
        (part.span.start, part.with_comments.start) = (start, start);
    }
    Some(Region { rule, part, level: found.name("level").map_or(rule.level, |level| level.len()) })
}

/// Where the line comments start that stand directly above `at`.
fn comments_above(language: &Language, text: &str, at: usize) -> Option<usize> {
    let mark = language.rules.comment.as_deref()?.strip_suffix(" {}")?;
    let above =
        |&line: &usize| Some(lines::start(text, line.checked_sub(1)?)).filter(|&it| text[it..].starts_with(mark));
    std::iter::successors(Some(lines::start(text, at)), above).skip(1).last()
}

/// What a heading starts runs up to the next one of its level or above.
fn close_open_ends(regions: &mut [Region], text: &str) {
    for at in 0..regions.len() {
        let (region, later) = (&regions[at], &regions[at + 1..]);
        if region.rule.is_heading || region.rule.is_rest {
            let next = later.iter().find(|next| next.level <= region.level);
            let end = text[..next.map_or(text.len(), |next| next.part.span.start)].trim_end().len();
            let body = if region.rule.is_rest { region.part.span.start } else { region.part.span.end };
            let part = &mut regions[at].part;
            part.body = Some(lines::trimmed(text, body.min(end)..end));
            (part.span.end, part.with_comments.end, part.bare.end) = (end, end, end);
        }
    }
}

type Reader<'a> = &'a dyn Fn(&'static Language, &str, Twin) -> Result<Code, String>;

/// The regions as parts, each followed by the definitions in the code that it holds.
pub fn read(language: &'static Language, text: &str, regions: &[Region], read: Reader) -> Result<Code, String> {
    let holds_own = |region: &&Region| region.rule.holds.as_deref() == Some("own");
    let scripts: Vec<Span> = regions.iter().filter(holds_own).filter_map(|it| it.part.body.clone()).collect();
    // A cell's marker is a comment, so the parser can be shown all of a notebook.
    let twin = if language.rules.is_notebook && notebook::is_in_python(text) {
        Twin::of(text)
    } else {
        Twin::of_only(text, &scripts)
    };
    let mut code = read(language, text, twin)?;
    let own = std::mem::take(&mut code.definitions);
    let mut open: Vec<DefinitionId> = Vec::new();
    for Region { rule, part, .. } in regions {
        open.retain(|&outer| contains(&code.definitions[outer].span, &part.span));
        let mut part = Definition { parent: open.last().copied(), ..part.clone() };
        open.last().into_iter().for_each(|&outer| part.name_within(&code.definitions[outer]));
        open.push(DefinitionId(code.definitions.len()));
        match rule.holds.as_deref().and_then(Language::named).zip(part.body.clone()) {
            Some((other, body)) => {
                let mut twin = Twin::of_only(text, &[body]);
                rule.blanks.iter().for_each(|blank| twin.blank(blank));
                let inner = read(other, text, twin)?;
                code.comments.extend(inner.comments);
                code.faults.extend(inner.faults);
                code.firm_faults.extend(inner.firm_faults);
                let parts = inner.definitions.into_iter().map(|inner| Definition { is_text: true, ..inner });
                adopt(&mut code, part, &parts.collect::<Vec<_>>());
            }
            None => adopt(&mut code, part, &own),
        }
    }
    if has_fault(language, text) {
        let faults =
            matches(language, text).into_iter().filter(|(rule, _)| rule.is_fault).map(|(_, it)| it.get_match().range());
        let faults: Vec<Span> = faults.collect();
        code.faults.extend_from_slice(&faults);
        code.firm_faults.extend(faults);
    }
    code.comments.sort_by_key(|comment| comment.start);
    if language.parser.is_none() {
        find_unbalanced(&mut code, text);
    }
    let first_code = regions.iter().find(|it| {
        it.part.kind.is_namespace()
            && !text[it.part.span.clone()].lines().next().is_some_and(|line| line.ends_with("markdown"))
    });
    let header_end = first_code.map(|region| lines::end(text, region.part.span.start));
    Ok(Code { preamble_end: header_end.unwrap_or(0), ..code })
}

/// Adds `region`, and after it those of `definitions` that stand in it.
fn adopt(code: &mut Code, region: Definition, definitions: &[Definition]) {
    let [first, end] =
        [region.span.start, region.span.end].map(|at| definitions.partition_point(|it| it.bare.start < at));
    let id = code.definitions.len();
    let moved = |definition: &Definition| {
        let parent =
            definition.parent.filter(|parent| parent.0 >= first).map_or(id, |parent| id + 1 + parent.0 - first);
        let mut moved = Definition { parent: Some(DefinitionId(parent)), ..definition.clone() };
        moved.name_within(&region);
        moved.with_comments.end = moved.with_comments.end.min(region.span.end).max(moved.span.end);
        moved
    };
    let inner: Vec<Definition> = definitions[first..end].iter().map(moved).collect();
    code.definitions.push(region);
    code.definitions.extend(inner);
}

/// Without a grammar, an open bracket is the only sign that a statement was cut off.
fn find_unbalanced(code: &mut Code, text: &str) {
    let is_open = |part: &&Definition| {
        let outside_strings: String = text[part.bare.clone()].split('\'').step_by(2).collect();
        let code_lines = outside_strings.lines().filter_map(|line| line.split("--").next());
        part.kind == super::DefinitionKind::Statement && bracket_balance(&code_lines.collect::<String>())[0] > 0
    };
    code.faults = code.definitions.iter().filter(is_open).map(|part| part.span.end..part.span.end).collect();
}
