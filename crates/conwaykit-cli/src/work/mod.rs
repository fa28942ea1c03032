//! Long work: its resources, its progress bar, and Ctrl-C.

mod signals;

use std::fmt::Display;
use std::io::{self, IsTerminal};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::thread;
use std::time::{Duration, Instant};

use conwaykit::{Engine, Meter, Note, NoteKind, Options, Progress};
use indicatif::{ProgressBar, ProgressStyle};

use crate::text::{numbers, output};
use signals::Signals;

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
    /// auto, dense, tiles, hashlife or stream; every engine gives the same cells
    #[arg(long, default_value = "auto")]
    engine: Engine,
    #[command(flatten)]
    work: WorkArgs,
}

impl WorkArgs {
    pub fn options(&self) -> Options {
        let options = Options::new().with_threads(self.threads.unwrap_or(0));
        match self.memory {
            Some(bytes) => options.with_memory(bytes),
            None => options,
        }
    }
}

impl EngineArgs {
    pub fn options(&self) -> Options {
        self.work.options().with_engine(self.engine)
    }
}

/// Shows the progress of work and turns Ctrl-C into its cancellation.
pub struct Work {
    options: Options,
    signals: Signals,
    watched: Arc<Mutex<Option<Watched>>>,
    notes: Mutex<Vec<Note>>,
}

impl Work {
    pub fn start(options: Options) -> io::Result<Self> {
        let (signals, watched) = (Signals::catch()?, Arc::default());
        let followed = (Arc::downgrade(&watched), signals.clone());
        // Nothing waits for this thread, as that would take longer than a small job. If the system has none to give,
        // the work goes on without a bar.
        let _ = thread::Builder::new().spawn(move || follow(&followed.0, &followed.1));
        Ok(Self { options: options.with_progress(signals.progress()), signals, watched, notes: Mutex::default() })
    }

    /// Tells the user a note, and keeps it for the JSON.
    pub fn note(&self, note: &Note) {
        let note = note.spelt(output::flag);
        output::tell(format_args!("{}: {note}", if note.kind == NoteKind::CutOff { "warning" } else { "note" }));
        self.notes.lock().unwrap_or_else(PoisonError::into_inner).push(note);
    }

    /// As [`Work::note`], for a remark of the command's own.
    pub fn advise(&self, message: impl Display) {
        self.note(&Note::new(NoteKind::Advice, message));
    }

    /// The notes so far.
    pub fn notes(&self) -> Vec<Note> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Runs `work` under a progress bar. Ctrl-C or a hang-up cancels it, so that it can save or tidy up.
    pub fn watch<T>(&self, work: impl FnOnce(&Options) -> T) -> T {
        self.guard(|| self.watch_reading(work))
    }

    /// Runs several steps with no moment between them at which a signal would end the process.
    pub fn guard<T>(&self, steps: impl FnOnce() -> T) -> T {
        self.signals.defer_stops(|| self.signals.defer_hang_ups(steps))
    }

    /// Runs `work`, which lives on the terminal. Ctrl-C cancels it, but a hang-up ends the process.
    pub fn interact<T>(&self, work: impl FnOnce(&Options) -> T) -> T {
        self.signals.defer_stops(|| work(&self.options))
    }

    /// Runs `work`, which writes no file and may wait on a pipe, under a progress bar. Ctrl-C ends the process.
    pub fn watch_reading<T>(&self, work: impl FnOnce(&Options) -> T) -> T {
        self.with_bar(&self.options, work)
    }

    /// Runs `work`, which saves what there is, in spite of the signal or the budget that stopped the rest.
    pub fn despite_stop<T>(&self, work: impl FnOnce(&Options) -> T) -> T {
        self.guard(|| self.with_bar(&Options::new().with_memory(u64::MAX), work))
    }

    fn with_bar<T>(&self, options: &Options, work: impl FnOnce(&Options) -> T) -> T {
        let watched =
            Watched { progress: options.progress().clone(), started: Instant::now(), cancelled_at: None, bar: None };
        let outer = self.watched.lock().unwrap_or_else(PoisonError::into_inner).replace(watched);
        let value = work(options);
        *self.watched.lock().unwrap_or_else(PoisonError::into_inner) = outer;
        value
    }
}

/// The work that is under way.
struct Watched {
    progress: Progress,
    started: Instant,
    cancelled_at: Option<Instant>,
    bar: Option<Bar>,
}

/// Looks at any work at every tick, for as long as there can be some.
fn follow(watched: &Weak<Mutex<Option<Watched>>>, signals: &Signals) {
    loop {
        thread::sleep(TICK);
        let Some(watched) = watched.upgrade() else { return };
        let Some(watched) = &mut *watched.lock().unwrap_or_else(PoisonError::into_inner) else { continue };
        if signals.progress().is_cancelled() && watched.cancelled_at.get_or_insert_with(Instant::now).elapsed() > GRACE
        {
            signals.stop_deferring();
        }
        if watched.started.elapsed() > BAR_DELAY && io::stderr().is_terminal() {
            watched.bar.get_or_insert_with(Bar::new).show(&watched.progress);
        }
    }
}

/// A line on standard error that is wiped when it is dropped.
struct Bar {
    line: ProgressBar,
    meter: Meter,
}

impl Bar {
    fn new() -> Self {
        let style = ProgressStyle::with_template("{spinner} {elapsed} {wide_msg}").expect("the template is valid");
        Self { line: ProgressBar::new_spinner().with_style(style), meter: Meter::default() }
    }

    fn show(&mut self, progress: &Progress) {
        self.line.set_message(self.meter.line(&progress.activity(), progress.fraction(), progress.total()));
        self.line.tick();
    }
}
