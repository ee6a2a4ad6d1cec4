//! The journal as one process holds it: under a lock, and with any crashed commit taken back.

use std::cell::RefCell;
use std::fs::{File, TryLockError};
use std::time::{Duration, Instant};

use super::State;
use crate::cancel::POLL;
use crate::error::{Doing, Error, Result};
use crate::project::Project;

/// Other commands hold the lock for a moment to look for a run that crashed.
const LOCK_PATIENCE: Duration = Duration::from_secs(2);

/// The right to change the project's files. One process holds it at a time.
pub struct Journal<'p> {
    pub(super) project: &'p Project,
    pub state: State,
    /// The system releases it when the process ends, however that happens.
    lock: RefCell<File>,
    /// What recovery did when the journal was opened.
    pub recovered: Vec<String>,
}

impl<'p> Journal<'p> {
    pub fn open(project: &'p Project) -> Result<Self> {
        Self::lock(project, State::create(project)?, LOCK_PATIENCE)?.ok_or_else(|| {
            Error::failed("another inlane is working in this project").cure("Wait for it to end, then try again.")
        })
    }

    /// Takes back a commit whose process is gone, and says what it did. Creates nothing.
    pub fn recover(project: &'p Project) -> Result<Vec<String>> {
        let Some(state) =
            State::existing(project)?.filter(|state| state.open_entries().is_ok_and(|open| !open.is_empty()))
        else {
            return Ok(Vec::new());
        };
        Ok(Self::lock(project, state, Duration::ZERO)?.map(|journal| journal.recovered).unwrap_or_default())
    }

    /// Makes `.inlane` and takes its lock again if it has been removed, and says whether it had.
    pub(super) fn renew(&self) -> Result<bool> {
        let was_gone = self.state.renew(self.project)?;
        if was_gone {
            let lock = self.state.lock_file()?;
            lock.try_lock().map_err(std::io::Error::from).doing("lock .inlane/lock")?;
            self.lock.replace(lock);
        }
        Ok(was_gone)
    }

    fn lock(project: &'p Project, state: State, patience: Duration) -> Result<Option<Self>> {
        let (lock, started) = (state.lock_file()?, Instant::now());
        loop {
            match lock.try_lock() {
                Ok(()) => break,
                Err(TryLockError::WouldBlock) if started.elapsed() >= patience => return Ok(None),
                Err(TryLockError::WouldBlock) => std::thread::sleep(POLL),
                Err(TryLockError::Error(error)) => return Err(error).doing("lock .inlane/lock"),
            }
        }
        let mut journal = Self { project, state, lock: RefCell::new(lock), recovered: Vec::new() };
        journal.recovered = journal.revert_abandoned()?;
        Ok(Some(journal))
    }
}
