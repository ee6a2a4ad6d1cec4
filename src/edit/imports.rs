//! Tells which of a reply's imports are new and needed, and adds them after the file's last one.

use super::splice::replace;
use super::{Refusal, Wish, insert};
use crate::scope::WorkingCopy;
use crate::syntax::{Code, Span, lines};
use crate::words;

const KEYWORDS: &[&str] = &[
    "import", "from", "as", "use", "using", "const", "let", "var", "local", "require", "static", "type", "pub",
    "crate", "self", "super", "extern", "include", "default", "function", "global", "std",
];

/// The names that an import lets code use, as far as it spells them out.
pub fn bound_names<'a>(import: &'a str, file: &Code) -> Vec<&'a str> {
    if file.language.is_some_and(|language| language.rules.import_form.is_some()) {
        let (alias, path) = import.split_once('"').unwrap_or((import, ""));
        return words::identifiers(alias).chain(words::identifiers(path).last()).take(1).collect();
    }
    let names = import
        .strip_prefix("from ")
        .and_then(|rest| Some(&rest[words::occurrences(rest, "import").next()?..]))
        .unwrap_or(import);
    let names = names.split(['"', '\'', '<']).next().unwrap_or("");
    let ends_of_path =
        |path: &'a str| words::identifiers(path).next().into_iter().chain(words::identifiers(path).last());
    names.split([' ', ',', '{', '}', '\n']).flat_map(ends_of_path).filter(|name| !KEYWORDS.contains(name)).collect()
}

fn texts(file: &Code) -> impl Iterator<Item = &str> {
    file.imports.iter().map(|import| file.slice(&import.span))
}

pub fn binds(file: &Code, name: &str) -> bool {
    texts(file).any(|import| bound_names(import, file).contains(&name))
}

fn hides_names(import: &str, file: &Code) -> bool {
    import.contains('*') || file.language.is_some_and(|language| language.rules.imports_hide_names)
}

fn is_within(narrow: &str, wide: &str) -> bool {
    words::identifiers(narrow).all(|word| words::mentions(wide, word))
}

pub fn is_present(import: &str, file: &Code) -> bool {
    let names = bound_names(import, file);
    let is_same = |old: &str| {
        words::identifiers(old).eq(words::identifiers(import)) || (old.contains(',') && is_within(import, old))
    };
    texts(file).any(is_same)
        || (!hides_names(import, file) && !names.is_empty() && names.iter().all(|name| binds(file, name)))
}

/// Whether `code` uses a name that only this import would give it.
pub fn is_used(import: &str, code: &str, file: &Code) -> bool {
    let is_defined = |name: &str| {
        binds(file, name) || file.definitions.iter().any(|d| d.name() == name) || super::assigns(code, name)
    };
    bound_names(import, file).into_iter().any(|name| words::mentions(code, name) && !is_defined(name))
}

/// `#include <math.h>` does not say what it gives, so a call or type that the file never had must stand for that.
fn may_be_used(import: &str, code: &str, file: &Code) -> bool {
    let is_call_or_type = |name: &str| {
        name.starts_with(char::is_uppercase)
            || words::occurrences(code, name)
                .any(|at| code[at + name.len()..].starts_with(['(', '<']) || code[..at].ends_with("::"))
    };
    let spells_names = import.contains('{') || import.contains(" from ") || import.contains('=');
    let is_keyword = |name: &str| ["if", "for", "while", "switch", "return", "sizeof", "catch"].contains(&name);
    hides_names(import, file)
        && !spells_names
        && words::identifiers(code)
            .any(|name| !is_keyword(name) && !words::mentions(&file.text, name) && is_call_or_type(name))
}

