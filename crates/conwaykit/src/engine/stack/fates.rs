//! What becomes of every grid.
//!
//! A group of grids is run far enough for most to be on their cycles, and then on until each comes
//! back, which gives its period. Next two copies start again, with each grid of one copy a period
//! ahead of the other. They first agree at the end of the transient.
//!
//! One slow grid would keep its whole group running. So the work goes in rounds, each looking four
//! times as far as the last, and only the grids that are still open go on to the next.

use super::Stack;
use crate::engine::dense::{Chosen, Dense, Meter};
use crate::model::grid::bits::Bits;
use crate::runtime::error::Result;
use crate::runtime::options::Options;
use crate::runtime::threads;

/// The longest transient that the first round looks for.
const FIRST_HORIZON: u64 = 64;
const GROWTH: u64 = 4;
/// The fewest cells that repay a thread.
const CELLS_A_THREAD: usize = 1 << 16;

/// What becomes of one grid of a [`Stack`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ending {
    /// The generations before the cycle is entered, or the limit if no cycle was found.
    pub transient: u64,
    /// The generations in the cycle, or nothing if it and the transient together pass the limit.
    pub period: Option<u64>,
    /// The number of live cells after `transient` generations.
    pub population: u64,
}

/// How far one round looks.
#[derive(Clone, Copy)]
struct Round {
    horizon: u64,
    limit: u64,
}

impl Round {
    /// The last round leaves no grid open.
    fn is_last(self) -> bool {
        self.horizon == self.limit
    }

    /// Periods are mostly far shorter than transients.
    fn longest_period(self) -> u64 {
        if self.is_last() { self.limit } else { (self.horizon / 4).min(self.limit - self.horizon) }
    }
}

impl Stack {
    /// The cycle that each grid falls into, exactly as [`Grid::fate`](crate::Grid::fate) finds it with this limit.
    pub fn fates(&self, limit: u64, options: &Options) -> Result<Vec<Ending>> {
        options.check_memory(self.count() as u128 * 128, format_args!("the fates of {} grids", self.count()))?;
        options.progress().begin("looking for cycles");
        let mut endings = vec![Ending { transient: limit, period: None, population: 0 }; self.count()];
        let mut open: Vec<usize> = (0..self.count()).collect();
        let mut horizon = FIRST_HORIZON;
        while !open.is_empty() {
            let found = self.run_round(&open, Round { horizon: horizon.min(limit), limit }, options)?;
            let mut still_open = Vec::new();
            for (index, ending) in open.into_iter().zip(found) {
                match ending {
                    Some(ending) => endings[index] = ending,
                    None => still_open.push(index),
                }
            }
            open = still_open;
            horizon = horizon.saturating_mul(GROWTH);
        }
        Ok(endings)
    }

    /// The ending of each open grid, if this round can tell it.
    fn run_round(&self, open: &[usize], round: Round, options: &Options) -> Result<Vec<Option<Ending>>> {
        let group = self.group_size(open.len(), options);
        let groups = open.len().div_ceil(group);
        let threads = (open.len() * self.cells_each() / CELLS_A_THREAD).clamp(1, options.threads()).min(groups);
        let inner = options.silent().with_threads(options.threads() / threads);
        let inner = inner.with_memory(options.memory() / threads as u64);

        let shares = open.chunks(groups.div_ceil(threads) * group).enumerate();
        let found = threads::each(shares, |(thread, share)| -> Result<Vec<Option<Ending>>> {
            let (mut found, mut closed) = (Vec::with_capacity(share.len()), 0);
            for indices in share.chunks(group) {
                match indices {
                    &[index] => found.push(Some(self.ending_alone(index, round.limit, &inner)?)),
                    _ => found.extend(self.endings_side_by_side(indices, round, &inner)?),
                }
                if thread == 0 {
                    closed += found.iter().rev().take(indices.len()).flatten().count();
                    let left = open.len() as f64 * (1.0 - closed as f64 / share.len() as f64);
                    options.progress().set_fraction(1.0 - left / self.count() as f64);
                }
            }
            Ok(found)
        });
        Ok(found.into_iter().collect::<Result<Vec<_>>>()?.concat())
    }

