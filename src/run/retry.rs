//! What to ask for in the next round, after one that did not succeed.

use super::editing::{Asked, Editor};
use super::verify::Failure;
use super::work::Work;
use crate::edit::{Target, locate};
use crate::scope::Draft;

/// What the check's output points at, or else the same targets again.
pub fn after_failed_check(editor: &Editor, failure: &Failure) -> Vec<Work> {
    let at_fault = |(file, draft): (usize, &Draft)| {
        let targets = locate::at_fault(draft, &failure.output);
        let whole = (!targets.is_empty() && locate::is_rewritten_whole(draft)).then(|| vec![Target::File]);
        whole.unwrap_or(targets).into_iter().map(move |target| Work::edit(file, target))
    };
    let mut work: Vec<Work> = editor.drafts.iter().enumerate().flat_map(at_fault).collect();
    // A failed assertion points at the test, which is rarely what is wrong.
    let is_blamed = |asked: &Asked| {
        work.iter().any(|work| matches!(work, Work::Edit { file, target, .. } if *file == asked.file && target.covers(&asked.target, editor.drafts[*file].code())))
    };
    if !editor.asked.iter().any(is_blamed) {
        work.splice(0..0, again(editor));
    }
    work
}

fn again(editor: &Editor) -> Vec<Work> {
    editor
        .asked
        .iter()
        .map(|asked| Work::Edit { file: asked.file, target: asked.target.clone(), is_guess: asked.is_guess })
        .collect()
}

/// Where the place was inlane's own idea, another is tried; on the last attempt, the whole file.
pub fn after_no_progress(editor: &mut Editor) -> Vec<Work> {
    let mut files: Vec<usize> = editor.tried.iter().map(|tried| tried.file).collect();
    files.extend((0..editor.drafts.len()).filter(|&file| editor.drafts[file].is_listed() || editor.tried.is_empty()));
    files.sort_unstable();
    files.dedup();
    let mut work = Vec::new();
    for file in files {
        let draft = &editor.drafts[file];
        let same: Vec<Work> = again(editor)
            .into_iter()
            .filter(|work| matches!(work, Work::Edit { file: other, .. } if *other == file))
            .collect();
        let was_guess = same.is_empty() || editor.asked.iter().any(|asked| asked.file == file && asked.is_guess);
        let is_last = editor.attempt == editor.attempts;
        if !draft.is_whole() || locate::is_rewritten_whole(draft) || (!was_guess && (!is_last || draft.is_changed())) {
            work.extend(if same.is_empty() {
                Work::in_file(&editor.asker.prepared.scope, file, &editor.wish)
            } else {
                same
            });
        } else {
            // A change in the wrong place must not stay.
            editor.drafts[file] = draft.reset();
            work.push(if is_last && editor.can_retype(file) {
                Work::edit(file, Target::File)
            } else {
                Work::Choose { file }
            });
        }
    }
    work
}
