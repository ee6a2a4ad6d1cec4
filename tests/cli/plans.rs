//! Several tasks, git commits, drafts and `fix`.

use crate::project::{HOTTER, OVEN, Project, TASK, finish};
use crate::server::{Ending, Reply};

/// `a` makes a file that `b` edits; `c` stands alone.
fn three_tasks(replies: Vec<Reply>) -> Project {
    let files = [
        ("oven.py", OVEN),
        ("plan/1-b.yaml", "prompt: Two trays\nneeds: 2-a.yaml\naccess: {write: [{tray.py: {func: trays}}]}"),
        ("plan/2-a.yaml", "prompt: Count trays\nattempts: 1\naccess: {write: tray.py}"),
        ("plan/3-c.yaml", TASK),
        ("plan/compose.yaml", "services: {}"),
    ];
    Project::new(&files, replies)
}

fn trays(count: u32) -> Reply {
    Reply::code(&format!("def trays():\n    return {count}"))
}

#[test]
fn a_plan_is_ordered_stopped_resumed_and_undone_whole() {
    let project = three_tasks(vec![trays(1), Reply::ending(Ending::Status500), trays(2), Reply::code(HOTTER)]);
    let before = project.files();
    project.run("run plan").exits(5).says("plan/3-c.yaml  skipped: not started");
    project.run("run plan --resume").exits(0).says("plan/2-a.yaml  skipped: done by run 1");
    assert_eq!(project.read("tray.py"), "def trays():\n    return 2\n");
    assert!(!project.server.chats()[3].to_string().contains("trays"), "each task has a fresh conversation");
    project.run("undo --plan").exits(0).says("runs 1, 3, 4");
    assert!(project.files() == before);
    project.server.script.lock().unwrap().replies = vec![trays(1), trays(2), Reply::code(HOTTER)];
    assert_eq!(project.run("run plan --resume --json").exits(0).json()["skipped"], serde_json::json!([]));
}

#[test]
fn keep_going_skips_only_the_dependants() {
    let project = three_tasks(vec![Reply::ending(Ending::Length), Reply::code(HOTTER)]);
    project.run("run plan --keep-going").exits(1).says("plan/1-b.yaml  skipped: needs plan/2-a.yaml");
    assert!(project.read("oven.py").contains("200"));
}

#[test]
fn a_mistake_in_any_task_or_a_cycle_stops_the_plan_before_it_starts() {
    for (last, words) in [(TASK.replace("heat", "heta"), "`heat`"), (format!("{TASK}needs: 3-c.yaml"), "cycle")] {
        let project = three_tasks(vec![trays(1)]);
        project.write("plan/3-c.yaml", last);
        project.run("run plan").exits(2).says(words);
        assert!(project.server.chats().is_empty());
    }
}

#[test]
fn commit_takes_only_the_tasks_files_and_refuses_before_any_request() {
    let project = Project::oven("verify: git --version", vec![Reply::code(HOTTER)]);
    project.write("inlane.yaml", "protected_branches: [main]");
    project.write("../config/git", "[user]\nname = Test\nemail = test@example.com\n");
    ["init -b main", "add .", "commit -m Start"].iter().for_each(|line| _ = project.git(line));
    project.run("run task.yaml --commit").exits(2).says("protected");
    project.git("switch -c work");
    project.write("oven.py", format!("{OVEN}# mine\n"));
    project.run("run task.yaml --commit").exits(2).says("uncommitted work");
    assert!(project.server.chats().is_empty());
    project.write("oven.py", OVEN);
    project.write("other.txt", "staged");
    project.git("add other.txt");
    project.run("run task.yaml --commit").exits(0);
    assert_eq!(project.git("show --name-only --format=%s"), "Bake hotter\n\noven.py\n");
    assert_eq!(project.git("status --porcelain"), "A  other.txt\n");
}

#[test]
fn a_task_on_standard_input_gives_one_object_and_obeys_the_project() {
    let project = Project::oven("", vec![Reply::code(HOTTER)]);
    let result = finish(&mut project.command("run - --json"), TASK).exits(0).json();
    assert_eq!((&result["version"], &result["runs"][0]["changed_files"][0]), (&1.into(), &"oven.py".into()));
    project.write("inlane.yaml", "ban: oven.py");
    let result = finish(&mut project.command("run - --json"), TASK).exits(2).json();
    assert!(result["errors"][0]["cause"].as_str().unwrap().contains("banned"), "{result}");
}

