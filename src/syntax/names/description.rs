//! What a `names.yaml` may say. `docs/grammars.md` explains each key.

use serde::Deserialize;
use tree_sitter::Node;

use super::{Kind, ScopeKind, Space};
use crate::syntax::route::{Route, span_of};
use crate::syntax::rules::{Blank, Expression as Regex};

/// How the top-level names of other files come into sight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reach {
    /// By an import that spells a file.
    #[default]
    Files,
    /// By an import that follows the declarations of modules from a root file.
    ModuleTree,
    Folder,
    Package,
}

/// Words parted by spaces.
#[derive(Debug, Default, Deserialize)]
#[serde(from = "String")]
pub struct Words(foldhash::HashSet<String>);

impl Words {
    pub fn has(&self, word: &str) -> bool {
        self.0.contains(word)
    }

    /// An entry is the kind of a parent node, `.field` for that field of any, or `kind.field`. The field `-` is none.
    pub(super) fn has_place(&self, kind: &str, field: &str) -> bool {
        self.has(kind) || self.has(&format!(".{field}")) || self.has(&format!("{kind}.{field}"))
    }
}

impl From<String> for Words {
    fn from(text: String) -> Self {
        Self(text.split_whitespace().map(str::to_owned).collect())
    }
}

/// A regular expression, or nothing, which matches no text.
#[derive(Debug, Default, Deserialize)]
pub struct Matcher(Option<Regex>);

impl Matcher {
    pub fn matches(&self, text: &str) -> bool {
        self.0.as_ref().is_some_and(|it| it.regex().is_match(text))
    }

    pub fn all<'t>(&self, text: &'t str) -> impl Iterator<Item = regex::Captures<'t>> {
        self.0.iter().flat_map(move |it| it.over_lines().captures_iter(text))
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Description {
    pub reach: Reach,
    pub manifests: Matcher,
    pub package_name: Matcher,
    pub is_dynamic: bool,
    pub infers_types: bool,
    pub dereferences: bool,
    pub separate_methods: bool,
    pub members_in_body: bool,
    pub header_is_outside: bool,
    pub has_second_results: bool,
    pub implements_silently: bool,
    pub own_object: Words,
    pub base_object: Words,
    pub own_module: Words,
    pub parent_module: Words,
    pub root_module: Words,
    pub vague_types: Words,
    pub(super) inferred_types: Words,
    pub transparent_types: Words,
    pub containers: Words,
    pub gives_itself: Words,
    pub gives_first: Words,
    pub gives_last: Words,
    pub plain_bases: Matcher,
    pub reserved: Words,
    pub build_suffixes: Words,
    pub import: Option<String>,
    pub contracts: Matcher,
    pub conventions: Matcher,
    pub found_by_prefix: Matcher,
    pub computed_names: Matcher,
    pub example_prefix: Option<String>,
    pub override_mark: Matcher,
    pub marks_every_override: Option<bool>,
    pub private_mark: Matcher,
    pub file_private_mark: Matcher,
    pub marks_using_names: Matcher,
    pub plain_marks: Matcher,
    pub exported: Matcher,
    pub reflects_on_all: bool,
    pub file_follows: Vec<FileRule>,
    pub keeps_old_name: Vec<MarkRule>,
    pub(super) identifiers: Words,
    pub(super) strings: Words,
    pub(super) type_places: Words,
    pub(super) uses: Words,
    pub(super) constant_pattern: Matcher,
    pub(super) blanks: Vec<Blank>,
    pub(super) unquoted: Vec<Rule>,
    pub(super) scopes: Vec<Rule>,
    pub(super) declarations: Vec<Rule>,
    pub(super) patterns: Vec<Rule>,
    pub(super) expressions: Vec<Rule>,
    pub(super) expected: Vec<Rule>,
}

/// When a file is named after its type.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FileRule {
    /// It must be, if the type's header matches.
    pub required_by: Matcher,
    /// The ending of a file beside it that goes along. It must be too, if there is such a file.
    pub companion: Option<String>,
}

/// A mark that lets stored data find a member under its old name.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MarkRule {
    pub in_file: Matcher,
    pub header: Matcher,
    #[serde(default)]
    pub unless: Matcher,
    #[serde(default)]
    pub only_fields: bool,
    pub mark: String,
}

/// What a node makes of the one that its rule's `of` leads to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Form {
    #[default]
    Same,
    Unknown,
    Literal,
    Null,
    Use,
    Member,
    Key,
    Keyword,
    Shorthand,
    Label,
    Prefix,
    Module,
    Default,
    Call,
    Instance,
    Generic,
    List,
    Element,
    Index,
    Entry,
    Union,
    Intersection,
    Tuple,
    Argument,
    Returned,
    Expected,
}

/// A kind of scope, or `none` to rule out those that later rules would open.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Opening {
    #[default]
    None,
    #[serde(untagged)]
    Scope(ScopeKind),
}

