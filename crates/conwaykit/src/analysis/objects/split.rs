//! Splitting a group of cells that repeats into its objects, by Catagolue's convention.
//!
//! Cells that touch, in one generation or from one to the next, are an *island*, and an island is
//! never cut. Islands affect each other only at inhibitions, where they prevent a birth. A way of
//! sharing the islands among pieces is *sound* if no piece would give birth at any inhibition by
//! itself, for then each runs alone exactly as it does in the group. A group is split in any sound
//! way, and so are its pieces, until none can be.

use std::collections::BTreeMap;
use std::sync::Arc;

use hashbrown::HashMap;

use super::cells::{self, Cell};
use super::influence::{Inhibition, Label, Labels, Trace};
use super::orbit::{Cycle, Orbit, Split};
use super::stepper::{ListStepper, Time};
use crate::analysis::naming::apgcode::Encoder;
use crate::model::{Binary, Rule};
use crate::runtime::{Error, Limit, Options, Result};

/// The most cells that a cycle may have in all its phases together.
pub(crate) const MAX_CYCLE_CELLS: usize = 1 << 23;
/// Phases are kept while looking for a cycle only up to this many cells, as most long searches fail.
const MAX_UNPROVED_CELLS: usize = 1 << 14;
/// The remembered shapes are forgotten when they hold this many cells in all their phases.
const MAX_REMEMBERED_CELLS: usize = 1 << 19;
/// The search for a sound split tries up to this many pieces at once, and this many choices.
/// Four pieces are enough for any still life, by the four-colour theorem.
const MAX_PIECES: Label = 8;
const MAX_CHOICES: usize = 1 << 20;
/// A cycle with more cells in all takes long to put in order, so its standard phase is one of its smallest.
const MAX_ORDERED_CELLS: usize = 1 << 16;

/// Finds cycles, objects and apgcodes under one rule, and remembers the shapes that it has met.
pub(crate) struct Splitter {
    pub(crate) rule: Binary,
    pub(crate) stepper: ListStepper,
    encoder: Encoder,
    known: HashMap<(Time, Vec<Cell>), Arc<Cycle>>,
    remembered_cells: usize,
}

impl Splitter {
    pub(crate) fn new(rule: &Binary) -> Self {
        Self::with_states(rule, 2)
    }

    /// One for a two-state or a Generations rule. Any other is refused, and `work` then reads as "finding objects".
    pub(crate) fn for_rule(rule: &Rule, work: &str) -> Result<Self> {
        let base = rule.base_for(work)?;
        if rule.states() > 2 && rule.has_b0() {
            return Err(Error::unsupported(format!(
                "{work} takes no Generations rule with birth on 0, such as {rule}"
            )));
        }
        Ok(Self::with_states(base, rule.states()))
    }

    fn with_states(rule: &Binary, states: u32) -> Self {
        let (stepper, encoder) = (ListStepper::new(rule, states), Encoder::new(rule, states));
        Self { rule: rule.clone(), stepper, encoder, known: HashMap::new(), remembered_cells: 0 }
    }

    /// The objects of a group of cells, given as (x, y) in any order, which stands alone in generation
    /// `time`. There is no answer unless the group as a whole comes back, in place or moved, within
    /// `longest_period` generations. The objects do not depend on its phase, place or orientation.
    pub(crate) fn split(&mut self, group: &[(i64, i64)], time: Time, longest_period: u64) -> Option<Vec<Orbit>> {
        let cells = cells::sorted(group.iter().copied().map(Cell::new));
        if cells.is_empty() {
            return Some(Vec::new());
        }
        // Nothing can stop this work or refuse it memory, so it never fails.
        let options = &Options::new().with_memory(u64::MAX);
        let longest = Time::try_from(longest_period).unwrap_or(Time::MAX);
        let whole = self.orbit(&cells, time, longest, &mut Limit::new(options)).ok()??;
        self.objects(&[whole], options).ok()
    }

