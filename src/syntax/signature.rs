//! What may be shown of a definition whose body may not: its header and its parameters.

use tree_sitter::Node;

use super::route::{descendants, is_comment, span_of};
use super::rules::is_one_of;
use super::strictness::bracket_balance;
use super::{Language, Param, lines};

const LONGEST_HEADER: usize = 300;

pub fn params(list: Node, only_kind: Option<&str>, text: &str) -> Vec<Param> {
    let mut cursor = list.walk();
    let is_default = |node: &Node| node.prev_sibling().is_some_and(|previous| previous.kind() == "=");
    list.named_children(&mut cursor)
        .filter(|node| !is_comment(*node) && !is_default(node) && !node.kind().ends_with("modifiers"))
        .filter(|node| only_kind.is_none_or(|kind| node.kind() == kind))
        .map(|node| param(node, text))
        .collect()
}

fn param(node: Node, text: &str) -> Param {
    let mut span = span_of(node, text);
    if let Some(equals) = node.children(&mut node.walk()).find(|child| child.kind() == "=") {
        span.end = span_of(equals, text).start.clamp(span.start, span.end);
    }
    let kind_node = node.child_by_field_name("type");
    let holder = ["name", "pattern", "declarator", "left"].iter().find_map(|field| node.child_by_field_name(field));
    let name = descendants(holder.unwrap_or(node))
        .filter(|part| kind_node.is_none_or(|kind| !kind.byte_range().contains(&part.start_byte())))
        .find(|part| ["identifier", "simple_identifier", "variable_name", "self"].contains(&part.kind()))
        .map(|name| span_of(name, text))
        .filter(|name| super::contains(&span, name))
        .unwrap_or(span.start..span.start);
    let written = lines::one_line(&text[span.clone()]);
    let kind = lines::one_line(&format!("{}{}", &text[span.start..name.start], &text[name.end..span.end]))
        .replace(" : ", ": ");
    let kind = Some(kind.trim_start_matches([':', '?', ' '])).filter(|kind| kind.contains(char::is_alphabetic));
    let kind = kind.unwrap_or(&written).to_owned();
    let bare_kind = kind_node.map(|kind| text[span_of(kind, text)].trim_start_matches([':', ' ']).to_owned());
    let has_default = span.end < span_of(node, text).end || node.next_sibling().is_some_and(|next| next.kind() == "=");
    let is_variadic = written.starts_with('*') || written.contains("...") || node.kind().contains("separator");
    Param {
        name: text[name].to_owned(),
        bare_kind: bare_kind.unwrap_or_else(|| kind.clone()),
        count: node.children_by_field_name("name", &mut node.walk()).count().max(1),
        is_optional: has_default || is_variadic || node.kind().starts_with("optional"),
        is_variadic,
        kind,
        written,
    }
}

/// The tokens from `start` to the body, leaving out comments, attributes, strings and whatever follows `=`.
pub fn header(outer: Node, start: usize, body: Option<Node>, language: &Language, text: &str) -> String {
    let rules = &language.rules;
    let end = body.map_or(outer.end_byte(), |body| body.start_byte());
    let (mut header, mut done, mut last_shown) = (String::new(), start, start);
    for node in descendants(outer).take_while(|node| node.start_byte() < end) {
        let span = span_of(node, text);
        let is_withheld = is_comment(node)
            || [&rules.attributes, &rules.strings, &rules.values]
                .iter()
                .any(|kinds| node.is_named() && is_one_of(node, kinds));
        if span.start < done || (node.child_count() > 0 && !is_withheld) {
            continue;
        }
        if header.len() > LONGEST_HEADER {
            header += " ...";
            break;
        } else if body.is_none() && node.kind() == "{" {
            break;
        }
        done = span.end;
        if node.kind() == "=" {
            let holder = node.parent().unwrap_or(outer);
            let value = node.next_named_sibling().unwrap_or(holder);
            let holds_body = value.start_byte() < end && end < value.end_byte();
            if !holds_body {
                // That a parameter may be left out is a part of the signature. Its value is not.
                header += if bracket_balance(&header)[0] > 0 { " = ..." } else { "" };
                done = done.max(value.end_byte());
                last_shown = done;
                continue;
            }
        }
        if !is_withheld {
            let is_tight = header.ends_with('(') || [")", ","].contains(&node.kind());
            if span.start > last_shown && !header.is_empty() && !is_tight {
                header.push(' ');
            }
            header += &text[span.clone()];
            last_shown = span.end;
        } else if is_one_of(node, &rules.strings) && header.ends_with(['[', '<', ',', '|', ':']) {
            header += "\"...\"";
            last_shown = span.end;
        }
    }
    lines::one_line(header.trim_end_matches([';', ':', '{', ' ']))
}
