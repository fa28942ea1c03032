//! How an engine has fared.

/// An engine's time and generations, in all and of late.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Record {
    pub(super) total: Work,
    /// The totals at two earlier moments. The pace is taken since the older one.
    older: Work,
    newer: Work,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Work {
    pub(super) seconds: f64,
    pub(super) generations: f64,
}

/// The least and the most seconds between those moments.
const WINDOW: (f64, f64) = (2.5e-4, 0.2);

impl Record {
    pub(super) fn add(&mut self, work: Work) {
        self.total.seconds += work.seconds;
        self.total.generations = (self.total.generations + work.generations).min(f64::MAX);
        let window = (self.total.seconds / 4.0).clamp(WINDOW.0, WINDOW.1);
        if work.generations > 0.0 && self.total.seconds - self.newer.seconds >= window {
            self.older = self.newer;
            self.newer = self.total;
        }
    }

    /// The seconds that a generation has taken of late.
    pub(super) fn pace(&self) -> f64 {
        (self.total.seconds - self.older.seconds) / (self.total.generations - self.older.generations).max(1.0)
    }
}
