//! Guessing a part of space and time afresh, by belief propagation.
//!
//! Each cell of each generation is a *node*, which weighs the 512 states of its block. It trades
//! [messages](crate::kernel::messages) with the four nodes beside it, and a single number with the same cell in the
//! generations before and after. At first the nodes are doubtful, and what they hear fades. As the doubt is taken away,
//! it comes back to them louder round every loop of four, until they all agree on one pattern. That is a kind of
//! annealing. The latest generation goes first, and the earlier ones follow while it can still give way to them.
//!
//! The numbers here were tuned on soups under Life. Costs are in nats: a cost of 1 makes a thing e times less likely.

use std::ops::Range;

use fearless_simd::Simd;
use rand_mt::Mt64;

use super::field::{Field, Layer, STEPS};
use super::uniform;
use crate::kernel::messages::{Costs, Evidence, Firmness, Message, update};
use crate::model::Area;
use crate::model::rule::Table;
use crate::runtime::simd::Level;

const UNITS_A_NAT: f64 = 16.0;
/// What it costs to go against a given cell, or to let a still cell change.
const FORBIDDEN: i16 = 2000;
/// The slots of a block that lie beyond each side of its centre.
const BEYOND: [usize; 4] = [0o700, 0o444, 0o007, 0o111];
/// The nats that it costs for an ancestor to miss a cell of its target, for a still cell to, and for a part not to fit
/// what lies round it.
const MISSING: f64 = 21.0;
const MISSING_WHEN_STILL: f64 = 4.0;
const NOT_FITTING: f64 = 14.0;
/// The most nats by which chance favours a cell, which breaks ties and makes each guess differ.
const NOISE: f64 = 0.2;
/// How much wider a disc is in each earlier generation, which must make way for what changes after it.
pub(super) const WIDENING: f64 = 2.3;
/// How far one generation has cooled when the one before it starts.
const LAG: f64 = 0.31;
const SWEEPS_AFTER_COOLING: usize = 8;
const SWEEPS_BETWEEN_NOISE: usize = 8;
const NONE: u32 = u32::MAX;

/// Roughly the memory for each cell of each generation.
pub(super) const BYTES_A_NODE: usize = size_of::<[Message; 4]>() + size_of::<Node>();

fn units(nats: f64) -> i16 {
    (nats * UNITS_A_NAT).round() as i16
}

/// The costs of blocks.
pub(super) struct Tables {
    rule: Costs,
    /// For still cells, one for each of their tables. Else for generation 0, for generation 1, and for the rest.
    costs: Vec<Costs>,
}

impl Tables {
    pub(super) fn for_ancestors(rule: &Table, prior: &[f64]) -> Self {
        // It matters less whether a generation has a past, the less of a past it needs.
        let weights = [0.22, 0.72, 1.38];
        let costs = weights.map(|weight| Costs::from_fn(|block| units(weight * prior[block])));
        Self { rule: Costs::from_fn(|block| -i16::from(rule.get(block))), costs: costs.into() }
    }

    pub(super) fn for_still_cells(tables: &[Table]) -> Self {
        let costs = |table: &Table| Costs::from_fn(|block| if table.get(block) { 0 } else { FORBIDDEN });
        Self { rule: Costs::from_fn(|_| 0), costs: tables.iter().map(costs).collect() }
    }
}

/// What to guess afresh, and how.
#[derive(Clone, Copy, Default)]
pub(super) struct Part {
    /// A cell and a radius, or else everywhere.
    pub(super) disc: Option<(usize, f64)>,
    /// The latest generation that may change.
    pub(super) latest: usize,
    /// The sweeps in which each generation loses its doubt.
    pub(super) cooling: usize,
}

#[derive(Clone, Copy)]
struct Node {
    cell: u32,
    costs: u32,
    /// Where the message for each side goes.
    to: [u32; 4],
    reorderings: [u8; 4],
    /// The nodes of the same cell.
    earlier: u32,
    later: u32,
    /// What it costs more for the cell to be alive: by itself, by chance, and by what the generation before says.
    bias: i16,
    noise: i16,
    from_earlier: i16,
    /// What it costs more for it to be alive next.
    from_later: i16,
    /// A cell may change only if every node that sees it takes part.
    may_change: bool,
    /// Its state in the best guess so far.
    best: u8,
}

