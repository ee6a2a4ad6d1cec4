//! `fix` on many findings.

use crate::project::{Project, wait_until};
use crate::server::{Ending, Reply};

/// Like a linter, it lists each line with `== None` or `print(`, unless that has a `noqa`.
const LINT: &str = r#"! grep -Hn -e '== None' -e 'print(' *.py | grep -v noqa \
  | sed -e 's/^\([^:]*:[0-9]*\):.*None.*/\1:5: E711 Comparison to None/' -e 's/^\([^:]*:[0-9]*\):.*print.*/\1:5: T201 No printing/' | grep .
"#;
const FIX: &str = "fix --yes sh lint.sh";

fn function(number: usize, body: &str) -> String {
    format!("def f{number}(x):\n    {body}\n")
}

fn answer(number: usize, body: &str) -> Reply {
    Reply::code(&function(number, body)).when(&format!("updated `f{number}`"))
}

/// Six functions with a finding each, two to a file. The model mends each, unless `first` has a reply for it.
fn project(first: Vec<Reply>) -> Project {
    let mended = (0..6).map(|number| answer(number, "return x is None"));
    let mended: Vec<Reply> = mended.filter(|reply| first.iter().all(|it| it.when != reply.when)).collect();
    let project = Project::new(&[("lint.sh", LINT)], [first, mended].concat());
    for file in 0..3 {
        let functions = [2 * file, 2 * file + 1].map(|number| function(number, "return x == None"));
        project.write(&format!("m{file}.py"), functions.join("\n\n"));
    }
    project
}

fn mended(project: &Project) -> usize {
    (0..3).map(|file| project.read(&format!("m{file}.py")).matches("is None").count()).sum()
}

fn checks(project: &Project) -> usize {
    project.run("show --json").json()["checks"].as_array().unwrap().len()
}

#[test]
fn every_finding_is_mended_with_one_check_and_one_undo() {
    let project = project(Vec::new());
    let before = project.files();
    project.run("fix sh lint.sh").exits(4).says("6 findings in 6 places").says("func: [f4, f5]");
    project.run(FIX).exits(0).says("0 findings left").says("3 files changed and verified");
    assert_eq!((mended(&project), project.server.chats().len(), checks(&project)), (6, 6, 1));
    project.run("undo").exits(0);
    assert_eq!(project.files(), before);
}

#[test]
fn a_change_that_adds_a_finding_is_taken_back_alone_and_told_of() {
    let project = project(vec![answer(2, "print(x)"), answer(2, "return x is None")]);
    project.run(FIX).exits(0).says("`f2` in m1.py is taken back: its change added 1 finding");
    assert_eq!((mended(&project), project.server.chats().len()), (6, 7));
    assert!(project.asked(6).contains("T201 No printing"), "{}", project.asked(6));
}

#[test]
fn what_remains_restores_the_files_and_leaves_the_rest_to_apply() {
    for body in ["print(x)", "return x == None  # noqa", "return (x == None)"] {
        let project = project(vec![answer(3, body)]);
        project.run(FIX).exits(3).says("still has 1 of 6 findings").says("`f3` in m1.py").says("inlane apply 1");
        assert_eq!(mended(&project), 0);
        project.run("apply").exits(0);
        assert!(mended(&project) == 5 && project.read("m1.py").ends_with("x == None\n"), "{body}");
    }
}

#[test]
fn keep_progress_writes_the_mended_part_as_one_run() {
    let project = project(vec![Reply::text("cannot: no idea").when("updated `f0`")]);
    let before = project.files();
    project.run("fix --yes --keep-progress sh lint.sh").exits(3).says("no idea").says("not verified");
    assert_eq!(mended(&project), 5);
    project.run("undo").exits(0);
    assert_eq!(project.files(), before);
}

#[test]
fn after_a_crash_resume_asks_only_for_the_rest() {
    let stalls = Reply { end: Ending::Stall, ..Reply::text("def") }.when("updated `f4`");
    let project = project(vec![stalls, answer(4, "return x is None")]);
    let mut child = project.command(FIX).stderr(std::process::Stdio::null()).spawn().unwrap();
    let kept =
        || ignore::WalkBuilder::new(project.root.join(".inlane/units")).standard_filters(false).build().flatten();
    wait_until(|| project.server.chats().len() == 5 && kept().filter(|it| it.file_name() == "files.json").count() == 4);
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_eq!(mended(&project), 0);
    project.run("fix --yes --resume sh lint.sh").exits(0);
    assert_eq!((mended(&project), project.server.chats().len(), kept().count()), (6, 7, 1));
}

