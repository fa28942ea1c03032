//! Streams of ships that pass each other.
//!
//! One stream is easy for HashLife, as its squares come back further on. Two that go opposite ways
//! make new squares all the time. So, as in Adam Goucher's StreamLife, ships that go backwards are kept in
//! a second layer. Where the [lanes](super::lanes) prove that the layers cannot touch, each is advanced
//! alone. Anywhere else they are merged, advanced and separated again. Only that proof bears on the
//! cells: how they are separated is a matter of speed.

use super::bits::{Bits, Leaf, WORDS, interleaved, rows};
use super::finder::Finder;
use super::lanes::{self, AXES, BACKWARDS, FORWARDS, Group, MOST_LEVEL, Traffic};
use super::layers::Layers;
use super::node::UNKNOWN;
use super::shapes::{Shaper, parts};
use super::store::Stop;
use crate::model::grid::bits::set_bits;
use crate::model::pattern::tree::{EMPTY, Id, LEAF_LEVEL, quad_at};

/// Layers that may touch are merged in squares of this level.
pub(super) const MERGED_LEVEL: u32 = 8;
/// One square in so many is sampled.
const SAMPLE_EVERY: usize = 1 << 12;

/// The traffic of a square, unless it is jammed on every axis.
fn traffic(finder: &mut Finder, bits: &Bits, id: Id, level: u32) -> Result<Option<Traffic>, Stop> {
    if level > MOST_LEVEL {
        return Ok(None);
    }
    let node = finder.node(id);
    let mut stored = node.traffic();
    if stored == EMPTY && id != EMPTY {
        stored = match work_out_traffic(finder, bits, id, level)? {
            Some(traffic) => finder.find_leaf(&traffic.0)?,
            None => UNKNOWN,
        };
        node.set_traffic(stored);
    }
    Ok((stored != UNKNOWN).then(|| Traffic(finder.squares.leaf(stored))))
}

fn work_out_traffic(finder: &mut Finder, bits: &Bits, id: Id, level: u32) -> Result<Option<Traffic>, Stop> {
    let (quad, mut groups) = (finder.quad(id), Vec::new());
    if level == LEAF_LEVEL + 1 {
        let whole = Traffic::of(&bits.first_generations(finder, quad), &mut groups);
        return Ok((!whole.is_jammed()).then_some(whole));
    }
    if quad.iter().any(|&quarter| finder.node(quarter).traffic() == UNKNOWN) {
        return Ok(None);
    }
    // The nine overlap, so that each cell is checked well inside one of them.
    let (parts, side, mut whole) = (parts(finder, id), 1 << level, Traffic::default());
    for [x, y] in [[1, 1], [0, 0], [2, 0], [0, 2], [2, 2], [1, 0], [0, 1], [2, 1], [1, 2]] {
        let part = finder.find(quad_at(&parts, x, y))?;
        if part == EMPTY {
            continue;
        }
        let Some(traffic) = traffic(finder, bits, part, level - 1)? else { return Ok(None) };
        let corner = [x, y].map(|quarters| quarters as u32 * side / 4);
        whole.add(&traffic, std::array::from_fn(|axis| lanes::offset(axis, corner, side / 2, side)), &mut groups);
        if whole.is_jammed() {
            return Ok(None);
        }
    }
    Ok(Some(whole))
}

/// Whether the layers cannot touch, and each has only what belongs in it.
pub(super) fn pass_by(shaper: &mut Shaper, bits: &Bits, layers: Layers, level: u32) -> Result<bool, Stop> {
    let Some(first) = traffic(&mut shaper.finder, bits, layers[0], level)? else { return Ok(false) };
    let Some(second) = traffic(&mut shaper.finder, bits, layers[1], level)? else { return Ok(false) };
    Ok((0..AXES).any(|axis| {
        let (Some(first), Some(mut second)) = (first.groups(axis), second.groups(axis)) else { return false };
        first.clone().all(|group| group.ways != BACKWARDS)
            && second.all(|group| group.ways & BACKWARDS != 0 && !first.clone().any(|other| other.touches(group)))
    }))
}

