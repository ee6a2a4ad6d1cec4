//! What a prompt's words say about the edit.
//!
//! Names count in any language. The verbs here are English, so their absence means something only in an
//! English prompt; for any other, callers ask the model or give the reply the benefit of the doubt.

use super::mention::{KINDS, Mention, PADDING};
use crate::words;

const ENGLISH: &[&str] = &[
    "the", "should", "must", "when", "with", "that", "this", "and", "it", "add", "fix", "make", "remove", "delete",
    "rename", "change", "never", "always", "every", "instead", "from", "if", "raise", "throw", "ignore", "cap", "its",
    "each", "only", "empty", "than", "then", "which", "does", "have", "into", "before", "after", "otherwise", "both",
    "least", "more", "less", "but", "they", "them", "there", "returns", "without",
];
const REMOVING: &[&str] = &["remove", "delete", "drop", "erase", "eliminate"];
const REWORKING: &[&str] = &[
    "replace", "rewrite", "simplify", "refactor", "inline", "merge", "combine", "split", "move", "extract", "convert",
    "shorten", "strip", "stop", "longer", "without", "instead", "rid", "clean", "only", "don", "unused", "summarize",
    "summarise", "turn",
];
const ADDING: &[&str] = &["add", "create", "write", "implement", "introduce", "define"];
const SIGNATURE: &[&str] = &[
    "signature", "parameter", "param", "argument", "arg", "take", "accept", "type", "hint", "annotation", "async",
    "await", "generic", "public", "private", "static", "rename", "default", "optional", "option", "result", "prop",
    "pass", "flag", "convert", "arrow",
];
/// Words for what else stands before a function's name: comments, attributes and modifiers.
const HEADING: &[&str] = &[
    "name", "comment", "doc", "document", "documentation", "javadoc", "jsdoc", "decorator", "decorate", "annotate",
    "attribute", "mark", "deprecate", "cache", "memoize", "export", "override", "virtual", "protected", "inline",
    "synchronize", "generator", "yield", "coroutine",
];
const TYPES: &[&str] = &["bool", "boolean", "int", "integer", "long", "float", "double", "string", "list"];
/// What opens a function in the languages that give its return type after the name, or not at all.
const UNTYPED_OPENINGS: &[&str] = &["def", "fn", "func", "fun", "function", "const", "let"];

#[derive(Clone, Debug)]
pub struct Wish {
    pub prompt: String,
    pub error: String,
    words: Vec<String>,
}

impl Wish {
    pub fn new(prompt: &str, error: &str) -> Self {
        Self {
            prompt: prompt.to_owned(),
            error: error.to_owned(),
            words: words::identifiers(prompt).map(str::to_lowercase).collect(),
        }
    }

    pub fn has_any(&self, wanted: &[&str]) -> bool {
        self.words
            .iter()
            .any(|word| wanted.iter().any(|wanted| word == wanted || words::stem(word) == words::stem(wanted)))
    }

    /// Whether one of `firsts` stands before one of `seconds` or its plural, small words aside.
    fn has_pair(&self, firsts: &[&str], seconds: &[&str]) -> bool {
        let words: Vec<&str> =
            self.words.iter().map(String::as_str).filter(|word| !["the", "of", "its"].contains(word)).collect();
        let is_second =
            |word: &str| seconds.iter().any(|second| matches!(word.strip_prefix(second), Some("" | "s" | "es")));
        words.windows(2).any(|pair| firsts.contains(&pair[0]) && is_second(pair[1]))
    }

    pub fn is_english(&self) -> bool {
        self.words.iter().any(|word| ENGLISH.contains(&word.as_str()))
    }

    pub fn names(&self, name: &str) -> bool {
        words::mentions(&self.prompt, name)
    }

    pub fn names_or_error_names(&self, name: &str) -> bool {
        self.names(name) || words::mentions(&self.error, name)
    }

