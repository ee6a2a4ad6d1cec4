//! Turns a task and a project into what may be seen and what may change.
//!
//! Two types here carry the promises. Only this module makes a [`Released`], and a prompt holds nothing
//! else. Only this module makes an [`Admitted`], and the journal commits nothing else.

mod context;
mod gate;
mod grant;
mod listed;
mod locks;
mod look_up;
mod mask;
mod matches;
mod numbered;
mod outline;
mod output;
mod part;
mod policy;
mod released;
mod resolve;
mod resolved;
mod resolver;
mod revision;
mod sent;
mod shown;
mod sight;
#[cfg(test)]
mod tests;
mod unseen;
mod view;

pub use self::gate::Gate;
pub use self::grant::admit::{Admitted, Breach};
pub use self::grant::creating::Denial;
pub use self::grant::expected::Expected;
pub use self::grant::place::{Addition, Anchor, Place};
pub use self::grant::refactored::{Leftover, Refactored, Standing};
pub use self::grant::rows::Row;
pub use self::grant::working_copy::{Right, WorkingCopy};
pub use self::grant::workspace::{FileId, Workspace};
pub use self::output::{CUT, Screened};
pub use self::policy::PolicyLine;
pub use self::policy::lookup::unknown_name;
pub use self::released::{Released, fill};
pub use self::resolved::Scope;
pub use self::revision::{Revision, Version};
pub use self::sent::{Context, Sent};
pub use self::shown::{Shown, Withheld};
pub use self::sight::Sight;
pub use self::view::View;
