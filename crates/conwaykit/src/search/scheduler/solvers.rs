//! Making the solver for a case.

use std::sync::{Arc, OnceLock};

use super::attempts::{Kind, Way};
use crate::runtime::{Limit, Result};
use crate::search::backtrack::{Backtracker, Implications};
use crate::search::breaking::break_symmetries;
use crate::search::budget::Budget;
use crate::search::model::Model;
use crate::search::problem::{Case, Problem};
use crate::search::request::Goal;
use crate::search::reverse::Guesser;
#[cfg(feature = "sat")]
use crate::search::sat::{Encoding, Sat};
use crate::search::solver::{Halt, Solver};
use crate::search::sweep::Sweep;

/// The solver of a case whose given cells contradict each other.
struct Hopeless;

impl Solver for Hopeless {
    fn resume(&mut self, _: u64, _: &Limit) -> Halt {
        Halt::Exhausted
    }
}

/// Makes solvers, from tables that are worked out once for the rule.
pub(super) struct Solvers<'a> {
    problem: &'a Problem,
    pub(super) budget: Arc<Budget>,
    implications: OnceLock<Arc<Implications>>,
    #[cfg(feature = "sat")]
    encoding: OnceLock<Encoding>,
}

impl<'a> Solvers<'a> {
    pub(super) fn new(problem: &'a Problem, budget: Arc<Budget>) -> Self {
        Self {
            problem,
            budget,
            implications: OnceLock::new(),
            #[cfg(feature = "sat")]
            encoding: OnceLock::new(),
        }
    }

    /// Roughly the memory that a solver takes for a case.
    pub(super) fn bytes(&self, kind: Kind, case: Case) -> u64 {
        if kind == Kind::Guess {
            return Guesser::bytes(self.problem);
        }
        // Where cells are the same in every generation, so are their steps.
        let joined: usize = self.problem.links.iter().map(|cells| cells.len() - 1).sum();
        let places = case.window.grown(1).cells() * self.problem.generations;
        let steps = (places.min(3 * places.saturating_sub(joined)) / case.symmetry.len()) as u64;
        let per_step = match (kind, self.problem.rule.totalistic()) {
            (Kind::Sat, Some(_)) => 16 << 10,
            (Kind::Sat, None) => 64 << 10,
            _ => 400,
        };
        // Counting cells takes clauses in proportion to the cells times the bound.
        let counts = kind == Kind::Sat && (self.problem.counts_cells() || self.problem.goal == Goal::Closest);
        let (cells, known) =
            (case.window.cells() as u64, self.problem.known.as_ref().filter(|_| !self.problem.has_target()));
        let most = known.map_or(self.problem.most, |cells| cells.len() as u64);
        steps * per_step + if counts { 400 * cells * cells.min(most) } else { 0 } + (1 << 18)
    }

    pub(super) fn make(&self, case: Case, way: Way, limit: &Limit) -> Result<Box<dyn Solver>> {
        let problem = self.problem;
        if way.kind == Kind::Guess {
            return Ok(Box::new(Guesser::new(problem, limit)?));
        }
        let sweep = Sweep::new(case, way.course);
        let (mut model, places) = Model::new(problem, case, sweep, limit)?;
        if !problem.has_target() && !problem.has_givens() && !problem.background.flashes {
            break_symmetries(&mut model, &places, problem, case, sweep);
        }
        #[cfg(feature = "sat")]
        if way.kind == Kind::Sat {
            let encoding = self.encoding.get_or_init(|| Encoding::of(problem.rule.table()));
            return Ok(Box::new(Sat::new(problem, model, encoding, limit)?));
        }
        let implications = self.implications.get_or_init(|| Arc::new(Implications::of(problem.rule.table())));
        Ok(match Backtracker::new(problem, model, Arc::clone(implications), Arc::clone(&self.budget)) {
            Some(backtracker) => Box::new(backtracker),
            None => Box::new(Hopeless),
        })
    }
}
