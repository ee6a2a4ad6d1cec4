//! A diff for a terminal: changed words stand out, and a long line is folded between words.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use similar::{Algorithm, DiffTag, capture_diff_slices};
use textwrap::core::display_width;

use crate::words::{is_identifier_char, printable};

/// Comparing the words of a longer change takes long, and shows little.
const MOST_WORDS: usize = 2000;
const TAB: &str = "    ";

/// A word, a space or a sign, and whether it is among those that changed.
type Piece<'t> = (&'t str, bool);

fn style_of(line: &str) -> Style {
    match line.as_bytes() {
        [b'-', b'-', b'-', b' ', ..] | [b'+', b'+', b'+', b' ', ..] => Style::new().bold(),
        [b'@', ..] => AnsiColor::Cyan.on_default(),
        [b'+', ..] => AnsiColor::Green.on_default(),
        [b'-', ..] => AnsiColor::Red.on_default(),
        _ => Style::new(),
    }
}

fn pieces(line: &str) -> Vec<Piece<'_>> {
    let (mut pieces, mut rest) = (Vec::new(), line);
    while let Some(first) = rest.chars().next() {
        let word = rest.find(|c| !is_identifier_char(c)).unwrap_or(rest.len());
        let (piece, after) = rest.split_at(word.max(first.len_utf8()));
        pieces.push((piece, false));
        rest = after;
    }
    pieces
}

/// Marks the words in which the removed lines differ from those added for them, unless that is most of both.
fn mark(removed: &mut [Vec<Piece>], added: &mut [Vec<Piece>]) {
    fn words<'a, 't>(lines: &'a mut [Vec<Piece<'t>>]) -> Vec<&'a mut Piece<'t>> {
        lines.iter_mut().flat_map(|line| line.iter_mut().skip(1)).filter(|piece| !piece.0.trim().is_empty()).collect()
    }
    let (mut old, mut new) = (words(removed), words(added));
    if old.len() + new.len() > MOST_WORDS {
        return;
    }
    let (old_texts, new_texts): (Vec<&str>, Vec<&str>) =
        (old.iter().map(|it| it.0).collect(), new.iter().map(|it| it.0).collect());
    let (same, changed): (Vec<_>, Vec<_>) = capture_diff_slices(Algorithm::Myers, &old_texts, &new_texts)
        .into_iter()
        .partition(|op| op.tag() == DiffTag::Equal);
    let kept: usize = same.iter().map(|op| op.old_range().len()).sum();
    for op in changed.iter().filter(|_| kept > 0 && kept * 2 >= old_texts.len().min(new_texts.len())) {
        old[op.old_range()].iter_mut().for_each(|piece| piece.1 = true);
        new[op.new_range()].iter_mut().for_each(|piece| piece.1 = true);
    }
}

/// Without a `width`, as in a pipe, every line stays whole.
pub fn render(diff: &str, width: Option<usize>) -> String {
    let diff = printable(diff);
    let diff = if width.is_some() { diff.replace('\t', TAB).into() } else { diff };
    let lines: Vec<&str> = diff.lines().collect();
    let mut rows: Vec<Vec<Piece>> = lines.iter().map(|line| pieces(line)).collect();
    let run =
        |from: usize, sign: &str| lines[from..].iter().take_while(|line| style_of(line) == style_of(sign)).count();
    let mut at = 0;
    while at < lines.len() {
        let (removed, added) = (run(at, "-"), run(at + run(at, "-"), "+"));
        let (old, new) = rows[at..at + removed + added].split_at_mut(removed);
        mark(old, new);
        at += (removed + added).max(1);
    }
    lines.iter().zip(&rows).map(|(line, row)| fold(row, style_of(line), width.unwrap_or(usize::MAX))).collect()
}

fn fold(row: &[Piece], style: Style, width: usize) -> String {
    let (mut text, mut column, mut is_marked) = (style.to_string(), 0, false);
    for &(piece, is_changed) in row {
        if column + display_width(piece) > width && column > TAB.len() {
            _ = write!(text, "{}\n{TAB}{style}", anstyle::Reset);
            (column, is_marked) = (TAB.len(), false);
        }
        if std::mem::replace(&mut is_marked, is_changed) != is_changed {
            _ = write!(text, "{}{}", anstyle::Reset, if is_changed { style.invert() } else { style });
        }
        text += piece;
        column += display_width(piece);
    }
    format!("{text}{style:#}\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    const DIFF: &str = "-    return price * 2\n+    return price * quantity\n";

    #[test]
    fn only_the_changed_words_are_inverted() {
        let shown = render(DIFF, None);
        let inverted = shown.split("\x1b[7m").skip(1).map(|rest| rest.split("\x1b[0m").next().unwrap());
        let words: Vec<String> = inverted.map(|text| anstream::adapter::strip_str(text).to_string()).collect();
        assert_eq!(words, ["2", "quantity"]);
        assert_eq!(anstream::adapter::strip_str(&shown).to_string(), DIFF);
    }

    #[test]
    fn a_long_line_is_folded_between_words() {
        let shown = anstream::adapter::strip_str(&render(DIFF, Some(24))).to_string();
        assert_eq!(shown, "-    return price * 2\n+    return price * \n    quantity\n");
    }
}
