//! The type of an expression, as far as is needed to tell whose member follows it.

use std::rc::Rc;

use super::meaning::{Context, Declared, File, Foreign, MOST_ALTERNATIVES, Meaning, ScopeIn, Value};
use super::program::Program;
use crate::syntax::names::{Expression, FILE_SCOPE, Half, Kind, Role, ScopeKind, Space};

impl Program<'_> {
    pub(super) fn value(&self, file: &Rc<File>, expression: &Expression, context: Context) -> Value {
        self.deeper(|| self.evaluate(file, expression, context)).unwrap_or(Value::Unknown)
    }

    fn evaluate(&self, file: &Rc<File>, expression: &Expression, context: Context) -> Value {
        let value = |it: &Expression| self.value(file, it, context);
        match expression {
            Expression::Unknown => Value::Unknown,
            Expression::Literal => Value::Foreign(Foreign::default()),
            Expression::Null => Value::Null,
            Expression::Name(at) => mention_for(file, *at).map_or(Value::Unknown, |it| self.named(file, it, context)),
            Expression::Module(spelled) => self.module(file, file.code().slice(spelled)),
            Expression::DefaultOf(spelled) => match self.module(file, file.code().slice(spelled)) {
                Value::Module(module) => self.default_of(&module).unwrap_or(Value::Module(module)),
                other => other,
            },
            Expression::Anonymous(node) => {
                let scope = file.names.scope_of_node(node).map(|id| ScopeIn { file: Rc::clone(file), id });
                scope.filter(|it| it.get().kind == ScopeKind::Type).map_or(Value::Unknown, |it| Value::Types(vec![it]))
            }
            Expression::Call(callee, arguments) => self.result(file, callee, arguments),
            Expression::Instance(of) => self.value(file, of, Context::Type),
            Expression::Generic(of, _) if context == Context::Value && file.description().is_dynamic => {
                self.held(value(of), file, true)
            }
            Expression::Generic(of, arguments) => {
                let mut arguments = arguments.iter().map(|it| self.value(file, it, Context::Type));
                match self.value(file, of, Context::Type) {
                    Value::Foreign(it) if it.name() == "Union" => Value::any_of(arguments),
                    Value::Foreign(it) if file.description().transparent_types.has(it.name()) => arguments
                        .find(|it| *it != Value::Foreign(Foreign::default()))
                        .unwrap_or(Value::Foreign(Foreign::default())),
                    Value::Foreign(it) => Value::foreign(it.path, arguments.collect()),
                    other => other,
                }
            }
            Expression::ListOf(of) => Value::foreign(Vec::new(), vec![self.value(file, of, Context::Type)]),
            Expression::Element(of) => self.held(value(of), file, false),
            Expression::Index(of) => self.held(value(of), file, true),
            Expression::Union(all) => Value::any_of(all.iter().map(value)),
            Expression::Intersection(all) => Value::all_of(all.iter().map(value).collect()),
            Expression::Tuple(all) => Value::Tuple(all.iter().map(value).collect()),
            Expression::Nth(of, position) => match value(of) {
                Value::Tuple(parts) => parts.into_iter().nth(*position).unwrap_or(Value::Unknown),
                // As in Go's `user, ok := users[id]`.
                other if file.description().has_second_results && (*position == 0 || other.is_all_foreign()) => other,
                _ => Value::Unknown,
            },
            Expression::Parameter(callee, position) => {
                let of_function = |function: &Declared| {
                    let body = self.body_of(function)?;
                    Some(self.value(&body.file, body.get().parameters.get(*position)?, Context::Type))
                };
                let callees = self.callees(file, callee);
                let all =
                    Value::any_of(callees.declarations().iter().map(|it| of_function(it).unwrap_or(Value::Unknown)));
                if all == Value::Null { Value::Unknown } else { all }
            }
        }
    }

    pub(super) fn default_of(&self, module: &ScopeIn) -> Option<Value> {
        let default = module.file.names.default_export.as_ref().filter(|_| module.id == FILE_SCOPE)?;
        Some(self.value(&module.file, default, Context::Value))
    }

    fn named(&self, file: &Rc<File>, position: usize, context: Context) -> Value {
        let (mention, description) = (&file.names.mentions[position], file.description());
        let name = file.code().slice(&mention.span);
        match (self.meaning(file, position), &mention.role) {
            (Meaning::Declared(all), _) => {
                // A type that is written for a variable holds for all that is assigned to it.
                let has_annotation = |it: &&Declared| it.get().annotation.is_some() && it.get().kind != Kind::Function;
                let annotated: Vec<&Declared> = all.iter().filter(has_annotation).collect();
                let all = if annotated.is_empty() { all.iter().collect() } else { annotated };
                let values = all.iter().take(MOST_ALTERNATIVES + 1).map(|it| self.value_of(it, context));
                match all.len() {
                    _ if all.iter().all(|it| it.get().kind == Kind::Type) => Value::all_of(values.collect()),
                    count if count > MOST_ALTERNATIVES => Value::Unknown,
                    _ => Some(Value::any_of(values)).filter(|it| *it != Value::Null).unwrap_or(Value::Unknown),
                }
            }
            (Meaning::Is(value), _) => value,
            (Meaning::Unknown, _) => Value::Unknown,
            _ if context == Context::Type && description.vague_types.has(name) => Value::Unknown,
            // What a library's object holds may be the project's.
            (Meaning::Foreign(_), Role::Member(of))
                if description.is_dynamic && context == Context::Value && !matches!(of, Expression::Module(_)) =>
            {
                Value::Unknown
            }
            (Meaning::Foreign(value), _) => value,
            (Meaning::Undeclared, _) => {
                let is_known = !description.is_dynamic
                    || context == Context::Type
                    || file.code().rules().is_builtin(name) == Some(true);
                if is_known { Value::foreign(vec![name.to_owned()], Vec::new()) } else { Value::Unknown }
            }
        }
    }

    pub(super) fn value_of(&self, declared: &Declared, context: Context) -> Value {
        let (file, declaration) = (&declared.file, declared.get());
        let inner = declaration.inner.map(|id| ScopeIn { file: Rc::clone(file), id });
        let own_type = inner.clone().filter(|it| it.get().kind == ScopeKind::Type);
        match (declaration.kind, &declaration.annotation) {
            (Kind::Type | Kind::TypeParameter, _) if let Some(own) = own_type => Value::Types(vec![own]),
            (Kind::Variant, _) => {
                let holder = ScopeIn { file: Rc::clone(file), id: declaration.scope };
                Value::Types(inner.into_iter().chain([holder]).collect())
            }
            (Kind::Module, _) => inner.map_or_else(|| self.declared_module(declared), Value::Module),
            (Kind::Function | Kind::Unexplained, _) => Value::Unknown,
            (_, Some(annotation)) => self.value(file, annotation, Context::Type),
            (Kind::Alias | Kind::TypeParameter, _) => self.value(file, &declaration.value, Context::Type),
            _ => self.value(file, &declaration.value, context),
        }
    }

    /// The scope of a function's parameters.
    pub(super) fn body_of(&self, function: &Declared) -> Option<ScopeIn> {
        let id = match &function.get().value {
            Expression::Anonymous(node) => function.file.names.scope_of_node(node),
            _ => function.get().inner,
        };
        Some(ScopeIn { file: Rc::clone(&function.file), id: id? })
    }

    /// What is called, through imports under other names too.
    pub(super) fn callees(&self, file: &Rc<File>, callee: &Expression) -> Meaning {
        let Expression::Name(at) = callee else { return Meaning::Unknown };
        match mention_for(file, *at).map_or(Meaning::Unknown, |it| self.meaning(file, it)) {
            Meaning::Declared(all) if all.iter().all(|it| it.get().kind == Kind::Import) => self
                .deeper(|| Meaning::any_of(all.iter().map(|it| self.callees(&it.file, &it.get().value))))
                .unwrap_or(Meaning::Unknown),
            other => other,
        }
    }

    fn result(&self, file: &Rc<File>, callee: &Expression, arguments: &[Expression]) -> Value {
        let of_declared = |it: &Declared| match (it.get().kind, &it.get().annotation) {
            (Kind::Function | Kind::Component, Some(annotation)) => self.value(&it.file, annotation, Context::Type),
            (Kind::Type | Kind::Alias | Kind::Variant, _) => self.value_of(it, Context::Type),
            _ => Value::Unknown,
        };
        match self.callees(file, callee) {
            Meaning::Declared(all) => {
                Some(Value::any_of(self.fitting_overloads(all, arguments.len()).iter().map(of_declared)))
                    .filter(|it| *it != Value::Null)
                    .unwrap_or(Value::Unknown)
            }
            // `cls()`, `super()` and `Self(1)`.
            Meaning::Is(own @ (Value::Types(_) | Value::Foreign(_))) => own,
            meaning => self.foreign_result(
                file,
                callee,
                arguments,
                match (meaning, callee) {
                    (Meaning::Foreign(_), _) => false,
                    // The file may declare it in a way that the language's description does not cover.
                    (Meaning::Undeclared, Expression::Name(at)) => mention_for(file, *at).is_none_or(|it| {
                        !file.names.named(file.code().slice(&file.names.mentions[it].span)).is_empty()
                    }),
                    _ => true,
                },
            ),
        }
    }

    /// Those that take so many arguments, if there are such.
    fn fitting_overloads(&self, mut all: Vec<Declared>, count: usize) -> Vec<Declared> {
        let fits = |it: &Declared| {
            it.file.code().rules().has_overloads
                && self.body_of(it).is_some_and(|it| it.get().parameters.len() == count)
        };
        if all.iter().any(fits) {
            all.retain(fits);
        }
        all
    }

    /// A library that is handed nothing of the project can give nothing of it back, if the language checks types.
    fn foreign_result(
        &self,
        file: &Rc<File>,
        callee: &Expression,
        arguments: &[Expression],
        is_unknown: bool,
    ) -> Value {
        let (Expression::Name(at), description) = (callee, file.description()) else { return Value::Unknown };
        let Some(mention) = mention_for(file, *at).map(|it| &file.names.mentions[it]) else { return Value::Unknown };
        let name = file.code().slice(&mention.span);
        let receiver =
            if let Role::Member(of) = &mention.role { Some(self.value(file, of, Context::Value)) } else { None };
        let is_handed_nothing = || arguments.iter().all(|it| self.value(file, it, Context::Value).is_all_foreign());
        match receiver {
            Some(own @ Value::Types(_))
                if description.gives_itself.has(name) && description.infers_types && name.starts_with("clone") =>
            {
                own
            }
            _ if is_unknown => Value::Unknown,
            Some(Value::Foreign(it)) if !it.arguments.is_empty() && description.gives_itself.has(name) => {
                Value::Foreign(it)
            }
            Some(Value::Foreign(it)) if !it.arguments.is_empty() && description.gives_first.has(name) => {
                it.arguments[0].clone()
            }
            Some(Value::Foreign(ref it))
                if description.gives_last.has(name)
                    && let Some(last) = it.arguments.last() =>
            {
                last.clone()
            }
            _ if description.is_dynamic => Value::Unknown,
            Some(Value::Foreign(it)) if description.infers_types && mention.space != Space::Method => {
                let mut given = arguments.iter().map(|it| self.value(file, it, Context::Value));
                match file.code().rules().constructors.iter().any(|it| it == name) {
                    true if description.transparent_types.has(it.name()) => given.next().unwrap_or(Value::Unknown),
                    // `Vec::new()` holds whatever is pushed later.
                    _ if it.is_container(file) => Value::foreign(it.path, vec![Value::Unknown]),
                    true => Value::foreign(it.path, given.collect()),
                    false => Value::Unknown,
                }
            }
            None if description.infers_types => Value::Unknown,
            receiver if receiver.as_ref().is_none_or(Value::is_all_foreign) && is_handed_nothing() => {
                Value::Foreign(Foreign::default())
            }
            _ => Value::Unknown,
        }
    }

    /// What a container holds: its last type for an index, and its first for a loop.
    fn held(&self, container: Value, file: &Rc<File>, is_index: bool) -> Value {
        match container {
            Value::Foreign(mut it) if it.is_container(file) && !it.arguments.is_empty() => {
                it.arguments.swap_remove(if is_index { it.arguments.len() - 1 } else { 0 })
            }
            foreign @ Value::Foreign(_) if foreign.is_all_foreign() && !file.description().is_dynamic => {
                Value::Foreign(Foreign::default())
            }
            // As Go's `type Users []User`.
            Value::Types(ref types)
                if let [only] = &types[..]
                    && let [base @ Expression::ListOf(_)] = &only.get().bases[..] =>
            {
                self.held(self.value(&only.file, base, Context::Type), file, is_index)
            }
            Value::AnyOf(all) => Value::any_of(all.into_iter().map(|it| self.held(it, file, is_index))),
            _ => Value::Unknown,
        }
    }
}

/// Of a shorthand, the half that does not declare.
fn mention_for(file: &File, at: usize) -> Option<usize> {
    let is_given = |&it: &usize| {
        let mention = &file.names.mentions[it];
        mention.half == Half::Both || !matches!(mention.role, Role::Declares(_))
    };
    file.names.mentions_at(at).find(is_given)
}
