//! The messages of the last few runs, kept so that `again` can go on from them.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{State, disk};

const FOLDER: &str = "conversations";
const MOST_KEPT: usize = 20;

#[derive(Serialize, Deserialize)]
pub struct KeptConversation {
    /// Of what the run could see.
    pub fingerprint: String,
    /// What inlane said and what the model replied, by turns.
    pub messages: Vec<String>,
}

fn path(run: u64) -> String {
    format!("{FOLDER}/{run}.json")
}

/// These are a cache: without one, `again` starts a conversation of its own.
impl State {
    pub fn keep_conversation(&self, run: u64, conversation: &KeptConversation) {
        _ = self.write_json(&path(run), conversation);
        for old in self.numbers(FOLDER, ".json").unwrap_or_default().into_iter().rev().skip(MOST_KEPT) {
            _ = disk::remove_file(&self.dir(), Path::new(&path(old)));
        }
    }

    pub fn conversation(&self, run: u64) -> Option<KeptConversation> {
        self.read_json(&path(run)).ok()?
    }
}
