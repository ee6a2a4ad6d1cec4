//! Model servers: Ollama, and those that speak OpenAI's protocol, behind one interface.

mod facts;
mod habits;
mod ollama;
mod openai;
mod options;
mod prompt;
mod server;
mod stream;
#[cfg(test)]
mod tests;
pub mod window;

pub use self::facts::{DEFAULT_MODEL, Installed, Model, Thinking, best_installed, is_same_model};
pub use self::habits::Habits;
pub use self::options::{Flags, Options, Setting};
pub use self::prompt::{Prompt, Request};
pub use self::server::Server;
pub use self::stream::{Completion, End, Flow, Progress};
pub use crate::wire::Api;
