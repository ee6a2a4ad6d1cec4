//! A parsed file, with the definitions in it that are banned.

use crate::project::RelPath;
use crate::project::form::Written;
use crate::syntax::{Code, DefinitionId, Language, Name, Span, contains, lines, overlaps};

#[derive(Clone, Debug)]
pub struct Source {
    pub path: RelPath,
    pub code: Code,
    /// The outermost banned definitions.
    pub hidden: Vec<DefinitionId>,
}

/// The outermost definitions that `names` cover.
pub fn covered(code: &Code, names: &[Written<String>]) -> Vec<DefinitionId> {
    let mut ids: Vec<DefinitionId> =
        names.iter().flat_map(|name| code.covered_by(&Name::parse(&name.value, code))).collect();
    ids.sort_unstable();
    ids.dedup();
    ids.iter().copied().filter(|&id| code.lineage(id).skip(1).all(|outer| ids.binary_search(&outer).is_err())).collect()
}

impl Source {
    pub fn new(path: RelPath, code: Code, banned: &[Written<String>]) -> Self {
        Self { hidden: covered(&code, banned), path, code }
    }

    /// The text with spaces for what is banned, so that all else keeps its place.
    pub fn searchable(&self) -> std::borrow::Cow<'_, str> {
        let mut text = std::borrow::Cow::from(&self.code.text);
        for span in self.hidden.iter().map(|&id| &self.code.definitions[id].with_comments) {
            text.to_mut().replace_range(span.clone(), &" ".repeat(span.len()));
        }
        text
    }

    /// Makes parts of the ranges of lines among `names`. The bans have first claim where ranges cross.
    pub fn name_lines<'n>(&mut self, banned: &'n [Written<String>], names: impl Iterator<Item = &'n Written<String>>) {
        if self.code.language.is_none() {
            self.code.name_lines(banned.iter().chain(names).map(|name| name.value.as_str()));
            self.hidden = covered(&self.code, banned);
        }
    }

    pub fn code(&self) -> &Code {
        &self.code
    }

    pub fn is_hidden(&self, id: DefinitionId) -> bool {
        !self.hidden.is_empty() && self.code.lineage(id).any(|outer| self.hidden.contains(&outer))
    }

    /// Without the comment that reads so and is about one of `parts`, or else the first, if it `may_be_elsewhere`.
    pub fn without_comment(
        &self,
        comment: &str,
        parts: &[String],
        may_be_elsewhere: bool,
        banned: &[Written<String>],
    ) -> Option<Self> {
        let mut alike = self.code.all_comments();
        alike.retain(|span| self.code.slice(span).trim() == comment && !self.hides(span));
        let is_meant = |span: &&Span| self.code.name_about(span).is_some_and(|name| parts.contains(&name));
        let span = alike.iter().find(is_meant).or(if may_be_elsewhere { alike.first() } else { None })?;
        let (text, span) = (&self.code.text, lines::trimmed(&self.code.text, span.clone()));
        // JSX has its comments in braces.
        let is_braced = lines::around(text, span.start).trim() == format!("{{{}}}", &text[span.clone()])
            && text[..span.start - 1].trim_end().ends_with(['>', '}']);
        let is_alone =
            lines::begins_line(text, span.start) && text[span.end..lines::next(text, span.end)].trim().is_empty();
        let cut = match is_alone || is_braced {
            true => lines::start(text, span.start)..lines::next(text, span.end),
            false if lines::begins_line(text, span.start) => span,
            false => text[..span.start].trim_end_matches([' ', '\t']).len()..span.end,
        };
        let code = self.code.revised([&text[..cut.start], &text[cut.end..]].concat()).ok()?;
        Some(Self::new(self.path.clone(), code, banned))
    }

    pub fn hides(&self, span: &Span) -> bool {
        self.hidden.iter().any(|&id| contains(&self.code.definitions[id].with_comments, span))
    }

    pub fn hides_something(&self) -> bool {
        !self.hidden.is_empty()
    }

    pub fn fence_tag(&self) -> &'static str {
        self.code.language.map_or("", Language::fence_tag)
    }

    /// The comment that stands where a banned definition is.
    pub fn placeholder(&self, id: DefinitionId) -> String {
        let note = format!("`{}` is hidden here; keep this line", self.code.name_of(id));
        self.code.language.map_or_else(|| note.clone(), |language| language.comment(&note))
    }

    /// The text of `span` as the model may see it, before masking.
    pub fn visible(&self, span: &Span) -> String {
        let (mut visible, mut done) = (String::new(), span.start);
        for &id in self.hidden.iter().filter(|&&id| overlaps(&self.code.definitions[id].with_comments, span)) {
            let hidden = &self.code.definitions[id].with_comments;
            visible += &self.code.text[done..hidden.start.max(done)];
            visible += &self.placeholder(id);
            done = hidden.end.clamp(done, span.end);
        }
        visible + &self.code.text[done..span.end]
    }
}
