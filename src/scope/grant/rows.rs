//! A writable file as lines that a reply can quote. Whether a quotation is found must tell nothing of unseen text.

use crate::project::is_raw_byte;
use crate::scope::{Scope, WorkingCopy, mask};
use crate::syntax::{Span, contains, lines, overlaps};

/// A line, or several that a placeholder or a stand-in joins. Where a grant starts or ends inside a line, a part of it.
pub struct Row {
    pub span: Span,
    /// As the model sees it, without its line end. `None` for what it may not see.
    pub shown: Option<String>,
}

impl Scope<'_> {
    /// The stretches of a writable file that the model may see, each from its margin.
    pub(in crate::scope) fn open_spans(&self, copy: &WorkingCopy) -> Vec<Span> {
        let code = copy.code();
        let is_listed = self.listed.iter().any(|listed| listed.path == *copy.path() && listed.is_whole);
        if copy.is_whole() || is_listed || self.view.may_read(copy.path()) {
            return Vec::from_iter(Some(0..code.text.len()));
        }
        let parts = copy.open_parts().map(|id| code.definitions[id].span.clone());
        let imports = code.imports.iter().map(|it| it.span.clone()).filter(|it| {
            copy.may_outline() && !copy.source().hides(it) && !code.comments.iter().any(|comment| contains(it, comment))
        });
        let with_space = |span: Span| {
            let (start, end) = (lines::start(&code.text, span.start), lines::next(&code.text, span.end));
            let is_blank = |stretch: Span| code.text[stretch].trim().is_empty();
            (if is_blank(start..span.start) { start } else { span.start })..if is_blank(span.end..end) {
                end
            } else {
                span.end
            }
        };
        parts.chain(imports).map(with_space).collect()
    }

    pub fn rows(&self, copy: &WorkingCopy) -> Vec<Row> {
        let (source, text, open) = (copy.source(), &copy.code().text, self.open_spans(copy));
        let mut joined: Vec<Span> =
            source.hidden.iter().map(|&id| source.code.definitions[id].with_comments.clone()).collect();
        joined.extend(mask::tokens_in(text));
        let mut cuts: Vec<usize> = lines::with_offsets(text).map(|(at, line)| at + line.len()).collect();
        cuts.extend(open.iter().flat_map(|span| [span.start, span.end]));
        cuts.retain(|&at| at > 0 && !joined.iter().any(|span| span.start < at && at < span.end));
        cuts.sort_unstable();
        cuts.dedup();
        let row = |(start, &end): (usize, &usize)| {
            let (span, is_blank) = (start..end, text[start..end].trim().is_empty());
            let shown = || match joined.iter().any(|other| overlaps(other, &span)) {
                true => source.masks.release(&source.visible(&span)).as_str().to_owned(),
                false => text[span.clone()].replace(is_raw_byte, "\u{fffd}"),
            };
            let is_open = is_blank || open.iter().any(|outer| contains(outer, &span));
            Row { shown: is_open.then(|| shown().trim_end_matches(['\r', '\n']).to_owned()), span }
        };
        std::iter::once(0).chain(cuts.iter().copied()).zip(&cuts).map(row).collect()
    }
}
