//! A name where no parser reads it: in a comment, a string, a template or a document.

use super::meaning::{File, Verdict};
use crate::index::receiver;
use crate::syntax::{Code, Definition, Span, contains, lines};
use crate::words;

const PROSE_FILES: [&str; 7] = ["md", "mdx", "markdown", "rst", "adoc", "txt", ""];
const HISTORIES: [&str; 4] = ["change", "history", "news", "release"];
/// How far around a name its line is read.
const NEAR: usize = 200;

/// What text is judged by of the definition.
pub(super) struct Subject<'a> {
    pub name: &'a str,
    /// The names that may stand before it: of its types, or of the modules that have it.
    pub qualifiers: Vec<&'a str>,
    pub is_member: bool,
    /// A field or a variant, whose name may be that of a key in stored data.
    pub is_data: bool,
    pub is_type: bool,
    /// The language can reach it by a name in a string.
    pub is_reflected: bool,
    /// In prose, the word can mean nothing else.
    pub is_unmistakable: bool,
}

pub(super) fn around<'t>(text: &'t str, span: &Span) -> (&'t str, &'t str) {
    let (before, after) = (
        &text[text.ceil_char_boundary(span.start.saturating_sub(NEAR))..span.start],
        &text[span.end..text.floor_char_boundary(span.end + NEAR)],
    );
    (&before[lines::start(before, before.len())..], &after[..lines::end(after, 0)])
}

/// As in `{{ .Name }}`, `${name}` and `<%= name %>`.
fn is_in_a_tag(before: &str, after: &str) -> bool {
    (before.rfind('{') > before.rfind('}') && after.contains('}'))
        || before.rfind("<%") > before.rfind("%>")
        || before.ends_with('$')
}

/// The word before the mark in `shop.cart:total`, `Cart::total` and `Cart#total`.
pub(super) fn qualifier(before: &str) -> Option<&str> {
    Some(receiver::last_word(before.strip_suffix(['.', ':', '#'])?.trim_end_matches(':')))
}

fn is_quoted(before: &str, after: &str) -> bool {
    before.ends_with(['"', '\'', '`']) && after.trim_start_matches('\\').starts_with(['"', '\'', '`'])
}

pub(super) fn is_prose(file: &File, span: &Span) -> bool {
    let code = file.code();
    let is_docstring = |it: &Definition| it.docstring.as_ref().is_some_and(|it| contains(it, span));
    let is_alone = |string: &Span| {
        code.is_offside()
            && code.slice(string).starts_with("\"\"\"")
            && lines::begins_line(&code.text, string.start)
            && !code.text[..string.start].trim_end().ends_with(['(', '[', '{', ',', '=', '+', '\\'])
    };
    code.is_in_comment(span.start)
        || (code.is_offside() && (span.end <= code.preamble_end || code.definitions.iter().any(is_docstring)))
        || file.names.string_at(span.start).is_some_and(is_alone)
}

/// As the title does in `it("adds up", ...)`.
fn opens_a_test(code: &Code, string: &Span) -> bool {
    code.definitions.iter().any(|it| {
        it.kind.is_call()
            && it.span.start < string.start
            && it.body.as_ref().is_some_and(|body| string.end <= body.start)
    })
}

