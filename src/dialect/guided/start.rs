//! How much of a reply is written for the model. Reading is quicker than writing, and what is begun cannot go wrong.

use super::Extent;
use crate::scope::{Addition, Place, Released, WorkingCopy};
use crate::splice::Refusal;
use crate::syntax::{Code, Definition, DefinitionKind};
use crate::wire::Reply;
use crate::words;

const DIAGNOSIS: &str = "The check fails because";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    /// An open fence, which spares the chatter and leaves all of the code to the model.
    Fence,
    /// Also the definition up to the bracket after its name, so that it cannot be another one.
    Name,
    /// A sentence about why the check fails, which keeps a model from copying the faulty code.
    Diagnosis,
    /// For a model that is to think first, or that cannot go on from a start.
    Nothing,
}

impl Start {
    pub fn first(copy: &WorkingCopy, place: &Place) -> Self {
        if key(copy, place).is_some() { Self::Name } else { Self::Fence }
    }

    /// So that the next reply cannot go wrong in the same way.
    pub fn after(self, refusal: &Refusal) -> Self {
        match refusal {
            Refusal::NoCode if self == Self::Name => Self::Nothing,
            Refusal::NoCode | Refusal::Missing | Refusal::NeedsImport { .. } | Refusal::NeedsHelper { .. } => {
                Self::Name
            }
            _ => Self::Fence,
        }
    }

    /// The start of a further reply, which goes on from a diagnosis in `reply` to its code.
    pub fn resumed(self, reply: &Reply, copy: &WorkingCopy, place: &Place, extent: Extent) -> Option<Released> {
        let cause = reply.text().split("```").next()?.trim_end();
        let cause = Released::quoted_from(reply, cause).filter(|_| self == Self::Diagnosis)?;
        let fence = Self::Fence.text(copy, place, extent)?;
        Some(Released::fill("{}{}\n\n{}", &[&Released::fixed(DIAGNOSIS), &cause, &fence]))
    }

    /// A file, top-level code or prose gets none: there, chatter that ignores the fence could pass for the code.
    pub fn text(self, copy: &WorkingCopy, place: &Place, extent: Extent) -> Option<Released> {
        let is_text = !copy.code().is_program()
            || place.definition_in(copy.code()).is_some_and(|id| copy.code().definitions[id].is_text);
        let header = match place {
            _ if self == Self::Nothing => return None,
            _ if self == Self::Diagnosis => return Some(Released::fixed(DIAGNOSIS)),
            _ if extent == Extent::Line => {
                let tag = Released::fixed(copy.source().fence_tag());
                return Some(Released::fill("The line that must change:\n```{}\n", &[&tag]));
            }
            _ if extent.is_changes() => Some(Released::fixed("<<<<<<< OLD\n")),
            _ if copy.code().language.is_none() || copy.code().rules().holds_fences => return None,
            Place::File | Place::Statements(_) => return None,
            _ if self == Self::Fence => None,
            _ if is_text => key(copy, place),
            Place::New(addition) => method_header(copy, addition),
            _ => header(copy, place),
        };
        Some(Released::fill("```{}\n{}", &[&Released::fixed(copy.source().fence_tag()), &header.unwrap_or_default()]))
    }
}

/// Goes on from `begun`, which asked for the `lines` that must change, to their new version.
/// Unless the task stands between the two, a small model copies the lines.
pub fn after_quote(begun: &Released, lines: &Released, task: &Released, copy: &WorkingCopy) -> Released {
    let tag = Released::fixed(copy.source().fence_tag());
    Released::fill("{}{}```\nThe task is: {}\nSo the line becomes:\n```{}\n", &[begun, lines, task, &tag])
}

fn header(copy: &WorkingCopy, place: &Place) -> Option<Released> {
    let (code, id) = (copy.code(), place.definition_in(copy.code())?);
    let definition = &code.definitions[id];
    let has_parameters = code.text[definition.name_span.end..].strip_prefix('(').is_some_and(|it| !it.starts_with(')'));
    // Tokenizers join a bracket to what follows it, and a model goes astray when begun inside a token.
    let more = if has_parameters { 1 + leading_parameter(code, definition).map_or(0, str::len) } else { 0 };
    let header = code.text.get(definition.core_start()..definition.name_span.end + more)?;
    copy.show_definition(id)?.part(header).filter(|_| !header.ends_with('_'))
}

/// `"port":` or `port:`. Without it, a small model retypes the file around the key.
fn key(copy: &WorkingCopy, place: &Place) -> Option<Released> {
    let (code, shown) = (copy.code(), place.shown(copy));
    let id = place.definition_in(code).filter(|&id| code.definitions[id].kind == DefinitionKind::Key)?;
    let word = code.text_of(id).split_whitespace().next()?;
    shown.part(word).filter(|_| word.trim_end_matches([':', '"']).ends_with(code.definitions[id].name()))
}

fn method_header(copy: &WorkingCopy, addition: &Addition) -> Option<Released> {
    let name = addition.name.as_ref().filter(|name| addition.is_member && !name.as_str().contains('('))?;
    let own_name = name.part(name.as_str().rsplit('.').next()?)?;
    Some(Released::fill(copy.code().rules().method_start.as_deref()?, &[&own_name]))
}

/// `self` in `def heal(self)`, but nothing in `void heal(int amount)`, whose type may have to change.
fn leading_parameter<'c>(code: &Code, definition: &'c Definition) -> Option<&'c str> {
    let name = definition.params.as_ref()?.first()?.name.as_str();
    let inside = code.text[definition.name_span.end..].strip_prefix('(')?;
    (!name.is_empty() && words::occurrences(inside, name).next() == Some(0)).then_some(name)
}
