//! The stated limits. `docs/limits.md` lists them, and a test keeps the two in step.

const MIB: usize = 1 << 20;

pub const TASK_BYTES: usize = MIB;
pub const YAML_DEPTH: usize = 32;
pub const YAML_VALUES: usize = 100_000;
pub const SOURCE_BYTES: usize = 8 * MIB;
pub const SYNTAX_DEPTH: usize = 10_000;
pub const DEFINITION_DEPTH: usize = 100;
pub const REPLY_BYTES: usize = MIB;
pub const CAPTURE_BYTES: usize = MIB;
pub const ATTEMPTS: u32 = 20;
pub const ATTEMPTS_IN_A_BUDGET: u32 = 1000;
/// For one model in one run, between two checks.
pub const LOOK_UPS: usize = 30;
pub const REPLIES: usize = 40;
/// That a run may make without the task naming them.
pub const NEW_FILES: usize = 20;
/// The units of a big job that are sent at once.
pub const JOBS: usize = 64;
/// Of a thread that works on a unit: as much as the main thread has on Linux.
pub const STACK_BYTES: usize = 8 * MIB;
