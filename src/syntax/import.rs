//! One import, and the names that it gives to its file.

use tree_sitter::Node;

use super::route::{Route, descendants, span_of};
use super::rules::{BindingRule, Pattern, Rules};
use super::{Span, contains};
use crate::words;

#[derive(Clone, Debug)]
pub struct Import {
    pub span: Span,
    /// The statement that it shares with others, as in Go's `import (...)`. Elsewhere, `span`.
    pub statement: Span,
    /// How deep in the syntax tree it stands; the shallowest are the file's own.
    pub depth: usize,
    /// The conditions, namespaces and the like around it, outermost first.
    pub enclosures: Vec<Span>,
    /// Empty where it does not spell its names out, as with `#include` and `*`.
    pub bindings: Vec<Binding>,
    /// Any code of its file may depend on it, so it goes along when code moves.
    pub serves_all: bool,
    pub comes_first: bool,
}

/// In `from shop import net as price`, the `item` is `net as price`, the `name` is `price` and the `original` is `net`.
#[derive(Clone, Debug)]
pub struct Binding {
    pub item: Span,
    pub name: Span,
    pub original: Span,
    /// Without its quotes.
    pub module: Option<Span>,
    /// More names can be put after it, parted by commas.
    pub is_listed: bool,
}

impl Import {
    pub(super) fn read(node: Node, ancestors: &[Node], pattern: &Pattern, rules: &Rules, text: &str) -> Self {
        let span = span_of(node, text);
        let shared = ancestors.get(1).filter(|_| rules.import_form.is_some());
        let mut bindings: Vec<Binding> = Vec::new();
        let mut wildcard = 0..0;
        for part in descendants(node) {
            let item = span_of(part, text);
            let is_taken =
                contains(&wildcard, &item) || bindings.last().is_some_and(|last| contains(&last.item, &item));
            let fits = |rule: &&BindingRule| {
                rule.node == part.kind() && rule.condition.as_ref().is_none_or(|route| route.follow(part).is_some())
            };
            match rules.bindings.iter().find(fits).filter(|_| !is_taken) {
                Some(rule) if rule.is_wildcard => wildcard = item,
                Some(rule) => bindings.extend(
                    binding(part, rule, text)
                        .filter(|it| !rules.underscore_is_no_name || &text[it.name.clone()] != "_"),
                ),
                None => {}
            }
        }
        Self {
            statement: shared.map_or(span.clone(), |statement| span_of(*statement, text)),
            span,
            depth: ancestors.len(),
            enclosures: ancestors.iter().skip(1).map(|outer| span_of(*outer, text)).collect(),
            bindings,
            serves_all: pattern.serves_all,
            comes_first: pattern.comes_first,
        }
    }
}

fn binding(node: Node, rule: &BindingRule, text: &str) -> Option<Binding> {
    let follow = |route: &Option<Route>| route.as_ref().and_then(|route| route.follow(node));
    let module = follow(&rule.module);
    // Python writes the module with the same kind of node as the names after it.
    if module == Some(node) || text[node.end_byte().min(text.len())..].starts_with(".*") {
        return None;
    }
    let name = last_word(span_of(follow(&rule.name).unwrap_or(node), text), text)?;
    let original = follow(&rule.original).and_then(|original| last_word(span_of(original, text), text));
    let unquoted = |span: Span| match text[span.clone()].starts_with(['"', '\'', '`']) && span.len() > 1 {
        true => span.start + 1..text.floor_char_boundary(span.end - 1),
        false => span,
    };
    Some(Binding {
        item: span_of(node, text),
        original: original.unwrap_or(name.clone()),
        name,
        module: module.map(|module| unquoted(span_of(module, text))),
        is_listed: rule.listed,
    })
}

/// `None` for `.` and `*`, which name nothing that code could spell.
fn last_word(span: Span, text: &str) -> Option<Span> {
    let piece = &text[span.clone()];
    let word = words::identifiers(piece).last().filter(|_| !piece.ends_with('*'))?;
    let start = span.start + piece.rfind(word)?;
    Some(start..start + word.len())
}
