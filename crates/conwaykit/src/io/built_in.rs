//! The table of built-in patterns, which [`crate::api::patterns`] makes public.

use super::document::Document;
use super::overrides::Overrides;
use super::reading::read;
use crate::io::named_objects::NAMES;
use crate::runtime::{Options, Result};

/// A pattern that can be asked for by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BuiltIn {
    /// The name, such as `r-pentomino`.
    pub name: &'static str,
    /// What it is, in a few words.
    pub description: &'static str,
    aliases: &'static [&'static str],
    rle: &'static str,
}

const fn pattern(name: &'static str, description: &'static str, rle: &'static str) -> BuiltIn {
    BuiltIn { name, description, aliases: &[], rle }
}

impl BuiltIn {
    const fn or(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    pub(crate) fn read(&self, overrides: &Overrides, options: &Options) -> Result<Document> {
        let document = read(self.rle.as_bytes(), overrides, options)?;
        Ok(Document { name: Some(self.name.to_owned()), ..document })
    }
}

pub(crate) const ALL: &[BuiltIn] = &[
    pattern("block", "The commonest still life", "2o$2o!"),
    pattern("beehive", "A still life of 6 cells", "b2o$o2bo$b2o!"),
    pattern("loaf", "A still life of 7 cells", "b2o$o2bo$bobo$2bo!"),
    pattern("boat", "A still life of 5 cells", "2o$obo$bo!"),
    pattern("tub", "A still life of 4 cells", "bo$obo$bo!"),
    pattern("eater", "A still life that swallows gliders", "2o$obo$2bo$2b2o!").or(&["eater1", "fishhook"]),
    pattern("blinker", "The smallest oscillator, of period 2", "3o!"),
    pattern("toad", "An oscillator of period 2", "b3o$3o!"),
    pattern("beacon", "An oscillator of period 2", "2o$2o$2b2o$2b2o!"),
    pattern("clock", "An oscillator of period 2", "2bo$obo$bobo$bo!"),
    pattern(
        "pulsar",
        "An oscillator of period 3",
        "2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$2b3o3b3o$o4bobo4bo$o4bobo4bo$o4bobo4bo2$2b3o3b3o!",
    ),
    pattern("figure-eight", "An oscillator of period 8", "3o$3o$3o$3b3o$3b3o$3b3o!"),
    pattern("pentadecathlon", "An oscillator of period 15", "2bo4bo$2ob4ob2o$2bo4bo!"),
    pattern("glider", "The smallest spaceship: one cell diagonally in 4 generations", "bo$2bo$3o!"),
    pattern("lwss", "The lightweight spaceship: 2 cells in 4 generations", "bo2bo$o$o3bo$4o!")
        .or(&["lightweightspaceship"]),
    pattern("mwss", "The middleweight spaceship", "3bo$bo3bo$o$o4bo$5o!").or(&["middleweightspaceship"]),
    pattern("hwss", "The heavyweight spaceship", "3b2o$bo4bo$o$o5bo$6o!").or(&["heavyweightspaceship"]),
    pattern("r-pentomino", "5 cells that settle after 1,103 generations", "b2o$2o$bo!"),
    pattern("pi-heptomino", "7 cells that settle after 173 generations", "3o$obo$obo!"),
    pattern("diehard", "7 cells that vanish after 130 generations", "6bo$2o$bo3b3o!"),
    pattern("acorn", "7 cells that settle after 5,206 generations", "bo$3bo$2o2b3o!"),
    pattern(
        "gosper-gun",
        "Bill Gosper's gun, which fires a glider every 30 generations",
        "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!",
    )
    .or(&["gosperglidergun", "gospersgun", "gosper", "gun"]),
    pattern("switch-engine", "10 cells that grow for ever, laying blocks", "6bo$4bob2o$4bobo$4bo$2bo$obo!"),
    pattern(
        "conway",
        "The figure of xkcd 2293, in a box of 21x15: it dissolves as a glider leaves",
        "x = 15, y = 21, rule = B3/S23:P15,21\n9$6b3o$6bobo$6bobo$7bo$4bob3o$5bobobo$7bo2bo$6bobo$6bobo!",
    ),
    pattern(
        "brians-brain",
        "Brian's Brain: 4 cells that grow into an ever larger diamond",
        "x = 2, y = 2, rule = /2/3\n2A$2A!",
    ),
    pattern(
        "star-wars",
        "Star Wars: 6 cells that grow for ever, sending out ships",
        "x = 3, y = 3, rule = 345/2/4\n.2A$3A$.A!",
    ),
    pattern(
        "wireworld",
        "WireWorld: a loop that sends an electron down its wire every 10 generations",
        "x = 16, y = 3, rule = WireWorld\n.BA2C$C4.11C$.4C!",
    ),
    pattern(
        "langtons-ant",
        "Langton's ant, which builds a highway after 10,000 steps",
        "x = 1, y = 1, rule = Langtons-Ant\nB!",
    ),
    pattern(
        "bosco",
        "Bosco's rule: a spaceship under Larger than Life",
        "x = 11, y = 11, rule = Bosco\n3b4o$2b7o$b9o$2obo2b5o$2o5b4o$2o5b4o$2o5b4o$2obo2b5o$b9o$2b7o$3b4o!",
    ),
];

/// The common objects that have names. Each is described by its apgcode.
pub(crate) fn objects() -> impl Iterator<Item = BuiltIn> {
    NAMES.iter().map(|&(name, apgcode)| pattern(name, apgcode, apgcode))
}

pub(crate) fn find(name: &str) -> Option<BuiltIn> {
    let key = |name: &str| name.to_ascii_lowercase().replace(['-', '_', ' ', '\''], "");
    let wanted = key(name);
    ALL.iter()
        .copied()
        .chain(objects())
        .find(|pattern| key(pattern.name) == wanted || pattern.aliases.contains(&wanted.as_str()))
}
