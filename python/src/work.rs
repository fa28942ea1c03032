//! Long calls: the GIL, Ctrl-C and progress.
//!
//! Python handles signals only on its main thread, and only when that thread asks. So long work runs
//! on a thread of its own, while the caller wakes now and then to ask. A thread costs more than a
//! small grid does, so work that is sure to be brief runs on the caller's.

use std::panic::resume_unwind;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use conwaykit::{BigUint, Options, Progress};
use pyo3::prelude::*;

use crate::error::{OrRaise, TooLargeError};

const TICK: Duration = Duration::from_millis(100);
/// As much as a main thread has, since the trees of vast patterns are walked by recursion.
const STACK_BYTES: usize = 8 << 20;

/// Updating this many cells takes at most a fraction of a second, whatever the rule and shape.
pub const BRIEF_UPDATES: u64 = 1 << 22;
/// Less than this is over before another thread could take the GIL.
const INSTANT_UPDATES: u64 = 1 << 12;

/// How work is carried out, and who is told of its progress.
#[pyclass(frozen)]
pub struct Work {
    options: Options,
    report: Option<Py<PyAny>>,
}

#[pymethods]
impl Work {
    #[new]
    fn new(engine: &str, threads: Option<usize>, memory: Option<u64>, report: Option<Py<PyAny>>) -> PyResult<Self> {
        conwaykit::check_environment().or_raise()?;
        let mut options = Options::new().with_engine(engine.parse().or_raise()?).with_threads(threads.unwrap_or(0));
        if let Some(bytes) = memory {
            options = options.with_memory(bytes);
        }
        Ok(Self { options, report })
    }

    /// Refuses an array of bytes that the memory budget could not hold twice.
    fn check_array(&self, width: BigUint, height: BigUint) -> PyResult<()> {
        if &width * &height <= BigUint::from(self.options.memory() / 2) {
            return Ok(());
        }
        Err(TooLargeError::new_err(format!("an array of {height}x{width} cells needs more memory than may be used")))
    }
}

impl Work {
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Runs `job`, which updates at most `updates` cells, in the cheapest way that heeds Ctrl-C.
    pub fn run_sized<T: Send>(
        &self,
        py: Python<'_>,
        updates: u64,
        job: impl FnOnce(&Options) -> conwaykit::Result<T> + Send,
    ) -> PyResult<T> {
        match updates {
            _ if self.report.is_some() => self.run(py, job),
            ..=INSTANT_UPDATES => job(&self.options).or_raise(),
            _ if updates <= BRIEF_UPDATES => py.detach(|| job(&self.options)).or_raise(),
            _ => self.run(py, job),
        }
    }

    /// Runs `job` without the GIL. An exception from a signal handler or from the progress function
    /// cancels it, and is raised once it has stopped.
    pub fn run<T: Send>(
        &self,
        py: Python<'_>,
        job: impl FnOnce(&Options) -> conwaykit::Result<T> + Send,
    ) -> PyResult<T> {
        let (mut job, mut outcome) = (Some(job), None);
        self.watch(py, &mut |options| outcome = job.take().map(|job| job(options)))?;
        let value = outcome.expect("the job has run").or_raise()?;
        self.report(py, Some(1.0), "done")?;
        Ok(value)
    }

    fn watch(&self, py: Python<'_>, job: &mut (dyn FnMut(&Options) + Send)) -> PyResult<()> {
        let progress = Progress::new();
        let options = self.options.clone().with_progress(progress.clone());
        let look = |py: Python<'_>| {
            py.check_signals()?;
            self.report(py, progress.fraction(), &progress.activity())
        };
        py.detach(|| {
            thread::scope(|scope| {
                let (running, finished) = mpsc::channel::<()>();
                let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || {
                    let _running = running;
                    job(&options);
                })?;
                let mut watched = Ok(());
                while watched.is_ok() && finished.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                    watched = Python::try_attach(look).unwrap_or(Ok(()));
                }
                progress.cancel();
                worker.join().unwrap_or_else(|panic| resume_unwind(panic));
                watched
            })
        })
    }

    fn report(&self, py: Python<'_>, fraction: Option<f64>, activity: &str) -> PyResult<()> {
        self.report.iter().try_for_each(|report| report.call1(py, (fraction, activity)).map(drop))
    }
}
