//! A text and all that parsing found in it.

use std::collections::HashSet;
use std::sync::LazyLock;

use super::rules::Rules;
use super::{Definition, DefinitionId, DefinitionKind, Import, Language, Span, contains, lines, lists, overlaps};
use crate::words;

/// Text in a language, or without one plain text, whose only parts are stretches of lines.
#[derive(Clone, Debug, Default)]
pub struct Code {
    pub text: String,
    pub language: Option<&'static Language>,
    /// In order of their start, each before those it encloses.
    pub definitions: Vec<Definition>,
    pub imports: Vec<Import>,
    /// Top-level statements that are neither definitions nor imports.
    pub statements: Vec<Span>,
    /// Top-level statements that only pass names on, such as `module.exports = { a, b }`.
    pub exports: Vec<Span>,
    /// The lines that every file of its package must start with.
    pub header: Vec<Span>,
    /// The names in the code outside its imports, in order. Strings and comments have none.
    pub identifiers: Vec<Span>,
    /// Assignments outside functions that define nothing, such as `KEYS["a"] = 1`.
    pub assignments: Vec<Span>,
    /// Where the package line, the file's docstring and the like end.
    pub preamble_end: usize,
    pub comments: Vec<Span>,
    pub multiline_strings: Vec<Span>,
    pub faults: Vec<Span>,
    /// Where each merge conflict starts.
    pub conflicts: Vec<usize>,
    /// The faults that a rule of the language found. Unlike the grammar's own complaints, they are never mistaken.
    pub(super) firm_faults: Vec<Span>,
    /// Whether the grammar had to make up a token, such as a `;`.
    pub lacks_a_token: bool,
    /// How many more brackets of each kind are opened than closed, and whether a double quote is left over.
    pub(super) imbalance: [i32; 4],
    /// Code that the parser was not shown, and that may hold definitions.
    pub unparsed: Vec<Span>,
    /// The grammar's complaints about this text and its revisions are overlooked, as long as the brackets balance.
    pub(super) is_lenient: bool,
    /// The grammar has read all of it at once, without a fault and with its brackets in balance.
    pub(super) is_plainly_sound: bool,
    /// The names of the stretches that take in lines which are put in beside them.
    pub(super) growing: Vec<String>,
}

