//! Exactly which bytes belong to a definition: its wrappers, comments, attributes and closing semicolon.

use tree_sitter::Node;

use super::route::{is_comment, span_of};
use super::rules::{DefinitionRule, is_one_of};
use super::{Decoration, DecorationKind, DefinitionKind, Language, Span, lines};

/// Looking further for a line's end would make a minified file cost its length for each definition.
const LONGEST_REMARK: usize = 2000;

/// Goes up to `export`, a decorated definition or a template, as long as that holds nothing else.
/// Also gives the ancestors that are left.
pub fn outermost<'a, 't>(
    mut node: Node<'t>,
    mut ancestors: &'a [Node<'t>],
    language: &Language,
) -> (Node<'t>, &'a [Node<'t>]) {
    while let Some((&parent, above)) = ancestors.split_last()
        && is_one_of(parent, &language.rules.wrappers)
        && parent.named_children(&mut parent.walk()).filter(|child| child.kind() == node.kind()).nth(1).is_none()
    {
        (node, ancestors) = (parent, above);
    }
    (node, ancestors)
}

/// The wrapper that `outermost` did not go up to, since it is shared.
pub fn group(ancestors: &[Node], language: &Language, text: &str) -> Option<Span> {
    let wrappers = ancestors.iter().rev().take_while(|node| is_one_of(**node, &language.rules.wrappers));
    wrappers.last().map(|node| span_of(*node, text))
}

/// The span, the span with the comments that touch it, and the decorations that stand before the node.
pub fn extent(
    outer: Node,
    ancestors: &[Node],
    rule: &DefinitionRule,
    language: &Language,
    text: &str,
    last_decoration_end: usize,
) -> (Span, Span, Vec<Decoration>) {
    let whole = span_of(outer, text);
    let mut end = whole.start.max(last_token_end(outer, text));
    // The text is asked first, since tree-sitter is slow to find a sibling.
    if text[end..].trim_start_matches(' ').starts_with(';')
        && let Some(semicolon) = outer.next_sibling().filter(|next| next.kind() == ";" && !next.is_missing())
        && group(ancestors, language, text).is_none()
        && text[end..semicolon.start_byte().max(end)].chars().all(|c| c == ' ')
    {
        end = semicolon.end_byte();
    }
    let end_of_line = lines::end_within(text, end, LONGEST_REMARK).unwrap_or(end);
    let rest_of_line = text[end..end_of_line].trim();
    let rest = rest_of_line.trim_start_matches([',', ' ']);
    // In a stylesheet `#` and `--` start names, so there only the language's own mark counts.
    let own_mark = language.rules.comment.as_deref().unwrap_or("// {}").split(' ').next();
    let is_mark = |mark: &&str| !language.rules.free_form_names || own_mark == Some(mark);
    let is_closed =
        |open: &str, close: &str| rest.starts_with(open) && rest.find(close) == Some(rest.len() - close.len());
    let has_remark = ["//", "#", "--"].into_iter().filter(is_mark).any(|mark| rest.starts_with(mark))
        || (rest.len() > 3 && (is_closed("/*", "*/") || is_closed("<!--", "-->")));
    let remark_end = if has_remark { end_of_line } else { end };
    if language.is_offside() && !rule.kind.is_value() {
        end = remark_end;
    }
    end = ancestors.first().and_then(|root| heredocs_end(*root, &(whole.start..end), language, text)).unwrap_or(end);
    let follows_one = last_decoration_end >= text[..whole.start].trim_end().len();
    let mut decorations = if follows_one { decorations_before(outer, language, text) } else { Vec::new() };
    let comments_start = decorations.first().map_or(whole.start, |decoration| decoration.span.start);
    if language.rules.docstring.is_some() {
        decorations.retain(|decoration| decoration.kind != DecorationKind::Comment);
    }
    let start = decorations.first().map_or(whole.start, |decoration| decoration.span.start);
    let last = match language.rules.is_document {
        true => inner_comments_end(text, &(whole.start..end), rule),
        false if rule.kind.is_value() && language.rules.docstring.is_some() => {
            following_docstring(outer, language, text).map_or(whole.end, |it| it.end)
        }
        false => whole.end,
    };
    (start..end, comments_start..last.max(remark_end).max(end), decorations)
}

/// In Python, a string on the line after an assignment documents it.
fn following_docstring(statement: Node, language: &Language, text: &str) -> Option<Span> {
    let next =
        std::iter::successors(statement.next_named_sibling(), Node::next_named_sibling).find(|it| !is_comment(*it))?;
    let is_a_string = next.named_child_count() == 1 && is_one_of(next.named_child(0)?, &language.rules.strings);
    (is_a_string && next.start_position().row == statement.end_position().row + 1).then(|| span_of(next, text))
}

/// The comments after a mapping's last key are its own if they are indented under it, and those after a table's if a
/// blank line parts them from what follows.
fn inner_comments_end(text: &str, span: &Span, rule: &DefinitionRule) -> usize {
    let Some(mut end) = lines::end_within(text, span.end, LONGEST_REMARK) else { return span.end };
    let (own, next) = (lines::indent_at(text, span.start).len(), lines::next(text, end));
    let (mut taken, mut is_table) = (span.end, rule.kind != DefinitionKind::Key && rule.kind != DefinitionKind::Item);
    for (at, line) in lines::with_offsets(&text[next..]).map(|(at, line)| (next + at, line.trim_end())).chain([(0, "")])
    {
        if line.is_empty() {
            taken = if std::mem::take(&mut is_table) && end > next { end } else { taken };
        } else if line.trim_start().starts_with('#') && (is_table || lines::leading_space(line).len() > own) {
            end = at + line.len();
            taken = if is_table { taken } else { end };
        } else {
            break;
        }
    }
    taken
}

/// The text of a heredoc that opens on a definition's last line follows that line, outside the definition's node.
fn heredocs_end(root: Node, span: &Span, language: &Language, text: &str) -> Option<usize> {
    let after = |end: &usize| {
        let next_line = lines::next(text, *end);
        let innermost = root.descendant_for_byte_range(next_line, next_line + 1);
        let body =
            std::iter::successors(innermost, Node::parent).find(|node| is_one_of(*node, &language.rules.heredocs));
        body.filter(|body| body.start_byte() >= *end).map(|body| span_of(body, text).end).filter(|later| later > end)
    };
    let opens_one = !language.rules.heredocs.is_empty()
        && text[span.start.max(lines::start(text, span.end))..span.end].contains("<<");
    std::iter::successors(opens_one.then_some(span.end), after).skip(1).last()
}

/// Grammars without closing brackets put the comments that follow a body inside it.
fn last_token_end(mut node: Node, text: &str) -> usize {
    let mut cursor = node.walk();
    loop {
        let children: Vec<Node> = node.children(&mut cursor).collect();
        let end = span_of(node, text).end;
        let is_code = |child: &Node| !is_comment(*child) && !span_of(*child, text).is_empty();
        let Some(last) = children.iter().rposition(is_code) else { return end };
        let is_followed_by_comment = children[last..].iter().copied().any(is_comment);
        if !is_followed_by_comment && span_of(children[last], text).end < end {
            return end;
        }
        node = children[last];
    }
}

/// Some grammars open a block only at its first statement, which leaves that statement's comment outside.
fn before(node: Node<'_>) -> Option<Node<'_>> {
    std::iter::successors(Some(node), Node::parent).take(3).find_map(|outer| outer.prev_sibling())
}

fn decorations_before<'t>(outer: Node<'t>, language: &Language, text: &str) -> Vec<Decoration> {
    let mut decorations = Vec::new();
    let mut start = span_of(outer, text).start;
    // XML has nodes for the white space between elements.
    let is_written = |node: &Node| !span_of(*node, text).is_empty();
    // The comment above a key or a table may have been put at the end of the one before it.
    let last_comment = |node: Node<'t>| {
        let last = std::iter::successors(Some(node), |node| node.child(node.child_count().checked_sub(1)?))
            .find(|it| is_comment(*it));
        last.filter(|_| language.rules.is_document).unwrap_or(node)
    };
    let before = |node| before(node).map(last_comment);
    for previous in std::iter::successors(before(outer), |node| before(*node)).filter(is_written) {
        let span = span_of(previous, text);
        let Some(gap) = text.get(span.end..start) else { break };
        // JSDoc and Javadoc reach across a blank line. A comment that opens a file is about the file.
        let blank_lines =
            usize::from(decorations.is_empty() && span.start > 0 && text[span.clone()].starts_with("/**"));
        let is_doc_comment = gap.matches('\n').count() < 2 + blank_lines
            && lines::begins_line(text, span.start)
            && !(language.rules.is_document
                && lines::indent_at(text, span.start).len() > lines::indent_at(text, start).len())
            && !text[span.clone()].starts_with("#!");
        let remarks_on_attribute = || before(previous).is_some_and(|node| is_one_of(node, &language.rules.attributes));
        let kind = if language.rules.preamble.iter().any(|pattern| pattern.matches(previous, text)) {
            break;
        } else if is_one_of(previous, &language.rules.attributes) {
            DecorationKind::Attribute
        } else if is_comment(previous) && (is_doc_comment || remarks_on_attribute()) {
            DecorationKind::Comment
        } else {
            break;
        };
        if !gap.trim().is_empty() {
            break;
        }
        decorations.push(Decoration { kind, span: span.start..start });
        start = span.start;
    }
    decorations.reverse();
    decorations
}