/// How one generation is swept.
#[derive(Clone, Copy)]
struct Temper {
    firmness: Firmness,
    /// In 256ths: how much of its belief a node passes on in time, and how much of what it heard from there it takes off.
    to_later: [i32; 2],
    to_earlier: [i32; 2],
    /// No message in time is stronger.
    strongest: i32,
}

impl Temper {
    /// When the cooling has gone this far, from 0 to 1.
    fn at(cooled: f64) -> Self {
        let between = |first: f64, last: f64| first + (last - first) * cooled;
        let fraction = |value: f64| (value * 256.0).round() as i32;
        // At a third, the nine blocks that hold a cell together count it just once.
        let doubt = fraction(between(0.367, 0.257)) as i16;
        Self {
            firmness: Firmness { doubt, cap: units(between(6.0, 14.0)) },
            to_later: [between(0.44, 0.76), 0.3].map(fraction),
            to_earlier: [0.95, 0.755].map(fraction),
            strongest: units(56.0).into(),
        }
    }

    #[inline(always)]
    fn pass_on(self, [passed, echo]: [i32; 2], belief: i16, heard: i16) -> i16 {
        ((passed * i32::from(belief) - echo * i32::from(heard)) >> 8).clamp(-self.strongest, self.strongest) as i16
    }
}

/// A part that is being guessed.
pub(super) struct Beliefs {
    part: Part,
    nodes: Vec<Node>,
    /// The nodes of each generation, the latest first.
    layers: Vec<Range<usize>>,
    /// What each node has heard. Messages that nobody hears go to one more at the end.
    heard: Vec<[Message; 4]>,
    /// For each cell, its node in the generation that is being added.
    node_of: Vec<u32>,
    sweeps: usize,
    /// The penalty of the part as it was, and at its best.
    before: u64,
    least: u64,
}

impl Beliefs {
    pub(super) fn new(field: &Field) -> Self {
        let node_of = vec![NONE; field.cells() + 1];
        Self {
            part: Part::default(),
            nodes: Vec::new(),
            layers: Vec::new(),
            heard: Vec::new(),
            node_of,
            sweeps: 0,
            before: 0,
            least: 0,
        }
    }

    /// Forgets what `guess` has in the part, and holds on to what lies round it.
    pub(super) fn begin(&mut self, field: &Field, guess: &[Layer], part: Part) {
        (self.part, self.sweeps) = (part, 0);
        self.nodes.clear();
        self.layers.clear();
        self.heard.clear();
        for generation in (0..=part.latest).rev() {
            self.add_layer(field, guess, generation);
        }
        let unheard = 4 * self.nodes.len() as u32;
        for to in self.nodes.iter_mut().flat_map(|node| &mut node.to) {
            *to = unheard.min(*to);
        }
        self.heard.push([Message::SILENT; 4]);
        self.before = self.penalty(field, guess);
        // A fresh guess at the whole is taken however it compares with the last.
        self.least = if self.is_whole() { u64::MAX } else { self.before };
    }

    /// The cells of the part by diagonals, along which no node waits for the one before it.
    fn cells_of(&self, field: &Field, generation: usize) -> Vec<usize> {
        let Some((centre, radius)) = self.part.disc else {
            let Area { width, height, .. } = field.area;
            let diagonal = |sum: i64| (0.max(sum - width + 1)..height.min(sum + 1)).map(move |y| y * width + sum - y);
            return (0..width + height - 1).flat_map(diagonal).map(|cell| cell as usize).collect();
        };
        let radius = radius + WIDENING * (self.part.latest - generation) as f64;
        let reach = (radius as i64).min(field.area.width.max(field.area.height));
        let offsets = (-2 * reach..=2 * reach).flat_map(|sum| (-reach..=reach).map(move |dy| (sum - dy, dy)));
        let inside = offsets.filter(|&(dx, dy)| ((dx * dx + dy * dy) as f64) <= radius * radius);
        inside.filter_map(|offset| field.cell_from(centre, offset)).collect()
    }

