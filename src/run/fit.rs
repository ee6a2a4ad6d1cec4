//! How a task fits a model: how much it plans, what it is shown, the window, and the room that is left for sweeps.

use super::prepared::Prepared;
use crate::budgets::Budgets;
use crate::error::{Error, Result};
use crate::intent::{self, Action, Menu, Offer, Ranking, Step, questions};
use crate::model::{Model, Prompt, Setting, Thinking, window};
use crate::project::Planning;
use crate::reply;
use crate::request::{Extent, Requests, Start, likely_reply};
use crate::scope::{Context, FileId, Released, Workspace};

/// Room that a run keeps for what later requests add: earlier edits, a remark, a check's output.
const LATER_TOKENS: usize = 400;
const CHECK_OUTPUT_TOKENS: usize = 1200;
const LARGEST_EXCERPT: usize = 4000;
pub const THINKING_TOKENS: usize = 4096;
pub const ANSWER_TOKENS: usize = 100;
/// A model with fewer parameters plans no better than the ranking does.
const SMALL_MODEL: u64 = 2_500_000_000;
/// One with fewer pads its plans, and does not keep to the marks around old and new lines.
const LED_MODEL: u64 = 3_500_000_000;

/// `free` or `guided`, and what decided it.
pub fn planning_for(model: &Model, setting: Planning) -> Setting<&'static str> {
    let (value, origin) = match (setting, model.parameters) {
        (Planning::Free, _) => ("free", "`planning`"),
        (Planning::Guided, _) => ("guided", "`planning`"),
        (Planning::Auto, Some(parameters)) if parameters < SMALL_MODEL => ("guided", "the model's size"),
        (Planning::Auto, Some(_)) => ("free", "the model's size"),
        (Planning::Auto, None) => ("free", "the default"),
    };
    Setting { value, origin }
}

pub struct Fit {
    pub planning: Setting<&'static str>,
    /// Whether the model is led in small questions: about each place that it picks, and from a line to its new version.
    pub is_led: bool,
    /// Whether the task has the model think about all its code.
    thinks: bool,
    pub budgets: Budgets,
    /// What every request shows of the writable code. Empty where the model does not plan, or is guided.
    pub overview: Released,
    /// The stated steps, in pieces where a place is too large for the window.
    pub steps: Vec<Step>,
    pub window: usize,
    pub largest_window: usize,
    largest_request: usize,
    pub sweep_room: usize,
}

