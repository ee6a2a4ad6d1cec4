//! Adds what a node declares to its scope.

use tree_sitter::Node;

use super::description::{Addition, Form, Rule};
use super::reading::Reader;
use super::{Declaration, Expression, FILE_SCOPE, Half, Kind, Reach, Role, Scope, ScopeId, ScopeKind, Space};
use crate::syntax::Span;
use crate::syntax::route::{descendants, span_of};
use crate::words;

const DEEPEST_PATTERN: usize = 12;

/// What the names of one declaring node have in common.
#[derive(Clone, Copy)]
struct Declaring<'t> {
    kind: Kind,
    node: Node<'t>,
    scope: ScopeId,
    visible_from: usize,
    /// The value is the type that was written for it.
    is_annotated: bool,
    /// The name may have declared something else already, as a constructor's parameter that is a field too.
    may_share: bool,
}

impl Reader<'_> {
    /// The current scope, or the nearest one of that kind. A search for a function ends at a type or a module too.
    pub fn scope_within(&self, kind: Option<ScopeKind>) -> ScopeId {
        let fits = |&id: &ScopeId| match (kind, self.names.scopes[id].kind) {
            (None, _) => true,
            (Some(ScopeKind::Function), found) => found != ScopeKind::Block,
            (Some(wanted), found) => wanted == found,
        };
        self.names.outwards(self.scope).find(fits).unwrap_or(FILE_SCOPE)
    }

    pub fn declare_by(&mut self, rule: &Rule, node: Node) {
        if let Some(addition) = rule.adds {
            return self.add_to_scope(addition, rule, node);
        }
        let (Some(kind), mut scope) = (rule.kind, self.scope_within(rule.within)) else { return };
        if rule.within == Some(ScopeKind::Type) && self.names.scopes[scope].kind != ScopeKind::Type {
            return;
        }
        let names = rule.name.as_ref().map_or(vec![node], |route| route.follow_all(node));
        if kind == Kind::Import {
            return names.into_iter().for_each(|name| self.import(rule, node, name));
        }
        if rule.owner.is_some() {
            let owner = Some(self.follow(&rule.owner, node));
            self.names.scopes.push(Scope { kind: ScopeKind::Type, parent: Some(scope), owner, ..Scope::default() });
            scope = self.names.scopes.len() - 1;
        }
        let is_inferred = |it: &Node| self.tables.description.inferred_types.has(&self.text[span_of(*it, self.text)]);
        let written = rule.annotation.as_ref().and_then(|route| route.follow(node)).filter(|it| !is_inferred(it));
        let annotation = written.map(|it| self.expression(it, 0));
        if kind == Kind::Parameter && (rule.annotation.is_some() || !names.is_empty()) {
            let types = std::iter::repeat_n(annotation.clone().unwrap_or_default(), names.len().max(1));
            self.names.scopes[scope].parameters.extend(types);
        }
        let is_local = matches!(self.names.scopes[scope].kind, ScopeKind::Function | ScopeKind::Block);
        let after = rule.after.as_ref().and_then(|route| route.follow(node)).filter(|_| is_local);
        let may_share = rule.within == Some(ScopeKind::Type);
        let visible_from = after.map_or(0, |it| it.end_byte());
        let declaring = Declaring { kind, node, scope, visible_from, is_annotated: annotation.is_some(), may_share };
        let value = annotation.unwrap_or_else(|| self.by_rule(rule, node, 0));
        for (position, name) in names.iter().enumerate() {
            let is_one_of_several = names.len() > 1 && !declaring.is_annotated && kind == Kind::Variable;
            let value =
                if is_one_of_several { Expression::Nth(Box::new(value.clone()), position) } else { value.clone() };
            self.bind(*name, value, declaring, 0);
        }
    }

    fn add_to_scope(&mut self, addition: Addition, rule: &Rule, node: Node) {
        let (scope, part) = (self.scope, rule.of.as_ref().and_then(|route| route.follow(node)));
        match (addition, part) {
            (Addition::Base, _) => {
                let (base, scope) = (self.follow(&rule.of, node), self.scope_within(Some(ScopeKind::Type)));
                self.names.scopes[scope].bases.push(base);
            }
            (Addition::Wildcard, Some(part)) => {
                let source = self.by_rule(rule, node, 0);
                self.names.scopes[scope].wildcards.push((node.byte_range(), source));
                self.spell_in_full(rule, part);
            }
            (Addition::ImportedPackage, Some(part)) => {
                let spelled = self.spelling(part);
                self.names.scopes[scope].packages.push(spelled);
            }
            (Addition::OwnPackage, Some(part)) => {
                let names = words::identifiers(&self.text[span_of(part, self.text)]);
                self.names.scopes[scope].package = names.map(str::to_owned).collect();
                self.label(part);
            }
            (Addition::DefaultExport, Some(_)) => self.names.default_export = Some(self.by_rule(rule, node, 0)),
            (Addition::Outer, _) => {
                for name in rule.of.iter().flat_map(|route| route.follow_all(node)) {
                    self.outer_names.insert((scope, &self.text[span_of(name, self.text)]));
                    self.mention(name, Role::Bare, Space::Any);
                }
            }
            (_, None) => {}
        }
    }

    /// The path of an import: only labels if it spells a file, and else names that start at the root.
    fn spell_in_full(&mut self, rule: &Rule, path: Node) {
        if matches!(rule.is, Form::Module | Form::Default) {
            self.label(path);
        } else if let Some(root) = descendants(path).find(|it| self.is_name(*it)).filter(|_| rule.space.is_some()) {
            self.mention(root, Role::Bare, Space::Root);
        }
    }

    fn import(&mut self, rule: &Rule, node: Node, name: Node) {
        let original = rule.original.as_ref().and_then(|route| route.follow(node)).unwrap_or(name);
        let module = rule.module.as_ref().and_then(|route| route.follow(node));
        let value = match module {
            _ if matches!(rule.is, Form::Module | Form::Default) => self.by_rule(rule, node, 0),
            Some(module) => {
                self.mention(original, Role::Member(Expression::Module(self.spelling(module))), Space::Any);
                Expression::Name(original.start_byte())
            }
            None => self.expression(original, 0),
        };
        let id = self.add_declaration(Kind::Import, span_of(name, self.text), node, self.scope_within(rule.within));
        if value != Expression::Name(name.start_byte()) {
            self.mention(name, Role::Declares(id), Space::Any);
        } else if name == node {
            self.mention(name, Role::Bare, Space::Any);
        }
        self.names.declarations[id].value = value;
        module.into_iter().for_each(|module| self.label(module));
        self.spell_in_full(rule, rule.of.as_ref().and_then(|route| route.follow(node)).unwrap_or(original));
    }

    pub fn add_declaration(&mut self, kind: Kind, name: Span, node: Node, scope: ScopeId) -> usize {
        let (span, value) = (span_of(node, self.text), Expression::Unknown);
        self.names.declarations.push(Declaration {
            kind,
            name,
            span,
            scope,
            inner: None,
            visible_from: 0,
            annotation: None,
            value,
        });
        self.names.declarations.len() - 1
    }

    /// Declares the names in a pattern. What no rule takes for a pattern, such as `a.b` in `a.b = 1`, is left to the walk.
    fn bind(&mut self, pattern: Node, value: Expression, declaring: Declaring, depth: usize) {
        let rule = self.tables.patterns.fitting(pattern, self.text).next().filter(|_| depth < DEEPEST_PATTERN);
        let Some(rule) = rule else {
            if self.is_name(pattern) {
                self.declare(pattern, value, declaring, Half::Both);
            }
            return;
        };
        let (value, declaring) = match rule.annotation.as_ref().and_then(|route| route.follow(pattern)) {
            Some(annotation) => (self.expression(annotation, 0), Declaring { is_annotated: true, ..declaring }),
            None => (value, declaring),
        };
        let (parts, key) = (
            rule.of.as_ref().map_or(Vec::new(), |route| route.follow_all(pattern)),
            rule.name.as_ref().map_or(Some(pattern), |route| route.follow(pattern)).filter(|it| self.is_name(*it)),
        );
        let (space, inferred) = (rule.space.unwrap_or_default(), Declaring { is_annotated: false, ..declaring });
        match (rule.is, key) {
            // `const { parse } = require("./text")` is an import.
            (Form::Shorthand, Some(key)) if matches!(value, Expression::Module(_)) => {
                self.mention(key, Role::Member(value), space);
                let id = self.add_declaration(Kind::Import, span_of(key, self.text), declaring.node, declaring.scope);
                self.names.declarations[id].value = Expression::Name(key.start_byte());
            }
            (Form::Shorthand, Some(key)) => {
                self.add_mention(key, Role::Member(value), space, Half::Key);
                self.declare(key, Expression::Name(key.start_byte()), inferred, Half::Value);
            }
            (Form::Member, key) => {
                key.into_iter().for_each(|key| self.mention(key, Role::Member(value.clone()), space));
                let member = key.map_or(Expression::Unknown, |key| Expression::Name(key.start_byte()));
                parts.into_iter().for_each(|part| self.bind(part, member.clone(), inferred, depth + 1));
            }
            (form, _) => {
                for (position, part) in parts.iter().enumerate() {
                    let value = match form {
                        Form::Same => value.clone(),
                        Form::Tuple if parts.len() == 1 && !self.text[span_of(pattern, self.text)].contains(',') => {
                            value.clone()
                        }
                        Form::Tuple => Expression::Nth(Box::new(value.clone()), position),
                        Form::Element => Expression::Element(Box::new(value.clone())),
                        Form::List => Expression::ListOf(Box::new(value.clone())),
                        _ => Expression::Unknown,
                    };
                    self.bind(*part, value, declaring, depth + 1);
                }
            }
        }
    }

    fn declare(&mut self, name: Node, value: Expression, declaring: Declaring, half: Half) {
        let Declaring { kind, node, scope, visible_from, is_annotated, may_share } = declaring;
        let is_claimed = half == Half::Both && self.claimed.contains(&name.start_byte());
        if is_claimed && !may_share {
            return;
        }
        let span = span_of(name, self.text);
        let word = &self.text[span.clone()];
        let is_local = matches!(self.names.scopes[scope].kind, ScopeKind::Function | ScopeKind::Block);
        // In a pattern, `None` is compared with, and not declared.
        let is_constant = is_local && visible_from > 0 && self.tables.description.constant_pattern.matches(word);
        // In C++ a constructor reads like a method with its class's name.
        let class = self.names.scopes[scope].declaration.filter(|_| self.names.scopes[scope].kind == ScopeKind::Type);
        let is_constructor = kind == Kind::Function
            && self.tables.description.reach == Reach::Package
            && class.is_some_and(|it| &self.text[self.names.declarations[it].name.clone()] == word);
        if self.outer_names.contains(&(scope, word)) || is_constant || is_constructor {
            return self.mention(name, Role::Bare, Space::Any);
        }
        let id = self.add_declaration(kind, span, node, scope);
        let declaration = &mut self.names.declarations[id];
        declaration.visible_from = visible_from;
        if is_annotated {
            declaration.annotation = Some(value)
        } else {
            declaration.value = value
        }
        let is_shorthand = name.kind().starts_with("shorthand") && half == Half::Both;
        if is_shorthand {
            self.add_mention(name, Role::Declares(id), Space::Any, Half::Key);
            self.add_mention(name, Role::Bare, Space::Any, Half::Value);
        } else if !is_claimed {
            self.add_mention(name, Role::Declares(id), Space::Any, half);
        }
    }
}
