//! Local servers that speak OpenAI's protocol: llama-server, LM Studio, vLLM.

use reqwest::Method;
use serde_json::{Value, json};

use super::facts::{count_in, parameters_of};
use super::stream::{Chunk, End, Protocol};
use super::{Installed, Model, Request, Thinking};
use crate::error::Result;
use crate::wire::Http;

/// The protocol has no field for the window. Where the server does not tell it, a small one is safe.
const ASSUMED_WINDOW: usize = 4096;

pub const PROTOCOL: Protocol =
    Protocol { endpoint: "v1/chat/completions", body, text_at: "/choices/0/delta/content", chunk };

fn body(request: &Request) -> Value {
    let mut body = json!({
        "model": request.model.name,
        "messages": request.prompt.messages(),
        "stream": true,
        "stream_options": {"include_usage": true},
        "repetition_penalty": 1.0,
        "chat_template_kwargs": {"enable_thinking": request.thinks},
    });
    request.sampling().into_iter().for_each(|(name, value)| body[name] = value);
    // Without a cap mlx-lm stops at 512. vLLM refuses one that reaches past the window, and the prompt is only estimated.
    let (prompt, left) = (request.prompt.tokens(), request.window.saturating_sub(request.prompt.tokens()));
    body["max_tokens"] = json!(request.reply_cap.min(left - (prompt / 4).min(left / 4)).max(1));
    if request.model.will_think(request.thinks) {
        // llama-server ends the reasoning there, and the answer still follows.
        body["thinking_budget_tokens"] = json!(request.thought_cap);
    }
    if request.model.thinking == Thinking::Always {
        body["reasoning_effort"] = json!(request.effort());
        body["chat_template_kwargs"]["reasoning_effort"] = json!(request.effort());
    }
    if request.prompt.begun.is_some() {
        body["continue_final_message"] = json!(true);
        body["add_generation_prompt"] = json!(false);
    }
    if let Some(schema) = request.prompt.schema() {
        body["response_format"] = json!({"type": "json_schema", "json_schema": {"name": "answer", "schema": schema}});
    }
    body
}

fn chunk(json: &Value) -> Chunk {
    let (choice, usage) = (&json["choices"][0], &json["usage"]);
    let count = |key: &str| usage[key].as_u64().map(|count| count as usize);
    let thought = ["reasoning_content", "reasoning"].iter().find_map(|key| choice["delta"][key].as_str());
    Chunk {
        thought: thought.unwrap_or("").to_owned(),
        model: json["model"].as_str().map(str::to_owned),
        end: choice["finish_reason"].as_str().map(|reason| if reason == "stop" { End::Finished } else { End::Length }),
        counts: count("prompt_tokens").zip(count("completion_tokens")),
        cached: usage["prompt_tokens_details"]["cached_tokens"]
            .as_u64()
            .or(json["timings"]["cache_n"].as_u64())
            .map(|it| it as usize),
        // llama-server adds these.
        reading: json["timings"]["prompt_n"].as_f64().zip(json["timings"]["prompt_ms"].as_f64().map(|ms| ms / 1e3)),
    }
}

fn listed(http: &Http) -> Result<Vec<Value>> {
    http.get("v1/models")?["data"].as_array().cloned().ok_or_else(|| http.foreign())
}

pub fn installed(http: &Http) -> Result<Vec<Installed>> {
    let model = |model: &Value| {
        Some(Installed {
            name: model["id"].as_str()?.to_owned(),
            bytes: model["meta"]["size"].as_u64(),
            parameters: parameters_of([&model["id"]], model["meta"]["n_params"].as_u64()),
            writes_text: None,
            is_remote: false,
        })
    };
    Ok(listed(http)?.iter().filter_map(model).collect())
}

/// `stated_window` is the user's word for a server that does not tell.
pub fn look_up(http: &Http, name: &str, stated_window: Option<u64>) -> Result<Option<Model>> {
    let models = listed(http)?;
    let optional = |endpoint: &str| http.json(Method::GET, endpoint, None).ok().flatten().unwrap_or_default();
    let window_in = |props: &Value| props["default_generation_settings"]["n_ctx"].as_u64();
    let mut props = optional("props");
    let is_router = window_in(&props) == Some(0);
    if is_router {
        props =
            optional(&format!("props?model={}", form_urlencoded::byte_serialize(name.as_bytes()).collect::<String>()));
    }
    let llama_window = window_in(&props).filter(|window| *window > 0);
    // llama-server answers with its one model whatever is asked for. The run flags a name that differs.
    let named = models.iter().find(|model| model["id"].as_str().is_some_and(|id| id.eq_ignore_ascii_case(name)));
    let Some(model) = named.or(models.first().filter(|_| models.len() == 1 && llama_window.is_some() && !is_router))
    else {
        return Ok(None);
    };
    // Ollama speaks this protocol too, and would forward a cloud model's requests.
    if model["owned_by"] == "library" || optional("api/version")["version"].is_string() {
        super::ollama::look_up(http, name)?;
    }
    let is_silent = llama_window.is_none() && !model["max_model_len"].is_u64();
    let of_lm_studio = if is_silent { optional("api/v1/models") } else { Value::Null };
    let of_lm_studio = of_lm_studio["models"].as_array().into_iter().flatten().find_map(|listed| {
        let instance = listed["loaded_instances"].as_array()?.iter().find(|it| it["id"] == model["id"])?;
        Some((instance["config"]["context_length"].as_u64()?, listed["params_string"].as_str().and_then(count_in)))
    });
    let lm_studio = || {
        of_lm_studio
            .map(|it| it.0)
            .or_else(|| optional(&format!("api/v0/models/{name}"))["loaded_context_length"].as_u64())
    };
    let window = llama_window
        .or(model["max_model_len"].as_u64())
        .or_else(lm_studio)
        .or(stated_window)
        .map_or(ASSUMED_WINDOW, |window| window as usize);
    Ok(Some(Model {
        name: name.to_owned(),
        limit: window,
        revision: props["model_path"].as_str().unwrap_or("").to_owned(),
        has_fixed_window: true,
        slots: props["total_slots"].as_u64().map(|slots| slots as usize),
        parameters: parameters_of(
            [&model["id"], &props["model_path"]],
            model["meta"]["n_params"].as_u64().or(of_lm_studio.and_then(|it| it.1)),
        ),
        thinking: match props["chat_template"].as_str() {
            _ if model["id"].as_str().is_some_and(|id| id.to_lowercase().contains("gpt-oss")) => Thinking::Always,
            Some(template) if !template.to_lowercase().contains("think") => Thinking::Never,
            _ => Thinking::Optional,
        },
        ..Model::default()
    }))
}
