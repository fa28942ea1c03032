//! Every generation of every grid, as one byte a cell.
//!
//! Writing the bytes costs far more than working them out. So a group of grids keeps a stretch of
//! its generations as bits, and each grid's part of the stretch is then written in one sweep.

use super::Stack;
use crate::engine::dense::{Dense, Meter};
use crate::engine::select;
use crate::model::grid::{Grid, bits};
use crate::runtime::error::{Error, Result};
use crate::runtime::options::Options;
use crate::runtime::simd::packing;
use crate::runtime::{memory, threads};

/// The most bits of history that a thread holds, unless one generation takes more.
const MOST_HELD_BITS: usize = 1 << 25;
/// With more generations between frames, grids do better to jump ahead separately.
const MOST_STACKED_STEP: u64 = 1 << 14;
/// The fewest bytes of history that repay a thread.
const BYTES_A_THREAD: usize = 1 << 22;

/// Grids that are advanced together.
enum Group {
    Alone(Grid),
    /// The engine, and room to export its cells.
    SideBySide(Dense, Vec<u64>),
}

impl Group {
    fn advance(&mut self, generations: u64, options: &Options) -> Result<()> {
        options.progress().check()?;
        match self {
            Self::Alone(grid) => grid.advance(generations, options),
            Self::SideBySide(dense, _) => dense.run(generations, Meter { progress: options.progress(), total: 1.0 }),
        }
    }

    /// The cells of the grids, end to end.
    fn cells(&mut self) -> &[u64] {
        match self {
            Self::Alone(grid) => grid.bits().words(),
            Self::SideBySide(dense, cells) => {
                dense.export(cells);
                cells
            }
        }
    }
}

/// The generations to record.
#[derive(Clone, Copy)]
struct Frames {
    count: usize,
    apart: u64,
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
        let frames = Frames { count: (generations / every) as usize + 1, apart: every };
        let group = if every <= MOST_STACKED_STEP { self.group_size(self.count(), options) } else { 1 };
        let groups = self.count().div_ceil(group);
        let threads = (out.len() / BYTES_A_THREAD).clamp(1, options.threads()).min(groups);
        let (share, bytes_each) = (groups.div_ceil(threads) * group, frames.count * self.cells_each());
        let inner = options.silent().with_threads(options.threads() / threads);

        options.progress().begin("recording");
        let outcomes = threads::each(out.chunks_mut(share * bytes_each).enumerate(), |(thread, out)| {
            let (mut held, groups) = (Vec::new(), out.len().div_ceil(group * bytes_each));
            for (index, out) in out.chunks_mut(group * bytes_each).enumerate() {
                let report = |fraction: f64| {
                    if thread == 0 {
                        options.progress().set_fraction((index as f64 + fraction) / groups as f64);
                    }
                };
                self.record(thread * share + index * group, frames, &mut held, out, &report, &inner)?;
            }
            Ok(())
        });
        outcomes.into_iter().collect()
    }

    fn history_length(&self, generations: u64, every: u64) -> Result<u128> {
        if every == 0 {
            return Err(Error::invalid("the step must be at least 1 generation"));
        }
        Ok((u128::from(generations / every) + 1).saturating_mul(self.cells.bits().len() as u128))
    }

    /// Fills `out` with the histories of as many grids as it holds, from the `first` on.
    fn record(
        &self,
        first: usize,
        frames: Frames,
        held: &mut Vec<u64>,
        out: &mut [u8],
        report: &dyn Fn(f64),
        options: &Options,
    ) -> Result<()> {
        let each = self.cells_each();
        if self.like.rule().states() > 2 {
            return record_states(self.alone(first), frames, out, report, options);
        }
        let count = out.len() / (frames.count * each);
        let mut group = match select::stack_capacity(&self.like, options) {
            Some(capacity) if count > 1 => {
                let indices: Vec<_> = (first..first + count).collect();
                Group::SideBySide(self.side_by_side(&indices, options)?, vec![0; capacity * each / 64])
            }
            _ => Group::Alone(self.alone(first)),
        };
        let stretch = (MOST_HELD_BITS / (count * each)).clamp(1, frames.count);
        let words_each = (stretch * each).div_ceil(64);
        held.resize(count * words_each, 0);

        for start in (0..frames.count).step_by(stretch) {
            let length = stretch.min(frames.count - start);
            for frame in 0..length {
                if start + frame > 0 {
                    group.advance(frames.apart, options)?;
                }
                let cells = group.cells();
                for (index, held) in held.chunks_mut(words_each).enumerate() {
                    bits::copy(cells, index * each, held, frame * each, each);
                }
                report((start + frame) as f64 / frames.count as f64);
            }
            for (held, out) in held.chunks(words_each).zip(out.chunks_mut(frames.count * each)) {
                packing::unpack(options.level(), held, &mut out[start * each..][..length * each]);
            }
        }
        Ok(())
    }
}

/// Fills `out` with the history of one grid of many states.
fn record_states(
    mut grid: Grid,
    frames: Frames,
    out: &mut [u8],
    report: &dyn Fn(f64),
    options: &Options,
) -> Result<()> {
    for (frame, out) in out.chunks_mut(grid.bits().len()).enumerate() {
        options.progress().check()?;
        if frame > 0 {
            grid.advance(frames.apart, options)?;
        }
        grid.take_states(0, out);
        report(frame as f64 / frames.count as f64);
    }
    Ok(())
}
