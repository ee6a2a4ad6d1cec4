//! Ollama's native API. Its OpenAI-style one cannot set the window or turn truncation off.

use std::time::Duration;

use reqwest::Method;
use serde_json::{Value, json};

use super::facts::{count_in, is_control_mark, parameters_of, runs_in_cloud};
use super::stream::{Chunk, End, Protocol};
use super::{Installed, Model, Request, Thinking, is_same_model};
use crate::error::{Error, Result};
use crate::wire::{Http, error_text};

/// For a model that does not state its limit.
const ASSUMED_LIMIT: usize = 8192;
const LOAD_OR_DOWNLOAD_SILENCE: Duration = Duration::from_secs(600);

pub const PROTOCOL: Protocol = Protocol { endpoint: "api/chat", body, text_at: "/message/content", chunk };

/// What decides how a model is loaded. A request that differs in these makes Ollama load it again.
fn loading(name: &str, window: usize) -> Value {
    // Left on, these two drop text without a word when the window is full.
    json!({"model": name, "messages": [], "truncate": false, "shift": false, "options": {"num_ctx": window}})
}

fn body(request: &Request) -> Value {
    let mut body = loading(&request.model.name, request.window);
    body["messages"] = request.prompt.messages();
    body["stream"] = json!(true);
    body["think"] = match request.model.thinking {
        Thinking::Always => json!(request.effort()),
        Thinking::Optional => json!(request.thinks),
        Thinking::Never => json!(false),
    };
    let options = &mut body["options"];
    *options = request.sampling().into();
    options["num_ctx"] = json!(request.window);
    options["num_predict"] = json!(request.reply_cap.max(1));
    // These replace the model's own stops.
    let shown = request.prompt.user_text();
    let is_safe = |stop: &&String| is_control_mark(stop) && !shown.as_str().contains(stop.as_str());
    if !request.model.stops.iter().all(|stop| is_safe(&stop)) {
        options["stop"] = request.model.stops.iter().filter(is_safe).cloned().collect();
    }
    if let Some(schema) = request.prompt.schema() {
        body["format"] = schema;
    }
    body
}

fn chunk(json: &Value) -> Chunk {
    let count = |key: &str| json[key].as_u64().unwrap_or(0) as usize;
    let (is_done, cached) =
        (json["done"] == true, json["prompt_eval_cached_count"].as_u64().map(|count| count as usize));
    let fresh = count("prompt_eval_count").saturating_sub(cached.unwrap_or(0));
    Chunk {
        thought: json["message"]["thinking"].as_str().unwrap_or("").to_owned(),
        model: json["model"].as_str().map(str::to_owned),
        end: is_done.then(|| if json["done_reason"] == "length" { End::Length } else { End::Finished }),
        counts: is_done.then(|| (count("prompt_eval_count"), count("eval_count"))),
        cached,
        reading: json["prompt_eval_duration"].as_f64().map(|nanoseconds| (fresh as f64, nanoseconds / 1e9)),
    }
}

pub fn version(http: &Http) -> Result<String> {
    http.get("api/version")?["version"].as_str().map(str::to_owned).ok_or_else(|| http.foreign())
}

fn is_remote(model: &Value) -> bool {
    ["remote_host", "remote_model"].iter().any(|key| model[key].as_str().is_some_and(|value| !value.is_empty()))
}

pub fn installed(http: &Http) -> Result<Vec<Installed>> {
    let listed = |model: &Value| {
        Some(Installed {
            name: model["name"].as_str()?.to_owned(),
            bytes: model["size"].as_u64(),
            parameters: parameters_of([&model["name"]], model["details"]["parameter_size"].as_str().and_then(count_in)),
            writes_text: model["capabilities"].as_array().map(|all| all.iter().any(|it| it == "completion")),
            is_remote: is_remote(model),
        })
    };
    Ok(http.get("api/tags")?["models"].as_array().into_iter().flatten().filter_map(listed).collect())
}

