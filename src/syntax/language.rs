//! The descriptions under `grammars/`, each read the first time a file needs it.

use std::sync::OnceLock;

use tree_sitter_language::LanguageFn;

use super::names::{Description, Tables};
use super::rules::Rules;
use crate::project::RelPath;
use crate::yaml;

struct Grammar {
    name: &'static str,
    parser: Option<LanguageFn>,
    extensions: &'static [&'static str],
    shared_extensions: &'static [&'static str],
    interpreters: &'static [&'static str],
    file_names: &'static [&'static str],
    description: &'static str,
    names: Option<&'static str>,
    loaded: OnceLock<Language>,
}

include!(concat!(env!("OUT_DIR"), "/grammars.rs"));

impl Grammar {
    fn language(&'static self) -> &'static Language {
        self.loaded.get_or_init(|| Language {
            name: self.name,
            family: self.family(),
            parser: self.parser.map(Into::into),
            rules: self.rules(),
            names: OnceLock::new(),
            tables: OnceLock::new(),
        })
    }

    fn base(&self) -> Option<&'static Self> {
        let base = self.description.lines().find_map(|line| line.strip_prefix("extends: "));
        GRAMMARS.iter().find(|grammar| base == Some(grammar.name))
    }

    fn family(&self) -> &'static str {
        self.base().map_or(self.name, Self::family)
    }

    fn names(&self) -> Option<Description> {
        let own = self.names.map(|text| yaml::from_str(text).expect("a test reads every built-in description"));
        match (self.base().and_then(Self::names), own) {
            (Some(base), Some(own)) => Some(base.extended(own)),
            (base, own) => own.or(base),
        }
    }

    fn rules(&self) -> Rules {
        let own: Rules = yaml::from_str(self.description).expect("a test reads every built-in description");
        match self.base() {
            Some(base) => own.over(base.rules()),
            None => own,
        }
    }
}

#[derive(Debug)]
pub struct Language {
    /// The folder's name.
    pub name: &'static str,
    /// The language at the end of its `extends` chain. Files of one family can use each other's names.
    pub family: &'static str,
    /// `None` where `regions` alone find the parts.
    pub(super) parser: Option<tree_sitter::Language>,
    pub rules: Rules,
    names: OnceLock<Option<Description>>,
    tables: OnceLock<Option<Tables>>,
}

impl Language {
    pub fn candidates(path: &RelPath, text: &str) -> impl Iterator<Item = &'static Self> + use<> {
        let extension = path.extension().to_ascii_lowercase();
        let shebang = text.lines().next().and_then(|line| line.strip_prefix("#!")).filter(|_| extension.is_empty());
        let runs_it = |name: &&str| shebang.is_some_and(|line| line.split(['/', ' ']).any(|word| word == *name));
        let owners = GRAMMARS.iter().filter(|grammar| {
            grammar.extensions.contains(&&*extension)
                || grammar.file_names.contains(&path.file_name())
                || grammar.interpreters.iter().any(runs_it)
        });
        let sharers = GRAMMARS.iter().filter(|grammar| grammar.shared_extensions.contains(&&*extension));
        owners.chain(sharers).collect::<Vec<_>>().into_iter().map(Grammar::language)
    }

    pub(super) fn named(name: &str) -> Option<&'static Self> {
        GRAMMARS.iter().find(|grammar| grammar.name == name).map(Grammar::language)
    }

    /// Whether the file is code, rather than a document or plain text.
    pub fn is_program(path: &RelPath) -> bool {
        Self::candidates(path, "").any(|language| !language.rules.is_document)
    }

    /// `None` where the grammar's folder has no `names.yaml`, nor that of one which it extends.
    pub fn names(&'static self) -> Option<&'static Tables> {
        let description = self.names.get_or_init(|| GRAMMARS.iter().find(|it| it.name == self.name)?.names());
        self.tables.get_or_init(|| Some(Tables::new(description.as_ref()?, self.parser.as_ref()?))).as_ref()
    }

    pub fn fence_tag(&'static self) -> &'static str {
        self.rules.fence_tag.as_deref().unwrap_or(self.name)
    }

    #[cfg(test)]
    pub fn all() -> impl Iterator<Item = &'static Self> {
        GRAMMARS.iter().map(Grammar::language)
    }

    pub fn comment(&self, text: &str) -> String {
        self.rules.comment.as_deref().unwrap_or("// {}").replace("{}", text)
    }

    /// Whether indentation, rather than brackets, makes a block.
    pub fn is_offside(&self) -> bool {
        !self.rules.indented_blocks.is_empty()
    }
}
