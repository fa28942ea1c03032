//! The cell-by-cell stepper for rules of many states or long range, and random rules and cells for it.

use std::iter::zip;

use super::{Dice, reference};
use crate::model::grid::place_of;
use crate::model::rule::{Generations, History, Table, Weighted};
use crate::model::{Family, Grid, Rule, Topology};

fn aged(cell: u8, lives: bool, states: u32) -> u8 {
    match cell {
        0 => lives.into(),
        1 if lives => 1,
        _ => ((u32::from(cell) + 1) % states) as u8,
    }
}

/// The cells that a two-state rule has alive next, if `is_alive` picks the live ones now.
fn living(grid: &Grid, rule: Rule, is_alive: impl Fn(u8) -> bool) -> Vec<u8> {
    let cells: Vec<u8> = grid.states().into_iter().map(|state| is_alive(state).into()).collect();
    let two_state = Grid::from_states(grid.size(), &cells, rule).unwrap().with_topology(grid.topology()).unwrap();
    reference::step(&two_state).cells()
}

/// For each cell in turn, the state at each place of a block of this shape round it.
fn blocks(grid: &Grid, shape: &[usize]) -> impl Iterator<Item = Vec<u8>> {
    let places = |size: &[usize]| (0..size.iter().product()).map(|index| place_of(size, index)).collect::<Vec<_>>();
    let size: Vec<_> = zip(grid.size(), shape).map(|(extent, side)| extent + side - 1).collect();
    let seen = |place: &Vec<usize>| {
        let offset: Vec<_> = zip(place, shape).map(|(&at, &side)| at as i64 - side as i64 / 2).collect();
        grid.state_seen(&vec![0; size.len()], &offset)
    };
    let padded: Vec<u8> = places(&size).iter().map(seen).collect();
    let indices = |within: &[usize]| -> Vec<usize> {
        places(within)
            .iter()
            .map(|place| zip(place, &size).fold(0, |index, (at, extent)| index * extent + at))
            .collect()
    };
    let steps = indices(shape);
    indices(grid.size()).into_iter().map(move |corner| steps.iter().map(|step| padded[corner + step]).collect())
}

pub(crate) fn counts(rule: &Weighted, grid: &Grid) -> Vec<i32> {
    let weights = &rule.weights;
    let count = |(place, mut block): (Vec<usize>, Vec<u8>)| -> i32 {
        if grid.rule().is_triangular() && (place[0] + place[1]) % 2 == 1 {
            block = block.rchunks(weights.shape[1]).flatten().copied().collect();
        }
        zip(&weights.places, block).map(|(weight, state)| weight * i32::from(weights.states[state as usize])).sum()
    };
    zip(grid.places(), blocks(grid, &weights.shape)).map(count).collect()
}

fn weighted(rule: &Weighted, cell: u8, count: i32) -> u8 {
    let lives = rule.tables[usize::from(cell != 0)].iter().any(|counts| counts.contains(&count));
    aged(cell, lives, rule.weights.states.len() as u32)
}

/// A finite grid one generation later, under any rule.
pub(crate) fn step(grid: &Grid) -> Grid {
    let (cells, size) = (grid.states(), crate::model::grid::slice_size(grid.size()));
    let seen = |index: usize, down, right| grid.state_seen(&[index / size[1], index % size[1]], &[down, right]);
    let states = grid.rule().states() as usize;
    let setting = |block: Vec<u8>| block.iter().fold(0, |setting, &state| setting * states + usize::from(state));
    let block =
        |index: usize| -> [u8; 9] { std::array::from_fn(|at| seen(index, at as i64 / 3 - 1, at as i64 % 3 - 1)) };
    let next: Vec<u8> = match grid.rule().family() {
        Family::Binary(rule) if grid.size().len() == 1 && rule.totalistic().is_none() => {
            let number: u8 = rule.to_string()[1..].parse().unwrap();
            blocks(grid, &[3]).map(|block| number >> setting(block) & 1).collect()
        }
        Family::Binary(_) => return reference::step(grid),
        Family::Generations(Generations { base, states }) => {
            let lives = living(grid, base.clone().into(), |state| state == 1);
            cells.iter().zip(lives).map(|(&cell, lives)| aged(cell, lives == 1, *states)).collect()
        }
        Family::Weighted(rule) => {
            zip(&cells, counts(rule, grid)).map(|(&cell, count)| weighted(rule, cell, count)).collect()
        }
        Family::Block(rule) => blocks(grid, &rule.shape).map(|block| rule.next[setting(block)]).collect(),
        Family::History(History { base, marks }) => {
            let lives = living(grid, base.clone().into(), |state| state % 2 == 1);
            let mask = marks.neighbours;
            let neighbours = || (0..9).filter(|place| mask >> (8 - place) & 1 == 1);
            let around = |index| neighbours().fold(0, |set, place| set | 1 << block(index)[place]);
            (0..cells.len()).map(|index| History::next(cells[index], lives[index] == 1, around(index))).collect()
        }
        Family::Table(rule) => (0..cells.len()).map(|index| rule.lookup.next(&block(index))).collect(),
    };
    let later = Grid::from_states(grid.size(), &next, grid.rule().clone()).unwrap();
    later.with_topology(grid.topology()).unwrap().with_generation(grid.generation() + 1u32)
}

