use proptest::prelude::*;
use proptest::sample::Index;

use super::Reading;
use crate::scope::{Place, WorkingCopy};
use crate::splice::{Refusal, Spliced};
use crate::syntax::{DefinitionId, lines};
use crate::testing::{Sandbox, language_samples, seeded};

/// A sample, with one definition granted.
fn granted(file: Index, definition: Index, crlf: bool) -> (WorkingCopy, DefinitionId) {
    let samples = language_samples();
    let (name, text) = file.get(&samples);
    let text = text.replace("20", "é20");
    let sandbox = Sandbox::new(&[(name, &if crlf { text.replace('\n', "\r\n") } else { text })]);
    let (id, symbol) = definition.get(&sandbox.copy(name, "x").code().symbols()).clone();
    (sandbox.copy(&format!("{{{name}: {{func: {}}}}}", crate::yaml::quote(&symbol)), "x"), id)
}

fn read(copy: &WorkingCopy, id: DefinitionId, code: &str) -> Result<Spliced, Refusal> {
    Reading { copy, place: &Place::definition(copy, id), permits: &|_, _| false, takes_changes: false }
        .read(None, &format!("```\n{code}\n```"))
}

proptest! {
    #![proptest_config(seeded(300))]

    /// Replies are scrambled lines of the file itself, which get far further than random text does.
    #[test]
    fn no_reply_changes_a_byte_outside_its_definition(
        (file, definition, crlf) in any::<(Index, Index, bool)>(),
        edits in prop::collection::vec((any::<Index>(), any::<Index>(), 0..4), 0..4),
    ) {
        let (copy, id) = granted(file, definition, crlf);
        let (text, span) = (&copy.code().text, copy.code().definitions[id].span.clone());
        let (all, is_echo): (Vec<&str>, _) = (text.lines().collect(), edits.is_empty());
        let mut lines: Vec<&str> = text[lines::start(text, span.start)..span.end].lines().collect();
        lines[0] = if lines::begins_line(text, span.start) { lines[0] } else { text[span.clone()].lines().next().unwrap() };
        for (at, from, kind) in edits {
            let at = at.index(lines.len());
            match kind {
                0 => lines[at] = all[from.index(all.len())],
                1 => lines.insert(at, all[from.index(all.len())]),
                2 => lines.insert(at, lines[at]),
                _ => lines.extend(&all[from.index(all.len())..]),
            }
        }
        match read(&copy, id, &lines.join("\n")) {
            Ok(spliced) => {
                let new = spliced.copy.code();
                prop_assert!(new.text.starts_with(&text[..span.start]) && new.text.ends_with(&text[span.end..]), "{}", new.text);
                prop_assert!(new.faults.len() <= copy.code().faults.len());
            }
            Err(refusal) => prop_assert!(!is_echo, "{}", refusal.reason()),
        }
    }

    /// A name in the body gains a letter, which no language can object to.
    #[test]
    fn a_sound_reply_is_accepted_and_changes_exactly_what_it_says(
        (file, definition, name, crlf) in any::<(Index, Index, Index, bool)>(),
    ) {
        let (copy, id) = granted(file, definition, crlf);
        let (code, span) = (copy.code(), copy.code().definitions[id].span.clone());
        let is_in_a_body = |at: usize| code.definitions[id].body.as_ref().is_some_and(|body| body.contains(&at));
        let names = code.identifiers.iter().filter(|name| is_in_a_body(name.start) && !code.defines(code.slice(name)));
        let ends: Vec<usize> = names.map(|name| name.end).collect();
        prop_assume!(!ends.is_empty() && code.children(Some(id)).next().is_none());
        let at = *name.get(&ends);
        let wanted = format!("{}q{}", &code.text[..at], &code.text[at..]);
        let reply = format!("{}{}", lines::indent_at(&wanted, span.start), &wanted[span.start..=span.end]);
        let spliced = read(&copy, id, &reply).map(|spliced| spliced.copy.code().text.clone());
        prop_assert_eq!(spliced.map_err(|refusal| refusal.reason()), Ok(wanted));
    }
}
