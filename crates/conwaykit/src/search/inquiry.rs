//! A search that has been checked, for whoever decides how to settle it.

use std::time::Duration;

use super::outcome::Outcome;
use super::problem::Problem;
use super::shortlist::Shortlist;
use super::{Method, Search, race};
use crate::model::rule::Rule;
use crate::model::topology::Topology;
use crate::runtime::error::Result;
use crate::runtime::options::Options;

pub(crate) struct Inquiry<'a> {
    search: &'a Search,
    problem: Problem,
}

impl<'a> Inquiry<'a> {
    pub(crate) fn new(search: &'a Search, options: &Options) -> Result<Self> {
        Ok(Self { search, problem: Problem::new(search, options)? })
    }

    /// The time that the request allows.
    pub(crate) fn timeout(&self) -> Option<Duration> {
        self.search.timeout
    }

    /// Runs the solvers until the answer is known or the time is up.
    pub(crate) fn solve(&self, timeout: Option<Duration>, options: &Options) -> Result<Outcome> {
        if self.problem.is_hopeless() {
            return Outcome::new(&self.problem, Vec::new(), true);
        }
        let (found, complete) = race::run(&self.problem, self.search, timeout, options)?;
        Outcome::new(&self.problem, found, complete)
    }

    /// The finite grid on whose cycles all the solutions lie, if there is one and no method was asked for.
    pub(crate) fn cycling_grid(&self) -> Option<([usize; 2], Topology, Rule)> {
        let Problem { area, topology, rule, child, .. } = &self.problem;
        let has_one = child.is_none() && topology.is_finite() && self.search.method == Method::Auto;
        has_one.then(|| (area.size(), *topology, rule.clone().into()))
    }

    /// A place to gather the solutions among cycles that were found some other way.
    pub(crate) fn shortlist(&self) -> Shortlist<'_> {
        Shortlist::new(&self.problem, self.search.goal)
    }
}
