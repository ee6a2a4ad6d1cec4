use proptest::prelude::*;

use super::*;
use crate::project::Verify;
use crate::project::form::Written;
use crate::testing::{in_repository, seeded};

fn task(text: &str) -> Task {
    Task::parse("t.yaml", text).unwrap()
}

fn values(names: &[Written<String>]) -> Vec<&str> {
    names.iter().map(|name| name.value.as_str()).collect()
}

#[test]
fn legacy_keys_mix_with_new_ones_and_their_lists_are_united() {
    let task = task(
        "task: Title\ninstructions:\n  - One\n  - Note: two\nprompt: Three\nfeedback: yes\n\
         reference: a.py\nref: [b.py]\n\
         access:\n  write:\n    - c.cs:\n        functions: f\n        func: [Fire(int, bool), g]\n  \
         forbidden: x\n  ban: [y]\n",
    );
    assert_eq!(task.findings.errors, []);
    assert_eq!(task.prompt, "Title\nOne\nNote: two\nThree");
    assert_eq!(values(&task.write[0].functions), ["f", "Fire(int, bool)", "g"]);
    assert_eq!((task.bans.len(), task.references.len(), task.report, task.tips), (2, 2, true, true));
}

#[test]
fn a_slip_that_would_widen_access_is_an_error_on_its_line() {
    for (access, line, words) in [
        ("  write:\n    - a.py:\n        func: []\n", 5, "names no definition"),
        ("  write:\n    - a.py:\n        func:\n", 5, "names no definition"),
        ("  write:\n    - a.py:\n      func: [f]\n", 5, "Indent it"),
        ("  write:\n    - a.py: [f]\n", 4, "key: value"),
        ("  write: a.py\n  bans: [x]\n", 4, "Did you mean `ban`?"),
        ("  write: a.py\nban: [x]\n", 4, "under `access`"),
        ("  write: a.py\n  ban: x, y\n", 4, "reads like several"),
        ("  write: a.py\n  ban: [\"!x\"]\n", 4, "always wins"),
        ("  write: a.py\n  ban: [“x”]\n", 4, "straight quotes"),
        ("  write: true\n", 3, "takes paths"),
        ("  write: a.py\nhost: elsewhere\n", 4, "--host"),
    ] {
        let errors = task(&format!("prompt: x\naccess:\n{access}")).findings.errors;
        let is_it = |error: &&crate::error::Problem| error.to_string().contains(words);
        assert_eq!(
            errors.iter().find(is_it).map(|error| error.place.as_ref().unwrap().line),
            Some(line),
            "{access}: {errors:?}"
        );
    }
}

#[test]
fn a_prompt_that_a_hash_cut_short_is_warned_of_but_a_comment_is_not() {
    let warnings = |prompt: &str| task(&format!("prompt: {prompt}\naccess: {{write: a}}")).findings.warnings.len();
    assert_eq!(
        [warnings("Make it #fff"), warnings("Make it red    # a comment"), warnings("\"Make it #fff\"")],
        [1, 0, 0]
    );
}

#[test]
fn every_key_is_in_the_manual() {
    let pages = ["docs/task-file.md", "docs/settings.md"]
        .map(|page| std::fs::read_to_string(in_repository(page)).unwrap())
        .concat();
    let tables =
        [keys::TASK, keys::ACCESS, keys::WRITE, crate::project::Settings::KEYS, crate::project::user::UserConfig::KEYS];
    for name in tables.into_iter().flatten().flat_map(|key| key.spellings()) {
        assert!(pages.contains(&format!("`{name}`")), "{name}");
    }
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn a_proposal_reads_back_as_it_was_made(prompt in "[!-~][ -~]{0,20}[!-~]", name in "[a-z#.:>]{1,8}") {
        let (path, functions) = ("a b/[id].py".into(), vec![name.clone()]);
        let write = vec![ProposedEntry { path, functions, ..ProposedEntry::default() }];
        let proposal = Proposal { prompt: prompt.clone(), write, verify: vec!["false".into()], ..Proposal::default() };
        let read = task(&proposal.to_yaml());
        prop_assert_eq!(values(&read.write[0].functions), [name.as_str()]);
        prop_assert_eq!((read.prompt, read.verify), (prompt, Some(Verify::Commands(vec!["false".into()]))));
    }

    #[test]
    fn any_text_gives_a_task_or_an_error_with_a_line(
        text in "(prompt|access|write|func|[ :\n\\-\\[\\]{},#&*!|>'\"aé\t]){0,40}",
    ) {
        let problems = Task::parse("t", &text).map_or_else(|error| error.problems, |task| task.findings.errors);
        prop_assert!(problems.iter().all(|problem| problem.place.is_some()));
    }
}
