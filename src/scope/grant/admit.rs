//! Compares a changed file with the original and lets through only what the grant allows.
//!
//! Nothing here knows how the change was made, so a fault in splicing cannot widen it.

use super::remainder::Remainder;
use super::working_copy::Grant;
use crate::index::covered;
use crate::project::RelPath;
use crate::project::form::Written;
use crate::scope::policy::moved_name;
use crate::scope::{Right, WorkingCopy};
use crate::syntax::{Code, DefinitionId, Name, Span, lines, notebook};

/// A change that the journal may commit.
#[derive(Clone, Debug)]
pub struct Admitted {
    path: RelPath,
    before: Option<Vec<u8>>,
    /// `None` takes the file away.
    after: Option<Vec<u8>>,
}

impl Admitted {
    pub fn path(&self) -> &RelPath {
        &self.path
    }

    pub fn before(&self) -> Option<&[u8]> {
        self.before.as_deref()
    }

    pub fn after(&self) -> Option<&[u8]> {
        self.after.as_deref()
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Breach {
    OutsideGrant,
    Protected(String),
    Renumbers(String),
    NewDefinition(String),
    Imports,
    HiddenBreak,
    Exposes,
    Encoding(&'static str),
    Notebook(String),
    Unparsed,
}

impl std::fmt::Display for Breach {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::OutsideGrant => write!(out, "it changes text outside the grant"),
            Self::Protected(name) => write!(out, "it changes `{name}`, which is banned or locked"),
            Self::Renumbers(what) => write!(out, "it adds or removes something above {what}"),
            Self::NewDefinition(name) => write!(out, "it adds `{name}`, which `new` does not list"),
            Self::Imports => write!(out, "it adds imports, which `imports` does not allow"),
            Self::Exposes => write!(out, "it would put banned text or a token where it can be read"),
            Self::HiddenBreak => write!(out, "it holds a character that some compilers take for the end of a line"),
            Self::Unparsed => write!(out, "it would leave a syntax error"),
            Self::Notebook(cause) => write!(out, "it would leave a notebook that {cause}"),
            Self::Encoding(name) => write!(out, "it holds a character that cannot be saved as {name} text"),
        }
    }
}

impl WorkingCopy {
    /// The copy with `code` as its text, if the grant allows that.
    pub fn revise(&self, code: Code) -> Result<Self, Breach> {
        let revised = self.unchecked(code);
        revised.check().map(|()| revised)
    }

    pub fn admit(&self) -> Result<Admitted, Breach> {
        match self.code().language {
            // Parsed afresh from the original, since the tree that came with the text is the splicer's.
            Some(_) => self.strict().check()?,
            None => self.check()?,
        }
        let after = (!self.is_removed()).then(|| self.encoded()).transpose()?;
        Ok(Admitted { path: self.path().clone(), before: self.grant.bytes.clone(), after })
    }

    /// The file as it would be saved. `None` if there would be none.
    pub fn bytes(&self) -> Result<Option<Vec<u8>>, Breach> {
        match self.is_changed() {
            true => (!self.is_removed()).then(|| self.encoded()).transpose(),
            false => Ok(self.grant.bytes.clone()),
        }
    }

    /// The file as it is now, as the original of a unit's work. With `only`, no more than those may change in it.
    pub fn for_a_unit(&self, only: Option<(Vec<DefinitionId>, Vec<Written<String>>)>) -> Result<Self, Breach> {
        let (only, fallback) = match only {
            Some((ids, fallback)) => {
                (Some(ids.into_iter().filter(|&id| self.right(id) == Right::Writable).collect()), fallback)
            }
            None => ((!self.is_whole()).then(|| self.open_for_writing()), Vec::new()),
        };
        let (original, bytes) = (self.source.clone(), self.bytes()?);
        Ok(Self::new(Grant { original, bytes, only, fallback, is_listed: true, ..Grant::clone(&self.grant) }))
    }

    fn encoded(&self) -> Result<Vec<u8>, Breach> {
        let (format, text) = (self.grant.format, &self.code().text);
        let notebook = self.grant.notebook.as_ref().map(|json| notebook::with_code(json, text));
        let text = &notebook.transpose().map_err(Breach::Notebook)?.unwrap_or_else(|| text.clone());
        format.encode(text).filter(|_| !text.contains('\0')).ok_or(Breach::Encoding(format.name()))
    }

