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
fn a_test_leads_through_its_imports_to_one_of_many_namesakes() {
    let code = "def half(x):\n    return x\n";
    for (import, call) in [
        ("from z.sums import half", "half"),
        ("from z import sums", "sums.half"),
        ("from z import half", "half"),
        ("from z.sums import half as part", "part"),
    ] {
        let test = format!("{import}\n\ndef test_it():\n    assert {call}(2) == 1\n");
        let files = [("a/sums.py", code), ("b/sums.py", code), ("z/sums.py", code), ("tests/test_it.py", &test)];
        let task = proposed(&files, ".", "tests/test_it.py:4: AssertionError");
        assert!(task.contains("z/sums.py") && task.matches("half]").count() == 1, "{import}\n{task}");
    }
}

#[test]
fn a_test_leads_to_what_it_tests_and_falls_back_on_what_else_it_runs() {
    let cart = "VAT = 2\n\nclass Other:\n    def net(self):\n        return 0\n\nclass Cart:\n    def __init__(self):\n        \
                self.items = []\n\n    def add(self, x):\n        self.items.append(x)\n\n    def net(self):\n        \
                return VAT\n\n    @property\n    def total(self):\n        return self.net()\n";
    let fixture = "from cart import Cart\n\ndef filled():\n    return Cart().add(1)\n";
    for (parameter, body, granted) in [
        (
            "",
            "c = Cart(); c.add(2)\n    assert c.total == 2",
            "[Cart.total]\n        fallback: [Cart.net, Cart.__init__, Cart.add, VAT]",
        ),
        ("", "pass\n    assert Cart() + Cart() == 2", "[Cart]\n        fallback: [VAT]"),
        ("", "pass\n    assert VAT == 1", "[VAT]"),
        ("filled", "pass\n    assert filled == 1", "[Cart.add]"),
    ] {
        let test = format!("from cart import Cart, VAT\n\ndef test_it({parameter}):\n    {body}\n");
        let files = [("cart.py", cart), ("conftest.py", fixture), ("test_it.py", &test)];
        let task = proposed(&files, ".", "test_it.py:5: AssertionError");
        assert!(task.contains(&format!("- cart.py:\n        func: {granted}")), "{body}\n{task}");
    }
}

#[test]
fn an_assertion_of_the_program_that_is_run_is_not_granted() {
    let main = "int add(int, int);\nint main(void) {\n  assert(add(2, 1) == 3);\n}\n";
    let files = [("m.c", "int add(int a, int b) {\n  return a - b;\n}\n"), ("t.c", main)];
    let task = proposed(&files, ".", "t: t.c:3: main: Assertion `add(2, 1) == 3' failed.");
    let (write, read) = task.split_once("read:").unwrap();
    assert!(write.contains("[add]") && !write.contains("t.c") && read.contains("[main]"), "{task}");
}

#[test]
fn a_check_that_throws_in_main_is_not_granted() {
    let main = "class Main {\n  static void main() {\n    if (Tax.of(1) != 2) throw new AssertionError();\n  }\n}\n";
    let files = [("Tax.java", "class Tax {\n  static int of(int n) {\n    return n;\n  }\n}\n"), ("Main.java", main)];
    let task = proposed(&files, ".", "java.lang.AssertionError\n\tat Main.main(Main.java:3)");
    let (write, read) = task.split_once("read:").unwrap();
    assert!(write.contains("[Tax.of]") && !write.contains("Main") && read.contains("[Main.main]"), "{task}");
}

#[test]
fn what_loads_the_data_in_a_folder_of_tests_is_no_suspect() {
    let test = "from load import rows\nfrom sums import half\n\ndef test_it():\n    x = rows()\n    assert half(x)\n";
    let mut files =
        vec![("sums.py", "def half(x):\n    return x\n"), ("checks/load.py", "def rows():\n    return 0\n")];
    for (tests, is_suspect) in [(&["checks/test_a.py"][..], true), (&["checks/test_b.py", "checks/test_c.py"], false)] {
        files.extend(tests.iter().map(|path| (*path, test)));
        let task = proposed(&files, ".", "checks/test_a.py:6: AssertionError");
        assert!(task.contains("func: [half]") && task.contains("fallback: [rows]") == is_suspect, "{task}");
    }
}

