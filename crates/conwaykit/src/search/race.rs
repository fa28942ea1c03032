//! Sharing the threads among the attempts, and gathering what they find.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::attempts::{self, Attempt};
use super::budget::{Budget, Lease};
use super::checking::Cells;
use super::problem::{Case, Problem};
use super::solver::{Halt, Pause, Solver};
use super::sweep::Sweep;
use super::workshop::Workshop;
use super::{Goal, Method, Search};
use crate::model::grid::Grid;
use crate::runtime::error::{Error, Result};
use crate::runtime::options::Options;
use crate::runtime::sync::lock;
use crate::runtime::threads;

/// The least and the most seconds in a turn. Turns grow, as a SAT solver loses some ground at each pause.
const TURN: (f64, f64) = (1e-3, 0.5);
/// A solver that has had this many seconds is split, if there are threads for the parts.
const SPLIT_AFTER: f64 = 0.02;

/// A case that took fewer seconds than this says nothing about which way is best.
const TELLING: f64 = 2e-3;
/// The most that winning cases can multiply a way's time by.
const MOST_FAVOUR: f64 = 6.0;

/// An attempt as it stands.
struct Runner {
    attempt: Attempt,
    /// The solvers of its current case that no thread has, and how many threads have one or are making one.
    idle: VecDeque<Box<dyn Solver>>,
    busy: usize,
    has_begun: bool,
    /// Set when the current case is no longer wanted.
    dropped: Arc<AtomicBool>,
    spent: f64,
    /// What it had spent when it began its current case.
    spent_before: f64,
}

impl Runner {
    fn new(attempt: Attempt) -> Self {
        // A SAT solver is slow to set up, so an easy problem is over before it starts.
        let spent = if attempt.way.method == Method::Sat { TURN.0 } else { 0.0 };
        Self {
            attempt,
            idle: VecDeque::new(),
            busy: 0,
            has_begun: false,
            dropped: Arc::default(),
            spent,
            spent_before: spent,
        }
    }

    fn is_ready(&self) -> bool {
        !self.attempt.cases.is_empty() && (!self.idle.is_empty() || !self.has_begun)
    }

    /// Attempts with the same style do well or badly together.
    fn style(&self) -> Option<(Method, Sweep)> {
        Some((self.attempt.way.method, Sweep::new(*self.attempt.cases.last()?, self.attempt.way.course)))
    }

    fn next_case(&mut self) {
        self.spent_before = self.spent;
        self.attempt.cases.pop();
        self.dropped.store(true, Relaxed);
        self.dropped = Arc::default();
        self.idle.clear();
        self.busy = 0;
        self.has_begun = false;
    }
}

struct State {
    runners: Vec<Runner>,
    /// The cases of the whole problem that have not been exhausted.
    open: Vec<Case>,
    /// How many cases each style has been the first to exhaust.
    wins: HashMap<Option<(Method, Sweep)>, f64>,
    /// A solution for each class.
    found: BTreeMap<Cells, Grid>,
    found_bytes: Lease,
    /// The most cells that a new solution may have.
    most: u64,
    /// Whether the goal was reached, once the race is over.
    end: Option<Result<bool>>,
}

struct Race<'a> {
    problem: &'a Problem,
    workshop: Workshop<'a>,
    goal: Goal,
    options: &'a Options,
    deadline: Option<Instant>,
    state: Mutex<State>,
    changed: Condvar,
}

/// The solutions, and whether the goal was reached.
pub(super) fn run(
    problem: &Problem,
    search: &Search,
    timeout: Option<Duration>,
    options: &Options,
) -> Result<(Vec<Grid>, bool)> {
    let budget = Budget::new(options.memory());
    let workshop = Workshop::new(problem, Arc::clone(&budget));
    let methods = workshop.methods(search.method, options)?;
    let state = State {
        runners: attempts::plan(problem, &methods, search.goal).into_iter().map(Runner::new).collect(),
        open: attempts::whole(problem),
        wins: HashMap::new(),
        found: BTreeMap::new(),
        found_bytes: budget.nothing(),
        most: problem.most,
        end: None,
    };
    let deadline = timeout.and_then(|timeout| Instant::now().checked_add(timeout));
    let race = Race {
        problem,
        workshop,
        goal: search.goal,
        options,
        deadline,
        state: Mutex::new(state),
        changed: Condvar::new(),
    };
    options.progress().begin("searching");
    threads::each(0..options.threads(), |_| race.work());
    let State { found, end, .. } = race.state.into_inner().unwrap_or_else(PoisonError::into_inner);
    Ok((found.into_values().collect(), end.unwrap_or(Ok(false))?))
}

impl State {
    fn finish(&mut self, end: Result<bool>) {
        self.end.get_or_insert(end);
        for runner in &self.runners {
            runner.dropped.store(true, Relaxed);
        }
    }

    /// The runner that has had the least time for its weight, among those that can take a turn.
    fn most_owed(&self) -> Option<usize> {
        let favour = |runner: &Runner| (1.0 + self.wins.get(&runner.style()).unwrap_or(&0.0) / 2.0).min(MOST_FAVOUR);
        let had = |runner: &Runner| (runner.spent + TURN.0) / (runner.attempt.weight * favour(runner));
        let ready = self.runners.iter().enumerate().filter(|(_, runner)| runner.is_ready());
        ready.min_by(|a, b| had(a.1).total_cmp(&had(b.1))).map(|(index, _)| index)
    }

