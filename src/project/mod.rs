//! The project: its root, its settings, and file access that cannot leave it.

pub mod form;
mod path;
pub mod pins;
mod policy;
pub mod profile;
mod root;
mod sandbox;
pub mod saves;
mod settings;
pub mod setup;
mod text;
pub mod user;
mod walk;

pub use self::path::{REPORT_FILE, RelPath, SETTINGS_FILE, SETTINGS_FILES, STATE_FOLDER};
pub use self::policy::{Policy, Standpoint, settings_file_in};
pub use self::root::Project;
pub use self::sandbox::Sandbox;
pub use self::settings::{Ban, Planning, Reading, Settings, Verify};
pub use self::text::{Format, Text, is_raw_byte, read_settings_text};
pub use self::walk::{BACKUPS, Walked};
