//! Moves code between the indentation of a reply and that of a file.
//!
//! Say the file has a method at one tab, with CRLF, and the reply has it at the margin with four spaces:
//!
//! ```text
//! →void f() {␍␊          void f() {␊            →void f() {␍␊
//! →→a();␍␊         +     ····a();␊        =     →→a();␍␊        kept: the same line as before
//! →}␍␊                   ····b();␊              →→b();␍␊        new: base + one of the file's units
//!                        }␊                     →}␍␊
//! ```
//!
//! Lines that the reply repeats keep their old bytes, whatever was odd about them. Lines that begin inside
//! a string are data, and are never moved. Only a new docstring moves, since its readers drop the margin.

use similar::{Algorithm, DiffOp};

use super::{Code, DefinitionId, Span, lines};

/// A stretch of code, and the indentation that counts as its margin.
#[derive(Clone)]
pub struct Piece<'a> {
    pub code: &'a Code,
    pub span: Span,
    base: &'a str,
}

struct Line<'a> {
    start: usize,
    indent: &'a str,
    body: &'a str,
    end: &'a str,
    in_string: bool,
    is_code: bool,
}

impl<'a> Piece<'a> {
    /// `span` starts at the code's first character; the margin is the indentation of that line.
    pub fn new(code: &'a Code, span: Span) -> Self {
        // In a document, the comment above a key may stand at the left edge.
        let mut rows = lines::with_offsets(&code.text[span.clone()])
            .map(|(at, line)| span.start + at + lines::leading_space(line).len());
        let first = if code.rules().is_document { rows.find(|&at| !code.is_in_comment(at)) } else { None };
        Self { code, base: margin_at(&code.text, first.unwrap_or(span.start)), span }
    }

    pub fn definition(code: &'a Code, id: DefinitionId) -> Self {
        let definition = &code.definitions[id];
        Self { code, base: margin_at(&code.text, definition.core_start()), span: definition.span.clone() }
    }

    /// A whole text, less the blank lines at its ends.
    pub fn whole(code: &'a Code) -> Self {
        let content = lines::trimmed(&code.text, 0..code.text.len());
        let start = if content.is_empty() { 0 } else { lines::start(&code.text, content.start) };
        let end = if content.is_empty() { code.text.len() } else { lines::end(&code.text, content.end) };
        Self { code, span: start..end, base: "" }
    }

