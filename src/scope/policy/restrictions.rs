//! The paths and definitions that the bans, or the locks, of a task and of every settings file come to.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

use serde::Serialize;

use super::lookup::{find_banned, find_covered, name_problem};
use super::matcher::Matcher;
use crate::error::{FileLine, Findings, Problem};
use crate::project::form::Written;
use crate::project::{Ban, Policy, Project, RelPath, Standpoint, Walked};
use crate::scope::Expected;
use crate::syntax::{Code, Language, Name};
use crate::{limits, words};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Ban,
    Lock,
}

impl Kind {
    fn key(self) -> &'static str {
        if self == Self::Ban { "ban" } else { "lock" }
    }

    fn of(self, policy: &Policy) -> &[Ban] {
        if self == Self::Ban { &policy.bans } else { &policy.locks }
    }
}

/// One line of a policy, and where it was written.
#[derive(Clone, Debug, Serialize)]
pub struct PolicyLine {
    pub key: &'static str,
    pub value: String,
    pub origin: String,
}

impl PolicyLine {
    pub fn new(key: &'static str, value: String, place: &FileLine) -> Self {
        Self { key, value, origin: format!("{}:{}", place.file, place.line) }
    }
}

impl std::fmt::Display for PolicyLine {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}: {} (from {})", self.key, self.value, self.origin)
    }
}

#[derive(Default)]
struct Layer {
    paths: Vec<Matcher>,
    /// By the file's real path.
    functions: BTreeMap<RelPath, Vec<Written<String>>>,
    /// The same as they are written, for versions of files that are not on disk.
    written: Vec<(Matcher, Vec<Written<String>>)>,
    lines: Vec<PolicyLine>,
    /// Why all of its folder is covered, if its settings file has a mistake.
    fault: Option<String>,
}

pub struct Restrictions<'p> {
    project: &'p Project,
    kind: Kind,
    /// Of the task, the root and the folders above it.
    own: Layer,
    /// Of the folders inside the project that have a settings file, each read when a path in it is first asked about.
    nested: RefCell<BTreeMap<RelPath, Rc<Layer>>>,
    /// For each folder that has been asked about, those of them that hold in it.
    over: RefCell<HashMap<RelPath, Vec<Rc<Layer>>>>,
    all_files: Rc<OnceCell<Vec<Walked>>>,
}

impl<'p> Restrictions<'p> {
    /// The bans, with those of a task, and the locks.
    pub fn both(project: &'p Project, of_task: &[Ban], findings: &mut Findings) -> [Self; 2] {
        let (of_task, all_files) = (Policy { bans: of_task.to_vec(), ..Policy::default() }, Rc::default());
        [Kind::Ban, Kind::Lock].map(|kind| {
            let (own, nested, over) = Default::default();
            let (this, mut own) =
                (Self { project, kind, own, nested, over, all_files: Rc::clone(&all_files) }, Layer::default());
            for policy in project.policies.iter().chain([&of_task]).filter(|policy| !kind.of(policy).is_empty()) {
                this.add(&mut own, policy, this.all_files(), findings);
            }
            Self { own, ..this }
        })
    }

    fn add(&self, layer: &mut Layer, policy: &Policy, files: &[Walked], findings: &mut Findings) {
        for entry in self.kind.of(policy) {
            let Written { value: written, place } = &entry.pattern;
            let names: Vec<&str> = entry.functions.iter().map(|name| name.value.as_str()).collect();
            let value = if names.is_empty() { written.clone() } else { format!("{} in {written}", names.join(", ")) };
            layer.lines.push(PolicyLine::new(self.kind.key(), value, place));
            let matcher = Matcher::new(self.project, &entry.pattern, &policy.standpoint, files);
            let Some(matcher) = findings.keep(matcher) else { continue };
            let is_matched = |file: &Walked| matcher.covers(&file.path) || matcher.names(&file.path);
            if policy.standpoint == Standpoint::Root && !files.iter().any(is_matched) {
                findings.warn(self.unmatched(written).at(place));
            }
            if names.is_empty() {
                layer.paths.push(matcher);
                continue;
            }
            let matched = files.iter().filter(|file| matcher.covers(&file.path));
            let matched: Vec<RelPath> = matched.filter_map(|file| self.project.real(&file.path).ok()).collect();
            let (mut found, unknown) = self.find(&matched, &entry.functions, &Expected::default(), findings);
            if matched.is_empty() && self.kind == Kind::Ban && !matches!(policy.standpoint, Standpoint::Above(_)) {
                found = self.find_strays(files, &entry.functions, findings);
            }
            found.into_iter().for_each(|(path, name)| layer.functions.entry(path).or_default().push(name));
            // A pattern from above also matches files outside the project, and the name may be in those.
            if !matches!(policy.standpoint, Standpoint::Above(_))
                || policy.standpoint.folder(self.project.root()).join(written).is_file()
            {
                unknown.into_iter().for_each(|problem| findings.error(problem));
            }
            layer.written.push((matcher, entry.functions.clone()));
        }
    }

