//! One definition: its name, and exactly which bytes belong to it.

use serde::{Deserialize, Serialize};
use tree_sitter::Node;

use super::language::{DefinitionRule, is_one_of};
use super::route::is_comment;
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
    pub params: Option<Vec<Param>>,
    /// Its header on one line, without values or comments.
    pub signature: String,
    pub parent: Option<usize>,
    /// What a grant covers.
    pub span: Span,
    /// What a ban covers: `span` and the comments that touch it.
    pub with_comments: Span,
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
    let outer = outermost(node, ancestors, language);
    let (span, with_comments, mut leads) = extent(outer, rule, language, text);
    leads.extend(inner_leads(outer, language, text));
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
        params: params.map(|list| signature::params(list, rule.param.as_deref(), text)),
        signature: signature::header(outer, core_start, body, language, text),
        parent: parent.map(|(id, _)| id),
        body: body.map(|body| span_of(body, text)).map(|body| body.start.min(span.end)..body.end.min(span.end)),
        docstring: rules.docstring.as_ref().and_then(|route| route.follow(node)).map(|string| span_of(string, text)),
        span,
        with_comments,
        leads,
        name_span,
    })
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

/// Climbs to `export`, a decorated definition or a template, as long as that holds nothing else.
fn outermost<'t>(mut node: Node<'t>, ancestors: &[Node<'t>], language: &Language) -> Node<'t> {
    for &parent in ancestors.iter().rev().take_while(|parent| is_one_of(**parent, &language.rules.wrappers)) {
        if parent.named_children(&mut parent.walk()).filter(|child| child.kind() == node.kind()).nth(1).is_some() {
            break;
        }
        node = parent;
    }
    node
}

/// The span, the span with the comments that touch it, and the leads that stand before the node.
fn extent(outer: Node, rule: &DefinitionRule, language: &Language, text: &str) -> (Span, Span, Vec<Lead>) {
    let whole = span_of(outer, text);
    let mut end = whole.start.max(last_token_end(outer, text));
    if let Some(semicolon) = outer.next_sibling().filter(|next| next.kind() == ";" && !next.is_missing())
        && text[end..semicolon.start_byte().max(end)].chars().all(|c| c == ' ')
    {
        end = semicolon.end_byte();
    }
    let rest_of_line = text[end..lines::end(text, end)].trim();
    let has_remark = ["//", "#", "--"].iter().any(|mark| rest_of_line.trim_start_matches([',', ' ']).starts_with(mark))
        || (rest_of_line.starts_with("/*") && rest_of_line.find("*/") == Some(rest_of_line.len() - 2));
    let remark_end = if has_remark && !language.rules.free_form_names { lines::end(text, end) } else { end };
    if language.is_offside() && !rule.kind.is_value() {
        end = remark_end;
    }
    let mut leads = leads_before(outer, language, text);
    let comments_start = leads.first().map_or(whole.start, |lead| lead.span.start);
    if language.rules.docstring.is_some() {
        leads.retain(|lead| lead.kind != LeadKind::Comment);
    }
    let start = leads.first().map_or(whole.start, |lead| lead.span.start);
    (start..end, comments_start..whole.end.max(remark_end), leads)
}

/// Grammars without closing brackets put the comments that follow a body inside it.
fn last_token_end(mut node: Node, text: &str) -> usize {
    while let Some(last) =
        node.children(&mut node.walk()).filter(|child| !is_comment(*child) && !span_of(*child, text).is_empty()).last()
    {
        let is_followed_by_comment = std::iter::successors(last.next_sibling(), Node::next_sibling).any(is_comment);
        if !is_followed_by_comment && span_of(last, text).end < span_of(node, text).end {
            break;
        }
        node = last;
    }
    span_of(node, text).end
}

/// Some grammars open a block only at its first statement, which leaves that statement's comment outside.
fn before(node: Node<'_>) -> Option<Node<'_>> {
    node.prev_sibling().or_else(|| node.parent()?.prev_sibling())
}

fn leads_before(outer: Node, language: &Language, text: &str) -> Vec<Lead> {
    let mut leads = Vec::new();
    let mut start = span_of(outer, text).start;
    for previous in std::iter::successors(before(outer), |node| before(*node)) {
        let span = span_of(previous, text);
        let Some(gap) = text.get(span.end..start) else { break };
        let kind = match () {
            () if language.rules.preamble.iter().any(|pattern| pattern.matches(previous, text)) => break,
            () if is_one_of(previous, &language.rules.attributes) => LeadKind::Attribute,
            () if is_comment(previous)
                && gap.matches('\n').count() < 2
                && lines::begins_line(text, span.start)
                && !text[span.clone()].starts_with("#!") =>
            {
                LeadKind::Comment
            }
            // A remark after an attribute belongs to that attribute.
            () if is_comment(previous)
                && before(previous).is_some_and(|n| is_one_of(n, &language.rules.attributes)) =>
            {
                LeadKind::Comment
            }
            () => break,
        };
        if !gap.trim().is_empty() {
            break;
        }
        leads.push(Lead { kind, span: span.start..start });
        start = span.start;
    }
    leads.reverse();
    leads
}

/// The leads that the grammar puts inside the node.
fn inner_leads(outer: Node, language: &Language, text: &str) -> Vec<Lead> {
    let (rules, whole) = (&language.rules, span_of(outer, text));
    let mut leads = Vec::new();
    let mut at = whole.start;
    for node in super::route::descendants(outer).skip(1) {
        let span = span_of(node, text);
        if span.start > at {
            break;
        }
        let kind = match () {
            () if span.start < at => continue,
            () if is_one_of(node, &rules.attributes) => LeadKind::Attribute,
            () if is_comment(node) => LeadKind::Comment,
            () if !node.is_named() && is_one_of(node, &rules.prefixes) => LeadKind::Prefix,
            () => continue,
        };
        at = lines::trimmed(text, span.end..whole.end.max(span.end)).start;
        leads.push(Lead { kind, span: span.start..at });
    }
    leads
}
