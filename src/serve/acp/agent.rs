//! Reads the editor's messages, keeps its sessions, and gives each prompt a thread.

use std::collections::HashMap;
use std::io::BufRead;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, mpsc};

use serde_json::{Value, json};

use super::editor::Editor;
use super::peer::{BAD_PARAMETERS, NO_SUCH_METHOD, Peer, UNREADABLE};
use super::turn::{self, Memory};
use crate::cancel::{Cancel, POLL};
use crate::project::Project;
use crate::serve::backend::{Backend, Workers};

const PROTOCOL_VERSION: u32 = 1;

struct Session {
    folder: PathBuf,
    /// A prompt that is under way has taken it.
    memory: Arc<Mutex<Option<Memory>>>,
    cancel: Cancel,
}

struct Agent<'a> {
    backend: &'a Backend,
    peer: Arc<Peer>,
    workers: Workers,
    sessions: HashMap<String, Session>,
    can_read_buffers: bool,
}

/// Returns when the editor has gone, or at a signal, once every unfinished edit has been taken back.
pub fn serve(backend: &Backend, cancel: &Cancel) {
    cancel.catch_signals();
    let (sender, lines) = mpsc::channel();
    std::thread::spawn(move || {
        std::io::stdin().lock().split(b'\n').map_while(Result::ok).try_for_each(|line| sender.send(line))
    });
    let mut agent = Agent {
        backend,
        peer: Arc::default(),
        workers: Workers::default(),
        sessions: HashMap::new(),
        can_read_buffers: false,
    };
    while !cancel.is_requested() {
        match lines.recv_timeout(POLL) {
            Ok(line) if line.trim_ascii().is_empty() => {}
            Ok(line) => match serde_json::from_slice(&line) {
                Ok(message) => agent.take(&message),
                Err(cause) => agent.peer.answer(&Value::Null, Err((UNREADABLE, cause.to_string()))),
            },
            Err(mpsc::RecvTimeoutError::Timeout) => {}
            Err(mpsc::RecvTimeoutError::Disconnected) => break,
        }
    }
    agent.workers.stop();
}

impl Agent<'_> {
    fn take(&mut self, message: &Value) {
        let (id, params) = (&message["id"], &message["params"]);
        let session = params["sessionId"].as_str().unwrap_or("");
        let outcome = match message["method"].as_str() {
            None => return self.peer.receive(message),
            Some("initialize") => {
                self.can_read_buffers = params["clientCapabilities"]["fs"]["readTextFile"] == true;
                self.peer.answer(
                    id,
                    Ok(json!({
                        "protocolVersion": PROTOCOL_VERSION,
                        "agentCapabilities": {"promptCapabilities": {"embeddedContext": true}},
                        "agentInfo": {"name": "inlane", "version": env!("CARGO_PKG_VERSION")},
                        "authMethods": [],
                    })),
                );
                Ok(())
            }
            Some("session/new") => self.open(id, params),
            Some("session/prompt") => self.prompt(id, session, &params["prompt"]),
            Some("session/cancel") => return self.sessions.get(session).into_iter().for_each(|it| it.cancel.request()),
            Some(method) => Err((NO_SUCH_METHOD, format!("inlane has no method `{method}`"))),
        };
        if let Some(error) = outcome.err().filter(|_| message.get("id").is_some()) {
            self.peer.answer(id, Err(error));
        }
    }

    fn open(&mut self, id: &Value, params: &Value) -> Result<(), (i32, String)> {
        let folder = params["cwd"].as_str().map(PathBuf::from).filter(|folder| folder.is_absolute());
        let folder = folder.ok_or((BAD_PARAMETERS, "`cwd` must be an absolute path".to_owned()))?;
        Project::open(&folder).map_err(|error| (BAD_PARAMETERS, error.to_string()))?;
        // An editor keeps the sessions of many processes.
        let name = format!("inlane-{}-{}", jiff::Timestamp::now().as_microsecond(), self.sessions.len());
        self.peer.answer(id, Ok(json!({"sessionId": name})));
        self.peer.update(
            &name,
            json!({"sessionUpdate": "available_commands_update", "availableCommands": turn::commands()}),
        );
        self.sessions.insert(
            name,
            Session { folder, memory: Arc::new(Mutex::new(Some(Memory::default()))), cancel: Cancel::default() },
        );
        Ok(())
    }

    fn prompt(&mut self, id: &Value, name: &str, blocks: &Value) -> Result<(), (i32, String)> {
        let refusal = |why: &str| (BAD_PARAMETERS, why.to_owned());
        let session = self.sessions.get_mut(name).ok_or_else(|| refusal("there is no such session"))?;
        let blocks = blocks.as_array().ok_or_else(|| refusal("`prompt` must be a list"))?.clone();
        let mut memory = session
            .memory
            .lock()
            .ok()
            .and_then(|mut it| it.take())
            .ok_or_else(|| refusal("the session is still at its last prompt"))?;
        session.cancel = Cancel::default();
        let mut editor = Editor::new(Arc::clone(&self.peer), name, &session.cancel, self.can_read_buffers);
        let (id, folder, home, backend) =
            (id.clone(), session.folder.clone(), Arc::clone(&session.memory), self.backend.clone());
        self.workers.start(&session.cancel, move || {
            if let Err(error) = turn::take(&backend, &folder, &blocks, &mut memory, &mut editor) {
                editor.say(&format!("{error}\n"));
            }
            home.lock().into_iter().for_each(|mut home| *home = Some(memory.clone()));
            editor.peer.answer(
                &id,
                Ok(json!({"stopReason": if editor.cancel.is_requested() { "cancelled" } else { "end_turn" }})),
            );
        });
        Ok(())
    }
}
