//! One walk over a syntax tree that collects everything a `Code` holds.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

use super::route::{descendants, is_comment, span_of};
use super::rules::is_one_of;
use super::strictness::{self, Tokens};
use super::{Code, Definition, DefinitionId, DefinitionKind, Import, Language, Span, contains, lines, recognise};
use crate::limits;

/// Some grammars take quadratic time to recover from text that is not in their language.
const PARSE_TIME: Duration = Duration::from_secs(20);

/// What `text` holds, without the text itself. The parser reads `twin`, which is as long, with some of it blanked.
pub(super) fn scan(language: &'static Language, text: &str, twin: &str) -> Result<Code, String> {
    let Some(parser) = &language.parser else { return Ok(Code::default()) };
    let tree = parse(parser, twin)?;
    let (found, open, keys, tokens) = Default::default();
    let mut scanner = Scanner { language, text, twin, found, open, keys, tokens, last_attribute_end: 0 };
    let mut cursor = tree.walk();
    let mut ancestors: Vec<Node> = Vec::new();
    'nodes: loop {
        if ancestors.len() > limits::SYNTAX_DEPTH || scanner.open.len() > limits::DEFINITION_DEPTH {
            return Err(too_deep());
        }
        let node = cursor.node();
        if scanner.visit(node, &ancestors) && cursor.goto_first_child() {
            ancestors.push(node);
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                break 'nodes;
            }
            ancestors.pop();
        }
    }
    if !language.rules.is_document {
        scanner.top_level(tree.root_node());
    }
    let mut found = Code { imbalance: scanner.tokens.imbalance(), ..scanner.found };
    if found.faults.is_empty() && tree.root_node().has_error() {
        // A missing token that the grammar hides has no node to point at.
        let at = text.floor_char_boundary(hidden_fault(tree.root_node()).start_byte());
        found.faults.push(at..at);
        found.lacks_a_token = true;
    }
    Ok(found)
}

fn too_deep() -> String {
    format!(
        "nests deeper than {} definitions or blocks, or {} syntax nodes",
        limits::DEFINITION_DEPTH,
        limits::SYNTAX_DEPTH
    )
}

pub(super) fn parse(language: &tree_sitter::Language, text: &str) -> Result<Tree, String> {
    if indentation_depth(text) > limits::DEFINITION_DEPTH {
        return Err(too_deep());
    }
    let mut parser = Parser::new();
    parser.set_language(language).map_err(|error| error.to_string())?;
    let started = Instant::now();
    let mut watch = |_: &ParseState| match started.elapsed() > PARSE_TIME {
        true => std::ops::ControlFlow::Break(()),
        false => std::ops::ControlFlow::Continue(()),
    };
    // Several grammars need a line end after the last statement.
    let needs_end = !text.ends_with('\n');
    let mut read = |at: usize, _| match text.as_bytes().get(at..) {
        Some([]) if needs_end => b"\n",
        rest => rest.unwrap_or_default(),
    };
    let tree = parser.parse_with_options(&mut read, None, Some(ParseOptions::new().progress_callback(&mut watch)));
    tree.ok_or_else(|| format!("could not be parsed within {} seconds", PARSE_TIME.as_secs()))
}

/// Grammars that track indentation keep it in a fixed buffer, and some abort the process when it is full.
fn indentation_depth(text: &str) -> usize {
    let (mut open, mut deepest) = (Vec::new(), 0);
    for line in text.lines().filter(|line| !line.trim().is_empty()) {
        let indent = lines::leading_space(line).len();
        open.truncate(open.partition_point(|&outer| outer < indent));
        open.push(indent);
        let items = line.split_whitespace().take_while(|word| matches!(*word, "-" | "?" | ":")).count();
        open.extend((1..=items).map(|item| indent + item));
        deepest = deepest.max(open.len());
    }
    deepest
}

fn hidden_fault(mut node: Node) -> Node {
    while let Some(child) = node.children(&mut node.walk()).find(Node::has_error) {
        node = child;
    }
    node
}

struct Scanner<'a> {
    language: &'static Language,
    text: &'a str,
    twin: &'a str,
    found: Code,
    /// The definitions that enclose the current node, with where their nodes end.
    open: Vec<(DefinitionId, usize)>,
    /// Each key with the node that holds it, and each anchor.
    keys: HashSet<(usize, String)>,
    tokens: Tokens,
    last_attribute_end: usize,
}

