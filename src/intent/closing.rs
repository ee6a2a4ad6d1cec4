//! What can be checked without the model once the steps are done: whether the change is whole.

use std::collections::HashSet;
use std::rc::Rc;

use super::unknown::unknown_names;
use super::{LooseEnd, Origin, Severity, Step, calls};
use crate::index::{Source, members};
use crate::journal::record::{Warning, WarningKind};
use crate::scope::{Addition, FileId, Place, Released, Scope, Standing, WorkingCopy, Workspace, fill};
use crate::syntax::{Code, Definition, DefinitionId, DefinitionKind, Span, lines};
use crate::words;

#[derive(Default)]
pub struct Inspection {
    pub loose_ends: Vec<LooseEnd>,
}

/// A file that may use what the run has changed. One that the run has not opened is outside the grant.
struct User<'a> {
    file: Option<FileId>,
    source: &'a Source,
}

fn users<'a>(files: &'a Workspace, others: &'a [Rc<Source>]) -> impl Iterator<Item = User<'a>> {
    let open = files.ids().map(|file| User { file: Some(file), source: files[file].source() });
    let closed = others.iter().filter(|source| files.iter().all(|copy| *copy.path() != source.path));
    open.chain(closed.map(|source| User { file: None, source }))
}

/// With a namesake in a file that the run has not opened, a use there may well mean that one.
fn has_namesake(files: &Workspace, others: &[Rc<Source>], name: &str) -> bool {
    users(files, others).any(|user| user.file.is_none() && user.source.code.defines(name))
}

struct Finding<'a> {
    kind: WarningKind,
    /// What the place does, as in "still uses `heal`".
    problem: String,
    reason: &'a Released,
    severity: Severity,
}

pub fn inspect(scope: &Scope, files: &mut Workspace) -> Inspection {
    let mut inspection = Inspection::default();
    inspection.check_leftovers(files);
    let changed: Vec<FileId> = files.ids().filter(|&file| files[file].is_changed()).collect();
    // A rename has accounted for all that it did.
    if changed.iter().all(|&file| files.is_only_refactored(file)) {
        return inspection;
    }
    for file in changed {
        let copy = files[file].clone();
        inspection.check_file_name(&copy);
        let (old, new) = (copy.original(), copy.code());
        let now = old.counterparts_in(new);
        let is_own =
            |id: DefinitionId| !old.is_local(id) && !old.definitions[id].kind.is_secondary() && old.is_used_by_name(id);
        for id in old.ids().filter(|&id| is_own(id)) {
            match now[id] {
                None if old.definitions[id].parent.is_none_or(|parent| now[parent].is_some()) => {
                    inspection.check_gone(scope, files, &copy, id)
                }
                Some(changed) if old.definitions[id].params != new.definitions[changed].params => {
                    inspection.check_calls(scope, files, &copy, id, changed);
                }
                Some(changed) if old.text_of(id) != new.text_of(changed) => {
                    inspection.check_members(scope, files, &copy, id, changed);
                }
                _ => {}
            }
        }
        inspection.check_new_names(scope, files, file);
        inspection.check_imports(&copy);
        if new.conflicts.len() < old.conflicts.len() {
            let (user, reason) =
                (User { file: Some(file), source: copy.source() }, &Released::fixed("It still has a merge conflict."));
            for &at in &new.conflicts {
                let problem = "still has a merge conflict".to_owned();
                inspection.note(
                    files,
                    &user,
                    &(at..at),
                    Finding { kind: WarningKind::Conflict, problem, reason, severity: Severity::Suspect },
                );
            }
        }
    }
    inspection
}

/// Only the unknown names, and as suspects: work elsewhere may yet define them.
pub fn inspect_names(scope: &Scope, files: &Workspace) -> Inspection {
    let mut inspection = Inspection::default();
    files
        .ids()
        .filter(|&file| files[file].is_changed())
        .for_each(|file| inspection.check_new_names(scope, files, file));
    inspection.loose_ends.iter_mut().for_each(|end| end.severity = Severity::Suspect);
    inspection
}

/// The files that the task grants whole and by name, and that no step has looked at.
pub fn unvisited<'s>(files: &Workspace, steps: impl Iterator<Item = &'s Step>) -> Vec<FileId> {
    let visited: HashSet<FileId> = steps.map(|step| step.file).collect();
    let is_unvisited = |file: &FileId| {
        files[*file].is_listed() && files[*file].is_whole() && !files[*file].is_changed() && !visited.contains(file)
    };
    files.ids().filter(is_unvisited).collect()
}

impl Inspection {
    pub fn broken(&self) -> impl Iterator<Item = &LooseEnd> {
        self.loose_ends.iter().filter(|end| end.severity == Severity::Broken)
    }

