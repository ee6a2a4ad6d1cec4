//! Stretches of text, by byte offset.

use std::ops::Range;

pub type Span = Range<usize>;

pub fn contains(outer: &Span, inner: &Span) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

pub fn overlaps(a: &Span, b: &Span) -> bool {
    a.start < b.end && b.start < a.end
}
