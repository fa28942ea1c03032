//! The search as a satisfiability problem, solved by CaDiCaL.
//!
//! A SAT solver is far slower than backtracking at each guess, but it learns from every contradiction and picks its
//! own order, which suits long periods, roomy boxes and parents.

mod formula;
mod primes;

use super::model::{Model, Var};
use super::problem::Problem;
use super::request::Goal;
use super::solver::{Halt, Solver};
use crate::model::rule::Table;
use crate::runtime::{Limit, Result};
use formula::{Count, Formula, Literal, alive, has_state};
use primes::Cube;

/// A rule as clauses over the counts of groups of cells.
pub(super) struct Encoding {
    groups: &'static [&'static [usize]],
    cubes: Vec<Cube>,
}

/// Under a totalistic rule each column is counted once, for the three cells that see it. Of the
/// groupings tried, this one solves fastest; one cell to a group suits any rule.
const COLUMNS: &[&[usize]] = &[&[0, 3, 6], &[1, 7], &[2, 5, 8], &[4]];
const CELLS: &[&[usize]] = &[&[0], &[1], &[2], &[3], &[4], &[5], &[6], &[7], &[8]];

impl Encoding {
    pub(super) fn of(rule: &Table) -> Self {
        let encoding = |groups| Some(Self { groups, cubes: primes::cubes(rule, groups)? });
        encoding(COLUMNS).or_else(|| encoding(CELLS)).expect("the nine cells settle any rule")
    }
}

impl cadical::Callbacks for Limit {
    fn terminate(&mut self) -> bool {
        self.is_due()
    }
}

pub(super) struct Sat {
    model: Model,
    formula: Formula,
    fewest: usize,
    /// The live cells of generation 0, or for the closest pattern, those that miss the target.
    counted: Vec<Literal>,
    /// How many of those there are, once it matters.
    population: Option<Count>,
    /// That of its whole case, for what cannot be paused.
    limit: Limit,
}

impl Sat {
    pub(super) fn new(problem: &Problem, mut model: Model, encoding: &Encoding, limit: &Limit) -> Result<Self> {
        let mut formula = Formula::new(cadical::Solver::new(), model.variables());
        for &(var, is_alive) in &model.fixed {
            formula.add([has_state(var, is_alive)]);
        }
        for step in std::mem::take(&mut model.steps) {
            limit.check()?;
            formula.add_step(&step, encoding);
        }
        for pairs in &model.twins {
            formula.add_twins(pairs);
        }
        for pairs in &model.differences {
            formula.add_difference(pairs);
        }
        for pairs in &model.orderings {
            formula.add_ordering(pairs);
        }
        let counted = match problem.goal {
            Goal::Closest => model.wanted.iter().map(|&(var, wanted)| has_state(var, !wanted)).collect(),
            _ => model.first_generation().iter().map(|&var| alive(var)).collect(),
        };
        Ok(Self { model, formula, counted, fewest: problem.fewest as usize, population: None, limit: limit.clone() })
    }

    fn bound_population(&mut self, most: usize) -> Result<()> {
        if self.population.is_none() && (self.fewest > 0 || most < self.counted.len()) {
            self.population = Some(self.formula.count(&self.counted, most + 1, &self.limit)?);
        }
        if let Some(count) = &self.population {
            self.formula.add_bounds(count, self.fewest, most);
        }
        Ok(())
    }
}

impl Solver for Sat {
    fn resume(&mut self, most: u64, limit: &Limit) -> Halt {
        if self.bound_population(most as usize).is_err() {
            return Halt::Paused;
        }
        self.formula.solver.set_callbacks(Some(limit.clone()));
        match self.formula.solver.solve() {
            None => Halt::Paused,
            Some(false) => Halt::Exhausted,
            Some(true) => {
                let is_alive = |var: Var| self.formula.solver.value(-alive(var)) == Some(false);
                let pattern = self.model.pattern(is_alive);
                let change = |&var: &Var| has_state(var, !is_alive(var));
                let another: Vec<_> = self.model.first_generation().iter().map(change).collect();
                self.formula.add(another);
                Halt::Found(pattern)
            }
        }
    }
}
