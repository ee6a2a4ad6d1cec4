//! What a `language.yaml` may say.

use std::sync::OnceLock;

use regex::{Regex, RegexBuilder};
use serde::Deserialize;
use tree_sitter::Node;

use super::route::{Route, span_of};
use super::{DefinitionKind, Modules};

/// `docs/grammars.md` explains each key.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rules {
    pub title: String,
    // `build.rs` reads these five.
    parser: String,
    pub extensions: Vec<String>,
    shared_extensions: Vec<String>,
    interpreters: Vec<String>,
    pub file_names: Vec<String>,
    pub(super) fence_tag: Option<String>,
    extends: Option<String>,
    pub(super) comment: Option<String>,
    pub indent: Option<String>,
    pub opening: Option<String>,
    pub import_form: Option<String>,
    pub method_start: Option<String>,
    pub empty_body: Option<String>,
    pub trait_keyword: Option<String>,
    acts_unnamed: Option<Expression>,
    builtins: Option<String>,
    pub modules: Option<Modules>,
    pub receivers: Vec<String>,
    own_object: Vec<String>,
    pub constructors: Vec<String>,
    pub test_marks: Vec<String>,
    pub(super) skip_mark: Option<Expression>,
    pub section_labels: Vec<String>,
    pub spelled_breaks: Vec<String>,
    pub export_object: Option<String>,
    pub only_once: Vec<String>,
    pub global_keyword: Option<String>,
    pub implicit_receiver: bool,
    pub has_overloads: bool,
    pub folder_shares_names: bool,
    pub unused_imports_fail: bool,
    pub underscore_is_no_name: bool,
    pub arguments_are_optional: bool,
    pub members_only: bool,
    pub free_form_names: bool,
    pub defines_before_use: bool,
    pub comments_need_precedent: bool,
    pub is_document: bool,
    pub is_notebook: bool,
    pub holds_fences: bool,
    pub needs_tabs: bool,
    pub same_quotes: bool,
    pub is_exact: bool,
    pub checker: Option<String>,
    pub(super) dotted_names: bool,
    pub(super) single_value: bool,
    pub unique_keys: bool,
    /// No name beyond `builtins` comes without a definition or an import, as a browser's globals do.
    pub builtins_are_all: bool,
    /// Captures the name of the file's package or namespace, whose types need no import in it.
    pub package: Option<Expression>,
    /// The types of the namespaces around a file's own need none either, and a build may import others for it.
    pub packages_nest: bool,
    pub(super) breaks_need_brackets: bool,
    pub(super) blanks: Vec<Blank>,
    pub(super) regions: Vec<RegionRule>,
    pub has_directives: bool,
    pub(super) docstring: Option<Route>,
    pub(super) strings: Vec<String>,
    pub(super) heredocs: Vec<String>,
    pub(super) assignments: Vec<String>,
    pub(super) errors: Vec<String>,
    pub(super) unindented: Vec<String>,
    pub(super) anchors: Option<[String; 2]>,
    pub(super) unclosed_tags: Option<String>,
    pub(super) indented_blocks: Vec<String>,
    pub(super) wrappers: Vec<String>,
    pub lists: Vec<String>,
    pub(super) attributes: Vec<String>,
    pub(super) prefixes: Vec<String>,
    pub(super) values: Vec<String>,
    pub(super) required: Vec<Pattern>,
    pub(super) imports: Vec<Pattern>,
    pub(super) bindings: Vec<BindingRule>,
    pub(super) exports: Vec<Pattern>,
    pub(super) preamble: Vec<Pattern>,
    pub(super) header: Vec<String>,
    pub(super) identifiers: Vec<String>,
    pub definitions: Vec<DefinitionRule>,
}

impl Rules {
    /// `import` as a statement of its own. Go's `"fmt"` becomes `import "fmt"`.
    pub fn import_statement(&self, import: &str) -> String {
        self.import_form.as_deref().unwrap_or("{}").replace("{}", import)
    }

    pub(super) fn over(mut self, base: Self) -> Self {
        macro_rules! inherit {
            (or: $($value:ident)*; any: $($flag:ident)*; all: $($list:ident)*) => {
                $(self.$value = self.$value.or(base.$value);)*
                $(self.$flag |= base.$flag;)*
                $(self.$list.extend(base.$list);)*
            };
        }
        inherit! {
            or: comment indent opening import_form method_start docstring empty_body export_object global_keyword trait_keyword acts_unnamed builtins
                modules skip_mark;
            any: members_only free_form_names defines_before_use comments_need_precedent implicit_receiver
                has_overloads folder_shares_names unused_imports_fail arguments_are_optional same_quotes
                breaks_need_brackets underscore_is_no_name;
            all: receivers own_object constructors test_marks section_labels strings heredocs assignments errors
                indented_blocks wrappers lists attributes prefixes only_once values required imports bindings exports
                preamble header identifiers definitions blanks
        }
        self
    }

