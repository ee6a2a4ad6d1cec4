//! Answers a reply's `show` and `search`.

use regex::{Regex, RegexBuilder};

use super::turns::Conversation;
use crate::dialect::conversation::wording;
use crate::limits;
use crate::reply::Action;
use crate::run::look_ups;
use crate::scope::Released;
use crate::wire::Reply;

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
        let mut answers = look_ups::answer(&mut self.asker, &self.files, &asked, reply, &mut self.look_ups)?;
        for (_, text) in asked.iter().filter(|(verb, _)| *verb == "search" && self.options.sweeper.is_some()) {
            let Some((pattern, quoted)) = pattern_of(text).zip(Released::quoted_from(reply, text)) else { continue };
            let files = self.asker.prepared.scope.count_matching(&pattern);
            if files >= LEAST_FILES_OF_A_SWEEP {
                answers.push(wording::offer_of_each(files, &quoted));
                self.offered.push(((*text).to_owned(), pattern));
            }
        }
        if self.look_ups >= limits::LOOK_UPS && !asked.is_empty() {
            answers.push(Released::fixed(wording::NO_MORE_LOOK_UPS));
        }
        Some(answers)
    }
}
