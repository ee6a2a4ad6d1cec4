//! What goes over the wire, and how each failure of a server is told.

use serde_json::json;

use crate::project::{HOTTER, OVEN, Project, finish, wait_until};
use crate::server::{Ending, Reply};

fn oven() -> Project {
    Project::oven("", vec![Reply::code(HOTTER)])
}

#[test]
fn ollama_is_told_never_to_cut_text_or_punish_a_copy() {
    let project = oven();
    project.run("run task.yaml").exits(0);
    let chat = &project.server.chats()[0];
    assert_eq!([&chat["truncate"], &chat["shift"], &chat["think"]], [false; 3]);
    let options = &chat["options"];
    assert_eq!([&options["num_ctx"], &options["repeat_penalty"]], [&json!(4096), &json!(1.0)]);
    assert_eq!(options["temperature"], 0.1);
    assert!(options["num_predict"].as_u64().is_some_and(|cap| (1..4096).contains(&cap)));
}

#[test]
fn the_model_is_loaded_ahead_with_the_options_of_the_real_request() {
    let project = Project::oven("verify: sleep 0.2", vec![Reply::code(HOTTER)]);
    project.run("run task.yaml").exits(0);
    let script = project.server.script.lock().unwrap();
    let (_, load) = script.received.iter().find(|(_, body)| body["messages"] == json!([])).expect("a preload");
    assert_eq!([&load["options"]["num_ctx"], &load["shift"]], [&json!(4096), &json!(false)]);
}

#[test]
fn the_window_is_the_loaded_one_unless_the_user_caps_it() {
    for (flags, window) in [("", 16_384), ("--max-window 2000", 2000)] {
        let project = oven();
        project.server.script.lock().unwrap().behaviour.loaded = Some(16_384);
        project.run(&format!("run task.yaml {flags}")).exits(0);
        assert_eq!(project.server.chats()[0]["options"]["num_ctx"], window);
    }
}

#[test]
fn shared_context_is_first_and_the_same_in_every_request() {
    let task =
        "prompt: Bake hotter\nplanning: guided\naccess: {read: notes.md, write: [{oven.py: {func: [heat, timer]}}]}";
    let files = [("oven.py", OVEN), ("notes.md", "Use Celsius."), ("task.yaml", task)];
    let project = Project::new(&files, vec![Reply::code(HOTTER), Reply::code("def timer():\n    return 15")]);
    project.run("run task.yaml").exits(0);
    let chats = project.server.chats();
    let texts: Vec<&str> = chats.iter().map(|chat| chat["messages"][1]["content"].as_str().unwrap()).collect();
    assert!(
        texts.iter().all(|text| text.starts_with("For reference, notes.md:\n```markdown\nUse Celsius.\n```")),
        "{texts:?}"
    );
    assert_eq!(chats[0]["messages"][0], chats[1]["messages"][0]);
    assert!(texts[1].contains("return 200") && texts[1].ends_with("`timer`."), "{}", texts[1]);
}

#[test]
fn context_prints_the_very_text_that_a_run_sends() {
    let project = Project::oven("ref: oven.py", vec![Reply::code(HOTTER)]);
    let shown = project.run("context task.yaml").exits(0);
    assert!(project.server.chats().is_empty());
    project.run("run task.yaml").exits(0);
    for message in project.server.chats()[0]["messages"].as_array().unwrap() {
        assert!(shown.out.contains(message["content"].as_str().unwrap()), "{message}\n{}", shown.out);
    }
}

#[test]
fn an_openai_server_is_chosen_by_flag_environment_or_config() {
    for (flag, variable, config) in [("--api openai", "", ""), ("", "openai", ""), ("", "", "api: openai")] {
        let project = oven();
        project.write("../config/config.yaml", config);
        let mut command = project.command(&format!("run task.yaml --host {}/v1 {flag}", project.server.address));
        finish(command.env("INLANE_API", variable), "").exits(0);
        assert!(project.read("oven.py").contains("200"));
        let script = project.server.script.lock().unwrap();
        assert_eq!(script.received.last().unwrap().0, "/v1/chat/completions");
    }
}

#[test]
fn a_broken_stream_writes_nothing_in_either_protocol() {
    for api in ["ollama", "openai"] {
        for (end, exit) in [(Ending::Cut, 5), (Ending::Error, 5), (Ending::Length, 1), (Ending::Loop, 1)] {
            let project = Project::oven("", vec![Reply { text: format!("```\n{HOTTER}"), ..Reply::ending(end) }]);
            project.run(&format!("run task.yaml --api {api} --host {}", project.server.address)).exits(exit);
            assert_eq!(project.read("oven.py"), OVEN);
        }
    }
}

#[test]
fn reading_stops_once_a_closed_block_holds_the_change() {
    let text = format!("```python\n{HOTTER}\n```\nLet me explain");
    let project = Project::oven("planning: guided", vec![Reply { text, ..Reply::ending(Ending::Stall) }]);
    project.run("run task.yaml").exits(0);
    wait_until(|| project.server.script.lock().unwrap().hang_ups == 1);
}

#[test]
fn a_stalled_server_is_given_up() {
    let project = Project::oven("", vec![Reply { text: "def".into(), ..Reply::ending(Ending::Stall) }]);
    project.run("run task.yaml --stall-timeout 1").exits(5).says("stalled").says("--stall-timeout");
}

#[test]
fn neither_a_proxy_nor_a_redirect_is_followed() {
    let (project, proxy) = (oven(), oven());
    let mut command = project.command("run task.yaml");
    for name in ["HTTP_PROXY", "http_proxy", "ALL_PROXY"] {
        command.env(name, format!("http://{}", proxy.server.address));
    }
    finish(command.env_remove("NO_PROXY").env_remove("no_proxy"), "").exits(0);
    assert!(proxy.server.script.lock().unwrap().received.is_empty());
    project.server.script.lock().unwrap().behaviour.redirects = true;
    project.run("run task.yaml").exits(5).says("redirect");
    assert!(project.server.script.lock().unwrap().received.iter().all(|(path, _)| path != "/elsewhere"));
}

#[test]
fn no_code_goes_to_a_cloud_model() {
    let project = oven();
    project.run("run task.yaml --model big:120b-cloud").exits(5).says("cloud");
    assert!(project.server.script.lock().unwrap().received.is_empty());
    project.server.script.lock().unwrap().behaviour.remote = true;
    project.run("run task.yaml").exits(5).says("cloud");
    assert!(project.server.chats().is_empty());
}

#[test]
fn a_missing_server_or_model_gives_the_cause_and_the_cure() {
    let project = oven();
    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let ran = project.run(&format!("run task.yaml --host {closed}")).exits(5).says("ollama serve");
    assert_eq!(ran.all.lines().count(), 2, "{}", ran.all);
    let ran = project.run("run task.yaml --model absent").exits(5).says("inlane models pull absent");
    assert_eq!(ran.all.lines().count(), 2, "{}", ran.all);
    project.run("run task.yaml --model absent --yes").exits(0).says("Pulled absent");
}

#[test]
fn a_project_cannot_name_the_server() {
    let project = oven();
    project.write("inlane.yaml", format!("host: {}", project.server.address));
    project.run("run task.yaml").exits(2).says("--host");
    assert!(project.server.script.lock().unwrap().received.is_empty());
}
