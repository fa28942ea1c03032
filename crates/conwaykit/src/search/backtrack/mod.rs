//! Backtracking with propagation.
//!
//! Guess the first unknown cell of the sweep, fill in all that the rule then forces, and go on; at a
//! contradiction, take back the latest guess and try its other value. It does millions of guesses a second and
//! remembers little, which suits thin boxes and those with no solution.
//!
//! A cell that could take neither value is often stuck whatever the last few guesses were. So after a guess is taken
//! back, such cells are tried first.

mod board;
mod implications;
mod memo;

use std::sync::{Arc, Mutex};

use super::budget::Budget;
use super::model::{DEAD, Model, Pairs, Var};
use super::problem::Problem;
use super::solver::{Halt, Solver};
use crate::runtime::Limit;
use crate::runtime::sync::lock;
use board::{Board, Wiring};
pub(super) use implications::Implications;
use implications::{OFF, ON, UNKNOWN};
use memo::Memo;

const GUESSES_BETWEEN_CHECKS: u64 = 256;
/// A dead end that took fewer guesses is not worth a place in the memo.
const FEWEST_GUESSES_TO_REMEMBER: u64 = 4;
/// The stuck variables that are kept.
const MOST_STUCK: usize = 2;

/// What the solvers of one case share.
struct Shared {
    model: Model,
    wiring: Wiring,
    /// The model's differences, then its orderings.
    lists: Vec<Pairs>,
    differences: usize,
    frontiers: Vec<Vec<Var>>,
    key_words: usize,
    /// How many cells of generation 0 each variable is; empty if the population does not matter.
    weights: Vec<u32>,
    fewest: u64,
    /// The memos that no thread is using.
    memos: Mutex<Vec<Memo>>,
    budget: Arc<Budget>,
}

/// How far a list of pairs is known to be equal.
#[derive(Clone, Copy)]
struct Cursor {
    list: u32,
    pair: u32,
}

/// How things stand when all that is forced has been filled in.
#[derive(Clone, Copy, Default)]
struct Position {
    /// The length of the board's trail.
    known: usize,
    /// Where its unsettled lists start and end among the cursors.
    cursors: (usize, usize),
    /// The live and the dead cells of generation 0.
    live: u64,
    dead: u64,
}

#[derive(Clone, Copy)]
struct Guess {
    var: Var,
    /// Whether the other value is still to be tried.
    is_open: bool,
    /// Whether it is the first guess on its line, and all that comes of it has been a dead end here.
    is_memorable: bool,
    /// Whether its first value was a contradiction at once.
    has_failed: bool,
    /// How many guesses were made before it.
    serial: u64,
    before: Position,
}

#[derive(Clone)]
pub(super) struct Backtracker {
    shared: Arc<Shared>,
    board: Board,
    guesses: Vec<Guess>,
    cursors: Vec<Cursor>,
    /// Whether the latest guess may still lead to a new solution.
    is_promising: bool,
    /// Variables that lately could take neither value, the latest first.
    stuck: [Var; MOST_STUCK],
    made: u64,
    key: Vec<u64>,
}

impl Backtracker {
    /// Gives nothing if the given cells contradict each other.
    pub(super) fn new(
        problem: &Problem,
        mut model: Model,
        implications: Arc<Implications>,
        budget: Arc<Budget>,
    ) -> Option<Self> {
        let frontiers = memo::frontiers(&model);
        let wiring = Wiring::new(&mut model, implications);
        let board = Board::new(&model, &wiring)?;
        let differences = model.differences.len();
        let lists: Vec<_> = model.differences.drain(..).chain(model.orderings.drain(..)).collect();
        let mut weights = Vec::new();
        if problem.counts_cells() {
            weights.resize(model.variables(), 0);
            for &var in model.first_generation() {
                weights[var as usize] += 1;
            }
        }
        let cursors = (0..lists.len() as u32).map(|list| Cursor { list, pair: 0 }).collect();
        let key_words = 1 + (frontiers.iter().map(Vec::len).max().unwrap_or(0) + lists.len()).div_ceil(64);
        let (fewest, memos) = (problem.fewest, Mutex::default());
        let shared = Shared { model, wiring, lists, differences, frontiers, key_words, weights, fewest, memos, budget };
        let (shared, key) = (Arc::new(shared), vec![0; key_words]);
        Some(Self { shared, board, guesses: Vec::new(), cursors, is_promising: true, stuck: [DEAD; _], made: 0, key })
    }

    fn search(&mut self, shared: &Shared, memo: &mut Memo, most: u64, limit: &Limit) -> Halt {
        loop {
            while !self.is_promising {
                if !self.take_back(shared, memo) {
                    return Halt::Exhausted;
                }
            }
            self.is_promising = false;
            let Some(before) = self.position(shared, most) else { continue };
            let last = self.guesses.last().map_or(0, |guess| guess.var as usize);
            let Some(var) = (last..self.board.values.len()).find(|&var| self.board.values[var] == UNKNOWN) else {
                for guess in &mut self.guesses {
                    guess.is_memorable = false;
                }
                return Halt::Found(shared.model.pattern(|var| self.board.values[var as usize] == ON));
            };
            let line = shared.model.lines[var];
            let is_memorable = line != shared.model.lines[last] && !shared.frontiers[line as usize].is_empty();
            if is_memorable && memo.rules_out(self.key(shared, line, before), before.live) {
                continue;
            }
            self.is_promising = self.board.set(&shared.wiring, var as Var, OFF);
            let (has_failed, serial) = (!self.is_promising, self.made);
            self.guesses.push(Guess { var: var as Var, is_open: true, is_memorable, has_failed, serial, before });
            self.made += 1;
            if self.made.is_multiple_of(GUESSES_BETWEEN_CHECKS) && limit.is_due() {
                return Halt::Paused;
            }
        }
    }

