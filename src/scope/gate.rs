//! Opens the project's files as the bans allow.

use std::cell::RefCell;
use std::collections::BTreeMap;

use super::Withheld;
use super::mask::is_secret;
use super::policy::lookup::find_banned;
use super::policy::pattern::{Glob, fixed_start, has_wildcard};
use super::policy::{Copies, Counted, PolicyLine, Restrictions};
use crate::error::{Findings, Problem, Result};
use crate::index::{Index, Source};
use crate::limits;
use crate::project::form::Written;
use crate::project::pins::Pin;
use crate::project::{Ban, Project, REPORT_FILE, RelPath, Text};
use crate::syntax::{Code, Name};

/// Reports quote code, and iris's holds whole copies of files.
const BOOKKEEPING: &[&str] = &[REPORT_FILE, "iris_report.yaml", "iris_history.json", "iris_console.log"];

pub struct Gate<'p> {
    pub(super) project: &'p Project,
    pub(super) bans: Restrictions<'p>,
    pub(super) locks: Restrictions<'p>,
    pub(super) counted: Counted,
    copies: Copies,
    /// The files that were kept out of an index, and why.
    pub(super) screened_out: RefCell<BTreeMap<RelPath, String>>,
}

/// What an entry of a task stands for.
pub(super) enum Expansion {
    /// It need not exist.
    File(RelPath),
    Sweep(Vec<RelPath>),
}

impl<'p> Gate<'p> {
    /// The project's bans hold in addition to `bans`.
    pub fn new(project: &'p Project, bans: &[Ban], findings: &mut Findings) -> Self {
        let [bans, locks] = Restrictions::both(project, bans, findings);
        Self {
            project,
            bans,
            locks,
            counted: Counted::default(),
            copies: Copies::default(),
            screened_out: RefCell::default(),
        }
    }