    /// A ban whose file has moved or been split holds for the definitions of its names, wherever they are now.
    fn find_strays(
        &self,
        files: &[Walked],
        names: &[Written<String>],
        findings: &mut Findings,
    ) -> Vec<(RelPath, Written<String>)> {
        let sources = self.project.source_files(&RelPath::default()).unwrap_or_default();
        let within: HashSet<&RelPath> = files.iter().map(|file| &file.path).collect();
        let of_name = |written: &Written<String>| {
            let name = Name::parse(&written.value, &Code::default());
            let has_word = |path: &RelPath| {
                self.project.skim(path, limits::SOURCE_BYTES).is_some_and(|text| words::mentions(&text, name.last()))
            };
            let paths = sources.iter().filter(|file| !file.is_link && !name.is_by_position()).map(|file| &file.path);
            let holders: Vec<RelPath> = paths
                .filter(|path| within.contains(path) && Language::is_program(path) && has_word(path))
                .cloned()
                .collect();
            self.find(&holders, std::slice::from_ref(written), &Expected::default(), findings).0
        };
        names.iter().flat_map(of_name).collect()
    }

    fn unmatched(&self, written: &str) -> Problem {
        let problem = Problem::new(format!("the {} `{written}` matches no file", self.kind.key()));
        match words::nearest(written, self.all_files().iter().map(|file| file.path.as_str())) {
            Some(near) => problem.cure(format!("Did you mean `{near}`?")),
            None => problem.cure(format!("To {} a definition, write `{{path: {{func: [name]}}}}`.", self.kind.key())),
        }
    }

    /// Each name must be found in at least one of `files`, and with certainty wherever it occurs.
    pub fn add_functions(
        &mut self,
        files: &[RelPath],
        names: &[Written<String>],
        around: &Expected,
        findings: &mut Findings,
    ) {
        let (found, unknown) = self.find(files, names, around, findings);
        found.into_iter().for_each(|(path, name)| self.own.functions.entry(path).or_default().push(name));
        unknown.into_iter().for_each(|problem| findings.error(problem));
    }

    /// Which of `files` hold each name, and a problem for each name that none of them holds.
    fn find(
        &self,
        files: &[RelPath],
        names: &[Written<String>],
        around: &Expected,
        findings: &mut Findings,
    ) -> (Vec<(RelPath, Written<String>)>, Vec<Problem>) {
        let find = if self.kind == Kind::Ban { find_banned } else { find_covered };
        let (mut found, mut unknown, mut is_known) = (Vec::new(), vec![None; names.len()], vec![false; names.len()]);
        for path in if names.is_empty() { &[] } else { files } {
            let Some(mut code) = findings.keep(self.parse(path).map_err(|problem| problem.at(&names[0].place))) else {
                continue;
            };
            code.name_lines(names.iter().map(|name| name.value.as_str()));
            for (index, written) in names.iter().enumerate() {
                let name = Name::parse(&written.value, &code);
                match findings.keep(find(path, &code, written)).map(|ids| ids.is_empty()) {
                    Some(true) if !around.expects(path, name.last()) => {
                        unknown[index].get_or_insert_with(|| name_problem(path, &code, written, code.unknown(&name)));
                    }
                    Some(false) => {
                        is_known[index] = true;
                        found.push((path.clone(), written.clone()));
                    }
                    _ => is_known[index] = true,
                }
            }
        }
        let unknown = unknown.into_iter().zip(is_known).filter(|(_, is_known)| !is_known);
        (found, unknown.filter_map(|(problem, _)| problem).collect())
    }

    fn parse(&self, path: &RelPath) -> Result<Code, Problem> {
        Code::of_file(path, self.project.read_text(path)?.map(|text| text.text).unwrap_or_default())
    }

    /// A mistake in the file covers all of its folder, so that it widens nothing and stops no work elsewhere.
    fn read_layer(&self, folder: &RelPath) -> Option<Layer> {
        let (mut layer, mut findings) = (Layer::default(), Findings::default());
        let read = Policy::below(self.project.root(), folder).transpose()?.and_then(|policy| {
            if !self.kind.of(&policy).is_empty() {
                self.add(&mut layer, &policy, &self.project.all_files(folder), &mut findings);
            }
            findings.check()
        });
        let describe = |problem: &Problem| {
            let place = problem.place.as_ref().map_or(String::new(), |at| format!("{}:{}: ", at.file, at.line));
            format!("a mistake in the settings of {folder} ({place}{})", problem.cause)
        };
        Some(Layer { fault: read.err().and_then(|error| error.problems.first().map(describe)), ..layer })
    }