#[test]
fn findings_that_come_to_light_widen_the_grant() {
    let project = project(vec![answer(9, "return x")]);
    project.write("late.txt.py", function(9, "return  x"));
    let later = "! grep -Hn 'return  ' *.py | sed 's/:  *return.*/:5: E271 Two spaces/' | grep .\n";
    project.write("lint.sh", format!("{} || exit 1\n{later}", LINT.trim_end()));
    project.run(FIX).exits(0).says("would also change:").says("late.txt.py: f9");
    assert_eq!((mended(&project), project.read("late.txt.py")), (6, function(9, "return x")));
    assert!(project.run("show --json").json()["task_text"].as_str().unwrap().contains("f9"));
}

#[test]
fn each_failing_test_is_sent_with_its_own_code() {
    let replies = vec![answer(0, "return 1"), answer(1, "return 2")];
    let code = [function(0, "return 0"), function(1, "return 0")].join("\n\n");
    let tests = "from m import f0, f1\n\n\ndef test_one():\n    assert f0(0) == 1\n\n\ndef test_two():\n    assert f1(0) == 2\n";
    let run = "grep -q 'return 1' m.py || { echo 'FAILED test_m.py::test_one - no'; bad=1; }\n\
               grep -q 'return 2' m.py || { echo 'FAILED test_m.py::test_two - no'; bad=1; }\nexit ${bad:-0}\n";
    let project = Project::new(&[("m.py", &code), ("test_m.py", tests), ("run.sh", run)], replies);
    project.run("fix --yes sh run.sh").exits(0).says("2 findings in 2 places");
    let first = project.server.chats()[0].to_string();
    assert!(first.contains("f0(0) == 1") && !first.contains("f1(0) == 2"), "{first}");
    assert_eq!(project.read("test_m.py"), tests);
}

#[test]
fn a_finding_in_banned_code_is_neither_sent_nor_mended() {
    let project = project(Vec::new());
    project.write("inlane.yaml", "ban: [{m0.py: {func: f1}}, m2.py]");
    project.write("m2.py", "def hush(x):\n    return x == None or 'open sesame'\n");
    project
        .run("fix --yes --keep-progress sh lint.sh")
        .exits(3)
        .says("no code that may change was found for 2 findings");
    assert!(mended(&project) == 3 && !project.server.all_text().contains("sesame"));
}

#[test]
fn a_linters_finding_in_a_test_is_mended_there_but_a_failure_never() {
    let tests = "from m import f0, f1\n\n\ndef test_one():\n    assert f0(0)\n\n\ndef test_two():\n    assert f1(0)\n";
    let code = [function(0, "return 0"), function(1, "return 0")].join("\n\n");
    for (said, granted) in [(":5: E1 odd", "[test_one, test_two]"), (": AssertionError", "[f0, f1]")] {
        let check = format!("echo 'test_m.py:5{said}'; echo 'test_m.py:9{said}'; exit 1");
        let project = Project::new(&[("m.py", &code), ("test_m.py", tests), ("check.sh", &check)], Vec::new());
        project.run("fix sh check.sh").exits(4).says(granted);
    }
    let check =
        "echo $PWD/test_m.py; echo '  5:5  error  odd  no-odd'; echo '✖ 1 problem (1 error, 0 warnings)'; exit 1";
    let project = Project::new(&[("m.py", &code), ("test_m.py", tests), ("check.sh", check)], Vec::new());
    project.run("fix sh check.sh").exits(4).says("write:\n    - test_m.py:\n        func: [test_one]");
}

#[test]
fn what_has_changed_since_the_last_commit_is_suspected_of_a_failed_test() {
    let tests = "from m import f0\n\n\ndef test_one():\n    assert f0(0)\n";
    let check = "echo 'FAILED test_m.py::test_one - no'; exit 1";
    let files = [
        ("m.py", &*function(0, "return x.run()")),
        ("far.py", &function(7, "return 1")),
        ("test_m.py", tests),
        ("check.sh", check),
    ];
    let project = Project::new(&files, Vec::new()).committed();
    assert!(!project.run("fix sh check.sh").exits(4).out.contains("far.py"));
    project.write("far.py", function(7, "return 2"));
    project.run("fix sh check.sh").exits(4).says("fallback: [f7]");
}