/// The decorations that the grammar puts inside `outer`, which is `own` or a wrapper around it.
pub fn inner_decorations(outer: Node, own: Node, language: &Language, text: &str) -> Vec<Decoration> {
    let (rules, whole) = (&language.rules, span_of(outer, text));
    let mut decorations = Vec::new();
    let mut at = whole.start;
    for node in super::route::descendants(outer).skip(1) {
        let span = span_of(node, text);
        // The `#endif` after an attribute must stay with it.
        while rules.has_directives && text[at..whole.end].starts_with('#') {
            let next = lines::trimmed(text, lines::end(text, at).min(whole.end)..whole.end).start;
            decorations
                .push(Decoration { kind: DecorationKind::Attribute, span: std::mem::replace(&mut at, next)..next });
        }
        if span.start > at {
            break;
        }
        let kind = if span.start < at {
            continue;
        } else if is_one_of(node, &rules.attributes) {
            DecorationKind::Attribute
        } else if is_comment(node) {
            DecorationKind::Comment
        } else if node.end_byte() <= own.start_byte() && is_one_of(node, &rules.prefixes) {
            DecorationKind::Prefix
        } else {
            continue;
        };
        at = lines::trimmed(text, span.end..whole.end.max(span.end)).start;
        decorations.push(Decoration { kind, span: span.start..at });
    }
    decorations
}