/// The cells of both layers.
pub(super) fn merged(finder: &mut Finder, [first, second]: Layers, level: u32) -> Result<Id, Stop> {
    if first == EMPTY || second == EMPTY {
        return Ok(first | second);
    }
    if level == LEAF_LEVEL {
        let [first, second] = [first, second].map(|id| finder.squares.leaf::<WORDS>(id));
        return finder.find_leaf::<WORDS>(&std::array::from_fn(|word| first[word] | second[word]));
    }
    let (mut quad, others) = (finder.quad(first), finder.quad(second));
    for (quarter, other) in quad.iter_mut().zip(others) {
        *quarter = merged(finder, [*quarter, other], level - 1)?;
    }
    finder.find(quad)
}

/// The future of a square in layers. What goes backwards is put in the second only if all of the square moves.
pub(super) fn separated(shaper: &mut Shaper, bits: &Bits, square: Id, level: u32, future: Id) -> Result<Layers, Stop> {
    if let Some(traffic) = traffic(&mut shaper.finder, bits, square, level)? {
        for axis in 0..AXES {
            let groups: Vec<Group> = traffic.groups(axis).into_iter().flatten().collect();
            if groups.iter().any(|group| group.ways == BACKWARDS) {
                let side = 1 << level;
                let offset = lanes::offset(axis, [side / 4; 2], side / 2, side);
                return Separator { axis, groups }.part(&mut shaper.finder, future, level - 1, offset);
            }
        }
    }
    Ok([future, EMPTY])
}

struct Separator {
    axis: usize,
    groups: Vec<Group>,
}

impl Separator {
    /// `offset` is the lane of the groups at which this square's lanes start.
    fn part(&self, finder: &mut Finder, id: Id, level: u32, offset: u32) -> Result<Layers, Stop> {
        let side = 1 << level;
        let crossing = || self.groups.iter().filter(|group| group.last >= offset && group.first < offset + 2 * side);
        if id == EMPTY || crossing().all(|group| group.ways != BACKWARDS) {
            return Ok([id, EMPTY]);
        }
        if crossing().all(|group| group.ways == BACKWARDS) {
            return Ok([EMPTY, id]);
        }
        if level == LEAF_LEVEL {
            let [first, second] = self.part_leaf(&finder.squares.leaf(id), offset);
            return Ok([finder.find_leaf(&first)?, finder.find_leaf(&second)?]);
        }
        let (mut first, mut second) = (finder.quad(id), [EMPTY; 4]);
        for quarter in 0..4 {
            let corner = [quarter as u32 % 2, quarter as u32 / 2].map(|half| half * side / 2);
            let offset = offset + lanes::offset(self.axis, corner, side / 2, side);
            [first[quarter], second[quarter]] = self.part(finder, first[quarter], level - 1, offset)?;
        }
        Ok([finder.find(first)?, finder.find(second)?])
    }

    fn part_leaf(&self, leaf: &Leaf, offset: u32) -> [Leaf; 2] {
        let (mut first, mut second) = (rows(leaf), [0; 32]);
        for y in 0..32 {
            for x in set_bits(first[y].into()) {
                let lane = offset + lanes::lane(self.axis, [x as u32, y as u32], 32);
                let goes_back = |group: &Group| group.ways == BACKWARDS && (group.first..=group.last).contains(&lane);
                second[y] |= u32::from(self.groups.iter().any(goes_back)) << x;
            }
            first[y] ^= second[y];
        }
        [interleaved(&first), interleaved(&second)]
    }
}

/// How much of plain HashLife's work goes on streams that pass each other.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Samples {
    pub(crate) taken: u32,
    pub(crate) passing: u32,
    /// The squares since the last one that was taken.
    skipped: usize,
}

impl Samples {
    /// The counts so far, which start again.
    pub(super) fn taken_out(&mut self) -> Self {
        std::mem::replace(self, Self { skipped: self.skipped, ..Self::default() })
    }

    /// Looks at one of the squares that are being worked out, now and then.
    #[inline]
    pub(super) fn take(&mut self, shaper: &mut Shaper, bits: &Bits, batch: &[Id], level: u32) -> Result<(), Stop> {
        self.skipped += batch.len();
        if self.skipped < SAMPLE_EVERY {
            return Ok(());
        }
        self.skipped -= SAMPLE_EVERY;
        let traffic = traffic(&mut shaper.finder, bits, batch[self.skipped % batch.len()], level)?;
        let has = |axis, way| {
            traffic.iter().filter_map(|traffic| traffic.groups(axis)).flatten().any(|group| group.ways == way)
        };
        self.taken += 1;
        self.passing += u32::from((0..AXES).any(|axis| has(axis, FORWARDS) && has(axis, BACKWARDS)));
        Ok(())
    }
}
