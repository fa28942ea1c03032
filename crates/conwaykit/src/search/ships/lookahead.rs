//! The rows that may follow a state, found for as many states at once as a vector has bits.
//!
//! Each bit of a word belongs to one state. A row that is not chosen yet is described by its *triples*: for each three
//! adjacent cells, eight words that say which of their values are still possible. The rule rules out some at once.
//!
//! Most rows that suit the past have no future, so the triples are then narrowed by [links](Link). A link ties a row
//! to the row below it and to its own next generation. Ways of filling in all three are paths through a small graph,
//! whose vertices are two adjacent columns. One pass from the left and one from the right find every triple that lies on
//! such a path. There is no table of rows and no branch, and the cost grows only in step with the width.
//!
//! What is left of the new row's triples is finally spelt out as whole rows, each with the states that it may follow.

use super::kinds::Symmetry;
use super::plan::{Functions, Link, Middle, Narrowed, Plan, Plans, Triple, Window};
use crate::runtime::simd::{Cpu, Level, MAX_LANES, Word, dispatch, select, transpose_fields};

/// The most states in a batch.
pub(super) const MAX_BATCH: usize = 64 * MAX_LANES;

/// A bit for each state of a batch.
pub(super) type Marks = [u64; MAX_LANES];

/// A row, and the place in the batch of the state that it follows.
#[derive(Clone, Copy, Default)]
pub(super) struct Child {
    pub(super) parent: u32,
    pub(super) row: u32,
}

/// A [`Lookahead`] for any instruction set.
pub(super) trait Successors: Send {
    /// The `u64`s in a word. State `i` of a batch has bit `i / lanes` of lane `i % lanes`.
    fn lanes(&self) -> usize;

    /// Finds the rows that may follow each of `count` states, and marks those that have any. It gives up if there are
    /// more than `most` rows. Each word of the states is a column of `states`.
    fn look(&mut self, class: usize, states: &[[u64; MAX_BATCH]], count: usize, most: usize) -> Option<Marks>;

    /// The rows that have just been found for the states that are `kept`. Sparse rows tend to come last.
    fn children(&mut self, kept: &Marks) -> &[Child];
}

pub(super) fn successors(plans: &Plans, level: Level) -> Box<dyn Successors + '_> {
    dispatch!(level, cpu => Box::new(Lookahead::new(cpu, plans)))
}

/// For each value of three cells, the states in which it is possible.
type Triples<W> = [W; 8];

/// For each two adjacent columns of a link, the states in which a path leads there. The indices are the cells of the left
/// column, those of the right one, and the next generation of both.
type Reached<W> = [[[W; 4]; 4]; 4];

/// The start of a row.
#[derive(Clone, Copy, Default)]
struct Prefix {
    row: u32,
    last_two: u32,
}

struct Lookahead<'a, C: Cpu> {
    cpu: C,
    plans: &'a Plans,
    /// The cells of the states, as the plans number them.
    cells: Vec<C::Word>,
    rule: Evaluator<'a, C::Word>,
    /// The triples of each row of a plan.
    rows: Vec<Vec<Triples<C::Word>>>,
    /// What the pass from the left leaves for the pass from the right, and what that finds.
    reached: Vec<Reached<C::Word>>,
    fronts: [Reached<C::Word>; 2],
    narrowed: Vec<Triples<C::Word>>,
    /// The rows so far with the states that each may follow, and room for those that are a cell longer.
    spelt: [(Vec<Prefix>, Vec<C::Word>); 2],
    spelt_count: usize,
    child_count: usize,
    /// The lanes of those that are not empty, and the row and the number of each.
    lanes: (Vec<u64>, Vec<u64>),
    children: Vec<Child>,
}

impl<C: Cpu> Successors for Lookahead<'_, C> {
    fn lanes(&self) -> usize {
        C::LANES
    }

    fn look(&mut self, class: usize, states: &[[u64; MAX_BATCH]], count: usize, most: usize) -> Option<Marks> {
        let plan = &self.plans.by_class[class];
        self.load(states);
        self.start_rows(plan);
        for link in &plan.links {
            match (&link.middle, link.narrowed) {
                (Middle::Known(_), _) => self.narrow::<2, false>(link),
                (Middle::Open(_), Narrowed::Next) => self.narrow::<4, false>(link),
                (Middle::Open(_), Narrowed::Middle) => self.narrow::<4, true>(link),
            }
        }
        self.cpu.run(
            #[inline(always)]
            || self.spell(plan, count, most),
        )
    }

    fn children(&mut self, kept: &Marks) -> &[Child] {
        let count = self.cpu.run(
            #[inline(always)]
            || self.list_children(kept),
        );
        &self.children[..count]
    }
}

