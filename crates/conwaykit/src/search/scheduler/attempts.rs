//! What is tried, and with what share of the time.
//!
//! Some attempts cover the whole box, and can prove that it holds nothing. The others are probes, each
//! of which tries a sequence of ever larger windows with one symmetry. A pattern that is thin or
//! symmetric is found there far sooner. Where there is something to aim at, one attempt only guesses.

use std::time::Duration;

use crate::model::geometry::Group;
use crate::model::{Area, Orientation, Topology};
use crate::search::problem::{Case, Problem};
use crate::search::request::{Goal, Method};
use crate::search::sweep::{Course, Sweep};

/// The time that all the probes together get, where one attempt on the whole box gets 1.
const PROBING: f64 = 1.5;
/// A sweep from a ship's front is most often the quickest. It gets so many times its share, and the others as much less.
const FROM_FRONT: f64 = 2.0;
/// A box with fewer variables is searched whole before a probe could help.
const FEWEST_TO_PROBE: usize = 48;
/// With no more free cells than this, it may be quickest to guess generation 0 and run it.
const MOST_TO_RUN: usize = 36;
/// A sequence has no more windows than this.
const MOST_WINDOWS: i64 = 40;

/// With no more cells over all its generations, SAT may well prove which pattern is the closest.
const MOST_TO_PROVE_CLOSEST: usize = 400;
/// Guessing gains nothing on a box with fewer variables.
const FEWEST_TO_GUESS: usize = 64;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    #[default]
    Backtrack,
    Sat,
    Guess,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Way {
    pub(super) kind: Kind,
    pub(super) course: Course,
}

#[derive(Default)]
pub(super) struct Attempt {
    pub(super) way: Way,
    /// The cases that are left, the next one last.
    pub(super) cases: Vec<Case>,
    pub(super) weight: f64,
    /// The seconds that it gets before the others start.
    pub(super) head_start: f64,
}

/// The seconds in which guessing usually ends, if it is going to be quick.
fn head_start(problem: &Problem) -> f64 {
    let nodes = (problem.area.cells() * if problem.is_cycle { 1 } else { problem.generations }) as f64;
    (160e-6 * nodes).min(0.1 + 20e-6 * nodes)
}

/// The time in which an easy search for an ancestor ends.
pub(super) fn first_try(problem: &Problem) -> Duration {
    Duration::from_secs_f64(head_start(problem) + 0.02)
}

/// The cases that together make the whole problem.
pub(super) fn whole(problem: &Problem) -> Vec<Case> {
    problem.symmetries.iter().map(|&symmetry| Case { window: problem.area, symmetry }).collect()
}

/// The first attempt at each whole case is by the method that takes the least memory.
pub(super) fn plan(problem: &Problem) -> Vec<Attempt> {
    let variables = problem.area.cells() * problem.generations;
    // Where empty space comes alive, there may be no still life at all.
    let may_prove = variables <= MOST_TO_PROVE_CLOSEST || (problem.is_cycle && problem.fills_grid());
    let kinds: &[Kind] = match problem.method {
        _ if problem.goal == Goal::Closest && cfg!(feature = "sat") && may_prove => &[Kind::Sat],
        _ if problem.goal == Goal::Closest => &[],
        Method::Auto if cfg!(feature = "sat") => &[Kind::Backtrack, Kind::Sat],
        Method::Sat => &[Kind::Sat],
        _ => &[Kind::Backtrack],
    };
    let mut attempts = Vec::new();
    for case in whole(problem) {
        for &kind in kinds {
            let ways = ways(problem, case, kind);
            // A sweep learns little until it has gone all the way round a torus, or through a long period.
            let suits_sat = !matches!(problem.topology, Topology::Plane | Topology::Box) || problem.generations > 4;
            let weight = match kind {
                Kind::Sat if !problem.is_cycle => 12.0,
                Kind::Sat if suits_sat => 4.0,
                _ => 1.0 / (ways.len() as f64).sqrt(),
            };
            let is_from_front = |way: &Way| {
                let (x, y) = Sweep::new(case, way.course).heading;
                x * problem.shift.0 + y * problem.shift.1 < 0
            };
            let bias = if ways.len() > 1 && ways.iter().any(is_from_front) { FROM_FRONT } else { 1.0 };
            for way in ways {
                let weight = if is_from_front(&way) { weight * bias } else { weight / bias };
                attempts.push(Attempt { way, cases: vec![case], weight, head_start: 0.0 });
            }
        }
    }
    if problem.goal == Goal::Closest || (problem.can_be_guessed && variables >= FEWEST_TO_GUESS) {
        let others: f64 = attempts.iter().map(|attempt| attempt.weight).sum();
        // Only the others can end a search that has no solution, and several generations back they seldom find one.
        let share = if problem.is_cycle || problem.generations == 1 { 0.5 } else { 4.0 };
        let weight = if problem.goal == Goal::Closest { others.max(1.0) } else { share * others };
        let way = Way { kind: Kind::Guess, ..Way::default() };
        let guess = Attempt { way, cases: whole(problem), weight, head_start: head_start(problem) };
        attempts.insert(if problem.goal == Goal::Closest { 0 } else { attempts.len() }, guess);
    }
    let has_aim = problem.has_target() || problem.known.is_some();
    if problem.goal != Goal::All && !has_aim && !problem.fills_grid() && variables >= FEWEST_TO_PROBE {
        let mut probes = Vec::new();
        for cases in sequences(problem) {
            // A pattern with no symmetry has only its few sequences to be found on.
            let weight = if cases[0].symmetry == Group::NONE { 3.0 } else { 1.0 };
            for &kind in kinds {
                let ways = ways(problem, cases[cases.len() / 2], kind).into_iter().filter(|way| !way.course.crosswise);
                probes.extend(ways.map(|way| Attempt { way, cases: cases.clone(), weight, head_start: 0.0 }));
            }
        }
        let total: f64 = probes.iter().map(|probe| probe.weight).sum();
        attempts.extend(probes.into_iter().map(|probe| Attempt { weight: probe.weight * PROBING / total, ..probe }));
    }
    attempts
}