    /// A name is also found with another case at its start, as sentences and C# give it.
    pub fn mentions(&self, name: &str) -> Vec<Mention<'_>> {
        let mut letters = name.chars();
        let first = letters.next().unwrap_or_default();
        let other_case: String =
            if first.is_uppercase() { first.to_lowercase().collect() } else { first.to_uppercase().collect() };
        let other = other_case + letters.as_str();
        let spelling = if self.names(name) { name } else { &other };
        let mention = |at: usize| Mention { before: &self.prompt[..at], after: &self.prompt[at + spelling.len()..] };
        words::occurrences(&self.prompt, spelling).map(mention).collect()
    }

    /// "Remove the unused helper `old`", but not "remove duplicates" or "remove the call to `old`".
    pub fn plainly_removes(&self, name: &str) -> bool {
        self.mentions(name).iter().any(|mention| {
            let is_negated =
                ["not", "never", "don", "t"].iter().any(|word| mention.words_before().iter().any(|w| w == word));
            let next = mention.next_word();
            let ends_clause = next.as_deref().is_none_or(|word| {
                ["and", "because", "since", "entirely", "completely", "which"].contains(&word) || KINDS.contains(&word)
            });
            let from_file = next.as_deref() == Some("from")
                && words::identifiers(mention.after).take(4).any(|w| ["file", "class", "module"].contains(&w));
            mention.governing_word().is_some_and(|word| REMOVING.contains(&word.as_str()))
                && (words::looks_like_code(name) || mention.is_marked())
                && (ends_clause || from_file)
                && !mention.after.trim_start_matches('`').starts_with(['\'', '’'])
                && !words::identifiers(mention.after).take(2).any(|word| word.starts_with("call"))
                && !is_negated
        })
    }

    /// Whether English words in it give a reason for code to go.
    pub fn speaks_of_removal(&self) -> bool {
        let is_idiom = self.has_pair(&["drop", "drops"], &["below", "under", "to"]);
        (self.has_any(REMOVING) && !is_idiom) || self.has_any(REWORKING)
    }

    pub fn may_remove(&self) -> bool {
        self.speaks_of_removal() || !self.is_english()
    }

    pub fn speaks_of_renaming(&self) -> bool {
        self.has_any(&["rename", "name", "snake_case", "camelcase"])
    }

    /// "Rename `name`" and "rename it", but not "rename" something else.
    pub fn may_rename(&self, name: &str) -> bool {
        let mut after_verb =
            self.words.iter().map(String::as_str).skip_while(|word| !word.starts_with("renam")).skip(1);
        let object = after_verb.find(|word| !PADDING.contains(word) && !KINDS.contains(&word.trim_end_matches('s')));
        let is_general =
            |word: &str| ["it", "this", "these", "them", "all", "every", "each", "to", "so"].contains(&word);
        self.has_any(&["rename"]) && (self.names(name) || object.is_none_or(is_general))
    }

    pub fn speaks_of_signature(&self) -> bool {
        self.has_any(SIGNATURE)
    }

    /// A common type, or a class such as `BigDecimal` that is not one to throw.
    fn names_a_type(&self) -> bool {
        let is_class = |word: &str| {
            word.starts_with(char::is_uppercase)
                && word.contains(char::is_lowercase)
                && !word.ends_with("Error")
                && !word.ends_with("Exception")
        };
        let mut sentences = self.prompt.split(['.', '\n']);
        self.has_any(TYPES) || sentences.any(|sentence| words::identifiers(sentence).skip(1).any(is_class))
    }

    /// Whether it surely leaves `opening` as it is: a function's text before its name, such as `public void`.
    pub fn keeps_opening(&self, opening: &str) -> bool {
        let last_word = words::identifiers(opening).last();
        let has_type = last_word.is_some_and(|word| !UNTYPED_OPENINGS.contains(&word));
        let changes_return =
            has_type && (self.names_a_type() || (last_word == Some("void") && self.has_any(&["return"])));
        let names_a_part = words::identifiers(opening).any(|word| word != "function" && self.names(word));
        let may_change = self.speaks_of_signature() || self.has_any(HEADING) || self.prompt.contains(['@', '[']);
        self.is_english() && self.error.is_empty() && !changes_return && !names_a_part && !may_change
    }

    /// Whether all that it adds is an ordinary method, with nothing before its `def`.
    pub fn asks_for_one_plain_method(&self) -> bool {
        let others = ["function", "helper", "constant", "field", "property", "static", "staticmethod", "classmethod"];
        let is_special =
            self.has_any(&["async", "abstract", "decorator", "cache"]) || self.has_pair(&["class"], &["method"]);
        self.has_any(&["method"])
            && self.additions(|_| false).len() == 1
            && !self.has_any(&others)
            && !is_special
            && !self.prompt.contains('@')
    }

    pub fn is_about_everything(&self) -> bool {
        let files = ["file", "module", "script", "stylesheet"];
        let parts = ["function", "method", "class", "rule", "definition", "comment", "docstring", "public"];
        let only_says_where = self.has_pair(&["in", "to", "from"], &["this"]);
        let names_the_file = self.has_pair(&["whole", "entire", "this", "rewrite", "reformat", "translate"], &files);
        let is_plural = |word: &String| ["hints", "annotations", "docstrings", "comments"].contains(&word.as_str());
        let is_bare_order = self.words.len() <= 5 && self.words.iter().any(is_plural);
        is_bare_order
            || self.has_any(&["throughout", "everywhere", "everything"])
            || (names_the_file && !only_says_where)
            || self.has_pair(&["every", "each", "all"], &parts)
    }

    pub fn is_about_all_files(&self) -> bool {
        self.is_about_everything() || self.has_pair(&["every", "each", "all"], &["file", "module"])
    }

    pub fn is_about_indentation(&self) -> bool {
        self.has_any(&["indent", "indentation", "reindent", "reformat"])
            || (self.has_any(&["tabs"]) && self.has_any(&["spaces"]))
    }

    /// "Include" is mostly an ordinary verb, so it needs a header beside it.
    pub fn is_about_imports(&self) -> bool {
        let names_header = self.prompt.contains("#include") || self.has_any(&["h", "hpp", "header"]);
        let is_import = self.words.iter().any(|word| word == "import" || word == "imports");
        (is_import || (self.has_any(&["include"]) && names_header)) && !self.has_any(&["function", "method"])
    }

    pub fn may_ask_several_things(&self) -> bool {
        let has_clauses = self.prompt.trim_end_matches('.').contains([',', ';', '\n', '.']);
        has_clauses || self.has_any(&["and", "or", "both", "all", "every", "each", "also"]) || !self.is_english()
    }

    /// The word of the prompt that holds `name`, with what a selector has around it: `.note-box` for `note`.
    pub fn whole_word<'w>(&'w self, name: &'w str) -> &'w str {
        let word = self.prompt.split_whitespace().find(|word| words::identifiers(word).next() == Some(name));
        word.map_or(name, |word| word.trim_start_matches(['`', '"', '\'']).trim_end_matches(['`', '"', '\'', ',', '.']))
    }

    pub fn is_about_users(&self) -> bool {
        self.has_any(&["caller", "wherever", "everywhere", "usage"])
            || self.has_pair(&["every", "each", "all"], &["call", "use"])
    }

    /// The definitions it asks to add, each with its name if it gives one that `is_known` does not know.
    pub fn additions(&self, is_known: impl Fn(&str) -> bool) -> Vec<Option<&str>> {
        let tokens: Vec<&str> = words::identifiers(&self.prompt).collect();
        let is_in = |list: &[&str], word: &str| {
            list.contains(&word.to_lowercase().trim_end_matches('s')) || list.contains(&&*word.to_lowercase())
        };
        let mut additions = Vec::new();
        for verb in (0..tokens.len()).filter(|&at| ADDING.contains(&tokens[at].to_lowercase().as_str())) {
            let mut rest = tokens[verb + 1..].iter().copied().skip_while(|word| is_in(PADDING, word)).peekable();
            let mut has_kind = false;
            while let Some(word) = rest.next_if(|word| is_in(KINDS, word) || is_in(PADDING, word)) {
                has_kind |= is_in(KINDS, word);
            }
            let (word, next) = (rest.next(), rest.next().unwrap_or(""));
            let is_part =
                ["parameter", "argument", "check", "call", "option", "flag", "key", "import", "case"].contains(&next);
            let is_name = |word: &&str| {
                words::looks_like_code(word)
                    || self.mentions(word).iter().any(|m| m.before.ends_with(['`', '.']) || m.after.starts_with('('))
            };
            let is_grammar = |word: &&str| ["to", "that", "which", "for", "in", "with", "on"].contains(word);
            match word {
                Some(word) if is_known(word) || is_part => {}
                Some(word) if is_name(&word) || is_in(KINDS, next) || (has_kind && !is_grammar(&word)) => {
                    additions.push(Some(word).filter(|word| has_kind || is_name(word)));
                    additions.extend(
                        rest.next().filter(|second| next == "and" && is_name(second) && !is_known(second)).map(Some),
                    );
                }
                _ if has_kind => additions.push(None),
                _ => {}
            }
        }
        additions
    }
}

