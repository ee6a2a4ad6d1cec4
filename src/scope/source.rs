//! A file as the model may see it: banned definitions give way to placeholders, and tokens are masked.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::Released;
use super::mask::Masks;
use crate::project::RelPath;
use crate::project::form::Written;
use crate::syntax::indent::Piece;
use crate::syntax::{Code, DefinitionId, Language, Name, Span, contains, lines, overlaps};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Withheld {
    pub path: String,
    pub definition: Option<String>,
    pub why: String,
}

impl Withheld {
    pub(super) fn file(path: &RelPath, why: impl Into<String>) -> Self {
        Self { path: path.to_string(), definition: None, why: why.into() }
    }
}

#[derive(Clone, Debug)]
pub struct Source {
    pub path: RelPath,
    pub(super) code: Code,
    /// The outermost banned definitions.
    pub(super) hidden: Vec<DefinitionId>,
    pub(super) masks: Rc<Masks>,
}

/// The outermost definitions that `names` cover.
pub(super) fn covered(code: &Code, names: &[Written<String>]) -> Vec<DefinitionId> {
    let mut ids: Vec<DefinitionId> =
        names.iter().flat_map(|name| code.covered_by(&Name::parse(&name.value, code))).collect();
    ids.sort_unstable();
    ids.dedup();
    ids.iter().copied().filter(|&id| code.lineage(id).skip(1).all(|outer| ids.binary_search(&outer).is_err())).collect()
}

impl Source {
    pub(super) fn new(path: RelPath, code: Code, banned: &[Written<String>], masks: Rc<Masks>) -> Self {
        Self { hidden: covered(&code, banned), path, code, masks }
    }

    /// Makes parts of the ranges of lines among `names`. The bans have first claim where ranges cross.
    pub(super) fn name_lines<'n>(
        &mut self,
        banned: &'n [Written<String>],
        names: impl Iterator<Item = &'n Written<String>>,
    ) {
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
    pub(super) fn without_comment(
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
        Some(Self::new(self.path.clone(), code, banned, Rc::clone(&self.masks)))
    }

    pub fn hides(&self, span: &Span) -> bool {
        self.hidden.iter().any(|&id| contains(&self.code.definitions[id].with_comments, span))
    }

    pub fn hides_something(&self) -> bool {
        !self.hidden.is_empty()
    }

    pub fn label(&self) -> Released {
        self.masks.release(self.path.as_str())
    }

    pub fn fence_tag(&self) -> &'static str {
        self.code.language.map_or("", Language::fence_tag)
    }

    /// The name of a definition; for a part of a banned one, that one's name.
    pub fn name(&self, id: DefinitionId) -> Released {
        let shown = self.code.lineage(id).find(|outer| self.hidden.contains(outer)).unwrap_or(id);
        self.masks.release(&self.code.name_of(shown))
    }

    /// A definition's own name, without those around it.
    pub fn own_name(&self, id: DefinitionId) -> Released {
        if self.is_hidden(id) { self.name(id) } else { self.masks.release(self.code.definitions[id].name()) }
    }

    /// The names of the definitions that are not banned.
    pub fn names(&self) -> Vec<(DefinitionId, Released)> {
        let visible = self.code.symbols().into_iter().filter(|(id, _)| !self.is_hidden(*id));
        visible.map(|(id, name)| (id, self.masks.release(&name))).collect()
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

    /// At the margin, unless that would set it askew from a string or a placeholder inside it.
    pub(super) fn show(&self, piece: &Piece) -> Released {
        let hides = self.hidden.iter().any(|&id| overlaps(&self.code.definitions[id].with_comments, &piece.span));
        if hides || self.code.multiline_strings.iter().any(|string| contains(&piece.span, string)) {
            let margin =
                if lines::start(&self.code.text, piece.span.start) < piece.span.start { piece.base() } else { "" };
            return self.masks.release(&format!("{margin}{}", self.visible(&piece.span)));
        }
        self.masks.release(&piece.at_margin(""))
    }

    pub(super) fn withheld(&self) -> impl Iterator<Item = Withheld> + '_ {
        self.hidden
            .iter()
            .map(|&id| Withheld { definition: Some(self.code.name_of(id)), ..Withheld::file(&self.path, "banned") })
    }
}