/// The sweeps that differ for this case. A spaceship can take a hundred times longer from one end than from the other.
fn ways(problem: &Problem, case: Case, kind: Kind) -> Vec<Way> {
    let way = |backwards, crosswise| Way { kind, course: Course { backwards, crosswise, by_generations: false } };
    let mut ways = vec![way(false, false)];
    if kind == Kind::Backtrack && (problem.is_spaceship() || !problem.is_cycle || problem.has_givens()) {
        let Area { width, height, .. } = case.window;
        let is_squarish = 2 * width.max(height) <= 3 * width.min(height);
        let directions: &[bool] = if is_squarish && problem.is_spaceship() { &[false, true] } else { &[false] };
        for &crosswise in directions {
            let (x, y) = Sweep::new(case, way(false, crosswise).course).heading;
            let has_ends = !problem.is_spaceship() || x * problem.shift.0 + y * problem.shift.1 != 0;
            ways.push(way(false, crosswise));
            if has_ends {
                ways.push(way(true, crosswise));
            }
        }
        ways.dedup();
    }
    let free_cells = case.window.cells() / case.symmetry.len();
    if kind == Kind::Backtrack && problem.generations > 2 && free_cells <= MOST_TO_RUN {
        ways.push(Way { kind, course: Course { by_generations: true, ..ways[0].course } });
    }
    ways
}

/// For each symmetry and each place of its middle: windows that grow wider, taller, or both.
fn sequences(problem: &Problem) -> Vec<Vec<Case>> {
    let (area, mut sequences) = (problem.area, Vec::new());
    let is_pinned = problem.is_pinned();
    let is_wanted = |group: &Group| problem.symmetries.iter().any(|&wanted| group.includes(wanted));
    let is_square = area.width == area.height && problem.orientations(area).into_iter().any(Orientation::transposes);
    for symmetry in Group::ALL.into_iter().filter(is_wanted) {
        let flips = [(1, 0), (0, 1)].map(|axis| is_pinned || !symmetry.keeps(axis));
        let transposes = symmetry.orientations().any(Orientation::transposes);
        for (trim_x, trim_y) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
            if (trim_x == 1 && (is_pinned || !flips[0])) || (trim_y == 1 && (is_pinned || !flips[1])) {
                continue;
            }
            let largest = [area.width - trim_x, area.height - trim_y];
            for grows in [[true, true], [true, false], [false, true]] {
                // In a square box, one of the two thin sequences is the other turned over.
                if (transposes && grows != [true, true]) || (is_square && grows == [false, true]) {
                    continue;
                }
                let case_of = |side: i64| {
                    let [width, height] = [0, 1].map(|axis| {
                        let side = if grows[axis] { side.min(largest[axis]) } else { largest[axis] };
                        // A mirror keeps its place only if the side keeps its parity.
                        if flips[axis] { side - (largest[axis] - side) % 2 } else { side }
                    });
                    Case { window: area.middle(width, height), symmetry }
                };
                let is_useful = |case: &Case| {
                    let is_allowed = |orientation| problem.orientations(case.window).contains(&orientation);
                    let is_possible = || symmetry.orientations().all(is_allowed);
                    case.window.width.min(case.window.height) >= 3 && !whole(problem).contains(case) && is_possible()
                };
                let mut cases: Vec<_> = (3..MOST_WINDOWS).rev().map(case_of).collect();
                cases.dedup();
                cases.retain(is_useful);
                if !cases.is_empty() && !sequences.contains(&cases) {
                    sequences.push(cases);
                }
            }
        }
    }
    sequences
}
