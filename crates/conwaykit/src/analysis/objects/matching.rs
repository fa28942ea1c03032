//! Finding the places where a part stands in a pattern.

use std::collections::BTreeSet;

use super::cells::{self, Cell};
use super::split::Splitter;
use super::stepper::Time;
use super::unrolled::{Border, unroll};
use crate::model::geometry::Orientation::{self, *};
use crate::model::{Area, Pattern, Rule, Universe};
use crate::runtime::{Error, Limit, Options, Result};

const MAX_HALO: u32 = 1000;
/// The longest period of a part whose phases are tried.
const LONGEST_PERIOD: Time = 1 << 12;
/// The order in which orientations are tried: turns before mirror images.
const TRIED: [Orientation; 8] =
    [Identity, Rotate90, Rotate180, Rotate270, FlipLeftRight, FlipTopBottom, FlipDiagonal, FlipAntidiagonal];

/// How a part may differ from its match. By default it may not, and needs one dead cell all round it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Matching {
    /// Whether the part may be turned or mirrored, in any of the square's eight ways.
    pub orientations: bool,
    /// Whether the part may be in any phase. It must then repeat under the pattern's rule.
    pub phases: bool,
    /// No other live cell may be within this many cells, at most 1,000, of one of the part's.
    pub halo: u32,
}

impl Default for Matching {
    fn default() -> Self {
        Self { orientations: false, phases: false, halo: 1 }
    }
}

/// A place where a part stands. If several orientations and phases look alike, it has the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Match {
    /// The leftmost column of the cells that match.
    pub x: i64,
    /// Their top row.
    pub y: i64,
    /// `identity`; `rotate-90`, `rotate-180` or `rotate-270`, clockwise; or `flip-left-right`,
    /// `flip-top-bottom`, `flip-diagonal` or `flip-antidiagonal`.
    pub orientation: &'static str,
    /// How many generations the part was advanced.
    pub phase: u64,
}

/// As [`Universe::matches`].
pub(crate) fn matches(
    universe: &Universe,
    part: &Pattern,
    matching: &Matching,
    options: &Options,
) -> Result<Vec<Match>> {
    let (universe, part) = (universe.without_marks(options)?, Universe::from(part.clone()));
    let (rule, part) = (universe.rule(), part.without_marks(options)?.to_pattern()?);
    rule.base_for("matching")?;
    part.rule().base_for("matching")?;
    part.check_states_under(rule)?;
    if matching.halo > MAX_HALO {
        return Err(Error::invalid(format!("a halo is at most {MAX_HALO} cells, not {}", matching.halo)));
    }
    let Some(bounds) = part.bounding_box() else { return Err(Error::invalid("the part has no live cells")) };
    options.progress().begin("matching");
    let shape = cells::of_pattern(&part.shift(-bounds.x, -bounds.y), options)?;
    let phases = if matching.phases { phases_of(&shape, rule, options)? } else { vec![shape] };
    let mut images = images_of(&phases, matching.orientations);
    let mut halo = i64::from(matching.halo);
    if let Some(&[rows, columns]) = universe.size() {
        // A part larger than a grid cannot stand on it, and a halo larger than it reaches no further.
        let grid = Area::of_size([rows, columns]);
        images.retain(|image| image.0.iter().all(|cell| grid.has(cell.pair())));
        halo = halo.min(grid.width.max(grid.height));
    }
    let reach = images.iter().flat_map(|image| &image.0).map(|cell| cell.x.max(cell.y)).max().unwrap_or(0);
    let (cells, border) = unroll(&universe, reach + halo, options)?;
    let mut matches = Vec::new();
    for (image, orientation, phase) in &images {
        let zone = zone_of(image, halo, &border);
        for corner in places_of(image, &cells, options)? {
            options.progress().check()?;
            let is_copy = matches!(border, Border::Seam(area) if !area.has(corner.pair()));
            if !is_copy && count_within(&zone, corner, &cells) == image.len() {
                matches.push(Match { x: corner.x, y: corner.y, orientation, phase: *phase });
            }
        }
    }
    matches.sort_by_key(|found| (found.y, found.x));
    Ok(matches)
}

