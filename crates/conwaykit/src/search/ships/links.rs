//! Which cells may stand side by side in the next row, if the ship is to go on for a few rows more.
//!
//! Each bit of a word belongs to one state. A row that is not chosen yet is described by its *triples*: for each three
//! adjacent cells, eight words that say which of their values are still possible. The rule rules out some at once.
//!
//! Most rows that suit the past have no future, so the triples are then narrowed by [links](Link). A link ties a row to the
//! row below it and to its own next generation. Ways of filling in all three are paths through a small graph, whose vertices
//! are two adjacent columns. One pass from the left and one from the right find every triple that lies on such a path. There
//! is no table of rows and no branch that depends on a state, and the cost grows only in step with the width.

use super::plan::{Functions, Link, Middle, Narrowed, Plan, Plans, Triple, Window};
use crate::runtime::simd::{Cpu, Word, select};

/// A short loop, written out, that gives an array. A build for testing would keep the loop and be many times slower.
macro_rules! unrolled {
    ($index:ident < $count:literal => $item:expr) => {
        seq_macro::seq!(INDEX in 0..$count { [#({ let $index: usize = INDEX; $item },)*] })
    };
}

/// For each value of three cells, the states in which it is possible.
type Triples<W> = [W; 8];

/// The same for two cells of the next generation.
type Pairs<W> = [W; 4];

/// For the values of two adjacent columns of a link, left and right, the states in which a path leads there.
type Reached<W> = [[Pairs<W>; 4]; 4];

pub(super) struct Links<'a, C: Cpu> {
    cpu: C,
    slant: usize,
    rule: Evaluator<'a, C::Word>,
    /// The triples of each row of a plan.
    rows: Vec<Vec<Triples<C::Word>>>,
    /// What the pass from the left leaves at each cell for the pass from the right.
    kept: Vec<Reached<C::Word>>,
    /// Where a pass has come to, and where it comes next.
    fronts: [Reached<C::Word>; 2],
}

impl<'a, C: Cpu> Links<'a, C> {
    pub(super) fn new(cpu: C, plans: &'a Plans) -> Self {
        let (none, windows) = (cpu.splat(0), plans.by_class[0].rows[0].len());
        let rows = plans.by_class.iter().map(|plan| plan.rows.len()).max().unwrap_or(0);
        Self {
            cpu,
            slant: plans.strip.slant() as usize,
            rule: Evaluator { functions: &plans.functions, values: [none; 256] },
            rows: vec![vec![[none; 8]; windows]; rows],
            kept: vec![[[[none; 4]; 4]; 4]; windows + 1],
            fronts: [[[[none; 4]; 4]; 4]; 2],
        }
    }

    /// The triples that are left of the new row.
    pub(super) fn new_row(&self) -> &[Triples<C::Word>] {
        &self.rows[0]
    }

    /// All but the next `free` rows of the sequence must be empty.
    pub(super) fn narrow_all(&mut self, plan: &Plan, cells: &[C::Word], free: usize) {
        self.cpu.run(
            #[inline(always)]
            || {
                for (windows, row) in plan.rows.iter().zip(&mut self.rows) {
                    for (window, triples) in windows.iter().zip(row) {
                        *triples = self.rule.possible(window, cells);
                    }
                }
            },
        );
        for (&offset, row) in plan.offsets.iter().zip(&mut self.rows) {
            if usize::try_from(offset).is_ok_and(|offset| offset >= free) {
                row.iter_mut().for_each(|triples| triples[1..].fill(cells[0]));
            }
        }
        for link in &plan.links {
            match (&link.middle, link.narrowed) {
                (Middle::Known(middle), _) => self.narrow::<2, false>(link, middle, link.next, cells),
                (&Middle::Open(middle), Narrowed::Next) => self.narrow::<4, false>(link, &[], middle, cells),
                (&Middle::Open(middle), Narrowed::Middle) => self.narrow::<4, true>(link, &[], middle, cells),
            }
        }
    }

    /// Keeps those triples of the link's middle or next row that lie on a path. A column has `N` values: 2 for the cell below
    /// if the middle row is `known`, and else 4, whose low bit is the cell of the row `middle`.
    fn narrow<const N: usize, const MIDDLE: bool>(
        &mut self,
        link: &Link,
        known: &[Triple],
        middle: usize,
        cells: &[C::Word],
    ) {
        let (cpu, count) = (self.cpu, link.above.len());
        cpu.run(
            #[inline(always)]
            || {
                let [mut here, mut further] = self.fronts.each_mut();
                let everywhere = [cpu.splat(!0); 4];
                let first = if MIDDLE { &mut self.kept[0] } else { &mut *here };
                first[..N].iter_mut().for_each(|by_right| by_right[..N].fill(everywhere));
                for x in 0..count {
                    self.rule.set_above(link.above[x], cells);
                    let column =
                        Column::<_, N>::new(&self.rule, link, (known, middle), &self.rows, cells, [x, x + self.slant]);
                    let [kept, kept_next] = self.kept[x..].first_chunk_mut().expect("there is one to spare");
                    if MIDDLE {
                        column.forwards::<true>(kept, kept_next, further);
                    } else {
                        column.forwards::<false>(here, further, kept);
                    }
                    (here, further) = (further, here);
                }
                here[..N].iter_mut().for_each(|by_right| by_right[..N].fill(everywhere));
                for x in (0..count).rev() {
                    self.rule.set_above(link.above[x], cells);
                    let column =
                        Column::<_, N>::new(&self.rule, link, (known, middle), &self.rows, cells, [x, x + self.slant]);
                    let met = column.backwards::<MIDDLE>(&self.kept[x], here, further);
                    self.rows[if MIDDLE { middle } else { link.next }][x + self.slant] = met;
                    (here, further) = (further, here);
                }
            },
        );
    }
}

/// The rule, with three known cells above the middle one.
struct Evaluator<'a, W> {
    functions: &'a Functions,
    /// The value of each of the functions. Any byte may be an index.
    values: [W; 256],
}

impl<W: Word> Evaluator<'_, W> {
    #[inline(always)]
    fn set_above(&mut self, above: Triple, cells: &[W]) {
        let (left, middle, right) = (cells[above[0] as usize], cells[above[1] as usize], cells[above[2] as usize]);
        let of_one = [cells[0], !left, left, !cells[0]];
        let of_two = unrolled!(table < 16 => select(middle, of_one[table / 4], of_one[table % 4]));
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
        let middle = [cells[middle[0] as usize], cells[middle[1] as usize], cells[middle[2] as usize]];
        unrolled!(below < 8 => self.next_given(middle, below))
    }

    #[inline(always)]
    fn next_given(&self, [left, centre, right]: [W; 3], below: usize) -> W {
        let by_others =
            unrolled!(others < 4 => select(left, self.next(2 * others + 1, below), self.next(2 * others, below)));
        select(right, select(centre, by_others[3], by_others[2]), select(centre, by_others[1], by_others[0]))
    }

    #[inline(always)]
    fn possible(&mut self, window: &Window, cells: &[W]) -> Triples<W> {
        let either = [cells[0], !cells[0]];
        let mut triples = unrolled!(triple < 8 => either[usize::from(window.allowed >> triple & 1)]);
        for &(bit, cell) in &window.known {
            let agrees = [!cells[usize::from(cell)], cells[usize::from(cell)]];
            triples = unrolled!(triple < 8 => triples[triple] & agrees[triple >> bit & 1]);
        }
        let Some(check) = &window.check else { return triples };
        self.set_above(check.above, cells);
        let next = self.next_by_below(check.middle, cells);
        let wanted = match check.next {
            Some(cell) => [cells[usize::from(cell)]; 2],
            None => either,
        };
        unrolled!(triple < 8 => triples[triple] & !(next[triple] ^ wanted[triple / 2 % 2]))
    }
}

