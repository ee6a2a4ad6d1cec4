//! Tells a model's reasoning from its answer, where the server sends both as one text.

use std::sync::LazyLock;

use regex::Regex;

use super::fences::split;
use crate::syntax::lines;

/// A tag about thinking in any brackets, or the start of a channel as gpt-oss and Gemma write it.
static OPENING: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^\s*(?i-u:(?u:[<\[◁])[\w:|]*think(?:ing)?\|?(?u:[>\]▷])|(?:<\|start\|>assistant)?<\|channel\|?>)")
        .expect("the pattern is fixed")
});
/// A server that drops the special tokens of gpt-oss leaves only the two words.
static CLOSING: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"[<\[◁](?i-u:\|?/[\w:]*think(?:ing)?\|?)[>\]▷]|assistantfinal|<\|channel\|>final(?:[^\n]*?<\|message\|>)|<channel\|>")
        .expect("the pattern is fixed")
});

/// Where the answer starts, if reasoning has ended. Some templates write the opening mark themselves.
fn end_of_thinking(reply: &str) -> Option<usize> {
    if OPENING.is_match(reply) {
        return CLOSING.find(reply).map(|mark| mark.end());
    }
    let is_no_code = |mark: &regex::Match| {
        let (before, rest) = (&reply[..mark.start()], &reply[mark.end()..lines::end(reply, mark.end())]);
        let is_opened_later = before.contains(&mark.as_str().replace('/', ""));
        (rest.trim().is_empty() || rest.trim_start().starts_with(['`', '{']))
            && !is_opened_later
            && !split(before).is_open
    };
    CLOSING.find(reply).filter(is_no_code).map(|mark| mark.end())
}

/// What follows the model's thinking. Think tags anywhere else are code.
pub fn after_thinking(reply: &str) -> &str {
    match end_of_thinking(reply) {
        Some(end) => &reply[end..],
        None if OPENING.is_match(reply) => "",
        None => reply,
    }
}

/// Whether it holds reasoning, and not only an empty pair of marks.
pub fn has_thought(reply: &str) -> bool {
    const LONGEST_MARKS: usize = 40;
    reply.len() - after_thinking(reply).len() > LONGEST_MARKS
}

/// Whether the code so far may be a draft that reasoning goes on to replace. Without an opening mark, reasoning looks
/// like any chatter, so that is so if words came first or the model `is_a_thinker`.
pub fn may_be_draft(reply: &str, is_a_thinker: bool) -> bool {
    let starts_with_words = || !reply.trim_start().starts_with(['`', '~']) && !split(reply).blocks.is_empty();
    end_of_thinking(reply).is_none() && (is_a_thinker || starts_with_words())
}

/// The lines of a reply that are not code.
pub fn prose(reply: &str) -> Vec<&str> {
    split(after_thinking(reply)).outside
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_answer_follows_every_kind_of_reasoning() {
        let (draft, answer) = ("Maybe\n```\ndraft\n```\nNo.", "```\nfinal\n```");
        for (open, close) in [
            ("<think>", "</think>\n"),
            ("", "\n</think>\n"),
            ("", "</think>"),
            ("[THINK]", "[/THINK]"),
            ("<seed:think>", "</seed:think>"),
            ("◁think▷", "◁/think▷"),
            ("", "assistantfinal"),
            ("<|channel>thought\n", "<channel|>"),
            ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
        ] {
            let (unfinished, whole) = (format!("{open}{draft}"), format!("{open}{draft}{close}{answer}"));
            assert_eq!(after_thinking(&whole).trim(), answer, "{whole}");
            assert!(may_be_draft(&unfinished, false) && !may_be_draft(&whole, true), "{whole}");
            assert_eq!(after_thinking(&unfinished).is_empty(), !open.is_empty());
        }
    }

    #[test]
    fn marks_in_code_are_code() {
        for reply in ["```\ns = '''\n</think>\n'''\n```", "    return text.split('</think>')[-1]\n```"] {
            assert_eq!(after_thinking(reply), reply);
            assert!(!may_be_draft(reply, false));
        }
    }
}
