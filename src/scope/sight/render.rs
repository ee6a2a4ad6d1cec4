//! Words as much of a sight as a budget allows: the worthiest pieces in full, and only the names of the next.

use std::collections::{BTreeMap, BTreeSet};

use super::piece::{Piece, Sight, Worth};
use crate::scope::listed::section;
use crate::scope::{Context, Released, Shown, Withheld};
use crate::syntax::{DefinitionId, DefinitionKind, indent, lines};
use crate::tokens::Budget;
use crate::words;

/// Of the budget, in percent. A name costs a sixth of a signature, and tells the model that the thing exists.
const FOR_NAMES: usize = 25;
/// No one piece takes more, unless the prompt names it.
const FOR_ONE_PIECE: usize = 15;
/// What is worth less gets only its name, however much room is left.
const WORTH_A_DECLARATION: f32 = 3.0;
/// What is worth this much is reported when it finds no room, and may take more than its share.
const NEEDED: f32 = 7.5;
const LONGEST_VALUE: usize = 120;
const MOST_LINES_OF_A_TYPE: usize = 40;
const LINES_AFTER_A_USE: usize = 2;

#[derive(Default)]
struct Taken {
    texts: BTreeMap<Piece, Released>,
    names: BTreeSet<DefinitionId>,
    reasons: Vec<&'static str>,
}

/// A signature would leave out the fields of a struct, the variants of an enum and the value of a constant.
fn declaration(file: &Shown, id: DefinitionId) -> Released {
    let (code, definition) = (&file.code, &file.code.definitions[id]);
    let is_all_header = !definition.kind.is_callable() && code.children(Some(id)).next().is_none();
    let text = file.show(&indent::Piece::new(code, definition.core_start()..definition.span.end));
    let is_said = |line: &&str| !line.trim().is_empty() && !line.trim_start().starts_with(['/', '*', '#']);
    let rows: Vec<&str> = text.as_str().lines().filter(is_said).collect();
    match definition.kind {
        _ if !is_all_header && definition.kind != DefinitionKind::Enum || definition.is_text => file.signature(id),
        kind if kind.is_value() && (rows.len() > 1 || text.as_str().len() > LONGEST_VALUE) => file.signature(id),
        _ if definition.docstring.is_some() => file.signature(id),
        _ => {
            let mut kept: Vec<Released> =
                rows.iter().take(MOST_LINES_OF_A_TYPE).filter_map(|row| text.part(row)).collect();
            kept.extend((rows.len() > MOST_LINES_OF_A_TYPE).then(|| Released::fixed("...")));
            Released::join(&kept, "\n")
        }
    }
}

fn text_of(file: &Shown, piece: Piece) -> Released {
    let code = &file.code;
    match piece {
        Piece::WholeFile => file.show(&indent::Piece::whole(code)),
        Piece::Imports => file.imports(usize::MAX),
        Piece::Declaration(id) => declaration(file, id),
        Piece::Definition(id) => file.show(&indent::Piece::definition(code, id)),
        Piece::Use(at) => {
            let holder = code.definition_at(at);
            let last = (0..LINES_AFTER_A_USE).fold(at, |at, _| lines::next(&code.text, at));
            let end = lines::end(&code.text, last).min(holder.map_or(usize::MAX, |id| code.definitions[id].span.end));
            let text = file.show_lines(&lines::trimmed(&code.text, lines::start(&code.text, at)..end.max(at)));
            let holder = holder.map_or(Released::fixed("top-level code"), |id| file.name(id));
            if text.is_empty() { text } else { Released::fill("{}:\n{}", &[&holder, &text]) }
        }
    }
}

impl Taken {
    fn covers(&self, file: &Shown, piece: Piece) -> bool {
        let id = match piece {
            Piece::Declaration(id) | Piece::Definition(id) => Some(id),
            Piece::Use(at) => file.code.definition_at(at),
            Piece::Imports | Piece::WholeFile => None,
        };
        let in_full =
            id.is_some_and(|id| file.code.lineage(id).any(|it| self.texts.contains_key(&Piece::Definition(it))));
        in_full || self.texts.contains_key(&Piece::WholeFile)
    }

    /// The declarations in the file's order, each under those of the definitions that hold it.
    fn outline(&self, file: &Shown) -> Released {
        let code = &file.code;
        let declared =
            self.texts.keys().filter_map(|piece| if let Piece::Declaration(id) = piece { Some(*id) } else { None });
        let ids: BTreeSet<DefinitionId> =
            declared.filter(|&id| !self.covers(file, Piece::Declaration(id))).flat_map(|id| code.lineage(id)).collect();
        let row = |id: DefinitionId| {
            let text = self.texts.get(&Piece::Declaration(id)).cloned().unwrap_or_else(|| file.signature(id));
            code.lineage(id).skip(1).fold(text, |text, _| text.indented())
        };
        let imports = self.texts.get(&Piece::Imports).cloned();
        Released::join(&imports.into_iter().chain(ids.into_iter().map(row)).collect::<Vec<_>>(), "\n")
    }