    fn ending_alone(&self, index: usize, limit: u64, options: &Options) -> Result<Ending> {
        let mut grid = self.alone(index);
        let fate = grid.fate(limit, options)?;
        let transient = fate.as_ref().map_or(limit, |fate| fate.transient);
        grid.advance(transient, options)?;
        Ok(Ending { transient, period: fate.map(|fate| fate.period), population: grid.population() })
    }

    fn endings_side_by_side(&self, indices: &[usize], round: Round, options: &Options) -> Result<Vec<Option<Ending>>> {
        let meter = Meter { progress: options.progress(), total: 1.0 };
        let all = Chosen::first(indices.len(), options);
        let start = self.side_by_side(indices, options)?;
        let mut last = start.duplicate()?;
        last.run(round.horizon, meter)?;
        let returns = find_returns(&last, all, round.longest_period(), meter)?;
        let mut cycles = vec![None; indices.len()];
        let entries = find_entries(start, &returns, &mut cycles, meter)?;

        let (at_entry, at_horizon) = (self.exported(&entries, options)?, self.exported(&last, options)?);
        let ending = |(place, cycle): (usize, Option<(u64, u64)>)| {
            let cells = place * self.cells_each()..(place + 1) * self.cells_each();
            match cycle {
                Some((transient, period)) if transient + period <= round.limit => {
                    Some(Ending { transient, period: Some(period), population: at_entry.count(cells) })
                }
                _ if round.is_last() => {
                    Some(Ending { transient: round.limit, period: None, population: at_horizon.count(cells) })
                }
                _ => None,
            }
        };
        Ok(cycles.into_iter().enumerate().map(ending).collect())
    }

    /// The cells of a group, end to end.
    fn exported(&self, group: &Dense, options: &Options) -> Result<Bits> {
        let mut cells = Bits::zeroed(self.group_size(usize::MAX, options) * self.cells_each())?;
        group.export(cells.words_mut());
        Ok(cells)
    }
}

/// Each period up to the `longest`, in order, with the grids that come back to `from` after it.
fn find_returns(from: &Dense, mut away: Chosen, longest: u64, meter: Meter<'_>) -> Result<Vec<(u64, Chosen)>> {
    let (mut runner, mut returns) = (from.duplicate()?, Vec::new());
    for period in 1..=longest {
        runner.run(1, meter)?;
        let back = runner.take_equal(from, &mut away);
        if !back.is_empty() {
            returns.push((period, back));
        }
        if away.is_empty() {
            break;
        }
    }
    Ok(returns)
}

/// Notes the transient and period of each grid that returned, and gives them all as they enter their cycles.
fn find_entries(
    mut behind: Dense,
    returns: &[(u64, Chosen)],
    cycles: &mut [Option<(u64, u64)>],
    meter: Meter<'_>,
) -> Result<Dense> {
    let (mut ahead, mut entries) = (behind.duplicate()?, behind.duplicate()?);
    let Some(&(_, mut waiting)) = returns.first() else { return Ok(entries) };
    let mut periods = vec![0; cycles.len()];
    // Until the search begins, `entries` serves to run each period.
    for (period, grids) in returns {
        entries.run(period - entries.elapsed(), meter)?;
        ahead.copy_chosen(&entries, grids);
        waiting.add(grids);
        grids.for_each(|place| periods[place] = *period);
    }
    loop {
        let entering = behind.take_equal(&ahead, &mut waiting);
        if !entering.is_empty() {
            entries.copy_chosen(&behind, &entering);
            entering.for_each(|place| cycles[place] = Some((behind.elapsed(), periods[place])));
        }
        if waiting.is_empty() {
            return Ok(entries);
        }
        behind.run(1, meter)?;
        ahead.run(1, meter)?;
    }
}
