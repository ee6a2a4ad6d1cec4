//! A scripted model server that speaks both protocols and can cut, stall and fail a stream.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ending {
    #[default]
    Done,
    Length,
    /// The connection closes without a last line.
    Cut,
    Error,
    /// Nothing more comes until the client hangs up.
    Stall,
    Loop,
    TooLong,
    TooLongForLmStudio,
    Status500,
    Busy,
    /// As later versions of Ollama report a loop.
    RepeatLimit,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Reply {
    /// Sent in a fence.
    pub code: Option<String>,
    /// Sent as it is.
    pub text: String,
    /// The answer to a request with a schema.
    pub pick: Vec<String>,
    /// It is for a request whose last message holds this, in whatever order those come.
    pub when: Option<String>,
    pub thinking: String,
    pub end: Ending,
    /// What the server says that it read, in two seconds.
    pub tokens_read: Option<usize>,
    pub tokens_cached: Option<usize>,
    pub delay_ms: u64,
    /// What the user saves while the model writes: path, old text, new text.
    pub meanwhile: Option<(String, String, String)>,
}

impl Reply {
    pub fn code(code: &str) -> Self {
        Self { code: Some(code.to_owned()), ..Self::default() }
    }

    pub fn text(text: &str) -> Self {
        Self { text: text.to_owned(), ..Self::default() }
    }

    pub fn pick(choices: &[&str]) -> Self {
        Self { pick: choices.iter().map(|choice| (*choice).to_owned()).collect(), ..Self::default() }
    }

    pub fn when(self, text: &str) -> Self {
        Self { when: Some(text.to_owned()), ..self }
    }

    fn is_answer(&self) -> bool {
        !self.pick.is_empty()
    }

    pub fn ending(end: Ending) -> Self {
        Self { end, ..Self::default() }
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Behaviour {
    pub limit: Option<usize>,
    pub loaded: Option<usize>,
    pub parameters: Option<u64>,
    pub ignores_schemas: bool,
    pub remote: bool,
    pub redirects: bool,
    pub answers_as: Option<String>,
    pub can_think: bool,
    pub ends_begun_replies: bool,
    /// As Ollama lists them.
    pub stops: String,
    /// Like llama-server's router, it tells a window only for a named model; or it tells none.
    pub is_router: bool,
    pub hides_window: bool,
    /// As llama-server tells them.
    pub slots: Option<usize>,
}

#[derive(Default)]
pub struct Script {
    pub root: PathBuf,
    pub behaviour: Behaviour,
    pub models: Vec<String>,
    /// Used in order. The last one is repeated, unless it answers a question.
    pub replies: Vec<Reply>,
    /// Every request, as path and body.
    pub received: Vec<(String, Value)>,
    pub hang_ups: usize,
    /// How many replies are being written now, and the most there have been.
    pub at_once: (usize, usize),
}

#[derive(Clone)]
pub struct Server {
    pub address: String,
    pub script: Arc<Mutex<Script>>,
}

impl Server {
    pub fn start(script: Script) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self { address: listener.local_addr().unwrap().to_string(), script: Arc::new(Mutex::new(script)) };
        let shared = server.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let server = shared.clone();
                thread::spawn(move || server.serve(stream));
            }
        });
        server
    }

    /// The bodies of the requests that asked for a reply.
    pub fn chats(&self) -> Vec<Value> {
        let script = self.script.lock().unwrap();
        script.received.iter().map(|(_, body)| body).filter(|body| body["messages"][0].is_object()).cloned().collect()
    }

    /// Every string that any request held.
    pub fn all_text(&self) -> String {
        fn strings(value: &Value) -> String {
            match value {
                Value::String(text) => format!("{text}\n"),
                Value::Array(items) => items.iter().map(strings).collect(),
                Value::Object(fields) => fields.values().map(strings).collect(),
                _ => String::new(),
            }
        }
        self.script.lock().unwrap().received.iter().map(|(_, body)| strings(body)).collect()
    }

    fn serve(&self, mut stream: TcpStream) -> std::io::Result<()> {
        stream.set_nodelay(true)?;
        let mut reader = BufReader::new(stream.try_clone()?);
        let head: Vec<String> =
            reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
        let length = head.iter().find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
        let mut body = vec![0; length.unwrap_or(0)];
        reader.read_exact(&mut body)?;
        let path = head.first().and_then(|line| line.split(' ').nth(1)).unwrap_or("").to_owned();
        let body: Value = serde_json::from_slice(&body).unwrap_or_default();
        let mut script = self.script.lock().unwrap();
        script.received.push((path.clone(), body.clone()));
        if let Some((status, answer)) = script.look_up(&path, &body) {
            return write!(stream, "HTTP/1.1 {status} X\r\nLocation: /elsewhere\r\nConnection: close\r\n\r\n{answer}");
        }
        let reply = script.next_reply(&body);
        if let Some((name, old, new)) = &reply.meanwhile {
            let text = std::fs::read_to_string(script.root.join(name)).unwrap_or_default();
            std::fs::write(script.root.join(name), text.replacen(old, new, 1))?;
        }
        let model = script.behaviour.answers_as.clone().map_or(body["model"].clone(), Value::from);
        script.at_once = (script.at_once.0 + 1, script.at_once.1.max(script.at_once.0 + 1));
        drop(script);
        thread::sleep(Duration::from_millis(reply.delay_ms));
        self.script.lock().unwrap().at_once.0 -= 1;
        stream_reply(&mut stream, &reply, &model, path.starts_with("/v1"))?;
        if reply.end == Ending::Stall {
            _ = stream.read(&mut [0]);
            self.script.lock().unwrap().hang_ups += 1;
        }
        Ok(())
    }
}

