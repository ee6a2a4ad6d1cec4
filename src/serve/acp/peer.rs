//! JSON-RPC with the editor: one message to a line.

use std::collections::HashMap;
use std::io::Write;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, mpsc};

use serde_json::{Value, json};

use crate::cancel::{Cancel, POLL};
use crate::error::Result;

pub const UNREADABLE: i32 = -32700;
pub const NO_SUCH_METHOD: i32 = -32601;
pub const BAD_PARAMETERS: i32 = -32602;

#[derive(Default)]
pub struct Peer {
    last_id: AtomicU64,
    waiting: Mutex<HashMap<u64, mpsc::Sender<Value>>>,
}

impl Peer {
    /// An editor that has gone shows by the end of the input.
    fn send(&self, mut message: Value) {
        message["jsonrpc"] = json!("2.0");
        _ = writeln!(std::io::stdout().lock(), "{message}");
    }

    pub fn answer(&self, id: &Value, result: Result<Value, (i32, String)>) {
        self.send(match result {
            Ok(result) => json!({"id": id, "result": result}),
            Err((code, message)) => json!({"id": id, "error": {"code": code, "message": message}}),
        });
    }

    pub fn update(&self, session: &str, update: Value) {
        self.send(json!({"method": "session/update", "params": {"sessionId": session, "update": update}}));
    }

    /// The editor's result, which is null if it has answered with an error.
    pub fn request(&self, method: &str, params: Value, cancel: &Cancel) -> Result<Value> {
        let (id, (sender, receiver)) = (self.last_id.fetch_add(1, Ordering::SeqCst) + 1, mpsc::channel());
        self.waiting.lock().into_iter().for_each(|mut waiting| _ = waiting.insert(id, sender.clone()));
        self.send(json!({"id": id, "method": method, "params": params}));
        loop {
            cancel.check()?;
            if let Ok(result) = receiver.recv_timeout(POLL) {
                return Ok(result);
            }
        }
    }

    /// For a message that answers a request.
    pub fn receive(&self, message: &Value) {
        let sender = message["id"].as_u64().and_then(|id| self.waiting.lock().ok()?.remove(&id));
        sender.into_iter().for_each(|sender| _ = sender.send(message["result"].clone()));
    }
}
