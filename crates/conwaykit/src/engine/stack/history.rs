//! Every generation of every grid, as one byte a cell.
//!
//! Writing the bytes costs far more than working them out. So a group of grids keeps a stretch of
//! its generations as bits, and each grid's part of the stretch is then written in one sweep.

use std::ops::{ControlFlow, Range};

use num_bigint::BigUint;

use super::Stack;
use super::group::{Group, Task};
use crate::engine::select;
use crate::model::grid::bits;
use crate::runtime::simd::packing;
use crate::runtime::{Error, Options, Result, memory};

/// The most bits of history that a thread holds, unless one generation takes more.
const MOST_HELD_BITS: usize = 1 << 25;
/// The most bytes in a [`Chunk`], unless one generation takes more.
const MOST_CHUNK_BYTES: u64 = 1 << 25;
/// The fewest bytes of history that repay a thread.
const BYTES_A_THREAD: usize = 1 << 22;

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
    pub fn history(&self, generations: u64, every: u64, options: &Options) -> Result<Vec<u8>> {
        let bytes = self.history_length(generations, every)?;
        options.check_memory(bytes, "the history")?;
        let mut history = memory::zeroed_vec(bytes as usize)?;
        self.write_history(generations, every, &mut history, options)?;
        Ok(history)
    }

    /// As [`Stack::history`], into a buffer of just the right length, such as a memory-mapped file.
    pub fn write_history(&self, generations: u64, every: u64, out: &mut [u8], options: &Options) -> Result<()> {
        let bytes = self.history_length(generations, every)?;
        if bytes != out.len() as u128 {
            return Err(Error::invalid(format!("the history has {bytes} cells, but the buffer holds {}", out.len())));
        }
        let group_size = select::group_for_steps(&self.like, self.count(), every, options);
        let (threads, every) = (out.len() / BYTES_A_THREAD, every.into());
        options.progress().begin("recording");
        self.fill_by_groups(out, group_size, threads, options, |task| self.record(task, &every))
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
        let length = usize::try_from(self.history_length(generations, every)?);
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
                    let next = starts.evolve(every, &options.silent())?;
                    starts.cells.put_states(0, &next);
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

    fn history_length(&self, generations: u64, every: u64) -> Result<u128> {
        if every == 0 {
            return Err(Error::invalid("the step must be at least 1 generation"));
        }
        Ok((u128::from(generations / every) + 1).saturating_mul(self.cells.bits().len() as u128))
    }

    /// Writes the histories of a group of grids.
    fn record(&self, Task { grids, out, held, report, options }: Task<'_>, every: &BigUint) -> Result<()> {
        let (count, each) = (grids.len(), self.cells_each());
        let frames = out.len() / (count * each);
        let mut group = Group::new(self, grids, options)?;
        if self.like.rule().states() > 2 {
            // Such a grid is alone, and its states are more than one plane of bits.
            for (frame, out) in out.chunks_mut(each).enumerate() {
                if frame > 0 {
                    group.advance(every, options)?;
                }
                group.write_states(out, options);
                report(frame as f64 / frames as f64);
            }
            return Ok(());
        }

        let stretch = (MOST_HELD_BITS / (count * each)).clamp(1, frames);
        let words_each = (stretch * each).div_ceil(64);
        held.resize(count * words_each, 0);
        for start in (0..frames).step_by(stretch) {
            let length = stretch.min(frames - start);
            for frame in 0..length {
                if start + frame > 0 {
                    group.advance(every, options)?;
                }
                let cells = group.cells();
                for (index, held) in held.chunks_mut(words_each).enumerate() {
                    bits::copy(cells, index * each, held, frame * each, each);
                }
                report((start + frame) as f64 / frames as f64);
            }
            for (held, out) in held.chunks(words_each).zip(out.chunks_mut(frames * each)) {
                packing::unpack(options.level(), held, &mut out[start * each..][..length * each]);
            }
        }
        Ok(())
    }
}
