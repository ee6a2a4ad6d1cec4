//! What is known of a model, and of its name.

use serde::Serialize;
use serde_json::Value;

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
    /// How many requests the server says that it takes at once.
    pub slots: Option<usize>,
    pub thinking: Thinking,
    /// The effective ones. `None` where the server does not tell.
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
    pub parameters: Option<u64>,
    #[serde(skip)]
    pub writes_text: Option<bool>,
    pub is_remote: bool,
}

/// Reads a size such as `7.6B`, `135M` or `35B-A3B`.
pub fn count_in(size: &str) -> Option<u64> {
    let unit = size.find(['B', 'M', 'b', 'm'])?;
    let scale = if size[unit..].starts_with(['B', 'b']) { 1e9 } else { 1e6 };
    size[..unit].trim().parse::<f64>().ok().map(|number| (number * scale) as u64)
}

/// A size such as `E2B` among the `labels` is the effective one. The `counted` weights include large tables beside it.
pub fn parameters_of<'v>(labels: impl IntoIterator<Item = &'v Value>, counted: Option<u64>) -> Option<u64> {
    let words = labels.into_iter().filter_map(Value::as_str).flat_map(|label| label.split([':', '-', '_', '/', '\\']));
    let sizes = words.map(|word| word.trim_end_matches(".gguf")).filter(|word| word.ends_with(['b', 'B']));
    sizes.filter_map(|word| count_in(word.strip_prefix(['e', 'E'])?)).next().or(counted)
}

/// The largest model that writes text and fits in `memory` bytes. Of two that are as large, the one for code.
pub fn best_installed(installed: &[Installed], memory: Option<u64>) -> Option<&Installed> {
    let says = |model: &Installed, words: &[&str]| words.iter().any(|word| model.name.to_lowercase().contains(word));
    // The window and the rest of the system need room too.
    let fits = |model: &Installed| model.bytes.zip(memory).is_none_or(|(bytes, memory)| bytes <= memory / 4 * 3);
    let chats = |it: &Installed| it.writes_text.unwrap_or(!says(it, &["embed", "rerank"])) && !says(it, &["-base"]);
    let usable = installed.iter().filter(|it| !it.is_remote && fits(it) && chats(it));
    // At the usual four bits, a weight takes a little over half a byte.
    let size = |model: &Installed| model.parameters.or(model.bytes.map(|bytes| bytes / 3 * 5));
    usable.max_by_key(|model| (size(model), says(model, &["code"])))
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
    fn the_best_model_is_the_largest_that_fits() {
        let model = |(name, gigabytes, size): (&str, u64, &str)| Installed {
            name: name.to_owned(),
            bytes: Some(gigabytes << 30),
            parameters: parameters_of([&name.into()], count_in(size)),
            writes_text: None,
            is_remote: false,
        };
        let installed = [
            ("qwen2.5-coder:1.5b", 1, "1.5B"),
            ("gemma4:e4b", 9, "8.0B"),
            ("qwen2.5-coder:7b", 5, "7.6B"),
            ("qwen3.8:27b", 17, "27.8B"),
            ("qwen3-embedding:8b", 5, "8B"),
        ]
        .map(model);
        let best =
            |models, memory: Option<u64>| best_installed(models, memory.map(|it| it << 30)).map(|it| &it.name[..]);
        assert_eq!(best(&installed, None), Some("qwen3.8:27b"));
        assert_eq!(best(&installed, Some(16)), Some("qwen2.5-coder:7b"));
        assert_eq!(best(&installed[..2], Some(16)), Some("gemma4:e4b"));
        assert_eq!(best(&installed, Some(1)), None);
    }

    #[test]
    fn an_effective_size_goes_before_the_count_of_weights() {
        for (label, billions) in [
            ("gemma4:e2b", 2),
            ("m/gemma-4-E4B-it-Q4_K_M.gguf", 4),
            ("gemma-3n-E2B.gguf", 2),
            ("qwen3.6:35b-a3b", 5),
            ("eb:2b", 5),
        ] {
            assert_eq!(parameters_of([&label.into()], Some(5_000_000_000)), Some(billions * 1_000_000_000), "{label}");
        }
    }
}
