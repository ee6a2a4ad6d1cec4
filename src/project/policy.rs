//! The bans and locks of one settings file, which hold for all that lies below it.

use std::path::{Path, PathBuf};

use super::form::Written;
use super::{Ban, RelPath, SETTINGS_FILES, Settings};
use crate::error::{Error, Result};

/// Where the paths of a policy start, as seen from the project's root.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Standpoint {
    #[default]
    Root,
    /// With the path from there to the root.
    Above(RelPath),
    Below(RelPath),
}

impl Standpoint {
    /// A path of the project as it is spelled from here. `None` if it does not lie below here.
    pub fn sees(&self, path: &RelPath) -> Option<RelPath> {
        match self {
            Self::Root => Some(path.clone()),
            Self::Above(root) if path.is_root() => Some(root.clone()),
            Self::Above(root) => Some(root.join(path.as_str())),
            Self::Below(folder) => path.below(folder),
        }
    }

    pub fn folder(&self, root: &Path) -> PathBuf {
        match self {
            Self::Root => root.to_owned(),
            Self::Above(way_down) => {
                root.ancestors().nth(way_down.as_str().split('/').count()).unwrap_or(root).to_owned()
            }
            Self::Below(folder) => root.join(folder),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Policy {
    pub standpoint: Standpoint,
    pub bans: Vec<Ban>,
    pub locks: Vec<Ban>,
    pub checks: Vec<Written<String>>,
    pub protected_branches: Vec<String>,
}

impl Policy {
    /// `shown_folder` is how messages spell the way from the root to `folder`.
    fn in_folder(folder: &Path, shown_folder: &str, standpoint: Standpoint) -> Result<Option<Self>> {
        let Some(name) = settings_file_in(folder)? else { return Ok(None) };
        Ok(Some(Self::of(&Settings::load(&folder.join(name), &format!("{shown_folder}{name}"))?, standpoint)))
    }

    pub(super) fn of(settings: &Settings, standpoint: Standpoint) -> Self {
        let Settings { bans, locks, checks, protected_branches, .. } = settings.clone();
        Self { standpoint, bans, locks, checks, protected_branches }
    }

    /// Those of the folders above `root`, the nearest first.
    pub(super) fn above(root: &Path) -> Result<Vec<Self>> {
        let mut policies = Vec::new();
        for (height, folder) in root.ancestors().enumerate().skip(1) {
            let way_down = root.strip_prefix(folder).unwrap_or(root).iter();
            let way_down = way_down.fold(RelPath::default(), |path, name| path.join(&name.to_string_lossy()));
            policies.extend(Self::in_folder(folder, &"../".repeat(height), Standpoint::Above(way_down))?);
        }
        Ok(policies)
    }

    /// That of a folder inside the project, if it has a settings file.
    pub fn below(root: &Path, folder: &RelPath) -> Result<Option<Self>> {
        Self::in_folder(&root.join(folder), &format!("{folder}/"), Standpoint::Below(folder.clone()))
    }
}

/// The name of the folder's settings file, if it has one.
pub fn settings_file_in(folder: &Path) -> Result<Option<&'static str>> {
    match SETTINGS_FILES.map(|name| folder.join(name).symlink_metadata().is_ok()) {
        [true, true] => Err(Error::usage(format!("{} holds both inlane.yaml and inlane.yml", folder.display()))
            .cure("Put all the settings in one of them, and delete the other.")),
        present => Ok(present.iter().position(|&is_present| is_present).map(|at| SETTINGS_FILES[at])),
    }
}
