//! Writes the imports and exports that let one of the project's files use another's definition.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::plan::{Move, Repairs};
use crate::index::resolve::{File, Program, Value};
use crate::project::RelPath;
use crate::scope::Scope;
use crate::splice::Refusal;
use crate::splice::imports::import_line::ImportLine;
use crate::splice::imports::{adding, exports};
use crate::splice::replace::replace;
use crate::syntax::{Code, DefinitionKind, ImportStyle, Modules};

/// A file while a move changes it.
#[derive(Clone)]
pub struct Side {
    pub path: RelPath,
    pub code: Code,
}

pub struct Linker<'a> {
    pub scope: &'a Scope<'a>,
    pub program: &'a Program<'a>,
    /// The file that the code leaves. Its style serves one that has no imports or exports to show its own.
    pub source: &'a Rc<File>,
}

impl Move<'_> {
    pub(super) fn linker(&self) -> Linker<'_> {
        Linker { scope: self.scope, program: self.program, source: &self.source }
    }
}

impl Linker<'_> {
    fn modules(&self) -> Option<&'static Modules> {
        self.source.code().rules().modules.as_ref()
    }

    fn style(&self, file: &Code) -> Option<&'static ImportStyle> {
        let shows_style = !file.imports.is_empty() || !file.exports.is_empty();
        self.modules()?.style_of(if shows_style { &file.text } else { &self.source.code().text })
    }

    fn modules_of(file: &Code) -> impl Iterator<Item = &str> {
        file.imports.iter().flat_map(|import| &import.bindings).filter_map(|b| Some(file.slice(b.module.as_ref()?)))
    }

    /// How the file at `user`, with that `code`, would name the one at `target`: like `example`, or else its other imports.
    pub fn spell_for(&self, target: &RelPath, user: &RelPath, code: &Code, example: Option<&str>) -> String {
        let Some(modules) = self.modules() else { return String::new() };
        let path = modules.path_of(target);
        let is_ours = |module: &&str| {
            modules.is_relative(module) || modules.read(module, user).first().is_some_and(|first| path.contains(first))
        };
        let example =
            example.or_else(|| Self::modules_of(code).chain(Self::modules_of(self.source.code())).find(is_ours));
        let is_package =
            |folder: &RelPath| modules.package_mark.iter().any(|mark| self.scope.exists(&folder.join(mark)));
        let top_of = |file: &RelPath| file.folders().take_while(is_package).last();
        let is_in_package = top_of(user).is_some() && top_of(user) == top_of(target);
        let is_relative = example.map_or(is_in_package, |example| {
            modules.is_relative(example) && (is_in_package || top_of(target).is_none())
        });
        let spelled = match top_of(target).and_then(|top| target.below(&top.parent())) {
            Some(from_the_top) if !is_relative => modules.path_of(&from_the_top).join("."),
            _ => modules.spell(&path, user, is_relative),
        };
        let ending = match example.and_then(|example| example.rsplit('/').next()).filter(|_| spelled.contains('/')) {
            Some(name) => {
                name.rsplit_once('.').filter(|(stem, _)| !stem.is_empty() && *stem != ".").map(|(_, ending)| ending)
            }
            None => Some(target.extension())
                .filter(|ending| self.style(code).is_some_and(|it| it.extensions.iter().any(|it| it == ending))),
        };
        match ending {
            Some(ending) if path.last() != Some(&target.stem()) => format!("{spelled}/{}.{ending}", target.stem()),
            Some(ending) => format!("{spelled}.{ending}"),
            None => spelled,
        }
    }

    /// An import of the source file, with a module that counts from there spelled for `user`.
    pub fn seen_from(&self, line: &ImportLine, user: &Side) -> ImportLine {
        let (Some(modules), from) = (self.modules(), self.source.path()) else { return line.clone() };
        let own_path = || {
            let word = crate::words::identifiers(&line.text).nth(1)?;
            let is_own = self.source.description().own_module.has(word)
                || self
                    .source
                    .names
                    .declared_in(0, word)
                    .any(|it| self.source.names.declarations[it].kind == crate::syntax::names::Kind::Module);
            let parent =
                self.program.parent_module(&crate::index::resolve::ScopeIn { file: Rc::clone(self.source), id: 0 });
            let start = if is_own {
                from.clone()
            } else {
                parent.filter(|_| self.source.description().parent_module.has(word))?.file.path().clone()
            };
            let rest = if is_own && word != "self" { format!("::{word}") } else { String::new() };
            Some(line.text.replacen(word, &(self.spell_for(&start, &user.path, &user.code, None) + &rest), 1))
        };
        let module = line
            .bindings
            .first()
            .and_then(|first| first.module.clone())
            .filter(|it| modules.is_relative(line.slice(it)));
        let text = match module.filter(|_| from.parent() != user.path.parent()) {
            Some(module) => {
                let old = line.slice(&module);
                let ending = old
                    .rsplit_once('/')
                    .and_then(|(_, name)| name.find('.').map(|dot| &name[dot..]))
                    .filter(|it| *it != "..");
                let spelled = modules.spell(&modules.read(old, from), &user.path, true) + ending.unwrap_or("");
                [&line.text[..module.start], &spelled, &line.text[module.end..]].concat()
            }
            None if line.text.starts_with("use ")
                && let Some(text) = own_path() =>
            {
                text
            }
            None => return line.clone(),
        };
        ImportLine::parse(&user.code, &text).unwrap_or_else(|| line.clone())
    }

    fn export(&self, name: &str, owner: &mut Side) -> Result<(), Refusal> {
        let ids: Vec<_> = owner.code.children(None).filter(|&id| owner.code.definitions[id].name() == name).collect();
        let Some(style) = self.style(&owner.code) else { return Ok(()) };
        for id in ids {
            owner.code = exports::ensure(owner.code.clone(), id, style)?;
        }
        Ok(())
    }

    /// The module that `user` takes the names of `owner` from already, as an index file that passes on all of them.
    fn known_way(&self, user: &Side, owner: &RelPath) -> Option<String> {
        let file = self
            .program
            .file(&user.path)
            .or_else(|| (user.path.parent() == self.source.path().parent()).then(|| Rc::clone(self.source)))?;
        let leads_there = |spelled: &&str| matches!(self.program.module(&file, spelled), Value::Module(module) if self.program.passes_on(&module, owner));
        Self::modules_of(&user.code)
            .filter(|_| file.description().is_dynamic && !file.code().is_offside())
            .find(leads_there)
            .map(str::to_owned)
    }

    /// Has `user` import `name` from `owner`, which is in `package` where the language has those.
    fn link(&self, name: &str, owner: &Side, package: &[String], user: &mut Side) -> Result<(), Refusal> {
        let text = match (self.style(&user.code), &self.source.description().import) {
            (Some(style), _) => {
                let module = self
                    .known_way(user, &owner.path)
                    .unwrap_or_else(|| self.spell_for(&owner.path, &user.path, &user.code, None));
                style.import.replace("{name}", name).replace("{module}", &module)
            }
            (None, Some(form)) if !package.is_empty() => {
                form.replace("{name}", name).replace("{module}", &package.join("."))
            }
            (None, _) => return Ok(()),
        };
        // The file's own imports show which quotes it uses, and whether it ends statements with a semicolon.
        let example =
            [&user.code, self.source.code()].into_iter().find_map(|code| Some(code.slice(&code.imports.first()?.span)));
        let text = if example.is_some_and(|example| example.contains('"')) { text.replace('\'', "\"") } else { text };
        let text =
            if example.is_some_and(|example| !example.ends_with(';')) { text.trim_end_matches(';') } else { &text };
        let mut own = owner.code.children(None).map(|id| &owner.code.definitions[id]).filter(|it| it.name() == name);
        let is_a_type = own.all(|it| matches!(it.kind, DefinitionKind::Interface | DefinitionKind::Type))
            && owner.code.defines(name);
        let marks_types =
            [&user.code, &owner.code, self.source.code()].iter().any(|it| it.text.contains("import type "));
        let text =
            if is_a_type && marks_types { text.replacen("import {", "import type {", 1) } else { text.to_owned() };
        user.code =
            adding::add(user.code.clone(), &ImportLine::parse(&user.code, &text).ok_or(Refusal::Missing)?, true, None)?;
        Ok(())
    }

    /// Makes the imports and exports of `repairs`, once the text has moved.
    pub(super) fn mend(
        &self,
        sides: &mut BTreeMap<RelPath, Side>,
        this: &Move,
        repairs: &mut Repairs,
    ) -> Result<(), Refusal> {
        let (from, to) = (self.source.path(), &this.to);
        for (name, _) in &this.accounts {
            let left = sides.get_mut(from).ok_or(Refusal::Missing)?;
            // Where every name can be imported, a list of exports only says which are public, and that stays true.
            match self.style(&left.code).filter(|_| left.code.export_of(name).is_some()) {
                Some(style) if style.export.is_none() && style.export_prefix.is_none() => repairs.link(from, name, to),
                Some(_) => {
                    left.code = exports::remove(left.code.clone(), name)?;
                    self.export(name, sides.get_mut(to).ok_or(Refusal::Missing)?)?;
                }
                None => {}
            }
        }
        for (path, name) in &repairs.redirects {
            self.export(name, sides.get_mut(to).ok_or(Refusal::Missing)?)?;
            let (home, user) = (sides[to].clone(), sides.get_mut(path).ok_or(Refusal::Missing)?);
            self.redirect(name, user, &home)?;
        }
        let package_of = |path: &RelPath| match self.program.file(path).filter(|_| path != to) {
            Some(file) => {
                file.names.scopes.iter().map(|it| it.package.clone()).max_by_key(Vec::len).unwrap_or_default()
            }
            None => this.package(),
        };
        for (user, name, owner) in &repairs.links {
            if let Some(owner) = sides.get_mut(owner) {
                self.export(name, owner)?;
            }
            let on_disk = || self.program.file(owner).map(|it| Side { path: owner.clone(), code: it.code().clone() });
            let (owner, package) =
                (sides.get(owner).cloned().or_else(on_disk).ok_or(Refusal::Missing)?, package_of(owner));
            let user = sides.get_mut(user).ok_or(Refusal::Missing)?;
            if !user.code.imports_name(name) && (package.is_empty() || package != package_of(&user.path)) {
                self.link(name, &owner, &package, user)?;
            }
        }
        Ok(())
    }

    /// Points the import of `name` at `home`. In that file itself, it goes.
    fn redirect(&self, name: &str, user: &mut Side, home: &Side) -> Result<(), Refusal> {
        let code = user.code.clone();
        let mut bindings =
            code.imports.iter().flat_map(|import| import.bindings.iter().map(move |binding| (import, binding)));
        let spelled = |example| self.spell_for(&home.path, &user.path, &code, example);
        let is_stale = |binding: &crate::syntax::Binding| {
            binding
                .module
                .as_ref()
                .is_none_or(|it| code.slice(it) != spelled(Some(code.slice(it))) || user.path == home.path)
        };
        let Some((import, binding)) = bindings.find(|(_, it)| code.slice(&it.original) == name && is_stale(it)) else {
            return Ok(());
        };
        let line = ImportLine::of(&code, import);
        let alone =
            line.keeping(|other| line.slice(&other.original) == name).and_then(|text| ImportLine::parse(&code, &text));
        let is_nested =
            |line: &ImportLine, at: usize| line.text[..at].matches('{').count() > line.text[..at].matches('}').count();
        let pointed = alone.and_then(|line| {
            let module = line.bindings.first()?.module.clone().filter(|module| !is_nested(&line, module.start))?;
            let old = line.slice(&module);
            Some(
                [
                    &line.text[..module.start],
                    &self.spell_for(&home.path, &user.path, &code, Some(old)),
                    &line.text[module.end..],
                ]
                .concat(),
            )
        });
        let line_end = crate::syntax::lines::usual_end(&code.text).unwrap_or("\n");
        let margin = crate::syntax::lines::indent_at(&code.text, import.span.start);
        user.code = match pointed {
            _ if user.path == home.path => adding::remove(code.clone(), &code, &binding.item)?,
            Some(text) if import.bindings.len() == 1 => replace(&code, &import.span, &text)?,
            // It stays under its condition, or in its inner module.
            Some(text) if import.depth > 1 => {
                let rest = line.keeping(|other| line.slice(&other.original) != name).ok_or(Refusal::Missing)?;
                replace(&code, &import.span, &format!("{rest}{line_end}{margin}{text}"))?
            }
            Some(text) => {
                let rest = adding::remove(code.clone(), &code, &binding.item)?;
                adding::add(rest, &ImportLine::parse(&code, &text).ok_or(Refusal::Missing)?, true, None)?
            }
            None => {
                user.code = adding::remove(code.clone(), &code, &binding.item)?;
                return self.link(name, home, &[], user);
            }
        };
        Ok(())
    }
}
