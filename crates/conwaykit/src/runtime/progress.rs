//! The handle through which long work reports progress and is stopped.

use std::cell::{Cell, RefCell};
use std::convert::Infallible;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use coarsetime::Instant;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::runtime::error::{Error, Result};
use crate::runtime::sync::lock;

/// The time between two looks at watched work.
pub(crate) const TICK: Duration = Duration::from_millis(100);

thread_local! {
    /// When this thread next looks up from its work, if that is [watched](Progress::watch), and what it then does.
    static NEXT_LOOK: Cell<Option<Instant>> = const { Cell::new(None) };
    static LOOK: Cell<Option<Look>> = const { Cell::new(None) };
}

type Look = Box<dyn FnMut()>;

/// Looks up from the work if it is time to. A thread that waits for others calls this every [`TICK`].
/// Some loops ask for every cell, and the precise clock would take longer than their work.
#[inline]
pub(crate) fn look_if_due() {
    if NEXT_LOOK.get().is_some_and(|due| Instant::now() >= due)
        && let Some(mut look) = LOOK.take()
    {
        look();
        LOOK.set(Some(look));
        NEXT_LOOK.set(Some(Instant::now() + TICK.into()));
    }
}

/// The watch that another has replaced, which comes back even after a panic.
struct OuterWatch(Option<Instant>, Option<Look>);

impl Drop for OuterWatch {
    fn drop(&mut self) {
        NEXT_LOOK.set(self.0);
        LOOK.set(self.1.take());
    }
}

/// A handle on long work. Clones share one state, so another thread can watch or cancel the work.
///
/// ```
/// use conwaykit::{ErrorKind, Grid, Options, Progress};
///
/// let progress = Progress::new();
/// let options = Options::new().with_progress(progress.clone());
/// progress.cancel();
/// let stopped = Grid::random(&[500, 500], 1)?.advance(1000u32, &options);
/// assert_eq!(stopped.unwrap_err().kind(), ErrorKind::Interrupted);
/// # Ok::<(), conwaykit::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<State>);

#[derive(Debug, Default)]
struct State {
    cancelled: Arc<AtomicBool>,
    /// The bits of one plus the fraction done, so that the default of zero means unknown.
    fraction: AtomicU64,
    activity: Mutex<(String, Option<Total>)>,
}

/// How much there is to do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Total {
    /// How many.
    pub count: f64,
    /// Of what, as a plural such as "generations".
    pub unit: &'static str,
}

impl Progress {
    /// A handle that has not been cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// A handle that is cancelled when `flag` is set, as by a signal handler.
    pub fn from_flag(flag: Arc<AtomicBool>) -> Self {
        Self(Arc::new(State { cancelled: flag, ..State::default() }))
    }

    /// Runs `work`, which reports to this handle, and has it call `look` on this same thread about ten times a second.
    /// The first error from `look` cancels the work, and is returned once that has stopped.
    pub fn watch<T, E: 'static>(
        &self,
        mut look: impl FnMut(&Self) -> std::result::Result<(), E> + 'static,
        work: impl FnOnce() -> T,
    ) -> std::result::Result<T, E> {
        let failure = Rc::new(Cell::new(None));
        let (progress, failed) = (self.clone(), Rc::clone(&failure));
        let look = Box::new(move || {
            if !progress.0.cancelled.load(Relaxed)
                && let Err(error) = look(&progress)
            {
                failed.set(Some(error));
                progress.cancel();
            }
        });
        let _outer = OuterWatch(NEXT_LOOK.replace(Some(Instant::now() + TICK.into())), LOOK.replace(Some(look)));
        let value = work();
        failure.take().map_or(Ok(value), Err)
    }

    /// Runs `work` with a handle that stands in for this one, and is cancelled within a [`TICK`] after `is_due` says so.
    pub(super) fn standing_in<T>(&self, is_due: impl Fn() -> bool + 'static, work: impl FnOnce(Self) -> T) -> T {
        let (whole, part) = (self.clone(), Self::new());
        // Any watch that this one replaces must go on looking.
        let outer = Rc::new(RefCell::new(LOOK.take()));
        let still_looking = Rc::clone(&outer);
        let look = move |part: &Self| {
            whole.0.fraction.store(part.0.fraction.load(Relaxed), Relaxed);
            lock(&whole.0.activity).clone_from(&lock(&part.0.activity));
            still_looking.borrow_mut().iter_mut().for_each(|look| look());
            if is_due() {
                part.cancel();
            }
            Ok::<(), Infallible>(())
        };
        let Ok(value) = part.watch(look, || work(part.clone()));
        LOOK.set(outer.take());
        value
    }

    /// Asks the work to stop. It soon fails with [`ErrorKind::Interrupted`](crate::ErrorKind::Interrupted).
    pub fn cancel(&self) {
        self.0.cancelled.store(true, Relaxed);
    }

    /// Whether the work has been asked to stop.
    pub fn is_cancelled(&self) -> bool {
        look_if_due();
        self.0.cancelled.load(Relaxed)
    }

    /// How much of the current activity is done, from 0 to 1, if that can be known.
    pub fn fraction(&self) -> Option<f64> {
        let bits = self.0.fraction.load(Relaxed);
        (bits != 0).then(|| f64::from_bits(bits) - 1.0)
    }

    /// A few words on what the work is doing now.
    pub fn activity(&self) -> String {
        lock(&self.0.activity).0.clone()
    }

    /// What the fraction is a fraction of, if that can be counted.
    pub fn total(&self) -> Option<Total> {
        lock(&self.0.activity).1
    }

    /// Starts an activity whose fraction is not known yet.
    pub(crate) fn begin(&self, activity: impl Into<String>) {
        *lock(&self.0.activity) = (activity.into(), None);
        self.0.fraction.store(0, Relaxed);
    }

    /// Says how many things the current activity goes through.
    pub(crate) fn set_total(&self, count: &impl ToPrimitive, unit: &'static str) {
        lock(&self.0.activity).1 = count.to_f64().map(|count| Total { count, unit });
    }

    pub(crate) fn set_fraction(&self, fraction: f64) {
        self.0.fraction.store((1.0 + fraction.clamp(0.0, 1.0)).to_bits(), Relaxed);
    }

    /// Fails if the work has been asked to stop.
    pub(crate) fn check(&self) -> Result<()> {
        if self.is_cancelled() { Err(Error::interrupted()) } else { Ok(()) }
    }

    /// A handle for one part of the work: it is cancelled with this one, but reports to nobody.
    pub(crate) fn silent(&self) -> Self {
        Self::from_flag(Arc::clone(&self.0.cancelled))
    }
}

/// How far `now` is on the way from `start` to `target`.
pub(crate) fn fraction(start: &BigUint, now: &BigUint, target: &BigUint) -> f64 {
    let excess = (target - start).bits().saturating_sub(64);
    let since_start = |generation: &BigUint| ((generation - start) >> excess).to_f64().unwrap_or(0.0);
    since_start(now) / since_start(target).max(1.0)
}
