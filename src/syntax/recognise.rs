//! Applies a language's rules to one syntax node.

use tree_sitter::Node;

use super::extent::{extent, group, inner_decorations, outermost};
use super::route::span_of;
use super::rules::{DefinitionRule, Rules, is_one_of};
use super::{Definition, DefinitionId, DefinitionKind, Language, Span, lines, naming, signature};
use crate::words;

const QUOTES: [char; 3] = ['"', '\'', '`'];

/// The definition that `node` is, if a rule of the language says so.
pub fn definition(
    node: Node,
    ancestors: &[Node],
    language: &Language,
    text: &str,
    parent: Option<(DefinitionId, &Definition)>,
    last_decoration_end: usize,
) -> Option<Definition> {
    let rules = &language.rules;
    let kind = node.kind();
    let (rule, (name, name_span)) = rules.definitions.iter().filter(|rule| rule.node == kind).find_map(|rule| {
        rule.condition.as_ref().map_or(Some(node), |route| route.follow(node))?;
        let is_fit = rule.matching.as_ref().is_none_or(|it| it.regex().is_match(&text[span_of(node, text)]))
            && (!rule.needs_body || rule.body.follow(node).is_some());
        Some((rule, name_of(node, rule, text).filter(|_| is_fit)?))
    })?;
    let mut own = if rule.kind.is_call() { vec![name.clone()] } else { naming::own_path(&name, rules) };
    if let Some(owner) = rule.owner.as_ref().and_then(|route| route.follow(node)) {
        own.insert(0, text[span_of(owner, text)].to_owned());
    }
    if own.is_empty() {
        return None;
    }
    let (outer, ancestors) = outermost(node, ancestors, language);
    let (span, with_comments, mut decorations) = extent(outer, ancestors, rule, language, text, last_decoration_end);
    decorations.extend(inner_decorations(outer, node, language, text));
    let core_start = decorations.last().map_or(span.start, |decoration| decoration.span.end);
    let body = rule.body.follow(node);
    let params = rule.params.follow(node);
    let enclosing = parent.map(|(_, parent)| parent);
    let is_member = own.len() > 1 || enclosing.is_some_and(|it| it.kind.is_container() && !it.kind.is_unspoken());
    // A header would show a key's value, or an element's attributes.
    let is_named_only = rules.is_document || rule.kind.is_call();
    let mut definition = Definition {
        kind: match rule.kind {
            DefinitionKind::Function if is_member => DefinitionKind::Method,
            DefinitionKind::Variable if !name.chars().any(char::is_lowercase) => DefinitionKind::Constant,
            kind => kind,
        },
        path: own.clone(),
        short_path: own,
        further_names: further_names(node, rule, &name_span, rules, text),
        params: params.map(|list| signature::params(list, rule.param.as_deref(), text)),
        signature: if is_named_only { name } else { signature::header(outer, core_start, body, language, text) },
        parent: parent.map(|(id, _)| id),
        body: body.map(|body| span_of(body, text)).map(|body| body.start.min(span.end)..body.end.min(span.end)),
        docstring: rules.docstring.as_ref().and_then(|route| route.follow(node)).map(|string| span_of(string, text)),
        bare: span_of(node, text).start.max(core_start)..span_of(node, text).end.min(span.end),
        group: group(ancestors, language, text),
        is_list_item: ancestors.last().is_some_and(|holder| is_one_of(*holder, &rules.lists)),
        depth: ancestors.len(),
        span,
        with_comments,
        decorations,
        name_span,
        wrapper: rule.wrapper.as_ref().and_then(|route| route.follow(node)).map(|name| span_of(name, text)),
        is_text: rules.is_document,
    };
    enclosing.into_iter().for_each(|outer| definition.name_within(outer));
    Some(definition)
}

fn further_names(node: Node, rule: &DefinitionRule, first: &Span, rules: &Rules, text: &str) -> Vec<String> {
    let declared = if rule.kind.is_value() { rule.name.follow_all(node) } else { Vec::new() };
    let others = declared.into_iter().map(|name| span_of(name, text)).filter(|span| span != first);
    others.filter_map(|span| naming::own_path(&text[span], rules).pop()).collect()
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
    if rule.kind.is_call() {
        return call_name(node, rule, &span, text);
    }
    let key = rule.key.as_ref().and_then(|key| key.regex().captures(&text[span_of(node.named_child(0)?, text)]));
    let name = text[span.clone()].trim_matches(QUOTES);
    let name = key.map_or(name.to_owned(), |key| format!("{name}[{}]", &key[1]));
    let span = if rule.kind == DefinitionKind::Key { unquoted(span, text) } else { span };
    (!name.is_empty()).then(|| (format!("{}{name}", rule.name_prefix), span))
}

fn unquoted(span: Span, text: &str) -> Span {
    let inside = text[span.clone()].trim_start_matches(QUOTES);
    span.end - inside.len()..span.end - inside.len() + inside.trim_end_matches(QUOTES).len()
}

/// `router.get('/books')`, with the span of `/books`; or `beforeEach(...)`, where no text tells the call from others.
fn call_name(node: Node, rule: &DefinitionRule, callee: &Span, text: &str) -> Option<(String, Span)> {
    let called: String = text[callee.clone()].split('(').next()?.split_whitespace().collect();
    let label = rule.label.as_ref().and_then(|route| route.follow(node)).map(|it| unquoted(span_of(it, text), text));
    let name = match label.as_ref().map(|label| naming::phrase(&text[label.clone()])) {
        Some(label) => format!("{called}('{label}')"),
        None => format!("{called}(...)"),
    };
    let is_plain = !called.is_empty() && called.chars().all(|c| words::is_identifier_char(c) || ".$!?".contains(c));
    is_plain.then(|| (name, label.unwrap_or(callee.start..callee.start)))
}