impl Subject<'_> {
    /// For a word in a file of the definition's language that is no name in its syntax tree. `holds_modules` says
    /// whether the file has one of the project's modules as an object, in which it could look a name up.
    pub fn in_program(&self, file: &File, span: &Span, holds_modules: impl Fn() -> bool) -> Verdict {
        let (code, is_dynamic) = (file.code(), file.description().is_dynamic);
        if is_prose(file, span) {
            return self.in_prose(&code.text, span, true);
        }
        let Some(string) = file.names.string_at(span.start) else { return Verdict::Unknown };
        if code.imports.iter().any(|it| contains(&it.span, span)) {
            return Verdict::Other;
        }
        let (before, after) = around(&code.text[string.clone()], &(span.start - string.start..span.end - string.start));
        let is_qualified = qualifier(before).is_some_and(|it| self.qualifiers.contains(&it));
        let is_whole =
            before.ends_with(['"', '\'', '`']) && after.trim_start_matches('\\').starts_with(['"', '\'', '`']);
        let is_in_a_mark = file
            .names
            .scopes
            .iter()
            .any(|it| it.span.contains(&span.start) && code.text[..it.span.start].ends_with("#["));
        let knows_it = || {
            words::looks_like_code(self.name)
                || is_dynamic
                || self.qualifiers.iter().any(|it| words::mentions(&code.text, it))
        };
        // An error message or a dump that a test expects may spell the name of a type or a field.
        let is_expected = (self.is_type || self.is_data)
            && (file.path().is_of_tests() || !self.is_reflected)
            && !opens_a_test(code, string);
        let may_be_read =
            if is_in_a_tag(before, after) && (before.ends_with('.') == self.is_member || self.is_data && !is_dynamic) {
                knows_it() && (self.is_member || !is_dynamic)
            } else if is_whole {
                match (self.is_member, self.is_type) {
                    (true, _) => (self.is_reflected || self.is_data) && knows_it(),
                    (_, true) => !opens_a_test(code, string),
                    _ => is_in_a_mark || (self.is_reflected && (!is_dynamic || holds_modules())),
                }
            } else {
                let is_path = before.ends_with('/') || after.starts_with('/');
                let is_set_off =
                    self.is_type || (words::looks_like_code(self.name) || after.starts_with([':', '='])) && knows_it();
                // Generated code, or a template's tag that has begun on an earlier line.
                let is_code = self.is_member && is_dynamic && before.ends_with('.') && qualifier(before) != Some("");
                !is_path
                    && ((is_code && !opens_a_test(code, string))
                        || (is_qualified && (self.is_reflected || is_in_a_mark) && !opens_a_test(code, string))
                        || (is_expected && is_set_off))
            };
        if may_be_read { Verdict::Unknown } else { Verdict::Mentioned }
    }

    /// An example in a comment may be run as a test.
    fn in_prose(&self, text: &str, span: &Span, may_run: bool) -> Verdict {
        let (before, after) = around(text, span);
        let is_example = || {
            let earlier =
                text[..span.start].lines().rev().skip(1).take_while(|line| line.trim_start().starts_with("//"));
            before.trim_start().starts_with(">>>") || earlier.filter(|line| line.contains("```")).count() % 2 == 1
        };
        // A file or an address keeps its name.
        let is_path = before.ends_with(['/', '-']) && !before.ends_with("//") || after.starts_with(['/', '-']);
        match () {
            () if self.is_unmistakable && !is_path => Verdict::Documented,
            () if may_run && is_example() => Verdict::Unknown,
            () => Verdict::Mentioned,
        }
    }

    /// For a word in a document, a template, a file of settings or a program in another language.
    pub fn elsewhere(&self, file: &File, span: &Span) -> Verdict {
        let (path, text) = (file.path(), &file.code().text);
        let (before, after) = around(text, span);
        if PROSE_FILES.contains(&path.extension().to_lowercase().as_str()) && !file.code().is_program() {
            // What was released under the old name stays so.
            let is_history =
                HISTORIES.iter().any(|word| path.as_str().to_lowercase().split('/').any(|it| it.starts_with(word)));
            return if is_history { Verdict::Mentioned } else { self.in_prose(text, span, false) };
        } else if file.code().is_in_comment(span.start) {
            return Verdict::Mentioned;
        }
        let is_key = is_quoted(before, after) && after[1..].trim_start().starts_with(':') && path.is_of_tests();
        let is_dotted =
            qualifier(before).is_some_and(|it| self.qualifiers.iter().any(|own| own.eq_ignore_ascii_case(it)));
        let may_be_used = words::looks_like_code(self.name)
            || (self.is_member
                && is_in_a_tag(before, after)
                && !file.code().is_program()
                && !["json", "svg", "css"].contains(&path.extension()))
            || (self.is_member
                && before.ends_with('.')
                && file.code().is_program()
                && file.code().identifiers.contains(span))
            || (is_dotted && (self.is_member || self.is_reflected))
            || (self.is_type && self.is_reflected && is_quoted(before, after))
            || (self.is_data && is_key);
        if may_be_used { Verdict::Unknown } else { Verdict::Mentioned }
    }
}
