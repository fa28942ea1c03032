//! Making the solver for a case.

use std::sync::{Arc, OnceLock};

use super::attempts::Way;
use crate::runtime::{Limit, Result};
use crate::search::backtrack::{Backtracker, Implications};
use crate::search::breaking::break_symmetries;
use crate::search::budget::Budget;
use crate::search::model::Model;
use crate::search::problem::{Case, Problem};
use crate::search::request::Method;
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

    /// Roughly the memory that a method takes for a case.
    pub(super) fn bytes(&self, method: Method, case: Case) -> u64 {
        let steps = (case.window.grown(1).cells() * self.problem.generations / case.symmetry.len()) as u64;
        let per_step = match (method, self.problem.rule.totalistic()) {
            (Method::Sat, Some(_)) => 16 << 10,
            (Method::Sat, None) => 64 << 10,
            _ => 400,
        };
        // Counting cells takes clauses in proportion to the cells times the bound.
        let counts = method == Method::Sat && self.problem.counts_cells();
        let cells = case.window.cells() as u64;
        steps * per_step + if counts { 400 * cells * cells.min(self.problem.most) } else { 0 } + (1 << 18)
    }

    pub(super) fn make(&self, case: Case, way: Way, limit: &Limit) -> Result<Box<dyn Solver>> {
        let problem = self.problem;
        let sweep = Sweep::new(case, way.course);
        let (mut model, places) = Model::new(problem, case, sweep, limit)?;
        if problem.child.is_none() && problem.fixed.is_empty() {
            break_symmetries(&mut model, &places, problem, case, sweep);
        }
        #[cfg(feature = "sat")]
        if way.method == Method::Sat {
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
