//! The blocks of a reply in a conversation: code, old and new lines between marks, or a diff.

use std::sync::LazyLock;

use regex::Regex;

use super::fences;
use super::hunks::{Hunk, is_mark};
use crate::splice::Refusal;

static STRAY_MARK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^\s*(?:<{5,9}|>{5,9}|[+=-]{5,9} ?[A-Z]{3,})(?: \S+)?\s*$").expect("the pattern is fixed")
});

#[derive(Debug, PartialEq, Eq)]
pub struct Block<'r> {
    /// What may name its file, the nearest last: the line before it, the fence's own line, a diff's header.
    pub headings: Vec<&'r str>,
    pub tag: &'r str,
    pub content: Content<'r>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Content<'r> {
    Code(&'r str),
    Hunks(Vec<Hunk<'r>>),
}

impl<'r> Block<'r> {
    /// Its first line that is not blank.
    pub fn first_line(&self) -> &'r str {
        let is_filled = |line: &&str| !line.is_empty();
        match &self.content {
            Content::Code(code) => code.lines().map(str::trim).find(is_filled),
            Content::Hunks(hunks) => {
                hunks.iter().flat_map(|it| it.old.iter().chain(&it.new)).map(|it| it.trim()).find(is_filled)
            }
        }
        .unwrap_or("")
    }
}

/// Whether `new` has more lines that look like the marks of a change than `old` has.
pub fn has_stray_mark<'t>(old: impl Iterator<Item = &'t str>, new: impl Iterator<Item = &'t str>) -> bool {
    let is_stray = |line: &&str| STRAY_MARK.is_match(line);
    new.filter(is_stray).count() > old.filter(is_stray).count()
}

pub(super) fn opens_a_hunk(line: &str) -> bool {
    is_mark(line, '<')
}

/// Git ends a conflict with the name of a branch instead.
fn closes_a_change(line: &str) -> bool {
    ["NEW", "REPLACE", "UPDATED"].iter().any(|label| line.trim_end().ends_with(label))
}

/// The hunk whose first mark is `lines[0]`, and how many lines it takes.
///
/// Old lines may hold a merge conflict, or some of its marks. A heading's underline looks like the divider,
/// and is taken to be in the old lines as often as in the new.
pub(super) fn hunk<'r>(lines: &[&'r str]) -> Result<(Hunk<'r>, usize), Refusal> {
    let (mut depth, mut dividers) = (0_usize, Vec::new());
    let has_closer = |rest: &[&str]| rest.iter().take_while(|it| !opens_a_hunk(it)).any(|it| is_mark(it, '>'));
    for (row, line) in lines.iter().enumerate().skip(1) {
        // Models often close the fence in place of the last mark.
        let is_last_fence = fences::fence(line).is_some_and(|it| it.tag.is_empty()) && !has_closer(&lines[row..]);
        if opens_a_hunk(line) && dividers.is_empty() {
            depth += 1;
        } else if is_mark(line, '>') && depth > 0 && !closes_a_change(line) {
            depth -= 1;
            dividers.clear();
        } else if line.trim() == "=======" {
            dividers.push(row);
        } else if is_mark(line, '>') || is_last_fence || opens_a_hunk(line) {
            let divider =
                *dividers.get(dividers.len() / 2).filter(|_| dividers.len() % 2 == 1).ok_or(Refusal::Marks)?;
            let hunk = Hunk { old: lines[1..divider].to_vec(), new: lines[divider + 1..row].to_vec() };
            if has_stray_mark(hunk.old.iter().copied(), hunk.new.iter().copied()) {
                return Err(Refusal::Marks);
            }
            return Ok((hunk, row + usize::from(is_mark(line, '>'))));
        }
    }
    Err(Refusal::CutOff)
}

pub(super) fn is_diff(tag: &str, code: &str) -> bool {
    let starts = ["@@", "diff --git ", "--- a/", "--- /dev/null", "*** Begin Patch"];
    ["diff", "patch"].contains(&tag) || starts.iter().any(|start| code.trim_start().starts_with(start))
}

/// One block for each file of the diff. The numbers after `@@` are not read, since models count badly.
pub(super) fn of_diff<'r>(headings: &[&'r str], code: &'r str) -> Vec<Block<'r>> {
    let lines: Vec<&str> = code.lines().collect();
    let (mut files, mut row) = (vec![(headings.to_vec(), vec![Hunk::default()])], 0);
    while let Some(&line) = lines.get(row) {
        // `--- a` alone takes out the SQL comment `-- a`.
        let header = lines.get(row + 1).and_then(|next| next.strip_prefix("+++ ")).filter(|_| line.starts_with("--- "));
        row += 1 + usize::from(header.is_some());
        if let Some(path) = header.map(|path| path.trim_start_matches("b/")).or(line.strip_prefix("*** Update File: "))
        {
            files.push((vec![path], vec![Hunk::default()]));
            continue;
        }
        let hunks = &mut files.last_mut().expect("there is a first file").1;
        let hunk = hunks.last_mut().expect("there is a first hunk");
        match line.split_at_checked(1).unwrap_or(("", line)) {
            ("-", rest) => hunk.old.push(rest),
            ("+", rest) => hunk.new.push(rest),
            ("\\", _) => {}
            _ if ["@@", "diff ", "index ", "new file ", "*** "].iter().any(|it| line.starts_with(it))
                || line.trim() == "..." =>
            {
                hunks.push(Hunk::default());
            }
            (sign, rest) => [&mut hunk.old, &mut hunk.new]
                .into_iter()
                .for_each(|side| side.push(if sign == " " { rest } else { line })),
        }
    }
    let block = |(headings, mut hunks): (Vec<&'r str>, Vec<Hunk<'r>>)| {
        hunks.retain(|hunk| hunk.old != hunk.new);
        (!hunks.is_empty()).then_some(Block { headings, tag: "", content: Content::Hunks(hunks) })
    };
    files.into_iter().filter_map(block).collect()
}
