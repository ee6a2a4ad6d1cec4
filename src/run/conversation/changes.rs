//! What a reply has changed, place by place: for the report to the model, the record and a review.

use similar::{Algorithm, DiffOp};

use crate::journal::record::{StepOutcome, StepRecord};
use crate::scope::{FileId, Released, WorkingCopy, Workspace};
use crate::syntax::{Code, DefinitionId, Span, lines};

/// The lines of one file that have changed for one place, or for several that no unchanged line parts.
pub struct Change {
    pub file: FileId,
    /// Each with its verb: `edit`, `add`, `remove` or `rewrite`. The label is empty for the file itself.
    places: Vec<(&'static str, Released)>,
    /// The old text's stretches, each with what has taken its place.
    pub edits: Vec<(Span, String)>,
}

impl Change {
    pub fn text(&self, files: &Workspace) -> Released {
        let verbs: Vec<Released> =
            self.places.iter().map(|(verb, label)| Released::join([&Released::fixed(verb), label], " ")).collect();
        let joint = if self.places.iter().all(|(_, label)| label.is_empty()) { " " } else { " in " };
        Released::join([&Released::join(&verbs, ", "), &files[self.file].source().label()], joint)
    }

    pub fn records(&self, files: &Workspace, attempt: u32, outcome: StepOutcome) -> Vec<StepRecord> {
        let record = |(verb, label): &(&str, Released)| StepRecord {
            action: (*verb).to_owned(),
            path: files[self.file].path().to_string(),
            place: Some(label.as_str().to_owned()).filter(|label| !label.is_empty()),
            to: None,
            planned_by: "model".to_owned(),
            attempt,
            outcome,
        };
        self.places.iter().map(record).collect()
    }
}

pub fn between(before: &Workspace, after: &Workspace) -> Vec<Change> {
    after.ids().flat_map(|file| in_file(file, &after.as_in(before, file), &after[file])).collect()
}

/// The outermost definitions of `code` that `other` lacks.
fn only_in(code: &Code, other: &Code) -> Vec<DefinitionId> {
    let there = code.counterparts_in(other);
    let is_alone =
        |&id: &DefinitionId| there[id].is_none() && code.definitions[id].parent.is_none_or(|it| there[it].is_some());
    code.ids().filter(is_alone).filter(|&id| code.stands_alone(id) && code.language.is_some()).collect()
}

fn in_file(file: FileId, old: &WorkingCopy, new: &WorkingCopy) -> Vec<Change> {
    let (was, is) = (old.code(), new.code());
    if was.text == is.text {
        return Vec::new();
    } else if was.text.trim().is_empty() {
        return vec![Change {
            file,
            places: vec![("rewrite", Released::default())],
            edits: vec![(0..was.text.len(), is.text.clone())],
        }];
    }
    let [(old_starts, old_lines), (new_starts, new_lines)]: [(Vec<usize>, Vec<&str>); 2] =
        [was, is].map(|code| lines::with_offsets(&code.text).unzip());
    let span = |starts: &[usize], rows: std::ops::Range<usize>, code: &Code| {
        let start = |row: usize| starts.get(row).copied().unwrap_or(code.text.len());
        start(rows.start)..start(rows.end)
    };
    let (mut added, mut removed, mut changes) = (only_in(is, was), only_in(was, is), Vec::<Change>::new());
    let operations = similar::capture_diff_slices(Algorithm::Patience, &old_lines, &new_lines);
    for operation in operations.iter().filter(|it| !matches!(it, DiffOp::Equal { .. })) {
        let (from, to) = (span(&old_starts, operation.old_range(), was), span(&new_starts, operation.new_range(), is));
        let gone = removed.extract_if(.., |id| from.contains(&was.definitions[*id].name_span.start));
        let mut places: Vec<_> = gone.map(|id| ("remove", old.source().name(id))).collect();
        let fresh = added.extract_if(.., |id| to.contains(&is.definitions[*id].name_span.start));
        places.extend(fresh.map(|id| ("add", new.source().name(id))));
        let (copy, span) = if is.slice(&to).trim().is_empty() { (old, from.clone()) } else { (new, to.clone()) };
        let at = lines::trimmed(&copy.code().text, span).start;
        let label = match copy.code().definition_at(at) {
            Some(id) => copy.source().name(id),
            None if copy.code().imports.iter().any(|it| it.statement.contains(&at)) => Released::fixed("the imports"),
            None => Released::default(),
        };
        let is_its_own = |id: DefinitionId| {
            copy.code().definitions[id].kind.is_callable() && places.iter().all(|(_, it)| *it != label)
        };
        if places.is_empty() || copy.code().definition_at(at).is_some_and(is_its_own) {
            places.insert(0, ("edit", label));
        }
        let edit = (from, is.slice(&to).to_owned());
        match changes.iter_mut().find(|other| other.places.iter().any(|(_, label)| *label == places[0].1)) {
            Some(change) => {
                change.places.extend(places.into_iter().skip(1));
                change.edits.push(edit);
            }
            None => changes.push(Change { file, places, edits: vec![edit] }),
        }
    }
    changes
}
