//! Two versions of a file, of which neither need be on disk. Banned text stays out of both.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::rc::Rc;

use similar::{Algorithm, DiffTag};

use super::numbered::Row;
use super::output::quotations::{RUN, letters, squeezed};
use super::policy::lookup::find_banned;
use super::{Released, Scope, Shown, Withheld};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::index::{Site, Source};
use crate::project::form::Written;
use crate::project::{RelPath, Text};
use crate::syntax::{Code, DefinitionId, Name, lines};
use crate::tokens::{self, Budget};

const LINES_OF_CONTEXT: usize = 3;
/// A changed definition of up to this many lines is shown whole.
const LONGEST_SHOWN_WHOLE: usize = 120;

#[derive(Clone)]
pub struct Version {
    pub path: RelPath,
    /// Empty where there is no file.
    pub bytes: Vec<u8>,
}

impl Version {
    fn telling_lines(&self) -> HashSet<String> {
        String::from_utf8_lossy(&self.bytes).lines().filter(|line| letters(line) >= RUN / 2).map(squeezed).collect()
    }
}

struct Line {
    mark: char,
    /// In the old version and in the new.
    numbers: [usize; 2],
    text: String,
}

pub struct Revision {
    old: Shown,
    new: Shown,
    lines: Vec<Line>,
}

impl Scope<'_> {
    /// The pairs of old and new versions that may be shown, and the others with the reason.
    pub fn revisions(&self, pairs: Vec<[Version; 2]>, cancel: &Cancel) -> Result<(Vec<Revision>, Vec<Withheld>)> {
        let (mut revisions, mut withheld) = (Vec::new(), Vec::new());
        let gate = &self.view.gate;
        // Git takes a file that was moved and much changed for two.
        let is_closed = |path: &RelPath| !gate.clear(path).is_ok_and(|real| gate.sweepable(path, real).is_ok());
        let gone = pairs.iter().filter(|[old, new]| new.bytes.is_empty() && is_closed(&old.path));
        let gone: Vec<(RelPath, HashSet<String>)> =
            gone.map(|[old, _]| (old.path.clone(), old.telling_lines())).collect();
        for pair in pairs {
            cancel.check()?;
            let path = pair[1].path.clone();
            let gained = LazyCell::new(|| &pair[1].telling_lines() - &pair[0].telling_lines());
            let origin = gone.iter().find(|(_, lines)| 2 * lines.intersection(&gained).count() > lines.len());
            let why_not = origin.map(|(origin, _)| format!("it holds most of {origin}"));
            match why_not.map_or_else(|| self.sources(pair), Err) {
                Ok([old, new]) => {
                    let [old, new] = [old, new].map(|source| Shown::new(source, &self.view.masks));
                    let hidden = |file: &Shown| {
                        file.hidden.iter().map(|&id| file.code.text_of(id).to_owned()).collect::<Vec<_>>()
                    };
                    withheld.extend(new.withheld().filter(|_| hidden(&old) != hidden(&new)));
                    revisions.push(Revision { lines: compare(&old, &new), old, new });
                }
                Err(why) => withheld.push(Withheld::file(&path, why)),
            }
        }
        // What has left an open file may have moved into a banned one.
        let removed = revisions.iter_mut().flat_map(|it| &mut it.lines).filter(|line| line.mark == '-');
        self.make_shareable(&mut removed.map(|line| &mut line.text).collect::<Vec<_>>(), cancel)?;
        revisions.retain(|revision| revision.lines.iter().any(|line| line.mark != ' '));
        Ok((revisions, withheld))
    }

    /// The bans of either path hold for both. So does that of a definition which has moved since, or whose ban has lost it.
    fn sources(&self, pair: [Version; 2]) -> Result<[Source; 2], String> {
        let (gate, mut names, mut elsewhere) = (&self.view.gate, Vec::new(), Vec::new());
        let counts_lines = |name: &Written<String>| Name::parse(&name.value, &Code::default()).is_by_position();
        for Version { path, .. } in &pair {
            let real = gate.clear(path).map_err(|_| "banned".to_owned()).and_then(|real| gate.sweepable(path, real))?;
            names.extend(gate.bans.functions_in(&real));
            for (name, is_of_this_file) in gate.bans.written_functions(&real) {
                match is_of_this_file && !gate.project.absolute(&real).exists() {
                    true => names.push(name),
                    false => elsewhere.extend(Some(name).filter(|name| !counts_lines(name))),
                }
            }
        }
        if names.iter().any(counts_lines) {
            return Err("its ban counts lines, which differ between versions".to_owned());
        }
        let parse = |path: &RelPath, bytes: Vec<u8>| {
            let text =
                Text::decode(bytes, gate.project.settings.encoding, path).map_err(|_| "not text".to_owned())?.text;
            gate.check_is_no_copy(path, &|| text.clone())?;
            Code::of_file(path, text).map_err(|problem| problem.cause)
        };
        let [old, new] = pair.map(|Version { path, bytes }| parse(&path, bytes).map(|code| (path, code)));
        let versions = [old?, new?];
        let has = |path: &RelPath, code: &Code, name: &Written<String>| {
            find_banned(path, code, name).map_or(true, |ids| !ids.is_empty())
        };
        let last = &versions[1].0;
        let on_disk = LazyCell::new(|| gate.open(last).ok().flatten());
        let has_left = |name: &Written<String>| {
            versions.iter().any(|(path, code)| has(path, code, name))
                && !(gate.bans.is_in_effect(name) && on_disk.as_ref().is_some_and(|now| has(last, &now.code, name)))
        };
        names.extend(elsewhere.into_iter().filter(has_left));
        let [old, new] = versions.map(|(path, code)| {
            let found = names.iter().map(|name| find_banned(&path, &code, name).map(|ids| !ids.is_empty()));
            let found =
                found.collect::<Result<Vec<bool>, _>>().ok().filter(|_| names.is_empty() || code.faults.is_empty());
            let has_all = found.ok_or("it cannot be told where its banned parts end")?.into_iter().all(|it| it);
            Ok::<_, String>((Source::new(path, code, &names), has_all))
        });
        let ((mut old, has_all_before), (mut new, has_all_after)) = (old?, new?);
        if !has_all_before && new.hides_something() {
            hide_unmatched(&mut old, &new.code);
        }
        if !has_all_after && old.hides_something() {
            hide_unmatched(&mut new, &old.code);
        }
        Ok([old, new])
    }

    /// Lets look-ups reach `revisions`' files as they are on disk. It must come before the first one.
    pub fn also_read(&mut self, revisions: &[Revision]) {
        if let Some(view) = Rc::get_mut(&mut self.view) {
            // On disk, only the bans of today's path would hold.
            let is_as_open =
                |it: &&Revision| !it.new.hides_something() || !view.gate.bans.functions_in(it.path()).is_empty();
            let paths = revisions.iter().filter(is_as_open).map(|it| it.path().clone());
            let paths: Vec<RelPath> = paths.filter(|it| view.gate.project.absolute(it).is_file()).collect();
            view.readable.extend(paths);
            view.readable.sort_unstable();
            view.readable.dedup();
        }
    }
}