    fn note(&mut self, files: &Workspace, user: &User, span: &Span, finding: Finding) {
        let (Finding { kind, problem, reason, severity }, Source { path, code, .. }) = (finding, user.source);
        if user.source.hides(span) && severity != Severity::Broken
            || user.file.is_none() && severity == Severity::Unsure
        {
            return;
        }
        let open = user.file.map(|file| (file, &files[file])).filter(|(_, copy)| copy.may_change(span));
        let place = open.and_then(|(file, copy)| Some((file, Place::at(copy, span.start)?)));
        let holder = code
            .definition_at(span.start)
            .map(|id| code.lineage(id).find(|it| user.source.hidden.contains(it)).unwrap_or(id));
        let holder = holder.map(|id| format!("`{}` in ", code.name_of(id))).unwrap_or_default();
        let message = match &place {
            Some((_, Place::Imports)) => format!("an import in {path} {problem}"),
            Some((file, place)) => format!("{} {problem}", place.describe(&files[*file])),
            None if user.file.is_none() => format!("{path} {problem}, and is not granted"),
            None => format!("{holder}{path} {problem}"),
        };
        if self.loose_ends.iter().all(|other| other.warning.message != message) {
            let step =
                place.map(|(file, place)| Step { reason: reason.clone(), ..Step::write(file, place, Origin::Check) });
            let warning = Warning::new(kind, message).at(path, Some(lines::number(&code.text, span.start)));
            // A use in banned text is the user's to hear of, and nothing that the model may learn.
            let reason = if user.source.hides(span) { Released::default() } else { reason.clone() };
            self.loose_ends.push(LooseEnd::new(warning, reason, step, severity));
        }
    }

    fn check_leftovers(&mut self, files: &Workspace) {
        let (granted, mut seen) = (files.by_path(), HashSet::new());
        for (name, leftover) in
            files.refactors().iter().flat_map(|it| it.leftovers.iter().map(|leftover| (&it.name, leftover)))
        {
            let (does, severity) = match leftover.standing {
                Standing::Proved => ("still uses", Severity::Broken),
                Standing::Unknown if !leftover.source.hides(&leftover.span) => ("may still use", Severity::Suspect),
                _ => continue,
            };
            let (Source { path, code, hidden }, at) = (&*leftover.source, leftover.span.start);
            let holder = code.definition_at(at).map(|id| code.lineage(id).find(|it| hidden.contains(it)).unwrap_or(id));
            let message = match holder {
                _ if !granted.contains_key(path) => format!("{path} {does} `{name}`, and is not granted"),
                Some(id) => format!("`{}` in {path} {does} `{name}`", code.name_of(id)),
                None => format!("{path} {does} `{name}`"),
            };
            if seen.insert(message.clone()) {
                let warning = Warning::new(WarningKind::StaleUse, message).at(path, Some(leftover.line()));
                let is_told = severity == Severity::Broken && !leftover.source.hides(&leftover.span);
                let reason =
                    if is_told { Released::fixed("It needs the old name or place.") } else { Released::default() };
                self.loose_ends.push(LooseEnd::new(warning, reason, None, severity));
            }
        }
    }

    /// Java allows one public type in a file, and that under the file's name.
    fn check_file_name(&mut self, copy: &WorkingCopy) {
        let (code, path) = (copy.code(), copy.path());
        let is_misplaced = |&id: &DefinitionId| {
            let (definition, name) = (&code.definitions[id], code.definitions[id].name());
            let header = || code.without_comments(&(definition.span.start..definition.name_span.end));
            let rules =
                || code.language.and_then(|it| it.names()).into_iter().flat_map(|it| &it.description.file_follows);
            let was_there = || copy.original().top_level().any(|old| copy.original().definitions[old].name() == name);
            code.is_class(id)
                && code.rules().members_only
                && name != path.stem()
                && !was_there()
                && rules().any(|it| it.required_by.matches(&header()))
        };
        for id in code.top_level().filter(is_misplaced) {
            let message =
                format!("`{}` is public, so it needs a file of its own name, and not {path}", code.name_of(id));
            let line = lines::number(&code.text, code.definitions[id].name_span.start);
            let reason = fill("`{}` is public, so it cannot be in a file of another name.", &[&copy.source().name(id)]);
            let warning = Warning::new(WarningKind::NeedsFile, message).at(path, Some(line));
            self.loose_ends.push(LooseEnd::new(warning, reason, None, Severity::Broken));
        }
    }

