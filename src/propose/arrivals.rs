//! Tells the comments that someone has just written from those that were there, or that git or an undo brought.

use std::collections::{BTreeMap, BTreeSet};

use super::comments::Comment;
use crate::error::{Findings, Result};
use crate::journal::State;
use crate::journal::record::Record;
use crate::limits;
use crate::project::{Project, RelPath};
use crate::run::git;
use crate::scope::Gate;
use crate::syntax::Code;

/// The task's name in the record of a run that a comment started.
pub const TASK_NAME: &str = "<watch>";
const RECENT_RUNS: usize = 50;

pub struct Arrivals {
    /// The comments in each file when it was last read.
    seen: BTreeMap<RelPath, Vec<Comment>>,
    /// The undone runs whose comments have come back.
    returned: BTreeSet<u64>,
}

/// Every comment in the files that a sweep takes.
pub fn present(project: &Project) -> Result<Vec<Comment>> {
    let mut findings = Findings::default();
    let gate = Gate::new(project, &[], &mut findings);
    findings.check()?;
    let files = gate.sweep(&RelPath::default(), |_| true, &mut Vec::new())?;
    Ok(files.iter().filter_map(|path| Comment::all_in(project, &gate, path)).flatten().collect())
}

/// Someone else may have written it.
pub fn is_in_git(project: &Project, comment: &Comment) -> bool {
    let plain = |text: &str| text.replace('\r', "");
    let (text, now) = (plain(&comment.text), project.skim(&comment.path, limits::SOURCE_BYTES).unwrap_or_default());
    let is_at_its_place = |version: String| {
        let Ok(code) = Code::of_file(&comment.path, version) else { return true };
        code.all_comments().iter().any(|span| code.slice(span).trim() == text && code.name_about(span) == comment.part)
    };
    // The same words at another place are another comment, if the file has gained one.
    git::versions(project, &comment.path)
        .map(|version| plain(&version))
        .filter(|version| version.contains(&text))
        .any(|version| version.matches(&text).count() >= plain(&now).matches(&text).count() || is_at_its_place(version))
}

fn undone_runs(project: &Project) -> Result<Vec<Record>> {
    let Some(state) = State::existing(project)? else { return Ok(Vec::new()) };
    Ok(state.runs()?.take(RECENT_RUNS).flatten().filter(|run| run.undone && run.task == TASK_NAME).collect())
}

impl Arrivals {
    pub fn new(project: &Project, present: &[Comment]) -> Result<Self> {
        let mut seen = BTreeMap::<RelPath, Vec<Comment>>::new();
        present.iter().for_each(|comment| seen.entry(comment.path.clone()).or_default().push(comment.clone()));
        Ok(Self { seen, returned: undone_runs(project)?.iter().map(|run| run.id).collect() })
    }

    /// The new comments in files that have changed.
    pub fn among(&mut self, project: &Project, changed: &BTreeSet<RelPath>) -> Result<Vec<Comment>> {
        let (gate, mut fresh) = (Gate::new(project, &[], &mut Findings::default()), Vec::new());
        for path in changed {
            let Some(mut comments) = Comment::all_in(project, &gate, path) else { continue };
            let mut known = self.seen.remove(path).unwrap_or_else(|| self.take_from_a_moved_file(project, &comments));
            if !comments.is_empty() {
                self.seen.insert(path.clone(), comments.clone());
            }
            // Of comments with the same words, the one at the same place is the old one. Its part may be renamed, too.
            for needs_its_place in [true, false] {
                comments.retain(|comment| {
                    let is_it =
                        |old: &Comment| old.text == comment.text && (old.part == comment.part || !needs_its_place);
                    known.iter().position(is_it).map(|at| known.swap_remove(at)).is_none()
                });
            }
            fresh.extend(comments);
        }
        if fresh.is_empty() {
            return Ok(fresh);
        }
        let swept = gate.sweep(&RelPath::default(), |path| changed.contains(path), &mut Vec::new())?;
        let undone = undone_runs(project)?;
        self.returned.retain(|id| undone.iter().any(|run| run.id == *id));
        fresh.retain(|comment| {
            let mut its_runs = undone.iter().filter(|run| run.prompt.contains(&comment.prompt));
            let came_back = its_runs.any(|run| self.returned.insert(run.id));
            swept.contains(&comment.path) && !came_back
        });
        Ok(fresh)
    }

    fn take_from_a_moved_file(&mut self, project: &Project, comments: &[Comment]) -> Vec<Comment> {
        let has_moved = |(path, old): &(&RelPath, &Vec<Comment>)| {
            comments.iter().any(|comment| old.iter().any(|old| old.text == comment.text))
                && !project.absolute(path).exists()
        };
        let old_path = self.seen.iter().find(has_moved).map(|(path, _)| path.clone());
        old_path.and_then(|path| self.seen.remove(&path)).unwrap_or_default()
    }
}
