//! The commands around a run: looking, setting up, reviewing and the record.

use serde_json::json;

use crate::project::{HOTTER, OVEN, Project, TASK, finish};
use crate::server::Reply;

fn oven(more: &str) -> Project {
    Project::oven(more, vec![Reply::code(HOTTER)])
}

#[test]
fn validate_shows_every_mistake_at_once_with_its_line() {
    let project = oven("");
    project.write("task.yaml", "prompt: x\natempts: 2\naccess:\n  write: [{oven.py: {func: haet}}]\n  ban: [gone]\n");
    let ran = project.run("validate task").exits(2).says("2 errors, 1 warning");
    ran.says("task.yaml:2").says("`attempts`").says("task.yaml:4").says("`heat`").says("task.yaml:5");
}

#[test]
fn validate_asks_a_server_for_the_exact_tag_and_the_room() {
    let project = oven("model: qwen2.5-coder");
    project.run("validate task.yaml").exits(5).says("qwen2.5-coder:7b");
    project.write("task.yaml", format!("{TASK}ref: long.txt"));
    project.write("long.txt", "several words\n".repeat(20_000));
    project.run("validate task.yaml").exits(2).says("the largest is long.txt");
}

#[test]
fn symbols_gives_names_that_a_task_can_use() {
    let listed = oven("").run("symbols oven.py --json").exits(0).json();
    assert_eq!(
        listed[1],
        json!({"path": "oven.py", "name": "timer", "kind": "function", "start_line": 5, "end_line": 6})
    );
}

#[test]
fn the_schema_has_new_and_legacy_keys_and_refuses_others() {
    let schema = oven("").run("schema").exits(0).json();
    assert_eq!(schema["additionalProperties"], false);
    assert!(schema["properties"]["instructions"].is_object());
    assert!(schema["properties"]["access"]["properties"]["forbidden"].is_object());
}

