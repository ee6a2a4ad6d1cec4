//! Keeps a ban or a lock that counts, such as `line 6` or `span#2`, on its text when the file shifts.

use std::cell::RefCell;
use std::collections::BTreeMap;

use crate::error::Problem;
use crate::project::form::Written;
use crate::project::pins::{self, Pin};
use crate::project::{Project, RelPath, SETTINGS_FILES};
use crate::syntax::{Code, Name};

#[derive(Default)]
pub struct Counted {
    /// The pins that are new or have changed, by their locations.
    pub pins: RefCell<BTreeMap<String, Pin>>,
    pub warnings: RefCell<Vec<Problem>>,
}

fn counts(name: &Written<String>, code: &Code) -> bool {
    Name::parse(&name.value, code).is_by_position()
}

fn texts(code: &Code, name: &str) -> Vec<String> {
    let mut code = code.clone();
    code.name_lines([name]);
    code.covered_by(&Name::parse(name, &code)).into_iter().map(|id| code.text_of(id).to_owned()).collect()
}

impl Counted {
    /// `names`, and for each whose text has moved since it was first met, the name of that text now.
    pub fn followed(
        &self,
        project: &Project,
        path: &RelPath,
        code: &Code,
        names: Vec<Written<String>>,
    ) -> Vec<Written<String>> {
        let mut moved = Vec::new();
        // What is typed on a command line is about the file as it is now.
        for written in names.iter().filter(|name| counts(name, code) && !name.place.file.starts_with('<')) {
            let location = pins::location(path, written);
            let old = Pin::load(project, &location);
            let follow = |pin: &Pin| Code::parse(code.language, pin.text.clone()).ok()?.name_in(&pin.name, code);
            let name = old.as_ref().and_then(follow).unwrap_or_else(|| written.value.clone());
            if texts(code, &name) != texts(code, &written.value) {
                let cause = format!("what was `{}` in {path} is now `{name}`, so this holds for both", written.value);
                self.warnings
                    .borrow_mut()
                    .push(Problem::new(cause).cure(format!("Write `{name}`.")).at(&written.place));
                moved.push(Written { value: name.clone(), place: written.place.clone() });
            }
            let pin = Pin { text: code.text.clone(), name };
            if old.as_ref() != Some(&pin) {
                self.pins.borrow_mut().insert(location, pin);
            }
        }
        [names, moved].concat()
    }
}

/// A name from a settings file that means other text in `new` than in `old`. Other clones of the project have no pins.
pub fn moved_name<'n>(names: impl IntoIterator<Item = &'n Written<String>>, old: &Code, new: &Code) -> Option<String> {
    let is_policy = |name: &Written<String>| SETTINGS_FILES.iter().any(|file| name.place.file.ends_with(file));
    let mut counted = names.into_iter().filter(|name| is_policy(name) && counts(name, old));
    let moved = counted.find(|name| texts(old, &name.value) != texts(new, &name.value))?;
    Some(format!("`{}`, which {} names by number", moved.value, moved.place.file))
}
