//! One walk over a syntax tree that collects everything a `Code` holds.

use std::time::{Duration, Instant};

use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

use super::route::{is_comment, span_of};
use super::rules::is_one_of;
use super::{Code, Definition, DefinitionId, Import, Language, Span, contains, lines, recognise};
use crate::error::Problem;
use crate::limits;
use crate::project::RelPath;

/// Some grammars take quadratic time to recover from text that is not in their language.
const PARSE_TIME: Duration = Duration::from_secs(20);

impl Code {
    /// Where several languages share an extension, the one that finds the fewest faults reads the file.
    pub fn of_file(path: &RelPath, text: String) -> Result<Self, Problem> {
        let mut best: Option<Self> = None;
        for language in Language::candidates(path, &text) {
            if best.as_ref().is_some_and(|best| best.faults.is_empty()) {
                break;
            }
            let code = Self::parse(Some(language), text.clone())
                .map_err(|cause| Problem::new(format!("{path} {cause}")).cure("Leave it out of the task."))?;
            best = best.filter(|best| best.faults.len() <= code.faults.len()).or(Some(code));
        }
        Ok(best.unwrap_or(Self { text, ..Self::default() }))
    }

    pub fn parse(language: Option<&'static Language>, text: String) -> Result<Self, String> {
        match language {
            Some(language) => scan(language, text),
            None => Ok(Self { text, ..Self::default() }),
        }
    }
}

fn scan(language: &'static Language, text: String) -> Result<Code, String> {
    let tree = parse(language, &text)?;
    let mut scanner = Scanner { language, text: &text, found: Code::default(), open: Vec::new() };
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
    scanner.top_level(tree.root_node());
    let mut found = scanner.found;
    if found.faults.is_empty() && tree.root_node().has_error() {
        // A missing token that the grammar hides has no node to point at.
        let at = hidden_fault(tree.root_node()).start_byte();
        found.faults.push(at..at);
    }
    Ok(Code { language: Some(language), text, ..found })
}

fn too_deep() -> String {
    format!(
        "nests deeper than {} definitions or blocks, or {} syntax nodes",
        limits::DEFINITION_DEPTH,
        limits::SYNTAX_DEPTH
    )
}

fn parse(language: &Language, text: &str) -> Result<Tree, String> {
    if indentation_depth(text) > limits::DEFINITION_DEPTH {
        return Err(too_deep());
    }
    let mut parser = Parser::new();
    parser.set_language(&language.parser).map_err(|error| error.to_string())?;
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
    found: Code,
    /// The definitions that enclose the current node, with where their nodes end.
    open: Vec<(DefinitionId, usize)>,
}

impl Scanner<'_> {
    /// Whether to go on into the node's children.
    fn visit(&mut self, node: Node, ancestors: &[Node]) -> bool {
        let rules = &self.language.rules;
        if node.is_error() || node.is_missing() || is_one_of(node, &rules.errors) {
            self.found.faults.push(span_of(node, self.text));
        }
        if rules.required.iter().any(|pattern| pattern.node == node.kind() && !pattern.matches(node, self.text)) {
            let start = span_of(node, self.text).start;
            self.found.faults.push(start..lines::end(self.text, start));
        }
        if !node.is_named() {
            return false;
        }
        if is_comment(node) {
            self.found.comments.push(span_of(node, self.text));
            return false;
        }
        if node.child_count() == 0 && (node.kind().contains("identifier") || is_one_of(node, &rules.identifiers)) {
            self.found.identifiers.push(span_of(node, self.text));
        }
        if is_one_of(node, &rules.strings) {
            self.string(node);
        }
        if is_one_of(node, &rules.indented_blocks) {
            self.check_indentation(node, ancestors.last());
        }
        while self.open.last().is_some_and(|&(_, end)| end <= node.start_byte()) {
            self.open.pop();
        }
        let enclosing = || self.open.iter().map(|&(id, _)| &self.found.definitions[id]);
        if let Some(pattern) = rules.imports.iter().find(|pattern| pattern.matches(node, self.text)) {
            if enclosing().all(|outer| outer.kind == super::DefinitionKind::Namespace) {
                self.found.imports.push(Import::read(node, ancestors, pattern, rules, self.text));
                return node.has_error();
            }
        }
        let parent = self.open.last().map(|&(id, _)| (id, &self.found.definitions[id]));
        let is_local = || enclosing().any(|outer| outer.kind.is_callable() || outer.kind.is_value());
        // `const Card = memo(function Card() {})` is one definition.
        let repeats_parent = |found: &Definition| {
            parent.is_some_and(|(_, parent)| parent.kind.is_value() && parent.name() == found.name())
        };
        if let Some(found) = recognise::definition(node, ancestors, self.language, self.text, parent)
            && !((found.kind.is_value() || found.kind.is_secondary()) && is_local())
            && !repeats_parent(&found)
        {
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

    /// The grammars accept an empty block, uneven indentation and tabs under spaces; the languages do not.
    fn check_indentation(&mut self, block: Node, owner: Option<&Node>) {
        let mut cursor = block.walk();
        let statements = block.named_children(&mut cursor).filter(|child| !child.is_extra());
        let starts: Vec<usize> = statements.map(|statement| span_of(statement, self.text).start).collect();
        if starts.is_empty() && owner.is_some() {
            let at = self.text[..self.text.floor_char_boundary(block.start_byte())].trim_end().len();
            self.found.faults.push(at..at);
        }
        let mut on_own_line = starts.into_iter().filter(|&at| lines::begins_line(self.text, at)).peekable();
        let outer = owner.map_or("", |owner| lines::indent_at(self.text, span_of(*owner, self.text).start));
        let expected =
            on_own_line.peek().map(|&at| lines::indent_at(self.text, at)).filter(|own| own.starts_with(outer));
        let uneven = on_own_line.filter(|&at| Some(lines::indent_at(self.text, at)) != expected);
        self.found.faults.extend(uneven.map(|at| at..lines::end(self.text, at)));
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