#[test]
fn a_test_that_is_only_named_leads_to_the_fault() {
    let rust = |name: &str| format!("fn {name}() {{}}\n\n#[test]\nfn parses() {{\n    {name}();\n}}\n");
    let files = [
        ("m.go", "package m\n\nfunc Twice(x int) int {\n\treturn x\n}\n"),
        ("m_test.go", "package m\n\nfunc TestTwice(t *T) {\n\tcheck(t, Twice(2), 4)\n}\n"),
        ("util_test.go", "package m\n\nfunc check(t *T, got, want int) {\n\tt.Error(got)\n}\n"),
        ("src/cart.rs", &rust("net")),
        ("src/invoice.rs", &rust("gross")),
    ];
    for (output, granted) in [
        ("--- FAIL: TestTwice (0.00s)\n    util_test.go:4: 2\nFAIL", "Twice"),
        ("warning: unused\n --> src/cart.rs:1:4\ntest invoice::parses ... FAILED\nError: 1", "gross"),
    ] {
        let task = proposed(&files, ".", output);
        let write = task.split_once("read:").unwrap().0;
        assert!(write.contains(&format!("func: [{granted}]")) && write.matches("func:").count() == 1, "{task}");
    }
}

#[test]
fn a_suspect_may_be_reached_without_its_name_or_lie_in_a_header() {
    let cart = "struct Cart;\n\nimpl Cart {\n    fn new() -> Self {\n        Self\n    }\n}\n\n\
                impl Display for Cart {\n    fn fmt(&self) {}\n}\n";
    let files = [
        ("src/cart.rs", cart),
        ("tests/it.rs", "use shop::cart::Cart;\n\n#[test]\nfn shows() {\n    assert!(Cart::new().to_string());\n}\n"),
        ("q.h", "#ifndef Q_H\n#define Q_H\n#define CAP 4\n#endif\n"),
        ("q.c", "#include \"q.h\"\nint room(int n) {\n  return 1 / (CAP - n);\n}\n"),
        ("ts/user.ts", "interface User {\n  nam: string;\n}\nexport function show(u: User) {\n  return u.name;\n}\n"),
        ("ts/index.ts", "export { show as label } from './user';\n"),
        ("a.spec.ts", "import { label } from './ts';\ntest('it', () => {\n  expect(label(1)).toBe(2);\n});\n"),
    ];
    for (output, granted) in [
        ("   at ./tests/it.rs:5:5", "[Cart.new]\n        fallback: [Cart.fmt]"),
        ("#0  room () at q.c:3", "fallback: [CAP]"),
        ("ts/user.ts(5,12): error TS2551: 'name' is not on type 'User'.", "[show]\n        fallback: [User]"),
        ("ts/user.ts(5,12): error TS1005: ';' expected.", "[show]\n        imports"),
        (" ❯ a.spec.ts:3:20", "func: [show]"),
    ] {
        let task = proposed(&files, ".", output);
        assert!(task.contains(granted), "{output}\n{task}");
    }
}

#[test]
fn a_suspect_that_every_step_points_to_costs_no_attempt_and_no_question() {
    let code = "fn net() -> u8 {\n    tax()\n}\n\nfn gross() -> u8 {\n    net()\n}\n\nfn tax() -> u8 {\n    2\n}\n";
    let task = "prompt: Fix it\nverify: grep -q 3 a.rs\nattempts: 1\n\
                access: {write: [{a.rs: {func: [net, gross], fallback: tax}}]}";
    let tax = Reply::code("fn tax() -> u8 {\n    3\n}");
    let project = Project::new(&[("a.rs", code), ("task.yaml", task)], vec![tax; 3]);
    project.run("run task.yaml").exits(0);
    assert_eq!(project.read("a.rs"), code.replace('2', "3"));
}

