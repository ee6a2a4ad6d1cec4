//! What later work needs of a change that is being taken back. No line of it conflicts, and yet it would break.

use std::collections::HashSet;

use similar::{Algorithm, DiffTag};

use crate::syntax::{Code, Import, Span, lines, overlaps};

fn names(code: &Code) -> HashSet<&str> {
    code.identifiers.iter().map(|span| code.slice(span)).collect()
}

fn supplies(code: &Code, name: &str) -> bool {
    code.imports_name(name) || code.defines(name)
}

/// `merged` is `now` with the change gone, and `before` is the file before that change. The result is `merged` with
/// the imports that it still needs, or `None` if it needs more than that.
pub fn supplied(before: &Code, now: &Code, merged: Code) -> Option<String> {
    let known = names(before);
    let is_orphan = |code: &Code, name: &str| {
        let is_new_use = code.free_uses_of(name).count() > before.free_uses_of(name).count();
        is_new_use && supplies(now, name) && !supplies(code, name)
    };
    // `#include` and `using` do not say which names they bring, so any new name may need them.
    let has_new_names = names(&merged).into_iter().any(|name| !known.contains(name) && !supplies(&merged, name));
    let is_lost =
        |import: &Import| merged.imports.iter().all(|kept| merged.slice(&kept.span) != now.slice(&import.span));
    let is_needed = |import: &&Import| match &import.bindings[..] {
        [] => has_new_names,
        bindings => bindings.iter().any(|binding| is_orphan(&merged, now.slice(&binding.name))),
    };
    let (needed, unneeded): (Vec<&Import>, Vec<&Import>) =
        now.imports.iter().filter(|it| is_lost(it)).partition(is_needed);
    let result = if needed.is_empty() {
        merged.clone()
    } else {
        merged.revised(with_imports(&merged, now, &needed, &unneeded)).ok()?
    };
    let imported = needed.iter().flat_map(|import| &import.bindings).map(|binding| now.slice(&binding.name));
    let defined =
        now.ids().filter(|&id| now.stands_alone(id) && now.is_used_by_name(id)).map(|id| &now.definitions[id]);
    let is_called_member =
        |name: &str| !known.contains(name) && !result.defines(name) && result.uses_of(name).next().is_some();
    let is_broken = imported.into_iter().any(|name| is_orphan(&result, name))
        || defined
            .filter(|it| !result.defines(it.name()))
            .any(|it| is_orphan(&result, it.name()) || (it.kind.is_callable() && is_called_member(it.name())));
    (!is_broken && result.faults.len() <= merged.faults.len()).then_some(result.text)
}

/// Where a needed import differs between the two, `merged` takes the import lines of `now`.
fn with_imports(merged: &Code, now: &Code, needed: &[&Import], unneeded: &[&Import]) -> String {
    let [old, new] = [merged, now].map(|code| lines::with_offsets(&code.text).collect::<Vec<_>>());
    let [old_lines, new_lines] = [&old, &new].map(|rows| rows.iter().map(|(_, line)| *line).collect::<Vec<_>>());
    let span = |&(at, line): &(usize, &str)| -> Span { at..at + line.len() };
    let is_in = |imports: &[&Import], row: &(usize, &str)| imports.iter().any(|it| overlaps(&it.span, &span(row)));
    let is_statement =
        |code: &Code, row: &(usize, &str)| code.imports.iter().any(|it| overlaps(&it.statement, &span(row)));
    let mut text = String::new();
    for operation in similar::capture_diff_slices(Algorithm::Myers, &old_lines, &new_lines) {
        let (was, is) = (&old[operation.old_range()], &new[operation.new_range()]);
        if operation.tag() == DiffTag::Equal || !is.iter().any(|row| is_in(needed, row)) {
            text.extend(was.iter().map(|(_, line)| *line));
            continue;
        }
        let replaces_one = was.iter().any(|row| is_statement(merged, row));
        let is_kept = |row: &&(usize, &str)| {
            row.1.trim().is_empty()
                || (is_statement(now, row) && (replaces_one || is_in(needed, row) || !is_in(unneeded, row)))
        };
        text.extend(is.iter().filter(is_kept).map(|(_, line)| *line));
        text.extend(
            was.iter().filter(|row| !row.1.trim().is_empty() && !is_statement(merged, row)).map(|(_, line)| *line),
        );
    }
    text
}
