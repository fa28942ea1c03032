//! Sharing the threads among the attempts, and gathering what they find.

use std::collections::{HashMap, VecDeque};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::attempts::{self, Attempt, Kind};
use super::solvers::Solvers;
use crate::model::Point;
use crate::runtime::sync::lock;
use crate::runtime::{Error, ErrorKind, Limit, Result, memory, threads};
use crate::search::budget::{Budget, Lease};
use crate::search::problem::{Case, Problem};
use crate::search::request::Goal;
use crate::search::solutions::{Solutions, Verified};
use crate::search::solver::{Halt, Solver};
use crate::search::sweep::Sweep;

/// The least and the most seconds in a slice of time. Slices grow, as a SAT solver loses some ground at each pause.
const SLICE: (f64, f64) = (1e-3, 0.5);
/// A SAT solver takes about so many seconds to set up, and waits as long, so an easy problem is over before it starts.
const SAT_SET_UP: f64 = 5e-3;
/// A solver that has had this many seconds is split, if there are threads for the parts.
const SPLIT_AFTER: f64 = 0.02;

/// A case that took fewer seconds than this says nothing about which way is best.
const TELLING: f64 = 2e-3;
/// The most that winning cases can multiply a way's time by.
const MOST_FAVOUR: f64 = 6.0;

/// An attempt as it stands.
#[derive(Default)]
struct Runner {
    attempt: Attempt,
    /// The solvers of its current case that no thread has, and how many threads have one or are making one.
    idle: VecDeque<(Box<dyn Solver>, Lease)>,
    busy: usize,
    has_begun: bool,
    /// The memory for its first solver, if the search cannot do without that.
    reserved: Option<Lease>,
    /// Set when the current case is no longer wanted.
    dropped: Arc<AtomicBool>,
    spent: f64,
    /// What it had spent when it began its current case.
    spent_before: f64,
}

impl Runner {
    fn new(attempt: Attempt) -> Self {
        let spent = if attempt.way.kind == Kind::Sat { SAT_SET_UP } else { 0.0 };
        Self { attempt, spent, spent_before: spent, ..Self::default() }
    }

    fn is_ready(&self) -> bool {
        !self.attempt.cases.is_empty() && (!self.idle.is_empty() || !self.has_begun)
    }

    /// Attempts with the same style do well or badly together.
    fn style(&self) -> Option<(Kind, Sweep)> {
        Some((self.attempt.way.kind, Sweep::new(*self.attempt.cases.last()?, self.attempt.way.course)))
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

struct State<'a, 'p> {
    runners: Vec<Runner>,
    /// The cases of the whole problem that have not been exhausted.
    open: Vec<Case>,
    /// How many cases each style has been the first to exhaust.
    wins: HashMap<Option<(Kind, Sweep)>, f64>,
    solutions: &'a mut Solutions<'p>,
    /// Once the race is over, why it stopped short of the goal, if it did.
    end: Option<Result<()>>,
}

struct Race<'a, 'p> {
    problem: &'p Problem,
    solvers: Solvers<'p>,
    limit: &'a Limit,
    state: Mutex<State<'a, 'p>>,
    changed: Condvar,
}

/// Adds what the solvers find to the solutions, and says whether the goal was reached in time.
pub(in crate::search) fn run(solutions: &mut Solutions, limit: &Limit) -> Result<bool> {
    let (problem, options) = (solutions.problem, limit.options());
    if problem.is_hopeless() || solutions.is_full() {
        return Ok(true);
    }
    let memory = options.memory() - solutions.budget;
    let solvers = Solvers::new(problem, Budget::new(memory));
    let mut runners: Vec<Runner> = attempts::plan(problem).into_iter().map(Runner::new).collect();

    // One attempt at each whole case is sure of its memory, so what fits does not depend on who starts first.
    let (open, mut needed) = (attempts::whole(problem), 0);
    for &case in &open {
        if let Some(runner) = runners.iter_mut().find(|runner| runner.attempt.cases == [case]) {
            let bytes = solvers.bytes(runner.attempt.way.kind, case);
            needed += u128::from(bytes);
            runner.reserved = solvers.budget.lease(bytes);
        }
    }
    memory::check(needed, memory, "the search")?;

    let state = Mutex::new(State { runners, open, wins: HashMap::new(), solutions, end: None });
    let race = Race { problem, solvers, limit, state, changed: Condvar::new() };
    options.progress().begin("searching");
    threads::each(0..options.threads(), |_| race.work());
    match race.state.into_inner().unwrap_or_else(PoisonError::into_inner).end {
        Some(Err(error)) if error.kind() != ErrorKind::TimedOut => Err(error),
        end => Ok(matches!(end, Some(Ok(())))),
    }
}

impl State<'_, '_> {
    fn finish(&mut self, end: Result<()>) {
        self.end.get_or_insert(end);
        for runner in &self.runners {
            runner.dropped.store(true, Relaxed);
        }
    }

    /// The runner that has had the least time for its weight, among those that can take a slice.
    fn most_owed(&self) -> Option<usize> {
        let favour = |runner: &Runner| (1.0 + self.wins.get(&runner.style()).unwrap_or(&0.0) / 2.0).min(MOST_FAVOUR);
        let had = |runner: &Runner| {
            (runner.spent - runner.attempt.head_start + SLICE.0) / (runner.attempt.weight * favour(runner))
        };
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
            self.finish(Ok(()));
        }
    }
}

impl<'a, 'p> Race<'a, 'p> {
    fn work(&self) {
        let mut state = lock(&self.state);
        while state.end.is_none() {
            if let Err(error) = self.limit.check() {
                state.finish(Err(error));
            } else if let Some(index) = state.most_owed() {
                state = self.take_slice(state, index);
            } else {
                let waited = self.changed.wait_timeout(state, Duration::from_millis(50));
                state = waited.unwrap_or_else(PoisonError::into_inner).0;
                continue;
            }
            self.changed.notify_all();
        }
    }

