//! Writes the imports and exports that let one of the project's files use another's definition.

use crate::index::Symbol;
use crate::project::RelPath;
use crate::scope::Scope;
use crate::splice::Refusal;
use crate::splice::imports::import_line::ImportLine;
use crate::splice::imports::{adding, exports};
use crate::splice::replace::replace;
use crate::syntax::{Binding, Code, DefinitionId, Import, ImportStyle, Modules};

/// A file while a move changes it.
pub struct Side {
    pub path: RelPath,
    pub code: Code,
}

pub struct Linker<'a> {
    pub scope: &'a Scope<'a>,
    pub modules: &'static Modules,
    /// For a file that has no imports or exports to show its own.
    pub usual_style: &'static ImportStyle,
}

impl Linker<'_> {
    fn style(&self, file: &Code) -> &'static ImportStyle {
        let shows_style = !file.imports.is_empty() || !file.exports.is_empty();
        self.modules.style_of(&file.text).filter(|_| shows_style).unwrap_or(self.usual_style)
    }

    fn modules_of(file: &Code) -> impl Iterator<Item = &str> {
        file.imports.iter().flat_map(|import| &import.bindings).filter_map(|b| Some(file.slice(b.module.as_ref()?)))
    }

    /// How `user` would name the file at `target`, in the manner of `example`, or else of its other imports.
    fn spell(&self, target: &RelPath, user: &Side, example: Option<&str>) -> String {
        let path = self.modules.path_of(target);
        let is_ours = |module: &&str| {
            self.modules.is_relative(module)
                || self.modules.read(module, &user.path).first().is_some_and(|first| path.contains(first))
        };
        let example = example.or_else(|| Self::modules_of(&user.code).find(is_ours));
        let is_package =
            |folder: RelPath| self.modules.package_mark.iter().any(|mark| self.scope.exists(&folder.join(mark)));
        let is_in_package = is_package(user.path.parent()) && is_package(target.parent());
        let is_relative = example.map_or(is_in_package, |example| self.modules.is_relative(example));
        let first = example
            .filter(|_| !is_relative)
            .and_then(|example| self.modules.read(example, &user.path).first().copied());
        let spelled =
            match first.and_then(|first| path[..path.len().saturating_sub(1)].iter().position(|name| *name == first)) {
                Some(start) if self.modules.package_mark.is_some() => path[start..].join("."),
                _ => self.modules.spell(&path, &user.path, is_relative),
            };
        let ending = match example.and_then(|example| example.rsplit('/').next()).filter(|_| spelled.contains('/')) {
            Some(name) => {
                name.rsplit_once('.').filter(|(stem, _)| !stem.is_empty() && *stem != ".").map(|(_, ending)| ending)
            }
            None => Some(target.extension())
                .filter(|ending| self.style(&user.code).extensions.iter().any(|it| it == ending)),
        };
        match ending {
            Some(ending) if path.last() != Some(&target.stem()) => format!("{spelled}/{}.{ending}", target.stem()),
            Some(ending) => format!("{spelled}.{ending}"),
            None => spelled,
        }
    }

    /// An import of the file at `from`, with a relative module spelled for `user`.
    pub fn seen_from(&self, line: &ImportLine, from: &RelPath, user: &Side) -> ImportLine {
        let relative = line
            .bindings
            .first()
            .and_then(|first| first.module.clone())
            .filter(|it| self.modules.is_relative(line.slice(it)));
        let Some(module) = relative.filter(|_| from.parent() != user.path.parent()) else { return line.clone() };
        let old = line.slice(&module);
        let ending =
            old.rsplit_once('/').and_then(|(_, name)| name.find('.').map(|dot| &name[dot..])).filter(|it| *it != "..");
        let mut text = line.text.clone();
        text.replace_range(
            module.clone(),
            &(self.modules.spell(&self.modules.read(old, from), &user.path, true) + ending.unwrap_or("")),
        );
        ImportLine::parse(&user.code, &text).unwrap_or_else(|| line.clone())
    }

    fn export(&self, name: &str, owner: &mut Side) -> Result<(), Refusal> {
        let is_it = |&id: &DefinitionId| {
            owner.code.definitions[id].name() == name && !owner.code.definitions[id].kind.is_secondary()
        };
        if let Some(id) = owner.code.ids().filter(|&id| owner.code.definitions[id].parent.is_none()).find(is_it) {
            owner.code = exports::ensure(owner.code.clone(), id, self.style(&owner.code))?;
        }
        Ok(())
    }

    /// Has `user` import `name` from `owner`.
    pub fn link(&self, name: &str, owner: &mut Side, user: &mut Side) -> Result<(), Refusal> {
        self.export(name, owner)?;
        let form = &self.style(&user.code).import;
        let text = form.replace("{name}", name).replace("{module}", &self.spell(&owner.path, user, None));
        // The file's own imports show which quotes it uses, and whether it ends statements with a semicolon.
        let example = user.code.imports.first().map(|import| user.code.slice(&import.span));
        let text = if example.is_some_and(|example| example.contains('"')) { text.replace('\'', "\"") } else { text };
        let text =
            if example.is_some_and(|example| !example.ends_with(';')) { text.trim_end_matches(';') } else { &text };
        let line = ImportLine::parse(&user.code, text).ok_or(Refusal::Missing)?;
        user.code = adding::add(user.code.clone(), &line, true, None)?;
        Ok(())
    }

    fn binding_in<'c>(symbol: &Symbol, user: &'c Side) -> Option<(&'c Import, &'c Binding)> {
        let mut all =
            user.code.imports.iter().flat_map(|import| import.bindings.iter().map(move |binding| (import, binding)));
        all.find(|(import, binding)| {
            user.code.slice(&binding.original) == symbol.name
                && symbol.is_direct_source_of(&user.path, &user.code, import, binding)
        })
    }

    /// Mends the two files between which `symbol` has moved.
    pub fn follow(&self, symbol: &Symbol, left: &mut Side, home: &mut Side) -> Result<(), Refusal> {
        if let Some((_, binding)) = Self::binding_in(symbol, home) {
            home.code = adding::remove(home.code.clone(), &home.code, &binding.item)?;
        }
        // Where every name can be imported, a list of exports only says which are public, and that stays true.
        let style = self.style(&left.code);
        let is_listed = left.code.export_of(&symbol.name).is_some();
        let stays_listed = is_listed && style.export.is_none() && style.export_prefix.is_none();
        if is_listed && !stays_listed {
            left.code = exports::remove(left.code.clone(), &symbol.name)?;
            self.export(&symbol.name, home)?;
        }
        if stays_listed || !symbol.uses_in(&left.path, &left.code).sure.is_empty() {
            self.link(&symbol.name, home, left)?;
        }
        Ok(())
    }

    /// `user` with its import of `symbol` pointed at `home`.
    pub fn redirect(&self, symbol: &Symbol, mut user: Side, home: &mut Side) -> Result<Code, Refusal> {
        let Some((import, binding)) = Self::binding_in(symbol, &user) else { return Ok(user.code) };
        self.export(&symbol.name, home)?;
        let line = ImportLine::of(&user.code, import);
        let alone = line
            .keeping(|other| line.slice(&other.original) == symbol.name)
            .and_then(|text| ImportLine::parse(&user.code, &text));
        let is_nested =
            |line: &ImportLine, at: usize| line.text[..at].matches('{').count() > line.text[..at].matches('}').count();
        let pointed = alone.and_then(|line| {
            let module = line.bindings.first()?.module.clone().filter(|module| !is_nested(&line, module.start))?;
            let mut text = line.text.clone();
            text.replace_range(module.clone(), &self.spell(&home.path, &user, Some(line.slice(&module))));
            Some(text)
        });
        match pointed {
            Some(text) if import.bindings.len() == 1 => replace(&user.code, &import.span, &text),
            Some(text) => {
                let rest = adding::remove(user.code.clone(), &user.code, &binding.item)?;
                adding::add(rest, &ImportLine::parse(&user.code, &text).ok_or(Refusal::Missing)?, true, None)
            }
            None => {
                user.code = adding::remove(user.code.clone(), &user.code, &binding.item)?;
                self.link(&symbol.name, home, &mut user).map(|()| user.code)
            }
        }
    }
}
