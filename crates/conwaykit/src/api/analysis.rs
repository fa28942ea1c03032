//! The questions that can be asked of cells.

use std::time::Duration;

use crate::analysis::cycle::stack::{self, Ending};
use crate::analysis::identity::Identity;
use crate::analysis::objects::ash_box;
use crate::analysis::objects::list::{self, Objects};
use crate::analysis::objects::matching::{self, Match, Matching};
use crate::analysis::{cycle, identify, rule_range};
use crate::engine::stack::Stack;
use crate::model::fate::Fate;
use crate::model::rule::RuleRange;
use crate::model::{Grid, Pattern, Rect, Universe};
use crate::runtime::{Options, Result};

impl Grid {
    /// The cycle that the grid falls into, or nothing if the transient and the period together are
    /// more than `limit`. The time is in proportion to their sum, and the memory is three copies.
    ///
    /// ```
    /// use conwaykit::{Grid, Kind, Options};
    ///
    /// let fate = Grid::random(&[30, 30], 42)?.fate(1000, &Options::new())?.unwrap();
    /// assert_eq!((fate.transient, fate.period, fate.kind), (475, 1, Kind::StillLife));
    /// # Ok::<(), conwaykit::Error>(())
    /// ```
    pub fn fate(&self, limit: u64, options: &Options) -> Result<Option<Fate>> {
        cycle::fate_of_grid(self, limit, options)
    }

    /// The fewest generations, up to `limit`, after which the grid is as it is now.
    pub fn period(&self, limit: u64, options: &Options) -> Result<Option<u64>> {
        cycle::period_of_grid(self, limit, options)
    }
}

impl Stack {
    /// The cycle that each grid falls into, exactly as [`Grid::fate`] finds it with this limit.
    pub fn fates(&self, limit: u64, options: &Options) -> Result<Vec<Ending>> {
        stack::fates(self, limit, options)
    }
}

impl Pattern {
    /// The cycle that the pattern falls into, in place or on the move, or nothing if the transient
    /// and the period together are more than `limit`. A pattern that keeps growing has no cycle.
    ///
    /// ```
    /// use conwaykit::{Options, Pattern};
    ///
    /// let glider = Pattern::from_cells([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)])?;
    /// let fate = glider.fate(100, &Options::new())?.unwrap();
    /// assert_eq!((fate.period, fate.displacement, fate.apgcode.unwrap().as_str()), (4, (1, 1), "xq4_153"));
    /// # Ok::<(), conwaykit::Error>(())
    /// ```
    pub fn fate(&self, limit: u64, options: &Options) -> Result<Option<Fate>> {
        cycle::fate(&self.clone().into(), limit, options)
    }

    /// The isotropic rules without B0 under which the pattern runs just as it does under its own, for so many
    /// `generations` or else for ever. In the second case it must come to repeat within [`Universe::default_limit`].
    ///
    /// ```
    /// use conwaykit::{Options, Pattern};
    ///
    /// let glider = Pattern::from_cells([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)])?;
    /// assert_eq!(glider.rule_range(None, &Options::new())?.minimum().to_string(), "B3aijn/S2ae3jnr");
    /// # Ok::<(), conwaykit::Error>(())
    /// ```
    pub fn rule_range(&self, generations: Option<u64>, options: &Options) -> Result<RuleRange> {
        rule_range::rule_range(self, generations, options)
    }

    /// The box round the cells that are in no spaceship, or nothing if there are none.
    pub(crate) fn ash_box(&self, options: &Options) -> Result<Option<Rect>> {
        ash_box::ash_box(self, options)
    }
}

impl Universe {
    /// How far [`Universe::fate`] and [`Universe::identify`] look unless they are told: 10^7 generations on a
    /// grid, and 10^5 where a pattern may grow for ever.
    pub fn default_limit(&self) -> u64 {
        if self.size().is_some() { 10_000_000 } else { 100_000 }
    }

    /// The cycle that the cells fall into: [`Grid::fate`] or [`Pattern::fate`].
    pub fn fate(&self, limit: Option<u64>, options: &Options) -> Result<Option<Fate>> {
        cycle::fate(self, limit.unwrap_or_else(|| self.default_limit()), options)
    }

    /// Says what the cells are and what becomes of them, running them for at most `limit` generations.
    /// The default is [`Universe::default_limit`].
    ///
    /// ```
    /// use conwaykit::{Kind, Options, patterns};
    ///
    /// let identity = patterns::get("r-pentomino").unwrap().universe.identify(None, &Options::new())?;
    /// assert_eq!((identity.kind, identity.lifespan), (Some(Kind::Ash), Some(1103)));
    /// assert_eq!(identity.counts["xq4_153"], 6);
    /// # Ok::<(), conwaykit::Error>(())
    /// ```
    pub fn identify(&self, limit: Option<u64>, options: &Options) -> Result<Identity> {
        self.identify_within(limit, None, options)
    }

    /// As [`Universe::identify`], but after about `timeout` the answer is unknown, with what was seen by then.
    pub fn identify_within(
        &self,
        limit: Option<u64>,
        timeout: Option<Duration>,
        options: &Options,
    ) -> Result<Identity> {
        identify::identify(self, limit.unwrap_or_else(|| self.default_limit()), timeout, options)
    }

    /// Splits the cells into objects, as Catagolue does. An object repeats if it is left alone, and
    /// nothing disturbs it for a period or for four generations; it may be hit later. The cells must
    /// be on the plane, or on a torus or box with two axes.
    ///
    /// ```
    /// use conwaykit::{Options, patterns};
    ///
    /// let mut pi = patterns::get("pi-heptomino").unwrap().universe;
    /// pi.advance(173u32, &Options::new())?;
    /// let found = pi.objects(&Options::new())?;
    /// assert_eq!((found.objects.len(), found.counts["xs4_33"], found.unsettled), (13, 6, 0));
    /// # Ok::<(), conwaykit::Error>(())
    /// ```
    pub fn objects(&self, options: &Options) -> Result<Objects> {
        list::objects(self, options)
    }

    /// Each place, in row order, where the cells of `part` stand with dead cells round them. The
    /// cells must be on the plane, or on a torus or box with two axes.
    ///
    /// ```
    /// use conwaykit::{Matching, Options, Pattern, patterns};
    ///
    /// let block = Pattern::from_cells([(0, 0), (1, 0), (0, 1), (1, 1)])?;
    /// let gun = patterns::get("gosper-gun").unwrap().universe;
    /// let found = gun.matches(&block, &Matching::default(), &Options::new())?;
    /// assert_eq!(found.iter().map(|at| (at.x, at.y)).collect::<Vec<_>>(), [(34, 2), (0, 4)]);
    /// # Ok::<(), conwaykit::Error>(())
    /// ```
    pub fn matches(&self, part: &Pattern, matching: &Matching, options: &Options) -> Result<Vec<Match>> {
        matching::matches(self, part, matching, options)
    }
}
