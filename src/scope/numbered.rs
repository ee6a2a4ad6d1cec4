//! Code with the numbers of its lines, for answers that point at lines.

use super::{Released, Shown, mask};
use crate::syntax::{Span, lines};

pub(super) struct Row {
    pub number: usize,
    pub text: String,
}

impl Shown {
    /// The whole lines that `span` touches. A banned definition, or a token of several lines, is one row.
    pub(super) fn rows(&self, span: &Span) -> Vec<Row> {
        let text = &self.code.text;
        let hidden = self.hidden.iter().map(|&id| self.code.definitions[id].with_comments.clone());
        let mut unbroken: Vec<Span> = hidden.chain(mask::tokens_in(text)).collect();
        unbroken.sort_by_key(|it| it.start);
        let mut unbroken = unbroken.into_iter().peekable();
        let (mut rows, mut start, mut number) = (Vec::new(), 0, 1);
        while start < span.end.min(text.len()) {
            let mut end = lines::end(text, start);
            while let Some(part) = unbroken.next_if(|it| it.start <= end) {
                end = end.max(lines::end(text, part.end));
            }
            if end >= span.start {
                rows.push(Row { number, text: self.masks.release(&self.visible(&(start..end))).as_str().to_owned() });
            }
            (number, start) = (number + text[start..end].matches('\n').count() + 1, end + 1);
        }
        rows
    }

    pub(super) fn numbered(&self, span: &Span) -> Released {
        let rows: Vec<String> = self.rows(span).iter().map(|row| format!("{}| {}", row.number, row.text)).collect();
        Released::new(rows.join("\n"))
    }
}
