//! What is left of a file once the parts that a grant opens are cut out. It must be the same before and after.
//!
//! With `f` granted, `const f = () => 1;⏎(start)()` leaves `(start)()`. Without the semicolon, `f` takes in the next
//! line and leaves nothing. A statement slipped in beside `f` leaves more. So both are refused.

use std::collections::HashMap;

use crate::syntax::{Code, DefinitionId, Import, Span, contains, lines};

pub struct Remainder<'c> {
    code: &'c Code,
    /// One for each byte.
    is_cut: Vec<bool>,
}

impl<'c> Remainder<'c> {
    pub fn of(code: &'c Code, is_open: impl Fn(DefinitionId) -> bool) -> Self {
        let mut this = Self { code, is_cut: vec![false; code.text.len()] };
        for definition in code.ids().filter(|&id| is_open(id)).map(|id| &code.definitions[id]) {
            this.cut(&definition.with_comments);
            let is_shared =
                |group: &&Span| code.ids().any(|id| !is_open(id) && contains(group, &code.definitions[id].span));
            definition.group.iter().filter(|group| !is_shared(group)).for_each(|group| this.cut(group));
        }
        // It stands in for the last member, once that is removed.
        let is_filler = |body: &&Span| code.rules().empty_body.as_deref() == Some(code.slice(body).trim());
        code.definitions.iter().flat_map(|it| &it.body).filter(is_filler).for_each(|body| this.cut(body));
        this
    }

    fn cut(&mut self, span: &Span) {
        self.is_cut[span.clone()].fill(true);
    }

    /// Also cuts out the imports that `old` lacks, with a remark on the line of each.
    pub fn without_imports_new_to(mut self, old: &Code) -> Self {
        let code = self.code;
        let mut known = tally(old.imports.iter().map(|import| old.slice(&import.span).to_owned()));
        let new: Vec<&Import> =
            code.imports.iter().filter(|import| !take(&mut known, code.slice(&import.span))).collect();
        for import in &new {
            let sharing = |import: &Import, other: &Import| other.statement == import.statement;
            let is_own = new.iter().filter(|other| sharing(import, other)).count()
                == code.imports.iter().filter(|other| sharing(import, other)).count();
            self.cut(if is_own { &import.statement } else { &import.span });
            let rest = lines::trimmed(&code.text, import.span.end..lines::end(&code.text, import.span.end));
            if code.comments.contains(&rest) {
                self.cut(&rest);
            }
        }
        self
    }

    /// Without white space and separators, which come and go with the parts beside them.
    fn within(&self, span: &Span) -> String {
        let is_kept =
            |&(at, c): &(usize, char)| !self.is_cut[span.start + at] && !c.is_whitespace() && !",;".contains(c);
        self.code.slice(span).char_indices().filter(is_kept).map(|(_, c)| c).collect()
    }

    /// Each part as the parser sees it, and the file as a whole.
    fn parts(&self) -> HashMap<String, usize> {
        let code = self.code;
        // From the name on, since the `const` of `const a = 1, b = 2` passes to `b` when `a` goes.
        let named = code.definitions.iter().map(|it| it.name_span.start.clamp(it.span.start, it.span.end)..it.span.end);
        let others = code.imports.iter().map(|it| &it.span).chain(&code.statements).chain(&code.comments).cloned();
        let spans = named.chain(others).chain(std::iter::once(0..code.text.len()));
        tally(spans.map(|span| self.within(&span)).filter(|part| !part.is_empty()))
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        self.parts() == other.parts()
    }
}

fn tally(texts: impl Iterator<Item = String>) -> HashMap<String, usize> {
    let mut counts = HashMap::new();
    texts.for_each(|text| *counts.entry(text).or_default() += 1);
    counts
}

fn take(counts: &mut HashMap<String, usize>, text: &str) -> bool {
    counts.get_mut(text).filter(|left| **left > 0).map(|left| *left -= 1).is_some()
}
