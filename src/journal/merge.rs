//! Line diffs, and the three-way merge that lets an undo keep later work.

use similar::{MergeResolution, TextDiff, TextMerge};

use super::entry::Change;

pub struct Conflict;

/// `current` with `change` taken back.
pub fn without(change: &Change, current: Option<&[u8]>) -> Result<Option<Vec<u8>>, Conflict> {
    if current == change.after.as_deref() || current == change.before.as_deref() {
        return Ok(change.before.clone());
    }
    let (Some(base), Some(ours), Some(theirs)) = (change.after.as_deref(), current, change.before.as_deref()) else {
        return Err(Conflict);
    };
    let merge = TextMerge::from_lines(base, ours, theirs);
    let mut merged = Vec::new();
    for region in merge.regions() {
        let lines: Vec<Option<&[u8]>> = match region.resolution() {
            MergeResolution::Conflict => return Err(Conflict),
            MergeResolution::Theirs => region.theirs_range().map(|line| merge.theirs_line(line)).collect(),
            _ => region.ours_range().map(|line| merge.ours_line(line)).collect(),
        };
        merged.extend(lines.into_iter().flatten().flatten());
    }
    Ok(Some(merged))
}

/// Whether `current` is what overwriting one side of `change` with the other leaves when it is cut short.
pub fn is_torn(change: &Change, current: &[u8]) -> bool {
    let (Some(before), Some(after)) = (&change.before, &change.after) else { return false };
    let is_mix = |at: usize| [before, after].iter().any(|side| side.get(at) == Some(&current[at]));
    (before.len().min(after.len())..=before.len().max(after.len())).contains(&current.len())
        && (0..current.len()).all(is_mix)
}

/// `None` stands for a file that is absent.
pub fn unified_diff(path: &str, before: Option<&str>, after: Option<&str>, context_lines: usize) -> String {
    let name = |side: &str, text: Option<&str>| text.map_or("/dev/null".to_owned(), |_| format!("{side}/{path}"));
    let mut config = TextDiff::configure();
    let diff = config.timeout(std::time::Duration::from_secs(2)).diff_lines(before.unwrap_or(""), after.unwrap_or(""));
    let text =
        diff.unified_diff().context_radius(context_lines).header(&name("a", before), &name("b", after)).to_string();
    text.replace(crate::project::is_raw_byte, "\u{fffd}")
}
