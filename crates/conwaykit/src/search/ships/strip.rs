//! The strip that holds a ship, and the order in which its rows are chosen.
//!
//! The ship travels up, and also to the left if it is diagonal. A cell is named by its generation `t`, its row `y`
//! and its place `u` across the strip, which is x, or x - y in a diagonal strip. After a period of P generations the
//! ship is k rows further up, so row `y` at generation `t` is the very same as row `y - k` at `t + P`. All the rows of
//! all the phases therefore fall into one sequence, ordered by `P y + k t`.
//!
//! If P and k have a common factor g, each such position has g rows, which are told apart by their *class*.
//!
//! Checkpoints hold rows in this order, with these columns, so neither can change without a new version.

use num_integer::Integer;

use super::kinds::{Speed, Symmetry};

/// A row is kept in a `u32`.
pub(super) const MAX_COLUMNS: usize = 32;

/// Where a cell is kept: the number of a row in the sequence, and a bit of that row.
pub(super) type Place = (i64, usize);

/// A speed, a width, and a symmetry that suits both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Strip {
    pub(super) speed: Speed,
    pub(super) width: usize,
    pub(super) symmetry: Symmetry,
    period: i64,
    shift: i64,
    classes: i64,
    /// The generations and rows from one position in the sequence to the next.
    stride: (i64, i64),
}

impl Strip {
    /// Nothing, if no ship of this speed and symmetry can be just so wide.
    pub(super) fn new(speed: Speed, width: usize, symmetry: Symmetry) -> Option<Self> {
        let (period, shift, is_odd) = (i64::from(speed.period()), i64::from(speed.shift()), width.is_odd());
        let suits = match symmetry {
            Symmetry::C1 => true,
            Symmetry::Mirror => is_odd || !speed.is_diagonal(),
            Symmetry::Gutter => is_odd && width > 1,
            Symmetry::Glide => speed.allows_glide() && (!speed.is_diagonal() || is_odd == shift.is_even()),
        };
        let step = shift.extended_gcd(&period);
        let strip = Self { speed, width, symmetry, period, shift, classes: step.gcd, stride: (0, 0) };
        let generations = step.x.mod_floor(&(period / step.gcd));
        let stride = (generations, (step.gcd - shift * generations) / period);
        (suits && width > 0).then_some(Self { stride, ..strip })
    }

    /// Whether only the cells on one side of the axis are kept.
    pub(super) fn is_halved(&self) -> bool {
        match self.symmetry {
            Symmetry::C1 => false,
            Symmetry::Mirror | Symmetry::Gutter => true,
            Symmetry::Glide => self.speed.is_diagonal(),
        }
    }

    /// The cells of a row that the search chooses. Its cost depends on little else.
    pub(super) fn columns(&self) -> usize {
        match self.symmetry {
            Symmetry::Gutter => self.width / 2,
            _ if self.is_halved() => self.width.div_ceil(2),
            _ => self.width,
        }
    }

    pub(super) fn classes(&self) -> usize {
        self.classes as usize
    }

    /// How much further right the strip lies in each row than in the one above.
    pub(super) fn slant(&self) -> i64 {
        self.speed.is_diagonal().into()
    }

    /// The first and last `u` at which the rule has to be checked. Any others are empty or are reflections.
    pub(super) fn reach(&self) -> (i64, i64) {
        let margin = 1 + self.slant();
        if self.is_halved() {
            (0, self.width.div_ceil(2) as i64 - 1 + margin)
        } else {
            (-margin, self.width as i64 - 1 + margin)
        }
    }

    /// The number in the sequence of row `y` at generation `t`.
    pub(super) fn number(&self, t: i64, y: i64) -> i64 {
        let position = (self.period * y + self.shift * t) / self.classes;
        let class = (t - position * self.stride.0) / (self.period / self.classes);
        position * self.classes + class.mod_floor(&self.classes)
    }

    /// A generation and a row that have this number, which is that of a class.
    pub(super) fn first_of_class(&self, class: usize) -> (i64, i64) {
        (class as i64 * self.period / self.classes, -(class as i64) * self.shift / self.classes)
    }

    /// Where a cell is kept, unless it is always dead. Of cells that the symmetry makes equal, only the first is kept.
    pub(super) fn place(&self, t: i64, y: i64, u: i64) -> Option<Place> {
        let (width, half_period, half_shift) = (self.width as i64, self.period / 2, self.shift / 2);
        let image = match (self.symmetry, self.speed.is_diagonal()) {
            (Symmetry::C1, _) => (t, y, u),
            (Symmetry::Mirror | Symmetry::Gutter, false) => (t, y, width % 2 - 1 - u),
            (Symmetry::Mirror | Symmetry::Gutter, true) => (t, y + u, -u),
            (Symmetry::Glide, false) => (t + half_period, y - half_shift, width - 1 - u),
            (Symmetry::Glide, true) => (t + half_period, y + u - half_shift, -u - self.shift % 2),
        };
        let kept = |(t, y, u): (i64, i64, i64)| {
            let column = usize::try_from(u - i64::from(self.symmetry == Symmetry::Gutter)).ok()?;
            (column < self.columns()).then(|| (self.number(t, y), column))
        };
        [(t, y, u), image].into_iter().filter_map(kept).min()
    }

    /// The live cells of generation `t`, as x and y, if the sequence starts with these rows.
    pub(super) fn cells(&self, rows: &[u32], t: i64) -> Vec<(i64, i64)> {
        let (width, length) = (self.width as i64, rows.len() as i64 / self.period);
        let is_live = |(number, column): Place| {
            usize::try_from(number).ok().and_then(|number| rows.get(number)).is_some_and(|row| row >> column & 1 == 1)
        };
        let around = (-self.shift - 2..length + width + 2).flat_map(|y| (-width..width).map(move |u| (u, y)));
        let live = around.filter(|&(u, y)| self.place(t, y, u).is_some_and(is_live));
        live.map(|(u, y)| (u + y * self.slant(), y)).collect()
    }
}
