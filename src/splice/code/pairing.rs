//! Cuts a part of a document into its members and the text around them, and pairs those of two versions.

use std::collections::{HashMap, VecDeque};

use crate::syntax::{Code, DefinitionId, DefinitionKind, Span, lines};
use crate::words::likeness;

const ALIKE: f32 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    /// What stands before the first member: a heading, an opening tag, a key and its bracket.
    Head,
    Member(DefinitionId),
    Between,
    Tail,
}

#[derive(Clone, Debug)]
pub struct Segment<'c> {
    pub role: Role,
    pub span: Span,
    pub text: &'c str,
    /// Segments can be versions of each other only if this is the same.
    name: Vec<&'c str>,
}

impl Segment<'_> {
    pub fn id(&self) -> Option<DefinitionId> {
        if let Role::Member(id) = self.role { Some(id) } else { None }
    }
}

/// What lies between segments is only white space and commas.
pub fn segments<'c>(code: &'c Code, whole: &Span, members: &[DefinitionId]) -> Vec<Segment<'c>> {
    let loose = |role: Role, span: Span| {
        let text = code.slice(&span).trim_start_matches(|c: char| c.is_whitespace() || c == ',');
        let (start, text) = (span.end - text.len(), text.trim_end());
        let name = vec![if role == Role::Head {
            "\n<"
        } else if role == Role::Tail {
            "\n>"
        } else {
            "\n"
        }];
        (!text.is_empty()).then(|| Segment { role, span: start..start + text.len(), text, name })
    };
    let (mut all, mut done) = (Vec::new(), whole.start);
    for &id in members {
        let part = &code.definitions[id];
        let extent = if part.is_list_item { &part.span } else { &part.with_comments };
        let span = lines::trimmed(&code.text, extent.start.max(done)..extent.end.clamp(done, whole.end.max(done)));
        all.extend(loose(if done == whole.start { Role::Head } else { Role::Between }, done..span.start));
        let name =
            part.path.iter().skip(part.parent.map_or(0, |it| code.definitions[it].path.len())).map(String::as_str);
        done = span.end;
        all.push(Segment { role: Role::Member(id), text: code.slice(&span), span, name: name.collect() });
    }
    all.extend(loose(if members.is_empty() { Role::Head } else { Role::Tail }, done..whole.end.max(done)));
    all
}

pub struct Pairing<'a> {
    pub file: &'a Code,
    /// The part that the reply was asked for.
    pub own: Option<DefinitionId>,
    /// Whether new members were asked for in the part whose members these are.
    pub adds_here: bool,
    /// For an addition, the part that it was asked for as a member of.
    pub adds_to: Option<Option<DefinitionId>>,
}

impl Pairing<'_> {
    /// For each of `new`, the position of its original in `old`. `None` when there is no telling which one is meant.
    pub fn of(&self, old: &[Segment], new: &[Segment]) -> Option<Vec<Option<usize>>> {
        let is_same = |(a, b): &(&Segment, &Segment)| a.text == b.text;
        let first = old.iter().zip(new).take_while(is_same).count();
        let last = old[first..].iter().rev().zip(new[first..].iter().rev()).take_while(is_same).count();
        let origin =
            |at: usize| (at < first).then_some(at).or((at >= new.len() - last).then(|| at + old.len() - new.len()));
        let mut pairs: Vec<Option<usize>> = (0..new.len()).map(origin).collect();
        let mut repeats: HashMap<&str, VecDeque<usize>> = HashMap::new();
        (first..old.len() - last).for_each(|at| repeats.entry(old[at].text).or_default().push_back(at));
        let mut groups: HashMap<&[&str], [Vec<usize>; 2]> = HashMap::new();
        for at in first..new.len() - last {
            pairs[at] = repeats.get_mut(new[at].text).and_then(VecDeque::pop_front);
            groups.entry(&new[at].name).or_default()[1].extend(pairs[at].is_none().then_some(at));
        }
        repeats.into_values().flatten().for_each(|at| groups.entry(&old[at].name).or_default()[0].push(at));
        for (name, [mut olds, news]) in groups.into_iter().filter(|(_, sides)| sides.iter().all(|it| !it.is_empty())) {
            olds.sort_unstable();
            let [had, has] = [old, new].map(|all| all.iter().filter(|segment| segment.name == name).count());
            let is_repeatable = old[olds[0]].id().is_some_and(|id| {
                use DefinitionKind::{Element, Item, Statement};
                matches!(self.file.definitions[id].kind, Element | Item | Statement) && !name.concat().contains('[')
            });
            let holds_the_owner = |&at: &usize| {
                self.adds_to.flatten().is_some_and(|owner| self.file.lineage(owner).any(|id| Some(id) == old[at].id()))
            };
            if let Some((at, [only])) = olds.iter().copied().find(holds_the_owner).map(|at| (at, &news[..])) {
                pairs[*only] = Some(at);
                continue;
            } else if is_repeatable && (self.adds_here || (self.adds_to.is_some() && had > 1)) {
                continue;
            } else if olds.len() == news.len() {
                news.iter().zip(olds).for_each(|(&new, old)| pairs[new] = Some(old));
                continue;
            } else if has * 2 <= had && old[olds[0]].id().is_some() {
                // One of many that look alike may as well be a new one.
                olds.retain(|&at| old[at].id() == self.own);
                olds.first()?;
            }
            let all = olds.iter().flat_map(|&a| news.iter().map(move |&b| (likeness(old[a].text, new[b].text), a, b)));
            let mut alike: Vec<_> = all.filter(|(score, a, _)| *score >= ALIKE || old[*a].id() == self.own).collect();
            alike.sort_by(|a, b| b.0.total_cmp(&a.0));
            for (_, a, b) in alike {
                if pairs[b].is_none() && !news.iter().any(|&other| pairs[other] == Some(a)) {
                    pairs[b] = Some(a);
                }
            }
        }
        Some(pairs)
    }
}
