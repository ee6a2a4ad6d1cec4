//! What the model is told about a reply that was refused.

use super::conversation::wording::NO_MORE_LOOK_UPS;
use crate::scope::{Breach, Released};
use crate::splice::Refusal;
use crate::wire::Reply;

const LEFT_OUT: &str = "Your last answer left code out. Write out every line.";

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
        Refusal::Missing => Released::fixed("Your last answer had another name. Keep the name."),
        Refusal::NameTaken { name } => about("There is a `{}` already.", name, "That name is taken."),
        Refusal::Syntax { line } => {
            about("Your last answer had a syntax error at: {}", line, "Your last answer had a syntax error.")
        }
        Refusal::Elided { line } => {
            about("Your last answer had `{}` in place of code. Write out every line.", line, LEFT_OUT)
        }
        Refusal::Incomplete => Released::fixed(LEFT_OUT),
        Refusal::Dropped { name } => about("Your last answer left out `{}`. Keep it.", name, "Leave nothing out."),
        Refusal::NeedsImport { import } => {
            about("You cannot add `{}`. Do without it.", import, "You cannot add imports.")
        }
        Refusal::NeedsHelper { name } => about("You cannot add `{}`. Do without it.", name, "You cannot add helpers."),
        Refusal::MovesSecret { .. } => Released::fixed("Leave each MASKED_SECRET word exactly as and where it is."),
        Refusal::Marks => Released::fixed(
            "Give each change as the line `<<<<<<< OLD`, the old lines, the line `=======`, the new lines, and the line \
             `>>>>>>> NEW`. Leave no such mark in the code.",
        ),
        Refusal::LineNumbers => Released::fixed("Write the lines without their numbers."),
        Refusal::NoLookUpsLeft => Released::fixed(NO_MORE_LOOK_UPS),
        Refusal::Undecodable => Released::fixed("Leave each line that has the character \u{fffd} exactly as it is."),
        Refusal::Breach(Breach::Exposes) => Released::fixed(
            "Leave each line that stands for hidden code, and each MASKED_SECRET word, as and where it is.",
        ),
        Refusal::NoPath => Released::fixed("Write the path of its file on the line before each block."),
        Refusal::NoPlace => {
            Released::fixed("It is not clear where a block goes, or what it replaces. Give it as old and new lines.")
        }
        Refusal::Unplaced { line } => about(
            "It is not clear where `{}` goes. Give that change as old and new lines.",
            line,
            "Give old and new lines.",
        ),
        Refusal::TwoVersions { name } => about("You gave two versions of `{}`. Give one.", name, "Give one version."),
        Refusal::Name { name, count: 0 } => about(
            "`{}` is nothing that you may change with that command. For a line, give old and new lines.",
            name,
            "A command names nothing that you may change.",
        ),
        Refusal::Name { name, .. } => {
            about("`{}` can mean several things. Write it as PATH:Owner.name", name, "Write names as PATH:Owner.name")
        }
        Refusal::Refactor { told, .. } => Released::fixed(told),
        Refusal::Breach(Breach::Encoding(_)) => Released::fixed("Use only ASCII characters in new code."),
        Refusal::Breach(_) => {
            Released::fixed("Your last answer changed more than is allowed. Change only what is asked.")
        }
    }
}
