//! Moves a definition to another file, byte for byte, and mends the imports on every side.
//!
//! Say `join` moves from shop.py to util.py. It uses `re`, so util.py gains that import. shop.py still calls it, so
//! shop.py gains `from util import join`, and page.py's `from shop import join` is pointed at util. If `join` also used
//! shop.py's `SEP`, each file would import the other, so `SEP` moves along. Then every name is resolved again, and the
//! move is refused if one has come to mean something else.

mod access;
mod linker;
mod loading;
mod meanings;
mod needs;
mod placing;
mod plan;
mod users;

use std::collections::BTreeMap;
use std::rc::Rc;

use self::linker::Side;
use self::plan::{Move, Repairs};
use super::follow;
use super::obstacle::obstacle;
use super::removal::{check_is_alone, drop_orphaned_imports};
use crate::index::resolve::File;
use crate::project::RelPath;
use crate::scope::{FileId, Refactored, Released, Scope, Workspace};
use crate::splice::Refusal;
use crate::splice::replace::{replace_all, revise};
use crate::syntax::names::Reach;
use crate::syntax::{Code, DefinitionId, DefinitionKind, contains};

pub struct Moved {
    /// The definitions that had to go along.
    pub along: Vec<String>,
    /// False where the language's description does not say how to write an import, and one may be needed.
    pub are_imports_mended: bool,
}

pub fn relocate(
    scope: &Scope,
    files: &mut Workspace,
    from: FileId,
    id: DefinitionId,
    to: FileId,
) -> Result<Moved, Refusal> {
    let (source, target) = (files[from].clone(), files[to].clone());
    let old = source.code();
    let moving = with_companions(old, id);
    let mut names: Vec<&str> = moving.iter().map(|&id| old.definitions[id].name()).collect();
    names.dedup();
    check_is_movable(old, &moving, target.code())?;
    let along = names.iter().filter(|name| **name != old.definitions[id].name()).map(|&it| it.to_owned()).collect();
    let Some(language) = old.language.filter(|it| it.names().is_some() && old.is_used_by_name(id)) else {
        return move_text_alone(files, from, &moving, to)
            .map(|()| Moved { along, are_imports_mended: !old.is_program() });
    };
    files.open_holding(scope, &names);
    let program = files.program(scope, language);
    let file = program.file(source.path()).ok_or(Refusal::Missing)?;
    let named = moving.iter().map(|&id| &old.definitions[id]).filter(|it| it.kind != DefinitionKind::Impl);
    let mut accounts: Vec<_> =
        named.map(|it| (it.name().to_owned(), it.name_span.end - it.name().len()..it.name_span.end)).collect();
    accounts.dedup_by(|a, b| a.0 == b.0);
    let accounts = accounts.into_iter().map(|(name, span)| (name, program.account(&file, &span))).collect();
    let this = Move {
        scope,
        program: &program,
        target: program.file(target.path()),
        source: file,
        to: target.path().clone(),
        moving,
        accounts,
    };
    let mut repairs = Repairs::default();
    this.check_loading_before()?;
    this.point_users(files, &mut repairs)?;
    this.supply_needs(&mut repairs);
    this.keep_access(&mut repairs)?;
    let mut moved = files.clone();
    this.carry_out(&mut moved, from, to, &mut repairs)?;
    let after = moved.program(scope, language);
    let changed: Vec<&RelPath> = moved
        .ids()
        .filter(|&it| moved[it].code().text != moved.as_in(files, it).code().text)
        .map(|it| moved[it].path())
        .collect();
    this.check_meanings(&after, &changed, &repairs.leftovers)?;
    this.check_loading_after(&after, &changed)?;
    let by_path = moved.by_path();
    for (name, account) in &this.accounts {
        let now = |file: &File| by_path.get(file.path()).map_or(Rc::clone(&file.source), |&it| moved[it].snapshot());
        let sources = account.occurrences.iter().map(|it| now(&it.file)).chain([moved[to].snapshot()]);
        let accounted = sources.map(|it| (it.path.clone(), it)).collect();
        let leftovers = repairs.leftovers.iter().filter(|it| it.source.code.slice(&it.span) == name).cloned().collect();
        let (new_name, [title, definition]) = (String::new(), <[Released; 2]>::default());
        moved.note_refactor(
            files,
            Refactored { name: name.clone(), new_name, title, definition, doubt: None, leftovers, accounted },
        );
    }
    *files = moved;
    // An `#include` brings in what no description follows.
    Ok(Moved { along, are_imports_mended: !old.rules().defines_before_use })
}

fn check_is_movable(old: &Code, moving: &[DefinitionId], home: &Code) -> Result<(), Refusal> {
    let family = |code: &Code| code.language.map(|it| it.family);
    if family(old) != family(home) {
        return Err(obstacle(
            "that file is in another language".to_owned(),
            "Name a file of its own language.",
            "That file is in another language.",
        ));
    }
    for &id in moving {
        let definition = &old.definitions[id];
        check_is_alone(old, id)?;
        if home.definitions.iter().any(|it| {
            it.short_path == definition.short_path
                && it.kind != DefinitionKind::Impl
                && it.kind != DefinitionKind::Prototype
        }) {
            return Err(Refusal::NameTaken { name: definition.name().to_owned() });
        }
        let is_default = |statement: &str| {
            statement.starts_with("export default")
                || statement.trim_end_matches(';').ends_with(&format!("exports = {}", definition.name()))
        };
        let exported = old.export_of(definition.name()).map(|(statement, _)| old.slice(&statement));
        let cause = match () {
            () if !old.stands_alone(id) => "it stands inside a function or a statement",
            () if definition.group.is_some() && old.slice(&definition.span).trim() == definition.name() => {
                "it takes its value from its place in a group"
            }
            () if exported.is_some_and(is_default)
                || is_default(old.without_comments(&definition.span).trim_start()) =>
            {
                "it is its file's default export"
            }
            () => continue,
        };
        return Err(obstacle(
            cause.to_owned(),
            "Move it by hand, or have a model do it with `inlane edit`.",
            "That cannot be moved by a command. Give the changes as blocks.",
        ));
    }
    Ok(())
}

