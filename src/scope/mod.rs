//! Turns a task and a project into what may be seen and what may change.
//!
//! Two types here carry the promises. Only this module makes a [`Released`], and a prompt holds nothing
//! else. Only this module makes an [`Admitted`], and the journal commits nothing else.

mod admit;
mod context;
mod expected;
mod gate;
mod granting;
mod listed;
mod locks;
mod lookup;
mod mask;
mod outline;
mod output;
mod pattern;
mod place;
mod policy;
mod released;
mod remainder;
mod resolve;
mod resolved;
mod resolver;
mod sent;
mod shown;
mod sight;
#[cfg(test)]
mod tests;
mod unseen;
mod view;
mod working_copy;
mod workspace;

pub use self::admit::{Admitted, Breach};
pub use self::expected::Expected;
pub use self::gate::Gate;
pub use self::output::CUT;
pub use self::place::{Addition, Anchor, Place};
pub use self::policy::PolicyLine;
pub use self::released::Released;
pub use self::resolved::Scope;
pub use self::sent::{Context, Sent};
pub use self::shown::{Shown, Withheld};
pub use self::sight::Sight;
pub use self::view::View;
pub use self::working_copy::{Right, WorkingCopy};
pub use self::workspace::{FileId, Workspace};
