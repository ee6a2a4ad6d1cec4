//! The shared context: the files a task lets the model read, cut to fit the window.

use serde::{Deserialize, Serialize};

use super::listed::section;
use super::{Released, Scope, Source, Withheld, rank};
use crate::error::{Error, Result};
use crate::project::RelPath;
use crate::syntax::indent::Piece;

/// How many files in a row may fail to fit before a sweep gives up on the rest.
const MOST_MISSES: usize = 30;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sent {
    pub path: String,
    /// `rules`, `whole`, `definitions`, `outline` or `target`.
    pub form: String,
    pub tokens: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Context {
    pub text: Released,
    pub sent: Vec<Sent>,
    pub withheld: Vec<Withheld>,
    /// How many swept files found no room, even as an outline.
    pub left_out: usize,
}

impl Context {
    fn add(&mut self, sections: &mut Vec<Released>, path: &RelPath, form: &str, section: Released) -> usize {
        let tokens = section.tokens() + 1;
        self.sent.push(Sent { path: path.to_string(), form: form.to_owned(), tokens });
        sections.push(section);
        tokens
    }
}

impl Scope<'_> {
    pub fn listed_tokens(&self) -> usize {
        self.listed.iter().map(|listed| listed.section.tokens() + 1).sum()
    }

    /// About what the sweeps would take in full, counted only up to `most`.
    pub fn swept_tokens(&self, most: usize) -> usize {
        let size = |path| self.gate.project.dir().metadata(path).map_or(0, |metadata| metadata.len() as usize);
        let mut sum = 0;
        for path in &self.swept {
            sum += size(path) * 2 / 5 + 30;
            if sum >= most {
                return most;
            }
        }
        sum
    }

    pub fn masked_tokens(&self) -> usize {
        self.gate.masks.count()
    }

    /// Fails when the listed files alone need more than `room` tokens.
    pub fn context(&self, room: usize, sweep_room: usize) -> Result<Context> {
        let needed = self.listed_tokens();
        if needed > room {
            return Err(
                self.too_large(&format!("the listed files need about {needed} tokens, and the window leaves {room}"))
            );
        }
        let mut context = Context { withheld: self.withheld.clone(), ..Context::default() };
        let mut sections = Vec::new();
        for listed in &self.listed {
            context.add(
                &mut sections,
                &listed.path,
                if listed.is_rule {
                    "rules"
                } else if listed.is_whole {
                    "whole"
                } else {
                    "definitions"
                },
                listed.section.clone(),
            );
        }
        self.add_swept(&mut context, &mut sections, sweep_room.min(room - needed));
        context.text = Released::join(&sections, "\n\n");
        let bans = self.gate.bans.patterns().map(|pattern| Withheld {
            path: pattern.to_owned(),
            definition: None,
            why: "banned".to_owned(),
        });
        context.withheld.splice(0..0, bans);
        let mut seen = std::collections::BTreeSet::new();
        context.withheld.retain(|withheld| seen.insert((withheld.path.clone(), withheld.definition.clone())));
        Ok(context)
    }

    pub fn too_large(&self, cause: &str) -> Error {
        let largest = self.listed.iter().max_by_key(|listed| listed.section.tokens());
        let which = largest.map_or(String::new(), |listed| {
            let role = if listed.is_rule { " under `rules`" } else { "" };
            format!("; the largest is {}{role}, at about {}", listed.path, listed.section.tokens())
        });
        let remedy = match largest {
            Some(listed) if listed.is_rule => "Shorten it",
            _ => "List less, name single definitions with `func`",
        };
        Error::usage(format!("{cause}{which}"))
            .cure(format!("{remedy}, or use a larger window (--max-window) or model."))
    }

    fn add_swept(&self, context: &mut Context, sections: &mut Vec<Released>, mut room: usize) {
        if self.swept.is_empty() {
            return;
        }
        let mut misses = 0;
        for path in rank::to_read(self, &mut context.withheld) {
            let opened = if misses < MOST_MISSES { Some(self.gate.open_swept(path)) } else { None };
            let source = match opened {
                Some(Ok(source)) if source.code.text.trim().is_empty() => continue,
                Some(Err(why)) => {
                    context.withheld.push(Withheld::file(path, why));
                    continue;
                }
                other => other.and_then(Result::ok),
            };
            match source.as_ref().and_then(|source| fitting(source, room)) {
                Some((form, section)) => {
                    room -= context.add(sections, path, form, section);
                    context.withheld.extend(source.iter().flat_map(Source::withheld));
                    misses = 0;
                }
                None => {
                    context.withheld.push(Withheld::file(path, "no room in the window"));
                    context.left_out += 1;
                    misses += 1;
                }
            }
        }
    }
}

/// The file in full, or else its outline, if that takes fewer than `room` tokens.
fn fitting(source: &Source, room: usize) -> Option<(&'static str, Released)> {
    let whole = (source.code.text.len() / 4 < room).then(|| source.show(&Piece::whole(&source.code)));
    let whole = whole.map(|text| ("whole", section("For reference, {}:\n{}", source, &text)));
    let fits = |(_, section): &(&str, Released)| section.tokens() < room;
    whole.filter(fits).or_else(|| {
        let outline = Some(source.whole_outline()).filter(|outline| !outline.is_empty())?;
        Some(("outline", section("For reference, an outline of {}:\n{}", source, &outline))).filter(fits)
    })
}