impl Script {
    /// A question that the script does not expect gets its first choice: the best-ranked place, "nothing" or "none".
    fn next_reply(&mut self, body: &Value) -> Reply {
        let answer = &body["format"]["properties"]["answer"];
        let first_choice =
            answer.get("items").unwrap_or(answer)["enum"][0].as_str().filter(|_| !self.behaviour.ignores_schemas);
        let is_begun =
            body["messages"].as_array().and_then(|all| all.last()).is_some_and(|it| it["role"] == "assistant");
        let last = body["messages"].as_array().and_then(|all| all.iter().rfind(|it| it["role"] == "user"));
        let asked = last.and_then(|it| it["content"].as_str()).unwrap_or("");
        let fits = |reply: &Reply| reply.when.as_ref().is_some_and(|text| asked.contains(text));
        if let Some(at) = self.replies.iter().position(fits).filter(|_| first_choice.is_none()) {
            let has_another = self.replies[at + 1..].iter().any(|it| it.when == self.replies[at].when);
            return if has_another { self.replies.remove(at) } else { self.replies[at].clone() };
        }
        match (first_choice, self.replies.first()) {
            (None, Some(Reply { when: Some(_), .. })) => Reply::text("done"),
            _ if self.behaviour.ends_begun_replies && is_begun => Reply::default(),
            (Some(choice), next) if next.is_none_or(|reply| !reply.is_answer()) => Reply::pick(&[choice]),
            (_, Some(last)) if self.replies.len() == 1 && !last.is_answer() => last.clone(),
            (_, Some(_)) => self.replies.remove(0),
            (_, None) => Reply::default(),
        }
    }

