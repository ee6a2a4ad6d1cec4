//! Adds, merges and removes imports.

use super::import_line::ImportLine;
use super::order;
use crate::splice::replace::replace;
use crate::splice::splicer::Splicer;
use crate::splice::{Effect, Part, Refusal, insert};
use crate::syntax::{Binding, Code, DefinitionId, DefinitionKind, Import, Span, contains, lines, lists};
use crate::words;

fn lines_of(file: &Code) -> impl Iterator<Item = (&Import, ImportLine)> {
    file.imports.iter().map(|import| (import, ImportLine::of(file, import)))
}

/// The imports that serve code at `near`: the file's own, and those of a namespace around that place.
fn in_reach(file: &Code, near: Option<usize>) -> impl Iterator<Item = (&Import, ImportLine)> {
    let serves = move |holder: DefinitionId| {
        near.is_some_and(|near| file.definitions[holder].span.contains(&near)) || file.children(None).count() == 1
    };
    lines_of(file).filter(move |(import, _)| file.holder_of(import).is_none_or(serves))
}

fn has_binding(file: &Code, near: Option<usize>, line: &ImportLine, binding: &Binding) -> bool {
    in_reach(file, near).any(|(_, old)| old.bindings.iter().any(|other| old.meaning(other) == line.meaning(binding)))
}

/// The text of `line` with only what `file` lacks. `None` if it lacks nothing.
fn lacking_part(file: &Code, near: Option<usize>, line: &ImportLine) -> Option<String> {
    let is_there = in_reach(file, near).any(|(_, old)| old.has_same_words(line));
    line.keeping(|binding| !has_binding(file, near, line, binding)).filter(|_| !is_there)
}

/// The items of the imports in `region` of `file` that `other` lacks, and whole imports where they have no items.
pub fn lacking_in(other: &Code, file: &Code, region: &Span) -> Vec<Span> {
    let mut lacking = Vec::new();
    for (import, line) in lines_of(file).filter(|(import, _)| contains(region, &import.span)) {
        let gone = import.bindings.iter().filter(|binding| !other.imports_name(file.slice(&binding.name)));
        lacking.extend(gone.map(|binding| binding.item.clone()));
        if line.bindings.is_empty() && !lines_of(other).any(|(_, new)| new.has_same_words(&line)) {
            lacking.push(import.span.clone());
        }
    }
    lacking
}

/// The name that the item at `span` gives to the file.
pub fn name_at<'c>(file: &'c Code, span: &Span) -> Option<&'c str> {
    let binding = file.imports.iter().flat_map(|import| &import.bindings).find(|binding| binding.item == *span)?;
    Some(file.slice(&binding.name))
}

/// Takes out of `code` what `span` was in `file`, which is `code` at an earlier time: an item or a whole import.
pub fn remove(code: Code, file: &Code, span: &Span) -> Result<Code, Refusal> {
    let name = name_at(file, span).filter(|_| file.imports.iter().all(|import| import.span != *span));
    let is_named = |line: &ImportLine, binding: &Binding| Some(line.slice(&binding.name)) == name;
    let is_it = |line: &ImportLine| line.text == file.slice(span) || line.bindings.iter().any(|b| is_named(line, b));
    let Some((import, line)) = lines_of(&code).find(|(_, line)| is_it(line)) else { return Ok(code) };
    let is_shared = code.imports.iter().any(|other| other.statement == import.statement && other.span != import.span);
    match line.keeping(|binding| !is_named(&line, binding)).filter(|_| name.is_some()) {
        Some(rest) => replace(&code, &import.span, &rest),
        None => insert::remove_lines(&code, if is_shared { &import.span } else { &import.statement }),
    }
}

