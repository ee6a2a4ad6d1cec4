//! Has the model pick steps, and settles what a pick leaves open: a new name, a destination, a confirmation.

use crate::dialect::guided::{Menu, Offer, Pick, questions};
use crate::dialect::{likely_reply, overview};
use crate::error::{Kind, Result};
use crate::intent::{Action, Ranking, Step, is_one_piece};
use crate::journal::record::Record;
use crate::project::RelPath;
use crate::run::asker::Asker;
use crate::run::fit::Purpose;
use crate::run::prepared::{self, Prepared};
use crate::run::{Environment, Observer, Options};
use crate::scope::fill;
use crate::scope::{Expected, FileId, Place, Released, Workspace};
use crate::task::Task;
use crate::words;

/// Retyping more than this is confirmed first, since it takes minutes.
const COSTLY_TOKENS: usize = 2500;
const MOST_DESTINATIONS: usize = 40;

pub struct Planner<'p, 'a> {
    pub asker: &'p mut Asker<'a>,
    pub files: &'p mut Workspace,
    pub earlier_files: &'p Workspace,
    pub attempt: u32,
}

/// The steps that a task would start with, planned from names alone. Nothing is recorded or written.
pub fn plan_only(
    environment: Environment,
    task: &Task,
    options: &Options,
    observer: &mut dyn Observer,
) -> Result<(Workspace, Vec<Step>)> {
    let prepared: Prepared = prepared::checked(environment.project, environment.cancel, task, &Expected::default())?;
    let (mut files, mut steps) = (prepared.files.clone(), prepared.stated.steps.clone());
    // A run would retype a short file, but a task should grant no more of it than it must.
    steps.retain(|step| !matches!(step.place, Place::File));
    if prepared.stated.needs_a_plan || steps.is_empty() {
        let (model, mut record) = (environment.server.model(&environment.ladder(task, options)[0])?, Record::default());
        let mut asker = Asker::new(environment, &prepared, model, Purpose::Draft, &mut record, observer)?;
        let offer = asker.fit().full_offer();
        let mut planner = Planner { asker: &mut asker, files: &mut files, earlier_files: &prepared.files, attempt: 1 };
        steps.extend(planner.plan(&Released::default(), offer)?);
    }
    for step in steps.iter().filter(|step| step.action != Action::Write) {
        let copy = files[step.file].clone();
        let name = step.place.definition_in(copy.code()).map(|id| copy.code().definitions[id].name());
        files.open_holding(&prepared.scope, name.as_slice());
    }
    Ok((files, steps))
}

impl Planner<'_, '_> {
    /// One question over all the open files.
    pub fn plan(&mut self, remark: &Released, offer: Offer) -> Result<Vec<Step>> {
        let requests = self.asker.requests(self.files, self.earlier_files);
        let (prompt, menu) = self.asker.fit().plan_request(self.asker.prepared, &requests, remark, offer);
        self.steps_from("the plan", prompt, &menu)
    }

    /// One question about a file that the plan passed over, or that the model asked to see.
    pub fn plan_file(&mut self, file: FileId) -> Result<Vec<Step>> {
        let (fit, prepared) = (self.asker.fit(), self.asker.prepared);
        if fit.is_small && is_one_piece(&self.files[file]) {
            return Ok(vec![Step::write(file, Place::File, crate::intent::Origin::Check)]);
        }
        let ranking = Ranking::new(self.files, &[file], &prepared.words());
        let offer = Offer { nothing: true, other_files: None, ..fit.full_offer() };
        let menu = Menu::new(&prepared.scope, self.files, &[file], &ranking, offer);
        let shown = overview(self.files, &[file], &ranking, &fit.budgets);
        let prompt = questions::plan_file(
            &self.asker.requests(self.files, self.earlier_files),
            &menu,
            &shown,
            file,
            fit.is_small,
        );
        self.steps_from(&format!("the plan for {}", self.files[file].path()), prompt, &menu)
    }

    fn steps_from(&mut self, about: &str, prompt: crate::model::Prompt, menu: &Menu) -> Result<Vec<Step>> {
        if menu.obvious.is_some() || !menu.has_steps() {
            return Ok(menu.obvious.iter().cloned().collect());
        }
        let chosen = self.asker.choose(about, prompt, self.attempt)?;
        let picks = if self.asker.fit().is_small { menu.supported_picks(&chosen) } else { menu.picks(&chosen) };
        let (mut steps, mut further): (Vec<Step>, Vec<RelPath>) = Default::default();
        for pick in picks {
            match pick {
                Pick::Step(step) => steps.extend(self.completed(step)?),
                Pick::File(path) => further.push(path),
                Pick::EveryFile if self.confirmed(&[Released::fixed("change every file")])?[0] => {
                    further = self.asker.prepared.scope.writable().cloned().collect();
                }
                Pick::EveryFile | Pick::Nothing => {}
            }
        }
        if self.asker.fit().is_small {
            steps = without_nameless_renames(steps);
        }
        steps = self.without_unconfirmed(steps)?;
        for path in further {
            self.asker.environment.cancel.check()?;
            if let Some(file) =
                self.files.open(&self.asker.prepared.scope, &path).filter(|&file| self.files[file].is_whole())
            {
                steps.extend(self.plan_file(file)?);
            }
        }
        Ok(steps)
    }

