//! A file that the task lets the model see: banned definitions give way to placeholders, and tokens are masked.

use std::ops::{Deref, DerefMut};
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::Released;
use super::mask::Masks;
use crate::index::Source;
use crate::project::RelPath;
use crate::syntax::indent::Piece;
use crate::syntax::{DefinitionId, Span, contains, lines, overlaps};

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

/// It takes the masks of a `View`, so a file that is opened for any other reason gives no text for a request.
#[derive(Clone, Debug)]
pub struct Shown {
    source: Rc<Source>,
    pub(super) masks: Rc<Masks>,
}

impl Deref for Shown {
    type Target = Source;

    fn deref(&self) -> &Source {
        &self.source
    }
}

impl DerefMut for Shown {
    fn deref_mut(&mut self) -> &mut Source {
        Rc::make_mut(&mut self.source)
    }
}

impl Shown {
    pub(super) fn new(source: impl Into<Rc<Source>>, masks: &Rc<Masks>) -> Self {
        Self { source: source.into(), masks: Rc::clone(masks) }
    }

    /// The same file at another time.
    pub(super) fn with(&self, source: Source) -> Self {
        Self::new(source, &self.masks)
    }

    pub(super) fn shared(&self) -> &Rc<Source> {
        &self.source
    }

    pub fn label(&self) -> Released {
        self.masks.release(self.path.as_str())
    }

    /// Some of its text as a block of code. Nothing stays nothing.
    pub fn fenced(&self, text: &Released) -> Released {
        if text.is_empty() { Released::default() } else { text.fenced(self.fence_tag()) }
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

    /// At the margin, unless that would set it askew from a string or a placeholder inside it.
    pub(super) fn show(&self, piece: &Piece) -> Released {
        let hides = self.hidden.iter().any(|&id| overlaps(&self.code.definitions[id].with_comments, &piece.span));
        if hides || self.code.multiline_strings.iter().any(|string| contains(&piece.span, string)) {
            return self.with_margin(piece);
        }
        self.masks.release(&piece.at_margin(""))
    }

    pub(super) fn as_in_file(&self, span: &Span) -> Released {
        self.with_margin(&Piece::new(&self.code, span.clone()))
    }

    fn with_margin(&self, piece: &Piece) -> Released {
        let margin = if lines::start(&self.code.text, piece.span.start) < piece.span.start { piece.base() } else { "" };
        self.masks.release(&format!("{margin}{}", self.visible(&piece.span)))
    }

    pub(super) fn withheld(&self) -> impl Iterator<Item = Withheld> + '_ {
        self.hidden
            .iter()
            .map(|&id| Withheld { definition: Some(self.code.name_of(id)), ..Withheld::file(&self.path, "banned") })
    }
}
