//! Long work in a thread of its own. It belongs to no request, so it outlives a reload of the page.

use std::sync::Arc;
use std::thread;

use conwaykit::{ErrorKind, Options, Progress};
use parking_lot::Mutex;
use serde::Serialize;

use crate::protocol::Activity;
use crate::refusal::{Refusal, Result};

/// Cancels some work when it is dropped.
#[derive(Default)]
pub(crate) struct CancelOnDrop(pub(crate) Progress);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

/// The latest work of one kind, which is cancelled when this is dropped.
pub(crate) struct Background<T>(Mutex<Option<(Arc<Task<T>>, CancelOnDrop)>>);

struct Task<T> {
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

impl<T: Clone + Send + 'static> Background<T> {
    pub(crate) fn new() -> Self {
        Self(Mutex::new(None))
    }

    pub(crate) fn cancel(&self) {
        if let Some((_, progress)) = &*self.0.lock() {
            progress.0.cancel();
        }
    }

    /// Starts on work that adds to `findings` as it goes, and gives up the last.
    pub(crate) fn start(
        &self,
        findings: T,
        options: &Options,
        work: impl FnOnce(&Mutex<T>, &Options) -> conwaykit::Result<()> + Send + 'static,
    ) -> Result<()> {
        let progress = CancelOnDrop::default();
        let task = Arc::new(Task { findings: Mutex::new(findings), end: Mutex::new(None) });
        let (worker, options) = (Arc::clone(&task), options.clone().with_progress(progress.0.clone()));
        let run = move || {
            let error = work(&worker.findings, &options).err().filter(|error| error.kind() != ErrorKind::Interrupted);
            *worker.end.lock() = Some(error.map(|error| error.to_string()));
        };
        thread::Builder::new().spawn(run).map_err(Refusal::new)?;
        *self.0.lock() = Some((task, progress));
        Ok(())
    }

    pub(crate) fn state(&self) -> Option<TaskState<T>> {
        let latest = self.0.lock();
        let (task, progress) = latest.as_ref()?;
        // The end is read first, so that work which has ended is never shown with earlier findings.
        let end = task.end.lock().clone();
        let running = end.is_none().then(|| Activity::of(&progress.0));
        Some(TaskState { findings: task.findings.lock().clone(), running, failure: end.flatten() })
    }
}
