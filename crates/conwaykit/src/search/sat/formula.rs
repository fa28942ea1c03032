//! Clauses for a model's constraints, written straight into CaDiCaL.

use hashbrown::HashMap;

use super::Encoding;
use crate::runtime::{Limit, Result};
use crate::search::model::{ALIVE, DEAD, Step, Var};

/// A variable of the solver, negative for its opposite.
pub(super) type Literal = i32;

const TRUE: Literal = Literal::MAX;

/// The literal that says a cell is alive. It is negative because CaDiCaL tries true first, and most cells are dead.
pub(super) fn alive(var: Var) -> Literal {
    match var {
        DEAD => -TRUE,
        ALIVE => TRUE,
        _ => 1 - var as Literal,
    }
}

pub(super) fn has_state(var: Var, is_alive: bool) -> Literal {
    if is_alive { alive(var) } else { -alive(var) }
}

/// A number in unary: entry n says that it is more than n.
pub(super) type Count = Vec<Literal>;

fn at_least(count: &[Literal], number: usize) -> Literal {
    number.checked_sub(1).map_or(TRUE, |index| count.get(index).copied().unwrap_or(-TRUE))
}

pub(super) struct Formula {
    pub(super) solver: cadical::Solver<Limit>,
    variables: Literal,
    clause: Vec<Literal>,
    /// The counts of small groups of cells, which neighbouring steps share.
    counts: HashMap<Vec<Literal>, Count>,
}

impl Formula {
    /// A formula that has the first `variables` of a model.
    pub(super) fn new(mut solver: cadical::Solver<Limit>, variables: usize) -> Self {
        let variables = variables as Literal - 2;
        solver.reserve(variables);
        Self { solver, variables, clause: Vec::new(), counts: HashMap::new() }
    }

    fn fresh(&mut self) -> Literal {
        self.variables += 1;
        -self.variables
    }

    pub(super) fn add(&mut self, clause: impl IntoIterator<Item = Literal>) {
        self.clause.clear();
        for literal in clause {
            match literal {
                TRUE => return,
                _ if literal == -TRUE => {}
                _ => self.clause.push(literal),
            }
        }
        self.solver.add_clause(self.clause.iter().copied());
    }

    pub(super) fn add_step(&mut self, step: &Step, encoding: &Encoding) {
        let count = |group: &&[usize]| self.shared_count(group.iter().map(|&slot| alive(step[slot])).collect());
        let counts: Vec<_> = encoding.groups.iter().map(count).collect();
        for cube in &encoding.cubes {
            let outside = |(count, &(low, high)): (&Count, _)| [-at_least(count, low), at_least(count, high + 1)];
            let next = has_state(step[9], cube.next);
            self.add(counts.iter().zip(&cube.ranges).flat_map(outside).chain([next]));
        }
    }

    /// Some pair differs.
    pub(super) fn add_difference(&mut self, pairs: &[(Var, Var)]) {
        let witness = |&(a, b): &(Var, Var)| {
            if b == DEAD {
                return alive(a);
            }
            let differs = self.fresh();
            self.add([-differs, alive(a), alive(b)]);
            self.add([-differs, -alive(a), -alive(b)]);
            differs
        };
        let witnesses: Vec<_> = pairs.iter().map(witness).collect();
        self.add(witnesses);
    }

    /// Every pair differs, or none does.
    pub(super) fn add_twins(&mut self, pairs: &[(Var, Var)]) {
        let differ = self.fresh();
        for (a, b) in pairs.iter().map(|&(a, b)| (alive(a), alive(b))) {
            for clause in [[-differ, a, b], [-differ, -a, -b], [differ, -a, b], [differ, a, -b]] {
                self.add(clause);
            }
        }
    }

    /// The first pair that differs is alive then dead.
    pub(super) fn add_ordering(&mut self, pairs: &[(Var, Var)]) {
        let mut tied = TRUE;
        for (a, b) in pairs.iter().map(|&(a, b)| (alive(a), alive(b))) {
            let still_tied = self.fresh();
            self.add([-tied, a, -b]);
            self.add([-tied, a, still_tied]);
            self.add([-tied, -b, still_tied]);
            tied = still_tied;
        }
    }

    fn shared_count(&mut self, mut cells: Vec<Literal>) -> Count {
        cells.retain(|&cell| cell != -TRUE);
        if cells.len() < 2 {
            return cells;
        }
        let mut key = cells.clone();
        key.sort_unstable();
        if let Some(count) = self.counts.get(&key) {
            return count.clone();
        }
        let count: Count = cells.iter().map(|_| self.fresh()).collect();
        for subset in 1..1usize << cells.len() {
            let chosen = || (0..).zip(&cells).filter(move |(bit, _)| subset >> bit & 1 == 1).map(|(_, &cell)| cell);
            let size = subset.count_ones() as usize;
            self.add(chosen().map(|cell| -cell).chain([count[size - 1]]));
            self.add(chosen().chain([-count[cells.len() - size]]));
        }
        self.counts.insert(key, count.clone());
        count
    }

    /// How many of `literals` are true, counted up to `most`: a totalizer.
    pub(super) fn count(&mut self, literals: &[Literal], most: usize, limit: &Limit) -> Result<Count> {
        if literals.len() < 2 {
            return Ok(literals.to_vec());
        }
        let (left, right) = literals.split_at(literals.len() / 2);
        let (left, right) = (self.count(left, most, limit)?, self.count(right, most, limit)?);
        limit.check()?;
        Ok(self.sum(&left, &right, most))
    }

    fn sum(&mut self, left: &[Literal], right: &[Literal], most: usize) -> Count {
        let sum: Count = (0..most.min(left.len() + right.len())).map(|_| self.fresh()).collect();
        for a in 0..=left.len() {
            for b in (0..=right.len()).take_while(|b| a + b <= sum.len()) {
                self.add([-at_least(left, a), -at_least(right, b), at_least(&sum, a + b)]);
                if a + b < sum.len() {
                    self.add([at_least(left, a + 1), at_least(right, b + 1), -at_least(&sum, a + b + 1)]);
                }
            }
        }
        sum
    }

    /// Holds `count`, which must reach past `most` if it can, between two bounds.
    pub(super) fn add_bounds(&mut self, count: &[Literal], fewest: usize, most: usize) {
        self.add([at_least(count, fewest)]);
        self.add([-at_least(count, most + 1)]);
    }
}
