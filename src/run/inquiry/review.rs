//! `review`: findings on a git diff.

use serde::Serialize;

use super::interview::{Cost, Interview, scope_of};
use super::versions::{self, Against};
use crate::dialect::inquiry::{self, Written};
use crate::error::{Error, Result};
use crate::journal::record::Record;
use crate::run::asker::Asker;
use crate::run::fit::Purpose;
use crate::run::prepared::Prepared;
use crate::run::{Environment, Event, Observer, Options};
use crate::scope::{Released, Revision, Scope, Sent, Withheld};
use crate::task::Task;
use crate::tokens::Budget;
use crate::words;

#[derive(Serialize)]
pub struct Finding {
    pub path: String,
    pub line: usize,
    pub message: String,
    /// Whether the file has that line after the change.
    pub exists: bool,
}

#[derive(Default, Serialize)]
pub struct Report {
    pub findings: Vec<Finding>,
    pub reviewed: Vec<String>,
    /// What has changed too, and was not sent.
    pub withheld: Vec<Withheld>,
    #[serde(flatten)]
    pub cost: Cost,
}

impl Report {
    pub fn in_words(&self) -> String {
        let finding = |it: &Finding| {
            format!("{}:{}{}: {}", it.path, it.line, if it.exists { "" } else { " [no such line]" }, it.message)
        };
        let withheld = |it: &Withheld| {
            let part = it.definition.as_ref().map_or(String::new(), |name| format!("`{name}` in "));
            format!("not reviewed: {part}{} ({})", it.path, it.why)
        };
        let summary = match (&self.reviewed[..], &self.withheld[..]) {
            ([], []) => "There is no change to review. A new file counts once git knows it.".to_owned(),
            ([], _) => "Nothing was reviewed.".to_owned(),
            (files, _) => format!(
                "{} in {}",
                words::count(self.findings.len(), "finding"),
                words::count(files.len(), "changed file")
            ),
        };
        self.findings
            .iter()
            .map(finding)
            .chain(self.withheld.iter().map(withheld))
            .chain([summary])
            .collect::<Vec<_>>()
            .join("\n")
    }
}

pub fn review(
    environment: Environment,
    task: &Task,
    against: &Against,
    options: &Options,
    observer: &mut dyn Observer,
) -> Result<Report> {
    let mut scope = scope_of(environment, task, observer)?;
    let (pairs, unreadable) = versions::changed(environment.project, against)?;
    let (revisions, withheld) = scope.revisions(pairs, environment.cancel)?;
    let reviewed = revisions.iter().map(|it| it.path().to_string()).collect();
    let mut report = Report { reviewed, withheld: [withheld, unreadable].concat(), ..Report::default() };
    if revisions.is_empty() {
        return Ok(report);
    } else if !scope.may_read_any() {
        observer.event(Event::Note(
            "callers are looked for only in the changed files; `read` in inlane.yaml, or --read, shows others",
        ));
    }
    scope.also_read(&revisions);
    let (prepared, mut record) = (Prepared::without_checks(scope, task, Released::default()), Record::default());
    let model = environment.server.model(&environment.ladder(task, options)[0])?;
    let mut asker = Asker::new(environment, &prepared, model, Purpose::Answer, &mut record, observer)?;
    let room = asker.fit().budgets.bodies;
    let sections: Vec<(&Revision, Released)> =
        revisions.iter().flat_map(|it| it.sections(room).into_iter().map(move |text| (it, text))).collect();
    let mut budget = Budget(room.saturating_sub(sections.first().map_or(0, |(_, text)| text.tokens())));
    let fits = |_: &(_, _), (_, next): &(_, Released)| {
        let fits = budget.spend(next.tokens());
        if !fits {
            budget = Budget(room.saturating_sub(next.tokens()));
        }
        fits
    };
    for batch in sections.chunk_by(fits) {
        let reply = review_batch(&mut asker, batch)?;
        let found = inquiry::findings(&reply).into_iter().flatten();
        report.findings.extend(found.map(|(at, message)| finding(&prepared.scope, &revisions, &at, message)));
    }
    report.findings.sort_by(|a, b| (&a.path, a.line).cmp(&(&b.path, b.line)));
    Ok(Report { cost: record.into(), ..report })
}

/// A reply that is findings, or says that there are none.
fn review_batch(asker: &mut Asker, batch: &[(&Revision, Released)]) -> Result<String> {
    let (prepared, mut revisions) = (asker.prepared, batch.iter().map(|(revision, _)| *revision).collect::<Vec<_>>());
    revisions.dedup_by_key(|revision| revision.path());
    let sites: Vec<_> = revisions.iter().flat_map(|revision| revision.changed_sites()).collect();
    let callers = prepared.scope.callers_of(&prepared.files, &sites, asker.fit().budgets.suspects);
    let changed = batch.iter().map(|(it, text)| Sent {
        path: it.path().to_string(),
        form: "target".to_owned(),
        tokens: text.tokens(),
        why: "it has changed".to_owned(),
    });
    changed.chain(callers.sent).for_each(|sent| asker.note_sent(sent));
    let sections: Vec<Released> = batch.iter().map(|(_, text)| text.clone()).collect();
    let about = format!("a review of {}", words::listing(revisions.iter().map(|it| it.path().as_str()), 3));
    let mut interview = Interview::new(asker, inquiry::for_a_review());
    for message in
        [inquiry::review(&callers.text, &sections, &prepared.scope.prompt), Released::fixed(inquiry::FORM_OF_FINDINGS)]
    {
        let reply = interview.say(asker, &about, message)?;
        if inquiry::findings(&reply).is_some() {
            return Ok(reply);
        }
    }
    Err(Error::failed(format!(
        "the model's reply for {about} has no finding with a path and a line, nor says that there is none"
    ))
    .cure("Try a larger model."))
}

fn finding(scope: &Scope, revisions: &[Revision], at: &Written, message: String) -> Finding {
    let written = at.path.trim_start_matches("./");
    let changed = |is_it: &dyn Fn(&str) -> bool| revisions.iter().find(|it| is_it(it.path().as_str()));
    let changed = changed(&|path| path == written).or_else(|| changed(&|path| path.ends_with(&format!("/{written}"))));
    let file = changed.map(|it| (it.path().clone(), it.line_count())).or_else(|| scope.file_meant_by(written));
    let exists = file.as_ref().is_some_and(|(_, lines)| (1..=*lines).contains(&at.first));
    Finding { path: file.map_or(written.to_owned(), |(path, _)| path.to_string()), line: at.first, message, exists }
}