    pub fn base(&self) -> &'a str {
        self.base
    }

    pub fn text(&self) -> &'a str {
        &self.code.text[self.span.clone()]
    }

    fn lines(&self) -> Vec<Line<'a>> {
        let line = |(offset, whole): (usize, &'a str)| {
            let content = whole.strip_suffix('\n').map_or(whole, |line| line.strip_suffix('\r').unwrap_or(line));
            let (start, indent) = (self.span.start + offset, lines::leading_space(content));
            let body = &content[indent.len()..];
            let in_string = offset > 0 && self.code.is_in_string(start);
            let is_code =
                offset > 0 && !in_string && !body.is_empty() && !self.code.is_in_comment(start + indent.len());
            Line { start, indent, body, end: &whole[content.len()..], in_string, is_code }
        };
        lines::with_offsets(self.text()).map(line).collect()
    }

    /// A line's indentation beyond the margin.
    fn relative<'l>(&self, line: &Line<'l>) -> &'l str {
        let shared = line.indent.bytes().zip(self.base.bytes()).take_while(|(a, b)| a == b).count();
        &line.indent[if line.in_string { 0 } else { shared }..]
    }

    /// One step of indentation, as the first indented line has it.
    fn unit(&self, lines: &[Line<'a>]) -> Option<&'a str> {
        let mut steps =
            lines.iter().filter(|line| line.is_code).map(|line| self.relative(line)).filter(|step| !step.is_empty());
        let first = steps.next()?;
        // The first may be a wrapped parameter list, which is often set deeper than the body.
        Some(
            steps
                .filter(|step| step.len() > 1 || *step == "\t")
                .fold(first, |a, b| if b.len() < a.len() { b } else { a }),
        )
    }

    /// The text with `\n` line ends, for a first line that stands after `margin`.
    pub fn at_margin(&self, margin: &str) -> String {
        let moved = |(number, line): (usize, &Line)| {
            let is_indented = number > 0 && !line.in_string && !line.body.is_empty();
            format!("{}{}{}", if is_indented { margin } else { "" }, self.relative(line), line.body)
        };
        self.lines().iter().enumerate().map(moved).collect::<Vec<_>>().join("\n")
    }
}

/// The indentation before `at`, which YAML's `- ` is a part of. A stretch of lines starts at the left edge.
fn margin_at(text: &str, at: usize) -> &str {
    const SPACES: &str = "                                                                ";
    let before = &text[lines::start(text, at)..at];
    let is_in_item = before.ends_with("- ") && before.bytes().all(|byte| b"- ".contains(&byte));
    SPACES.get(..before.len()).filter(|_| is_in_item).unwrap_or(lines::leading_space(before))
}

/// One step of indentation in `code`, or else what is usual in its language.
pub fn file_unit(code: &Code) -> Option<&str> {
    let of_definition = |id| {
        let piece = Piece::definition(code, id);
        piece.unit(&piece.lines())
    };
    let usual = || code.language.map(|language| language.rules.indent.as_deref().unwrap_or("    "));
    code.ids().filter(|&id| !code.definitions[id].kind.is_value()).find_map(of_definition).or_else(usual)
}

fn width(indent: &str, tab: usize) -> usize {
    indent.bytes().map(|byte| if byte == b'\t' { tab } else { 1 }).sum()
}

fn convert(indent: &str, from: &str, to: &str) -> String {
    let tab = if from.contains('\t') { 4 } else { from.len() };
    let (columns, step) = (width(indent, tab), width(from, tab).max(1));
    to.repeat(columns / step) + &" ".repeat(columns % step)
}

/// Whether the reply's own steps of indentation are turned into the file's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Steps {
    OfTheFile,
    OfTheReply,
}

/// `new` as it should stand in place of `old`.
pub fn refit(old: &Piece, new: &Piece, steps: Steps) -> String {
    let (old_lines, mut new_lines) = (old.lines(), new.lines());
    keep_reindented_strings(old, &old_lines, new, &mut new_lines);
    let repeats = repeated_lines(&old_lines, &new_lines);
    let compared =
        || new_lines.iter().zip(&repeats).filter_map(|(line, old_line)| Some((line, &old_lines[(*old_line)?])));
    let indented = || compared().filter(|(line, old_line)| line.is_code && !old.relative(old_line).is_empty());
    let agreeing = indented().filter(|(line, old_line)| new.relative(line) == old.relative(old_line)).count();
    let (from, to) = (
        new.unit(&new_lines),
        old.unit(&old_lines).or_else(|| file_unit(old.code).filter(|_| !old.code.text.trim().is_empty())),
    );
    let conversion = from.zip(to).filter(|(from, to)| {
        // Where indentation has no usual step, as in YAML and Markdown, its width may carry meaning.
        let has_steps = old.code.is_program() || old.code.rules().indent.is_some();
        let is_plain_text = !has_steps && from.contains('\t') == to.contains('\t');
        steps == Steps::OfTheFile
            && from != to
            && agreeing * 2 <= indented().count().saturating_sub(1)
            && !is_plain_text
    });
    let usual_end = lines::usual_end(old.text()).or_else(|| lines::usual_end(&old.code.text)).unwrap_or("\n");
    // Shown at the margin, an `#if` at the left edge looks like any other line.
    let is_directive = |line: &Line| line.is_code && line.indent.is_empty() && line.body.starts_with('#');
    let has_flush_directives = old_lines.iter().any(is_directive);
    let mut fitted = String::new();
    for (number, line) in new_lines.iter().enumerate() {
        let old_line = repeats[number].map(|at| &old_lines[at]);
        let relative = match conversion {
            Some((from, to)) if !line.in_string => convert(new.relative(line), from, to),
            _ => new.relative(line).to_owned(),
        };
        let kept = old_line.filter(|old_line| {
            let is_left_of_margin = !old_line.indent.starts_with(old.base);
            let is_blank = line.body.is_empty() && !old.base.is_empty();
            number > 0
                && old_line.start > old.span.start
                && !line.in_string
                && (is_blank
                    || relative == old.relative(old_line)
                    || (is_left_of_margin && line.indent == old_line.indent))
        });
        match kept {
            Some(old_line) => fitted += old_line.indent,
            None if number == 0 || line.in_string => fitted += line.indent,
            None if line.body.is_empty() || (has_flush_directives && is_directive(line)) => {}
            None => fitted.extend([margin(old.base, new.base, line.indent), &relative]),
        }
        fitted += line.body;
        if !line.end.is_empty() {
            fitted += old_line.map(|old_line| old_line.end).filter(|end| !end.is_empty()).unwrap_or(usual_end);
        }
    }
    fitted
}

