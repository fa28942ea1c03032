//! The choice of engine, made by watching the work.
//!
//! The time that tiles will take is easy to foresee, and HashLife's is not. So tiles lead, and
//! HashLife runs beside them for a small share of the time that is foreseen. If it gets ahead, it
//! takes over, and it hands back only if it becomes slower than tiles would be with none asleep.

use std::time::{Duration, Instant};

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::Stepper;
use super::hashlife::{HashLife, Limits};
use super::stepper::fraction;
use super::tiles::Tiles;
use crate::base::error::{ErrorKind, Result};
use crate::base::options::{Engine, Options};
use crate::plane::{Pattern, Rect, View};
use crate::topology::Topology;

/// The share of the time foreseen for tiles that HashLife may have.
const TRIAL_SHARE: f64 = 0.03;
/// It may never have more than this multiple of the time that tiles have had, since they may yet calm down.
const TRIAL_MULTIPLE: f64 = 10.0;
/// Shorter runs leave HashLife nothing to skip.
const FEWEST_GENERATIONS: u32 = 256;
/// So few tiles, run for so long, nearly always settle into something that HashLife skips through.
const SMALL_AND_LONG: (u64, f64) = (32, 4096.0);
/// Rough seconds to step a tile for one generation, and to move it between the engines.
const STEP_SECONDS: f64 = 2e-8;
const MOVE_SECONDS: f64 = 3e-6;
/// The least and the most seconds between decisions.
const SLICE: (f64, f64) = (5e-4, 0.2);

/// The engine that `options` asks for. Tubes and strips always run as tiles.
pub(crate) fn start(pattern: &Pattern, options: &Options) -> Result<Box<dyn Stepper>> {
    Ok(match options.engine() {
        _ if pattern.topology() != Topology::Plane => Box::new(Tiles::new(pattern, options)?),
        Engine::Tiles => Box::new(Tiles::new(pattern, options)?),
        Engine::HashLife => Box::new(HashLife::new(pattern, options)?),
        Engine::Auto | Engine::Dense => Box::new(Auto { leader: Leader::Unchosen(pattern.clone()), spent: 0.0 }),
    })
}

struct Auto {
    leader: Leader,
    /// The seconds for which it has led.
    spent: f64,
}

enum Leader {
    Unchosen(Pattern),
    /// With the number of tiles at first.
    Tiles(Box<Tiles>, usize, Trial),
    HashLife(Box<HashLife>, Review),
}

/// HashLife as it runs beside the tiles.
#[derive(Default)]
struct Trial {
    /// The engine, and the generation at which it started.
    rival: Option<(Box<HashLife>, BigUint)>,
    spent: f64,
}

/// The generation and the seconds spent when HashLife's pace was last judged.
struct Review(BigUint, f64);

fn between(earlier: &BigUint, later: &BigUint) -> f64 {
    if later > earlier { (later - earlier).to_f64().unwrap_or(f64::MAX) } else { 0.0 }
}

fn after(seconds: f64) -> Option<Instant> {
    Instant::now().checked_add(Duration::try_from_secs_f64(seconds).ok()?)
}

fn is_out_of_memory<T>(outcome: &Result<T>) -> bool {
    outcome.as_ref().is_err_and(|error| error.kind() == ErrorKind::TooLarge)
}

impl Auto {
    /// The leading engine, or the cells if there is none yet.
    fn stepper(&self) -> Result<&dyn Stepper, &Pattern> {
        match &self.leader {
            Leader::Unchosen(pattern) => Err(pattern),
            Leader::Tiles(tiles, ..) => Ok(tiles.as_ref()),
            Leader::HashLife(hashlife, _) => Ok(hashlife.as_ref()),
        }
    }

    fn promote(&mut self, hashlife: Box<HashLife>) {
        let review = Review(hashlife.generation().clone(), 0.0);
        *self = Self { leader: Leader::HashLife(hashlife, review), spent: 0.0 };
    }

    /// Frees the leader's memory, and then loads its cells into an engine.
    fn hand_over(&mut self, engine: Engine, options: &Options) -> Result<()> {
        let pattern = self.pattern()?;
        *self = Self { leader: Leader::Unchosen(pattern.clone()), spent: 0.0 };
        if engine == Engine::Tiles {
            let tiles = Tiles::new(&pattern, options);
            if !is_out_of_memory(&tiles) {
                let tiles = Box::new(tiles?);
                let count = tiles.len();
                self.leader = Leader::Tiles(tiles, count, Trial::default());
                return Ok(());
            }
        }
        self.promote(Box::new(HashLife::new(&pattern, options)?));
        Ok(())
    }

