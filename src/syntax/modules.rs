//! How a language's imports name the project's files.

use serde::Deserialize;

use crate::project::RelPath;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Modules {
    separator: String,
    /// The files that stand for their folder.
    index: Vec<String>,
    /// Words that start a path at the project's own code. With a `source_folder`, the first stands for that folder.
    #[serde(default)]
    roots: Vec<String>,
    source_folder: Option<String>,
    relative: Option<Relative>,
    /// A file whose presence makes its folder a package, inside which imports are relative.
    pub package_mark: Option<String>,
    /// Files run as they are imported, so two that import each other may fail.
    #[serde(default)]
    pub circles_fail: bool,
    styles: Vec<ImportStyle>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Relative {
    here: String,
    up: String,
    #[serde(default)]
    always: bool,
}

/// One way to import and export, such as CommonJS.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ImportStyle {
    /// It applies to a file that holds one of these, or to any if there are none.
    #[serde(default)]
    when: Vec<String>,
    pub import: String,
    pub export: Option<String>,
    pub export_prefix: Option<String>,
    /// The extensions that an import must spell out, unless the file's other imports show otherwise.
    #[serde(default)]
    pub extensions: Vec<String>,
}

fn folders(path: &RelPath) -> Vec<&str> {
    let mut names: Vec<&str> = path.as_str().split('/').collect();
    names.pop();
    names
}

impl Modules {
    pub fn style_of(&self, text: &str) -> Option<&ImportStyle> {
        self.styles.iter().find(|style| style.when.is_empty() || style.when.iter().any(|mark| text.contains(mark)))
    }

    /// `a/b.py` and `a/b/__init__.py` are both `[a, b]`.
    pub fn path_of<'p>(&self, file: &'p RelPath) -> Vec<&'p str> {
        let mut path = folders(file);
        path.extend(Some(file.stem()).filter(|stem| !self.index.iter().any(|index| index == stem)));
        path
    }

    pub fn is_relative(&self, module: &str) -> bool {
        self.relative.is_some() && module.starts_with('.')
    }

    /// What `module` spells in `file`: the whole path if it is relative, and otherwise the end of one.
    pub fn read<'a>(&self, module: &'a str, file: &'a RelPath) -> Vec<&'a str> {
        let (mut path, mut rest) = (Vec::new(), module);
        if let Some(relative) = self.relative.as_ref().filter(|_| self.is_relative(module)) {
            (path, rest) = (folders(file), rest.strip_prefix(&relative.here).unwrap_or(rest));
            while let Some(further) = rest.strip_prefix(&relative.up).or((rest == "..").then_some("")) {
                (_, rest) = (path.pop(), further);
            }
        }
        // An alias such as `@/`, `~/` or `$lib/` stands for a folder of the project.
        let names = rest
            .trim_start_matches(|c: char| c.is_ascii_punctuation() && c != '_')
            .split(&self.separator)
            .filter(|name| !self.roots.iter().any(|root| root == name));
        path.extend(names.filter_map(|name| name.split('.').next()).filter(|name| !name.is_empty()));
        path.truncate(path.len() - usize::from(path.last().is_some_and(|last| self.index.iter().any(|i| i == last))));
        path
    }

    /// How `file` names the module at `path`.
    pub fn spell(&self, path: &[&str], file: &RelPath, prefers_relative: bool) -> String {
        let here = folders(file);
        let shared = here.iter().zip(path).take_while(|(a, b)| a == b).count();
        if let Some(relative) = self.relative.as_ref().filter(|relative| relative.always || prefers_relative) {
            let ups = relative.up.repeat(here.len() - shared);
            // `../a` needs no `./` before it, but Python's `..a` is `.` and then one step up.
            let start = if ups.is_empty() || relative.here == relative.up { relative.here.as_str() } else { "" };
            return format!("{start}{ups}{}", path[shared..].join(&self.separator));
        }
        match path.iter().rposition(|name| Some(*name) == self.source_folder.as_deref()).zip(self.roots.first()) {
            Some((at, root)) => [&[root.as_str()], &path[at + 1..]].concat().join(&self.separator),
            None if shared == here.len() => path[shared.min(path.len().saturating_sub(1))..].join(&self.separator),
            None => path.join(&self.separator),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::project::RelPath;
    use crate::syntax::Language;

    #[test]
    fn a_module_is_spelled_and_read_back_in_each_language() {
        for (from, to, is_relative, spelled) in [
            ("shop.py", "util.py", false, "util"),
            ("tests/a.py", "shop/util.py", false, "shop.util"),
            ("shop/a.py", "shop/util.py", true, ".util"),
            ("shop/web/a.py", "shop/util/__init__.py", true, "..util"),
            ("src/a.ts", "src/util.ts", false, "./util"),
            ("src/web/a.js", "src/lib/index.js", false, "../lib"),
            ("src/main.rs", "src/net/mod.rs", false, "crate::net"),
        ] {
            let [from, to] = [from, to].map(|path| RelPath::parse(path).unwrap());
            let modules = Language::candidates(&from, "").next().unwrap().rules.modules.as_ref().unwrap();
            assert_eq!(modules.spell(&modules.path_of(&to), &from, is_relative), spelled);
            let read = modules.read(spelled, &from);
            assert!(!read.is_empty() && modules.path_of(&to).ends_with(&read), "{spelled}: {read:?}");
        }
    }
}