impl Code {
    pub fn rules(&self) -> &'static Rules {
        static PLAIN_TEXT: LazyLock<Rules> = LazyLock::new(Rules::default);
        self.language.map_or(&PLAIN_TEXT, |language| &language.rules)
    }

    /// Whether it is code, rather than a document or plain text.
    pub fn is_program(&self) -> bool {
        self.language.is_some_and(|language| !language.rules.is_document)
    }

    /// Whether it is cut into scripts, templates or cells.
    pub fn has_regions(&self) -> bool {
        self.is_program() && self.definitions.iter().any(|definition| definition.is_text)
    }

    /// The script or cell that takes new code.
    pub fn home(&self) -> Option<DefinitionId> {
        let takes_code = |part: &Definition| part.is_text && part.kind.is_namespace() && part.body.is_some();
        let has_code = |&id: &DefinitionId| !self.without_comments(&self.definitions[id].span).trim().is_empty();
        self.children(None).filter(|&id| takes_code(&self.definitions[id])).rfind(has_code)
    }

    /// Where the last top-level code ends.
    pub fn end_of_code(&self) -> usize {
        let body = self.home().and_then(|id| self.definitions[id].body.as_ref());
        self.text[..body.map_or(self.text.len(), |body| body.end)].trim_end().len()
    }

    /// The program's definitions that are in no other, whatever script or cell holds them.
    pub fn top_level(&self) -> impl DoubleEndedIterator<Item = DefinitionId> + '_ {
        let is_region = |id: DefinitionId| self.definitions[id].is_text;
        self.ids().filter(move |&id| !is_region(id) && self.definitions[id].parent.is_none_or(is_region))
    }

    pub fn is_offside(&self) -> bool {
        self.language.is_some_and(Language::is_offside)
    }

    pub fn slice(&self, span: &Span) -> &str {
        &self.text[span.clone()]
    }

    pub fn text_of(&self, id: DefinitionId) -> &str {
        self.slice(&self.definitions[id].span)
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = DefinitionId> + Clone + use<> {
        (0..self.definitions.len()).map(DefinitionId)
    }

    /// `id` and the definitions that enclose it, from the inside out.
    pub fn lineage(&self, id: DefinitionId) -> impl Iterator<Item = DefinitionId> + '_ {
        std::iter::successors(Some(id), |&id| self.definitions[id].parent)
    }

    pub fn children(&self, parent: Option<DefinitionId>) -> impl DoubleEndedIterator<Item = DefinitionId> + '_ {
        self.ids().filter(move |&id| self.definitions[id].parent == parent)
    }

    /// Whether a definition is a piece of its own, rather than a part of a function or a statement.
    pub fn stands_alone(&self, id: DefinitionId) -> bool {
        let definition = &self.definitions[id];
        if definition.is_text {
            // A word in bold is a part of its paragraph, and the first key of `- name: a` a part like the others.
            let before = self.text[..definition.span.start].trim_end_matches([' ', '\t', '-']);
            return before.is_empty() || before.ends_with('\n');
        }
        let in_statement = || self.statements.iter().any(|statement| contains(statement, &definition.span));
        let is_field = definition.parent.is_some_and(|parent| self.is_class(parent));
        !(self.is_local(id) || (definition.kind.is_value() && !is_field && in_statement()))
    }

    /// Whether it is inside a function. Other files can mean what is only inside a condition or an include guard.
    pub fn is_local(&self, id: DefinitionId) -> bool {
        self.lineage(id).skip(1).any(|outer| self.definitions[outer].kind.is_callable())
    }

    /// The smallest definition that stands alone and holds the line, counted from 1.
    pub fn definition_at_line(&self, line: usize) -> Option<DefinitionId> {
        let line = lines::span_of_line(&self.text, line)?;
        self.ids().rev().find(|&id| overlaps(&self.definitions[id].span, &line) && self.stands_alone(id))
    }

    /// The smallest definition that stands alone and holds the byte.
    pub fn definition_at(&self, at: usize) -> Option<DefinitionId> {
        self.ids().rev().find(|&id| self.definitions[id].with_comments.contains(&at) && self.stands_alone(id))
    }

    pub fn is_class(&self, id: DefinitionId) -> bool {
        let kind = self.definitions[id].kind;
        kind.is_container() && !kind.is_namespace() && !self.definitions[id].is_text
    }

    pub fn is_constructor(&self, id: DefinitionId) -> bool {
        let definition = &self.definitions[id];
        let is_so_named = |owner| {
            owner == definition.name() || self.rules().constructors.iter().any(|name| name == definition.name())
        };
        definition.kind == DefinitionKind::Constructor || definition.owner().is_some_and(is_so_named)
    }

    /// Whether other code reaches it by its name. A default export, for one, is reached through its file.
    pub fn is_used_by_name(&self, id: DefinitionId) -> bool {
        let (definition, rules) = (&self.definitions[id], self.rules());
        !(rules.free_form_names
            || definition.is_text
            || definition.kind.is_call()
            || definition.name_span.is_empty()
            || rules.export_object.as_deref() == Some(definition.name()))
    }

    pub fn is_marked_as_test(&self, id: DefinitionId) -> bool {
        let is_mark = |span: &Span| self.rules().test_marks.iter().any(|mark| mark == self.slice(span).trim());
        self.definitions[id].decorations.iter().any(|decoration| is_mark(&decoration.span))
    }

    pub fn defines(&self, name: &str) -> bool {
        self.definitions.iter().any(|definition| definition.name() == name && !definition.is_text)
    }

    pub fn defined_names(&self) -> HashSet<&str> {
        self.definitions.iter().filter(|definition| !definition.is_text).map(Definition::name).collect()
    }

    pub fn used_names(&self) -> HashSet<&str> {
        self.identifiers.iter().map(|span| self.slice(span)).collect()
    }

    /// Whether an import gives the file this name.
    pub fn imports_name(&self, name: &str) -> bool {
        self.imports.iter().flat_map(|import| &import.bindings).any(|binding| self.slice(&binding.name) == name)
    }

    /// The statement that exports `name`, and its item if that statement is a list.
    pub fn export_of(&self, name: &str) -> Option<(Span, Option<Span>)> {
        self.exports.iter().find_map(|statement| match lists::items(&self.text, statement) {
            Some(items) => {
                let is_it = |item: &Span| words::identifiers(&self.without_comments(item)).all(|word| word == name);
                let item = items.into_iter().find(|item| words::mentions(self.slice(item), name) && is_it(item))?;
                Some((statement.clone(), Some(item)))
            }
            None => (words::identifiers(self.slice(statement)).last() == Some(name)).then(|| (statement.clone(), None)),
        })
    }

    /// Where `name` stands in code, rather than in an import, a string or a comment.
    pub fn uses_of<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Span> {
        self.identifiers.iter().filter(move |span| self.slice(span) == name)
    }

    /// The same, but not where it means a parameter, or a member after a dot.
    pub fn free_uses_of<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Span> {
        let takes_it = move |d: &&Definition| d.params.iter().flatten().any(|param| param.name == name);
        let functions: Vec<&Definition> = self.definitions.iter().filter(takes_it).collect();
        self.uses_of(name).filter(move |span| {
            let is_member = self.text[..span.start].strip_suffix('.').is_some_and(|before| !before.ends_with('.'));
            // `def fetch(json=json)` takes the outer one as a default.
            let is_default = |function: &Definition| {
                self.text[..span.start].trim_end().ends_with(['=', ':'])
                    && function.body.as_ref().is_none_or(|body| span.start < body.start)
            };
            !is_member && !functions.iter().any(|function| contains(&function.bare, span) && !is_default(function))
        })
    }

    /// Top-level statements that follow one another, with the variables between them.
    pub fn statement_runs(&self) -> Vec<Span> {
        let in_statement = |span: &Span| self.statements.iter().any(|statement| contains(statement, span));
        let parts = self.top_level().chain(self.children(None)).map(|id| &self.definitions[id]);
        let breaks = parts.filter(|part| !part.kind.is_value()).map(|part| &part.span);
        let imports = self.imports.iter().map(|import| &import.span);
        let breaks: Vec<&Span> = breaks.chain(imports).filter(|span| !in_statement(span)).collect();
        let mut runs: Vec<Span> = Vec::new();
        for statement in &self.statements {
            let is_unbroken =
                |run: &&mut Span| !breaks.iter().any(|span| (run.end..statement.start).contains(&span.start));
            match runs.last_mut().filter(is_unbroken) {
                Some(run) => run.end = statement.end,
                None => runs.push(statement.clone()),
            }
        }
        runs
    }

    /// The namespace or module that an import is private to.
    pub fn holder_of(&self, import: &Import) -> Option<DefinitionId> {
        self.definition_at(import.span.start).filter(|&id| !self.definitions[id].is_text)
    }

    /// From the first import to the last one before any function or type, with what stands between them.
    pub fn import_block(&self) -> Option<Span> {
        let whole = |import: &Import| {
            let holder = self.statements.iter().find(|statement| contains(statement, &import.span));
            holder.unwrap_or(&import.statement).clone()
        };
        let first = self.imports.first().filter(|first| self.holder_of(first).is_none())?;
        let is_break = |d: &&Definition| !d.kind.is_value() && d.span.start > first.span.start;
        let end = self.definitions.iter().find(is_break).map_or(self.text.len(), |definition| definition.span.start);
        let last = self.imports.iter().rfind(|import| import.span.start < end)?;
        Some(whole(first).start..whole(last).end)
    }

    /// What goes when a definition is removed: it, its comments, and a comma that parts it from its neighbours.
    pub fn removable_span(&self, id: DefinitionId) -> Span {
        let Definition { span, with_comments, is_list_item, .. } = &self.definitions[id];
        let after = self.text[span.end..].trim_start().strip_prefix(',').map(|rest| self.text.len() - rest.len());
        let before = self.text[..with_comments.start].trim_end().strip_suffix(',').map(str::len);
        match (after, before) {
            (Some(end), _) if *is_list_item => with_comments.start..with_comments.end.max(end),
            (_, Some(start)) if *is_list_item && !self.is_in_comment(start) => start..with_comments.end,
            _ => with_comments.clone(),
        }
    }

    pub fn is_in_string(&self, at: usize) -> bool {
        let after = self.multiline_strings.partition_point(|string| string.start < at);
        after > 0 && at < self.multiline_strings[after - 1].end
    }

    pub fn is_in_comment(&self, at: usize) -> bool {
        let after = self.comments.partition_point(|comment| comment.start <= at);
        after > 0 && at < self.comments[after - 1].end
    }

    /// The first line end from `at` on that no comment, string or statement which starts on the way runs across.
    pub fn free_line_end(&self, at: usize) -> usize {
        let mut end = lines::end(&self.text, at);
        let definitions = self.definitions.iter().map(|definition| &definition.span);
        let spans = self.comments.iter().chain(&self.multiline_strings).chain(&self.statements).chain(definitions);
        while let Some(across) = spans.clone().find(|span| (at..end).contains(&span.start) && span.end > end) {
            end = lines::end(&self.text, across.end);
        }
        end
    }

    /// The text of `span` with its comments left out.
    pub fn without_comments(&self, span: &Span) -> String {
        let (mut kept, mut from) = (String::new(), span.start);
        for comment in self.comments.iter().filter(|comment| contains(span, comment)) {
            kept += &self.text[from..comment.start];
            from = comment.end;
        }
        kept + &self.text[from..span.end]
    }

    /// The headers of the definitions that a syntax error, such as a lost bracket, has made part of this one.
    pub fn swallowed_by(&self, id: DefinitionId) -> Vec<&str> {
        let Definition { span, body, name_span, .. } = &self.definitions[id];
        let Some(body) = body.as_ref().filter(|_| self.faults_in(span).next().is_some()) else { return Vec::new() };
        let (margin, start) =
            (lines::indent_at(&self.text, name_span.start).len(), lines::next(&self.text, body.start));
        let header = |(offset, line): (usize, &'_ str)| {
            let (at, content) = (start + offset, line.trim_start());
            let is_outside = line.len() - content.len() <= margin && content.starts_with(char::is_alphabetic);
            let end = at + line.find('(')?;
            (is_outside && !self.is_in_string(at) && !self.is_in_comment(end)).then(|| self.text[at..end].trim())
        };
        let is_flat =
            lines::indent_at(&self.text, lines::trimmed(&self.text, start..self.text.len()).start).len() <= margin;
        let inside = self.text.get(start..span.end).filter(|_| !is_flat).unwrap_or("");
        lines::with_offsets(inside).filter_map(header).collect()
    }

    pub fn faults_in<'a>(&'a self, span: &'a Span) -> impl Iterator<Item = &'a Span> {
        self.faults.iter().filter(|fault| fault.start <= span.end && span.start <= fault.end)
    }
}
