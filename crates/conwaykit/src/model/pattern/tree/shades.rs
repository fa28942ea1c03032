//! A picture of a tree, drawn without visiting its cells.
//!
//! The walk stops at squares the size of a pixel. Unless the view lies on the tree's lattice, the
//! pixels' borders cut each such square in four, but they cut all of them at the same place, so
//! the four parts are worked out once for each distinct square.

use std::array;

use hashbrown::HashMap;
use num_bigint::BigInt;

use super::measure::quarter_of;
use super::{EMPTY, Id, LEAF_LEVEL, LEAF_SIDE, MAX_LEVEL, Tree, is_aligned, side, within_leaf};
use crate::model::geometry::{View, shade};

struct Painter<'a> {
    tree: &'a Tree,
    scale: u32,
    /// Places are counted in squares of this level: pixels, or cells if a leaf spans several pixels.
    unit: u32,
    /// The width and height in pixels.
    size: [i64; 2],
    /// Where the pixels' borders cut a square of their own size.
    cut: [BigInt; 2],
    parts: HashMap<(Id, u32), [f32; 4]>,
    fractions: Vec<f32>,
}

impl Painter<'_> {
    /// Paints a square that lies at `place` from the view's corner.
    fn paint(&mut self, id: Id, level: u32, place: [i64; 2]) {
        let (span, pixel) = (1 << (level - self.unit), self.scale - self.unit);
        let visible = |axis: usize| place[axis] + span > 0 && place[axis] <= self.size[axis] << pixel;
        if id == EMPTY || !visible(0) || !visible(1) {
            return;
        }
        let [x, y] = place;
        if level == self.unit {
            for (part, fraction) in (0..).zip(self.parts(id, level)) {
                self.add(x - 1 + part % 2, y - 1 + part / 2, fraction);
            }
        } else if level == LEAF_LEVEL {
            self.paint_leaf(id, place);
        } else {
            for (quarter, id) in (0..).zip(self.tree.quarters(id, level)) {
                self.paint(id, level - 1, [x + quarter % 2 * span / 2, y + quarter / 2 * span / 2]);
            }
        }
    }

    fn paint_leaf(&mut self, id: Id, [left, top]: [i64; 2]) {
        let weight = 1.0 / (1 << (2 * self.scale)) as f32;
        for (y, &row) in (top..).zip(self.tree.squares.leaf(id)) {
            let mut rest = u64::from(row);
            while rest != 0 {
                let x = (left + i64::from(rest.trailing_zeros())) >> self.scale;
                let in_pixel = rest & ((1 << (((x + 1) << self.scale) - left)) - 1);
                self.add(x, y >> self.scale, in_pixel.count_ones() as f32 * weight);
                rest ^= in_pixel;
            }
        }
    }

    #[inline]
    fn add(&mut self, x: i64, y: i64, fraction: f32) {
        let [width, height] = self.size;
        if (0..width).contains(&x) && (0..height).contains(&y) {
            self.fractions[(y * width + x) as usize] += fraction;
        }
    }

    /// The live cells north-west, north-east, south-west and south-east of the cut, as fractions of
    /// the whole square.
    fn parts(&mut self, id: Id, level: u32) -> [f32; 4] {
        if id == EMPTY || (level <= self.tree.level && self.cut.iter().all(|cut| is_aligned(cut, level))) {
            return [0.0, 0.0, 0.0, self.tree.squares.density(id)];
        }
        if let Some(&parts) = self.parts.get(&(id, level)) {
            return parts;
        }
        let parts = if level == LEAF_LEVEL {
            self.parts_of_leaf(id)
        } else {
            super::descend(level, || self.parts_of_quad(id, level))
        };
        self.parts.insert((id, level), parts);
        parts
    }

    fn parts_of_leaf(&self, id: Id) -> [f32; 4] {
        let [x, y] = self.cut.each_ref().map(within_leaf);
        let (north, south) = self.tree.squares.leaf(id).split_at(y);
        array::from_fn(|part| {
            let columns = if part % 2 == 0 { !(u32::MAX << x) } else { u32::MAX << x };
            let cells: u32 = [north, south][part / 2].iter().map(|row| (row & columns).count_ones()).sum();
            cells as f32 / (LEAF_SIDE * LEAF_SIDE) as f32
        })
    }

    fn parts_of_quad(&mut self, id: Id, level: u32) -> [f32; 4] {
        let [x, y] = self.cut.each_ref().map(|cut| usize::from(cut.bit((level - 1).into())));
        let mut sums = [0.0; 4];
        for (quarter, id) in self.tree.quarters(id, level).into_iter().enumerate() {
            // A bit is set for each axis along which this quarter lies wholly to one side of the cut.
            let uncut = quarter ^ (x + 2 * y);
            if uncut == 3 && level - 1 <= self.tree.level {
                sums[quarter] += self.tree.squares.density(id);
                continue;
            }
            for (part, fraction) in self.parts(id, level - 1).into_iter().enumerate() {
                sums[quarter & uncut | part & !uncut] += fraction;
            }
        }
        sums.map(quarter_of)
    }
}

impl Tree {
    pub(in crate::model::pattern) fn shades(&self, view: &View) -> Vec<u8> {
        let fractions = vec![0.0; view.width * view.height];
        if fractions.is_empty() {
            return Vec::new();
        }
        let scale = view.scale.min(MAX_LEVEL + u64::BITS);
        let unit = if scale < LEAF_LEVEL { 0 } else { scale };
        let level = (scale + view.width.max(view.height).ilog2() + 1).max(LEAF_LEVEL);
        let offset = self.offset_of(&[view.x.clone(), view.y.clone()]);
        let squares = self.squares_from(level, &offset);
        let offset = offset.map(|offset| offset & (side(level) - 1u32));
        let [x, y] = offset.each_ref().map(|offset| (offset >> unit).iter_u64_digits().next().unwrap_or(0) as i64);
        let size = [view.width as i64, view.height as i64];
        let mut painter = Painter { tree: self, scale, unit, size, cut: offset, parts: HashMap::new(), fractions };
        let span = 1 << (level - unit);
        for (quarter, id) in (0..).zip(squares) {
            painter.paint(id, level, [quarter % 2 * span - x, quarter / 2 * span - y]);
        }
        painter.fractions.into_iter().map(shade).collect()
    }
}
