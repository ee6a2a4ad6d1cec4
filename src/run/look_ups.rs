//! Answers `show` and `search`, within the cap and the budget of look-ups.

use super::Event;
use super::asker::Asker;
use crate::dialect::conversation::wording;
use crate::journal::record::LookUp;
use crate::scope::{Released, Workspace};
use crate::wire::Reply;
use crate::{limits, words};

/// The answers to one reply take at most this many times the budget of one.
const MOST_FULL_ANSWERS: usize = 2;

/// `asked` are verbs with their arguments. `None` if there are any, and no look-up is left after those `used`.
pub fn answer(
    asker: &mut Asker,
    files: &Workspace,
    asked: &[(&'static str, &str)],
    reply: &Reply,
    used: &mut usize,
) -> Option<Vec<Released>> {
    let left = limits::LOOK_UPS.saturating_sub(*used);
    if left == 0 && !asked.is_empty() {
        return None;
    }
    let (scope, budget) = (&asker.prepared.scope, asker.fit().budgets.look_up);
    let (mut room, mut answers) = (budget * MOST_FULL_ANSWERS, Vec::new());
    for (position, &(verb, argument)) in asked.iter().enumerate().take(left) {
        let share = (room / (asked.len().min(left) - position).min(3)).min(budget);
        let found = match verb {
            "show" => scope.show(files, argument, share),
            _ => scope.search(files, argument, share),
        };
        let (command, tokens) = (format!("{verb} {}", words::headline(argument, 200)), found.text.tokens());
        let outcome = if found.text.is_empty() { "nothing".to_owned() } else { words::count(tokens, "token") };
        asker.observer.event(Event::Activity(&format!("looking up: {command} ({outcome})")));
        let mut paths: Vec<String> = found.sent.iter().map(|sent| sent.path.clone()).collect();
        paths.dedup();
        asker.record.look_ups.push(LookUp { command, paths, tokens });
        found.sent.into_iter().for_each(|sent| asker.note_sent(sent));
        let command =
            Released::join([&Released::fixed(verb), &Released::quoted_from(reply, argument).unwrap_or_default()], " ");
        answers.push(wording::answer(&command, &found.text));
        (room, *used) = (room.saturating_sub(tokens).max(budget / 10), *used + 1);
    }
    Some(answers)
}
