//! Applies a language's rules to one syntax node.

use tree_sitter::Node;

use super::extent::{extent, group, inner_decorations, outermost};
use super::route::span_of;
use super::rules::{DefinitionRule, is_one_of};
use super::{Definition, DefinitionId, DefinitionKind, Language, Span, lines, naming, signature};

/// The definition that `node` is, if a rule of the language says so.
pub fn definition(
    node: Node,
    ancestors: &[Node],
    language: &Language,
    text: &str,
    parent: Option<(DefinitionId, &Definition)>,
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
    let (span, with_comments, mut decorations) = extent(outer, ancestors, rule, language, text);
    decorations.extend(inner_decorations(outer, node, language, text));
    let core_start = decorations.last().map_or(span.start, |decoration| decoration.span.end);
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
        decorations,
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
