//! How far a search has come, as a checkpoint has it.
//!
//! It holds ships, strips that are settled, and the starts of ships from which the search has still to go on. None of that
//! depends on the look-ahead, the order of the search or the machine.

use std::collections::BTreeMap;
use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

use super::kinds::Symmetry;
use super::paths::Paths;
use super::request::Ships;
use super::strip::Strip;
use crate::model::fate::Fate;
use crate::model::{Pattern, Point};
use crate::runtime::{Error, Options, Result};

/// What a ship takes in the report and as text, beside its cells; and the same for each byte of those.
const BYTES_A_SHIP: usize = 1 << 10;
const BYTES_A_BYTE: usize = 3;

/// The width and the symmetry of a strip in which ships are sought.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scope {
    /// The cells across the strip.
    pub width: usize,
    /// The symmetry about its middle.
    pub symmetry: Symmetry,
}

impl Scope {
    pub(super) fn of(strip: Strip) -> Self {
        Self { width: strip.width, symmetry: strip.symmetry }
    }
}

/// A ship that has been run on the engine.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Found {
    /// The ship's own width, and the symmetry under which it was sought.
    pub(super) scope: Scope,
    pub(super) apgcode: Option<String>,
    /// Its phase with the fewest cells.
    pub(super) cells: Vec<Point>,
}

/// The longest start of a ship.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Longest {
    /// The rows of all its phases together.
    pub(super) rows: usize,
    pub(super) cells: Vec<Point>,
}

/// The strip that is being searched, and what is left of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Front {
    pub(super) scope: Scope,
    pub(super) open: Vec<Paths>,
}

/// The terms on which a part of a front is searched elsewhere.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Loan {
    /// It comes back after about so many states, with whatever is then left.
    pub(super) states: u64,
    /// Once it has been run, the paths with which it started.
    pub(super) searched: Vec<Paths>,
}

/// How far a search for ships has come.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    /// By apgcode, so that no ship is there twice.
    pub(super) ships: BTreeMap<String, Found>,
    pub(super) settled: Vec<Scope>,
    pub(super) front: Option<Front>,
    pub(super) longest: Longest,
    pub(super) states: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) loan: Option<Loan>,
}

impl Tally {
    /// Makes the front that of the first strip that is not settled, unless it has something left. It gives that strip, or
    /// nothing if the search is over.
    pub(super) fn advance(&mut self, search: &Ships) -> Option<Strip> {
        if !search.all && !self.ships.is_empty() {
            self.front = None;
            return None;
        }
        if let Some(front) = self.front.take_if(|front| front.open.is_empty()) {
            self.settled.push(front.scope);
        }
        if self.front.is_none() {
            let scope = search.strips().into_iter().map(Scope::of).find(|scope| !self.settled.contains(scope))?;
            self.front = Some(Front { scope, open: vec![Paths::start()] });
        }
        self.front.as_ref().and_then(|front| Strip::new(search.speed, front.scope.width, front.scope.symmetry))
    }

    /// Runs a ship on the engine, and keeps it if it is new.
    pub(super) fn add_ship(&mut self, search: &Ships, strip: Strip, rows: &[u32], options: &Options) -> Result<()> {
        let (speed, period) = (search.speed, search.speed.period());
        let phases: Vec<_> = (0..period).map(|t| strip.cells(rows, t.into())).collect();
        let across = || phases.iter().flatten().map(|(x, y)| x - y * strip.slant());
        let width = across().max().zip(across().min()).map_or(0, |(last, first)| last - first + 1) as usize;
        let cells: Vec<_> = phases
            .iter()
            .min_by_key(|cells| cells.len())
            .into_iter()
            .flatten()
            .map(|&cell| speed.turned(cell))
            .collect();

        let pattern = Pattern::from_cells(cells.iter().copied())?.with_rule(search.rule.clone())?;
        // It is too quick to be worth stopping, and a ship that was dropped here would never be found again.
        let options = Options::new().with_threads(1).with_memory(options.memory().max(1 << 26));
        let fate = pattern.fate(period.into(), &options)?;
        let is_sought = |fate: &Fate| (fate.period, fate.displacement) == (period.into(), speed.displacement());
        let Some(fate) = fate.filter(is_sought) else {
            return Err(Error::invalid(format!("the search came to rows that are no ship of speed {speed}: {rows:?}")));
        };
        let name = fate.apgcode.clone().unwrap_or_else(|| format!("{rows:?}"));
        self.ships.entry(name).or_insert(Found {
            scope: Scope { width, symmetry: strip.symmetry },
            apgcode: fate.apgcode,
            cells,
        });
        Ok(())
    }

    pub(super) fn add_partial(&mut self, strip: Strip, rows: &[u32]) {
        if rows.len() > self.longest.rows {
            let cells = strip.cells(rows, 0).into_iter().map(|cell| strip.speed.turned(cell)).collect();
            self.longest = Longest { rows: rows.len(), cells };
        }
    }

    /// Takes in what another search has found, but not how far it has come.
    pub(super) fn add_findings(&mut self, other: Self) {
        for (name, found) in other.ships {
            let kept = self.ships.entry(name).or_insert_with(|| found.clone());
            if (found.scope.symmetry, &found.cells) < (kept.scope.symmetry, &kept.cells) {
                *kept = found;
            }
        }
        self.longest = std::mem::take(&mut self.longest).max(other.longest);
        self.states = self.states.saturating_add(other.states);
    }

    pub(super) fn bytes(&self) -> u64 {
        let ships = self.ships.values().map(|found| BYTES_A_SHIP + BYTES_A_BYTE * size_of_val(&found.cells[..]));
        ships.sum::<usize>() as u64
    }

    pub(super) fn is_possible(&self, search: &Ships) -> bool {
        let is_near = |cells: &[Point]| cells.iter().all(|(x, y)| x.unsigned_abs().max(y.unsigned_abs()) < 1 << 28);
        let is_of_a_strip = |front: &Front| {
            let strip = search.strips().into_iter().find(|&strip| Scope::of(strip) == front.scope);
            strip.is_some_and(|strip| front.open.iter().all(|paths| paths.is_possible(strip.columns())))
        };
        self.ships.values().all(|found| !found.cells.is_empty() && is_near(&found.cells))
            && is_near(&self.longest.cells)
            && self.front.as_ref().is_none_or(is_of_a_strip)
    }
}

/// Joins the tallies of two finished shards. A strip is settled if it is for both.
impl AddAssign for Tally {
    fn add_assign(&mut self, mut other: Self) {
        if *self == Self::default() {
            self.settled = std::mem::take(&mut other.settled);
        } else if other != Self::default() {
            self.settled.retain(|scope| other.settled.contains(scope));
        }
        self.add_findings(other);
    }
}
