//! A solver that guesses, for ancestors and for still cells that have a target.
//!
//! It proves nothing, but it reaches boxes and generations that are far beyond backtracking and SAT. It keeps a
//! *guess* at every generation, which may have *faults*: cells that break the rule or miss the target. [`beliefs`] makes
//! the whole guess, and then makes the part round one fault after another afresh. If that does not mend them all, it
//! starts again more slowly. When the closest ancestor is wanted, the last of the time goes to [`polish`].

mod beliefs;
mod field;
pub(super) mod orphan;
mod polish;
mod prior;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::{Duration, Instant};

use rand_mt::Mt64;

use super::problem::Problem;
use super::solver::{Halt, Solver};
use crate::model::geometry::block;
use crate::runtime::{Limit, Result};
use beliefs::{BYTES_A_NODE, Beliefs, Part, Tables, WIDENING};
use field::{CHANGING, Field, Layer};
use polish::Polish;

/// The sweeps in which the first round cools, how many times slower each later one is, and the most.
const FIRST_COOLING: usize = 16;
const SLOWING: usize = 3;
const LONGEST_COOLING: usize = 10_000;
/// Mending goes on until a round has taken this many times the work of its fresh guess.
const MENDING: u64 = 2;
/// The least and the most, for the part round a fault.
const RADIUS: (f64, f64) = (4.0, 8.0);
const COOLING: (f64, f64) = (24.0, 160.0);
/// The chance that such a part takes in one more generation after the fault.
const DEEPENING: f64 = 0.55;
/// A guess is made whole only up to so many cells times generations, and only if there is this much time for each.
const MOST_NODES_AT_ONCE: usize = 1 << 20;
const TIME_A_NODE: Duration = Duration::from_micros(6);
/// The share of the time that goes to polishing, and the temperature at which that starts.
const POLISHING: f64 = 0.15;
const WARMEST: f64 = 0.5;

/// A number above 0 and up to 1.
fn uniform(dice: &mut Mt64) -> f64 {
    ((dice.next_u64() >> 11) + 1) as f64 / (1u64 << 53) as f64
}

fn below(dice: &mut Mt64, limit: usize) -> usize {
    ((u128::from(dice.next_u64()) * limit as u128) >> 64) as usize
}

/// A number between two, as likely to be in one octave as in another.
fn between(dice: &mut Mt64, (low, high): (f64, f64)) -> f64 {
    low * (high / low).powf(uniform(dice))
}

/// What the solvers of one problem share.
struct Shared {
    field: Field,
    tables: Tables,
    /// The guess to start from.
    first: Vec<Layer>,
    /// That of the whole search.
    limit: Limit,
    allowed: Duration,
}

/// A fresh guess and the mending of it. Work is counted in nodes times sweeps.
#[derive(Clone, Copy)]
struct Round {
    cooling: usize,
    began: Instant,
    work: u64,
    /// The work at which it ends, once the fresh guess is made.
    allowance: u64,
}

pub(super) struct Guesser {
    shared: Arc<Shared>,
    dice: Mt64,
    guess: Vec<Layer>,
    /// The generation and the cell of each fault that the guess had when it was last looked over, and their penalty.
    faults: Vec<(usize, usize)>,
    penalty: u64,
    /// The work since then.
    unseen_work: u64,
    /// The best guess of the earlier rounds, and its penalty.
    earlier: Option<(Vec<Layer>, u64)>,
    round: Round,
    beliefs: Beliefs,
    is_guessing: bool,
    polish: Option<(Polish, Duration)>,
    /// The start that gets the fewest cells wrong, and how many.
    best: (Layer, u64),
    is_reported: bool,
}

impl Guesser {
    pub(super) fn bytes(problem: &Problem) -> u64 {
        let (cells, layers) = (problem.area_in_sight().cells(), if problem.is_cycle { 1 } else { problem.generations });
        let widest = (2.0 * (RADIUS.1 + WIDENING * layers as f64) + 1.0).powi(2) as usize;
        let is_made_whole = !problem.is_cycle && cells * layers <= MOST_NODES_AT_ONCE;
        let nodes = layers * if is_made_whole { cells } else { cells.min(widest) };
        (cells * (128 + 2 * problem.generations + 32 * layers) + nodes * BYTES_A_NODE) as u64
    }

