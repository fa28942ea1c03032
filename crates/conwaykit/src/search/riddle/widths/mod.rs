//! Every width at which a grid has a cycle of some period.

mod answer;
mod islands;
mod sums;
mod table;
#[cfg(test)]
mod tests;
mod words;

use std::time::Duration;

use super::columns::ColumnGraph;
use super::limits::{Limits, within_limits};
use super::progression::Progression;
use super::setting::Setting;
use super::witness::confirm_period;
use crate::model::grid::Grid;
use crate::model::rule::Rule;
use crate::model::topology::Topology;
use crate::runtime::error::{Error, Result};
use crate::runtime::options::Options;
use islands::IslandHunt;

pub use answer::{Family, WidthSet};
pub use table::WidthTable;

/// The time for one period, and for a table, unless there is a timeout.
const TIME_A_PERIOD: Duration = Duration::from_secs(120);
const TIME_A_TABLE: Duration = Duration::from_secs(5);
/// Nothing foretells whether an island will be found, so without a timeout the hunt gets no more than this.
const TIME_A_HUNT: Duration = Duration::from_secs(20);
/// Each method first gets a turn of at most this long, since one is often far quicker than the other.
const FIRST_TURN: Duration = Duration::from_millis(500);
/// Where every period is easy, a table ends here.
const LAST_IN_A_TABLE: u64 = 64;

/// Asks at which numbers of columns, without bound, a grid with so many rows has a cycle of exactly some period.
///
/// ```
/// use conwaykit::Options;
/// use conwaykit::riddle::Widths;
///
/// let seven = Widths::new(3).of_period(7, &Options::new())?;
/// assert_eq!(seven.to_string(), "every multiple of 7");
/// assert_eq!((seven.holds(14), seven.holds(15)), (Some(true), Some(false)));
/// # Ok::<(), conwaykit::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Widths {
    setting: Setting,
    timeout: Option<Duration>,
}

impl Widths {
    /// Asks about a torus under Life.
    pub fn new(rows: usize) -> Self {
        Self { setting: Setting::new(rows), timeout: None }
    }

    /// Asks about a torus or a box.
    pub fn with_topology(self, topology: Topology) -> Self {
        Self { setting: Setting { topology, ..self.setting }, ..self }
    }

    /// Uses another rule.
    pub fn with_rule(self, rule: Rule) -> Self {
        Self { setting: Setting { rule, ..self.setting }, ..self }
    }

    /// Stops after about this long, and not after two minutes for a period or five seconds for a table.
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..self }
    }

    /// Decides every width for one period. Past the time or the memory budget, the answer is that it is unknown.
    pub fn of_period(&self, period: u64, options: &Options) -> Result<WidthSet> {
        self.check()?;
        if period == 0 {
            return Err(Error::invalid("the period must be at least 1"));
        }
        self.decide(period, Limits::new(self.timeout.unwrap_or(TIME_A_PERIOD), options))
    }

    /// Decides the periods from 2 upwards, until one is out of reach.
    pub fn table(&self, options: &Options) -> Result<WidthTable> {
        self.check()?;
        let limits = Limits::new(self.timeout.unwrap_or(TIME_A_TABLE), options);
        let Setting { rows, topology, rule } = self.setting.clone();
        let mut table = WidthTable { rows, topology, rule, periods: Vec::new(), stopped: None };
        for period in 2..=LAST_IN_A_TABLE {
            let widths = self.decide(period, limits.part(Duration::MAX))?;
            if widths.stopped.is_some() {
                return Ok(WidthTable { stopped: widths.stopped, ..table });
            }
            table.periods.push(widths);
        }
        Ok(table)
    }

    fn check(&self) -> Result<()> {
        if !self.setting.is_plain() {
            let topology = self.setting.topology;
            return Err(Error::unsupported(format!(
                "widths are decided only for a box or a torus with no shift, not for this {topology}"
            )));
        }
        self.setting.check()
    }

    fn decide(&self, period: u64, limits: Limits) -> Result<WidthSet> {
        let Setting { rows, topology, rule } = self.setting.clone();
        let mut widths = WidthSet { rows, topology, rule, period, families: Vec::new(), stopped: None };
        match within_limits(self.families(period, limits))? {
            Ok(families) => widths.families = families,
            Err(why) => widths.stopped = Some(why),
        }
        Ok(widths)
    }

    fn families(&self, period: u64, limits: Limits) -> Result<Vec<Family>> {
        let confirmed = |(Progression { first, step }, witness): (Progression, Grid)| {
            confirm_period(&witness, period, limits.options)?;
            Ok(Family { first, step, witness })
        };
        self.by_either_method(period, limits)?.into_iter().map(confirmed).collect()
    }

    fn by_either_method(&self, period: u64, limits: Limits) -> Result<Vec<(Progression, Grid)>> {
        let by_graph = |limits| ColumnGraph::new(&self.setting, period, limits)?.families(limits);
        let mut hunt = IslandHunt::new(&self.setting, period);
        let turn = FIRST_TURN.min(limits.time_left() / 20);
        if let Ok(families) = within_limits(by_graph(limits.part(turn)))? {
            return Ok(families);
        }
        if let Ok(families) = within_limits(hunt.carry_on(limits.part(turn)))? {
            return Ok(families);
        }
        let why = match within_limits(by_graph(limits.part(Duration::MAX)))? {
            Ok(families) => return Ok(families),
            Err(why) => why,
        };
        let hunted = within_limits(hunt.carry_on(limits.part(self.timeout.unwrap_or(TIME_A_HUNT))))?;
        hunted.map_err(|_| match hunt.reach() {
            reach if reach > 0 && !ColumnGraph::takes(self.setting.rows, period) => {
                Error::too_large(format!("{why}, and taking the widths in turn got no further than {reach}"))
            }
            _ => Error::too_large(why),
        })
    }
}
