//! The ways in which models, their templates and their servers differ.

use serde_json::json;

use crate::project::{HOTTER, OVEN, Project, heat};
use crate::server::{Behaviour, Ending, Reply};

fn text(text: &str) -> Reply {
    Reply { text: text.to_owned(), ..Reply::default() }
}

const DRAFT: &str = "```python\ndef heat():\n    return 190\n```\nNo, that is too little.";

#[test]
fn a_draft_is_never_the_answer_and_the_habit_is_remembered() {
    for (open, close, can_think) in
        [("Maybe:\n", "</think>", false), ("", "\n</think>\n", true), ("[THINK]", "[/THINK]", false)]
    {
        let reply = text(&format!("{open}{DRAFT}{close}```python\n{HOTTER}\n```<end_of_turn>"));
        let project = Project::oven("", vec![reply]).behaving(Behaviour { can_think, ..Behaviour::default() });
        project.run("run task.yaml").exits(0);
        assert_eq!(project.read("oven.py"), OVEN.replace("180", "200"));
        project.run("doctor").says("thinks even when told not to");
        project.run("undo").exits(0);
        project.run("run task.yaml").exits(0);
        let second = &project.server.chats()[1];
        assert!(second["options"]["num_predict"].as_u64() > Some(2000) && second["think"] == false, "{second}");
    }
}

#[test]
fn reasoning_that_is_cut_off_is_refused_and_gets_room() {
    let project =
        Project::oven("", vec![Reply { end: Ending::Length, ..text(&format!("Maybe:\n{DRAFT}")) }, heat(200)]);
    project.run("run task.yaml").exits(0);
    assert!(project.read("oven.py").contains("200"));
    assert!(project.server.chats()[1]["options"]["num_predict"].as_u64() > Some(2000));
}

#[test]
fn think_asks_for_reasoning_on_both_protocols() {
    let reply = Reply { thinking: "Hotter means more.".to_owned(), ..heat(200) };
    let project =
        Project::oven("think: true", vec![reply]).behaving(Behaviour { can_think: true, ..Behaviour::default() });
    project.run("run task.yaml --dry-run").exits(0);
    project.run(&format!("run task.yaml --api openai --host {}", project.server.address)).exits(0);
    let chats = project.server.chats();
    assert!(chats[0]["think"] == true && chats[1]["chat_template_kwargs"]["enable_thinking"] == true);
    assert!(chats[0]["options"]["num_ctx"] == 32_768 && chats[1]["max_tokens"].as_u64() > Some(16_000));
    assert!(chats[0]["options"]["temperature"] == 0.6 && chats[1]["top_p"] == 0.95);
    project.run("doctor").says("is asked to think only for hard steps");
}

#[test]
fn a_request_for_reasoning_has_no_system_message_and_no_begun_reply() {
    let project =
        Project::oven("think: true", vec![heat(200)]).behaving(Behaviour { can_think: true, ..Behaviour::default() });
    let shown = project.run("context task.yaml --json").json();
    project.run("run task.yaml --dry-run").exits(0);
    project.run(&format!("run task.yaml --api openai --host {}", project.server.address)).exits(0);
    let request = &shown["requests"][0];
    assert!(request["system"] == "" && request["begun"].is_null(), "{request}");
    let [instructions, reply] = [&request["earlier"][0][0], &request["earlier"][0][1]];
    assert!(instructions.as_str().unwrap().contains("You are a careful programmer"));
    let sent: Vec<_> = project.server.chats().iter().map(|chat| chat["messages"].clone()).collect();
    let messages = [("user", instructions), ("assistant", reply), ("user", &request["question"])];
    assert_eq!(sent, vec![json!(messages.map(|(role, content)| json!({"role": role, "content": content}))); 2]);
}

#[test]
fn a_template_that_ends_a_begun_reply_costs_one_request_once() {
    let behaviour = Behaviour { ends_begun_replies: true, ..Behaviour::default() };
    let project = Project::oven("attempts: 1\nplanning: guided", vec![heat(200)]).behaving(behaviour);
    project.run("run task.yaml --dry-run").exits(0);
    project.run("run task.yaml").exits(0);
    assert_eq!(project.server.chats().len(), 3);
    project.run("doctor").says("cannot go on from a begun reply");
}

#[test]
fn a_choice_is_read_from_the_field_for_reasoning() {
    let long = format!("{OVEN}{}", "\n".repeat(12));
    let thought = |answer: &str| Reply { thinking: json!({"answer": [answer]}).to_string(), ..Reply::default() };
    let replies = vec![thought("timer"), Reply::code("def timer():\n    return 30")];
    let project = Project::new(&[("oven.py", &long), ("inlane.yaml", "planning: guided")], replies)
        .behaving(Behaviour { ignores_schemas: true, ..Behaviour::default() });
    project.run("edit oven.py -p 'Bake for longer'").says("plan: edit timer");
}

#[test]
fn a_stop_that_code_can_hold_is_turned_off() {
    let stops = "stop     \"User:\"\nstop     \"<|end|>\"\ntemperature  0.7".to_owned();
    let project = Project::oven("", vec![heat(200)]).behaving(Behaviour { stops, ..Behaviour::default() });
    project.run("run task.yaml").exits(0);
    assert_eq!(project.server.chats()[0]["options"]["stop"], json!(["<|end|>"]));
}

