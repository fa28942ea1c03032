//! Whether one width holds an oscillator, by a census or a search.

use std::time::{Duration, Instant};

use super::setting::Setting;
use crate::jobs::census::cycles::CycleCensus;
use crate::model::grid::Grid;
use crate::runtime::error::{ErrorKind, Result};
use crate::runtime::limit::Limit;
use crate::runtime::options::Options;
use crate::search::{self, Goal, Inquiry, Search, Verdict};

/// A census that is quicker than this is not worth trying to beat by a search.
const QUICK: Duration = Duration::from_millis(50);
/// How long oscillators go on being listed once it is known that there is one.
pub(super) const LISTING: Duration = Duration::from_secs(3);
pub(super) const MAX_LISTED: usize = 10_000;

/// A cycle of more than one state.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Oscillator {
    /// The number of states.
    pub period: u64,
    /// One of them.
    pub grid: Grid,
}

/// What one width holds.
pub(super) enum Finding {
    Nothing,
    Oscillators { oscillators: Vec<Oscillator>, complete: bool },
    Unknown(String),
}

pub(super) struct Examiner<'a> {
    pub(super) setting: &'a Setting,
    /// The one period that counts, if any.
    pub(super) period: Option<u64>,
    /// Whether to list every cycle, or be content with one.
    pub(super) wants_all: bool,
}

impl Examiner<'_> {
    /// Settles one width by a census or by a search, whichever is sooner.
    pub(super) fn examine(&self, columns: usize, allowed: Duration, options: &Options) -> Result<Finding> {
        let (clock, size) = (Instant::now(), [self.setting.rows, columns]);
        let period_to_search = if self.setting.has_b0() { None } else { self.period };
        let census = CycleCensus::within(allowed.max(QUICK), self.setting.census(columns), options)?;
        let Some(census) = census else {
            return match period_to_search {
                Some(period) => self.search(size, period, allowed, options),
                None => {
                    Ok(Finding::Unknown("its census would take too long; a search needs a period, and no B0".into()))
                }
            };
        };

        let mut searched = None;
        if let Some(period) = period_to_search
            && census.estimate > QUICK
        {
            let finding = self.search(size, period, census.estimate.saturating_mul(2).min(allowed / 2), options)?;
            if self.is_settled_by(&finding) {
                return Ok(finding);
            }
            searched = Some(finding);
        }

        // A census settles what a search could not, and gives the whole list.
        let counted = self.take_census(&census, allowed.saturating_sub(clock.elapsed()).max(QUICK), options)?;
        Ok(match (counted, searched) {
            (Finding::Unknown(_), Some(some @ Finding::Oscillators { .. })) => some,
            (counted, _) => counted,
        })
    }

    /// Settles one width by a census, if that takes no time to speak of.
    pub(super) fn count_quickly(&self, columns: usize, options: &Options) -> Result<Option<Finding>> {
        let census = CycleCensus::within(QUICK, self.setting.census(columns), options)?;
        census.map(|census| self.take_census(&census, Duration::MAX, options)).transpose()
    }

    fn is_settled_by(&self, finding: &Finding) -> bool {
        match finding {
            Finding::Nothing => true,
            Finding::Oscillators { complete, .. } => *complete || !self.wants_all,
            Finding::Unknown(_) => false,
        }
    }

    fn search(&self, size: [usize; 2], period: u64, allowed: Duration, options: &Options) -> Result<Finding> {
        options.progress().begin(format!("searching {} columns", size[1]));
        let request =
            Search::oscillator(&size, period).with_topology(self.setting.topology).with_rule(self.setting.rule.clone());
        let silent = options.silent();
        let solve = |search: &Search, time| Inquiry::new(search, &silent)?.solve(Some(time), &silent);
        let first = match solve(&request, allowed) {
            Err(error) if error.kind() == ErrorKind::TooLarge => return Ok(Finding::Unknown(error.to_string())),
            first => first?,
        };
        match first.result {
            Verdict::None => return Ok(Finding::Nothing),
            Verdict::Unknown => return Ok(Finding::Unknown("the search ran out of time".into())),
            Verdict::Found => {}
        }
        if !self.wants_all {
            let oscillators = first.solutions.into_iter().map(|found| Oscillator { period, grid: found.cells });
            return Ok(Finding::Oscillators { oscillators: oscillators.collect(), complete: false });
        }
        let all = solve(&request.with_goal(Goal::All), LISTING.min(allowed))?;
        let solutions = if all.solutions.is_empty() { first.solutions } else { all.solutions };
        let is_plain = self.setting.is_plain();
        let mut grids = Vec::new();
        for solution in solutions {
            let room = MAX_LISTED - grids.len();
            if room == 0 {
                break;
            }
            if is_plain {
                grids.extend(search::cycles_like(&solution.cells, period, room)?);
            } else {
                grids.push(solution.cells);
            }
        }
        let complete = all.complete && is_plain && grids.len() < MAX_LISTED;
        let oscillators = grids.into_iter().map(|grid| Oscillator { period, grid }).collect();
        Ok(Finding::Oscillators { oscillators, complete })
    }

    fn take_census(&self, census: &CycleCensus, allowed: Duration, options: &Options) -> Result<Finding> {
        let found = census.run(&Limit::new(options).within(allowed))?;
        if !found.is_finished {
            return Ok(Finding::Unknown("the census ran out of time".into()));
        }
        let mut oscillators = Vec::new();
        let mut complete = true;
        for (period, classes) in found.periods {
            if period == 1 || self.period.is_some_and(|wanted| wanted != period) {
                continue;
            }
            let mut cycles: Vec<u64> =
                classes.examples.iter().flat_map(|&example| census.cycles_like(example, period)).collect();
            cycles.sort_unstable();
            complete &= classes.has_every_class() && cycles.len() <= MAX_LISTED;
            for state in cycles.into_iter().take(MAX_LISTED) {
                oscillators.push(Oscillator { period, grid: census.grid(state)? });
            }
        }
        Ok(if oscillators.is_empty() { Finding::Nothing } else { Finding::Oscillators { oscillators, complete } })
    }
}
