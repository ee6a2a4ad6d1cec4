//! What a model has written.

use super::Line;

/// It grows only by the lines of a server's answer, so no other text can pass for the model's.
#[derive(Clone, Debug, Default)]
pub struct Reply(String);

impl Reply {
    /// Adds the text that `pointer` leads to in the JSON of `line`. Says whether there was any.
    pub fn receive(&mut self, line: &Line, pointer: &str) -> bool {
        let piece = line.json().pointer(pointer).and_then(serde_json::Value::as_str).unwrap_or("");
        self.0 += piece;
        !piece.is_empty()
    }

    pub fn drop_start(&mut self, bytes: usize) {
        self.0.drain(..bytes);
    }

    pub fn text(&self) -> &str {
        &self.0
    }
}
