//! Finds the files and definitions that a task's entries name, and notes each mistake.

use super::gate::Expansion;
use super::listed::{Listed, Purpose};
use super::policy::lookup::name_problem;
use super::{Expected, Released, Shown, View, Withheld};
use crate::error::{FileLine, Findings, Problem};
use crate::index::Source;
use crate::project::RelPath;
use crate::project::form::Written;
use crate::syntax::indent::Piece;
use crate::syntax::{DefinitionId, Name, NameError};
use crate::task::{Entry, Task};
use crate::words;

/// An entry of the task with the real paths it stands for.
pub(super) struct Expanded<'t> {
    pub entry: &'t Entry,
    pub files: Vec<RelPath>,
    pub is_listed: bool,
}

pub(super) struct Resolver<'a, 'p> {
    pub view: View<'p>,
    pub task: &'a Task,
    pub around: &'a Expected,
    pub findings: &'a mut Findings,
    pub withheld: Vec<Withheld>,
}

impl<'a> Resolver<'a, '_> {
    pub fn keep<T>(&mut self, outcome: Result<T, Problem>, place: &FileLine) -> Option<T> {
        self.findings.keep(outcome.map_err(|problem| if problem.place.is_some() { problem } else { problem.at(place) }))
    }

    pub fn expand(&mut self, entries: &'a [Entry]) -> Vec<Expanded<'a>> {
        let mut all = Vec::new();
        for entry in entries {
            let expansion =
                self.view.gate.expand(&entry.path.value, &mut self.withheld).and_then(|expansion| match expansion {
                    Expansion::File(path) => Ok((vec![self.view.gate.clear(&path)?], true)),
                    Expansion::Sweep(files) => Ok((files, false)),
                });
            let Some((files, is_listed)) = self.keep(expansion, &entry.path.place) else { continue };
            if files.is_empty() && !entry.creates && self.around.expected_files.is_empty() {
                let problem = Problem::new(format!("`{}` matches no file that a sweep may take", entry.path.value));
                self.findings
                    .warn(problem.cure("Paths start at the root; `**` crosses folders.").at(&entry.path.place));
            }
            all.push(Expanded { entry, files, is_listed });
        }
        all
    }

    /// The file, or `None` with the reason noted.
    pub fn open(&mut self, expanded: &Expanded, path: &RelPath) -> Option<Shown> {
        self.open_source(expanded, path).map(|source| Shown::new(source, &self.view.masks))
    }

    fn open_source(&mut self, expanded: &Expanded, path: &RelPath) -> Option<Source> {
        if !expanded.is_listed {
            return self.view.gate.open_swept(path).map_err(|why| self.withheld.push(Withheld::file(path, why))).ok();
        }
        let source = self.keep(self.view.gate.open(path), &expanded.entry.path.place)?;
        if source.is_none() && !self.around.expected_files.contains(path) {
            let problem = self.missing(path).at(&expanded.entry.path.place);
            self.findings.warn(problem);
        }
        source
    }

    pub fn missing(&self, path: &RelPath) -> Problem {
        let files = self.view.gate.bans.all_files().iter().map(|file| &file.path);
        let same_name = files.clone().find(|file| file.file_name().eq_ignore_ascii_case(path.file_name()));
        let near = same_name.map(RelPath::as_str).or_else(|| words::nearest(path.as_str(), files.map(RelPath::as_str)));
        let cure =
            near.map_or("Paths start at the project's root.".to_owned(), |near| format!("Did you mean `{near}`?"));
        Problem::new(format!("{path} does not exist")).cure(cure)
    }

    /// For each source, the definitions that `names` mean. A name must be in at least one source.
    pub fn find_all(&mut self, sources: &[&Shown], names: &[Written<String>]) -> Vec<Vec<DefinitionId>> {
        let mut found = vec![Vec::new(); sources.len()];
        for written in names {
            let (mut unknown, mut is_known) = (None, false);
            for (source, found) in sources.iter().zip(&mut found) {
                let name = Name::parse(&written.value, &source.code);
                let problem = |error| name_problem(&source.path, &source.code, written, error);
                match source.code.find(&name) {
                    Ok(id) if source.code.swallowed_by(id).is_empty() => found.push(id),
                    Ok(_) => {
                        let cause =
                            format!("cannot tell where `{}` ends in {}: it does not parse", written.value, source.path);
                        self.findings
                            .error(Problem::new(cause).cure("Mend the file, or name all of it.").at(&written.place));
                    }
                    Err(error @ NameError::Ambiguous { .. }) => self.findings.error(problem(error)),
                    Err(_) if self.around.expects(&source.path, name.last()) => {}
                    Err(error) => {
                        unknown.get_or_insert_with(|| problem(error));
                        continue;
                    }
                }
                is_known = true;
            }
            unknown.filter(|_| !is_known).into_iter().for_each(|problem| self.findings.error(problem));
        }
        found
    }

    /// The files under the project's `rules`. No task may go without one, so each mistake is an error.
    pub fn rules(&mut self) -> Vec<Listed> {
        let mut listed: Vec<Listed> = Vec::new();
        for written in &self.view.gate.project.settings.rules {
            let open = |path: &RelPath| self.view.gate.open(path)?.ok_or_else(|| self.missing(path));
            let mut left_out = Vec::new();
            let sources = self.view.gate.expand(&written.value, &mut left_out).and_then(|expansion| match expansion {
                Expansion::File(path) => Ok(vec![open(&path)?]),
                Expansion::Sweep(files) => match (files.is_empty(), left_out.first()) {
                    (_, Some(Withheld { path, why, .. })) => Err(Problem::new(format!("{path} cannot be sent: {why}"))),
                    (true, None) => Err(Problem::new(format!("`{}` matches no file", written.value))),
                    (false, None) => files.iter().map(open).collect(),
                },
            });
            let of_rules = |problem: Problem| Problem { cause: format!("under `rules`, {}", problem.cause), ..problem };
            for source in self.keep(sources.map_err(of_rules), &written.place).into_iter().flatten() {
                let source = Shown::new(source, &self.view.masks);
                if listed.iter().all(|rule| rule.path != source.path) {
                    self.withheld.extend(source.withheld());
                    listed.push(Listed::new(&source, &source.show(&Piece::whole(&source.code)), Purpose::Rules, true));
                }
            }
        }
        listed
    }

    pub fn listed(&mut self, expanded: &Expanded, purpose: Purpose) -> Vec<Listed> {
        let mut sources: Vec<Shown> = expanded.files.iter().filter_map(|path| self.open(expanded, path)).collect();
        for source in &mut sources {
            let banned = self.view.gate.banned_in(&source.path, &source.code);
            source.name_lines(&banned, expanded.entry.functions.iter());
        }
        let found = self.find_all(&sources.iter().collect::<Vec<_>>(), &expanded.entry.functions);
        let is_whole = expanded.entry.functions.is_empty();
        let mut listed = Vec::new();
        for (source, ids) in sources.iter().zip(found).filter(|(_, ids)| is_whole || !ids.is_empty()) {
            if let Some(&id) = ids.iter().find(|&&id| self.task.is_a_question && source.is_hidden(id)) {
                let problem = Problem::new(format!("`{}` in {} is banned", source.code.name_of(id), source.path));
                self.findings.error(problem.cure("A ban always wins. Ask about other places, or lift the ban."));
            }
            let visible = ids.iter().filter(|&&id| !source.is_hidden(id));
            let pieces: Vec<Piece> = match is_whole {
                true => vec![Piece::whole(&source.code)],
                false => visible.map(|&id| Piece::definition(&source.code, id)).collect(),
            };
            let show =
                |piece: &Piece| if self.task.is_a_question { source.numbered(&piece.span) } else { source.show(piece) };
            let text = Released::join(&pieces.iter().map(show).collect::<Vec<_>>(), "\n\n");
            self.withheld.extend(source.withheld());
            let names = expanded.entry.functions.iter().map(|name| name.value.clone()).collect();
            listed.push(Listed { names, ..Listed::new(source, &text, purpose, is_whole) });
        }
        listed
    }
}
