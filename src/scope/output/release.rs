//! Releases text from outside the task, less what quotes a banned file or definition or speaks of a place in one.

use std::sync::LazyLock;

use regex::Regex;

use super::diffs;
use super::quotations::{MaskedLine, REMOVED};
use super::search::Search;
use crate::cancel::Cancel;
use crate::error::Result;
use crate::locations::Location;
use crate::scope::{Released, Scope, mask};
use crate::syntax::lines;
use crate::words;

const LONGEST_LINE: usize = 400;

/// A file's name without a line number, as grep and linters put it before what they say of the file.
static LEADING_NAME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(?:==> )?([^\s:]+?)(?::|-[0-9]+-| <==|$)").expect("the pattern is fixed"));

/// The table of a longer text would take too much memory.
const BYTES_OF_A_SEARCH: usize = 256 << 10;

/// Output without banned text. Its tokens are yet to be masked, since each scope numbers them in its own way.
#[derive(Clone, Debug, Default)]
pub struct Screened(String);

impl Scope<'_> {
    /// For a command's output, which should be condensed first.
    pub fn release_output(&self, output: &str, cancel: &Cancel) -> Result<Released> {
        // A check often fails in the same words again, and what has been released tells nothing new.
        let mut last = self.last_output.borrow_mut();
        let (_, screened) = match last.take().filter(|(earlier, _)| earlier == output) {
            Some(same) => last.insert(same),
            None => last.insert((output.to_owned(), self.screen(&[output], cancel)?.remove(0))),
        };
        Ok(self.release_screened(screened))
    }

    /// One for each of `outputs`. Many share one reading of the banned files.
    pub fn screen(&self, outputs: &[&str], cancel: &Cancel) -> Result<Vec<Screened>> {
        let (mut screened, mut bytes) = (Vec::new(), 0);
        let fits = |earlier: &&str, _: &&str| {
            bytes = if bytes + earlier.len() < BYTES_OF_A_SEARCH { bytes + earlier.len() + 1 } else { 0 };
            bytes > 0
        };
        for batch in outputs.chunk_by(fits) {
            let batch: Vec<String> = batch.iter().map(|output| self.view.gate.project.without_root(output)).collect();
            let all: String = batch.iter().flat_map(|output| output.lines()).flat_map(|line| [line, "\n"]).collect();
            let mut search = Search::of(self, &all, cancel)?;
            let mut all_masked = std::mem::take(&mut search.lines).into_iter();
            for output in &batch {
                let originals: Vec<&str> = output.lines().collect();
                let mut masked: Vec<MaskedLine> = all_masked.by_ref().take(originals.len()).collect();
                withhold_messages(&originals, &mut masked, |at| search.is_banned(at));
                diffs::mark_changes(&originals, &mut masked, search.hides_anything(), |at| search.is_banned(at));
                let mut kept: Vec<&str> = masked.iter().map(|line| line.text.as_str()).collect();
                kept.dedup_by(|a, b| *a == REMOVED && *b == REMOVED);
                screened.push(Screened(kept.join("\n")));
            }
        }
        Ok(screened)
    }

    pub fn release_screened(&self, output: &Screened) -> Released {
        // Lines are clipped last, so that neither a banned line nor a token is missed for being cut.
        let released = self.view.masks.release(&output.0);
        let clipped: Vec<String> = released.as_str().lines().map(|line| words::headline(line, LONGEST_LINE)).collect();
        Released::new(clipped.join("\n"))
    }

    /// For words that reach a run from elsewhere than its task, such as a remark in review.
    pub fn release_remark(&self, remark: &str, cancel: &Cancel) -> Result<Released> {
        let mut remark = remark.to_owned();
        self.make_shareable(&mut [&mut remark], cancel).map(|()| Released::new(remark))
    }

    /// For the messages of an earlier run. `None` unless all of them may still be sent as they are.
    pub fn release_unchanged(&self, texts: &[String], cancel: &Cancel) -> Result<Option<Vec<Released>>> {
        let mut released = texts.to_vec();
        self.make_shareable(&mut released.iter_mut().collect::<Vec<_>>(), cancel)?;
        // A stand-in has its number for one run only.
        let is_same = released == texts && !texts.iter().any(|text| text.contains(mask::PREFIX));
        Ok(is_same.then(|| released.into_iter().map(Released::new).collect()))
    }

    /// Masks banned text and tokens in each of `texts`, with one reading of the banned files.
    pub fn make_shareable(&self, texts: &mut [&mut String], cancel: &Cancel) -> Result<()> {
        let all: String = texts.iter().map(|text| format!("{text}\n")).collect();
        let mut masked = Search::of(self, &all, cancel)?.lines.into_iter().map(|line| line.text);
        for text in texts {
            let own: Vec<String> = masked.by_ref().take(text.split('\n').count()).collect();
            self.view.masks.release(&own.join("\n")).as_str().clone_into(text);
        }
        Ok(())
    }
}

/// What a tool says of a banned place goes, even if the file has changed since: the rest of that line, the headline
/// above an arrow, and what is quoted below, up to the next place or empty line.
fn withhold_messages(originals: &[&str], masked: &mut [MaskedLine], is_banned: impl Fn(&Location) -> bool) {
    let mut quotes_beyond = None;
    for (index, line) in originals.iter().enumerate() {
        let (indent, content) = (lines::leading_space(line).len(), line.trim_start());
        let leading = || LEADING_NAME.captures(line)?.get(1).map(|name| Location::of(name.as_str(), 0, name.end()));
        let named = leading().filter(&is_banned);
        let Some(location) = Location::in_line(line).filter(|at| named.is_none() || is_banned(at)).or(named) else {
            quotes_beyond = quotes_beyond.filter(|_| !content.is_empty());
            if quotes_beyond.is_some_and(|outer| indent > outer || !content.starts_with(char::is_alphabetic)) {
                masked[index] = MaskedLine::removed();
            }
            continue;
        };
        quotes_beyond = None;
        if is_banned(&location) {
            let says_more = line[location.end..].contains(char::is_alphabetic);
            if says_more && masked[index].text.starts_with(&line[..location.end]) {
                masked[index].text = format!("{} {REMOVED}", &line[..location.end]);
            } else if says_more {
                masked[index] = MaskedLine::removed();
            }
            if content.starts_with("-->") && index > 0 {
                masked[index - 1] = MaskedLine::removed();
            }
            // Nothing is quoted under a frame that starts so.
            quotes_beyond = (!content.starts_with("at ")).then_some(indent);
        }
    }
}
