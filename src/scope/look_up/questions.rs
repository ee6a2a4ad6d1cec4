//! What a question is first shown, and which lines an answer can point at.

use super::visible::Visible;
use crate::index::Site;
use crate::index::rank::Survey;
use crate::project::RelPath;
use crate::scope::{Context, Released, Scope, Workspace, fill};
use crate::syntax::{Span, lines, overlaps};
use crate::tokens::Budget;

const MOST_PARTS: usize = 20;
const MOST_CALLERS: usize = 5;
const LONGEST_CALLER: usize = 1500;
/// Of a longer caller, about this much is shown on each side of the call.
const BYTES_AROUND_A_CALL: usize = 250;

impl Scope<'_> {
    /// The parts that fit the prompt best, and some paths.
    pub fn likeliest_code(&self, files: &Workspace, room: usize) -> Context {
        let (index, mut context, mut budget) = (self.view.index(), Context::default(), Budget(room));
        let is_sent = |path: &RelPath| self.listed.iter().any(|it| it.path == *path && it.is_whole);
        let mut shown: Vec<(RelPath, Span)> = Vec::new();
        let hits = Survey::of(index, self.prompt.as_str()).hits(index);
        for hit in hits.iter().filter(|hit| !is_sent(&hit.source.path)) {
            let (path, span) = (&hit.source.path, &hit.part.span);
            let is_new = !shown.iter().any(|(other, earlier)| other == path && overlaps(earlier, span));
            let Some(visible) = self.visible(files, path).filter(|it| is_new && it.has(span)) else { continue };
            let section = visible.excerpt(span, room / 3, true);
            if !budget.spend(section.tokens()) || shown.len() == MOST_PARTS {
                break;
            }
            context.add(path, "definitions", "it fits the question", section);
            shown.push((path.clone(), span.clone()));
        }
        let mut paths: Vec<&RelPath> = index.paths().iter().filter(|path| !is_sent(path)).collect();
        paths.sort_by_key(|path| {
            (path.as_str().starts_with('.'), path.is_of_tests(), path.as_str().matches('/').count())
        });
        context.text =
            Released::join([&self.listing("Files that you may look at", paths.into_iter()), &context.text], "\n\n");
        context
    }

    /// The readable code that uses `sites`, as far as `room` goes.
    pub fn callers_of(&self, files: &Workspace, sites: &[Site], room: usize) -> Context {
        let (mut context, mut budget) = (Context::default(), Budget(room));
        let found: Vec<_> = sites.iter().take(MOST_PARTS).map(|site| self.view.index().uses_of(site)).collect();
        for (user, span) in (0..MOST_CALLERS).flat_map(|rank| found.iter().filter_map(move |uses| uses.get(rank))) {
            // A use in another version of the file has another place.
            let visible = self.visible(files, &user.path).filter(|it| it.file.code.text == user.code.text);
            let section = visible.map(|visible| around(&visible, span, room)).unwrap_or_default();
            if !section.is_empty() && !context.sections.contains(&section) && budget.spend(section.tokens()) {
                context.add(&user.path, "definitions", "it uses changed code", section);
            }
        }
        context.text = fill("Code that uses what has changed:\n\n{}", &[&context.text]);
        context
    }

    /// The readable or listed file that `written` means, and how many lines it has.
    pub fn file_meant_by(&self, written: &str) -> Option<(RelPath, usize)> {
        let (index, written) = (self.view.index(), written.trim_start_matches("./").replace('\\', "/"));
        let all = || index.paths().iter().chain(self.listed.iter().map(|listed| &listed.path));
        let mut ending_so = all().filter(|path| path.as_str().ends_with(&format!("/{written}")));
        let path = all()
            .find(|path| path.as_str() == written)
            .or_else(|| ending_so.next().filter(|first| ending_so.all(|it| it == *first)))?;
        let listed = self.listed.iter().find(|listed| listed.path == *path).map(|listed| listed.lines);
        Some((path.clone(), listed.or_else(|| Some(index.open(path)?.code.text.lines().count()))?))
    }
}

fn around(visible: &Visible, call: &Span, room: usize) -> Released {
    let (code, text) = (&visible.file.code, &visible.file.code.text);
    let whole = code.definition_at(call.start).map(|id| code.definitions[id].span.clone());
    let [start, end] = [call.start.saturating_sub(BYTES_AROUND_A_CALL), call.end + BYTES_AROUND_A_CALL]
        .map(|at| text.floor_char_boundary(at));
    let near = lines::start(text, start)..lines::end(text, end);
    visible.excerpt(&whole.filter(|span| span.len() <= LONGEST_CALLER).unwrap_or(near), room, false)
}
