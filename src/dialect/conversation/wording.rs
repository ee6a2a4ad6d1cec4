//! What the model is told of the conversation's forms, and of what became of its replies.

use crate::dialect::surroundings::TIPS;
use crate::model::Prompt;
use crate::scope::{Place, Released, WorkingCopy, fill};

pub(super) const INSTRUCTIONS: &str = "\
You are a careful programmer, and edit a project by your replies. Do not explain them.

To change a file, write its path on a line, and then a code block. The block holds whole definitions with any new \
imports, or the whole file. A definition replaces the one of its name, or is added; put a new member inside its class. \
Definitions that you leave out stay. To change a few lines, to delete some, or to add something at a place of your \
choice, the block may instead hold changes in this form:

<<<<<<< OLD
lines that are there now, copied exactly, and enough of them to be there only once
=======
their new version
>>>>>>> NEW

One reply may hold many blocks, for any files. Give all the changes in one reply if you can.

Outside the blocks, these are commands, each on a line of its own:
show NAME, show PATH or show PATH:10-40 - gives you that code. Look up what you need, and never guess a name
search TEXT - gives you the lines that hold the text
rename NAME to NEW_NAME - changes its uses too
move NAME to PATH - mends the imports too
remove NAME - for a whole definition or an import
cannot: REASON - if the task needs something that you may not see or change
done - when the whole task is complete";

pub(super) const READY: &str = "I have read it. What is the task?";
pub const GO_ON: &str = "If the whole task is complete, reply `done`. Otherwise go on.";
pub const NOTHING_LANDED: &str = "Nothing of your reply was written or done, so give all of it again.";
pub const NO_ACTION: &str = "Your reply had no code block and no command.";
pub const NOTHING_CHANGED: &str = "The code is as it was. Make the change, or reply `cannot:` with the reason.";
pub const TAKEN_BACK: &str = "The code is as it was before that change.";
pub const WAS_CUT: &str = "Your reply broke off after its last block.";
pub const NO_MORE_LOOK_UPS: &str = "You have no look-ups left. Make the change, or reply `cannot:` with the reason.";

/// What is banned, unlisted or absent gets one and the same answer.
pub fn answer(command: &Released, found: &Released) -> Released {
    let nothing = Released::fixed("There is nothing of that kind that you may see.");
    Released::fill("> {}\n{}", &[command, if found.is_empty() { &nothing } else { found }])
}

pub fn offer_of_each(files: usize, text: &Released) -> Released {
    let wording = "{} files that you may change have that text. To have the task done at each match, one file at a time, \
                   reply with this line:\neach {}";
    Released::fill(wording, &[&Released::number(files), text])
}

/// "`heal` in player.py"
pub fn title(copy: &WorkingCopy, place: &Place) -> Released {
    let label = match place {
        Place::Definition(_) => fill("`{}`", &[&place.label(copy)]),
        Place::Statements(_) => Released::fixed("top-level code"),
        _ => place.label(copy),
    };
    Released::join([&label, &copy.source().label()], " in ")
}

pub fn code(copy: &WorkingCopy, place: &Place, text: &Released) -> Released {
    fill("{}:\n{}", &[&title(copy, place), &copy.source().fenced(text)])
}

pub fn list(heading: &'static str, items: &[Released]) -> Released {
    let rows: Vec<Released> = items.iter().map(|item| fill("- {}", &[item])).collect();
    fill("{}\n{}", &[&Released::fixed(heading), &Released::join(&rows, "\n")])
}

/// Asks which of `effects` the reply meant. The first choice is "none", and the rest follow `effects`.
pub fn which_were_meant(prompt: Prompt, effects: &[Released]) -> Prompt {
    let heading = "Before your reply is written: taken to the letter, it would also do these things.";
    let question = Released::fill(
        "{}\nWhich of them do you mean it to do? What you do not pick stays as it is. Answer in JSON, as \
         {\"answer\": [\"...\"]} with the exact words, or with \"none\".",
        &[&list(heading, effects)],
    );
    any_of(prompt, question, effects)
}

/// The first choice is "none", and the rest follow `places`.
pub fn which_need_a_change(prompt: Prompt, places: &[Released]) -> Prompt {
    let question = Released::fill(
        "{}\nWhich of them must still change for the task? Answer in JSON, as {\"answer\": [\"...\"]} with the exact \
         words, or with \"none\".",
        &[&list("Your reply is written. The task also names these, which are as they were.", places)],
    );
    any_of(prompt, question, places)
}

fn any_of(prompt: Prompt, question: Released, items: &[Released]) -> Prompt {
    let choices = std::iter::once(Released::fixed("none")).chain(items.iter().cloned()).collect();
    Prompt { question, choices, most_choices: items.len().max(2), ..prompt }
}

/// The choices are `paths`.
pub fn which_file(prompt: Prompt, start: &Released, paths: Vec<Released>) -> Prompt {
    let wording = "Which file is the block for that starts with `{}`: {}? Answer in JSON, as {\"answer\": \"PATH\"}.";
    let question = Released::fill(wording, &[start, &Released::join(&paths, " or ")]);
    Prompt { question, choices: paths, most_choices: 1, ..prompt }
}

/// The choices are "nothing" and "more".
pub fn what_is_left(prompt: Prompt) -> Prompt {
    let question = Released::fixed(
        "What is left to do for the task? Answer in JSON: {\"answer\": \"nothing\"} or {\"answer\": \"more\"}.",
    );
    Prompt { question, choices: ["nothing", "more"].map(Released::fixed).into(), most_choices: 1, ..prompt }
}

pub fn tips() -> Released {
    Released::fixed(TIPS)
}
