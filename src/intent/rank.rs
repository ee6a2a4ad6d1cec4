//! The writable places, in the order that the index gives their parts.

use std::rc::Rc;

use crate::index::rank::Survey;
use crate::scope::{FileId, Place, Right, Workspace};
use crate::syntax::{DefinitionId, Span};

/// The next place has at most this share of a clear favourite's score.
const CLEAR_LEAD: f32 = 0.1;

#[derive(Clone, Debug)]
pub struct Ranked {
    pub file: FileId,
    pub place: Place,
    /// Where it stands in the file as that was when it was ranked.
    pub span: Span,
    pub id: Option<DefinitionId>,
    /// Its chance beside the best place's, which is 1. It is 0 for a place that has none of the words.
    pub score: f32,
    /// Whether the words hold its very name.
    pub is_named: bool,
    /// False for a class with members. A section has text of its own.
    pub is_leaf: bool,
    pub has_members: bool,
}

/// The best first.
pub struct Ranking {
    pub places: Vec<Ranked>,
    pub survey: Rc<Survey>,
}

impl Ranking {
    pub fn new(files: &Workspace, among: &[FileId], text: &str) -> Self {
        let survey = files.survey(text);
        let mut places: Vec<Ranked> = Vec::new();
        for it in survey.rank(&among.iter().map(|&file| &**files[file].source()).collect::<Vec<_>>()) {
            let (file, copy, part) = (among[it.file], &files[among[it.file]], it.part);
            let place = match part.id {
                Some(id) if copy.right(id) == Right::Writable => Place::definition(copy, id),
                None if copy.is_whole() && copy.code().is_program() => Place::statements(copy, &part.span),
                None if copy.is_whole() && (it.score > 0.0 || !part.has_members) => Place::File,
                _ => continue,
            };
            let (is_leaf, has_members) = (part.is_leaf, part.has_members);
            places.push(Ranked {
                file,
                place,
                span: part.span,
                id: part.id,
                score: it.score,
                is_named: it.is_named,
                is_leaf,
                has_members,
            });
        }
        let best = places.first().map_or(0.0, |best| best.score).max(f32::MIN_POSITIVE);
        places.iter_mut().for_each(|place| place.score /= best);
        Self { places, survey }
    }

    /// The one place that stands out from all others.
    pub fn clear_favourite(&self) -> Option<&Ranked> {
        let mut leaves = self.places.iter().filter(|it| it.is_leaf);
        let best = leaves.next().filter(|best| best.score > 0.0)?;
        leaves.all(|other| !other.is_named && other.score <= best.score * CLEAR_LEAD).then_some(best)
    }
}
