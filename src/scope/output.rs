//! Releases a command's output, less every line that quotes a banned file or definition.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};

use super::output_line::OutputLine;
use super::{Gate, Released, diffs};
use crate::limits;
use crate::locations::Location;
use crate::project::{RelPath, is_raw_byte};
use crate::syntax::lines;
use crate::words;

const REMOVED: &str = "[a line of banned text]";
const LONGEST_LINE: usize = 400;

fn mark(output: &mut [OutputLine], banned_line: &str) {
    if banned_line.contains(char::is_alphanumeric) {
        let banned = lines::one_line(banned_line);
        output.iter_mut().filter(|line| line.quotes(&banned)).for_each(|line| line.is_banned = true);
    }
}

impl Gate<'_> {
    /// `output` should be condensed first: every banned line is looked for in every line of it.
    pub fn release_output(&self, output: &str) -> Released {
        let mut output: Vec<OutputLine> = output.lines().map(OutputLine::new).collect();
        let is_banned = |path: &RelPath| self.bans.on_name(path).is_some() || self.bans.is_secret(path);
        let files: Vec<&RelPath> =
            self.bans.all_files().iter().map(|file| &file.path).filter(|path| is_banned(path)).collect();
        for path in &files {
            self.mark_file(&mut output, path);
        }
        let mut stretches = Vec::new();
        for path in self.bans.files_with_functions() {
            let Ok(Some(source)) = self.open(path) else {
                self.mark_file(&mut output, path);
                continue;
            };
            for &id in &source.hidden {
                let (code, span) = (&source.code, &source.code.definitions[id].with_comments);
                code.slice(span).replace(is_raw_byte, "\u{fffd}").lines().for_each(|line| mark(&mut output, line));
                stretches.push((path, lines::number(&code.text, span.start)..=lines::number(&code.text, span.end)));
            }
        }
        let is_banned_place = |at: &Location| {
            files.iter().any(|path| at.is_in(path))
                || stretches.iter().any(|(path, lines)| at.is_in(path) && lines.contains(&at.line))
        };
        mark_after_places(&mut output, is_banned_place);
        let is_hiding = !files.is_empty() || !stretches.is_empty();
        // A diff can show a banned file that has been deleted.
        let has_banned_name = |at: &Location| RelPath::parse(&at.path).is_some_and(|path| is_banned(&path));
        diffs::mark_changes(&mut output, is_hiding, |at| is_banned_place(at) || has_banned_name(at));
        let mut kept: Vec<&str> = output.iter().map(|line| if line.is_banned { REMOVED } else { line.text }).collect();
        kept.dedup_by(|a, b| *a == REMOVED && *b == REMOVED);
        // Lines are clipped last, so that neither a banned line nor a token is missed for being cut.
        let masked = self.masks.release(&kept.join("\n"));
        Released::new(
            masked.as_str().lines().map(|line| words::headline(line, LONGEST_LINE)).collect::<Vec<_>>().join("\n"),
        )
    }

    fn mark_file(&self, output: &mut [OutputLine], path: &RelPath) {
        let on_disk = self.project.absolute(path);
        if !on_disk.is_file() {
            return;
        }
        if let Some(text) =
            self.project.skim(path, limits::SOURCE_BYTES).filter(|text| text.len() < limits::SOURCE_BYTES / 2)
        {
            text.lines().for_each(|line| mark(output, line));
        } else if let (Some(_), Ok(file)) = (self.project.skim(path, 4096), File::open(on_disk)) {
            let (mut reader, mut line) = (BufReader::new(file), Vec::new());
            while reader
                .by_ref()
                .take(limits::SOURCE_BYTES as u64)
                .read_until(b'\n', &mut line)
                .is_ok_and(|read| read > 0)
            {
                mark(output, &String::from_utf8_lossy(&line));
                line.clear();
            }
        }
    }
}

/// What a tool quotes under a banned place goes too, even if the file has changed since.
fn mark_after_places(output: &mut [OutputLine], is_banned: impl Fn(&Location) -> bool) {
    let mut place_indent = None;
    for line in output {
        let indent = lines::leading_space(line.text).len();
        if let Some(location) = Location::in_line(line.text) {
            let quotes_below = line.text.contains("File \"") || !line.text.trim_start().starts_with("at ");
            place_indent = (quotes_below && is_banned(&location)).then_some(indent);
        } else if place_indent.is_some_and(|outer| {
            indent > outer || line.spaced.trim_start_matches(char::is_numeric).trim().starts_with('|')
        }) {
            line.is_banned = true;
        } else {
            place_indent = None;
        }
    }
}
