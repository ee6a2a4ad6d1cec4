//! `search`: the lines that hold a text.

use aho_corasick::AhoCorasick;

use super::visible::{MOST_FILES_PARSED, Visible, WHY};
use crate::index::rank::{Hit, Survey};
use crate::project::RelPath;
use crate::scope::{Context, Released, Scope, WorkingCopy, Workspace, fill, mask};
use crate::syntax::{Language, Span, contains, lines};
use crate::tokens::Budget;
use crate::words;

const MOST_LINES_OF_A_FILE: usize = 12;
const LONGEST_LINE: usize = 200;

impl Scope<'_> {
    /// The lines that hold `text`, in any case if it has no capital. Of a sentence, the likeliest definitions.
    pub fn search(&self, files: &Workspace, text: &str, room: usize) -> Context {
        let needles: Vec<&str> =
            std::iter::once(text).chain(text.split('|').map(str::trim)).filter(|it| !it.is_empty()).collect();
        let finder = AhoCorasick::builder().ascii_case_insensitive(!text.contains(char::is_uppercase)).build(&needles);
        let Ok(finder) = finder else { return Context::default() };
        // A hit inside a token would let it be spelled out, letter by letter.
        let hits = |text: &str| -> Vec<Span> {
            let tokens = if finder.is_match(text) { mask::tokens_in(text) } else { return Vec::new() };
            let found = finder.find_overlapping_iter(text).map(|found| found.range());
            found.filter(|span| !tokens.iter().any(|token| token.start < span.end && span.start < token.end)).collect()
        };
        let open: Vec<&RelPath> = files.iter().map(WorkingCopy::path).collect();
        let mut holders =
            self.view.index().skim(|path| !open.contains(&path), |path, text| (!hits(text).is_empty()).then_some(path));
        holders.sort_by_key(|path| (!Language::is_program(path), path.is_of_tests()));
        let (mut answer, mut budget, mut unshown) = (Context::default(), Budget(room / 2), Vec::new());
        for (position, path) in open.iter().copied().chain(holders).enumerate() {
            if position >= open.len() + MOST_FILES_PARSED {
                unshown.push(path);
                continue;
            }
            let Some(visible) = self.visible(files, path) else { continue };
            let section = matching_lines(&visible, &hits(&visible.file.searchable()));
            match section.is_empty() {
                true => {}
                false if budget.spend(section.tokens()) || answer.sent.is_empty() => {
                    answer.add(path, "definitions", WHY, section)
                }
                false => unshown.push(path),
            }
        }
        answer.text = Released::join([&answer.text, &self.listing("Also in", unshown.into_iter())], "\n\n");
        if answer.text.is_empty() && text.trim().contains(' ') {
            answer.text = self.likeliest(text);
        }
        answer
    }

    fn likeliest(&self, text: &str) -> Released {
        let index = self.view.index();
        let hits = Survey::of(index, text).hits(index);
        let row = |hit: &Hit| {
            // Its rank would confirm a guess of a token in it.
            let has_token = !mask::tokens_in(&hit.source.code.text).is_empty();
            let file = self.view.show(&hit.source).filter(|_| !has_token)?;
            Some(Released::fill("{}: {}", &[&file.label(), &file.name(hit.part.id?)]))
        };
        let rows: Vec<Released> = hits.iter().filter_map(row).take(MOST_LINES_OF_A_FILE).collect();
        fill("No line has that text. These definitions fit its words best:\n{}", &[&Released::join(&rows, "\n")])
    }
}

fn matching_lines(visible: &Visible, hits: &[Span]) -> Released {
    let (file, text) = (&visible.file, &visible.file.code.text);
    let mut spans: Vec<Span> = Vec::new();
    for hit in hits.iter().filter(|hit| visible.has(hit)) {
        let Some(open) = visible.open.iter().find(|open| contains(open, hit)) else { continue };
        if spans.last().is_none_or(|last| !last.contains(&hit.start)) {
            spans.push(
                lines::start(text, hit.start).max(open.start)..lines::end(text, hit.start).min(open.end).max(hit.start),
            );
        }
    }
    let row = |span: &Span| {
        let holder = file
            .code
            .definition_at(span.end.saturating_sub(1))
            .filter(|&id| visible.has(&file.code.definitions[id].span));
        let line = file.show_lines(&lines::trimmed(text, span.clone()));
        let line = Released::new(words::headline(line.as_str().trim_start(), LONGEST_LINE));
        let place = Released::join(
            [
                &Released::new(lines::number(text, span.start).to_string()),
                &holder.map(|id| file.name(id)).unwrap_or_default(),
            ],
            " in ",
        );
        fill("line {}: {}", &[&place, &line])
    };
    let more =
        spans.len().checked_sub(MOST_LINES_OF_A_FILE + 1).map(|more| Released::new(format!("and {} more", more + 1)));
    let rows: Vec<Released> = spans.iter().take(MOST_LINES_OF_A_FILE).map(row).chain(more).collect();
    fill("{}\n{}", &[&file.label(), &Released::join(&rows, "\n")])
}
