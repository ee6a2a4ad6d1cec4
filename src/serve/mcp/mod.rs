//! An MCP server. Its caller may be a hosted model, so it is not the user.

mod calls;
mod limits;
mod results;
mod server;
mod tools;

pub use self::limits::Limits;
pub use self::server::serve;
