//! From the spelling of a module to its file or folder.

use std::collections::HashMap;
use std::rc::Rc;

use super::meaning::{Declared, File, Foreign, Meaning, ScopeIn, Value};
use super::program::Program;
use crate::project::RelPath;
use crate::syntax::Modules;
use crate::syntax::names::{FILE_SCOPE, Kind, Reach, ScopeKind};
use crate::words;

fn foreign(spelled: &str) -> Value {
    Value::Foreign(Foreign { path: words::identifiers(spelled).map(str::to_owned).collect(), arguments: Vec::new() })
}

impl Program<'_> {
    pub fn module(&self, user: &Rc<File>, spelled: &str) -> Value {
        let Some(modules) = &user.code().rules().modules else {
            return self.in_own_package(user, spelled).map_or_else(|| foreign(spelled), Value::Folder);
        };
        let path = modules.read(spelled, user.path());
        if modules.is_relative(spelled) {
            return self.module_at(modules, &path, spelled).unwrap_or(Value::Unknown);
        } else if modules.package_mark.is_some() {
            return self.below_a_root(modules, user, &path).unwrap_or_else(|| foreign(spelled));
        }
        // A bare name may be a library's, or stand for a folder by a setting that only the build knows.
        let package: Vec<&str> = spelled.split('/').take(if spelled.starts_with('@') { 2 } else { 1 }).collect();
        let (package, manifests) = (package.join("/"), self.manifests(user));
        let is_own = self.in_own_package(user, spelled).is_some();
        let is_listed =
            |(path, text): &(RelPath, String)| path.stem() == "package" && text.contains(&format!("\"{package}\":"));
        let is_alias =
            |(path, text): &(RelPath, String)| path.stem() != "package" && text.contains(&format!("\"{package}"));
        let ends_so: Vec<&RelPath> = self.ending_in(modules, &path).collect();
        match ends_so[..] {
            _ if is_own => Value::Unknown,
            _ if spelled.starts_with("node:") || manifests.iter().any(is_listed) => foreign(spelled),
            [only] if !spelled.starts_with(char::is_alphabetic) => self.as_module(only).unwrap_or(Value::Unknown),
            [] if spelled.starts_with(char::is_alphabetic) && !manifests.iter().any(is_alias) => foreign(spelled),
            _ => Value::Unknown,
        }
    }

    /// Python looks for a module from the top of each folder that is no package itself.
    fn below_a_root(&self, modules: &Modules, user: &Rc<File>, path: &[&str]) -> Option<Value> {
        let root_of = |file: &RelPath| {
            let names = modules.path_of(file);
            RelPath::parse(&names[..names.len() - path.len()].join("/")).unwrap_or_default()
        };
        let is_package =
            |folder: &RelPath| modules.package_mark.iter().any(|mark| self.file(&folder.join(mark)).is_some());
        let mut found: Vec<&RelPath> = self.ending_in(modules, path).filter(|it| !is_package(&root_of(it))).collect();
        found.sort_by_key(|it| it.extension().len());
        found.dedup_by_key(|it| root_of(it));
        if found.len() > 1 {
            found.retain(|it| root_of(it) == user.path().parent() || root_of(it).is_root());
            return Some(if let [only] = found[..] { self.as_module(only)? } else { Value::Unknown });
        }
        let folder = || {
            let ending = format!("/{}/", path.join("/"));
            let inside = self.paths().find_map(|it| {
                Some(format!("/{it}").find(&ending).map(|at| format!("/{it}")[1..at + ending.len()].to_owned()))?
            });
            RelPath::parse(&inside?)
                .filter(|it| !it.folders().nth(path.len() - 1).is_some_and(|root| is_package(&root)))
        };
        found.first().map_or_else(|| folder().map(Value::Folder), |only| self.as_module(only))
    }

    fn as_module(&self, path: &RelPath) -> Option<Value> {
        self.file(path)
            .filter(|it| !it.names.scopes.is_empty())
            .map(|file| Value::Module(ScopeIn { file, id: FILE_SCOPE }))
    }

    fn ending_in<'a>(&'a self, modules: &'a Modules, path: &'a [&str]) -> impl Iterator<Item = &'a RelPath> {
        let by_last_name = self.by_last_name.get_or_init(|| {
            let mut all: HashMap<String, Vec<RelPath>> = HashMap::new();
            for file in self.paths() {
                all.entry(names_of(modules, file).last().copied().unwrap_or("").to_owned())
                    .or_default()
                    .push(file.clone());
            }
            all
        });
        by_last_name
            .get(path.last().copied().unwrap_or(""))
            .into_iter()
            .flatten()
            .filter(move |it| names_of(modules, it).ends_with(path))
    }

    /// Of `text.ts` and `text.test.ts`, or `text.py` and `text.pyi`, the one that `spelled` names best.
    fn module_at(&self, modules: &Modules, path: &[&str], spelled: &str) -> Option<Value> {
        let written = spelled.rsplit('/').next().unwrap_or("");
        let fit = |it: &&RelPath| {
            let is_so_named = it.file_name() == written
                || it.stem() == written
                || written.rsplit_once('.').is_some_and(|(stem, _)| stem == it.stem());
            (!is_so_named, it.as_str().len())
        };
        let best = self.ending_in(modules, path).filter(|it| names_of(modules, it).len() == path.len()).min_by_key(fit);
        let folder =
            || RelPath::parse(&path.join("/")).filter(|folder| self.paths().any(|it| it.below(folder).is_some()));
        best.map_or_else(
            || folder().filter(|_| modules.package_mark.is_some()).map(Value::Folder),
            |it| self.as_module(it),
        )
    }

    pub(super) fn module_in(&self, folder: &RelPath, name: &str, user: &File) -> Option<Value> {
        let path = folder.join(name);
        self.module_at(user.code().rules().modules.as_ref()?, &path.as_str().split('/').collect::<Vec<_>>(), name)
    }

    fn manifests(&self, user: &File) -> &[(RelPath, String)] {
        let pattern = &user.description().manifests;
        let read = || {
            self.index
                .skim(|path| pattern.matches(path.file_name()), |path, text| Some((path.clone(), text.to_owned())))
        };
        self.manifests.get_or_init(read)
    }

    /// The folder that `spelled` means, if it starts with the name that a manifest of the project gives its package.
    fn in_own_package(&self, user: &File, spelled: &str) -> Option<RelPath> {
        let spelled = spelled.replace('-', "_");
        let mut found: Vec<(usize, RelPath)> = Vec::new();
        for (path, text) in self.manifests(user) {
            for name in user.description().package_name.all(text).filter_map(|it| it.get(1)) {
                let rest = spelled
                    .strip_prefix(&name.as_str().replace('-', "_"))
                    .filter(|it| it.is_empty() || it.starts_with('/'));
                found.extend(rest.map(|rest| (rest.len(), path.parent())));
            }
        }
        let (rest, root) = found.into_iter().min()?;
        let wanted = RelPath::parse(&format!("./{root}{}", &spelled[spelled.len() - rest..]))?;
        let is_it = |folder: &RelPath| folder.as_str().replace('-', "_") == wanted.as_str().replace('-', "_");
        Some(self.paths().map(RelPath::parent).find(is_it).unwrap_or(wanted))
    }

    /// Go's `import "example.org/shop"`, if the package that it spells calls itself `name`.
    pub(super) fn package_if_named(&self, user: &Rc<File>, spelled: &str, name: &str) -> Option<Meaning> {
        let Some(folder) = self.in_own_package(user, spelled) else {
            return spelled
                .rsplit('/')
                .take(2)
                .any(|it| words::mentions(it, name))
                .then(|| Meaning::Foreign(foreign(name)));
        };
        let files =
            self.holding(name, |path, text| path.parent() == folder && text.contains(&format!("package {name}")));
        let is_so_named = |file: &Rc<File>| file.names.scopes.first().is_some_and(|it| it.package == [name]);
        files.iter().any(is_so_named).then_some(Meaning::Is(Value::Folder(folder)))
    }

    /// The root module of one of the project's crates.
    pub(super) fn own_package_named(&self, user: &File, name: &str) -> Option<Value> {
        let folder = (user.description().reach == Reach::ModuleTree).then(|| self.in_own_package(user, name))??;
        Some(self.as_module(&folder.join("src/lib.rs")).unwrap_or(Value::Unknown))
    }

    /// The file of Rust's `mod text;`.
    pub(super) fn declared_module(&self, declared: &Declared) -> Value {
        let (file, names) = (&declared.file, &declared.file.names);
        let Some(modules) = file.code().rules().modules.as_ref().filter(|_| !declared.header().contains("path")) else {
            return Value::Unknown;
        };
        let inline = names.outwards(declared.get().scope).filter_map(|it| names.scopes[it].declaration);
        let mut below: Vec<&str> = inline.map(|id| file.code().slice(&names.declarations[id].name)).collect();
        below.reverse();
        below.push(declared.name());
        // A crate's root file, whatever its name, has its modules beside it.
        let folder = file.path().parent();
        let starts = [modules.path_of(file.path()), folder.as_str().split('/').filter(|it| !it.is_empty()).collect()];
        starts
            .iter()
            .find_map(|start| self.module_at(modules, &[&start[..], &below].concat(), declared.name()))
            .unwrap_or(Value::Unknown)
    }

    pub fn parent_module(&self, module: &ScopeIn) -> Option<ScopeIn> {
        let (file, names) = (&module.file, &module.file.names);
        if let Some(id) = names.outwards(module.id).skip(1).find(|&it| names.scopes[it].kind == ScopeKind::Module) {
            return Some(ScopeIn { file: Rc::clone(file), id });
        }
        let name = *file.code().rules().modules.as_ref()?.path_of(file.path()).last()?;
        let statement = format!("mod {name};");
        let mut parents = self.holding(name, |path, text| path != file.path() && text.contains(&statement));
        parents.sort_by_key(|it| it.path().stem() != "lib");
        let declarations = parents
            .iter()
            .flat_map(|file| file.names.named(name).iter().map(|&id| Declared { file: Rc::clone(file), id }));
        let mut own = declarations.filter(|it| it.get().kind == Kind::Module && it.get().inner.is_none());
        own.find(|it| self.declared_module(it) == Value::Module(module.clone()))
            .map(|it| ScopeIn { id: it.get().scope, file: it.file })
    }
}

/// As an import spells them: `Button.test.tsx` and `Button.vue` are both `Button`.
fn names_of<'p>(modules: &Modules, file: &'p RelPath) -> Vec<&'p str> {
    modules
        .path_of(file)
        .into_iter()
        .filter_map(|name| name.split('.').next())
        .filter(|name| !name.is_empty())
        .collect()
}