#[cfg(unix)]
#[test]
fn notify_runs_only_after_a_long_run() {
    for (seconds, is_run) in [(0, true), (600, false)] {
        let project = Project::oven("", vec![Reply::code(HOTTER)]);
        let config = format!("notify: echo $INLANE_EXIT_CODE $INLANE_SUMMARY > told\nnotify_after: {seconds}");
        project.write("../config/config.yaml", config);
        project.run("run task.yaml").exits(0);
        assert_eq!(std::fs::read_to_string(project.root.join("told")).ok().as_deref(), is_run.then_some("0 done\n"));
    }
}

#[test]
fn usage_counts_each_rung_of_a_ladder() {
    let project = Project::oven("model: [small, large]\nattempts: 2", vec![trays(1), trays(1), Reply::code(HOTTER)]);
    project.run("run task.yaml").exits(0);
    let usage = project.run("usage --json").json();
    let row = |at: usize| ["model", "runs", "passed", "attempts"].map(|key| usage[at][key].to_string()).join(" ");
    assert_eq!([row(0), row(1)], ["\"large\" 1 1 1", "\"small\" 1 0 2"]);
    project.run("usage").says("100%");
}

#[test]
fn draft_writes_valid_linked_tasks_from_unbanned_names_and_runs_nothing() {
    let files = [
        ("oven.py", OVEN),
        ("pan.py", "SIZE = 1\n"),
        ("safe.py", "def heat_code(): pass\n"),
        ("inlane.yaml", "ban: safe.py"),
    ];
    let project = Project::new(&files, vec![Reply::pick(&["heat"]), Reply::pick(&["timer"])]);
    let tasks = project.run("draft --json 'Raise the heat, then cut the timer'").exits(0).json()["tasks"].clone();
    assert_eq!(tasks, serde_json::json!(["yaml/raise-the-heat.yaml", "yaml/cut-the-timer.yaml"]));
    let second =
        "prompt: cut the timer\naccess:\n  write:\n    - oven.py:\n        func: [timer]\n        imports: true\n";
    assert_eq!(project.read("yaml/cut-the-timer.yaml"), format!("{second}needs: [raise-the-heat.yaml]\n"));
    project.run("validate yaml").exits(0);
    assert!(!project.server.all_text().contains("heat_code") && !project.server.all_text().contains("180"));
    assert_eq!(project.read("oven.py"), OVEN);
}

#[test]
fn draft_drops_the_choices_with_which_a_small_model_pads_the_list() {
    let project = Project::new(&[("oven.py", OVEN)], vec![Reply::pick(&["heat", "timer"])]);
    project.server.script.lock().unwrap().behaviour.parameters = Some(1_700_000_000);
    project.run("draft 'More heating'").exits(0).says("func: [heat]");
    project.run("draft 'Schneller backen'").exits(0).says("func: [heat, timer]");
}

#[test]
fn draft_offers_files_without_definitions_and_grants_the_users_of_a_renamed_name() {
    let files = [("oven.py", OVEN), ("page.html", "<h1>Oven</h1>\n"), ("use.py", "from oven import heat\n\nheat()\n")];
    let rename = ["rename heat", "warmth", "rename heat in oven.py to warmth"].map(|pick| Reply::pick(&[pick]));
    let project = Project::new(&files, [&[Reply::pick(&["all of page.html"])], &rename[..]].concat());
    project.run("draft 'Give the page a better title'").exits(0).says("write:\n    - page.html\n");
    project.run("draft 'Call it warmth, not heat'").exits(0).says("write:\n    - oven.py\n    - use.py\n");
}

#[cfg(unix)]
#[test]
fn fix_proposes_the_code_under_a_failing_test_and_runs_only_when_told() {
    let test = "def test_heat():\n    assert heat() == 200\n";
    let check = "grep -q 200 oven.py || { echo '  File \"test_oven.py\", line 2, in test_heat'; exit 1; }";
    let files = [("oven.py", OVEN), ("test_oven.py", test), ("check.sh", check)];
    let project = Project::new(&files, vec![Reply::code(HOTTER)]);
    let grants = "  write:\n    - oven.py:\n        func: [heat]\n        imports: true\n  read:\n    - test_oven.py:";
    project.run("fix sh check.sh").exits(4).says(grants).says("verify: sh check.sh");
    assert!(project.server.chats().is_empty());
    project.run("fix --allow-tests sh check.sh").exits(4).says("imports: true\n    - test_oven.py:");
    project.run("fix --yes sh check.sh").exits(0).says("changed and verified");
    project.run("fix sh check.sh").exits(0).says("nothing to fix");
    project.run("fix --yes 'echo no idea; false'").exits(1).says("points at no function");
}
