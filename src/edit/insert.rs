//! Adds a definition to a file, or takes one out, with the blank lines that the file uses.

use super::fragment::Fragment;
use super::splice::{new_fault, replace};
use super::{Refusal, Wish, elision};
use crate::syntax::indent::{self, Piece};
use crate::syntax::{Code, DefinitionKind, lines};
use crate::words;

#[derive(Clone, Copy, Debug)]
pub enum Place {
    Before(usize),
    After(usize),
    /// In a container that has no member yet.
    Into(usize),
    End,
}

/// A definition of the file that the new one belongs near, and whether the reply had the new one first.
#[derive(Clone, Copy)]
pub struct Neighbour {
    pub id: usize,
    pub comes_later: bool,
}

fn is_class(code: &Code, id: usize) -> bool {
    let kind = code.definitions[id].kind;
    kind.is_container() && kind != DefinitionKind::Namespace
}

/// The class that the prompt names, or else the one that holds most. In Rust, methods go in the `impl`.
pub fn likely_class(code: &Code, wish: &Wish) -> Option<usize> {
    let methods =
        |id: usize| code.children(Some(id)).filter(|&member| code.definitions[member].kind.is_callable()).count();
    let is_inherent = |id: usize| !words::mentions(&code.definitions[id].signature, "for");
    let classes = code.ids().filter(|&id| is_class(code, id) && code.stands_alone(id));
    classes.rev().max_by_key(|&id| (wish.names(code.definitions[id].name()), is_inherent(id), methods(id)))
}

/// The places where the reply's definition `new` might belong, the likeliest first.
fn places(
    file: &Code,
    fragment: &Fragment,
    new: usize,
    named: &[String],
    near: Option<Neighbour>,
    wish: &Wish,
) -> Vec<Place> {
    let definition = &fragment.code.definitions[new];
    let Some(rules) = file.language.map(|language| &language.rules) else { return vec![Place::End] };
    let wrapper = fragment.parent(new).and_then(|parent| fragment.original_of(parent, file, None));
    let containers = file.ids().filter(|&id| file.definitions[id].kind.is_container());
    let asked = containers
        .filter(|&id| !named.is_empty() && file.definitions[id].path.ends_with(named))
        .max_by_key(|&id| file.children(Some(id)).count());
    let around = near.and_then(|near| file.lineage(near.id).skip(1).find(|&outer| is_class(file, outer)));
    let class = around.or_else(|| likely_class(file, wish).filter(|_| near.is_none() || fragment.is_hosted));
    let header = fragment
        .code
        .slice(&(definition.span.start..definition.body.as_ref().map_or(definition.span.end, |body| body.start)));
    let is_qualified = definition.short_path.len() > 1 && fragment.parent(new).is_none() && !fragment.is_hosted;
    let is_member = if is_qualified {
        false
    } else if rules.members_only {
        true
    } else if rules.receivers.is_empty() {
        fragment.is_hosted || around.is_some() || class.is_some_and(|class| wish.names(file.definitions[class].name()))
    } else {
        rules.receivers.iter().any(|receiver| words::mentions(header, receiver))
    };
    let outermost = near.map(|near| near.id).or(class).and_then(|id| {
        file.lineage(id)
            .find(|&outer| file.lineage(outer).skip(1).all(|o| file.definitions[o].kind == DefinitionKind::Namespace))
    });
    let top = outermost.and_then(|id| file.definitions[id].parent).filter(|_| !rules.free_form_names);
    let parents = match wrapper.or(asked) {
        Some(parent) => vec![Some(parent)],
        None if is_member && class.is_some() && !definition.kind.is_container() => vec![class, top],
        None => vec![top, class],
    };
    parents.into_iter().map(|parent| place_in(file, parent, definition.kind.is_value(), near)).collect()
}

/// A value goes with the values at the top. Anything else goes beside its neighbour, or after the last of its like.
fn place_in(file: &Code, parent: Option<usize>, new_is_value: bool, near: Option<Neighbour>) -> Place {
    let members: Vec<usize> = file.children(parent).filter(|&id| file.stands_alone(id)).collect();
    let (Some(&first), Some(&last)) = (members.first(), members.last()) else {
        return parent.map_or(Place::End, Place::Into);
    };
    let kind = |id: usize| file.definitions[id].kind;
    let sibling =
        near.and_then(|near| Some((file.lineage(near.id).find(|id| members.contains(id))?, near.comes_later)));
    if new_is_value && sibling.is_none_or(|(id, _)| !kind(id).is_value()) {
        let last_leading = members.iter().take_while(|&&id| kind(id).is_value()).last();
        return last_leading.map_or(Place::Before(first), |&id| Place::After(id));
    }
    match sibling {
        Some((id, true)) => Place::Before(id),
        Some((id, false)) => Place::After(id),
        // In a stylesheet the last rule wins.
        None if file.language.is_some_and(|language| language.rules.free_form_names) => Place::After(last),
        None => {
            let is_proper = |&id: &usize| !kind(id).is_value() && kind(id) != DefinitionKind::Namespace;
            Place::After(members.iter().copied().rfind(is_proper).unwrap_or(last))
        }
    }
}