    pub(super) fn new(problem: &Problem, limit: &Limit) -> Result<Self> {
        let field = Field::new(problem, limit)?;
        let tables = match &field.stillness {
            Some(still) => Tables::for_still_cells(&still.tables),
            None => Tables::for_ancestors(&field.rule, &prior::costs(&problem.rule, limit.options())?),
        };
        let empty = |generation| field.layer(generation, |_| field.background.is_inverted(generation));
        let mut first: Vec<_> = (0..field.layers()).map(empty).collect();
        for cell in problem.known.iter().flatten().filter_map(|&point| field.area.index(point)) {
            first[0][cell] = 1;
        }
        let shared = Shared { field, tables, first, limit: limit.clone(), allowed: limit.time_left() };
        Ok(Self::with_seed(Arc::new(shared), 0))
    }

    fn with_seed(shared: Arc<Shared>, seed: u64) -> Self {
        let (field, guess) = (&shared.field, shared.first.clone());
        let mut guesser = Self {
            dice: Mt64::new(seed),
            faults: Vec::new(),
            penalty: 0,
            unseen_work: 0,
            earlier: None,
            round: Round { cooling: FIRST_COOLING, began: Instant::now(), work: 0, allowance: u64::MAX },
            beliefs: Beliefs::new(field),
            is_guessing: false,
            polish: None,
            best: (guess[0].clone(), u64::MAX),
            is_reported: true,
            guess,
            shared: Arc::clone(&shared),
        };
        guesser.look_over();
        if field.stillness.is_none() {
            // A target that is still, or repeats, is its own ancestor.
            let listed = !field.background.is_inverted(field.layers());
            guesser.offer(field.layer(0, |cell| field.wanted[cell] == Some(listed)));
            // Otherwise the empty guess is mended part by part, which has something to show at any time.
            let nodes = field.cells() * field.layers();
            if nodes <= MOST_NODES_AT_ONCE && TIME_A_NODE * nodes as u32 <= shared.time_to_guess() {
                guesser.begin_round(FIRST_COOLING);
            }
        }
        guesser
    }

    /// Keeps a start if it is the best so far. Later generations that are given must come out right too.
    fn offer(&mut self, start: Layer) {
        let field = &self.shared.field;
        let wrong = field.wrong(&start);
        if wrong < self.best.1 && (wrong > 0 || field.keeps_pins(&start)) {
            (self.best, self.is_reported) = ((start, wrong), false);
        }
    }

    fn look_over(&mut self) {
        let field = &self.shared.field;
        (self.penalty, self.unseen_work) = (0, 0);
        self.faults.clear();
        for generation in 0..field.layers() {
            for cell in 0..field.cells() {
                let penalty = field.penalty(&self.guess, generation, cell);
                self.penalty += penalty;
                self.faults.extend((penalty > 0).then_some((generation, cell)));
            }
        }
        if field.stillness.is_none() || self.penalty < CHANGING {
            return self.offer(self.guess[0].clone());
        }
        // Under B0 not even the empty grid is still, and nothing else matters until the guess is.
        self.faults.retain(|&(generation, cell)| field.penalty(&self.guess, generation, cell) == CHANGING);
    }

    fn begin_round(&mut self, cooling: usize) {
        self.round = Round { cooling, began: Instant::now(), work: 0, allowance: u64::MAX };
        let field = &self.shared.field;
        self.beliefs.begin(field, &self.guess, Part { disc: None, latest: field.layers() - 1, cooling });
        self.is_guessing = true;
    }