impl Dice {
    /// A torus in which about half the cells are dead, a quarter are in state 1, and the rest are in any.
    pub(crate) fn state_soup(&mut self, size: &[usize], rule: &Rule) -> Grid {
        let mut state = |_| [0, 0, 1, self.below(rule.states() as usize) as u8][self.below(4)];
        let states: Vec<u8> = (0..size.iter().product()).map(&mut state).collect();
        Grid::from_states(size, &states, rule.clone()).unwrap().with_topology(Topology::Torus).unwrap()
    }

    /// The spelling of a two-state rule of some kind, with no birth on 0.
    fn base_rule(&mut self) -> String {
        let rule = match self.below(4) {
            0 => self.any_rule(),
            1 => self.isotropic_rule(),
            2 => self.totalistic_rule(8),
            _ => self.pick(&["B3/S23", "B2/S34H", "B13/S012V", "B2/S"]).parse().unwrap(),
        };
        Rule::from_table(Table::from_fn(|block| block != 0 && rule.table().get(block))).to_string()
    }

    pub(crate) fn generations_rule(&mut self) -> Rule {
        format!("{}/{}", self.base_rule(), self.pick(&[3, 4, 5, 8, 9, 17, 40, 100, 256])).parse().unwrap()
    }

    pub(crate) fn history_rule(&mut self) -> Rule {
        Rule::find(&(self.base_rule() + self.pick(&["History", "Super"])), &[], true).unwrap()
    }

    /// A shape, or a kernel with stretches of equal weights.
    fn neighbourhood(&mut self, range: usize, states: usize) -> String {
        let places = (2 * range + 1).pow(2);
        let mut digits = |count: usize, choices: &[&str]| -> String {
            let mut digit = choices[0];
            let mut next = |_| {
                digit = if self.below(4) == 0 { self.pick(choices) } else { digit };
                digit
            };
            (0..count).map(&mut next).collect()
        };
        let kernels = [
            format!("@{}", digits(places / 4, &["f", "0", "9", "6", "1"])),
            format!("W{}", digits(places, &["1", "0", "2", "7", "9", "b"])),
            format!("W{}H", digits(places, &["7f", "00", "10", "85"])),
            format!("W{},0f{}", digits(places, &["1", "0", "3", "9"]), digits(states - 2, &["a", "0", "2"])),
            if range < 9 { "G" } else { "M" }.to_owned(),
        ];
        let shape = self.pick(&["M", "N", "C", "2", "B", "D", "+", "X", "*", "#", "H", "A", "3"]);
        kernels.get(self.below(15)).cloned().unwrap_or(shape.to_owned())
    }

    /// Its counts lie round those of a [soup](Dice::state_soup), and nothing is born in empty space.
    pub(crate) fn weighted_rule(&mut self, range: usize) -> Rule {
        let (states, middle) = (self.pick(&[2, 2, 3, 6, 256]), self.below(2));
        let neighbourhood = self.neighbourhood(range, states);
        let rule = |survival: &str, birth: &str| -> Rule {
            format!("R{range},C{states},M{middle},S{survival},B{birth},N{neighbourhood}").parse().unwrap()
        };
        let weights = rule("", "").weights();
        let size = weights.places.iter().sum::<i32>().max(0) as usize * usize::from(weights.states[1]);
        let mut intervals = || {
            let mut interval = |_| {
                let first = 1 + self.below(size / 2 + 1);
                format!("{first}-{}", first + self.below(size / 4 + 1))
            };
            [0, 1, 2].map(&mut interval)[..self.pick(&[1, 1, 2, 3])].join(",")
        };
        rule(&intervals(), &intervals())
    }

    /// A table in which empty space stays empty. Some are small enough to be laid out flat, and some are not.
    pub(crate) fn table_rule(&mut self) -> Rule {
        let (name, inputs) = self.pick(&[("Moore", 9), ("vonNeumann", 5), ("hexagonal", 7), ("oneDimensional", 3)]);
        let states = self.pick(&[2, 3, 4, 7, 20, 70]);
        let all = (0..states).map(|state: usize| state.to_string()).collect::<Vec<_>>().join(",");
        let mut text = format!("@RULE Random\n@TABLE\nn_states:{states}\nneighborhood:{name}\nsymmetries:none\n");
        text.extend((0..inputs).map(|place| format!("var a{place}={{{all}}}\n")));
        text += &format!("{}0\n", "0,".repeat(inputs));
        for _ in 0..10 {
            for place in 0..inputs {
                text += &if self.below(inputs) < 2 { format!("{},", self.below(2)) } else { format!("a{place},") };
            }
            text += &format!("{}\n", [0, 1, self.below(states)][self.below(3)]);
        }
        text.parse().unwrap()
    }

    /// A rule of each family in turn, with a range of 1.
    pub(crate) fn adjacent_rule(&mut self, turn: usize) -> Rule {
        [Self::generations_rule, Self::table_rule, Self::history_rule][turn % 3](self)
    }
}
