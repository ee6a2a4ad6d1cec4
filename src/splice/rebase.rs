//! Applies a run's changes to a file that the user has saved meanwhile.

use super::replace;
use crate::scope::WorkingCopy;
use crate::syntax::{Code, DefinitionId, Span};

/// The changes of `edited` on top of `fresh`, the same file as the user has saved it meanwhile.
///
/// `None` when the user touched a definition that the run changed, or lines next to its other changes.
pub fn rebase(edited: &WorkingCopy, fresh: &WorkingCopy) -> Option<WorkingCopy> {
    let (base, ours, theirs) = (edited.original(), edited.code(), fresh.code());
    let (in_ours, in_theirs) = (base.counterparts_in(ours), base.counterparts_in(theirs));
    let is_edited = |&id: &DefinitionId| {
        !base.definitions[id].kind.is_container()
            && base.stands_alone(id)
            && in_ours[id].is_none_or(|new| ours.text_of(new) != base.text_of(id))
    };
    let edited_ids: Vec<DefinitionId> = base.ids().filter(is_edited).collect();
    if edited_ids.iter().any(|&id| in_theirs[id].is_none_or(|new| theirs.text_of(new) != base.text_of(id))) {
        return None;
    }
    // A line merge refuses changes on neighbouring lines, though they are in different definitions.
    let by_definition = || {
        let swap = |code: &Code, place: &dyn Fn(DefinitionId) -> Option<DefinitionId>| {
            let mut spans: Vec<(Span, &str)> = edited_ids
                .iter()
                .map(|&id| Some((code.definitions[place(id)?].span.clone(), ours.text_of(in_ours[id]?))))
                .collect::<Option<_>>()?;
            spans.sort_by_key(|(span, _)| span.start);
            spans.dedup_by(|inner, outer| inner.0.start < outer.0.end);
            Some(spans.iter().rev().fold(code.text.clone(), |mut text, (span, new)| {
                text.replace_range(span.clone(), new);
                text
            }))
        };
        swap(base, &Some).filter(|text| *text == ours.text).and_then(|_| swap(theirs, &|id| in_theirs[id]))
    };
    let by_line = || {
        let merge = similar::TextMerge::from_lines(&base.text, &ours.text, &theirs.text);
        (!merge.is_conflicted()).then(|| merge.to_string())
    };
    let merged = replace::parse(theirs, by_definition().or_else(by_line)?).ok()?;
    replace::revise(fresh, merged).ok()
}
