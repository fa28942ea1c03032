//! Which cells influence one another as a pattern runs.
//!
//! Each cell carries a label, which its descendants inherit. Labels are joined when their cells
//! touch or have a child together. That leaves one way for two labels to matter to each other: a
//! cell that stays dead beside both, where some of them alone would have given birth. Such a cell
//! is an *inhibition*. Labels that are neither joined nor share an inhibition run alone exactly as they
//! do together, in any combination. A dying cell affects only its own place, so touching covers all that it does.

use std::hint::select_unpredictable;

use super::cells::Cell;
use super::stepper::{Block, ListStepper, StepTable, Time, scan};
use crate::model::rule::Table;

pub(crate) type Label = u32;

/// Labels that can be joined: a disjoint-set forest, in which a parent is less than its children.
pub(crate) struct Labels {
    parents: Vec<Label>,
    /// How many times two labels that were apart have been joined.
    pub(crate) joins: usize,
}

impl Labels {
    pub(crate) fn new(count: usize) -> Self {
        Self { parents: (0..count as Label).collect(), joins: 0 }
    }

    pub(crate) fn add(&mut self) -> Label {
        self.parents.push(self.parents.len() as Label);
        self.parents.len() as Label - 1
    }

    /// The least label that this one is joined with.
    pub(crate) fn root(&mut self, mut label: Label) -> Label {
        while self.parents[label as usize] != label {
            let grandparent = self.parents[self.parents[label as usize] as usize];
            self.parents[label as usize] = grandparent;
            label = grandparent;
        }
        label
    }

    /// Joins two labels, and returns their root.
    pub(crate) fn join(&mut self, a: Label, b: Label) -> Label {
        let (a, b) = (self.root(a), self.root(b));
        if a != b {
            self.parents[a.max(b) as usize] = a.min(b);
            self.joins += 1;
        }
        a.min(b)
    }

    /// For each label, the number of its group. Groups are numbered in the order of their least labels.
    fn numbers(&self) -> Vec<u32> {
        let (mut numbers, mut count) = (Vec::with_capacity(self.parents.len()), 0);
        for (label, &parent) in (0..).zip(&self.parents) {
            if parent == label {
                numbers.push(count);
                count += 1;
            } else {
                numbers.push(numbers[parent as usize]);
            }
        }
        numbers
    }

    /// Gathers the items whose labels are joined, keeping their order. Item i has label i.
    pub(super) fn gather<T>(&self, items: impl IntoIterator<Item = T>) -> Vec<Vec<T>> {
        let mut groups: Vec<Vec<T>> = Vec::new();
        groups.resize_with(self.parents.len() - self.joins, Vec::new);
        for (number, item) in self.numbers().into_iter().zip(items) {
            groups[number as usize].push(item);
        }
        groups
    }
}

/// A dead cell that stays dead, with the labels beside it and the bits of its block that each holds.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Inhibition {
    /// The parity of the generation.
    pub(crate) time: Time,
    pub(crate) shares: Vec<(Label, usize)>,
}

impl Inhibition {
    /// The same inhibition, with the shares whose labels have the same image taken together.
    pub(super) fn relabelled(&self, mut image: impl FnMut(Label) -> Label) -> Self {
        let mut shares = Vec::with_capacity(self.shares.len());
        for &(label, bits) in &self.shares {
            add_share(&mut shares, image(label), bits);
        }
        Self { time: self.time, shares }
    }

    /// Whether one of the labels would give birth here if it were alone.
    pub(super) fn gives_birth_alone(&self, stepper: &ListStepper) -> bool {
        self.shares.iter().any(|&(_, bits)| stepper.table(self.time).lives[bits])
    }

    pub(super) fn join_all(&self, labels: &mut Labels) {
        for &(label, _) in &self.shares[1..] {
            labels.join(self.shares[0].0, label);
        }
    }
}

fn add_share(shares: &mut Vec<(Label, usize)>, label: Label, bits: usize) {
    match shares.iter_mut().find(|share| share.0 == label) {
        Some(share) => share.1 |= bits,
        None => shares.push((label, bits)),
    }
}

fn some_give_birth(shares: &[(Label, usize)], table: &StepTable) -> bool {
    (1..1usize << shares.len()).any(|chosen| {
        let present = shares.iter().enumerate().filter(|(index, _)| chosen >> index & 1 == 1);
        table.lives[present.map(|(_, share)| share.1).sum::<usize>()]
    })
}

/// Some cells that kept to themselves, at the start and at the end of a trace.
pub(crate) struct Lineage {
    pub(crate) first: Vec<Cell>,
    pub(crate) last: Vec<Cell>,
}