/// The edges of a link's graph at one cell. Each joins the left and centre columns to the centre and right ones.
struct Column<'a, W, const N: usize> {
    rule: &'a Evaluator<'a, W>,
    /// The triples of the middle row. If that is known, its next state for each triple below stands here.
    middle: Triples<W>,
    below: &'a Triples<W>,
    next: &'a Triples<W>,
    /// How many values the three columns can have. A pass writes no others, and what it reads of them has no edge.
    values: [usize; 3],
}

impl<'a, W: Word, const N: usize> Column<'a, W, N> {
    /// The row below has the cell at its window `x`, and the others have it at `own`.
    #[inline(always)]
    fn new(
        rule: &'a Evaluator<W>,
        link: &Link,
        (known, middle): (&[Triple], usize),
        rows: &'a [Vec<Triples<W>>],
        cells: &[W],
        [x, own]: [usize; 2],
    ) -> Self {
        let middle = if N == 2 { rule.next_by_below(known[x], cells) } else { rows[middle][own] };
        let values = [link.values[x], link.values[x + 1], link.values[x + 2]];
        Self { rule, middle, below: &rows[link.below][x], next: &rows[link.next][own], values }
    }

    /// Adds to `sum` the `paths` for which these columns are possible, and give the next generation that the path has.
    #[inline(always)]
    fn add_edge(&self, sum: Pairs<W>, paths: &Pairs<W>, [left, centre, right]: [usize; 3]) -> Pairs<W> {
        let upper = (left & 1) | (centre & 1) << 1 | (right & 1) << 2;
        let lower = left >> 1 | (centre & 2) | (right & 2) << 1;
        let (middle, below, lives) = match N {
            2 => (self.below[upper], self.below[upper], self.middle[upper]),
            _ => (self.middle[upper], self.below[lower], self.rule.next(upper, lower)),
        };
        let edge = match W::HAS_TERNARY {
            true => [W::ternary::<0x40>(middle, below, lives), W::ternary::<0x80>(middle, below, lives)],
            false => [middle & below & !lives, middle & below & lives],
        };
        unrolled!(pair < 4 => add_both(sum[pair], paths[pair], edge[pair / 2]))
    }

