//! Whether a target has no past at all, or only none in its box.
//!
//! Only the cells within n of a rectangle have a say in it n generations on. So if no setting of those gives it, then
//! nothing does, whatever lies further out. That is one more search, in a box whose outer rings may end as they like.

use crate::model::{Area, Grid, Topology};
use crate::runtime::limit::ran_out;
use crate::runtime::{Limit, Result};
use crate::search::problem::Problem;
use crate::search::request::Search;
use crate::search::scheduler::race;
use crate::search::solutions::Solutions;
use crate::search::target::Target;

/// Whether it is impossible for a `part` of the target to be so many generations old, if that can be told in time.
pub(in crate::search) fn is_impossible(
    problem: &Problem,
    part: Area,
    age: usize,
    limit: &Limit,
) -> Result<Option<bool>> {
    match search(problem, part, age, &limit.silent()) {
        Err(error) if ran_out(&error) => Ok(None),
        answer => answer,
    }
}

fn search(problem: &Problem, part: Area, age: usize, limit: &Limit) -> Result<Option<bool>> {
    let area = part.grown(age as i64);
    let mut cells = Grid::new(&area.size())?.with_topology(Topology::Box)?.with_rule(problem.rule.clone().into())?;
    let mut free = cells.clone();
    for (index, point) in area.points().enumerate() {
        match problem.wanted_of_solvers(point).filter(|_| part.has(point)) {
            Some(alive) => cells.bits_mut().set(index, alive),
            None => free.bits_mut().set(index, true),
        }
    }
    let search =
        Search { method: problem.method, ..Search::ancestor(Target::with_free_cells(cells, free)?, age as u64) };
    let problem = Problem::new(&search, limit.options())?;
    let mut solutions = Solutions::new(&problem, limit.options());
    Ok(race::run(&mut solutions, limit)?.then_some(solutions.found.is_empty()))
}
