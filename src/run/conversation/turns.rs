//! The state of a conversation, and one turn of it: a message, and the model's reply.

use std::collections::HashSet;

use regex::Regex;

use crate::dialect::conversation::Transcript;
use crate::error::Result;
use crate::journal::State;
use crate::journal::record::StepRecord;
use crate::model::{Completion, End, Prompt, Thinking};
use crate::reply;
use crate::run::asker::{Asker, Sampling};
use crate::run::fit::ANSWER_TOKENS;
use crate::run::report;
use crate::run::worker::WorkOptions;
use crate::scope::{Denial, FileId, Place, Released, Sent, Workspace, fill};
use crate::splice::Refusal;

/// How often the first message is halved when the server finds it too long.
const MOST_HALVINGS: usize = 3;
/// Of a reply that was cut off or looped, only this much stays in the conversation.
const KEPT_OF_A_RUNAWAY: usize = 1500;

/// What one reply's landing depends on from the one before.
#[derive(Default)]
pub struct Try {
    pub attempt: u32,
    pub is_last: bool,
    /// The checks have failed, so they are the judge of what is left.
    pub is_repair: bool,
    pub refusal: Option<Refusal>,
}

pub struct Conversation<'a> {
    pub(super) asker: Asker<'a>,
    pub(super) options: WorkOptions<'a>,
    /// Where its messages are kept for `again`, if they are.
    pub(super) state: Option<&'a State>,
    pub(super) files: Workspace,
    /// What a change that weakens the check is taken back to, and the attempt that left the files so.
    pub(super) best: (Workspace, u32),
    pub(super) transcript: Transcript,
    pub(super) has_begun: bool,
    pub(super) steps: Vec<StepRecord>,
    pub(super) look_ups: usize,
    /// The replies that have landed, and their hunks.
    pub(super) landed_replies: HashSet<String>,
    pub(super) landed_hunks: HashSet<(FileId, String)>,
    /// The files that stand as the model has given them in full. inlane takes no import out of those.
    pub(super) retyped: HashSet<FileId>,
    /// The loose ends and dropped parts that the model has heard of.
    pub(super) told: HashSet<String>,
    /// The new files that the last reply which landed had code for, and that could not be made.
    pub(super) denied_files: Vec<(String, Denial)>,
    /// The file that the last refusal was about.
    pub(super) refused_in: Option<Released>,
    /// The texts that the model has searched for, and may have the task done at each match of.
    pub(super) offered: Vec<(String, Regex)>,
    pub(super) has_shown_plan: bool,
    /// The places that the model has said must still change, once it has been asked.
    pub(super) owed: Option<Vec<Released>>,
}

impl<'a> Conversation<'a> {
    pub fn new(asker: Asker<'a>, options: WorkOptions<'a>, state: Option<&'a State>) -> Self {
        let (files, transcript) =
            (asker.prepared.files.clone(), Transcript::new(&asker.shared().text, asker.fit().thinks));
        let (steps, look_ups, landed_replies, landed_hunks, retyped, told) = Default::default();
        Self {
            best: (files.clone(), 0),
            has_begun: false,
            denied_files: Vec::new(),
            refused_in: None,
            has_shown_plan: false,
            owed: None,
            asker,
            options,
            state,
            offered: Vec::new(),
            files,
            transcript,
            steps,
            look_ups,
            landed_replies,
            landed_hunks,
            retyped,
            told,
        }
    }

    /// Goes on from the conversation of the run that this one follows up on, if all of that may still be sent.
    pub(super) fn resume(&mut self) -> Result<()> {
        let (prepared, cancel) = (self.asker.prepared, self.asker.environment.cancel);
        let kept = prepared.follow_up.as_ref().and_then(|follow_up| self.state?.conversation(follow_up.earlier.id));
        if let Some(kept) = kept.filter(|kept| kept.fingerprint == prepared.scope.fingerprint())
            && let Some(messages) = prepared.scope.release_unchanged(&kept.messages, cancel)?
            && let Some(transcript) = Transcript::resumed(messages, self.asker.fit().thinks)
        {
            self.transcript = transcript;
        }
        Ok(())
    }

