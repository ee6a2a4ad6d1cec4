//! What is said to a model, and how its reply is read. Each token is read at a local model's pace, so there are few.

pub mod conversation;
mod effects;
pub mod guided;
pub mod inquiry;
mod overview;
mod relevance;
mod remarks;
mod surroundings;
pub mod uses;

pub use self::effects::OpenEffect;
pub use self::overview::overview;
pub use self::relevance::likely_reply;
pub use self::remarks::remark_on;
use crate::model::{Model, Setting};
use crate::project::Planning;

/// A model with fewer parameters cannot hold a conversation. Those that are sold as 4B have 3.8 billion or more.
const CAPABLE_MODEL: u64 = 3_500_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub enum Dialect {
    /// One conversation, in which the model looks things up and says what changes where.
    #[serde(rename = "free")]
    Conversation,
    /// Closed lists, and one short request for each place.
    #[serde(rename = "guided")]
    Guided,
}

impl Dialect {
    pub fn choose(model: &Model, planning: Planning) -> Setting<Self> {
        let (value, origin) = match (planning, model.parameters) {
            (Planning::Free, _) => (Self::Conversation, "`planning`"),
            (Planning::Guided, _) => (Self::Guided, "`planning`"),
            (Planning::Auto, Some(..CAPABLE_MODEL)) => (Self::Guided, "the model's size"),
            (Planning::Auto, Some(_)) => (Self::Conversation, "the model's size"),
            (Planning::Auto, None) => (Self::Conversation, "the default"),
        };
        Setting { value, origin }
    }

    /// The value of `planning` that selects it.
    pub fn planning(self) -> &'static str {
        match self {
            Self::Conversation => "free",
            Self::Guided => "guided",
        }
    }
}
