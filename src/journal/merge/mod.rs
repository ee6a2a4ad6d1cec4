//! Takes a change back from a file that has been edited since.

mod lines;
mod needs;
mod places;

use encoding_rs::Encoding;

use self::places::{Findings, Side};
use super::entry::Change;
use crate::project::Text;
use crate::syntax::Code;

pub struct Reverted {
    /// `None` for no file. Where later work conflicts, it holds the text from before the change.
    pub bytes: Option<Vec<u8>>,
    pub has_conflict: bool,
    /// The file no longer held all of the change.
    pub was_lost: bool,
    /// The file differed from the change's result only as a formatter would make it.
    pub was_only_formatted: bool,
}

/// `current` with `change` taken back.
pub fn without(change: &Change, current: Option<&[u8]>, encoding: Option<&'static Encoding>) -> Reverted {
    let (before, after) = (change.before.as_deref(), change.after.as_deref());
    let whole = Reverted {
        bytes: change.before.clone(),
        has_conflict: current != before && current != after,
        was_lost: current != after && (current == before || current.is_none()),
        was_only_formatted: false,
    };
    let decode = |bytes: Option<&[u8]>| Text::decode(bytes?.to_vec(), encoding, &change.path).ok();
    let Some((base, ours)) = whole.has_conflict.then(|| decode(after).zip(decode(current))).flatten() else {
        return whole;
    };
    let parse = |text: &Text| Code::of_file(&change.path, text.text.clone()).ok();
    let was_only_formatted = places::differs_in_form_only(&base.text, &ours.text)
        && parse(&base).zip(parse(&ours)).is_some_and(|(base, ours)| base.means_the_same_as(&ours));
    let whole = Reverted { was_only_formatted, ..whole };
    let Some(theirs) = decode(before) else { return whole };
    let texts = [&base.text, &ours.text, &theirs.text];
    // A notebook's parts lie in its cells, not in the text that is merged here.
    let parsed = texts.map(|text| Code::of_file(&change.path, text.clone()).ok().filter(|code| code.text == *text));
    let (mut findings, mut by_place) = (Findings::default(), None);
    if let [Some(base), Some(ours), Some(theirs)] = &parsed {
        let merged = places::merge([base, ours, theirs].map(Side::whole), &mut findings);
        // A syntax error can hide a part, which then seems to have been removed.
        let is_sound = [base, ours, theirs].iter().all(|code| code.faults.is_empty());
        by_place = Some(merged).filter(|_| is_sound || !findings.has_conflict);
    }
    let text = by_place.unwrap_or_else(|| {
        let merged = lines::merge(&base.text, &ours.text, &theirs.text);
        findings = Findings { has_conflict: merged.has_conflict, is_partly_done: false };
        merged.text
    });
    let Some(bytes) = ours.format.encode(&text) else { return whole };
    let was_lost = findings.is_partly_done || text == ours.text;
    Reverted { bytes: Some(bytes), has_conflict: findings.has_conflict, was_lost, ..whole }
}

/// The same, but it keeps the imports that later work has come to use, and conflicts where that uses a definition.
pub fn without_breaking(change: &Change, current: Option<&[u8]>, encoding: Option<&'static Encoding>) -> Reverted {
    let reverted = without(change, current, encoding);
    if reverted.has_conflict || current == change.after.as_deref() {
        return reverted;
    }
    let read = |bytes: Option<&[u8]>| {
        let text = Text::decode(bytes?.to_vec(), encoding, &change.path).ok()?;
        Some((Code::of_file(&change.path, text.text.clone()).ok().filter(|code| code.text == text.text)?, text.format))
    };
    let [Some((before, _)), Some((now, format)), Some((merged, _))] =
        [change.before.as_deref(), current, reverted.bytes.as_deref()].map(read)
    else {
        return reverted;
    };
    match needs::supplied(&before, &now, merged).and_then(|text| format.encode(&text)) {
        Some(bytes) => Reverted { bytes: Some(bytes), ..reverted },
        None => Reverted { has_conflict: true, ..reverted },
    }
}

/// `current` with `change` made in it, unless they conflict.
pub fn with(change: &Change, current: Option<&[u8]>, encoding: Option<&'static Encoding>) -> Option<Vec<u8>> {
    let opposite = Change { before: change.after.clone(), after: change.before.clone(), ..change.clone() };
    let merged = without(&opposite, current, encoding);
    merged.bytes.filter(|_| !merged.has_conflict)
}

/// Whether `current` is what overwriting one side of `change` with the other leaves when it is cut short.
pub fn is_torn(change: &Change, current: &[u8]) -> bool {
    let (Some(before), Some(after)) = (&change.before, &change.after) else { return false };
    let is_mix = |at: usize| [before, after].iter().any(|side| side.get(at) == Some(&current[at]));
    (before.len().min(after.len())..=before.len().max(after.len())).contains(&current.len())
        && (0..current.len()).all(is_mix)
}
