//! Squares in two layers, which are stored apart so that each repeats where their union would not.
//!
//! The second layer has the [streams](super::streams) that go one way, or else the walls of a strip.
//! A pair of layers is a node too, so that it has futures, which are pairs in their turn.

use super::finder::Finder;
use super::node::UNKNOWN;
use super::shapes::Shaper;
use super::store::Stop;
use crate::model::pattern::tree::{EMPTY, Id, Quad};

pub(super) type Layers = [Id; 2];

/// What the second layer holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Layering {
    Streams,
    Walls,
}

/// No square has an unknown quarter, so no square is taken for a pair.
#[inline(always)]
fn quad_of([first, second]: Layers) -> Quad {
    let mark = if first | second == EMPTY { EMPTY } else { UNKNOWN };
    [first, second, mark, mark]
}

pub(super) fn pair(finder: &mut Finder, layers: Layers) -> Result<Id, Stop> {
    finder.find(quad_of(layers))
}

#[inline(always)]
pub(super) fn layers_of(finder: &Finder, pair: Id) -> Layers {
    let [first, second, ..] = finder.quad(pair);
    [first, second]
}

/// Does `work` on the squares, or if they are pairs, on each layer, whose results it pairs.
#[inline(always)]
pub(super) fn on_layers(
    shaper: &mut Shaper,
    is_layered: bool,
    ids: &[Id],
    results: &mut Vec<Id>,
    work: impl Fn(&mut Shaper, &[Id], &mut Vec<Id>) -> Result<(), Stop>,
) -> Result<(), Stop> {
    if !is_layered {
        return work(shaper, ids, results);
    }
    let (mut both, mut worked) = (vec![EMPTY; 2 * ids.len()], Vec::new());
    for (index, &pair) in ids.iter().enumerate() {
        [both[index], both[ids.len() + index]] = layers_of(&shaper.finder, pair);
    }
    work(shaper, &both, &mut worked)?;
    let (first, second) = worked.split_at(worked.len() / 2);
    let quads: Vec<Quad> = first.iter().zip(second).map(|(&first, &second)| quad_of([first, second])).collect();
    shaper.finder.find_all(&quads, results)
}
