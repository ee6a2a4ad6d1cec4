//! Model servers: Ollama, and those that speak OpenAI's protocol, behind one interface.

mod address;
mod http;
mod ollama;
mod openai;
mod options;
mod prompt;
mod stream;
#[cfg(test)]
mod tests;
pub mod window;

use std::time::Duration;

use serde::Serialize;

pub use self::address::Address;
use self::http::Http;
pub use self::options::{Api, Flags, Options, Setting};
pub use self::prompt::Prompt;
pub use self::stream::{Completion, End, Flow, Progress};
use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::words;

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

pub struct Request<'a> {
    pub model: &'a Model,
    pub prompt: &'a Prompt,
    pub window: usize,
    pub reply_cap: usize,
    pub temperature: f64,
    /// `None` leaves it to the server.
    pub seed: Option<u32>,
}

pub struct Server {
    pub options: Options,
    http: Http,
}

impl Server {
    /// Connects to nothing yet.
    pub fn new(options: Options, cancel: &Cancel) -> Result<Self> {
        Ok(Self { http: Http::new(&options, cancel.clone())?, options })
    }

    pub fn is_ollama(&self) -> bool {
        self.options.api.value == Api::Ollama
    }

    /// `None` where the protocol has no way to ask.
    pub fn version(&self) -> Result<Option<String>> {
        if self.is_ollama() { ollama::version(&self.http).map(Some) } else { self.installed().map(|_| None) }
    }

    pub fn installed(&self) -> Result<Vec<Installed>> {
        if self.is_ollama() { ollama::installed(&self.http) } else { openai::installed(&self.http) }
    }

    /// `None` when the server lacks the model. One that runs in a cloud is refused.
    pub fn look_up(&self, name: &str) -> Result<Option<Model>> {
        refuse_cloud_name(name)?;
        if self.is_ollama() { ollama::look_up(&self.http, name) } else { openai::look_up(&self.http, name) }
    }

    pub fn model(&self, name: &str) -> Result<Model> {
        self.look_up(name)?.ok_or_else(|| self.missing(name))
    }

    fn missing(&self, name: &str) -> Error {
        let installed = self.installed().unwrap_or_default();
        let names = words::listing(installed.iter().filter(|model| !model.is_remote).map(|model| &model.name), 6);
        let cure = match (self.is_ollama(), installed.is_empty()) {
            (true, true) => format!("Run `inlane models pull {name}`."),
            (true, false) => format!("Run `inlane models pull {name}`, or choose with --model from: {names}."),
            (false, _) => format!("Choose with --model from: {names}."),
        };
        Error::server(format!("the server at {} has no model `{name}`", self.options.address.value)).cure(cure)
    }

    /// Has the server load the model while the caller goes on. A failure will show in the first real request.
    pub fn start_loading(&self, model: &Model, window: usize) {
        if self.is_ollama() && model.loaded_window != Some(window) {
            let (options, name, cancel) = (self.options.clone(), model.name.clone(), self.http.cancel.clone());
            std::thread::spawn(move || Http::new(&options, cancel).and_then(|http| ollama::load(&http, &name, window)));
        }
    }

    /// Streams one reply. `watch` sees it grow, and may stop it.
    pub fn complete(&self, request: &Request, watch: &mut dyn FnMut(&Progress) -> Flow) -> Result<Completion> {
        let protocol = if self.is_ollama() { &ollama::PROTOCOL } else { &openai::PROTOCOL };
        stream::complete(&self.http, protocol, request, Duration::from_secs(self.options.stall_timeout.value), watch)
    }

    /// `progress` gets the status, and the bytes done and due where there are any.
    pub fn pull(&self, name: &str, progress: &mut dyn FnMut(&str, u64, u64)) -> Result<()> {
        refuse_cloud_name(name)?;
        ollama::pull(self.only_ollama()?, name, progress)
    }

    pub fn delete(&self, name: &str) -> Result<()> {
        if ollama::delete(self.only_ollama()?, name)? { Ok(()) } else { Err(self.missing(name)) }
    }

    fn only_ollama(&self) -> Result<&Http> {
        let refusal = || Error::usage("only Ollama can pull and delete models").cure("Use that server's own tools.");
        self.is_ollama().then_some(&self.http).ok_or_else(refusal)
    }
}

/// Ollama forwards even a look-up of such a name, so this comes before any request.
fn refuse_cloud_name(name: &str) -> Result<()> {
    let tag = name.rsplit_once(':').map(|(_, tag)| tag.trim().to_lowercase());
    if tag.is_some_and(|tag| tag == "cloud" || tag.ends_with("-cloud")) { Err(runs_in_cloud(name)) } else { Ok(()) }
}

fn runs_in_cloud(name: &str) -> Error {
    Error::server(format!("`{name}` runs in a cloud, so no code was sent to it"))
        .cure("Choose a model that runs on the server itself; `inlane models` lists them.")
}

/// Ollama ignores case, and a name without a tag means `:latest`.
pub fn is_same_model(a: &str, b: &str) -> bool {
    let plain = |name: &str| name.to_lowercase().trim_end_matches(":latest").trim_start_matches("library/").to_owned();
    plain(a) == plain(b)
}