/// Labelled cells in motion.
pub(crate) struct Trace<'a> {
    stepper: &'a ListStepper,
    pub(crate) time: Time,
    pub(crate) cells: Vec<Cell>,
    /// The label of each cell.
    pub(super) label_of: Vec<Label>,
    pub(crate) labels: Labels,
}

impl<'a> Trace<'a> {
    /// Gives cell i the label i.
    pub(super) fn of_cells(stepper: &'a ListStepper, cells: &[Cell], time: Time) -> Self {
        let label_of = (0..cells.len() as Label).collect();
        Self { stepper, time, cells: cells.to_vec(), label_of, labels: Labels::new(cells.len()) }
    }

    /// Gives every cell of group i the label i. Groups that overlap are joined.
    pub(crate) fn of_groups(stepper: &'a ListStepper, groups: impl IntoIterator<Item = Vec<Cell>>, time: Time) -> Self {
        let mut trace = Self { stepper, time, cells: Vec::new(), label_of: Vec::new(), labels: Labels::new(0) };
        let mut marked = Vec::new();
        for group in groups {
            let label = trace.labels.add();
            marked.extend(group.into_iter().map(|cell| (cell, label)));
        }
        marked.sort_unstable();
        for (cell, label) in marked {
            if trace.cells.last().is_some_and(|last| last.pair() == cell.pair()) {
                trace.labels.join(label, trace.label_of[trace.label_of.len() - 1]);
            } else {
                trace.cells.push(cell);
                trace.label_of.push(label);
            }
        }
        trace
    }

    /// The groups of joined labels, for a trace that was made [`Trace::of_cells`] from `start`.
    pub(super) fn lineages(self, start: &[Cell]) -> Vec<Lineage> {
        let groups = self.labels.gather(start.iter().copied());
        let mut lineages: Vec<_> = groups.into_iter().map(|first| Lineage { first, last: Vec::new() }).collect();
        let group_of = self.labels.numbers();
        for (&cell, &mark) in self.cells.iter().zip(&self.label_of) {
            lineages[group_of[mark as usize] as usize].last.push(cell);
        }
        lineages
    }

    /// Takes a step, and joins the labels of every inhibition as well.
    pub(crate) fn step_joining(&mut self) {
        for inhibition in self.step() {
            inhibition.join_all(&mut self.labels);
        }
    }

    /// Takes a step, and returns its inhibitions.
    pub(crate) fn step(&mut self) -> Vec<Inhibition> {
        let (stepper, table) = (self.stepper, self.stepper.table(self.time));
        let mut cells = Vec::with_capacity(self.cells.len() + 8);
        let mut label_of = Vec::with_capacity(self.cells.len() + 8);
        let (mut inhibitions, mut shares) = (Vec::new(), Vec::new());
        // Nearly every block holds one label only. This is the latest, and for how many blocks an earlier one may stay.
        let (mut latest, mut mixed_for) = (0, 0u8);
        scan(&self.cells, |block| {
            let mut is_first = block.is_fresh();
            mixed_for = select_unpredictable(is_first, 0, mixed_for.saturating_sub(1));
            for (enters, index) in block.newcomers() {
                let mark = select_unpredictable(enters, self.label_of[index], latest);
                mixed_for = select_unpredictable((mark != latest) & !is_first, 3, mixed_for);
                latest = mark;
                is_first &= !enters;
            }
            let live = stepper.live_bits(block, &self.cells);
            let next = stepper.next_middle(block, table.lives[live], &self.cells);
            if mixed_for == 0 {
                if let Some(cell) = next {
                    cells.push(cell);
                    label_of.push(latest);
                }
            } else if next.is_some() || block.bits & Table::CENTRE != 0 {
                let label = join_within(block, stepper.relevant, &self.label_of, &mut self.labels);
                if let Some(cell) = next {
                    cells.push(cell);
                    label_of.push(label);
                }
            } else if table.part_gives_life[live] {
                shares.clear();
                block.for_each_cell(stepper.relevant & live, |bit, index| {
                    add_share(&mut shares, self.labels.root(self.label_of[index]), bit);
                });
                if shares.len() > 1 && some_give_birth(&shares, table) {
                    inhibitions.push(Inhibition { time: self.time & 1, shares: shares.clone() });
                }
            }
        });
        (self.cells, self.label_of) = (cells, label_of);
        self.time += 1;
        inhibitions
    }
}

/// Joins the labels of the relevant cells in a block, of which there must be one, and returns one of them.
#[inline(always)]
fn join_within(block: Block, relevant: usize, label_of: &[Label], labels: &mut Labels) -> Label {
    let mut joined = Label::MAX;
    block.for_each_cell(relevant, |_, index| {
        if joined == Label::MAX {
            joined = label_of[index];
        } else if joined != label_of[index] {
            joined = labels.join(joined, label_of[index]);
        }
    });
    joined
}
