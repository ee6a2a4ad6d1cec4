//! Source text with what tree-sitter knows of it: definitions, imports, strings and syntax errors.

mod code;
mod comments;
mod definition;
mod extent;
mod following;
mod import;
pub mod indent;
mod language;
pub mod lines;
pub mod lists;
mod modules;
pub mod names;
mod naming;
pub mod notebook;
mod parsing;
mod recognise;
mod regions;
mod reparse;
mod route;
mod rules;
mod scan;
mod shape;
mod signature;
mod span;
mod stretches;
mod strictness;
mod testing;
#[cfg(test)]
mod tests;
mod twin;

pub use self::code::Code;
pub use self::definition::{Decoration, DecorationKind, Definition, DefinitionId, DefinitionKind, Param};
pub use self::import::{Binding, Import};
pub use self::language::Language;
pub use self::modules::{ImportStyle, Modules};
pub use self::naming::{Name, NameError};
#[cfg(test)]
pub use self::route::Route;
pub use self::span::{Span, contains, overlaps};
pub use self::stretches::range_in;
