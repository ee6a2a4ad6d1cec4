//! Where in a file a new definition belongs.

use super::fragment::Fragment;
use super::{Refusal, Wish};
use crate::syntax::{Code, Definition, DefinitionKind};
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

/// The object literal with methods that the prompt names.
pub fn named_object(code: &Code, wish: &Wish) -> Option<usize> {
    let mut holders = code.definitions.iter().filter(|d| d.is_list_item).filter_map(|d| d.parent);
    holders.find(|&id| code.definitions[id].kind.is_value() && wish.names(code.definitions[id].name()))
}

/// Next to one that shares its declaration in the reply; `None` when the file has none of those.
pub fn beside_its_group(file: &Code, fragment: &Fragment, new: usize) -> Result<Option<Place>, Refusal> {
    let reply = &fragment.code;
    let mates = reply.ids().filter(|&id| id != new && reply.definitions[id].group == reply.definitions[new].group);
    let known = mates.filter_map(|id| Some((id, fragment.original_of(id, file, None)?)));
    match known.min_by_key(|(id, _)| (*id > new, id.abs_diff(new))) {
        Some((_, old)) if file.definitions[old].group.is_none() => Err(Refusal::Missing),
        nearest => Ok(nearest.map(|(id, old)| if id < new { Place::After(old) } else { Place::Before(old) })),
    }
}

/// The places where the reply's definition `new` might belong, the likeliest first.
pub fn places(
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
        _ if is_in_object(definition) => {
            let object = definition.parent.map(|parent| &fragment.code.definitions[parent].path);
            vec![file.ids().find(|&id| Some(&file.definitions[id].path) == object)]
        }
        Some(parent) => vec![Some(parent)],
        None if is_member && class.is_some() && !definition.kind.is_container() => vec![class, top],
        None => vec![top, class],
    };
    // The neighbour may stand where nothing else can, as an argument does.
    let in_parent = |parent| [near, None].map(|near| place_in(file, parent, definition, near, wish));
    let last_resort = Some(Place::End).filter(|_| parents.contains(&None));
    parents.into_iter().flat_map(in_parent).chain(last_resort).collect()
}

fn is_in_object(definition: &Definition) -> bool {
    definition.is_list_item && definition.group.is_none()
}

/// A value goes with the values at the top. Anything else goes beside its neighbour, or after the last of its like.
fn place_in(file: &Code, parent: Option<usize>, new: &Definition, near: Option<Neighbour>, wish: &Wish) -> Place {
    let suits = |old: &Definition| old.group.is_none() && is_in_object(old) == is_in_object(new);
    let mut members: Vec<usize> =
        file.children(parent).filter(|&id| file.stands_alone(id) && suits(&file.definitions[id])).collect();
    let sibling =
        near.and_then(|near| Some((file.lineage(near.id).find(|id| members.contains(id))?, near.comes_later)));
    // What stands under an `if` or an `#ifdef` is no guide.
    let least_depth = members.iter().map(|&id| file.definitions[id].depth).min();
    members.retain(|&id| Some(file.definitions[id].depth) == least_depth);
    let (Some(&first), Some(&last)) = (members.first(), members.last()) else {
        return parent.map_or(Place::End, Place::Into);
    };
    let kind = |id: usize| file.definitions[id].kind;
    if new.kind.is_value() && sibling.is_none_or(|(id, _)| !kind(id).is_value()) {
        let last_leading = members.iter().take_while(|&&id| kind(id).is_value()).last();
        return last_leading.map_or(Place::Before(first), |&id| Place::After(id));
    }
    match sibling {
        Some((id, true)) => Place::Before(id),
        Some((id, false)) => Place::After(id),
        // In a stylesheet the last rule wins.
        None if file.language.is_some_and(|language| language.rules.free_form_names) => Place::After(last),
        None => {
            members.retain(|&id| !kind(id).is_value() && kind(id) != DefinitionKind::Namespace);
            let wants_private = wish.has_any(&["private", "protected"]);
            let in_section = members.iter().rfind(|&&id| is_in_private_section(file, id) == wants_private);
            Place::After(*in_section.or(members.last()).unwrap_or(&last))
        }
    }
}

/// Under a line that says only `private`, as in Ruby and C++.
fn is_in_private_section(file: &Code, id: usize) -> bool {
    let member = &file.definitions[id];
    let Some(class) = member.parent.map(|parent| &file.definitions[parent]) else { return false };
    let mut labels =
        file.text[class.span.start..member.span.start].lines().map(|line| line.trim().trim_end_matches(':'));
    labels.rfind(|label| ["public", "protected", "private"].contains(label)).is_some_and(|label| label != "public")
}
