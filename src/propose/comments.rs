//! Comments that ask for an edit, such as `# inlane: cap this at zero`.

use crate::error::{Error, Result};
use crate::index::Source;
use crate::project::{Project, RelPath};
use crate::scope::Gate;
use crate::syntax::{Span, lines};
use crate::task::{Proposal, ProposedEntry};
use crate::{limits, words};

const MARK: &str = "inlane:";

#[derive(Clone, Debug)]
pub struct Comment {
    pub path: RelPath,
    pub line: usize,
    /// As it stands in the file.
    pub text: String,
    pub prompt: String,
    /// The name of the part that it is about.
    pub part: Option<String>,
}

impl Comment {
    /// `None` when the file cannot be read, as for a moment while an editor saves it.
    pub fn all_in(project: &Project, gate: &Gate, path: &RelPath) -> Option<Vec<Self>> {
        let text = project.skim(path, limits::SOURCE_BYTES).filter(|text| !text.is_empty())?;
        let source = text.to_ascii_lowercase().contains(MARK).then(|| gate.open_swept(path).ok()).flatten();
        let all =
            |source: Source| source.code().all_comments().iter().filter_map(|span| Self::at(&source, span)).collect();
        Some(source.map_or(Vec::new(), all))
    }

    fn at(source: &Source, span: &Span) -> Option<Self> {
        let (code, text) = (source.code(), source.code().slice(span).trim());
        let (mark, words) = text.trim_start_matches(|c: char| !c.is_alphanumeric()).split_at_checked(MARK.len())?;
        let is_block = text.starts_with("/*") || text.starts_with("<!--");
        let words = if is_block { words.trim_end_matches("*/").trim_end_matches("-->") } else { words };
        let prompt =
            words.lines().map(|line| line.trim_start().trim_start_matches("* ").trim()).collect::<Vec<_>>().join(" ");
        let part = code.part_about(span);
        let is_banned = source.hides(span) || part.is_some_and(|id| source.is_hidden(id));
        (mark.eq_ignore_ascii_case(MARK) && !prompt.trim().is_empty() && !is_banned).then(|| Self {
            path: source.path.clone(),
            line: lines::number(&code.text, span.start),
            text: text.to_owned(),
            prompt: prompt.trim().to_owned(),
            part: code.name_about(span),
        })
    }

    pub fn proposal(&self) -> Result<Proposal> {
        let part = self.part.clone().ok_or_else(|| {
            Error::usage(format!("the comment at {}:{} is in no named part, nor right above one", self.path, self.line))
                .cure("Move it into or above the part that should change, or use `inlane edit`.")
        })?;
        let entry = ProposedEntry {
            path: self.path.to_string(),
            functions: vec![part],
            removed_comment: Some(self.text.clone()),
            ..ProposedEntry::default()
        };
        Ok(Proposal { prompt: self.prompt.clone(), write: vec![entry], ..Proposal::default() })
    }
}

impl std::fmt::Display for Comment {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let part = self.part.as_ref().map_or(String::new(), |part| format!(" `{part}`"));
        write!(out, "{}:{}{part}: {}", self.path, self.line, words::headline(&self.prompt, 200))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::Findings;
    use crate::testing::Sandbox;

    #[test]
    fn a_comment_is_about_the_part_that_holds_or_follows_it() {
        let python = "# inlane: none\nimport os\n\n# inlane: A\nclass A:\n    # inlane: A.f\n    @cached\n    def f(self):\n        \
                      # inlane: A.f\n        x = '# inlane: text'\n        return x  # inlane: A.f\n        # inlane: A.f\n\n    \
                      def g(self):\n        pass  # see inlane: no\n";
        let script = "/** inlane: f */\nfunction f() {\n  // inlane: f\n  const x = 1;\n  // inlane: f\n}\n// inlane: g\n\nconst g = 1;\n";
        let sandbox = Sandbox::new(&[("a.py", python), ("a.js", script)]);
        let gate = Gate::new(&sandbox.project, &[], &mut Findings::default());
        for (path, count) in [("a.py", 6), ("a.js", 4)] {
            let found = Comment::all_in(&sandbox.project, &gate, &RelPath::parse(path).unwrap()).unwrap();
            assert_eq!(found.len(), count, "{found:?}");
            for comment in found {
                assert!(comment.prompt.ends_with(comment.part.as_deref().unwrap_or("none")), "{comment:?}");
                assert!(comment.part.as_deref() != Some("A") || comment.prompt == "A", "{comment:?}");
            }
        }
    }
}