impl<'a, C: Cpu> Lookahead<'a, C> {
    fn new(cpu: C, plans: &'a Plans) -> Self {
        let (none, windows) = (cpu.splat(0), plans.by_class[0].rows[0].len());
        let rows = plans.by_class.iter().map(|plan| plan.rows.len()).max().unwrap_or(0);
        Self {
            cpu,
            plans,
            cells: vec![none; 1 + 64 * plans.words()],
            rule: Evaluator { functions: &plans.functions, values: [none; 256] },
            rows: vec![vec![[none; 8]; windows]; rows],
            reached: vec![[[[none; 4]; 4]; 4]; windows + 1],
            fronts: [[[[none; 4]; 4]; 4]; 2],
            narrowed: vec![[none; 8]; windows],
            spelt: Default::default(),
            spelt_count: 0,
            child_count: 0,
            lanes: Default::default(),
            children: Vec::new(),
        }
    }

    /// Turns a word for each state into a word for each cell.
    fn load(&mut self, states: &[[u64; MAX_BATCH]]) {
        let cpu = self.cpu;
        cpu.run(
            #[inline(always)]
            || {
                for (words, cells) in states.iter().zip(self.cells[1..].as_chunks_mut::<64>().0) {
                    let mut group = [cpu.splat(0); 8];
                    for first in 0..8 {
                        for (index, word) in group.iter_mut().enumerate() {
                            *word = cpu.load(&words[(first + 8 * index) * C::LANES..]);
                        }
                        Word::transpose_bytes(&mut group);
                        for (index, word) in group.iter().enumerate() {
                            cells[first + 8 * index] = *word;
                        }
                    }
                    for group in cells.as_chunks_mut::<8>().0 {
                        transpose_fields(group, 1);
                    }
                }
            },
        );
    }

    /// Gives each row the triples that suit the states.
    fn start_rows(&mut self, plan: &Plan) {
        self.cpu.run(
            #[inline(always)]
            || {
                for (windows, row) in plan.rows.iter().zip(&mut self.rows) {
                    for (window, triples) in windows.iter().zip(row) {
                        *triples = self.rule.possible(window, &self.cells);
                    }
                }
            },
        );
    }

    /// Keeps those triples of the link's middle or next row that lie on a path. A column has `N` values: its low bit is the
    /// cell of the upper row that is not known.
    fn narrow<const N: usize, const MIDDLE: bool>(&mut self, link: &Link) {
        let (cpu, slant) = (self.cpu, self.plans.strip.slant() as usize);
        let (middle, known) = match &link.middle {
            Middle::Known(triples) => (link.next, &triples[..]),
            Middle::Open(row) => (*row, &[][..]),
        };
        let (middles, belows, nexts) = (&self.rows[middle][slant..], &self.rows[link.below], &self.rows[link.next][slant..]);
        let count = link.above.len();
        cpu.run(
            #[inline(always)]
            || {
                let [mut here, mut further] = self.fronts.each_mut();
                let (all, rows) = ([cpu.splat(!0); 4], [middles, belows, nexts]);
                let first = if MIDDLE { &mut self.reached[0] } else { &mut *here };
                first[..N].iter_mut().for_each(|pairs| pairs[..N].fill(all));
                for x in 0..count {
                    self.rule.set_above(link.above[x], &self.cells);
                    let column = Column::<_, N>::new(&self.rule, known.get(x), &self.cells, rows, x, &link.values);
                    let [kept, next] = self.reached[x..].first_chunk_mut().expect("there is one to spare");
                    if MIDDLE {
                        column.forwards::<MIDDLE>(kept, next, further);
                    } else {
                        column.forwards::<MIDDLE>(here, further, kept);
                    }
                    (here, further) = (further, here);
                }
                here[..N].iter_mut().for_each(|pairs| pairs[..N].fill(all));
                for x in (0..count).rev() {
                    self.rule.set_above(link.above[x], &self.cells);
                    let column = Column::<_, N>::new(&self.rule, known.get(x), &self.cells, rows, x, &link.values);
                    self.narrowed[x] = column.backwards::<MIDDLE>(&self.reached[x], here, further);
                    (here, further) = (further, here);
                }
            },
        );
        self.rows[if MIDDLE { middle } else { link.next }][slant..].copy_from_slice(&self.narrowed[..count]);
    }

