//! Keeps the curly quotes, dashes, no-break spaces and trailing spaces that a model flattens as it copies a line,
//! and the angle brackets that it escapes.

use similar::{Algorithm, DiffOp};

use crate::splice::replace::parse;
use crate::splice::splicer::Splicer;
use crate::splice::{Effect, Form, Refusal};
use crate::syntax::Code;

/// A longer line is data, and comparing it letter by letter would take long.
const LONGEST_LINE: usize = 2000;

fn plain(c: char) -> char {
    match c {
        '‘' | '’' => '\'',
        '“' | '”' | '„' => '"',
        '–' | '—' | '‑' => '-',
        '\u{a0}' | '\u{202f}' | '\u{2009}' => ' ',
        _ => c,
    }
}

fn unescaped(line: &str) -> String {
    line.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
}

/// A line without what a model changes unawares.
fn gist(line: &str, code: &Code) -> String {
    let (rules, mut flat) = (code.rules(), unescaped(line.trim_end()).replace('…', "..."));
    if rules.unique_keys && !rules.comments_need_precedent && line.trim_start().starts_with(|c| c != '#') {
        // A model that retypes data may drop the quotes that it can do without, and the remark at a line's end.
        let remark = flat.find(" #").filter(|&at| flat[..at].matches(['\'', '"']).count().is_multiple_of(2));
        flat = flat[..remark.unwrap_or(flat.len())].trim_end().replace(['\'', '"'], "");
    }
    let same_quotes = rules.same_quotes;
    flat.chars().map(plain).map(|c| if same_quotes && c == '\'' { '"' } else { c }).collect()
}

/// The edited line, with the old one's marks wherever it has their plain forms.
fn with_old_marks(old: &str, new: &str) -> String {
    let [was, mut is]: [Vec<char>; 2] = [old, new].map(|line| line.chars().collect());
    if old.len().max(new.len()) <= LONGEST_LINE && was.iter().any(|&c| plain(c) != c) {
        let [a, b]: [Vec<char>; 2] = [&was, &is].map(|line| line.iter().copied().map(plain).collect());
        for operation in similar::capture_diff_slices(Algorithm::Myers, &a, &b) {
            // A mark that matches alone does so by chance.
            if let DiffOp::Equal { old_index, new_index, len: len @ 3.. } = operation {
                let flattened = (0..len).filter(|step| b[new_index + step] == is[new_index + step]).collect::<Vec<_>>();
                flattened.into_iter().for_each(|step| is[new_index + step] = was[old_index + step]);
            }
        }
    }
    is.into_iter().collect()
}

impl Splicer<'_> {
    pub fn keep_typography(&self, code: Code) -> Result<Code, Refusal> {
        let file = self.file();
        let [old, new]: [Vec<&str>; 2] = [&file.text, &code.text].map(|text| text.split_inclusive('\n').collect());
        let first = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
        let last = old[first..].iter().rev().zip(new[first..].iter().rev()).take_while(|(a, b)| a == b).count();
        let (was, is) = (&old[first..old.len() - last], &new[first..new.len() - last]);
        let [a, b] = [was, is].map(|lines| lines.iter().map(|line| gist(line, file)).collect::<Vec<_>>());
        let mut kept: Vec<String> = is.iter().map(|line| (*line).to_owned()).collect();
        for operation in similar::capture_diff_slices(Algorithm::Myers, &a, &b) {
            for (from, to) in operation.old_range().zip(operation.new_range()) {
                let is_copy = matches!(operation, DiffOp::Equal { .. }) && !a[from].is_empty();
                let has_same_end = was[from].ends_with('\n') == is[to].ends_with('\n');
                let is_plainer = was[from].len() >= unescaped(is[to]).len()
                    && is[to].split(" #").skip(1).all(|it| was[from].contains(it.trim_end()));
                kept[to] = if is_copy && has_same_end && is_plainer {
                    was[from].to_owned()
                } else {
                    with_old_marks(was[from], is[to])
                };
            }
        }
        if kept == is || self.permits(Effect::Reformed(Form::Typography)) {
            return Ok(code);
        }
        parse(&code, [new[..first].concat(), kept.concat(), new[new.len() - last..].concat()].concat())
    }
}
