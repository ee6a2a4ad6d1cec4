//! `inlane acp`, as an editor sees it.

use serde_json::{Value, json};

use crate::project::{OVEN, Project, heat, wait_until};
use crate::rpc::Client;
use crate::server::{Ending, Reply};

struct Editor<'p> {
    project: &'p Project,
    client: Client,
    session: Value,
}

impl<'p> Editor<'p> {
    fn open(project: &'p Project, can_read: bool) -> Self {
        let mut client = Client::start(project, "acp");
        client.request(
            "initialize",
            json!({"protocolVersion": 1, "clientCapabilities": {"fs": {"readTextFile": can_read}}}),
        );
        let session =
            client.request("session/new", json!({"cwd": project.root, "mcpServers": []}))["result"]["sessionId"]
                .clone();
        Self { project, client, session }
    }

    fn uri(&self, place: &str) -> String {
        format!("file://{}/{place}", self.project.root.display())
    }

    fn link(&self, place: &str) -> Value {
        json!({"type": "resource_link", "name": "it", "uri": self.uri(place)})
    }

    fn prompt(&mut self, words: &str, attached: &[Value]) -> u64 {
        let blocks = [&[json!({"type": "text", "text": words})], attached].concat();
        self.client.begin("session/prompt", json!({"sessionId": self.session, "prompt": blocks}))
    }

    /// Gives the tool call that was asked about.
    fn choose(&mut self, option: &str) -> Value {
        let asked = self.client.next(|message| message["method"] == "session/request_permission");
        self.client
            .send(json!({"id": asked["id"], "result": {"outcome": {"outcome": "selected", "optionId": option}}}));
        asked["params"]["toolCall"].clone()
    }

    fn finish(&mut self, id: u64) -> Value {
        self.client.answer_to(id)["result"]["stopReason"].clone()
    }
}

#[test]
fn a_selection_is_the_grant_and_a_follow_up_goes_on_in_it() {
    let project = Project::new(&[("oven.py", OVEN)], vec![heat(190), heat(200), heat(210)]);
    let editor = &mut Editor::open(&project, false);
    let id = editor.prompt("Bake hotter", &[editor.link("oven.py#L2:2")]);
    let diff = editor.choose("reject")["content"][0].clone();
    assert!(diff["oldText"] == OVEN && diff["newText"] == OVEN.replace("180", "190"), "{diff}");
    assert!(editor.finish(id) == "end_turn" && project.read("oven.py") == OVEN);
    for (words, degrees) in [("Hotter still", "200"), ("And more", "210")] {
        let id = editor.prompt(words, &[]);
        editor.choose("allow");
        editor.finish(id);
        assert_eq!(project.read("oven.py"), OVEN.replace("180", degrees));
    }
    assert!(
        project.server.chats()[2].to_string().contains("return 190")
            && project.asked(0).contains("`heat`; add imports")
    );
    let id = editor.prompt("/undo", &[]);
    editor.finish(id);
    assert_eq!(project.read("oven.py"), OVEN.replace("180", "200"));
}

#[test]
fn without_an_attachment_nothing_is_sent_before_the_grant_is_allowed() {
    let project = Project::new(&[("oven.py", OVEN)], vec![heat(200)]);
    let editor = &mut Editor::open(&project, false);
    let id = editor.prompt("More heat", &[]);
    assert!(editor.choose("reject")["title"].as_str().unwrap().contains("oven.py"));
    editor.finish(id);
    assert!(project.server.chats().is_empty());
    let id = editor.prompt("More heat", &[]);
    assert_eq!([&editor.choose("allow")["kind"], &editor.choose("allow")["kind"]], ["other", "edit"]);
    editor.finish(id);
    assert!(project.read("oven.py").contains("200"));
}

#[test]
fn unsaved_text_is_neither_sent_nor_overwritten() {
    let project = Project::new(&[("oven.py", OVEN)], vec![heat(200)]);
    let (editor, typed) = (&mut Editor::open(&project, true), format!("{OVEN}# still typing\n"));
    let id = editor.prompt(
        "Bake hotter",
        &[json!({"type": "resource", "resource": {"uri": editor.uri("oven.py"), "text": typed}})],
    );
    editor.finish(id);
    assert!(editor.client.all_text().contains("Save the file") && project.server.chats().is_empty());
    let id = editor.prompt("Bake hotter", &[editor.link("oven.py")]);
    editor.choose("allow");
    let asked = editor.client.next(|message| message["method"] == "fs/read_text_file");
    editor.client.send(json!({"id": asked["id"], "result": {"content": typed}}));
    editor.finish(id);
    assert_eq!(project.read("oven.py"), OVEN);
}

#[test]
fn a_prompt_can_be_cancelled_and_the_session_goes_on() {
    let project = Project::new(
        &[("oven.py", OVEN)],
        vec![Reply { end: Ending::Stall, ..Reply::text("def") }, Reply::text("In oven.py:2.")],
    );
    let editor = &mut Editor::open(&project, false);
    let id = editor.prompt("Bake hotter", &[editor.link("oven.py")]);
    wait_until(|| project.server.chats().len() == 1);
    editor.client.send_line("{not json");
    editor.client.send(json!({"method": "session/cancel", "params": {"sessionId": editor.session}}));
    assert_eq!(editor.finish(id), "cancelled");
    assert_eq!(editor.client.request("session/absent", json!({}))["error"]["code"], -32601);
    let id = editor.prompt("/ask Where is the heat?", &[]);
    assert!(editor.finish(id) == "end_turn" && editor.client.all_text().contains("oven.py:2."));
}

#[test]
fn an_editor_that_goes_away_leaves_the_files_as_they_were() {
    let project = Project::new(&[("oven.py", OVEN), ("inlane.yaml", "verify: sleep 100")], vec![heat(200)]);
    let editor = &mut Editor::open(&project, false);
    editor.prompt("Bake hotter", &[editor.link("oven.py")]);
    editor.choose("allow");
    wait_until(|| project.read("oven.py").contains("200"));
    editor.client.leave();
    assert_eq!(project.read("oven.py"), OVEN);
}

#[test]
fn a_rejected_change_is_no_part_of_the_next() {
    let project = Project::new(
        &[("oven.py", OVEN), ("rules.py", "LIMIT = 250\n"), ("inlane.yaml", "lock: [rules.py]")],
        vec![heat(190), Reply::code("def fan():\n    return 1")],
    );
    let editor = &mut Editor::open(&project, false);
    let id = editor.prompt("Bake hotter", &[editor.link("oven.py"), editor.link("rules.py")]);
    editor.choose("reject");
    editor.finish(id);
    let id = editor.prompt("Forget that. Add a fan", &[]);
    editor.choose("allow");
    editor.finish(id);
    let text = project.read("oven.py");
    assert!(text.contains("def fan") && text.contains("180") && project.asked(0).contains("LIMIT = 250"), "{text}");
}