    /// Spells out the new rows a cell at a time, and drops each start that no state allows.
    #[inline(always)]
    fn spell(&mut self, plan: &Plan, count: usize, most: usize) -> Option<Marks> {
        let none = self.cpu.splat(0);
        let mut marks = [0; MAX_LANES];
        for (lane, mark) in marks[..C::LANES].iter_mut().enumerate() {
            *mark = ((1u128 << ((count + C::LANES - 1 - lane) / C::LANES)) - 1) as u64;
        }
        let [short, long] = &mut self.spelt;
        let mut length = 4;
        grow(short, length, none);
        for last_two in 0..4 {
            let row = (last_two & 1) * plan.bits[0] | (last_two >> 1) * plan.bits[1];
            (short.0[3 - last_two as usize], short.1[3 - last_two as usize]) = (Prefix { row, last_two }, self.cpu.load(&marks));
        }
        for (triples, &bit) in self.rows[0].iter().zip(&plan.bits[2..]) {
            grow(long, 2 * length, none);
            let (prefixes, words, mut longer) = (&mut long.0[..2 * length], &mut long.1[..2 * length], 0);
            for (prefix, &states) in short.0[..length].iter().zip(&short.1[..length]) {
                for cell in [1, 0] {
                    let triple = (prefix.last_two & 3) | cell << 2;
                    let states = states & triples[triple as usize];
                    prefixes[longer] = Prefix { row: prefix.row | (cell * bit), last_two: triple >> 1 };
                    words[longer] = states;
                    longer += usize::from(states.any());
                }
            }
            std::mem::swap(short, long);
            length = longer;
            if length > most {
                return None;
            }
        }
        self.spelt_count = length;
        self.drop_reflections();

        let (mut fertile, mut children) = (none, 0);
        for &states in &self.spelt[0].1[..length] {
            fertile = fertile | states;
            states.store(&mut marks);
            children += marks[..C::LANES].iter().map(|lane| lane.count_ones() as usize).sum::<usize>();
        }
        self.child_count = children;
        fertile.store(&mut marks);
        (children <= most).then_some(marks)
    }

    /// After a state that is its own mirror image, a row and its reflection lead to the same ships, so only the lesser is kept.
    #[inline(always)]
    fn drop_reflections(&mut self) {
        let strip = &self.plans.strip;
        if strip.speed.is_diagonal() || !matches!(strip.symmetry, Symmetry::C1 | Symmetry::Glide) {
            return;
        }
        let (width, mut uneven) = (strip.width, self.cells[0]);
        for row in self.cells[1..].chunks_exact(width).take(self.plans.length) {
            for column in 0..width / 2 {
                uneven = uneven | (row[column] ^ row[width - 1 - column]);
            }
        }
        if (!uneven).any() {
            let (prefixes, words) = &mut self.spelt[0];
            for (prefix, states) in prefixes[..self.spelt_count].iter().zip(words) {
                if prefix.row > prefix.row.reverse_bits() >> (32 - width) {
                    *states = *states & uneven;
                }
            }
        }
    }

    /// Lists the set bits of the rows' words. Each round takes one from every lane, so no branch depends on them.
    #[inline(always)]
    fn list_children(&mut self, kept: &Marks) -> usize {
        let (cpu, (prefixes, words)) = (self.cpu, &self.spelt[0]);
        let (kept, numbers) = (cpu.load(kept), cpu.load(&[0, 1, 2, 3, 4, 5, 6, 7]));
        grow(&mut self.lanes, self.child_count + C::LANES, 0);
        let ((bits, labels), mut lanes) = (&mut self.lanes, 0);
        for (prefix, &states) in prefixes[..self.spelt_count].iter().zip(words) {
            let (states, label) = (states & kept, cpu.splat(u64::from(prefix.row) << 32) | numbers);
            let live = states.live_lanes();
            states.store_lanes(live, &mut bits[lanes..]);
            label.store_lanes(live, &mut labels[lanes..]);
            lanes += live.count_ones() as usize;
        }
        if self.children.len() < self.child_count {
            self.children.resize(self.child_count, Child::default());
        }
        let mut count = 0;
        while lanes > 0 {
            let (bits, labels, mut left) = (&mut bits[..lanes], &mut labels[..lanes], 0);
            for (index, child) in self.children[count..][..lanes].iter_mut().enumerate() {
                let (states, label) = (bits[index], labels[index]);
                *child = Child { parent: states.trailing_zeros() * C::LANES as u32 + label as u32, row: (label >> 32) as u32 };
                let rest = states & states.wrapping_sub(1);
                (bits[left], labels[left]) = (rest, label);
                left += usize::from(rest != 0);
            }
            count += lanes;
            lanes = left;
        }
        count
    }
}

