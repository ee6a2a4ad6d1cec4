//! A three-way merge of lines that refuses a change whose place it cannot be sure of.

use std::ops::Range;

use similar::{MergeResolution, TextMerge};

pub struct Merged {
    /// Where the sides conflict, it holds theirs.
    pub text: String,
    pub has_conflict: bool,
}

pub fn merge(base: &str, ours: &str, theirs: &str) -> Merged {
    let merge = TextMerge::from_lines(base, ours, theirs);
    let base: Vec<&str> = (0..merge.base_len()).filter_map(|line| merge.base_line(line)).collect();
    let ours: Vec<&str> = (0..merge.ours_len()).filter_map(|line| merge.ours_line(line)).collect();
    let mut merged = Merged { text: String::new(), has_conflict: merge.is_conflicted() };
    for region in merge.regions() {
        if region.resolution() == MergeResolution::Theirs {
            merged.has_conflict |= !is_anchored(&base, region.base_range(), &ours, region.ours_range().start);
        }
        match region.resolution() {
            MergeResolution::Theirs | MergeResolution::Conflict => {
                merged.text.extend(region.theirs_range().filter_map(|line| merge.theirs_line(line)));
            }
            _ => merged.text.extend(ours[region.ours_range()].iter().copied()),
        }
    }
    merged
}

/// A diff pairs lines that merely look alike. So the lines above `range`, and those below, are each asked where it has
/// gone in `ours`: one side must say `start`, and neither may say anything else.
fn is_anchored(base: &[&str], range: Range<usize>, ours: &[&str], start: usize) -> bool {
    let found = [-1, 1].map(|direction| places_like(base, range.clone(), ours, direction));
    found.iter().flatten().all(|&at| at == start) && found.iter().any(|places| !places.is_empty())
}

/// Where `ours` has the lines of `range`, with as many lines beside them as it takes to tell them apart in `base`.
fn places_like(base: &[&str], range: Range<usize>, ours: &[&str], direction: isize) -> Vec<usize> {
    fn line<'t>(lines: &[&'t str], at: usize, offset: isize) -> Option<&'t str> {
        lines.get(at.checked_add_signed(offset)?).copied()
    }
    let holders = |lines: &[&str]| -> Vec<usize> {
        (0..=lines.len()).filter(|&at| lines[at..].starts_with(&base[range.clone()])).collect()
    };
    let (mut in_base, mut in_ours) = (holders(base), holders(ours));
    let mut offset = if direction < 0 { -1 } else { range.len() as isize };
    while in_base.len() > 1 {
        let wanted = line(base, range.start, offset);
        in_base.retain(|&at| line(base, at, offset) == wanted);
        in_ours.retain(|&at| line(ours, at, offset) == wanted);
        offset += direction;
    }
    in_ours
}