    fn further_names(&self, file: &Shown) -> Released {
        let mut by_owner = BTreeMap::<Option<&str>, Vec<Released>>::new();
        for &id in &self.names {
            let (names, name) = (by_owner.entry(file.code.definitions[id].owner()).or_default(), file.own_name(id));
            names.extend((!names.contains(&name)).then_some(name));
        }
        let row = |(owner, names): (Option<&str>, Vec<Released>)| match owner {
            Some(owner) => Released::fill("in {}: {}", &[&file.masks.release(owner), &Released::join(&names, ", ")]),
            None => Released::join(&names, ", "),
        };
        Released::join(&by_owner.into_iter().map(row).collect::<Vec<_>>(), "; ")
    }

    /// With the form that it takes.
    fn section(&self, file: &Shown) -> (&'static str, Released) {
        if let Some(text) = self.texts.get(&Piece::WholeFile) {
            return ("whole", section("For reference, {}:\n{}", file, text));
        }
        let joined = |is_meant: &dyn Fn(Piece) -> bool| {
            Released::join(self.texts.iter().filter(|(piece, _)| is_meant(**piece)).map(|(_, text)| text), "\n\n")
        };
        let definitions = joined(&|piece| matches!(piece, Piece::Definition(_)));
        let uses = joined(&|piece| matches!(piece, Piece::Use(_)) && !self.covers(file, piece));
        let form = if definitions.is_empty() && uses.is_empty() { "outline" } else { "definitions" };
        let blocks = [
            ("For reference, an outline of {}:\n{}", self.outline(file)),
            ("For reference, part of {}:\n{}", definitions),
            ("Uses of the code to change, in {}:\n{}", uses),
        ];
        let mut parts: Vec<Released> = blocks
            .iter()
            .filter(|(_, text)| !text.is_empty())
            .map(|(heading, text)| section(heading, file, text))
            .collect();
        let names = self.further_names(file);
        parts.extend((!names.is_empty()).then(|| Released::fill("Also in {}: {}", &[&file.label(), &names])));
        (form, Released::join(&parts, "\n"))
    }
}

impl Sight {
    /// Adds up to `room` tokens to `context`. `is_known` tells the text that the model sees anyway, or that is outdated.
    pub fn render(&self, context: &mut Context, room: usize, is_known: &dyn Fn(&Shown, &Released) -> bool) {
        let mut pieces: Vec<(&Shown, Piece, Worth)> = self
            .files
            .values()
            .flat_map(|(file, pieces)| pieces.iter().map(move |(piece, worth)| (file, *piece, *worth)))
            .collect();
        pieces.sort_by(|a, b| b.2.points.total_cmp(&a.2.points));
        let (mut taken, mut order, mut left_over) = (BTreeMap::<_, Taken>::new(), Vec::new(), Vec::new());
        let mut budget = Budget(room * (100 - FOR_NAMES) / 100);
        for (file, piece, worth) in pieces {
            let taken = taken.entry(&file.path).or_default();
            if taken.covers(file, piece) {
                continue;
            }
            let text =
                if worth.points >= WORTH_A_DECLARATION && budget.0 > 0 { Some(text_of(file, piece)) } else { None };
            if text.as_ref().is_some_and(|text| text.is_empty() || is_known(file, text)) {
                continue;
            }
            let heading = if taken.texts.is_empty() { file.label().tokens() + 16 } else { 0 };
            let fits = |text: &Released| worth.points >= NEEDED || text.tokens() <= room * FOR_ONE_PIECE / 100;
            match text.filter(|text| fits(text) && budget.spend(text.tokens() + 2 + heading)) {
                Some(text) => {
                    taken.texts.insert(piece, text);
                    taken.reasons.extend((!taken.reasons.contains(&worth.why)).then_some(worth.why));
                    order.extend((heading > 0).then_some(file));
                }
                None => left_over.push((file, piece, worth)),
            }
        }
        budget.0 += room * FOR_NAMES / 100;
        for (file, piece, worth) in left_over {
            let taken = taken.entry(&file.path).or_default();
            let id = if let Piece::Declaration(id) | Piece::Definition(id) = piece { Some(id) } else { None };
            if worth.points >= NEEDED && !taken.covers(file, piece) {
                let definition = id.map(|id| file.code.name_of(id));
                context.withheld.push(Withheld {
                    definition,
                    ..Withheld::file(&file.path, format!("no room, though {}", worth.why))
                });
            }
            let (Piece::Declaration(id), false) = (piece, taken.covers(file, piece)) else { continue };
            let is_first = taken.reasons.is_empty();
            let heading = if taken.names.is_empty() { file.label().tokens() + 6 } else { 0 };
            if file.code.is_used_by_name(id)
                && file.code.definitions[id].name() != "_"
                && budget.spend(file.own_name(id).tokens() + 1 + heading)
            {
                taken.names.insert(id);
                taken.reasons.extend(is_first.then_some(worth.why));
                order.extend(is_first.then_some(file));
            }
        }
        // The worthiest comes last, nearest to the code.
        for file in order.into_iter().rev() {
            let (form, text) = taken[&file.path].section(file);
            context.add(&file.path, form, &words::listing(&taken[&file.path].reasons, 3), text);
            context.withheld.extend(file.withheld());
        }
    }
}