/// `named` are the qualifiers that the task gave to the new definition, if any.
pub fn add(
    file: &Code,
    fragment: &Fragment,
    new: usize,
    named: &[String],
    near: Option<Neighbour>,
    wish: &Wish,
) -> Result<Code, Refusal> {
    let piece = Piece::definition(&fragment.code, new);
    let definition = &fragment.code.definitions[new];
    elision::check("", &Piece::new(&fragment.code, definition.core_start()..definition.with_comments.end))?;
    let mut refusal = None;
    for place in places(file, fragment, new, named, near, wish) {
        let code = put(file, place, definition.kind.is_value(), |base| indent::fit(file, base, &piece))?;
        match new_fault(file, &code) {
            None => return Ok(code),
            Some(fault) => _ = refusal.get_or_insert(fault),
        }
    }
    Err(refusal.unwrap_or(Refusal::Missing))
}

/// `text_at` gives the definition's text for a margin, without the margin on its first line.
pub fn put(file: &Code, place: Place, is_value: bool, text_at: impl Fn(&str) -> String) -> Result<Code, Refusal> {
    let line_end = lines::usual_end(&file.text).unwrap_or("\n");
    let margin_of = |id: usize| lines::indent_at(&file.text, file.definitions[id].span.start);
    let gap = |id: usize| {
        line_end.repeat(if is_value && file.definitions[id].kind.is_value() {
            1
        } else {
            breaks_between(file, file.definitions[id].parent)
        })
    };
    let (at, text) = match place {
        Place::Before(id) => (
            file.definitions[id].with_comments.start,
            format!("{}{}{}", text_at(margin_of(id)), gap(id), margin_of(id)),
        ),
        Place::After(id) => {
            (file.definitions[id].with_comments.end, format!("{}{}{}", gap(id), margin_of(id), text_at(margin_of(id))))
        }
        Place::End if file.text.trim().is_empty() => (0, text_at("") + line_end),
        Place::End => (file.text.trim_end().len(), line_end.repeat(breaks_between(file, None)) + &text_at("")),
        Place::Into(id) => {
            let (container, margin) =
                (&file.definitions[id], format!("{}{}", margin_of(id), indent::file_unit(file).unwrap_or("    ")));
            let member = format!("{line_end}{margin}{}", text_at(&margin));
            match container.body.as_ref().filter(|body| file.slice(body).starts_with('{')) {
                Some(body) if file.slice(body).contains('\n') => (body.start + 1, member),
                Some(body) => (body.start + 1, format!("{member}{line_end}{}", margin_of(id))),
                None => (container.with_comments.end, format!("{line_end}{member}")),
            }
        }
    };
    replace(file, &(at..at), &text)
}

/// How many line ends part the definitions under `parent`.
pub fn breaks_between(file: &Code, parent: Option<usize>) -> usize {
    let members: Vec<_> = file.children(parent).map(|id| &file.definitions[id]).collect();
    let gaps = members.windows(2).filter(|pair| !pair[1].kind.is_value() && !pair[1].kind.is_secondary());
    let mut blank = gaps
        .filter_map(|pair| file.text.get(pair[0].with_comments.end..pair[1].with_comments.start))
        .filter(|gap| gap.trim().is_empty());
    let usual = if parent.is_none() && file.language.is_some_and(|language| language.is_offside()) { 3 } else { 2 };
    blank.next_back().map_or(usual, |gap| gap.matches('\n').count().max(1))
}

pub fn remove(file: &Code, id: usize) -> Result<Code, Refusal> {
    let (span, text) = (&file.definitions[id].with_comments, &file.text);
    let (start, end) = (text[..span.start].trim_end().len(), lines::trimmed(text, span.end..text.len()).start);
    let is_first =
        start == 0 || file.definitions[id].parent.is_some_and(|parent| file.children(Some(parent)).next() == Some(id));
    let (before, after) = (&text[start..span.start], &text[span.end..end]);
    // The gap that stays is the one that suits what follows: a closing bracket, the file's end, or a sibling.
    let keeps_before =
        is_first && end < text.len() && lines::indent_at(text, end) == lines::indent_at(text, span.start);
    replace(file, &(start..end), if keeps_before { before } else { after })
}