    /// Works for a while, and then perhaps changes the engine.
    fn work(&mut self, target: &BigUint, is_long: bool, options: &Options) -> Result<()> {
        let (before, clock) = (self.generation().clone(), Instant::now());
        let deadline = after((self.spent / 4.0).clamp(SLICE.0, SLICE.1));
        let limits = |deadline, bytes| Limits { progress: options.progress().clone(), deadline, bytes };
        match &mut self.leader {
            Leader::Unchosen(pattern) => {
                // Merely laying out the tiles of a vast repetitive pattern could take longer than HashLife's whole run.
                let (tiles, stored) = (Tiles::estimate(pattern), pattern.bytes() as u64);
                let is_repetitive = tiles > 1 << 12 && tiles > stored / if is_long { 128 } else { 32 };
                let will_settle = tiles <= SMALL_AND_LONG.0 && between(&before, target) >= SMALL_AND_LONG.1;
                self.hand_over(if is_repetitive || will_settle { Engine::HashLife } else { Engine::Tiles }, options)
            }
            Leader::Tiles(tiles, at_first, trial) => {
                let outcome = tiles.advance_until(target, options, deadline);
                if is_out_of_memory(&outcome) {
                    trial.rival = None;
                    // HashLife would hold a little more of a chaotic explosion, and take far longer to fail.
                    let is_exploding =
                        tiles.len() > 2 * *at_first && tiles.pattern()?.bytes() as u64 > options.memory() / 8;
                    return if is_exploding { outcome } else { self.hand_over(Engine::HashLife, options) };
                }
                let (seconds, now) = (clock.elapsed().as_secs_f64(), tiles.generation());
                self.spent += seconds;
                let pace = seconds / between(&before, now).max(1.0);
                let foreseen = self.spent + between(now, target) * pace;
                let allowance = (TRIAL_SHARE * foreseen).min(TRIAL_MULTIPLE * self.spent) - trial.spent;
                let is_worth_it =
                    allowance > (3.0 * MOVE_SECONDS * tiles.len() as f64).max(SLICE.0).max(trial.spent / 4.0);
                if outcome.is_ok() && is_long && is_worth_it && now < target {
                    let limits = limits(after(allowance), Some(options.memory() / 4));
                    if let Some(winner) = trial.run(tiles, pace, target, limits, options)? {
                        self.promote(winner);
                    }
                }
                outcome
            }
            Leader::HashLife(hashlife, Review(generation, spent)) => {
                hashlife.advance_until(target, limits(deadline, None))?;
                self.spent += clock.elapsed().as_secs_f64();
                // Steps double, so only a stretch much longer than the last is sure to hold one.
                if self.spent < 4.0 * spent.max(0.02) || hashlife.generation() == target {
                    return Ok(());
                }
                let (tiles, gained) =
                    (Tiles::estimate(&hashlife.pattern()?) as f64, between(generation, hashlife.generation()));
                let as_tiles = tiles
                    * (MOVE_SECONDS
                        + STEP_SECONDS
                            * (gained
                                + between(
                                    hashlife.generation(),
                                    &(hashlife.generation() + hashlife.next_step()).min(target.clone()),
                                )));
                let is_slower =
                    2.0 * as_tiles < self.spent - *spent && Tiles::bytes_for(tiles) < options.memory() as f64 / 2.0;
                (*generation, *spent) = (hashlife.generation().clone(), self.spent);
                if is_slower { self.hand_over(Engine::Tiles, options) } else { Ok(()) }
            }
        }
    }
}

impl Trial {
    /// Gives HashLife a turn, and returns it if it is ahead and has beaten the tiles' `pace`, in seconds a generation.
    fn run(
        &mut self,
        tiles: &Tiles,
        pace: f64,
        target: &BigUint,
        limits: Limits,
        options: &Options,
    ) -> Result<Option<Box<HashLife>>> {
        let (clock, most_bytes) = (Instant::now(), limits.bytes.unwrap_or(u64::MAX));
        // One that is far behind is stuck in chaos that the tiles have got through.
        let keeps_up = |(rival, start): &(Box<HashLife>, BigUint)| {
            8.0 * between(start, rival.generation()) >= between(start, tiles.generation())
                && rival.bytes() <= most_bytes
        };
        let fresh = || Ok((Box::new(HashLife::new(&tiles.pattern()?, options)?), tiles.generation().clone()));
        let outcome = self
            .rival
            .take()
            .filter(keeps_up)
            .map_or_else(fresh, Ok)
            .and_then(|(mut rival, start)| rival.advance_until(target, limits).map(|()| (rival, start)));
        self.spent += clock.elapsed().as_secs_f64();
        let (rival, start) = match outcome {
            Err(error) if error.kind() == ErrorKind::TooLarge => return Ok(None),
            outcome => outcome?,
        };
        let is_faster = self.spent < pace * between(&start, rival.generation());
        if rival.generation() == target || (rival.generation() > tiles.generation() && is_faster) {
            return Ok(Some(rival));
        }
        self.rival = Some((rival, start));
        Ok(None)
    }
}

impl Stepper for Auto {
    fn engine(&self) -> Engine {
        self.stepper().map_or(Engine::Tiles, Stepper::engine)
    }

    fn generation(&self) -> &BigUint {
        self.stepper().map_or_else(Pattern::generation, Stepper::generation)
    }

    fn advance_to(&mut self, target: &BigUint, options: &Options) -> Result<()> {
        let (start, quiet) = (self.generation().clone(), options.silent());
        let is_long = between(&start, target) >= FEWEST_GENERATIONS.into();
        while self.generation() < target {
            self.work(target, is_long, &quiet)?;
            options.progress().set_fraction(fraction(&start, self.generation(), target));
        }
        Ok(())
    }

    fn pattern(&self) -> Result<Pattern> {
        self.stepper().map_or_else(|pattern| Ok(pattern.clone()), Stepper::pattern)
    }

    fn population(&self) -> Option<BigUint> {
        self.stepper().ok()?.population()
    }

    fn bounding_box(&self) -> Option<Option<Rect>> {
        self.stepper().ok()?.bounding_box()
    }

    fn shades(&self, view: &View) -> Option<Vec<u8>> {
        self.stepper().ok()?.shades(view)
    }
}
