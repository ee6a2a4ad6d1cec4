//! Blocking HTTP that can be cancelled and timed out at every wait, with no proxy and no redirects.

use std::time::{Duration, Instant};

use reqwest::{Client, Method, Response};
use serde::Serialize;
use serde_json::{Value, json};
use tokio::runtime::Runtime;

use super::Address;
use crate::cancel::{Cancel, POLL};
use crate::error::{Error, Result};
use crate::words;

const CONNECT_TIME: Duration = Duration::from_secs(5);
const LOOK_UP_TIME: Duration = Duration::from_secs(30);
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const BUSY_TIME: Duration = Duration::from_secs(60);
/// Ollama's own client allows 8 MB to a line.
const LONGEST_LINE: usize = 8 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Api {
    Ollama,
    OpenAi,
}

pub struct Http {
    client: Client,
    runtime: Runtime,
    address: Address,
    api: Api,
    key: Option<String>,
    look_up_time: Duration,
    pub cancel: Cancel,
}

pub struct Answer<'h> {
    http: &'h Http,
    pub status: u16,
    response: Option<Response>,
    buffer: Vec<u8>,
}

/// One line of a streamed answer. It is null where it was cut off, or is no JSON.
pub struct Line(Value);

impl Http {
    pub fn new(address: Address, api: Api, key: Option<String>, stall: Duration, cancel: Cancel) -> Result<Self> {
        #[expect(deprecated, reason = "ring lacks post-quantum key exchange, which docs/models.md says")]
        let provider = rustls::crypto::ring::default_provider();
        // It fails only when it has been done before.
        _ = provider.install_default();
        let builder = Client::builder().no_proxy().redirect(reqwest::redirect::Policy::none());
        let builder = builder.connect_timeout(CONNECT_TIME).pool_max_idle_per_host(0);
        // Loading the system's certificates takes longer than the rest of a run.
        let builder = if address.is_encrypted() { builder } else { builder.tls_certs_only([]) };
        let unready = |cause: &dyn std::fmt::Display| Error::server(format!("could not set up HTTP: {cause}"));
        Ok(Self {
            client: builder.build().map_err(|cause| unready(&cause))?,
            runtime: tokio::runtime::Builder::new_current_thread()
                .enable_all()
                .build()
                .map_err(|cause| unready(&cause))?,
            address,
            api,
            key,
            look_up_time: LOOK_UP_TIME.min(stall * 2),
            cancel,
        })
    }

    fn wait<T>(&self, patience: Duration, work: impl Future<Output = T>) -> Result<T> {
        let (started, mut work) = (Instant::now(), std::pin::pin!(work));
        loop {
            self.cancel.check()?;
            match self.runtime.block_on(async { tokio::time::timeout(POLL, &mut work).await }) {
                Ok(done) => return Ok(done),
                Err(_) if started.elapsed() < patience => {}
                Err(_) => {
                    let cause =
                        format!("the server at {} stalled: it sent nothing for {} s", self.address, patience.as_secs());
                    return Err(Error::server(cause)
                        .cure("Check that it is well, or raise --stall-timeout if it is only slow."));
                }
            }
        }
    }

    /// Lets the connections of dropped requests close, which is the only way to stop a model writing.
    pub fn settle(&self) {
        self.runtime.block_on(async {
            for _ in 0..4 {
                tokio::task::yield_now().await;
            }
        });
    }

