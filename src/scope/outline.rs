//! Outlines: imports, names and signatures, without bodies, values or comments.

use std::collections::BTreeSet;

use super::{Released, Source};
use crate::syntax::{DefinitionId, DefinitionKind, lines};

const MOST_IMPORTS: usize = 15;

impl Source {
    pub fn signature(&self, id: DefinitionId) -> Released {
        if self.is_hidden(id) { self.name(id) } else { self.masks.release(&self.code.definitions[id].signature) }
    }

    /// The imports, and the signatures of `ids` under those of the definitions that enclose them.
    pub(super) fn outline(&self, ids: impl IntoIterator<Item = DefinitionId>) -> Released {
        let code = &self.code;
        let is_visible = |at: usize| !self.hidden.iter().any(|&id| code.definitions[id].with_comments.contains(&at));
        let imports = code.imports.iter().filter(|import| is_visible(import.span.start)).take(MOST_IMPORTS);
        let mut rows: Vec<String> = imports
            .map(|import| code.rules().import_statement(&lines::one_line(&code.without_comments(&import.span))))
            .collect();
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
        self.masks.release(&rows.join("\n"))
    }

    /// A ban on one overload leaves its prototype uncovered, and that would give the signature away.
    fn has_hidden_namesake(&self, id: DefinitionId) -> bool {
        let definition = &self.code.definitions[id];
        definition.kind == DefinitionKind::Prototype
            && self.hidden.iter().any(|&hidden| self.code.definitions[hidden].path == definition.path)
    }

    pub(super) fn whole_outline(&self) -> Released {
        self.outline(self.code.ids().filter(|&id| self.code.stands_alone(id)))
    }
}
