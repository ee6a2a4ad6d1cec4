//! What a mention means: the declarations that its scopes, its imports or its receiver lead to.

use std::rc::Rc;

use super::meaning::{
    Context, Declared, File, Meaning, ScopeIn, Value, declared_in, original_of, without_needless_modules,
};
use super::program::Program;
use crate::syntax::contains;
use crate::syntax::names::{Expression, FILE_SCOPE, Kind, Mention, Reach, Role, ScopeId, ScopeKind, Space};

/// A chain of declarations that is longer counts as unknown.
const DEEPEST: usize = 100;

impl Program<'_> {
    /// Of the mention at that position in the file's list.
    pub fn meaning(&self, file: &Rc<File>, position: usize) -> Meaning {
        if let Some(known) = file.meanings.borrow().get(&position) {
            return known.clone();
        }
        // A name that depends on itself finds this.
        file.meanings.borrow_mut().insert(position, Meaning::Unknown);
        let meaning = self.deeper(|| self.find_meaning(file, &file.names.mentions[position]));
        match &meaning {
            Some(meaning) => file.meanings.borrow_mut().insert(position, meaning.clone()),
            None => file.meanings.borrow_mut().remove(&position),
        };
        meaning.unwrap_or(Meaning::Unknown)
    }

    pub(super) fn deeper<T>(&self, find: impl FnOnce() -> T) -> Option<T> {
        let depth = self.depth.replace(self.depth.get() + 1);
        let found = (depth < DEEPEST).then(find);
        self.depth.set(depth);
        found
    }

    fn find_meaning(&self, file: &Rc<File>, mention: &Mention) -> Meaning {
        let (name, space) = (file.code().slice(&mention.span), mention.space);
        match &mention.role {
            Role::Declares(id) => {
                let declared = Declared { file: Rc::clone(file), id: *id };
                if declared.is_local() { self.through_imports(vec![declared]) } else { self.with_namesakes(&declared) }
            }
            Role::Bare => self.bare(file, mention, name),
            Role::Member(of) => match self.value(file, of, Context::Value) {
                own if file.description().own_object.has(name) || file.description().own_module.has(name) => {
                    Meaning::Is(own)
                }
                value => self.member(&value, name, space, file),
            },
            Role::Key(of) => match self.value(file, of, Context::Value) {
                Value::Unknown => Meaning::Unknown,
                value @ Value::Types(_)
                    if let found @ Meaning::Declared(_) = self.member(&value, name, space, file) =>
                {
                    found
                }
                Value::Foreign(foreign) if !foreign.is_plain(file) => Meaning::Foreign(Value::Unknown),
                _ => self.bare(file, mention, name),
            },
            Role::Keyword(callee) => self.keyword(file, callee, name),
            Role::Label => Meaning::Foreign(Value::Unknown),
            Role::Unexplained => Meaning::Unknown,
        }
    }

    /// A name that its scope declares several times is one thing.
    fn with_namesakes(&self, declared: &Declared) -> Meaning {
        let space = match declared.get().kind {
            Kind::Function => Space::Method,
            Kind::Variable | Kind::Variant => Space::Field,
            _ => Space::Any,
        };
        let mut all = declared_in(&declared.file, declared.get().scope, declared.name(), space);
        let is_module =
            |it: &Declared| it.get().kind == Kind::Module && it.file.description().reach == Reach::ModuleTree;
        all.retain(|it| it == declared || !(is_module(it) || is_module(declared)));
        all.extend((!all.contains(declared)).then(|| declared.clone()));
        self.through_imports(all)
    }

    /// An import under the same name means what it imports.
    pub(super) fn through_imports(&self, mut all: Vec<Declared>) -> Meaning {
        if all.iter().any(|it| it.get().kind == Kind::Unexplained) {
            return Meaning::Unknown;
        }
        let imports: Vec<Declared> = all.extract_if(.., |it| original_of(it).is_some()).collect();
        let imported = imports.iter().filter_map(|it| Some(self.meaning(&it.file, original_of(it)?)));
        Meaning::any_of(imported.chain((!all.is_empty()).then_some(Meaning::Declared(all))))
    }

    pub(super) fn bare(&self, file: &Rc<File>, mention: &Mention, name: &str) -> Meaning {
        if let Some(value) = self.special_word(file, mention, name) {
            return Meaning::Is(value);
        } else if mention.space == Space::Root {
            return Meaning::Undeclared;
        }
        let (names, description, at) = (&file.names, file.description(), mention.span.start);
        let sees_members = file.code().rules().implicit_receiver;
        // Java's `size` can only be a field, and its `size()` only a method.
        let space = if sees_members && mention.space == Space::Any { Space::Field } else { mention.space };
        let mut has_left_a_body = false;
        for id in names.outwards(mention.scope) {
            let scope = &names.scopes[id];
            let is_visible = |it: &Declared| match (scope.kind, it.get().kind) {
                _ if it.get().name == mention.span => false,
                (_, Kind::TypeParameter) => true,
                (ScopeKind::Type, _) if sees_members => at >= scope.body_start,
                (ScopeKind::Type, _) => description.members_in_body && !has_left_a_body && it.get().span.end <= at,
                (ScopeKind::Function, _) if description.header_is_outside => {
                    at >= scope.body_start.max(it.get().visible_from)
                }
                _ => at >= it.get().visible_from,
            };
            let mut found = declared_in(file, id, name, space);
            found.retain(is_visible);
            if let Some(latest) = found.last().filter(|it| it.get().visible_from > 0) {
                found = vec![latest.clone()];
            }
            if !found.is_empty() {
                return self.through_imports(without_needless_modules(found, space));
            }
            let here = ScopeIn { file: Rc::clone(file), id };
            if scope.kind == ScopeKind::Type && sees_members && at >= scope.body_start {
                let inherited = self.member(&self.own_type(&here), name, space, file);
                if let Meaning::Declared(_) = inherited {
                    return inherited;
                }
            }
            if let Some(found) = self.beyond(&here, name, space, mention) {
                return found;
            } else if scope.kind == ScopeKind::Module {
                break;
            }
            has_left_a_body |= at >= scope.body_start;
        }
        self.own_package_named(file, name).map_or(Meaning::Undeclared, Meaning::Is)
    }

    /// What other files bring into the scope without naming it there.
    fn beyond(&self, here: &ScopeIn, name: &str, space: Space, mention: &Mention) -> Option<Meaning> {
        let (file, scope) = (&here.file, here.get());
        let is_outermost = matches!(scope.kind, ScopeKind::Module | ScopeKind::Package);
        let beside = match file.description().reach {
            Reach::Folder if here.id == FILE_SCOPE => {
                self.in_folder(&file.path().parent(), Some(&scope.package), name, space)
            }
            Reach::Package if is_outermost => {
                let nests = file.code().rules().packages_nest || scope.kind == ScopeKind::Package;
                let outer = scope.parent.map_or(0, |it| file.names.scopes[it].package.len() + 1);
                let lengths =
                    (if nests { outer.min(scope.package.len()) } else { scope.package.len() })..=scope.package.len();
                let mut packages =
                    lengths.rev().map(|length| self.in_package(&scope.package[..length], name, space, file));
                packages.find(|found| !found.is_empty()).unwrap_or_default()
            }
            _ => Vec::new(),
        };
        if !beside.is_empty() {
            return Some(self.through_imports(beside));
        }
        let package =
            scope.packages.iter().find_map(|spelled| self.package_if_named(file, file.code().slice(spelled), name));
        let is_in_a_wildcard = scope.wildcards.iter().any(|(statement, _)| contains(statement, &mention.span));
        package.or_else(|| if is_in_a_wildcard { None } else { self.by_wildcard(here, name, space) })
    }

    pub(super) fn by_wildcard(&self, here: &ScopeIn, name: &str, space: Space) -> Option<Meaning> {
        let in_source = |(_, source): &(_, Expression)| {
            let source = self.value(&here.file, source, Context::Type);
            self.deeper(|| self.member(&source, name, space, &here.file))
        };
        here.get().wildcards.iter().filter_map(in_source).find(|it| matches!(it, Meaning::Declared(_) | Meaning::Is(_)))
    }

    /// `this`, `super`, `crate` and the like.
    fn special_word(&self, file: &Rc<File>, mention: &Mention, name: &str) -> Option<Value> {
        let (names, description) = (&file.names, file.description());
        let around = |kind: ScopeKind, from: ScopeId| {
            let scopes =
                names.outwards(from).take_while(|&it| kind != ScopeKind::Type || !names.scopes[it].rebinds_own_object);
            scopes.map(|id| ScopeIn { file: Rc::clone(file), id }).find(|it| it.get().kind == kind)
        };
        let module = || around(ScopeKind::Module, mention.scope);
        let is_module =
            description.own_module.has(name) && (mention.space == Space::Type || !description.own_object.has(name));
        let value = if is_module {
            module().map(Value::Module)
        } else if description.parent_module.has(name) {
            module().and_then(|it| self.parent_module(&it)).map(Value::Module)
        } else if description.root_module.has(name) {
            std::iter::successors(module(), |it| self.parent_module(it)).take(DEEPEST).last().map(Value::Module)
        } else if description.own_object.has(name) {
            // Python's `self` is a parameter, so an inner class may mean that of the method around it.
            let declaring = names.outwards(mention.scope).find(|&it| names.declared_in(it, name).next().is_some());
            let is_of_a_method =
                |it: ScopeId| names.scopes[it].parent.is_some_and(|it| names.scopes[it].kind == ScopeKind::Type);
            if declaring.is_some_and(|it| !is_of_a_method(it)) {
                return None;
            }
            around(ScopeKind::Type, declaring.unwrap_or(mention.scope)).map(|it| self.own_type(&it))
        } else if description.base_object.has(name) {
            around(ScopeKind::Type, mention.scope).map(|it| Value::all_of(self.bases(&it)))
        } else {
            return None;
        };
        Some(value.unwrap_or(Value::Unknown))
    }

    /// A keyword means a parameter, or the field of a class that declares no constructor.
    fn keyword(&self, file: &Rc<File>, callee: &Expression, name: &str) -> Meaning {
        let parameter = |function: &Declared| {
            let found =
                self.body_of(function).map(|it| declared_in(&it.file, it.id, name, Space::Any)).unwrap_or_default();
            if found.is_empty() { Meaning::Unknown } else { Meaning::Declared(found) }
        };
        let of_callee = |callee: &Declared| match (callee.get().kind, self.value_of(callee, Context::Type)) {
            (Kind::Function, _) => parameter(callee),
            (Kind::Type, class) => {
                let mut names = file.code().rules().constructors.iter();
                match names.find_map(|it| {
                    Some(self.member(&class, it, Space::Any, file)).filter(|it| !it.declarations().is_empty())
                }) {
                    Some(constructors) => Meaning::any_of(constructors.declarations().iter().map(parameter)),
                    None => self.member(&class, name, Space::Any, file),
                }
            }
            _ => Meaning::Unknown,
        };
        Meaning::any_of(self.callees(file, callee).declarations().iter().map(of_callee))
    }
}
