//! A way to decide every width where the graph of columns is too large.
//!
//! An *island* is an oscillator with room beside it: two neighbouring columns that are dead in every generation, or
//! one by the wall of a box. Unless the rule has B0, any number of dead columns can be added there. So every width from
//! the island's on holds the period, and the few narrower ones can be settled one at a time. This can never prove that
//! there is no width.

use std::time::{Duration, Instant};

use super::one_width::OneWidth;
use super::progression::{Progression, simplest};
use super::request::Widths;
use crate::model::Grid;
use crate::runtime::{Error, Limit, Result};
use crate::search::request::{Goal, Search};
use crate::search::scheduler;

/// The most rows times generations. A search of more is hopeless.
const MOST_CELLS: u64 = 1 << 10;
/// The least time for a search for an island. It may go on for a quarter as long as all this has so far.
const SHORTEST_SEARCH: Duration = Duration::from_millis(100);

pub(super) struct IslandSearch<'a> {
    request: &'a Widths,
    period: u64,
    /// For each width from 0 that is settled, an oscillator if it has one.
    settled: Vec<Option<Grid>>,
    /// The narrowest so far.
    island: Option<Grid>,
}

impl<'a> IslandSearch<'a> {
    pub(super) fn new(request: &'a Widths, period: u64) -> Self {
        Self { request, period, settled: vec![None], island: None }
    }

    /// How many widths are settled.
    pub(super) fn reach(&self) -> usize {
        self.settled.len() - 1
    }

    /// Goes on from where the last call stopped, until the families are known or a limit is reached.
    pub(super) fn carry_on(&mut self, limit: &Limit) -> Result<Vec<(Progression, Grid)>> {
        if self.request.rule.has_b0() || self.period.saturating_mul(self.request.rows as u64) > MOST_CELLS {
            return Err(Error::too_large("no island can be sought"));
        }
        if self.period == 1 {
            self.island = Some(self.request.grid(1, |_, _| false)?);
        }
        let clock = Instant::now();
        loop {
            let columns = self.settled.len();
            if let Some(island) = self.island.take_if(|island| island.size()[1] <= columns) {
                return Ok(self.families(island));
            }
            limit.options().progress().begin(format!("period {}: trying {columns} columns", self.period));
            if self.island.is_none() {
                self.seek_island(columns, &limit.within((clock.elapsed() / 4).max(SHORTEST_SEARCH)))?;
            }
            self.settle(columns, limit)?;
        }
    }

    fn settle(&mut self, columns: usize, limit: &Limit) -> Result<()> {
        limit.check()?;
        if let Some(tile) = self.tile_for(columns) {
            let is_alive = |row, column| tile.get(&[row, column % tile.size()[1]]) == Some(true);
            self.settled.push(Some(self.request.grid(columns, is_alive)?));
            return Ok(());
        }
        let found = OneWidth::new(self.request, columns, Some(self.period), Goal::First).settle(&limit.silent())?;
        let oscillator = found.cycles.into_iter().next().map(|cycle| cycle.grid);
        if let Some(grid) = &oscillator {
            self.keep_if_island(grid, limit)?;
        }
        self.settled.push(oscillator);
        Ok(())
    }

    /// A narrower oscillator, copies of which fill a torus of this width.
    fn tile_for(&self, columns: usize) -> Option<&Grid> {
        self.settled.iter().flatten().find(|tile| self.request.wraps() && columns.is_multiple_of(tile.size()[1]))
    }

    /// Searches the plane for an oscillator of so many columns. On a torus, two dead rows keep it from meeting itself.
    fn seek_island(&mut self, columns: usize, limit: &Limit) -> Result<()> {
        limit.check()?;
        let rows = self.request.rows.saturating_sub(if self.request.wraps() { 2 } else { 0 });
        if rows == 0 {
            return Ok(());
        }
        let search = Search::oscillator(&[rows, columns], self.period).with_rule(self.request.rule.clone());
        let outcome = scheduler::run(&search, &limit.silent())?;
        let Some(found) = outcome.solutions.first() else { return Ok(()) };
        let grid = self.request.grid(columns + 2, |row, column| found.cells.get(&[row, column]) == Some(true))?;
        self.keep_if_island(&grid, limit)
    }

    /// Cuts an oscillator down to an island, if it is one, and keeps that if it is the narrowest.
    fn keep_if_island(&mut self, grid: &Grid, limit: &Limit) -> Result<()> {
        let columns = grid.size()[1];
        let (mut is_used, mut phase) = (vec![false; columns], grid.clone());
        for _ in 0..self.period {
            for (index, cell) in phase.cells().into_iter().enumerate() {
                is_used[index % columns] |= cell == 1;
            }
            phase.advance(1u8, &limit.options().silent())?;
        }

        // A torus can be cut open before any column.
        let (starts, margin) = if self.request.wraps() { (0..columns, 2) } else { (0..1, 1) };
        let width_from = |start: usize| {
            let last_used = (0..columns).rfind(|offset| is_used[(start + offset) % columns])?;
            Some((last_used + 1 + margin, start))
        };
        let most = self.island.as_ref().map_or(columns, |island| columns.min(island.size()[1]));
        if let Some((width, start)) = starts.filter_map(width_from).min().filter(|&(width, _)| width <= most) {
            let is_alive = |row, column| grid.get(&[row, (start + column) % columns]) == Some(true);
            self.island = Some(self.request.grid(width, is_alive)?);
        }
        Ok(())
    }

    /// The families, once every width that is narrower than the island is settled.
    fn families(&self, island: Grid) -> Vec<(Progression, Grid)> {
        let first = island.size()[1];
        let held: Vec<bool> = self.settled[..first].iter().map(Option::is_some).collect();
        let witness = |width: usize| self.settled.get(width).and_then(Option::as_ref).unwrap_or(&island).clone();
        let families = simplest(&held, vec![Progression { first, step: 1 }]);
        families.into_iter().map(|family| (family, witness(family.first))).collect()
    }
}
