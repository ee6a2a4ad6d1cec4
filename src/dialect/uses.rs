//! Asks which occurrences of a name mean the definition that is being renamed. Models of any size get these lists.

use crate::model::Prompt;
use crate::scope::{Refactored, Released, WorkingCopy, fill};
use crate::syntax::{Span, lines};
use crate::words;

const ROLE: &str = "You are a careful programmer. You answer questions on a rename, in JSON.";
/// A definition of up to this many lines is shown whole. Of a longer one, its first line and those around the use.
const MOST_LINES: usize = 30;
const LINES_BEFORE: usize = 8;
const LINES_AFTER: usize = 2;
const LONGEST_LINE: usize = 200;

/// One occurrence, as it is put to the model.
pub struct Use {
    choice: Released,
    line: Released,
    code: Released,
}

impl Use {
    /// `None` where the grant does not let it be seen.
    pub fn new(copy: &WorkingCopy, span: &Span, number: usize) -> Option<Self> {
        let (code, text) = (copy.code(), &copy.code().text);
        let holder = code.definition_at(span.start).filter(|_| code.is_program());
        let limits = holder.map_or(0..text.len(), |id| code.definitions[id].span.clone());
        let near = text.floor_char_boundary(span.start.saturating_sub(LONGEST_LINE / 2))
            ..text.floor_char_boundary(span.end + LONGEST_LINE / 2);
        let own = lines::start(text, span.start).max(near.start).max(limits.start)
            ..lines::end(text, span.end).min(near.end).min(limits.end.max(span.end));
        let line = copy.show_briefly(&lines::trimmed(text, own.clone()), usize::MAX)?;
        let name = code.slice(span);
        let alike: Vec<usize> = words::occurrences(code.slice(&own), name).map(|at| own.start + at).collect();
        let line = match alike.iter().position(|&at| at == span.start).filter(|_| alike.len() > 1) {
            Some(at) => fill("occurrence {} in `{}`", &[&Released::number(at + 1), &line]),
            None => fill("`{}`", &[&line]),
        };
        let name = holder.map(|id| copy.source().name(id)).unwrap_or_default();
        let choice =
            fill("{}. {}", &[&Released::number(number), &Released::join([&name, &copy.source().label()], " in ")]);
        Some(Self { choice, line, code: copy.source().fenced(&surroundings(copy, span, limits, holder.is_some())) })
    }

    pub fn tokens(&self) -> usize {
        self.code.tokens() + self.line.tokens() + 3 * self.choice.tokens()
    }
}

fn surroundings(copy: &WorkingCopy, span: &Span, limits: Span, is_definition: bool) -> Released {
    let text = &copy.code().text;
    let is_short =
        |part: &Span| part.len() < MOST_LINES * LONGEST_LINE && text[part.clone()].lines().count() <= MOST_LINES;
    let step_back = |at: usize, _| lines::start(text, text.floor_char_boundary(at.saturating_sub(1)));
    let start = (0..LINES_BEFORE).fold(lines::start(text, span.start), step_back).max(limits.start);
    let end = (0..LINES_AFTER)
        .fold(lines::end(text, span.end), |at, _| lines::end(text, lines::next(text, at)))
        .min(limits.end);
    let show = |part: Span| {
        copy.show_excerpt(&lines::trimmed(text, part.clone())).filter(|_| is_short(&part)).unwrap_or_default()
    };
    if is_short(&limits) {
        return show(limits);
    }
    let header = copy
        .code()
        .definition_at(span.start)
        .filter(|_| is_definition && start > limits.start)
        .map(|id| copy.source().signature(id));
    Released::join([&header.unwrap_or_default(), &show(start..end.max(start))], "\n...\n")
}

fn introduction(refactored: &Refactored) -> Released {
    Released::join([&fill("{} is being renamed:", &[&refactored.title]), &refactored.definition], "\n")
}

/// The first choice is "none", and the rest follow `uses`.
pub fn which_mean_it(refactored: &Refactored, uses: &[Use]) -> Prompt {
    let mut sections = Vec::new();
    for (at, it) in uses.iter().enumerate() {
        let is_new = at == 0 || uses[at - 1].code != it.code;
        sections.push(Released::join(
            [&fill("{}: {}", &[&it.choice, &it.line])].into_iter().chain(is_new.then_some(&it.code)),
            "\n",
        ));
    }
    let question = Released::fill(
        "These places have its name too, and may mean it or something else:\n\n{}\n\nWhich of them must get the new name, for \
         the program to work as before? Answer as {\"answer\": [\"...\"]}, with the words before each colon, or with \"none\".",
        &[&Released::join(&sections, "\n\n")],
    );
    let choices = std::iter::once(Released::fixed("none")).chain(uses.iter().map(|it| it.choice.clone())).collect();
    Prompt {
        system: Released::fixed(ROLE),
        shared: introduction(refactored),
        question,
        choices,
        most_choices: uses.len().max(2),
        ..Prompt::default()
    }
}

/// The first choice lets the rename stand.
pub fn is_relied_on(refactored: &Refactored, doubt: &'static str) -> Prompt {
    let question = Released::fill(
        "Mind that {}. What outside the project's own code relies on the old name? Answer as {\"answer\": \"nothing\"} or \
         {\"answer\": \"a library, a tool or stored data\"}.",
        &[&Released::fixed(doubt)],
    );
    let choices = ["nothing", "a library, a tool or stored data"].map(Released::fixed).into();
    Prompt {
        system: Released::fixed(ROLE),
        shared: introduction(refactored),
        question,
        choices,
        most_choices: 1,
        ..Prompt::default()
    }
}
