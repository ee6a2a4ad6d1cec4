//! One definition: its kind, name and parts, as a rule of its language finds them.

use serde::{Deserialize, Serialize};
use tree_sitter::Node;

use super::extent::{extent, group, inner_leads, outermost};
use super::language::{DefinitionRule, is_one_of};
use super::scan::span_of;
use super::signature::{self, Param};
use super::{Language, Span, lines, naming};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum DefinitionKind {
    Function,
    Method,
    Constructor,
    Macro,
    Rule,
    Class,
    Struct,
    Enum,
    Interface,
    Type,
    Namespace,
    Constant,
    Variable,
    Field,
    Property,
    Impl,
    Prototype,
}

impl DefinitionKind {
    pub fn is_callable(self) -> bool {
        matches!(self, Self::Function | Self::Method | Self::Constructor | Self::Macro)
    }

    pub fn is_container(self) -> bool {
        matches!(self, Self::Class | Self::Struct | Self::Enum | Self::Interface | Self::Impl | Self::Namespace)
    }

    pub fn is_value(self) -> bool {
        matches!(self, Self::Constant | Self::Variable | Self::Field | Self::Property)
    }

    /// It shares its name with the definition that people mean by that name.
    pub fn is_secondary(self) -> bool {
        matches!(self, Self::Impl | Self::Prototype)
    }

    pub fn label(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LeadKind {
    Comment,
    Attribute,
    Prefix,
}

/// A doc comment, decorator, attribute or `export` ahead of the definition proper.
#[derive(Clone, Debug)]
pub struct Lead {
    pub kind: LeadKind,
    /// Up to whatever comes next, so with the white space after it.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Definition {
    pub kind: DefinitionKind,
    /// The enclosing names and its own, outermost first.
    pub path: Vec<String>,
    /// `path` without namespaces.
    pub short_path: Vec<String>,
    /// The other names that it declares, as `int a, b;` does `b`.
    pub further_names: Vec<String>,
    pub params: Option<Vec<Param>>,
    /// Its header on one line, without values or comments.
    pub signature: String,
    pub parent: Option<usize>,
    /// What a grant covers.
    pub span: Span,
    /// What a ban covers: `span` and the comments that touch it.
    pub with_comments: Span,
    /// Without leads, and without the `const` and `;` of a declaration around it.
    pub bare: Span,
    /// Such a declaration, when others share it. Then `span` has no `const` either.
    pub group: Option<Span>,
    /// Commas part it from its neighbours, as in an object literal.
    pub is_list_item: bool,
    /// How deep in the syntax tree it stands. One under an `if` is deeper than its siblings.
    pub depth: usize,
    pub leads: Vec<Lead>,
    pub name_span: Span,
    pub body: Option<Span>,
    pub docstring: Option<Span>,
}

impl Definition {
    pub fn name(&self) -> &str {
        self.path.last().map_or("", String::as_str)
    }

    /// Where it starts after its leads.
    pub fn core_start(&self) -> usize {
        self.leads.last().map_or(self.span.start, |lead| lead.span.end)
    }
}

/// The definition that `node` is, if a rule of the language says so.
pub fn at(
    node: Node,
    ancestors: &[Node],
    language: &Language,
    text: &str,
    parent: Option<(usize, &Definition)>,
) -> Option<Definition> {
    let rules = &language.rules;
    let kind = node.kind();
    let (rule, (name, name_span)) = rules.definitions.iter().filter(|rule| rule.node == kind).find_map(|rule| {
        rule.condition.as_ref().map_or(Some(node), |route| route.follow(node))?;
        Some((rule, name_of(node, rule, text)?))
    })?;
    let mut own = if rules.free_form_names { vec![lines::one_line(&name)] } else { naming::segments(&name) };
    if let Some(owner) = rule.owner.as_ref().and_then(|route| route.follow(node)) {
        own.insert(0, text[span_of(owner, text)].to_owned());
    }
    if own.is_empty() {
        return None;
    }
    let (outer, ancestors) = outermost(node, ancestors, language);
    let (span, with_comments, mut leads) = extent(outer, ancestors, rule, language, text);
    leads.extend(inner_leads(outer, node, language, text));
    let core_start = leads.last().map_or(span.start, |lead| lead.span.end);
    let body = rule.body.follow(node);
    let params = rule.params.follow(node);
    let enclosing = parent.map(|(_, parent)| parent);
    let is_member =
        own.len() > 1 || enclosing.is_some_and(|p| p.kind.is_container() && p.kind != DefinitionKind::Namespace);
    let (path, short_path) = enclosing.map_or_else(Default::default, |parent| {
        let own_part = usize::from(parent.kind == DefinitionKind::Namespace);
        (parent.path.clone(), parent.short_path[..parent.short_path.len() - own_part].to_vec())
    });
    Some(Definition {
        kind: match rule.kind {
            DefinitionKind::Function if is_member => DefinitionKind::Method,
            DefinitionKind::Variable if !name.chars().any(char::is_lowercase) => DefinitionKind::Constant,
            kind => kind,
        },
        path: [path, own.clone()].concat(),
        short_path: [short_path, own].concat(),
        further_names: further_names(node, rule, &name_span, text),
        params: params.map(|list| signature::params(list, rule.param.as_deref(), text)),
        signature: signature::header(outer, core_start, body, language, text),
        parent: parent.map(|(id, _)| id),
        body: body.map(|body| span_of(body, text)).map(|body| body.start.min(span.end)..body.end.min(span.end)),
        docstring: rules.docstring.as_ref().and_then(|route| route.follow(node)).map(|string| span_of(string, text)),
        bare: span_of(node, text).start.max(core_start)..span_of(node, text).end.min(span.end),
        group: group(ancestors, language, text),
        is_list_item: ancestors.last().is_some_and(|holder| is_one_of(*holder, &rules.lists)),
        depth: ancestors.len(),
        span,
        with_comments,
        leads,
        name_span,
    })
}

fn further_names(node: Node, rule: &DefinitionRule, first: &Span, text: &str) -> Vec<String> {
    let declared = if rule.kind.is_value() { rule.name.follow_all(node) } else { Vec::new() };
    let others = declared.into_iter().map(|name| span_of(name, text)).filter(|span| span != first);
    others.filter_map(|span| naming::segments(&text[span]).pop()).collect()
}

fn name_of(node: Node, rule: &DefinitionRule, text: &str) -> Option<(String, Span)> {
    let start = span_of(node, text).start;
    if let Some(name) = &rule.called {
        return Some((name.clone(), start..start));
    }
    let span = match rule.named_by_header {
        true => lines::trimmed(text, start..span_of(rule.body.follow(node)?, text).start.max(start)),
        false => span_of(rule.name.follow(node)?, text),
    };
    let name = text[span.clone()].trim_matches(['"', '\'', '`']);
    (!name.is_empty()).then(|| (format!("{}{name}", rule.name_prefix), span))
}
