//! What a reply would do beyond editing, as the model is asked about it.

use crate::scope::{Place, Released, WorkingCopy, fill};
use crate::splice::{Effect, Form, Part};
use crate::syntax::{Code, DefinitionId, Span};
use crate::wire::Reply;

pub const LONGEST_QUOTATION: usize = 60;

/// An effect that was not permitted, with the file as the splice had it.
#[derive(Clone)]
pub struct OpenEffect {
    pub copy: WorkingCopy,
    pub effect: Effect,
}

impl OpenEffect {
    /// A rename in between leaves the ids as they are, but moves the spans.
    pub fn is(&self, copy: &WorkingCopy, effect: &Effect) -> bool {
        let is_same_text = |a: &Span, b: &Span| self.copy.code().slice(a) == copy.code().slice(b);
        let has_same_ids = self.copy.code().definitions.len() == copy.code().definitions.len();
        has_same_ids
            && match (&self.effect, effect) {
                (Effect::Undecorated { id: a, span: first }, Effect::Undecorated { id: b, span: second }) => {
                    a == b && is_same_text(first, second)
                }
                (
                    Effect::Removed { part: Part::Definition(a), .. },
                    Effect::Removed { part: Part::Definition(b), .. },
                ) => a == b,
                (
                    Effect::Removed { part: Part::Import(a) | Part::Statement(a), .. },
                    Effect::Removed { part: Part::Import(b) | Part::Statement(b), .. },
                ) => is_same_text(a, b),
                (first, second) => first == second,
            }
    }

    /// The definition and its new name, if it is a rename.
    pub fn rename(&self) -> Option<(Place, &str)> {
        match &self.effect {
            Effect::Renamed { id, to } => Some((Place::definition(&self.copy, *id), to)),
            _ => None,
        }
    }

    /// What it would do, as a question lists it.
    pub fn action(&self, reply: &Reply) -> Option<Released> {
        let (copy, code) = (&self.copy, self.copy.code());
        let name = |id: DefinitionId| copy.source().name(id);
        let quote = |span: &Span| copy.show_briefly(span, LONGEST_QUOTATION);
        Some(match &self.effect {
            Effect::Removed { part: Part::Definition(id), .. } => fill("remove {}", &[&name(*id)]),
            Effect::Removed { part: Part::Import(span), .. } => fill("remove the import of {}", &[&quote(span)?]),
            Effect::Removed { part: Part::Statement(span), .. } => fill("remove the code {}", &[&quote(span)?]),
            Effect::Renamed { id, to } => fill("rename {} to {}", &[&name(*id), &Released::quoted_from(reply, to)?]),
            Effect::Superseded { id } => {
                fill("change the parameters of `{}`, and not keep it as an overload", &[&copy.source().signature(*id)])
            }
            Effect::Undecorated { id, span } if is_documentation(code, *id, span) => {
                fill("remove the documentation of {}", &[&name(*id)])
            }
            Effect::Undecorated { id, span } => fill("remove {} from {}", &[&quote(span)?, &name(*id)]),
            Effect::Reformed(form) => {
                let wording = match form {
                    Form::OtherIndentation => "change how {} is indented",
                    Form::NameAsHeading => "start {} with a comment that names it",
                    Form::FirstComment => "put a comment into {}",
                    Form::OtherText => "replace this text of {} with another",
                    Form::Typography => "remove or escape the present quotes, dashes, spaces or remarks in lines of {}",
                    Form::RepeatedLines => "remove the second of the lines that now stand twice in a row in {}",
                    Form::MostLinesGone => "remove most of these lines from {}",
                };
                fill(wording, &[&copy.source().label()])
            }
            Effect::Changed(_) | Effect::Added { .. } => return None,
        })
    }
}

pub fn is_documentation(code: &Code, id: DefinitionId, span: &Span) -> bool {
    code.is_in_comment(span.start) || code.definitions[id].docstring.as_ref() == Some(span)
}
