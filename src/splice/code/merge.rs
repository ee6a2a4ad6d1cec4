//! Takes a reply part by part: versions replace what they stand for, new parts are added, and all else stays.

use super::fragment::{Fragment, kinds};
use super::slot::{Hints, Neighbour, open_conditions};
use crate::scope::{Addition, Right};
use crate::splice::imports::exports;
use crate::splice::splicer::Splicer;
use crate::splice::{Effect, Part, Refusal, Usage, insert, replace};
use crate::syntax::indent::Piece;
use crate::syntax::{Code, Definition, DefinitionId, DefinitionKind, Name, Span, contains};
use crate::words::{self, tokens};

/// A comment above a part of a class is a version of the class's own if it is this like it. Else it is a label.
const REWORDED: f32 = 0.5;

/// What the reply was asked for.
#[derive(Clone, Default)]
pub struct Asked<'a> {
    /// The parts of the file in here need no permission to change.
    pub region: Span,
    /// The reply's definition that the caller has already swapped into the file.
    pub taken: Option<DefinitionId>,
    pub addition: Option<&'a Addition>,
    /// Top-level code, so none of the reply's is an example.
    pub is_statements: bool,
    /// The block is not the answer: it follows the one that was, or lacks the definition that was asked for.
    pub is_aside: bool,
}

fn core(code: &Code, id: DefinitionId) -> String {
    code.without_comments(&(code.definitions[id].core_start()..code.definitions[id].span.end))
}

/// Only a header, as when a model copies the outline or leaves a body out.
fn is_stub_of(was: &str, is: &str, file: &Code) -> bool {
    let (was, mut is) = (tokens(was), tokens(is));
    let is_filler =
        |token: &&str| [".", ";", "{", "}", ":"].contains(token) || file.rules().empty_body.as_deref() == Some(token);
    while is.last().is_some_and(is_filler) {
        is.pop();
    }
    was.starts_with(&is) && was[is.len()..].iter().any(|token| !is_filler(token))
}

