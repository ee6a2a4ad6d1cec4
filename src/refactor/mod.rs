//! Renames, moves and removals. They are made from the files' own bytes, and need no reply.

mod follow;
mod obstacle;
mod relocate;
mod removal;
mod rename;

pub use self::relocate::relocate;
pub use self::removal::{drop_orphaned_imports, remove};
pub use self::rename::{Target, finish, rename};
