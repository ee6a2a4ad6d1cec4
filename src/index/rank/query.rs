//! What a text asks about: its terms, the names and paths that it quotes, and the frames of its tracebacks.

use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};
use regex::Regex;

use crate::locations::{self, Location};
use crate::project::RelPath;
use crate::words;

/// Only this much of a text counts, from its start and from its end, where a traceback has its cause.
const MOST_BYTES: usize = 32_000;
const MOST_FRAMES: usize = 40;

static DOTTED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?-u)[\w-]+(?:(?:[./\\#]|::)[\w-]+)+").expect("the pattern is fixed"));

pub type TermId = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// A word without its ending. A name from code gives one for each of its parts.
    Stem,
    /// Two such in a row.
    Pair,
    /// A name of several parts.
    Whole,
}

#[derive(Clone, Debug)]
pub struct Term {
    pub form: Form,
    pub count: f32,
    pub is_in_title: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Mention {
    /// It is spelled as only code is, or stands in backticks, after a dot or before a bracket.
    pub is_code: bool,
    pub is_in_title: bool,
    /// It stands in a sentence, and not only in a listing or a traceback.
    pub is_in_prose: bool,
}

#[derive(Default)]
pub struct Query {
    pub text: String,
    pub(super) terms: Vec<Term>,
    pub(super) stems: HashMap<String, TermId>,
    pub(super) wholes: HashMap<String, TermId>,
    pub(super) pairs: HashMap<(TermId, TermId), TermId>,
    pub names: HashMap<String, Mention>,
    /// Each two names that a dot, a slash or the like joins.
    joined: HashMap<String, HashSet<String>>,
    /// The innermost first.
    pub(super) frames: Vec<(Location, String)>,
    pub wants_tests: bool,
    pub(super) wants_documents: bool,
}

/// The words of a text with their places. In a script without spaces, each character is one.
pub(super) fn words_of(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut done = 0;
    std::iter::from_fn(move || {
        let (offset, first) = text[done..].char_indices().find(|&(_, c)| c == '_' || c.is_alphanumeric())?;
        let rest = &text[done + offset..];
        let length = rest.find(|c| !words::is_identifier_char(c)).unwrap_or(rest.len()).max(first.len_utf8());
        done += offset + length;
        Some((done - length, &rest[..length]))
    })
}

/// The parts of a word that say something, in lower case.
pub(super) fn telling_parts(word: &str) -> impl Iterator<Item = String> {
    words::parts(word).map(str::to_lowercase).filter(|part| part.len() > 1 && !words::is_filler(part))
}

/// `max_length` and `maxLength` are one name. `None` for a word of one part.
pub(super) fn whole_name(word: &str) -> Option<String> {
    words::parts(word).nth(1).map(|_| word.replace('_', "").to_lowercase())
}

fn is_spelled_as_code(line: &str, at: usize, word: &str) -> bool {
    let (before, after) = (&line[..at], &line[at + word.len()..]);
    let is_name_of_a_type = word.starts_with(char::is_uppercase) && before.trim_end().ends_with(char::is_lowercase);
    let has_member = after.strip_prefix('.').is_some_and(|rest| rest.starts_with(words::is_identifier_char));
    words::looks_like_code(word)
        || is_name_of_a_type
        || has_member
        || before.ends_with(['`', '.', ':', '#'])
        || after.starts_with(['`', '('])
}

fn names_file(text: &str, path: &RelPath) -> bool {
    let is_this_one = |at: usize| match text[..at].strip_suffix('/') {
        Some(before) => before.ends_with(path.parent().file_name()),
        None => true,
    };
    path.file_name().contains('.') && words::occurrences(text, path.file_name()).any(is_this_one)
}

impl Query {
    pub fn new(text: &str) -> Self {
        let head = &text[..text.floor_char_boundary(MOST_BYTES / 2)];
        let tail = &text[text.ceil_char_boundary(text.len().saturating_sub(MOST_BYTES / 2).max(head.len()))..];
        let (read, mut query) = (format!("{head}{tail}"), Self { text: text.to_owned(), ..Self::default() });
        let mut is_fenced = false;
        for (number, line) in read.lines().filter(|line| !line.trim().is_empty()).enumerate() {
            is_fenced ^= line.trim_start().starts_with("```");
            let is_listing = is_fenced || line.starts_with(['\t', '>']) || line.starts_with("  ");
            query.read_line(line, number == 0, !is_listing);
        }
        for path in DOTTED.find_iter(&read) {
            let names: Vec<&str> =
                path.as_str().split(['.', '/', '\\', '#', ':']).filter(|it| !it.is_empty()).collect();
            names
                .windows(2)
                .for_each(|pair| _ = query.joined.entry(pair[0].to_owned()).or_default().insert(pair[1].to_owned()));
        }
        let rows: Vec<&str> = read.lines().collect();
        query.frames = locations::find(&read)
            .into_iter()
            .take(MOST_FRAMES)
            .map(|at| (rows[at.row].to_owned(), at))
            .map(|(row, at)| (at, row))
            .collect();
        // "Add a test for x" asks for one. "Tests fail when x" does not.
        let opening: Vec<String> =
            words_of(words::headline(&read, 200).as_str()).take(6).map(|(_, word)| words::stem(word)).collect();
        let has = |stems: &[&str]| opening.iter().any(|word| stems.contains(&word.as_str()));
        query.wants_tests = has(&["test", "spec"]) && !has(&["fail", "crash", "error", "pass"]);
        query.wants_documents = has(&["readm", "doc", "document", "changelog", "manual", "guid", "tutori"]);
        query
    }

    fn read_line(&mut self, line: &str, is_title: bool, is_prose: bool) {
        let mut previous = None;
        for (at, word) in words_of(line) {
            let mention = self.names.entry(word.to_owned()).or_default();
            mention.is_code |= is_spelled_as_code(line, at, word);
            mention.is_in_title |= is_title;
            mention.is_in_prose |= is_prose;
            let Self { terms, stems, wholes, pairs, .. } = self;
            let mut count = |known: &mut TermId, form| {
                if *known == TermId::MAX {
                    *known = terms.len();
                    terms.push(Term { form, count: 0.0, is_in_title: false });
                }
                terms[*known].count += 1.0;
                terms[*known].is_in_title |= is_title;
                *known
            };
            whole_name(word)
                .into_iter()
                .for_each(|name| _ = count(wholes.entry(name).or_insert(TermId::MAX), Form::Whole));
            for part in telling_parts(word) {
                let stem = count(stems.entry(words::stem(&part)).or_insert(TermId::MAX), Form::Stem);
                if let Some(previous) = previous.replace(stem) {
                    count(pairs.entry((previous, stem)).or_insert(TermId::MAX), Form::Pair);
                }
            }
        }
    }

    /// Whether a dot, a slash or the like stands between the two somewhere.
    pub(super) fn joins(&self, first: &str, second: &str) -> bool {
        self.joined.get(first).is_some_and(|seconds| seconds.contains(second))
    }

    /// How many of the last names of the path are spelled in a row, as a path or as a module. The extension counts too.
    pub fn spells(&self, path: &RelPath) -> usize {
        let folder = path.parent();
        let names: Vec<&str> = folder.as_str().split('/').chain([path.stem()]).collect();
        let in_a_row = names.windows(2).rev().take_while(|pair| self.joins(pair[0], pair[1])).count();
        in_a_row + usize::from(self.joins(path.stem().rsplit('.').next().unwrap_or(""), path.extension()))
    }

    /// Whether it spells the file's name with its extension.
    pub fn names_file(&self, path: &RelPath) -> bool {
        names_file(&self.text, path)
    }

    /// The same of its first line, unless that is a line of a traceback.
    pub fn title_names_file(&self, path: &RelPath) -> bool {
        let title = self.text.trim_start().lines().next().unwrap_or("");
        names_file(title, path) && self.frames.iter().all(|(_, row)| row.trim() != title.trim())
    }

    /// The frames that lie in the file, each with its depth from the innermost and its line of the text.
    pub(super) fn frames_in<'q>(&'q self, path: &'q RelPath) -> impl Iterator<Item = (usize, &'q Location, &'q str)> {
        // A report from a user has the project's files under site-packages or node_modules.
        let is_in = |at: &Location| at.is_in(path) || at.ends_like(path);
        self.frames
            .iter()
            .enumerate()
            .filter(move |(_, (at, _))| is_in(at))
            .map(|(depth, (at, row))| (depth, at, row.as_str()))
    }
}
