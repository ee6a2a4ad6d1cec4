//! From a syntax node to an `Expression`.

use tree_sitter::Node;

use super::description::{Form, Rule};
use super::reading::Reader;
use super::{Expression, ScopeKind};
use crate::syntax::Span;
use crate::syntax::route::{Route, is_comment, span_of};

/// What is nested deeper counts as unknown. A chain of calls is not nested, since each link points at a mention.
const DEEPEST: usize = 12;
const MOST_PARTS: usize = 16;

impl Reader<'_> {
    pub fn follow(&self, route: &Option<Route>, node: Node) -> Expression {
        self.follow_at(route, node, 0)
    }

    pub fn follow_all(&self, route: &Option<Route>, node: Node) -> Vec<Expression> {
        self.follow_all_at(route, node, 0)
    }

    fn follow_at(&self, route: &Option<Route>, node: Node, depth: usize) -> Expression {
        route.as_ref().and_then(|it| it.follow(node)).map_or(Expression::Unknown, |it| self.expression(it, depth + 1))
    }

    fn follow_all_at(&self, route: &Option<Route>, node: Node, depth: usize) -> Vec<Expression> {
        match route.as_ref().map_or(Vec::new(), |it| it.follow_all(node)) {
            parts if parts.len() > MOST_PARTS => vec![Expression::Unknown],
            parts => parts.into_iter().map(|it| self.expression(it, depth + 1)).collect(),
        }
    }

    pub fn expression(&self, node: Node, depth: usize) -> Expression {
        if depth > DEEPEST {
            Expression::Unknown
        } else if self.is_name(node) {
            Expression::Name(node.start_byte())
        } else if let Some(rule) = self.tables.expressions.fitting(node, self.text).next() {
            self.by_rule(rule, node, depth)
        } else if self.tables.scopes.fitting(node, self.text).next().is_some() {
            Expression::Anonymous(node.byte_range())
        } else if self.tables.description.strings.has(node.kind()) {
            Expression::Literal
        } else {
            Expression::Unknown
        }
    }

    /// The type that the place of `node` gives it.
    pub fn expected(&self, node: Node, depth: usize) -> Expression {
        let Some(parent) = node.parent().filter(|_| depth <= DEEPEST) else { return Expression::Unknown };
        let Some(rule) = self.tables.expected.fitting(parent, self.text).next() else { return Expression::Unknown };
        match rule.is {
            Form::Argument => {
                let earlier = std::iter::successors(node.prev_named_sibling(), Node::prev_named_sibling);
                let position = earlier.filter(|it| !is_comment(*it)).take(MOST_PARTS).count();
                Expression::Parameter(Box::new(self.follow_at(&rule.of, parent, depth)), position)
            }
            Form::Returned => self.names.scopes[self.scope_within(Some(ScopeKind::Function))].returns.clone(),
            Form::Expected => self.expected(parent, depth + 1),
            Form::Element => Expression::Element(Box::new(self.expected(parent, depth + 1))),
            _ => self.by_rule(rule, parent, depth),
        }
    }

    pub fn by_rule(&self, rule: &Rule, node: Node, depth: usize) -> Expression {
        let of = || Box::new(self.follow_at(&rule.of, node, depth));
        let spelled = || rule.of.as_ref().and_then(|route| route.follow(node)).map(|it| self.spelling(it));
        match rule.is {
            Form::Same => *of(),
            Form::Literal => Expression::Literal,
            Form::Null => Expression::Null,
            Form::Use | Form::Member | Form::Key => match rule.name.as_ref().and_then(|route| route.follow(node)) {
                Some(name) if rule.with.is_some() => Expression::Call(
                    Box::new(self.expression(name, depth + 1)),
                    self.follow_all_at(&rule.with, node, depth),
                ),
                Some(name) => self.expression(name, depth + 1),
                None => Expression::Unknown,
            },
            Form::Module => spelled().map_or(Expression::Unknown, Expression::Module),
            Form::Default => spelled().map_or(Expression::Unknown, Expression::DefaultOf),
            Form::Call => Expression::Call(of(), self.follow_all_at(&rule.with, node, depth)),
            Form::Instance => Expression::Instance(of()),
            Form::Generic => Expression::Generic(of(), self.follow_all_at(&rule.with, node, depth)),
            Form::List => Expression::ListOf(of()),
            Form::Element => Expression::Element(of()),
            Form::Index => Expression::Index(of()),
            Form::Entry => Expression::Tuple(vec![Expression::Unknown, Expression::Index(of())]),
            Form::Union => Expression::Union(self.follow_all_at(&rule.of, node, depth)),
            Form::Intersection => Expression::Intersection(self.follow_all_at(&rule.of, node, depth)),
            Form::Tuple => match self.follow_all_at(&rule.of, node, depth) {
                parts if parts.len() == 1 => parts.into_iter().next().unwrap_or_default(),
                parts => Expression::Tuple(parts),
            },
            _ => Expression::Unknown,
        }
    }

    /// The name of a module, without its quotes.
    pub fn spelling(&self, node: Node) -> Span {
        let span = span_of(node, self.text);
        let inside = self.text[span.clone()].trim_matches(['"', '\'', '`']);
        let start = span.start + (inside.as_ptr().addr() - self.text[span].as_ptr().addr());
        start..start + inside.len()
    }
}
