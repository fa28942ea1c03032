//! What becomes of every grid of a stack.
//!
//! A group of grids is run far enough for most to be on their cycles, and then on until each comes
//! back, which gives its period. Next two copies start again, with each grid of one copy a period
//! ahead of the other. They first agree at the end of the transient.
//!
//! One slow grid would keep its whole group running. So the work goes in rounds, each looking four
//! times as far as the last, and only the grids that are still open go on to the next.

use super::grid::fate_and_population;
use crate::engine::dense::{Dense, GridSet, Meter};
use crate::engine::stack::Stack;
use crate::model::fate::Fate;
use crate::model::{Family, Grid};
use crate::runtime::{Options, Result, threads};

/// The longest transient that the first round looks for.
const FIRST_HORIZON: u64 = 64;
const GROWTH: u64 = 4;
/// Side by side, grids are run about so many times over, so it takes that many more of them to pay.
const RERUNS: usize = 3;
/// The fewest cells that repay a thread.
const CELLS_A_THREAD: usize = 1 << 16;

/// What becomes of one grid of a [`Stack`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ending {
    /// Its cycle, unless the transient and the period together pass the limit.
    pub fate: Option<Fate>,
    /// The number of live cells as it enters the cycle, or else at the limit.
    pub population: u64,
}

/// A grid's number in the stack, and the place for its ending until that is known.
type Open<'a> = (usize, Option<&'a mut Ending>);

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

/// As [`Stack::fates`].
pub(crate) fn fates(stack: &Stack, limit: u64, options: &Options) -> Result<Vec<Ending>> {
    stack.check_repeats()?;
    let bytes = stack.count() as u128 * size_of::<(Ending, Open<'_>)>() as u128;
    options.check_memory(bytes, format_args!("the fates of {} grids", stack.count()))?;
    options.progress().begin("looking for cycles");
    let mut endings = vec![Ending::default(); stack.count()];
    let mut open: Vec<Open<'_>> = endings.iter_mut().map(Some).enumerate().collect();
    let mut horizon = FIRST_HORIZON;
    while !open.is_empty() {
        run_round(stack, &mut open, Round { horizon: horizon.min(limit), limit }, options)?;
        open.retain(|(_, place)| place.is_some());
        horizon = horizon.saturating_mul(GROWTH);
    }
    Ok(endings)
}

/// Fills in the ending of each open grid, if this round can tell it.
fn run_round(stack: &Stack, open: &mut [Open<'_>], round: Round, options: &Options) -> Result<()> {
    let (count, group) = (open.len(), stack.group_size(open.len() / RERUNS, round.horizon, 1, options));
    let groups = count.div_ceil(group);
    let threads = (count * stack.cells_each() / CELLS_A_THREAD).clamp(1, options.threads()).min(groups);
    let inner = options.silent().with_threads(options.threads() / threads);
    let inner = inner.with_memory(options.memory() / threads as u64);

    let shares = open.chunks_mut(groups.div_ceil(threads) * group).enumerate();
    let outcomes = threads::each(shares, |(thread, share)| {
        let (length, mut closed) = (share.len(), 0);
        for grids in share.chunks_mut(group) {
            let indices: Vec<usize> = grids.iter().map(|(index, _)| *index).collect();
            let found = match indices[..] {
                [index] => vec![Some(ending_alone(stack.grid(index)?, round.limit, &inner)?)],
                _ => endings_side_by_side(stack, &indices, round, &inner)?,
            };
            for ((_, place), ending) in grids.iter_mut().zip(found) {
                if let Some(ending) = ending {
                    *place.take().expect("an open grid has a place for its ending") = ending;
                    closed += 1;
                }
            }
            if thread == 0 {
                let left = count as f64 * (1.0 - closed as f64 / length as f64);
                options.progress().set_fraction(1.0 - left / stack.count() as f64);
            }
        }
        Ok(())
    });
    outcomes.into_iter().collect()
}

fn ending_alone(mut grid: Grid, limit: u64, options: &Options) -> Result<Ending> {
    if !matches!(grid.rule().family(), Family::History(_)) {
        return fate_and_population(&grid, limit, options).map(|(fate, population)| Ending { fate, population });
    }
    // The live cells may enter their cycle before their marks do.
    let fate = grid.fate(limit, options)?;
    grid.advance(fate.as_ref().map_or(limit, |fate| fate.transient), options)?;
    Ok(Ending { fate, population: grid.population() })
}

fn endings_side_by_side(
    stack: &Stack,
    indices: &[usize],
    round: Round,
    options: &Options,
) -> Result<Vec<Option<Ending>>> {
    let meter = Meter { progress: options.progress(), total: 1.0 };
    let all = GridSet::first(indices.len(), options);
    let start = stack.side_by_side(indices, options)?;
    let mut last = start.duplicate()?;
    last.run(round.horizon, meter)?;
    let returns = find_returns(&last, all, round.longest_period(), meter)?;
    let mut cycles = vec![None; indices.len()];
    let entries = find_entries(start, &returns, &mut cycles, meter)?;

    let (at_entry, at_horizon) = (entries.populations(), last.populations());
    let ending = |(place, cycle): (usize, Option<(u64, u64)>)| {
        if let Some((transient, period)) = cycle {
            let population = at_entry[place];
            let fate = Fate::new(transient, period, (0, 0), population == 0);
            if fate.is_within(round.limit) {
                return Some(Ending { fate: Some(fate), population });
            }
        }
        round.is_last().then(|| Ending { fate: None, population: at_horizon[place] })
    };
    Ok(cycles.into_iter().enumerate().map(ending).collect())
}

/// Each period up to the `longest`, in order, with the grids that come back to `from` after it.
fn find_returns(from: &Dense, mut away: GridSet, longest: u64, meter: Meter<'_>) -> Result<Vec<(u64, GridSet)>> {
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
    returns: &[(u64, GridSet)],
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
        grids.indices().for_each(|place| periods[place] = *period);
    }
    loop {
        let entering = behind.take_equal(&ahead, &mut waiting);
        if !entering.is_empty() {
            entries.copy_chosen(&behind, &entering);
            entering.indices().for_each(|place| cycles[place] = Some((behind.elapsed(), periods[place])));
        }
        if waiting.is_empty() {
            return Ok(entries);
        }
        behind.run(1, meter)?;
        ahead.run(1, meter)?;
    }
}