impl Fit {
    /// With `sees_code` off, the model plans from names alone.
    pub fn new(prepared: &Prepared, model: &Model, cap: Option<u64>, sees_code: bool) -> Result<Self> {
        let (scope, files, largest) = (&prepared.scope, &prepared.files, window::largest(model, cap));
        let planning = planning_for(model, prepared.planning);
        let is_led = match prepared.planning {
            Planning::Auto => model.parameters.is_some_and(|parameters| parameters < LED_MODEL),
            chosen => chosen == Planning::Guided,
        };
        let budgets = Budgets::new(largest.saturating_sub(scope.listed_tokens()), model.habits.reading_speed, is_led);
        let mut budgets = match planning.value {
            "guided" => budgets.without_code(budgets.names / 8),
            _ if sees_code => budgets,
            _ => budgets.without_code(budgets.names),
        };
        if !sees_code {
            budgets.declarations = 0;
        }
        let (overview, steps) = Default::default();
        let mut fit = Self {
            planning,
            is_led,
            thinks: prepared.thinks == Some(true) && model.thinking != Thinking::Never,
            budgets,
            overview,
            steps,
            window: largest,
            largest_window: largest,
            largest_request: 0,
            sweep_room: 0,
        };
        let among: Vec<FileId> = files.ids().collect();
        let ranking = prepared.stated.leaves_a_choice.then(|| Ranking::new(files, &among, &prepared.words()));
        if let Some(ranking) = &ranking
            && !fit.is_guided()
        {
            fit.overview = intent::overview(files, &among, ranking, &budgets);
        }
        fit.steps = prepared.stated.steps.iter().flat_map(|step| fit.fitted(prepared, files, step)).collect();
        let nothing = Released::default();
        let requests = fit.requests(prepared, &nothing, files, files);
        let asked =
            fit.first_requests(prepared, &requests).into_iter().map(|(_, prompt, reply)| prompt.tokens() + reply);
        fit.largest_request = asked.max().unwrap_or(0);
        if fit.largest_request > largest {
            return Err(too_large(fit.largest_request, largest));
        }
        // A larger window later would mean loading the model again, and reading everything again.
        let likeliest = ranking.iter().flat_map(|ranking| &ranking.places).filter(|it| it.is_leaf).take(3);
        let largest_step = likeliest.map(|it| 2 * likely_reply(&files[it.file], &it.place)).max().unwrap_or(0);
        let picks_among_files = ranking.is_some() && scope.may_read_several();
        let for_steps = largest_step + if picks_among_files { budgets.declarations_of_a_step } else { 0 };
        let for_checks = if prepared.checks.is_empty() { 0 } else { CHECK_OUTPUT_TOKENS };
        let for_thinking = fit.thinking_room(model.will_think(fit.thinks));
        let essential =
            scope.listed_tokens() + fit.largest_request + for_steps + LATER_TOKENS + for_checks + for_thinking;
        let sweep_room = budgets.declarations.min(largest.saturating_sub(essential));
        let context = scope.context(|| prepared.sight(), largest - fit.largest_request, sweep_room)?;
        let window =
            window::choose(model, essential + context.text.tokens().saturating_sub(scope.listed_tokens()), cap);
        Ok(Self { window, sweep_room, ..fit })
    }

    pub fn thinking_room(&self, will_think: bool) -> usize {
        if will_think { THINKING_TOKENS.min(self.largest_window / 2) } else { 0 }
    }

    pub fn is_guided(&self) -> bool {
        self.planning.value == "guided"
    }

    pub fn context(&self, prepared: &Prepared) -> Result<Context> {
        prepared.scope.context(|| prepared.sight(), self.largest_window - self.largest_request, self.sweep_room)
    }

