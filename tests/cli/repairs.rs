//! How `fix` finds the fault, and how attempts are spent.

use crate::project::{OVEN, Project, heat};
use crate::server::Reply;

/// The task that `fix` proposes for a command that prints `output`.
fn proposed(files: &[(&str, &str)], folder: &str, output: &str) -> String {
    let project = Project::new(files, Vec::new());
    project.write("inlane.yaml", "");
    project.write("../output", output);
    let ran = project.run(&format!("-C {folder} fix 'cat {}/../output; false'", project.root.display())).exits(4);
    ran.all.split_once("The proposed task:").unwrap().1.to_owned()
}

#[test]
fn of_two_namesakes_the_output_or_the_folder_tells_which_is_meant() {
    let (c, go) = ("int f() {\n  return 1;\n}\n", "package p\n\nfunc F() int {\n\treturn 1\n}\n");
    let files = [
        ("a/x.c", c),
        ("store/x.c", c),
        ("a/x.go", go),
        ("store/x.go", go),
        ("store/package.json", "{\"name\": \"@s/db\"}"),
    ];
    for (folder, output, path) in [
        ("store", "x.c:2:3: error: no", "store/x.c"),
        (
            ".",
            "make[1]: Leaving directory '/b/a'\nmake[1]: Entering directory '/b/store'\nx.c:2:3: error: no",
            "store/x.c",
        ),
        (".", "@s/db:build: x.c:2:3 - error: no", "store/x.c"),
        (".", "ok  \tshop/a\t0.1s\n--- FAIL: TestF\n    x.go:4: no\nFAIL\nFAIL\tshop/store\t0.1s", "store/x.go"),
    ] {
        let task = proposed(&files, folder, output);
        assert!(task.contains(&format!("- {path}:")) && !task.contains("- a/"), "{output}\n{task}");
    }
}

#[test]
fn a_failed_assertion_blames_the_namesake_that_the_test_can_reach() {
    let (code, output) = ("def half(x):\n    return x\n", "store/test_it.py:4: AssertionError");
    for (import, path) in [("from . import *", "store/sums.py"), ("from calc import *", "a/calc.py")] {
        let test = format!("{import}\n\ndef test_it():\n    assert half(2) == 1\n");
        let task = proposed(&[("a/calc.py", code), ("store/sums.py", code), ("store/test_it.py", &test)], ".", output);
        assert!(task.contains(path) && task.matches("[half]").count() == 1, "{task}");
    }
}

#[test]
fn a_stack_is_one_fault_and_its_callees_and_callers_are_suspects() {
    let code = "function tax(x) {\n  return x;\n}\nfunction total(x) {\n  return tax(x).y.z;\n}\nfunction pay() {\n  total(1);\n}\n";
    let task = proposed(&[("cart.js", code)], ".", "TypeError: no z\n ❯ total cart.js:5:3\n ❯ pay cart.js:8:3\n");
    assert!(task.contains("func: [total]") && task.contains("fallback: [tax, pay]"), "{task}");
}

#[test]
fn a_suspect_is_tried_afresh_when_the_first_place_leads_nowhere() {
    let task = "prompt: Fix it\nverify: grep -q 25 oven.py\nattempts: 5\naccess: {write: [{oven.py: {func: heat, fallback: timer}}]}";
    let replies = vec![heat(190), heat(200), heat(210), heat(220), Reply::code("def timer():\n    return 25")];
    let project = Project::new(&[("oven.py", OVEN), ("task.yaml", task)], replies);
    project.run("run task.yaml").exits(0);
    assert_eq!(project.read("oven.py"), OVEN.replace("20\n", "25\n"));
    assert!(project.asked(2).contains("return 180") && project.asked(1).contains("First say why"));
}

#[test]
fn a_diagnosis_without_code_is_continued_and_costs_no_attempt() {
    let diagnosis = Reply { text: " the oven is too cold.\n".to_owned(), ..Reply::default() };
    let project = Project::oven("verify: grep -q 210 oven.py\nattempts: 2", vec![heat(190), diagnosis, heat(210)]);
    project.run("run task.yaml").exits(0);
    assert_eq!(project.read("oven.py"), OVEN.replace("180", "210"));
    assert_eq!(project.asked(2), project.asked(1));
    let begun = &project.server.chats()[2]["messages"][2]["content"];
    assert_eq!(begun, "The check fails because the oven is too cold.\n\n```python\n");
}

#[test]
fn a_repair_that_loses_a_line_is_left_to_its_check() {
    let task = "prompt: Fix it\nverify: grep -q 210 oven.py\naccess: {write: [{oven.py: {func: heat}}]}";
    let with_fan = |degrees| format!("def heat():\n    start_fan(speed)\n    return {degrees}\n");
    let project =
        Project::new(&[("oven.py", &with_fan(180)), ("task.yaml", task)], vec![Reply::code(&with_fan(190)), heat(210)]);
    let ran = project.run("run task.yaml").exits(0).says("lost a line");
    assert!(!ran.all.contains("asking once more"), "{}", ran.all);
}