    /// Nothing is left in a case, and so nothing in those that it covers.
    fn exhaust(&mut self, case: Case) {
        self.open.retain(|&open| open != case);
        for runner in &mut self.runners {
            // Only a whole case's own attempts may close it.
            let is_settled = |other: &Case| case.covers(*other) && !self.open.contains(other);
            while runner.attempt.cases.last().is_some_and(is_settled) {
                runner.next_case();
            }
        }
        if self.open.is_empty() {
            self.finish(Ok(true));
        }
    }
}

impl Race<'_> {
    fn work(&self) {
        let mut state = lock(&self.state);
        while state.end.is_none() {
            if self.options.progress().is_cancelled() {
                state.finish(Err(Error::interrupted()));
            } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                state.finish(Ok(false));
            } else if let Some(index) = state.most_owed() {
                state = self.take_turn(state, index);
            } else if state.runners.iter().all(|runner| runner.busy == 0) {
                state.finish(Err(Error::too_large("the search needs more memory than may be used")));
            } else {
                let waited = self.changed.wait_timeout(state, Duration::from_millis(50));
                state = waited.unwrap_or_else(PoisonError::into_inner).0;
                continue;
            }
            self.changed.notify_all();
        }
    }

    fn take_turn<'a>(&'a self, mut state: MutexGuard<'a, State>, index: usize) -> MutexGuard<'a, State> {
        let clock = Instant::now();
        let most = state.most;
        let runner = &mut state.runners[index];
        let (way, case) = (runner.attempt.way, runner.attempt.cases[runner.attempt.cases.len() - 1]);
        let seconds = (runner.spent / 3.0).clamp(TURN.0, TURN.1);
        let mut until = clock + Duration::from_secs_f64(seconds);
        if let Some(deadline) = self.deadline {
            until = until.min(deadline);
        }
        let (dropped, progress) = (Arc::clone(&runner.dropped), self.options.progress().clone());
        let pause = Pause { until, deadline: self.deadline, dropped, progress };
        let idle = runner.idle.pop_front();
        runner.busy += 1;
        runner.has_begun = true;
        // The turn is charged in advance, so that another thread does not pick the same attempt.
        runner.spent += seconds;
        drop(state);

        let mut solver = idle.or_else(|| self.workshop.solver(case, way, &pause));
        let is_exhausted = match &mut solver {
            Some(solver) => self.drive(solver.as_mut(), most, &pause),
            None => false,
        };

        let mut state = lock(&self.state);
        let runner = &mut state.runners[index];
        runner.spent += clock.elapsed().as_secs_f64() - seconds;
        if pause.dropped.load(Relaxed) {
            return state;
        }
        runner.busy -= 1;
        let Some(mut solver) = solver else {
            runner.attempt.cases.clear();
            return state;
        };
        let other_solvers = runner.busy + runner.idle.len();
        if !is_exhausted {
            let can_split = runner.spent > SPLIT_AFTER && other_solvers + 1 < self.options.threads();
            if can_split {
                runner.idle.extend(solver.split());
            }
            runner.idle.push_back(solver);
        } else if other_solvers == 0 {
            if runner.spent - runner.spent_before > TELLING {
                let style = runner.style();
                *state.wins.entry(style).or_default() += 1.0;
            }
            state.exhaust(case);
        }
        state
    }

    /// Runs a solver until the pause, handing in what it finds. Says whether it has nothing left to try.
    fn drive(&self, solver: &mut dyn Solver, mut most: u64, pause: &Pause) -> bool {
        loop {
            match solver.resume(most, pause) {
                Halt::Found(cells) => most = self.hand_in(&cells),
                Halt::Exhausted => return true,
                Halt::Paused => return false,
            }
            if pause.is_due() {
                return false;
            }
        }
    }

    /// Takes a solution, and says how many cells the next may have.
    fn hand_in(&self, cells: &Cells) -> u64 {
        let examined = self.examine(cells);
        let mut state = lock(&self.state);
        match examined {
            Ok((class, grid)) => self.keep(&mut state, class, grid),
            Err(error) => state.finish(Err(error)),
        }
        state.most
    }

    /// A solution's class and grid. Unless all are wanted, there is just one class.
    fn examine(&self, cells: &Cells) -> Result<(Cells, Grid)> {
        let problem = self.problem;
        let Some(phases) = problem.phases_if_solution(cells)? else {
            return Err(Error::invalid("the search gave a pattern that fails on the engine: this is a bug"));
        };
        let class = if self.goal == Goal::All { problem.class_of(&phases) } else { Cells::new() };
        Ok((class, problem.grid(problem.area, cells)?))
    }

    fn keep(&self, state: &mut State, class: Cells, grid: Grid) {
        let population = grid.population();
        let is_known = self.goal == Goal::All && state.found.contains_key(&class);
        if state.end.is_some() || population > state.most || is_known {
            return;
        }
        let has_room = state.found_bytes.add(2048 + 16 * population + self.problem.area.cells() as u64 / 2);
        state.found.insert(class, grid);
        match self.goal {
            Goal::All if !has_room => state.finish(Ok(false)),
            Goal::All => self.options.progress().begin(format!("searching: {} found", state.found.len())),
            Goal::Minimal if population > self.problem.fewest => {
                state.most = population - 1;
                self.options.progress().begin(format!("searching for fewer than {population} cells"));
            }
            Goal::First | Goal::Minimal => state.finish(Ok(true)),
        }
    }
}
