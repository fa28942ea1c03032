//! Counting the states that have no parent.
//!
//! A class has a parent exactly when it holds the successor of some class's least state. One sweep
//! marks the least state of each such class in a bitmap, and a second weighs the classes left
//! unmarked. If the bitmap exceeds the memory budget, it covers a window of states at a time.
//! A box has few symmetries, and is quicker to count by [`Halves`].

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use super::batch::Batch;
use super::halves::Halves;
use super::model::Model;
use super::sieve::{Block, Sieve};
use crate::runtime::sync::lock;
use crate::runtime::{Options, Result, memory, threads};

/// A sweep gives each thread about so many classes at a time, and takes no thread for fewer.
const CLASSES_A_CHUNK: u64 = 1 << 14;
/// Each window costs a whole sweep, so a budget that needs more than 2^this of them is refused.
const MAX_WINDOW_BITS: usize = 8;
const ACTIVITY: &str = "Counting Gardens of Eden";

pub(super) fn count(model: &Model, options: &Options) -> Result<u64> {
    if let Some(halves) = Halves::if_quicker(model, options) {
        options.progress().begin(ACTIVITY);
        return Ok((1 << model.space.cells) - halves.count_children(&model.space, options)?);
    }
    let (cells, smallest) = (model.space.cells, smallest_window_bits(model));
    let affordable = |&bits: &usize| options.check_memory(1 << bits >> 3, "").is_ok();
    let window_bits = (smallest..=cells).rev().find(affordable).unwrap_or(smallest);
    let (states, mut gardens) = (1u64 << cells, 0);
    for first in (0..states).step_by(1 << window_bits) {
        let window = first..first + (1 << window_bits);
        options.progress().begin(ACTIVITY);
        let marks = mark_children(model, &window, options)?;
        gardens += weigh_unmarked(model, &window, &marks, options)?;
    }
    Ok(gardens)
}

/// Refuses a memory budget that is too small for [`count`], before any work is done.
pub(super) fn check_memory(model: &Model, options: &Options) -> Result<()> {
    options.check_memory(1 << smallest_window_bits(model) >> 3, "counting the Gardens of Eden")
}

fn smallest_window_bits(model: &Model) -> usize {
    model.space.cells.saturating_sub(MAX_WINDOW_BITS).max(model.census.task_bits())
}

fn mark_children(model: &Model, window: &Range<u64>, options: &Options) -> Result<memory::Block> {
    let marks = Mutex::new(memory::Block::zeroed((window.end - window.start).div_ceil(64) as usize)?);
    sweep(model, 0..1 << model.space.cells, options, |sift| {
        let (mut batch, mut states) = (Batch::new(options.level(), &model.space), Vec::new());
        sift(&mut |block| block.append_to(&mut states))?;
        for parents in states.chunks_mut(batch.capacity()) {
            batch.load(parents);
            batch.step();
            batch.make_least(&model.symmetries);
            batch.unload();
            parents.copy_from_slice(&batch.states[..parents.len()]);
        }
        let marks = &mut **lock(&marks);
        for place in states.into_iter().filter(|child| window.contains(child)).map(|child| child - window.start) {
            marks[place as usize / 64] |= 1 << (place % 64);
        }
        Ok(())
    })?;
    Ok(marks.into_inner().unwrap_or_else(PoisonError::into_inner))
}

fn weigh_unmarked(model: &Model, window: &Range<u64>, marks: &[u64], options: &Options) -> Result<u64> {
    let gardens = AtomicU64::new(0);
    sweep(model, window.clone(), &options.silent(), |sift| {
        let mut found = 0;
        sift(&mut |block| found += block.states_outside(&marks[(block.base - window.start) as usize / 64..]))?;
        gardens.fetch_add(found, Relaxed);
        Ok(())
    })?;
    Ok(gardens.into_inner())
}

/// Hands each block of one chunk to its argument.
type Sift<'a> = dyn FnMut(&mut dyn FnMut(&Block)) -> Result<()> + 'a;

/// Shares out the least states of a range among the threads, a chunk at a time.
fn sweep(
    model: &Model,
    states: Range<u64>,
    options: &Options,
    do_chunk: impl Fn(&mut Sift) -> Result<()> + Sync,
) -> Result<()> {
    let (task_bits, order) = (model.census.task_bits(), model.symmetries.len() as u64);
    let (chunk, length) = (CLASSES_A_CHUNK.max(1 << task_bits), states.end - states.start);
    let next = AtomicU64::new(states.start);
    let workers = options.threads().min((length / order).div_ceil(CLASSES_A_CHUNK) as usize).max(1);
    let results = threads::each(0..workers, |_| {
        let mut sieve = Sieve::new(options.level(), &model.symmetries, task_bits);
        loop {
            options.progress().check()?;
            let first = next.fetch_add(chunk, Relaxed);
            if first >= states.end {
                return Ok(());
            }
            options.progress().set_fraction((first - states.start) as f64 / length as f64);
            do_chunk(&mut |take| {
                let mut take = |block: &Block| {
                    take(block);
                    Ok(())
                };
                for task_start in (first..states.end.min(first + chunk)).step_by(1 << task_bits) {
                    sieve.sift(task_start, &mut take)?;
                }
                Ok(())
            })?;
        }
    });
    results.into_iter().collect()
}
