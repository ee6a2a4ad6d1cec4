//! What holds of a conversation as a whole: it only grows, and its record tells what happened in it.

use serde_json::{Value, json};

use crate::project::{HOTTER, OVEN, Project, finish, heat};
use crate::server::{Behaviour, Reply};

fn messages(chat: &Value) -> &[Value] {
    chat["messages"].as_array().unwrap()
}

#[track_caller]
fn assert_only_grows(project: &Project) {
    for pair in project.server.chats().windows(2) {
        let (earlier, later) = (messages(&pair[0]), messages(&pair[1]));
        assert!(later.len() > earlier.len() && later.starts_with(earlier), "{earlier:#?}\n{later:#?}");
        assert_eq!(later.last().unwrap()["role"], "user");
    }
}

fn last_message(project: &Project) -> String {
    messages(project.server.chats().last().unwrap()).last().unwrap()["content"].as_str().unwrap().to_owned()
}

#[test]
fn look_ups_checks_remarks_and_again_go_on_in_one_conversation() {
    let task = "prompt: Bake hotter\nverify: grep -q 2[1-9]0 oven.py\n\
                access: {read: [notes.md, lib/], write: [{oven.py: {func: heat}}]}";
    let files = [("oven.py", OVEN), ("notes.md", "Use Celsius."), ("lib/fan.py", "def fan():\n    return 3\n")];
    let project = Project::new(&files, vec![Reply::text("show fan"), heat(190), heat(210), heat(220), heat(230)]);
    project.write("task.yaml", task);
    finish(&mut project.command("run task.yaml --review"), "y\nhotter still\ny\n")
        .exits(0)
        .says("looking up: show fan");
    project.run("again 'Ten more'").exits(0);
    assert_eq!(project.read("oven.py"), OVEN.replace("180", "230"));
    assert_only_grows(&project);
    let first = project.server.chats()[0].clone();
    let [context, task] = [1, 3].map(|at| messages(&first)[at]["content"].as_str().unwrap());
    assert!(context.contains("Use Celsius.") && !context.contains("Bake hotter") && task.contains("Bake hotter"));
    let look_ups = project.run("show 1 --json").json()["look_ups"].clone();
    assert_eq!((&look_ups[0]["command"], &look_ups[0]["paths"]), (&json!("show fan"), &json!(["lib/fan.py"])));
}

#[test]
fn again_starts_afresh_once_something_that_was_sent_is_no_longer_allowed() {
    for settings in ["read: true\nban: notes.md", "", "read: true\nban: [{oven.py: {func: timer}}]"] {
        let project = Project::oven("", vec![Reply::text("show notes.md\nshow timer"), heat(200), heat(210)]);
        project.write("notes.md", "MARK-1");
        project.write("inlane.yaml", "read: true");
        project.run("run task.yaml").exits(0);
        assert!(last_message(&project).contains("MARK-1") && last_message(&project).contains("return 20"));
        project.write("inlane.yaml", settings);
        project.run("again 'Ten more'").exits(0);
        assert!(!project.server.chats().last().unwrap().to_string().contains("show notes.md"), "{settings}");
    }
}

#[test]
fn a_full_window_starts_afresh_from_the_code_as_it_is() {
    let chatter = "It is as I say. ".repeat(20) + &(0..700).map(|n| format!("word{n} ")).collect::<String>();
    let wordy = |degrees| Reply::text(&format!("```\ndef heat():\n    return {degrees}\n```\n{chatter}"));
    let project = Project::oven("verify: grep -q 210 oven.py", vec![wordy(190), wordy(200), heat(210)])
        .behaving(Behaviour { limit: Some(4096), ..Behaviour::default() });
    project.run("run task.yaml").exits(0).says("starts afresh");
    let message = last_message(&project);
    assert!(["return 200", "Bake hotter", "The check fails"].iter().all(|it| message.contains(it)), "{message}");
}

#[test]
fn a_warning_has_its_kind_and_place_and_fails_a_strict_run() {
    let project = Project::new(
        &[("a.js", "function one() {\n  return 1\n}\n")],
        vec![Reply::code("function one() {\n  return somewhere()\n}")],
    );
    project.run("edit a.js -p Change --strict").exits(1).says("--strict");
    assert!(project.read("a.js").contains("return 1"));
    let run = project.run("edit a.js -p Change --json").exits(0).json()["runs"][0].clone();
    let warning = json!({"kind": "unknown-name", "message": run["notes"][0], "path": "a.js", "line": 2});
    assert_eq!(run["warnings"], json!([warning]));
}

#[test]
fn in_review_one_change_of_a_reply_can_be_turned_down_alone() {
    let both = Reply::code(&format!("{HOTTER}\n\n\ndef timer():\n    return 15"));
    for (answers, outcome) in [("go\ny\nn\n", "rejected"), ("strike 2\ngo\ny\n", "struck")] {
        let project = Project::new(&[("oven.py", OVEN)], vec![both.clone()]);
        let ran = finish(&mut project.command("edit oven.py -p Faster --review --json"), answers).exits(0);
        assert_eq!(project.read("oven.py"), OVEN.replace("180", "200"));
        let steps = ran.json()["runs"][0]["steps"].clone();
        let outcomes: Vec<_> = steps.as_array().unwrap().iter().map(|it| [&it["place"], &it["outcome"]]).collect();
        assert_eq!(outcomes, [["timer", outcome], ["heat", "changed"]]);
    }
}

#[test]
fn only_a_later_task_that_may_mend_a_loose_end_excuses_it() {
    let broken = Reply::code("def heat():\n    return math.floor(200.5)");
    for (later, exit) in [("pan.py", 1), ("oven.py", 0)] {
        let project = Project::oven("", vec![broken.clone(), Reply::code("import math")]);
        project.write("pan.py", "SIZE = 1\n");
        project.write("later.yaml", format!("prompt: Import it\naccess: {{write: [{later}]}}"));
        project.run("run task.yaml later.yaml").exits(exit).says("uses `math`");
        assert_eq!(project.read("oven.py").contains("import math"), exit == 0);
    }
}