#[cfg(unix)]
#[test]
fn console_shows_keeps_and_passes_on() {
    let project = oven("err: console.msg");
    project.run("run task.yaml").exits(2).says("inlane console");
    project.run(r#"console sh -c 'printf "\033[31mtoo cold\033[0m\n" >&2; exit 7'"#).exits(7).says("too cold");
    project.run("status").says("exit code 7");
    project.run("run task.yaml").exits(0);
    assert!(project.server.all_text().contains("```\ntoo cold\n```"));
    project.run("console no-such-program x").exits(127).says("PATH");
}

#[test]
fn a_dry_run_shows_the_diff_and_writes_nothing() {
    let project = oven("feed: true");
    project.run("run task.yaml --dry-run").exits(0).says("+    return 200");
    assert_eq!(project.read("oven.py"), OVEN);
    assert!(!project.root.join("inlane_report.yaml").exists());
    project.run("undo").exits(1).says("nothing to undo");
}

#[test]
fn a_review_rejects_sends_back_and_accepts() {
    let project =
        Project::oven("", vec![Reply::code(HOTTER), Reply::code(HOTTER), Reply::code("def heat():\n    return 220")]);
    finish(&mut project.command("run task.yaml --review"), "n\n").exits(4);
    assert_eq!(project.read("oven.py"), OVEN);
    finish(&mut project.command("run task.yaml --review"), "hotter still\ny\n").exits(0);
    assert!(project.server.chats()[2].to_string().contains("hotter still"));
    assert_eq!(project.read("oven.py"), OVEN.replace("180", "220"));
}

#[test]
fn the_report_has_the_keys_of_iris() {
    let tips = Reply { text: "1. Update the recipe card.".into(), ..Reply::default() };
    let project = Project::oven("feed: true", vec![Reply::code(HOTTER), tips]);
    project.run("run task.yaml").exits(0);
    let report: serde_json::Value = serde_saphyr::from_str(&project.read("inlane_report.yaml")).unwrap();
    let tips = ["Update the recipe card."];
    assert_eq!(report, json!({"task_completed": "Bake hotter", "changed_files": ["oven.py"], "tips": tips, "run": 1}));
}

#[test]
fn the_record_tells_the_whole_run_in_three_forms() {
    let project = Project::oven("", vec![Reply::code("def heat(:"), Reply::code(HOTTER)]);
    project.run("run task.yaml").exits(0).says("tokens read").says("a whole-file rewrite: about");
    project.run("show").says("not used: the reply has a syntax error").says("+    return 200");
    project.run("show 1 --md").says("```diff\n--- a/oven.py").says("### Replies not used");
    project.run("undo").exits(0);
    let record = project.run("show --json").json();
    assert_eq!([&record["outcome"], &record["undone"], &record["attempts"]], [&json!("done"), &json!(true), &json!(2)]);
    project.run("history").says("undone");
    project.run("show 9").exits(2).says("inlane history");
}

#[cfg(unix)]
#[test]
fn escape_sequences_from_a_model_or_a_command_never_reach_the_terminal() {
    let code = "def heat():\n    return '\x1b]0;title\x07\u{9b}2J'";
    let project = Project::oven("attempts: 1\nverify: printf '\\033[2Jbad\\007'; false", vec![Reply::code(code)]);
    for line in ["run task.yaml", "run task.yaml --dry-run", "show 1", "show 1 --md", "show 1 --json", "history"] {
        let ran = project.run(line);
        assert!(!ran.all.contains(['\x1b', '\x07', '\u{9b}']), "{line}: {:?}", ran.all);
    }
    project.run("show 1").says("␛]0;title");
}

#[cfg(unix)]
#[test]
fn the_state_is_private_and_ignored_by_git() {
    use std::os::unix::fs::MetadataExt;
    let project = oven("");
    project.run("run task.yaml").exits(0);
    for path in [".inlane", ".inlane/journal/1/0.before", ".inlane/runs/1.json"] {
        assert_eq!(project.root.join(path).metadata().unwrap().mode() & 0o077, 0, "{path}");
    }
    assert_eq!(project.read(".inlane/.gitignore"), "*\n");
}

#[test]
fn the_state_of_format_1_opens_whole() {
    let project = oven("");
    project.copy_from("fixtures/state-1");
    project.run("doctor").exits(0).says("2 runs in .inlane, all readable");
    project.run("show 1").says("+    return 200");
    project.run("status").says("exit code 3");
    project.run("redo").exits(0);
    assert_eq!(project.read("oven.py"), OVEN.replace("return 20\n", "return 15\n").replace("180", "200"));
    project.run("undo --plan").exits(0);
    assert_eq!(project.read("oven.py"), OVEN);
}

#[test]
fn init_suggests_a_profile_overwrites_nothing_and_its_example_runs() {
    let project = Project::new(&[("package.json", "{}")], vec![Reply::code("function greet(name) {}")]);
    project.run("init").exits(0).says("Profile: web");
    project.run("run example").exits(0).says("+++ b/greet.js");
    project.write("inlane.yaml", "# mine\n");
    project.run("init --profile rust").exits(0).says("Kept your inlane.yaml");
    assert_eq!(project.read("inlane.yaml"), "# mine\n");
    project.run("init other --profile unty").exits(2).says("`unity`");
}

#[test]
fn the_root_is_found_from_a_folder_below_it() {
    let project = oven("");
    project.write("inlane.yaml", "");
    project.write("deep/er/note.txt", "");
    project.run("-C deep/er run task.yml").exits(0);
    assert!(project.root.join(".inlane").is_dir() && project.read("oven.py").contains("200"));
}

#[test]
fn doctor_names_each_origin_and_each_cure() {
    let project = oven("");
    project.run("doctor").exits(0).says("(from OLLAMA_HOST)").says("up to 32768 tokens");
    project.write("inlane.yaml", "model: absent");
    project.run("doctor").exits(5).says("absent (from inlane.yaml)").says("inlane models pull absent");
    project.write("inlane.yaml", "modle: small");
    project.run("doctor").exits(2).says("Did you mean `model`?");
}

#[test]
fn models_are_listed_pulled_set_and_deleted_only_when_confirmed() {
    let project = oven("");
    project.run("models").says("4.70 GB  default");
    project.run("models pull unknown").exits(5).says("does not exist");
    project.run("models pull fresh").exits(0);
    project.run("models default fresh").exits(0);
    assert_eq!(project.run("status --json").json()["model"], "fresh");
    project.run("models rm fresh").exits(4);
    project.run("models rm fresh --yes").exits(0);
    assert_eq!(project.run("status --json").json()["model_installed"], false);
}

#[cfg(unix)]
#[test]
fn without_a_terminal_ollama_is_started_only_with_yes() {
    let project = oven("");
    project.write("../bin/ollama", "#!/bin/sh\necho \"$1\" >> ../calls\n");
    finish(project.program("chmod").args(["+x", "../bin/ollama"]), "").exits(0);
    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let run = |flag: &str| {
        let mut command = project.command(&format!("run task.yaml --host {closed} {flag}"));
        finish(command.env("PATH", project.root.join("../bin")), "").exits(5)
    };
    run("").says("no server answers");
    assert!(!project.root.join("../calls").exists());
    run("--yes").says("did not start");
    assert!(project.read("../calls").contains("serve"));
}

#[test]
fn without_a_terminal_the_menu_prints_help_and_completions_print_a_script() {
    let project = oven("");
    project.run("").exits(0).says("Usage:");
    project.run("completions bash").exits(0).says("--keep-going");
}
