//! One interface over both protocols.

use std::time::Duration;

use super::facts::refuse_cloud_name;
use super::{Api, Completion, Flow, Habits, Installed, Model, Options, Progress, Request, ollama, openai, stream};
use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::wire::Http;
use crate::words;

pub struct Server {
    pub options: Options,
    http: Http,
}

fn connection(options: &Options, cancel: Cancel) -> Result<Http> {
    let stall = Duration::from_secs(options.stall_timeout.value);
    Http::new(options.address.value.clone(), options.api.value, options.api_key.clone(), stall, cancel)
}

impl Server {
    /// Connects to nothing yet.
    pub fn new(options: Options, cancel: &Cancel) -> Result<Self> {
        Ok(Self { http: connection(&options, cancel.clone())?, options })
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
        let found = match self.is_ollama() {
            true => ollama::look_up(&self.http, name)?,
            false => openai::look_up(&self.http, name, self.options.max_window.value)?,
        };
        Ok(found.map(|model| Model { habits: Habits::recall(&self.key_of(&model)), ..model }))
    }

    pub fn remember_habits(&self, model: &Model) {
        model.habits.keep(self.key_of(model));
    }

    fn key_of(&self, model: &Model) -> String {
        format!("{} {} {}", self.options.address.value, model.name, model.revision)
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
            std::thread::spawn(move || {
                connection(&options, cancel).and_then(|http| ollama::load(&http, &name, window))
            });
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