#[cfg(test)]
mod tests {
    use super::Wish;

    #[test]
    fn only_a_plain_request_removes_a_definition_without_asking() {
        for (prompt, removes) in [
            ("Remove old_sum", true),
            ("Delete the unused function `old_sum` and tidy up", true),
            ("Remove the call to old_sum", false),
            ("Remove the old_sum call", false),
            ("Remove old_sum from the receipt line", false),
            ("Remove old_sum's second parameter", false),
            ("Do not remove old_sum", false),
        ] {
            assert_eq!(Wish::new(prompt, "").plainly_removes("old_sum"), removes, "{prompt}");
        }
        assert!(!Wish::new("Remove duplicates", "").plainly_removes("duplicates"));
    }

    #[test]
    fn new_definitions_are_told_from_new_lines() {
        for (prompt, additions) in [
            ("Add a method median to Stats", vec![Some("median")]),
            ("Create `clamp` and use it in known", vec![Some("clamp")]),
            ("Add functions to_json and from_json", vec![Some("to_json"), Some("from_json")]),
            ("Write a helper that rounds", vec![None]),
            ("Add a max_len parameter to known", vec![]),
            ("Add logging to known", vec![]),
            ("Implement known", vec![]),
        ] {
            assert_eq!(Wish::new(prompt, "").additions(|name| name == "known"), additions, "{prompt}");
        }
    }
}
