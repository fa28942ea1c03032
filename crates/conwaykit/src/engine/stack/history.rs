//! Every generation of every grid: its cells, or only how many are alive.
//!
//! Writing the cells costs far more than working them out. So a group of grids keeps a stretch of
//! its generations as bits, and each grid's part of the stretch is then written in one sweep.

use std::ops::{ControlFlow, Range};

use num_bigint::BigUint;

use super::group::{Group, Task};
use super::{Stack, end_to_end};
use crate::engine::dense::Rows;
use crate::engine::select;
use crate::engine::simulation::Simulation;
use crate::model::Grid;
use crate::model::grid::bits;
use crate::model::grid::values::Value;
use crate::runtime::{Error, Options, Result, memory};

/// The most bits of history that a thread holds, unless one generation takes more.
const MOST_HELD_BITS: usize = 1 << 23;
/// About how many cells are stepped in place together. Their frames are still in cache when they are written.
const IN_PLACE_CELLS: usize = 1 << 15;
/// The most bytes in a [`Chunk`], unless one generation takes more.
const MOST_CHUNK_BYTES: u64 = 1 << 25;
/// Writing a cell takes as long as so many generations.
const WRITING_EFFORT: f64 = 24.0;

/// A part of a history: some frames of some grids.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Chunk {
    /// The places of its grids in the stack.
    pub grids: Range<usize>,
    /// The places of its frames in the history.
    pub frames: Range<usize>,
    /// The state of each cell. The axes are the grids, time, and then those of a grid.
    pub states: Vec<u8>,
}

impl Stack {
    /// Generation 0 and every `every`-th after it, up to `generations`. The axes are the grids, time,
    /// and then those of a grid. A history that is too large for the memory budget is refused first.
    /// Along an axis that grows, every frame is as long as the last.
    pub fn history(&self, generations: u64, every: u64, options: &Options) -> Result<Vec<u8>> {
        let bytes = self.history_length(generations, every, options)?;
        options.check_memory(bytes, "the history")?;
        let mut history = memory::zeroed_vec(bytes as usize)?;
        self.write_history(generations, every, &mut history, options)?;
        Ok(history)
    }

    /// As [`Stack::history`], into a buffer of just the right length, such as a memory-mapped file.
    pub fn write_history<T: Value>(
        &self,
        generations: u64,
        every: u64,
        out: &mut [T],
        options: &Options,
    ) -> Result<()> {
        let bytes = self.history_length(generations, every, options)?;
        if bytes != out.len() as u128 {
            return Err(Error::invalid(format!("the history has {bytes} cells, but the buffer holds {}", out.len())));
        }
        let steps = generations / every;
        if self.like.topology().grows() {
            return self.with_room_for(&(steps * every).into(), options)?.write_history(
                generations,
                every,
                out,
                options,
            );
        }
        let group_size = self.grids_a_group(steps, every, options);
        let effort = (steps as f64 + 1.0) * (WRITING_EFFORT + every as f64);
        options.progress().begin("recording");
        let few = (IN_PLACE_CELLS / self.cells_each()).clamp(1, self.count());
        if let Some(rows) =
            select::in_place(&self.like, &self.part(0..few)?.cells, every).filter(|_| self.rules.is_empty())
        {
            return self.fill_by_groups(out, few, effort, options, |task| self.record_in_place(task, &rows, every));
        }
        self.fill_by_groups(out, group_size, effort, options, |task| self.record(task, generations, &every.into()))
    }

