//! Loads tasks with all that they need, puts them in order, and checks every one before any runs.

use std::path::{Path, PathBuf};

use super::jobs::Backlog;
use super::prepared::Prepared;
use crate::cancel::Cancel;
use crate::error::{Findings, Problem, Result};
use crate::journal::State;
use crate::journal::record::Record;
use crate::project::{Project, RelPath, SETTINGS_FILES};
use crate::scope::Expected;
use crate::task::{self, Task};

pub struct ListedTask {
    pub task: Task,
    /// Positions in the list, all earlier than this one's.
    pub needs: Vec<usize>,
    /// The run that makes `--resume` skip it.
    pub done_by: Option<Record>,
    pub writable: Vec<RelPath>,
}

pub struct TaskList<'p> {
    pub tasks: Vec<ListedTask>,
    pub findings: Findings,
    /// For the one task of `fix`, if that is a big job.
    pub backlog: Option<Backlog<'p>>,
    pub(super) around: Expected,
    pub(super) writable: Vec<RelPath>,
    /// The first task that will run, so that its files are not read twice.
    pub(super) first: Option<Prepared<'p>>,
}

struct Loader<'p> {
    project: &'p Project,
    tasks: Vec<ListedTask>,
    findings: Findings,
    /// The tasks whose needs are being loaded.
    trail: Vec<(Option<PathBuf>, String)>,
}

impl<'p> TaskList<'p> {
    /// `typed` are task files, folders of them, or `-`. Mistakes are in `findings`.
    pub fn load(project: &'p Project, cancel: &Cancel, typed: &[String], resume: bool) -> Result<Self> {
        let mut loader = Loader::new(project);
        for name in typed {
            match name.as_str() {
                "-" => _ = loader.load(None),
                name => _ = loader.load_named(project.start(), name, |problem| problem),
            }
        }
        loader.check(resume, cancel)
    }

    pub fn of(project: &'p Project, cancel: &Cancel, task: Task) -> Result<Self> {
        let mut loader = Loader::new(project);
        loader.add(task);
        loader.check(false, cancel)
    }

    /// The lines of a task that nobody has seen would only puzzle.
    pub fn forget_lines(&mut self) {
        let warnings = self.first.iter_mut().flat_map(|first| &mut first.warnings).chain(&mut self.findings.warnings);
        for problem in warnings.chain(&mut self.findings.errors) {
            problem.place.take_if(|place| !SETTINGS_FILES.iter().any(|name| place.file.ends_with(name)));
        }
    }
}

impl<'p> Loader<'p> {
    fn new(project: &'p Project) -> Self {
        Self { project, tasks: Vec::new(), findings: Findings::default(), trail: Vec::new() }
    }

    /// The positions of the tasks that `name` stands for. `place` says where the name was written.
    fn load_named(&mut self, near: &Path, name: &str, place: impl Fn(Problem) -> Problem) -> Vec<usize> {
        let Some(path) = self.findings.keep(task::find(self.project, near, name).map_err(&place)) else {
            return Vec::new();
        };
        let files = if path.is_dir() { task::in_folder(&path) } else { vec![path] };
        if files.is_empty() {
            self.findings.error(place(
                Problem::new(format!("the folder {name} holds no task file")).cure("Task files end in .yaml or .yml."),
            ));
        }
        let mut positions = Vec::new();
        for file in files.into_iter().map(|file| Some(dunce::canonicalize(&file).unwrap_or(file))) {
            if let Some(start) = self.trail.iter().position(|(other, _)| *other == file) {
                let names: Vec<&str> =
                    self.trail[start..].iter().chain([&self.trail[start]]).map(|(_, name)| name.as_str()).collect();
                let problem = Problem::new(format!("`needs` forms a cycle: {}", names.join(" needs ")));
                self.findings.error(place(problem.cure("Remove one of these needs.")));
            } else {
                let known = self.tasks.iter().position(|listed| listed.task.file == file);
                positions.extend(known.or_else(|| self.load(file)));
            }
        }
        positions
    }

    fn load(&mut self, file: Option<PathBuf>) -> Option<usize> {
        match Task::load(self.project, file) {
            Ok(task) => Some(self.add(task)),
            Err(error) => {
                error.problems.into_iter().for_each(|problem| self.findings.error(problem));
                None
            }
        }
    }

    fn add(&mut self, task: Task) -> usize {
        self.trail.push((task.file.clone(), task.name.clone()));
        let near = task.file.as_deref().and_then(Path::parent).unwrap_or(self.project.root());
        let needs = task
            .needs
            .iter()
            .flat_map(|need| self.load_named(near, &need.value, |problem| problem.at(&need.place)))
            .collect();
        self.trail.pop();
        self.tasks.push(ListedTask { task, needs, done_by: None, writable: Vec::new() });
        self.tasks.len() - 1
    }

    fn check(mut self, resume: bool, cancel: &Cancel) -> Result<TaskList<'p>> {
        if let Some(state) = State::existing(self.project)?.filter(|_| resume) {
            for record in state.runs()?.flatten().filter(Record::stands) {
                let same = self.tasks.iter_mut().filter(|listed| listed.task.text == record.task_text);
                same.for_each(|listed| _ = listed.done_by.get_or_insert_with(|| record.clone()));
            }
        }
        let files = self.tasks.iter().filter_map(|listed| self.project.within_root(listed.task.file.as_ref()?));
        let around = Expected::new(files.collect());
        let (mut expected, mut writable, mut first) = (around.clone(), Vec::new(), None);
        for listed in self.tasks.iter_mut().filter(|listed| listed.done_by.is_none()) {
            let prepared = Prepared::new(self.project, cancel, &listed.task, &expected, &mut self.findings)?;
            expected.expect_work_of(&prepared.scope);
            listed.writable = prepared.scope.writable().cloned().collect();
            writable.extend_from_slice(&listed.writable);
            first.get_or_insert(prepared);
        }
        Ok(TaskList { tasks: self.tasks, findings: self.findings, backlog: None, around, writable, first })
    }
}
