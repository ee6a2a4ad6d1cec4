//! From a text to a `Code`: by a grammar, by regions, or by both.

use super::scan::scan;
use super::twin::Twin;
use super::{Code, Definition, Language, Span, contains, notebook, overlaps, regions, reparse, stretches};
use crate::error::Problem;
use crate::project::RelPath;

impl Code {
    /// Where several languages share an extension, the one that finds the fewest faults reads the file.
    pub fn of_file(path: &RelPath, text: String) -> Result<Self, Problem> {
        let mut best: Option<Self> = None;
        for language in Language::candidates(path, &text) {
            if best.as_ref().is_some_and(|best| best.faults.is_empty()) {
                break;
            }
            let text = if language.rules.is_notebook { notebook::as_code(&text) } else { Ok(text.clone()) };
            let code = text
                .and_then(|text| Self::parse(Some(language), text))
                .map_err(|cause| Problem::new(format!("{path} {cause}")).cure("Leave it out of the task."))?;
            best = best.filter(|best| best.faults.len() <= code.faults.len()).or(Some(code));
        }
        Ok(best.unwrap_or_else(|| Self::plain(text)))
    }

    fn plain(text: String) -> Self {
        Self { definitions: stretches::cut(&text, &[]), conflicts: conflicts_in(&text), text, ..Self::default() }
    }

    pub fn parse(language: Option<&'static Language>, text: String) -> Result<Self, String> {
        let Some(language) = language else { return Ok(Self::plain(text)) };
        let found = match regions::find(language, &text) {
            regions if regions.is_empty() && !regions::has_fault(language, &text) => {
                read(language, &text, Twin::of(&text))?
            }
            regions => regions::read(language, &text, &regions, &read)?,
        };
        Ok(Self { language: Some(language), text, ..found })
    }

    /// This file with another text.
    pub fn revised(&self, text: String) -> Result<Self, String> {
        if self.language.is_none() {
            let (definitions, growing) = (stretches::follow(self, &text), self.growing.clone());
            return Ok(Self { definitions, conflicts: conflicts_in(&text), text, growing, ..Self::default() });
        }
        let code = self.strictly_revised(text)?;
        let is_balanced = code.imbalance == [0; 4] || code.imbalance == self.imbalance;
        Ok(match self.is_lenient {
            true if is_balanced => code.lenient(),
            is_lenient => Self { is_lenient, ..code },
        })
    }

    /// The same as parsing `text` anew in this file's language.
    pub fn strictly_revised(&self, text: String) -> Result<Self, String> {
        match (text.len() >= reparse::LEAST_BYTES).then(|| self.reparsed(&text)).flatten() {
            Some(found) => Ok(Self { language: self.language, text, ..found }),
            None => Self::parse(self.language, text),
        }
    }

    pub(super) fn reparsed(&self, text: &str) -> Option<Self> {
        let is_simple = self.is_plainly_sound
            && self.is_program()
            && self.unparsed.is_empty()
            && !self.has_regions()
            && !text.contains("<<<<<<<");
        let language = self
            .language
            .filter(|it| is_simple && regions::find(it, text).is_empty() && !regions::has_fault(it, text))?;
        reparse::revised(self, text, |gaps| read_blanked(language, text, Twin::without(text, gaps)).ok())
    }

    /// The same, with the grammar's complaints overlooked from now on.
    pub fn lenient(self) -> Self {
        Self { faults: self.firm_faults.clone(), is_lenient: true, ..self }
    }

    /// Makes a part of each of `names` that is a range of lines, in a file without a language.
    pub fn name_lines<'n>(&mut self, names: impl IntoIterator<Item = &'n str>) {
        let ranges: Vec<_> = names.into_iter().filter_map(stretches::range_in).collect();
        if self.language.is_none() && !ranges.is_empty() {
            self.definitions = stretches::cut(&self.text, &ranges);
        }
    }

    /// From now on, lines that are put in right beside one of these ranges are a part of it.
    pub fn let_grow<'n>(&mut self, names: impl IntoIterator<Item = &'n str>) {
        self.growing = names.into_iter().filter_map(stretches::range_in).map(|it| stretches::name_of(&it)).collect();
    }
}

fn conflicts_in(text: &str) -> Vec<usize> {
    if !text.contains("<<<<<<<") {
        return Vec::new();
    }
    Twin::of(text).blank_conflicts(false).into_iter().map(|conflict| conflict.start).collect()
}

/// A merge conflict is a fault, but the definitions around it keep their extents, so that one of them can be mended.
fn read(language: &'static Language, text: &str, twin: Twin) -> Result<Code, String> {
    let without_marks = |theirs: bool| {
        let mut twin = twin.clone();
        let conflicts = twin.blank_conflicts(theirs);
        read_blanked(language, text, twin).map(|code| (code, conflicts))
    };
    if !text.contains("<<<<<<<") {
        return read_blanked(language, text, twin);
    }
    let (both, ours) = (without_marks(false)?, without_marks(true)?);
    let (mut code, conflicts) = if ours.0.faults.len() < both.0.faults.len() { ours } else { both };
    let is_code = |span: &Span| !code.is_in_string(span.start) && !code.is_in_comment(span.start);
    for conflict in conflicts.into_iter().filter(is_code).collect::<Vec<_>>() {
        code.conflicts.push(conflict.start);
        code.faults.push(conflict.start..conflict.start);
        code.firm_faults.push(conflict.start..conflict.start);
        // A function's first or last line may be in the conflict, and then the mark beside it is the function's too.
        let is_cut = |it: &&mut Definition| overlaps(&it.span, &conflict) && !contains(&conflict, &it.span);
        for definition in code.definitions.iter_mut().filter(is_cut) {
            for span in [&mut definition.span, &mut definition.with_comments, &mut definition.bare] {
                *span = span.start.min(conflict.start)..span.end.max(conflict.end);
            }
        }
    }
    Ok(code)
}

/// Text that has faults is tried again with the language's blanks.
fn read_blanked(language: &'static Language, text: &str, mut twin: Twin) -> Result<Code, String> {
    let blanks = &language.rules.blanks;
    blanks.iter().filter(|blank| blank.always).for_each(|blank| twin.blank(blank));
    if language.is_offside() {
        twin.join_comment_runs();
    }
    let plain = scan(language, text, twin.text())?;
    if plain.faults.is_empty() {
        return Ok(Code { is_plainly_sound: plain.imbalance == [0; 4] && !text.contains("<<<<<<<"), ..plain });
    }
    let before = twin.text().to_owned();
    blanks.iter().filter(|blank| !blank.always).for_each(|blank| twin.blank(blank));
    if twin.text() == before {
        return Ok(plain);
    }
    let blanked = Code { unparsed: twin.unparsed.clone(), ..scan(language, text, twin.text())? };
    let weight = |code: &Code| (code.imbalance != [0; 4], code.faults.len());
    Ok(if weight(&blanked) < weight(&plain) { blanked } else { plain })
}
