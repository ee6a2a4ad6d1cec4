//! Finds the file and line that a line of compiler or test output points at.

use std::sync::LazyLock;

use regex::Regex;

use crate::project::RelPath;

/// A path may hold this many spaces and brackets.
const MOST_BREAKS: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// Nothing marks where a path starts. `in My Games/Gun.cs:5` gives `Games/Gun.cs`, `My Games/Gun.cs` and so on.
    spellings: Vec<String>,
    pub line: usize,
    pub role: Role,
    /// Where it ends in its line of output.
    pub end: usize,
    /// The line of output that names it, and the one that says what is wrong there.
    pub row: usize,
    pub message_row: usize,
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
    let shellcheck = r"^In (.+) line ([0-9]+):$";
    let others = r#"((?:[A-Za-z]:)?[^ \t:"'(]+\.[A-Za-z][A-Za-z0-9]*)(?::line |:\[?|\(|[:,]? line | on line | at line )([0-9]+)(?:[^0-9.]|\.?$)"#;
    Regex::new(&format!("{python}|{others}|{shellcheck}")).expect("the pattern is fixed")
});

static FAILED_DOCTEST: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^test (.+?) - .*\(line ([0-9]+)\).* FAILED$").expect("the pattern is fixed"));

const LIBRARY_FOLDERS: &[&str] =
    &["site-packages/", "node_modules/", "/lib/python", "/rustc/", "/.cargo/", "/usr/include/"];

impl Location {
    pub fn in_line(text: &str) -> Option<Self> {
        let found = PATTERN.captures(text)?;
        let (path, line) =
            found.get(1).zip(found.get(2)).or(found.get(3).zip(found.get(4))).or(found.get(5).zip(found.get(6)))?;
        // A fault has its message beside it, and a frame at most the name of its function before it.
        let (start, says_something) = (text.trim_start(), text[line.end()..].contains(char::is_alphabetic));
        let role = if found.get(1).is_some() || (path.as_str().ends_with(".py") && is_pytest_frame(text)) {
            Role::FrameInnermostLast
        } else if found.get(5).is_some() {
            Role::Diagnostic
        } else if start.starts_with("at ") || text.starts_with('\t') || !(says_something || start.starts_with("-->")) {
            Role::FrameInnermostFirst
        } else if is_warning(&text[..path.start()]) || is_warning(&text[line.end()..]) {
            Role::Warning
        } else {
            Role::Diagnostic
        };
        let before = text[..path.start()].rmatch_indices([' ', '\t', '(', '"', '\'', ':']).map(|(at, _)| at + 1);
        let starts = before.chain([0]).take(if found.get(1).is_some() { 0 } else { MOST_BREAKS });
        let mut spellings: Vec<String> =
            [path.start()].into_iter().chain(starts).map(|start| plain_path(&text[start..path.end()])).collect();
        spellings.dedup();
        Some(Self { spellings, line: line.as_str().parse().ok()?, role, end: line.end(), row: 0, message_row: 0 })
    }

    pub fn of(path: &str, line: usize, end: usize) -> Self {
        Self { spellings: vec![plain_path(path)], line, role: Role::Diagnostic, end, row: 0, message_row: 0 }
    }

    /// In its shortest spelling.
    pub fn path(&self) -> &str {
        &self.spellings[0]
    }

    pub fn is_in(&self, file: &RelPath) -> bool {
        self.fit(file).is_some()
    }

    /// Whether it has the file's name and folder, as an installed copy of the file does.
    pub fn ends_like(&self, file: &RelPath) -> bool {
        self.path().rsplit('/').take(2).eq(file.as_str().rsplit('/').take(2))
    }

    /// How much of the file's path is spelled, and whether that is all of it. The greater is the better fit.
    ///
    /// Output names files from the root, from a package, in full, from another machine, or (Java) by their name alone.
    pub fn fit(&self, file: &RelPath) -> Option<(usize, bool)> {
        let ends_with =
            |long: &str, short: &str| long.strip_suffix(short).is_some_and(|r| r.is_empty() || r.ends_with('/'));
        let is_library = |folder: &&str| self.path().contains(folder) && !file.as_str().contains(folder);
        let fit = |spelling: &String| {
            let (path, file) = (spelling.as_str(), file.as_str());
            let is_absolute = path.starts_with('/') || path.get(1..3) == Some(":/");
            (ends_with(file, path) || (is_absolute && ends_with(path, file)))
                .then_some((path.len().min(file.len()), path.len() >= file.len()))
        };
        self.spellings.iter().filter_map(fit).max().filter(|_| !LIBRARY_FOLDERS.iter().any(is_library))
    }
}