    /// Takes the paths from the left a step further. To narrow the next row, the pass from the right needs them as they have
    /// `arrived`, before the next generation of the right column is added. To narrow the middle row it needs them `here`.
    #[inline(always)]
    fn forwards<const MIDDLE: bool>(&self, here: &Reached<W>, further: &mut Reached<W>, arrived: &mut Reached<W>) {
        let next = self.next;
        for centre in 0..self.values[1].min(N) {
            unrolled!(right < 4 => {
                if right < N && right < self.values[2] {
                    let mut sum = [next[0].filled(0); 4];
                    unrolled!(left < 4 => {
                        if left < N {
                            sum = self.add_edge(sum, &here[left][centre], [left, centre, right]);
                        }
                    });
                    if !MIDDLE {
                        arrived[centre][right] = sum;
                    }
                    further[centre][right] = unrolled!(pair < 4 => add_both(sum[2 * pair % 4] & next[2 * pair], sum[2 * pair % 4 + 1], next[2 * pair + 1]));
                }
            });
        }
    }

    /// Takes the paths from the right a step further, and gives the triples at which they meet those `from_left`.
    #[inline(always)]
    fn backwards<const MIDDLE: bool>(
        &self,
        from_left: &Reached<W>,
        here: &Reached<W>,
        further: &mut Reached<W>,
    ) -> Triples<W> {
        let (next, none) = (self.next, self.next[0].filled(0));
        let mut met = [none; 8];
        for centre in 0..self.values[1].min(N) {
            let mut leaving = [[none; 4]; 4];
            unrolled!(right < 4 => {
                if right < N && right < self.values[2] {
                    let (beyond, arrived) = (&here[centre][right], &from_left[centre][right]);
                    leaving[right] = unrolled!(pair < 4 => add_both(beyond[pair / 2] & next[pair], beyond[pair / 2 + 2], next[pair + 4]));
                    if !MIDDLE {
                        met = unrolled!(triple < 8 => add_both(met[triple], arrived[triple % 4], beyond[triple / 2]));
                    }
                }
            });
            for left in 0..self.values[0].min(N) {
                // The paths are kept apart by the middle row's right cell, if that row is being narrowed.
                let mut sums = [[none; 4]; 2];
                unrolled!(right < 4 => {
                    if right < N {
                        let sum = &mut sums[usize::from(MIDDLE) & right];
                        *sum = self.add_edge(*sum, &leaving[right], [left, centre, right]);
                    }
                });
                further[left][centre] = unrolled!(pair < 4 => sums[0][pair] | sums[1][pair]);
                if MIDDLE {
                    let triple = (left & 1) | (centre & 1) << 1;
                    unrolled!(pair < 4 => {
                        met[triple] = add_both(met[triple], sums[0][pair], from_left[left][centre][pair]);
                        met[triple + 4] = add_both(met[triple + 4], sums[1][pair], from_left[left][centre][pair]);
                    });
                }
            }
        }
        if MIDDLE { met } else { unrolled!(triple < 8 => met[triple] & next[triple]) }
    }
}

/// `a | (b & c)`.
#[inline(always)]
fn add_both<W: Word>(a: W, b: W, c: W) -> W {
    if W::HAS_TERNARY { W::ternary::<0xf8>(a, b, c) } else { a | (b & c) }
}