/// Adds those of `imports` that are worth having. Without a grant, those that `kept` needs refuse the reply.
pub fn take(
    draft: &WorkingCopy,
    mut code: Code,
    imports: &[String],
    kept: &str,
    wish: &Wish,
    notes: &mut Vec<String>,
) -> Result<Code, Refusal> {
    let file = draft.code();
    for import in imports {
        // Models import the very file they were shown.
        let is_own = |name: &&str| {
            let mut namesakes = file.children(None).map(|id| &file.definitions[id]).filter(|own| own.name() == *name);
            namesakes.any(|own| !own.kind.is_container() || words::mentions(import, draft.path().stem()))
        };
        if is_present(import, &code) || bound_names(import, file).iter().any(is_own) {
            continue;
        }
        let is_asked = kept.is_empty() || bound_names(import, file).iter().any(|name| wish.names(name));
        let is_needed = is_used(import, kept, file);
        if draft.may_import() && (is_needed || is_asked || hides_names(import, file)) {
            code = add(&code, import, draft.is_whole())?;
        } else if !draft.may_import() && (is_needed || may_be_used(import, kept, file)) {
            return Err(Refusal::NeedsImport { import: lines::one_line(import) });
        } else {
            notes.push(format!(
                "the reply's `{}` was dropped: the new code does not seem to need it",
                lines::one_line(import)
            ));
        }
    }
    Ok(code)
}

fn add(file: &Code, import: &str, may_rewrite: bool) -> Result<Code, Refusal> {
    let line_end = lines::usual_end(&file.text).unwrap_or("\n");
    let mut import = import.replace('\n', line_end);
    // `import A, { b } from "m"` beside `import A from "m"` would bind `A` twice.
    if let Some(narrower) =
        file.imports.iter().find(|old| import.contains(',') && is_within(file.slice(&old.span), &import))
    {
        if may_rewrite {
            return replace(file, &narrower.span, &import);
        }
        import = bound_names(file.slice(&narrower.span), file)
            .iter()
            .fold(import, |import, name| without_name(&import, name));
    }
    let statement =
        file.language.and_then(|language| language.rules.import_form.as_deref()).unwrap_or("{}").replace("{}", &import);
    let (at, text) = match last_import(file) {
        Some(last) => {
            // Go lists its imports in brackets, without the keyword.
            let line = if lines::begins_line(&file.text, last.start) { &import } else { &statement };
            (lines::end(&file.text, last.end), format!("{line_end}{}{line}", lines::indent_at(&file.text, last.start)))
        }
        None if file.preamble_end > 0 => {
            (lines::end(&file.text, file.preamble_end), format!("{line_end}{line_end}{statement}"))
        }
        None => {
            let opens_with_function =
                file.definitions.first().is_some_and(|first| first.with_comments.start == 0 && !first.kind.is_value());
            let breaks = if opens_with_function {
                insert::breaks_between(file, None).max(2)
            } else {
                2 - usize::from(file.text.starts_with(['\n', '\r']))
            };
            (0, statement + &line_end.repeat(breaks))
        }
    };
    replace(file, &(at..at), &text)
}

fn without_name(import: &str, name: &str) -> String {
    let listed = |at: usize| match (
        import[at + name.len()..].trim_start().strip_prefix(','),
        import[..at].trim_end().strip_suffix(','),
    ) {
        (Some(rest), _) => Some(format!("{}{}", &import[..at], rest.trim_start())),
        (None, Some(before)) => Some(format!("{before}{}", &import[at + name.len()..])),
        (None, None) => None,
    };
    words::occurrences(import, name).find_map(listed).unwrap_or_else(|| import.to_owned())
}

/// The last of the file's own imports: not one under a condition, nor one that comes after the code.
fn last_import(file: &Code) -> Option<&Span> {
    let first_function =
        file.definitions.iter().find(|d| d.kind.is_callable()).map_or(usize::MAX, |first| first.span.start);
    let is_offside = file.language.is_some_and(|language| language.is_offside());
    let early = || {
        file.imports.iter().filter(|import| import.span.start < first_function && (import.depth == 1 || !is_offside))
    };
    let shallowest = early().map(|import| import.depth).min()?;
    let is_listed = file.language.is_some_and(|language| language.rules.import_form.is_some());
    early().rfind(|import| is_listed || import.depth == shallowest).map(|import| &import.span)
}