    /// The step with its new name or its destination. `None` for a move that has nowhere to go.
    pub fn completed(&mut self, step: Step) -> Result<Option<Step>> {
        let about = step.place.describe(&self.files[step.file]);
        let action = match step.action {
            Action::Rename(None) => {
                let prompt = questions::new_name(&self.asker.requests(self.files, self.earlier_files), &step);
                let names = prompt.choices[..prompt.choices.len() - 1].to_vec();
                Action::Rename(
                    names
                        .get(self.asker.choose(&format!("the new name of {about}"), prompt, self.attempt)?[0])
                        .cloned(),
                )
            }
            Action::Move(None) => match self.destination(&step, &about)? {
                None => return Ok(None),
                file => Action::Move(file),
            },
            _ => return Ok(Some(step)),
        };
        Ok(Some(Step { action, ..step }))
    }

    fn destination(&mut self, step: &Step, about: &str) -> Result<Option<FileId>> {
        let (scope, source) = (&self.asker.prepared.scope, &self.files[step.file]);
        let family =
            |path: &RelPath| crate::syntax::Language::candidates(path, "").next().map(|language| language.family);
        let open = self.files.iter().filter(|copy| copy.is_whole() || !copy.new_names().is_empty());
        let all = open.map(|copy| (copy.path(), copy.source().label())).chain(self.files.unopened(scope));
        let others = all.filter(|(path, _)| *path != source.path() && family(path) == family(source.path()));
        let mut paths: Vec<(RelPath, Released)> = others.map(|(path, label)| (path.clone(), label)).collect();
        let prompt = scope.prompt.as_str();
        paths.sort_by_key(|(path, _)| {
            [path.as_str(), path.file_name(), path.stem()].map(|name| !words::mentions(prompt, name))
        });
        paths.truncate(MOST_DESTINATIONS);
        // A move is confirmed in any case, so a file that the prompt spells out needs no question of its own.
        let is_named = |at: usize| paths.get(at).is_some_and(|(path, _)| words::mentions(prompt, path.file_name()));
        let chosen = match paths.len() {
            0 => return Ok(None),
            1 => 0,
            _ if is_named(0) && !is_named(1) => 0,
            _ => {
                let labels = paths.iter().map(|(_, label)| label.clone()).collect();
                let prompt = questions::destination(&self.asker.requests(self.files, self.earlier_files), step, labels);
                self.asker.choose(&format!("where {about} moves"), prompt, self.attempt)?[0]
            }
        };
        Ok(self.files.open(scope, &paths[chosen].0))
    }

    /// A step that takes code away, or costs minutes, is put to the model once more by itself. If it is not confirmed,
    /// its place is only edited.
    fn without_unconfirmed(&mut self, steps: Vec<Step>) -> Result<Vec<Step>> {
        let is_costly = |step: &Step| {
            let has_pieces = !crate::intent::in_pieces(step, self.files).is_empty();
            has_pieces && steps.len() > 1 && likely_reply(&self.files[step.file], &step.place) > COSTLY_TOKENS
        };
        let is_grave = |step: &Step| match step.action {
            Action::Write => is_costly(step),
            Action::Rename(ref name) => name.is_some(),
            Action::Remove | Action::Move(_) => true,
        };
        let grave: Vec<bool> = steps.iter().map(is_grave).collect();
        let action = |step: &Step| match step.action {
            Action::Write => fill("{}, all of it and not only the other parts named", &[&step.text(self.files)]),
            _ => step.text(self.files),
        };
        let actions: Vec<Released> =
            steps.iter().zip(&grave).filter(|(_, is_grave)| **is_grave).map(|(step, _)| action(step)).collect();
        let mut answers = self.confirmed(&actions)?.into_iter();
        let settle = |(step, is_grave): (Step, bool)| match step.action {
            _ if !is_grave || answers.next() == Some(true) => Some(step),
            Action::Write => None,
            _ if matches!(step.place, Place::Import(_)) => None,
            _ => Some(Step { action: Action::Write, ..step }),
        };
        Ok(steps.into_iter().zip(grave).filter_map(settle).collect())
    }

    fn confirmed(&mut self, actions: &[Released]) -> Result<Vec<bool>> {
        confirmed(self.asker, self.files, self.earlier_files, actions, self.attempt)
    }
}

/// A small model picks `rename` for whatever the prompt names, and then finds no new name. So the place is only edited.
/// Beside an addition it is left alone, since the prompt likely names it as something that the new code uses.
fn without_nameless_renames(mut steps: Vec<Step>) -> Vec<Step> {
    let adds = steps.iter().any(|step| matches!(step.place, Place::New(_)));
    steps.retain(|step| !(adds && step.action == Action::Rename(None)));
    steps.iter_mut().filter(|step| step.action == Action::Rename(None)).for_each(|step| step.action = Action::Write);
    steps
}

/// For each action, whether the model says that the task asks for it. Nothing after a "none" counts.
pub fn confirmed(
    asker: &mut Asker,
    files: &Workspace,
    earlier_files: &Workspace,
    actions: &[Released],
    attempt: u32,
) -> Result<Vec<bool>> {
    if actions.is_empty() {
        return Ok(Vec::new());
    }
    let prompt = questions::confirm(&asker.requests(files, earlier_files), actions);
    let mut chosen = match asker.choose("what the task asks for", prompt, attempt) {
        Err(error) if error.kind == Kind::Failed => {
            asker.note("the model's answer on what the task asks for could not be read, and counts as no".to_owned());
            Vec::new()
        }
        chosen => chosen?,
    };
    chosen.truncate(chosen.iter().position(|&index| index == 0).unwrap_or(chosen.len()));
    Ok(actions.iter().map(|action| chosen.iter().any(|&index| actions[index - 1] == *action)).collect())
}