    fn check_gone(&mut self, scope: &Scope, files: &mut Workspace, copy: &WorkingCopy, id: DefinitionId) {
        let (old, definition) = (copy.original(), &copy.original().definitions[id]);
        let name = definition.name();
        let is_still_there = |other: &WorkingCopy| {
            let shares_names = old.rules().folder_shares_names && other.path().parent() == copy.path().parent();
            (other.path() == copy.path() || shares_names)
                && other.code().definitions.iter().any(|it| it.short_path == definition.short_path)
        };
        let assigns = |span: &Span| words::assigns(lines::around(&copy.code().text, span.start), name);
        if files.iter().any(is_still_there) || (definition.kind.is_value() && copy.code().uses_of(name).any(assigns)) {
            return;
        }
        files.open_holding(scope, &[name]);
        let symbol = files.symbol(copy.path(), old, id);
        let reason = fill(
            "{} Change each use of it here, and leave other things of that name alone.",
            &[&fate(files, copy, id)],
        );
        // With its override or its namesake gone, a use may still reach a base class or the language itself.
        let inherits = |parent: DefinitionId| {
            words::identifiers(&old.definitions[parent].signature)
                .filter(|word| word.starts_with(char::is_uppercase))
                .count()
                > 1
        };
        let has_fallback = definition.parent.is_some_and(inherits)
            || old.rules().is_builtin(name) == Some(true)
            || copy.code().imports_name(name);
        let others = if copy.code().imports_name(name) { Vec::new() } else { scope.others_holding(&[name]) };
        let has_namesake = has_namesake(files, &others, name);
        for user in users(files, &others) {
            let uses = symbol.uses_in(&user.source.path, &user.source.code);
            let is_certain = !has_fallback && (user.file.is_some() || !has_namesake);
            let sure = if is_certain { Severity::Broken } else { Severity::Suspect };
            for (spans, does, severity) in
                [(uses.sure, "still uses", sure), (uses.unsure, "may still use", Severity::Unsure)]
            {
                let is_accounted_for =
                    |span: &&Span| files.refactors().iter().any(|it| it.name == name && it.has_seen(user.source, span));
                for span in spans.iter().filter(|span| !is_accounted_for(span)) {
                    let problem = format!("{does} `{name}`");
                    self.note(
                        files,
                        &user,
                        span,
                        Finding { kind: WarningKind::StaleUse, problem, reason: &reason, severity },
                    );
                }
            }
        }
    }

    fn check_members(
        &mut self,
        scope: &Scope,
        files: &mut Workspace,
        copy: &WorkingCopy,
        id: DefinitionId,
        changed: DefinitionId,
    ) {
        let (old, family) = (copy.original(), |code: &Code| code.language.map(|language| language.family));
        for name in members::lost(old, id, copy.code(), changed) {
            if files.refactors().iter().any(|it| it.name == name) {
                continue;
            }
            files.open_holding(scope, &[name]);
            for file in files.ids().filter(|&file| family(files[file].code()) == family(old)) {
                for span in members::uses(files[file].code(), old.definitions[id].name(), name) {
                    let reason = fill(
                        "`{}` no longer has `{}`. Change each use of it here, and leave other things of that name alone.",
                        &[
                            &copy.source().name(changed),
                            &files[file].show_briefly(span, usize::MAX).unwrap_or_default(),
                        ],
                    );
                    let (user, problem) =
                        (User { file: Some(file), source: files[file].source() }, format!("may still use `{name}`"));
                    let finding =
                        Finding { kind: WarningKind::StaleUse, problem, reason: &reason, severity: Severity::Unsure };
                    self.note(files, &user, span, finding);
                }
            }
        }
    }

