//! The messages so far, and so what the model has seen.

use std::collections::HashSet;

use super::wording::{INSTRUCTIONS, READY};
use crate::model::Prompt;
use crate::scope::Released;

#[derive(Clone)]
pub struct Transcript {
    system: Released,
    turns: Vec<(Released, Released)>,
    /// Without their indentation.
    lines: HashSet<String>,
}

impl Transcript {
    /// The context has a message of its own, since some models' caches resume only where a message starts. Some chat
    /// templates demand a reply between two messages. A model that `thinks` keeps its own system message, without
    /// which SmolLM3, Magistral and Granite do not reason.
    pub fn new(context: &Released, thinks: bool) -> Self {
        let (instructions, nothing) = (Released::fixed(INSTRUCTIONS), Released::default());
        let (system, first) = if thinks { (nothing, instructions) } else { (instructions, nothing) };
        let mut transcript = Self { system, turns: Vec::new(), lines: HashSet::new() };
        let first = Released::join([&first, context], "\n\n");
        if !first.is_empty() {
            transcript.push(first, Released::fixed(READY));
        }
        transcript
    }

    /// From what `messages` gave. `None` if that was with other instructions.
    pub fn resumed(messages: Vec<Released>, thinks: bool) -> Option<Self> {
        let (mut transcript, mut messages) = (Self::new(&Released::default(), thinks), messages.into_iter());
        transcript.turns.clear();
        if messages.next()? != transcript.system {
            return None;
        }
        while let Some((said, reply)) = messages.next().zip(messages.next()) {
            transcript.push(said, reply);
        }
        Some(transcript)
    }

    pub fn messages(&self) -> Vec<String> {
        let turns = self.turns.iter().flat_map(|(said, reply)| [said, reply]);
        std::iter::once(&self.system).chain(turns).map(|text| text.as_str().to_owned()).collect()
    }

    pub fn push(&mut self, said: Released, reply: Released) {
        self.count_as_seen(&said);
        self.turns.push((said, reply));
    }

    /// For text that the next message holds, or a reply that has landed.
    pub fn count_as_seen(&mut self, text: &Released) {
        self.lines.extend(text.as_str().lines().map(|line| line.trim().to_owned()));
    }

    pub fn has_seen(&self, text: &Released) -> bool {
        text.as_str().lines().map(str::trim).all(|line| line.is_empty() || self.lines.contains(line))
    }

    /// `None` unless a message has held it.
    pub fn quote(&self, text: &str) -> Option<Released> {
        self.turns.iter().flat_map(|(said, reply)| [said, reply]).find_map(|message| message.part(text))
    }

    pub fn prompt(&self, question: Released) -> Prompt {
        Prompt { system: self.system.clone(), earlier: self.turns.clone(), question, ..Prompt::default() }
    }
}
