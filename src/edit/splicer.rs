//! How one block of a reply is applied, for each kind of target.

use super::extras::Taken;
use super::fragment::{self, Fragment};
use super::insert;
use super::merge::most_alike;
use super::place::{Neighbour, likely_class, named_object};
use super::rename::Rename;
use super::target::statement_runs;
use super::{Refusal, Target, Wish, imports, splice, tokens};
use crate::scope::{Released, WorkingCopy};
use crate::syntax::indent::Piece;
use crate::syntax::{Code, DefinitionKind, Name, Span, contains, lines};
use crate::words;

pub(super) struct Splicer<'a> {
    pub draft: &'a WorkingCopy,
    pub wish: &'a Wish,
    pub removable: &'a [usize],
    pub remarks: Remarks,
    pub unsure: Vec<usize>,
}

/// What a splice leaves for its `Edit`, beside the code.
#[derive(Default)]
pub(super) struct Remarks {
    pub notes: Vec<String>,
    pub follow_ups: Vec<Target>,
    pub renames: Vec<Rename>,
}

impl Splicer<'_> {
    pub(super) fn definition(&mut self, id: usize, block: &str) -> Result<Option<Code>, Refusal> {
        let file = self.draft.code();
        let old = &file.definitions[id];
        let renamed = |fragment: &Fragment| fragment.definitions().find(|&new| self.is_rename(id, &fragment.code, new));
        let holds_it = |fragment: &Fragment| !fragment.versions_of(file, id).is_empty() || renamed(fragment).is_some();
        let fragment = Fragment::read(block, file, Some(&old.span), holds_it)?;
        let Some(version) = pick_version(&fragment, file, id).or_else(|| renamed(&fragment)) else {
            if let Some(variant) = self.variant_of(id, &fragment) {
                let code = self.add(file, &fragment, variant, Some(Neighbour { id, comes_later: false }))?;
                return self.take_extras(code, &fragment, Taken { version: variant, spliced: None }, &[]).map(Some);
            }
            let is_removal = self.wish.names(old.name()) && self.may_vanish(id, self.inventions(&fragment).is_empty());
            return if is_removal { insert::remove(file, id).map(Some) } else { Err(self.absent_from(&fragment)) };
        };
        let (mut code, mut spliced) = splice::definition(file, id, &fragment.code, version, self.wish)
            .or_else(|refusal| match refusal {
                // A class with `...` for the members that stay is merged by name below.
                Refusal::Elided { .. } | Refusal::Syntax { .. }
                    if old.kind.is_container() && fragment.code.children(Some(version)).next().is_some() =>
                {
                    self.by_name(&fragment, Some(version)).map(|code| Some((code, id)))
                }
                refusal => Err(refusal),
            })?
            .unwrap_or_else(|| (file.clone(), id));
        let new = &code.definitions[spliced];
        if new.name() != old.name() {
            self.remarks.renames.push(Rename::of(self.draft, id, new.name()));
        } else if new.path != old.path {
            return Err(Refusal::Missing);
        } else if old.kind.is_container() {
            code = self.complete(&old.span, code, &fragment, Some(version))?;
            spliced = file.counterparts_in(&code)[id].ok_or(Refusal::Missing)?;
        } else {
            check_inner_definitions(file, id, &code, spliced)?;
        }
        self.take_extras(code, &fragment, Taken { version, spliced: Some(spliced) }, &fragment.imports).map(Some)
    }

    /// A new rule such as `.card:hover` in place of `.card`, which is how a stylesheet gets a state.
    fn variant_of(&self, id: usize, fragment: &Fragment) -> Option<usize> {
        let (file, reply) = (self.draft.code(), &fragment.code);
        fragment.definitions().find(|&new| {
            let rest = reply.definitions[new].name().strip_prefix(file.definitions[id].name());
            self.draft.is_whole()
                && reply.definitions[new].kind == DefinitionKind::Rule
                && rest.is_some_and(|rest| rest.starts_with([':', '.', '[', ' ']))
                && fragment.original_of(new, file, None).is_none()
        })
    }

    fn absent_from(&self, fragment: &Fragment) -> Refusal {
        let elsewhere = self.changed_elsewhere(fragment, &self.pieces(fragment, None), 0.0);
        if elsewhere.is_empty() { Refusal::Missing } else { Refusal::Elsewhere(elsewhere) }
    }

    /// Where a member can be parsed: after the last one of the class that is most likely meant.
    fn member_host(&self) -> Option<Span> {
        let file = self.draft.code();
        let class = self
            .draft
            .granted()
            .first()
            .and_then(|&id| file.definitions[id].parent)
            .or_else(|| named_object(file, self.wish))
            .or_else(|| likely_class(file, self.wish))?;
        let after_last = file.children(Some(class)).next_back().map(|last| file.definitions[last].with_comments.end);
        after_last
            .or(file.definitions[class].body.as_ref().map(|body| file.text.ceil_char_boundary(body.start + 1)))
            .map(|at| at..at)
    }

    pub(super) fn addition(&mut self, name: Option<&Released>, block: &str) -> Result<Code, Refusal> {
        let file = self.draft.code();
        let name = name.map(|name| Name::parse(name.as_str(), file));
        let newcomer = |fragment: &Fragment| {
            let is_overload = |id: usize, old: usize| {
                file.definitions[old].params != fragment.code.definitions[id].params
                    && file.language.is_some_and(|l| l.rules.members_only)
            };
            let is_new = |&id: &usize| {
                fragment.original_of(id, file, None).is_none_or(|old| {
                    is_overload(id, old)
                        || name.as_ref().is_some_and(|name| {
                            !name.matches(&file.definitions[old]) && name.last() == file.definitions[old].name()
                        })
                })
            };
            let is_named = |&id: &usize| {
                name.as_ref().is_some_and(|name| {
                    fragment.code.definitions[id].name().trim_start_matches(['.', '#'])
                        == name.last().trim_start_matches(['.', '#'])
                })
            };
            let any = || {
                self.pieces(fragment, None)
                    .into_iter()
                    .filter(is_new)
                    .min_by_key(|&id| fragment.code.definitions[id].kind.is_value())
            };
            fragment.definitions().filter(is_named).find(is_new).or_else(|| any().filter(|_| name.is_none()))
        };
        let fragment =
            Fragment::read(block, file, self.member_host().as_ref(), |fragment| newcomer(fragment).is_some())?;
        let Some(version) = newcomer(&fragment) else {
            return Err(self.absent_from(&fragment));
        };
        let near = self.draft.granted().last().map(|&id| Neighbour { id, comes_later: false });
        let code = self.add(file, &fragment, version, near)?;
        let origins = code.counterparts_in(file);
        let spliced = code.ids().find(|&id| origins[id].is_none());
        self.take_extras(code, &fragment, Taken { version, spliced }, &fragment.imports)
    }

    pub(super) fn imports(&mut self, block: &str) -> Result<Code, Refusal> {
        let file = self.draft.code();
        let fragment = Fragment::read(block, file, None, |_| true)?;
        self.remarks.follow_ups.extend(self.changed_elsewhere(&fragment, &self.pieces(&fragment, None), 0.7));
        imports::take(self.draft, file.clone(), &fragment.imports, "", self.wish, &mut self.remarks.notes)
    }

    pub(super) fn statements(&mut self, span: Span, block: &str) -> Result<Option<Code>, Refusal> {
        let file = self.draft.code();
        let fragment = Fragment::read(block, file, None, |_| true)?;
        let reply = &fragment.code;
        let is_only_statements = statement_runs(reply).len() <= 1
            && reply.children(None).all(|id| {
                reply.definitions[id].kind.is_value()
                    || reply.statements.iter().any(|s| contains(s, &reply.definitions[id].span))
            });
        let rest =
            lines::trimmed(&reply.text, fragment.after_imports().start.max(reply.preamble_end)..reply.text.len());
        let repeats_variables = reply.children(None).any(|id| {
            fragment.original_of(id, file, None).is_some_and(|old| !contains(&span, &file.definitions[old].span))
        });
        let new = if is_only_statements && !repeats_variables {
            Some(rest).filter(|rest| !rest.is_empty())
        } else {
            most_alike(reply, file.slice(&span))
        };
        let Some(new) = new else {
            return Err(self.absent_from(&fragment));
        };
        let code = splice::piece(&Piece::new(file, span), &Piece::new(reply, new.clone()), self.wish)?
            .map_or_else(|| file.clone(), |(code, _)| code);
        imports::take(self.draft, code, &fragment.imports, reply.slice(&new), self.wish, &mut self.remarks.notes)
            .map(Some)
    }

    pub(super) fn file(&mut self, block: &str) -> Result<Option<Code>, Refusal> {
        let file = self.draft.code();
        if file.text.trim().is_empty() {
            let fragment = Fragment::read(block, file, None, |_| true)?;
            let whole = Piece::whole(&fragment.code);
            super::elision::check("", &whole)?;
            return fragment::parse(file, format!("{}\n", whole.text())).map(Some);
        }
        let is_complete = |fragment: &Fragment| !fragment.is_hosted || fragment.definitions().next().is_some();
        let fragment = match Fragment::read(block, file, None, is_complete) {
            Err(refusal) => Fragment::read(block, file, Some(&self.member_host().ok_or(refusal)?), is_complete),
            read => read,
        }?;
        let old = Piece::whole(file);
        let is_partial = |refusal: &Refusal| matches!(refusal, Refusal::Elided { .. }) && !file.definitions.is_empty();
        match splice::piece(&old, &Piece::whole(&fragment.code), self.wish) {
            _ if fragment.is_hosted => self.by_name(&fragment, None).map(Some),
            Err(refusal) if is_partial(&refusal) => {
                Some(self.by_name(&fragment, None)?).filter(|code| code.text != file.text).map(Some).ok_or(refusal)
            }
            Err(refusal) => Err(refusal),
            Ok(None) => Ok(None),
            Ok(Some((outright, _))) => {
                let code = self.complete(&old.span, outright, &fragment, None)?;
                self.with_leads(code).map(Some)
            }
        }
    }

    /// Gives every definition of a retyped file back the doc comment and decorators that it lost.
    fn with_leads(&self, mut code: Code) -> Result<Code, Refusal> {
        let file = self.draft.code();
        let mut now = file.counterparts_in(&code);
        for old in file
            .ids()
            .filter(|&id| !file.definitions[id].decorations.is_empty() || file.definitions[id].docstring.is_some())
        {
            if let Some(new) = now[old] {
                let length = code.text.len();
                code = super::leads::restore(file, old, code, new, self.wish)?.0;
                if code.text.len() != length {
                    now = file.counterparts_in(&code);
                }
            }
        }
        Ok(code)
    }
}