    fn check_calls(
        &mut self,
        scope: &Scope,
        files: &mut Workspace,
        copy: &WorkingCopy,
        id: DefinitionId,
        changed: DefinitionId,
    ) {
        let (old, new) = (copy.original(), copy.code());
        let Some((was, is)) = calls::arity(old, &old.definitions[id]).zip(calls::arity(new, &new.definitions[changed]))
        else {
            return;
        };
        // A constructor is called by the name of its class.
        let called = new.definitions[changed]
            .parent
            .filter(|&class| new.is_constructor(changed) && !new.definitions[class].kind.is_secondary())
            .unwrap_or(changed);
        let is_twin = |other: DefinitionId| {
            other != changed
                && new.definitions[other].path == new.definitions[changed].path
                && !new.definitions[other].kind.is_secondary()
        };
        if was == is
            || new
                .ids()
                .filter(|&other| is_twin(other))
                .any(|other| calls::arity(new, &new.definitions[other]).is_some_and(|it| it.contains(was.start())))
        {
            return;
        }
        let name = new.definitions[called].name();
        files.open_holding(scope, &[name]);
        let symbol = files.symbol(copy.path(), new, called);
        let reason = fill(
            "`{}` is now `{}`. Change the calls to it here to fit.",
            &[&copy.source().name(changed), &copy.source().signature(changed)],
        );
        let (kind, others) = (WarningKind::CallMismatch, scope.others_holding(&[name]));
        let has_namesake = has_namesake(files, &others, name);
        for user in users(files, &others) {
            let (uses, code) = (symbol.uses_in(&user.source.path, &user.source.code), &user.source.code);
            let is_outdated = |it: &&Definition| {
                it.kind == DefinitionKind::Prototype
                    && uses.definitions.contains(&it.name_span)
                    && calls::arity(code, it).as_ref() == Some(&was)
            };
            for prototype in code.definitions.iter().filter(is_outdated) {
                let reason = &fill("Its definition is now `{}`. Make it fit.", &[&copy.source().signature(changed)]);
                let problem = "still declares the old parameters".to_owned();
                self.note(
                    files,
                    &user,
                    &prototype.name_span,
                    Finding { kind, problem, reason, severity: Severity::Suspect },
                );
            }
            let is_certain = !new.rules().arguments_are_optional && (user.file.is_some() || !has_namesake);
            let sure = if is_certain { Severity::Broken } else { Severity::Suspect };
            for (spans, severity) in [(&uses.sure, sure), (&uses.unsure, Severity::Unsure)] {
                for (span, count) in spans.iter().filter_map(|span| Some((span, calls::arguments(code, span)?))) {
                    if was.contains(&count) && !is.contains(&count) {
                        let problem = format!("still calls `{name}` with {}", words::count(count, "argument"));
                        self.note(files, &user, span, Finding { kind, problem, reason: &reason, severity });
                    }
                }
            }
        }
    }

    /// Where all of a file is granted, such an import is taken out instead.
    fn check_imports(&mut self, copy: &WorkingCopy) {
        let (old, new) = (copy.original(), copy.code());
        if !new.rules().unused_imports_fail || copy.is_whole() {
            return;
        }
        for span in new.imports.iter().flat_map(|import| &import.bindings).map(|binding| &binding.name) {
            let name = new.slice(span);
            let lost_use =
                old.free_uses_of(name).next().filter(|_| old.imports_name(name) && new.uses_of(name).next().is_none());
            let Some(shown) = lost_use.and_then(|span| copy.reset().show_briefly(span, usize::MAX)) else { continue };
            let message = format!("{} no longer uses its import `{name}`, and would not compile", copy.path());
            let warning = Warning::new(WarningKind::UnusedImport, message)
                .at(copy.path(), Some(lines::number(&new.text, span.start)));
            let reason = fill("Nothing uses the import `{}` now, and you may not remove it.", &[&shown]);
            self.loose_ends.push(LooseEnd::new(warning, reason, None, Severity::Broken));
        }
    }

    fn check_new_names(&mut self, scope: &Scope, files: &Workspace, file: FileId) {
        let copy = &files[file];
        for (span, severity) in unknown_names(scope, files, copy) {
            let Some(name) = copy.show_briefly(span, usize::MAX) else { continue };
            let reason = fill("`{}` is used, but nothing here defines or imports it. Write what is missing.", &[&name]);
            let may_define = copy.is_whole() && copy.code().text[span.end..].starts_with('(');
            let place = if may_define { Place::New(Addition::default()) } else { Place::Imports };
            let is_allowed = may_define || copy.may_import();
            let step = is_allowed.then(|| Step { reason: reason.clone(), ..Step::write(file, place, Origin::Check) });
            let message = format!("{} uses `{}`, which nothing there defines or imports", copy.path(), name.as_str());
            let line = lines::number(&copy.code().text, span.start);
            let warning = Warning::new(WarningKind::UnknownName, message).at(copy.path(), Some(line));
            self.loose_ends.push(LooseEnd::new(warning, reason, step, severity));
        }
    }
}

/// What became of a definition that is gone, for the model.
fn fate(files: &Workspace, copy: &WorkingCopy, id: DefinitionId) -> Released {
    let (old, name) = (copy.original(), copy.original_source().name(id));
    let has_it_now = |other: &&WorkingCopy| {
        other.code().defines(old.definitions[id].name()) && !other.original().defines(old.definitions[id].name())
    };
    match (files.iter().find(has_it_now), Place::definition(&copy.reset(), id).definition_in(copy.code())) {
        (Some(home), _) => fill("`{}` has moved to {}.", &[&name, &home.source().label()]),
        (None, Some(renamed)) => fill("`{}` is now called `{}`.", &[&name, &copy.source().name(renamed)]),
        (None, None) => fill("`{}` no longer exists.", &[&name]),
    }
}
