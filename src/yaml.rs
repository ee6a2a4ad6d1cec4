//! The one place that names the YAML crate.
//!
//! What users write is read into a tree that remembers its lines. Built-in data goes through serde.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_saphyr::granit_parser::{Event, Parser, ScalarStyle, Span};

use crate::error::{FileLine, Problem};
use crate::{limits, words};

pub fn from_str<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    serde_saphyr::from_str(text).map_err(|error| error.to_string())
}

pub fn to_string(value: &impl Serialize) -> Result<String, String> {
    serde_saphyr::to_string(value).map_err(|error| error.to_string())
}

/// `text` as one YAML value that reads back the same in a block or inside `[ ]`.
pub fn quote(text: &str) -> String {
    let plain = text.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && !text.ends_with(' ')
        && text.chars().all(|c| c.is_alphanumeric() || "_-./ ()'".contains(c))
        && boolean(text).is_none()
        && !text.eq_ignore_ascii_case("null");
    if plain { text.to_owned() } else { serde_json::Value::from(text).to_string() }
}

/// iris reads YAML 1.1, where `yes` and `on` are booleans too.
fn boolean(text: &str) -> Option<bool> {
    match text.to_ascii_lowercase().as_str() {
        "true" | "yes" | "on" => Some(true),
        "false" | "no" | "off" => Some(false),
        _ => None,
    }
}

#[derive(Clone, Debug)]
pub enum Value {
    Null,
    Text { text: String, quoted: bool },
    List(Vec<Node>),
    Map(Vec<(Node, Node)>),
}

#[derive(Clone, Debug)]
pub struct Node {
    pub value: Value,
    line: usize,
    bytes: Range<usize>,
}

impl Node {
    pub fn text(&self) -> Option<&str> {
        match &self.value {
            Value::Text { text, .. } => Some(text),
            _ => None,
        }
    }

    pub fn boolean(&self) -> Option<bool> {
        self.text().and_then(boolean)
    }

    pub fn is_null(&self) -> bool {
        matches!(self.value, Value::Null)
    }

