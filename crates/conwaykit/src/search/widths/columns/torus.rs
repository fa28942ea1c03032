//! The widths of a torus: the lengths of the closed walks that gather every mark.
//!
//! Take one node of a component as the *pivot*, and spread out from it. Its shortest loop can be added to any walk
//! through it, so each length that is found starts a progression. Once there is one for every remainder, all larger
//! multiples of the component's stride are known, and only a finite list of *gaps* is in doubt. The other nodes then
//! take their turns as the pivot, spreading no further than the last gap. A pivot that has had its turn is closed,
//! with its symmetric images, so the graph soon falls apart.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use super::components::{self, Component};
use super::graph::{Graph, Node, check_memory};
use super::history::Symmetries;
use super::spread::Spread;
use crate::runtime::{Error, Limit, Result};
use crate::search::widths::progression::{Progression, sieve, simplest};

/// A closed walk with every mark, and a loop from the same node that may follow it any number of times.
struct Tour {
    walk: Vec<Node>,
    detour: Vec<Node>,
}

impl Tour {
    fn widths(&self) -> Progression {
        Progression { first: self.walk.len(), step: self.detour.len() }
    }

    fn of_width(&self, width: usize) -> Vec<Node> {
        self.walk.iter().chain(self.detour.iter().cycle()).take(width).copied().collect()
    }
}

struct TourFinder<'a> {
    graph: &'a Graph,
    symmetries: &'a Symmetries,
    limit: &'a Limit,
    spread: Spread<'a>,
    /// The nodes of the present component through which a walk of a new length might go.
    is_open: Vec<bool>,
    /// The nodes of any component that are images of a pivot.
    is_done: Vec<bool>,
    tours: Vec<Tour>,
    tour_bytes: usize,
    /// Progressions that the tours cover between them.
    tails: Vec<Progression>,
}

/// The families of widths, each with a closed walk of its first width.
pub(super) fn families(graph: &Graph, symmetries: &Symmetries, limit: &Limit) -> Result<Vec<(Progression, Vec<Node>)>> {
    let mut finder = TourFinder {
        graph,
        symmetries,
        limit,
        spread: Spread::new(graph, limit),
        is_open: vec![false; graph.len()],
        is_done: vec![false; graph.len()],
        tours: Vec::new(),
        tour_bytes: 0,
        tails: Vec::new(),
    };
    for alike in components::with_all_marks(graph, limit)?.chunk_by(|a, b| a.stride == b.stride) {
        let mut gaps = finder.gaps(alike[0].stride);
        for component in alike {
            finder.explore(component, &mut gaps)?;
        }
    }

    let TourFinder { tours, tails, .. } = finder;
    let bound = tails.iter().map(|tail| tail.first).max().unwrap_or(0);
    let held = sieve(tours.iter().map(Tour::widths), bound);
    let witnessed = |family: Progression| {
        let tour = tours.iter().find(|tour| tour.widths().contains(family.first));
        (family, tour.expect("every width that is held came from a tour").of_width(family.first))
    };
    Ok(simplest(&held, tails).into_iter().map(witnessed).collect())
}

