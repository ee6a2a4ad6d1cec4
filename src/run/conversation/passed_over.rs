//! A reply without `done` may have done half of a task in a file that can change anywhere. Only the model can tell.

use super::answers::Next;
use super::turns::Conversation;
use crate::dialect::conversation::wording;
use crate::error::Error;
use crate::run::retry::Stop;
use crate::scope::{Place, Released, WorkingCopy};
use crate::syntax::DefinitionId;
use crate::words;

/// The unchanged functions that `prompt` spells as code, and that `reply` does not even mention.
fn untouched(copy: &WorkingCopy, prompt: &str, reply: &str) -> Vec<Released> {
    let (old, new) = (copy.original(), copy.code());
    let origins = new.counterparts_in(old);
    let is_passed_over = |&id: &DefinitionId| {
        let name = new.definitions[id].name();
        new.definitions[id].kind.is_callable()
            && words::mentions(prompt, name)
            && (words::looks_like_code(name) || prompt.contains(&format!("`{name}")))
            && !words::mentions(reply, name)
            && !copy.source().is_hidden(id)
            && origins[id].is_some_and(|origin| old.text_of(origin) == new.text_of(id))
    };
    new.ids().filter(is_passed_over).map(|id| wording::title(copy, &Place::definition(copy, id))).collect()
}

impl Conversation<'_> {
    /// In place of closing. The model is asked once, and what it says is undone must then be done.
    pub(super) fn close_unless_half_done(&mut self, reply: &str, has_landed: bool, attempt: u32) -> Result<Next, Stop> {
        let prompt = self.asker.prepared.scope.prompt.as_str();
        // Once it has been asked, only a change counts.
        let (reply, may_go_on) = if self.owed.is_some() { ("", has_landed) } else { (reply, true) };
        let open_files = self.files.changed().filter(|copy| copy.is_whole() && copy.code().is_program());
        let mut left: Vec<Released> = open_files.flat_map(|copy| untouched(copy, prompt, reply)).collect();
        if let Some(owed) = &self.owed {
            left.retain(|place| owed.contains(place));
        } else if !left.is_empty() {
            let question = wording::which_need_a_change(self.transcript.prompt(Released::default()), &left);
            let chosen = self.choose("whether more must change", question, attempt)?;
            left = chosen.into_iter().take_while(|&at| at > 0).map(|at| left[at - 1].clone()).collect();
            self.owed = Some(left.clone());
        }
        if left.is_empty() {
            Ok(Next::Close)
        } else if may_go_on {
            Ok(Next::Tell(wording::list("You have said that these need a change. Give it.", &left)))
        } else {
            let places = words::listing(left.iter().map(Released::as_str), 5);
            let error = Error::failed(format!("the model says that {places} must change, and has not changed it"));
            Err(Stop::OutOfAttempts(error.cure("Say more exactly what to do there, or try a larger model.")))
        }
    }
}