impl Scanner<'_> {
    /// Whether to go on into the node's children.
    fn visit(&mut self, node: Node, ancestors: &[Node]) -> bool {
        let rules = &self.language.rules;
        if node.is_error() || node.is_missing() {
            self.found.faults.push(span_of(node, self.text));
            self.found.lacks_a_token |= node.is_missing();
        }
        let is_in_string = self.found.is_in_string(node.start_byte());
        let bad_break = self.tokens.take(node, ancestors, rules, self.twin).filter(|_| !is_in_string);
        bad_break
            .into_iter()
            .chain(strictness::faults_of(node, ancestors, rules, self.text))
            .for_each(|it| self.refuse(it));
        if is_one_of(node, &rules.attributes) {
            self.last_attribute_end = self.last_attribute_end.max(node.end_byte());
        }
        if !node.is_named() {
            return false;
        }
        if is_comment(node) {
            self.found.comments.push(span_of(node, self.text));
            return false;
        }
        if let Some([anchor, alias]) = &rules.anchors {
            let name = || (0, format!("&{}", &self.text[span_of(node, self.text)]));
            if node.kind() == anchor {
                self.keys.insert(name());
            } else if node.kind() == alias && !self.keys.contains(&name()) {
                self.refuse(span_of(node, self.text));
            }
        }
        if node.child_count() == 0 && (node.kind().contains("identifier") || is_one_of(node, &rules.identifiers)) {
            self.found.identifiers.push(span_of(node, self.text));
        }
        if is_one_of(node, &rules.strings) {
            self.string(node);
        }
        while self.open.last().is_some_and(|&(_, end)| end <= node.start_byte()) {
            self.open.pop();
        }
        let enclosing = || self.open.iter().map(|&(id, _)| &self.found.definitions[id]);
        if let Some(pattern) = rules.imports.iter().find(|pattern| pattern.matches(node, self.text))
            && enclosing().all(|outer| outer.kind == DefinitionKind::Namespace)
        {
            self.found.imports.push(Import::read(node, ancestors, pattern, rules, self.text));
            self.tokens.pass(node);
            let comments = descendants(node).filter(|it| is_comment(*it) && !node.has_error());
            self.found.comments.extend(comments.map(|comment| span_of(comment, self.text)));
            return node.has_error();
        }
        let parent = self.open.last().map(|&(id, _)| (id, &self.found.definitions[id]));
        let is_local = || enclosing().any(|outer| outer.kind.is_callable() || outer.kind.is_value());
        // `const Card = memo(function Card() {})` is one definition.
        let repeats_parent = |found: &Definition| {
            parent.is_some_and(|(_, parent)| parent.kind.is_value() && parent.name() == found.name())
        };
        // Inside a function, only a call with a name of its own is worth telling from the code around it.
        let is_trivial = |found: &Definition| {
            found.kind.is_value() || found.kind.is_secondary() || (found.kind.is_call() && found.name_span.is_empty())
        };
        let decorated = self.found.comments.last().map_or(0, |it| it.end).max(self.last_attribute_end);
        if let Some(found) = recognise::definition(node, ancestors, self.language, self.text, parent, decorated)
            && !(is_trivial(&found) && is_local())
            && !repeats_parent(&found)
        {
            let may_repeat = !rules.unique_keys || !matches!(found.kind, DefinitionKind::Key | DefinitionKind::Section);
            let written = || self.text[found.name_span.clone()].to_owned();
            // Each `[[servers]]` may have a `[servers.limits]` of its own.
            if rules.unique_keys && found.kind == DefinitionKind::Element {
                let inner = format!("{}.", written());
                self.keys.retain(|(_, key)| !key.starts_with(&inner));
            }
            if !may_repeat && !self.keys.insert((ancestors.last().map_or(0, Node::id), written())) {
                self.refuse(found.name_span.clone());
            }
            self.open.push((DefinitionId(self.found.definitions.len()), node.end_byte()));
            self.found.definitions.push(found);
        } else if is_one_of(node, &rules.assignments) && enclosing().all(|outer| !outer.kind.is_callable()) {
            self.found.assignments.push(span_of(node, self.text));
        }
        true
    }

    fn string(&mut self, node: Node) {
        let span = self.text.floor_char_boundary(node.start_byte())..self.text.ceil_char_boundary(node.end_byte());
        let is_nested = self.found.multiline_strings.last().is_some_and(|outer| span.start < outer.end);
        if !is_nested && node.start_position().row != node.end_position().row {
            self.found.multiline_strings.push(span);
        }
    }

    fn refuse(&mut self, fault: Span) {
        self.found.faults.push(fault.clone());
        self.found.firm_faults.push(fault);
    }

    fn top_level(&mut self, root: Node) {
        let found = &mut self.found;
        let mut taken: Vec<&Span> = found
            .definitions
            .iter()
            .filter(|d| d.parent.is_none())
            .map(|d| d.group.as_ref().unwrap_or(&d.span))
            .collect();
        taken.extend(found.imports.iter().map(|import| &import.span));
        taken.sort_by_key(|span| span.start);
        let mut in_preamble = true;
        for child in root.named_children(&mut root.walk()) {
            let span = span_of(child, self.text);
            let before = taken.partition_point(|taken| taken.start <= span.start);
            let is_taken = taken[..before].last().is_some_and(|taken| contains(taken, &span));
            let is_preamble = self.language.rules.preamble.iter().any(|pattern| pattern.matches(child, self.text));
            if self.language.rules.exports.iter().any(|pattern| pattern.matches(child, self.text))
                && !found.imports.iter().any(|import| import.span == span)
            {
                found.exports.push(span.clone());
            }
            if is_preamble && is_one_of(child, &self.language.rules.header) {
                found.header.push(span.clone());
            }
            in_preamble &= !is_taken && (is_preamble || is_comment(child));
            if in_preamble {
                found.preamble_end = span.end;
            } else if !is_taken && !is_preamble && !is_comment(child) && !span.is_empty() {
                found.statements.push(span);
            }
        }
        // A comment directly above the first definition is about that definition, not the file.
        if let Some(first) = found.definitions.first().filter(|first| first.with_comments.start < found.preamble_end) {
            found.preamble_end = self.text[..first.with_comments.start].trim_end().len();
        }
    }
}
