//! Why a reply is not used.

use crate::limits::LOOK_UPS;
use crate::scope::Breach;

#[derive(Clone, Debug)]
pub enum Refusal {
    NoCode,
    CutOff,
    Loop,
    Diff,
    /// The old lines of a change are in the place `count` times, and not once.
    Anchor {
        line: String,
        count: usize,
    },
    /// The definition is not in the reply, or has another name there.
    Missing,
    Syntax {
        line: String,
    },
    Elided {
        line: String,
    },
    /// It leaves so much out that the rest cannot be put in its place.
    Incomplete,
    NameTaken {
        name: String,
    },
    Dropped {
        name: String,
    },
    NeedsImport {
        import: String,
    },
    NeedsHelper {
        name: String,
    },
    MovesSecret {
        stand_in: String,
    },
    Breach(Breach),
    /// Marks are missing or mangled, or would land in the file.
    Marks,
    LineNumbers,
    /// It changes a line that has bytes which the model could not see.
    Undecodable,
    NoLookUpsLeft,
    /// Nothing says which file a block is for.
    NoPath,
    /// Nothing says where in its file a block goes.
    NoPlace,
    /// A line of a block would not be in the file afterwards.
    Unplaced {
        line: String,
    },
    TwoVersions {
        name: String,
    },
    /// A rename, a move or a removal would break something.
    Refactor {
        cause: String,
        cure: &'static str,
        told: &'static str,
    },
    /// A command names nothing that may change, or several such.
    Name {
        name: String,
        count: usize,
    },
}

impl Refusal {
    pub fn reason(&self) -> String {
        match self {
            Self::NoCode => "the reply holds no code".to_owned(),
            Self::CutOff => "the reply was cut off".to_owned(),
            Self::Loop => "the reply repeats itself without end".to_owned(),
            Self::Diff => "the reply is a diff, not the code itself".to_owned(),
            Self::Anchor { line, count: 0 } => format!("the reply changes `{line}`, which is not there"),
            Self::Anchor { line, count } => format!("the reply changes `{line}`, which is there {count} times"),
            Self::Missing => "the reply does not hold the definition under its name".to_owned(),
            Self::NameTaken { name } => format!("`{name}` is defined there already"),
            Self::Syntax { line } => format!("the reply has a syntax error at `{line}`"),
            Self::Elided { line } => format!("the reply has `{line}` in place of code"),
            Self::Incomplete => "the reply leaves out too much of the old text".to_owned(),
            Self::Dropped { name } => format!("the reply drops `{name}`, which must stay"),
            Self::NeedsImport { import } => format!("the new code needs `{import}`, which is outside the grant"),
            Self::NeedsHelper { name } => format!("the new code needs a new `{name}`, which is outside the grant"),
            Self::MovesSecret { stand_in } => {
                format!("the reply uses {stand_in}, which is no masked token of this file")
            }
            Self::Marks => "the marks around the reply's old and new lines are not whole".to_owned(),
            Self::LineNumbers => "the reply has line numbers before its lines".to_owned(),
            Self::NoLookUpsLeft => format!("the model goes on looking things up, past the limit of {LOOK_UPS}"),
            Self::Undecodable => "the reply changes a line that has bytes which are not UTF-8".to_owned(),
            Self::NoPath => "the reply does not say which file a block is for".to_owned(),
            Self::NoPlace => "the reply does not say where in the file a block goes".to_owned(),
            Self::Unplaced { line } => format!("it is not clear where the reply's `{line}` goes"),
            Self::TwoVersions { name } => format!("the reply has two versions of `{name}`"),
            Self::Name { name, count: 0 } => format!("the reply names `{name}`, which is nothing that may change"),
            Self::Name { name, count } => format!("the reply names `{name}`, which may mean {count} things"),
            Self::Refactor { cause, .. } => cause.clone(),
            Self::Breach(breach) => format!("the reply is not allowed: {breach}"),
        }
    }

    /// Whether a wider grant would have let the reply through.
    pub fn is_for_the_grant(&self) -> bool {
        matches!(self, Self::NeedsImport { .. } | Self::NeedsHelper { .. } | Self::Breach(_) | Self::Refactor { .. })
    }

    /// The reason, for a step that had no reply.
    pub fn obstacle(&self) -> String {
        match self {
            Self::Syntax { line } => format!("that would leave a syntax error at `{line}`"),
            Self::Missing => "it has no name or text of its own".to_owned(),
            Self::Breach(breach) => breach.to_string(),
            other => other.reason(),
        }
    }

    pub fn cure(&self) -> String {
        match self {
            Self::NeedsImport { .. } | Self::Breach(Breach::Imports) => {
                "To allow it, set `imports: true` for this file, or give `edit` --imports.".to_owned()
            }
            Self::NeedsHelper { name } | Self::Breach(Breach::NewDefinition(name)) => {
                format!("To allow it, set `new: [{name}]` for this file.")
            }
            Self::Breach(Breach::Renumbers(_)) => {
                "The numbers would then mean other text. Make this change by hand, and correct them.".to_owned()
            }
            Self::Breach(Breach::Encoding(_)) => {
                "Save the file as UTF-8, or change `encoding` in inlane.yaml.".to_owned()
            }
            Self::Undecodable => "Name the file's encoding in inlane.yaml, as in `encoding: windows-1252`.".to_owned(),
            Self::NameTaken { .. } => "Choose another name, or remove that definition first.".to_owned(),
            Self::Refactor { cure, .. } => (*cure).to_owned(),
            Self::CutOff => "Grant a smaller piece with `func`, or allow a larger window.".to_owned(),
            _ => "Say more exactly what to do, raise `attempts`, or try a larger model. `inlane show` has the replies."
                .to_owned(),
        }
    }
}