#[test]
fn the_window_is_learned_from_a_router_or_from_the_user_and_never_overdrawn() {
    let openai = |behaviour, line: &str| {
        let project = Project::oven("", vec![heat(200)]).behaving(behaviour);
        (project.run(&format!("{line} --api openai --host {}", project.server.address)), project)
    };
    let silent = Behaviour { hides_window: true, ..Behaviour::default() };
    openai(Behaviour { is_router: true, ..silent.clone() }, "doctor").0.says("up to 32768 tokens");
    openai(silent.clone(), "doctor --max-window 16000").0.says("up to 16000 tokens");
    let (ran, project) = openai(silent, "run task.yaml");
    ran.exits(0);
    let chat = &project.server.chats()[0];
    assert!(
        chat["max_tokens"].as_u64().is_some_and(|cap| (2000..3700).contains(&cap)) && chat["presence_penalty"] == 0.0,
        "{chat}"
    );
}

#[test]
fn lm_studios_overflow_is_understood() {
    let project = Project::oven("", vec![Reply::ending(Ending::TooLongForLmStudio)]);
    project.run(&format!("run task.yaml --api openai --host {}", project.server.address)).exits(2).says("does not fit");
}

#[test]
fn with_no_default_an_installed_coder_is_used_before_a_download() {
    let project = Project::oven("", vec![heat(200)]);
    project.server.script.lock().unwrap().models = vec!["llama3:8b".to_owned(), "qwen3-coder:8b".to_owned()];
    // The stand-in's models are of 4.7 GB, which a small machine cannot fit.
    let ran = project.run("run task.yaml --yes").exits(0);
    assert!(
        ran.all.contains("asking qwen3-coder:8b") != ran.all.contains("Pulled") && !ran.all.contains("llama3"),
        "{}",
        ran.all
    );
}

#[test]
fn a_stray_thought_is_forgotten_with_the_next_plain_reply() {
    let project = Project::oven("", vec![Reply { thinking: "Hm.".to_owned(), ..heat(200) }, heat(200)]);
    for has_the_habit in [true, false] {
        project.run("run task.yaml --dry-run").exits(0);
        assert_eq!(project.run("doctor").all.contains("thinks even when told not to"), has_the_habit);
    }
}

#[test]
fn a_loop_that_the_server_ends_and_a_busy_server_are_no_failures_of_it() {
    for end in [Ending::RepeatLimit, Ending::Busy] {
        let project = Project::oven("", vec![Reply::ending(end), Reply::ending(end), heat(200)]);
        project.run("run task.yaml").exits(0);
    }
    let project = Project::oven("", vec![Reply::ending(Ending::Busy)]);
    project.run("run task.yaml --stall-timeout 1").exits(5).says("busy");
}

#[test]
fn a_begun_reply_may_come_back_whole_or_trimmed() {
    for start in ["", "\n", "```python\n"] {
        let project = Project::oven("planning: guided\nattempts: 1", vec![text(&format!("{start}{HOTTER}\n```"))]);
        let ran = project.run("run task.yaml --json").exits(0);
        assert!(ran.json()["runs"][0]["exchanges"][0]["reply"].as_str().unwrap().starts_with("def heat"), "{start:?}");
    }
}

#[test]
fn every_choice_stands_in_the_request_and_a_ladder_goes_on_after_an_unreadable_one() {
    let long = format!("{OVEN}{}", "\n".repeat(12));
    let mut replies = vec![text("Hm."); 3];
    replies.extend([Reply::pick(&["timer"]), Reply::code("def timer():\n    return 30")]);
    let project = Project::new(&[("oven.py", &long), ("inlane.yaml", "planning: guided")], replies)
        .behaving(Behaviour { ignores_schemas: true, ..Behaviour::default() });
    project.server.script.lock().unwrap().models = vec!["a".to_owned(), "b".to_owned()];
    project.run("edit oven.py -p 'Bake for longer' -m a,b").exits(0).says("moving up to b");
    let choices = project.server.chats()[0]["format"]["properties"]["answer"]["items"]["enum"].clone();
    assert!(choices.as_array().unwrap().iter().all(|choice| project.asked(0).contains(choice.as_str().unwrap())));
}

#[test]
fn a_ladder_goes_on_when_a_window_is_too_small() {
    let project = Project::oven("model: [a, b]", vec![Reply::ending(Ending::TooLong); 8]);
    project.server.script.lock().unwrap().models = vec!["a".to_owned(), "b".to_owned()];
    project.run("run task.yaml").exits(2).says("does not fit the window").says("moving up to b");
}

#[test]
fn tokens_from_the_cache_are_counted_where_the_server_tells_them() {
    let project = Project::oven("", vec![Reply { tokens_cached: Some(60), ..heat(200) }]);
    project
        .run(&format!("run task.yaml --dry-run --api openai --host {}", project.server.address))
        .says("(60 from the cache)");
    project.run("run task.yaml").says("100 tokens read (60 from the cache)");
    assert_eq!(project.run("usage --json").json()[0]["tokens_cached"], 60);
}