/// Makes both lists at least so long.
#[inline(always)]
fn grow<A: Clone + Default, B: Clone>((first, second): &mut (Vec<A>, Vec<B>), length: usize, filler: B) {
    if first.len() < length {
        first.resize(length, A::default());
        second.resize(length, filler);
    }
}

/// The rule, with three known cells above the middle one.
struct Evaluator<'a, W> {
    functions: &'a Functions,
    /// The value of each of the functions.
    values: [W; 256],
}

impl<W: Word> Evaluator<'_, W> {
    #[inline(always)]
    fn set_above(&mut self, above: Triple, cells: &[W]) {
        let (left, middle, right) = (cells[above[0] as usize], cells[above[1] as usize], cells[above[2] as usize]);
        let of_one = [cells[0], !left, left, !cells[0]];
        let mut of_two = [cells[0]; 16];
        for (table, value) in of_two.iter_mut().enumerate() {
            *value = (middle & of_one[table >> 2]) | (!middle & of_one[table & 3]);
        }
        for (&table, value) in self.functions.tables.iter().zip(&mut self.values) {
            *value = select(right, of_two[usize::from(table >> 4)], of_two[usize::from(table & 15)]);
        }
    }

    #[inline(always)]
    fn next(&self, middle: usize, below: usize) -> W {
        self.values[usize::from(self.functions.which[middle][below])]
    }

    /// The next state for each triple below, if the middle one is known too.
    #[inline(always)]
    fn next_by_below(&self, middle: Triple, cells: &[W]) -> [W; 8] {
        let (left, centre, right) = (cells[middle[0] as usize], cells[middle[1] as usize], cells[middle[2] as usize]);
        let mut next = [left; 8];
        for (below, next) in next.iter_mut().enumerate() {
            let mut by_others = [left; 4];
            for (others, value) in by_others.iter_mut().enumerate() {
                *value = select(left, self.next(2 * others + 1, below), self.next(2 * others, below));
            }
            *next = select(right, select(centre, by_others[3], by_others[2]), select(centre, by_others[1], by_others[0]));
        }
        next
    }

    #[inline(always)]
    fn possible(&mut self, window: &Window, cells: &[W]) -> Triples<W> {
        let mut triples = [cells[0]; 8];
        for (triple, states) in triples.iter_mut().enumerate() {
            *states = states.filled(u64::from(window.allowed >> triple & 1).wrapping_neg());
        }
        for (bit, known) in window.known.iter().enumerate() {
            let Some(cell) = known.map(usize::from) else { continue };
            for (triple, states) in triples.iter_mut().enumerate() {
                *states = *states & if triple >> bit & 1 == 1 { cells[cell] } else { !cells[cell] };
            }
        }
        if let Some(check) = &window.check {
            self.set_above(check.above, cells);
            let next = self.next_by_below(check.middle, cells);
            let wanted = match check.next {
                Some(cell) => [cells[usize::from(cell)]; 2],
                None => [cells[0], !cells[0]],
            };
            for (triple, states) in triples.iter_mut().enumerate() {
                *states = *states & !(next[triple] ^ wanted[triple >> 1 & 1]);
            }
        }
        triples
    }
}

/// The edges of a link's graph at one cell. Each joins the left and centre columns to the centre and right ones.
struct Column<'a, W, const N: usize> {
    rule: &'a Evaluator<'a, W>,
    /// The triples of the middle row. If that is known, its next state for each triple below stands here.
    middle: [W; 8],
    below: &'a Triples<W>,
    next: &'a Triples<W>,
    lefts: usize,
    values: [usize; 2],
}

