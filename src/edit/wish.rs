//! What a prompt's words say about the edit.
//!
//! Names count in any language. The verbs here are English, so their absence means something only in an
//! English prompt; for any other, callers ask the model or give the reply the benefit of the doubt.

use crate::words;

const ENGLISH: &[&str] = &[
    "the", "should", "must", "when", "with", "that", "this", "and", "it", "add", "fix", "make", "remove", "delete",
    "rename", "change", "never", "always", "every", "instead", "from", "if", "raise", "throw", "ignore", "cap",
];
const REMOVING: &[&str] = &["remove", "delete", "drop", "erase", "eliminate"];
const REWORKING: &[&str] = &[
    "replace",
    "rewrite",
    "simplify",
    "refactor",
    "inline",
    "merge",
    "combine",
    "split",
    "move",
    "extract",
    "convert",
    "shorten",
    "strip",
    "stop",
    "longer",
    "without",
    "instead",
    "rid",
    "clean",
    "only",
    "don",
    "unused",
    "summarize",
    "summarise",
    "turn",
];
const ADDING: &[&str] = &["add", "create", "write", "implement", "introduce", "define"];
const KINDS: &[&str] = &[
    "function",
    "method",
    "class",
    "helper",
    "constant",
    "struct",
    "enum",
    "interface",
    "property",
    "rule",
    "component",
    "constructor",
    "test",
    "getter",
    "setter",
    "field",
    "selector",
];
const PADDING: &[&str] = &[
    "a",
    "an",
    "the",
    "new",
    "old",
    "unused",
    "obsolete",
    "deprecated",
    "dead",
    "public",
    "private",
    "static",
    "async",
    "called",
    "named",
    "css",
    "small",
    "unit",
];

#[derive(Clone, Debug)]
pub struct Wish {
    pub prompt: String,
    pub error: String,
    words: Vec<String>,
}

/// A place where the prompt has a name.
pub struct Mention<'w> {
    pub before: &'w str,
    pub after: &'w str,
}

impl Mention<'_> {
    fn words_before(&self) -> Vec<String> {
        let clause = self.before.trim_end_matches(['.', '#']).rsplit(['\n', ';', ',', '!', '?']).next().unwrap_or("");
        let clause = clause.rsplit(". ").next().unwrap_or("");
        words::identifiers(clause).map(str::to_lowercase).collect()
    }

    pub fn last_word(&self) -> Option<String> {
        self.words_before().pop()
    }

    /// The word before it in its clause, passing over "the unused function" and the like.
    pub fn governing_word(&self) -> Option<String> {
        self.words_before()
            .into_iter()
            .rev()
            .find(|word| !PADDING.contains(&word.as_str()) && !KINDS.contains(&word.as_str()))
    }

    pub fn next_word(&self) -> Option<String> {
        let clause = self.after.split(['\n', ';', ',', '.']).next().unwrap_or("");
        words::identifiers(clause).next().map(str::to_lowercase)
    }

    /// Set in backticks, called, qualified, or introduced as a function.
    pub fn is_marked(&self) -> bool {
        let is_kind = |word: Option<String>| word.is_some_and(|word| KINDS.contains(&word.as_str()));
        self.before.ends_with(['`', '.', ':'])
            || self.after.starts_with(['`', '('])
            || is_kind(self.last_word())
            || is_kind(self.next_word())
    }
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

    fn has_pair(&self, firsts: &[&str], seconds: &[&str]) -> bool {
        let words: Vec<&str> =
            self.words.iter().map(String::as_str).filter(|word| !["the", "of", "its"].contains(word)).collect();
        words.windows(2).any(|pair| firsts.contains(&pair[0]) && seconds.contains(&pair[1].trim_end_matches('s')))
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

    pub fn is_about_everything(&self) -> bool {
        self.has_any(&["throughout", "everywhere", "everything"])
            || self.has_pair(
                &["whole", "entire", "this", "rewrite", "reformat", "translate"],
                &["file", "module", "script", "stylesheet"],
            ) && !self.has_pair(&["in", "to", "from"], &["thi"])
            || self.has_pair(
                &["every", "each", "all"],
                &["function", "method", "classe", "cla", "rule", "definition", "comment", "docstring", "public"],
            )
    }

    pub fn is_about_all_files(&self) -> bool {
        self.is_about_everything() || self.has_pair(&["every", "each", "all"], &["file", "module"])
    }

    pub fn is_about_indentation(&self) -> bool {
        self.has_any(&["indent", "indentation", "reindent", "reformat"])
            || (self.has_any(&["tabs"]) && self.has_any(&["spaces"]))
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