/// A banned definition that this version lacks may be there under another name.
fn hide_unmatched(source: &mut Source, other: &Code) {
    let (code, there) = (&source.code, source.code.counterparts_in(other));
    let is_hidden = |id: DefinitionId| there[id].is_none() || source.hidden.contains(&id);
    source.hidden = code.ids().filter(|&id| is_hidden(id) && !code.lineage(id).skip(1).any(is_hidden)).collect();
}

fn compare(old: &Shown, new: &Shown) -> Vec<Line> {
    let [was, is] = [old, new].map(|file| file.rows(&(0..file.code.text.len())));
    let [old_texts, new_texts] = [&was, &is].map(|rows| rows.iter().map(|row| row.text.as_str()).collect::<Vec<_>>());
    let number =
        |rows: &[Row], at: usize| rows.get(at).map_or(rows.last().map_or(0, |row| row.number) + 1, |row| row.number);
    let line = |mark, from, to, text: &str| Line {
        mark,
        numbers: [number(&was, from), number(&is, to)],
        text: text.to_owned(),
    };
    let mut lines = Vec::new();
    for (tag, from, to) in
        similar::capture_diff_slices(Algorithm::Patience, &old_texts, &new_texts).iter().map(|it| it.as_tag_tuple())
    {
        if tag == DiffTag::Equal {
            lines.extend(from.zip(to).map(|(from, to)| line(' ', from, to, new_texts[to])));
        } else {
            lines.extend(from.clone().map(|at| line('-', at, to.start, old_texts[at])));
            lines.extend(to.map(|at| line('+', from.end, at, new_texts[at])));
        }
    }
    lines
}

impl Revision {
    pub fn path(&self) -> &RelPath {
        &self.new.path
    }

    pub fn line_count(&self) -> usize {
        self.new.code.text.lines().count()
    }

