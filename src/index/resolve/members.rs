//! Finds the member of a type, a module or a package.

use std::rc::Rc;

use super::meaning::{
    Context, Declared, File, Foreign, Meaning, ScopeIn, Value, declared_in, is_in_space, without_needless_modules,
};
use super::program::Program;
use crate::project::RelPath;
use crate::syntax::names::{FILE_SCOPE, Kind, Reach, ScopeKind, Space};

const MOST_ANCESTORS: usize = 64;

/// What a search through a type and its bases has met.
#[derive(Default)]
pub(super) struct Ancestry {
    pub types: Vec<ScopeIn>,
    /// The bases that are not the project's, or not known.
    pub others: Vec<Value>,
}

impl Program<'_> {
    /// `user` is the file that asks.
    pub(super) fn member(&self, of: &Value, name: &str, space: Space, user: &Rc<File>) -> Meaning {
        let description = user.description();
        match of {
            Value::Unknown | Value::Null => Meaning::Unknown,
            Value::Tuple(_) => Meaning::Foreign(Value::Unknown),
            Value::AnyOf(all) => Meaning::any_of(
                all.iter()
                    .filter(|it| description.is_dynamic || **it != Value::Foreign(Foreign::default()))
                    .map(|it| self.member(it, name, space, user)),
            ),
            Value::Foreign(foreign) => {
                let is_package = description.reach == Reach::Package && !foreign.path.is_empty();
                let found = if is_package { self.in_package(&foreign.path, name, space, user) } else { Vec::new() };
                if !found.is_empty() {
                    self.through_imports(found)
                } else if of.is_all_foreign() {
                    Meaning::Foreign(Value::foreign([&foreign.path[..], &[name.to_owned()]].concat(), Vec::new()))
                } else if description.dereferences && !foreign.is_container(user) && self.may_pass_on(of, name, space) {
                    Meaning::Unknown
                } else {
                    Meaning::Foreign(Value::Unknown)
                }
            }
            Value::Folder(folder) if description.reach == Reach::Folder => {
                self.through_imports(self.in_folder(folder, None, name, space))
            }
            // A folder without a package mark gives way to a library of its name.
            Value::Folder(folder) => self
                .module_in(folder, name, user)
                .map_or(Meaning::Foreign(Value::foreign(vec![name.to_owned()], Vec::new())), Meaning::Is),
            Value::Module(module) => self.of_module(module, name, space),
            Value::Types(types) => {
                let mut met = Ancestry::default();
                let found: Vec<Declared> =
                    types.iter().flat_map(|it| self.of_type(it, name, space, &mut met)).collect();
                let is_foreign =
                    |it: &Value| matches!(it, Value::Foreign(_)) && (it.is_all_foreign() || !description.dereferences);
                if !found.is_empty() {
                    self.through_imports(found)
                } else if !description.is_dynamic
                    && !description.dereferences
                    && !met.others.is_empty()
                    && met.others.iter().all(is_foreign)
                {
                    Meaning::Foreign(Value::Unknown)
                } else {
                    Meaning::Unknown
                }
            }
        }
    }

    /// A library's wrapper may offer the members of what it wraps.
    fn may_pass_on(&self, wrapped: &Value, name: &str, space: Space) -> bool {
        match wrapped {
            Value::Null => false,
            Value::Foreign(Foreign { arguments: parts, .. }) | Value::Tuple(parts) | Value::AnyOf(parts) => {
                parts.iter().any(|it| self.may_pass_on(it, name, space))
            }
            Value::Types(types) => {
                types.iter().any(|it| !self.of_type(it, name, space, &mut Ancestry::default()).is_empty())
            }
            _ => true,
        }
    }

    fn of_module(&self, module: &ScopeIn, name: &str, space: Space) -> Meaning {
        let file = &module.file;
        // `module.exports = { ... }` is all that such a file offers.
        let exports = self.default_of(module).filter(|_| file.code().text.contains("module.exports"));
        if let Some(found @ Meaning::Declared(_)) = exports.map(|it| self.member(&it, name, space, file)) {
            return found;
        }
        let own = without_needless_modules(declared_in(file, module.id, name, space), space);
        let found =
            if own.is_empty() { self.by_wildcard(module, name, space) } else { Some(self.through_imports(own)) };
        let is_package = file
            .code()
            .rules()
            .modules
            .as_ref()
            .is_some_and(|it| it.package_mark.as_deref() == Some(file.path().file_name()));
        match found {
            None | Some(Meaning::Unknown) if is_package => {
                self.module_in(&file.path().parent(), name, file).map_or(Meaning::Unknown, Meaning::Is)
            }
            found => found.unwrap_or(Meaning::Unknown),
        }
    }

    /// The type's own members of that name, or else those of its bases.
    pub(super) fn of_type(&self, of: &ScopeIn, name: &str, space: Space, met: &mut Ancestry) -> Vec<Declared> {
        if met.types.contains(of) || met.types.len() > MOST_ANCESTORS {
            return Vec::new();
        }
        met.types.push(of.clone());
        let parts = self.parts(of);
        let in_part = |part: &ScopeIn| declared_in(&part.file, part.id, name, space);
        let mut own: Vec<Declared> =
            parts.iter().flat_map(in_part).filter(|it| it.get().kind != Kind::TypeParameter).collect();
        // In Rust a type's own method comes before a trait's.
        let is_for_a_trait = |it: &Declared| it.scope().owner.is_some() && !it.scope().bases.is_empty();
        if !own.iter().all(is_for_a_trait) {
            own.retain(|it| !is_for_a_trait(it));
        }
        if own.is_empty() { self.inherited(&parts, name, space, met) } else { own }
    }

    pub(super) fn inherited(&self, parts: &[ScopeIn], name: &str, space: Space, met: &mut Ancestry) -> Vec<Declared> {
        let (mut found, mut bases): (_, Vec<Value>) =
            (Vec::new(), parts.iter().flat_map(|part| self.bases(part)).collect());
        while let Some(base) = bases.pop() {
            match base {
                Value::Types(types) => found.extend(types.iter().flat_map(|it| self.of_type(it, name, space, met))),
                Value::AnyOf(all) => bases.extend(all),
                other => met.others.push(other),
            }
        }
        found
    }

    pub(super) fn bases(&self, of: &ScopeIn) -> Vec<Value> {
        let context = if of.get().is_literal { Context::Value } else { Context::Type };
        of.get().bases.iter().map(|base| self.value(&of.file, base, context)).collect()
    }

    /// The type that `this` has in the scope.
    pub(super) fn own_type(&self, scope: &ScopeIn) -> Value {
        scope
            .get()
            .owner
            .as_ref()
            .map_or_else(|| Value::Types(vec![scope.clone()]), |it| self.value(&scope.file, it, Context::Type))
    }

    /// The type, and the scopes elsewhere that add members to it.
    pub(super) fn parts(&self, of: &ScopeIn) -> Vec<ScopeIn> {
        let (key, reach) = ((of.file.path().clone(), of.id), of.file.description().reach);
        let Some(declared) = of.declared().filter(|it| it.get().kind == Kind::Type && reach != Reach::Files) else {
            return vec![of.clone()];
        };
        if let Some(known) = self.extensions.borrow().get(&key) {
            return known.clone();
        }
        self.extensions.borrow_mut().insert(key.clone(), vec![of.clone()]);
        let mut parts = vec![of.clone()];
        if reach == Reach::Package {
            // C#'s partial classes.
            let package = &declared.scope().package;
            let is_partial = crate::words::mentions(&declared.header(), "partial");
            let namesakes =
                if is_partial { self.in_package(package, declared.name(), Space::Type, &of.file) } else { Vec::new() };
            let others = namesakes.into_iter().filter(|it| *it != declared);
            parts.extend(others.filter_map(|it| Some(ScopeIn { id: it.get().inner?, file: it.file })));
        } else {
            let is_near = |path: &RelPath, text: &str| match reach {
                Reach::Folder => path.parent() == of.file.path().parent(),
                _ => text.contains("impl"),
            };
            for file in self.holding(declared.name(), is_near) {
                let scopes = (0..file.names.scopes.len()).map(|id| ScopeIn { file: Rc::clone(&file), id });
                let extends_it = |it: &ScopeIn| matches!(self.own_type(it), Value::Types(types) if types.contains(of));
                parts.extend(scopes.filter(|it| it.get().owner.is_some()).filter(extends_it));
            }
        }
        self.extensions.borrow_mut().insert(key, parts.clone());
        parts
    }

    /// Go's: the files of one folder. Without a `package`, those that other folders can import.
    pub(super) fn in_folder(
        &self,
        folder: &RelPath,
        package: Option<&[String]>,
        name: &str,
        space: Space,
    ) -> Vec<Declared> {
        let is_of_it = |file: &Rc<File>| {
            let own = &file.names.scopes[FILE_SCOPE].package;
            package.map_or(own.iter().all(|it| !it.ends_with("_test")), |it| it == own)
        };
        let files = self.holding(name, |path, _| path.parent() == *folder);
        let all = files
            .iter()
            .filter(|it| !it.names.scopes.is_empty() && is_of_it(it))
            .flat_map(|file| declared_in(file, FILE_SCOPE, name, space));
        all.filter(|it| it.get().kind != Kind::Import).collect()
    }

    pub(super) fn in_package(&self, package: &[String], name: &str, space: Space, user: &Rc<File>) -> Vec<Declared> {
        let is_of_it = |it: &Declared| {
            let is_shared = || {
                Rc::ptr_eq(&it.file, user)
                    || !it.file.description().file_private_mark.matches(&it.header())
                    || it.file.path().extension().starts_with('h')
            };
            matches!(it.scope().kind, ScopeKind::Module | ScopeKind::Package)
                && it.scope().package == package
                && !matches!(it.get().kind, Kind::Import | Kind::Unexplained)
                && is_in_space(it, space)
                && is_shared()
        };
        let files = self.declaring(name, |_| true);
        let all = files
            .iter()
            .flat_map(|file| file.names.named(name).iter().map(|&id| Declared { file: Rc::clone(file), id }));
        all.filter(is_of_it).collect()
    }
}