    /// Tries the other value of the latest guess, or drops it. Says whether there was a guess.
    #[inline]
    fn take_back(&mut self, shared: &Shared, memo: &mut Memo) -> bool {
        let Some(guess) = self.guesses.last_mut() else { return false };
        let Guess { var, is_memorable, has_failed, serial, before, .. } = *guess;
        if guess.is_open {
            guess.is_open = false;
            self.board.undo(&shared.wiring, before.known);
            let is_possible = self.board.set(&shared.wiring, var, ON);
            if has_failed && !is_possible {
                self.note_stuck(var);
            }
            self.is_promising = is_possible && self.try_stuck(&shared.wiring);
        } else {
            self.guesses.pop();
            if is_memorable && self.made - serial >= FEWEST_GUESSES_TO_REMEMBER {
                memo.insert(self.key(shared, shared.model.lines[var as usize], before), before.live);
            }
        }
        true
    }

    fn note_stuck(&mut self, var: Var) {
        let place = self.stuck.iter().position(|&known| known == var).unwrap_or(MOST_STUCK - 1);
        self.stuck[..=place].rotate_right(1);
        self.stuck[0] = var;
    }

    /// Sets each stuck variable that can take only one value now, and says whether all can take any.
    fn try_stuck(&mut self, wiring: &Wiring) -> bool {
        for var in self.stuck {
            if self.board.values[var as usize] == UNKNOWN && !self.board.try_both(wiring, var) {
                self.note_stuck(var);
                return false;
            }
        }
        true
    }

    /// Brings the population and the lists up to date with the board. Gives nothing if one of them fails.
    #[inline]
    fn position(&mut self, shared: &Shared, most: u64) -> Option<Position> {
        let values = &self.board.values;
        let at_first = Position { cursors: (0, shared.lists.len()), ..Position::default() };
        let Position { known, cursors: (start, end), mut live, mut dead } =
            self.guesses.last().map_or(at_first, |guess| guess.before);
        if !shared.weights.is_empty() {
            for &var in &self.board.trail[known..] {
                let weight = u64::from(shared.weights[var as usize]);
                if values[var as usize] == ON {
                    live += weight;
                } else {
                    dead += weight;
                }
            }
            if live > most || dead + shared.fewest > shared.model.window.cells() as u64 {
                return None;
            }
        }
        self.cursors.truncate(end);
        for index in start..end {
            let Cursor { list, mut pair } = self.cursors[index];
            let is_ordering = list as usize >= shared.differences;
            loop {
                let pair_values = |&(a, b): &(Var, Var)| (values[a as usize], values[b as usize]);
                match shared.lists[list as usize].get(pair as usize).map(pair_values) {
                    Some((UNKNOWN, _) | (_, UNKNOWN)) => {
                        self.cursors.push(Cursor { list, pair });
                        break;
                    }
                    Some((a, b)) if a == b => pair += 1,
                    Some((OFF, _)) if is_ordering => return None,
                    None if !is_ordering => return None,
                    _ => break,
                }
            }
        }
        Some(Position { known: self.board.trail.len(), cursors: (end, self.cursors.len()), live, dead })
    }

    /// All that the search from the start of `line` depends on, but for an upper bound on the population.
    fn key(&mut self, shared: &Shared, line: u32, position: Position) -> &[u64] {
        self.key.fill(0);
        // With a lower bound too, neither of two populations stands for the other.
        self.key[0] = u64::from(line) | if shared.fewest > 0 { position.live << 32 } else { 0 };
        let frontier = &shared.frontiers[line as usize];
        for (word, vars) in self.key[1..].iter_mut().zip(frontier.chunks(64)) {
            *word =
                vars.iter().rev().fold(0, |word, &var| word << 1 | u64::from(self.board.values[var as usize] == ON));
        }
        for cursor in &self.cursors[position.cursors.0..position.cursors.1] {
            let bit = frontier.len() + cursor.list as usize;
            self.key[1 + bit / 64] |= 1 << (bit % 64);
        }
        &self.key
    }
}

impl Solver for Backtracker {
    fn resume(&mut self, most: u64, limit: &Limit) -> Halt {
        let shared = Arc::clone(&self.shared);
        let spare = lock(&shared.memos).pop();
        let mut memo = spare.unwrap_or_else(|| Memo::new(shared.key_words, &shared.budget));
        let halt = self.search(&shared, &mut memo, most, limit);
        lock(&shared.memos).push(memo);
        halt
    }

    /// Gives away the other value of the earliest open guess, which is likely to be the most work.
    fn split(&mut self) -> Option<Box<dyn Solver>> {
        let depth = self.guesses.iter().position(|guess| guess.is_open)?;
        // Neither solver will see all that comes of these guesses.
        for guess in &mut self.guesses[..=depth] {
            guess.is_memorable = false;
        }
        let mut other = self.clone();
        other.guesses.truncate(depth + 1);
        other.is_promising = false;
        self.guesses[depth].is_open = false;
        Some(Box::new(other))
    }
}
