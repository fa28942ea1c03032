//! Long calls: the GIL, Ctrl-C and progress.
//!
//! Python handles signals only on its main thread, and only when that thread asks. Work runs on the caller's
//! thread without the GIL, and looks up now and then to ask.

use conwaykit::{Engine, Options, Progress};
use pyo3::prelude::*;

use crate::error::OrRaise;

/// Most of what a main thread has, since the trees of vast patterns are walked by recursion.
const STACK_BYTES: usize = 6 << 20;
/// Updating fewer cells than this is over before another thread could take the GIL.
const INSTANT_UPDATES: u64 = 1 << 14;

/// Puts progress into words.
#[pyclass]
#[derive(Default)]
pub struct Meter(conwaykit::Meter);

#[pymethods]
impl Meter {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    fn line(&mut self, fraction: Option<f64>, activity: &str, total: Option<&Total>) -> String {
        self.0.line(activity, fraction, total.map(|total| total.0))
    }

    #[staticmethod]
    fn duration(seconds: f64) -> String {
        conwaykit::duration_text(seconds)
    }
}

/// What a fraction is a fraction of.
#[pyclass(frozen)]
pub struct Total(conwaykit::Total);

/// How work is carried out, and who is told of its progress.
#[pyclass(frozen)]
pub struct Work {
    engine: Engine,
    threads: usize,
    memory: Option<u64>,
    report: Option<Py<PyAny>>,
}

#[pymethods]
impl Work {
    #[new]
    fn new(engine: &str, threads: Option<usize>, memory: Option<u64>, report: Option<Py<PyAny>>) -> PyResult<Self> {
        conwaykit::check_environment().or_raise()?;
        Ok(Self { engine: engine.parse().or_raise()?, threads: threads.unwrap_or(0), memory, report })
    }
}

impl Work {
    /// New ones for each call, which measures its own default budget.
    pub fn options(&self) -> Options {
        let options = Options::new().with_engine(self.engine).with_threads(self.threads);
        match self.memory {
            Some(bytes) => options.with_memory(bytes),
            None => options,
        }
    }

    /// As [`Work::run`], for a job that updates at most so many cells.
    pub fn run_sized<T: Send>(
        &self,
        py: Python<'_>,
        updates: u64,
        job: impl FnOnce(&Options) -> conwaykit::Result<T> + Send,
    ) -> PyResult<T> {
        if updates <= INSTANT_UPDATES && self.report.is_none() {
            job(&self.options()).or_raise()
        } else {
            self.run(py, job)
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
        report(py, self.report.as_ref(), Some(1.0), "done", None).map(|()| value)
    }

    fn watch(&self, py: Python<'_>, job: &mut (dyn FnMut(&Options) + Send)) -> PyResult<()> {
        let options = self.options();
        let reporter = self.report.as_ref().map(|reporter| reporter.clone_ref(py));
        let look = move |progress: &Progress| {
            let looked = Python::try_attach(|py| {
                py.check_signals()?;
                report(py, reporter.as_ref(), progress.fraction(), &progress.activity(), progress.total().map(Total))
            });
            looked.unwrap_or(Ok(()))
        };
        py.detach(|| options.progress().watch(look, || stacker::maybe_grow(STACK_BYTES, STACK_BYTES, || job(&options))))
    }
}

fn report(
    py: Python<'_>,
    reporter: Option<&Py<PyAny>>,
    fraction: Option<f64>,
    activity: &str,
    total: Option<Total>,
) -> PyResult<()> {
    reporter.map_or(Ok(()), |reporter| reporter.call1(py, (fraction, activity, total)).map(drop))
}

/// Runs a `job` that passes over so many cells, and cannot be stopped.
pub fn detach_unless_instant<T: Send>(py: Python<'_>, cells: u64, job: impl FnOnce() -> T + Send) -> T {
    if cells <= INSTANT_UPDATES { job() } else { py.detach(job) }
}
