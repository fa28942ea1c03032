//! Long work in a thread of its own. It belongs to no request, so it outlives a reload of the page.

use std::sync::Arc;
use std::thread;

use conwaykit::{ErrorKind, Options, Progress};
use parking_lot::Mutex;
use serde::Serialize;

use crate::protocol::Activity;
use crate::refusal::{Refusal, Result};

/// The latest work of one kind, which is cancelled when this is dropped.
pub(crate) struct Background<T>(Mutex<Option<Arc<Task<T>>>>);

struct Task<T> {
    progress: Progress,
    findings: Mutex<T>,
    /// Nothing while it runs, and then its failure, if it had one.
    end: Mutex<Option<Option<String>>>,
}

/// How some work stands.
#[derive(Serialize)]
pub(crate) struct TaskState<T> {
    #[serde(flatten)]
    pub(crate) findings: T,
    running: Option<Activity>,
    failure: Option<String>,
}

impl<T> Default for Background<T> {
    fn default() -> Self {
        Self(Mutex::new(None))
    }
}

impl<T> Background<T> {
    pub(crate) fn cancel(&self) {
        if let Some(task) = &*self.0.lock() {
            task.progress.cancel();
        }
    }
}

impl<T: Clone + Send + 'static> Background<T> {
    /// Starts on work that adds to `findings` as it goes, and gives up the last.
    pub(crate) fn start(
        &self,
        findings: T,
        options: &Options,
        work: impl FnOnce(&Mutex<T>, &Options) -> conwaykit::Result<()> + Send + 'static,
    ) -> Result<()> {
        let task = Arc::new(Task { progress: Progress::new(), findings: Mutex::new(findings), end: Mutex::new(None) });
        let (worker, options) = (Arc::clone(&task), options.clone().with_progress(task.progress.clone()));
        let run = move || {
            let error = work(&worker.findings, &options).err().filter(|error| error.kind() != ErrorKind::Interrupted);
            *worker.end.lock() = Some(error.map(|error| error.to_string()));
        };
        thread::Builder::new().spawn(run).map_err(Refusal::new)?;
        if let Some(last) = self.0.lock().replace(task) {
            last.progress.cancel();
        }
        Ok(())
    }

    pub(crate) fn state(&self) -> Option<TaskState<T>> {
        let task = self.0.lock().clone()?;
        // The end is read first, so that work which has ended is never shown with earlier findings.
        let end = task.end.lock().clone();
        let findings = task.findings.lock().clone();
        Some(TaskState {
            findings,
            running: end.is_none().then(|| Activity::of(&task.progress)),
            failure: end.flatten(),
        })
    }
}

impl<T> Drop for Background<T> {
    fn drop(&mut self) {
        self.cancel();
    }
}