    /// The stretches of lines with a change. With `are_widened`, each takes in the definitions that it touches.
    fn stretches(&self, are_widened: bool) -> Vec<&[Line]> {
        let (code, mut is_shown) = (&self.new.code, vec![false; self.lines.len()]);
        let starts: Vec<usize> = lines::with_offsets(&code.text).map(|(at, _)| at).collect();
        let position = |byte: usize| {
            let number = starts.partition_point(|&start| start <= byte);
            self.lines.partition_point(|line| line.numbers[1] < number)
        };
        let leaves = code.definitions.iter().filter(|it| are_widened && !it.kind.is_container());
        let is_changed = |line: &Line| line.mark != ' ';
        for range in leaves.map(|it| position(it.span.start)..(position(it.span.end) + 1).min(self.lines.len())) {
            if range.len() <= LONGEST_SHOWN_WHOLE && self.lines[range.clone()].iter().any(is_changed) {
                is_shown[range].fill(true);
            }
        }
        for (at, _) in self.lines.iter().enumerate().filter(|(_, line)| is_changed(line)) {
            is_shown[at.saturating_sub(LINES_OF_CONTEXT)..(at + LINES_OF_CONTEXT + 1).min(self.lines.len())].fill(true);
        }
        let (mut stretches, mut start) = (Vec::new(), 0);
        for run in is_shown.chunk_by(|a, b| a == b) {
            stretches.extend(run[0].then(|| &self.lines[start..start + run.len()]));
            start += run.len();
        }
        stretches
    }

    /// For people and programs outside the project. It does not apply where something is hidden.
    pub fn as_diff(&self) -> String {
        let hunk = |lines: &[Line]| {
            let count = |without: char| lines.iter().filter(|line| line.mark != without).count();
            let [from, to] = lines[0].numbers;
            let body: String = lines.iter().map(|line| format!("{}{}\n", line.mark, line.text)).collect();
            format!("@@ -{from},{} +{to},{} @@\n{body}", count('+'), count('-'))
        };
        format!(
            "--- a/{}\n+++ b/{}\n{}",
            self.old.path,
            self.new.path,
            self.stretches(false).into_iter().map(hunk).collect::<String>()
        )
    }

    /// For a model, in sections of about `room` tokens at most.
    pub fn sections(&self, room: usize) -> Vec<Released> {
        let row = |line: &Line| match line.mark {
            '-' => format!("-| {}", line.text),
            mark => format!("{}{}| {}", line.numbers[1], if mark == '+' { "+" } else { "" }, line.text),
        };
        let rows = self.stretches(true).into_iter().flat_map(|lines| lines.iter().map(row).chain(["...".to_owned()]));
        let (mut parts, mut budget) = (vec![String::new()], Budget(room));
        for row in rows.map(|row| row[..row.floor_char_boundary(room)].to_owned()) {
            if !budget.spend(tokens::estimate(&row) + 1) {
                budget = Budget(room.saturating_sub(tokens::estimate(&row)));
                parts.push(String::new());
            }
            parts.last_mut().into_iter().for_each(|part| part.extend([row.as_str(), "\n"]));
        }
        let former = if self.old.path == self.new.path {
            Released::default()
        } else {
            Released::fill(", which was {}", &[&self.old.label()])
        };
        let section = |part: &String| {
            let code = Released::new(part.trim_end_matches("...\n").to_owned());
            Released::fill("{}{}\n{}", &[&self.new.label(), &former, &self.new.fenced(&code)])
        };
        parts.iter().filter(|part| part.as_str() != "...\n").map(section).collect()
    }

    /// The definitions that have gone, and then those whose text has changed.
    pub fn changed_sites(&self) -> Vec<Site> {
        let (old, new) = (&self.old.code, &self.new.code);
        let now = old.counterparts_in(new);
        let counts = |&id: &DefinitionId| !self.old.is_hidden(id) && !old.is_local(id) && old.is_used_by_name(id);
        let gone = old.ids().filter(counts).filter(|&id| now[id].is_none()).map(|id| (&self.old, id));
        let is_changed = |&(id, other): &(DefinitionId, DefinitionId)| {
            !old.definitions[id].kind.is_container()
                && self.old.visible(&old.definitions[id].span) != self.new.visible(&new.definitions[other].span)
        };
        let changed = old.ids().filter(counts).filter_map(|id| Some((id, now[id]?))).filter(is_changed);
        gone.chain(changed.map(|(_, id)| (&self.new, id)))
            .map(|(file, id)| Site { source: Rc::clone(file.shared()), id })
            .collect()
    }
}
