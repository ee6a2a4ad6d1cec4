//! One request for code, and how much of its reply is waited for.

use crate::dialect;
use crate::dialect::guided::{Extent, Start};
use crate::error::Result;
use crate::model::{End, Prompt, Thinking};
use crate::reply::{self, FenceWatch};
use crate::run::asker::{Asker, Sampling};
use crate::run::second_opinion::Complaint;
use crate::scope::{Place, Released, Sent, WorkingCopy};
use crate::splice::Refusal;
use crate::wire::Reply;

/// How one request for the step differs from the others.
#[derive(Clone)]
pub struct Try {
    pub attempt: u32,
    pub is_last: bool,
    pub remark: Released,
    pub start: Start,
    pub extent: Extent,
    pub thinks: bool,
    pub temperature: f64,
    /// The line that the grammar complained of in the reply before.
    pub doubted_line: Option<String>,
    /// What the model has said so far and an open fence, to go on from in place of `start`.
    pub resumed: Option<Released>,
    /// The lines that the model has said must change. `resumed` then asks for their new version.
    pub quoted: Option<Released>,
}

impl Try {
    pub fn asks_for_quote(&self) -> bool {
        self.extent == Extent::Line && self.quoted.is_none()
    }

    pub fn complaint<'l>(&self, line: &'l str) -> Complaint<'l> {
        Complaint { line, is_repeated: self.doubted_line.as_deref() == Some(line), is_last_try: self.is_last }
    }
}

/// The reply, and the text that counts. It is ended early once it `is_usable`.
pub fn receive(
    asker: &mut Asker,
    copy: &WorkingCopy,
    place: &Place,
    prompt: Prompt,
    this: &Try,
    is_usable: &dyn Fn(&str) -> bool,
) -> Result<(Reply, Result<String, Refusal>)> {
    let about = place.describe(copy);
    // Reading on after a usable block costs time, so it is done only where a further block could be taken.
    let reads_on = this.extent != Extent::Line && this.extent.is_changes();
    let reads_all = reply::may_hold_fences(copy.code());
    let (mut watch, mut usable) = (FenceWatch::default(), None::<usize>);
    asker.note_sent(Sent::target(copy, place));
    if let Extent::Excerpt(_) = this.extent {
        asker.note(format!("{about} does not fit the window, so the model saw only the lines around the task's words"));
    }
    let likely_reply = this.extent.likely_reply(copy, place);
    let sampling = Sampling {
        attempt: this.attempt,
        temperature: this.temperature,
        likely_reply,
        longest_reply: dialect::likely_reply(copy, place),
        thinks: this.thinks,
    };
    let (can_think, will_think) = (asker.model().thinking != Thinking::Never, asker.model().will_think(this.thinks));
    // A diagnosis is no reasoning, though it comes before the code.
    let is_draft = |text: &str, is_a_thinker: bool| {
        reply::may_be_draft(text, is_a_thinker) && (is_a_thinker || this.start != Start::Diagnosis)
    };
    let (mut has_its_lines, mut may_change_its_mind) = (false, false);
    let completion = asker.ask(&about, prompt, sampling, &mut |text| {
        has_its_lines = this.extent == Extent::Line
            && (reply::first_block(text).is_some() || (this.asks_for_quote() && reply::is_copying(text)))
            && !reply::has_thought(text);
        // A bare fence after a usable block opens the next one.
        let is_closed = |so_far: &&str| usable.is_none_or(|end| !reply::ends_in_a_block(&so_far[end..]));
        if let Some(closed) = watch.advance(text).filter(|_| !reads_all).filter(is_closed) {
            let was_draft = std::mem::replace(&mut may_change_its_mind, is_draft(closed, can_think || will_think));
            usable = is_usable(closed).then_some(closed.len()).or(usable.filter(|_| was_draft == may_change_its_mind));
        }
        let is_over = |end: usize| !(may_change_its_mind || (reads_on && reply::may_go_on(&text[end..])));
        has_its_lines || usable.is_some_and(is_over)
    })?;
    let text = match (usable, completion.end) {
        _ if has_its_lines && reply::is_copying(completion.reply.text()) => Err(Refusal::Incomplete),
        _ if has_its_lines => Ok(completion.reply.text().to_owned()),
        (_, End::Finished) => Ok(completion.reply.text().to_owned()),
        // Cut off, it may have been about to end its reasoning, or have ended it since that block.
        (Some(_), End::Length) if is_draft(completion.reply.text(), false) => Err(Refusal::CutOff),
        (Some(end), _)
            if end + reply::after_thinking(completion.reply.text()).len() <= completion.reply.text().len() =>
        {
            Err(Refusal::CutOff)
        }
        (Some(end), _) => Ok(completion.reply.text()[..end].to_owned()),
        (None, End::Loop) => Err(Refusal::Loop),
        (None, _) => Err(Refusal::CutOff),
    };
    Ok((completion.reply, text))
}
