//! A guided run's steps as the user meets them: in `context`, in review, and in the record.

use serde_json::{Value, json};

use crate::project::{HOTTER, OVEN, Project, finish};
use crate::server::Reply;

const SHORTER: &str = "def timer():\n    return 10";

fn kitchen(picks: &[&str], codes: &[&str]) -> Project {
    let task = "prompt: Bake faster\nplanning: guided\naccess: {write: ['*.py']}\n";
    let replies = [Reply::pick(picks)].into_iter().chain(codes.iter().map(|code| Reply::code(code))).collect();
    Project::new(&[("oven.py", OVEN), ("pan.py", "SIZE = 1\n"), ("task.yaml", task)], replies)
}

fn outcomes(project: &Project) -> Value {
    let record = project.run("show --json").json();
    let row = |step: &Value| json!([step["action"], step["place"], step["planned_by"], step["outcome"]]);
    record["steps"].as_array().unwrap().iter().map(row).collect()
}

#[test]
fn context_shows_the_planning_request_as_it_is_then_sent() {
    let project = kitchen(&["heat"], &[HOTTER]);
    let shown = project.run("context task.yaml").exits(0).says("Which parts must change?").out;
    project.run("run task.yaml").exits(0);
    assert!(shown.contains(project.server.chats()[0]["messages"][1]["content"].as_str().unwrap()), "{shown}");
}

#[test]
fn the_record_holds_each_step_and_what_became_of_it() {
    let project = kitchen(&["heat", "timer"], &[HOTTER, "def timer():\n    return 20"]);
    let run = project.run("run task.yaml --json").exits(0).json()["runs"][0].clone();
    assert_eq!(run["planning"], "guided");
    assert_eq!(
        outcomes(&project),
        json!([["edit", "heat", "model", "changed"], ["edit", "timer", "model", "unchanged"]])
    );
    project.run("show").says("edit heat in oven.py");
    project.run("show --md").says("timer");
}

#[test]
fn a_failed_step_leaves_the_rest_not_started() {
    let project = kitchen(&["heat", "timer"], &["def heat(:"]);
    project.run("run task.yaml").exits(1);
    assert_eq!(
        outcomes(&project),
        json!([["edit", "heat", "model", "failed"], ["edit", "timer", "model", "not-started"]])
    );
}

#[test]
fn in_review_a_step_can_be_struck_and_another_added() {
    let project = kitchen(&["heat"], &[SHORTER]);
    finish(&mut project.command("run task.yaml --review"), "strike 1\nplan timer\ngo\ny\n")
        .exits(0)
        .says("1. edit heat");
    assert_eq!(project.read("oven.py"), OVEN.replace("20", "10"));
    assert_eq!(outcomes(&project), json!([["edit", "heat", "model", "struck"], ["edit", "timer", "user", "changed"]]));
}

#[test]
fn a_step_that_cannot_be_added_is_refused_with_the_nearest_one() {
    let project = kitchen(&["heat"], &[HOTTER]);
    let ran = finish(&mut project.command("run task.yaml --review"), "plan edit timr in oven.py\n");
    ran.exits(2).says("edit timer in oven.py");
    assert_eq!(project.read("oven.py"), OVEN);
}
