//! The wording of every request. Each token here is read at a small model's pace, so there are few.

use super::target::Anchor;
use super::{Target, Wish};
use crate::model::Prompt;
use crate::scope::{Draft, Released};
use crate::syntax::LeadKind;
use crate::syntax::indent::Piece;

const EDITOR: &str = "You are a careful programmer. Reply with only the code, in one code block.";
pub(super) const ADVISER: &str = "You answer questions about code briefly.";

/// What every request of a run has in common.
pub struct Brief<'a> {
    pub shared: &'a Released,
    pub task: &'a Released,
    pub error: &'a Released,
    pub wish: &'a Wish,
    /// All the writable files as they are now.
    pub drafts: &'a [Draft],
}

/// Nothing at all when a part is empty.
pub(super) fn fill(wording: &'static str, parts: &[&Released]) -> Released {
    if parts.iter().any(|part| part.is_empty()) { Released::default() } else { Released::fill(wording, parts) }
}

pub(super) fn fenced(draft: &Draft, code: &Released) -> Released {
    if code.is_empty() { Released::default() } else { code.fenced(draft.source().fence_tag()) }
}

/// The target's present text, as the model may see it.
pub fn shown(draft: &Draft, target: &Target) -> Released {
    let code = draft.code();
    let text = match target {
        Target::Definition(anchor) | Target::Removal(anchor) => {
            anchor.id_in(code).and_then(|id| draft.show_definition(id))
        }
        Target::Statements(_) => target.span_in(code).and_then(|span| draft.show(&Piece::new(code, span))),
        Target::File if !code.text.trim().is_empty() => draft.show(&Piece::whole(code)),
        _ => None,
    };
    text.unwrap_or_default()
}

impl Brief<'_> {
    pub(super) fn prompt(&self, system: &'static str, sections: &[Released]) -> Prompt {
        Prompt {
            system: Released::fixed(system),
            shared: self.shared.clone(),
            question: Released::join(sections, "\n\n"),
            ..Prompt::default()
        }
    }

    pub(super) fn task(&self) -> Released {
        let error =
            if self.error.is_empty() { Released::default() } else { fill("The error:\n{}", &[&self.error.fenced("")]) };
        Released::join([&error, &fill("Task: {}", &[self.task])], "\n\n")
    }

    /// `remark` says what was wrong with the last attempt.
    pub fn edit(&self, draft: &Draft, target: &Target, remark: &Released) -> Prompt {
        let (path, code) = (draft.source().label(), fenced(draft, &shown(draft, target)));
        let (present, order) = match target {
            Target::Definition(anchor) | Target::Removal(anchor) => {
                let name = anchor.name();
                (
                    fill("This is `{}` from {}:\n{}", &[&name, &path, &code]),
                    fill("Write the new version of `{}`.", &[&name]),
                )
            }
            Target::New(Some(name)) => {
                (Released::default(), fill("Write only the code to add to {}: `{}`.", &[&path, name]))
            }
            Target::New(None) => (Released::default(), fill("Write only the new definition to add to {}.", &[&path])),
            Target::Imports => (Released::default(), fill("Write only the import lines to add to {}.", &[&path])),
            Target::Statements(_) => (
                fill("This is top-level code from {}:\n{}", &[&path, &code]),
                fill("Write the new version of this part of {}.", &[&path]),
            ),
            Target::File if code.is_empty() => (Released::default(), fill("Write the new file {}.", &[&path])),
            Target::File => (fill("This is {}:\n{}", &[&path, &code]), fill("Write the new version of {}.", &[&path])),
        };
        let may_add: Vec<Released> =
            draft.names_to_add().filter(|_| matches!(target, Target::Definition(_))).cloned().collect();
        let may_add = fill("You may also add: {}.", &[&Released::join(&may_add, ", ")]);
        let ending = Released::join([&self.task(), &may_add, remark, &order], "\n");
        let sections = [self.surroundings(draft, target), self.earlier_edits(Some((draft, target))), present, ending];
        let begun = start_of_reply(draft, target, keeps_opening(draft, target, self.wish));
        Prompt { begun, ..self.prompt(EDITOR, &sections) }
    }

    pub fn tips(&self) -> Prompt {
        let question = Released::fixed(
            "What else does this change need? Give at most three short points without code, or say: nothing.",
        );
        self.prompt(ADVISER, &[self.earlier_edits(None), Released::join([&self.task(), &question], "\n")])
    }
}

/// Whether the reply can be begun up to the target's name. That spares the model its doc comment, and a slip of name.
pub fn keeps_opening(draft: &Draft, target: &Target, wish: &Wish) -> bool {
    let (code, Target::Definition(anchor)) = (draft.code(), target) else { return false };
    anchor.id_in(code).map(|id| &code.definitions[id]).is_some_and(|definition| {
        let opening = code.text.get(definition.core_start()..definition.name_span.start);
        // Tokenizers join a last `_` to the bracket after it, and a model goes astray when begun inside a token.
        definition.kind.is_callable()
            && definition.name().ends_with(char::is_alphanumeric)
            && definition.leads.iter().all(|lead| lead.kind != LeadKind::Attribute)
            && opening.is_some_and(|opening| wish.keeps_opening(opening))
    })
}

/// An open fence, which spares the chatter, and `with_name` the definition up to its name.
///
/// A file or top-level code gets none: there, chatter that ignores the fence could pass for the code.
pub fn start_of_reply(draft: &Draft, target: &Target, with_name: bool) -> Option<Released> {
    let header = |anchor: &Anchor| {
        let (code, id) = (draft.code(), anchor.id_in(draft.code())?);
        let header = code.text.get(code.definitions[id].core_start()..code.definitions[id].name_span.end)?;
        draft.show_definition(id)?.part(header)
    };
    let start = match target {
        Target::Definition(anchor) if with_name => header(anchor).unwrap_or_default(),
        Target::Definition(_) | Target::New(_) | Target::Imports => Released::default(),
        _ => return None,
    };
    Some(Released::fill("```{}\n{}", &[&Released::fixed(draft.source().fence_tag()), &start]))
}

/// The line of the first byte in the target that cannot be shown, for want of an `encoding`.
pub fn undecodable_line(draft: &Draft, target: &Target) -> Option<usize> {
    draft.undecodable_line(&target.span_in(draft.code())?).filter(|_| !matches!(target, Target::Removal(_)))
}
