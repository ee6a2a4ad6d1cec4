//! The other end of `inlane mcp` and `inlane acp`.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout};

use serde_json::{Value, json};

use crate::project::Project;

pub struct Client {
    child: Child,
    output: BufReader<ChildStdout>,
    last_id: u64,
    pub received: Vec<Value>,
}

impl Client {
    pub fn start(project: &Project, line: &str) -> Self {
        let mut child = project.command(line).spawn().unwrap();
        Self { output: BufReader::new(child.stdout.take().unwrap()), child, last_id: 100, received: Vec::new() }
    }

    pub fn send_line(&mut self, line: &str) {
        writeln!(self.child.stdin.as_mut().unwrap(), "{line}").unwrap();
    }

    pub fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = json!("2.0");
        self.send_line(&message.to_string());
    }

    pub fn begin(&mut self, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        self.send(json!({"id": self.last_id, "method": method, "params": params}));
        self.last_id
    }

    /// The next message for which `is_it` holds.
    pub fn next(&mut self, is_it: impl Fn(&Value) -> bool) -> Value {
        loop {
            let mut line = String::new();
            assert!(self.output.read_line(&mut line).unwrap() > 0, "it has ended, after {:#?}", self.received);
            self.received.push(serde_json::from_str(&line).unwrap());
            if let Some(message) = self.received.last().filter(|message| is_it(message)) {
                return message.clone();
            }
        }
    }

    pub fn answer_to(&mut self, id: u64) -> Value {
        let is_it = |message: &Value| message["id"] == id && message["method"].is_null();
        self.received.iter().find(|message| is_it(message)).cloned().unwrap_or_else(|| self.next(is_it))
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.begin(method, params);
        self.answer_to(id)
    }

    pub fn all_text(&self) -> String {
        json!(self.received).to_string()
    }

    /// Closes its input, and waits for it to end.
    pub fn leave(&mut self) {
        drop(self.child.stdin.take());
        self.child.wait().unwrap();
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
