//! What the [links](super::links) do in one strip, worked out once.
//!
//! A *state* is the last few rows of the sequence, packed with the newest in the lowest bits. It has every cell that
//! any later row depends on. A plan names a cell of the state by its bit.

use super::strip::{Place, Strip};
use crate::model::rule::Table;

/// One more than the number of a bit of the state, or 0 for a cell that is always dead.
pub(super) type Cell = u16;

/// Three cells side by side, from left to right.
pub(super) type Triple = [Cell; 3];

/// The rule, as the next state of a cell for each three cells above it.
pub(super) struct Functions {
    /// The truth tables that occur. A triple counts as a number whose lowest bit is its left cell.
    pub(super) tables: Vec<u8>,
    /// Which of them holds for each triple in the middle, and each triple below.
    pub(super) which: [[u8; 8]; 8],
}

impl Functions {
    /// The rule is isotropic, so it does not matter which way round the table has its cells.
    fn new(rule: &Table) -> Self {
        let (mut tables, mut which) = (Vec::new(), [[0; 8]; 8]);
        for (middle, which) in which.iter_mut().enumerate() {
            for (below, which) in which.iter_mut().enumerate() {
                let table = (0..8).map(|above| u8::from(rule.get(above << 6 | middle << 3 | below)) << above).sum();
                *which = index_in(&mut tables, table) as u8;
            }
        }
        Self { tables, which }
    }
}

/// Adds the item if it is not there yet.
fn index_in<T: PartialEq>(list: &mut Vec<T>, item: T) -> usize {
    list.iter().position(|known| *known == item).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}

/// What is known at once about three adjacent cells of a row that is still to be chosen.
pub(super) struct Window {
    /// A bit for each triple that the edges and the symmetry allow.
    pub(super) allowed: u8,
    /// Those of the three that are in the state after all, each with its place among them.
    pub(super) known: Vec<(usize, Cell)>,
    pub(super) check: Option<Check>,
}

/// The rule at a cell of the state, whose only unknown neighbours are the three of a [`Window`] below it.
pub(super) struct Check {
    pub(super) above: Triple,
    pub(super) middle: Triple,
    /// The cell's next state. At the speed of light, that is the middle of the window itself.
    pub(super) next: Option<Cell>,
}

/// Which row a [`Link`] narrows down.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Narrowed {
    Middle,
    Next,
}

pub(super) enum Middle {
    Known(Vec<Triple>),
    Open(usize),
}

/// The rule along a whole row, where the row above is known. Rows that are not known are numbered as in [`Plan::rows`].
pub(super) struct Link {
    pub(super) above: Vec<Triple>,
    pub(super) middle: Middle,
    pub(super) below: usize,
    /// The middle row a generation later.
    pub(super) next: usize,
    pub(super) narrowed: Narrowed,
    /// For each column, one more than the greatest value that the edges of the strip leave it.
    pub(super) values: Vec<usize>,
}

/// The links, in the order in which they are used. Each has the generations and rows from the new row to its middle one, and
/// a number n if it pays only for ships that are slower than c/n.
///
/// Two chains lead to the new row. It must be able to make the rows that follow it in time, and it must be made by a row
/// below, which must be made in turn. A link adds about a seventh to the time, and longer chains prune less than that.
const LINKS: [(i64, i64, Narrowed, u32); 6] = [
    (1, 0, Narrowed::Middle, 3),
    (0, 0, Narrowed::Middle, 0),
    (-4, 1, Narrowed::Next, 6),
    (-3, 1, Narrowed::Next, 0),
    (-2, 1, Narrowed::Next, 0),
    (-1, 0, Narrowed::Next, 0),
];

/// How to choose a row of one class.
pub(super) struct Plan {
    /// The windows of the new row, and then those of each other row that a link needs.
    pub(super) rows: Vec<Vec<Window>>,
    /// How far each of those rows is beyond the new one in the sequence.
    pub(super) offsets: Vec<i64>,
    pub(super) links: Vec<Link>,
    /// The bit of the new row, if any, for each cell from the left of its first window to its own last.
    pub(super) bits: Vec<u32>,
}

/// All that a search needs to know of a strip and a rule.
pub(super) struct Plans {
    pub(super) strip: Strip,
    pub(super) functions: Functions,
    pub(super) by_class: Vec<Plan>,
    /// The rows in a state.
    pub(super) length: usize,
    /// For each shorter period that a ship of this speed might have, cells that would then be equal. They are those of the
    /// last rows before one of class 0.
    pub(super) subperiods: Vec<Vec<[Cell; 2]>>,
}

impl Plans {
    pub(super) fn new(strip: Strip, rule: &Table) -> Self {
        let mut planner = Planner { strip, new: 0, oldest: 0 };
        let subperiods = planner.subperiods();
        let by_class = (0..strip.classes()).map(|class| planner.plan(class)).collect();
        Self { strip, functions: Functions::new(rule), by_class, length: planner.oldest.max(1), subperiods }
    }

    /// The `u64`s in a state.
    pub(super) fn words(&self) -> usize {
        (self.length * self.strip.columns()).div_ceil(64)
    }
}

struct Planner {
    strip: Strip,
    /// The number of the new row.
    new: i64,
    /// How many rows back any cell has been named.
    oldest: usize,
}