    /// Catagolue's name for an object, such as `xq4_153`.
    pub(crate) fn apgcode<'a>(&self, object: &'a Orbit) -> &'a str {
        let cycle = &object.cycle;
        cycle.apgcode.get_or_init(|| {
            let mut form = None;
            for phase in
                cycle.phases.iter().skip(cycle.parity as usize).step_by(self.stepper.background_period as usize)
            {
                self.encoder.shorten(&mut form, phase.iter().map(|cell| (cell.pair(), cell.age + 1)));
            }
            Encoder::code(object.kind(), object.period(), cycle.phases[0].len(), form.as_deref())
        })
    }

    /// How many of the objects have each apgcode.
    pub(crate) fn count(&self, objects: &[Orbit]) -> BTreeMap<String, u64> {
        let mut counts = BTreeMap::<&str, u64>::new();
        for object in objects {
            *counts.entry(self.apgcode(object)).or_default() += 1;
        }
        counts.into_iter().map(|(code, count)| (code.to_owned(), count)).collect()
    }

    /// The orbit of some cells, which are not none, if they come back within `longest` generations and the limit.
    ///
    /// Only a failure is paid for, and a shape that is remembered fails just as it would if it were new. So no
    /// answer depends on what the splitter has met before, as on another thread.
    pub(crate) fn orbit(
        &mut self,
        cells: &[Cell],
        time: Time,
        longest: Time,
        limit: &mut Limit,
    ) -> Result<Option<Orbit>> {
        let origin = cells[0].place();
        let key = (time.rem_euclid(self.stepper.background_period), cells::shifted(cells, Cell::ZERO - origin));
        if let Some(cycle) = self.known.get(&key) {
            let work = cycle.phases[1..].iter().take(longest as usize).map(|phase| phase.len() as u64 + 1).sum();
            if cycle.period() <= longest && (work == 0 || work < limit.work_left()) {
                return Ok(Some(Orbit { cycle: Arc::clone(cycle), origin, start: time }));
            }
            limit.spend(work);
            return Ok(None);
        }
        let Some(cycle) = self.find_cycle(&key.1, key.0, longest, limit)? else { return Ok(None) };
        let cycle = Arc::new(cycle);
        self.remembered_cells += cycle.phases.iter().map(Vec::len).sum::<usize>();
        if self.remembered_cells > MAX_REMEMBERED_CELLS {
            self.known.clear();
            self.remembered_cells = 0;
        } else {
            self.known.insert(key, Arc::clone(&cycle));
        }
        Ok(Some(Orbit { cycle, origin, start: time }))
    }

    fn find_cycle(&self, first: &[Cell], parity: Time, longest: Time, limit: &mut Limit) -> Result<Option<Cycle>> {
        let (mut phases, mut last) = (vec![first.to_vec()], first.to_vec());
        let (mut total, mut work) = (first.len(), 0);
        for period in 1..=longest {
            let next = self.stepper.step(&last, parity + period - 1);
            if period % self.stepper.background_period == 0
                && let Some(displacement) = cells::displacement(first, &next)
            {
                for time in phases.len() as Time..period {
                    limit.options().check_memory((total * size_of::<Cell>()) as u128, "the phases of an object")?;
                    phases.push(self.stepper.step(&phases[phases.len() - 1], parity + time - 1));
                }
                return Ok(Some(Cycle::new(phases, displacement, parity)));
            }
            limit.check()?;
            total += next.len();
            let is_stuck = next.is_empty() || (self.stepper.background_period == 1 && next == last);
            if is_stuck || total > MAX_CYCLE_CELLS.max(4 * first.len()) {
                break;
            }
            work += next.len() as u64 + 1;
            if work >= limit.work_left() {
                break;
            }
            if total <= MAX_UNPROVED_CELLS {
                phases.push(next.clone());
            }
            last = next;
        }
        limit.spend(work);
        Ok(None)
    }

    /// The objects that some orbits split into.
    pub(crate) fn objects(&mut self, orbits: &[Orbit], options: &Options) -> Result<Vec<Orbit>> {
        let mut limit = Limit::new(options);
        let mut pending: Vec<Orbit> = orbits.iter().rev().cloned().collect();
        let mut objects = Vec::with_capacity(orbits.len());
        while let Some(orbit) = pending.pop() {
            let cycle = &orbit.cycle;
            if cycle.split.get().is_none() {
                let split = self.find_split(cycle, &mut limit)?;
                cycle.split.get_or_init(|| split);
            }
            if let Some(Split::Pieces(pieces)) = cycle.split.get() {
                let delay = orbit.start - cycle.parity;
                pending.extend(pieces.iter().rev().map(|piece| piece.moved(orbit.origin.pair(), delay)));
            } else {
                objects.push(orbit);
            }
        }
        Ok(objects)
    }

    /// Looks for one sound split.
    fn find_split(&mut self, cycle: &Cycle, limit: &mut Limit) -> Result<Split> {
        let mut islands = Islands::new(&self.stepper, cycle, 0, limit)?;
        if islands.labels.joins + 1 == islands.cells.len() {
            return Ok(Split::OneObject);
        }
        // Joining gives a sound split that is quick to find and nearly always the finest. It may have just one piece.
        islands.join_dependent(usize::MAX);
        let (mut phase, mut groups) = (0, islands.labels.gather(islands.cells.iter().copied()));
        if groups.len() == 1 {
            // Here there may be several answers, so the search starts from a standard phase and orientation.
            let order;
            (phase, order) = self.standard_order(cycle);
            let mut choices_left = MAX_CHOICES;
            match Islands::new(&self.stepper, cycle, phase, limit)?.split_by_search(&order, &mut choices_left) {
                Some(found) => groups = found,
                None if choices_left == 0 => return Ok(Split::Unknown),
                None => return Ok(Split::OneObject),
            }
        }
        let mut pieces = Vec::new();
        for group in groups {
            match self.orbit(&group, cycle.parity + phase as Time, cycle.period(), limit)? {
                Some(piece) => pieces.push(piece),
                None => return Ok(Split::Unknown),
            }
        }
        Ok(Split::Pieces(pieces))
    }

    /// A phase, and an order for its cells, that are the same however the cycle is turned and wherever it starts.
    fn standard_order(&self, cycle: &Cycle) -> (usize, Vec<usize>) {
        let mut best: Option<(Vec<Cell>, usize, Vec<usize>)> = None;
        let symmetries = self.rule.symmetries();
        let phases = (cycle.parity as usize..cycle.phases.len()).step_by(self.stepper.background_period as usize);
        let fewest = phases.clone().map(|phase| cycle.phases[phase].len()).min();
        let is_small = cycle.phases.iter().map(Vec::len).sum::<usize>() <= MAX_ORDERED_CELLS;
        for phase in phases.filter(|&phase| is_small || Some(cycle.phases[phase].len()) == fewest) {
            for symmetry in &symmetries {
                let turned = cycle.phases[phase].iter().map(|cell| cell.oriented(*symmetry));
                let mut image: Vec<(Cell, usize)> = turned.zip(0..).collect();
                image.sort_unstable();
                let shape: Vec<Cell> = image.iter().map(|&(cell, _)| cell - image[0].0).collect();
                if best.as_ref().is_none_or(|best| shape < best.0) {
                    best = Some((shape, phase, image.iter().map(|&(_, index)| index).collect()));
                }
            }
        }
        best.map(|(_, phase, order)| (phase, order)).unwrap_or_default()
    }
}