    fn check(&self) -> Result<(), Breach> {
        let (old, new) = (self.original(), self.code());
        self.encoded()?;
        if hidden_breaks(new) > hidden_breaks(old) && (old.text.contains('\n') || !old.text.contains('\r')) {
            return Err(Breach::HiddenBreak);
        }
        same_definitions(old, &self.grant.original.hidden, new, &self.source.hidden, |code, id| {
            &code.definitions[id].with_comments
        })?;
        same_definitions(old, &covered(old, &self.grant.locked), new, &self.locked, |code, id| {
            &code.definitions[id].span
        })?;
        self.check_no_copy_is_visible()?;
        if let Some(program) = &self.grant.program
            && !Code::parse(program.code.language, new.text.clone())
                .is_ok_and(|code| code.faults.len() <= program.code.faults.len())
        {
            return Err(Breach::Unparsed);
        }
        if let Some(what) = moved_name(self.grant.banned.iter().chain(&self.grant.locked), old, new) {
            return Err(Breach::Renumbers(what));
        }
        if !self.grant.imports && self.outer_imports(new) > self.outer_imports(old) {
            return Err(Breach::Imports);
        }
        let Some(granted) = &self.grant.only else { return Ok(()) };
        let now = old.counterparts_in(new);
        if !keeps_all_but(&old.text, self.openings(granted, &now), &new.text) {
            return Err(Breach::OutsideGrant);
        }
        let origins = new.counterparts_in(old);
        self.check_additions(granted, &now, &origins)?;
        let before = Remainder::of(old, |id| granted.contains(&id));
        let after = Remainder::of(new, |id| origins[id].is_none_or(|origin| granted.contains(&origin)));
        let after = if self.grant.imports { after.without_imports_new_to(old) } else { after };
        if before.is_same_as(&after) { Ok(()) } else { Err(Breach::OutsideGrant) }
    }

    /// Imports inside a granted namespace are part of that grant.
    fn outer_imports(&self, code: &Code) -> usize {
        let is_outer =
            |at: usize| self.is_whole() || !code.definitions.iter().any(|d| !d.is_text && d.span.contains(&at));
        code.imports.iter().filter(|import| is_outer(import.span.start)).count()
    }

    /// The stretches of the original that may differ, and the points where text may be put in.
    fn openings(&self, granted: &[DefinitionId], now: &[Option<DefinitionId>]) -> Vec<Span> {
        let old = self.original();
        let mut openings: Vec<Span> = Vec::new();
        for &id in granted {
            let (definition, around) = (&old.definitions[id], old.removable_span(id));
            // A definition that is removed takes its comments and blank lines with it.
            let with_space =
                old.text[..around.start].trim_end().len()..lines::trimmed(&old.text, around.end..old.text.len()).start;
            openings.push(if now[id].is_some() { definition.span.clone() } else { with_space });
        }
        let mut points = Vec::new();
        if self.grant.imports {
            let spans = old.imports.iter().flat_map(|import| import.enclosures.iter().chain([&import.span]));
            points.extend(spans.map(|span| span.end).chain([old.preamble_end]).map(|end| old.free_line_end(end)));
            points.push(0);
            points.extend(old.imports.iter().flat_map(|import| [import.statement.start, import.span.start]));
            points.extend(old.import_block().map(|block| block.start));
        }
        if !self.grant.new.is_empty() {
            let edges = old.definitions.iter().flat_map(|d| [d.with_comments.start, d.with_comments.end]);
            let edges = edges.chain(old.definitions.iter().filter(|d| d.is_list_item).map(|d| d.span.end));
            let bodies = old
                .definitions
                .iter()
                .filter_map(|d| Some(d.body.as_ref()?.start + 1))
                .filter(|&at| old.text.is_char_boundary(at));
            points.extend(edges.chain(bodies).chain([old.text.trim_end().len()]));
        }
        openings.extend(points.into_iter().map(|at| at..at));
        openings.sort_by_key(|opening| opening.start);
        openings
    }