    /// The first message sets the task, with `news` after it.
    fn opening(&mut self, news: &Released) -> (String, Released) {
        let opening = self.asker.fit().opening(self.asker.prepared, self.asker.shared(), &self.files);
        let (about, message) = (opening.about(), opening.message(&self.transcript, news));
        let mut seen = self.transcript.clone();
        seen.count_as_seen(&message);
        for step in &self.asker.prepared.stated.steps {
            let copy = &self.files[step.file];
            self.asker.note_sent(Sent::target(copy, &step.place));
            if !seen.has_seen(&step.place.shown(copy)) {
                self.asker.note(format!(
                    "{} does not fit the window, so the model has to look up the rest",
                    step.place.describe(copy)
                ));
            }
        }
        for copy in self.files.iter().filter(|copy| copy.is_whole() && message.as_str().contains(copy.path().as_str()))
        {
            self.asker.note_sent(Sent::candidate(copy, seen.has_seen(&Place::File.shown(copy))));
        }
        (about, message)
    }

    /// When the window is full: a new conversation, from the files as they are and the work that is left.
    fn start_afresh(&mut self, news: &Released) -> Result<Released> {
        self.transcript = Transcript::new(&self.asker.shared().text, self.asker.fit().thinks);
        self.has_begun = false;
        let room = self.asker.fit().budgets.earlier_edits.min(self.asker.fit().budgets.look_up);
        let diff = report::changed_lines(&self.files, &self.asker.prepared.scope);
        let diff = self
            .asker
            .prepared
            .scope
            .release_remark(&diff[..diff.floor_char_boundary(room * 3)], self.asker.environment.cancel)?;
        let done = if diff.as_str().trim().is_empty() {
            Released::default()
        } else {
            fill("You have made these changes already, and the code above has them:\n{}", &[&diff.fenced("")])
        };
        Ok(Released::join([&done, news], "\n\n"))
    }

    pub(super) fn say(&mut self, news: &Released, attempt: u32, is_stuck: bool) -> Result<Completion> {
        let (prepared, model) = (self.asker.prepared, self.asker.model());
        let thinks = prepared.thinks.unwrap_or(is_stuck) && model.thinking != Thinking::Never;
        if prepared.thinks == Some(true) && !thinks {
            self.asker.note(format!("`think` has no effect, since the server says that {} cannot", model.name));
        }
        let (mut said, mut halvings) = (news.clone(), 0);
        loop {
            let (about, message) =
                if self.has_begun { ("its next reply".to_owned(), said.clone()) } else { self.opening(&said) };
            let likely_reply = self.asker.fit().opening(prepared, self.asker.shared(), &self.files).likely_reply();
            // A reply may retype all that it was shown.
            let prompt = self.transcript.prompt(message.clone());
            let sampling = Sampling {
                attempt,
                temperature: self.options.temperature,
                likely_reply,
                longest_reply: prompt.tokens(),
                thinks,
            };
            let has_history = self.has_begun || prompt.earlier.len() > 1;
            let fits = prompt.tokens() + likely_reply <= self.asker.fit().largest_window || !has_history;
            if fits && let Some(completion) = self.asker.ask_if_it_fits(&about, prompt, sampling, &mut |_| false)? {
                self.has_begun = true;
                self.keep(message, &completion);
                return Ok(completion);
            } else if has_history {
                self.asker
                    .note("the window is full, so the conversation starts afresh from the code as it is".to_owned());
            } else if halvings < MOST_HALVINGS {
                halvings += 1;
                self.asker.show_less()?;
            } else {
                return Err(self.asker.too_large());
            }
            said = self.start_afresh(news)?;
        }
    }

    /// Reasoning is not sent back: the models were trained without it in earlier turns.
    fn keep(&mut self, message: Released, completion: &Completion) {
        let text = reply::after_thinking(completion.reply.text()).trim();
        let most = if completion.end == End::Finished { text.len() } else { KEPT_OF_A_RUNAWAY };
        let reply = Released::quoted_from(&completion.reply, &text[..text.floor_char_boundary(most)]);
        self.transcript.push(message, reply.unwrap_or(Released::fixed("...")));
    }

    /// A closed question, as a turn of the conversation. Gives the positions of the model's choices.
    pub(super) fn choose(&mut self, about: &str, prompt: Prompt, attempt: u32) -> Result<Vec<usize>> {
        let mut fitting = prompt.clone();
        // The question is about the last reply, so a full window need not cost more than the oldest turns.
        while fitting.tokens() + 4 * ANSWER_TOKENS > self.asker.fit().largest_window && fitting.earlier.len() > 1 {
            fitting.earlier.remove(0);
        }
        let chosen = self.asker.choose(about, fitting, attempt)?;
        let picks: Vec<Released> = chosen.iter().map(|&at| fill("\"{}\"", &[&prompt.choices[at]])).collect();
        let wording = if prompt.most_choices > 1 { "{\"answer\": [{}]}" } else { "{\"answer\": {}}" };
        self.transcript.push(prompt.question, Released::fill(wording, &[&Released::join(&picks, ", ")]));
        Ok(chosen)
    }
}