    /// Starts a slower round if there is time for one, and else goes on with the best guess.
    fn end_round(&mut self) {
        self.look_over();
        if let Some((guess, _)) = self.earlier.take().filter(|&(_, penalty)| penalty < self.penalty) {
            self.guess = guess;
            self.look_over();
        }
        // Its fresh guess must end well before the time does.
        if 2 * self.round.began.elapsed() < self.shared.time_to_guess() {
            self.earlier = Some((self.guess.clone(), self.penalty));
            self.begin_round((self.round.cooling * SLOWING).min(LONGEST_COOLING));
        } else {
            self.round.allowance = u64::MAX;
        }
    }

    /// Starts on the part round some fault.
    fn begin_mending(&mut self) {
        let (shared, dice) = (&*self.shared, &mut self.dice);
        let (mut latest, cell) = self.faults[below(dice, self.faults.len())];
        while latest + 1 < shared.field.layers() && uniform(dice) < DEEPENING {
            latest += 1;
        }
        let nearby = shared.field.cell_from(cell, block()[below(dice, 9)]).unwrap_or(cell);
        let (disc, cooling) = (Some((nearby, between(dice, RADIUS))), between(dice, COOLING) as usize);
        self.beliefs.begin(&shared.field, &self.guess, Part { disc, latest, cooling });
        self.is_guessing = true;
    }

    /// Takes one sweep, or chooses what to sweep next.
    fn guess(&mut self) {
        let shared = Arc::clone(&self.shared);
        if !self.is_guessing {
            return if self.round.work >= self.round.allowance { self.end_round() } else { self.begin_mending() };
        }
        let (field, level) = (&shared.field, shared.limit.options().level());
        self.round.work += self.beliefs.size() as u64;
        self.unseen_work += self.beliefs.size() as u64;
        let Some(gain) = self.beliefs.sweep(field, &shared.tables, &mut self.guess, &mut self.dice, level) else {
            return;
        };
        self.is_guessing = false;
        if self.beliefs.is_whole() {
            self.round.allowance = MENDING * self.round.work;
        }
        self.penalty = self.penalty.saturating_sub(gain);
        if self.beliefs.is_whole()
            || self.penalty == 0
            || self.unseen_work > 4 * (field.cells() * field.layers()) as u64
        {
            self.look_over();
        }
    }

    fn polish(&mut self) {
        let (shared, left) = (Arc::clone(&self.shared), self.shared.limit.time_left());
        let (polish, allowed) = self.polish.get_or_insert_with(|| (Polish::new(&shared.field, &self.best.0), left));
        let temperature = WARMEST * left.as_secs_f64() / allowed.as_secs_f64().max(f64::MIN_POSITIVE);
        polish.anneal(&shared.field, temperature, &mut self.dice, shared.limit.options().level());
        if polish.wrong < self.best.1 {
            (self.best, self.is_reported) = ((polish.start(), polish.wrong), false);
        }
    }
}

impl Shared {
    fn polishes(&self) -> bool {
        self.field.may_miss && self.field.stillness.is_none()
    }

    /// The time that is left before the polishing.
    fn time_to_guess(&self) -> Duration {
        let kept = if self.polishes() { self.allowed.mul_f64(POLISHING) } else { Duration::ZERO };
        self.limit.time_left().saturating_sub(kept)
    }
}

impl Solver for Guesser {
    fn resume(&mut self, most: u64, limit: &Limit) -> Halt {
        while self.best.1 > 0 && !self.faults.is_empty() && !limit.is_due() {
            if self.shared.polishes() && self.shared.time_to_guess().is_zero() { self.polish() } else { self.guess() }
        }
        let most_wrong = if self.shared.field.may_miss { most } else { 0 };
        if !self.is_reported && self.best.1 <= most_wrong {
            self.is_reported = true;
            return Halt::Found(self.shared.field.live_cells(&self.best.0));
        }
        if self.best.1 == 0 || self.faults.is_empty() { Halt::Spent } else { Halt::Paused }
    }

    fn split(&mut self) -> Option<Box<dyn Solver>> {
        Some(Box::new(Self::with_seed(Arc::clone(&self.shared), self.dice.next_u64())))
    }
}
