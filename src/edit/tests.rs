use proptest::prelude::*;
use proptest::sample::Index;

use super::locate::{self, Located};
use super::*;
use crate::scope::WorkingCopy;
use crate::testing::{Sandbox, language_samples, seeded};

const LIBRARY: &str = "\
import datetime

LOAN_DAYS = 21


class Library:
    def lend(self, book):
        self.out.append(book)

    def renew(self, book):
        book.due += datetime.timedelta(LOAN_DAYS)

    def late_fee(self, book):
        return max(0, book.overdue) * 0.25

    def total(self):
        return sum(self.late_fee(book) for book in self.out)


class Archive:
    def lend(self, book):
        raise PermissionError(book)


print(Library().total())
";

fn located(prompt: &str, error: &str) -> String {
    let sandbox = Sandbox::new(&[("a.py", LIBRARY)]);
    let draft = sandbox.copy("a.py", prompt);
    let mut reply = crate::scope::Reply::default();
    reply.receive(prompt);
    let describe = |target: &Target| target.describe(&draft).replace(" in a.py", "").replace('`', "");
    match locate::locate(&draft, &Wish::new(prompt, error), &|name| reply.quote(name)) {
        Located::Known(targets) => targets.iter().map(describe).collect::<Vec<_>>().join(", "),
        Located::Guessed(target) => format!("{}?", describe(&target)),
        Located::Unknown => "ask".to_owned(),
    }
}

#[test]
fn targets_are_found_from_the_prompt() {
    for (prompt, targets) in [
        ("late_fee should be capped at 5", "Library.late_fee"),
        ("Renew should refuse a reserved book", "Library.renew"),
        ("Make renew and total print a line", "Library.renew, Library.total"),
        ("Archive.lend must log the refusal", "Archive.lend"),
        ("total should skip lost books, using late_fee as before", "Library.total"),
        ("late_fee must not exceed the total of the price", "Library.late_fee"),
        ("Set LOAN_DAYS to 14", "LOAN_DAYS"),
        ("renew must add twice LOAN_DAYS", "Library.renew"),
        ("Add a method is_full to Library, true when the total is above 9", "new is_full"),
        ("Add a function clamp and use it in late_fee", "new clamp, Library.late_fee"),
        ("Remove late_fee", "Library.late_fee, Library.total"),
        ("Import the logging module", "the imports?"),
        ("Include the weekend in the late fee", "Library.late_fee?"),
        ("Add a docstring to every method", "a.py"),
        ("The fee for being late is too low", "Library.late_fee?"),
        ("renew は予約された本を拒否すること", "Library.renew"),
        ("late_feeを5以下にする", "Library.late_fee"),
        ("Die Gebühr ist zu niedrig", "ask"),
        ("Something is off", "ask"),
        ("Add type hints", "a.py"),
        ("A renewal must be refused after a year", "Library.renew?"),
        ("Create a subclass Branch", "new Branch"),
    ] {
        assert_eq!(located(prompt, ""), targets, "{prompt}");
    }
}

#[test]
fn targets_are_found_from_the_error() {
    let traceback = "  File \"a.py\", line 25, in <module>\n  File \"a.py\", line 17, in total\n  \
                     File \"a.py\", line 14, in late_fee";
    assert_eq!(located("Fix it", traceback), "Library.late_fee");
    assert_eq!(located("Fix it", "a.py:8: error: one\na.py:25: error: two"), "Library.lend, top-level code");
}

fn judged(draft: &WorkingCopy, id: usize, prompt: &str, code: &str) -> Result<Edit, Refusal> {
    Job::new(draft, &Target::definition(draft, id), &Wish::new(prompt, ""))
        .judge(None, &format!("```\n{code}\n```"))
        .outcome
}

fn doubt(prompt: &str, body: &str) -> Option<String> {
    let old = "def pay(till, sum):\n    till.cash += sum\n    till.log.append(sum)\n    return till.cash\n";
    let sandbox = Sandbox::new(&[("a.py", old)]);
    let edit = judged(&sandbox.copy("a.py", prompt), 0, prompt, &body.replace("; ", "\n    ")).unwrap();
    edit.doubt.map(|doubt| doubt.warning)
}

#[test]
fn one_new_declaration_does_not_excuse_two_lost_ones() {
    let sandbox = Sandbox::new(&[("a.css", "p {\n  border: none;\n  width: 5px;\n}\n")]);
    let edit = judged(&sandbox.copy("a.css", "x"), 0, "Add a border", "p {\n  border-width: 1px;\n}").unwrap();
    assert!(edit.doubt.unwrap().warning.ends_with("width: 5px;"));
}