impl Planner {
    fn plan(&mut self, class: usize) -> Plan {
        let (strip, (t, y)) = (self.strip, self.strip.first_of_class(class));
        self.new = class as i64;
        let (mut numbers, mut rows, mut links) = (vec![self.new], vec![self.windows(t, y)], Vec::new());
        for (generations, down, narrowed, slowness) in LINKS {
            let (t, y) = (t + generations, y + down);
            let is_known = narrowed == Narrowed::Next && strip.number(t + 1, y) < self.new;
            if is_known || strip.speed.period() <= slowness * strip.speed.shift() {
                continue;
            }
            let Some(above) = self.row(t, y - 1, strip.slant()) else { continue };
            let known = if narrowed == Narrowed::Next { self.row(t, y, 0) } else { None };
            let mut open = |t, y| {
                let index = index_in(&mut numbers, strip.number(t, y));
                if index == rows.len() {
                    rows.push(self.windows(t, y));
                }
                index
            };
            let middle = known.map_or_else(|| Middle::Open(open(t, y)), Middle::Known);
            let values = |u: i64| {
                let [upper, lower] = [(y, u), (y + 1, u - strip.slant())].map(|(y, u)| strip.place(t, y, u).is_some());
                1 + usize::from(lower) * 2 + usize::from(upper && matches!(middle, Middle::Open(_)))
            };
            let values = (strip.reach().0 - 1..=strip.reach().1 + 1).map(values).collect();
            links.push(Link { above, middle, below: open(t, y + 1), next: open(t + 1, y), narrowed, values });
        }
        let (first, last) = strip.reach();
        let bit = |u| strip.place(t, y, u).filter(|place| place.0 == self.new).map_or(0, |(_, column)| 1 << column);
        let mut bits: Vec<u32> = (first - strip.slant() - 1..=last).map(bit).collect();
        bits.truncate(bits.iter().rposition(|&bit| bit != 0).map_or(0, |last| last + 1).max(3));
        Plan { rows, offsets: numbers.iter().map(|number| number - self.new).collect(), links, bits }
    }

    /// The cell, if it is known before the new row is.
    fn cell(&mut self, place: Option<Place>) -> Option<Cell> {
        let Some((number, column)) = place else { return Some(0) };
        let back = usize::try_from(self.new - 1 - number).ok()?;
        self.oldest = self.oldest.max(back + 1);
        Some((1 + back * self.strip.columns() + column) as Cell)
    }

    fn triple(&mut self, t: i64, y: i64, u: i64) -> Option<Triple> {
        let [left, middle, right] = [u - 1, u, u + 1].map(|u| self.cell(self.strip.place(t, y, u)));
        Some([left?, middle?, right?])
    }

    /// The triples of a row, if it is known, `offset` to the right of each cell at which the rule is checked.
    fn row(&mut self, t: i64, y: i64, offset: i64) -> Option<Vec<Triple>> {
        let (first, last) = self.strip.reach();
        (self.strip.number(t, y) < self.new).then(|| (first..=last).map(|u| self.triple(t, y, u + offset)).collect())?
    }

    /// A row has a window at each cell where the rule is checked, and below each such cell of the row above.
    fn windows(&mut self, t: i64, y: i64) -> Vec<Window> {
        let (strip, (first, last)) = (self.strip, self.strip.reach());
        let window = |u: i64| {
            let places = [u - 1, u, u + 1].map(|u| strip.place(t, y, u));
            let suits = |triple: u8| {
                let is_live = |cell: usize| triple >> cell & 1 == 1;
                let agree = |a: usize, b: usize| places[a] != places[b] || is_live(a) == is_live(b);
                (0..3).all(|cell| (places[cell].is_some() || !is_live(cell)) && agree(cell, (cell + 1) % 3))
            };
            let allowed = (0..8).map(|triple| u8::from(suits(triple)) << triple).sum();
            let known =
                (0..3).filter_map(|bit| places[bit].and(self.cell(places[bit])).map(|cell| (bit, cell))).collect();
            let over = u + strip.slant();
            Window { allowed, known, check: (over <= last).then(|| self.check(t, y - 1, over, places[1])).flatten() }
        };
        (first - strip.slant()..=last).map(window).collect()
    }

    fn check(&mut self, t: i64, y: i64, u: i64, below: Option<Place>) -> Option<Check> {
        let (above, middle) = (self.triple(t, y - 1, u + self.strip.slant())?, self.triple(t, y, u)?);
        let place = self.strip.place(t + 1, y, u);
        let next = self.cell(place);
        (next.is_some() || place == below).then_some(Check { above, middle, next })
    }

    fn subperiods(&mut self) -> Vec<Vec<[Cell; 2]>> {
        let (strip, classes) = (self.strip, self.strip.classes());
        self.new = classes as i64;
        let primes = (2..=classes).filter(|&n| classes.is_multiple_of(n) && (2..n).all(|m| !n.is_multiple_of(m)));
        let pairs = |prime: usize| {
            let cells = (0..classes).flat_map(|class| (0..=strip.reach().1).map(move |u| (class, u)));
            let pair = |(class, u): (usize, i64)| {
                let rows = [class, class + classes / prime].map(|class| strip.first_of_class(class));
                rows.map(|(t, y)| self.cell(strip.place(t, y, u)).unwrap_or(0))
            };
            cells.map(pair).collect()
        };
        primes.map(pairs).collect()
    }
}
