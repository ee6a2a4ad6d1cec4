//! Reads a reply in a conversation as a list of actions. All else in it is chatter.

use super::blocks::{self, Block, Content};
use super::fences;
use super::hunks::is_mark;
use crate::splice::Refusal;
use crate::syntax::lines;

#[derive(Debug, PartialEq, Eq)]
pub enum Action<'r> {
    Write(Block<'r>),
    Show(&'r str),
    Search(&'r str),
    Each(&'r str),
    Rename { name: &'r str, to: &'r str },
    Move { name: &'r str, to: &'r str },
    Remove(&'r str),
    Cannot(&'r str),
    Done,
}

fn unquoted(text: &str) -> &str {
    let text = text.trim();
    let inside = |mark: char| text.strip_prefix(mark)?.strip_suffix(mark).filter(|inside| !inside.contains(mark));
    ['`', '"', '\''].into_iter().find_map(inside).unwrap_or(text)
}

/// In a reply that `has_code`, "Remove the old loop." is a remark on that code, so there a command is in lower case.
fn command(line: &str, has_code: bool) -> Option<Action<'_>> {
    let item = line.trim().trim_start_matches(|c: char| c.is_ascii_digit() || "-*.) ".contains(c));
    let is_listed = line.trim().trim_start_matches('*') != item;
    let said = unquoted(item.trim_end_matches('*'));
    let (verb, rest) = said.split_at(said.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(said.len()));
    let rest = rest.trim_start_matches(['*', '`']);
    let argument = rest.strip_prefix(':').unwrap_or(rest);
    let argument = if argument.starts_with(' ') { argument.trim() } else { "" };
    let is_lower = !verb.contains(char::is_uppercase);
    let is_order = !argument.is_empty() && !argument.ends_with(':') && ((is_lower && !is_listed) || !has_code);
    let is_one_name = |text: &str| is_lower || !unquoted(text.split(" in ").next().unwrap_or(text)).contains(' ');
    let name = |text| unquoted(str::trim_end_matches(text, '.'));
    let pair = || argument.rsplit_once(" to ").filter(|(name, _)| is_order && is_one_name(name));
    match verb.to_ascii_lowercase().as_str() {
        "done" if rest.trim_start().chars().next().is_none_or(|next| ".!,:;-–—(".contains(next)) => {
            Some(Action::Done)
        }
        "cannot" if rest.starts_with(':') || (is_lower && rest.is_empty()) => Some(Action::Cannot(argument)),
        "show" if is_order && is_one_name(argument) => {
            Some(Action::Show(if argument == "." { argument } else { name(argument) }))
        }
        "search" if is_order && is_one_name(argument) => Some(Action::Search(unquoted(argument))),
        "each" if is_order => Some(Action::Each(unquoted(argument))),
        "rename" => pair().map(|(from, to)| Action::Rename { name: name(from), to: name(to) }),
        "move" => pair().map(|(from, to)| Action::Move { name: name(from), to: name(to) }),
        "remove" | "delete" if is_order && is_one_name(argument) => Some(Action::Remove(name(argument))),
        _ => None,
    }
}

struct Reader<'r, 'h> {
    text: &'r str,
    /// Each line's offset, and the line without its end.
    starts: Vec<usize>,
    lines: Vec<&'r str>,
    row: usize,
    /// The last line of words since the last block.
    heading: Option<&'r str>,
    holds_fences: &'h dyn Fn(&[&str]) -> bool,
    actions: Vec<Action<'r>>,
}

/// `holds_fences` says whether a block under these headings is for a file that may have fences of its own.
pub fn actions_in<'r>(text: &'r str, holds_fences: &dyn Fn(&[&str]) -> bool) -> Result<Vec<Action<'r>>, Refusal> {
    let (starts, lines) = lines::with_offsets(text).map(|(at, line)| (at, line.trim_end_matches('\n'))).unzip();
    let mut reader = Reader { text, starts, lines, row: 0, heading: None, holds_fences, actions: Vec::new() };
    let has_code = text.contains("```") || reader.lines.iter().any(|line| blocks::opens_a_hunk(line));
    while let Some(&line) = reader.lines.get(reader.row) {
        if let Some(fence) = fences::fence(line).or_else(|| fences::fence_after_words(line)) {
            reader.fenced(fence.tag)?;
        } else if blocks::opens_a_hunk(line) {
            let headings = Vec::from_iter(reader.heading.take());
            reader.hunk(headings, "")?;
        } else if is_mark(line, '>') {
            return Err(Refusal::Marks);
        } else {
            reader.row += 1;
            match command(line, has_code) {
                Some(Action::Cannot("")) => {
                    let reason = reader.lines[reader.row..].iter().find(|line| !line.trim().is_empty());
                    reader.actions.push(Action::Cannot(reason.map_or("", |line| line.trim())));
                }
                Some(action) => reader.actions.push(action),
                None if !line.trim().is_empty() => reader.heading = Some(line),
                None => {}
            }
        }
    }
    Ok(reader.actions)
}

fn is_one_word(line: &str) -> bool {
    line.split_whitespace().filter(|word| word.contains(char::is_alphanumeric) && !word.ends_with(':')).count() <= 1
}

impl<'r> Reader<'r, '_> {
    fn hunk(&mut self, headings: Vec<&'r str>, tag: &'r str) -> Result<(), Refusal> {
        let (hunk, length) = blocks::hunk(&self.lines[self.row..])?;
        self.row += length;
        self.actions.push(Action::Write(Block { headings, tag, content: Content::Hunks(vec![hunk]) }));
        Ok(())
    }

    fn fenced(&mut self, info: &'r str) -> Result<(), Refusal> {
        let mut headings: Vec<&str> = self.heading.take().into_iter().chain([self.lines[self.row]]).collect();
        headings.retain(|heading| heading.trim().trim_start_matches(['`', '~']) != info || info.contains(['.', '/']));
        let tag = info.split([' ', ':']).next().unwrap_or("");
        let mut inside = self.lines[self.row + 1..].iter().filter(|line| !line.trim().is_empty());
        match (inside.next(), inside.next()) {
            // The reply was written as if a fence had been opened for it.
            (None, _) if self.actions.is_empty() && self.row > 0 => {
                let content = Content::Code(&self.text[..self.starts[self.row]]);
                self.actions.push(Action::Write(Block { headings: Vec::new(), tag: "", content }));
                self.row = self.lines.len();
                return Ok(());
            }
            (Some(first), second)
                if blocks::opens_a_hunk(first)
                    || (is_one_word(first)
                        && first.contains('.')
                        && second.is_some_and(|it| blocks::opens_a_hunk(it))) =>
            {
                return self.fenced_hunks(headings, tag);
            }
            _ => {}
        }
        let is_labelled_block = |row: &usize| {
            let is_path = is_one_word(self.lines[*row])
                && self.lines[*row].trim_end_matches([':', '*', '`', '.']).contains(['.', '/']);
            is_path && self.lines.get(row + 1).is_some_and(|next| fences::fence(next).is_some())
        };
        let (start, may_hold_fences) = (self.starts[self.row], (self.holds_fences)(&headings));
        let next_blocks = (self.row + 1..self.lines.len()).filter(is_labelled_block).map(|row| self.starts[row]);
        let mut ends = next_blocks.filter(|_| may_hold_fences).chain([self.text.len()]);
        let found = ends.find_map(|end| fences::leading_block(&self.text[start..end], may_hold_fences));
        let (code, length) = found.ok_or(Refusal::CutOff)?;
        self.row = self.starts.partition_point(|&at| at < start + length);
        let said = || code.lines().filter(|line| !line.trim().is_empty());
        let commands: Option<Vec<Action>> = said().map(|line| command(line, true)).collect();
        let is_a_patch_file = headings.iter().any(|it| it.contains(".diff") || it.contains(".patch"));
        match commands.filter(|all| !all.is_empty()) {
            Some(commands) => self.actions.extend(commands),
            None if blocks::is_diff(tag, code) && !is_a_patch_file => {
                self.actions.extend(blocks::of_diff(&headings, code).into_iter().map(Action::Write));
            }
            None => self.actions.push(Action::Write(Block { headings, tag, content: Content::Code(code) })),
        }
        Ok(())
    }

    /// Between the hunks of a block there may be paths, commands and `...`. Any other line would be lost.
    fn fenced_hunks(&mut self, mut headings: Vec<&'r str>, tag: &'r str) -> Result<(), Refusal> {
        self.row += 1;
        while let Some(&line) = self.lines.get(self.row) {
            if blocks::opens_a_hunk(line) {
                self.hunk(headings.clone(), tag)?;
                continue;
            }
            self.row += 1;
            match command(line, true) {
                _ if fences::fence(line).is_some() => break,
                _ if !line.contains(char::is_alphanumeric) && !line.contains(['=', '{', '}', '(', ')']) => {}
                Some(action) => self.actions.push(action),
                None if is_one_word(line) && line.contains('.') && !line.contains(['(', '=', ';']) => {
                    headings = vec![line]
                }
                None => return Err(Refusal::Marks),
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reply::Hunk;

    fn read(text: &str) -> Vec<Action<'_>> {
        actions_in(text, &|headings| headings.iter().any(|it| it.contains(".md"))).unwrap()
    }

    fn contents(text: &str) -> Vec<Content<'_>> {
        let content = |action| if let Action::Write(block) = action { Some(block.content) } else { None };
        read(text).into_iter().filter_map(content).collect()
    }

    #[test]
    fn commands_are_read_as_models_write_them() {
        assert_eq!(
            read("Let me look.\n1. `show Cart.total`\n**show** a.py:10-40\nSearch \"tax rate\"\nsearch tax rate"),
            [Action::Show("Cart.total"), Action::Show("a.py:10-40"), Action::Search("tax rate")]
        );
        assert_eq!(
            read("Rename `net` to `gross`.\n```text\nmove net to util.py\nremove old\n```\nDone."),
            [Action::Move { name: "net", to: "util.py" }, Action::Remove("old"), Action::Done]
        );
        assert_eq!(read("cannot:\nthe schema is hidden"), [Action::Cannot("the schema is hidden")]);
    }

    #[test]
    fn remarks_on_code_are_no_commands() {
        let chatter = "Remove the loop:\n```\nx = 1\n```\n- remove `y`\nShow me more\nDone with the first file, so on.";
        assert!(matches!(read(chatter)[..], [Action::Write(_)]));
        assert_eq!(read("Cannot is a word.\nRemove the old loop.\nshowing it"), []);
    }

    #[test]
    fn a_text_keeps_its_own_fences_and_the_next_file_its_block() {
        let reply = "README.md\n```md\n# T\n```\nmake\n```\n```\n\na.py\n```python\nx = 1\n```\n";
        assert_eq!(contents(reply), [Content::Code("# T\n```\nmake\n```\n"), Content::Code("x = 1\n")]);
    }

    #[test]
    fn old_lines_may_hold_a_merge_conflict() {
        let old = vec!["<<<<<<< HEAD", "a", "=======", "b", ">>>>>>> topic"];
        let reply = format!("```\n<<<<<<< OLD\n{}\n=======\nc\n>>>>>>> NEW\n```", old.join("\n"));
        assert_eq!(contents(&reply), [Content::Hunks(vec![Hunk { old, new: vec!["c"] }])]);
    }

    #[test]
    fn mangled_marks_send_the_whole_reply_back() {
        let good = "<<<<<<< OLD\na\n=======\nb\n>>>>>>> NEW\n";
        for bad in [
            "<<<<<<< OLD\nc\n======\nd\n>>>>>>> NEW\n",
            "<<<<<<< OLD\nc\n=======\nd\n=======\n>>>>>>> NEW\n",
            "<<<<<<< OLD\nc\n=======\nd\n+++++++ NEW\n",
            "c\n=======\nd\n>>>>>>> NEW\n",
            "print(c)\n",
        ] {
            let reply = format!("```\n{good}{bad}```\n");
            assert!(matches!(actions_in(&reply, &|_| false), Err(Refusal::Marks)), "{bad}");
        }
    }
}
