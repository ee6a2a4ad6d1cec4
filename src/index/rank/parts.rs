//! The pieces of a file that are ranked, each by itself.

use std::collections::HashMap;

use crate::index::Source;
use crate::syntax::{DefinitionId, DefinitionKind, Span};

/// An item of a list or an element that is this short is known by what it holds.
const LONGEST_RECORD: usize = 400;

#[derive(Clone, Debug)]
pub struct Part {
    /// `None` for top-level code, and for a document as a whole.
    pub id: Option<DefinitionId>,
    pub span: Span,
    /// What it holds before its first member.
    pub own: Span,
    pub has_members: bool,
    /// False for a class with members, which has little text of its own. A section has.
    pub is_leaf: bool,
}

impl Part {
    pub fn all_of(source: &Source) -> Vec<Self> {
        let code = &source.code;
        let standing: Vec<DefinitionId> = code.ids().filter(|&id| code.stands_alone(id)).collect();
        let mut first_members: HashMap<Option<DefinitionId>, usize> = HashMap::new();
        for definition in standing.iter().map(|&id| &code.definitions[id]) {
            first_members.entry(definition.parent).or_insert(definition.span.start);
        }
        let part = |id: Option<DefinitionId>, span: Span| {
            let kind = id.map(|id| code.definitions[id].kind);
            let first_member =
                if kind.is_none_or(DefinitionKind::is_container) { first_members.get(&id) } else { None };
            let is_record =
                matches!(kind, Some(DefinitionKind::Item | DefinitionKind::Element)) && span.len() < LONGEST_RECORD;
            let has_own_text = kind.is_none_or(|kind| kind == DefinitionKind::Section && code.rules().holds_fences);
            let own =
                span.start..if is_record { span.end } else { first_member.map_or(span.end, |&at| at.max(span.start)) };
            Self {
                id,
                span,
                own,
                has_members: first_member.is_some(),
                is_leaf: first_member.is_none() || has_own_text || is_record,
            }
        };
        let is_ranked = |&&id: &&DefinitionId| {
            let kind = code.definitions[id].kind;
            !source.is_hidden(id) && (kind.is_container() || !kind.is_secondary())
        };
        let definitions =
            standing.iter().filter(is_ranked).map(|&id| part(Some(id), code.definitions[id].span.clone()));
        let runs = code.statement_runs().into_iter();
        let runs = runs.map(|span| Self { id: None, own: span.clone(), span, has_members: false, is_leaf: true });
        definitions.chain(runs).chain((!code.is_program()).then(|| part(None, 0..code.text.len()))).collect()
    }
}