/// The islands of a cycle, as labels on the cells of one phase, and the inhibitions between them.
struct Islands<'a> {
    stepper: &'a ListStepper,
    cells: &'a [Cell],
    labels: Labels,
    inhibitions: Vec<Inhibition>,
}

impl<'a> Islands<'a> {
    fn new(stepper: &'a ListStepper, cycle: &'a Cycle, phase: usize, limit: &mut Limit) -> Result<Self> {
        let cells = &cycle.phases[phase];
        let mut trace = Trace::of_cells(stepper, cells, cycle.parity + phase as Time);
        let mut inhibitions = Vec::new();
        for _ in 0..cycle.period() {
            limit.pay(trace.cells.len())?;
            inhibitions.extend(trace.step());
        }
        // After a period, each cell is the one that it started as.
        for (label, &mark) in (0..).zip(&trace.label_of) {
            trace.labels.join(label, mark);
        }
        let mut islands = Self { stepper, cells, labels: trace.labels, inhibitions };
        // An island that would give birth, with only one other to prevent it, belongs with that one.
        islands.join_dependent(2);
        Ok(islands)
    }

    /// Joins all the islands at each inhibition of at most `most` where one needs company, until there is no such inhibition.
    fn join_dependent(&mut self, most: usize) {
        loop {
            for inhibition in &mut self.inhibitions {
                *inhibition = inhibition.relabelled(|label| self.labels.root(label));
            }
            self.inhibitions.retain(|inhibition| inhibition.shares.len() > 1);
            let before = self.labels.joins;
            for inhibition in &self.inhibitions {
                if inhibition.shares.len() <= most && inhibition.gives_birth_alone(self.stepper) {
                    inhibition.join_all(&mut self.labels);
                }
            }
            if self.labels.joins == before {
                return;
            }
        }
    }

