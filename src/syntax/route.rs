//! Routes: how a description points from one syntax node to another.
//!
//! `value/=arrow_function/body|body` goes to the field `value`, checks its kind and goes to its `body`;
//! failing that, it takes the node's own `body`. Tree-sitter queries could say the same, but compiling
//! one takes longer than the whole rest of a run.

use serde::Deserialize;
use tree_sitter::Node;

use super::{Span, lines};

#[derive(Debug, Deserialize)]
#[serde(from = "String")]
pub struct Route(String);

impl From<String> for Route {
    fn from(text: String) -> Self {
        Self(text)
    }
}

impl Route {
    pub fn name() -> Self {
        Self("name".to_owned())
    }

    pub fn parameters() -> Self {
        Self("parameters".to_owned())
    }

    pub fn body() -> Self {
        Self("body".to_owned())
    }

    pub fn follow<'t>(&self, from: Node<'t>) -> Option<Node<'t>> {
        self.0.split('|').find_map(|route| route.split('/').try_fold(from, step))
    }

    /// Where it leads by every alternative, and through every child that a step fits.
    pub fn follow_all<'t>(&self, from: Node<'t>) -> Vec<Node<'t>> {
        let widen = |nodes: Vec<Node<'t>>, word| nodes.into_iter().flat_map(|node| steps(node, word)).collect();
        self.0.split('|').flat_map(|route| route.split('/').fold(vec![from], widen)).collect()
    }

    /// The fields and node kinds that the route names.
    #[cfg(test)]
    pub fn words(&self) -> impl Iterator<Item = &str> {
        crate::words::identifiers(&self.0)
    }
}

fn step<'t>(node: Node<'t>, step: &str) -> Option<Node<'t>> {
    let is_among = |node: &Node, kinds: &str| kinds.split(',').any(|kind| kind == node.kind());
    if let Some(kinds) = step.strip_prefix('=') {
        return Some(node).filter(|node| is_among(node, kinds));
    }
    if let Some(kinds) = step.strip_prefix("..") {
        return descendants(node).find(|node| is_among(node, kinds));
    }
    match step {
        "." => Some(node),
        "^" => node.parent(),
        "<" => node.prev_sibling(),
        ">" => node.next_sibling(),
        "0" | "*" => node.named_children(&mut node.walk()).find(|child| !is_comment(*child)),
        _ if let Some(Ok(count)) = step.strip_prefix('-').map(str::parse::<usize>) => {
            let children: Vec<Node> =
                node.named_children(&mut node.walk()).filter(|child| !is_comment(*child)).collect();
            children.get(children.len().checked_sub(count)?).copied()
        }
        name => node
            .child_by_field_name(name)
            .or_else(|| node.named_children(&mut node.walk()).find(|child| child.kind() == name)),
    }
}

fn steps<'t>(node: Node<'t>, word: &str) -> Vec<Node<'t>> {
    if word == "*" {
        return node.named_children(&mut node.walk()).filter(|child| !is_comment(*child)).collect();
    }
    let mut found: Vec<Node> = node.children_by_field_name(word, &mut node.walk()).filter(Node::is_named).collect();
    found.extend(node.named_children(&mut node.walk()).filter(|child| child.kind() == word));
    if found.is_empty() { step(node, word).into_iter().collect() } else { found }
}

/// A node's bytes without white space at the ends, and without the line end that `parse` may add.
pub fn span_of(node: Node, text: &str) -> Span {
    lines::trimmed(text, text.floor_char_boundary(node.start_byte())..text.ceil_char_boundary(node.end_byte()))
}

pub fn is_comment(node: Node) -> bool {
    let kind = node.kind();
    kind.ends_with("comment") || kind == "Comment"
}

/// `root` and all below it, each node before its children.
pub fn descendants(root: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let mut cursor = root.walk();
    std::iter::successors(Some(root), move |_| {
        if !cursor.goto_first_child() {
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return None;
                }
            }
        }
        Some(cursor.node())
    })
}
