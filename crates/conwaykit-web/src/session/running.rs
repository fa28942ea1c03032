//! Moving through time.

use std::sync::Arc;
use std::time::{Duration, Instant};

use conwaykit::{BigUint, ErrorKind, Simulation};

use super::timeline::Timeline;
use super::{Loaded, Session};
use crate::refusal::{Refusal, Result};

/// The least work between checkpoints, and so about the longest that a step back takes.
const CHECKPOINT_INTERVAL: Duration = Duration::from_millis(200);
/// The work between checkpoints is at least this many times what the last one cost.
const CHECKPOINT_THRIFT: u32 = 20;

/// A generation that the engine is to reach.
pub(super) struct Goal {
    generation: BigUint,
    /// The run that gets there if it is in the past. The present stays on show until it does.
    replay: Option<Simulation>,
}

/// Decides when a checkpoint is worth taking.
#[derive(Default)]
pub(super) struct Pacing {
    work: Duration,
    checkpoint_cost: Duration,
}

impl Session {
    /// When [`Session::step`] has something to do.
    pub(crate) fn next_step(&self) -> Option<Instant> {
        if self.goal.is_some() { Some(Instant::now()) } else { self.clock.due() }
    }

    /// Whether a step that the user has asked for is still to be made.
    pub(crate) fn is_stepping(&self) -> bool {
        self.goal.is_some() && !self.clock.is_playing()
    }

    /// Works towards the goal. This alone may be interrupted, and [`Session::finish_step`] must follow.
    pub(crate) fn step(&mut self) -> conwaykit::Result<()> {
        if self.goal.is_none() {
            self.clock.tick();
        }
        let next = || Goal { generation: self.simulation.generation() + self.clock.stride(), replay: None };
        let goal = self.goal.get_or_insert_with(next);
        let started = Instant::now();
        if goal.replay.is_none() {
            self.copy = None;
            self.scene.land();
        }
        let simulation = goal.replay.as_mut().unwrap_or(&mut self.simulation);
        let outcome = simulation.advance(&goal.generation - simulation.generation());
        self.pacing.work += started.elapsed();
        outcome
    }

    pub(crate) fn finish_step(&mut self, outcome: conwaykit::Result<()>) {
        let arrival = match outcome {
            Ok(()) => self.arrive(),
            Err(error) if error.kind() == ErrorKind::Interrupted => Ok(()),
            Err(error) => Err(error.into()),
        };
        let count = self.count();
        if let Err(refusal) = arrival.and(count) {
            self.pause();
            self.failure = Some(format!("Stopped: {refusal}"));
        }
        self.revision += 1;
    }

    fn arrive(&mut self) -> Result<()> {
        if let Some(Goal { generation, replay: Some(replay) }) = self.goal.take() {
            let mut after = self.scene.timeline.clone();
            if after.rewind(&generation) {
                // An edit is about to be lost, so this step back is undone by itself.
                self.remember()?;
                self.edition.send_replace(self.revision + 1);
            }
            self.scene.timeline = after;
            self.simulation = replay;
            self.copy = None;
            self.scene.land();
        }
        if self.pacing.work > CHECKPOINT_INTERVAL.max(self.pacing.checkpoint_cost * CHECKPOINT_THRIFT) {
            let started = Instant::now();
            // Without room for a checkpoint, stepping back is only slower.
            if let Ok(cells) = self.cells() {
                self.scene.timeline.add(cells, false, self.past_budget);
            }
            self.pacing = Pacing { work: Duration::ZERO, checkpoint_cost: started.elapsed() };
        }
        Ok(())
    }

    fn count(&mut self) -> Result<()> {
        self.population = self.simulation.population()?;
        self.scene.timeline.sample(self.simulation.generation(), &self.population);
        Ok(())
    }

    pub(super) fn play(&mut self) -> Result<()> {
        self.begin_run()?;
        self.clock.play();
        Ok(())
    }

    pub(super) fn pause(&mut self) {
        self.clock.pause();
        self.goal = None;
    }

    pub(super) fn choose_speed(&mut self, speed: i32) -> Result<()> {
        self.clock.choose_speed(speed)?;
        if self.clock.is_playing() {
            // Slowing down is the way out of a step that is too long.
            self.goal = None;
        }
        Ok(())
    }

    pub(super) fn step_on(&mut self, frame: bool) -> Result<()> {
        self.go_to(self.heading() + self.stride(frame))
    }

    pub(super) fn step_back(&mut self, frame: bool) -> Result<()> {
        let earliest = self.scene.timeline.earliest();
        let room = self.heading() - earliest;
        self.go_to(self.heading() - room.min(self.stride(frame)))
    }

    pub(super) fn reach(&mut self, generation: BigUint) -> Result<()> {
        if generation < *self.scene.timeline.earliest() {
            return Err(Refusal::new(format_args!(
                "generation {generation} is no longer kept: identify the cells again"
            )));
        }
        self.go_to(generation)
    }

    pub(super) fn reset(&mut self) -> Result<()> {
        let start = Arc::clone(&self.scene.timeline.start);
        if start.generation() < self.simulation.generation() {
            let loaded = Loaded::new(start, &self.options)?;
            self.remember()?;
            self.mention_edits_after(loaded.cells.generation());
            self.scene.land();
            self.scene.timeline = Timeline::new(Arc::clone(&loaded.cells));
            self.install(loaded);
        }
        self.pause();
        Ok(())
    }

    fn stride(&self, frame: bool) -> BigUint {
        if frame { self.clock.stride() } else { 1u8.into() }
    }

    /// The generation that a step counts from, so that quick presses of a key add up.
    fn heading(&self) -> &BigUint {
        let goal = self.goal.as_ref().filter(|_| !self.clock.is_playing());
        goal.map_or(self.simulation.generation(), |goal| &goal.generation)
    }

    fn go_to(&mut self, generation: BigUint) -> Result<()> {
        if generation == *self.simulation.generation() {
            self.pause();
            return Ok(());
        }
        let mut replay = None;
        if generation < *self.simulation.generation() {
            replay = Some(Simulation::new(self.scene.timeline.before(&generation).clone(), &self.options)?);
        }
        self.begin_run()?;
        self.mention_edits_after(&generation);
        self.clock.pause();
        self.goal = Some(Goal { generation, replay });
        Ok(())
    }

    fn mention_edits_after(&mut self, generation: &BigUint) {
        if self.scene.timeline.is_edited_after(generation) {
            self.remark = Some("That goes back to before your last edit. Undo brings the edit back.");
        }
    }

    fn begin_run(&mut self) -> Result<()> {
        if !self.running {
            self.remember()?;
            self.running = true;
        }
        Ok(())
    }
}