/// Adds what `file` lacks of `line`. With `may_rewrite`, it joins an import from the same module.
/// `near` is where the code that needs it stands.
pub fn add(file: Code, line: &ImportLine, may_rewrite: bool, near: Option<usize>) -> Result<Code, Refusal> {
    let is_fresh = |binding: &Binding| !has_binding(&file, near, line, binding);
    let Some(fresh) = lacking_part(&file, near, line) else { return Ok(file) };
    let line_end = lines::usual_end(&file.text).unwrap_or("\n");
    let with_line_ends = |text: &str| text.replace("\r\n", "\n").replace('\n', line_end);
    for (import, old) in lines_of(&file)
        .filter(|(import, _)| may_rewrite && import.depth == 1 && namespace_import(&file, near).is_none())
    {
        let is_repeated = |binding: &Binding| line.bindings.iter().any(|new| line.meaning(new) == old.meaning(binding));
        let is_own = |new: &Binding| is_fresh(new) || old.bindings.iter().any(|b| old.meaning(b) == line.meaning(new));
        if !old.bindings.is_empty() && old.bindings.iter().all(is_repeated) && line.bindings.iter().all(is_own) {
            return replace(&file, &import.span, &with_line_ends(&line.text));
        }
        if let (Some(last), Some(first)) = (old.bindings.last(), line.bindings.first())
            && old.module(last) == line.module(first)
            && old.opening().zip(line.opening()).is_some_and(|(a, b)| a.eq(b))
            && !has_a_line_for_each_name(&file, old.module(last))
        {
            let last = &import.bindings[old.bindings.len() - 1].item;
            let items =
                line.bindings.iter().filter(|binding| is_fresh(binding)).map(|binding| line.slice(&binding.item));
            let more: String = items.map(|item| lists::continuation(&file.text, last, item)).collect();
            return replace(&file, &(last.end..last.end), &more);
        }
    }
    let (at, text) = match file.import_block().filter(|_| line.comes_first) {
        Some(block) => (block.start, with_line_ends(&fresh) + line_end),
        None => new_line(&file, &with_line_ends(&fresh), last_import(&file, near), line_end),
    };
    replace(&file, &(at..at), &text)
}

fn has_a_line_for_each_name(file: &Code, module: &str) -> bool {
    lines_of(file).filter(|(_, line)| line.bindings.iter().any(|binding| line.module(binding) == module)).count() > 1
}

fn new_line(file: &Code, import: &str, last: Option<&Span>, line_end: &str) -> (usize, String) {
    let statement = file.rules().import_statement(import);
    let whole_last = file.imports.iter().find(|it| Some(&it.span) == last);
    if let Some((neighbour, follows)) = whole_last.and_then(|last| order::neighbour(file, import, last)) {
        let margin = lines::indent_at(&file.text, neighbour.span.start);
        return match follows {
            true => (file.free_line_end(neighbour.span.end), format!("{line_end}{margin}{import}")),
            false => (neighbour.span.start, format!("{import}{line_end}{margin}")),
        };
    }
    if let Some(last) = last {
        // Go lists its imports in brackets, without the keyword.
        let line = if lines::begins_line(&file.text, last.start) { import } else { &statement };
        return (file.free_line_end(last.end), format!("{line_end}{}{line}", lines::indent_at(&file.text, last.start)));
    }
    if file.has_regions() && !file.rules().is_notebook {
        let margin = lines::indent_at(&file.text, lines::trimmed(&file.text, file.preamble_end..file.text.len()).start);
        return (file.preamble_end, format!("{line_end}{margin}{statement}{line_end}"));
    }
    if file.preamble_end > 0 {
        return (file.free_line_end(file.preamble_end), format!("{line_end}{line_end}{statement}"));
    }
    let opens_with_function =
        file.definitions.first().is_some_and(|first| first.with_comments.start == 0 && !first.kind.is_value());
    let breaks = match opens_with_function {
        true => insert::breaks_between(file, None).max(2),
        false => 2 - usize::from(file.text.starts_with(['\n', '\r'])),
    };
    (0, statement + &line_end.repeat(breaks))
}

fn namespace_import(file: &Code, near: Option<usize>) -> Option<&Import> {
    let is_around = |span: &Span| near.is_some_and(|near| span.contains(&near));
    let namespace =
        file.definitions.iter().rfind(|d| d.kind == DefinitionKind::Namespace && !d.is_text && is_around(&d.span))?;
    file.imports.iter().rfind(|import| contains(&namespace.span, &import.span))
}

/// The last import of the namespace around `near`, or else of the file; for one under a condition, all of that.
fn last_import(file: &Code, near: Option<usize>) -> Option<&Span> {
    let first_function =
        file.definitions.iter().find(|d| d.kind.is_callable()).map_or(usize::MAX, |first| first.span.start);
    let is_early = |import: &&Import| import.span.start < first_function && (import.depth == 1 || !file.is_offside());
    let shallowest = file.imports.iter().filter(is_early).map(|import| import.depth).min();
    let is_own = |import: &&Import| import.statement != import.span || Some(import.depth) == shallowest;
    let last = namespace_import(file, near).or_else(|| file.imports.iter().filter(is_early).rfind(is_own))?;
    // A header's guard holds all its code, and so may hold the import. Another condition may not.
    let holds_the_code = |outer: &&Span| match near {
        Some(near) => outer.contains(&near),
        None => file
            .definitions
            .iter()
            .rfind(|it| it.kind != DefinitionKind::Macro)
            .is_some_and(|it| outer.contains(&it.bare.start)),
    };
    let condition = last.enclosures.iter().find(|outer| !holds_the_code(outer)).filter(|_| last.statement == last.span);
    Some(condition.unwrap_or(&last.span))
}