impl Splicer<'_> {
    pub fn merge(&mut self, mut code: Code, fragment: &Fragment, asked: &Asked) -> Result<Code, Refusal> {
        let reply = &fragment.code;
        let mut pieces = self.pieces(fragment, asked.taken);
        pieces.retain(|&piece| Some(piece) != asked.taken);
        let mut kept = asked.taken.map_or(String::new(), |taken| core(reply, taken));
        let mut newcomers = Vec::new();
        for &piece in &pieces {
            match self.original_of(fragment, piece, asked) {
                Some(old) if self.is_changed_by(old, fragment, piece, asked) => {
                    code = self.take_version(code, old, reply, piece)?;
                    kept += &format!("\n{}", core(reply, piece));
                }
                Some(_) => {}
                None => newcomers.push(piece),
            }
        }
        code = self.take_headers(code, fragment, &pieces, asked)?;
        let holds_a_piece =
            |span: &Span| pieces.iter().chain(&asked.taken).any(|&id| contains(span, &reply.definitions[id].span));
        let mut statements: Vec<&Span> = fragment.statements().filter(|span| !holds_a_piece(span)).collect();
        statements.retain(|span| !asked.is_aside || reply.exports.contains(span));
        let keeps_all = asked.is_statements || (asked.addition.is_some() && newcomers.is_empty());
        statements.iter().filter(|_| keeps_all).for_each(|span| kept += &format!("\n{}", reply.slice(span)));
        for piece in self.chosen(fragment, newcomers, &mut kept, asked)? {
            code = insert::add(&code, fragment, piece, self.hints(&code, fragment, piece, asked))?;
        }
        code = self.take_statements(code, fragment, &statements, &asked.region, keeps_all)?;
        let near = asked.taken.or(pieces.last().copied()).and_then(|piece| fragment.original_of(piece, &code, None));
        let near = near.map(|id| code.definitions[id].span.start);
        self.take_imports(code, &fragment.imports, &kept, asked.is_aside, near)
    }

    /// The definition of the file that `piece` stands for. A namesake can also be a new overload or another class's.
    fn original_of(&self, fragment: &Fragment, piece: DefinitionId, asked: &Asked) -> Option<DefinitionId> {
        let (file, new) = (self.file(), &fragment.code.definitions[piece]);
        let container = self.class_asked_for(asked);
        let is_asked = |id: DefinitionId| {
            contains(&asked.region, &file.definitions[id].span)
                || container.is_some_and(|outer| is_inside(file, id, outer))
        };
        // A constructor has the name of its class.
        let is_its_class = |id: DefinitionId| fragment.code.is_constructor(piece) && file.is_class(id);
        let preferred =
            file.ids().find(|&id| file.definitions[id].name() == new.name() && is_asked(id) && !is_its_class(id));
        let old = fragment.original_of(piece, file, preferred)?;
        let is_claimed = || {
            let mut rivals = fragment.versions_of(file, old).into_iter().filter(|&rival| rival != piece);
            rivals.any(|rival| fragment.code.definitions[rival].params == file.definitions[old].params)
        };
        let may_be_new = || {
            let is_open = self.copy.is_whole()
                && asked.region.len() == file.text.len()
                && kinds(new) != kinds(&file.definitions[old]);
            is_open
                && new.kind.is_callable()
                && file.definitions[old].kind.is_callable()
                && !self.permits(Effect::Superseded { id: old })
        };
        let is_overload = file.rules().has_overloads
            && new.params != file.definitions[old].params
            && (asked.addition.is_some() || is_claimed() || may_be_new());
        // A method of another class may come along with the one asked for, but a bare field is its neighbour's.
        let is_of_another_class = fragment.parent(piece).is_none()
            && (asked.addition.is_some() || new.kind.is_value())
            && is_member_elsewhere(file, old, container);
        (!is_overload && !is_of_another_class).then_some(old)
    }

    /// The class that is to get new members, or that holds the member asked for.
    fn class_asked_for(&self, asked: &Asked) -> Option<DefinitionId> {
        let file = self.file();
        match asked.addition {
            Some(addition) => addition.owner_in(file),
            None => file.definitions.iter().find(|it| it.span == asked.region)?.parent.filter(|&id| file.is_class(id)),
        }
    }

    fn is_changed_by(&mut self, old: DefinitionId, fragment: &Fragment, piece: DefinitionId, asked: &Asked) -> bool {
        let (file, reply) = (self.file(), &fragment.code);
        let is_asked = contains(&asked.region, &file.definitions[old].span);
        // The version that was taken speaks for its definition; any other is a draft or a quotation.
        let is_second = is_asked && asked.taken.is_some();
        let lacks_members = file.definitions[old].kind.is_container()
            && file.children(Some(old)).next().is_some()
            && !self.is_complete(fragment, piece, old);
        let (was, is) = (tokens(file.text_of(old)), tokens(reply.text_of(piece)));
        let is_same = if is_asked { was == is } else { was.ends_with(&is) };
        let is_declaration = reply.definitions[piece].kind.is_secondary() && !file.definitions[old].kind.is_secondary();
        // A field that loses its value is no stub where the reply sets it elsewhere.
        let is_set = |span: &Span| {
            reply.text[span.end..].trim_start().strip_prefix('=').is_some_and(|rest| !rest.starts_with('='))
        };
        let is_stub = is_stub_of(&core(file, old), &core(reply, piece), file)
            && !(reply.definitions[piece].kind.is_value()
                && reply.uses_of(reply.definitions[piece].name()).any(is_set));
        if is_second || lacks_members || is_same || is_declaration || is_stub {
            return false;
        }
        if self.copy.right(old) != Right::Writable {
            let what = format!("version of `{}`", self.copy.source().name(old).as_str());
            self.note_dropped(&what, "it is outside the grant");
            return false;
        }
        // The model was also shown the file as the run found it, and may copy from there.
        let original = self.copy.original();
        let is_outdated = || {
            file.counterparts_in(original)[old]
                .is_some_and(|id| tokens(&core(original, id)) == tokens(&core(reply, piece)))
        };
        is_asked || (!(self.copy.is_changed() && is_outdated()) && self.permits(Effect::Changed(Part::Definition(old))))
    }

    /// A list of exports, such as `__all__`, only grows.
    fn take_version(&self, code: Code, old: DefinitionId, reply: &Code, piece: DefinitionId) -> Result<Code, Refusal> {
        match reply.exports.contains(&reply.definitions[piece].span) {
            true => exports::add(code, reply.text_of(piece)),
            false if self.file().is_class(old) => self.restore_all_decorations(self.swap(code, old, reply, piece)?),
            false => self.swap(code, old, reply, piece),
        }
    }

    /// A class that wraps some of its members may have a new header too.
    fn take_headers(
        &mut self,
        mut code: Code,
        fragment: &Fragment,
        pieces: &[DefinitionId],
        asked: &Asked,
    ) -> Result<Code, Refusal> {
        let (file, reply) = (self.file(), &fragment.code);
        let wraps = |id: &DefinitionId| {
            pieces.iter().chain(&asked.taken).any(|&piece| reply.lineage(piece).skip(1).any(|outer| outer == *id))
        };
        for wrapper in fragment.definitions().filter(wraps) {
            let Some(old) =
                fragment.original_of(wrapper, file, None).filter(|&old| self.copy.right(old) == Right::Writable)
            else {
                continue;
            };
            let is_asked = contains(&asked.region, &file.definitions[old].span);
            if has_new_loose_line(file, old, reply, wrapper) {
                if is_asked {
                    return Err(Refusal::Incomplete);
                }
                let name = file.definitions[old].name();
                self.note_dropped(&format!("change to `{name}` outside its members"), "it holds only a part of it");
            }
            let comments =
                file.counterparts_in(&code)[old].and_then(|id| comment(&code, id)).zip(comment(reply, wrapper));
            if let Some((now, new)) = comments.filter(|_| is_asked) {
                let (was, is) = (code.slice(&now), reply.slice(&new));
                if tokens(was) != tokens(is) && !is.contains("...") && words::likeness(was, is) >= REWORDED {
                    let reworded = replace::piece(&Piece::new(&code, now), &Piece::new(reply, new))?;
                    code = reworded.map_or(code, |(code, _)| code);
                }
            }
            let Some((now, new)) =
                file.counterparts_in(&code)[old].and_then(|id| header(&code, id)).zip(header(reply, wrapper))
            else {
                continue;
            };
            let (was, is) = (tokens(code.slice(&now)), tokens(reply.slice(&new)));
            // A header that only lacks something was abridged.
            let has_grown = was.iter().all(|token| is.contains(token)) && is.iter().any(|token| !was.contains(token));
            let is_change =
                has_grown || (is_asked && !words::identifiers(reply.slice(&new)).all(|word| was.contains(&word)));
            if is_change && (is_asked || self.permits(Effect::Changed(Part::Definition(old)))) {
                code = replace::piece(&Piece::new(&code, now), &Piece::new(reply, new))?.map_or(code, |(code, _)| code);
                code = self.restore_all_decorations(code)?;
            }
        }
        Ok(code)
    }

    /// The new definitions to add, in the reply's order. Their text joins `kept`.
    fn chosen(
        &mut self,
        fragment: &Fragment,
        mut left: Vec<DefinitionId>,
        kept: &mut String,
        asked: &Asked,
    ) -> Result<Vec<DefinitionId>, Refusal> {
        let (file, reply) = (self.file(), &fragment.code);
        let params = asked.taken.and_then(|taken| reply.definitions[taken].params.as_ref());
        let is_used = |name: &str, kept: &str| {
            words::mentions(kept, name)
                && !words::assigns(kept, name)
                && !params.into_iter().flatten().any(|p| p.name == name)
        };
        let is_listed = |name: &str| self.copy.new_names().iter().any(|new| new.ends_in(name));
        let is_stray_call = |id: DefinitionId| {
            let new = &reply.definitions[id];
            new.kind.is_call() && asked.addition.is_none() && !file.definitions.iter().any(|old| old.is_like_call(new))
        };
        let (mut chosen, mut dropped) = (Vec::new(), Vec::new());
        // Those that kept code uses go first, then other functions, since each may make more of the rest needed.
        let urgency = |id: DefinitionId, kept: &str| {
            let name = reply.definitions[id].name();
            (!is_used(name, kept) && !is_listed(name), reply.definitions[id].kind.is_value())
        };
        while let Some(at) = (0..left.len()).min_by_key(|&at| urgency(left[at], kept)) {
            let id = left.remove(at);
            let (name, is_used) = (reply.definitions[id].name(), is_used(reply.definitions[id].name(), kept));
            let is_foreign = !file.defines(name) && reply.definitions[id].owner().is_none() && is_free_in(file, name);
            let standing = match (is_foreign, is_used) {
                (true, _) => Usage::Shadowing,
                (false, true) => Usage::Used,
                (false, false) if asked.addition.is_some() || asked.is_statements => Usage::Asked,
                (false, false) if asked.is_aside => Usage::Aside,
                (false, false) => Usage::Unused,
            };
            let why_not = if is_listed(name) {
                None
            } else if file.imports_name(name) && reply.definitions[id].owner().is_none() && !takes_receiver(reply, id) {
                Some("the file imports that name")
            } else if !is_used && !asked.is_statements && (is_example(fragment, id) || is_stray_call(id)) {
                Some("it looks like an example of use")
            } else if !self.copy.may_add(name) {
                if is_used && !is_foreign {
                    return Err(Refusal::NeedsHelper { name: name.to_owned() });
                }
                Some("it is outside the grant")
            } else {
                let is_permitted = self.permits(Effect::Added { name: name.to_owned(), standing });
                (!is_permitted).then_some("nothing asks for it in this file")
            };
            match why_not {
                Some(why) => dropped.push((name, why)),
                None => {
                    *kept += &format!("\n{}", core(reply, id));
                    chosen.push(id);
                }
            }
        }
        dropped.into_iter().for_each(|(name, why)| self.note_dropped(&format!("extra `{name}`"), why));
        chosen.sort_unstable();
        Ok(chosen)
    }

    /// A new definition goes beside its nearest neighbour in the reply that is in `code`.
    fn hints(&self, code: &Code, fragment: &Fragment, piece: DefinitionId, asked: &Asked) -> Hints<'_> {
        let (reply, new) = (&fragment.code, &fragment.code.definitions[piece]);
        let is_peer = |id: &DefinitionId| {
            let other = &reply.definitions[*id];
            // One under an `#if` would draw the new one under it too.
            reply.stands_alone(*id)
                && !contains(&other.span, &new.span)
                && !contains(&new.span, &other.span)
                && open_conditions(reply, *id) <= open_conditions(reply, piece)
                && (new.kind.is_value() || !reply.definitions[*id].kind.is_value())
        };
        let own = self.file().ids().find(|&id| self.file().definitions[id].span == asked.region);
        let own = own.and_then(|id| self.file().counterparts_in(code)[id]);
        let class = self.class_asked_for(asked).and_then(|id| self.file().counterparts_in(code)[id]);
        let present = |id: DefinitionId| {
            let old = fragment.original_of(id, code, own.filter(|_| Some(id) == asked.taken))?;
            (fragment.parent(id).is_some() || !is_member_elsewhere(code, old, class)).then_some(old)
        };
        let earlier = fragment.definitions().filter(|id| *id < piece && is_peer(id)).filter_map(present).last();
        let later = || fragment.definitions().filter(|id| *id > piece && is_peer(id)).find_map(present);
        let granted = || own.or_else(|| self.file().counterparts_in(code)[*self.copy.granted().last()?]);
        let calls_it = |id: DefinitionId| {
            code.rules().defines_before_use
                && code.definitions[id].owner().is_none()
                && words::mentions(code.text_of(id), new.name())
        };
        let overload = || {
            let is_namesake = |id: &DefinitionId| code.definitions[*id].name() == new.name() && !code.is_class(*id);
            code.ids().rfind(is_namesake).filter(|_| code.rules().has_overloads && new.kind.is_callable())
        };
        let near = earlier
            .or_else(overload)
            .map(|id| Neighbour { id, comes_later: calls_it(id) })
            .or_else(|| later().map(|id| Neighbour { id, comes_later: true }))
            .or_else(|| granted().map(|id| Neighbour { id, comes_later: calls_it(id) }));
        Hints {
            named: self.copy.new_names().iter().find(|name| name.ends_in(new.name())).map_or(&[], Name::qualifiers),
            container: asked
                .addition
                .and_then(|it| it.container.as_ref()?.id_in(code))
                .filter(|&id| !code.definitions[id].is_text || code.definitions[id].kind.is_namespace()),
            is_member: asked.addition.is_some_and(|addition| addition.is_member),
            near,
        }
    }
}

