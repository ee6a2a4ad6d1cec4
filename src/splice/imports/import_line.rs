//! An import apart from its file, so that it can be compared, narrowed and put into another.

use crate::syntax::{Binding, Code, Import, Span, lists};
use crate::words;

#[derive(Clone, Debug)]
pub struct ImportLine {
    pub text: String,
    /// Their spans are in `text`.
    pub bindings: Vec<Binding>,
    pub comes_first: bool,
}

impl ImportLine {
    pub fn of(code: &Code, import: &Import) -> Self {
        let moved = |span: &Span| span.start - import.span.start..span.end - import.span.start;
        let bindings = import.bindings.iter().map(|binding| Binding {
            item: moved(&binding.item),
            name: moved(&binding.name),
            original: moved(&binding.original),
            module: binding.module.as_ref().map(moved),
            is_listed: binding.is_listed,
        });
        Self {
            text: code.slice(&import.span).to_owned(),
            bindings: bindings.collect(),
            comes_first: import.comes_first,
        }
    }

    /// The first import in `text`, read in the language of `file`.
    pub fn parse(file: &Code, text: &str) -> Option<Self> {
        let rules = file.rules();
        let statement = rules.import_statement(text);
        let code =
            Code::parse(file.language, format!("{}\n{statement}", rules.opening.as_deref().unwrap_or(""))).ok()?;
        code.imports.first().map(|import| Self::of(&code, import))
    }

    pub fn slice(&self, span: &Span) -> &str {
        &self.text[span.clone()]
    }

    pub fn module(&self, binding: &Binding) -> &str {
        binding.module.as_ref().map_or("", |module| self.slice(module))
    }

    /// Two bindings with the same meaning bring in the same thing, however they are grouped.
    pub fn meaning(&self, binding: &Binding) -> [&str; 3] {
        let module = match (self.module(binding), self.slice(&binding.item)) {
            ("", item) => item,
            (module, _) => module.rsplit("::").next().unwrap_or(module),
        };
        [module, self.slice(&binding.original), self.slice(&binding.name)]
    }

    pub fn has_same_words(&self, other: &Self) -> bool {
        words::identifiers(&self.text).eq(words::identifiers(&other.text))
    }

    /// The text with only the bindings that are `kept`. `None` if it had some and none is left.
    pub fn keeping(&self, kept: impl Fn(&Binding) -> bool) -> Option<String> {
        let mut text = self.text.clone();
        for binding in self.bindings.iter().rev().filter(|binding| !kept(binding)) {
            text.replace_range(lists::span_to_remove(&text, &binding.item), "");
        }
        // `import A, { b } from "m"` has lost `b`.
        let text = [", {  }", ", {}"].iter().fold(text, |text, empty| text.replace(empty, ""));
        // Rust writes a lone name without braces.
        let lone = text
            .split_once("::{")
            .and_then(|(path, rest)| Some((path, rest.strip_suffix("};")?.trim().trim_end_matches(','))));
        let text = lone
            .filter(|(_, name)| words::tokens(name).len() == 1 && *name != "self" && text != self.text)
            .map_or(text.clone(), |(path, name)| format!("{path}::{name};"));
        (self.bindings.is_empty() || self.bindings.iter().any(kept)).then_some(text)
    }

    /// What stands before its list: `import type` or `from shop import`.
    pub fn opening(&self) -> Option<impl Iterator<Item = &str>> {
        let first = self.bindings.first().filter(|_| self.bindings.iter().all(|binding| binding.is_listed))?;
        Some(words::identifiers(&self.text[..first.item.start]))
    }
}
