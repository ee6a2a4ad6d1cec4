//! Models that were trained as agents call tools that nobody has offered. A call that plainly means an action becomes it.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Map, Value};

/// What stands before and after a call: a tag or a fence.
static OPENING: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)(?:<tool_call>|\[TOOL_CALLS\]|^```\w*|\A)\s*\[?\s*\{").expect("the pattern is fixed")
});
static CLOSING: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\A\s*\]?\s*(?:</tool_call>|```)?").expect("the pattern is fixed"));

/// `reply` with `\n` line ends, and each call in the form of the conversation.
pub fn in_plain_form(reply: &str) -> String {
    let (reply, mut plain, mut done) = (reply.replace("\r\n", "\n"), String::new(), 0);
    for opening in OPENING.find_iter(&reply) {
        let mut values = serde_json::Deserializer::from_str(&reply[opening.end() - 1..]).into_iter::<Value>();
        let is_a_file = reply[..opening.start()].trim_end().trim_end_matches([':', '`', '*']).ends_with(".json");
        let Some(action) = values.next().and_then(Result::ok).and_then(|call| action(&call)) else { continue };
        if opening.start() >= done && !is_a_file {
            let end = opening.end() - 1 + values.byte_offset();
            plain += &format!("{}\n{action}\n", &reply[done..opening.start()]);
            done = end + CLOSING.find(&reply[end..]).map_or(0, |closing| closing.end());
        }
    }
    plain + &reply[done..]
}

/// The first text whose key has one of the words.
fn argument<'v>(arguments: &'v Map<String, Value>, words: &[&str]) -> Option<&'v str> {
    let has = |word: &&str| arguments.iter().find(|(key, it)| it.is_string() && key.to_lowercase().contains(*word));
    words.iter().find_map(has)?.1.as_str()
}

fn action(call: &Value) -> Option<String> {
    let call = call.get("function").filter(|it| it.is_object()).unwrap_or(call);
    let tool = call["name"].as_str()?.to_lowercase();
    let arguments = ["arguments", "parameters", "input"].iter().find_map(|key| call[key].as_object())?;
    let get = |words: &[&str]| argument(arguments, words);
    let is = |verbs: &[&str]| verbs.iter().any(|verb| tool.contains(verb));
    let path = get(&["path", "filename", "file"]);
    let block = |code: &str| format!("{}\n``````\n{}\n``````", path.unwrap_or(""), code.trim_end_matches('\n'));
    Some(match (get(&["old"]).zip(get(&["new"])), get(&["content", "text", "code"])) {
        _ if is(&["search", "grep", "find"]) => format!("search {}", get(&["query", "pattern", "text", ""])?),
        _ if is(&["show", "read", "view", "open"]) => format!("show {}", path.or(get(&[""]))?),
        _ if is(&["done", "finish"]) => "done".to_owned(),
        (Some((old, new)), _) if is(&["rename"]) => format!("rename {old} to {new}"),
        (Some((old, new)), _) => block(&format!("<<<<<<< OLD\n{old}\n=======\n{new}\n>>>>>>> NEW")),
        (None, Some(code)) if is(&["write", "create", "edit"]) => block(code),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_call_becomes_its_action_and_other_json_stays() {
        let read = r#"<tool_call>{"name": "read_file", "arguments": {"path": "a.py"}}</tool_call>"#;
        assert_eq!(in_plain_form(read).trim(), "show a.py");
        let write =
            "```json\n{\"name\": \"write\", \"arguments\": {\"filePath\": \"a.py\", \"content\": \"x\\n\"}}\n```";
        assert_eq!(in_plain_form(write).trim(), "a.py\n``````\nx\n``````");
        for other in ["```json\n{\"name\": \"write\"}\n```", &format!("calls.json\n{write}")] {
            assert_eq!(in_plain_form(other), other);
        }
    }
}
