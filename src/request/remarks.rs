//! What the model is told about a reply that was refused.

use crate::scope::{Breach, Released};
use crate::splice::Refusal;
use crate::wire::Reply;

/// Only what the model itself wrote, or was `shown`, is quoted to it.
pub fn remark_on(refusal: &Refusal, reply: &Reply, shown: &Released) -> Released {
    let about = |quoting: &'static str, text: &str, plain: &'static str| {
        Released::quoted_from(reply, text)
            .or_else(|| shown.part(text))
            .map_or(Released::fixed(plain), |quoted| Released::fill(quoting, &[&quoted]))
    };
    match refusal {
        Refusal::NoCode => Released::fixed("Your last answer had no code block. Answer with the code in one."),
        Refusal::CutOff => Released::fixed("Your last answer was cut off. Write only the code, and close the block."),
        Refusal::Loop => Released::fixed("Your last answer repeated itself. Write each line once."),
        Refusal::Diff => Released::fixed("Your last answer was a diff. Write the plain code in full."),
        Refusal::Anchor { line, count: 0 } => about(
            "The code has no lines that start with `{}` and go on as you wrote. Copy the old lines exactly.",
            line,
            "Copy the old lines exactly.",
        ),
        Refusal::Anchor { line, .. } => {
            about("`{}` is there more than once. Give the line before it too.", line, "Give more of the old lines.")
        }
        Refusal::Missing | Refusal::NameTaken { .. } => {
            Released::fixed("Your last answer had another name. Keep the name.")
        }
        Refusal::Syntax { line } => {
            about("Your last answer had a syntax error at: {}", line, "Your last answer had a syntax error.")
        }
        Refusal::Elided { .. } | Refusal::Incomplete => {
            Released::fixed("Your last answer left code out. Write out every line.")
        }
        Refusal::Dropped { name } => about("Your last answer left out `{}`. Keep it.", name, "Leave nothing out."),
        Refusal::NeedsImport { import } => {
            about("You cannot add `{}`. Do without it.", import, "You cannot add imports.")
        }
        Refusal::NeedsHelper { name } => about("You cannot add `{}`. Do without it.", name, "You cannot add helpers."),
        Refusal::MovesSecret { .. } => Released::fixed("Leave each MASKED_SECRET word exactly as and where it is."),
        Refusal::Breach(Breach::Encoding(_)) => Released::fixed("Use only ASCII characters in new code."),
        Refusal::Breach(_) => {
            Released::fixed("Your last answer changed more than is allowed. Change only what is asked.")
        }
    }
}
