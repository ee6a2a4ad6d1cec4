//! Text for a request, with an account of what it holds and what was kept out.

use serde::{Deserialize, Serialize};

use super::{Place, Released, Withheld, WorkingCopy};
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
    /// Of a file that may change anywhere.
    pub fn candidate(copy: &WorkingCopy, is_whole: bool) -> Self {
        let (form, tokens) = if is_whole { ("whole", Place::File.shown(copy).tokens()) } else { ("outline", 0) };
        Self { path: copy.path().to_string(), form: form.to_owned(), tokens, why: "it may change".to_owned() }
    }

    pub fn target(copy: &WorkingCopy, place: &Place) -> Self {
        let (path, tokens) = (place.describe(copy), place.shown(copy).tokens());
        Self { path, form: "target".to_owned(), tokens, why: "the code to change".to_owned() }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Context {
    pub text: Released,
    /// `text`, file by file.
    pub sections: Vec<Released>,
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
        self.sections.push(section);
    }
}
