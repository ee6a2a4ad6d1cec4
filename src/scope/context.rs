//! The shared context: the rules, the files that a task lists, and what it needs of those that it may read.

use super::listed::section;
use super::{Context, Scope, Shown, Sight, Withheld};
use crate::error::{Error, Result};
use crate::project::RelPath;
use crate::syntax::indent::Piece;
use crate::words;

impl Scope<'_> {
    pub fn listed_tokens(&self) -> usize {
        self.listed.iter().map(|listed| listed.section.tokens() + 1).sum()
    }

    pub fn masked_tokens(&self) -> usize {
        self.view.masks.count()
    }

    /// Fails when the listed files alone need more than `room` tokens. The sight gets up to `budget` of the rest.
    pub fn context<'s>(&self, sight: impl FnOnce() -> &'s Sight, room: usize, budget: usize) -> Result<Context> {
        let needed = self.listed_tokens();
        if needed > room {
            return Err(
                self.too_large(&format!("the listed files need about {needed} tokens, and the window leaves {room}"))
            );
        }
        let banned = |pattern: &str| Withheld { path: pattern.to_owned(), definition: None, why: "banned".to_owned() };
        let withheld = self.view.gate.bans.patterns().map(banned).chain(self.withheld.iter().cloned());
        let mut context = Context { withheld: withheld.collect(), ..Context::default() };
        for listed in &self.listed {
            let (form, why) = match (listed.is_rule, listed.is_whole) {
                (true, _) => ("rules", "the project's rules"),
                (false, is_whole) => (if is_whole { "whole" } else { "definitions" }, "the task lists it"),
            };
            context.add(&listed.path, form, why, listed.section.clone());
        }
        let budget = budget.min(room - needed);
        context = self.with_whole_sweep(context.clone(), budget).unwrap_or(context);
        let sent_whole: Vec<String> =
            context.sent.iter().filter(|sent| sent.form != "definitions").map(|sent| sent.path.clone()).collect();
        let is_sent = |path: &str| sent_whole.iter().any(|sent| sent == path);
        let unsent = self.view.readable.iter().filter(|path| !is_sent(path.as_str())).count();
        if unsent > 0 && !self.numbers_lines {
            let left = budget.saturating_sub(context.text.tokens().saturating_sub(needed));
            sight().render(&mut context, left, &|file, _| is_sent(file.path.as_str()));
        }
        let screened_out = self.view.gate.screened_out.borrow();
        context.withheld.extend(
            screened_out
                .iter()
                .filter(|(path, _)| self.view.may_read(path))
                .map(|(path, why)| Withheld::file(path, why)),
        );
        let is_passed_over = |path: &&RelPath| {
            self.copies.iter().all(|it| it.path() != *path)
                && context.withheld.iter().all(|it| it.definition.is_some() || it.path != path.as_str())
                && context.sent.iter().all(|sent| sent.path != path.as_str())
        };
        let passed_over = self
            .view
            .readable
            .iter()
            .filter(|it| self.unopened.binary_search(it).is_err())
            .filter(is_passed_over)
            .count();
        if passed_over > 0 {
            let why = "may be read, but nothing ties them to the task".to_owned();
            context.withheld.push(Withheld { path: words::count(passed_over, "other file"), definition: None, why });
        }
        let mut seen = std::collections::BTreeSet::new();
        context.withheld.retain(|withheld| seen.insert((withheld.path.clone(), withheld.definition.clone())));
        Ok(context)
    }

    /// With all that the task's own sweeps take, if that fits the budget. Choosing from so little could only lose.
    fn with_whole_sweep(&self, mut context: Context, budget: usize) -> Option<Context> {
        let (project, most) = (self.view.gate.project, context.text.tokens() + budget);
        for path in &self.swept {
            let bytes = project.dir().metadata(path).map_or(0, |metadata| metadata.len());
            if bytes / 4 > most as u64 && project.skim(path, 1 << 13).is_some() {
                return None;
            }
            let source = match self.view.gate.open_swept(path) {
                Ok(source) if source.code.text.trim().is_empty() => continue,
                Ok(source) => Shown::new(source, &self.view.masks),
                Err(why) => {
                    context
                        .withheld
                        .push(Withheld::file(path, project.skim(path, 1 << 13).map_or("not text".to_owned(), |_| why)));
                    continue;
                }
            };
            let text = section("For reference, {}:\n{}", &source, &source.show(&Piece::whole(&source.code)));
            context.add(path, "whole", "the whole sweep is small", text);
            context.withheld.extend(source.withheld());
            if context.text.tokens() > most {
                return None;
            }
        }
        Some(context)
    }

    pub fn too_large(&self, cause: &str) -> Error {
        let largest = self.listed.iter().max_by_key(|listed| listed.section.tokens());
        let which = largest.map_or(String::new(), |listed| {
            let role = if listed.is_rule { " under `rules`" } else { "" };
            format!("; the largest is {}{role}, at about {}", listed.path, listed.section.tokens())
        });
        let remedy = match largest {
            Some(listed) if listed.is_rule => "Shorten it",
            _ => "List less, name single definitions with `func`",
        };
        Error::usage(format!("{cause}{which}"))
            .cure(format!("{remedy}, or use a larger window (--max-window) or model."))
            .of_the_model()
    }
}
