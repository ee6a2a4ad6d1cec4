//! What a rename or a move has left open. It is kept with the files, so that it goes when they are restored.

use std::collections::HashMap;
use std::rc::Rc;

use crate::index::Source;
use crate::project::RelPath;
use crate::scope::Released;
use crate::syntax::{Span, lines};
use crate::words;

#[derive(Clone)]
pub struct Refactored {
    pub name: String,
    /// Empty for a move.
    pub new_name: String,
    /// "`Cart.total` in cart.py"
    pub title: Released,
    /// The definition, as the model is shown it beside a question.
    pub definition: Released,
    /// Why something outside the project may rely on the name.
    pub doubt: Option<&'static str>,
    pub leftovers: Vec<Leftover>,
    /// The files that held the name, as they were afterwards. Each occurrence in these has been accounted for.
    pub accounted: HashMap<RelPath, Rc<Source>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// A use that may not change.
    Proved,
    /// It may be a use, and may change.
    ToAsk,
    /// It may be a use, and may not change.
    Unknown,
    /// Prose, or what the model has said is something else.
    Mention,
}

/// An occurrence of the old name.
#[derive(Clone)]
pub struct Leftover {
    pub source: Rc<Source>,
    pub span: Span,
    pub standing: Standing,
    /// It is the key of a shorthand, whose value keeps the old name.
    pub is_key: bool,
}

impl Leftover {
    pub fn line(&self) -> usize {
        lines::number(&self.source.code.text, self.span.start)
    }

    /// Where it is in a later text of its file. `None` if its line has been rewritten since.
    pub fn span_in(&self, text: &str) -> Option<Span> {
        let (old, name) = (&self.source.code.text, self.source.code.slice(&self.span));
        let at = if old == text {
            self.span.start
        } else if words::occurrences(old, name).count() == words::occurrences(text, name).count() {
            words::occurrences(text, name).nth(words::occurrences(old, name).position(|it| it == self.span.start)?)?
        } else {
            let (start, own) = (lines::start(old, self.span.start), lines::around(old, self.span.start));
            let alike =
                |text| lines::with_offsets(text).filter(|(_, line): &(usize, &str)| line.trim_end() == own.trim_end());
            alike(text).nth(alike(old).position(|(at, _)| at == start)?)?.0 + self.span.start - start
        };
        Some(at..at + name.len())
    }
}

impl Refactored {
    pub fn has_questions(&self) -> bool {
        self.doubt.is_some() || self.leftovers.iter().any(|it| it.standing == Standing::ToAsk)
    }

    /// Whether the line at `span` was there when the name was accounted for.
    pub fn has_seen(&self, source: &Source, span: &Span) -> bool {
        let line = lines::around(&source.code.text, span.start).trim();
        self.accounted.get(&source.path).is_some_and(|then| then.code.text.contains(line))
    }
}
