//! Where a reply can be read in two ways, the model picks one from a list. That spares it writing the reply again.

use super::landing::{Landing, Outcome};
use super::turns::{Conversation, Try};
use crate::dialect::conversation::targets::{self, Target};
use crate::dialect::conversation::wording;
use crate::error::Result;
use crate::model::Completion;
use crate::reply::{Action, Block};
use crate::scope::Released;
use crate::splice::Refusal;

/// What one answer permits may bring further effects to light.
const MOST_QUESTIONS_ON_A_REPLY: usize = 3;
const MOST_EFFECTS_LISTED: usize = 40;

impl Conversation<'_> {
    fn targets<'r>(
        &mut self,
        edits: &[Action<'r>],
        completion: &Completion,
        attempt: u32,
    ) -> Result<Result<Vec<Target<'r>>, Refusal>> {
        let blocks: Vec<&Block> =
            edits.iter().filter_map(|it| if let Action::Write(block) = it { Some(block) } else { None }).collect();
        let mut targets = match targets::of(&self.asker.prepared.scope, &mut self.files, &blocks) {
            Ok(targets) => targets,
            Err(refusal) => return Ok(Err(refusal)),
        };
        let unclear = targets.iter_mut().zip(blocks).filter(|(target, _)| matches!(target, Target::OneOf(_)));
        for (target, block) in unclear.take(MOST_QUESTIONS_ON_A_REPLY) {
            let Target::OneOf(files) = &*target else { continue };
            let paths = files.iter().map(|&file| self.files[file].source().label()).collect();
            let start = Released::quoted_from(&completion.reply, block.first_line()).unwrap_or_default();
            let question = wording::which_file(self.transcript.prompt(Released::default()), &start, paths);
            *target = Target::File(files[self.choose("which file a block is for", question, attempt)?[0]]);
        }
        Ok(Ok(targets))
    }

    /// Where the reply leaves something out that it may have meant to keep, the model is asked.
    pub(super) fn land(
        &mut self,
        edits: &[Action],
        completion: &Completion,
        this: &Try,
    ) -> Result<Result<Outcome, Refusal>> {
        let (mut meant, mut asked): (Vec<Released>, Vec<Released>) = Default::default();
        let targets = match self.targets(edits, completion, this.attempt)? {
            Ok(targets) => targets,
            Err(refusal) => return Ok(Err(refusal)),
        };
        for questions in 0.. {
            let landing = Landing {
                asker: &self.asker,
                transcript: &self.transcript,
                reply: &completion.reply,
                landed_hunks: &self.landed_hunks,
                doubted_line: if let Some(Refusal::Syntax { line }) = &this.refusal { Some(line) } else { None },
                is_last_try: this.is_last,
                meant: meant.clone(),
                open: Default::default(),
                file: Default::default(),
            };
            let outcome = landing.land(&self.files, edits, &targets);
            let mut open = landing.open.take();
            self.refused_in = landing.file.take();
            open.retain(|effect| !asked.contains(effect));
            if open.is_empty()
                || questions == MOST_QUESTIONS_ON_A_REPLY
                || outcome.as_ref().is_ok_and(|it| !it.unseen.is_empty())
            {
                return Ok(outcome);
            }
            let mut listed = open[..open.len().min(MOST_EFFECTS_LISTED)].to_vec();
            listed.extend(
                (open.len() > listed.len()).then(|| Released::fixed("remove all else that the reply leaves out")),
            );
            let question = wording::which_were_meant(self.transcript.prompt(Released::default()), &listed);
            for at in self.choose("what the reply means", question, this.attempt)?.into_iter().take_while(|&at| at > 0)
            {
                meant.extend_from_slice(if at > MOST_EFFECTS_LISTED {
                    &open[MOST_EFFECTS_LISTED..]
                } else {
                    &open[at - 1..at]
                });
            }
            asked.extend(open);
        }
        unreachable!("the last round returns")
    }
}
