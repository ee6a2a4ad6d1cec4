//! Which files and definitions are banned, whatever name or link they are reached by.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use super::Expected;
use super::lookup::{find_banned, name_problem};
use super::mask::SECRETS;
use super::pattern::{Patterns, literal};
use crate::error::{Findings, Problem};
use crate::project::form::Written;
use crate::project::{Ban, Project, RelPath, Walked};
use crate::syntax::{Code, Name};
use crate::words;

struct PathBan {
    written: String,
    patterns: Patterns,
}

pub struct Bans<'p> {
    project: &'p Project,
    paths: Vec<PathBan>,
    /// By the file's real path.
    functions: BTreeMap<RelPath, Vec<Written<String>>>,
    secrets: OnceCell<Option<Patterns>>,
    all_files: OnceCell<Vec<Walked>>,
}

impl<'p> Bans<'p> {
    pub fn new<'b>(project: &'p Project, bans: impl Iterator<Item = &'b Ban>, findings: &mut Findings) -> Self {
        let mut this = Self {
            project,
            paths: Vec::new(),
            functions: BTreeMap::new(),
            secrets: OnceCell::new(),
            all_files: OnceCell::new(),
        };
        for ban in bans {
            let written = &ban.pattern.value;
            let Some(patterns) = findings.keep(this.compile(written).map_err(|problem| problem.at(&ban.pattern.place)))
            else {
                continue;
            };
            let mut matched = this.all_files().iter().filter(|file| patterns.cover(&file.path)).peekable();
            if matched.peek().is_none() && !this.all_files().iter().any(|file| patterns.name(&file.path)) {
                findings.warn(this.unmatched(written).at(&ban.pattern.place));
            }
            if ban.functions.is_empty() {
                this.paths.push(PathBan { written: written.clone(), patterns });
                continue;
            }
            let files: Vec<RelPath> = matched.filter_map(|file| project.real(&file.path).ok()).collect();
            this.ban_functions(&files, &ban.functions, &Expected::default(), findings);
        }
        this
    }

    fn compile(&self, written: &str) -> Result<Patterns, Problem> {
        let slashed = written.replace('\\', "/");
        let from_root =
            |path: RelPath| if path.is_root() { "*".to_owned() } else { format!("/{}", literal(path.as_str())) };
        let mut lines = vec![slashed.trim_start_matches("./").to_owned(), literal(slashed.trim_start_matches("./"))];
        // Also the path it spells, in full or roundabout, and where that leads.
        if let Ok(path) = self.project.relative(written) {
            lines.push(format!("/{path}"));
            lines.extend(self.project.real(&path).into_iter().chain([path]).map(from_root));
        }
        let invalid = |cause| Problem::new(format!("`{written}` is not a valid pattern: {cause}"));
        let direct = Patterns::new(&lines).map_err(invalid)?;
        let links = self.all_files().iter().filter(|file| file.is_link && direct.name(&file.path));
        let targets: Vec<String> = links.filter_map(|link| self.project.real(&link.path).ok()).map(from_root).collect();
        if targets.is_empty() { Ok(direct) } else { Patterns::new(lines.iter().chain(&targets)).map_err(invalid) }
    }

    fn unmatched(&self, written: &str) -> Problem {
        let problem = Problem::new(format!("the ban `{written}` matches no file"));
        match words::nearest(written, self.all_files().iter().map(|file| file.path.as_str())) {
            Some(near) => problem.cure(format!("Did you mean `{near}`?")),
            None => problem.cure("To ban a definition, write `{path: {func: [name]}}`."),
        }
    }

    /// Each name must be found in at least one of `files`, and with certainty wherever it occurs.
    pub fn ban_functions(
        &mut self,
        files: &[RelPath],
        names: &[Written<String>],
        around: &Expected,
        findings: &mut Findings,
    ) {
        let mut unknown: Vec<Option<Problem>> = vec![None; names.len()];
        let mut found = vec![false; names.len()];
        for path in files.iter().filter(|_| !names.is_empty()) {
            let Some(mut code) = findings.keep(self.parse(path).map_err(|problem| problem.at(&names[0].place))) else {
                continue;
            };
            code.name_lines(names.iter().map(|name| name.value.as_str()));
            for (index, written) in names.iter().enumerate() {
                let name = Name::parse(&written.value, &code);
                match findings.keep(find_banned(path, &code, written)).map(|ids| ids.is_empty()) {
                    Some(true) if !around.expects(path, name.last()) => {
                        unknown[index].get_or_insert_with(|| name_problem(path, &code, written, code.unknown(&name)));
                    }
                    Some(false) => {
                        found[index] = true;
                        self.functions.entry(path.clone()).or_default().push(written.clone());
                    }
                    _ => found[index] = true,
                }
            }
        }
        unknown
            .into_iter()
            .zip(found)
            .filter_map(|(problem, found)| problem.filter(|_| !found))
            .for_each(|p| findings.error(p));
    }

    fn parse(&self, path: &RelPath) -> Result<Code, Problem> {
        Code::of_file(path, self.project.read_text(path)?.map(|text| text.text).unwrap_or_default())
    }

    pub fn all_files(&self) -> &[Walked] {
        self.all_files.get_or_init(|| self.project.all_files())
    }

    /// The ban that covers `path` as it is spelled.
    pub fn on_name(&self, path: &RelPath) -> Option<&str> {
        self.paths.iter().find(|ban| ban.patterns.cover(path)).map(|ban| ban.written.as_str())
    }

    /// The ban that covers the file at `real` under any of its hard-linked names.
    pub fn on_file(&self, real: &RelPath) -> Option<&str> {
        self.on_name(real).or_else(|| {
            let mut others = self.all_files_if(!self.paths.is_empty() && self.project.has_hard_links(real));
            others.find_map(|other| self.on_name(other).filter(|_| self.project.is_same_file(other, real)))
        })
    }

    pub fn is_secret(&self, path: &RelPath) -> bool {
        self.secrets
            .get_or_init(|| Patterns::new(&SECRETS.files).ok())
            .as_ref()
            .is_none_or(|secrets| secrets.cover(path))
    }

    /// Whether the file's text is kept out of a command's output.
    pub fn hides(&self, path: &RelPath) -> bool {
        self.on_name(path).is_some() || self.is_secret(path)
    }

    pub fn is_linked_to_secret(&self, real: &RelPath) -> bool {
        self.all_files_if(self.project.has_hard_links(real))
            .any(|other| self.is_secret(other) && self.project.is_same_file(other, real))
    }

    fn all_files_if(&self, wanted: bool) -> impl Iterator<Item = &RelPath> {
        let files = if wanted { self.all_files() } else { &[] };
        files.iter().filter(|file| !file.is_link).map(|file| &file.path)
    }

    pub fn functions_in(&self, real: &RelPath) -> Vec<Written<String>> {
        let is_linked = !self.functions.is_empty() && self.project.has_hard_links(real);
        let same = self
            .functions
            .iter()
            .filter(|(path, _)| *path == real || (is_linked && self.project.is_same_file(path, real)));
        same.flat_map(|(_, names)| names.clone()).collect()
    }

    pub fn files_with_functions(&self) -> impl Iterator<Item = &RelPath> {
        self.functions.keys()
    }

    pub fn patterns(&self) -> impl Iterator<Item = &str> {
        self.paths.iter().map(|ban| ban.written.as_str())
    }
}
