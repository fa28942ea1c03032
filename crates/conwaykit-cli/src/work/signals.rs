//! Signals that ask the process to stop.
//!
//! While nothing could be lost, they end it at once. While work is under way they are deferred:
//! they cancel the work, which then saves what it has.

use std::ffi::c_int;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::{fs, io};

use conwaykit::Progress;
use signal_hook::consts::signal;
use signal_hook::flag;

use crate::text::output::Status;

#[derive(Clone)]
pub struct Signals {
    cancelled: Arc<AtomicBool>,
    /// Whether Ctrl-C and `kill` end the process at once.
    stops_at_once: Arc<AtomicBool>,
    /// The same for signals that no person sends. They often come twice, so a second is no sign of impatience.
    hangs_up_at_once: Arc<AtomicBool>,
}

impl Signals {
    /// Catches the signals, except those that were ignored at the start, as under `nohup` or in a
    /// script's background job.
    pub fn catch() -> io::Result<Self> {
        let switch = |value| Arc::new(AtomicBool::new(value));
        let signals = Self { cancelled: switch(false), stops_at_once: switch(true), hangs_up_at_once: switch(true) };
        let ignored = ignored_signals();
        let is_ignored = |signal: c_int| ignored.map(|mask| mask >> (signal - 1) & 1 == 1);
        for signal in [signal::SIGINT, signal::SIGTERM] {
            if is_ignored(signal) != Some(true) {
                signals.register(signal, &signals.stops_at_once)?;
            }
        }
        #[cfg(unix)]
        {
            // Where the system does not tell, these are left alone, so that `nohup` is sure to work.
            for signal in [signal::SIGHUP, signal::SIGXCPU] {
                if is_ignored(signal) == Some(false) {
                    signals.register(signal, &signals.hangs_up_at_once)?;
                }
            }
            // A write past `ulimit -f` then fails as any other does.
            flag::register(signal::SIGXFSZ, switch(false))?;
        }
        Ok(signals)
    }

    fn register(&self, signal: c_int, at_once: &Arc<AtomicBool>) -> io::Result<()> {
        flag::register_conditional_shutdown(signal, Status::Interrupted as i32, Arc::clone(at_once))?;
        flag::register(signal, Arc::clone(&self.cancelled)).map(drop)
    }

    /// A handle that a deferred signal cancels.
    pub fn progress(&self) -> Progress {
        Progress::from_flag(Arc::clone(&self.cancelled))
    }

    pub fn defer_stops<T>(&self, work: impl FnOnce() -> T) -> T {
        defer(&self.stops_at_once, work)
    }

    pub fn defer_hang_ups<T>(&self, work: impl FnOnce() -> T) -> T {
        defer(&self.hangs_up_at_once, work)
    }

    /// Lets the next Ctrl-C end work that is slow to heed the first.
    pub fn stop_deferring(&self) {
        self.stops_at_once.store(true, SeqCst);
    }
}

fn defer<T>(at_once: &AtomicBool, work: impl FnOnce() -> T) -> T {
    let before = at_once.swap(false, SeqCst);
    let result = work();
    at_once.store(before, SeqCst);
    result
}

/// A bit for each ignored signal, lowest first, if the system tells.
fn ignored_signals() -> Option<u128> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
    u128::from_str_radix(mask.trim(), 16).ok()
}
