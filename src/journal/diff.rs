//! A change as a unified diff.

use similar::TextDiff;

/// `None` stands for a file that is absent.
pub fn unified_diff(path: &str, before: Option<&str>, after: Option<&str>, context_lines: usize) -> String {
    let name = |side: &str, text: Option<&str>| text.map_or("/dev/null".to_owned(), |_| format!("{side}/{path}"));
    let mut config = TextDiff::configure();
    let diff = config.timeout(std::time::Duration::from_secs(2)).diff_lines(before.unwrap_or(""), after.unwrap_or(""));
    let text =
        diff.unified_diff().context_radius(context_lines).header(&name("a", before), &name("b", after)).to_string();
    text.replace(crate::project::is_raw_byte, "\u{fffd}")
}
