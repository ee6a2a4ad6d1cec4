//! Outlines: imports, names and signatures, without bodies, values or comments.

use std::collections::BTreeSet;

use super::{Released, Shown, mask};
use crate::syntax::indent::Piece;
use crate::syntax::{DefinitionId, DefinitionKind, Span, lines};

const MOST_IMPORTS: usize = 15;

impl Shown {
    pub fn signature(&self, id: DefinitionId) -> Released {
        if self.is_hidden(id) || self.has_hidden_namesake(id) {
            self.own_name(id)
        } else {
            self.masks.release(&self.code.definitions[id].signature)
        }
    }

    pub(super) fn imports(&self, most: usize) -> Released {
        let code = &self.code;
        let imports = code.imports.iter().filter(|import| !self.hides(&import.span)).take(most);
        let statement = |span| code.rules().import_statement(&lines::one_line(&code.without_comments(span)));
        self.masks.release(&imports.map(|import| statement(&import.span)).collect::<Vec<_>>().join("\n"))
    }

    /// Some lines of the file. Nothing where they hold a part of a token, which could not be recognised alone.
    pub(super) fn show_lines(&self, span: &Span) -> Released {
        if mask::cuts_a_token(&self.code.text, span) {
            Released::default()
        } else {
            self.show(&Piece::new(&self.code, span.clone()))
        }
    }

    /// The imports, and the signatures of `ids` under those of the definitions that enclose them.
    pub(super) fn outline(&self, ids: impl IntoIterator<Item = DefinitionId>) -> Released {
        let (code, mut rows) = (&self.code, Vec::new());
        let shown: BTreeSet<DefinitionId> = ids.into_iter().flat_map(|id| code.lineage(id)).collect();
        for id in shown {
            let definition = &code.definitions[id];
            let indent = "  ".repeat(code.lineage(id).count() - 1);
            if self.hidden.contains(&id) {
                rows.push(format!("{indent}{}", definition.name()));
            } else if !self.is_hidden(id) && !self.has_hidden_namesake(id) {
                rows.push(format!("{indent}{}", definition.signature));
            }
        }
        Released::join([&self.imports(MOST_IMPORTS), &self.masks.release(&rows.join("\n"))], "\n")
    }

    /// A ban on one overload leaves its prototype uncovered, and that would give the signature away.
    fn has_hidden_namesake(&self, id: DefinitionId) -> bool {
        let definition = &self.code.definitions[id];
        definition.kind == DefinitionKind::Prototype
            && self.hidden.iter().any(|&hidden| self.code.definitions[hidden].path == definition.path)
    }
}