impl TourFinder<'_> {
    /// The multiples of `stride` that have no tour, unless there are endlessly many.
    fn gaps(&self, stride: usize) -> Option<BTreeSet<usize>> {
        let multiples = Progression { first: stride, step: stride };
        let bound = self.tails.iter().filter(|tail| tail.absorbs(multiples)).map(|tail| tail.first).min()?;
        let held = sieve(self.tours.iter().map(Tour::widths), bound);
        Some(multiples.below(bound).filter(|&width| !held[width]).collect())
    }

    fn explore(&mut self, component: &Component, gaps: &mut Option<BTreeSet<usize>>) -> Result<()> {
        // Until there is a tail the component is needed whole, and an image of a pivot would have brought one.
        component.nodes.iter().for_each(|&node| self.is_open[node as usize] = !self.is_done[node as usize]);
        for &pivot in &component.nodes {
            if gaps.as_ref().is_some_and(BTreeSet::is_empty) {
                break;
            }
            if !self.is_open[pivot as usize] {
                continue;
            }
            match gaps {
                Some(gaps) => self.fill_gaps(pivot, gaps)?,
                None => {
                    self.find_tail(pivot, component.stride)?;
                    *gaps = self.gaps(component.stride);
                }
            }
            for image in self.graph.images(pivot, self.symmetries) {
                self.is_done[image as usize] = true;
                close(self.graph, &mut self.is_open, image);
            }
        }
        component.nodes.iter().for_each(|&node| self.is_open[node as usize] = false);
        Ok(())
    }

    /// Spreads until the pivot has a tour for every remainder that a multiple of `stride` can leave.
    fn find_tail(&mut self, pivot: Node, stride: usize) -> Result<()> {
        let (mut detour, mut remainders) = (Vec::new(), BTreeSet::new());
        self.spread.start([pivot]);
        loop {
            if !self.step_finds_tour(pivot, &mut detour)? {
                continue;
            }
            let width = self.spread.steps();
            if remainders.insert(width % detour.len()) {
                self.add_tour(pivot, &detour)?;
            }
            if remainders.len() == detour.len() / stride {
                self.tails.push(Progression { first: width, step: stride });
                return Ok(());
            }
        }
    }

    fn fill_gaps(&mut self, pivot: Node, gaps: &mut BTreeSet<usize>) -> Result<()> {
        let mut detour = Vec::new();
        self.spread.start([pivot]);
        while gaps.last().is_some_and(|&last| self.spread.steps() < last) && !self.spread.has_died_out() {
            if self.step_finds_tour(pivot, &mut detour)? && gaps.contains(&self.spread.steps()) {
                let widths = self.add_tour(pivot, &detour)?;
                gaps.retain(|&gap| !widths.contains(gap));
            }
        }
        Ok(())
    }

    /// Takes a step, and says whether a walk is back with every mark. The first that is back at all is the `detour`.
    fn step_finds_tour(&mut self, pivot: Node, detour: &mut Vec<Node>) -> Result<bool> {
        self.spread.step(&self.is_open)?;
        let (steps, all_marks) = (self.spread.steps(), self.graph.all_marks);
        if detour.is_empty()
            && let Some(marks) = (0..=all_marks).find(|&marks| self.spread.reaches(steps, pivot, marks))
        {
            *detour = self.spread.walk_to(steps, pivot, marks).split_off(1);
        }
        Ok(self.spread.reaches(steps, pivot, all_marks))
    }

    fn add_tour(&mut self, pivot: Node, detour: &[Node]) -> Result<Progression> {
        let walk = self.spread.walk_to(self.spread.steps(), pivot, self.graph.all_marks).split_off(1);
        self.tour_bytes += (walk.len() + detour.len()) * size_of::<Node>();
        check_memory(self.graph.bytes() + self.tour_bytes, self.limit)?;
        let tour = Tour { walk, detour: detour.to_vec() };
        let widths = tour.widths();
        self.tours.push(tour);
        Ok(widths)
    }
}

/// Closes a node, and then any that this leaves as a plain dead end.
fn close(graph: &Graph, is_open: &mut [bool], node: Node) {
    let mut pending = vec![node];
    while let Some(node) = pending.pop() {
        if !std::mem::replace(&mut is_open[node as usize], false) {
            continue;
        }
        for (near, back) in [(&graph.successors, &graph.predecessors), (&graph.predecessors, &graph.successors)] {
            // Looking through the long lists of a busy node each time would cost more than it saves.
            let is_stranded = |back: &[Node]| back.len() <= 8 && back.iter().all(|&other| !is_open[other as usize]);
            pending.extend(near.of(node).iter().filter(|&&near| is_open[near as usize] && is_stranded(back.of(near))));
        }
    }
}

/// Visits the closed walks of one length that gather every mark, each from at least one of its nodes.
pub(super) fn each_walk(
    graph: &Graph,
    width: usize,
    limit: &Limit,
    mut visit: impl FnMut(&[Node]) -> ControlFlow<Error>,
) -> Result<()> {
    let (mut spread, mut is_open) = (Spread::new(graph, limit), vec![false; graph.len()]);
    let components = components::with_all_marks(graph, limit)?;
    for component in components.iter().filter(|component| width.is_multiple_of(component.stride)) {
        component.nodes.iter().for_each(|&node| is_open[node as usize] = true);
        for &pivot in &component.nodes {
            spread.start([pivot]);
            while is_open[pivot as usize] && spread.steps() < width && !spread.has_died_out() {
                spread.step(&is_open)?;
            }
            if spread.steps() == width && spread.reaches(width, pivot, graph.all_marks) {
                let visited = spread.each_walk_to(width, pivot, graph.all_marks, |walk| visit(&walk[1..]));
                visited.break_value().map_or(Ok(()), Err)?;
            }
            close(graph, &mut is_open, pivot);
        }
    }
    Ok(())
}
