//! Recognises the copies that editors, tools and people make of a file that holds banned text.
//!
//! Every tool has its own scheme of names, so a copy is known by what it shares with the original: its stem, its
//! lines, or all its bytes. Tools hide their files, so a hidden file needs to share less.

use std::cell::OnceCell;
use std::collections::{BTreeMap, HashMap, HashSet};

use aho_corasick::AhoCorasick;

use super::Restrictions;
use super::pattern::Patterns;
use crate::index::covered;
use crate::limits;
use crate::project::{BACKUPS, Project, RelPath};
use crate::syntax::{Code, DefinitionId, Language};

/// A line with fewer letters and digits could stand anywhere.
const TELLING: usize = 12;
/// A shorter definition, such as a getter, may have been written twice.
const TELLING_DEFINITION: usize = 48;
/// With more banned text than this, a hidden file counts as a copy without being compared.
const MOST_BYTES_COMPARED: u64 = 4 << 20;
const MOST_COMPARED: usize = 8;
const BYTES_OF_A_START: usize = 4096;

/// Its letters and digits, and its file.
type BannedLine = (String, RelPath);

struct Original {
    path: RelPath,
    size: u64,
}

#[derive(Default)]
struct SameSize {
    paths: Vec<RelPath>,
    /// Each of their first lines, with the positions of some files that have it.
    by_line: OnceCell<HashMap<String, Vec<usize>>>,
}

impl SameSize {
    /// Of many, those that start most like `text`. Comparing every pair would take the square of the time.
    fn likeliest(&self, project: &Project, text: &dyn Fn() -> String) -> Vec<&RelPath> {
        if self.paths.len() <= MOST_COMPARED {
            return self.paths.iter().collect();
        }
        let by_line = self.by_line.get_or_init(|| {
            let mut by_line = HashMap::<String, Vec<usize>>::new();
            for (at, path) in self.paths.iter().enumerate() {
                let start = project.skim(path, BYTES_OF_A_START).unwrap_or_default();
                lines_of(&start).into_iter().for_each(|line| by_line.entry(line).or_default().push(at));
            }
            by_line.values_mut().for_each(|holders| holders.truncate(MOST_COMPARED));
            by_line
        });
        let (text, mut shared) = (text(), BTreeMap::<usize, usize>::new());
        let own = lines_of(&text[..text.floor_char_boundary(BYTES_OF_A_START)]);
        own.iter().filter_map(|line| by_line.get(line)).flatten().for_each(|&at| *shared.entry(at).or_default() += 1);
        let mut shared: Vec<(usize, usize)> = shared.into_iter().filter(|(_, count)| 3 * count > own.len()).collect();
        shared.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
        shared.into_iter().take(MOST_COMPARED).map(|(at, _)| &self.paths[at]).collect()
    }
}

#[derive(Default)]
pub struct Copies {
    /// The files with banned text, by the rarest word of their stems.
    originals: OnceCell<BTreeMap<String, Vec<Original>>>,
    by_size: OnceCell<HashMap<u64, SameSize>>,
    /// Each telling banned line under its first letters. `None` when there are too many.
    lines: OnceCell<Option<HashMap<String, Vec<BannedLine>>>>,
    /// Each banned definition under its name.
    definitions: OnceCell<Vec<(String, BannedLine)>>,
    names: OnceCell<Option<AhoCorasick>>,
    backups: OnceCell<Option<Patterns>>,
}

fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).collect()
}

fn lines_of(text: &str) -> HashSet<String> {
    text.lines().map(letters).filter(|line| !line.is_empty()).collect()
}

