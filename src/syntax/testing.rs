//! The tests in a file, their assertions, and the marks that make a runner or a linter pass over something.

use std::sync::LazyLock;

use regex::Regex;

use super::{Code, DefinitionId, DefinitionKind, Span, lines};
use crate::words;

/// The words that test libraries of every language start a demand with. Outside tests, only `assert` means that.
static DEMAND: LazyLock<Regex> = LazyLock::new(|| {
    let pattern =
        r"^(?:(?i:expect|should|require|verify|check|must|refute|raises|warns)|Error|Fatal|Fail|fail)(?:$|f$|[A-Z_])";
    Regex::new(pattern).expect("the pattern is fixed")
});
/// What follows the word in an assertion that cannot fail.
static EMPTY_DEMAND: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^[\w.!]*[ (]+(?:true|True) *(?:$|[);#]|, *[^\w ])|\bor True\b|\|\| true\b")
        .expect("the pattern is fixed")
});

/// In a test, what keeps its assertions from running or from counting.
static DEAD_END: LazyLock<Regex> = LazyLock::new(|| {
    let pattern =
        r"(?mR)\breturn;?[ \t]*$|\bif \(?(?:False|false|0)\)? ?[:{]|\b(?:except|catch \(|suppress\() ?AssertionError";
    Regex::new(pattern).expect("the pattern is fixed")
});

impl Code {
    /// Whether a test runner would take it for a test, by its name, its mark or its call.
    pub fn is_test(&self, id: DefinitionId) -> bool {
        let definition = &self.definitions[id];
        let first = words::identifiers(definition.name()).flat_map(words::parts).next().unwrap_or("").to_lowercase();
        let is_so_named = first == "test" || (first == "it" && definition.kind == DefinitionKind::Call);
        definition.kind.is_callable() && (is_so_named || self.is_marked_as_test(id))
    }

    pub fn tests(&self) -> impl Iterator<Item = DefinitionId> + '_ {
        self.ids().filter(|&id| self.is_test(id))
    }

    /// Where the first word of each assertion stands. In a file `of_tests`, all code counts as a test's.
    pub fn assertions(&self, of_tests: bool) -> Vec<Span> {
        let tests: Vec<&Span> = self.tests().map(|id| &self.definitions[id].span).collect();
        let (mut found, mut done) = (Vec::new(), 0);
        for word in words::identifiers(&self.text).filter(|_| self.is_program()) {
            let at = word.as_ptr().addr() - self.text.as_ptr().addr();
            let rest = &self.text[at + word.len()..];
            let is_assertion = match words::parts(word).any(|part| part.eq_ignore_ascii_case("assert")) {
                true => rest.starts_with(['(', '!', '.', ' ', '<']),
                false => {
                    rest.starts_with(['(', '.'])
                        && DEMAND.is_match(word)
                        && (of_tests || tests.iter().any(|test| test.contains(&at)))
                }
            };
            if at < done || !is_assertion || self.is_in_comment(at) || self.is_in_string(at) {
                continue;
            }
            done = lines::end(&self.text, at);
            let is_import = self.imports.iter().any(|import| import.span.contains(&at));
            if !is_import && !EMPTY_DEMAND.is_match(&self.text[at + word.len()..done]) {
                found.push(at..at + word.len());
            }
        }
        found
    }

    /// Where something ends the program with an error of its own, as an assertion that was reworded does.
    pub fn raises(&self) -> Vec<Span> {
        let all = ["raise", "throw", "panic"]
            .into_iter()
            .flat_map(|word| words::occurrences(&self.text, word).map(move |at| at..at + word.len()));
        all.filter(|span| !self.is_in_comment(span.start) && !self.is_in_string(span.start)).collect()
    }

    pub fn skip_marks(&self) -> Vec<Span> {
        let is_only_spoken_of = |mark: &Span| {
            let before = &self.text[lines::start(&self.text, mark.start)..mark.start];
            let comment = self.comments.iter().find(|comment| comment.contains(&mark.start));
            match comment.map(|comment| &self.text[comment.start..mark.start]) {
                Some(said) => said.contains(char::is_alphabetic) && !self.slice(mark).starts_with(['#', '/', 'N']),
                None => {
                    self.is_in_string(mark.start)
                        || ['"', '\''].iter().any(|&quote| before.matches(quote).count() % 2 == 1)
                }
            }
        };
        let marks = self.rules().skip_mark.iter().flat_map(|mark| mark.over_lines().find_iter(&self.text));
        let in_test = |span: &Span| {
            DEAD_END
                .find_iter(self.slice(span))
                .map(|it| span.start + it.start()..span.start + it.end())
                .collect::<Vec<_>>()
        };
        let dead_ends = self.tests().flat_map(|id| in_test(&self.definitions[id].span));
        marks.map(|mark| mark.range()).chain(dead_ends).filter(|mark| !is_only_spoken_of(mark)).collect()
    }
}
