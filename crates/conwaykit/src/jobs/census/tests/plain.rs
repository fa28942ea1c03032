//! A census by a table of all states and the reference stepper, which judges the real one.

use std::collections::{BTreeMap, BTreeSet};

use crate::jobs::census::{Census, Class, Report};
use crate::model::Grid;
use crate::testing::reference;

pub(super) fn state_of(grid: &Grid) -> usize {
    grid.cells().iter().rev().fold(0, |state, &cell| 2 * state + usize::from(cell))
}

pub(super) struct Table(Vec<usize>);

impl Table {
    pub(super) fn new(census: &Census) -> Self {
        let successor = |state| state_of(&reference::step(&census.grid(state).unwrap()));
        Self((0..1 << census.cells()).map(successor).collect())
    }

    /// The transient, and the cycle from its least state on.
    pub(super) fn fate(&self, start: usize) -> (u64, Vec<usize>) {
        let (mut run, mut seen, mut state) = (Vec::new(), BTreeMap::new(), start);
        while *seen.entry(state).or_insert(run.len()) == run.len() {
            run.push(state);
            state = self.0[state];
        }
        let mut cycle = run.split_off(seen[&state]);
        let least = (0..cycle.len()).min_by_key(|&phase| cycle[phase]).unwrap();
        cycle.rotate_left(least);
        (run.len() as u64, cycle)
    }

    /// Whether moving each cell `c` to `moved[c]` commutes with stepping.
    pub(super) fn commutes_with(&self, moved: &[u8]) -> bool {
        (0..self.0.len()).all(|state| self.0[image(moved, state)] == image(moved, self.0[state]))
    }

    /// Checks every figure and example, counting classes under `group`.
    pub(super) fn check(&self, report: &Report, group: &[Vec<u8>]) {
        let about = format!("{:?} {:?} {}", report.size, report.topology, report.rule);
        let fates: Vec<_> = (0..self.0.len()).map(|start| self.fate(start)).collect();
        let class = |cycle: &[usize]| group.iter().flat_map(|g| cycle.iter().map(|&s| image(g, s))).min().unwrap();
        let mut periods = BTreeMap::<u64, (u128, BTreeSet<usize>)>::new();
        for cycle in fates.iter().map(|(_, cycle)| cycle).collect::<BTreeSet<_>>() {
            let (cycles, classes) = periods.entry(cycle.len() as u64).or_default();
            *cycles += 1;
            classes.insert(class(cycle));
        }
        assert_eq!(report.periods.len(), periods.len(), "{about}");
        for (found, (period, (cycles, classes))) in report.periods.iter().zip(periods) {
            assert_eq!((found.period, found.cycles, found.classes), (period, cycles, classes.len() as u128), "{about}");
            assert!(found.examples.iter().map(state_of).eq(classes.into_iter().take(1000)), "{about}");
        }

        let mut transients = vec![0; report.longest_transient as usize + 1];
        let mut basins = BTreeMap::<&[usize], u128>::new();
        for (transient, cycle) in &fates {
            transients[*transient as usize] += 1;
            *basins.entry(cycle).or_default() += 1;
        }
        assert_eq!(report.transients, Some(transients), "{about}");
        for row in &report.periods {
            let ending = fates.iter().filter(|(_, cycle)| cycle.len() as u64 == row.period).count();
            assert_eq!(row.states, Some(ending as u128), "{about}");
        }
        let mut classes = BTreeMap::<usize, (u64, u64, u128)>::new();
        for (cycle, states) in basins {
            let (_, count, total) = classes.entry(class(cycle)).or_insert((cycle.len() as u64, 0, 0));
            (*count, *total) = (*count + 1, *total + states);
        }
        let listed = report.cycles.as_ref().unwrap();
        let entry = |found: &Class| (state_of(&found.grid), (found.period, found.count, found.states));
        assert_eq!((listed.len(), listed.iter().map(entry).collect()), (classes.len(), classes), "{about}");

        let records = [
            (report.longest_transient, &report.record_starts.longest_transient),
            (report.longest_run, &report.record_starts.longest_run),
            (report.longest_run_to_still, &report.record_starts.longest_run_to_still),
        ];
        for (kind, (record, start)) in records.into_iter().enumerate() {
            let length = |&(transient, ref cycle): &(u64, Vec<usize>)| {
                [Some(transient), Some(transient + cycle.len() as u64), (cycle.len() == 1).then_some(transient + 1)]
                    [kind]
            };
            let longest = fates.iter().filter_map(length).max();
            let first = fates.iter().position(|fate| longest.is_some() && length(fate) == longest);
            assert_eq!((record, start.as_ref().map(state_of)), (longest.unwrap_or(0), first), "{about}");
        }
        assert_eq!(report.die_out, fates.iter().filter(|(_, cycle)| *cycle == [0]).count() as u128, "{about}");
        let children = self.0.iter().collect::<BTreeSet<_>>().len();
        assert_eq!(report.gardens_of_eden, Some((self.0.len() - children) as u64), "{about}");
    }
}

fn image(moved: &[u8], state: usize) -> usize {
    moved.iter().enumerate().map(|(cell, to)| (state >> cell & 1) << to).sum()
}
