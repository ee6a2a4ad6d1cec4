//! Finds the file and line that a line of compiler or test output points at.

use std::sync::LazyLock;

use regex::Regex;

use crate::project::RelPath;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    pub path: String,
    pub line: usize,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A fault of its own, as compilers report them.
    Diagnostic,
    /// A stack frame, where the innermost is printed last (Python).
    FrameInnermostLast,
    FrameInnermostFirst,
    Warning,
}

static PATTERN: LazyLock<Regex> = LazyLock::new(|| {
    let python = r#"File "([^"]+)", line ([0-9]+)"#;
    let others =
        r#"((?:[A-Za-z]:)?[^ \t:"'(]+\.[A-Za-z][A-Za-z0-9]*)(?::line |:|\(|: line | on line )([0-9]+)(?:[^0-9.]|$)"#;
    Regex::new(&format!("{python}|{others}")).expect("the pattern is fixed")
});

const LIBRARY_FOLDERS: &[&str] =
    &["site-packages/", "node_modules/", "/lib/python", "/rustc/", "/.cargo/", "/usr/include/"];

impl Location {
    pub fn in_line(text: &str) -> Option<Self> {
        let found = PATTERN.captures(text)?;
        let (path, line) = found.get(1).zip(found.get(2)).or(found.get(3).zip(found.get(4)))?;
        let start = text.trim_start();
        let role = if found.get(1).is_some() || (path.as_str().ends_with(".py") && is_pytest_frame(text)) {
            Role::FrameInnermostLast
        } else if start.starts_with("at ") || text.starts_with('\t') {
            Role::FrameInnermostFirst
        } else if text.contains("warning") || text.contains(": note") {
            Role::Warning
        } else {
            Role::Diagnostic
        };
        Some(Self { path: path.as_str().replace('\\', "/"), line: line.as_str().parse().ok()?, role })
    }

    /// Output names files from the root, in full, from another machine, or (Java) by their name alone.
    pub fn is_in(&self, file: &RelPath) -> bool {
        let path = self.path.trim_start_matches("../").trim_start_matches("./");
        let ends_with =
            |long: &str, short: &str| long.strip_suffix(short).is_some_and(|r| r.is_empty() || r.ends_with('/'));
        let is_absolute = path.starts_with('/') || path.contains(":/") || path.starts_with("//");
        let is_library = LIBRARY_FOLDERS.iter().any(|folder| path.contains(folder) && !file.as_str().contains(folder));
        !is_library && (ends_with(file.as_str(), path) || (is_absolute && ends_with(path, file.as_str())))
    }
}

fn is_pytest_frame(line: &str) -> bool {
    line.trim_end().ends_with(':') || line.contains(": in ")
}

/// Every location in `output`: faults first, then stack frames from the innermost out, then warnings.
pub fn find(output: &str) -> Vec<Location> {
    let mut found: Vec<Location> = Vec::new();
    let mut previous = "";
    for line in output.lines() {
        if let Some(mut location) = Location::in_line(line) {
            // rustc names the place on the line after the message.
            if line.trim_start().starts_with("-->") && !previous.starts_with("error") {
                location.role = Role::Warning;
            }
            found.push(location);
        }
        previous = line;
    }
    let with = |role| found.iter().filter(move |location| location.role == role).cloned();
    let frames = with(Role::FrameInnermostLast).rev().chain(with(Role::FrameInnermostFirst));
    with(Role::Diagnostic).chain(frames).chain(with(Role::Warning)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_toolchain_is_understood() {
        for (output, file, line) in [
            ("  File \"/home/a b/shop/cart.py\", line 12, in total", "shop/cart.py", 12),
            ("    at total (/srv/app/src/cart.js:7:15)", "src/cart.js", 7),
            ("    at total (file:///srv/app/cart.mjs:7:15)", "cart.mjs", 7),
            ("error[E0308]: mismatched types\n --> src/lib.rs:4:5", "src/lib.rs", 4),
            ("thread 'main' panicked at src/main.rs:9:5:", "src/main.rs", 9),
            ("./stack.go:21:2: undefined: x", "stack.go", 21),
            ("\t/work/app/stack.go:8 +0x1d", "stack.go", 8),
            ("\tat com.shop.Cart.total(Cart.java:33)", "src/main/java/com/shop/Cart.java", 33),
            ("   at Gun.Fire() in C:\\game\\Assets\\Gun.cs:line 14", "Assets/Gun.cs", 14),
            ("Assets\\Gun.cs(14,9): error CS0103: The name", "Assets/Gun.cs", 14),
            ("text.c:5:10: error: expected ';'", "text.c", 5),
        ] {
            let found = find(output);
            assert!(found[0].is_in(&RelPath::parse(file).unwrap()), "{output}: {found:?}");
            assert_eq!(found[0].line, line, "{output}");
        }
    }

    #[test]
    fn the_innermost_frame_comes_first_and_libraries_are_not_ours() {
        let found = find("  File \"a.py\", line 1\n  File \"a.py\", line 2\n  File \"/x/site-packages/a.py\", line 3");
        let ours: Vec<_> =
            found.iter().filter(|at| at.is_in(&RelPath::parse("a.py").unwrap())).map(|at| at.line).collect();
        assert_eq!(ours, [2, 1]);
    }
}
