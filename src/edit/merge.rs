//! Applies a reply to a whole file or class: outright if it is complete, else definition by definition.

use super::fragment::Fragment;
use super::insert;
use super::place::Neighbour;
use super::rename::Rename;
use super::splicer::Splicer;
use super::target::statement_runs;
use super::{Refusal, assigns, imports, likeness, splice};
use crate::scope::Right;
use crate::syntax::indent::Piece;
use crate::syntax::{Code, Span, contains};
use crate::words;

const SAME_THING: f32 = 0.6;

impl Splicer<'_> {
    /// Whether the reply's `new`, which the file lacks, is the file's `old` under a name that the prompt asks for.
    pub(super) fn is_rename(&self, old: usize, reply: &Code, new: usize) -> bool {
        let file = self.draft.code();
        let (was, is) = (file.definitions[old].name(), reply.definitions[new].name());
        let plain = |name: &str| name.replace('_', "").to_lowercase();
        let speaks_of_it = self.wish.speaks_of_renaming()
            || (self.wish.names(was) && !self.wish.is_english())
            || (self.wish.names(was) && self.wish.has_any(&["call"]) && self.wish.has_any(&["instead"]));
        let is_asked = self.wish.may_rename(was)
            || (self.wish.names(is) && speaks_of_it)
            || (plain(was) == plain(is) && self.wish.speaks_of_renaming());
        is_asked
            && file.definitions[old].kind.is_container() == reply.definitions[new].kind.is_container()
            && !file.definitions.iter().any(|other| other.name() == is)
            && likeness(&file.text_of(old).replace(was, is), reply.text_of(new)) >= SAME_THING
    }

    /// The outermost definitions in `region` that `spliced` lacks, other than moved and renamed ones.
    fn omitted(&mut self, region: &Span, spliced: &Code) -> Vec<usize> {
        let file = self.draft.code();
        let (now, origins) = (file.counterparts_in(spliced), spliced.counterparts_in(file));
        let mut fresh: Vec<usize> = spliced.ids().filter(|&id| origins[id].is_none()).collect();
        let mut omitted = Vec::new();
        for id in file
            .ids()
            .filter(|&id| now[id].is_none() && contains(region, &file.definitions[id].span) && file.stands_alone(id))
        {
            let definition = &file.definitions[id];
            if definition.parent.is_some_and(|parent| now[parent].is_none()) || self.draft.right(id) != Right::Writable
            {
                continue;
            }
            let is_moved = |&new: &usize| {
                let has_home = definition.parent.is_some()
                    || spliced.definitions[new].parent.is_some_and(|parent| {
                        origins[parent].is_some() || self.wish.names(spliced.definitions[parent].name())
                    });
                spliced.definitions[new].name() == definition.name() && has_home && self.wish.may_remove()
            };
            let is_still_assigned = definition.kind.is_value() && assigns(&spliced.text, definition.name());
            if let Some(at) = fresh.iter().position(|&new| self.is_rename(id, spliced, new)) {
                self.remarks.renames.push(Rename::of(self.draft, id, spliced.definitions[fresh.remove(at)].name()));
            } else if !fresh.iter().any(is_moved) && !is_still_assigned {
                omitted.push(id);
            }
        }
        omitted
    }

    /// Notes it for the run to ask about when the prompt may mean its removal without plainly saying so.
    pub(super) fn may_vanish(&mut self, id: usize, may_be_meant: bool) -> bool {
        let name = self.draft.code().definitions[id].name();
        let is_allowed = self.removable.contains(&id) || self.wish.plainly_removes(name);
        if !is_allowed && self.wish.may_remove() && may_be_meant {
            self.unsure.push(id);
        }
        is_allowed
    }

    /// The reply's definitions under names that neither the file nor the prompt has.
    pub(super) fn inventions(&self, fragment: &Fragment) -> Vec<usize> {
        let is_known =
            |name: &str| self.wish.names(name) || self.draft.code().definitions.iter().any(|old| old.name() == name);
        fragment.definitions().filter(|&id| !is_known(fragment.code.definitions[id].name())).collect()
    }

    /// Whether the reply has `old` under a name of the model's own, which is a slip and no removal.
    fn is_misnamed(&self, old: usize, fragment: &Fragment) -> bool {
        let (file, reply) = (self.draft.code(), &fragment.code);
        self.inventions(fragment).into_iter().any(|new| {
            reply.definitions[new].name().to_lowercase().contains(&file.definitions[old].name().to_lowercase())
                || (!self.wish.speaks_of_removal() && likeness(file.text_of(old), reply.text_of(new)) >= SAME_THING)
        })
    }

    /// `outright` is the file with the reply in place of `region`. `root` is the reply's class, if one was asked for.
    pub(super) fn complete(
        &mut self,
        region: &Span,
        outright: Code,
        fragment: &Fragment,
        root: Option<usize>,
    ) -> Result<Code, Refusal> {
        let file = self.draft.code();
        let omitted = self.omitted(region, &outright);
        let members = file.ids().filter(|&id| contains(region, &file.definitions[id].span) && file.stands_alone(id));
        let left_out = file.ids().filter(|&id| file.lineage(id).any(|outer| omitted.contains(&outer)));
        // A reply that holds most of the definitions was meant to hold all that stay.
        let is_deliberate = left_out.count() * 2 <= members.count();
        let (going, staying): (Vec<usize>, Vec<usize>) = omitted.into_iter().partition(|&id| {
            let is_named = self.wish.names(file.definitions[id].name());
            self.may_vanish(id, (is_named || is_deliberate) && !self.is_misnamed(id, fragment))
        });
        if staying.is_empty() && (root.is_some() || !self.lacks_surroundings(&outright)) {
            return Ok(outright);
        }
        let mut code = self.by_name(fragment, root)?;
        for id in going {
            if let Some(now) = file.counterparts_in(&code)[id] {
                code = insert::remove(&code, now)?;
            }
        }
        Ok(code)
    }

    /// Whether a reply with every definition still left out the imports, the header or the top-level code.
    fn lacks_surroundings(&self, outright: &Code) -> bool {
        let file = self.draft.code();
        let body: String = outright.children(None).map(|id| outright.text_of(id)).collect();
        let is_missed = |text: &str| !imports::is_present(text, outright) && imports::is_used(text, &body, outright);
        let lost_all = |was: usize, is: usize| was > 0 && is == 0;
        let misses_import = file.imports.iter().any(|import| is_missed(file.slice(&import.span)));
        let lost_imports =
            lost_all(file.imports.len(), outright.imports.len()) && !self.wish.has_any(&["import", "include"]);
        let lost_a_part = lost_imports
            || lost_all(file.statements.len(), outright.statements.len())
            || lost_all(file.preamble_end, outright.preamble_end);
        !file.definitions.is_empty() && (misses_import || (lost_a_part && !self.wish.speaks_of_removal()))
    }

    /// Replaces what the reply names and adds what is new; all else stays.
    pub(super) fn by_name(&mut self, fragment: &Fragment, root: Option<usize>) -> Result<Code, Refusal> {
        let (file, reply) = (self.draft.code(), &fragment.code);
        let mut code = file.clone();
        let is_inside = |&id: &usize| root.is_none_or(|root| reply.lineage(id).skip(1).any(|outer| outer == root));
        let mut previous = None;
        for piece in self.pieces(fragment, None).into_iter().filter(is_inside) {
            let is_unclaimed =
                |&old: &usize| fragment.versions_of(file, old).is_empty() && self.is_rename(old, reply, piece);
            let old = fragment.original_of(piece, file, None).or_else(|| file.ids().find(is_unclaimed));
            let now = |id: usize| file.counterparts_in(&code)[id];
            match old {
                Some(old) if self.draft.right(old) != Right::Writable => {}
                Some(old) => {
                    let Some(id) = now(old) else { continue };
                    code = splice::definition(&code, id, reply, piece, self.wish)?.map_or(code, |(code, _)| code);
                }
                // `player = Player()` after a definition is the model showing how to use it.
                None if reply.definitions[piece].kind == crate::syntax::DefinitionKind::Variable
                    && !self.is_used_by_definition(fragment, piece) => {}
                None => {
                    let follows = previous.and_then(|name: Vec<String>| {
                        code.ids().rfind(|&id| code.definitions[id].path.ends_with(&name))
                    });
                    let precedes =
                        || reply.ids().skip(piece + 1).find_map(|later| now(fragment.original_of(later, file, None)?));
                    let near = follows
                        .map(|id| Neighbour { id, comes_later: false })
                        .or_else(|| precedes().map(|id| Neighbour { id, comes_later: true }));
                    code = self.add(&code, fragment, piece, near)?;
                }
            }
            previous =
                Some(old.map_or(&reply.definitions[piece].short_path, |old| &file.definitions[old].path).clone());
        }
        if root.is_some() {
            return Ok(code);
        }
        for run in statement_runs(reply).into_iter().filter(|_| !fragment.is_hosted) {
            if let Some(old) = most_alike(&code, reply.slice(&run))
                .filter(|old| likeness(code.slice(old), reply.slice(&run)) >= SAME_THING)
            {
                code = splice::piece(&Piece::new(&code, old), &Piece::new(reply, run), self.wish)?
                    .map_or(code, |(code, _)| code);
            }
        }
        imports::take(
            self.draft,
            code,
            &fragment.imports,
            &reply.without_comments(&fragment.after_imports()),
            self.wish,
            &mut self.remarks.notes,
        )
    }

    fn is_used_by_definition(&self, fragment: &Fragment, id: usize) -> bool {
        let (reply, name) = (&fragment.code, fragment.code.definitions[id].name());
        let uses = |other: usize| {
            other > id && words::mentions(reply.text_of(other), name) && !reply.definitions[other].kind.is_value()
        };
        self.wish.names(name) || fragment.definitions().any(uses)
    }
}

/// The run of top-level statements in `code` that is most like `text`.
pub fn most_alike(code: &Code, text: &str) -> Option<Span> {
    statement_runs(code)
        .into_iter()
        .max_by(|a, b| likeness(code.slice(a), text).total_cmp(&likeness(code.slice(b), text)))
}
