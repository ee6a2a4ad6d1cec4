//! One change in many files.

use crate::project::Project;
use crate::server::{Behaviour, Reply};

const EDIT: &str = "edit src --each old-router -p 'Import from new-router'";

fn swap(number: usize) -> Reply {
    let [old, new] = ["old", "new"].map(|age| format!("import {{ go }} from '{age}-router';"));
    Reply::text(&format!("```\n<<<<<<< OLD\n{old}\n=======\n{new}\n>>>>>>> NEW\n```"))
        .when(&format!("- src/f{number}.ts:"))
}

/// Of twenty files, the first `matching` import the old router.
fn project(matching: usize, replies: Vec<Reply>) -> Project {
    let project = Project::new(&[], replies);
    for number in 0..20 {
        let library = if number < matching { "old-router" } else { "other" };
        project.write(
            &format!("src/f{number}.ts"),
            format!("import {{ go }} from '{library}';\n\nexport const v{number} = () => go();\n"),
        );
    }
    project
}

fn changed(project: &Project) -> usize {
    (0..20).filter(|number| project.read(&format!("src/f{number}.ts")).contains("new-router")).count()
}

#[test]
fn each_file_with_a_match_costs_one_request_and_sees_the_first_edit() {
    let project = project(5, (0..5).map(swap).collect());
    let before = project.files();
    project.run(EDIT).exits(0).says("5 files changed");
    assert_eq!((changed(&project), project.server.chats().len()), (5, 5));
    assert!(!project.asked(0).contains("Elsewhere") && project.asked(4).contains("+import { go } from 'new-router';"));
    project.run("undo").exits(0);
    assert_eq!(project.files(), before);
}

#[test]
fn a_match_that_remains_is_listed() {
    let project = project(3, vec![swap(0), swap(2)]);
    let ran = project.run(&format!("{EDIT} --json")).exits(0);
    assert_eq!(ran.json()["runs"][0]["remaining_matches"], serde_json::json!(["src/f1.ts:1"]));
    project.run("undo").exits(0);
    project.run(EDIT).exits(0).says("still matches: src/f1.ts:1");
}

#[test]
fn a_bad_pattern_or_one_without_a_match_is_refused() {
    let project = project(1, Vec::new());
    project.run("edit src --each 'go(' -p x").exits(2).says("not a valid regular expression: unclosed group");
    project.run("edit src --each absent -p x").exits(2).says("matches nothing");
    project.run("edit src --each old-router --ban src/f0.ts -p x").exits(2).says("matches nothing");
    project.run("edit src --each 'v3 = ' --ban src/f3.ts:v3 -p x").exits(2).says("matches nothing");
    assert!(project.server.chats().is_empty());
}

#[test]
fn one_file_that_fails_writes_nothing_and_resume_asks_only_for_that() {
    let project =
        project(4, vec![Reply::text("cannot: too hard").when("- src/f2.ts:"), swap(0), swap(1), swap(2), swap(3)]);
    project.run(EDIT).exits(1).says("src/f2.ts: the model cannot do it: too hard").says("--resume");
    assert_eq!(changed(&project), 0);
    project.run(&format!("{EDIT} --resume")).exits(0);
    assert_eq!((changed(&project), project.server.chats().len()), (4, 5));
}

#[test]
fn units_go_at_once_and_the_order_of_replies_makes_no_difference() {
    let run = |flags: &str, slots, delay: fn(usize) -> u64| {
        let replies = (0..9).map(|number| Reply { delay_ms: delay(number), ..swap(number) }).collect();
        let project = project(9, replies).behaving(Behaviour { slots, ..Behaviour::default() });
        let ran = project.run(&format!("{EDIT} --json --host {} {flags}", project.server.address)).exits(0);
        let record = &ran.json()["runs"][0];
        let questions: Vec<_> =
            record["exchanges"].as_array().unwrap().iter().map(|it| it["question"].clone()).collect();
        let at_once = project.server.script.lock().unwrap().at_once.1;
        ((record["diff"].clone(), questions), at_once)
    };
    let (serial, one) = run("", None, |_| 0);
    let (by_flag, three) = run("--jobs 3", None, |number| if number == 1 { 1500 } else { 300 });
    let (by_server, two) = run("--api openai", Some(2), |number| if number == 2 { 1500 } else { 300 });
    assert!(one == 1 && (2..=3).contains(&three) && two == 2, "{one} {three} {two}");
    assert!(serial == by_flag && serial == by_server);
}

#[test]
fn a_models_search_can_start_it() {
    let own = [
        Reply::text("search old-router").when("existing files that match"),
        Reply::text("each old-router").when("4 files that you may"),
    ];
    let project = project(4, own.into_iter().chain((0..4).map(swap)).collect());
    project.run("edit src -p 'Import from new-router everywhere'").exits(0);
    assert_eq!((changed(&project), project.server.chats().len()), (4, 7));
}

#[test]
fn a_task_has_it_as_a_key_and_only_granted_definitions_change() {
    let code = "def a():\n    print(1)\n\n\ndef b():\n    print(2)\n\n\ndef c():\n    return 3\n";
    let task = "prompt: Return it\neach: 'print\\('\naccess: {write: [{m.py: {func: [a, c]}}]}";
    for (planning, requests) in [("free", 1), ("guided", 2)] {
        let files = [("m.py", code), ("task.yaml", &format!("{task}\nplanning: {planning}"))];
        let project = Project::new(&files, vec![Reply::code("def a():\n    return 1")]);
        let shown = project.run("context task.yaml").exits(0);
        project.run("run task.yaml").exits(0).says("still matches: m.py:6");
        assert_eq!(
            (project.read("m.py"), project.server.chats().len()),
            (code.replace("print(1)", "return 1"), requests)
        );
        assert!(shown.out.contains("print(1)") && !project.server.all_text().contains("print(2)"));
    }
}

#[test]
fn a_file_too_long_for_one_request_is_done_in_turns() {
    let function = |number: usize, call: &str| format!("def f{number}():\n    {call}({:?})\n", "word ".repeat(500));
    let replies = (0..4).map(|number| Reply::code(&function(number, "repr")).when(&format!("`f{number}` in m.py")));
    let all = |call| (0..4).map(|number| function(number, call)).collect::<Vec<_>>().join("\n\n");
    let project = Project::new(&[("m.py", &all("print"))], replies.collect());
    project.run("edit m.py --each print -p 'Use repr' --max-window 2600").exits(0);
    assert_eq!((project.read("m.py"), project.server.chats().len()), (all("repr"), 4));
}

#[test]
fn what_the_units_leave_broken_together_is_mended_or_fails_the_run() {
    let files = [("a.py", "def old():\n    return 1\n"), ("b.py", "from a import old\n\nprint(old())\n")];
    let project = Project::new(&files, vec![Reply::text("rename old to new").when("- a.py:")]);
    project.run("edit a.py --each 'def old' -p 'Call it new'").exits(1);
    assert_eq!(project.read("a.py"), files[0].1);
}
