//! When the next step is due, and how many generations it takes.

use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use conwaykit::{BigUint, Universe};

use crate::refusal::{Refusal, Result};

const SPEEDS: RangeInclusive<i32> = -6..=40;
/// Steps a second at the speeds 0, -1, -2 and so on.
const RATES: [u32; 7] = [60, 30, 15, 8, 4, 2, 1];

#[derive(Default)]
pub(crate) struct Clock {
    pub(super) speed: i32,
    /// Whether the user has set the speed, which then outlasts the pattern.
    chosen: bool,
    /// When the last step was due, if it is playing.
    ticked: Option<Instant>,
}

impl Clock {
    pub(crate) fn choose_speed(&mut self, speed: i32) -> Result<()> {
        if !SPEEDS.contains(&speed) {
            return Err(Refusal::new(format_args!("a speed is from {} to {}", SPEEDS.start(), SPEEDS.end())));
        }
        self.speed = speed;
        self.chosen = true;
        Ok(())
    }

    /// Slows down for a small pattern, which would only flicker at a generation a frame.
    pub(crate) fn suit(&mut self, universe: &Universe) {
        if self.chosen {
            return;
        }
        let is_tiny = universe.size().is_some_and(|size| size.iter().product::<usize>() <= 100);
        self.speed = if is_tiny {
            -4
        } else if universe.population() < 1000u32.into() {
            -2
        } else {
            0
        };
    }

    /// The generations in one step.
    pub(crate) fn stride(&self) -> BigUint {
        BigUint::from(1u8) << self.speed.max(0)
    }

    pub(crate) fn is_playing(&self) -> bool {
        self.ticked.is_some()
    }

    pub(crate) fn play(&mut self) {
        let now = Instant::now();
        self.ticked.get_or_insert(now.checked_sub(self.interval()).unwrap_or(now));
    }

    pub(crate) fn pause(&mut self) {
        self.ticked = None;
    }

    pub(crate) fn due(&self) -> Option<Instant> {
        self.ticked.map(|ticked| ticked + self.interval())
    }

    /// Notes that a step has begun. One that is a little late keeps the beat; a long delay is not made up.
    pub(crate) fn tick(&mut self) {
        self.ticked = self.due().map(|due| if due.elapsed() < self.interval() { due } else { Instant::now() });
    }

    fn interval(&self) -> Duration {
        Duration::from_secs(1) / RATES[self.speed.min(0).unsigned_abs() as usize]
    }
}
