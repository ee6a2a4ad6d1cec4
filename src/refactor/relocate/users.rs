//! Points the uses of what moves at its new place.

use std::rc::Rc;

use super::plan::{Move, Repairs};
use crate::index::resolve::{File, Occurrence, Value, Verdict};
use crate::refactor::obstacle::{obstacle, place_of};
use crate::scope::Workspace;
use crate::splice::Refusal;
use crate::syntax::names::{Expression, FILE_SCOPE, Kind, Mention, Reach, Role};
use crate::syntax::{Span, contains, lines};
use crate::words;

/// `shop.cart.` in `shop.cart.total`.
pub fn qualifier(file: &File, name: &Span) -> Span {
    let before = &file.code().text[..name.start];
    let start = before.trim_end_matches(|c: char| words::is_identifier_char(c) || ".:".contains(c)).len();
    // Neither a spread's dots nor the colon before a type are a part of it.
    name.start - before[start..].trim_start_matches(['.', ':']).len()..name.start
}

impl Move<'_> {
    pub(super) fn point_users(&self, files: &Workspace, repairs: &mut Repairs) -> Result<(), Refusal> {
        let by_path = files.by_path();
        for (name, account) in &self.accounts {
            if let Some((contract, _)) = account.contract.as_ref().filter(|(it, _)| it.is_certain()) {
                return Err(obstacle(
                    contract.reason().to_owned(),
                    "It must stay where it is.",
                    "That must stay where it is.",
                ));
            }
            for it in &account.occurrences {
                let mention = it.file.names.mentions_at(it.span.start).last().map(|at| &it.file.names.mentions[at]);
                match (it.verdict, mention) {
                    (Verdict::Ours, Some(mention)) if let Some(repair) = self.repair_for(&it.file, mention, name) => {
                        let copy = by_path.get(it.file.path()).map(|&file| &files[file]);
                        match copy.is_some_and(|copy| {
                            copy.may_change(&it.span) || (copy.may_import() && matches!(repair, Repair::Link))
                        }) {
                            true => self.make(repair, &it.file, mention, name, repairs),
                            false => self.leave(&it.file, &it.span, repairs),
                        }
                    }
                    (Verdict::Unknown, mention) if self.may_spell_the_old_place(it, mention) => {
                        let cause =
                            format!("{} may name it by its old place", place_of(&it.file.source, it.span.start));
                        return Err(obstacle(
                            cause,
                            "Change that line first, or have a model do it all with `inlane edit`.",
                            "A use of it cannot be followed. Give the changes as blocks.",
                        ));
                    }
                    _ => {}
                }
            }
        }
        Ok(())
    }

    fn may_spell_the_old_place(&self, it: &Occurrence, mention: Option<&Mention>) -> bool {
        let (code, description) = (it.file.code(), self.source.description());
        let holder = self.source.code().definitions[self.moving[0]].owner().filter(|_| self.is_of_a_member());
        let old_place = holder.unwrap_or(match description.reach {
            Reach::Package => self.source.path().as_str().rsplit('/').nth(1).unwrap_or(""),
            _ => self.source.path().stem(),
        });
        let stays_in_reach = description.reach == Reach::Folder
            || (description.reach == Reach::Package && holder.is_none() && self.is_in_one_package());
        let is_in_sight = || it.file.path() == self.source.path() || self.moves(&it.file, &it.span);
        match mention.map(|it| &it.role) {
            _ if stays_in_reach => false,
            // What a macro is handed needs an import like any other name.
            Some(Role::Unexplained | Role::Bare) => {
                is_in_sight() && !self.moves(&it.file, &it.span) && description.reach != Reach::ModuleTree
            }
            Some(_) => {
                words::mentions(&code.text, old_place)
                    && (self.is_of_a_member() || words::mentions(lines::around(&code.text, it.span.start), old_place))
            }
            None => {
                words::mentions(lines::around(&code.text, it.span.start), old_place)
                    && old_place != it.file.code().slice(&it.span)
            }
        }
    }

    /// `None` where the mention will go on meaning it.
    fn repair_for(&self, file: &Rc<File>, mention: &Mention, name: &str) -> Option<Repair> {
        let (code, reach) = (file.code(), file.description().reach);
        let is_in_import = code.imports.iter().any(|it| contains(&it.span, &mention.span));
        let is_at_home = *file.path() == self.to || self.moves(file, &mention.span);
        let scopes = || file.names.outwards(mention.scope);
        let is_imported = || {
            scopes()
                .flat_map(|it| file.names.declared_in(it, name))
                .any(|it| file.names.declarations[it].kind == Kind::Import)
        };
        match &mention.role {
            _ if reach == Reach::Folder
                || (reach == Reach::Package && !self.is_of_a_member() && self.is_in_one_package()) =>
            {
                None
            }
            Role::Member(of) => {
                let is_direct = match self.program.receiver(file, of) {
                    Value::Module(module) if module.file.path() == self.source.path() => true,
                    // An index file that names it is mended itself, and one that takes all of both files needs nothing.
                    Value::Module(module) => {
                        module.file.names.declared_in(module.id, name).next().is_none()
                            && !self.program.passes_on(&module, &self.to)
                    }
                    _ => reach == Reach::Package,
                };
                is_direct.then_some(match of {
                    _ if is_in_import => Repair::Redirect,
                    Expression::Module(spelled)
                        if spelled.start < mention.span.start && qualifier(file, &mention.span).is_empty() =>
                    {
                        Repair::Respell(spelled.clone())
                    }
                    _ => Repair::Qualify,
                })
            }
            Role::Bare if is_at_home || is_imported() => None,
            Role::Bare if self.is_of_a_member() => Some(Repair::Qualify),
            Role::Bare if code.export_of(name).is_some_and(|(list, _)| contains(&list, &mention.span)) => None,
            Role::Bare
                if reach == Reach::Package && file.names.scopes.iter().any(|it| it.package == self.package()) =>
            {
                None
            }
            // A module that takes all of its parent's names gets it from there.
            Role::Bare
                if file.path() != self.source.path()
                    && scopes().any(|it| it != FILE_SCOPE && !file.names.scopes[it].wildcards.is_empty())
                    && file.names.declared_in(FILE_SCOPE, name).next().is_some() =>
            {
                None
            }
            Role::Bare => Some(Repair::Link),
            _ => None,
        }
    }

    fn make(&self, repair: Repair, file: &Rc<File>, mention: &Mention, name: &str, repairs: &mut Repairs) {
        let (path, reach, before) = (file.path(), file.description().reach, qualifier(file, &mention.span));
        let user = if self.moves(file, &mention.span) { &self.to } else { path };
        match repair {
            Repair::Link => repairs.link(path, name, &self.to),
            Repair::Redirect if reach == Reach::Package && *path != self.to => {
                let class = self.home_class().map(str::to_owned);
                repairs.edit(file, before, self.package().into_iter().chain(class).map(|it| it + ".").collect());
            }
            Repair::Redirect => repairs.redirects.push((path.clone(), name.to_owned())),
            Repair::Respell(spelled) => repairs.edit(
                file,
                spelled.clone(),
                self.linker().spell_for(&self.to, user, file.code(), Some(file.code().slice(&spelled))),
            ),
            Repair::Qualify if let Some(class) = self.home_class() => {
                repairs.edit(file, before, if *user == self.to { String::new() } else { format!("{class}.") });
                repairs.link(user, class, &self.to);
            }
            Repair::Qualify if reach == Reach::Package => repairs.edit(file, before, self.package().join(".") + "."),
            Repair::Qualify if reach == Reach::ModuleTree && *user != self.to => {
                repairs.edit(file, before, self.linker().spell_for(&self.to, user, file.code(), None) + "::");
            }
            Repair::Qualify => {
                repairs.edit(file, before, String::new());
                repairs.link(user, name, &self.to);
            }
        }
    }
}

enum Repair {
    /// It needs an import.
    Link,
    /// It stands in an import at the top of its file.
    Redirect,
    /// It stands in an import elsewhere, whose module is spelled here.
    Respell(Span),
    Qualify,
}
