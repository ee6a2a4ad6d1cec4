//! A reply for a stretch of several parts: a class, top-level code, the imports, or a file.
//!
//! Say a class has `open`, `shut` and `lock`, and the reply has the class with `open` and `lock`. Put in outright, it
//! would remove `shut`. If that effect is permitted, the outright text is the result, with its order and its comments.
//! If not, the reply is merged part by part, and `shut` stays where it was.

use super::fragment::{Fragment, kinds};
use super::merge::Asked;
use super::statements;
use crate::scope::Right;
use crate::splice::imports::adding;
use crate::splice::splicer::Splicer;
use crate::splice::{Effect, Part, Refusal, insert};
use crate::syntax::{Code, DefinitionId, DefinitionKind, Import, Span, contains, lines};
use crate::words::{self, likeness};

const SAME_THING: f32 = 0.6;

impl Splicer<'_> {
    /// Whether the file's `old`, which `reply` lacks, is there as one of the `candidates`. That is reported as a rename.
    pub fn finds_renamed(
        &self,
        old: DefinitionId,
        reply: &Code,
        candidates: impl Iterator<Item = DefinitionId>,
    ) -> bool {
        let (file, was) = (self.file(), &self.file().definitions[old]);
        let is_free = |&new: &DefinitionId| {
            let is = &reply.definitions[new];
            [DefinitionKind::is_container, DefinitionKind::is_value, DefinitionKind::is_call]
                .iter()
                .all(|is_so| is_so(was.kind) == is_so(is.kind))
                && !file.definitions.iter().any(|other| other.name() == is.name() && other.owner() == was.owner())
        };
        let core = |code: &Code, id: DefinitionId| {
            code.text[code.definitions[id].core_start()..code.definitions[id].span.end].to_owned()
        };
        let sameness = |new: DefinitionId| {
            likeness(&core(file, old).replace(was.name(), reply.definitions[new].name()), &core(reply, new))
        };
        let best = candidates.filter(is_free).map(|new| (sameness(new), new)).max_by(|a, b| a.0.total_cmp(&b.0));
        let renamed = best.filter(|(sameness, _)| *sameness >= SAME_THING);
        renamed
            .inspect(|(_, new)| {
                _ = self.permits(Effect::Renamed { id: old, to: reply.definitions[*new].name().to_owned() })
            })
            .is_some()
    }

    /// `outright` is the file with the reply in place of `asked.region`, or why that cannot be.
    pub fn settle(
        &mut self,
        outright: Result<Code, Refusal>,
        fragment: &Fragment,
        asked: &Asked,
    ) -> Result<Code, Refusal> {
        let file = self.file();
        let outright = match outright {
            Ok(outright) => outright,
            // `...` may stand for the parts that stay.
            Err(refusal @ (Refusal::Elided { .. } | Refusal::Syntax { .. }))
                if fragment.definitions().next().is_some() =>
            {
                return Some(self.merge(file.clone(), fragment, asked)?)
                    .filter(|code| code.text != file.text)
                    .ok_or(refusal);
            }
            Err(refusal) => return Err(refusal),
        };
        let (going, keeps_some) = self.left_out(&outright, &asked.region);
        let lost_preamble = file.preamble_end > 0 && outright.preamble_end == 0;
        if !(keeps_some || lost_preamble || self.displaces_an_overload(&outright, &fragment.code, &asked.region)) {
            return self.restore_all_decorations(outright);
        }
        let code = self.merge(file.clone(), fragment, asked)?;
        going.iter().try_fold(code, |code, part| match part {
            // The reply had no use for it, but a part that stays may have.
            Part::Import(span) if self.is_needed_by(&code, span) => Ok(code),
            _ => self.remove(code, part),
        })
    }

    /// A namesake with other parameters may be a further overload, unless the reply plainly repeats all of `region`.
    fn displaces_an_overload(&self, outright: &Code, reply: &Code, region: &Span) -> bool {
        let (file, now) = (self.file(), self.file().counterparts_in(outright));
        let functions = || {
            let inside = file.ids().filter(|&id| contains(region, &file.definitions[id].span));
            inside.filter(|&id| file.definitions[id].kind.is_callable() && file.stands_alone(id))
        };
        let has_other_params = |&id: &DefinitionId| {
            now[id].is_some_and(|new| kinds(&outright.definitions[new]) != kinds(&file.definitions[id]))
        };
        file.rules().has_overloads
            && self.copy.is_whole()
            && !functions().any(|id| reply.text.contains(file.text_of(id)))
            && functions().filter(has_other_params).filter(|&id| !self.permits(Effect::Superseded { id })).count() > 0
    }

    /// Whether `code` would lack a name without the file's `import`.
    fn is_needed_by(&self, code: &Code, import: &Span) -> bool {
        adding::name_at(self.file(), import).is_some_and(|name| {
            let has_wildcard = code.imports.iter().any(|other| code.slice(&other.span).contains('*'));
            let is_there_anyway = code.defines(name) || has_wildcard || code.rules().is_builtin(name) == Some(true);
            code.free_uses_of(name).next().is_some() && !is_there_anyway
        })
    }

    pub fn remove(&self, code: Code, part: &Part) -> Result<Code, Refusal> {
        let file = self.file();
        match part {
            Part::Definition(id) => {
                file.counterparts_in(&code)[*id].map_or(Ok(code.clone()), |now| insert::remove(&code, now))
            }
            Part::Import(span) => adding::remove(code, file, span),
            Part::Statement(old) => match code.statements.iter().find(|span| code.slice(span) == file.slice(old)) {
                Some(span) => insert::remove_lines(&code, span),
                None => Ok(code),
            },
        }
    }

    /// The parts of `region` that `outright` lacks and that may go, and whether it lacks any that must stay.
    fn left_out(&self, outright: &Code, region: &Span) -> (Vec<Part>, bool) {
        let file = self.file();
        let (now, origins) = (file.counterparts_in(outright), outright.counterparts_in(file));
        let members: Vec<DefinitionId> =
            file.ids().filter(|&id| contains(region, &file.definitions[id].span) && file.stands_alone(id)).collect();
        let among_many = members.iter().filter(|&&id| now[id].is_none()).count() * 2 > members.len();
        let is_lost = |&id: &DefinitionId| {
            let definition = &file.definitions[id];
            let is_still_assigned = || {
                definition.kind.is_value()
                    && definition.parent.is_none()
                    && words::assigns(&outright.text, definition.name())
            };
            now[id].is_none()
                && definition.parent.is_none_or(|parent| now[parent].is_some())
                && self.copy.right(id) == Right::Writable
                && !is_still_assigned()
        };
        let gone: Vec<DefinitionId> = members.iter().copied().filter(is_lost).collect();
        for &old in &gone {
            let is_sibling = |&new: &DefinitionId| {
                outright.definitions[new].parent == file.definitions[old].parent.and_then(|parent| now[parent])
            };
            self.finds_renamed(old, outright, outright.ids().filter(|&new| origins[new].is_none()).filter(is_sibling));
        }
        let (needed, imports): (Vec<Span>, Vec<Span>) =
            adding::lacking_in(outright, file, region).into_iter().partition(|span| self.is_needed_by(outright, span));
        let is_superseded = |part: &Part| {
            let old = match part {
                Part::Definition(id) => lines::around(&file.text, file.definitions[*id].core_start()),
                Part::Statement(span) | Part::Import(span) => file.slice(span),
            };
            let mut starts = file.rules().only_once.iter().filter(|start| old.starts_with(*start));
            starts.any(|start| outright.text.lines().any(|line| line.starts_with(start)))
        };
        let mut statements = statements::lacking_in(outright, file, region);
        let is_replaced = |span: &&Span| {
            contains(region, span)
                && !outright.text.contains(file.slice(span))
                && is_superseded(&Part::Statement((*span).clone()))
        };
        statements.extend(file.statements.iter().filter(is_replaced).cloned());
        statements.extend(lost_comments(file, outright, region));
        let lost_most_statements =
            statements.len() * 2 > file.statements.iter().filter(|span| contains(region, span)).count();
        let is_repeated = |old: &&Import| {
            outright.imports.iter().any(|new| outright.slice(&new.span) == file.slice(&old.span))
                || old.bindings.iter().any(|binding| outright.imports_name(file.slice(&binding.name)))
        };
        let repeated = file.imports.iter().filter(is_repeated).count();
        let lost_most_imports = !needed.is_empty() || (repeated * 2 < file.imports.len() && imports.len() > repeated);
        let parts = (gone.into_iter().map(|id| (Part::Definition(id), among_many)))
            .chain(statements.into_iter().map(|span| (Part::Statement(span), lost_most_statements && among_many)))
            .chain(imports.into_iter().map(|span| (Part::Import(span), lost_most_imports)));
        let (going, staying): (Vec<_>, Vec<_>) = parts.partition(|(part, among_many)| {
            is_superseded(part) || self.permits(Effect::Removed { part: part.clone(), among_many: *among_many })
        });
        (going.into_iter().map(|(part, _)| part).collect(), !(staying.is_empty() && needed.is_empty()))
    }
}

/// The first of the comments that stand by themselves at the top level, if `outright` has none of those left.
fn lost_comments(file: &Code, outright: &Code, region: &Span) -> Option<Span> {
    let loose = |code: &Code| -> Vec<Span> {
        let is_held = |span: &Span| {
            code.definitions
                .iter()
                .map(|it| &it.with_comments)
                .chain(&code.statements)
                .any(|outer| contains(outer, span))
        };
        let is_loose = |span: &&Span| {
            span.start >= code.preamble_end && lines::begins_line(&code.text, span.start) && !is_held(span)
        };
        code.comments.iter().filter(is_loose).cloned().collect()
    };
    let is_lost = |span: &Span| contains(region, span) && !outright.text.contains(file.slice(span).trim());
    loose(file).into_iter().find(is_lost).filter(|_| loose(outright).is_empty())
}