/// What a rule under `declarations` adds to its scope, other than a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Addition {
    Base,
    Wildcard,
    ImportedPackage,
    OwnPackage,
    DefaultExport,
    /// The name is that of an outer scope, as after `global`.
    Outer,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Rule {
    pub node: Words,
    #[serde(rename = "if")]
    condition: Option<Route>,
    unless: Option<Route>,
    matching: Option<Regex>,
    /// The node whose text `matching` is tried on.
    at: Option<Route>,
    pub kind: Option<Kind>,
    pub opens: Opening,
    pub adds: Option<Addition>,
    pub is: Form,
    pub name: Option<Route>,
    pub of: Option<Route>,
    pub with: Option<Route>,
    #[serde(rename = "type")]
    pub annotation: Option<Route>,
    pub module: Option<Route>,
    pub original: Option<Route>,
    pub owner: Option<Route>,
    pub body: Option<Route>,
    pub bases: Option<Route>,
    pub within: Option<ScopeKind>,
    /// The name is visible from the end of this node on.
    pub after: Option<Route>,
    pub space: Option<Space>,
    /// It is declared in the scope that its node opens.
    pub inside: bool,
    pub structural: bool,
    pub literal: bool,
    pub rebinds: bool,
}

/// The start of a node is enough for `matching`, and a long one would make reading quadratic.
const LONGEST_MATCH: usize = 200;

impl Rule {
    pub fn fits(&self, node: Node, text: &str) -> bool {
        let is_matched = |pattern: &Regex| {
            let span = self.at.as_ref().map_or(Some(node), |route| route.follow(node)).map(|it| span_of(it, text));
            span.is_some_and(|span| {
                pattern
                    .regex()
                    .is_match(&text[span.start..text.floor_char_boundary(span.end.min(span.start + LONGEST_MATCH))])
            })
        };
        self.condition.as_ref().is_none_or(|route| route.follow(node).is_some())
            && self.unless.as_ref().is_none_or(|route| route.follow(node).is_none())
            && self.matching.as_ref().is_none_or(is_matched)
    }
}

/// For each kind of node, by its id, the rules of a list that are for it.
#[derive(Debug, Default)]
pub(super) struct ByKind(Vec<Vec<&'static Rule>>);

impl ByKind {
    pub fn new(rules: &'static [Rule], parser: &tree_sitter::Language) -> Self {
        let of_kind = |id: usize| {
            let kind = parser.node_kind_for_id(id as u16).unwrap_or("");
            rules.iter().filter(|rule| parser.node_kind_is_named(id as u16) && rule.node.has(kind)).collect()
        };
        Self((0..parser.node_kind_count()).map(of_kind).collect())
    }

    pub fn fitting(&self, node: Node, text: &str) -> impl Iterator<Item = &'static Rule> {
        self.0.get(usize::from(node.kind_id())).into_iter().flatten().copied().filter(move |rule| rule.fits(node, text))
    }
}

/// A description, made ready for one parser.
#[derive(Debug)]
pub struct Tables {
    pub description: &'static Description,
    pub(super) unquoted: ByKind,
    pub(super) scopes: ByKind,
    pub(super) declarations: ByKind,
    pub(super) patterns: ByKind,
    pub(super) expressions: ByKind,
    pub(super) expected: ByKind,
}

impl Tables {
    pub fn new(description: &'static Description, parser: &tree_sitter::Language) -> Self {
        let Description { unquoted, scopes, declarations, patterns, expressions, expected, .. } = description;
        let [unquoted, scopes, declarations, patterns, expressions, expected] =
            [unquoted, scopes, declarations, patterns, expressions, expected].map(|rules| ByKind::new(rules, parser));
        Self { description, unquoted, scopes, declarations, patterns, expressions, expected }
    }
}

impl Description {
    /// This one, with the rules of a language that extends it ahead of its own.
    pub fn extended(mut self, more: Self) -> Self {
        macro_rules! extend {
            (rules: $($rules:ident)*; words: $($words:ident)*) => {
                $(self.$rules.splice(0..0, more.$rules);)*
                $(self.$words.0.extend(more.$words.0);)*
            };
        }
        extend! {
            rules: scopes declarations patterns expressions expected;
            words: uses identifiers reserved own_object type_places
        }
        self
    }

    /// The kinds of node and the fields that it names.
    #[cfg(test)]
    pub fn grammar_words(&self) -> Vec<&str> {
        let rules =
            [&self.unquoted, &self.scopes, &self.declarations, &self.patterns, &self.expressions, &self.expected];
        let mut words: Vec<&str> = Vec::new();
        for it in rules.into_iter().flatten() {
            let routes = [
                &it.condition, &it.unless, &it.at, &it.name, &it.of, &it.with, &it.annotation, &it.module,
                &it.original, &it.owner, &it.body, &it.bases, &it.after,
            ];
            words.extend(
                routes.into_iter().flatten().flat_map(Route::words).chain(it.node.0.iter().map(String::as_str)),
            );
        }
        let lists = [&self.identifiers, &self.strings, &self.type_places, &self.uses];
        words.extend(lists.into_iter().flat_map(|list| &list.0).flat_map(|entry| crate::words::identifiers(entry)));
        words
    }
}