    /// A sound split into as few pieces as can be but at least two, if one is found.
    /// Islands are tried in the order in which their cells come in `order`.
    fn split_by_search(&mut self, order: &[usize], choices_left: &mut usize) -> Option<Vec<Vec<Cell>>> {
        let mut numbers = HashMap::<Label, Label>::new();
        for &index in order {
            let next = numbers.len() as Label;
            numbers.entry(self.labels.root(index as Label)).or_insert(next);
        }
        // Each inhibition is checked as soon as the last of its islands has a piece.
        let mut checks = vec![Vec::new(); numbers.len()];
        for inhibition in &self.inhibitions {
            let inhibition = inhibition.relabelled(|label| numbers[&label]);
            let last = inhibition.shares.iter().map(|share| share.0).max().unwrap_or(0);
            checks[last as usize].push(inhibition);
        }
        for list in &mut checks {
            list.sort_unstable();
            list.dedup();
        }
        for count in 2..=MAX_PIECES.min(numbers.len() as Label) {
            if let Some(piece_of) = self.share_out(&checks, count, choices_left) {
                let mut groups = vec![Vec::new(); count as usize];
                for (label, &cell) in (0..).zip(self.cells) {
                    groups[piece_of[numbers[&self.labels.root(label)] as usize] as usize].push(cell);
                }
                return Some(groups);
            }
        }
        None
    }

    /// By backtracking, a piece for each island such that all `count` pieces are used and all checks pass.
    fn share_out(&self, checks: &[Vec<Inhibition>], count: Label, choices_left: &mut usize) -> Option<Vec<Label>> {
        // The pieces chosen so far, and the highest among each choice and those before it.
        let (mut chosen, mut highest): (Vec<Label>, Vec<Label>) = (vec![0], vec![0]);
        let mut candidate = 0;
        while !chosen.is_empty() && *choices_left > 0 {
            *choices_left -= 1;
            let (island, used) = (chosen.len(), highest[highest.len() - 1] + 1);
            if island == checks.len() && used == count {
                return Some(chosen);
            }
            // Pieces are alike, so only the first unused one need be tried.
            if island == checks.len() || candidate > used.min(count - 1) {
                candidate = chosen.pop()? + 1;
                highest.pop();
                continue;
            }
            chosen.push(candidate);
            let fails =
                |check: &Inhibition| check.relabelled(|label| chosen[label as usize]).gives_birth_alone(self.stepper);
            if checks[island].iter().any(fails) {
                chosen.pop();
                candidate += 1;
            } else {
                highest.push(candidate.max(used - 1));
                candidate = 0;
            }
        }
        None
    }
}
