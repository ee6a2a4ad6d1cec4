//! Remembers which text a name that counts, such as `line 6` or `span#2`, has stood for.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::form::Written;
use super::{Project, RelPath, STATE_FOLDER};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pin {
    /// The whole file, as it was last seen.
    pub text: String,
    /// The name that the pinned part had in it.
    pub name: String,
}

/// Where in `.inlane` the pin for a name in a file lies.
pub fn location(path: &RelPath, written: &Written<String>) -> String {
    let digest = Sha256::digest([written.place.file.as_str(), path.as_str(), &written.value].join("\n"));
    format!("pins/{}.json", digest[..16].iter().map(|byte| format!("{byte:02x}")).collect::<String>())
}

impl Pin {
    pub fn load(project: &Project, location: &str) -> Option<Self> {
        serde_json::from_slice(&project.dir().read(format!("{STATE_FOLDER}/{location}")).ok()?).ok()
    }
}
