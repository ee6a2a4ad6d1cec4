//! Follows a part that is named by counting, as `lines 3-4` and `span#2` are, into a later text of its file.

use super::{Code, DefinitionId, Name, lines, stretches};

impl Code {
    /// The part's name, with a stretch of lines numbered as it stands in this text.
    pub fn name_now(&self, id: DefinitionId) -> String {
        if self.language.is_some() {
            return self.name_of(id);
        }
        let span = &self.definitions[id].span;
        stretches::name_of(&(lines::number(&self.text, span.start)..=lines::number(&self.text, span.end)))
    }

    /// A name for `later` that covers the text which `name` covers here. `None` when that text has gone.
    pub fn name_in(mut self, name: &str, later: &Self) -> Option<String> {
        self.name_lines([name]);
        let id = *self.covered_by(&Name::parse(name, &self)).first()?;
        if self.language.is_some() {
            let all_namesakes = || name.rsplit_once('#').map_or(name, |(name, _)| name).to_owned();
            return Some(self.successor(id, later).map_or_else(all_namesakes, |id| later.name_of(id)));
        }
        // A diff takes lines that were moved far for removed and new ones, so the text itself is looked for first.
        let (wanted, held): (Vec<&str>, Vec<&str>) =
            (self.text_of(id).lines().map(str::trim).collect(), later.text.lines().map(str::trim).collect());
        let starts: Vec<usize> = (0..held.len()).filter(|&at| held[at..].starts_with(&wanted)).collect();
        if let ([start], 1..) = (&starts[..], wanted.len()) {
            return Some(stretches::name_of(&(start + 1..=start + wanted.len())));
        }
        let followed = self.revised(later.text.clone()).ok()?;
        self.successor(id, &followed).map(|id| followed.name_now(id))
    }

    /// The one namesake with the same text, or else the one in the same position while no other has moved.
    pub fn successor(&self, id: DefinitionId, new: &Self) -> Option<DefinitionId> {
        let old = self;
        let namesakes = |code: &Code| -> Vec<DefinitionId> {
            code.ids().filter(|&other| code.definitions[other].path == old.definitions[id].path).collect()
        };
        let (were, are) = (namesakes(old), namesakes(new));
        let alike = |code: &Code, ids: &[DefinitionId], text: &str| -> Vec<DefinitionId> {
            ids.iter().copied().filter(|&other| code.text_of(other) == text).collect()
        };
        if let ([_], [same]) = (&alike(old, &were, old.text_of(id))[..], &alike(new, &are, old.text_of(id))[..]) {
            return Some(*same);
        }
        let has_moved = |(&was, &is): (&DefinitionId, &DefinitionId)| {
            old.text_of(was) != new.text_of(is)
                && alike(new, &are, old.text_of(was)).len() == alike(old, &were, old.text_of(was)).len()
        };
        let is_in_order = were.len() == are.len() && !were.iter().zip(&are).any(has_moved);
        were.iter().position(|&other| other == id).filter(|_| is_in_order).map(|at| are[at])
    }
}