/// Whether `code` seems to need `line`, which `file` lacks.
fn is_needed(line: &ImportLine, code: &str, file: &Code) -> bool {
    let is_unknown = |name: &str| !file.imports_name(name) && !file.defines(name) && !words::assigns(code, name);
    let mut names = line.bindings.iter().map(|binding| line.slice(&binding.name));
    // `#include <math.h>` does not say what it gives, so a call or type that the file never had must stand for that.
    let reply = || Code::parse(file.language, code.to_owned()).unwrap_or_default();
    let is_call_or_type = |reply: &Code, span: &Span| {
        reply.slice(span).starts_with(char::is_uppercase)
            || reply.text[span.end..].starts_with(['(', '<'])
            || reply.text[..span.start].ends_with("::")
    };
    let has_stranger = |reply: Code| {
        reply
            .identifiers
            .iter()
            .any(|span| is_call_or_type(&reply, span) && !words::mentions(&file.text, reply.slice(span)))
    };
    names.any(|name| words::mentions(code, name) && is_unknown(name))
        || (line.bindings.is_empty() && has_stranger(reply()))
}

impl Splicer<'_> {
    /// Adds the reply's imports. Without a grant for that, those that the `kept` code needs refuse the reply.
    /// With `only_needed`, the others are passed over.
    pub fn take_imports(
        &mut self,
        mut code: Code,
        lines: &[ImportLine],
        kept: &str,
        only_needed: bool,
        near: Option<usize>,
    ) -> Result<Code, Refusal> {
        let file = self.file();
        for line in lines {
            // A module inside the file, such as that of its tests, does import from the file around it.
            let is_in_a_module = namespace_import(&code, near).is_some() && code.children(None).count() > 1;
            // Models import the very file they were shown.
            let is_own = |binding: &Binding| {
                let mut own = code.top_level().map(|id| &code.definitions[id]).filter(|own| !own.kind.is_secondary());
                !is_in_a_module && own.any(|own| own.name() == line.slice(&binding.name))
            };
            let rival = |binding: &Binding| {
                let is_dotted = binding.module.is_none() && binding.item.start == binding.name.start;
                let mut old = in_reach(file, near).flat_map(|(import, _)| &import.bindings);
                let namesake = old.find(|old| file.slice(&old.name) == line.slice(&binding.name));
                namesake.filter(|_| !is_dotted && !has_binding(&code, near, line, binding)).map(|old| old.item.clone())
            };
            let replaces =
                |old: &Span| self.copy.is_whole() && self.permits(Effect::Changed(Part::Import(old.clone())));
            let is_usable = |binding: &Binding| !is_own(binding) && rival(binding).is_none_or(|old| replaces(&old));
            let Some(usable) = line.keeping(is_usable).and_then(|text| ImportLine::parse(file, &text)) else {
                continue;
            };
            let replaced: Vec<Span> =
                line.bindings.iter().filter(|binding| is_usable(binding)).filter_map(rival).collect();
            let shown = lines::one_line(&line.text);
            if lacking_part(&code, near, &usable).is_none() {
                continue;
            } else if self.copy.may_import() && (!only_needed || is_needed(&usable, kept, file)) {
                code = replaced.iter().try_fold(code, |code, old| remove(code, file, old))?;
                // Names that the reply keeps on lines of their own stay so.
                let module = |line: &'_ ImportLine| line.bindings.first().map(|it| line.module(it).to_owned());
                let is_kept_apart = lines.iter().filter(|other| module(other) == module(line)).count() > 1;
                code =
                    add(code, &usable, self.copy.is_whole() && !is_kept_apart, near.filter(|_| self.copy.is_whole()))?;
            } else if is_needed(&usable, kept, file) {
                return Err(Refusal::NeedsImport { import: shown });
            } else {
                self.note_dropped(&format!("`{shown}`"), "the new code does not seem to need it");
            }
        }
        Ok(code)
    }
}
