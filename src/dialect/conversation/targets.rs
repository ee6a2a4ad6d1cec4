//! Which file a block is for. Its path says so, or else its code; nothing is guessed.

use std::collections::HashSet;

use crate::project::RelPath;
use crate::reply::{Block, Content, Editor, SHELL_TAGS};
use crate::scope::{FileId, Right, Scope, WorkingCopy, Workspace};
use crate::splice::Refusal;
use crate::syntax::{Code, DefinitionId, Language, lines};
use crate::words;

#[derive(Clone)]
pub enum Target<'r> {
    File(FileId),
    /// Only the model can tell which.
    OneOf(Vec<FileId>),
    /// A file that is not granted, whether or not it exists.
    Other(&'r str),
    /// A command line, some output or an example of use. `true` if it defines functions or types.
    Aside(bool),
}

fn words_of(heading: &str) -> impl Iterator<Item = &str> {
    let words = heading.split(|c: char| c.is_whitespace() || "`*\"'=,:;<>#".contains(c));
    words.map(|word| word.trim_end_matches('.')).filter(|word| word.contains(char::is_alphanumeric))
}

/// The writable files that `written` may mean: the one of that path, or else all whose paths end so.
pub fn files_named(scope: &Scope, written: &str) -> Vec<RelPath> {
    let written = written.replace('\\', "/");
    let written = written.trim_start_matches("./");
    let exact = scope.writable().find(|path| path.as_str() == written);
    let ends_so = |path: &&RelPath| path.as_str().strip_suffix(written).is_some_and(|start| start.ends_with('/'));
    let is_another_file =
        || RelPath::parse(written).is_some_and(|path| path.as_str().contains('/') && scope.may_read(&path));
    match exact {
        Some(path) => vec![path.clone()],
        None if is_another_file() => Vec::new(),
        None => scope.writable().filter(ends_so).cloned().collect(),
    }
}

/// Whether a block under these headings may have fences of its own.
pub fn holds_fences(scope: &Scope, files: &Workspace, headings: &[&str]) -> bool {
    let named: Vec<RelPath> =
        headings.iter().flat_map(|it| words_of(it)).flat_map(|word| files_named(scope, word)).collect();
    let holds_them = |path: &RelPath| match files.iter().find(|copy| copy.path() == path) {
        Some(copy) => crate::reply::may_hold_fences(copy.code()),
        None => Language::candidates(path, "").any(|language| language.rules.holds_fences),
    };
    if named.is_empty() { scope.writable().all(holds_them) } else { named.iter().any(holds_them) }
}

/// A first line such as `// src/app.js`.
fn label_in(code: &str) -> Option<&str> {
    let first = code.trim_start().lines().next()?;
    let is_comment = ["//", "/*", "#", "--", "<!--"].iter().any(|mark| first.starts_with(mark));
    Some(first).filter(|_| is_comment && words_of(first).count() <= 2 && !first.starts_with("#include"))
}

/// A heading that is a path and no sentence: `src/a.py`, `**File: a.py**`, `a.py:heal (changed)`.
fn lone_path<'r>(heading: &'r str, files: &Workspace) -> Option<&'r str> {
    let said: Vec<&str> = words_of(heading.split(" (").next().unwrap_or(heading)).collect();
    let is_a_name = |word: &str| files.iter().any(|copy| copy.code().defines(word.rsplit('.').next().unwrap_or(word)));
    let is_path = |word: &&str| {
        word.contains('/') || has_known_ending(word) || (said.len() == 1 && word.contains('.') && !is_a_name(word))
    };
    said.iter().copied().find(is_path).filter(|_| said.len() <= 2 && !heading.trim_end().ends_with('.'))
}

fn has_known_ending(word: &str) -> bool {
    RelPath::parse(word).is_some_and(|path| word.contains('.') && Language::candidates(&path, "").next().is_some())
}

pub fn parsed(copy: &WorkingCopy, code: &str) -> Code {
    let opening = copy.code().rules().opening.as_ref().filter(|opening| !code.contains(&opening[..2]));
    Code::parse(copy.code().language, opening.map_or(code.to_owned(), |it| format!("{it}\n{code}"))).unwrap_or_default()
}

pub fn has_functions_or_types(code: &Code) -> bool {
    code.definitions.iter().any(|it| !it.kind.is_value() && !it.kind.is_call())
}