#[test]
fn a_model_sees_the_suspects_and_may_mend_one_in_the_first_attempt() {
    let (price, rate) = ("def price(n):\n    return n * VAT\n", Reply::code("VAT = 3"));
    for (home, grant) in [
        ("shop.py", "{shop.py: {func: price, fallback: VAT}}"),
        ("rates.py", "{shop.py: {func: price}}, {rates.py: {fallback: VAT}}"),
    ] {
        let task = format!("prompt: Fix it\nverify: grep -q 3 {home}\nattempts: 1\naccess: {{write: [{grant}]}}");
        let project = Project::new(&[("shop.py", price), ("task.yaml", &task)], vec![rate.clone(), rate.clone()]);
        let before = format!("VAT = 2\n\n\n{price}");
        project.write(home, &before);
        project.run("run task.yaml").exits(0);
        assert_eq!(project.read(home), before.replace('2', "3"));
        assert!(project.asked(0).contains("VAT = 2"));
    }
}

#[test]
fn what_a_failed_attempt_added_goes_without_a_question() {
    let task = "prompt: Fix it\nverify: grep -q 210 oven.py\naccess: {write: [{oven.py: {func: heat, imports: true}}]}";
    let slow = Reply::code("import time\n\ndef heat():\n    time.sleep(1)\n    return 190");
    let project = Project::new(&[("oven.py", OVEN), ("task.yaml", task)], vec![slow, heat(210)]);
    let ran = project.run("run task.yaml").exits(0);
    assert_eq!(project.read("oven.py").trim_start(), OVEN.replace("180", "210"));
    assert!(!ran.all.contains("lost a line"), "{}", ran.all);
}

#[test]
fn a_stack_is_one_fault_and_its_callees_and_callers_are_suspects() {
    let code = "function tax(x) {\n  return x;\n}\nfunction total(x) {\n  return tax(x).y.z;\n}\nfunction pay() {\n  total(1);\n}\n";
    let task = proposed(&[("cart.js", code)], ".", "TypeError: no z\n ❯ total cart.js:5:3\n ❯ pay cart.js:8:3\n");
    assert!(task.contains("func: [total]") && task.contains("fallback: [tax, pay]"), "{task}");
}

#[test]
fn a_suspect_is_tried_afresh_when_the_first_place_leads_nowhere() {
    let task = "prompt: Fix it\nverify: grep -q 25 oven.py\nattempts: 5\nplanning: guided\naccess: {write: [{oven.py: {func: heat, fallback: timer}}]}";
    let replies = vec![heat(190), heat(200), heat(210), heat(220), Reply::code("def timer():\n    return 25")];
    let project = Project::new(&[("oven.py", OVEN), ("task.yaml", task)], replies);
    project.run("run task.yaml").exits(0);
    assert_eq!(project.read("oven.py"), OVEN.replace("20\n", "25\n"));
    assert!(project.asked(2).contains("return 180") && project.asked(1).contains("First say why"));
}

#[test]
fn a_diagnosis_without_code_is_continued_and_costs_no_attempt() {
    let diagnosis = Reply { text: " the oven is too cold.\n".to_owned(), ..Reply::default() };
    let project = Project::oven(
        "verify: grep -q 210 oven.py\nattempts: 2\nplanning: guided",
        vec![heat(190), diagnosis, heat(210)],
    );
    project.run("run task.yaml").exits(0);
    assert_eq!(project.read("oven.py"), OVEN.replace("180", "210"));
    assert_eq!(project.asked(2), project.asked(1));
    let begun = &project.server.chats()[2]["messages"][2]["content"];
    assert_eq!(begun, "The check fails because the oven is too cold.\n\n```python\n");
}

#[test]
fn a_repair_that_loses_a_line_is_left_to_its_check() {
    let task =
        "prompt: Fix it\nplanning: guided\nverify: grep -q 210 oven.py\naccess: {write: [{oven.py: {func: heat}}]}";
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
        "verify: sh check.sh\nattempts: 4\nplanning: guided",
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
