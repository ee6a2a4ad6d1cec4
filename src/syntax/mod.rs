//! Source text with what tree-sitter knows of it: definitions, imports, strings and syntax errors.

mod code;
mod definition;
mod extent;
pub mod indent;
mod language;
pub mod lines;
mod naming;
mod recognise;
mod route;
mod scan;
mod signature;
mod span;
#[cfg(test)]
mod tests;

pub use self::code::{Code, Import};
pub use self::definition::{Decoration, DecorationKind, Definition, DefinitionKind, Param};
pub use self::language::Language;
pub use self::naming::{Name, NameError};
pub use self::span::{Span, contains, overlaps};
