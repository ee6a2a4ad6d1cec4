//! Puts the segments of a merged part in order, and parts them as the file does.

use super::code::pairing::{Role, Segment};
use crate::syntax::indent::Piece;
use crate::syntax::{Code, DefinitionKind, lines};

/// A segment of the result.
pub struct Merged {
    /// Its position among the old segments.
    pub origin: Option<usize>,
    /// Its position among the new ones.
    pub source: Option<usize>,
    pub text: String,
}

pub struct Layout<'a> {
    pub old: &'a Code,
    pub new: &'a Code,
    pub olds: &'a [Segment<'a>],
    pub news: &'a [Segment<'a>],
}

impl Layout<'_> {
    fn role(&self, written: &Merged) -> (Role, Option<DefinitionKind>) {
        let (code, segment) = match (written.origin, written.source) {
            (Some(at), _) => (self.old, &self.olds[at]),
            (None, source) => (self.new, &self.news[source.unwrap_or(0)]),
        };
        (segment.role, segment.id().map(|id| code.definitions[id].kind))
    }

    /// A new segment goes beside its neighbour in the reply, or else after the last of its kind.
    pub fn in_old_order(&self, written: Vec<Merged>, staying: &[usize]) -> Vec<Merged> {
        let (mut all, added): (Vec<Merged>, Vec<Merged>) = written.into_iter().partition(|it| it.origin.is_some());
        all.extend(staying.iter().map(|&at| Merged {
            origin: Some(at),
            source: None,
            text: self.olds[at].text.to_owned(),
        }));
        all.sort_by_key(|it| it.origin);
        for new in added {
            let (role, kind) = self.role(&new);
            let in_reply = || {
                all.iter()
                    .enumerate()
                    .filter(|(_, it)| it.source.is_some() && !matches!(self.role(it).0, Role::Head | Role::Tail))
            };
            let before = in_reply().filter(|(_, it)| it.source < new.source).max_by_key(|(_, it)| it.source);
            let after = in_reply().filter(|(_, it)| it.source > new.source).min_by_key(|(_, it)| it.source);
            let last_alike = all.iter().rposition(|it| kind.is_some() && self.role(it).1 == kind);
            // In TOML a key that follows a table is in that table.
            let first_section =
                all.iter().position(|it| self.role(it).1.is_some_and(|other| other != DefinitionKind::Key));
            let end = all.iter().position(|it| self.role(it).0 == Role::Tail).unwrap_or(all.len());
            let at = (role == Role::Head)
                .then_some(0)
                .or(before.map(|(at, _)| at + 1))
                .or(after.map(|(at, _)| at))
                .or(last_alike.map(|at| at + 1))
                .or(first_section.filter(|_| kind == Some(DefinitionKind::Key)));
            all.insert(at.unwrap_or(end), new);
        }
        all
    }

    fn gap_before(&self, at: usize) -> &str {
        &self.old.text[self.olds[at - 1].span.end..self.olds[at].span.start]
    }

    fn gap(&self, before: &Merged, after: &Merged, line_end: &str) -> String {
        let (role, kind) = self.role(after);
        let kind_at = |at: usize| self.olds[at].id().map(|id| self.old.definitions[id].kind);
        let mut between_members =
            (1..self.olds.len()).filter(|&at| kind_at(at - 1).is_some() && kind.is_some() && kind_at(at) == kind);
        // A remark that the reply puts at the end of a line stays there.
        if let Some(at) = after.source.filter(|&at| kind.is_none() && at > 0 && before.source == Some(at - 1)) {
            let own = &self.new.text[self.news[at - 1].span.end..self.news[at].span.start];
            if !own.contains('\n') && self.new.is_in_comment(self.news[at].span.start) {
                return own.to_owned();
            }
        }
        let known = match (before.origin, after.origin) {
            (Some(a), Some(b)) if a + 1 == b || role == Role::Tail => Some(b),
            (None, Some(b)) if role == Role::Tail => Some(b),
            (Some(0), _) if self.olds[0].role == Role::Head => Some(1),
            _ => between_members.next_back(),
        };
        if let Some(at) = known {
            return self.gap_before(at).to_owned();
        }
        let Some(first) = self.olds.iter().find_map(Segment::id) else { return line_end.to_owned() };
        let is_list = self.old.definitions[first].is_list_item && kind.is_some() && self.role(before).1.is_some();
        let is_spaced = |kind: Option<DefinitionKind>| {
            kind.is_some_and(|kind| {
                !matches!(kind, DefinitionKind::Key | DefinitionKind::Item | DefinitionKind::Element)
            })
        };
        let space = match self.old.stands_alone(first) {
            true => line_end.repeat(1 + usize::from(is_spaced(kind))) + Piece::definition(self.old, first).base(),
            false => " ".to_owned(),
        };
        format!("{}{space}", if is_list { "," } else { "" })
    }

    pub fn joined(&self, all: &[Merged]) -> String {
        let first = all.first().map(|first| first.text.clone()).unwrap_or_default();
        let line_end = lines::usual_end(&self.old.text).unwrap_or("\n");
        all.windows(2).fold(first, |text, pair| text + &self.gap(&pair[0], &pair[1], line_end) + &pair[1].text)
    }
}
