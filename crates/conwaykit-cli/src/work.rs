//! Long work: its resources, its progress bar, and Ctrl-C.

use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use conwaykit::{Engine, Options, Progress};
use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::numbers;
use crate::output::Status;

const TICK: Duration = Duration::from_millis(100);
/// Quicker work shows no bar.
const BAR_DELAY: Duration = Duration::from_millis(400);
/// How long after a first Ctrl-C a second one ends the process at once.
const GRACE: Duration = Duration::from_secs(1);

/// The threads and memory that work may use.
#[derive(clap::Args)]
#[command(next_help_heading = "Resources")]
pub struct WorkArgs {
    /// The most threads to use [default: all cores]
    #[arg(long, value_name = "N", value_parser = numbers::positive::<usize>)]
    threads: Option<usize>,
    /// The most memory to use, as 500M or 4G [default: half of what is available]
    #[arg(long, value_name = "BYTES", value_parser = numbers::bytes)]
    memory: Option<u64>,
}

/// [`WorkArgs`] for a command that advances a pattern.
#[derive(clap::Args)]
#[command(next_help_heading = "Resources")]
pub struct EngineArgs {
    /// auto, dense, tiles or hashlife; every engine gives the same cells
    #[arg(long, default_value = "auto")]
    engine: Engine,
    #[command(flatten)]
    work: WorkArgs,
}

impl WorkArgs {
    pub fn options(&self) -> Options {
        let options = Options::new().with_threads(self.threads.unwrap_or(0));
        self.memory.into_iter().fold(options, Options::with_memory)
    }

    pub fn start(&self) -> io::Result<Work> {
        Work::start(self.options())
    }
}

impl EngineArgs {
    pub fn options(&self) -> Options {
        self.work.options().with_engine(self.engine)
    }

    pub fn start(&self) -> io::Result<Work> {
        Work::start(self.options())
    }
}

/// Shows the progress of work and turns Ctrl-C into its cancellation.
pub struct Work {
    options: Options,
    cancelled: Arc<AtomicBool>,
    /// Whether Ctrl-C ends the process at once, as it does whenever nothing could be lost.
    abrupt: Arc<AtomicBool>,
}

impl Work {
    fn start(options: Options) -> io::Result<Self> {
        let (cancelled, abrupt) = (Arc::new(AtomicBool::new(false)), Arc::new(AtomicBool::new(true)));
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register_conditional_shutdown(signal, Status::Interrupted as i32, Arc::clone(&abrupt))?;
            signal_hook::flag::register(signal, Arc::clone(&cancelled))?;
        }
        Ok(Self { options: options.with_progress(Progress::from_flag(Arc::clone(&cancelled))), cancelled, abrupt })
    }

    /// Runs `work` under a progress bar. Ctrl-C cancels it, so that it can save or tidy up.
    pub fn watch<T>(&self, work: impl FnOnce(&Options) -> T) -> T {
        self.shield(|_| self.watch_reading(work))
    }

    /// As [`Work::watch`], with no bar.
    pub fn shield<T>(&self, work: impl FnOnce(&Options) -> T) -> T {
        self.abrupt.store(false, SeqCst);
        let result = work(&self.options);
        self.abrupt.store(true, SeqCst);
        result
    }

    /// Runs `work`, which writes nothing and may wait on a pipe, under a progress bar. Ctrl-C ends the process.
    pub fn watch_reading<T>(&self, work: impl FnOnce(&Options) -> T) -> T {
        thread::scope(|scope| {
            let (_running, finished) = mpsc::channel();
            scope.spawn(|| self.follow(finished));
            work(&self.options)
        })
    }

    /// Lets work go on after Ctrl-C, to save what there is.
    pub fn forgive(&self) {
        self.cancelled.store(false, SeqCst);
    }

    fn follow(&self, finished: Receiver<()>) {
        let (progress, started) = (self.options.progress(), Instant::now());
        let (mut bar, mut cancelled_at) = (None, None);
        while finished.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
            if progress.is_cancelled() && cancelled_at.get_or_insert_with(Instant::now).elapsed() > GRACE {
                self.abrupt.store(true, SeqCst);
            }
            if started.elapsed() > BAR_DELAY && io::stderr().is_terminal() {
                bar.get_or_insert_with(Bar::new).show(progress);
            }
        }
    }
}

/// A line on standard error that is wiped when it is dropped.
struct Bar {
    line: ProgressBar,
    /// When the fraction last started to rise, and from what.
    rising: Option<(Instant, f64)>,
    fraction: f64,
}

impl Bar {
    fn new() -> Self {
        let style = ProgressStyle::with_template("{spinner} {elapsed} {wide_msg}").expect("the template is valid");
        Self { line: ProgressBar::new_spinner().with_style(style), rising: None, fraction: 0.0 }
    }

    fn show(&mut self, progress: &Progress) {
        let mut message = progress.activity();
        if let Some(fraction) = progress.fraction() {
            if fraction < self.fraction {
                self.rising = None;
            }
            self.fraction = fraction;
            message += &format!(": {:.1}%", 100.0 * fraction);
            let (since, from) = *self.rising.get_or_insert((Instant::now(), fraction));
            let left = since.elapsed().as_secs_f64() * (1.0 - fraction) / (fraction - from);
            if let Ok(left) = Duration::try_from_secs_f64(left.min(1e12))
                && fraction > from
            {
                message += &format!(", about {} left", HumanDuration(left));
            }
        }
        self.line.set_message(message);
        self.line.tick();
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.line.finish_and_clear();
    }
}
