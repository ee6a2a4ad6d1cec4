//! Reads a streamed reply and tells how it ended, for either protocol.

use std::time::{Duration, Instant};

use reqwest::Method;
use serde_json::Value;

use super::Request;
use crate::error::{Error, Result};
use crate::limits;
use crate::wire::{Http, Line, Reply, error_text};

/// A server is silent while it loads and reads. It gets two stall timeouts, and one more for this many tokens.
const TOKENS_PER_TIMEOUT: u32 = 500;
/// Ollama ends a reply without a word at the 32nd equal token in a row.
const ABORTED_AT_REPEATS: usize = 24;
/// Fewer tokens are timed mostly by what any request costs.
const LEAST_TOKENS_TIMED: f64 = 256.0;
const LOOP_REPEATS: usize = 12;
/// Code may repeat a row many times, but no answer repeats a block and the same words around it.
const LOOP_REPEATS_OF_A_BLOCK: usize = 3;
const LOOP_BYTES: usize = 600;
const LONGEST_PERIOD: usize = 4000;

pub struct Protocol {
    pub endpoint: &'static str,
    pub body: fn(&Request) -> Value,
    /// A JSON pointer to the reply's text in a line of the stream.
    pub text_at: &'static str,
    pub chunk: fn(&Value) -> Chunk,
}

pub struct Chunk {
    pub thought: String,
    pub model: Option<String>,
    pub end: Option<End>,
    /// Tokens read and written.
    pub counts: Option<(usize, usize)>,
    pub cached: Option<usize>,
    /// The tokens of the prompt that the server has worked through, and the seconds that took.
    pub reading: Option<(f64, f64)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Finished,
    /// The caller had what it needed.
    Stopped,
    Length,
    Loop,
    /// The server refused the prompt as larger than the window.
    PromptTooLong,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    Continue,
    Stop,
}

pub struct Progress<'a> {
    pub text: &'a str,
    pub tokens: usize,
    /// Since the first token.
    pub elapsed: Duration,
}

#[derive(Clone, Debug)]
pub struct Completion {
    pub reply: Reply,
    /// The reasoning that the server kept apart.
    pub thought: String,
    pub end: End,
    pub answered_by: Option<String>,
    pub tokens_read: usize,
    pub tokens_cached: Option<usize>,
    pub tokens_written: usize,
    pub tokens_estimated: bool,
    /// In tokens a second, where the server has timed enough of them.
    pub reading_speed: Option<usize>,
}

pub fn complete(
    http: &Http,
    protocol: &Protocol,
    request: &Request,
    stall: Duration,
    watch: &mut dyn FnMut(&Progress) -> Flow,
) -> Result<Completion> {
    let mut reader = Reader {
        completion: Completion {
            reply: Reply::default(),
            thought: String::new(),
            end: End::Finished,
            answered_by: None,
            tokens_read: request.prompt.tokens(),
            tokens_cached: None,
            tokens_written: 0,
            tokens_estimated: true,
            reading_speed: None,
        },
        request,
        first_token: None,
        may_echo: request.prompt.begun.as_ref().map(|begun| begun.as_str()),
    };
    let end = reader.read(http, protocol, stall, watch);
    http.settle();
    Ok(Completion { end: end?, ..reader.completion })
}

struct Reader<'a> {
    request: &'a Request<'a>,
    completion: Completion,
    first_token: Option<Instant>,
    /// The begun reply, until it is known whether the server sends any of it back.
    may_echo: Option<&'a str>,
}

