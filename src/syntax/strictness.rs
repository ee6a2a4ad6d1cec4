//! The faults that a grammar lets through and its language does not.

use tree_sitter::Node;

use super::route::{is_comment, span_of};
use super::rules::{Rules, is_one_of};
use super::{Span, lines};

pub fn faults_of(node: Node, ancestors: &[Node], rules: &Rules, text: &str) -> Vec<Span> {
    let (kind, rest_of_line) = (node.kind(), |at: usize| at..lines::end(text, at));
    if is_one_of(node, &rules.errors) {
        vec![span_of(node, text)]
    } else if rules.required.iter().any(|pattern| pattern.node == kind && !pattern.matches(node, text)) {
        vec![rest_of_line(span_of(node, text).start)]
    } else if node.is_named() && is_one_of(node, &rules.indented_blocks) {
        uneven_indentation(node, ancestors.last(), text)
    } else if is_one_of(node, &rules.unindented) && text[..span_of(node, text).start].ends_with(' ') {
        vec![span_of(node, text)]
    } else if rules.unclosed_tags.as_deref().is_some_and(|allowed| is_unclosed(node, allowed, text)) {
        vec![rest_of_line(span_of(node, text).start)]
    } else if rules.single_value && ancestors.is_empty() {
        let mut cursor = node.walk();
        let values = node.named_children(&mut cursor).filter(|child| !is_comment(*child));
        values.skip(1).take(1).map(|second| rest_of_line(span_of(second, text).start)).collect()
    } else {
        Vec::new()
    }
}

/// The arms of a template's condition may each open the same tag, so a text with such conditions is not judged.
fn is_unclosed(node: Node, allowed: &str, text: &str) -> bool {
    let start = node.child(0).filter(|first| node.kind() == "element" && first.kind() == "start_tag");
    let Some(name) = start.and_then(|tag| tag.named_child(0)).map(|name| &text[span_of(name, text)]) else {
        return false;
    };
    let last = node.child_count().checked_sub(1).and_then(|last| node.child(last));
    last.is_none_or(|last| last.kind() != "end_tag")
        && !allowed.split(' ').any(|tag| tag.eq_ignore_ascii_case(name))
        && !["{%", "<%", "{{#", "{{-", "{{ if", "{{if", "<?"].iter().any(|mark| text.contains(mark))
}

/// An empty block, uneven indentation, and tabs under spaces.
fn uneven_indentation(block: Node, owner: Option<&Node>, text: &str) -> Vec<Span> {
    let mut cursor = block.walk();
    let statements = block.named_children(&mut cursor).filter(|child| !child.is_extra());
    let starts: Vec<usize> = statements.map(|statement| span_of(statement, text).start).collect();
    if starts.is_empty() && owner.is_some() {
        let at = text[..text.floor_char_boundary(block.start_byte())].trim_end().len();
        return Vec::from_iter(Some(at..at));
    }
    let mut on_own_line = starts.into_iter().filter(|&at| lines::begins_line(text, at)).peekable();
    let outer = owner.map_or("", |owner| lines::indent_at(text, span_of(*owner, text).start));
    let expected = on_own_line.peek().map(|&at| lines::indent_at(text, at)).filter(|own| own.starts_with(outer));
    on_own_line.filter(|&at| Some(lines::indent_at(text, at)) != expected).map(|at| at..lines::end(text, at)).collect()
}

/// Follows a file's tokens, for its brackets and its line breaks.
#[derive(Default)]
pub struct Tokens {
    open: [i32; 3],
    quotes: i32,
    last_end: usize,
}

impl Tokens {
    /// Notes `node` if it is a token. Gives the end of the line before it, if no line may end there.
    pub fn take(&mut self, node: Node, ancestors: &[Node], rules: &Rules, text: &str) -> Option<Span> {
        if node.child_count() > 0 || node.is_missing() || is_comment(node) {
            return None;
        }
        let last_end = std::mem::replace(&mut self.last_end, node.end_byte());
        let is_broken = rules.breaks_need_brackets
            && self.open == [0; 3]
            && last_end > 0
            && text
                .get(last_end..node.start_byte())
                .is_some_and(|gap| gap.contains('\n') && !gap.trim().starts_with('\\'))
            && !starts_a_statement(node, ancestors, rules);
        // A character that no rule of the grammar takes is a token of the kind `ERROR`.
        if !node.is_named() || node.is_error() {
            let token = text.get(node.byte_range()).unwrap_or("");
            self.open.iter_mut().zip(bracket_balance(token)).for_each(|(open, more)| *open += more);
            self.quotes += count(token, b'"');
        }
        is_broken.then_some(last_end..last_end)
    }

    /// For a node whose tokens are not visited.
    pub fn pass(&mut self, node: Node) {
        self.last_end = node.end_byte();
    }

    pub fn imbalance(&self) -> [i32; 4] {
        [self.open[0], self.open[1], self.open[2], self.quotes % 2]
    }
}

/// How many more of `(`, `[` and `{` there are than of their partners.
pub fn bracket_balance(text: &str) -> [i32; 3] {
    [b"()", b"[]", b"{}"].map(|&[open, close]| count(text, open) - count(text, close))
}

fn count(text: &str, mark: u8) -> i32 {
    text.bytes().filter(|&byte| byte == mark).count() as i32
}

fn starts_a_statement(token: Node, ancestors: &[Node], rules: &Rules) -> bool {
    let starting = ancestors.iter().rev().take_while(|node| node.start_byte() == token.start_byte()).count();
    let (around, started) = ancestors.split_at(ancestors.len() - starting);
    let is_statement = |node: &Node| {
        node.is_error() || ["clause", "definition", "decorator"].iter().any(|end| node.kind().ends_with(end))
    };
    started.iter().any(is_statement)
        || around
            .last()
            .into_iter()
            .chain(started)
            .any(|node| node.is_error() || is_one_of(*node, &rules.indented_blocks))
}
