//! Where in a file a new definition belongs.

use super::fragment::Fragment;
use crate::splice::Refusal;
use crate::syntax::{Code, Definition, DefinitionId, lines};
use crate::words;

#[derive(Clone, Copy, Debug)]
pub enum Slot {
    Before(DefinitionId),
    After(DefinitionId),
    /// In a container that has no member yet.
    Into(DefinitionId),
    End,
}

/// A definition of the file that the new one belongs near, and whether the reply had the new one first.
#[derive(Clone, Copy)]
pub struct Neighbour {
    pub id: DefinitionId,
    pub comes_later: bool,
}

/// What is known of a new definition's home before its code is.
#[derive(Clone, Copy, Default)]
pub struct Hints<'a> {
    /// The qualifiers that the task gave it under `new`.
    pub named: &'a [String],
    /// Where it goes if it is a member.
    pub container: Option<DefinitionId>,
    pub is_member: bool,
    pub near: Option<Neighbour>,
}

/// The class that holds most methods, among those with the name of `preferred`. In Rust, that is a type's own `impl`.
pub fn likely_class(code: &Code, preferred: Option<DefinitionId>) -> Option<DefinitionId> {
    let methods = |id| code.children(Some(id)).filter(|&member| code.definitions[member].kind.is_callable()).count();
    let is_own = |id: DefinitionId| {
        code.rules().trait_keyword.as_ref().is_none_or(|word| !words::mentions(&code.definitions[id].signature, word))
    };
    let is_preferred =
        |id: DefinitionId| preferred.is_some_and(|it| code.definitions[it].path == code.definitions[id].path);
    let classes = code.ids().filter(|&id| (code.is_class(id) && code.stands_alone(id)) || preferred == Some(id));
    classes
        .rev()
        .max_by_key(|&id| (is_preferred(id), is_own(id), methods(id), code.definitions[id].kind.is_secondary()))
}

/// Next to one that shares its declaration in the reply; `None` when the file has none of those.
pub fn beside_its_group(file: &Code, fragment: &Fragment, new: DefinitionId) -> Result<Option<Slot>, Refusal> {
    let reply = &fragment.code;
    let mates = reply.ids().filter(|&id| id != new && reply.definitions[id].group == reply.definitions[new].group);
    let known = mates.filter_map(|id| Some((id, fragment.original_of(id, file, None)?)));
    match known.min_by_key(|(id, _)| {
        (*id > new, reply.definitions[*id].span.start.abs_diff(reply.definitions[new].span.start))
    }) {
        Some((_, old)) if file.definitions[old].group.is_none() => Err(Refusal::Missing),
        nearest => Ok(nearest.map(|(id, old)| if id < new { Slot::After(old) } else { Slot::Before(old) })),
    }
}

/// The slots where the reply's definition `new` might belong, the likeliest first.
pub fn slots(file: &Code, fragment: &Fragment, new: DefinitionId, hints: Hints) -> Vec<Slot> {
    let (definition, rules, Hints { named, near, .. }) = (&fragment.code.definitions[new], file.rules(), hints);
    let wrapper = fragment.parent(new).and_then(|parent| fragment.original_of(parent, file, None));
    let containers = file.ids().filter(|&id| file.definitions[id].kind.is_container());
    let with_tests =
        || file.ids().rfind(|&id| file.is_marked_as_test(id)).and_then(|test| file.definitions[test].parent);
    let asked = containers
        .filter(|&id| !named.is_empty() && file.definitions[id].path.ends_with(named))
        .max_by_key(|&id| file.children(Some(id)).count())
        .or_else(|| with_tests().filter(|_| fragment.code.is_marked_as_test(new) && !hints.is_member))
        .or(hints.container.filter(|&id| hints.is_member && file.definitions[id].kind.is_namespace()));
    let its_like = file.ids().filter(|&id| file.stands_alone(id) && file.definitions[id].is_like_call(definition));
    let its_like = its_like.max_by_key(|&id| {
        let other = &file.definitions[id];
        (other.name_span.is_empty() == definition.name_span.is_empty(), other.parent == hints.container)
    });
    let near = near.or(its_like.map(|id| Neighbour { id, comes_later: false }));
    let around = near.and_then(|near| file.lineage(near.id).skip(1).find(|&outer| file.is_class(outer)));
    let likely =
        || likely_class(file, hints.container).filter(|_| near.is_none() || fragment.is_hosted || hints.is_member);
    let class = around.filter(|_| !hints.is_member).or_else(likely);
    let header = fragment
        .code
        .slice(&(definition.span.start..definition.body.as_ref().map_or(definition.span.end, |body| body.start)));
    let is_qualified = definition.short_path.len() > 1 && fragment.parent(new).is_none() && !fragment.is_hosted;
    let is_reached_by_dot = words::mentions(fragment.code.slice(&fragment.span), &format!(".{}", definition.name()));
    let is_beside_a_value = near.is_some_and(|near| file.definitions[near.id].kind.is_value());
    let is_member = if is_qualified {
        false
    } else if definition.kind.is_value()
        && (hints.is_member || (around.is_some() && (is_reached_by_dot || is_beside_a_value)))
    {
        // A constant that the new methods use by its bare name is no field.
        rules.implicit_receiver || fragment.code.free_uses_of(definition.name()).all(|it| *it == definition.name_span)
    } else if rules.members_only || (hints.is_member && !file.is_offside()) {
        true
    } else if rules.receivers.is_empty() {
        fragment.is_hosted || around.is_some() || hints.is_member
    } else {
        rules.receivers.iter().any(|receiver| words::mentions(header, receiver))
    };
    let outermost = near.map(|near| near.id).or(class).and_then(|id| {
        file.lineage(id).find(|&outer| file.lineage(outer).skip(1).all(|o| file.definitions[o].kind.is_namespace()))
    });
    let top = outermost.and_then(|id| file.definitions[id].parent).filter(|_| !rules.free_form_names);
    let top = top.or(file.home());
    let parents = match wrapper.or(asked) {
        _ if is_in_object(definition) => {
            let object = definition.parent.map(|parent| &fragment.code.definitions[parent].path);
            vec![file.ids().find(|&id| Some(&file.definitions[id].path) == object)]
        }
        Some(parent) => vec![Some(parent)],
        None if definition.kind.is_call() => {
            let suite = hints.container.filter(|&id| hints.is_member && file.definitions[id].kind.is_call());
            vec![suite.or(around.filter(|&id| file.definitions[id].kind.is_call())).or(top)]
        }
        None if is_member && class.is_some() && !definition.kind.is_container() => vec![class, top],
        None => vec![top, class],
    };
    // The neighbour may stand where nothing else can, as an argument does.
    let is_private = is_in_private_section(&fragment.code, new);
    let in_parent = |parent| {
        [near, None].map(|near| slot_in(file, parent, definition, fragment.code.text_of(new), near, is_private))
    };
    let last_resort = Some(Slot::End).filter(|_| parents.contains(&None));
    parents.into_iter().flat_map(in_parent).chain(last_resort).collect()
}