pub fn look_up(http: &Http, name: &str) -> Result<Option<Model>> {
    let Some(shown) = http.json(Method::POST, "api/show", Some(&json!({"model": name})))? else {
        // Another kind of server answers 404 to everything.
        return version(http).map(|_| None);
    };
    if is_remote(&shown) {
        return Err(runs_in_cloud(name));
    }
    let capabilities = shown["capabilities"].as_array();
    let can = |what: &str| capabilities.is_some_and(|all| all.iter().any(|capability| capability == what));
    if capabilities.is_some() && !can("completion") {
        return Err(Error::server(format!("`{name}` cannot write text")).cure("Choose a chat or coder model."));
    }
    let architecture = shown["model_info"]["general.architecture"].as_str().unwrap_or("");
    let running = http.json(Method::GET, "api/ps", None).ok().flatten().unwrap_or_default();
    let is_ours = |model: &&Value| model["name"].as_str().is_some_and(|running| is_same_model(running, name));
    let loaded = running["models"].as_array().into_iter().flatten().find(is_ours);
    let takes_only_levels =
        shown["thinking"]["values"].as_array().map(|all| !all.is_empty() && all.iter().all(Value::is_string));
    let size = |value: &Value| value.as_u64().filter(|size| *size > 0).map(|size| size as usize);
    Ok(Some(Model {
        name: name.to_owned(),
        limit: size(&shown["model_info"][format!("{architecture}.context_length")]).unwrap_or(ASSUMED_LIMIT),
        loaded_window: loaded.and_then(|model| size(&model["context_length"])),
        revision: shown["modified_at"].as_str().unwrap_or("").to_owned(),
        stops: shown["parameters"].as_str().unwrap_or("").lines().filter_map(stop_in).collect(),
        parameters: parameters_of(
            [&json!(name), &shown["model_info"]["general.size_label"]],
            shown["model_info"]["general.parameter_count"].as_u64(),
        ),
        thinking: match can("thinking") {
            true if takes_only_levels.unwrap_or(architecture.replace('-', "") == "gptoss") => Thinking::Always,
            true => Thinking::Optional,
            false => Thinking::Never,
        },
        ..Model::default()
    }))
}

/// Ollama lists a model's parameters as lines such as `stop    "User:"`.
fn stop_in(line: &str) -> Option<String> {
    serde_json::from_str(line.strip_prefix("stop ")?).ok()
}

pub fn load(http: &Http, name: &str, window: usize) -> Result<()> {
    http.send(Method::POST, "api/chat", Some(&loading(name, window)), LOAD_OR_DOWNLOAD_SILENCE).map(drop)
}

/// A failed pull is a 200 with an error line, so only `success` counts.
pub fn pull(http: &Http, name: &str, progress: &mut dyn FnMut(&str, u64, u64)) -> Result<()> {
    let failure = |cause: &str| {
        Error::server(format!("could not pull `{name}`: {cause}"))
            .cure("Check the name at ollama.com/library, and the server's network.")
    };
    let mut answer = http.send(Method::POST, "api/pull", Some(&json!({"model": name})), LOAD_OR_DOWNLOAD_SILENCE)?;
    while let Some(line) = answer.line(LOAD_OR_DOWNLOAD_SILENCE)? {
        let json = line.json();
        match (error_text(json), json["status"].as_str().unwrap_or("")) {
            (Some(cause), _) => return Err(failure(&cause)),
            (None, "success") => return Ok(()),
            (None, status) => {
                progress(status, json["completed"].as_u64().unwrap_or(0), json["total"].as_u64().unwrap_or(0))
            }
        }
    }
    Err(failure("the server stopped before it was done"))
}

/// Whether there was such a model.
pub fn delete(http: &Http, name: &str) -> Result<bool> {
    Ok(http.json(Method::DELETE, "api/delete", Some(&json!({"model": name})))?.is_some())
}
