use super::*;
use crate::intent::*;
use crate::scope::Place;
use crate::syntax::Code;
use crate::testing::Sandbox;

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

fn plain(description: &str) -> String {
    description.replace(" in a.py", "").replace('`', "")
}

fn stated(prompt: &str, error: &str) -> Vec<String> {
    let sandbox = Sandbox::new(&[("a.py", LIBRARY)]);
    let (scope, mut files) = sandbox.scope("a.py", prompt);
    Stated::of(&scope, &mut files, error).steps.iter().map(|step| plain(step.text(&files).as_str())).collect()
}

#[test]
fn only_the_two_exact_orders_are_steps_without_the_model() {
    assert_eq!(stated("Rename `late_fee` to fine.", ""), ["rename Library.late_fee to fine"]);
    assert_eq!(stated("remove Archive.lend", ""), ["remove Archive.lend"]);
    for prompt in [
        "Remove lend", "Remove duplicates", "Do not remove renew", "Remove renew's book", "Rename renew to a-b",
        "Add Serializable",
    ] {
        assert_eq!(stated(prompt, ""), [""; 0], "{prompt}");
    }
}

#[test]
fn the_lines_of_an_error_are_steps() {
    let traceback = "  File \"a.py\", line 25, in <module>\n  File \"a.py\", line 17, in total\n  \
                     File \"a.py\", line 14, in late_fee";
    assert_eq!(stated("Fix it", traceback), ["edit Library.late_fee"]);
    let faults = stated("Fix it", "a.py:1: unused\na.py:8: error: one\na.py:25: error: two");
    assert_eq!(faults, ["edit the imports", "edit Library.lend", "edit top-level code: print(Library().total())"]);
}

#[test]
fn the_place_that_the_words_favour_ranks_first_in_any_language() {
    let sandbox = Sandbox::new(&[("a.py", LIBRARY)]);
    for (prompt, best) in [
        ("late_fee should be capped at 5", "Library.late_fee"),
        ("The fee for being late is too low", "Library.late_fee"),
        ("Archive.lend must log the refusal", "Archive.lend"),
        ("A renewal must be refused after a year", "Library.renew"),
        ("Set LOAN_DAYS to 14", "LOAN_DAYS"),
        ("renew は予約された本を拒否すること", "Library.renew"),
        ("Kein PermissionError mehr", "Archive.lend"),
    ] {
        let (_, files) = sandbox.scope("a.py", prompt);
        let first = Ranking::new(&files, &files.ids().collect::<Vec<_>>(), prompt).places.remove(0);
        assert_eq!(plain(&first.place.describe(&files[first.file])), best, "{prompt}");
    }
}

#[test]
fn a_step_that_covers_another_takes_its_place_and_renames_go_first() {
    let sandbox = Sandbox::new(&[("a.py", LIBRARY)]);
    let (_, files) = sandbox.scope("a.py", "x");
    let (file, mut agenda) = (files.ids().next().unwrap(), Agenda::default());
    for (action, name) in [
        (Action::Write, "renew"),
        (Action::Write, "Library"),
        (Action::Write, "total"),
        (Action::Write, "LOAN_DAYS"),
        (Action::Remove, "LOAN_DAYS"),
        (Action::Rename(None), "total"),
    ] {
        let id = files[file].code().find(&crate::syntax::Name::parse(name, files[file].code())).unwrap();
        agenda.add(Step::new(action, file, Place::definition(&files[file], id), Origin::Model), &files);
    }
    let order: Vec<String> = agenda.pending().iter().map(|(_, step)| plain(step.text(&files).as_str())).collect();
    assert_eq!(order, ["rename Library.total", "edit Library", "remove LOAN_DAYS"]);
}

fn warning(name: &str, old: &str, new: &str, prompt: &str) -> Option<String> {
    let copy = Sandbox::new(&[(name, old)]).copy(name, prompt);
    super::doubt(&copy, &Code::parse(copy.code().language, new.to_owned()).unwrap(), prompt).map(|doubt| doubt.warning)
}

fn doubt(prompt: &str, body: &str) -> Option<String> {
    let old = "def pay(till, sum):\n    till.cash += sum\n    till.log.append(sum)\n    return till.cash\n";
    warning("a.py", old, &body.replace("; ", "\n    "), prompt)
}

#[test]
fn one_new_declaration_does_not_excuse_two_lost_ones() {
    let found =
        warning("a.css", "p {\n  border: none;\n  width: 5px;\n}\n", "p {\n  border-width: 1px;\n}", "Add a border");
    assert!(found.unwrap().ends_with("width: 5px;"));
}

#[test]
fn a_doubt_is_only_about_what_the_prompt_gave_no_reason_for() {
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
        ("Remove the log", format!("{head}; {cash}; {end}"), None),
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
