//! Works through all that a check finds: a unit for each place, and a run of the check for each batch of them.

use std::collections::HashMap;

use super::crew::{Answer, Job, Tally, diff_of};
use super::findings::{Backlog, Group, Listing};
use super::on_disk::OnDisk;
use super::sifting::{Fate, Sifting};
use super::unit::{Focus, Unit};
use crate::error::{Error, Kind, Problem, Result};
use crate::journal::record::{Record, StepOutcome, StepRecord};
use crate::journal::{Change, Landed};
use crate::run::context::RunContext;
use crate::run::landing::{self, Landing};
use crate::run::prepared::{self, Prepared};
use crate::run::{Environment, Event, Observer, git, replay};
use crate::scope::{Right, Workspace};
use crate::syntax::Name;
use crate::task::{DEFAULT_ATTEMPTS, ProposedEntry, Task};
use crate::{console, limits, words};

const MOST_GROUPS_NAMED: usize = 10;
const MOST_LINES_OF_A_TRY: usize = 30;

/// What has become of the tries at one place.
#[derive(Default)]
struct Tries {
    spent: usize,
    /// For the model.
    setbacks: String,
    /// For the user.
    why: String,
    may_reveal: bool,
}

pub struct Clearing<'c, 'p> {
    pub environment: Environment<'p>,
    pub landing: Landing<'p>,
    pub job: Job<'c>,
    pub prepared: &'c mut Prepared<'p>,
    pub record: &'c mut Record,
    pub observer: &'c mut dyn Observer,
}

pub enum Cleared<'p> {
    /// Without a commit if it was a dry run.
    All(Workspace, Option<Landed<'p>>),
    /// The changes that have removed findings and added none, and why that is not all.
    Part(Workspace, Error),
}

struct Progress<'p> {
    backlog: Backlog<'p>,
    task: Task,
    files: Workspace,
    tries: HashMap<String, Tries>,
    /// The check has been seen to hold findings back until others are mended.
    hides_findings: bool,
    /// The last state with nothing that the first check had not found.
    sound: (Vec<Change>, Listing),
    total: usize,
    landed: Option<Landed<'p>>,
}

