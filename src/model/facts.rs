//! What is known of a model, and of its name.

use serde::Serialize;

use super::Habits;
use crate::error::{Error, Result};

pub const DEFAULT_MODEL: &str = "qwen2.5-coder:7b";

/// A model that the server has, and that runs there.
#[derive(Clone, Debug, Default)]
pub struct Model {
    pub name: String,
    /// Changes when the model or its template does.
    pub revision: String,
    /// The most tokens that a prompt and its reply may take together.
    pub limit: usize,
    /// The window it is loaded with now.
    pub loaded_window: Option<usize>,
    /// The server sets the window, and a request cannot.
    pub has_fixed_window: bool,
    pub thinking: Thinking,
    /// `None` where the server does not tell.
    pub parameters: Option<u64>,
    /// The texts at which the server would end a reply.
    pub stops: Vec<String>,
    pub habits: Habits,
}

impl Model {
    /// Whether reasoning will come before its answer.
    pub fn will_think(&self, is_asked: bool) -> bool {
        self.habits.thinks_unasked
            || self.thinking == Thinking::Always
            || (is_asked && self.thinking != Thinking::Never)
    }

    /// What is known of it, for `doctor`.
    pub fn abilities(&self) -> String {
        let thinking = match self.thinking {
            _ if self.habits.thinks_unasked => "thinks even when told not to (from its replies)",
            Thinking::Always => "always thinks",
            Thinking::Optional => "is asked to think only for hard steps",
            Thinking::Never => "does not think",
        };
        let begun =
            if self.habits.ends_begun_replies { "; cannot go on from a begun reply (from its replies)" } else { "" };
        let unused: Vec<&String> = self.stops.iter().filter(|stop| !is_control_mark(stop)).collect();
        let stops = if unused.is_empty() { String::new() } else { format!("; does not stop at {unused:?}") };
        format!("{thinking}{begun}{stops}")
    }
}

/// `<|im_end|>` or `[/INST]`, as against `User:`, which code can hold.
pub fn is_control_mark(text: &str) -> bool {
    text.trim().starts_with(['<', '[']) && text.trim().ends_with(['>', ']'])
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Thinking {
    #[default]
    Never,
    Optional,
    /// It can only be turned down.
    Always,
}

#[derive(Clone, Debug, Serialize)]
pub struct Installed {
    pub name: String,
    pub bytes: Option<u64>,
    pub is_remote: bool,
}

/// The largest model for code that fits in `memory` bytes, or else the largest of any kind that writes text.
pub fn best_installed(installed: &[Installed], memory: Option<u64>) -> Option<&Installed> {
    let says = |model: &Installed, words: &[&str]| words.iter().any(|word| model.name.to_lowercase().contains(word));
    // The window and the rest of the system need room too.
    let fits = |model: &Installed| model.bytes.zip(memory).is_none_or(|(bytes, memory)| bytes <= memory / 4 * 3);
    let usable = installed.iter().filter(|it| !it.is_remote && fits(it) && !says(it, &["embed", "rerank", "-base"]));
    usable.max_by_key(|model| (says(model, &["code", "devstral"]), model.bytes))
}

/// Ollama forwards even a look-up of such a name, so this comes before any request.
pub fn refuse_cloud_name(name: &str) -> Result<()> {
    let tag = name.rsplit_once(':').map(|(_, tag)| tag.trim().to_lowercase());
    if tag.is_some_and(|tag| tag == "cloud" || tag.ends_with("-cloud")) { Err(runs_in_cloud(name)) } else { Ok(()) }
}

pub fn runs_in_cloud(name: &str) -> Error {
    Error::server(format!("`{name}` runs in a cloud, so no code was sent to it"))
        .cure("Choose a model that runs on the server itself; `inlane models` lists them.")
}

/// Ollama ignores case, and a name without a tag means `:latest`.
pub fn is_same_model(a: &str, b: &str) -> bool {
    let plain = |name: &str| name.to_lowercase().trim_end_matches(":latest").trim_start_matches("library/").to_owned();
    plain(a) == plain(b)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_best_model_is_the_largest_coder_that_fits() {
        let installed = [("llama3:8b", 5), ("qwen2.5-coder:3b", 2), ("devstral:24b", 14), ("nomic-embed-code", 4)]
            .map(|(name, size)| Installed { name: name.to_owned(), bytes: Some(size << 30), is_remote: false });
        let best =
            |models, memory: Option<u64>| best_installed(models, memory.map(|it| it << 30)).map(|it| &it.name[..]);
        assert_eq!(best(&installed, None), Some("devstral:24b"));
        assert_eq!(best(&installed, Some(16)), Some("qwen2.5-coder:3b"));
        assert_eq!(best(&installed[..1], Some(16)), Some("llama3:8b"));
        assert_eq!(best(&installed, Some(2)), None);
    }
}
