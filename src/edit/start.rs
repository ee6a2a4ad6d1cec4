//! How much of a reply is written for the model. Reading is quicker than writing, and what is begun cannot go wrong.

use super::place::likely_class;
use super::{Target, Wish};
use crate::scope::{Released, WorkingCopy};
use crate::syntax::{Code, DecorationKind, Definition};
use crate::words;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    /// An open fence, which spares the chatter.
    Fence,
    /// Also the definition up to its name, which spares its doc comment.
    Name,
    /// Also the bracket after the name, so that the name cannot grow.
    Bracket,
    /// The opening of a new method, which a model shown no class tends to write without its `self`.
    Method,
}

impl Start {
    /// As much as the prompt surely leaves as it is.
    pub fn first(draft: &WorkingCopy, target: &Target, wish: &Wish) -> Self {
        let code = draft.code();
        let Some(definition) = definition_of(code, target) else {
            return if is_new_method(code, target, wish) { Self::Method } else { Self::Fence };
        };
        let opening = code.text.get(definition.core_start()..definition.name_span.start);
        let is_kept = definition.kind.is_callable()
            && definition.decorations.iter().all(|lead| lead.kind != DecorationKind::Attribute)
            && opening.is_some_and(|opening| wish.keeps_opening(opening));
        // Tokenizers join a bracket to the word after it, so unless it has to, the start does not end on one.
        let keeps_parameter =
            leading_parameter(code, definition).is_some_and(|name| !(wish.names(name) && wish.speaks_of_removal()));
        match (is_kept, keeps_parameter) {
            (true, true) => Self::Bracket,
            (true, false) => Self::Name,
            (false, _) => Self::Fence,
        }
    }

    /// A file or top-level code gets none: there, chatter that ignores the fence could pass for the code.
    pub fn text(self, draft: &WorkingCopy, target: &Target) -> Option<Released> {
        let header = || {
            let (code, Target::Definition(anchor)) = (draft.code(), target) else { return None };
            let id = anchor.id_in(code).filter(|_| self != Self::Fence)?;
            let definition = &code.definitions[id];
            let has_bracket = self == Self::Bracket && code.text[definition.name_span.end..].starts_with('(');
            let more = if has_bracket { 1 + leading_parameter(code, definition).map_or(0, str::len) } else { 0 };
            let header = code.text.get(definition.core_start()..definition.name_span.end + more)?;
            // Tokenizers join a last `_` to the bracket after it, and a model goes astray when begun inside a token.
            draft.show_definition(id)?.part(header).filter(|_| !header.ends_with('_'))
        };
        let method = || {
            let (Self::Method, Target::New(Some(name))) = (self, target) else { return None };
            let own_name = name.part(name.as_str().rsplit('.').next()?)?;
            Some(Released::fill(draft.code().language?.rules.method_start.as_deref()?, &[&own_name]))
        };
        let tag = Released::fixed(draft.source().fence_tag());
        matches!(target, Target::Definition(_) | Target::New(_) | Target::Imports)
            .then(|| Released::fill("```{}\n{}", &[&tag, &header().or_else(method).unwrap_or_default()]))
    }
}

fn is_new_method(code: &Code, target: &Target, wish: &Wish) -> bool {
    let is_plain_name = matches!(target, Target::New(Some(name)) if !name.as_str().contains('('));
    is_plain_name && likely_class(code, wish).is_some() && wish.asks_for_one_plain_method()
}

fn definition_of<'c>(code: &'c Code, target: &Target) -> Option<&'c Definition> {
    let Target::Definition(anchor) = target else { return None };
    anchor.id_in(code).map(|id| &code.definitions[id])
}

/// `self` in `def heal(self)`, but nothing in `void heal(int amount)`, whose type may have to change.
fn leading_parameter<'c>(code: &Code, definition: &'c Definition) -> Option<&'c str> {
    let name = definition.params.as_ref()?.first()?.name.as_str();
    let inside = code.text[definition.name_span.end..].strip_prefix('(')?;
    (!name.is_empty() && words::occurrences(inside, name).next() == Some(0)).then_some(name)
}
