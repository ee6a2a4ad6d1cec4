//! What is sent to a model. Every part of it is `Released`, so nothing else can be.

use serde_json::{Map, Value, json};

use super::Model;
use crate::scope::Released;

/// For the role markers that a chat template adds.
const TEMPLATE_TOKENS: usize = 16;

#[derive(Clone, Debug, Default)]
pub struct Prompt {
    /// Empty leaves the model its own.
    pub system: Released,
    /// The messages of a conversation so far, each with its reply.
    pub earlier: Vec<(Released, Released)>,
    /// The same in every request of a run, and first, so that the server's cache serves it.
    pub shared: Released,
    pub question: Released,
    /// The start of the reply. Only some chat templates continue it; the rest answer afresh.
    pub begun: Option<Released>,
    /// Makes the reply a JSON list of these.
    pub choices: Vec<Released>,
    pub most_choices: usize,
}

pub struct Request<'a> {
    pub model: &'a Model,
    pub prompt: &'a Prompt,
    pub window: usize,
    pub reply_cap: usize,
    pub temperature: f64,
    /// `None` leaves it to the server.
    pub seed: Option<u32>,
    /// Asks for reasoning before the answer.
    pub thinks: bool,
    /// The part of `reply_cap` that reasoning may take.
    pub thought_cap: usize,
}

impl Request<'_> {
    /// Both protocols have these names.
    pub(super) fn sampling(&self) -> Map<String, Value> {
        // An edit is mostly a copy, which penalties punish. A server may have been started with some.
        let always = [
            ("temperature", self.temperature),
            ("repeat_penalty", 1.0),
            ("presence_penalty", 0.0),
            ("frequency_penalty", 0.0),
        ];
        let mut all = Vec::from(always.map(|(name, value)| (name, json!(value))));
        all.extend(self.model.will_think(self.thinks).then(|| ("top_p", json!(0.95))));
        all.extend(self.seed.map(|seed| ("seed", json!(seed))));
        all.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
    }

    /// For a model whose thinking has levels and cannot be turned off.
    pub(super) fn effort(&self) -> &'static str {
        if self.thinks { "medium" } else { "low" }
    }
}

impl Prompt {
    /// A begun reply skips the reasoning. A system message replaces the model's own, without which SmolLM3, Magistral
    /// and Granite do not reason.
    pub fn for_reasoning(self) -> Self {
        let question = Released::join([&self.system, &self.question], "\n\n");
        Self { system: Released::default(), question, begun: None, ..self }
    }

    pub fn user_text(&self) -> Released {
        Released::join([&self.shared, &self.question], "\n\n")
    }

    pub fn tokens(&self) -> usize {
        let parts = [&self.system, &self.shared, &self.question].into_iter().chain(&self.begun);
        let earlier = self.earlier.iter().map(|(said, reply)| TEMPLATE_TOKENS + said.tokens() + reply.tokens());
        TEMPLATE_TOKENS + parts.map(Released::tokens).chain(earlier).sum::<usize>()
    }

    pub(super) fn messages(&self) -> Value {
        let (question, mut messages) = (self.user_text(), Vec::new());
        messages.extend((!self.system.is_empty()).then_some(("system", &self.system)));
        messages.extend(self.earlier.iter().flat_map(|(said, reply)| [("user", said), ("assistant", reply)]));
        messages.push(("user", &question));
        messages.extend(self.begun.iter().map(|begun| ("assistant", begun)));
        messages.iter().map(|(role, text)| json!({"role": role, "content": text.as_str()})).collect()
    }

    pub(super) fn schema(&self) -> Option<Value> {
        let choices: Vec<&str> = self.choices.iter().map(Released::as_str).collect();
        let one = json!({"type": "string", "enum": choices});
        let answer = match self.most_choices {
            0 | 1 => one,
            most => json!({"type": "array", "items": one, "minItems": 1, "maxItems": most}),
        };
        (!choices.is_empty())
            .then(|| json!({"type": "object", "properties": {"answer": answer}, "required": ["answer"]}))
    }

    /// The positions of the choices that `reply` makes, in its order and with any repeats.
    /// A server may ignore the schema, so quoted text is enough.
    pub fn chosen(&self, reply: &str) -> Vec<usize> {
        let mut rest = reply.rsplit_once("\"answer\"").map_or(reply, |(_, answer)| answer);
        let mut chosen = Vec::new();
        while let Some(start) = rest.find('"') {
            let mut strings = serde_json::Deserializer::from_str(&rest[start..]).into_iter::<String>();
            let said = strings.next().and_then(Result::ok);
            chosen.extend(self.choices.iter().position(|choice| Some(choice.as_str()) == said.as_deref()));
            rest = &rest[start + strings.byte_offset().max(1)..];
        }
        chosen
    }
}
