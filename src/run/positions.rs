//! Brings up to date the names that count, such as `lines 3-4` and `span#2`, for a run that follows an earlier one.
//!
//! They mean what stood there when the first run began. A line put in above would turn a grant or a ban on them to
//! other text, so they are followed through each version of the file, and refused where that cannot be done.

use crate::error::{Error, Result};
use crate::journal::State;
use crate::journal::record::Record;
use crate::project::form::Written;
use crate::project::{Project, RelPath, Text};
use crate::syntax::{Code, Name};
use crate::task::Task;

/// `runs` all had this task, and the earliest is first.
pub fn follow(task: &mut Task, project: &Project, state: &State, runs: &[Record]) -> Result<()> {
    let history = History { project, state, runs };
    for entry in [&mut task.write, &mut task.read, &mut task.references].into_iter().flatten() {
        for (names, is_grant) in [
            (&mut entry.functions, true),
            (&mut entry.fallback, true),
            (&mut entry.banned, false),
            (&mut entry.locked, false),
        ] {
            history.update(&entry.path.value, names, is_grant)?;
        }
    }
    task.bans.iter_mut().try_for_each(|ban| history.update(&ban.pattern.value, &mut ban.functions, false))
}

struct History<'a> {
    project: &'a Project,
    state: &'a State,
    runs: &'a [Record],
}

/// A file's bytes at some time, and whether a run made them from the version before.
type Version = (Vec<u8>, bool);

impl History<'_> {
    fn update(&self, written: &str, names: &mut [Written<String>], is_grant: bool) -> Result<()> {
        let counts = |name: &&mut Written<String>| Name::parse(&name.value, &Code::default()).is_by_position();
        for name in names.iter_mut().filter(counts) {
            let path = self.project.relative(written).and_then(|path| self.project.real(&path));
            // A file that is gone is reported with the task's other mistakes.
            let Some((path, now)) = path.ok().and_then(|path| self.project.read(&path).ok()?.map(|now| (path, now)))
            else {
                continue;
            };
            let followed = self.versions(&path, now)?.and_then(|all| self.name_now(&path, &name.value, all, is_grant));
            name.value = followed.ok_or_else(|| {
                Error::failed(format!("{path} has changed, so it is not certain what `{}` means now", name.value))
                    .cure("Nothing was written. Name the place anew, with `inlane edit` or in a task.")
            })?;
        }
        Ok(())
    }

    /// `None` when the file has changed, and no run has kept it as it was.
    fn versions(&self, path: &RelPath, now: Vec<u8>) -> Result<Option<Vec<Version>>> {
        let mut versions = Vec::new();
        for run in self.runs {
            let Some(change) = self.state.result(run.id)?.into_iter().find(|change| change.path == *path) else {
                continue;
            };
            versions.extend(change.before.map(|before| (before, false)));
            versions.extend(change.after.filter(|_| run.stands()).map(|after| (after, true)));
        }
        let saved = self.project.absolute(path).metadata().and_then(|metadata| metadata.modified());
        let is_untouched = saved.is_ok_and(|saved| {
            self.runs.iter().all(|run| jiff::Timestamp::try_from(saved).is_ok_and(|saved| saved <= run.started))
        });
        let is_known = is_untouched || !versions.is_empty();
        versions.push((now, false));
        Ok(is_known.then_some(versions))
    }

    fn name_now(&self, path: &RelPath, name: &str, versions: Vec<Version>, is_grant: bool) -> Option<String> {
        let read = |(bytes, is_a_runs): Version| {
            let text = Text::decode(bytes, self.project.settings.encoding, path).ok()?.text;
            let code = if name.starts_with("line") {
                Code::parse(None, text).ok()?
            } else {
                Code::of_file(path, text).ok()?
            };
            Some((code, is_a_runs))
        };
        let mut versions = versions.into_iter().map(read);
        let (mut code, _) = versions.next()??;
        code.name_lines([name]);
        let mut id = code.find(&Name::parse(name, &code)).ok()?;
        for version in versions {
            let (mut next, is_a_runs) = version?;
            if code.language.is_none() {
                // What a run has added beside its grant is its own. What the user has added is not.
                code.let_grow((is_grant && is_a_runs).then_some(name));
                next = code.revised(next.text).ok()?;
            }
            (id, code) = (code.successor(id, &next)?, next);
        }
        Some(code.name_now(id))
    }
}
