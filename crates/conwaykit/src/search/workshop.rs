//! Making the solver for a case.

use std::sync::{Arc, OnceLock};

use super::Method;
use super::attempts::Way;
use super::backtrack::{Backtracker, Implications};
use super::breaking::break_symmetries;
use super::budget::Budget;
use super::model::Model;
use super::problem::{Case, Problem};
#[cfg(feature = "sat")]
use super::sat::{Encoding, Sat};
use super::solver::{Halt, Pause, Solver};
use super::sweep::Sweep;
use crate::runtime::error::{Error, Result};
use crate::runtime::options::Options;

/// The solver of a case whose given cells contradict each other.
struct Hopeless;

impl Solver for Hopeless {
    fn resume(&mut self, _: u64, _: &Pause) -> Halt {
        Halt::Exhausted
    }
}

/// Makes solvers, from tables that are worked out once for the rule.
pub(super) struct Workshop<'a> {
    problem: &'a Problem,
    budget: Arc<Budget>,
    implications: OnceLock<Arc<Implications>>,
    #[cfg(feature = "sat")]
    encoding: OnceLock<Encoding>,
}

impl<'a> Workshop<'a> {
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
    fn bytes(&self, method: Method, case: Case) -> u64 {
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

    /// The methods that are asked for and that fit the memory.
    pub(super) fn methods(&self, asked: Method, options: &Options) -> Result<Vec<Method>> {
        if asked == Method::Sat && !cfg!(feature = "sat") {
            return Err(Error::unsupported("this build has no SAT solver"));
        }
        let whole = Case { window: self.problem.area, symmetry: self.problem.symmetries[0] };
        let first = if asked == Method::Sat { Method::Sat } else { Method::Backtrack };
        options.check_memory(self.bytes(first, whole).into(), "the search")?;
        let mut methods = vec![first];
        if asked == Method::Auto && cfg!(feature = "sat") {
            methods.push(Method::Sat);
        }
        Ok(methods)
    }

    /// Gives nothing if there is no memory for it, or if the search is stopped meanwhile.
    pub(super) fn solver(&self, case: Case, way: Way, pause: &Pause) -> Option<Box<dyn Solver>> {
        let problem = self.problem;
        let bytes = self.bytes(way.method, case);
        let mut lease = self.budget.nothing();
        let has_room = if case.window == problem.area { lease.add(bytes) } else { lease.add_if_spare(bytes) };
        if !has_room {
            return None;
        }
        let sweep = Sweep::new(case, way.course);
        let (mut model, places) = Model::new(problem, case, sweep, pause)?;
        if problem.child.is_none() && problem.fixed.is_empty() {
            break_symmetries(&mut model, &places, problem, case, sweep);
        }
        #[cfg(feature = "sat")]
        if way.method == Method::Sat {
            let encoding = self.encoding.get_or_init(|| Encoding::of(problem.rule.table()));
            return Some(Box::new(Sat::new(problem, model, encoding, lease, pause)?));
        }
        let implications = self.implications.get_or_init(|| Arc::new(Implications::of(problem.rule.table())));
        Some(match Backtracker::new(problem, model, Arc::clone(implications), lease) {
            Some(backtracker) => Box::new(backtracker),
            None => Box::new(Hopeless),
        })
    }
}