    pub fn requests<'a>(
        &'a self,
        prepared: &'a Prepared,
        shared: &'a Released,
        files: &'a Workspace,
        earlier_files: &'a Workspace,
    ) -> Requests<'a> {
        Requests {
            shared,
            overview: &self.overview,
            task: &prepared.scope.prompt,
            error: &prepared.error,
            last_change: &prepared.last_change,
            files,
            earlier_files,
            shows_suspects: !self.is_led,
            budgets: &self.budgets,
            declarations: None,
        }
    }

    /// The request for a step's code. It goes without the overview if the window has no room for both.
    pub fn code_request(
        &self,
        requests: &Requests,
        step: &Step,
        extent: Extent,
        plan: &Released,
        remark: &Released,
    ) -> Prompt {
        let prompt = requests.code(step.file, &step.place, extent, plan, remark);
        if prompt.tokens() + extent.likely_reply(&requests.files[step.file], &step.place) <= self.largest_window {
            return prompt;
        }
        Requests {
            overview: &Released::default(),
            earlier_files: requests.files,
            shows_suspects: false,
            declarations: None,
            ..*requests
        }
        .code(step.file, &step.place, extent, plan, remark)
    }

    pub fn has_room_for(&self, prepared: &Prepared, files: &Workspace, step: &Step, extent: Extent) -> bool {
        let nothing = Released::default();
        let prompt =
            self.code_request(&self.requests(prepared, &nothing, files, files), step, extent, &nothing, &nothing);
        prompt.tokens() + extent.likely_reply(&files[step.file], &step.place) + prepared.scope.listed_tokens()
            <= self.largest_window
    }

    /// The least that the model can be asked to write for the step, with as much in view as fits.
    pub fn narrowest(&self, prepared: &Prepared, files: &Workspace, step: &Step) -> Extent {
        match Extent::narrowest(&files[step.file], &step.place) {
            Extent::Changes if !self.has_room_for(prepared, files, step, Extent::Changes) => Extent::Excerpt(
                self.largest_window.saturating_sub(prepared.scope.listed_tokens()).min(LARGEST_EXCERPT * 2) / 2,
            ),
            Extent::Changes if self.is_led && !self.thinks && !reply::may_hold_fences(files[step.file].code()) => {
                Extent::Line
            }
            extent => extent,
        }
    }

    /// The step, or its pieces if it is too large to write at once.
    pub fn fitted(&self, prepared: &Prepared, files: &Workspace, step: &Step) -> Vec<Step> {
        let is_too_large = step.action == Action::Write
            && !self.has_room_for(prepared, files, step, Extent::narrowest(&files[step.file], &step.place));
        let pieces = if is_too_large { intent::in_pieces(step, files) } else { Vec::new() };
        if pieces.is_empty() { vec![step.clone()] } else { pieces }
    }

    /// What a question about the files must show beside the overview.
    pub fn unseen(&self, prepared: &Prepared, files: &Workspace, among: &[FileId], ranking: &Ranking) -> Released {
        let is_seen =
            !self.overview.is_empty() && among.iter().all(|file| prepared.files.ids().any(|first| first == *file));
        if is_seen { Released::default() } else { intent::overview(files, among, ranking, &self.budgets) }
    }

    /// The planning question over all open files, and the menu that its answer picks from.
    pub fn plan_request(
        &self,
        prepared: &Prepared,
        requests: &Requests,
        remark: &Released,
        offer: Offer,
    ) -> (Prompt, Menu) {
        let (files, among) = (requests.files, requests.files.ids().collect::<Vec<_>>());
        let ranking = Ranking::new(files, &among, &format!("{}\n{}", prepared.words(), remark.as_str()));
        let menu = Menu::new(&prepared.scope, files, &among, &ranking, offer);
        (
            questions::plan(requests, &menu, &self.unseen(prepared, files, &among, &ranking), remark, self.is_guided()),
            menu,
        )
    }

    /// A menu with everything on it.
    pub fn full_offer(&self) -> Offer<'static> {
        Offer {
            renames_moves_and_removals: true,
            other_files: Some(self.budgets.other_files),
            nothing: false,
            is_guided: self.is_guided(),
            is_done: &|_, _| false,
        }
    }

    /// The requests that are known before the model has answered, each with its step and the size of its reply.
    pub fn first_requests(&self, prepared: &Prepared, requests: &Requests) -> Vec<(Option<Step>, Prompt, usize)> {
        let nothing = Released::default();
        let asked =
            prepared.stated.needs_a_plan.then(|| self.plan_request(prepared, requests, &nothing, self.full_offer()));
        let (plan, obvious) =
            asked.map_or((None, None), |(prompt, menu)| (menu.obvious.is_none().then_some(prompt), menu.obvious));
        let written =
            self.steps.iter().cloned().chain(obvious).filter(|step| step.action == Action::Write).map(|step| {
                let (copy, extent) = (&requests.files[step.file], self.narrowest(prepared, requests.files, &step));
                let prompt = self.code_request(requests, &step, extent, &nothing, &nothing);
                let (begun, reply) =
                    (Start::Fence.text(copy, &step.place, extent), extent.likely_reply(copy, &step.place));
                (Some(step), if self.thinks { prompt.for_reasoning() } else { Prompt { begun, ..prompt } }, reply)
            });
        plan.map(|prompt| (None, prompt, ANSWER_TOKENS)).into_iter().chain(written).collect()
    }
}

fn too_large(needed: usize, window: usize) -> Error {
    Error::usage(format!("a place and its reply need about {needed} tokens, and the window holds {window}"))
        .cure("Grant a smaller piece with `func`, or use a larger window (--max-window) or model.")
}