#[test]
fn a_try_that_mends_some_failures_is_built_on() {
    let check = "r=0; for n in 1 2; do grep -q \"# $n\" oven.py || { echo \"FAILED test_$n\"; r=1; }; done; exit $r";
    let with = |lines: &str| Reply::code(&format!("def heat():\n    return 180  {lines}"));
    let project = Project::oven(
        "verify: sh check.sh\nattempts: 4",
        vec![with("# 1"), with("# 1 # 3"), with("# 1 # 4"), with("# 1 # 2")],
    );
    project.write("check.sh", check);
    project.run("run task.yaml").exits(0);
    assert!(project.asked(3).contains("# 1\n") && !project.asked(3).contains("# 4"), "{}", project.asked(3));
}

#[test]
fn a_reply_that_changes_nothing_is_shown_how_the_check_fails() {
    let project = Project::oven("verify: grep -q 200 oven.py || { echo too cold; false; }", vec![heat(180), heat(200)]);
    project.run("run task.yaml").exits(0);
    assert!(project.asked(1).contains("too cold"));
}

#[test]
fn an_old_failure_is_reported_and_not_chased_unless_it_leads_to_the_grant() {
    for (imported, requests) in [("os", 1), ("kitchen", 3)] {
        let project = Project::oven("verify: \"echo 'test_door.py:3: AssertionError'; false\"", vec![heat(200)]);
        project.write("test_door.py", format!("import {imported}\ndef test_door():\n    assert 0\n"));
        project.write("kitchen.py", "import oven\n");
        let ran = project.run("run task.yaml").exits(3);
        assert_eq!((project.server.chats().len(), ran.all.contains("without the edit too")), (requests, requests == 1));
        assert_eq!(project.read("oven.py"), OVEN);
    }
}

#[test]
fn a_time_budget_outlasts_the_attempts_and_ends() {
    let project = Project::oven("verify: grep -q 207 oven.py\nattempts: 1", (200..208).map(heat).collect());
    project.run("run task.yaml --for 1h").exits(0);
    assert_eq!(project.server.chats().len(), 8);
    Project::oven("verify: 'false'\nfor: 1s", vec![heat(200)]).run("run task.yaml").exits(3);
    Project::oven("for: 10", Vec::new()).run("run task.yaml").exits(2).says("such as 90s");
}

#[test]
fn each_failed_test_leads_to_its_own_fault() {
    let tests = "def test_a():\n    assert heat() == 1\n\ndef test_b():\n    assert timer() == 1\n";
    let output = "test_it.py:2: AssertionError\ntest_it.py:5: AssertionError";
    assert!(proposed(&[("oven.py", OVEN), ("test_it.py", tests)], ".", output).contains("[heat, timer]"));
}

#[test]
fn an_unrelated_failure_is_not_chased_once_it_alone_is_left() {
    let check = "grep -q 200 oven.py || printf 'test_oven.py:1: Error\\nFAILED oven\\n'\n\
                 printf 'test_door.py:1: Error\\nFAILED door\\n'; false";
    let project = Project::oven("verify: sh check", vec![heat(200)]);
    for (path, text) in [("check", check), ("test_oven.py", "import oven\n"), ("test_door.py", "assert 0\n")] {
        project.write(path, text);
    }
    project.run("run task.yaml").exits(3).says("without the edit too");
    assert_eq!(project.server.chats().len(), 1);
}

#[test]
fn the_whole_file_counts_though_an_excerpt_of_it_comes_first() {
    let before = "import os\nimport sys\n\n\ndef join(items):\n    spare = 1\n    return sys.intern(items)\n";
    let after = before.replace("import os\n", "import re\n").replace("= 1", "= os, re");
    let reply =
        Reply { text: format!("```\nimport re\n```\nIn full:\n```\nimport os\n{after}```"), ..Reply::default() };
    let project = Project::new(&[("a.py", before)], vec![reply]);
    project.write("task.yaml", "prompt: Fix it\nerr: 'a.py:1:1: re is missing'\naccess: {write: a.py}");
    project.run("run task.yaml").exits(0);
    assert_eq!(project.read("a.py"), format!("import os\n{after}"));
}

#[test]
fn a_partial_file_keeps_the_imports_of_the_parts_that_it_leaves_out() {
    let before = "import os\nimport sys\n\n\ndef here():\n    return os.getcwd()\n\n\ndef leave():\n    sys.exit()\n";
    let project = Project::new(&[("a.py", before)], vec![Reply::code("def here():\n    return '.'")]);
    project.write("task.yaml", "prompt: Return a dot\naccess: {write: a.py}");
    project.run("run task.yaml").exits(0);
    assert_eq!(project.read("a.py"), before.replace("import os\n", "").replace("os.getcwd()", "'.'"));
}