/// By name, since the members of a Rust type stand in several blocks.
fn is_inside(code: &Code, id: DefinitionId, outer: DefinitionId) -> bool {
    code.definitions[id].path.starts_with(&code.definitions[outer].path)
}

fn is_member_elsewhere(code: &Code, id: DefinitionId, class: Option<DefinitionId>) -> bool {
    code.definitions[id].owner().is_some() && class.is_some_and(|class| !is_inside(code, id, class))
}

/// Whether the file calls `name` as if something else defined it.
fn is_free_in(file: &Code, name: &str) -> bool {
    let is_bare_call =
        |span: &Span| !file.text[..span.start].ends_with(['.', ':', '>']) && file.text[span.end..].starts_with('(');
    file.uses_of(name).any(is_bare_call)
}

fn takes_receiver(code: &Code, id: DefinitionId) -> bool {
    code.definitions[id].params.iter().flatten().any(|param| code.rules().receivers.contains(&param.name))
}

/// `player = Player()` after the class is the model showing how to use it.
fn is_example(fragment: &Fragment, id: DefinitionId) -> bool {
    let (reply, definition) = (&fragment.code, &fragment.code.definitions[id]);
    let is_shown = |other: &Definition| !other.kind.is_value() && words::mentions(reply.text_of(id), other.name());
    definition.kind == DefinitionKind::Variable
        && definition.parent.is_none()
        && (reply.definitions.iter().any(is_shown)
            || fragment
                .statements()
                .any(|span| !reply.exports.contains(span) && words::mentions(reply.slice(span), definition.name())))
}