/// Whether the block quotes the file, or has a version of something in it.
fn is_about(scope: &Scope, copy: &WorkingCopy, block: &Block) -> bool {
    let file = copy.code();
    let code = match &block.content {
        Content::Code(code) => code,
        Content::Hunks(hunks) => {
            let editor = Editor::new(copy, scope.rows(copy), &|_| true, &|_, _| false);
            return hunks.iter().any(|hunk| editor.has(&hunk.old));
        }
    };
    let is_own = |name: &str| {
        let is_it = |id: DefinitionId| {
            file.definitions[id].name() == name && !file.is_local(id) && !copy.source().is_hidden(id)
        };
        file.ids().any(is_it) || copy.new_names().iter().any(|new| new.ends_in(name))
    };
    if file.is_program() && !file.has_regions() {
        // A method is no definition outside its class, but it stands at the start of a line.
        let opens_a_member = |line: &str| {
            line.trim_end().ends_with('{')
                && words::identifiers(line.split('(').next().unwrap_or("")).last().is_some_and(is_own)
        };
        return parsed(copy, code).definitions.iter().any(|it| is_own(it.name()))
            || code.lines().take(3).any(opens_a_member);
    }
    let (text, first) = (copy.source().searchable(), code.trim_start().lines().next().unwrap_or(""));
    quotes(copy, code)
        || words::identifiers(first).next().is_some_and(is_own)
        || is_own(lines::one_line(first.trim_start_matches('#')).trim())
        || words::likeness(code, &text[..text.floor_char_boundary(4 * code.len())]) >= 0.5
}

/// Whether the grant allows every definition of the block.
fn may_take_all(copy: &WorkingCopy, block: &Block) -> bool {
    let (Content::Code(code), false) = (&block.content, copy.is_whole()) else { return true };
    let (file, reply) = (copy.code(), parsed(copy, code));
    let is_allowed = |name: &str| {
        copy.may_add(name)
            || file.ids().any(|id| file.definitions[id].name() == name && copy.right(id) == Right::Writable)
    };
    reply
        .ids()
        .filter(|&id| reply.stands_alone(id) && !reply.definitions[id].kind.is_container())
        .all(|id| is_allowed(reply.definitions[id].name()))
}

fn quotes(copy: &WorkingCopy, code: &str) -> bool {
    let text = copy.source().searchable();
    let lines: HashSet<&str> = text.lines().map(str::trim).filter(|line| line.len() > 8).collect();
    code.lines().any(|line| lines.contains(line.trim()))
}

/// The target of each block. The error is for a block that nothing ties to any file.
pub fn of<'r>(scope: &Scope, files: &mut Workspace, blocks: &[&Block<'r>]) -> Result<Vec<Target<'r>>, Refusal> {
    let (mut targets, mut previous) = (Vec::new(), None);
    for block in blocks {
        let target = match labelled(scope, files, block)? {
            Some(target) => target,
            None => unlabelled(scope, files, block, blocks, &previous)?,
        };
        previous = match target {
            Target::File(file) => Some(Ok(file)),
            Target::Other(path) => Some(Err(path)),
            Target::OneOf(_) => None,
            Target::Aside(_) => previous,
        };
        targets.push(target);
    }
    Ok(targets)
}

fn labelled<'r>(scope: &Scope, files: &mut Workspace, block: &Block<'r>) -> Result<Option<Target<'r>>, Refusal> {
    let inside = if let Content::Code(code) = block.content { label_in(code) } else { None };
    for heading in block.headings.iter().rev() {
        let is_short = words_of(heading).count() <= 2 || lone_path(heading, files).is_some();
        let named: Vec<RelPath> =
            words_of(heading).filter(|_| is_short).flat_map(|word| files_named(scope, word)).collect();
        match (&named[..], lone_path(heading, files)) {
            ([path], written) => {
                return Ok(Some(
                    files.open(scope, path).map_or(Target::Other(written.unwrap_or(heading)), Target::File),
                ));
            }
            ([], Some(written)) => {
                let made = RelPath::parse(written).and_then(|path| files.create(scope, &path).ok());
                return Ok(Some(made.map_or(Target::Other(written), Target::File)));
            }
            ([], None) => {}
            _ => return Err(Refusal::NoPath),
        }
    }
    let named: Vec<RelPath> = inside
        .into_iter()
        .flat_map(words_of)
        .filter(|it| it.contains('.'))
        .flat_map(|word| files_named(scope, word))
        .collect();
    Ok(if let [path] = &named[..] { files.open(scope, path).map(Target::File) } else { None })
}

