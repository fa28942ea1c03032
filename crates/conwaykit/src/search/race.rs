//! Sharing the threads among the attempts, and gathering what they find.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::attempts::{self, Attempt};
use super::budget::{Budget, Lease};
use super::checking::Cells;
use super::problem::{Case, Problem};
use super::solver::{Halt, Pause, Solver, Workshop};
use super::sweep::Sweep;
use super::{Goal, Method, Search};
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::base::threads;
use crate::grid::Grid;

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
        std::mem::take(&mut self.dropped).store(true, Relaxed);
        (self.idle, self.busy, self.has_begun) = (VecDeque::new(), 0, false);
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
pub(super) fn run(problem: &Problem, search: &Search, options: &Options) -> Result<(Vec<Grid>, bool)> {
    let budget = Budget::new(options.memory());
    let workshop = Workshop::new(problem, Arc::clone(&budget));
    let runner = |attempt: Attempt| {
        // A SAT solver is slow to set up, so an easy problem is over before it starts.
        let spent = if attempt.way.method == Method::Sat { TURN.0 } else { 0.0 };
        Runner {
            attempt,
            idle: VecDeque::new(),
            busy: 0,
            has_begun: false,
            dropped: Arc::default(),
            spent,
            spent_before: spent,
        }
    };
    let runners =
        attempts::plan(problem, &workshop.methods(search.method, options)?, search.goal).into_iter().map(runner);
    let state = State {
        runners: runners.collect(),
        open: attempts::whole(problem),
        wins: HashMap::new(),
        found: BTreeMap::new(),
        found_bytes: budget.nothing(),
        most: problem.most,
        end: None,
    };
    let deadline = search.timeout.and_then(|timeout| Instant::now().checked_add(timeout));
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
        self.runners.iter().for_each(|runner| runner.dropped.store(true, Relaxed));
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
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn work(&self) {
        let mut state = self.lock();
        while state.end.is_none() {
            let favour =
                |runner: &Runner| (1.0 + state.wins.get(&runner.style()).unwrap_or(&0.0) / 2.0).min(MOST_FAVOUR);
            let owed = |runner: &Runner| (runner.spent + TURN.0) / (runner.attempt.weight * favour(runner));
            let ready = state.runners.iter().enumerate().filter(|(_, runner)| runner.is_ready());
            match ready.min_by(|a, b| owed(a.1).total_cmp(&owed(b.1))).map(|(index, _)| index) {
                _ if self.options.progress().is_cancelled() => state.finish(Err(Error::interrupted())),
                _ if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) => state.finish(Ok(false)),
                Some(index) => state = self.take_turn(state, index),
                None if state.runners.iter().all(|runner| runner.busy == 0) => {
                    state.finish(Err(Error::too_large("the search needs more memory than may be used")));
                }
                None => {
                    let waited = self.changed.wait_timeout(state, Duration::from_millis(50));
                    state = waited.unwrap_or_else(PoisonError::into_inner).0;
                    continue;
                }
            }
            self.changed.notify_all();
        }
    }

    fn take_turn<'a>(&'a self, mut state: MutexGuard<'a, State>, index: usize) -> MutexGuard<'a, State> {
        let (mut most, runner, clock) = (state.most, &mut state.runners[index], Instant::now());
        let (way, case) = (runner.attempt.way, runner.attempt.cases[runner.attempt.cases.len() - 1]);
        let seconds = (runner.spent / 3.0).clamp(TURN.0, TURN.1);
        let until = self.deadline.into_iter().fold(clock + Duration::from_secs_f64(seconds), Instant::min);
        let (dropped, progress) = (Arc::clone(&runner.dropped), self.options.progress().clone());
        let (pause, solver) = (Pause { until, deadline: self.deadline, dropped, progress }, runner.idle.pop_front());
        // The turn is charged in advance, so that another thread does not pick the same attempt.
        (runner.busy, runner.has_begun, runner.spent) = (runner.busy + 1, true, runner.spent + seconds);
        drop(state);

        let mut solver = solver.or_else(|| self.workshop.solver(case, way, &pause));
        let is_exhausted = solver.as_mut().is_some_and(|solver| {
            loop {
                match solver.resume(most, &pause) {
                    Halt::Found(cells) => most = self.hand_in(&cells),
                    halt => return matches!(halt, Halt::Exhausted),
                }
                if pause.is_due() {
                    return false;
                }
            }
        });

        let mut state = self.lock();
        let runner = &mut state.runners[index];
        runner.spent += clock.elapsed().as_secs_f64() - seconds;
        if pause.dropped.load(Relaxed) {
            return state;
        }
        runner.busy -= 1;
        match solver {
            None => runner.attempt.cases.clear(),
            Some(_) if is_exhausted && runner.busy + runner.idle.len() == 0 => {
                let (style, is_telling) = (runner.style(), runner.spent - runner.spent_before > TELLING);
                *state.wins.entry(style).or_default() += f64::from(is_telling);
                state.exhaust(case);
            }
            Some(_) if is_exhausted => {}
            Some(mut solver) => {
                let can_split =
                    runner.spent > SPLIT_AFTER && runner.busy + runner.idle.len() + 1 < self.options.threads();
                runner.idle.extend(can_split.then(|| solver.split()).flatten().into_iter().chain([solver]));
            }
        }
        state
    }

    /// Takes a solution, and says how many cells the next may have.
    fn hand_in(&self, cells: &Cells) -> u64 {
        let problem = self.problem;
        let class = problem
            .confirmed(cells)
            .map(|phases| if self.goal == Goal::All { problem.class_of(&phases) } else { Cells::new() });
        let solution = class.and_then(|class| Ok((class, problem.grid(problem.area, cells)?)));
        let (mut state, population) = (self.lock(), cells.len() as u64);
        match solution {
            Err(error) => state.finish(Err(error)),
            Ok(_) if state.end.is_some() || population > state.most => {}
            Ok((class, _)) if self.goal == Goal::All && state.found.contains_key(&class) => {}
            Ok((class, grid)) => {
                let has_room = state.found_bytes.add(2048 + 16 * population + problem.area.cells() as u64 / 2);
                state.found.insert(class, grid);
                match self.goal {
                    Goal::All if !has_room => state.finish(Ok(false)),
                    Goal::All => self.options.progress().begin(format!("searching: {} found", state.found.len())),
                    Goal::Minimal if population > problem.fewest => {
                        state.most = population - 1;
                        self.options.progress().begin(format!("searching for fewer than {population} cells"));
                    }
                    Goal::First | Goal::Minimal => state.finish(Ok(true)),
                }
            }
        }
        state.most
    }
}