    fn add_layer(&mut self, field: &Field, guess: &[Layer], generation: usize) {
        let (first, mut cells) = (self.nodes.len(), Vec::new());
        // On a small torus the disc meets itself.
        for cell in self.cells_of(field, generation) {
            if self.node_of[cell] == NONE {
                self.node_of[cell] = (first + cells.len()) as u32;
                cells.push(cell);
            }
        }
        for &cell in &cells {
            self.add_node(field, guess, generation, cell);
        }
        for later in self.layers.last().cloned().unwrap_or_default() {
            let earlier = self.node_of[self.nodes[later].cell as usize];
            self.nodes[later].earlier = earlier;
            let node = &mut self.nodes[earlier as usize];
            (node.later, node.from_later) = (later as u32, 0);
        }
        for cell in cells {
            self.node_of[cell] = NONE;
        }
        self.layers.push(first..self.nodes.len());
    }

    fn add_node(&mut self, field: &Field, guess: &[Layer], generation: usize, cell: usize) {
        let leaning = |wanted: Option<bool>, cost: i16| wanted.map_or(0, |alive| if alive { -cost } else { cost });
        let (pin, aim) = (field.pins[generation][cell], |nats| leaning(field.wanted[cell], units(nats)));
        let (costs, bias, from_later) = match (&field.stillness, guess.get(generation + 1)) {
            (Some(still), _) => (still.table_of[cell], aim(MISSING_WHEN_STILL), 0),
            (None, None) => (generation.min(2) as u32, 0, aim(MISSING)),
            (None, Some(next)) => (generation.min(2) as u32, 0, leaning(Some(next[cell] == 1), FORBIDDEN / 2)),
        };
        let takes_part = |&cell: &u32| cell as usize == field.cells() || self.node_of[cell as usize] != NONE;
        let mut node = Node {
            cell: cell as u32,
            costs,
            to: [NONE; 4],
            reorderings: [0; 4],
            earlier: NONE,
            later: NONE,
            bias: bias + leaning(pin, FORBIDDEN),
            noise: 0,
            from_earlier: 0,
            from_later,
            may_change: pin.is_none() && field.seen[cell].iter().all(takes_part),
            best: guess[generation][cell],
        };
        let (mut heard, block) = ([Message::SILENT; 4], field.block(&guess[generation], cell));
        for side in 0..STEPS.len() {
            match field.neighbours[cell][side] {
                Some(other) if takes_part(&other.cell) => {
                    node.to[side] = 4 * self.node_of[other.cell as usize] + u32::from(other.side);
                    node.reorderings[side] = other.reordering;
                }
                Some(_) => heard[side] = Message::favouring(side, block, 0o777, units(NOT_FITTING)),
                None => heard[side] = Message::favouring(side, block, BEYOND[side], FORBIDDEN),
            }
        }
        self.nodes.push(node);
        self.heard.push(heard);
    }

    fn generations(&self) -> impl Iterator<Item = (usize, Range<usize>)> + use<> {
        (0..=self.part.latest).rev().zip(self.layers.clone())
    }

    fn penalty(&self, field: &Field, guess: &[Layer]) -> u64 {
        let of_layer = |(generation, nodes): (usize, Range<usize>)| -> u64 {
            self.nodes[nodes].iter().map(|node| field.penalty(guess, generation, node.cell as usize)).sum()
        };
        self.generations().map(of_layer).sum()
    }

    pub(super) fn is_whole(&self) -> bool {
        self.part.disc.is_none()
    }

    /// The nodes that a sweep visits at most.
    pub(super) fn size(&self) -> usize {
        self.nodes.len()
    }

