//! What a `language.yaml` may say.

use std::sync::OnceLock;

use regex::Regex;
use serde::Deserialize;
use tree_sitter::Node;

use super::route::Route;
use super::{DefinitionKind, Modules};

/// `docs/grammars.md` explains each key.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rules {
    pub title: String,
    // `build.rs` reads these four.
    parser: String,
    pub extensions: Vec<String>,
    shared_extensions: Vec<String>,
    interpreters: Vec<String>,
    pub(super) extends: Option<String>,
    pub(super) comment: Option<String>,
    pub indent: Option<String>,
    pub opening: Option<String>,
    pub import_form: Option<String>,
    pub method_start: Option<String>,
    pub empty_body: Option<String>,
    pub trait_keyword: Option<String>,
    acts_unnamed: Option<String>,
    builtins: Option<String>,
    pub modules: Option<Modules>,
    pub receivers: Vec<String>,
    own_object: Vec<String>,
    pub constructors: Vec<String>,
    pub test_marks: Vec<String>,
    pub section_labels: Vec<String>,
    pub export_object: Option<String>,
    pub global_keyword: Option<String>,
    pub implicit_receiver: bool,
    pub has_overloads: bool,
    pub folder_shares_names: bool,
    pub unused_imports_fail: bool,
    pub arguments_are_optional: bool,
    pub members_only: bool,
    pub free_form_names: bool,
    pub defines_before_use: bool,
    pub comments_need_precedent: bool,
    pub(super) docstring: Option<Route>,
    pub(super) strings: Vec<String>,
    pub(super) heredocs: Vec<String>,
    pub(super) assignments: Vec<String>,
    pub(super) errors: Vec<String>,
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
                modules;
            any: members_only free_form_names defines_before_use comments_need_precedent implicit_receiver
                has_overloads folder_shares_names unused_imports_fail arguments_are_optional;
            all: receivers own_object constructors test_marks section_labels strings heredocs assignments errors
                indented_blocks wrappers lists attributes prefixes values required imports bindings exports preamble
                header identifiers definitions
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
        self.acts_unnamed.as_deref().is_some_and(|pattern| compile(pattern).is_match(name))
    }
}

fn compile(pattern: &str) -> Regex {
    Regex::new(pattern).expect("a test compiles every built-in pattern")
}

pub(super) fn is_one_of(node: Node, kinds: &[String]) -> bool {
    kinds.iter().any(|kind| kind == node.kind())
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Pattern {
    pub node: String,
    #[serde(rename = "if")]
    condition: Option<Route>,
    matching: Option<String>,
    #[serde(default)]
    pub serves_all: bool,
    #[serde(default)]
    pub comes_first: bool,
    #[serde(skip)]
    compiled: OnceLock<Regex>,
}

impl Pattern {
    pub fn matches(&self, node: Node, text: &str) -> bool {
        node.kind() == self.node
            && self.condition.as_ref().is_none_or(|route| route.follow(node).is_some())
            && self.regex().is_none_or(|regex| regex.is_match(&text[node.byte_range()]))
    }

    pub fn regex(&self) -> Option<&Regex> {
        let source = self.matching.as_ref()?;
        Some(self.compiled.get_or_init(|| compile(source)))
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
    pub(super) called: Option<String>,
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
