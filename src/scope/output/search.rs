//! Reads all that is banned, as it is on disk now, and finds where a text quotes it or points at it.

use std::fs::File;
use std::io::Read;
use std::ops::RangeInclusive;
use std::path::Path;

use encoding_rs::UTF_8;

use super::quotations::{MaskedLine, Quotations, Reading};
use super::values::{ValueReading, Values};
use crate::cancel::Cancel;
use crate::error::{Findings, Result};
use crate::index::Source;
use crate::locations::Location;
use crate::project::{Project, RelPath, Standpoint};
use crate::scope::{Gate, Scope};
use crate::syntax::{Language, lines};

/// A request to stop is noticed after this much.
const BLOCK_BYTES: u64 = 64 * 1024;

type Finders<'t> = (Quotations<'t>, Values);

pub(super) struct Search<'s> {
    scope: &'s Scope<'s>,
    /// Every file, and whether all of it is banned.
    files: Vec<(RelPath, bool)>,
    /// The lines of the banned definitions.
    stretches: Vec<(RelPath, RangeInclusive<usize>)>,
    pub lines: Vec<MaskedLine>,
}

impl<'s> Search<'s> {
    pub fn of(scope: &'s Scope, text: &str, cancel: &Cancel) -> Result<Self> {
        let (project, mut finders) = (scope.view.gate.project, (Quotations::of(text), Values::of(text)));
        let mut this = Self { scope, files: Vec::new(), stretches: Vec::new(), lines: Vec::new() };
        scope.copies.iter().for_each(|copy| this.read_definitions(copy.original_source(), &mut finders));
        this.read_all(&scope.view.gate, &RelPath::default(), &mut finders, cancel)?;
        // A command can reach what a settings file above the root bans beside it.
        if let Some(outer) = project.policies.iter().rfind(|policy| !policy.bans.is_empty())
            && let Standpoint::Above(root) = &outer.standpoint
        {
            let outer = Project::open(&outer.standpoint.folder(project.root()))?;
            this.read_all(&Gate::new(&outer, &[], &mut Findings::default()), root, &mut finders, cancel)?;
        }
        let (mut quotations, mut values) = finders;
        if quotations.has_any() || values.has_any() {
            for visible in this.visible_texts(text) {
                quotations.read_visible(&visible);
                values.read_visible(&visible);
            }
        }
        let mask = |line: MaskedLine| MaskedLine { text: values.masked(&line.text), ..line };
        Ok(Self { lines: quotations.masked_lines().into_iter().map(mask).collect(), ..this })
    }

    /// Reads what `gate` hides, other than in the folder that `was_read`.
    fn read_all(&mut self, gate: &Gate, was_read: &RelPath, finders: &mut Finders, cancel: &Cancel) -> Result<()> {
        for (name, on_disk) in gate.project.reachable_files(&|name| gate.hides(name)) {
            cancel.check()?;
            if !was_read.is_root() && name.below(was_read).is_some() {
                continue;
            }
            let mut is_banned = gate.hides(&name);
            if !is_banned && !gate.bans.functions_on_name(&name).is_empty() {
                let source = gate.open(&name).ok().flatten();
                is_banned = source.is_none();
                if let Some(source) = source {
                    self.note_stretches(&source);
                    self.read_definitions(&source, finders);
                }
            }
            if is_banned {
                self.read_file(&on_disk, ValueReading::new(Language::is_program(&name)), finders, cancel)?;
            }
            self.files.push((name, is_banned));
        }
        Ok(())
    }

    fn read_definitions(&self, source: &Source, (quotations, values): &mut Finders) {
        for &id in &source.hidden {
            let banned = source.code.slice(&source.code.definitions[id].with_comments);
            let banned = self.scope.view.gate.project.without_root(banned) + "\n";
            quotations.read_banned(&mut Reading::default(), &banned);
            values.read_banned(&mut ValueReading::new(source.code.is_program()), &banned);
        }
    }

    fn note_stretches(&mut self, source: &Source) {
        for span in source.hidden.iter().map(|&id| &source.code.definitions[id].with_comments) {
            let [first, last] = [span.start, span.end].map(|at| lines::number(&source.code.text, at));
            self.stretches.push((source.path.clone(), first..=last));
        }
    }

    /// A file that inlane may not read is one that the user's commands could not read either.
    fn read_file(
        &self,
        path: &Path,
        mut value_reading: ValueReading,
        (quotations, values): &mut Finders,
        cancel: &Cancel,
    ) -> Result<()> {
        let (project, Ok(mut file)) = (self.scope.view.gate.project, File::open(path)) else { return Ok(()) };
        let (mut decoder, mut reading) = (project.settings.encoding.unwrap_or(UTF_8).new_decoder(), Reading::default());
        let mut block = Vec::new();
        while file.by_ref().take(BLOCK_BYTES).read_to_end(&mut block).is_ok_and(|read| read > 0) {
            cancel.check()?;
            let mut text = String::with_capacity(block.len() * 4 + 16);
            _ = decoder.decode_to_string(&block, &mut text, false);
            // Even UTF-16 without its mark has no two zeros in a row, so this is a binary file.
            if memchr::memmem::find(text.as_bytes(), b"\0\0").is_some() {
                break;
            }
            quotations.read_banned(&mut reading, &project.without_root(&text));
            values.read_banned(&mut value_reading, &text);
            block.clear();
        }
        quotations.read_banned(&mut reading, "\n");
        values.read_banned(&mut value_reading, "\n");
        Ok(())
    }

    /// What the task lets the model see, and the names of the files that `text` points at.
    fn visible_texts(&self, text: &str) -> Vec<String> {
        let scope = self.scope;
        let in_full = |source: &Source| source.visible(&(0..source.code.text.len()));
        let mut texts = vec![scope.raw_prompt.clone()];
        texts.extend(scope.copies.iter().map(|copy| in_full(copy.original_source())));
        texts.extend(scope.listed.iter().map(|listed| listed.section.as_str().to_owned()));
        let locations: Vec<Location> = text.lines().filter_map(Location::in_line).collect();
        for (path, _) in self.files.iter().filter(|(path, _)| locations.iter().any(|at| at.is_in(path))) {
            let is_swept = scope.view.may_read(path);
            texts.extend(is_swept.then(|| scope.view.gate.open_swept(path).ok()).flatten().as_ref().map(in_full));
            texts.push(path.to_string());
        }
        texts
    }

    pub fn hides_anything(&self) -> bool {
        !self.stretches.is_empty() || self.files.iter().any(|(_, is_banned)| *is_banned)
    }

    /// Where a name fits a banned file as well as another, it counts as banned. The file may have been deleted.
    pub fn is_banned(&self, at: &Location) -> bool {
        let holds_it =
            |path: &RelPath| self.stretches.iter().any(|(file, lines)| file == path && lines.contains(&at.line));
        let fits =
            self.files.iter().filter_map(|(path, is_banned)| Some((at.fit(path)?, *is_banned || holds_it(path))));
        let has_banned_name = RelPath::parse(at.path()).is_some_and(|path| self.scope.view.gate.hides(&path));
        fits.max().map_or(has_banned_name && at.line > 0, |(_, is_banned)| is_banned)
    }
}