    /// A server that is busy, or still loading, is asked again at growing intervals.
    pub fn send(&self, method: Method, endpoint: &str, body: Option<&Value>, patience: Duration) -> Result<Answer<'_>> {
        let (deadline, mut pause) = (Instant::now() + patience.min(BUSY_TIME), FIRST_PAUSE);
        loop {
            let answer = self.send_once(method.clone(), endpoint, body, patience)?;
            if ![429, 503].contains(&answer.status) || Instant::now() + pause > deadline {
                return Ok(answer);
            }
            drop(answer);
            self.wait(Duration::MAX, async { tokio::time::sleep(pause).await })?;
            pause *= 2;
        }
    }

    fn send_once(
        &self,
        method: Method,
        endpoint: &str,
        body: Option<&Value>,
        patience: Duration,
    ) -> Result<Answer<'_>> {
        let mut request = self.client.request(method, self.address.url(endpoint));
        if let Some(body) = body {
            request = request.json(body);
        }
        if let Some(key) = &self.key {
            request = request.bearer_auth(key);
        }
        let response =
            self.wait(patience, async { request.send().await })?.map_err(|error| self.unreachable(&error))?;
        if response.status().is_redirection() {
            let cause = format!("the server at {} redirects elsewhere, and inlane follows no redirect", self.address);
            return Err(Error::server(cause).cure("Give the final address with --host."));
        }
        Ok(Answer { http: self, status: response.status().as_u16(), response: Some(response), buffer: Vec::new() })
    }

    /// `None` for a 404.
    pub fn json(&self, method: Method, endpoint: &str, body: Option<&Value>) -> Result<Option<Value>> {
        let answer = self.send(method, endpoint, body, self.look_up_time)?;
        match answer.status {
            404 => Ok(None),
            200 => match answer.body()?.trim() {
                "" => Ok(Some(Value::Null)),
                text => serde_json::from_str(text).map(Some).map_err(|_| self.foreign()),
            },
            status => Err(self.refusal(status, &answer.body()?)),
        }
    }

    /// For an endpoint that every server of the protocol has.
    pub fn get(&self, endpoint: &str) -> Result<Value> {
        self.json(Method::GET, endpoint, None)?.ok_or_else(|| self.foreign())
    }

    pub fn foreign(&self) -> Error {
        let (expected, cure) = match self.api {
            Api::Ollama => ("Ollama", "Check the address. For llama-server, LM Studio or vLLM, add --api openai."),
            Api::OpenAi => ("an OpenAI-compatible server", "Check the address given with --host."),
        };
        Error::server(format!("what answers at {} is not {expected}", self.address)).cure(cure)
    }

    pub fn refusal(&self, status: u16, body: &str) -> Error {
        let said =
            serde_json::from_str(body).ok().and_then(|json| error_text(&json)).unwrap_or_else(|| body.to_owned());
        let cure = match status {
            401 | 403 => "Set INLANE_API_KEY if it needs a key, and check the name you reach it by.",
            429 | 503 => "It is busy or still loading. Try again shortly.",
            _ => "Its log may say more. If memory is short, use a smaller model or --max-window.",
        };
        Error::server(format!("the server at {} answered {status}: {}", self.address, words::headline(&said, 300)))
            .cure(cure)
    }

    fn unreachable(&self, error: &reqwest::Error) -> Error {
        let root = std::iter::successors(Some(error as &dyn std::error::Error), |error| error.source()).last();
        let cure = match self.api {
            Api::Ollama if error.is_connect() => {
                "Start it with `ollama serve`, or set OLLAMA_HOST. To install it, see ollama.com/download."
            }
            Api::OpenAi if error.is_connect() => {
                "Start the server, or give its address with --host, such as `--host :8080`."
            }
            _ => "Its log may say why.",
        };
        let what = if error.is_connect() { "no server answers at" } else { "the connection broke to" };
        Error::server(format!("{what} {} ({})", self.address, root.map(ToString::to_string).unwrap_or_default()))
            .cure(cure)
    }
}

/// The message in `{"error": "…"}` or `{"error": {"message": "…"}}`.
pub fn error_text(json: &Value) -> Option<String> {
    let error = json.get("error").filter(|error| !error.is_null())?;
    Some(error.as_str().or(error["message"].as_str()).map_or_else(|| error.to_string(), str::to_owned))
}

impl Line {
    pub fn json(&self) -> &Value {
        &self.0
    }
}

impl Answer<'_> {
    /// `None` at the end, whether the stream was closed in order or broke off.
    pub fn line(&mut self, patience: Duration) -> Result<Option<Line>> {
        // OpenAI's protocol sends events, which start so.
        let json = |text: &str| serde_json::from_str::<Value>(text.trim_start_matches("data:")).unwrap_or_default();
        // Older builds of llama-server give an error so.
        let parse = |text: String| {
            text.trim().strip_prefix("error:").map_or_else(|| json(text.trim()), |said| json!({"error": json(said)}))
        };
        Ok(self.text_line(patience)?.map(|text| Line(parse(text))))
    }

    fn text_line(&mut self, patience: Duration) -> Result<Option<String>> {
        let mut searched = 0;
        let end = loop {
            if let Some(newline) = self.buffer[searched..].iter().position(|&byte| byte == b'\n') {
                break searched + newline + 1;
            }
            searched = self.buffer.len();
            if searched > LONGEST_LINE {
                return Err(self.http.foreign());
            }
            let Some(response) = &mut self.response else { break searched };
            match self.http.wait(patience, response.chunk())? {
                Ok(Some(chunk)) => self.buffer.extend_from_slice(&chunk),
                Ok(None) | Err(_) => self.response = None,
            }
        };
        let line: Vec<u8> = self.buffer.drain(..end).collect();
        Ok((end > 0).then(|| String::from_utf8_lossy(&line).into_owned()))
    }

    pub fn body(mut self) -> Result<String> {
        let mut body = String::new();
        while let Some(line) = self.text_line(self.http.look_up_time)?.filter(|_| body.len() < LONGEST_LINE) {
            body += &line;
        }
        Ok(body)
    }
}
