//! Why a reply is not used: once for the user, once for the model's next attempt.

use super::{Start, Target};
use crate::scope::{Breach, Released, Reply};

#[derive(Clone, Debug)]
pub enum Refusal {
    NoCode,
    CutOff,
    Loop,
    Diff,
    /// The target is not in the reply, or has another name there.
    Missing,
    /// The reply changes these in place of the target, and they may be changed.
    Elsewhere(Vec<Target>),
    Syntax {
        line: String,
    },
    Elided {
        line: String,
    },
    Shrunk,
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
}

impl Refusal {
    pub fn reason(&self) -> String {
        match self {
            Self::NoCode => "the reply holds no code".to_owned(),
            Self::CutOff => "the reply was cut off".to_owned(),
            Self::Loop => "the reply repeats itself without end".to_owned(),
            Self::Diff => "the reply is a diff, not the code itself".to_owned(),
            Self::Missing => "the reply does not hold the target under its name".to_owned(),
            Self::Elsewhere(_) => "the reply is about another definition".to_owned(),
            Self::Syntax { line } => format!("the reply has a syntax error at `{line}`"),
            Self::Elided { line } => format!("the reply has `{line}` in place of code"),
            Self::Shrunk => "the reply holds less than half of the file".to_owned(),
            Self::Dropped { name } => format!("the reply drops `{name}`, which must stay"),
            Self::NeedsImport { import } => format!("the new code needs `{import}`, which is outside the grant"),
            Self::NeedsHelper { name } => format!("the new code needs a new `{name}`, which is outside the grant"),
            Self::MovesSecret { stand_in } => {
                format!("the reply uses {stand_in}, which is no masked token of this file")
            }
            Self::Breach(breach) => format!("the reply is not allowed: {breach}"),
        }
    }

    pub fn cure(&self) -> String {
        match self {
            Self::NeedsImport { .. } => "To allow it, set `imports: true` for this file.".to_owned(),
            Self::NeedsHelper { name } => format!("To allow it, set `new: [{name}]` for this file."),
            Self::Breach(Breach::Encoding(_)) => {
                "Save the file as UTF-8, or change `encoding` in inlane.yaml.".to_owned()
            }
            Self::CutOff => "Grant a smaller piece with `func`, or allow a larger window.".to_owned(),
            _ => "Say more exactly what to do, raise `attempts`, or try a larger model. `inlane show` has the replies."
                .to_owned(),
        }
    }

    /// Only what the model itself wrote is quoted back to it.
    pub fn remark(&self, reply: &Reply) -> Released {
        let about = |quoting: &'static str, text: &str, plain: &'static str| {
            reply.quote(text).map_or(Released::fixed(plain), |quoted| Released::fill(quoting, &[&quoted]))
        };
        match self {
            Self::NoCode => Released::fixed("Your last answer had no code block. Answer with the code in one."),
            Self::CutOff => Released::fixed("Your last answer was cut off. Write only the code, and close the block."),
            Self::Loop => Released::fixed("Your last answer repeated itself. Write each line once."),
            Self::Diff => Released::fixed("Your last answer was a diff. Write the plain code in full."),
            Self::Missing | Self::Elsewhere(_) => Released::fixed("Your last answer had another name. Keep the name."),
            Self::Syntax { line } => {
                about("Your last answer had a syntax error at: {}", line, "Your last answer had a syntax error.")
            }
            Self::Elided { .. } | Self::Shrunk => {
                Released::fixed("Your last answer left code out. Write out every line.")
            }
            Self::Dropped { name } => about("Your last answer left out `{}`. Keep it.", name, "Leave nothing out."),
            Self::NeedsImport { import } => {
                about("You cannot add `{}`. Do without it.", import, "You cannot add imports.")
            }
            Self::NeedsHelper { name } => about("You cannot add `{}`. Do without it.", name, "You cannot add helpers."),
            Self::MovesSecret { .. } => Released::fixed("Leave each MASKED_SECRET word exactly as and where it is."),
            Self::Breach(Breach::Encoding(_)) => Released::fixed("Use only ASCII characters in new code."),
            Self::Breach(_) => {
                Released::fixed("Your last answer changed more than is allowed. Change only what is asked.")
            }
        }
    }

    /// How far to begin the next reply, so that it cannot go wrong in the same way.
    pub fn next_start(&self) -> Start {
        match self {
            Self::NoCode | Self::Missing | Self::Elsewhere(_) | Self::NeedsImport { .. } | Self::NeedsHelper { .. } => {
                Start::Bracket
            }
            _ => Start::Fence,
        }
    }
}
