//! Finds the changes in a reply that holds only changes: old and new lines between conflict marks, or a diff.

use super::fences;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Hunk<'r> {
    pub old: Vec<&'r str>,
    pub new: Vec<&'r str>,
}

pub fn is_mark(line: &str, sign: char) -> bool {
    let rest = line.trim().trim_start_matches(sign);
    line.trim().len() - rest.len() >= 5 && rest.split_whitespace().count() <= usize::from(sign != '=')
}

/// Whether the text has lines that could be taken for the marks, as a Markdown heading or a merge conflict has.
pub fn has_marks(text: &str) -> bool {
    text.lines().any(|line| is_mark(line, '<') || is_mark(line, '>') || line.trim() == "=======")
}

pub fn starts_inside(reply: &str) -> bool {
    reply.lines().take_while(|line| !is_mark(line, '<')).any(|line| line.trim() == "=======")
}

/// Whether a block holds nothing but the marks.
pub fn is_empty(block: &str) -> bool {
    block.lines().all(|line| line.trim().is_empty() || has_marks(line))
}

/// Empty when the reply is plain code. `None` when it breaks off inside a change.
pub fn find(reply: &str) -> Option<Vec<Hunk<'_>>> {
    if reply.lines().any(|line| is_mark(line, '<')) { between_marks(reply) } else { Some(in_diffs(reply)) }
}

fn between_marks(reply: &str) -> Option<Vec<Hunk<'_>>> {
    let (mut hunks, mut open): (Vec<Hunk>, Option<(Hunk, bool)>) = Default::default();
    let mut lines = reply.lines().peekable();
    while let Some(line) = lines.next() {
        // Models often close the fence in place of the last mark.
        let ends_reply =
            line.starts_with("```") && !lines.clone().take_while(|it| !is_mark(it, '<')).any(|it| is_mark(it, '>'));
        match &mut open {
            Some((_, true)) if is_mark(line, '>') || is_mark(line, '<') || ends_reply => {
                hunks.extend(open.take().map(|(hunk, _)| hunk));
                open = is_mark(line, '<').then(Default::default);
            }
            Some((hunk, false)) if hunk.old.is_empty() && ends_reply && lines.peek().is_none() => open = None,
            _ if is_mark(line, '<') => open = Some(Default::default()),
            Some((_, is_new @ false)) if line.trim() == "=======" => *is_new = true,
            Some((hunk, true)) => hunk.new.push(line),
            Some((hunk, false)) => hunk.old.push(line),
            None => {}
        }
    }
    open.is_none().then_some(hunks)
}

fn in_diffs(reply: &str) -> Vec<Hunk<'_>> {
    let is_diff = |block: &&fences::Block| {
        ["diff", "patch"].contains(&block.tag) || block.code.contains("\n@@ ") || block.code.starts_with("@@ ")
    };
    let mut hunks = Vec::new();
    for block in fences::split(reply).blocks.iter().filter(is_diff) {
        let mut hunk = Hunk::default();
        for line in block.code.lines() {
            match line.split_at_checked(1).unwrap_or(("", line)) {
                _ if ["@@", "--- ", "+++ ", "diff ", "index ", "\\"].iter().any(|it| line.starts_with(it))
                    || line.trim() == "..." =>
                {
                    hunks.push(std::mem::take(&mut hunk));
                }
                ("-", rest) => hunk.old.push(rest),
                ("+", rest) => hunk.new.push(rest),
                (sign, rest) => [&mut hunk.old, &mut hunk.new]
                    .into_iter()
                    .for_each(|side| side.push(if sign == " " { rest } else { line })),
            }
        }
        hunks.push(hunk);
    }
    hunks.retain(|hunk| hunk.old != hunk.new);
    hunks
}
