//! What a reply would do beyond changing the lines of its place. The splice does each only if it is permitted.

use crate::scope::WorkingCopy;
use crate::syntax::{DefinitionId, Span};

/// A part of the file as it was before the splice.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part {
    Definition(DefinitionId),
    /// A top-level statement, or some lines of a document.
    Statement(Span),
    /// One name of an import; or all of an import that spells out no names.
    Import(Span),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Effect {
    /// The reply has a version of a part that it was not asked for.
    Changed(Part),
    Added {
        name: String,
        standing: Usage,
    },
    /// The reply leaves it out. `among_many` is set when it leaves out most of its like too.
    Removed {
        part: Part,
        among_many: bool,
    },
    /// The splice never makes this one itself, since a rename must reach the uses of the name too.
    Renamed {
        id: DefinitionId,
        to: String,
    },
    /// The reply has a namesake of `id` with other parameters, which may as well be a further overload.
    Superseded {
        id: DefinitionId,
    },
    /// A doc comment, decorator, attribute or `export` of `id` is missing.
    Undecorated {
        id: DefinitionId,
        span: Span,
    },
    Reformed(Form),
}

/// What speaks for a new definition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    /// The code that is kept uses it.
    Used,
    /// New code was asked for.
    Asked,
    Unused,
    /// Unused, and in a further block, which may be meant for another file.
    Aside,
    /// The file already uses the name without defining it, so it probably comes from elsewhere.
    Shadowing,
}

/// Changes that are mostly a model's habit, and now and then the very task.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    OtherIndentation,
    NameAsHeading,
    FirstComment,
    MostLinesGone,
    OtherText,
    Typography,
    /// New lines end, or begin, with the lines that stand next to the old ones.
    RepeatedLines,
}

/// Asked for each effect that a splice meets, with the file whose ids and spans the effect holds.
pub type Permits<'a> = &'a dyn Fn(&WorkingCopy, &Effect) -> bool;