    /// The answer to anything but a request for a reply.
    fn look_up(&mut self, path: &str, body: &Value) -> Option<(u16, String)> {
        let name = body["model"].as_str().unwrap_or("").to_owned();
        let limit = self.behaviour.limit.unwrap_or(32_768);
        let remote_host = if self.behaviour.remote { "https://cloud.invalid" } else { "" };
        let each = |describe: &dyn Fn(&String) -> Value| self.models.iter().map(describe).collect::<Value>();
        let answer = match path {
            _ if self.behaviour.redirects => return Some((307, String::new())),
            "/api/version" => json!({"version": "0.24.0"}),
            "/api/tags" => json!({"models": each(&|name| json!({"name": name, "size": 4_700_000_000u64}))}),
            "/api/ps" => {
                json!({"models": each(&|name| json!({"name": name, "context_length": self.behaviour.loaded}))})
            }
            "/props" if self.behaviour.is_router => json!({"default_generation_settings": {"n_ctx": 0}}),
            "/props" if self.behaviour.slots.is_some() => json!({"total_slots": self.behaviour.slots}),
            "/props?model=qwen2.5-coder%3A7b" => json!({"default_generation_settings": {"n_ctx": limit}}),
            "/v1/models" if self.behaviour.hides_window => json!({"data": each(&|name| json!({"id": name}))}),
            "/v1/models" => json!({"data": each(&|name| json!({"id": name, "max_model_len": limit}))}),
            "/api/pull" if name == "unknown" => json!({"error": "pull model manifest: file does not exist"}),
            "/api/pull" => {
                self.models.push(name);
                let progress = json!({"status": "pulling 0123", "total": 10, "completed": 5});
                return Some((200, format!("{progress}\n{}\n", json!({"status": "success"}))));
            }
            _ if !self.models.contains(&name) => return Some((404, json!({"error": "not found"}).to_string())),
            "/api/delete" => {
                self.models.retain(|model| *model != name);
                return Some((200, String::new()));
            }
            "/api/show" => {
                let facts = json!({"general.architecture": "x", "x.context_length": limit, "general.parameter_count": self.behaviour.parameters});
                let can = ["completion", if self.behaviour.can_think { "thinking" } else { "tools" }];
                json!({"remote_host": remote_host, "model_info": facts, "capabilities": can, "parameters": self.behaviour.stops})
            }
            _ if body["messages"][0].is_object() => return None,
            _ => json!({"done": true, "done_reason": "load"}),
        };
        Some((200, answer.to_string()))
    }
}

fn stream_reply(stream: &mut TcpStream, reply: &Reply, model: &Value, is_openai: bool) -> std::io::Result<()> {
    let refusal = match reply.end {
        Ending::TooLong => Some((400, "the input length exceeds the context length")),
        Ending::TooLongForLmStudio => Some((400, "The number of tokens to keep is greater than the context length")),
        Ending::Status500 => Some((500, "model requires more system memory")),
        Ending::Busy => Some((503, "server busy, please try again")),
        _ => None,
    };
    write!(stream, "HTTP/1.1 {} X\r\nConnection: close\r\n\r\n", refusal.map_or(200, |(status, _)| status))?;
    if let Some((_, said)) = refusal {
        return write!(stream, "{}", json!({"error": said}));
    }
    let mut send = |line: Value| {
        stream.write_all(if is_openai { format!("data: {line}\n\n") } else { format!("{line}\n") }.as_bytes())
    };
    let read = reply.tokens_read.unwrap_or(100);
    let chunk = |text: &str, thought: &str, reason: Option<&str>| {
        if is_openai {
            let delta = json!({"content": text, "reasoning_content": thought});
            return json!({"model": model, "timings": {"cache_n": reply.tokens_cached}, "choices": [{"delta": delta, "finish_reason": reason}]});
        }
        json!({"model": model, "message": {"content": text, "thinking": thought}, "done": reason.is_some(),
            "done_reason": reason, "prompt_eval_count": read, "prompt_eval_duration": 2_000_000_000u64, "eval_count": 20, "prompt_eval_cached_count": reply.tokens_cached})
    };
    let text = match &reply.code {
        Some(code) => format!("````\n{}\n````", code.trim_end()),
        None if reply.pick.is_empty() => reply.text.clone(),
        None => json!({"answer": reply.pick}).to_string(),
    };
    send(chunk("", &reply.thinking, None))?;
    let letters: Vec<char> = text.chars().collect();
    letters.chunks(4).try_for_each(|piece| send(chunk(&piece.iter().collect::<String>(), "", None)))?;
    match reply.end {
        Ending::Done => send(chunk("", "", Some("stop"))),
        Ending::Length => send(chunk("", "", Some("length"))),
        Ending::Error => send(json!({"error": {"message": "the runner died"}})),
        Ending::RepeatLimit => send(json!({"error": "prediction aborted, token repeat limit reached"})),
        Ending::Loop => (0..100_000).try_for_each(|_| send(chunk("    again()\n", "", None))),
        _ => Ok(()),
    }
}