impl Reader<'_> {
    fn read(
        &mut self,
        http: &Http,
        protocol: &Protocol,
        stall: Duration,
        watch: &mut dyn FnMut(&Progress) -> Flow,
    ) -> Result<End> {
        let reading_time = stall * 2 + stall * self.completion.tokens_read as u32 / TOKENS_PER_TIMEOUT;
        let mut answer =
            http.send(Method::POST, protocol.endpoint, Some(&(protocol.body)(self.request)), reading_time)?;
        if answer.status != 200 {
            let (status, body) = (answer.status, answer.body()?);
            return end_in(&body).ok_or_else(|| http.refusal(status, &body));
        }
        let mut end = None;
        while let Some(line) = answer.line(if self.first_token.is_some() { stall } else { reading_time })? {
            if let Some(said) = error_text(line.json()) {
                return end_in(&said).ok_or_else(|| broke_off(&crate::words::headline(&said, 300)));
            }
            let chunk = (protocol.chunk)(line.json());
            end = end.or(chunk.end);
            let grew = self.take(chunk, &line, protocol);
            self.drop_echo(end.is_some());
            if end.is_some() && !self.completion.tokens_estimated {
                break;
            }
            if grew
                && end.is_none()
                && let Some(early) = self.early_end(watch)
            {
                return Ok(early);
            }
        }
        let text = self.completion.reply.text();
        let was_aborted = text.len() - text.trim_end().len() >= ABORTED_AT_REPEATS
            || repeating_tail(text, ABORTED_AT_REPEATS, 0).is_some();
        end.or(was_aborted.then_some(End::Loop)).ok_or_else(|| broke_off("the stream ended before the reply did"))
    }

    /// Some servers repeat a begun reply. Others trim it, so that the model writes the white space at its end again.
    fn drop_echo(&mut self, has_ended: bool) {
        let Some(begun) = self.may_echo else { return };
        let (text, words) = (self.completion.reply.text(), begun.trim());
        let space = &begun[begun.trim_end().len()..];
        let goes_on_alike = |rest: &&str| rest.starts_with(space) || space.starts_with(rest);
        let rest = text.trim_start().strip_prefix(words).filter(goes_on_alike).unwrap_or(text);
        if has_ended || !(words.starts_with(text.trim_start()) || space.starts_with(rest)) {
            self.completion.reply.drop_start(text.len() - rest.strip_prefix(space).unwrap_or(rest).len());
            self.may_echo = None;
        }
    }

    /// Whether the chunk held a token.
    fn take(&mut self, chunk: Chunk, line: &Line, protocol: &Protocol) -> bool {
        let completion = &mut self.completion;
        let has_token = completion.reply.receive(line, protocol.text_at) || !chunk.thought.is_empty();
        completion.thought += &chunk.thought;
        if has_token {
            self.first_token.get_or_insert_with(Instant::now);
            completion.tokens_written += 1;
        }
        if let Some((tokens @ LEAST_TOKENS_TIMED.., seconds)) = chunk.reading
            && seconds > 0.0
        {
            completion.reading_speed = Some((tokens / seconds) as usize);
        }
        completion.tokens_cached = chunk.cached.or(completion.tokens_cached);
        completion.answered_by = completion.answered_by.take().or(chunk.model);
        if let Some((read, written)) = chunk.counts {
            (completion.tokens_read, completion.tokens_written, completion.tokens_estimated) = (read, written, false);
        }
        has_token
    }

    fn early_end(&self, watch: &mut dyn FnMut(&Progress) -> Flow) -> Option<End> {
        let (text, tokens) = (self.completion.reply.text(), self.completion.tokens_written);
        // A table of zeros that the model was shown is no loop.
        let is_copied = |tail: &str| {
            let prompt = self.request.prompt;
            prompt.earlier.iter().map(|(said, _)| said).chain([&prompt.question]).any(|it| it.as_str().contains(tail))
        };
        let elapsed = self.first_token.map_or(Duration::ZERO, |first| first.elapsed());
        if text.len() + self.completion.thought.len() > limits::REPLY_BYTES || tokens > self.request.reply_cap * 4 {
            Some(End::Length)
        } else if tokens % 16 == 0
            && [text, &self.completion.thought].into_iter().filter_map(looping_tail).any(|tail| !is_copied(tail))
        {
            Some(End::Loop)
        } else {
            let text = if self.may_echo.is_some() { "" } else { text };
            (watch(&Progress { text, tokens, elapsed }) == Flow::Stop).then_some(End::Stopped)
        }
    }
}

fn broke_off(cause: &str) -> Error {
    Error::server(format!("the server failed in mid-reply: {cause}"))
        .cure("Its log may say why; memory is the usual cause.")
}

/// The errors that are about the request or the reply, and leave the server well.
fn end_in(error: &str) -> Option<End> {
    let said = error.to_lowercase().replace('_', " ");
    // Ollama, llama-server, vLLM and LM Studio each word it differently.
    let is_too_long = ["length", "size", "window"].iter().any(|measure| said.contains(&format!("context {measure}")));
    is_too_long.then_some(End::PromptTooLong).or(said.contains("token repeat limit").then_some(End::Loop))
}

fn looping_tail(text: &str) -> Option<&str> {
    let holds_blocks = |tail: &&str| tail.matches("```").count() >= 2 * LOOP_REPEATS_OF_A_BLOCK - 1;
    repeating_tail(text, LOOP_REPEATS, LOOP_BYTES)
        .or_else(|| repeating_tail(text, LOOP_REPEATS_OF_A_BLOCK, LOOP_BYTES).filter(holds_blocks))
}

/// The end of `text`, if it is one piece at least `repeats` times over and `bytes` long.
fn repeating_tail(text: &str, repeats: usize, bytes: usize) -> Option<&str> {
    let all = text.as_bytes();
    (1..=LONGEST_PERIOD).find_map(|period| {
        let start = all.len().checked_sub((period * repeats).max(bytes))?;
        (all[start..all.len() - period] == all[start + period..]).then(|| &text[text.ceil_char_boundary(start)..])
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_with_the_same_words_around_it_is_a_loop_sooner_than_a_row_of_code() {
        let words = (0..90).map(|n| format!("word{n} ")).collect::<String>();
        let round = format!("{words}\n```python\nreturn 1\n```\n");
        assert!(looping_tail(&round.repeat(2)).is_none());
        assert!(looping_tail(&round.repeat(3)).is_some());
        assert!(looping_tail(&format!("```\n{}", words.repeat(11))).is_none());
        assert!(looping_tail(&words.repeat(12)).is_some());
    }
}
