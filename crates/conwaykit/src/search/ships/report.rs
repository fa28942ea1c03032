//! What a search for ships has come to.

use serde::Serialize;

use super::kinds::{Speed, Symmetry};
use super::request::Ships;
use super::tally::{Found, Scope};
use crate::jobs::ledger::{Part, Shard};
use crate::model::{Grid, Pattern, Point, Rule};
use crate::runtime::{Options, Result, json};
use crate::search::Verdict;

/// A spaceship that has been found, and run on the engine.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Ship {
    /// Its live cells, in the phase that has the fewest.
    pub population: u64,
    /// That phase, cropped.
    pub cells: Grid,
    /// The width of the narrowest strip that holds every phase.
    pub width: usize,
    /// The symmetry under which it was found.
    pub symmetry: Symmetry,
    /// Catagolue's name for it, unless it is too long to have one.
    pub apgcode: Option<String>,
    /// The same cells on the plane, ready to run.
    #[serde(skip)]
    pub pattern: Pattern,
}

/// What a search for [`Ships`] has come to. It serialises as the JSON that `conwaykit find spaceship --json` prints.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// Whether there is such a ship. A shard speaks only of its own share.
    pub result: Verdict,
    /// The first ship's cells.
    pub cells: Option<Grid>,
    /// Its live cells.
    pub population: Option<u64>,
    /// Its apgcode.
    pub apgcode: Option<String>,
    /// Its width; or with no ship, the width that the search came to.
    pub width: Option<usize>,
    /// Its symmetry; or with no ship, the symmetry that the search came to.
    pub symmetry: Option<Symmetry>,
    /// The speed that was asked for.
    #[serde(serialize_with = "json::text")]
    pub speed: Speed,
    /// Its period.
    pub period: u32,
    /// How far right and down a ship moves in that time.
    #[serde(serialize_with = "json::step")]
    pub displacement: (i64, i64),
    /// The rule.
    #[serde(serialize_with = "json::text")]
    pub rule: Rule,
    /// The share of the search that this is, unless it is the whole.
    pub shard: Option<Shard>,
    /// Whether the search came to its end.
    pub complete: bool,
    /// The ships, fewest cells first.
    pub solutions: Vec<Ship>,
    /// The strips that have been searched to their end.
    pub settled: Vec<Scope>,
    /// The length of the longest partial ship, in rows.
    pub depth: usize,
    /// With no ship, the longest partial one, cropped: a front that works, with no back.
    pub partial: Option<Grid>,
    /// How many partial ships were tried.
    pub states: u64,
    /// All this in a line of words.
    pub message: String,
}

impl Report {
    pub(super) fn new(part: &Part<Ships>) -> Result<Self> {
        let (search, tally, complete) = (&part.job, &part.tally, part.tasks_left() == 0);
        let ship = |Found { scope, apgcode, cells }: &Found| {
            let (pattern, cells) = cropped(cells, &search.rule)?;
            let Scope { width, symmetry } = *scope;
            Ok(Ship { population: cells.population(), cells, width, symmetry, apgcode: apgcode.clone(), pattern })
        };
        let mut solutions = tally.ships.values().map(ship).collect::<Result<Vec<_>>>()?;
        solutions.sort_by_key(|ship| (ship.population, ship.width));
        if !search.all {
            solutions.truncate(1);
        }
        let first = solutions.first();
        let reached = tally.front.as_ref().map(|front| front.scope).or(tally.settled.last().copied());
        let (width, symmetry) = match first {
            Some(ship) => (Some(ship.width), Some(ship.symmetry)),
            None if complete => (search.most_width, search.symmetry),
            None => reached.map(|scope| (scope.width, scope.symmetry)).unzip(),
        };
        let has_partial = first.is_none() && !tally.longest.cells.is_empty();
        let report = Self {
            result: Verdict::new(first.is_some(), complete),
            cells: first.map(|ship| ship.cells.clone()),
            population: first.map(|ship| ship.population),
            apgcode: first.and_then(|ship| ship.apgcode.clone()),
            width,
            symmetry,
            speed: search.speed,
            period: search.speed.period(),
            displacement: search.speed.displacement(),
            rule: search.rule.clone(),
            shard: part.shard(),
            complete,
            settled: tally.settled.clone(),
            depth: tally.longest.rows.div_ceil(search.speed.period() as usize),
            partial: has_partial.then(|| cropped(&tally.longest.cells, &search.rule)).transpose()?.map(|both| both.1),
            states: tally.states,
            message: String::new(),
            solutions,
        };
        Ok(Self { message: report.in_words(search), ..report })
    }

    fn in_words(&self, search: &Ships) -> String {
        let Self { speed, rule, depth, .. } = self;
        let shard = self.shard.map(|shard| format!(" in shard {shard}")).unwrap_or_default();
        let place = self
            .width
            .zip(self.symmetry)
            .map(|(width, symmetry)| format!(" at width {width} with symmetry {symmetry}"));
        let (place, count) = (place.unwrap_or_default(), self.solutions.len());
        let ships = if count == 1 { "ship" } else { "ships" };
        match (self.result, search.most_width) {
            (Verdict::Found, _) if !search.all => format!("found a ship of speed {speed}{place}"),
            (Verdict::Found, _) if self.complete => format!("found {count} {ships} of speed {speed}{shard}"),
            (Verdict::Found, _) => format!("found {count} {ships} of speed {speed}{shard} before the search stopped"),
            (Verdict::Unknown, _) => format!("unknown: the search stopped{place}, at a depth of {depth} rows"),
            _ if !speed.is_within_reach(search.table()) => {
                format!("none at any width: nothing keeps up {speed} under {rule}")
            }
            _ if search.symmetry == Some(Symmetry::Glide) && !speed.allows_glide() => {
                let doubled = format!("{}c/{}", 2 * speed.shift(), 2 * speed.period());
                let even = if speed.is_diagonal() { "period" } else { "period and an even shift" };
                format!("none at any width: glide symmetry needs an even {even}, as {doubled} has")
            }
            (_, Some(most)) if most == search.least_width => format!("none at width {most}, of any length{shard}"),
            (_, Some(most)) => format!("none at widths {} to {most}, of any length{shard}", search.least_width),
            (_, None) => format!("none at any width that can be searched, of any length{shard}"),
        }
    }
}

/// Some cells on the plane, round the origin, and in their bounding box.
fn cropped(cells: &[Point], rule: &Rule) -> Result<(Pattern, Grid)> {
    let pattern = Pattern::from_cells(cells.iter().copied())?.with_rule(rule.clone())?;
    let bounds = pattern.bounding_box().expect("there are cells");
    let grid = pattern.to_grid(&bounds, &Options::new())?;
    Ok((Pattern::from_grid(&grid)?, grid))
}