fn comment(code: &Code, id: DefinitionId) -> Option<Span> {
    let start = code.definitions[id].span.start;
    Some(crate::syntax::lines::trimmed(&code.text, start..header(code, id)?.start.max(start)))
        .filter(|it| !it.is_empty())
}

fn header(code: &Code, id: DefinitionId) -> Option<Span> {
    let definition = &code.definitions[id];
    let start = definition
        .decorations
        .iter()
        .find(|it| !code.is_in_comment(it.span.start))
        .map_or(definition.core_start(), |it| it.span.start);
    let first_comment = code.comments.iter().map(|comment| comment.start).find(|&at| at > definition.name_span.end);
    let end = definition.body.as_ref()?.start.min(first_comment.unwrap_or(usize::MAX));
    Some(crate::syntax::lines::trimmed(&code.text, start..end.max(start)))
}

/// Whether the reply's container has a line that is in none of its members and that the file's container lacks.
fn has_new_loose_line(file: &Code, old: DefinitionId, reply: &Code, wrapper: DefinitionId) -> bool {
    let Some(body) = &reply.definitions[wrapper].body else { return false };
    let members = reply.children(Some(wrapper)).map(|id| &reply.definitions[id].with_comments);
    let taken: Vec<&Span> = members.chain(reply.imports.iter().map(|import| &import.span)).collect();
    let is_loose = |span: &&Span| contains(body, span) && !taken.iter().any(|member| contains(member, span));
    reply.identifiers.iter().filter(is_loose).any(|span| !words::mentions(file.text_of(old), reply.slice(span)))
}