fn unlabelled<'r>(
    scope: &Scope,
    files: &mut Workspace,
    block: &Block<'r>,
    all: &[&Block],
    previous: &Option<Result<FileId, &'r str>>,
) -> Result<Target<'r>, Refusal> {
    let said = || block.headings.iter().flat_map(|heading| words_of(heading)).filter(|word| word.contains('.'));
    let mentioned: Vec<FileId> =
        said().flat_map(|word| files_named(scope, word)).filter_map(|path| files.open(scope, &path)).collect();
    let is_shell = |copy: &WorkingCopy| {
        SHELL_TAGS.contains(&block.tag) && copy.code().language.is_some() && block.tag != copy.source().fence_tag()
    };
    let mut fitting: Vec<FileId> = files
        .ids()
        .filter(|&file| !(is_shell(&files[file]) && all.len() > 1) && is_about(scope, &files[file], block))
        .collect();
    if let (Content::Code(code), [], [_]) = (&block.content, &fitting[..], all) {
        // A definition under a new name still has its lines.
        fitting = files.ids().filter(|&file| quotes(&files[file], code)).collect();
    }
    if fitting.iter().any(|&file| may_take_all(&files[file], block)) {
        fitting.retain(|&file| may_take_all(&files[file], block));
    } else if fitting.len() > 1 {
        // It mixes the code of several files.
        return Err(Refusal::NoPath);
    }
    let in_both: Vec<FileId> = fitting
        .iter()
        .copied()
        .filter(|file| if mentioned.is_empty() { *previous == Some(Ok(*file)) } else { mentioned.contains(file) })
        .collect();
    let only = files.ids().next().filter(|_| !files.has_several());
    let file = match (&fitting[..], &mentioned[..], &in_both[..]) {
        (.., [file]) | ([file], [], _) => return Ok(Target::File(*file)),
        ([_, ..], ..) => {
            let is_candidate = |file: &FileId| fitting.contains(file) || mentioned.contains(file);
            return Ok(Target::OneOf(files.ids().filter(is_candidate).collect()));
        }
        ([], [file], _) => *file,
        _ if let Some(other) = said()
            .find(|word| has_known_ending(word) && files_named(scope, word).is_empty())
            .filter(|_| all.len() > 1) =>
        {
            return Ok(Target::Other(other));
        }
        _ => match (*previous, only) {
            (Some(Err(path)), _) if block.headings.is_empty() => return Ok(Target::Other(path)),
            (Some(Ok(file)), _) | (_, Some(file)) => file,
            _ if SHELL_TAGS.contains(&block.tag) => return Ok(Target::Aside(false)),
            _ => return Err(Refusal::NoPath),
        },
    };
    let (Content::Code(code), true) = (&block.content, all.len() > 1) else { return Ok(Target::File(file)) };
    let (copy, reply) = (&files[file], parsed(&files[file], code));
    let is_needed = |name: &str| {
        let uses_it = |other: &&Block| {
            !std::ptr::eq(*other, block)
                && match &other.content {
                    Content::Code(code) => words::mentions(code, name),
                    Content::Hunks(hunks) => {
                        hunks.iter().flat_map(|hunk| &hunk.new).any(|line| words::mentions(line, name))
                    }
                }
        };
        all.iter().any(uses_it)
    };
    let is_only_imports = !reply.imports.is_empty() && reply.definitions.is_empty() && reply.statements.is_empty();
    let is_first = previous.is_none()
        && (has_functions_or_types(&reply) || !copy.code().is_program() || copy.code().text.trim().is_empty());
    let belongs = is_only_imports
        || is_first
        || (reply.statements.is_empty() && reply.definitions.iter().any(|it| is_needed(it.name())));
    let is_labelled = !mentioned.is_empty() && has_functions_or_types(&reply);
    Ok(if (belongs || is_labelled) && !is_shell(copy) {
        Target::File(file)
    } else {
        Target::Aside(copy.code().is_program() && has_functions_or_types(&reply))
    })
}

/// Code without a fence is taken only where a parser can vouch that it is no chatter.
pub fn is_bare_code(files: &Workspace, text: &str) -> bool {
    let is_only_definitions =
        |code: Code| has_functions_or_types(&code) && code.statements.is_empty() && code.faults.is_empty();
    files.iter().any(|copy| copy.code().is_program() && is_only_definitions(parsed(copy, text)))
}
