//! Finds the fenced blocks of a reply.
//!
//! Not CommonMark: models open a fence at the end of a sentence, and nest a README's fences in one of equal length.

use crate::syntax::lines;

#[derive(Debug, PartialEq, Eq)]
pub struct Block<'a> {
    pub tag: &'a str,
    pub code: &'a str,
}

#[derive(Debug, Default)]
pub struct Fences<'a> {
    pub blocks: Vec<Block<'a>>,
    pub is_open: bool,
    pub outside: Vec<&'a str>,
}

pub struct Fence<'a> {
    mark: char,
    length: usize,
    indent: usize,
    pub tag: &'a str,
}

pub fn fence(line: &str) -> Option<Fence<'_>> {
    let content = line.trim();
    let mark = content.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
    let tag = content.trim_start_matches(mark);
    let length = content.len() - tag.len();
    (length >= 3 && !tag.contains(mark)).then(|| Fence {
        mark,
        length,
        indent: lines::leading_space(line).len(),
        // A template's end-of-turn mark may follow a closing fence.
        tag: if tag.trim().starts_with(['<', '[']) { "" } else { tag.trim() },
    })
}

/// "Here it is: ```python"
pub fn fence_after_words(line: &str) -> Option<Fence<'_>> {
    fence(&line[line.find("```")?..]).filter(|fence| !fence.tag.contains(' ') && !fence.tag.ends_with(['.', ',']))
}

/// The first block of `text`, and how far it reaches with its closing fence. `None` if it is not closed.
pub fn leading_block(text: &str, may_hold_fences: bool) -> Option<(&str, usize)> {
    let found = if may_hold_fences { split_around_text(text, "", false) } else { split(text) };
    let code = found.blocks.first()?.code;
    Some((code, lines::next(text, code.as_ptr().addr() - text.as_ptr().addr() + code.len())))
}

pub fn split(reply: &str) -> Fences<'_> {
    let mut found = Fences::default();
    let mut open: Option<(Fence, usize)> = None;
    let mut depth = 0;
    for (at, line) in lines::with_offsets(reply) {
        let Some((opening, start)) = &open else {
            open = fence(line).or_else(|| fence_after_words(line)).map(|fence| (fence, at + line.len()));
            found.outside.extend(open.is_none().then_some(line));
            continue;
        };
        let is_peer = |fence: &Fence| {
            fence.mark == opening.mark && fence.length >= opening.length && fence.indent < opening.indent + 4
        };
        match fence(line).filter(is_peer) {
            Some(inner) if !inner.tag.is_empty() => depth += 1,
            Some(_) if depth > 0 => depth -= 1,
            Some(_) => {
                found.blocks.push(Block { tag: opening.tag, code: &reply[*start..at] });
                open = None;
            }
            None => {}
        }
    }
    Fences { is_open: open.is_some(), ..found }
}

/// For a text that may have fences of its own. `old` is what the model was shown of it.
///
/// The block runs to the last fence that leaves those inside it in pairs. With `may_be_bare`, a reply that has a heading
/// or a line of `old` ahead of any fence is all text.
pub fn split_around_text<'r>(reply: &'r str, old: &str, may_be_bare: bool) -> Fences<'r> {
    let found: Vec<(usize, &str, Fence)> =
        lines::with_offsets(reply).filter_map(|(at, line)| Some((at, line, fence(line)?))).collect();
    let before = &reply[..found.first().map_or(reply.len(), |(at, ..)| *at)];
    let is_text = |line: &str| line.starts_with('#') || (line.len() > 20 && old.lines().any(|old| old == line));
    let is_labelled = found.first().is_some_and(|(.., first)| ["markdown", "md"].contains(&first.tag));
    if let Some((start, _)) =
        lines::with_offsets(before).find(|(_, line)| is_text(line.trim_end())).filter(|_| may_be_bare && !is_labelled)
    {
        return Fences { blocks: vec![Block { tag: "", code: &reply[start..] }], is_open: false, outside: Vec::new() };
    }
    let Some(((start, line, outer), inner)) = found.split_first() else { return split(reply) };
    let is_bare = |at: usize| inner[at].2.tag.is_empty();
    let closes_longer =
        (0..inner.len()).find(|&at| outer.length > 3 && inner[at].2.length >= outer.length && is_bare(at));
    let are_pairs = |mut rows: std::ops::Range<usize>| {
        rows.len().is_multiple_of(2) && rows.by_ref().skip(1).step_by(2).all(is_bare)
    };
    let closes = |&at: &usize| is_bare(at) && are_pairs(0..at) && are_pairs(at + 1..inner.len());
    match closes_longer.or((0..inner.len()).rfind(closes)) {
        Some(at) => {
            let code = &reply[start + line.len()..inner[at].0];
            Fences { blocks: vec![Block { tag: outer.tag, code }], ..Fences::default() }
        }
        None => Fences { is_open: true, ..Fences::default() },
    }
}

/// Watches a reply arrive for the moments when a block may have closed.
#[derive(Default)]
pub struct FenceWatch {
    seen: usize,
}

impl FenceWatch {
    /// The reply up to its last whole line, if a bare fence has ended a line since the last call.
    /// Until its line ends, a fence may yet grow a tag and open a block.
    pub fn advance<'r>(&mut self, reply: &'r str) -> Option<&'r str> {
        let end = self.seen + reply[self.seen..].rfind('\n')? + 1;
        let mut fresh = reply[std::mem::replace(&mut self.seen, end)..end].lines();
        fresh.any(|line| fence(line).is_some_and(|fence| fence.tag.is_empty())).then(|| &reply[..end])
    }
}

pub fn ends_in_a_block(text: &str) -> bool {
    split(text).is_open
}

/// Whether another block may follow, given the text since the last one: nothing yet, a fence, or a line that announces one.
pub fn may_go_on(tail: &str) -> bool {
    const LONGEST_ANNOUNCEMENT: usize = 100;
    let is_opening = |text: &str| text.starts_with("```") || "```".starts_with(text);
    let tail = tail.trim_start();
    match tail.split_once('\n') {
        _ if is_opening(tail) => true,
        Some((line, rest)) => line.trim_end().trim_end_matches('*').ends_with(':') && is_opening(rest.trim_start()),
        None => tail.len() < LONGEST_ANNOUNCEMENT,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn codes(reply: &str) -> Vec<&str> {
        split(reply).blocks.iter().map(|block| block.code).collect()
    }

    #[test]
    fn blocks_are_found_as_models_write_them() {
        assert_eq!(codes("Here: ```py\na\n```\nand\n~~~\nb\n~~~"), ["a\n", "b\n"]);
        assert_eq!(codes("```md\n# T\n```sh\nmake\n```\nend\n```\n"), ["# T\n```sh\nmake\n```\nend\n"]);
        assert_eq!(codes("```py\ndef f():\n    '''\n    ```\n    '''\n```"), ["def f():\n    '''\n    ```\n    '''\n"]);
        assert_eq!(codes("```py\na\n```<end_of_turn>"), ["a\n"]);
    }

    #[test]
    fn a_fence_counts_as_closed_only_once_its_line_has_ended() {
        let mut watch = FenceWatch::default();
        assert_eq!(watch.advance("```py\na\n```"), None);
        assert_eq!(watch.advance("```py\na\n```\nNow"), Some("```py\na\n```\n"));
        assert_eq!(watch.advance("```py\na\n```\nNow\n"), None);
    }
}