    /// Whether `word` is how a method speaks of its own object.
    pub fn is_own_object(&self, word: &str) -> bool {
        if self.own_object.is_empty() {
            ["this", "super"].contains(&word)
        } else {
            self.own_object.iter().any(|own| own == word)
        }
    }

    /// `None` where the description does not list the names that need no import.
    pub fn is_builtin(&self, name: &str) -> Option<bool> {
        Some(self.builtins.as_ref()?.split(' ').any(|builtin| builtin == name))
    }

    /// Whether an import of `name` may be needed though no code spells that name.
    pub fn may_act_unnamed(&self, name: &str) -> bool {
        self.acts_unnamed.as_ref().is_some_and(|pattern| pattern.regex().is_match(name))
    }
}

/// A regular expression that is compiled when it is first needed.
#[derive(Debug, Deserialize)]
#[serde(from = "String")]
pub struct Expression {
    source: String,
    compiled: OnceLock<Regex>,
}

impl From<String> for Expression {
    fn from(source: String) -> Self {
        // Patterns are compiled when they are first used, which some never are in a test.
        #[cfg(test)]
        Regex::new(&source).expect("a built-in pattern is valid");
        Self { source, compiled: OnceLock::new() }
    }
}

impl Expression {
    pub fn regex(&self) -> &Regex {
        self.compiled_with(false)
    }

    /// With `^` and `$` at the ends of lines, of either kind.
    pub fn over_lines(&self) -> &Regex {
        self.compiled_with(true)
    }

    fn compiled_with(&self, has_lines: bool) -> &Regex {
        let compile = || RegexBuilder::new(&self.source).multi_line(has_lines).crlf(has_lines).build();
        self.compiled.get_or_init(|| compile().expect("a test compiles every built-in pattern"))
    }
}

pub(super) fn is_one_of(node: Node, kinds: &[String]) -> bool {
    let own = node.kind();
    kinds.iter().any(|kind| kind == own)
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Pattern {
    pub node: String,
    #[serde(rename = "if")]
    condition: Option<Route>,
    pub matching: Option<Expression>,
    #[serde(default)]
    pub serves_all: bool,
    #[serde(default)]
    pub comes_first: bool,
}

impl Pattern {
    pub fn matches(&self, node: Node, text: &str) -> bool {
        node.kind() == self.node
            && self.condition.as_ref().is_none_or(|route| route.follow(node).is_some())
            && self.matching.as_ref().is_none_or(|it| it.regex().is_match(&text[span_of(node, text)]))
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DefinitionRule {
    pub(super) node: String,
    pub kind: DefinitionKind,
    #[serde(rename = "if")]
    pub(super) condition: Option<Route>,
    #[serde(default = "Route::name")]
    pub(super) name: Route,
    pub(super) matching: Option<Expression>,
    pub(super) called: Option<String>,
    pub(super) label: Option<Route>,
    pub(super) key: Option<Expression>,
    pub(super) wrapper: Option<Route>,
    #[serde(default)]
    pub(super) needs_body: bool,
    #[serde(default)]
    pub(super) name_prefix: String,
    #[serde(default)]
    pub(super) named_by_header: bool,
    pub(super) owner: Option<Route>,
    #[serde(default = "Route::parameters")]
    pub(super) params: Route,
    pub(super) param: Option<String>,
    #[serde(default = "Route::body")]
    pub(super) body: Route,
}

/// Finds one name in an import.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct BindingRule {
    pub node: String,
    #[serde(rename = "if")]
    pub condition: Option<Route>,
    pub name: Option<Route>,
    pub original: Option<Route>,
    pub module: Option<Route>,
    #[serde(default)]
    pub listed: bool,
    #[serde(default)]
    pub is_wildcard: bool,
}

/// Text that the parser is not shown: the first group of each match.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Blank {
    pub matching: Expression,
    /// One character is repeated. A word stands once, with spaces after it.
    pub fill: Option<String>,
    #[serde(default)]
    pub always: bool,
    #[serde(default)]
    pub if_unbalanced: bool,
}

/// Finds a part without a parser. Without a `kind`, it finds text in which no part can start.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct RegionRule {
    pub matching: Expression,
    pub kind: Option<DefinitionKind>,
    #[serde(default)]
    pub called: String,
    #[serde(default)]
    pub is_heading: bool,
    #[serde(default)]
    pub level: usize,
    #[serde(default)]
    pub is_rest: bool,
    /// What it finds outside the regions before it is a syntax error.
    #[serde(default)]
    pub is_fault: bool,
    pub holds: Option<String>,
    #[serde(default)]
    pub blanks: Vec<Blank>,
}
