//! Carries out a reply's `rename`, `move` and `remove`.

use super::landing::{Landing, Outcome};
use crate::dialect::conversation::targets::files_named;
use crate::intent::{self, Origin, Step, orders};
use crate::journal::record::{StepOutcome, StepRecord};
use crate::project::RelPath;
use crate::refactor::Target;
use crate::reply::Action;
use crate::run::refactors::note_on_move;
use crate::scope::{FileId, Place, Released, Workspace};
use crate::splice::Refusal;
use crate::splice::imports::adding;
use crate::splice::replace::revise;
use crate::syntax::DefinitionId;
use crate::{refactor, words};

impl Landing<'_, '_> {
    pub(super) fn command(&self, action: &Action, outcome: &mut Outcome) -> Result<(), Refusal> {
        let scope = &self.asker.prepared.scope;
        let (Action::Rename { name, .. } | Action::Move { name, .. } | Action::Remove(name)) = *action else {
            return Ok(());
        };
        let (written, to) = match *action {
            Action::Rename { to, .. } => {
                to.split_once(" in ").map_or((name.to_owned(), to), |(to, path)| (format!("{name} in {path}"), to))
            }
            Action::Move { to, .. } => (name.to_owned(), to),
            _ => (name.to_owned(), ""),
        };
        let (to, mut found) = (to.trim_matches('`'), self.definitions(&written, &mut outcome.files));
        let new_name = to.trim_end_matches("()").rsplit(['.', ':']).next().unwrap_or(to);
        if !matches!(action, Action::Remove(_)) {
            orders::without_twins(&outcome.files, &mut found);
        }
        if found.is_empty() && matches!(action, Action::Rename { .. }) {
            let (paths, name) = self.paths_and_name(&written);
            let member = Released::quoted_from(self.reply, name.rsplit(['.', ':']).next().unwrap_or(&name));
            if let [(file, id)] = orders::holders_of_member(&outcome.files, &name, &paths)[..] {
                return self.rename(Target { file, id, member: member.as_ref() }, new_name, outcome);
            }
        }
        if found.is_empty() && matches!(action, Action::Remove(_)) && self.remove_import(&written, outcome)? {
            return Ok(());
        }
        // A block of this reply, or an earlier reply, has done it already.
        if found.is_empty() && !self.definitions(&written, &mut self.asker.prepared.files.clone()).is_empty() {
            return Ok(());
        }
        let [(file, id)] = found[..] else { return Err(Refusal::Name { name: name.to_owned(), count: found.len() }) };
        let place = Place::definition(&outcome.files[file], id);
        match action {
            Action::Rename { .. } => self.rename(Target { file, id, member: None }, new_name, outcome),
            Action::Remove(_) => refactor::remove(scope, &mut outcome.files, file, &place),
            _ => {
                let homes = files_named(scope, to);
                let home = homes.first().filter(|_| homes.len() == 1).and_then(|path| outcome.files.open(scope, path));
                let home = match (home, RelPath::parse(to).filter(|_| homes.is_empty())) {
                    (Some(home), _) => home,
                    (None, Some(path)) => outcome.files.create(scope, &path).map_err(|denial| Refusal::Refactor {
                        cause: denial.cause(to),
                        cure: denial.cure(),
                        told: "You may not change or create that file.",
                    })?,
                    (None, None) => return Err(Refusal::Name { name: to.to_owned(), count: homes.len() }),
                };
                if home != file {
                    outcome.steps.push(record(
                        Step::new(intent::Action::Move(Some(home)), file, place, Origin::Model),
                        &outcome.files,
                    ));
                    let along = refactor::relocate(scope, &mut outcome.files, file, id, home)?.along;
                    outcome.notes.extend(note_on_move(name, &along));
                }
                Ok(())
            }
        }
    }

    pub(super) fn rename(&self, target: Target, to: &str, outcome: &mut Outcome) -> Result<(), Refusal> {
        let (action, place) = (
            intent::Action::Rename(Released::quoted_from(self.reply, to)),
            Place::definition(&outcome.files[target.file], target.id),
        );
        let step = record(
            Step { member: target.member.cloned(), ..Step::new(action, target.file, place, Origin::Model) },
            &outcome.files,
        );
        refactor::rename(&self.asker.prepared.scope, &mut outcome.files, target, to)?;
        outcome.steps.push(step);
        Ok(())
    }

    /// Whether exactly one open file has an import of that name, which is then gone.
    fn remove_import(&self, written: &str, outcome: &mut Outcome) -> Result<bool, Refusal> {
        let ((paths, name), files) = (self.paths_and_name(written), &mut outcome.files);
        let name = words::identifiers(&name).last().unwrap_or("");
        let imports_it = |file: &FileId| {
            files[*file].is_whole()
                && files[*file].code().imports_name(name)
                && (paths.is_empty() || paths.contains(files[*file].path()))
        };
        let [file] = files.ids().filter(imports_it).collect::<Vec<_>>()[..] else { return Ok(false) };
        let code = files[file].code();
        let binding = code.imports.iter().flat_map(|import| &import.bindings).find(|it| code.slice(&it.name) == name);
        files[file] =
            revise(&files[file], adding::remove(code.clone(), code, &binding.ok_or(Refusal::Missing)?.item)?)?;
        Ok(true)
    }

    /// Of `NAME`, `PATH:NAME` or `NAME in PATH`.
    fn paths_and_name(&self, written: &str) -> (Vec<RelPath>, String) {
        let (scope, written) = (&self.asker.prepared.scope, written.replace('`', ""));
        let splits = [" in ", " from "]
            .into_iter()
            .filter_map(|word| written.rsplit_once(word))
            .map(|(name, path)| (path, name));
        let mut splits = splits
            .chain(written.split_once(':'))
            .map(|(path, name)| (files_named(scope, path), name.trim_start_matches(':')));
        let (paths, name) = splits.find(|(paths, _)| !paths.is_empty()).unwrap_or((Vec::new(), &written));
        (paths, name.trim_end_matches("()").to_owned())
    }

    fn definitions(&self, written: &str, files: &mut Workspace) -> Vec<(FileId, DefinitionId)> {
        let (paths, name) = self.paths_and_name(written);
        let found = orders::writable_definitions(&self.asker.prepared.scope, files, &name, &paths);
        // A module before the name stands for its file.
        let Some((module, rest)) = name.split_once(['.', ':']).filter(|_| found.is_empty()) else { return found };
        let mut found = self.definitions(rest.trim_start_matches(':'), files);
        let is_in_it = |path: &RelPath| {
            module == "crate" || path.stem() == module || path.as_str().split('/').any(|it| it == module)
        };
        found.retain(|(file, _)| is_in_it(files[*file].path()));
        found
    }
}

fn record(step: Step, files: &Workspace) -> StepRecord {
    StepRecord { outcome: StepOutcome::Changed, ..step.record(files, 1) }
}
