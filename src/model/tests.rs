//! The client against a real Ollama: `INLANE_TEST_MODEL=NAME cargo test real_ollama -- --ignored`

use super::*;
use crate::cancel::Cancel;
use crate::project::user::UserConfig;
use crate::scope::Released;

fn server() -> (Server, Model) {
    let server =
        Server::new(Options::resolve(&Flags::default(), &UserConfig::default()).unwrap(), &Cancel::default()).unwrap();
    let model = server.model(&std::env::var("INLANE_TEST_MODEL").expect("INLANE_TEST_MODEL names a model")).unwrap();
    (server, model)
}

fn ask(prompt: &Prompt, reply_cap: usize, watch: &mut dyn FnMut(&Progress) -> Flow) -> Completion {
    let (server, model) = server();
    server
        .complete(
            &Request {
                model: &model,
                prompt,
                window: 512,
                reply_cap,
                temperature: 0.0,
                seed: Some(1),
                thinks: false,
                thought_cap: 0,
            },
            watch,
        )
        .unwrap()
}

fn prompt(question: Released) -> Prompt {
    Prompt { system: Released::fixed("You are brief."), question, ..Prompt::default() }
}

#[test]
#[ignore = "needs a real Ollama"]
fn real_ollama_streams_a_reply_in_pieces() {
    let mut lengths = Vec::new();
    let completion = ask(&prompt(Released::fixed("What is the capital of France?")), 300, &mut |progress| {
        lengths.push(progress.text.len());
        Flow::Continue
    });
    assert_eq!((completion.end, completion.tokens_estimated), (End::Finished, false));
    assert!(lengths.len() > 1 && lengths.is_sorted() && completion.reply.text().contains("Paris"), "{completion:?}");
}

#[test]
#[ignore = "needs a real Ollama"]
fn real_ollama_refuses_a_prompt_longer_than_the_window() {
    let long = Released::join(&vec![Released::fixed("one more word"); 400], " ");
    assert_eq!(ask(&prompt(long), 10, &mut |_| Flow::Continue).end, End::PromptTooLong);
}

#[test]
#[ignore = "needs a real Ollama"]
fn real_ollama_stops_at_the_reply_cap() {
    let completion = ask(&prompt(Released::fixed("Write a long story.")), 5, &mut |_| Flow::Continue);
    assert_eq!((completion.end, completion.tokens_written), (End::Length, 5));
}

#[test]
#[ignore = "needs a real Ollama"]
fn real_ollama_keeps_to_the_choices() {
    let choices = vec![Released::fixed("quince"), Released::fixed("medlar")];
    let prompt = Prompt { choices, ..prompt(Released::fixed("Name a fruit, in JSON.")) };
    assert_eq!(prompt.chosen(ask(&prompt, 100, &mut |_| Flow::Continue).reply.text()).len(), 1);
}

#[test]
#[ignore = "needs a real Ollama"]
fn real_ollama_lacks_a_made_up_model() {
    let error = server().0.model("no-such-model").unwrap_err();
    assert!(error.exit_code() == 5 && error.to_string().contains("inlane models pull no-such-model"), "{error}");
}
