//! A project's root, and reading from it.

use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cap_std::fs::Dir;

use super::profile::Profile;
use super::{Policy, RelPath, SETTINGS_FILES, Settings, Standpoint, Text, settings_file_in};
use crate::error::{Doing, Error, Problem, Result};
use crate::limits;

/// This much of a file tells whether it is text.
const OPENING: usize = 1 << 14;

#[derive(Clone)]
pub struct Project {
    pub(super) root: PathBuf,
    /// Where the command was started, which is where paths on its command line begin.
    start: PathBuf,
    dir: Arc<Dir>,
    pub settings: Settings,
    settings_file: Option<&'static str>,
    /// Of the root's settings file and those above it.
    pub policies: Vec<Policy>,
}

fn unusable(folder: &Path, cause: &std::io::Error) -> Error {
    Error::usage(format!("cannot open the folder {}: {cause}", folder.display()))
}

impl Project {
    /// The root is the nearest folder upward with an `inlane.yaml`, else `start`.
    pub fn open(start: &Path) -> Result<Self> {
        let start = dunce::canonicalize(start).map_err(|cause| unusable(start, &cause))?;
        let is_marked = |folder: &&Path| SETTINGS_FILES.iter().any(|name| folder.join(name).symlink_metadata().is_ok());
        Self::at(start.ancestors().find(is_marked).unwrap_or(&start).to_owned(), start)
    }

    /// With `folder` as its root, though that may have no settings file yet.
    pub fn rooted_at(folder: &Path) -> Result<Self> {
        let folder = dunce::canonicalize(folder).map_err(|cause| unusable(folder, &cause))?;
        Self::at(folder.clone(), folder)
    }

    fn at(root: PathBuf, start: PathBuf) -> Result<Self> {
        let dir =
            Dir::open_ambient_dir(&root, cap_std::ambient_authority()).map_err(|cause| unusable(&root, &cause))?;
        let settings_file = settings_file_in(&root)?;
        let settings =
            settings_file.map(|name| Settings::load(&root.join(name), name)).transpose()?.unwrap_or_default();
        let own = Policy::of(&settings, Standpoint::Root);
        let policies = [vec![own], Policy::above(&root)?].concat();
        Ok(Self { root, start, dir: Arc::new(dir), settings, settings_file, policies })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn start(&self) -> &Path {
        &self.start
    }

    pub fn dir(&self) -> &Dir {
        &self.dir
    }

    pub fn absolute(&self, path: &RelPath) -> PathBuf {
        // A `.` on the end would keep patterns that start at the root from matching what lies under it.
        if path.is_root() { self.root.clone() } else { self.root.join(path) }
    }

    /// The name of the root's settings file, if it has one.
    pub fn settings_file(&self) -> Option<&'static str> {
        self.settings_file
    }

    /// The profile named in the settings, or else every profile whose marks are here.
    pub fn profiles(&self) -> Result<Vec<Profile>> {
        match &self.settings.profile {
            Some(name) => Ok(vec![Profile::named(&name.value).map_err(|problem| problem.at(&name.place))?]),
            None => Profile::detect(&self.root),
        }
    }

    /// Reads a path as a task spells it.
    pub fn relative(&self, written: &str) -> Result<RelPath, Problem> {
        let written = written.trim().replace('\\', "/");
        let inside = match Path::new(&written) {
            path if path.is_absolute() => self.within_root(path),
            _ => RelPath::parse(&written),
        };
        inside.ok_or_else(|| self.outside(&written))
    }

    /// `path` from the root on, where the root itself may be spelled through a link.
    pub fn within_root(&self, path: &Path) -> Option<RelPath> {
        let is_root =
            |folder: &&Path| *folder == self.root || dunce::canonicalize(folder).is_ok_and(|f| f == self.root);
        let root = path.ancestors().filter(is_root).last()?;
        RelPath::from_native(path.strip_prefix(root).ok()?)
    }

