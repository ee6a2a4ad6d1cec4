//! In Python and JavaScript a file runs as it is imported. Checks that the files can still do so after a move.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::plan::Move;
use crate::index::resolve::{File, Program};
use crate::project::RelPath;
use crate::refactor::obstacle::{obstacle, place_of};
use crate::splice::Refusal;
use crate::syntax::names::{FILE_SCOPE, Kind, Mention, Role, ScopeKind, Space};
use crate::syntax::{Span, contains, lines};
use crate::words;

fn refusal(cause: String) -> Refusal {
    obstacle(
        cause,
        "Move it elsewhere, or move what it shares with the rest first.",
        "The files could not be loaded after that move.",
    )
}

/// Whether the mention is evaluated as its file loads.
fn runs_at_once(file: &File, mention: &Mention) -> bool {
    let (code, scopes) = (file.code(), &file.names.scopes);
    let is_in_a_body = |it: usize| {
        scopes[it].kind == ScopeKind::Function && (mention.span.start >= scopes[it].body_start || !code.is_offside())
    };
    let mut lists = code.imports.iter().map(|it| &it.span).chain(&code.exports);
    matches!(mention.role, Role::Bare)
        && mention.space != Space::Type
        && !file.names.outwards(mention.scope).any(is_in_a_body)
        && !lists.any(|it| contains(it, &mention.span))
}

fn is_assigned(file: &File, span: &Span) -> bool {
    let after = file.code().text[span.end..].trim_start_matches(' ');
    let value = after.trim_start_matches(['+', '-', '*', '/', '|', '&', '?', '%']).strip_prefix('=');
    value.is_some_and(|it| !it.starts_with(['=', '>'])) || after.starts_with("++") || after.starts_with("--")
}

fn leads_to(program: &Program, start: &RelPath, goal: &RelPath) -> bool {
    let (mut reached, mut pending) = (BTreeSet::new(), vec![start.clone()]);
    while let Some(path) = pending.pop() {
        let next = program.file(&path).map(|it| program.loads(&it)).unwrap_or_default();
        if next.contains(goal) {
            return true;
        }
        pending.extend(next.into_iter().filter(|it| reached.insert(it.clone())));
    }
    false
}

impl Move<'_> {
    fn runs_on_import(&self) -> bool {
        self.source.code().rules().modules.as_ref().is_some_and(|it| it.circles_fail)
    }

    pub(super) fn check_loading_before(&self) -> Result<(), Refusal> {
        let (file, code) = (&self.source, self.source.code());
        if self.runs_on_import()
            && self.spans().any(|span| code.statements.iter().any(|it| it != span && contains(it, span)))
        {
            return Err(refusal("it is defined inside a statement, such as an `if`".to_owned()));
        }
        let mut names = BTreeSet::new();
        for (position, mention) in file
            .names
            .mentions
            .iter()
            .enumerate()
            .filter(|(_, it)| matches!(it.role, Role::Bare) && self.runs_on_import())
        {
            let (name, meaning) = (code.slice(&mention.span), self.program.meaning(file, position));
            let is_global = file.names.declared_in(FILE_SCOPE, name).next().is_some()
                && !meaning.declarations().iter().any(|it| it.is_local());
            names.extend((is_global && self.moves(file, &mention.span)).then_some(name));
            // An import is a copy in Python, and cannot be assigned to in JavaScript.
            let mut uses = code.free_uses_of(name).map(|it| self.moves(file, it));
            if is_global
                && mention.space != Space::Type
                && is_assigned(file, &mention.span)
                && uses.next().is_some_and(|first| uses.any(|it| it != first))
            {
                return Err(refusal(format!(
                    "`{name}` is assigned at {}, and would be used in both files",
                    place_of(&file.source, mention.span.start)
                )));
            }
        }
        // A test that replaces a name in the old module would no longer reach the moved code.
        let stem = file.path().stem();
        for other in self.program.holding(stem, |path, _| path != file.path() && !names.is_empty()) {
            let text = &other.code().text;
            let patches = |span: &&Span| {
                let (last, line) = (words::identifiers(&text[(*span).clone()]).last(), lines::around(text, span.start));
                last.is_some_and(|it| names.contains(it))
                    && words::mentions(line, stem)
                    && !text[(*span).clone()].contains([' ', '/'])
            };
            if let Some(span) = other.names.strings.iter().find(patches) {
                return Err(refusal(format!(
                    "{} may replace a name in its old module",
                    place_of(&other.source, span.start)
                )));
            }
        }
        Ok(())
    }

    pub(super) fn check_loading_after(&self, after: &Program, changed: &[&RelPath]) -> Result<(), Refusal> {
        let Some(home) = after.file(&self.to).filter(|_| self.runs_on_import()) else { return Ok(()) };
        let spans = self.spans_in(&home);
        let is_moved = |file: &File, span: &Span| *file.path() == self.to && spans.iter().any(|it| contains(it, span));
        let at_once = |file: &Rc<File>| {
            let mentions = file.names.mentions.iter().enumerate().filter(|(_, it)| runs_at_once(file, it));
            let used = mentions.filter_map(|(at, it)| {
                Some((it.span.clone(), after.meaning(file, at).declarations().first()?.clone()))
            });
            used.filter(|(_, it)| !it.is_local() && !it.is_member() && it.get().kind != Kind::Import)
                .collect::<Vec<_>>()
        };
        let needs_others_at_once = |file: &Rc<File>| at_once(file).iter().any(|(_, it)| it.file.path() != file.path());
        for file in changed.iter().filter_map(|path| after.file(path)) {
            let earlier = self.program.file(file.path()).map(|it| self.program.loads(&it)).unwrap_or_default();
            for other in after.loads(&file).difference(&earlier).filter_map(|it| after.file(it)) {
                // Modules that only call each other later may import each other, if the language binds their names late.
                let binds_late = !file.code().is_offside() && !file.code().text.contains("require(");
                if leads_to(after, other.path(), file.path())
                    && (!binds_late || needs_others_at_once(&file) || needs_others_at_once(&other))
                {
                    return Err(refusal(format!("{} and {} would import each other", file.path(), other.path())));
                }
            }
        }
        let is_in_a_circle = !home.code().is_offside() && leads_to(after, &self.to, &self.to);
        let users = self
            .accounts
            .iter()
            .flat_map(|(_, it)| &it.occurrences)
            .map(|it| it.file.path())
            .chain([&self.to])
            .collect::<BTreeSet<_>>();
        for file in users.into_iter().filter_map(|it| after.file(it)) {
            for (span, declared) in at_once(&file)
                .into_iter()
                .filter(|(span, it)| is_moved(&file, span) != is_moved(&it.file, &it.get().name))
            {
                let is_beside = declared.file.path() == file.path();
                let is_hoisted = declared.file.code().slice(&declared.get().span).starts_with("function");
                let is_lazy = file.code().text.contains("import annotations")
                    && file
                        .names
                        .scopes
                        .iter()
                        .any(|it| it.kind == ScopeKind::Function && it.span.contains(&span.start));
                if (is_beside && declared.get().name.start > span.start && !is_hoisted && !is_lazy)
                    || (!is_beside && is_in_a_circle && leads_to(after, &self.to, file.path()))
                {
                    return Err(refusal(format!(
                        "`{}` might not be there yet when {} is loaded",
                        declared.name(),
                        file.path()
                    )));
                }
            }
        }
        Ok(())
    }
}