fn is_in_object(definition: &Definition) -> bool {
    definition.is_list_item && definition.group.is_none()
}

/// A value goes with the values at the top. Anything else goes beside its neighbour, or after the last of its like.
fn slot_in(
    file: &Code,
    parent: Option<DefinitionId>,
    new: &Definition,
    text: &str,
    near: Option<Neighbour>,
    is_private: bool,
) -> Slot {
    let suits = |old: &Definition| old.group.is_none() && is_in_object(old) == is_in_object(new);
    let mut members: Vec<DefinitionId> =
        file.children(parent).filter(|&id| file.stands_alone(id) && suits(&file.definitions[id])).collect();
    let sibling =
        near.and_then(|near| Some((file.lineage(near.id).find(|id| members.contains(id))?, near.comes_later)));
    // What stands under an `if` or an `#ifdef` is no guide.
    let has_conditions = file.text.contains("#endif");
    let depth =
        |id: DefinitionId| (file.definitions[id].depth, if has_conditions { open_conditions(file, id) } else { 0 });
    let least_depth = members.iter().map(|&id| depth(id)).min();
    members.retain(|&id| Some(depth(id)) == least_depth);
    let (Some(&first), Some(&last)) = (members.first(), members.last()) else {
        return parent.map_or(Slot::End, Slot::Into);
    };
    let kind = |id: DefinitionId| file.definitions[id].kind;
    if new.kind.is_value() && sibling.is_none_or(|(id, _)| !kind(id).is_value()) {
        members.truncate(members.iter().take_while(|&&id| kind(id).is_value()).count());
        return among_values(file, &members, text).unwrap_or(Slot::Before(first));
    }
    match sibling {
        Some((id, true)) => Slot::Before(id),
        // A call runs as the file loads, so what it uses must be there by then.
        Some((id, _)) if kind(id).is_call() && !new.kind.is_call() => Slot::Before(id),
        Some((id, false)) => Slot::After(id),
        // In a stylesheet the last rule wins.
        None if file.rules().free_form_names => Slot::After(last),
        None => {
            members.retain(|&id| !kind(id).is_value() && !kind(id).is_namespace());
            let in_section = members.iter().rfind(|&&id| is_in_private_section(file, id) == is_private);
            Slot::After(*in_section.or(members.last()).unwrap_or(&last))
        }
    }
}

/// How many `#if` lines it stands under. Not every grammar nests them.
pub fn open_conditions(code: &Code, id: DefinitionId) -> usize {
    let count = |mark: &str| {
        let before = &code.text[..code.definitions[id].name_span.start];
        before.match_indices(mark).filter(|(at, _)| lines::begins_line(before, *at)).count()
    };
    count("#if").saturating_sub(count("#endif"))
}

/// Values are set in order. A new one comes after those that it uses, and before any whose code could read it unset.
fn among_values(file: &Code, values: &[DefinitionId], text: &str) -> Option<Slot> {
    let is_static = |text: &str| text.lines().any(|line| line.split_whitespace().take(3).any(|word| word == "static"));
    let runs_own_code = |text: &str| {
        let is_called = |name: &str| words::mentions(text, name) && text.contains(&format!("{name}("));
        file.definitions.iter().any(|it| !it.kind.is_value() && is_called(it.name()))
    };
    let code = |id: DefinitionId| file.without_comments(&file.definitions[id].span);
    let last_used = values.iter().rposition(|&id| words::mentions(text, file.definitions[id].name()));
    let mut peers =
        values[last_used.map_or(0, |at| at + 1)..].iter().filter(|&&id| is_static(&code(id)) == is_static(text));
    match peers.clone().find(|&&id| runs_own_code(&code(id)) && !runs_own_code(text)) {
        Some(&reader) => Some(Slot::Before(reader)),
        None => peers.next_back().or(values.last()).map(|&id| Slot::After(id)),
    }
}

/// Under a line that says only `private`, as in Ruby and C++.
fn is_in_private_section(file: &Code, id: DefinitionId) -> bool {
    let member = &file.definitions[id];
    let start = member.parent.map_or(0, |parent| file.definitions[parent].span.start);
    let known = &file.rules().section_labels;
    let mut lines = file.text[start..member.span.start].lines().map(|line| line.trim().trim_end_matches(':'));
    lines.rfind(|line| known.iter().any(|label| label == line)).is_some_and(|label| label != known[0])
}