fn phases_of(shape: &[Cell], rule: &Rule, options: &Options) -> Result<Vec<Vec<Cell>>> {
    let mut limit = Limit::new(options);
    match Splitter::for_rule(rule, "matching")?.orbit(shape, 0, LONGEST_PERIOD, &mut limit)? {
        Some(orbit) => Ok(orbit.cycle.phases.clone()),
        None => Err(Error::invalid(format!(
            "the part has no phases, since it does not repeat within {LONGEST_PERIOD} generations under {rule}"
        ))),
    }
}

/// The distinct shapes to look for, each with its top left corner at (0, 0), its orientation and its phase.
fn images_of(phases: &[Vec<Cell>], turns: bool) -> Vec<(Vec<Cell>, &'static str, u64)> {
    let (mut images, mut seen) = (Vec::new(), BTreeSet::new());
    for &way in &TRIED[..if turns { 8 } else { 1 }] {
        for (phase, shape) in (0..).zip(phases) {
            let turned = cells::sorted(shape.iter().map(|cell| cell.oriented(way)));
            let Area { left, top, .. } = cells::bounds(&turned);
            let image = cells::shifted(&turned, Cell::new((-left, -top)));
            if seen.insert(image.clone()) {
                images.push((image, way.into(), phase));
            }
        }
    }
    images
}

/// The shifts that put every cell of the image on one in the same state. Each cell of the image sifts them in turn.
fn places_of(image: &[Cell], cells: &[Cell], options: &Options) -> Result<Vec<Cell>> {
    let alike = cells.iter().filter(|cell| cell.age == image[0].age);
    let mut places: Vec<Cell> = alike.map(|cell| cell.place() - image[0]).collect();
    for &offset in &image[1..] {
        options.progress().check()?;
        let mut rest = cells;
        places.retain(|&place| {
            rest = from_cell(rest, offset + place);
            rest.first() == Some(&(offset + place))
        });
    }
    Ok(places)
}

/// The cells from `wanted` on. The search is quick if few come before it.
fn from_cell(cells: &[Cell], wanted: Cell) -> &[Cell] {
    let mut bound = 1;
    while bound < cells.len() && cells[bound] < wanted {
        bound *= 2;
    }
    &cells[cells[..bound.min(cells.len())].partition_point(|&cell| cell < wanted)..]
}

/// The cells within `halo` of the image, as stretches of rows that do not overlap: each its first cell and last column.
/// On a torus each cell is in it only once, so that the part is not taken for a neighbour of itself.
fn zone_of(image: &[Cell], halo: i64, border: &Border) -> Vec<(Cell, i64)> {
    let mut stretches = Vec::new();
    for cell in image {
        for y in cell.y - halo..=cell.y + halo {
            let (first, last) = (Cell::new((cell.x - halo, y)), cell.x + halo);
            match border {
                Border::Seam(torus) => {
                    stretches.extend(wrapped(first, last, Area { left: -halo, top: -halo, ..*torus }))
                }
                _ => stretches.push((first, last)),
            }
        }
    }
    stretches.sort_unstable();
    let mut zone: Vec<(Cell, i64)> = Vec::new();
    for (start, end) in stretches {
        match zone.last_mut() {
            Some((first, last)) if first.y == start.y && start.x <= *last + 1 => *last = end.max(*last),
            _ => zone.push((start, end)),
        }
    }
    zone
}

/// The one or two stretches of a torus that a stretch of the plane covers.
fn wrapped(first: Cell, last: i64, torus: Area) -> impl Iterator<Item = (Cell, i64)> {
    let (start, end) = (Cell::new(torus.wrapped(first.pair())), torus.xs().end - 1);
    let reach = start.x + last - first.x;
    let beyond_the_seam = (Cell { x: torus.left, ..start }, end.min(reach - torus.width));
    std::iter::once((start, end.min(reach))).chain((reach > end).then_some(beyond_the_seam))
}

fn count_within(zone: &[(Cell, i64)], corner: Cell, cells: &[Cell]) -> usize {
    let (mut rest, mut count) = (cells, 0);
    for &(first, last) in zone {
        let stretch = from_cell(rest, corner + first);
        rest = from_cell(stretch, corner + Cell::new((last + 1, first.y)));
        count += stretch.len() - rest.len();
    }
    count
}