impl<'a, W: Word, const N: usize> Column<'a, W, N> {
    #[inline(always)]
    fn new(rule: &'a Evaluator<W>, known: Option<&Triple>, cells: &[W], rows: [&'a [Triples<W>]; 3], x: usize, values: &[usize]) -> Self {
        let middle = match known {
            Some(&middle) if N == 2 => rule.next_by_below(middle, cells),
            _ => rows[0][x],
        };
        Self { rule, middle, below: &rows[1][x], next: &rows[2][x], lefts: values[x], values: [values[x + 1], values[x + 2]] }
    }

    /// The states in which these columns are possible and leave the middle cell dead, and those in which it lives.
    #[inline(always)]
    fn edge(&self, left: usize, centre: usize, right: usize) -> [W; 2] {
        let upper = (left & 1) | (centre & 1) << 1 | (right & 1) << 2;
        if N == 2 {
            return [self.below[upper] & !self.middle[upper], self.below[upper] & self.middle[upper]];
        }
        let lower = left >> 1 | (centre & 2) | (right & 2) << 1;
        let (middle, below, lives) = (self.middle[upper], self.below[lower], self.rule.next(upper, lower));
        if W::HAS_TERNARY {
            return [W::ternary::<0x40>(middle, below, lives), W::ternary::<0x80>(middle, below, lives)];
        }
        [middle & below & !lives, middle & below & lives]
    }

    /// Takes the paths from the left a step further. `kept` gets what [`Column::backwards`] needs of them: where they were,
    /// or where they have arrived before the next generation of the right column is added.
    #[inline(always)]
    fn forwards<const MIDDLE: bool>(&self, here: &Reached<W>, further: &mut Reached<W>, kept: &mut Reached<W>) {
        let none = self.next[0].filled(0);
        for centre in 0..self.values[0].min(N) {
            for right in 0..self.values[1].min(N) {
                let mut arrived = [none; 4];
                for left in 0..N {
                    let edge = self.edge(left, centre, right);
                    for (pair, arrived) in arrived.iter_mut().enumerate() {
                        *arrived = add_both(*arrived, here[left][centre][pair], edge[pair >> 1]);
                    }
                }
                if !MIDDLE {
                    kept[centre][right] = arrived;
                }
                for (pair, further) in further[centre][right].iter_mut().enumerate() {
                    let (first, triple) = (2 * pair % 4, 2 * pair);
                    *further = add_both(arrived[first] & self.next[triple], arrived[first + 1], self.next[triple + 1]);
                }
            }
        }
    }

    /// Takes the paths from the right a step further, and gives the triples at which they meet those from the left.
    #[inline(always)]
    fn backwards<const MIDDLE: bool>(&self, kept: &Reached<W>, here: &Reached<W>, further: &mut Reached<W>) -> Triples<W> {
        let none = self.next[0].filled(0);
        let mut met = [none; 8];
        for centre in 0..self.values[0].min(N) {
            let mut leaving = [[none; 4]; N];
            for (right, leaving) in leaving.iter_mut().enumerate() {
                if right >= self.values[1] {
                    break;
                }
                let beyond = &here[centre][right];
                for (pair, leaving) in leaving.iter_mut().enumerate() {
                    *leaving = add_both(beyond[pair >> 1] & self.next[pair], beyond[(pair >> 1) + 2], self.next[pair + 4]);
                }
                if !MIDDLE {
                    for (triple, met) in met.iter_mut().enumerate() {
                        *met = add_both(*met, kept[centre][right][triple & 3], beyond[triple >> 1]);
                    }
                }
            }
            for left in 0..self.lefts.min(N) {
                let mut sums = [[none; 4]; 2];
                for (right, leaving) in leaving.iter().enumerate() {
                    let edge = self.edge(left, centre, right);
                    for (pair, sum) in sums[usize::from(MIDDLE) & right].iter_mut().enumerate() {
                        *sum = add_both(*sum, leaving[pair], edge[pair >> 1]);
                    }
                }
                for (pair, further) in further[left][centre].iter_mut().enumerate() {
                    *further = sums[0][pair] | sums[1][pair];
                }
                if MIDDLE {
                    for (right, sums) in sums.iter().enumerate() {
                        let met = &mut met[(left & 1) | (centre & 1) << 1 | right << 2];
                        for (&sum, &from_left) in sums.iter().zip(&kept[left][centre]) {
                            *met = add_both(*met, sum, from_left);
                        }
                    }
                }
            }
        }
        if !MIDDLE {
            for (met, next) in met.iter_mut().zip(self.next) {
                *met = *met & *next;
            }
        }
        met
    }
}

/// `a | (b & c)`.
#[inline(always)]
fn add_both<W: Word>(a: W, b: W, c: W) -> W {
    if W::HAS_TERNARY { W::ternary::<0xf8>(a, b, c) } else { a | (b & c) }
}
