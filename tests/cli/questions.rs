//! `ask` and `review`.

use serde_json::json;

use crate::project::Project;
use crate::server::{Ending, Reply};

const CART: &str = "def total(prices):\n    return sum(prices)\n\n\ndef pin():\n    return 'correct horse battery'\n\n\ndef last():\n    return 3\n";
const SHOP: &str = "from cart import total\n\n\ndef bill(prices):\n    return total(prices) + 1\n";

fn shop(settings: &str, replies: &[&str]) -> Project {
    let settings = format!("ban: [private/, {{cart.py: {{func: pin}}}}]\n{settings}");
    let files = [
        ("cart.py", CART),
        ("shop.py", SHOP),
        ("private/key.py", "KEY = 'open sesame now'\n"),
        ("inlane.yaml", &settings),
    ];
    Project::new(&files, replies.iter().map(|reply| Reply::text(reply)).collect())
}

#[test]
fn an_answer_follows_look_ups_and_has_its_references_checked() {
    let project = shop(
        "read: true",
        &["show cart.py\nshow private/key.py", "It adds up a[b.c:9] in cart.py:2, not cart.py:99 or private/key.py:1."],
    );
    let before = project.files();
    let ran = project.run("ask -p 'Where is the total made?'").exits(0);
    assert_eq!(
        ran.out,
        "It adds up a[b.c:9] in cart.py:2, not cart.py:99 [no such line] or private/key.py:1 [no such line].\n"
    );
    let sent = project.server.all_text();
    assert!(project.asked(0).contains("2|     return sum(prices)") && sent.contains("10|     return 3"), "{sent}");
    assert!(!sent.contains("horse") && !sent.contains("sesame"));
    assert!(project.files() == before && !project.root.join(".inlane").exists());
    let json = project.run("ask cart.py:total -p Where --json").exits(0).json();
    assert_eq!(json["references"][0], json!({"path": "cart.py", "line": 2, "exists": true}));
}

#[test]
fn a_question_sends_only_what_is_named_or_may_be_read() {
    let project = shop("", &["show shop.py", "Here."]);
    project.run("ask -p 'Where is the total?'").exits(2).says("read: true");
    project.run("ask absent.py -p Where").exits(2).says("does not exist");
    project.run("ask private/key.py -p Where").exits(2).says("banned");
    project.run("ask cart.py:pin -p Where").exits(2).says("is banned");
    project.run("ask cart.py:total -p 'Who uses the total?'").exits(0);
    assert!(!project.server.all_text().contains("bill") && !project.server.all_text().contains("return 3"));
}

#[test]
fn an_answer_that_breaks_off_fails() {
    let project =
        Project::new(&[("cart.py", CART)], vec![Reply { end: Ending::Length, ..Reply::text("It is in the") }]);
    project.run("ask cart.py -p Where").exits(1).says("broke off");
}

#[test]
fn a_review_sees_the_change_its_callers_and_the_rules() {
    let project = shop("read: true\nrules: [RULES.md]", &["- cart.py:1: `bill` passes no rate\n- cart.py:70: odd"]);
    project.write("RULES.md", "Keep signatures.");
    let project = project.committed();
    project.run("review").exits(0).says("no change to review");
    project.write("cart.py", CART.replace("total(prices)", "total(prices, rate)"));
    project.run("review --staged").exits(0).says("no change to review");
    project.run("review").exits(0).says("cart.py:1: `bill` passes no rate").says("cart.py:70 [no such line]");
    for seen in
        ["Keep signatures.", "-| def total(prices):", "1+| def total(prices, rate):", "5|     return total(prices) + 1"]
    {
        assert!(project.asked(0).contains(seen), "{seen}\n{}", project.asked(0));
    }
    project.write("yarn.lock", "left-pad@1\n");
    project.git("add -A");
    project.git("commit -qam 2");
    let json = project.run("review HEAD~1..HEAD --json").exits(0).json();
    assert!(json["findings"][0]["line"] == 1 && json["reviewed"] == json!(["cart.py"]), "{json}");
}

#[test]
fn no_version_of_banned_text_is_reviewed() {
    let project = shop("read: true", &["none"]);
    project.write("old.py", "def login():\n    return connect('tr0ub4dor and three')\n");
    project.write(".env", "A=first-value\n");
    project.write("cart.py", CART.replace("def pin", "def code").replace("correct", "former"));
    project.write("private/plan.py", "PLAN = 'take over the moon'\n");
    let project = project.committed();
    project.write("cart.py", CART.replace("sum", "max"));
    project.write("private/key.py", "def login():\n    return connect('tr0ub4dor and three')\n");
    project.write("old.py", "x = 1\n");
    project.write(".env", "A=second-value\n");
    project.git("mv private/plan.py plan.py");
    project.write("plan.py", "PLAN = 'take over the moon'\n\n");
    project.git("add -A");
    for line in ["review", "review --staged"] {
        project.run(line).exits(0).says("not reviewed: private/key.py").says("not reviewed: .env");
    }
    let sent = project.server.all_text();
    assert!(sent.contains("max(prices)"), "{sent}");
    assert!(["horse", "sesame", "tr0ub4dor", "-value", "moon"].iter().all(|word| !sent.contains(word)), "{sent}");
    project.run("review HEAD:private..HEAD:private").exits(2).says("names no commit");
}

#[test]
fn a_review_needs_a_repository_and_a_readable_reply() {
    let project = shop("", &["It is off by one."]);
    project.run("review").exits(2).says("no git repository");
    let project = project.committed();
    project.write("cart.py", CART.replace("sum", "max"));
    project.run("review").exits(1).says("no finding with a path and a line");
    assert!(!project.server.all_text().contains("bill"));
}

#[test]
fn banned_text_stays_out_of_a_review_when_its_file_moves_or_goes() {
    let grown: String = (0..30).map(|number| format!("value_{number} = {number}\n")).collect();
    let changes: [&dyn Fn(&Project) -> &'static str; 5] = [
        &|project| {
            project.git("rm -q cart.py");
            "review"
        },
        &|project| {
            project.git("mv cart.py basket.py");
            project.write("basket.py", CART.replace("correct", "wrong").replace("sum", "max"));
            "review"
        },
        &|project| {
            project.write("cart.py", CART.replace("sum", "max").replace("correct", "wrong"));
            project.git("commit -qam 2");
            project.git("mv cart.py basket.py");
            project.write("basket.py", CART.replace("correct horse battery", "new"));
            project.write("inlane.yaml", "ban: [{basket.py: {func: pin}}]");
            "review HEAD^!"
        },
        &|project| {
            project.git("mv cart.py basket.py");
            project.write("basket.py", CART.replace("def pin():\n    return 'correct horse battery'\n\n\n", ""));
            project.write("lock.py", "def pin():\n    return 'correct horse battery'\n");
            project.git("add -A");
            "review --staged"
        },
        &|project| {
            project.git("mv private/key.py door.py");
            project.write("door.py", format!("KEY = 'open sesame now'\n{grown}"));
            project.write("shop.py", SHOP.replace("+ 1", "+ 2"));
            project.git("add -A");
            "review --staged"
        },
    ];
    for change in changes {
        let project = shop("", &["show basket.py", "none"]).committed();
        project.run(change(&project)).exits(0).says("0 findings in");
        let sent = project.server.all_text();
        assert!(!sent.contains("horse") && !sent.contains("sesame"), "{sent}");
    }
}