fn words(name: &str) -> Vec<String> {
    name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

fn start_of(letters: &str) -> Option<&str> {
    letters.char_indices().nth(TELLING - 1).map(|(at, c)| &letters[..at + c.len_utf8()])
}

fn read(project: &Project, path: &RelPath) -> String {
    project.skim(path, limits::SOURCE_BYTES).unwrap_or_default()
}

/// The lines of a file that no request may hold.
fn banned_lines(project: &Project, bans: &Restrictions, path: &RelPath) -> HashSet<String> {
    let (text, names) = (read(project, path), bans.functions_on_name(path));
    let code = if bans.on_name(path).is_some() { None } else { Code::of_file(path, text.clone()).ok() };
    let Some(mut code) = code else { return lines_of(&text) };
    code.name_lines(names.iter().map(|name| name.value.as_str()));
    // A line that holds only a definition's header says little but its name, which is no secret.
    let secret = |id: DefinitionId| match &code.definitions[id].body {
        Some(body) if code.text_of(id).contains('\n') => code.slice(body),
        _ => code.text_of(id),
    };
    covered(&code, &names).into_iter().flat_map(|id| lines_of(secret(id))).collect()
}

impl Copies {
    /// The file that `path`, which holds `text`, is a copy of. One that a task `is_named` in must plainly be a tool's.
    pub fn original_of(
        &self,
        project: &Project,
        bans: &Restrictions,
        path: &RelPath,
        text: &dyn Fn() -> String,
        is_named: bool,
    ) -> Option<String> {
        // A file with bans of its own shows where its owner draws the line.
        if !bans.has_any() || !bans.functions_in(path).is_empty() {
            return None;
        }
        let is_scratch = path.as_str().split('/').any(|name| name.starts_with('.'))
            || self.backups.get_or_init(|| Patterns::new(BACKUPS).ok()).as_ref().is_some_and(|it| it.cover(path));
        if is_named && !is_scratch {
            return None;
        }
        let own = OnceCell::new();
        let is_alike = |original: &RelPath| {
            let (own, theirs) = (own.get_or_init(|| lines_of(&text())), lines_of(&read(project, original)));
            2 * own.intersection(&theirs).count() > own.len().max(theirs.len())
                && banned_lines(project, bans, original)
                    .iter()
                    .any(|line| start_of(line).is_some() && own.contains(line))
        };
        let (originals, name) = (self.originals(project, bans), words(path.file_name()));
        // An older copy may share nothing but the name and the kind.
        let spells_it = |original: &RelPath| words(original.file_name()).iter().all(|word| name.contains(word));
        let namesakes = name.iter().filter_map(|word| originals.get(word)).flatten().map(|it| &it.path);
        let mut namesakes = namesakes.filter(|original| words(original.stem()).iter().all(|word| name.contains(word)));
        let found = namesakes.find(|original| (is_scratch && !is_named && spells_it(original)) || is_alike(original));
        if found.is_some() || is_named {
            return found.map(RelPath::to_string);
        }
        let size = project.dir().metadata(path).map_or(0, |metadata| metadata.len());
        let twin = self
            .by_size(originals)
            .get(&size)
            .into_iter()
            .flat_map(|it| it.likeliest(project, text))
            .find(|original| is_alike(original));
        match twin {
            None if is_scratch => self.quoted_in(project, bans, &text()),
            // An index, a patch or a log names the file that it quotes.
            None if Language::candidates(path, "").next().is_none() => {
                let (text, names) = (text(), self.names(originals)?);
                names.is_match(&text).then(|| self.quoted_in(project, bans, &text))?
            }
            None => self.with_banned_definition(project, bans, text),
            twin => twin.map(RelPath::to_string),
        }
    }

    /// A file with a banned definition that stands whole in `text`, whatever else has become of the copy.
    fn with_banned_definition(
        &self,
        project: &Project,
        bans: &Restrictions,
        text: &dyn Fn() -> String,
    ) -> Option<String> {
        let definitions = self.definitions.get_or_init(|| {
            let of_file = |path: &RelPath| {
                let code = Code::of_file(path, read(project, path)).unwrap_or_default();
                let ids = if code.is_program() { covered(&code, &bans.functions_in(path)) } else { Vec::new() };
                let banned = |id: DefinitionId| {
                    let core = letters(&code.text[code.definitions[id].core_start()..code.definitions[id].span.end]);
                    (code.definitions[id].name().to_owned(), (core, path.clone()))
                };
                ids.into_iter()
                    .map(banned)
                    .filter(|(_, (core, _))| core.len() >= TELLING_DEFINITION)
                    .collect::<Vec<_>>()
            };
            bans.files_with_functions().flat_map(of_file).collect()
        });
        let text = if definitions.is_empty() { return None } else { text() };
        let own = OnceCell::new();
        let is_there = |(name, (core, _)): &&(String, BannedLine)| {
            text.contains(name) && own.get_or_init(|| letters(&text)).contains(core)
        };
        definitions.iter().find(is_there).map(|(_, (_, path))| path.to_string())
    }

    fn originals(&self, project: &Project, bans: &Restrictions) -> &BTreeMap<String, Vec<Original>> {
        self.originals.get_or_init(|| {
            let mut originals = BTreeMap::<String, Vec<Original>>::new();
            let has_bans = |path: &&RelPath| bans.on_name(path).is_some() || !bans.functions_on_name(path).is_empty();
            let paths: Vec<&RelPath> = bans.all_files().iter().map(|file| &file.path).filter(has_bans).collect();
            let mut counts = HashMap::<String, usize>::new();
            paths.iter().flat_map(|path| words(path.stem())).for_each(|word| *counts.entry(word).or_default() += 1);
            for path in paths {
                let size = project.dir().metadata(path).map_or(0, |metadata| metadata.len());
                let rarest = words(path.stem()).into_iter().min_by_key(|word| counts[word]);
                let key = rarest.or_else(|| words(path.file_name()).into_iter().next()).unwrap_or_default();
                originals.entry(key).or_default().push(Original { path: path.clone(), size });
            }
            originals
        })
    }

    fn names(&self, originals: &BTreeMap<String, Vec<Original>>) -> Option<&AhoCorasick> {
        self.names
            .get_or_init(|| AhoCorasick::new(originals.values().flatten().map(|it| it.path.file_name())).ok())
            .as_ref()
    }

    fn by_size(&self, originals: &BTreeMap<String, Vec<Original>>) -> &HashMap<u64, SameSize> {
        self.by_size.get_or_init(|| {
            let mut by_size = HashMap::<u64, SameSize>::new();
            originals.values().flatten().for_each(|it| by_size.entry(it.size).or_default().paths.push(it.path.clone()));
            by_size
        })
    }

    /// A file whose banned line stands in `text`, however a history or a log has wrapped it.
    fn quoted_in(&self, project: &Project, bans: &Restrictions, text: &str) -> Option<String> {
        let lines = self.lines.get_or_init(|| {
            let originals = || self.originals(project, bans).values().flatten();
            if originals().map(|original| original.size).sum::<u64>() > MOST_BYTES_COMPARED {
                return None;
            }
            let mut lines = HashMap::<String, Vec<_>>::new();
            for Original { path, .. } in originals() {
                for line in banned_lines(project, bans, path) {
                    let Some(start) = start_of(&line) else { continue };
                    lines.entry(start.to_owned()).or_default().push((line.clone(), path.clone()));
                }
            }
            Some(lines)
        });
        let (Some(lines), text) = (lines, letters(text)) else { return Some("a banned file".to_owned()) };
        text.char_indices().find_map(|(at, _)| {
            let mut candidates = lines.get(start_of(&text[at..])?)?.iter();
            candidates.find(|(line, _)| text[at..].starts_with(line)).map(|(_, path)| path.to_string())
        })
    }
}
