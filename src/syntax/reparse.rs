//! Parses an edited text without the functions that lie far from the edit, and takes those over from the old text.
//!
//! In a run of functions that follow one another, all but the first and the last are blanked. If those two come out as
//! they were, nothing has reached across the gap. In any doubt the caller parses all of it.

use super::{Code, Definition, DefinitionId, Span, contains, lines};

/// A shorter text is parsed quickly anyway.
pub(super) const LEAST_BYTES: usize = 4000;

/// Functions of the old text that are left out.
struct Gap {
    /// The functions before and after it.
    sides: [DefinitionId; 2],
    span: Span,
    /// How far it has moved.
    shift: isize,
}

fn moved(span: &Span, shift: isize) -> Span {
    span.start.wrapping_add_signed(shift)..span.end.wrapping_add_signed(shift)
}

impl Definition {
    fn moved(&self, shift: isize) -> Self {
        let mut it = self.clone();
        let optional = [&mut it.group, &mut it.body, &mut it.docstring, &mut it.wrapper].into_iter().flatten();
        let all = [&mut it.span, &mut it.with_comments, &mut it.bare, &mut it.name_span].into_iter().chain(optional);
        all.chain(it.decorations.iter_mut().map(|it| &mut it.span)).for_each(|span| *span = moved(span, shift));
        it
    }
}

fn gaps(old: &Code, text: &str) -> Vec<Gap> {
    let (was, is) = (old.text.as_bytes(), text.as_bytes());
    let same_start = was.iter().zip(is).take_while(|(a, b)| a == b).count();
    let same_end =
        was[same_start..].iter().rev().zip(is[same_start..].iter().rev()).take_while(|(a, b)| a == b).count();
    let may_go = |id: &DefinitionId| {
        let it = &old.definitions[*id];
        let is_untouched = it.with_comments.end < same_start || it.with_comments.start > was.len() - same_end;
        is_untouched
            && it.kind.is_callable()
            && !it.kind.is_call()
            && it.group.is_none()
            && !it.is_list_item
            && !old.is_local(*id)
    };
    let follows = |a: &DefinitionId, b: &DefinitionId| {
        let [a, b] = [a, b].map(|id| &old.definitions[*id]);
        let indent =
            |it: &Definition| &old.text[lines::start(&old.text, it.with_comments.start)..it.with_comments.start];
        let is_one_side = (a.span.start < same_start) == (b.span.start < same_start);
        let between = old.text.get(a.with_comments.end..b.with_comments.start);
        between.is_some_and(|it| it.contains('\n') && it.trim().is_empty())
            && is_one_side
            && (a.parent, a.depth, indent(a)) == (b.parent, b.depth, indent(b))
    };
    let ids: Vec<DefinitionId> = old.ids().filter(may_go).collect();
    let gap = |run: &[DefinitionId]| {
        let [first, second, .., last] = *run else { return None };
        let span = old.definitions[second].with_comments.start..old.definitions[last].with_comments.start;
        let shift = if span.start < same_start { 0 } else { is.len().cast_signed() - was.len().cast_signed() };
        let span = lines::start(&old.text, span.start)..lines::start(&old.text, span.end);
        Some(Gap { sides: [first, last], span, shift })
    };
    ids.chunk_by(follows).filter_map(gap).collect()
}

/// `parse` reads `text` with the given spans blanked. The result lacks its text.
pub(super) fn revised(old: &Code, text: &str, parse: impl FnOnce(&[Span]) -> Option<Code>) -> Option<Code> {
    let gaps = gaps(old, text);
    let blanked: Vec<Span> = gaps.iter().map(|gap| moved(&gap.span, gap.shift)).collect();
    let mut new = (!gaps.is_empty()).then(|| parse(&blanked)).flatten().filter(|new| new.is_plainly_sound)?;
    let fresh = std::mem::take(&mut new.definitions);
    // The new ids of the fresh definitions, and of the old ones that are taken over.
    let (mut ids, mut rest) = (Vec::with_capacity(fresh.len()), fresh.into_iter().peekable());
    let mut take_until = |end: usize, all: &mut Vec<Definition>| {
        while let Some(it) = rest.next_if(|it| it.span.start < end) {
            ids.push(DefinitionId(all.len()));
            all.push(Definition { parent: it.parent.map(|parent: DefinitionId| ids[parent.0]), ..it });
        }
    };
    let is_same = |now: &Definition, id: DefinitionId, shift| {
        let then = &old.definitions[id];
        (&now.path, now.kind, now.depth, &now.with_comments)
            == (&then.path, then.kind, then.depth, &moved(&then.with_comments, shift))
    };
    let mut ends = Vec::new();
    for (gap, now) in gaps.iter().zip(&blanked) {
        take_until(now.start, &mut new.definitions);
        let parent = new
            .definitions
            .iter()
            .rfind(|it| it.span.start <= moved(&old.definitions[gap.sides[0]].span, gap.shift).start);
        let parent = parent.filter(|it| is_same(it, gap.sides[0], gap.shift))?.parent;
        let first = old.definitions.partition_point(|it| it.span.start < gap.span.start);
        let start = new.definitions.len();
        for it in &old.definitions[first..gap.sides[1].0] {
            let inner = it.parent.and_then(|parent| parent.0.checked_sub(first)).map(|at| DefinitionId(start + at));
            new.definitions.push(Definition { parent: inner.or(parent), ..it.moved(gap.shift) });
        }
        ends.push((new.definitions.len(), parent));
    }
    take_until(usize::MAX, &mut new.definitions);
    let is_closed = |(gap, (at, parent)): (&Gap, (usize, _))| {
        new.definitions.get(at).is_some_and(|it| is_same(it, gap.sides[1], gap.shift) && it.parent == parent)
    };
    if !gaps.iter().zip(ends).all(is_closed) {
        return None;
    }
    let lists = [
        (&mut new.statements, &old.statements),
        (&mut new.exports, &old.exports),
        (&mut new.identifiers, &old.identifiers),
        (&mut new.assignments, &old.assignments),
        (&mut new.comments, &old.comments),
        (&mut new.multiline_strings, &old.multiline_strings),
    ];
    for (now, then) in lists {
        for gap in &gaps {
            let inside = then[then.partition_point(|it| it.start < gap.span.start)..]
                .iter()
                .take_while(|it| contains(&gap.span, it));
            now.extend(inside.map(|it| moved(it, gap.shift)));
        }
        now.sort_by_key(|span| span.start);
    }
    Some(new)
}