    pub fn project(&self) -> &'p Project {
        self.project
    }

    /// An index of files that a sweep has found, less all that is banned.
    pub fn index(&self, swept: Vec<RelPath>) -> Index {
        let (mut open, mut partly_open) = (Vec::new(), Vec::new());
        for path in swept {
            let needs_reading = ["yaml", "yml"].contains(&path.extension()) || self.project.has_hard_links(&path);
            let text = || self.project.skim(&path, limits::SOURCE_BYTES).unwrap_or_default();
            let screened = match needs_reading || !self.bans.functions_on_name(&path).is_empty() {
                true if self.bans.functions_in(&path).is_empty() => self.read_swept(&path).map(|_| None),
                true => self.open_swept(&path).map(Some),
                false => self.check_is_no_copy(&path, &text).map(|()| None),
            };
            match screened {
                Ok(None) => open.push(path),
                Ok(Some(source)) => partly_open.push(source),
                Err(why) => _ = self.screened_out.borrow_mut().insert(path, why),
            }
        }
        Index::new(self.project, open, partly_open)
    }

    /// An index of every file that a sweep of the whole project takes.
    pub fn index_of_all(&self) -> Result<Index> {
        Ok(self.index(self.sweep(&RelPath::default(), |_| true, &mut Vec::new())?))
    }

    /// The lines of the policy that bear on the files met so far.
    pub fn policy(&self) -> Vec<PolicyLine> {
        let settings = &self.project.settings;
        let line = |key| move |it: &Written<String>| PolicyLine::new(key, it.value.clone(), &it.place);
        let own = settings.rules.iter().map(line("rules")).chain(settings.checks.iter().map(line("checks")));
        self.bans.lines().into_iter().chain(self.locks.lines()).chain(own).collect()
    }

    /// What is to be remembered of the bans and locks that count lines or namesakes, by where it goes.
    pub fn pins(&self) -> Vec<(String, Pin)> {
        self.counted.pins.borrow().clone().into_iter().collect()
    }

    pub(super) fn pin(&self, real: &RelPath) {
        let names = [self.bans.functions_in(real), self.locks.functions_in(real)].concat();
        if names.iter().any(|name| Name::parse(&name.value, &Code::default()).is_by_position())
            && let Ok(Some(source)) = self.open(real)
        {
            self.locked_in(real, &source.code);
        }
    }

    /// Whether the file's text is kept out of a command's output.
    pub(super) fn hides(&self, path: &RelPath) -> bool {
        self.bans.on_name(path).is_some() || is_secret(path)
    }

    pub(super) fn banned_in(&self, real: &RelPath, code: &Code) -> Vec<Written<String>> {
        self.counted.followed(self.project, real, code, self.bans.functions_in(real))
    }

    pub(super) fn locked_in(&self, real: &RelPath, code: &Code) -> Vec<Written<String>> {
        self.counted.followed(self.project, real, code, self.locks.functions_in(real))
    }

    /// The real path of a file that a task names, unless it is banned or out of bounds.
    pub fn clear(&self, written: &RelPath) -> Result<RelPath, Problem> {
        let real = self.project.real(written)?;
        let label = if real == *written { written.to_string() } else { format!("{written}, which leads to {real},") };
        if written.is_private() || real.is_private() {
            let problem = Problem::new(format!("{label} is inside .git or .inlane"));
            return Err(problem.cure("No task can read or write there."));
        }
        match self.bans.on_name(written).or_else(|| self.bans.on_file(&real)) {
            Some(ban) => Err(Problem::new(format!("{label} is banned by {ban}"))
                .cure("A ban always wins. Take the file off this list, or lift the ban.")),
            None => Ok(real),
        }
    }

    pub(super) fn expand(&self, written: &str, withheld: &mut Vec<Withheld>) -> Result<Expansion, Problem> {
        let path = self.project.relative(written)?;
        let on_disk = self.project.absolute(&path);
        let listed = |outcome: Result<Vec<RelPath>>| outcome.map_err(|mut error| error.problems.remove(0));
        if on_disk.is_dir() || (written.ends_with(['/', '\\']) && !has_wildcard(written)) {
            self.clear(&path)?;
            return listed(self.sweep(&path, |_| true, withheld)).map(Expansion::Sweep);
        }
        let Some(glob) =
            Glob::new(&path).filter(|_| has_wildcard(path.as_str()) && on_disk.symlink_metadata().is_err())
        else {
            return Ok(Expansion::File(path));
        };
        let matches = |file: &RelPath| glob.matches(file) || (written.ends_with('/') && glob.matches(&file.parent()));
        let files = listed(self.sweep(&fixed_start(&path), matches, withheld))?;
        // `app/[id]/page.tsx` may be a file that is yet to be made.
        let is_plain_name = files.is_empty() && !written.contains(['*', '?', '{']);
        Ok(if is_plain_name { Expansion::File(path) } else { Expansion::Sweep(files) })
    }

    /// The real paths of the files under `folder` that a sweep may take.
    pub fn sweep(
        &self,
        folder: &RelPath,
        wanted: impl Fn(&RelPath) -> bool,
        withheld: &mut Vec<Withheld>,
    ) -> Result<Vec<RelPath>> {
        let real_folder = self.project.real(folder)?;
        let mut files = Vec::new();
        for file in self.project.source_files(&real_folder)? {
            let written = folder.join(file.path.as_str()[real_folder.as_str().len()..].trim_start_matches('/'));
            if !wanted(&written) || written.is_protected() || BOOKKEEPING.contains(&written.file_name()) {
                continue;
            }
            let real = if file.is_link { self.project.real(&file.path).ok() } else { Some(file.path) };
            match real
                .ok_or_else(|| "a link that leaves the project".to_owned())
                .and_then(|real| self.sweepable(&written, real))
            {
                Ok(real) if file.is_link && !self.project.absolute(&real).is_file() => {}
                Ok(real) => files.push(real),
                Err(why) => withheld.push(Withheld::file(&written, why)),
            }
        }
        files.sort_unstable();
        files.dedup();
        Ok(files)
    }

    pub(super) fn sweepable(&self, written: &RelPath, real: RelPath) -> Result<RelPath, String> {
        let other_name = Some(written).filter(|written| **written != real);
        if let Some(ban) = other_name.and_then(|name| self.bans.on_name(name)).or_else(|| self.bans.on_name(&real)) {
            Err(format!("banned by {ban}"))
        } else if other_name.is_some_and(is_secret) || is_secret(&real) {
            Err("a likely secret".to_owned())
        } else if real.is_protected() || BOOKKEEPING.contains(&real.file_name()) {
            Err("git's or inlane's own".to_owned())
        } else {
            Ok(real)
        }
    }

    /// For a caller that is not the user: `written` may stand only for files that a sweep of the whole project takes,
    /// which are `swept`, or for a new file of an ordinary name.
    pub fn check_is_open(&self, written: &str, swept: &[RelPath]) -> Result<(), Problem> {
        let closed = || {
            Problem::new(format!("{written} is not open to callers: it is banned, ignored, hidden or a likely secret"))
                .cure("Choose other places. Only the project's user can grant this one.")
        };
        let path = self.project.relative(written)?;
        self.clear(&path).map_err(|_| closed())?;
        let is_open = match self.expand(written, &mut Vec::new())? {
            Expansion::Sweep(files) => files.iter().all(|file| swept.binary_search(file).is_ok()),
            Expansion::File(path) => {
                self.clear(&path).is_ok_and(|real| match self.project.absolute(&path).symlink_metadata() {
                    Ok(_) => {
                        swept.binary_search(&real).is_ok()
                            && self.sweepable(&path, real.clone()).is_ok()
                            && self.read_swept(&real).is_ok()
                    }
                    Err(_) => {
                        !real.as_str().split('/').any(|name| name.starts_with('.'))
                            && self.sweepable(&path, real).is_ok()
                    }
                })
            }
        };
        if is_open { Ok(()) } else { Err(closed()) }
    }

    /// Reads a file that a sweep found. The checks that cost a look at the disk wait until here.
    pub(super) fn read_swept(&self, real: &RelPath) -> Result<Text, String> {
        if self.bans.hard_links(real).any(is_secret) {
            return Err("a likely secret".to_owned());
        }
        let text = self.clear(real).and_then(|real| self.project.read_text(&real));
        let text = text.map_err(|problem| problem.cause)?.ok_or("it no longer exists")?;
        let is_task = ["yaml", "yml"].contains(&real.extension()) && crate::task::looks_like_task(&text.text);
        if is_task {
            return Err("a task file".to_owned());
        }
        self.check_is_no_copy(real, &|| text.text.clone()).map(|()| text)
    }

    pub(super) fn check_is_no_copy(&self, real: &RelPath, text: &dyn Fn() -> String) -> Result<(), String> {
        let original = self.copies.original_of(self.project, &self.bans, real, text, false);
        original.map_or(Ok(()), |original| Err(format!("it may hold a copy of {original}")))
    }

    /// Reads a file that a task names.
    pub(super) fn read_named(&self, real: &RelPath) -> Result<Option<Text>, Problem> {
        let Some(text) = self.project.read_text(real)? else { return Ok(None) };
        match self.copies.original_of(self.project, &self.bans, real, &|| text.text.clone(), true) {
            Some(original) => Err(Problem::new(format!("{real} is a copy of {original}, and holds its banned text"))
                .cure("Take it off this list.")),
            None => Ok(Some(text)),
        }
    }

    pub fn open_swept(&self, real: &RelPath) -> Result<Source, String> {
        self.source(real, &self.read_swept(real)?).map_err(|problem| problem.cause)
    }

    pub fn open(&self, written: &RelPath) -> Result<Option<Source>, Problem> {
        let real = self.clear(written)?;
        self.read_named(&real)?.map(|text| self.source(&real, &text)).transpose()
    }

    pub(super) fn source(&self, real: &RelPath, text: &Text) -> Result<Source, Problem> {
        let mut code = Code::of_file(real, text.text.clone())?;
        let banned = self.banned_in(real, &code);
        code.name_lines(banned.iter().map(|name| name.value.as_str()));
        for name in &banned {
            find_banned(real, &code, name)?;
        }
        Ok(Source::new(real.clone(), code, &banned))
    }
}
