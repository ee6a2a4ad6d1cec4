//! Checks that no name has come to mean something else.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use super::plan::Move;
use crate::index::resolve::{Declared, File, Meaning, Program, Value};
use crate::project::RelPath;
use crate::refactor::obstacle::obstacle;
use crate::scope::Leftover;
use crate::splice::Refusal;
use crate::syntax::names::{Kind, Role};
use crate::syntax::{DefinitionId, Span, contains};

/// One state of the project, and where the moved code is in it.
struct State<'a> {
    program: &'a Program<'a>,
    holder: &'a RelPath,
    spans: Vec<Span>,
}

/// A name in a file, or without a path in the moved code.
type Use = (Option<RelPath>, String);

const UNKNOWN: &str = "?";

impl State<'_> {
    fn is_moved(&self, file: &File, span: &Span) -> bool {
        file.path() == self.holder && self.spans.iter().any(|outer| contains(outer, span))
    }

    /// Words for a declaration that are the same before and after the move.
    fn of_declared(&self, declared: &Declared) -> String {
        let holder = declared.holder().filter(|it| {
            self.is_moved(&it.file, &it.get().name) == self.is_moved(&declared.file, &declared.get().name)
        });
        let name = format!("{}.{}", holder.as_ref().map_or("", Declared::name), declared.name());
        match declared.get().kind {
            Kind::Import => format!("{} as {}", self.of_meaning(&self.program.imported_by(declared)), declared.name()),
            _ if declared.is_local() || self.is_moved(&declared.file, &declared.get().name) => name,
            _ => format!("{name} in {}", declared.file.path()),
        }
    }

    fn of_meaning(&self, meaning: &Meaning) -> String {
        match meaning {
            Meaning::Declared(all) => {
                all.iter().map(|it| self.of_declared(it)).collect::<BTreeSet<_>>().into_iter().collect()
            }
            Meaning::Is(Value::Module(module)) => format!("module {}", module.file.path()),
            Meaning::Is(Value::Folder(folder)) => format!("module {folder}"),
            Meaning::Is(Value::Foreign(it)) | Meaning::Foreign(Value::Foreign(it)) => it.path.join("."),
            Meaning::Is(_) => "itself".to_owned(),
            Meaning::Foreign(_) => "foreign".to_owned(),
            Meaning::Undeclared => "undeclared".to_owned(),
            Meaning::Unknown => UNKNOWN.to_owned(),
        }
    }

    /// In the two files all names count, and elsewhere only those that move.
    fn meanings(&self, file: &Rc<File>, is_a_side: bool, names: &[&str]) -> Vec<(Use, String, usize)> {
        let mut found = Vec::new();
        for (position, mention) in file.names.mentions.iter().enumerate() {
            let (name, is_moved) = (file.code().slice(&mention.span), self.is_moved(file, &mention.span));
            let is_in_import = || file.code().imports.iter().any(|it| contains(&it.span, &mention.span));
            let counts = match mention.role {
                Role::Declares(_) | Role::Label | Role::Unexplained | Role::Keyword(_) => false,
                _ if names.contains(&name) => true,
                Role::Bare => is_a_side && !is_in_import(),
                Role::Member(_) | Role::Key(_) => is_moved,
            };
            if counts {
                let meaning = self.of_meaning(&self.program.meaning(file, position));
                found.push((((!is_moved).then(|| file.path().clone()), name.to_owned()), meaning, mention.span.start));
            }
        }
        found
    }
}

impl Move<'_> {
    /// Where the moved code stands afterwards.
    pub(super) fn spans_in(&self, home: &File) -> Vec<Span> {
        let (old, code) = (self.source.code(), home.code());
        let was_there = self.target.as_ref().map(|it| code.counterparts_in(it.code()));
        let is_new = |id: DefinitionId| was_there.as_ref().is_none_or(|there| there[id].is_none());
        let is_moved = |&id: &DefinitionId| {
            self.moving.iter().any(|&it| old.definitions[it].name() == code.definitions[id].name())
        };
        code.ids()
            .filter(is_moved)
            .filter(|&id| is_new(id))
            .map(|id| code.definitions[id].with_comments.clone())
            .collect()
    }

    /// The files of `leftovers` are known to be broken, and are reported as such.
    pub(super) fn check_meanings(
        &self,
        after: &Program,
        changed: &[&RelPath],
        leftovers: &[Leftover],
    ) -> Result<(), Refusal> {
        let home = after.file(&self.to).ok_or(Refusal::Missing)?;
        let was = State { program: self.program, holder: self.source.path(), spans: self.spans().cloned().collect() };
        let is = State { program: after, holder: &self.to, spans: self.spans_in(&home) };
        let names: Vec<&str> = self.accounts.iter().map(|(name, _)| name.as_str()).collect();
        let holders = self.accounts.iter().flat_map(|(_, account)| &account.occurrences).map(|it| it.file.path());
        let mut paths: BTreeSet<&RelPath> = holders.chain(changed.iter().copied()).collect();
        paths.retain(|path| leftovers.iter().all(|it| it.source.path != **path));
        let all = |state: &State| {
            let files = paths.iter().filter_map(|path| state.program.file(path));
            let of_file =
                |file: Rc<File>| state.meanings(&file, [self.source.path(), &self.to].contains(&file.path()), &names);
            files.flat_map(of_file).collect::<Vec<_>>()
        };
        let mut known: HashMap<Use, BTreeSet<String>> = HashMap::new();
        all(&was).into_iter().for_each(|(it, meaning, _)| _ = known.entry(it).or_default().insert(meaning));
        let is_changed = |(it, meaning, _): &(Use, String, usize)| {
            // A new import of what has moved is the one thing that a file did not have.
            let is_the_moved = it.0.is_some() && names.contains(&it.1.as_str()) && *meaning == format!(".{}", it.1);
            known.get(it).is_some_and(|then| {
                let has_moved_in = is_the_moved && then.iter().all(|it| it.starts_with('.'));
                !(then.contains(meaning) || then.contains(UNKNOWN) || has_moved_in)
            })
        };
        match all(&is).into_iter().find(is_changed).filter(|_| leftovers.is_empty()) {
            Some(((path, name), ..)) => Err(obstacle(
                format!(
                    "`{name}` would mean something else {}",
                    path.map_or(format!("in {}", self.to), |it| format!("in {it} afterwards"))
                ),
                "Rename one of the two first, or move it elsewhere.",
                "A name would mean something else after that move. Give the changes as blocks.",
            )),
            None => Ok(()),
        }
    }
}
