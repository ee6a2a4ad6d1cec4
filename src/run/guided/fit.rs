//! The requests of a guided run, each within the window.

use crate::dialect::guided::{Extent, Menu, Offer, Requests, Start, questions};
use crate::dialect::overview;
use crate::intent::{self, Action, Ranking, Step};
use crate::model::Prompt;
use crate::reply;
use crate::run::fit::{ANSWER_TOKENS, FirstRequest, Fit};
use crate::run::prepared::Prepared;
use crate::scope::{Released, Workspace};

const LARGEST_EXCERPT: usize = 4000;

impl Fit {
    pub fn requests<'a>(
        &'a self,
        prepared: &'a Prepared,
        shared: &'a Released,
        files: &'a Workspace,
        earlier_files: &'a Workspace,
    ) -> Requests<'a> {
        Requests {
            shared,
            task: &prepared.scope.prompt,
            error: &prepared.error,
            last_change: &prepared.last_change,
            files,
            earlier_files,
            budgets: &self.budgets,
        }
    }

    /// The request for a step's code. It goes without the earlier edits if the window has no room for both.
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
        Requests { earlier_files: requests.files, ..*requests }.code(step.file, &step.place, extent, plan, remark)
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
            Extent::Changes if !self.thinks && !reply::may_hold_fences(files[step.file].code()) => Extent::Line,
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
            questions::plan(requests, &menu, &overview(files, &among, &ranking, &self.budgets), remark, self.is_small),
            menu,
        )
    }

    /// A menu with everything on it.
    pub fn full_offer(&self) -> Offer<'static> {
        Offer {
            renames_moves_and_removals: true,
            other_files: Some(self.budgets.other_files),
            nothing: false,
            is_small: self.is_small,
            is_done: &|_, _| false,
        }
    }

    /// The requests that are known before the model has answered.
    pub fn first_guided_requests(&self, prepared: &Prepared, shared: &Released) -> Vec<FirstRequest> {
        let (nothing, requests) =
            (Released::default(), &self.requests(prepared, shared, &prepared.files, &prepared.files));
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
                let prompt = if self.thinks { prompt.for_reasoning() } else { Prompt { begun, ..prompt } };
                FirstRequest { about: step.place.describe(copy), steps: vec![step], prompt, reply }
            });
        plan.map(|prompt| FirstRequest {
            about: "the plan".to_owned(),
            steps: Vec::new(),
            prompt,
            reply: ANSWER_TOKENS,
        })
        .into_iter()
        .chain(written)
        .collect()
    }
}
