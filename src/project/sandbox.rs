//! The `sandbox` key of a task or of `inlane.yaml`.

use super::form::{Field, Form, Key, Shape};
use crate::yaml::Value;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sandbox {
    pub is_on: bool,
    /// Written as `true` or `false`, which says nothing of the network or of folders.
    pub is_bare_flag: bool,
    pub allows_network: bool,
    /// Folders beside the project and the profile's caches, as they were written.
    pub writable: Vec<String>,
}

impl Sandbox {
    const KEYS: &[Key] = &[
        Key::new("network", &[], Shape::Flag, "Whether the commands may use the network. Default: false."),
        Key::new("write", &[], Shape::Texts, "More folders that the commands may write."),
    ];
    pub const KEY: Key = Key::new(
        "sandbox",
        &[],
        Shape::FlagOrSection(Self::KEYS),
        "With true, `verify` has no network and must be confined. With false, it may write anywhere.",
    );

    pub fn read<'a>(form: &mut Form<'a>, field: &Field<'a>) -> Option<Self> {
        if !matches!(field.value.value, Value::Map(_)) {
            return form.flag(field).map(|is_on| Self { is_on, is_bare_flag: true, ..Self::default() });
        }
        let mut sandbox = Self { is_on: true, ..Self::default() };
        for field in form.fields(field.value, Self::KEYS) {
            match field.name {
                "network" => sandbox.allows_network = form.flag(&field) == Some(true),
                _ => sandbox.writable = form.strings(&field),
            }
        }
        Some(sandbox)
    }

    /// What holds for a task that asks for `self` in a project with this setting. A task can only narrow it.
    pub fn within(&self, project: &Self) -> Self {
        if !project.is_on {
            return self.clone();
        } else if self.is_bare_flag {
            return project.clone();
        }
        Self {
            is_on: true,
            is_bare_flag: false,
            allows_network: self.allows_network && project.allows_network,
            writable: self.writable.iter().filter(|folder| project.writable.contains(folder)).cloned().collect(),
        }
    }

    /// Whether it asks for more than `granted` gives.
    pub fn exceeds(&self, granted: &Self) -> bool {
        (granted.is_on && !self.is_on)
            || (self.allows_network && !granted.allows_network)
            || self.writable.iter().any(|folder| !granted.writable.contains(folder))
    }
}
