//! Top-level statements of a reply: versions of the file's, new ones, and examples of use.

use super::fragment::Fragment;
use crate::splice::imports::exports;
use crate::splice::replace::{self, replace};
use crate::splice::splicer::Splicer;
use crate::splice::{Effect, Form, Part, Refusal};
use crate::syntax::indent::{self, Piece};
use crate::syntax::{Code, Span, contains, lines};
use crate::words::{self, likeness, tokens};

/// What tells a statement from its neighbours: `app.get("/a"` or `if __name__`.
fn key(statement: &str) -> &str {
    statement.split([',', '=', '{', '\n']).next().unwrap_or("")
}

/// Two routes are alike, but their paths make them two.
fn is_version(old: &str, new: &str) -> bool {
    let is_named = key(old).contains(['"', '\'', '`']);
    let plain = |text| words::identifiers(key(text)).collect::<Vec<_>>();
    plain(old) == plain(new) || (!is_named && tokens(old).first() == tokens(new).first() && likeness(old, new) >= 0.6)
}

/// For each of `new`, the one of `old` that it is a version of. Exact repeats are paired first.
fn pair(old: &[&str], new: &[&str]) -> Vec<Option<usize>> {
    let mut paired = vec![None; new.len()];
    let tests: [fn(&str, &str) -> bool; 2] = [|a, b| tokens(a) == tokens(b), is_version];
    for is_same in tests {
        for index in 0..new.len() {
            let found = || (0..old.len()).find(|&at| !paired.contains(&Some(at)) && is_same(old[at], new[index]));
            paired[index] = paired[index].or_else(found);
        }
    }
    paired
}

fn texts<'c>(code: &'c Code, spans: impl IntoIterator<Item = &'c Span>) -> Vec<&'c str> {
    spans.into_iter().map(|span| code.slice(span)).collect()
}

/// The statements in `region` of `file` that `spliced` has no version of, unless as many others took their place.
pub fn lacking_in(spliced: &Code, file: &Code, region: &Span) -> Vec<Span> {
    let paired = pair(&texts(file, &file.statements), &texts(spliced, &spliced.statements));
    let is_gone = |(at, span): &(usize, &Span)| contains(region, span) && !paired.contains(&Some(*at));
    let gone: Vec<Span> = file.statements.iter().enumerate().filter(is_gone).map(|(_, span)| span.clone()).collect();
    let newcomers = paired.iter().filter(|old| old.is_none()).count();
    if gone.len() > newcomers { gone } else { Vec::new() }
}

/// Whether `new` has fewer than half the lines of `old`.
pub fn has_shrunk(old: &str, new: &str) -> bool {
    let count = |text: &str| text.lines().filter(|line| line.contains(char::is_alphanumeric)).count();
    count(old) >= 4 && count(new) * 2 < count(old)
}

/// The end of the statement that starts most like `text`, and whether there is one of its kind at all.
fn place_for(code: &Code, text: &str) -> (usize, bool) {
    let start = tokens(text);
    let shared = |span: &&Span| tokens(key(code.slice(span))).iter().zip(&start).take_while(|(a, b)| a == b).count();
    let nearest = code.statements.iter().filter(|span| shared(span) > 0).max_by_key(shared);
    (nearest.map_or(code.end_of_code(), |span| lines::end(&code.text, span.end)), nearest.is_some())
}

impl Splicer<'_> {
    /// `asked` is the region of the file that the reply was asked for. With `keeps_all`, no statement is an example.
    pub fn take_statements(
        &mut self,
        mut code: Code,
        fragment: &Fragment,
        statements: &[&Span],
        asked: &Span,
        keeps_all: bool,
    ) -> Result<Code, Refusal> {
        let (file, reply) = (self.file(), &fragment.code);
        let paired = pair(&texts(file, &file.statements), &texts(reply, statements.iter().copied()));
        for (&span, old) in statements.iter().zip(paired) {
            let (text, old) = (reply.slice(span), old.map(|at| &file.statements[at]));
            let about = format!("`{}`", words::headline(text, 50));
            if old.is_some_and(|old| tokens(file.slice(old)) == tokens(text)) {
                continue;
            } else if !self.copy.is_whole() {
                self.note_dropped(&about, "it is outside the grant");
            } else if reply.exports.contains(span) && !(keeps_all && old.is_some_and(|old| contains(asked, old))) {
                code = exports::add(code, text)?;
            } else if let Some(old) = old {
                code = self.swap_statement(code, old, &Piece::new(reply, span.clone()), contains(asked, old))?;
            } else if let (at, has_kin) = place_for(&code, text)
                && (has_kin || keeps_all)
            {
                let breaks = if text.contains('\n') || !has_kin { 2 } else { 1 };
                let gap = lines::usual_end(&code.text).unwrap_or("\n").repeat(breaks);
                code = replace(&code, &(at..at), &(gap + &indent::fit(&code, "", &Piece::new(reply, span.clone()))))?;
            } else {
                self.note_dropped(&about, "it looks like an example of use");
            }
        }
        Ok(code)
    }

    fn swap_statement(&self, code: Code, old: &Span, new: &Piece, is_asked: bool) -> Result<Code, Refusal> {
        let was = self.file().slice(old);
        let Some(now) = code.statements.iter().find(|span| code.slice(span) == was) else { return Ok(code) };
        if !is_asked && !self.permits(Effect::Changed(Part::Statement(old.clone()))) {
            return Ok(code);
        }
        // A `describe` block that holds only the new test must not replace the one that holds the rest.
        let loses_lines = new.text().lines().count() < was.lines().count() && likeness(was, new.text()) < 0.8;
        if (has_shrunk(was, new.text()) || (loses_lines && !is_asked))
            && !self.permits(Effect::Reformed(Form::MostLinesGone))
        {
            return Err(Refusal::Incomplete);
        }
        Ok(replace::piece(&Piece::new(&code, now.clone()), new)?.map_or(code, |(code, _)| code))
    }
}
