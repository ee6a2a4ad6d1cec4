//! What only a model's replies can tell. It is kept beside the user's config, so that it is learned once.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::project::user::config_folder;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Habits {
    /// Its chat template closes a reply that was begun for it, so that it writes nothing.
    pub ends_begun_replies: bool,
    /// It reasons before it answers, even when told not to.
    pub thinks_unasked: bool,
    /// How many tokens of a prompt it reads in a second, as the server has timed it.
    pub reading_speed: Option<usize>,
}

fn file() -> Option<PathBuf> {
    config_folder().map(|folder| folder.join("model-habits.json"))
}

fn all() -> BTreeMap<String, Habits> {
    file().and_then(|file| serde_json::from_slice(&fs::read(file).ok()?).ok()).unwrap_or_default()
}

impl Habits {
    pub(super) fn recall(key: &str) -> Self {
        all().remove(key).unwrap_or_default()
    }

    /// Best effort: what is not kept is learned again.
    pub(super) fn keep(self, key: String) {
        let mut all = all();
        all.insert(key, self);
        if let (Some(folder), Some(file), Ok(json)) = (config_folder(), file(), serde_json::to_vec_pretty(&all)) {
            _ = fs::create_dir_all(folder).and_then(|()| fs::write(file, json));
        }
    }
}
