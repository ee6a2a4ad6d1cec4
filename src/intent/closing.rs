//! What can be checked without the model once the steps are done: whether the change is whole.

use std::collections::HashSet;

use super::unknown::unknown_names;
use super::{Origin, Step, calls};
use crate::error::Problem;
use crate::index::{Symbol, members};
use crate::project::RelPath;
use crate::request::fill;
use crate::scope::{Addition, FileId, Place, Released, Scope, WorkingCopy, Workspace};
use crate::syntax::{Code, Definition, DefinitionId, DefinitionKind, Span, lines};
use crate::words;

#[derive(Clone, Debug)]
pub struct LooseEnd {
    /// For the user. It also tells one loose end from another.
    pub cause: String,
    /// The step that would tie it up. `None` where the grant allows none.
    pub step: Option<Step>,
    pub severity: Severity,
}

impl LooseEnd {
    pub fn is_in_imports(&self) -> bool {
        self.step.as_ref().is_some_and(|step| matches!(step.place, Place::Imports))
    }

    pub fn problem(&self) -> Problem {
        let cure = if self.step.is_some() {
            "Say in the prompt what should become of it."
        } else {
            "Grant that place too, unless it is locked."
        };
        Problem::new(format!("the change is not whole: {}", self.cause)).cure(cure)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The code is known to be broken.
    Broken,
    /// It is probably broken, but inlane cannot see all that a compiler would.
    Suspect,
    /// Only a reader can tell. Once the model has looked, that settles it.
    Unsure,
}

#[derive(Default)]
pub struct Inspection {
    pub loose_ends: Vec<LooseEnd>,
    /// For the closing question: callers that still work, but may want a new parameter.
    pub remarks: Vec<Released>,
    /// The definitions that have left their files.
    pub gone: Vec<Symbol>,
}

pub fn inspect(scope: &Scope, files: &mut Workspace) -> Inspection {
    let mut inspection = Inspection::default();
    for file in files.ids().filter(|&file| files[file].is_changed()).collect::<Vec<_>>() {
        let copy = files[file].clone();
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
    }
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

/// The files outside the grant that still import or use one of the definitions that are `gone`.
pub fn broken_outside(scope: &Scope, files: &Workspace, gone: &[Symbol]) -> Vec<(RelPath, String)> {
    let names: Vec<&str> = gone.iter().map(|symbol| symbol.name.as_str()).collect();
    let mut broken = Vec::new();
    for source in
        scope.others_holding(&names).into_iter().filter(|source| files.iter().all(|copy| *copy.path() != source.path))
    {
        let used = gone.iter().find(|symbol| !symbol.uses_in(&source.path, source.code()).sure.is_empty());
        broken.extend(used.map(|symbol| (source.path.clone(), symbol.name.clone())));
    }
    broken
}

impl Inspection {
    pub fn broken(&self) -> impl Iterator<Item = &LooseEnd> {
        self.loose_ends.iter().filter(|end| end.severity == Severity::Broken)
    }

    fn note(
        &mut self,
        files: &Workspace,
        file: FileId,
        span: &Span,
        problem: &str,
        reason: &Released,
        severity: Severity,
    ) {
        let (copy, code) = (&files[file], files[file].code());
        let place = Place::at(copy, span.start).filter(|_| copy.may_change(span));
        let holder = code.definition_at(span.start).map(|id| format!("`{}` in ", copy.source().name(id).as_str()));
        let cause = match &place {
            Some(Place::Imports) => format!("an import in {} {problem}", copy.path()),
            Some(place) => format!("{} {problem}", place.describe(copy)),
            None => format!("{}{} {problem}", holder.unwrap_or_default(), copy.path()),
        };
        let step = place.map(|place| Step { reason: reason.clone(), ..Step::write(file, place, Origin::Check) });
        if !self.loose_ends.iter().any(|other| other.cause == cause) {
            self.loose_ends.push(LooseEnd { cause, step, severity });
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
        for file in files.ids() {
            let uses = symbol.uses_in(files[file].path(), files[file].code());
            let severity = if has_fallback { Severity::Suspect } else { Severity::Broken };
            uses.sure
                .iter()
                .for_each(|span| self.note(files, file, span, &format!("still uses `{name}`"), &reason, severity));
            uses.unsure.iter().for_each(|span| {
                self.note(files, file, span, &format!("may still use `{name}`"), &reason, Severity::Unsure)
            });
        }
        self.gone.extend((!copy.code().imports_name(name)).then_some(symbol));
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
                    self.note(files, file, span, &format!("may still use `{name}`"), &reason, Severity::Unsure);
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
        let mut callers = Vec::new();
        for file in files.ids() {
            let (uses, code) = (symbol.uses_in(files[file].path(), files[file].code()), files[file].code());
            let is_outdated = |it: &&Definition| {
                it.kind == DefinitionKind::Prototype
                    && uses.definitions.contains(&it.name_span)
                    && calls::arity(code, it).as_ref() == Some(&was)
            };
            for prototype in code.definitions.iter().filter(is_outdated) {
                let reason = fill("Its definition is now `{}`. Make it fit.", &[&copy.source().signature(changed)]);
                let problem = "still declares the old parameters";
                self.note(files, file, &prototype.name_span, problem, &reason, Severity::Suspect);
            }
            let sure = if new.rules().arguments_are_optional { Severity::Suspect } else { Severity::Broken };
            for (span, severity) in
                uses.sure.iter().map(|span| (span, sure)).chain(uses.unsure.iter().map(|span| (span, Severity::Unsure)))
            {
                match calls::arguments(code, span) {
                    Some(count) if was.contains(&count) && !is.contains(&count) => {
                        self.note(
                            files,
                            file,
                            span,
                            &format!("still calls `{name}` with {}", words::count(count, "argument")),
                            &reason,
                            severity,
                        );
                    }
                    Some(_) => {
                        callers.extend(Place::at(&files[file], span.start).map(|place| place.label(&files[file])))
                    }
                    None => {}
                }
            }
        }
        callers.dedup();
        self.remarks.push(fill(
            "`{}` has other parameters now, and is called by: {}.",
            &[&copy.source().name(changed), &Released::join(callers.iter().take(20), ", ")],
        ));
    }

    fn check_new_names(&mut self, scope: &Scope, files: &Workspace, file: FileId) {
        let copy = &files[file];
        for span in unknown_names(scope, files, copy) {
            let Some(name) = copy.show_briefly(span, usize::MAX) else { continue };
            let reason = fill("`{}` is used, but nothing here defines or imports it. Write what is missing.", &[&name]);
            let may_define = copy.is_whole() && copy.code().text[span.end..].starts_with('(');
            let place = if may_define { Place::New(Addition::default()) } else { Place::Imports };
            let is_allowed = may_define || copy.may_import();
            let step = is_allowed.then(|| Step { reason, ..Step::write(file, place, Origin::Check) });
            let cause = format!("{} uses `{}`, which nothing there defines or imports", copy.path(), name.as_str());
            self.loose_ends.push(LooseEnd { cause, step, severity: Severity::Suspect });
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
