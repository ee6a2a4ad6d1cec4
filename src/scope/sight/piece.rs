//! The things that could be shown, each with how much it is worth and why.

use std::collections::BTreeMap;

use crate::project::RelPath;
use crate::scope::Shown;
use crate::syntax::DefinitionId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Piece {
    WholeFile,
    Imports,
    /// A function's signature, or the text of a value or of a type without members.
    Declaration(DefinitionId),
    Definition(DefinitionId),
    /// The lines around this byte.
    Use(usize),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Worth {
    pub points: f32,
    pub why: &'static str,
}

#[derive(Default)]
pub struct Sight {
    pub(super) files: BTreeMap<RelPath, (Shown, BTreeMap<Piece, Worth>)>,
}
