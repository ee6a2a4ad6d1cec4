//! What is known of a model, and of its name.

use serde::Serialize;

use crate::error::{Error, Result};

pub const DEFAULT_MODEL: &str = "qwen2.5-coder:7b";

/// A model that the server has, and that runs there.
#[derive(Clone, Debug)]
pub struct Model {
    pub name: String,
    /// The most tokens that a prompt and its reply may take together.
    pub limit: usize,
    /// The window it is loaded with now.
    pub loaded_window: Option<usize>,
    /// The server sets the window, and a request cannot.
    pub has_fixed_window: bool,
    pub thinking: Thinking,
    /// `None` where the server does not tell.
    pub parameters: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Thinking {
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