    fn layers_over(&self, path: &RelPath) -> Vec<Rc<Layer>> {
        let folder = path.parent();
        if folder.is_root() {
            return Vec::new();
        } else if let Some(known) = self.over.borrow().get(&folder) {
            return known.clone();
        }
        let own = self.read_layer(&folder).map(Rc::new);
        self.nested.borrow_mut().extend(own.clone().map(|layer| (folder.clone(), layer)));
        let layers: Vec<Rc<Layer>> = own.into_iter().chain(self.layers_over(&folder)).collect();
        self.over.borrow_mut().insert(folder, layers.clone());
        layers
    }

    pub fn all_files(&self) -> &[Walked] {
        self.all_files.get_or_init(|| self.project.all_files(&RelPath::default()))
    }

    /// The other names of the file at `real`.
    pub fn hard_links<'a>(&'a self, real: &'a RelPath) -> impl Iterator<Item = &'a RelPath> {
        let files = if self.project.has_hard_links(real) { self.all_files() } else { &[] };
        let others = files.iter().filter(|file| !file.is_link).map(|file| &file.path);
        others.filter(move |&other| other != real && self.project.is_same_file(other, real))
    }

    /// The entry that covers `path` as it is spelled.
    pub fn on_name(&self, path: &RelPath) -> Option<String> {
        let nested = self.layers_over(path);
        let covering = |layer: &Layer| layer.paths.iter().find(|it| it.covers(path)).map(|it| it.label.clone());
        covering(&self.own).or_else(|| nested.iter().find_map(|layer| layer.fault.clone().or_else(|| covering(layer))))
    }

    /// The entry that covers the file at `real` under any of its names.
    pub fn on_file(&self, real: &RelPath) -> Option<String> {
        self.on_name(real).or_else(|| self.hard_links(real).find_map(|other| self.on_name(other)))
    }

    pub fn functions_on_name(&self, path: &RelPath) -> Vec<Written<String>> {
        let nested = self.layers_over(path);
        let layers = [&self.own].into_iter().chain(nested.iter().map(Rc::as_ref));
        layers.filter_map(|layer| layer.functions.get(path)).flatten().cloned().collect()
    }

    /// Every name of the entries that hold in the folder of `path`, and whether its entry covers `path`.
    pub fn written_functions(&self, path: &RelPath) -> Vec<(Written<String>, bool)> {
        let nested = self.layers_over(path);
        let entries = [&self.own].into_iter().chain(nested.iter().map(Rc::as_ref)).flat_map(|layer| &layer.written);
        entries.flat_map(|(matcher, names)| names.iter().map(|name| (name.clone(), matcher.covers(path)))).collect()
    }

    /// Whether the entry with `name` covers a definition on disk.
    pub fn is_in_effect(&self, name: &Written<String>) -> bool {
        let nested = self.nested.borrow();
        let mut all =
            [&self.own].into_iter().chain(nested.values().map(Rc::as_ref)).flat_map(|it| it.functions.values());
        all.any(|names| names.iter().any(|it| it.value == name.value && it.place == name.place))
    }

    pub fn functions_in(&self, real: &RelPath) -> Vec<Written<String>> {
        [real].into_iter().chain(self.hard_links(real)).flat_map(|name| self.functions_on_name(name)).collect()
    }

    /// Of the files that the task and the settings at or above the root name definitions in.
    pub fn files_with_functions(&self) -> impl Iterator<Item = &RelPath> {
        self.own.functions.keys()
    }

    /// Whether any entry has been met so far.
    pub fn has_any(&self) -> bool {
        let nested = self.nested.borrow();
        let mut layers = [&self.own].into_iter().chain(nested.values().map(Rc::as_ref));
        layers.any(|layer| !layer.paths.is_empty() || !layer.functions.is_empty() || layer.fault.is_some())
    }

    /// The entries that have been met so far. A mistake in a nested settings file counts as one.
    pub fn lines(&self) -> Vec<PolicyLine> {
        let mut lines = self.own.lines.clone();
        for (folder, layer) in self.nested.borrow().iter() {
            let all_of_it = |origin| PolicyLine { key: self.kind.key(), value: format!("{folder}/"), origin };
            lines.extend(layer.fault.clone().map_or_else(|| layer.lines.clone(), |fault| vec![all_of_it(fault)]));
        }
        lines
    }

    pub fn patterns(&self) -> impl Iterator<Item = &str> {
        self.own.paths.iter().map(|it| it.written.as_str())
    }
}