    /// A single value stands for a list of one.
    pub fn items(&self) -> &[Node] {
        match &self.value {
            Value::Null => &[],
            Value::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    fn weight(&self) -> usize {
        1 + match &self.value {
            Value::Null => 0,
            Value::Text { text, .. } => text.len() / 64,
            Value::List(items) => items.iter().map(Node::weight).sum(),
            Value::Map(pairs) => pairs.iter().map(|(key, value)| key.weight() + value.weight()).sum(),
        }
    }
}

pub struct Document {
    name: String,
    text: String,
    lines: Vec<Range<usize>>,
    pub root: Node,
}

impl Document {
    pub fn parse(name: &str, text: &str) -> Result<Self, Problem> {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let mut start = 0;
        let lines = text.split('\n').map(|line| {
            let range = start..start + line.len();
            start = range.end + 1;
            range
        });
        let root = Node { value: Value::Null, line: 1, bytes: 0..0 };
        let mut document = Self { name: name.to_owned(), lines: lines.collect(), text, root };
        let mut builder = Builder { events: Parser::new_from_str(&document.text), anchors: HashMap::new(), weight: 0 };
        match builder.only_document() {
            Ok(root) => document.root = root.unwrap_or(document.root),
            Err((line, problem)) => {
                return Err(document.pasted().unwrap_or_else(|| problem.at(&document.place_of_line(line))));
            }
        }
        Ok(document)
    }

    /// What copying from a chat or a web page leaves behind. The parser stumbles over these, often lines later.
    fn pasted(&self) -> Option<Problem> {
        self.text.lines().zip(1..).find_map(|(text, line)| {
            let problem = if text.starts_with("```") {
                Problem::new("not valid YAML: a Markdown fence").cure("Remove the lines of backticks.")
            } else if text.contains(":\u{a0}") {
                Problem::new("not valid YAML: a no-break space after `:`").cure("Type a plain space there.")
            } else {
                return None;
            };
            Some(problem.at(&self.place_of_line(line)))
        })
    }

    pub fn place(&self, node: &Node) -> FileLine {
        self.place_of_line(node.line)
    }

    fn place_of_line(&self, line: usize) -> FileLine {
        let line = line.clamp(1, self.lines.len());
        FileLine { file: self.name.clone(), line, text: words::headline(&self.text[self.lines[line - 1].clone()], 120) }
    }

    pub fn as_written(&self, node: &Node) -> &str {
        self.text.get(node.bytes.clone()).unwrap_or("").trim()
    }

    /// What follows an unquoted value when it reads as more of the sentence rather than as a comment.
    pub fn cut_off(&self, node: &Node) -> Option<&str> {
        let Value::Text { quoted: false, .. } = node.value else { return None };
        let rest = self.text.get(node.bytes.end..)?.lines().next()?;
        let comment = rest.trim_start().strip_prefix('#')?;
        (rest.starts_with(" #") || !comment.starts_with(' ')).then(|| rest.trim())
    }
}

type Failure = (usize, Problem);

struct Builder<'a> {
    events: Parser<'a, serde_saphyr::granit_parser::StrInput<'a>>,
    anchors: HashMap<usize, Node>,
    weight: usize,
}

const QUOTE_IT: &str = "Put quotes around a value that holds `: ` or starts with one of * ! & @ ` { [ %. \
                        Indent with plain spaces.";

impl<'a> Builder<'a> {
    fn only_document(&mut self) -> Result<Option<Node>, Failure> {
        let mut root = None;
        while let Some((event, span)) = self.next()? {
            if let Some(node) = self.node(event, span, 0)?.filter(|node| !node.is_null()) {
                if root.is_some() {
                    let problem = Problem::new("a second YAML document starts here");
                    return Err((node.line, problem.cure("Remove the `---` line, or give each task its own file.")));
                }
                root = Some(node);
            }
        }
        Ok(root)
    }

    fn next(&mut self) -> Result<Option<(Event<'a>, Span)>, Failure> {
        self.events.next().transpose().map_err(|error| {
            (error.marker().line(), Problem::new(format!("not valid YAML: {}", error.info())).cure(QUOTE_IT))
        })
    }

    fn node(&mut self, event: Event<'a>, span: Span, depth: usize) -> Result<Option<Node>, Failure> {
        let line = span.start.line();
        if depth > limits::YAML_DEPTH || self.weight > limits::YAML_VALUES {
            let cause = format!("more than {} levels or {} values", limits::YAML_DEPTH, limits::YAML_VALUES);
            return Err((line, Problem::new(cause).cure("Use folders and globs in place of long lists.")));
        }
        if let Some(tag) = event.tag().filter(|tag| !tag.is_yaml_core_schema()) {
            let problem = Problem::new(format!("`{}` reads as a YAML tag", tag.original()));
            let line = span.tag_start().map_or(line, |start| start.line());
            return Err((line, problem.cure("Put quotes around the value. A ban cannot start with `!`.")));
        }
        let anchor = event.anchor_id();
        let mut bytes = span.byte_range().unwrap_or(0..0);
        let value = match event {
            Event::Scalar { value, style, .. } => {
                let quoted = !matches!(style, ScalarStyle::Plain { .. });
                let is_null = !quoted && matches!(&*value, "" | "~" | "null" | "Null" | "NULL");
                if is_null { Value::Null } else { Value::Text { text: value.into_owned(), quoted } }
            }
            Event::Alias { anchor_id, .. } => {
                let circular = || (line, Problem::new("this alias refers to itself").cure(QUOTE_IT));
                let node = self.anchors.get(&anchor_id).ok_or_else(circular)?;
                self.weight += node.weight();
                return Ok(Some(node.clone()));
            }
            Event::UnresolvedAlias { name, .. } => {
                return Err((line, Problem::new(format!("`*{name}` reads as a YAML alias")).cure(QUOTE_IT)));
            }
            Event::SequenceStart { .. } => Value::List(self.children(depth, &mut bytes)?),
            Event::MappingStart { .. } => Value::Map(pairs(self.children(depth, &mut bytes)?)?),
            _ => return Ok(None),
        };
        let node = Node { value, line, bytes };
        self.weight += 1;
        if let Some(anchor) = anchor {
            self.anchors.insert(anchor, node.clone());
        }
        Ok(Some(node))
    }