    /// The population of each grid at generation 0 and every `every`-th after it, up to `generations`.
    /// The axes are the grids, and then time. No frame of cells is stored.
    ///
    /// ```
    /// use conwaykit::{Options, Stack, Topology};
    ///
    /// let corner_and_dot = Stack::from_cells(&[2, 2, 2], &[1, 1, 1, 0, 0, 0, 0, 1])?.with_topology(Topology::Box)?;
    /// assert_eq!(corner_and_dot.populations(2, 1, &Options::new())?, [3, 4, 4, 1, 0, 0]);
    /// # Ok::<(), conwaykit::Error>(())
    /// ```
    pub fn populations(&self, generations: u64, every: u64, options: &Options) -> Result<Vec<u64>> {
        let frames = frame_count(generations, every)?;
        let length = frames.saturating_mul(self.count() as u128);
        options.check_memory(length.saturating_mul(8), "the table of populations")?;
        let (mut populations, frames) = (memory::zeroed_vec(length as usize)?, frames as usize);
        let (group_size, every) = (self.grids_a_group(generations / every, every, options), every.into());
        options.progress().begin("counting");
        let group_size = if self.like.topology().grows() { 1 } else { group_size };
        let count = |task: Task<'_, u64>| {
            if task.grids.len() == 1 {
                return count_alone(self.grid(task.grids.start)?, task, &every);
            }
            let Task { grids, out, report, options } = task;
            let mut group = Group::new(self, grids, generations, options)?;
            for frame in 0..frames {
                if frame > 0 {
                    group.advance(&every, options)?;
                }
                out.chunks_mut(frames).zip(&group.dense.populations()).for_each(|(out, &count)| out[frame] = count);
                report(frame as f64 / frames as f64);
            }
            Ok(())
        };
        self.fill_by_groups(&mut populations, group_size, 2.0 * generations as f64, options, count)?;
        Ok(populations)
    }

    /// As [`Stack::history`], in chunks of a modest size, for a history that is to be stored in some other form.
    /// They come in order, until `store` breaks off.
    pub fn history_in_chunks<B>(
        &self,
        generations: u64,
        every: u64,
        options: &Options,
        mut store: impl FnMut(Chunk) -> ControlFlow<B>,
    ) -> Result<ControlFlow<B>> {
        let length = usize::try_from(self.history_length(generations, every, options)?);
        if self.like.topology().grows() {
            let roomy = self.with_room_for(&(generations / every * every).into(), options)?;
            return roomy.history_in_chunks(generations, every, options, store);
        }
        let length = length.map_err(|_| Error::too_large("the history has more cells than any memory holds"))?;
        let (each, mut done) = (self.cells_each(), 0);
        let frame_count = length / (self.count() * each);
        let frames_a_chunk = (MOST_CHUNK_BYTES.min(options.memory() / 4) as usize / each).max(1);
        let grids_a_chunk = (frames_a_chunk / frame_count).max(1);

        options.progress().begin("recording");
        for first in (0..self.count()).step_by(grids_a_chunk) {
            let grids = first..self.count().min(first + grids_a_chunk);
            let mut starts = self.part(grids.clone())?;
            for start in (0..frame_count).step_by(frames_a_chunk) {
                let frames = start..frame_count.min(start + frames_a_chunk);
                let states = starts.history((frames.len() as u64 - 1) * every, every, &options.silent())?;
                if frames.end < frame_count {
                    // Only a grid that is alone in its chunk is cut in time. It goes on from its last frame.
                    starts.cells.put_states(0, &states[states.len() - each..]);
                    starts.like.generation += (frames.len() as u64 - 1) * every;
                    starts.advance(every, &options.silent())?;
                }
                done += states.len();
                if let ControlFlow::Break(reason) = store(Chunk { grids: grids.clone(), frames, states }) {
                    return Ok(ControlFlow::Break(reason));
                }
                options.progress().set_fraction(done as f64 / length as f64);
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn history_length(&self, generations: u64, every: u64, options: &Options) -> Result<u128> {
        let (frames, mut cells) = (frame_count(generations, every)?, self.cells.bits().len());
        if self.like.topology().grows() {
            cells = self.count()
                * self.size_after(&(generations / every * every).into(), options)?.iter().product::<usize>();
        }
        Ok(frames.saturating_mul(cells as u128))
    }

    /// Writes the histories of a group of grids.
    fn record<T: Value>(&self, task: Task<'_, T>, generations: u64, every: &BigUint) -> Result<()> {
        let Task { grids, out, report, options } = task;
        let (count, each) = (grids.len(), self.cells_each());
        let frames = out.len() / (count * each);
        let mut group = Group::new(self, grids, generations / frames as u64, options)?;
        if group.dense.as_padded().is_some() {
            return record_bytes(group, out, [frames, each], every, report, options);
        }
        self.write_frames(out, count, report, &mut group, |group, is_later| {
            if is_later {
                group.advance(every, options)?;
            }
            Ok(group.cells())
        })
    }

    /// The same for grids that are never loaded into an engine.
    fn record_in_place<T: Value>(&self, task: Task<'_, T>, rows: &Rows, every: u64) -> Result<()> {
        let Task { grids, out, report, options } = task;
        self.write_frames(out, grids.len(), report, &mut self.part(grids)?.cells, |cells, is_later| {
            if is_later {
                rows.advance(cells, every, options)?;
            }
            Ok(cells)
        })
    }

    /// Writes the histories of `count` grids. `next` gives their cells in each frame, and is told if that is not the first.
    fn write_frames<T: Value, Source>(
        &self,
        out: &mut [T],
        count: usize,
        report: &dyn Fn(f64),
        source: &mut Source,
        next: impl Fn(&mut Source, bool) -> Result<&Grid>,
    ) -> Result<()> {
        let each = self.cells_each();
        let frames = out.len() / (count * each);
        if count == 1 && each >= IN_PLACE_CELLS {
            for (frame, out) in out.chunks_mut(each).enumerate() {
                next(source, frame > 0)?.take_states(0, out);
                report(frame as f64 / frames as f64);
            }
            return Ok(());
        }
        let stretch = (MOST_HELD_BITS / (count * each)).clamp(1, frames);
        let room_each = (stretch * each).next_multiple_of(64);
        let mut held = end_to_end(count * room_each, self.like.rule())?;
        for start in (0..frames).step_by(stretch) {
            let length = stretch.min(frames - start);
            for frame in 0..length {
                for (cells, held) in next(source, start + frame > 0)?.planes().zip(held.planes_mut()) {
                    let (cells, held) = (cells.words(), held.words_mut());
                    (0..count)
                        .for_each(|grid| bits::copy(cells, grid * each, held, grid * room_each + frame * each, each));
                }
                report((start + frame) as f64 / frames as f64);
            }
            for (grid, out) in out.chunks_mut(frames * each).enumerate() {
                held.take_states(grid * room_each, &mut out[start * each..][..length * each]);
            }
        }
        Ok(())
    }
}

/// Writes the histories of grids whose cells are bytes already.
fn record_bytes<T: Value>(
    mut group: Group,
    out: &mut [T],
    [frames, each]: [usize; 2],
    every: &BigUint,
    report: &dyn Fn(f64),
    options: &Options,
) -> Result<()> {
    for frame in 0..frames {
        if frame > 0 {
            group.advance(every, options)?;
        }
        let padded = group.dense.as_padded().expect("a group keeps its form");
        for (grid, out) in out.chunks_mut(frames * each).enumerate() {
            padded.copy_states_to(grid, &mut out[frame * each..][..each]);
        }
        report(frame as f64 / frames as f64);
    }
    Ok(())
}

/// Writes the populations of one grid, which is followed just as a trace follows it.
fn count_alone(grid: Grid, task: Task<'_, u64>, every: &BigUint) -> Result<()> {
    let (mut simulation, frames) = (Simulation::new(grid, task.options)?, task.out.len());
    for (frame, out) in task.out.iter_mut().enumerate() {
        if frame > 0 {
            simulation.advance(every.clone())?;
        }
        *out = simulation.population()?.try_into().expect("a grid's cells can be counted");
        (task.report)(frame as f64 / frames as f64);
    }
    Ok(())
}

fn frame_count(generations: u64, every: u64) -> Result<u128> {
    let steps = generations.checked_div(every).ok_or_else(|| Error::invalid("the step must be at least 1 generation"));
    Ok(u128::from(steps?) + 1)
}
