//! Every width at which a grid has a cycle of some period.

mod answer;
mod columns;
mod islands;
mod one_width;
mod progression;
mod request;
mod smallest;
mod sums;
#[cfg(test)]
mod tests;
mod words;

use std::time::Duration;

use crate::model::Grid;
use crate::runtime::limit::ran_out;
use crate::runtime::{Error, Limit, Options, Result};
use columns::ColumnGraph;
use islands::IslandSearch;
use progression::Progression;
use request::least_phase;

pub use answer::{Family, WidthSet, WidthTable};
pub use request::Widths;
pub use smallest::{Answer, Smallest};

/// The time for one period, and for a table, unless there is a timeout.
const TIME_A_PERIOD: Duration = Duration::from_secs(120);
const TIME_A_TABLE: Duration = Duration::from_secs(5);
/// Nothing foretells whether an island will be found, so without a timeout the search for one gets no more than this.
const TIME_FOR_ISLANDS: Duration = Duration::from_secs(20);
/// Each method first gets a try of at most this long, since one is often far quicker than the other.
const FIRST_TRY: Duration = Duration::from_millis(500);
/// Where every period is easy, a table ends here.
const LAST_IN_A_TABLE: u64 = 64;

impl Widths {
    /// Decides every width for one period. Past the time or the memory budget, the answer is that it is unknown.
    pub fn of_period(&self, period: u64, options: &Options) -> Result<WidthSet> {
        self.check_plain()?;
        if period == 0 {
            return Err(Error::invalid("the period must be at least 1"));
        }
        self.decide(period, &Limit::new(options).within(self.timeout.unwrap_or(TIME_A_PERIOD)))
    }

    /// Decides the periods from 2 upwards, until one is out of reach.
    pub fn table(&self, options: &Options) -> Result<WidthTable> {
        self.check_plain()?;
        let limit = Limit::new(options).within(self.timeout.unwrap_or(TIME_A_TABLE));
        let mut table = WidthTable { request: self.clone(), periods: Vec::new(), stopped: None };
        for period in 2..=LAST_IN_A_TABLE {
            let widths = self.decide(period, &limit)?;
            if widths.stopped.is_some() {
                return Ok(WidthTable { stopped: widths.stopped, ..table });
            }
            table.periods.push(widths);
        }
        Ok(table)
    }

    fn check_plain(&self) -> Result<()> {
        if !self.is_plain() {
            let topology = self.topology;
            return Err(Error::unsupported(format!(
                "widths are decided only for a box or a torus with no shift, not for this {topology}"
            )));
        }
        self.check()
    }

    fn decide(&self, period: u64, limit: &Limit) -> Result<WidthSet> {
        let found = match self.by_either_method(period, limit) {
            Err(error) if ran_out(&error) => return Ok(WidthSet::new(self, period, Vec::new(), Some(error))),
            found => found?,
        };
        let mut families = Vec::new();
        for (Progression { first, step }, witness) in found {
            least_phase(&witness, period, limit.options())?;
            families.push(Family { first, step, witness });
        }
        Ok(WidthSet::new(self, period, families, None))
    }

    fn by_either_method(&self, period: u64, limit: &Limit) -> Result<Vec<(Progression, Grid)>> {
        let by_graph = |limit: &Limit| ColumnGraph::new(self, period, limit)?.families(limit);
        let mut islands = IslandSearch::new(self, period);
        let first_try = FIRST_TRY.min(limit.time_left() / 20);
        let mut found = by_graph(&limit.within(first_try));
        if found.as_ref().is_err_and(ran_out) {
            found = islands.carry_on(&limit.within(first_try));
        }
        if found.as_ref().is_err_and(ran_out) {
            found = by_graph(limit);
        }
        let shortage = match found {
            Err(error) if ran_out(&error) => error,
            found => return found,
        };
        match islands.carry_on(&limit.within(self.timeout.unwrap_or(TIME_FOR_ISLANDS))) {
            Err(error) if ran_out(&error) => {}
            found => return found,
        }
        let reach = islands.reach();
        if reach == 0 || ColumnGraph::takes(self.rows, period) {
            return Err(shortage);
        }
        let cause = format!("{shortage}, and taking the widths in turn got no further than {reach}");
        Err(shortage.because(cause))
    }
}
