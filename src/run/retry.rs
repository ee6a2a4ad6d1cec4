//! What to ask for in the next round, after one that did not succeed.

use super::editing::{Asked, Editor};
use super::verify::Failure;
use super::work::{Work, likely_reply};
use crate::edit::{Target, locate};

/// About 300 lines. Retyping more as a last resort takes longer than it is worth, so the model chooses again.
const MOST_TOKENS_RETYPED: usize = 4000;

/// What the check's output points at, or else the same targets again.
pub fn after_failed_check(editor: &mut Editor, failure: &Failure) -> Vec<Work> {
    let mut blamed: Vec<(usize, Target)> = Vec::new();
    for (file, draft) in editor.drafts.iter().enumerate() {
        match locate::at_fault(draft, &failure.output) {
            targets if !targets.is_empty() && locate::is_rewritten_whole(draft) => blamed.push((file, Target::File)),
            targets => blamed.extend(targets.into_iter().map(|target| (file, target))),
        }
    }
    let is_same = |asked: &Asked, file: usize, target: &Target| {
        asked.file == file && target.covers(&asked.target, editor.drafts[file].code())
    };
    let is_blamed = |asked: &Asked| blamed.iter().any(|(file, target)| is_same(asked, *file, target));
    let has_failed_twice =
        |asked: &Asked| editor.tried.iter().filter(|tried| is_same(asked, tried.file, &tried.target)).count() > 1;
    if blamed.is_empty() && editor.asked.iter().all(|asked| asked.is_guess && has_failed_twice(asked)) {
        return after_no_progress(editor);
    }
    // A failed assertion points at the test, which is rarely what is wrong.
    let again = if editor.asked.iter().any(is_blamed) { &[][..] } else { &editor.asked };
    again.iter().map(Asked::again).chain(blamed.into_iter().map(|(file, target)| Work::edit(file, target))).collect()
}

pub fn after_no_progress(editor: &mut Editor) -> Vec<Work> {
    let is_concerned = |&file: &usize| {
        editor.drafts[file].is_listed()
            || editor.tried.is_empty()
            || editor.tried.iter().any(|tried| tried.file == file)
    };
    let files: Vec<usize> = (0..editor.drafts.len()).filter(is_concerned).collect();
    files.into_iter().flat_map(|file| next_in_file(editor, file)).collect()
}

/// Where the place was inlane's own idea, another is tried; on the last attempt, the whole file.
fn next_in_file(editor: &mut Editor, file: usize) -> Vec<Work> {
    let draft = &editor.drafts[file];
    let asked: Vec<&Asked> = editor.asked.iter().filter(|asked| asked.file == file).collect();
    let was_guess = asked.is_empty() || asked.iter().any(|asked| asked.is_guess);
    let is_last = editor.attempt == editor.attempts;
    let has_other_places = draft.is_whole() && !locate::is_rewritten_whole(draft);
    if has_other_places && (was_guess || (is_last && !draft.is_changed())) {
        let is_short = likely_reply(draft, &Target::File) <= MOST_TOKENS_RETYPED;
        // A change in the wrong place must not stay.
        editor.drafts[file] = draft.reset();
        let retypes = is_last && is_short && editor.can_retype(file);
        vec![if retypes { Work::edit(file, Target::File) } else { Work::Choose { file } }]
    } else if asked.is_empty() {
        Work::in_file(&editor.asker.prepared.scope, file, &editor.wish)
    } else {
        asked.into_iter().map(Asked::again).collect()
    }
}