/// Of several versions, the one in the target's position among its twins, or else the last that differs.
fn pick_version(fragment: &Fragment, file: &Code, id: usize) -> Option<usize> {
    let versions = fragment.versions_of(file, id);
    let (target, own) = (&file.definitions[id], tokens(file.text_of(id)));
    let twins: Vec<usize> = file
        .ids()
        .filter(|&other| file.definitions[other].path == target.path && file.definitions[other].params == target.params)
        .collect();
    match twins.iter().position(|&twin| twin == id) {
        Some(position) if twins.len() == versions.len() => Some(versions[position]),
        _ => versions
            .iter()
            .rfind(|&&version| tokens(fragment.code.text_of(version)) != own)
            .or(versions.first())
            .copied(),
    }
}

fn check_inner_definitions(file: &Code, id: usize, code: &Code, spliced: usize) -> Result<(), Refusal> {
    let body = code.without_comments(&code.definitions[spliced].span);
    let is_defined =
        |name: &str| code.definitions.iter().any(|definition| definition.name() == name) || super::assigns(&body, name);
    let mut names = file
        .children(Some(id))
        .filter(|&inner| file.definitions[inner].kind == DefinitionKind::Function)
        .map(|inner| file.definitions[inner].name());
    names
        .find(|name| words::mentions(&body, name) && !is_defined(name))
        .map_or(Ok(()), |name| Err(Refusal::Dropped { name: name.to_owned() }))
}
