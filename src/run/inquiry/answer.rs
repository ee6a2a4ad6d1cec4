//! `ask`: an answer that streams, with each of its references checked.

use serde::Serialize;

use super::interview::{Cost, Interview, scope_of};
use crate::dialect::inquiry;
use crate::error::{Error, Result};
use crate::journal::record::Record;
use crate::reply;
use crate::run::asker::Asker;
use crate::run::fit::Purpose;
use crate::run::prepared::Prepared;
use crate::run::{Environment, Event, Observer, Options};
use crate::scope::{Released, Scope};
use crate::task::Task;

const MARK: &str = " [no such line]";

#[derive(Serialize)]
pub struct Reference {
    pub path: String,
    pub line: usize,
    /// False also for a file that the model may not read.
    pub exists: bool,
}

#[derive(Serialize)]
pub struct Answer {
    pub answer: String,
    pub references: Vec<Reference>,
    #[serde(flatten)]
    pub cost: Cost,
}

/// The text with a mark after each reference to a line that is not there.
fn checked(scope: &Scope, text: &str) -> (String, Vec<Reference>) {
    let (mut marked, mut references, mut done) = (String::new(), Vec::new(), 0);
    for written in inquiry::references(text) {
        let file = scope.file_meant_by(written.path);
        let exists =
            file.as_ref().is_some_and(|(_, lines)| 0 < written.first && written.first.max(written.last) <= *lines);
        marked.extend([&text[done..written.span.end], if exists { "" } else { MARK }]);
        done = written.span.end;
        references.push(Reference {
            path: file.map_or(written.path.to_owned(), |(path, _)| path.to_string()),
            line: written.first,
            exists,
        });
    }
    (marked + &text[done..], references)
}

/// Passes on a reply word by word, unless it starts as a look-up.
struct Streamer<'s> {
    scope: &'s Scope<'s>,
    observer: &'s mut dyn Observer,
    /// Its reasoning may have no mark at its start, and so looks like an answer until it ends.
    waits: bool,
    /// What has been passed on of the present reply.
    passed: String,
}

impl Streamer<'_> {
    fn pass(&mut self, text: &str) {
        if let Some(fresh) = text.strip_prefix(&self.passed).filter(|fresh| !fresh.is_empty()) {
            self.observer.event(Event::Text(&checked(self.scope, fresh).0));
            self.passed += fresh;
        }
    }

    fn end_reply(&mut self) {
        if !std::mem::take(&mut self.passed).is_empty() {
            self.observer.event(Event::Text("\n"));
        }
    }
}

impl Observer for Streamer<'_> {
    fn event(&mut self, event: Event) {
        match event {
            Event::Tokens { text, .. } if !self.waits && !reply::after_thinking(text).trim().is_empty() => {
                let text = reply::after_thinking(text).trim_start();
                let mut lines = crate::syntax::lines::with_offsets(text);
                let is_held = |line: &str| {
                    if line.ends_with('\n') {
                        inquiry::look_up_in(line).is_some()
                    } else {
                        inquiry::may_become_a_look_up(line)
                    }
                };
                let held =
                    lines.find(|(at, line)| is_held(line) || (*at == 0 && line.starts_with(['<', '{', '[', '`'])));
                let end = held.map_or_else(|| text.rfind(char::is_whitespace).unwrap_or(0), |(at, _)| at);
                self.pass(text[..end].trim_end());
            }
            Event::Answered { .. } if !self.passed.is_empty() => {}
            Event::Activity(_) => {
                self.end_reply();
                self.observer.event(event);
            }
            other => self.observer.event(other),
        }
    }
}

pub fn ask(environment: Environment, task: &Task, options: &Options, observer: &mut dyn Observer) -> Result<Answer> {
    let prepared = Prepared::without_checks(scope_of(environment, task, observer)?, task, Released::default());
    let scope = &prepared.scope;
    if task.read.is_empty() && !scope.may_read_any() {
        return Err(Error::usage("no place is named, and the project lets nothing be read")
            .cure("Name files or folders, such as `.` for all of it, or put `read: true` in inlane.yaml."));
    }
    let model = environment.server.model(&environment.ladder(task, options)[0])?;
    let (mut record, mut streamer) =
        (Record::default(), Streamer { scope, observer, waits: model.habits.thinks_unasked, passed: String::new() });
    let mut asker = Asker::new(environment, &prepared, model, Purpose::Answer, &mut record, &mut streamer)?;
    // What the user has named is most likely what the question is about.
    let budgets = asker.fit().budgets;
    let code =
        scope.likeliest_code(&prepared.files, if scope.lists_code() { budgets.related } else { budgets.whole_files });
    code.sent.into_iter().for_each(|sent| asker.note_sent(sent));
    let said = Interview::new(&asker, inquiry::for_a_question()).say(
        &mut asker,
        "an answer",
        inquiry::question(&code.text, &scope.prompt),
    );
    if said.as_ref().is_ok_and(|text| !text.starts_with(&streamer.passed)) {
        streamer.end_reply();
    }
    said.iter().for_each(|text| streamer.pass(text));
    streamer.end_reply();
    let (answer, references) = checked(scope, &said?);
    Ok(Answer { answer, references, cost: record.into() })
}
