//! Front ends for other programs: agents over MCP, and editors over ACP.

mod acp;
mod backend;
mod mcp;

pub use self::acp::serve as acp;
pub use self::backend::Backend;
pub use self::mcp::{Limits, serve as mcp};
