//! Recognising a replicator that has escaped.
//!
//! Replicators in a line add up modulo 2, so any stretch of the line, run alone for long enough, turns into two copies of
//! itself. A line has escaped when that holds for all that lies in its lane, from its front to far behind. What goes on at
//! its other end does not matter, and is often chaos that never ends.

use super::{Counts, standing};
use crate::analysis::cycle::repeat::evolved;
use crate::analysis::objects::cells::{self, Cell};
use crate::analysis::objects::orbit::Orbit;
use crate::analysis::objects::split::Splitter;
use crate::analysis::objects::stepper::{ListStepper, Time};
use crate::analysis::proof::sampler::Sampler;
use crate::model::Area;
use crate::runtime::{Options, Result};

/// The looks come at least the first number of generations apart, and the second number of them while the age doubles.
const LOOKS: (u64, u64) = (128, 8);
/// In a larger pattern a replicator is not the main thing, and looking for one would take as long as the run.
const MOST_CELLS: u64 = 1 << 12;
/// Cells in squares of this side that touch are one piece of a line.
const SQUARE: i64 = 4;
/// How long the stretch must be. A ship or a puffer that is made of replicators is seldom as long as this.
const LEAD: i64 = 128;
/// The most cells of a piece that is run alone, and the most generations.
const LARGEST: usize = 1 << 7;
const LONGEST: Time = 1 << 7;
/// The stretch is run for at least so many times as long as its front takes to double.
const FEWEST_ROUNDS: u64 = 4;
/// What lies this near to the line may be in its way, and what stands nearer than the second number will not last.
const BERTHS: (i64, i64) = (16, 4);

/// What a small piece does alone.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Alone {
    Flies,
    /// After so many generations it is two copies, so far away.
    Doubles(Time, [Cell; 2]),
    Other,
}

/// The first generation from this one on in which to look.
pub(super) fn next_look(generation: u64) -> u64 {
    generation.next_multiple_of(LOOKS.0.max(generation.next_power_of_two() / 2 / LOOKS.1))
}

/// If the front of a line of replicators has escaped from the area `within`, the objects that stand clear of the line.
pub(super) fn look(
    sampler: &Sampler,
    within: Area,
    splitter: &mut Splitter,
    options: &Options,
) -> Result<Option<Counts>> {
    if sampler.population()? > MOST_CELLS.into() {
        return Ok(None);
    }
    let (pattern, time) = (sampler.pattern()?, sampler.time());
    let cells = cells::of_pattern(&pattern, options)?;
    let pieces = standing::clusters(&cells, SQUARE);
    for front in pieces.iter().filter(|piece| gap(cells::bounds(piece), within) >= 0) {
        let Alone::Doubles(period, ways) = run_alone(front, time, &splitter.stepper) else { continue };
        for way in ways.into_iter().filter(|&way| way != Cell::ZERO) {
            let lane = Lane { front, way };
            let Some(stretch) = lane.stretch(&pieces, time, &splitter.stepper) else { continue };
            let (bounds, apart) = (cells::bounds(&stretch), ways[1] - ways[0]);
            let rounds = (bounds.width.max(bounds.height) + 2 * SQUARE) / apart.x.abs().max(apart.y.abs()) + 1;
            let rounds = (rounds as u64).next_power_of_two().max(FEWEST_ROUNDS);
            let start = cells::to_pattern(&stretch, pattern.rule())?.with_generation(time as u64);
            let later = cells::of_pattern(&evolved(&start, rounds * period as u64, options)?, options)?;
            if copies(&stretch, &later) == Some(ways.map(|way| way * rounds as i64)) {
                return lane.objects_beside(&cells, time, splitter, options).map(Some);
            }
        }
    }
    Ok(None)
}

/// The path of a piece that doubles, and the way that one of its copies goes.
struct Lane<'a> {
    front: &'a [Cell],
    way: Cell,
}

impl Lane<'_> {
    /// Whether a cell is within so many cells of the path, or of the same line behind.
    fn within(&self, berth: i64) -> impl Fn(&Cell) -> bool + use<> {
        let way = self.way;
        let across = move |cell: &Cell| cell.x * way.y - cell.y * way.x;
        let (front, berth) = (self.front.iter().map(across), berth * (way.x.abs() + way.y.abs()));
        let lane = front.clone().min().unwrap_or(0) - berth..=front.max().unwrap_or(0) + berth;
        move |cell| lane.contains(&across(cell))
    }

    /// The pieces in the lane from the front back, unless something other than a ship is ahead or they run on too far.
    fn stretch(&self, pieces: &[Vec<Cell>], time: Time, stepper: &ListStepper) -> Option<Vec<Cell>> {
        let (is_near, front) = (self.within(BERTHS.0), cells::bounds(self.front));
        let along = |cell: Cell| cell.x * self.way.x + cell.y * self.way.y;
        let mut stretch = Vec::new();
        for piece in pieces.iter().filter(|piece| piece.iter().any(&is_near)) {
            if along(piece[0]) > along(self.front[0]) {
                (run_alone(piece, time, stepper) == Alone::Flies).then_some(())?;
            } else if gap(cells::bounds(piece), front) < LEAD {
                stretch.extend_from_slice(piece);
            }
        }
        let bounds = cells::bounds(&stretch);
        (bounds.width.max(bounds.height) < 2 * LEAD).then(|| cells::sorted(stretch))
    }

    fn objects_beside(&self, cells: &[Cell], time: Time, splitter: &mut Splitter, options: &Options) -> Result<Counts> {
        let is_on_line = self.within(BERTHS.1);
        let mut clusters = standing::clusters(cells, standing::SQUARE);
        clusters.retain(|cluster| cluster.len() < self.front.len() || !cluster.iter().all(&is_on_line));
        let mut objects = standing::objects(&clusters, time, splitter, options)?;
        objects
            .retain(|object: &Orbit| object.displacement() != (0, 0) || !object.cells_at(time).iter().any(&is_on_line));
        Ok(splitter.count(&objects))
    }
}

/// The empty rows or columns between two areas, whichever are more. It is negative if they overlap.
fn gap(one: Area, other: Area) -> i64 {
    let between =
        |start: i64, length: i64, other: i64, its_length: i64| (other - start - length).max(start - other - its_length);
    between(one.left, one.width, other.left, other.width).max(between(one.top, one.height, other.top, other.height))
}

fn run_alone(cluster: &[Cell], time: Time, stepper: &ListStepper) -> Alone {
    let mut later = cluster.to_vec();
    for elapsed in (0..LONGEST).take_while(|_| cluster.len() <= LARGEST) {
        later = stepper.step(&later, time + elapsed);
        if later.is_empty() || later.len() > 8 * LARGEST {
            break;
        }
        if (elapsed + 1) % stepper.background_period != 0 {
            continue;
        }
        if let Some(moved) = cells::displacement(cluster, &later) {
            return if moved == Cell::ZERO { Alone::Other } else { Alone::Flies };
        }
        if let Some(ways) = copies(cluster, &later) {
            return Alone::Doubles(elapsed + 1, ways);
        }
    }
    Alone::Other
}

/// How far away the two copies of `cluster` lie, if that is what `later` is.
fn copies(cluster: &[Cell], later: &[Cell]) -> Option<[Cell; 2]> {
    if later.len() != 2 * cluster.len() {
        return None;
    }
    let ways = [later[0].place() - cluster[0], later[later.len() - 1].place() - cluster[cluster.len() - 1]];
    (cells::sorted(ways.iter().flat_map(|&way| cells::shifted(cluster, way))) == later).then_some(ways)
}