    /// `text` with the paths in it shortened to start at the root.
    pub fn without_root(&self, text: &str) -> String {
        let root = format!("{}{}", self.root.display(), std::path::MAIN_SEPARATOR);
        // Searching is much quicker than replacing, and whole banned folders pass through here.
        match memchr::memmem::find(text.as_bytes(), root.as_bytes()) {
            Some(_) => text.replace(&root, ""),
            None => text.to_owned(),
        }
    }

    /// Where `path` leads once every link is followed. It need not exist.
    pub fn real(&self, path: &RelPath) -> Result<RelPath, Problem> {
        const MOST_LINKS: usize = 40;
        let (mut existing, mut missing) = (self.absolute(path), Vec::new());
        let mut links = 0;
        let found = loop {
            if let Ok(found) = dunce::canonicalize(&existing) {
                break found;
            }
            match (existing.read_link(), existing.file_name().map(ToOwned::to_owned)) {
                (Ok(target), _) if links < MOST_LINKS => {
                    links += 1;
                    existing.set_file_name(target);
                }
                (Err(_), Some(name)) => {
                    missing.push(name);
                    existing.pop();
                }
                _ => return Err(Problem::new(format!("the link {path} leads nowhere")).cure("Mend or remove it.")),
            }
        };
        let full = missing.iter().rev().fold(found, |full, name| full.join(name));
        full.strip_prefix(&self.root).ok().and_then(RelPath::from_native).ok_or_else(|| self.outside(path.as_str()))
    }

    fn outside(&self, path: &str) -> Problem {
        Problem::new(format!("{path} is outside the project, {}", self.root.display()))
            .cure("Name a path inside it, or put an inlane.yaml in a folder that holds both.")
    }

    /// The bytes of a regular file, or `None` when there is no such file.
    pub fn read(&self, path: &RelPath) -> Result<Option<Vec<u8>>> {
        let metadata = match self.dir.metadata(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            other => other.doing(format_args!("read {path}"))?,
        };
        if !metadata.is_file() {
            return Err(Error::usage(format!("{path} is not a regular file")).cure("Name a text file."));
        }
        if metadata.len() > limits::SOURCE_BYTES as u64 {
            let cause = format!("{path} is larger than the limit of {} MiB", limits::SOURCE_BYTES >> 20);
            return Err(Error::usage(cause).cure("Split it, or leave it out of the task."));
        }
        self.dir.read(path).map(Some).doing(format_args!("read {path}"))
    }

    pub fn read_text(&self, path: &RelPath) -> Result<Option<Text>, Problem> {
        let bytes = self.read(path).map_err(|mut error| error.problems.remove(0))?;
        bytes.map(|bytes| Text::decode(bytes, self.settings.encoding, path)).transpose()
    }

    /// The first bytes of a file as text, for searching. `None` for a binary or unreadable file.
    pub fn skim(&self, path: &RelPath, most: usize) -> Option<String> {
        let (mut bytes, file) = (Vec::with_capacity(OPENING), self.dir.open(path).ok()?);
        (&file).take(most.min(OPENING) as u64).read_to_end(&mut bytes).ok()?;
        // Even UTF-16 has no three zeros in a row, and nearly every binary file soon has.
        if bytes.contains(&0) && bytes.windows(3).any(|three| three == [0; 3]) {
            return None;
        } else if bytes.len() == OPENING {
            file.take((most - OPENING) as u64).read_to_end(&mut bytes).ok()?;
        }
        let (text, _, _) = self.settings.encoding.unwrap_or(encoding_rs::UTF_8).decode(&bytes);
        (!text.contains('\0')).then(|| text.into_owned())
    }

    pub fn has_hard_links(&self, path: &RelPath) -> bool {
        self.dir
            .metadata(path)
            .is_ok_and(|metadata| metadata.is_file() && cap_fs_ext::MetadataExt::nlink(&metadata) > 1)
    }

    pub fn is_same_file(&self, a: &RelPath, b: &RelPath) -> bool {
        same_file::is_same_file(self.absolute(a), self.absolute(b)).unwrap_or(false)
    }
}
