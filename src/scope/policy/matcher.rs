//! The files that one entry under `ban` or `lock` matches, whatever name or link they are reached by.

use super::pattern::{Patterns, literal};
use crate::error::Problem;
use crate::project::form::Written;
use crate::project::{Project, RelPath, Standpoint, Walked};

pub struct Matcher {
    pub written: String,
    /// The entry as messages give it.
    pub label: String,
    standpoint: Standpoint,
    from_standpoint: Patterns,
    /// The path that it spells, and where links lead from there.
    from_root: Patterns,
}

impl Matcher {
    /// `files` are those that it may match, for the links among them.
    pub fn new(
        project: &Project,
        pattern: &Written<String>,
        standpoint: &Standpoint,
        files: &[Walked],
    ) -> Result<Self, Problem> {
        let written = &pattern.value;
        let slashed = written.replace('\\', "/");
        let from_top =
            |path: RelPath| if path.is_root() { "*".to_owned() } else { format!("/{}", literal(path.as_str())) };
        let mut lines = vec![slashed.trim_start_matches("./").to_owned(), literal(slashed.trim_start_matches("./"))];
        lines.extend(RelPath::parse(&slashed).into_iter().flat_map(|path| [format!("/{path}"), from_top(path)]));
        // Also the path it spells, in full or roundabout, and where that leads.
        let spelled = standpoint.folder(project.root()).join(&slashed);
        let mut resolved: Vec<String> = Vec::new();
        for path in dunce::canonicalize(&spelled).iter().chain([&spelled]).filter_map(|it| project.within_root(it)) {
            if *standpoint == Standpoint::Root {
                resolved.push(format!("/{path}"));
            }
            resolved.extend(project.real(&path).into_iter().chain([path]).map(from_top));
        }
        let invalid = |cause| Problem::new(format!("`{written}` is not a valid pattern: {cause}")).at(&pattern.place);
        let is_own = *standpoint == Standpoint::Root;
        let direct = Self {
            written: written.clone(),
            label: if is_own { format!("`{written}`") } else { format!("`{written}` in {}", pattern.place.file) },
            standpoint: standpoint.clone(),
            from_standpoint: Patterns::new(&lines).map_err(invalid)?,
            from_root: Patterns::new(&resolved).map_err(invalid)?,
        };
        let links = files.iter().filter(|file| file.is_link && direct.names(&file.path));
        resolved.extend(links.filter_map(|link| project.real(&link.path).ok()).map(from_top));
        Ok(Self { from_root: Patterns::new(&resolved).map_err(invalid)?, ..direct })
    }

    pub fn covers(&self, path: &RelPath) -> bool {
        self.from_root.cover(path) || self.standpoint.sees(path).is_some_and(|path| self.from_standpoint.cover(&path))
    }

    pub fn names(&self, path: &RelPath) -> bool {
        self.from_root.name(path) || self.standpoint.sees(path).is_some_and(|path| self.from_standpoint.name(&path))
    }
}
