//! A change as a unified diff.

use std::time::Duration;

use similar::TextDiff;

use super::entry::Change;

/// After this, a diff is still right but no longer the shortest.
const PATIENCE: Duration = Duration::from_secs(2);

/// `None` stands for a file that is absent.
pub fn unified_diff(path: &str, before: Option<&str>, after: Option<&str>, context_lines: usize) -> String {
    let name = |side: &str, text: Option<&str>| text.map_or("/dev/null".to_owned(), |_| format!("{side}/{path}"));
    let mut config = TextDiff::configure();
    let diff = config.timeout(PATIENCE).diff_lines(before.unwrap_or(""), after.unwrap_or(""));
    let text =
        diff.unified_diff().context_radius(context_lines).header(&name("a", before), &name("b", after)).to_string();
    text.replace(crate::project::is_raw_byte, "\u{fffd}")
}

/// A patch that `git apply` takes. It works on bytes, so line ends and encodings stay as they are.
/// `prefix` leads from the repository's root to the project's.
pub fn patch(change: &Change, prefix: &str) -> Vec<u8> {
    let name = |side: &str| {
        let name = format!("{side}/{prefix}{}", change.path);
        let escape = |byte: u8| match byte {
            b' '..=b'~' if !b"\"\\".contains(&byte) => char::from(byte).to_string(),
            _ => format!("\\{byte:03o}"),
        };
        let escaped: String = name.bytes().map(escape).collect();
        if escaped == name && !name.contains(' ') { name } else { format!("\"{escaped}\"") }
    };
    let (old, new) = (name("a"), name("b"));
    let sides = match (&change.before, &change.after) {
        (None, _) => format!("new file mode 100644\n--- /dev/null\n+++ {new}"),
        (_, None) => format!("deleted file mode 100644\n--- {old}\n+++ /dev/null"),
        _ => format!("--- {old}\n+++ {new}"),
    };
    let mut patch = format!("diff --git {old} {new}\n{sides}\n").into_bytes();
    // Git ends a line only at a line feed.
    let [before, after] = [&change.before, &change.after]
        .map(|bytes| bytes.as_deref().unwrap_or_default().split_inclusive(|&byte| byte == b'\n').collect::<Vec<_>>());
    let diff = TextDiff::configure().newline_terminated(true).timeout(PATIENCE).diff_slices(&before, &after);
    diff.unified_diff().iter_hunks().for_each(|hunk| _ = hunk.to_writer(&mut patch));
    patch
}
