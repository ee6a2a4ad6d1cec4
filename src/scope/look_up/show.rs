//! `show`: a definition, a file, some of its lines, or the files of a folder.

use super::visible::{MOST_FILES_PARSED, Visible, WHY};
use crate::project::RelPath;
use crate::scope::{Context, Released, Scope, WorkingCopy, Workspace, fill};
use crate::syntax::{DefinitionId, Name, Span, lines};
use crate::tokens::Budget;
use crate::words;

const MOST_SHOWN_IN_FULL: usize = 4;
const MOST_NAMESAKES_LISTED: usize = 15;

/// `10-40` or `12`, which stands for the lines around it.
fn range_of_lines(text: &str) -> Option<(usize, usize)> {
    let number = |text: &str| text.trim().trim_start_matches('L').parse::<usize>().ok();
    match text.split_once(['-', '–', ':', ',']) {
        Some((first, "")) => Some((number(first)?, usize::MAX)),
        Some((first, last)) => Some((number(first)?, number(last)?)),
        None => number(text).map(|line| (line.saturating_sub(20), line.saturating_add(20))),
    }
}

impl Scope<'_> {
    /// `wanted` is a path, a name, or a path with a colon and then lines or a name.
    pub fn show(&self, files: &Workspace, wanted: &str, room: usize) -> Context {
        let (paths, mut answer) = (self.visible_paths(files), Context::default());
        let meant = |written: &str| -> Vec<&RelPath> {
            let written = written.trim_start_matches("./").replace('\\', "/");
            let exact = paths.iter().find(|path| path.as_str() == written);
            let ends_so = |path: &&RelPath| path.as_str().ends_with(&format!("/{written}"));
            exact.map_or_else(|| paths.iter().copied().filter(ends_so).collect(), |path| vec![*path])
        };
        let (path, part) = match wanted.rsplit_once(" in ").filter(|(_, path)| !meant(path).is_empty()) {
            Some((name, path)) => (path, name),
            None => wanted.split_once([':', '#', ' ']).filter(|_| meant(wanted).is_empty()).unwrap_or((wanted, "")),
        };
        let (homes, part) = (meant(path), part.trim_matches([':', ' ']).trim_start_matches("lines "));
        match (&homes[..], range_of_lines(part)) {
            ([], _) => self.show_named(files, &self.holders_of(files, wanted), wanted, room, &mut answer),
            ([path], None) if part.is_empty() => self.show_lines(files, path, None, room, &mut answer),
            ([path], Some(range)) => self.show_lines(files, path, Some(range), room, &mut answer),
            (_, None) if !part.is_empty() => self.show_named(files, &homes, part, room, &mut answer),
            _ => answer.text = self.listing("Several files have that name", homes.into_iter()),
        }
        if answer.text.is_empty() {
            let folder = format!("{}/", wanted.trim_start_matches("./").trim_end_matches('/'));
            let is_inside =
                |path: &&RelPath| ["./", "/"].contains(&folder.as_str()) || path.as_str().starts_with(&folder);
            answer.text = self.listing("That folder has", paths.iter().copied().filter(is_inside));
        }
        answer
    }

    fn show_lines(
        &self,
        files: &Workspace,
        path: &RelPath,
        range: Option<(usize, usize)>,
        room: usize,
        answer: &mut Context,
    ) {
        let Some(visible) = self.visible(files, path) else {
            let listed = self.listed.iter().filter(|listed| listed.path == *path);
            return listed.for_each(|listed| answer.add(path, "definitions", WHY, listed.section.clone()));
        };
        let text = &visible.file.code.text;
        let start_of = |line: usize| lines::span_of_line(text, line.max(1)).map_or(text.len(), |span| span.start);
        let span =
            range.map_or(0..text.len(), |(first, last)| start_of(first)..start_of(last.max(first).saturating_add(1)));
        let within = visible.open.iter().map(|open| open.start.max(span.start)..open.end.min(span.end));
        let mut stretches: Vec<Span> = within.filter(|span| !span.is_empty() && !visible.file.hides(span)).collect();
        stretches.sort_by_key(|span| (span.start, usize::MAX - span.end));
        stretches.dedup_by(|later, earlier| {
            let touches = later.start <= earlier.end;
            earlier.end = if touches { earlier.end.max(later.end) } else { earlier.end };
            touches
        });
        let merged = Visible {
            open: stretches.iter().chain(&visible.open).cloned().collect(),
            file: visible.file.clone(),
            ..visible
        };
        for stretch in &stretches {
            answer.add(path, "definitions", WHY, merged.excerpt(stretch, room / stretches.len(), range.is_none()));
        }
        let closed = files.iter().find(|copy| copy.path() == path && !visible.has(&(0..text.len())) && range.is_none());
        if let Some(outline) =
            closed.map(|copy| copy.outline(copy.code().ids())).filter(|it| !it.is_empty() && it.tokens() <= room)
        {
            answer.add(
                path,
                "outline",
                WHY,
                fill("Of the rest of {} you may see only this outline:\n{}", &[&visible.file.label(), &outline]),
            );
        }
    }

    /// The open files, and those others that seem to define the name.
    fn holders_of<'a>(&'a self, files: &'a Workspace, name: &str) -> Vec<&'a RelPath> {
        let parts: Vec<&str> = words::identifiers(name.split('(').next().unwrap_or(name)).collect();
        let mut holders = self.view.index().holders(&parts, |_| true);
        holders.retain(|holder| holder.names.contains_key(&(parts.len() - 1)));
        holders.sort_by_key(|it| (!it.names[&(parts.len() - 1)], parts.len() - it.names.len(), it.path.is_of_tests()));
        let others = holders.into_iter().map(|it| it.path).filter(|path| files.iter().all(|copy| copy.path() != *path));
        files.iter().map(WorkingCopy::path).chain(others.take(MOST_FILES_PARSED)).collect()
    }

    fn show_named(&self, files: &Workspace, paths: &[&RelPath], written: &str, room: usize, answer: &mut Context) {
        let visibles: Vec<Visible> = paths.iter().filter_map(|path| self.visible(files, path)).collect();
        let named = |written: &str| {
            let mut found: Vec<(&Visible, DefinitionId)> = Vec::new();
            for visible in &visibles {
                let (code, name) =
                    (&visible.file.code, Name::parse(written.trim_end_matches("()"), &visible.file.code));
                let numbered = code.find(&name).ok().filter(|_| name.is_by_position());
                let is_it =
                    |&id: &DefinitionId| name.matches(&code.definitions[id]) && numbered.is_none_or(|it| it == id);
                found.extend(visible.parts().filter(is_it).map(|id| (visible, id)));
            }
            found
        };
        // A model qualifies a name with its module, which is no part of the name here.
        let mut shorter = std::iter::successors(Some(written), |name| {
            Some(name.split_once(['.', ':', ' '])?.1.trim_start_matches(':'))
        });
        let mut found =
            shorter.find_map(|name| Some(named(name)).filter(|found| !found.is_empty())).unwrap_or_default();
        found
            .sort_by_key(|(visible, id)| (visible.file.path.is_of_tests(), visible.file.code.definitions[*id].is_text));
        let span = |&(visible, id): &(&Visible, DefinitionId)| visible.file.code.definitions[id].span.clone();
        let mut budget = Budget(room);
        let mut others = Vec::new();
        for it @ (visible, _) in &found {
            let text = visible.excerpt(&span(it), room, true);
            if answer.sent.is_empty() || (answer.sent.len() < MOST_SHOWN_IN_FULL && text.tokens() <= budget.0) {
                budget.0 = budget.0.saturating_sub(text.tokens());
                answer.add(&visible.file.path, "definitions", WHY, text);
            } else if others.len() < MOST_NAMESAKES_LISTED {
                others.push(visible.lines_of(&span(it)));
            } else {
                break;
            }
        }
        answer.text =
            Released::join([&answer.text, &fill("Others of that name: {}", &[&Released::join(&others, ", ")])], "\n");
    }
}
