//! Reads all that is banned, as it is on disk now, and finds where a text quotes it or points at it.

use std::fs::File;
use std::io::Read;
use std::ops::RangeInclusive;
use std::path::Path;

use encoding_rs::UTF_8;

use super::quotations::{MaskedLine, Quotations, Reading};
use super::{Scope, Source};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::locations::Location;
use crate::project::RelPath;
use crate::syntax::lines;

/// A request to stop is noticed after this much.
const BLOCK_BYTES: u64 = 64 * 1024;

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
        let (gate, mut quotations) = (&scope.gate, Quotations::of(text));
        let mut this = Self { scope, files: Vec::new(), stretches: Vec::new(), lines: Vec::new() };
        let mut sources: Vec<Source> = scope.copies.iter().map(|copy| copy.original_source().clone()).collect();
        for (name, on_disk) in gate.project.reachable_files(&|name| gate.bans.hides(name)) {
            cancel.check()?;
            let mut is_banned = gate.bans.hides(&name);
            if !is_banned && gate.bans.files_with_functions().any(|path| *path == name) {
                let source = gate.open(&name).ok().flatten();
                source.iter().for_each(|source| this.note_stretches(source));
                is_banned = source.is_none();
                sources.extend(source);
            }
            if is_banned {
                this.read_file(&on_disk, &mut quotations, cancel)?;
            }
            this.files.push((name, is_banned));
        }
        for (code, id) in sources.iter().flat_map(|source| source.hidden.iter().map(|&id| (&source.code, id))) {
            let banned = gate.project.without_root(code.slice(&code.definitions[id].with_comments)) + "\n";
            quotations.read_banned(&mut Reading::default(), &banned);
        }
        if quotations.has_any() {
            this.visible_texts(text).iter().for_each(|visible| quotations.read_visible(visible));
        }
        Ok(Self { lines: quotations.masked_lines(), ..this })
    }

    fn note_stretches(&mut self, source: &Source) {
        for span in source.hidden.iter().map(|&id| &source.code.definitions[id].with_comments) {
            let [first, last] = [span.start, span.end].map(|at| lines::number(&source.code.text, at));
            self.stretches.push((source.path.clone(), first..=last));
        }
    }

    /// A file that inlane may not read is one that the user's commands could not read either.
    fn read_file(&self, path: &Path, quotations: &mut Quotations, cancel: &Cancel) -> Result<()> {
        let (project, Ok(mut file)) = (self.scope.gate.project, File::open(path)) else { return Ok(()) };
        let (mut decoder, mut reading) = (project.settings.encoding.unwrap_or(UTF_8).new_decoder(), Reading::default());
        let mut block = Vec::new();
        while file.by_ref().take(BLOCK_BYTES).read_to_end(&mut block).is_ok_and(|read| read > 0) {
            cancel.check()?;
            let mut text = String::with_capacity(block.len() * 4 + 16);
            _ = decoder.decode_to_string(&block, &mut text, false);
            // Even UTF-16 without its mark has no two zeros in a row, so this is a binary file.
            if text.contains("\0\0") {
                break;
            }
            quotations.read_banned(&mut reading, &project.without_root(&text));
            block.clear();
        }
        quotations.read_banned(&mut reading, "\n");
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
            let is_swept = scope.unopened.contains(path) || scope.swept.contains(path);
            texts.extend(is_swept.then(|| scope.gate.open_swept(path).ok()).flatten().as_ref().map(in_full));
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
        let has_banned_name = RelPath::parse(at.path()).is_some_and(|path| self.scope.gate.bans.hides(&path));
        fits.max().map_or(has_banned_name && at.line > 0, |(_, is_banned)| is_banned)
    }
}
