//! What a name means, without a compiler: proved to be this definition, proved not to be, or unknown.
//!
//! Say `cart.total()` is asked about. `lookup` finds the declaration of `cart`, `values` takes its type from
//! `cart = Cart()`, `modules` follows the import of `Cart`, and `members` finds `total` in that class or its bases.
//! A step that cannot be sure says "unknown", and so do all that build on it.

mod account;
mod contracts;
mod family;
mod imports;
mod lookup;
mod meaning;
mod members;
mod modules;
mod program;
mod text;
mod values;

pub use self::account::{Account, Occurrence};
pub use self::contracts::Contract;
pub use self::meaning::{Declared, File, Meaning, ScopeIn, Value, Verdict};
pub use self::program::Program;