    /// Takes the guessing one sweep further, and changes `guess` as it goes. At the end, it leaves the best that it has
    /// seen there, and says by how much that has lowered the penalty.
    pub(super) fn sweep(
        &mut self,
        field: &Field,
        tables: &Tables,
        guess: &mut [Layer],
        dice: &mut Mt64,
        level: Level,
    ) -> Option<u64> {
        let cooling = self.part.cooling;
        let (lag, noise) = ((cooling as f64 * LAG) as usize, f64::from(units(NOISE)));
        for (generation, nodes) in self.generations() {
            let Some(age) = self.sweeps.checked_sub(lag * (self.part.latest - generation)) else { break };
            if age.is_multiple_of(SWEEPS_BETWEEN_NOISE) {
                for node in &mut self.nodes[nodes.clone()] {
                    node.noise = (noise * (2.0 * uniform(dice) - 1.0)).round() as i16;
                }
            }
            let (temper, layer) = (Temper::at((age as f64 / cooling as f64).min(1.0)), &mut guess[generation]);
            fearless_simd::dispatch!(level.for_numbers(), simd => self.sweep_layer(simd, field, tables, nodes, temper, layer));
        }
        self.sweeps += 1;
        let age = self.sweeps.checked_sub(lag * self.part.latest)?;
        let is_cold = age == cooling + SWEEPS_AFTER_COOLING;
        if is_cold || age.is_multiple_of(cooling / 32 + 1) {
            self.keep_if_best(field, guess);
        }
        if !is_cold && self.least > 0 {
            return None;
        }
        for (generation, nodes) in self.generations() {
            for node in &self.nodes[nodes] {
                guess[generation][node.cell as usize] = node.best;
            }
        }
        Some(self.before.saturating_sub(self.least))
    }

    /// A guess that is only as good is kept too, so that a fault can wander to where it can be mended.
    fn keep_if_best(&mut self, field: &Field, guess: &[Layer]) {
        let penalty = self.penalty(field, guess);
        if penalty <= self.least {
            self.least = penalty;
            for (generation, nodes) in self.generations() {
                for node in &mut self.nodes[nodes] {
                    node.best = guess[generation][node.cell as usize];
                }
            }
        }
    }

    #[inline(always)]
    fn sweep_layer<S: Simd>(
        &mut self,
        simd: S,
        field: &Field,
        tables: &Tables,
        nodes: Range<usize>,
        temper: Temper,
        layer: &mut Layer,
    ) {
        for index in nodes.clone() {
            let (node, belief) = self.update::<S, true>(simd, field, tables, index, temper);
            if let Some(later) = self.nodes.get_mut(node.later as usize) {
                later.from_earlier = temper.pass_on(temper.to_later, belief, node.from_later);
            }
        }
        for index in nodes.rev() {
            let (node, belief) = self.update::<S, false>(simd, field, tables, index, temper);
            if let Some(earlier) = self.nodes.get_mut(node.earlier as usize) {
                earlier.from_later = temper.pass_on(temper.to_earlier, belief, node.from_earlier);
            }
            if node.may_change {
                layer[node.cell as usize] = u8::from(belief < 0);
            }
        }
    }

    #[inline(always)]
    fn update<S: Simd, const FORWARDS: bool>(
        &mut self,
        simd: S,
        field: &Field,
        tables: &Tables,
        index: usize,
        temper: Temper,
    ) -> (Node, i16) {
        let (node, [first, second]) = (self.nodes[index], if FORWARDS { [2, 3] } else { [0, 1] });
        let evidence = Evidence {
            heard: &self.heard[index],
            costs: &tables.costs[node.costs as usize],
            rule: &tables.rule,
            now: node.bias + node.noise + node.from_earlier,
            next: node.from_later,
        };
        let reorderings = [
            &field.reorderings[usize::from(node.reorderings[first])],
            &field.reorderings[usize::from(node.reorderings[second])],
        ];
        let (messages, belief) = update::<S, FORWARDS>(simd, &evidence, temper.firmness, reorderings);
        let heard = self.heard.as_flattened_mut();
        heard[node.to[first] as usize] = messages[0];
        heard[node.to[second] as usize] = messages[1];
        (node, belief)
    }
}