/// With `/`, and without `.` or `..`. Those at its start are dropped, since the folder it starts from is not known.
fn plain_path(written: &str) -> String {
    let mut names = Vec::new();
    for name in written.split(['/', '\\']) {
        match name {
            "." => {}
            ".." => _ = names.pop(),
            name => names.push(name),
        }
    }
    names.join("/")
}

/// By its first word, as in `DeprecationWarning: …`, `[WARNING]` or `note: …`.
fn is_warning(message: &str) -> bool {
    let first = message.split(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty()).unwrap_or("").to_lowercase();
    first.ends_with("warning") || ["warn", "note", "help"].contains(&first.as_str())
}

/// `  3:7  error  …` under a line that is the file's name, as ESLint and its like print it.
fn under_heading(heading: &str, line: &str) -> Option<Location> {
    let (number, rest) = line.strip_prefix(' ')?.trim_start().split_once(':')?;
    let message = rest.strip_prefix(|c: char| c.is_ascii_digit()).filter(|_| heading.contains('.'))?;
    let role = if is_warning(message) { Role::Warning } else { Role::Diagnostic };
    Some(Location { role, ..Location::of(heading, number.parse().ok()?, line.len() - rest.len()) })
}

fn of_failed_doctest(line: &str) -> Option<Location> {
    let found = FAILED_DOCTEST.captures(line)?;
    let location = Location::of(&found[1], found[2].parse().ok()?, found.get(2)?.end());
    Some(Location { role: Role::FrameInnermostFirst, ..location })
}

fn is_pytest_frame(line: &str) -> bool {
    line.trim_end().ends_with(':') || line.contains(": in ")
}

/// Every location in `output`: faults first, then stack frames from the innermost out, then warnings.
pub fn find(output: &str) -> Vec<Location> {
    let mut found: Vec<Location> = Vec::new();
    let (mut previous, mut heading) = ("", "");
    let doctests: Vec<Location> = output.lines().filter_map(of_failed_doctest).collect();
    for (row, line) in output.lines().enumerate() {
        // A doctest that panics gives its file, but a line of the program that rustdoc made of it.
        let is_true =
            |at: &Location| !(line.contains("panicked at") && doctests.iter().any(|it| it.path() == at.path()));
        let location = of_failed_doctest(line).or_else(|| under_heading(heading, line));
        if let Some(mut location) = location.or_else(|| Location::in_line(line).filter(is_true)) {
            (location.row, location.message_row) = (row, row);
            // rustc and ruff name the place on the line after the message.
            if line.trim_start().starts_with("-->") {
                location.message_row = row.saturating_sub(1);
                location.role = if is_warning(previous) { Role::Warning } else { Role::Diagnostic };
            }
            found.push(location);
        }
        previous = line;
        heading = if line.starts_with(' ') { heading } else { line.trim_end() };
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
            ("[ERROR] /srv/app/src/Cart.java:[3,16] incompatible types", "src/Cart.java", 3),
            ("/srv/my app/src/cart.js\n  3:7  error  'x' is never used  no-unused-vars", "src/cart.js", 3),
            ("app/[id]/page (old).tsx(2,3): error TS2322: no", "app/[id]/page (old).tsx", 2),
            ("In bin/my list line 3:", "bin/my list", 3),
            ("Died at lib/Cart.pm line 12.", "lib/Cart.pm", 12),
            ("Parse error in cart.sql at line 4: no", "cart.sql", 4),
            ("text.c:5:10: error: expected ';'", "text.c", 5),
            ("test/./unit/../../lib.h:2:12: error: no y", "lib.h", 2),
            ("./../src/lib.h:2:12: error: no y", "src/lib.h", 2),
            ("thread 'main' panicked at a.rs:5:1:\ntest a.rs - half (line 34) ... FAILED", "a.rs", 34),
        ] {
            let found = find(output);
            assert!(found[0].is_in(&RelPath::parse(file).unwrap()), "{output}: {found:?}");
            assert_eq!(found[0].line, line, "{output}");
        }
    }

    #[test]
    fn faults_frames_and_warnings_are_told_apart() {
        for (output, role) in [
            (" ❯ total src/cart.js:7:15", Role::FrameInnermostFirst),
            ("Gun.Fire () (at Assets/Gun.cs:14)", Role::FrameInnermostFirst),
            ("  shop.py:5: DeprecationWarning: utcnow() is deprecated", Role::Warning),
            ("[WARNING] /a/Cart.java:[3,16] unchecked call", Role::Warning),
            ("warning.c:5:10: error: no member named warning", Role::Diagnostic),
            ("F401 [*] `os` imported but unused\n --> a.py:1:8", Role::Diagnostic),
            ("warning: unused variable\n --> a.rs:1:8", Role::Warning),
        ] {
            assert_eq!(find(output)[0].role, role, "{output}");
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
