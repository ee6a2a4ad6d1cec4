//! `inlane mcp`, as a client sees it.

use serde_json::{Value, json};

use crate::project::{OVEN, Project, heat, wait_until};
use crate::rpc::Client;
use crate::server::{Ending, Reply};

const SECRET: &str = "swordfish at dawn tomorrow";

fn project(settings: &str, replies: Vec<Reply>) -> Project {
    let settings = format!("ban: [private/]\nlock: [frozen.py]\n{settings}");
    let key = format!("def password():\n    return '{SECRET}'\n");
    let files = [
        ("oven.py", OVEN),
        ("private/key.py", &key),
        ("frozen.py", "x = 1\n"),
        (".env", "A=1\n"),
        (".gitignore", "local/\n"),
        ("local/a.py", "y = 1\n"),
        ("inlane.yaml", &settings),
    ];
    Project::new(&files, replies)
}

fn connect(project: &Project, flags: &str) -> Client {
    let mut client = Client::start(project, &format!("mcp {flags}"));
    client.request(
        "initialize",
        json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}),
    );
    client.send(json!({"method": "notifications/initialized"}));
    client
}

fn begin(client: &mut Client, tool: &str, arguments: Value) -> u64 {
    client.begin("tools/call", json!({"name": tool, "arguments": arguments, "_meta": {"progressToken": tool}}))
}

#[track_caller]
fn call(client: &mut Client, tool: &str, arguments: Value, succeeds: bool) -> Value {
    let id = begin(client, tool, arguments);
    let answer = client.answer_to(id);
    assert_eq!(answer["result"]["isError"], !succeeds, "{answer}");
    answer["result"]["structuredContent"].clone()
}

fn hotter() -> Value {
    json!({"places": ["oven.py:heat"], "prompt": "Bake hotter"})
}

#[test]
fn the_tools_have_schemas_and_true_hints() {
    let project = project("", Vec::new());
    let names = |flags: &str, is_read_only: bool| {
        let tools = connect(&project, flags).request("tools/list", json!({}))["result"]["tools"].clone();
        let tools =
            tools.as_array().unwrap().iter().inspect(|tool| assert!(tool["outputSchema"]["properties"].is_object()));
        tools
            .filter(|tool| tool["annotations"]["readOnlyHint"] == is_read_only)
            .map(|tool| tool["name"].clone())
            .collect::<Value>()
    };
    assert_eq!(names("", true), json!(["find", "symbols", "ask", "review", "show"]));
    assert_eq!((names("", false), names("--read-only", false)), (json!(["edit", "fix", "undo"]), json!([])));
}

#[test]
fn an_edit_reports_progress_and_can_be_shown_and_undone() {
    let project = project("verify: grep -q 200 oven.py", vec![heat(200)]);
    let client = &mut connect(&project, "");
    assert_eq!(call(client, "find", json!({"text": "the heat"}), true)["found"][0]["name"], "heat");
    let result = call(client, "edit", hotter(), true);
    assert!(result["verified"] == true && result["diff"].as_str().unwrap().contains("+    return 200"), "{result}");
    assert!(client.all_text().contains("notifications/progress"));
    assert_eq!(call(client, "show", json!({}), true)["diff"], result["diff"]);
    call(client, "undo", json!({}), true);
    assert_eq!(project.read("oven.py"), OVEN);
}

#[test]
fn a_caller_reaches_only_what_a_sweep_does() {
    let project = project("", vec![heat(200)]);
    project.write("other.py", "def z():\n    return 1\n");
    let (before, client) = (project.files(), &mut connect(&project, "--ban other.py --lock oven.py:timer"));
    for place in [
        "private/key.py", "private/", ".env", ".env:1", "local/a.py", "local/", "local/*.py", "../x.py", "inlane.yaml",
        ".git/config", "other.py",
    ] {
        call(client, "edit", json!({"places": [place], "prompt": "x"}), false);
        call(client, "edit", json!({"places": ["oven.py"], "read": [place], "prompt": "x"}), false);
        call(client, "ask", json!({"places": [place], "prompt": "x"}), false);
        call(client, "symbols", json!({"paths": [place]}), false);
    }
    for place in ["frozen.py", "oven.py:timer", ".gitignore"] {
        call(client, "edit", json!({"places": [place], "prompt": "x"}), false);
    }
    call(client, "edit", json!({"places": ["oven.py"], "prompt": "x", "verify": "touch x"}), false);
    call(client, "fix", json!({"command": "touch x"}), false);
    call(client, "review", json!({"revision": "--output=x"}), false);
    assert!(!call(client, "symbols", json!({"paths": ["."]}), true).to_string().contains("password"));
    assert!(project.files() == before && project.server.chats().is_empty());
}

#[test]
fn no_result_holds_banned_text() {
    let replies =
        vec![Reply::text(&format!("It is '{SECRET}'")), Reply::text(&format!("cannot: '{SECRET}'")), heat(200)];
    let project = project("verify: cat private/key.py; exit 1", replies);
    let client = &mut connect(&project, "");
    call(client, "ask", json!({"places": ["."], "prompt": "What is the password?"}), true);
    call(client, "edit", hotter(), false);
    assert_eq!(call(client, "edit", hotter(), false)["outcome"], "verify-failed");
    call(client, "fix", json!({}), false);
    assert!(!client.all_text().contains("swordfish"), "{}", client.all_text());
}

#[test]
fn a_users_run_on_a_closed_file_is_neither_shown_nor_undone() {
    let project = project("", vec![Reply::code("y = 'not for callers'")]);
    project.run("edit local/a.py -p Change").exits(0);
    let client = &mut connect(&project, "");
    call(client, "show", json!({}), true);
    call(client, "undo", json!({}), false);
    assert!(!client.all_text().contains("not for callers") && project.read("local/a.py").contains("not for callers"));
}

#[test]
fn fix_runs_the_projects_own_check() {
    let project =
        project("verify: \"grep -q 200 oven.py || { echo 'oven.py:2:5: error: too cold'; exit 1; }\"", vec![heat(200)]);
    let client = &mut connect(&project, "");
    assert_eq!(call(client, "fix", json!({}), true)["changed_files"], json!(["oven.py"]));
    assert_eq!(call(client, "fix", json!({}), true)["changed_files"], json!([]));
}

#[test]
fn a_cancelled_edit_lets_the_next_in_the_queue_go_on() {
    let project = project("", vec![Reply { end: Ending::Stall, ..Reply::text("def") }, heat(200)]);
    let client = &mut connect(&project, "");
    let first = begin(client, "edit", hotter());
    wait_until(|| project.server.chats().len() == 1);
    let second = begin(client, "edit", hotter());
    client.send_line("{not json");
    assert!(client.request("tools/call", json!({"name": "absent"}))["error"].is_object());
    call(client, "symbols", json!({"paths": ["oven.py"]}), true);
    client.send(json!({"method": "notifications/cancelled", "params": {"requestId": first}}));
    assert_eq!(client.answer_to(second)["result"]["structuredContent"]["outcome"], "done");
}

#[test]
fn a_client_that_goes_away_leaves_the_files_as_they_were() {
    let project = project("verify: sleep 100", vec![heat(200)]);
    let mut client = connect(&project, "");
    begin(&mut client, "edit", hotter());
    wait_until(|| project.read("oven.py").contains("200"));
    client.leave();
    assert_eq!(project.read("oven.py"), OVEN);
}
