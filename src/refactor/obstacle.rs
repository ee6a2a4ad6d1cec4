//! Why a refactor is refused.

use crate::index::Source;
use crate::splice::Refusal;
use crate::syntax::lines;

/// `told` is all that the model hears, since `cause` may name what it must not see.
pub fn obstacle(cause: String, cure: &'static str, told: &'static str) -> Refusal {
    Refusal::Refactor { cause, cure, told }
}

/// "cart.py:12"
pub fn place_of(source: &Source, at: usize) -> String {
    format!("{}:{}", source.path, lines::number(&source.code.text, at))
}