    /// Whatever is new must lie in a granted definition, be listed under `new`, or rename a granted one.
    fn check_additions(
        &self,
        granted: &[DefinitionId],
        now: &[Option<DefinitionId>],
        origins: &[Option<DefinitionId>],
    ) -> Result<(), Breach> {
        let (old, new) = (self.original(), self.code());
        let mut renames = granted.iter().filter(|&&id| now[id].is_none()).count();
        for id in new.ids().filter(|&id| origins[id].is_none()) {
            let is_open = |outer: DefinitionId| origins[outer].is_none_or(|origin| granted.contains(&origin));
            if new.lineage(id).skip(1).any(is_open)
                || self.grant.new.iter().any(|name| name.matches(&new.definitions[id]))
            {
                continue;
            }
            renames = renames.checked_sub(1).ok_or_else(|| Breach::NewDefinition(new.name_of(id)))?;
        }
        let is_lost = |id: DefinitionId| now[id].is_none() && !old.lineage(id).any(|outer| granted.contains(&outer));
        // White space counts inside a function, though not between parts.
        let is_altered = |id: DefinitionId| {
            let is_closed = !old.lineage(id).any(|outer| granted.contains(&outer))
                && !granted.iter().any(|&inner| old.lineage(inner).any(|outer| outer == id));
            // Only a name such as `App.helper` under `new` asks for something inside a function.
            let is_asked_for = |child: DefinitionId| {
                let is_it = |name: &Name| !name.qualifiers().is_empty() && name.matches(&new.definitions[child]);
                origins[child].is_none() && self.grant.new.iter().any(is_it)
            };
            let differs = |now: DefinitionId| {
                from_its_name(old, id) != from_its_name(new, now) && !new.children(Some(now)).any(is_asked_for)
            };
            old.definitions[id].kind.is_callable() && now[id].is_some_and(differs) && is_closed
        };
        if old.ids().any(|id| is_lost(id) || is_altered(id)) { Err(Breach::OutsideGrant) } else { Ok(()) }
    }
}

/// Without the separator after it, which comes and goes with the parts beside it.
fn from_its_name(code: &Code, id: DefinitionId) -> &str {
    let definition = &code.definitions[id];
    code.text.get(definition.name_span.start..definition.span.end).unwrap_or("").trim_end_matches([',', ';'])
}

/// Where a compiler starts a new line and the grammar does not, a comment can carry code.
fn hidden_breaks(code: &Code) -> usize {
    let lone_returns = code.text.matches('\r').count() - code.text.matches("\r\n").count();
    let spelled =
        |mark: &String| code.comments.iter().filter(|it| code.slice(it).to_lowercase().contains(mark)).count();
    lone_returns
        + code.text.matches(['\u{85}', '\u{2028}', '\u{2029}']).count()
        + code.rules().spelled_breaks.iter().map(spelled).sum::<usize>()
}

/// The same protected definitions must be there, byte for byte, and no more under their names.
fn same_definitions(
    old: &Code,
    old_ids: &[DefinitionId],
    new: &Code,
    new_ids: &[DefinitionId],
    extent: impl Fn(&Code, DefinitionId) -> &Span,
) -> Result<(), Breach> {
    let mut unmatched = new_ids.to_vec();
    for &id in old_ids {
        let is_same = |&other: &DefinitionId| {
            old.definitions[id].path == new.definitions[other].path
                && old.slice(extent(old, id)) == new.slice(extent(new, other))
        };
        let at = unmatched.iter().position(is_same).ok_or_else(|| Breach::Protected(old.name_of(id)))?;
        unmatched.remove(at);
    }
    unmatched.first().map_or(Ok(()), |&id| Err(Breach::Protected(new.name_of(id))))
}

/// Whether `new` is `old` with only the `openings`, which are in order, filled differently.
fn keeps_all_but(old: &str, openings: Vec<Span>, new: &str) -> bool {
    let (mut fixed, mut done) = (Vec::new(), 0);
    for opening in openings {
        fixed.push(&old[done..opening.start.max(done)]);
        done = done.max(opening.end);
    }
    let Some((first, middle)) = fixed.split_first() else { return old == new };
    let Some(inner) = new.strip_prefix(first).and_then(|rest| rest.strip_suffix(&old[done..])) else { return false };
    middle.iter().try_fold(inner, |rest, piece| rest.find(piece).map(|at| &rest[at + piece.len()..])).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Sandbox;

    const FILE: &str = "import os\n\ndef f():\n    return 1\n\ndef g():\n    return 2\n";

    fn verdict(grant: &str, from: &str, to: &str) -> Result<(), Breach> {
        let sandbox = Sandbox::new(&[("a.py", FILE)]);
        let copy = sandbox.copy(&format!("{{a.py: {grant}}}"), "Edit");
        copy.revise(Code::parse(copy.code().language, FILE.replace(from, to)).unwrap()).map(drop)
    }

    #[test]
    fn only_granted_bytes_may_differ() {
        assert_eq!(verdict("{func: f}", "return 1", "return 9"), Ok(()));
        assert_eq!(verdict("{func: f}", "return 2", "return 9"), Err(Breach::OutsideGrant));
        assert_eq!(verdict("{func: f}", "2\n", "2\n\n"), Err(Breach::OutsideGrant));
        assert_eq!(verdict("{func: f, imports: true}", "import os", "import re"), Err(Breach::OutsideGrant));
    }

    #[test]
    fn a_granted_span_cannot_carry_in_more() {
        let helper = "return 1\n\ndef h():\n    pass";
        assert_eq!(verdict("{func: f}", "return 1", helper), Err(Breach::NewDefinition("h".into())));
        assert_eq!(verdict("{func: f, new: h}", "return 1", helper), Ok(()));
        assert_eq!(verdict("{func: f}", "def f", "import re\ndef f"), Err(Breach::Imports));
    }

    #[test]
    fn protected_definitions_cannot_be_changed_removed_or_shadowed() {
        for key in ["ban", "lock"] {
            for (from, to) in
                [("return 2", "return 9"), ("def g", "def h"), ("return 2\n", "return 2\n\ndef g():\n    pass\n")]
            {
                let refused = verdict(&format!("{{{key}: g}}"), from, to);
                assert!(matches!(refused, Err(Breach::Protected(_))), "{key} {to}: {refused:?}");
            }
        }
    }
}
