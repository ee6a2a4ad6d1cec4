//! The descriptions under `grammars/`, each read the first time a file needs it.

use std::sync::OnceLock;

use regex::Regex;
use serde::Deserialize;
use tree_sitter::Node;
use tree_sitter_language::LanguageFn;

use super::DefinitionKind;
use super::route::Route;
use crate::project::RelPath;
use crate::yaml;

struct Grammar {
    name: &'static str,
    parser: LanguageFn,
    extensions: &'static [&'static str],
    shared_extensions: &'static [&'static str],
    interpreters: &'static [&'static str],
    description: &'static str,
    loaded: OnceLock<Language>,
}

include!(concat!(env!("OUT_DIR"), "/grammars.rs"));

impl Grammar {
    fn language(&'static self) -> &'static Language {
        self.loaded.get_or_init(|| Language { name: self.name, parser: self.parser.into(), rules: self.rules() })
    }

    fn rules(&self) -> Rules {
        let own: Rules = yaml::from_str(self.description).expect("a test reads every built-in description");
        match GRAMMARS.iter().find(|grammar| own.extends.as_deref() == Some(grammar.name)) {
            Some(base) => own.over(base.rules()),
            None => own,
        }
    }
}

#[derive(Debug)]
pub struct Language {
    /// The folder's name, which is also the tag on a code fence.
    pub name: &'static str,
    pub(super) parser: tree_sitter::Language,
    pub rules: Rules,
}

impl Language {
    pub fn candidates(path: &RelPath, text: &str) -> impl Iterator<Item = &'static Self> + use<> {
        let extension = path.extension().to_ascii_lowercase();
        let shebang = text.lines().next().and_then(|line| line.strip_prefix("#!")).filter(|_| extension.is_empty());
        let runs_it = |name: &&str| shebang.is_some_and(|line| line.split(['/', ' ']).any(|word| word == *name));
        let owners =
            GRAMMARS.iter().filter(|g| g.extensions.contains(&&*extension) || g.interpreters.iter().any(runs_it));
        let sharers = GRAMMARS.iter().filter(|grammar| grammar.shared_extensions.contains(&&*extension));
        owners.chain(sharers).collect::<Vec<_>>().into_iter().map(Grammar::language)
    }

    pub fn has_definitions(path: &RelPath) -> bool {
        Self::candidates(path, "").any(|language| !language.rules.definitions.is_empty())
    }

    #[cfg(test)]
    pub fn all() -> impl Iterator<Item = &'static Self> {
        GRAMMARS.iter().map(Grammar::language)
    }

    /// The language at the end of its `extends` chain.
    #[cfg(test)]
    pub fn ancestor(&self) -> &'static str {
        Self::all().find(|base| self.rules.extends.as_deref() == Some(base.name)).map_or(self.name, Self::ancestor)
    }

    pub fn comment(&self, text: &str) -> String {
        self.rules.comment.as_deref().unwrap_or("// {}").replace("{}", text)
    }

    /// Whether indentation, rather than brackets, makes a block.
    pub fn is_offside(&self) -> bool {
        !self.rules.indented_blocks.is_empty()
    }
}

/// `docs/architecture.md` explains each key.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rules {
    pub title: String,
    // `build.rs` reads these four.
    parser: String,
    pub extensions: Vec<String>,
    shared_extensions: Vec<String>,
    interpreters: Vec<String>,
    extends: Option<String>,
    comment: Option<String>,
    pub indent: Option<String>,
    pub opening: Option<String>,
    pub import_form: Option<String>,
    pub method_start: Option<String>,
    pub receivers: Vec<String>,
    pub members_only: bool,
    pub imports_hide_names: bool,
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
    pub(super) lists: Vec<String>,
    pub(super) attributes: Vec<String>,
    pub(super) prefixes: Vec<String>,
    pub(super) values: Vec<String>,
    pub(super) required: Vec<Pattern>,
    pub(super) imports: Vec<Pattern>,
    pub(super) preamble: Vec<Pattern>,
    pub definitions: Vec<DefinitionRule>,
}

impl Rules {
    fn over(mut self, base: Self) -> Self {
        self.comment = self.comment.or(base.comment);
        self.indent = self.indent.or(base.indent);
        self.opening = self.opening.or(base.opening);
        self.import_form = self.import_form.or(base.import_form);
        self.method_start = self.method_start.or(base.method_start);
        self.docstring = self.docstring.or(base.docstring);
        self.members_only |= base.members_only;
        self.imports_hide_names |= base.imports_hide_names;
        self.free_form_names |= base.free_form_names;
        self.defines_before_use |= base.defines_before_use;
        self.comments_need_precedent |= base.comments_need_precedent;
        self.receivers.extend(base.receivers);
        self.strings.extend(base.strings);
        self.heredocs.extend(base.heredocs);
        self.assignments.extend(base.assignments);
        self.errors.extend(base.errors);
        self.indented_blocks.extend(base.indented_blocks);
        self.wrappers.extend(base.wrappers);
        self.lists.extend(base.lists);
        self.attributes.extend(base.attributes);
        self.prefixes.extend(base.prefixes);
        self.values.extend(base.values);
        self.required.extend(base.required);
        self.imports.extend(base.imports);
        self.preamble.extend(base.preamble);
        self.definitions.extend(base.definitions);
        self
    }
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
        Some(self.compiled.get_or_init(|| Regex::new(source).expect("a test compiles every built-in pattern")))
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