impl<'p> Clearing<'_, 'p> {
    pub fn clear(&mut self, backlog: Backlog<'p>) -> Cleared<'p> {
        let mut progress = Progress {
            task: self.job.task.clone(),
            files: self.prepared.files.clone(),
            tries: HashMap::new(),
            hides_findings: false,
            sound: (Vec::new(), backlog.listing.clone()),
            total: backlog.listing.count(),
            landed: None,
            backlog,
        };
        let error = loop {
            match self.round(&mut progress) {
                Ok(true) if progress.landed.is_none() && !self.job.options.dry_run => {}
                Ok(true) if progress.files.changed().next().is_some() => {
                    return Cleared::All(progress.files, progress.landed);
                }
                Ok(_) => break remainder(&progress),
                Err(error) => break error,
            }
        };
        let start = &self.prepared.files;
        Cleared::Part(
            replay::onto(&self.prepared.scope, start, &progress.sound.0).unwrap_or_else(|_| start.clone()),
            error,
        )
    }

    /// Asks for every group that has a try left, and keeps what helps. Says whether there was any.
    fn round(&mut self, progress: &mut Progress<'p>) -> Result<bool> {
        let ladder = self.environment.ladder(self.job.task, self.job.options);
        let each = self.job.task.attempts.unwrap_or(DEFAULT_ATTEMPTS) as usize;
        let allowed = if self.job.deadline.is_some() { limits::ATTEMPTS as usize } else { each * ladder.len() };
        let mut groups = progress.backlog.listing.groups.clone();
        groups.retain(|group| progress.tries.entry(group.title()).or_default().spent < allowed);
        self.widen(progress, &mut groups)?;
        if groups.is_empty() || self.job.deadline.is_some_and(|deadline| std::time::Instant::now() >= deadline) {
            return Ok(false);
        }
        self.record.attempts += 1;
        let (scope, cancel) = (&self.prepared.scope, self.environment.cancel);
        let texts: Vec<String> = groups
            .iter()
            .flat_map(|it| [console::condense(&it.output()), progress.tries[&it.title()].setbacks.clone()])
            .collect();
        let screened = scope.screen(&texts.iter().map(String::as_str).collect::<Vec<_>>(), cancel)?;
        let unit = |(group, texts): (&Group, &[_])| Unit {
            title: group.title(),
            key: format!("{}\n{:?}", group.title(), group.findings.iter().map(|it| &it.message).collect::<Vec<_>>()),
            weight: group.findings.len(),
            model: ladder[progress.tries[&group.title()].spent / each % ladder.len()].clone(),
            focus: Focus::Findings {
                write: group.write.clone(),
                read: group.read.clone(),
                output: Clone::clone(&texts[0]),
            },
            advice: Default::default(),
            setbacks: Clone::clone(&texts[1]),
        };
        let units: Vec<Unit> = groups.iter().zip(screened.chunks(2)).map(unit).collect();
        let left = progress.backlog.listing.count();
        progress.total = progress.total.max(left);
        let mut tally = Tally { left, total: progress.total, noun: "finding" };
        tally.tell(self.observer, &format!("asking for {}", words::count(units.len(), "place")));
        let (task, start) = (progress.task.clone(), progress.files.clone());
        let job = Job { task: &task, ..self.job };
        let run = &mut RunContext {
            environment: self.environment,
            prepared: self.prepared,
            observer: self.observer,
            record: self.record,
        };
        let answers = job.have_done(run, &start, &units, &mut tally)?;
        let (mut merged, mut batch) = (start.clone(), Vec::new());
        for (at, (unit, answer)) in units.iter().zip(&answers).enumerate() {
            let tries = progress.tries.entry(unit.title.clone()).or_default();
            match &answer.changes {
                Ok(changes) if changes.is_empty() => {
                    tries.fail("the model changed nothing", "A reply changed nothing.")
                }
                Ok(changes) => match replay::onto(&run.prepared.scope, &merged, changes) {
                    Ok(files) => (merged, batch) = (files, [batch, vec![at]].concat()),
                    // It is asked for again, on top of what it has met.
                    Err(_) if answer.was_kept || !batch.is_empty() => {}
                    Err(error) => tries.fail(error.cause(), ""),
                },
                Err(error) => {
                    // The unit has had its attempts, so the turn is the next model's.
                    tries.spent = if error.kind == Kind::Declined { allowed } else { (tries.spent / each + 1) * each };
                    error.cause().clone_into(&mut tries.why);
                }
            }
        }
        let fates = match job.options.dry_run {
            true => {
                progress.files = merged;
                batch.iter().map(|&at| (at, Fate::Kept)).collect()
            }
            false => {
                let candidates: Vec<_> = groups
                    .iter()
                    .map(|it| (it, progress.hides_findings || progress.tries[&it.title()].may_reveal))
                    .collect();
                let (now, triage) = (&mut progress.backlog.listing, &mut progress.backlog.triage);
                let mut bench = OnDisk {
                    run,
                    landing: &self.landing,
                    job,
                    triage,
                    answers: &answers,
                    kept: start,
                    last: merged,
                    first_batch: Some(&batch),
                    landed: None,
                };
                let mut sifting = Sifting { bench: &mut bench, now, candidates: &candidates, fates: Vec::new() };
                let (sifted, fates) = (sifting.sift(&batch), sifting.fates);
                (progress.files, progress.landed) = (bench.kept, bench.landed);
                if progress.backlog.listing.added_since(&progress.sound.1).is_empty() {
                    progress.sound = (landing::changes(&progress.files)?, progress.backlog.listing.clone());
                }
                sifted.map(|_| fates)?
            }
        };
        self.note_fates(progress, &groups, &units, answers, fates);
        Ok(true)
    }

    fn note_fates(
        &mut self,
        progress: &mut Progress,
        groups: &[Group],
        units: &[Unit],
        answers: Vec<Answer>,
        fates: Vec<(usize, Fate)>,
    ) {
        let has_revealed = !progress.backlog.listing.added_since(&progress.sound.1).is_empty();
        progress.hides_findings |= has_revealed;
        let mut fates: HashMap<usize, Fate> = fates.into_iter().collect();
        for (at, answer) in answers.into_iter().enumerate() {
            let (tries, fate) = (progress.tries.entry(groups[at].title()).or_default(), fates.remove(&at));
            let diff = || {
                let diff: String =
                    answer.changes.iter().flatten().map(|it| diff_of(self.environment.project, it, 0)).collect();
                let lines = diff.lines().filter(|line| {
                    line.starts_with(['+', '-']) && !line.starts_with("+++") && !line.starts_with("---")
                });
                lines.take(MOST_LINES_OF_A_TRY).collect::<Vec<_>>().join("\n")
            };
            match &fate {
                None => {}
                // Two places could take turns at breaking each other for ever.
                Some(Fate::Kept) => tries.spent += usize::from(has_revealed),
                Some(Fate::Useless) => {
                    tries.fail("its change removed no finding", &format!("This removed no finding:\n{}", diff()))
                }
                Some(Fate::Worse { added, may_reveal }) => {
                    let said =
                        console::condense(&added.iter().map(|it| it.output.as_str()).collect::<Vec<_>>().join("\n"));
                    let why = format!("its change added {}", words::count(added.len(), "finding"));
                    tries.fail(&why, &format!("With this:\n{}\nthe check also found:\n{said}", diff()));
                    tries.may_reveal = *may_reveal;
                }
            }
            let is_kept = matches!(fate, Some(Fate::Kept));
            if !is_kept {
                self.job.forget(&units[at]);
            }
            if !is_kept && fate.is_some() {
                self.observer.event(Event::Note(&format!("{} is taken back: {}", units[at].title, tries.why)));
            }
            let outcome = |step: &StepRecord| {
                if is_kept || step.outcome != StepOutcome::Changed { step.outcome } else { StepOutcome::TakenBack }
            };
            let attempt = self.record.attempts;
            self.record.steps.extend(answer.steps.into_iter().map(|step| StepRecord {
                outcome: outcome(&step),
                attempt,
                ..step
            }));
        }
    }

    /// Asks the user for what `groups` need beyond the grant. If that is refused, they are given up.
    fn widen(&mut self, progress: &mut Progress, groups: &mut Vec<Group>) -> Result<()> {
        let (files, by_path) = (&progress.files, progress.files.by_path());
        let lacking = |entry: &ProposedEntry| -> Option<ProposedEntry> {
            let path = self.environment.project.relative(&entry.path).ok();
            let Some(copy) = path.and_then(|path| by_path.get(&path)).map(|&file| &files[file]) else {
                return Some(entry.clone());
            };
            let is_closed = |name: &&String| {
                copy.code().find(&Name::parse(name, copy.code())).is_ok_and(|id| copy.right(id) == Right::Outlined)
            };
            let [functions, fallback] =
                [&entry.functions, &entry.fallback].map(|names| names.iter().filter(is_closed).cloned().collect());
            let more = ProposedEntry { functions, fallback, ..entry.clone() };
            Some(more).filter(|more| !copy.is_whole() && (entry.is_whole() || !more.is_whole()))
        };
        let needs: Vec<Vec<ProposedEntry>> =
            groups.iter().map(|group| group.write.iter().filter_map(lacking).collect()).collect();
        let mut more = Vec::new();
        needs.iter().flatten().for_each(|entry| entry.merge_into(&mut more));
        if more.is_empty() {
            return Ok(());
        } else if !self.observer.may_widen(&more.iter().map(ProposedEntry::describe).collect::<Vec<_>>())? {
            let mut needs = needs.iter();
            for group in groups.extract_if(.., |_| needs.next().is_some_and(|needs| !needs.is_empty())) {
                progress.tries.insert(
                    group.title(),
                    Tries { spent: usize::MAX, why: "it was not granted".to_owned(), ..Tries::default() },
                );
            }
            return Ok(());
        }
        let proposal = &mut progress.backlog.proposal;
        more.iter().for_each(|entry| entry.merge_into(&mut proposal.write));
        proposal.read_each_of(groups.iter().flat_map(|group| &group.read));
        proposal.keep_reading_of(self.environment.project);
        let Environment { project, cancel, .. } = self.environment;
        progress.task = Task::parse(&progress.task.name, &proposal.to_yaml())?;
        let wider = prepared::checked(project, cancel, &progress.task, &self.prepared.scope.around)?;
        let writable: Vec<_> = wider.scope.writable().cloned().collect();
        git::check_none_left_out(project, &writable)?;
        if self.job.options.commit {
            git::check_ready(project, &writable)?;
        }
        progress.files = replay::onto(&wider.scope, &wider.files, &landing::changes(&progress.files)?)?;
        *self.prepared = wider;
        self.record.task_text.clone_from(&progress.task.text);
        Ok(())
    }
}

impl Tries {
    fn fail(&mut self, why: &str, setback: &str) {
        self.spent += 1;
        why.clone_into(&mut self.why);
        self.setbacks = format!("{}\nTry {}: {setback}", self.setbacks, self.spent).trim().to_owned();
    }
}

fn remainder(progress: &Progress) -> Error {
    let (now, left) = (&progress.backlog.listing, progress.sound.1.count());
    let problem = |group: &Group| {
        let why = progress.tries.get(&group.title()).map(|tries| tries.why.as_str()).filter(|why| !why.is_empty());
        Problem::new(format!(
            "{} has {}: {}",
            group.title(),
            words::count(group.findings.len(), "finding"),
            why.unwrap_or("no try was left")
        ))
    };
    let mut problems = vec![Problem::new(format!(
        "the check still has {} of {}",
        left,
        words::count(progress.total.max(left), "finding")
    ))];
    problems.extend(now.groups.iter().take(MOST_GROUPS_NAMED).map(problem));
    if !now.out_of_reach.is_empty() {
        problems.push(Problem::new(format!(
            "no code that may change was found for {}",
            words::count(now.out_of_reach.len(), "finding")
        )));
    }
    Error::of(Kind::Verify, problems)
}
