//! The wording of the questions that the model answers from a closed list.

use super::{Menu, Requests};
use crate::intent::Step;
use crate::model::Prompt;
use crate::scope::fill;
use crate::scope::{FileId, Released};
use crate::words;

const MOST_STEPS: usize = 24;
const MOST_STEPS_IF_SMALL: usize = 3;
const MOST_NAMES: usize = 60;

fn from_menu(
    requests: &Requests,
    menu: &Menu,
    shown: &Released,
    remark: &Released,
    question: Released,
    most: usize,
) -> Prompt {
    // A small model copies whatever stands in quotes at the end, so the other forms come first, and without them.
    let how = fill("Beside a part's name, an answer can be: {}.", &[&menu.other_answers]);
    let shown = Released::join([shown, &menu.other_files], "\n\n");
    requests.question(&shown, remark, &Released::join([&how, &question], "\n"), menu.choices(), most)
}

fn with_likeliest(question: Released, menu: &Menu) -> Released {
    Released::join([&question, &fill("The likeliest are {}.", &[&menu.likeliest])], " ")
}

pub fn plan(requests: &Requests, menu: &Menu, shown: &Released, remark: &Released, is_small: bool) -> Prompt {
    let most = if is_small { MOST_STEPS_IF_SMALL } else { MOST_STEPS };
    from_menu(requests, menu, shown, remark, with_likeliest(Released::fixed("Which parts must change?"), menu), most)
}

pub fn plan_file(requests: &Requests, menu: &Menu, shown: &Released, file: FileId, is_small: bool) -> Prompt {
    let path = requests.files[file].source().label();
    let question = with_likeliest(fill("Which parts of {} must change, or \"nothing\"?", &[&path]), menu);
    from_menu(
        requests,
        menu,
        shown,
        &Released::default(),
        question,
        if is_small { MOST_STEPS_IF_SMALL } else { MOST_STEPS },
    )
}

/// Asks which of `actions` were meant. The first choice is "none", and the rest follow `actions`.
pub fn confirm(requests: &Requests, actions: &[Released]) -> Prompt {
    let quoted: Vec<Released> = actions.iter().map(|action| fill("\"{}\"", &[action])).collect();
    // A small model sides with whichever answer the question dwells on, so this one is as even as it can be.
    let question = fill(
        "Mind any \"not\" in the task. What does it ask for: {}, or \"none\" of that?",
        &[&Released::join(&quoted, ", ")],
    );
    let choices = std::iter::once(Released::fixed("none")).chain(actions.iter().cloned()).collect();
    requests.question(&Released::default(), &Released::default(), &question, choices, actions.len())
}

/// The choices are the prompt's words that could be the name, and last of all "none of these".
pub fn new_name(requests: &Requests, step: &Step) -> Prompt {
    let (copy, mut names) = (&requests.files[step.file], Vec::new());
    let owner = step.place.definition_in(copy.code()).and_then(|id| copy.code().definitions[id].owner());
    let is_taken = |word: &str| {
        copy.code().definitions.iter().any(|old| old.name() == word && (old.owner() == owner || Some(word) == owner))
    };
    for word in words::identifiers(requests.task.as_str()).filter(|word| !is_taken(word)) {
        names.extend(requests.task.part(word).filter(|name| !names.contains(name)));
    }
    names.sort_by_key(|name| !words::looks_like_code(name.as_str()));
    names.truncate(MOST_NAMES);
    names.push(Released::fixed("none of these"));
    let question = fill(
        "What is the new name for `{}`? If the task gives none, answer \"none of these\".",
        &[&step.place.label(copy)],
    );
    requests.question(&Released::default(), &Released::default(), &question, names, 1)
}

/// The choices are `paths`.
pub fn destination(requests: &Requests, step: &Step, paths: Vec<Released>) -> Prompt {
    let what = step.place.label(&requests.files[step.file]);
    let question = fill("To which file does `{}` move: {}?", &[&what, &Released::join(&paths, ", ")]);
    requests.question(&Released::default(), &Released::default(), &question, paths, 1)
}
