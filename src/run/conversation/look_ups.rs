//! Answers a reply's `show` and `search`.

use regex::{Regex, RegexBuilder};

use super::turns::Conversation;
use crate::dialect::conversation::wording;
use crate::journal::record::LookUp;
use crate::limits;
use crate::reply::Action;
use crate::run::Event;
use crate::scope::Released;
use crate::wire::Reply;
use crate::words;

/// The answers to one reply take at most this many times the budget of one.
const MOST_FULL_ANSWERS: usize = 2;
/// Fewer are as quickly changed in the conversation itself.
const LEAST_FILES_OF_A_SWEEP: usize = 3;

/// What `search` takes the text for.
fn pattern_of(text: &str) -> Option<Regex> {
    let needles: Vec<String> = text.split('|').map(str::trim).filter(|it| !it.is_empty()).map(regex::escape).collect();
    let pattern = RegexBuilder::new(&needles.join("|")).case_insensitive(!text.contains(char::is_uppercase)).build();
    pattern.ok().filter(|_| !needles.is_empty())
}

impl Conversation<'_> {
    /// `None` if the reply has look-ups and none is left.
    pub(super) fn look_up(&mut self, actions: &[Action], reply: &Reply) -> Option<Vec<Released>> {
        let mut asked: Vec<(&'static str, &str)> = Vec::new();
        for action in actions {
            match *action {
                Action::Show(wanted) if !wanted.contains('(') => {
                    asked.extend(
                        wanted.split(", ").map(|it| ("show", it.trim_start_matches("show ").trim_matches('`'))),
                    );
                }
                Action::Show(wanted) => asked.push(("show", wanted)),
                Action::Search(text) => asked.push(("search", text)),
                _ => {}
            }
        }
        let left = limits::LOOK_UPS.saturating_sub(self.look_ups);
        if left == 0 && !asked.is_empty() {
            return None;
        }
        let (scope, budget) = (&self.asker.prepared.scope, self.asker.fit().budgets.look_up);
        let (mut room, mut answers) = (budget * MOST_FULL_ANSWERS, Vec::new());
        for (position, &(verb, argument)) in asked.iter().enumerate().take(left) {
            let share = (room / (asked.len().min(left) - position).min(3)).min(budget);
            let found = match verb {
                "show" => scope.show(&self.files, argument, share),
                _ => scope.search(&self.files, argument, share),
            };
            let (command, tokens) = (format!("{verb} {}", words::headline(argument, 200)), found.text.tokens());
            let outcome = if found.text.is_empty() { "nothing".to_owned() } else { words::count(tokens, "token") };
            self.asker.observer.event(Event::Activity(&format!("looking up: {command} ({outcome})")));
            let mut paths: Vec<String> = found.sent.iter().map(|sent| sent.path.clone()).collect();
            paths.dedup();
            self.asker.record.look_ups.push(LookUp { command, paths, tokens });
            found.sent.into_iter().for_each(|sent| self.asker.note_sent(sent));
            let command = Released::join(
                [&Released::fixed(verb), &Released::quoted_from(reply, argument).unwrap_or_default()],
                " ",
            );
            answers.push(wording::answer(&command, &found.text));
            if verb == "search"
                && self.options.sweeper.is_some()
                && let Some(pattern) = pattern_of(argument)
            {
                let (files, text) = (scope.count_matching(&pattern), Released::quoted_from(reply, argument));
                if let Some(text) = text.filter(|_| files >= LEAST_FILES_OF_A_SWEEP) {
                    answers.push(wording::offer_of_each(files, &text));
                    self.offered.push((argument.to_owned(), pattern));
                }
            }
            (room, self.look_ups) = (room.saturating_sub(tokens).max(budget / 10), self.look_ups + 1);
        }
        if self.look_ups >= limits::LOOK_UPS && !asked.is_empty() {
            answers.push(Released::fixed(wording::NO_MORE_LOOK_UPS));
        }
        Some(answers)
    }
}