    fn children(&mut self, depth: usize, bytes: &mut Range<usize>) -> Result<Vec<Node>, Failure> {
        let mut children: Vec<Node> = Vec::new();
        while let Some((event, span)) = self.next()? {
            if matches!(event, Event::SequenceEnd { .. } | Event::MappingEnd { .. }) {
                let bracket = span.byte_range().filter(|range| !range.is_empty()).map(|range| range.end);
                bytes.end = bracket.or(children.last().map(|last| last.bytes.end)).unwrap_or(bytes.end);
                break;
            }
            children.extend(self.node(event, span, depth + 1)?);
        }
        Ok(children)
    }
}

/// Pairs up a mapping's children, refusing doubled keys and applying `<<`.
fn pairs(children: Vec<Node>) -> Result<Vec<(Node, Node)>, Failure> {
    let (mut own, mut merged, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
    let mut children = children.into_iter();
    while let (Some(key), Some(mut value)) = (children.next(), children.next()) {
        let name = key.text().unwrap_or_default().to_owned();
        if value.is_null() {
            value.line = key.line;
        }
        if !seen.insert(name.clone()) {
            let problem = Problem::new(format!("the key `{name}` is given twice"));
            return Err((key.line, problem.cure("Keep one, and give it a list if it needs several values.")));
        }
        if name == "<<" && value.items().iter().all(|item| matches!(item.value, Value::Map(_))) {
            for item in value.items() {
                if let Value::Map(inherited) = &item.value {
                    merged.extend(inherited.iter().cloned());
                }
            }
        } else {
            own.push((key, value));
        }
    }
    own.extend(merged.into_iter().filter(|(key, _)| seen.insert(key.text().unwrap_or_default().to_owned())));
    Ok(own)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn refusal(text: &str) -> Problem {
        Document::parse("t.yaml", text).err().expect("refused")
    }

    #[test]
    fn refusals_show_their_line() {
        for (text, line, cause) in [
            ("a: 1\nb: 2\na: 3\n", 3, "twice"),
            ("a: 1\nban: [*.sql]\n", 2, "YAML"),
            ("a: 1\nban:\n  - !keep\n", 3, "tag"),
            ("a: 1\n---\nb: 2\n", 3, "second"),
            ("```yaml\na: 1\n```\n", 1, "fence"),
            ("a:\u{a0}1\nb: 2\n", 1, "no-break"),
            ("a: 1\r\nb: c: d\r\n", 2, "YAML"),
        ] {
            let problem = refusal(text);
            assert_eq!(problem.place.as_ref().unwrap().line, line, "{problem}");
            assert!(problem.cause.contains(cause), "{problem}");
        }
    }

    #[test]
    fn deep_nesting_and_alias_bombs_are_refused() {
        assert!(refusal(&format!("{}{}", "[".repeat(100), "]".repeat(100))).cause.contains("levels"));
        let mut bomb = String::from("a0: &a0 [x, x]\n");
        for n in 1..28 {
            bomb += &format!("a{n}: &a{n} [*a{0}, *a{0}, *a{0}]\n", n - 1);
        }
        assert!(refusal(&bomb).cause.contains("values"));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn a_quoted_value_reads_back_the_same(text in "[ -~éя\n\t]{0,12}|yes|null") {
            let document = Document::parse("t", &format!("[{}]", quote(&text))).unwrap();
            prop_assert_eq!(document.root.items()[0].text(), Some(text.as_str()));
        }
    }
}