    fn take_slice<'s>(
        &'s self,
        mut state: MutexGuard<'s, State<'a, 'p>>,
        index: usize,
    ) -> MutexGuard<'s, State<'a, 'p>> {
        let clock = Instant::now();
        let most = state.solutions.most_cells();
        let runner = &mut state.runners[index];
        let (way, case) = (runner.attempt.way, runner.attempt.cases[runner.attempt.cases.len() - 1]);
        let seconds = (runner.spent / 3.0).clamp(SLICE.0, SLICE.1);
        let dropped = Arc::clone(&runner.dropped);
        let for_case = self.limit.with_stop(Arc::clone(&dropped));
        let for_slice = for_case.within(Duration::from_secs_f64(seconds));
        let (idle, reserved) = (runner.idle.pop_front(), runner.reserved.take());
        runner.busy += 1;
        runner.has_begun = true;
        // The slice is charged in advance, so that another thread does not pick the same attempt.
        runner.spent += seconds;
        drop(state);

        let spare_memory = || self.solvers.budget.lease_if_spare(self.solvers.bytes(way.kind, case));
        let mut leased = idle.or_else(|| {
            let lease = reserved.or_else(spare_memory)?;
            // Only the limit can make this fail, and then the case or the whole race is over.
            Some((self.solvers.make(case, way, &for_case).ok()?, lease))
        });
        let halt = match &mut leased {
            Some((solver, _)) => self.drive(solver.as_mut(), most, &for_slice),
            None => Halt::Spent,
        };

        let mut state = lock(&self.state);
        let runner = &mut state.runners[index];
        runner.spent += clock.elapsed().as_secs_f64() - seconds;
        if dropped.load(Relaxed) {
            return state;
        }
        runner.busy -= 1;
        let Some((mut solver, lease)) = leased.filter(|_| !matches!(halt, Halt::Spent)) else {
            runner.attempt.cases.clear();
            return state;
        };
        let other_solvers = runner.busy + runner.idle.len();
        if !matches!(halt, Halt::Exhausted) {
            let can_split = runner.spent > SPLIT_AFTER && other_solvers + 1 < self.limit.options().threads();
            if can_split && let Some(more_memory) = spare_memory() {
                runner.idle.extend(solver.split().map(|other| (other, more_memory)));
            }
            runner.idle.push_back((solver, lease));
        } else if other_solvers == 0 {
            if runner.spent - runner.spent_before > TELLING {
                let style = runner.style();
                *state.wins.entry(style).or_default() += 1.0;
            }
            state.exhaust(case);
        }
        state
    }

    /// Runs a solver until the limit, keeping what it finds, and says how it stands.
    fn drive(&self, solver: &mut dyn Solver, mut most: u64, limit: &Limit) -> Halt {
        loop {
            match solver.resume(most, limit) {
                Halt::Found(cells) => match self.keep(&cells) {
                    Ok(most_cells) => most = most_cells,
                    Err(error) => lock(&self.state).finish(Err(error)),
                },
                halt => return halt,
            }
            if limit.is_due() {
                return Halt::Paused;
            }
        }
    }

    /// Takes a solution, and says how many cells the next may have.
    fn keep(&self, cells: &[Point]) -> Result<u64> {
        let Some(solution) = Verified::new(self.problem, cells)? else {
            return Err(Error::invalid("the search gave a pattern that fails on the engine: this is a bug"));
        };
        let mut state = lock(&self.state);
        // A better start is of use even if the time has just run out on another thread.
        if state.end.is_none() || self.problem.known.is_some() {
            state.solutions.keep(solution)?;
        }
        if state.solutions.is_full() {
            state.finish(Ok(()));
        }
        let most = state.solutions.most_cells();
        self.limit.options().progress().begin(match self.problem.goal {
            Goal::All => format!("searching: {} found", state.solutions.found.len()),
            Goal::Closest => format!("searching for fewer than {} wrong cells", most + 1),
            _ => format!("searching for fewer than {} cells", most + 1),
        });
        Ok(most)
    }
}
