//! The only way from the project's files to text that can be released.

use std::rc::Rc;

use super::bans::Bans;
use super::lookup::find_banned;
use super::mask::Masks;
use super::pattern::{Glob, fixed_start, has_wildcard};
use super::{Released, Source, Withheld};
use crate::error::{Findings, Problem, Result};

use crate::project::{Ban, Project, REPORT_FILE, RelPath, SETTINGS_FILE, Text};
use crate::syntax::Code;

/// Reports quote code, and iris's holds whole copies of files.
const BOOKKEEPING: &[&str] = &[SETTINGS_FILE, REPORT_FILE, "iris_report.yaml", "iris_history.json", "iris_console.log"];

pub struct Gate<'p> {
    pub(super) project: &'p Project,
    pub(super) bans: Bans<'p>,
    pub(super) masks: Rc<Masks>,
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
        Self {
            project,
            bans: Bans::new(project, project.settings.bans.iter().chain(bans), findings),
            masks: Rc::default(),
        }
    }

    /// A file's text for people outside the project. Of a likely secret that a task has listed, that is none.
    pub fn release_for_sharing(&self, source: &Source) -> Released {
        let is_open = !self.bans.is_secret(&source.path);
        self.masks.release(&source.visible(&(0..if is_open { source.code.text.len() } else { 0 })))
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
            Some(ban) => Err(Problem::new(format!("{label} is banned by `{ban}`"))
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
            if !wanted(&written) || BOOKKEEPING.contains(&written.file_name()) {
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

    fn sweepable(&self, written: &RelPath, real: RelPath) -> Result<RelPath, String> {
        let other_name = Some(written).filter(|written| **written != real);
        if let Some(ban) = other_name.and_then(|name| self.bans.on_name(name)).or_else(|| self.bans.on_name(&real)) {
            Err(format!("banned by `{ban}`"))
        } else if other_name.is_some_and(|name| self.bans.is_secret(name)) || self.bans.is_secret(&real) {
            Err("a likely secret".to_owned())
        } else if real.is_protected() || BOOKKEEPING.contains(&real.file_name()) {
            Err("git's or inlane's own".to_owned())
        } else {
            Ok(real)
        }
    }

    /// Reads a file that a sweep found. The checks that cost a look at the disk wait until here.
    pub(super) fn read_swept(&self, real: &RelPath) -> Result<Text, String> {
        if self.bans.is_linked_to_secret(real) {
            return Err("a likely secret".to_owned());
        }
        let text = self.clear(real).and_then(|real| self.project.read_text(&real));
        let text = text.map_err(|problem| problem.cause)?.ok_or("it no longer exists")?;
        let is_task = ["yaml", "yml"].contains(&real.extension()) && crate::task::looks_like_task(&text.text);
        if is_task { Err("a task file".to_owned()) } else { Ok(text) }
    }

    pub fn open_swept(&self, real: &RelPath) -> Result<Source, String> {
        self.source(real, &self.read_swept(real)?).map_err(|problem| problem.cause)
    }

    pub fn open(&self, written: &RelPath) -> Result<Option<Source>, Problem> {
        let real = self.clear(written)?;
        self.project.read_text(&real)?.map(|text| self.source(&real, &text)).transpose()
    }

    pub(super) fn source(&self, real: &RelPath, text: &Text) -> Result<Source, Problem> {
        let (mut code, banned) = (Code::of_file(real, text.text.clone())?, self.bans.functions_in(real));
        code.name_lines(banned.iter().map(|name| name.value.as_str()));
        for name in &banned {
            find_banned(real, &code, name)?;
        }
        Ok(Source::new(real.clone(), code, &banned, Rc::clone(&self.masks)))
    }
}