#[test]
fn a_reply_is_begun_only_as_far_as_nothing_may_change() {
    let java =
        "class A {\n  /** Pays. */\n  public void pay(int sum) {}\n  @Get(\"/a\")\n  int get() { return 1; }\n}\n";
    let python = "def fine(days, rate):\n    pass\n\n\ndef __len__():\n    pass\n";
    let sandbox = Sandbox::new(&[("A.java", java), ("a.py", python)]);
    for (path, id, prompt, error, begun) in [
        ("A.java", 1, "It must log the time", "", "public void pay"),
        ("A.java", 1, "Throw IOException when closed", "", "public void pay"),
        ("A.java", 1, "It must return true", "", ""),
        ("A.java", 1, "Hand back the Receipt", "", ""),
        ("A.java", 1, "Make it private", "", ""),
        ("A.java", 1, "Update the Javadoc", "", ""),
        ("A.java", 1, "Fix it", "incompatible types", ""),
        ("A.java", 1, "Soll nichts tun", "", ""),
        ("A.java", 2, "Serve it at /b", "", ""),
        ("a.py", 0, "Return an empty list", "", "def fine(days"),
        ("a.py", 0, "Do without days", "", "def fine"),
        ("a.py", 1, "It must be 0", "", ""),
    ] {
        let draft = sandbox.copy(path, "x");
        let target = Target::definition(&draft, id);
        let text = Start::first(&draft, &target, &Wish::new(prompt, error)).text(&draft, &target).unwrap();
        assert_eq!(text.as_str().split_once('\n').unwrap().1, begun, "{prompt}");
    }
}

#[test]
fn after_a_slip_of_name_the_reply_is_begun_past_the_name() {
    let sandbox = Sandbox::new(&[("a.c", "int sum(const int *values) { return 0; }\n")]);
    let draft = sandbox.copy("a.c", "x");
    let text = Refusal::Missing.next_start().text(&draft, &Target::definition(&draft, 0)).unwrap();
    assert_eq!(text.as_str(), "```c\nint sum(");
}

#[test]
fn guards_doubt_only_what_the_prompt_gave_no_reason_for() {
    let (head, cash, log, end) =
        ("def pay(till, sum):", "till.cash += sum", "till.log.append(sum)", "return till.cash");
    let guard = "if sum < 0:;     raise ValueError";
    for (prompt, body, words) in [
        ("Refuse a negative sum", format!("{head}; {guard}; {cash}; {log}; {end}"), None),
        ("Refuse a negative sum", format!("{head}; {guard}; {cash}; {log}"), Some("returning")),
        ("Refuse a negative sum", format!("{head}; {guard}; {cash}; {end}"), Some("till.log.append")),
        ("Refuse a negative sum", format!("{head}; {guard}; {log}; {end}"), Some("till.cash += sum")),
        (
            "Refuse a negative sum",
            format!("def pay(till, sum, fee):; {guard}; {cash}; {log}; {end}"),
            Some("signature"),
        ),
        ("Refuse a negative sum", format!("def pay(till, sum=0):; {guard}; {cash}; {log}; {end}"), Some("signature")),
        ("Take a fee too", format!("def pay(till, sum, fee):; {cash} - fee; {log}; {end}"), None),
        ("Remove the logging", format!("{head}; {cash}; {end}"), None),
        ("Round the cash", format!("{head}; till.cash = round(till.cash + sum); {log}; {end}"), None),
    ] {
        let found = doubt(prompt, &body);
        assert!(
            found
                .as_deref()
                .zip(words)
                .map_or(found.is_none() && words.is_none(), |(found, words)| found.contains(words)),
            "{body}: {found:?}"
        );
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    /// Replies are scrambled lines of the file itself, which get far further than random text does.
    #[test]
    fn no_reply_changes_a_byte_outside_its_definition(
        file in any::<Index>(),
        target in any::<Index>(),
        edits in prop::collection::vec((any::<Index>(), any::<Index>(), 0..4), 0..4),
        crlf in any::<bool>(),
    ) {
        let samples = language_samples();
        let (name, text) = file.get(&samples);
        let text = text.replace("20", "é20");
        let text = if crlf { text.replace('\n', "\r\n") } else { text };
        let sandbox = Sandbox::new(&[(name, &text)]);
        let (id, symbol) = target.get(&sandbox.copy(name, "x").code().symbols()).clone();
        let draft = sandbox.copy(&format!("{{{name}: {{func: {}}}}}", crate::yaml::quote(&symbol)), "x");
        let (all, span): (Vec<&str>, _) = (text.lines().collect(), draft.code().definitions[id].span.clone());
        let mut lines: Vec<&str> = text[span.clone()].lines().collect();
        for (at, from, kind) in edits {
            let at = at.index(lines.len());
            match kind {
                0 => lines[at] = all[from.index(all.len())],
                1 => lines.insert(at, all[from.index(all.len())]),
                2 => lines.insert(at, lines[at]),
                _ => lines.extend(&all[from.index(all.len())..]),
            }
        }
        if let Ok(edit) = judged(&draft, id, "Fix it", &lines.join("\n")) {
            let new = edit.draft.code();
            let (before, after) = (&text[..span.start], &text[span.end..]);
            prop_assert!(new.text.starts_with(before) && new.text.ends_with(after), "{}", new.text);
            prop_assert!(new.faults.len() <= draft.code().faults.len());
        }
    }
}
