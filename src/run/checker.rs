//! Puts an attempt's change to the checks, and weighs how it failed.

use super::asker::{Asker, Sampling};
use super::checks::baseline::Baseline;
use super::checks::verify::{self, Failure};
use super::checks::weakening;
use super::landing::{self, Landing, Verdict};
use super::retry::{Attempts, Setback};
use super::worker::Worker;
use super::{Options, report};
use crate::error::{Error, Kind, Problem, Result};
use crate::journal::Landed;
use crate::journal::record::{Record, Warning};
use crate::model::Prompt;
use crate::scope::{Released, Workspace};
use crate::task::DEFAULT_TEMPERATURE;
use crate::words;

pub struct Checker<'j> {
    landing: Landing<'j>,
    is_dry_run: bool,
    is_strict: bool,
    /// The changes of the present model that are not worth checking again.
    tried_diffs: Vec<String>,
    is_baseline_taken: bool,
    baseline: Option<Baseline>,
}

impl<'j> Checker<'j> {
    pub fn new(landing: Landing<'j>, options: &Options) -> Self {
        let (is_dry_run, is_strict) = (options.dry_run, options.strict);
        Self { landing, is_dry_run, is_strict, tried_diffs: Vec::new(), is_baseline_taken: false, baseline: None }
    }

    /// A model that leaves the files as it found them has done nothing, even if they hold an earlier run's change.
    pub fn start_with(&mut self, files: &Workspace) {
        self.tried_diffs = vec![report::diff_of(files)];
    }

    /// The commit, unless it is a dry run, or else the setback.
    pub fn check(
        &mut self,
        worker: &mut dyn Worker,
        attempts: &mut Attempts,
    ) -> Result<Result<Option<Landed<'j>>, Setback>> {
        let (has_rejections, tips) =
            (worker.has_rejections(), self.landing.task.tips.then(|| worker.request_for_tips()));
        let (asker, files) = worker.parts();
        let diff = report::diff_of(files);
        if self.landing.task.keeps_checks
            && let Some(setback) = weakened(asker, files)?
        {
            return Ok(Err(setback));
        }
        let failure = if diff.is_empty() || self.tried_diffs.contains(&diff) {
            if has_rejections {
                return Err(Error::new(Kind::Declined, "no change was accepted, so nothing was written"));
            }
            let is_repeated = self.tried_diffs[1..].contains(&diff);
            let what = if is_repeated { "repeats code that failed its check" } else { "changes nothing" };
            asker.refuse(format!("the reply {what}"));
            None
        } else if self.is_strict
            && let Err(error) = refuse_warnings(asker.record)
        {
            return Err(error);
        } else if self.is_dry_run {
            landing::admitted(files)?;
            return Ok(Ok(None));
        } else {
            match self.commit_and_verify(asker, files, tips)? {
                Verdict::Kept(landed) => return Ok(Ok(Some(landed))),
                Verdict::TakenBack(failure) => Some(failure),
            }
        };
        if let Some(failure) = &failure {
            asker.refuse(failure.error.cause().to_owned());
            self.tried_diffs.push(diff);
            // A fresh start may leave no change to show at the end.
            report::describe_changes(asker.record, files, &asker.prepared.scope, false);
            self.landing.keep_unwritten(asker.record, files);
        }
        let is_worth_it = attempts.allows_retries() && !failure.as_ref().is_some_and(|failure| failure.timed_out);
        if is_worth_it && !self.is_dry_run && !std::mem::replace(&mut self.is_baseline_taken, true) {
            self.baseline = Baseline::take(&mut asker.context(), files, &self.landing.journal.state)?;
        }
        if let (Some(baseline), Some(now)) = (&self.baseline, &failure)
            && let Some(error) = baseline.explains(now, &asker.context(), files)
        {
            return Err(error);
        }
        Ok(Err(match (&self.baseline, failure) {
            (Some(baseline), Some(failure)) if baseline.is_unrelated => {
                Setback::CheckFailed(set_apart(asker, baseline, failure))
            }
            (baseline, failure) => {
                // A run that goes on from another's attempt does not start from the files on disk.
                let starts_there = |baseline: &&Baseline| !baseline.is_unrelated && self.tried_diffs[0].is_empty();
                baseline.iter().filter(starts_there).for_each(|baseline| attempts.start_from(&baseline.failure));
                failure.map_or(Setback::NothingNew, Setback::CheckFailed)
            }
        }))
    }

    fn commit_and_verify(&self, asker: &mut Asker, files: &mut Workspace, tips: Option<Prompt>) -> Result<Verdict<'j>> {
        let pending = self.landing.commit(&mut asker.context(), files)?;
        let checked = match verify::run(&mut asker.context(), files, &self.landing.journal.state) {
            // Asked for now, while an interruption can still take the change back.
            Ok(None) if let Some(prompt) = tips => self.ask_for_tips(asker, prompt).map(|()| None),
            checked => checked,
        };
        self.landing.settle(&mut asker.context(), pending, checked)
    }

    fn ask_for_tips(&self, asker: &mut Asker, prompt: Prompt) -> Result<()> {
        let temperature = self.landing.task.temperature.unwrap_or(DEFAULT_TEMPERATURE);
        let sampling = Sampling { attempt: 1, temperature, likely_reply: 40, ..Sampling::default() };
        match asker.ask("tips", prompt, sampling, &mut |_| false) {
            Ok(completion) => asker.record.tips = report::tips(&completion),
            Err(error) if error.kind == Kind::Interrupted => return Err(error),
            Err(error) => asker.note(format!("there are no tips, because {}", error.cause())),
        }
        Ok(())
    }
}

/// For `--strict`.
pub fn refuse_warnings(record: &Record) -> Result<()> {
    if record.warnings.is_empty() {
        return Ok(());
    }
    let problem = |it: &Warning| Problem::new(format!("with --strict, this fails the run: {}", it.message));
    let error = Error { problems: record.warnings.iter().map(problem).collect(), ..Error::failed("") };
    Err(error.cure("If the change is right, `inlane apply` writes it."))
}

pub fn weakened(asker: &mut Asker, files: &Workspace) -> Result<Option<Setback>> {
    let how = weakening::of(files).join(", and ");
    if how.is_empty() {
        return Ok(None);
    }
    let cause = format!("the edit weakens the check: it {how}");
    asker.refuse(cause.clone());
    let error = Error::new(Kind::Verify, cause)
        .cure("No edit was kept. If that is the right change, add --allow-tests to `fix`, or drop `keep_checks`.");
    let wording = "Your last change was taken back, because it {}. Mend the cause, and leave the checks as they are.";
    let remark = Released::fill(wording, &[&asker.prepared.scope.release_remark(&how, asker.environment.cancel)?]);
    Ok(Some(Setback::Weakened(error, remark)))
}

/// Tells the user and the model which failures are not the edit's.
fn set_apart(asker: &mut Asker, baseline: &Baseline, mut failure: Failure) -> Failure {
    let old = failure.failures.names.intersection(&baseline.failure.failures.names);
    let old: Vec<Released> = old.filter_map(|name| failure.shown.part(name)).collect();
    if !old.is_empty() {
        asker.note(format!(
            "the check fails without the edit too: {}",
            words::listing(old.iter().map(Released::as_str), 5)
        ));
        let wording = "{}\nThese failed before the change, so leave them: {}";
        failure.shown = Released::fill(wording, &[&failure.shown, &Released::join(&old, "; ")]);
    }
    failure
}
