//! Where a pattern matches in the writable files. Banned text and tokens never match.

use regex::Regex;

use super::{Place, Released, Scope, WorkingCopy, Workspace, mask};
use crate::project::RelPath;
use crate::syntax::{Span, contains, lines, overlaps};
use crate::words;

const MOST_LINES_SHOWN: usize = 40;
const LONGEST_LINE: usize = 200;

fn matches_in(text: &str, pattern: &Regex) -> Vec<Span> {
    let tokens = if pattern.is_match(text) { mask::tokens_in(text) } else { return Vec::new() };
    let found = pattern.find_iter(text).map(|found| found.range());
    found.filter(|span| !tokens.iter().any(|token| overlaps(token, span))).collect()
}

impl Scope<'_> {
    /// The files with a match that only a folder or a glob grants.
    pub fn unopened_matching(&self, pattern: &Regex) -> Vec<&RelPath> {
        let has_match = |path, text: &str| (!matches_in(text, pattern).is_empty()).then_some(path);
        if self.unopened.is_empty() { Vec::new() } else { self.index_of_unopened().skim(|_| true, has_match) }
    }

    /// How many writable files have a match, as far as that shows without parsing them.
    pub fn count_matching(&self, pattern: &Regex) -> usize {
        let has_match = |copy: &&WorkingCopy| !copy.matching_places(pattern).is_empty();
        self.copies.iter().filter(has_match).count() + self.unopened_matching(pattern).len()
    }
}

impl Workspace {
    pub fn open_matching(&mut self, scope: &Scope, pattern: &Regex) {
        let paths = scope.unopened_matching(pattern);
        self.open_where(scope, |path| paths.binary_search(&path).is_ok());
    }
}

impl WorkingCopy {
    /// Each without the white space at its ends.
    pub fn matches(&self, pattern: &Regex) -> Vec<Span> {
        let (source, text) = (self.source(), self.source().searchable());
        let trimmed = matches_in(&text, pattern).into_iter().map(|span| lines::trimmed(&text, span));
        let is_banned =
            |span: &Span| source.hidden.iter().any(|&id| overlaps(&source.code.definitions[id].with_comments, span));
        trimmed.filter(|span| !source.hides(span) && !is_banned(span)).collect()
    }

    /// The writable places that hold a match, each with its matches. None lies in another, but for the file itself.
    pub fn matching_places(&self, pattern: &Regex) -> Vec<(Place, Vec<Span>)> {
        let (mut places, mut loose) = (Vec::<(Place, Span, Vec<Span>)>::new(), Vec::new());
        for found in self.matches(pattern).into_iter().filter(|span| self.may_change(span)) {
            if let Some((.., spans)) = places.last_mut().filter(|(_, span, _)| span.contains(&found.start)) {
                spans.push(found);
                continue;
            }
            match Place::at(self, found.start).and_then(|place| Some((place.span_in(self.code())?, place))) {
                Some((_, Place::File)) => loose.push(found),
                Some((span, place)) => {
                    let inner = places.iter().rposition(|(_, other, _)| !contains(&span, other)).map_or(0, |at| at + 1);
                    let spans = places.drain(inner..).flat_map(|(.., spans)| spans).chain([found]).collect();
                    places.push((place, span, spans));
                }
                None => {}
            }
        }
        let loose = (!loose.is_empty()).then_some((Place::File, loose));
        places.into_iter().map(|(place, _, spans)| (place, spans)).chain(loose).collect()
    }

    /// The lines that `matches` start in, with their numbers.
    pub fn show_matches(&self, matches: &[Span]) -> Released {
        let text = &self.code().text;
        let mut starts: Vec<usize> = matches.iter().map(|span| lines::start(text, span.start)).collect();
        starts.sort_unstable();
        starts.dedup();
        let row = |&start: &usize| {
            let line = self.show_excerpt(&lines::trimmed(text, start..lines::end(text, start)))?;
            Some(format!("line {}: {}", lines::number(text, start), words::headline(line.as_str(), LONGEST_LINE)))
        };
        let more = (starts.len() > MOST_LINES_SHOWN).then(|| format!("and {} more", starts.len() - MOST_LINES_SHOWN));
        Released::new(starts.iter().take(MOST_LINES_SHOWN).filter_map(row).chain(more).collect::<Vec<_>>().join("\n"))
    }
}
