//! The protocol's side: each call gets a thread, with its own progress and its own way to be cancelled.

use std::sync::Arc;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, Implementation, ListToolsResult, PaginatedRequestParams,
    ProgressNotificationParam, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::{Value, json};
use tokio::sync::{Mutex, mpsc};

use super::calls::Caller;
use super::limits::Limits;
use super::results;
use super::tools::{self, Call};
use crate::cancel::{Cancel, POLL};
use crate::error::{Doing, Error, Result};
use crate::run::{Event, Observer};
use crate::serve::backend::{Backend, Workers};
use crate::words;

const INSTRUCTIONS: &str = "inlane hands work on this project to a local model, within limits that the project's user has \
    set. Use `find` and `symbols` to learn the places, and grant `edit` no more than it needs.";
/// A long reply reports progress after this many tokens, so that a client does not give up on it.
const TOKENS_OF_A_REPORT: usize = 50;

struct Shared {
    limits: Limits,
    backend: Backend,
    workers: Workers,
    /// Calls that write wait for it in turn.
    turn: Arc<Mutex<()>>,
}

struct Server(Arc<Shared>);

enum News {
    Progress(String),
    Result(Value),
}

/// It passes on only fixed words and numbers, which need no gate.
struct Reporter(mpsc::UnboundedSender<News>);

impl Observer for Reporter {
    fn event(&mut self, event: Event) {
        let message = match event {
            Event::Activity(activity) => activity.split(' ').next().unwrap_or("").to_owned(),
            Event::Tokens { written, .. } if written % TOKENS_OF_A_REPORT == 0 => format!("{written} tokens written"),
            Event::Progress { left, noun, .. } => format!("{} left", words::count(left, noun)),
            _ => return,
        };
        _ = self.0.send(News::Progress(message));
    }

    /// A backlog grows only by what a sweep takes, which a caller may grant anyway.
    fn may_widen(&mut self, _: &[String]) -> Result<bool> {
        Ok(true)
    }
}

fn failure(error: &Error) -> Value {
    json!({"errors": results::of_problems(&error.problems)})
}

impl Shared {
    fn answer(&self, call: Call, cancel: &Cancel, observer: &mut dyn Observer) -> Value {
        let answer = self.limits.project().and_then(|project| {
            let result = Caller { project: &project, backend: &self.backend, cancel, observer }.carry_out(call);
            results::gated(&project, cancel, result.unwrap_or_else(|error| failure(&error)))
        });
        // Without the bans, nothing that could quote the project may leave.
        answer.unwrap_or_else(|_| {
            failure(
                &Error::failed("the call was cancelled, or the project's settings cannot be read")
                    .cure("Its user can run `inlane doctor`."),
            )
        })
    }
}

fn response(value: Value) -> CallToolResponse {
    let has_failed = value["errors"].as_array().is_some_and(|errors| !errors.is_empty());
    let mut result = CallToolResult::structured(value);
    result.is_error = Some(has_failed);
    result.into()
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("inlane", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(tools::all(self.0.limits.is_read_only)))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        if tools::all(self.0.limits.is_read_only).iter().all(|tool| tool.name != request.name) {
            return Err(ErrorData::invalid_params(format!("there is no tool `{}`", request.name), None));
        }
        let call: Call = match serde_json::from_value(
            json!({"name": request.name, "arguments": request.arguments.unwrap_or_default()}),
        ) {
            Ok(call) => call,
            Err(cause) => {
                return Ok(response(failure(&Error::usage(format!(
                    "the arguments do not fit the tool's schema: {cause}"
                )))));
            }
        };
        let (shared, cancel, (sender, mut news)) = (Arc::clone(&self.0), Cancel::default(), mpsc::unbounded_channel());
        let turn = tokio::select! {
            turn = Arc::clone(&shared.turn).lock_owned(), if call.writes() => Some(turn),
            () = std::future::ready(()), if !call.writes() => None,
            () = context.ct.cancelled() => return Ok(response(failure(&Error::interrupted()))),
        };
        let own = cancel.clone();
        self.0.workers.start(&cancel, move || {
            let result = shared.answer(call, &own, &mut Reporter(sender.clone()));
            drop(turn);
            _ = sender.send(News::Result(result));
        });
        let mut reports = 0;
        loop {
            tokio::select! {
                () = context.ct.cancelled(), if !cancel.is_requested() => cancel.request(),
                next = news.recv() => match (next, context.meta.get_progress_token()) {
                    (Some(News::Result(result)), _) => return Ok(response(result)),
                    (Some(News::Progress(message)), Some(token)) if !cancel.is_requested() => {
                        reports += 1;
                        _ = context.peer.notify_progress(ProgressNotificationParam::new(token, f64::from(reports)).with_message(message)).await;
                    }
                    (Some(News::Progress(_)), _) => {}
                    (None, _) => return Err(ErrorData::internal_error("the call ended without a result", None)),
                },
            }
        }
    }
}

/// Returns when the client has gone, or at a signal, once every unfinished edit has been taken back.
pub fn serve(limits: Limits, backend: Backend, cancel: &Cancel) -> Result<()> {
    cancel.catch_signals();
    let shared = Arc::new(Shared { limits, backend, workers: Workers::default(), turn: Arc::default() });
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().doing("start the server")?;
    let session = async {
        let running = Server(Arc::clone(&shared)).serve(rmcp::transport::stdio()).await;
        let running = running.map_err(|cause| {
            Error::usage(format!("no MCP session began: {cause}"))
                .cure("An MCP client starts this command; it is not for a terminal.")
        })?;
        _ = running.waiting().await;
        Ok(())
    };
    let signal = async {
        while !cancel.is_requested() {
            tokio::time::sleep(POLL).await;
        }
    };
    let outcome = runtime.block_on(async {
        tokio::select! {
            outcome = session => outcome,
            () = signal => Err(Error::interrupted()),
        }
    });
    shared.workers.stop();
    // A read of standard input cannot be cancelled.
    runtime.shutdown_background();
    outcome
}
