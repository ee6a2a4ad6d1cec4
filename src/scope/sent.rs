//! Text for a request, with an account of what it holds and what was kept out.

use serde::{Deserialize, Serialize};

use super::{Released, Withheld};
use crate::project::RelPath;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sent {
    pub path: String,
    /// `rules`, `whole`, `definitions`, `outline` or `target`.
    pub form: String,
    pub tokens: usize,
    #[serde(default)]
    pub why: String,
}

impl Sent {
    pub fn target(about: &str, tokens: usize) -> Self {
        Self { path: about.to_owned(), form: "target".to_owned(), tokens, why: "the code to change".to_owned() }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Context {
    pub text: Released,
    pub sent: Vec<Sent>,
    pub withheld: Vec<Withheld>,
}

impl Context {
    pub(super) fn add(&mut self, path: &RelPath, form: &str, why: &str, section: Released) {
        self.sent.push(Sent {
            path: path.to_string(),
            form: form.to_owned(),
            tokens: section.tokens() + 1,
            why: why.to_owned(),
        });
        self.text = Released::join([&self.text, &section], "\n\n");
    }
}
