//! What the editor is shown of a run, and what its user is asked.

use std::sync::Arc;

use serde_json::{Value, json};

use super::attachments::{plain, unsaved};
use super::peer::Peer;
use crate::cancel::Cancel;
use crate::error::{Error, Kind, Result};
use crate::project::{Project, RelPath, Text};
use crate::run::{Event, Observer};
use crate::scope::Admitted;
use crate::words;

pub struct Editor {
    pub peer: Arc<Peer>,
    pub cancel: Cancel,
    pub project: Option<Project>,
    /// A change has not been let through.
    pub has_refused: bool,
    session: String,
    can_read_buffers: bool,
    /// The tool call of a change that has been allowed, until it is known whether it stays.
    open_call: Option<String>,
}

impl Editor {
    pub fn new(peer: Arc<Peer>, session: &str, cancel: &Cancel, can_read_buffers: bool) -> Self {
        Self {
            peer,
            cancel: cancel.clone(),
            project: None,
            has_refused: false,
            session: session.to_owned(),
            can_read_buffers,
            open_call: None,
        }
    }

    fn chunk(&self, kind: &str, text: &str) {
        self.peer.update(
            &self.session,
            json!({"sessionUpdate": kind, "content": {"type": "text", "text": words::printable(text)}}),
        );
    }

    pub fn say(&self, text: &str) {
        self.chunk("agent_message_chunk", text);
    }

    pub fn close_call(&mut self, has_succeeded: bool) {
        if let Some(id) = self.open_call.take() {
            let status = if has_succeeded { "completed" } else { "failed" };
            self.peer.update(
                &self.session,
                json!({"sessionUpdate": "tool_call_update", "toolCallId": id, "status": status}),
            );
        }
    }

    /// Shows `call` and waits for the user. Once allowed, it stays open.
    pub fn is_allowed(&mut self, mut call: Value) -> Result<bool> {
        self.close_call(false);
        let id = format!("call-{}", jiff::Timestamp::now().as_nanosecond());
        (call["toolCallId"], call["status"], self.open_call) = (json!(id), json!("pending"), Some(id));
        let mut update = call.clone();
        update["sessionUpdate"] = json!("tool_call");
        self.peer.update(&self.session, update);
        let options = json!([{"optionId": "allow", "name": "Allow", "kind": "allow_once"}, {"optionId": "reject", "name": "Reject", "kind": "reject_once"}]);
        let params = json!({"sessionId": self.session, "toolCall": call, "options": options});
        let answer = self
            .peer
            .request("session/request_permission", params, &self.cancel)
            .inspect_err(|_| self.close_call(false))?;
        let is_allowed = answer["outcome"]["outcome"] == "selected" && answer["outcome"]["optionId"] == "allow";
        if answer["outcome"]["outcome"] == "cancelled" {
            self.cancel.request();
        }
        if !is_allowed {
            self.close_call(false);
        }
        self.cancel.check().map(|()| is_allowed)
    }

    /// An editor that cannot tell has to notice by itself that the file has changed.
    pub fn check_is_saved(&self, project: &Project, path: &RelPath) -> Result<()> {
        let Some(saved) = project.read_text(path)?.filter(|_| self.can_read_buffers) else { return Ok(()) };
        let params = json!({"sessionId": self.session, "path": project.absolute(path)});
        let buffer = self.peer.request("fs/read_text_file", params, &self.cancel)?;
        if buffer["content"].as_str().is_some_and(|text| plain(text) != plain(&saved.text)) {
            Err(unsaved(path))
        } else {
            Ok(())
        }
    }
}

impl Observer for Editor {
    fn event(&mut self, event: Event) {
        match event {
            Event::Text(text) => self.say(text),
            Event::Activity(text) | Event::Note(text) | Event::Progress { last: text, .. } => {
                self.chunk("agent_thought_chunk", &format!("{text}\n\n"))
            }
            Event::Warning(problem) => self.chunk("agent_thought_chunk", &format!("{}\n\n", problem.cause)),
            _ => {}
        }
    }

    fn before_writing(&mut self, changes: &[Admitted]) -> Result<()> {
        let project = self.project.clone().ok_or_else(|| Error::failed("no project is open"))?;
        let diff = |change: &Admitted| {
            let text = |bytes: &[u8]| {
                Text::decode(bytes.to_vec(), project.settings.encoding, change.path()).ok().map(|it| it.text)
            };
            let [old, new] = [change.before(), change.after()].map(|bytes| bytes.and_then(text));
            json!({"type": "diff", "path": project.absolute(change.path()), "oldText": old, "newText": new.unwrap_or_default()})
        };
        let call = json!({
            "title": format!("Change {}", words::listing(changes.iter().map(|change| change.path().as_str()), 3)),
            "kind": "edit",
            "content": changes.iter().map(diff).collect::<Value>(),
            "locations": changes.iter().map(|change| json!({"path": project.absolute(change.path())})).collect::<Value>(),
        });
        self.has_refused = true;
        if !self.is_allowed(call)? {
            return Err(Error::new(Kind::Declined, "The change was rejected, so nothing was written.")
                .cure("Say what should be different."));
        }
        // The user may have typed while the question stood.
        changes.iter().try_for_each(|change| self.check_is_saved(&project, change.path()))?;
        self.has_refused = false;
        Ok(())
    }
}