/// For a language whose names are not described. Its imports are the model's to mend.
fn move_text_alone(files: &mut Workspace, from: FileId, moving: &[DefinitionId], to: FileId) -> Result<(), Refusal> {
    let old = files[from].code().clone();
    let (left, home) = placing::transplant(&old, moving, placing::opened(&old, moving[0], files[to].code())?)?;
    let home = needs::copy_imports(&old, moving, home, Clone::clone, &|_| false)?;
    (files[from], files[to]) = (revise(&files[from], left)?, revise(&files[to], home)?);
    files[from] = drop_orphaned_imports(&old, &files[from])?.0;
    Ok(())
}

impl Move<'_> {
    fn carry_out(&self, files: &mut Workspace, from: FileId, to: FileId, repairs: &mut Repairs) -> Result<(), Refusal> {
        let (old, by_path) = (self.source.code(), files.by_path());
        let mut sides: BTreeMap<RelPath, Side> = BTreeMap::new();
        let touched = repairs
            .edits
            .keys()
            .chain(repairs.links.iter().map(|it| &it.0))
            .chain(repairs.redirects.iter().map(|it| &it.0));
        for path in touched.chain([self.source.path(), &self.to]) {
            let code = files[*by_path.get(path).ok_or(Refusal::Missing)?].code();
            let code = repairs.edits.get(path).map_or(Ok(code.clone()), |edits| replace_all(code, edits.clone()))?;
            sides.insert(path.clone(), Side { path: path.clone(), code });
        }
        let linker = self.linker();
        let (edited, mut home) = (sides[self.source.path()].code.clone(), sides[&self.to].clone());
        let takes_the_file = self.takes_the_file();
        let (left, code) = match takes_the_file {
            true => (edited.clone(), placing::in_package(&edited, &self.package())?),
            false => placing::transplant(
                &edited,
                &self.moving,
                placing::in_package(&placing::opened(&edited, self.moving[0], &home.code)?, &self.package())?,
            )?,
        };
        home.code = if takes_the_file { code } else { self.with_imports(code, &linker, &home, repairs)? };
        sides.insert(self.to.clone(), home);
        sides.insert(self.source.path().clone(), Side { path: self.source.path().clone(), code: left });
        linker.mend(&mut sides, self, repairs)?;
        if takes_the_file {
            sides.remove(self.source.path());
            follow::move_file(self.scope, files, from, &self.to)?;
        }
        for (path, side) in sides {
            let (file, before) = (by_path[&path], files[by_path[&path]].code().clone());
            files[file] = revise(&files[file], side.code)?;
            files[file] = drop_orphaned_imports(&before, &files[file])?.0;
        }
        if self.source.description().reach == Reach::ModuleTree {
            files[from] = revise(&files[from], needs::without_unused_types(old, files[from].code().clone())?)?;
            self.declare_module(files, to)?;
        }
        Ok(())
    }
}

/// `id`, its overloads and `impl` blocks, and what it needs from its file if the rest of the file needs it too.
fn with_companions(code: &Code, id: DefinitionId) -> Vec<DefinitionId> {
    let own = &code.definitions[id];
    let is_part = |other: &DefinitionId| {
        let other = &code.definitions[*other];
        other.path == own.path
            && other.parent == own.parent
            && (other.kind.is_value() == own.kind.is_value() || !code.rules().has_overloads)
    };
    let mut moving: Vec<DefinitionId> =
        code.ids().filter(|other| *other == id || (is_part(other) && code.is_used_by_name(id))).collect();
    let is_inside = |moving: &[DefinitionId], span| moving.iter().any(|&id| contains(&code.definitions[id].span, span));
    let is_a_name = |span: &crate::syntax::Span| code.definitions.iter().any(|it| it.name_span == *span);
    let is_exported = |span| code.exports.iter().any(|list| contains(list, span));
    let is_used_outside = code.free_uses_of(own.name()).any(|span| !is_inside(&moving, span) && !is_exported(span));
    // Only where files are run as they are imported does a circle do harm.
    if is_used_outside
        && own.parent.is_none()
        && code.rules().modules.as_ref().is_some_and(|modules| modules.circles_fail)
    {
        while let Some(needed) = code.children(None).find(|other| {
            !moving.contains(other)
                && code.stands_alone(*other)
                && code.is_used_by_name(*other)
                && code
                    .free_uses_of(code.definitions[*other].name())
                    .any(|span| is_inside(&moving, span) && !is_a_name(span))
        }) {
            moving.push(needed);
        }
    }
    moving.sort_unstable();
    moving
}