/// `new` as it should stand in `file`, where nothing stood, at the margin `base`.
pub fn fit(file: &Code, base: &str, new: &Piece) -> String {
    refit(&Piece { code: file, span: 0..0, base }, new, Steps::OfTheFile)
}

/// A line left of the reply's margin, such as `#endif` or a label, stays as far left of the file's.
fn margin<'a>(old_base: &'a str, new_base: &str, indent: &str) -> &'a str {
    if !new_base.starts_with(indent) || indent == new_base {
        return old_base;
    }
    if indent.is_empty() { "" } else { &old_base[..old_base.len().saturating_sub(new_base.len() - indent.len())] }
}

/// For each new line, the old line that it repeats apart from indentation.
fn repeated_lines(old: &[Line], new: &[Line]) -> Vec<Option<usize>> {
    let [old_bodies, new_bodies] = [old, new].map(|lines| lines.iter().map(|line| line.body).collect::<Vec<_>>());
    let mut repeats = vec![None; new.len()];
    for operation in similar::capture_diff_slices(Algorithm::Myers, &old_bodies, &new_bodies) {
        if let DiffOp::Equal { old_index, new_index, len } = operation {
            (0..len).for_each(|step| repeats[new_index + step] = Some(old_index + step));
        }
    }
    repeats
}

/// A string that differs from an old one only by indentation was moved by the model, not changed.
fn keep_reindented_strings<'a>(old: &Piece<'a>, old_lines: &[Line<'a>], new: &Piece, new_lines: &mut [Line<'a>]) {
    let content = |text: &str| text.lines().map(str::trim_start).collect::<Vec<_>>().join("\n");
    let strings = |piece: &Piece| -> Vec<Span> {
        piece.code.multiline_strings.iter().filter(|string| super::overlaps(&piece.span, string)).cloned().collect()
    };
    let mut unused: Vec<(Span, String)> =
        strings(old).into_iter().map(|s| (s.clone(), content(old.code.slice(&s)))).collect();
    for string in strings(new) {
        let wanted = content(new.code.slice(&string));
        let Some(at) = unused.iter().position(|(_, content)| *content == wanted) else {
            free_docstring(new.code, &string, new_lines);
            continue;
        };
        let (old_string, _) = unused.remove(at);
        let old_inside = old_lines.iter().filter(|line| is_inside(line, &old_string));
        for (line, old_line) in new_lines.iter_mut().filter(|line| is_inside(line, &string)).zip(old_inside) {
            line.indent = old_line.indent;
        }
    }
}

fn is_inside(line: &Line, string: &Span) -> bool {
    string.start < line.start && line.start < string.end
}

/// Lets the lines of `string` move, if it is a docstring whose text lines up with its opening quotes.
fn free_docstring(code: &Code, string: &Span, all_lines: &mut [Line]) {
    let is_docstring = code.definitions.iter().any(|definition| definition.docstring.as_ref() == Some(string));
    let written = all_lines.iter().filter(|line| is_inside(line, string) && !line.body.is_empty());
    let margin = written.map(|line| line.indent).min_by_key(|indent| indent.len());
    if is_docstring && margin == Some(lines::indent_at(&code.text, string.start)) {
        all_lines.iter_mut().filter(|line| is_inside(line, string)).for_each(|line| line.in_string = false);
    }
}
