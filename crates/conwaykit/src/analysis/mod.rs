//! What becomes of a pattern: its cycle, its objects, and their names.
//!
//! Imports point down this table.
//!
//! | Modules | Job |
//! |---|---|
//! | `identify`, `words`, `identity` | the whole verdict |
//! | `ending` | how a soup ends: as ash, or as growth with a name |
//! | `rule_range` | the rules under which a pattern runs as it does |
//! | `growth` | how its population was seen to grow |
//! | `proof` | running a pattern until it is proved to be ash, a gun, a puffer or a rake |
//! | `objects` | the things that stand in a pattern now, found in lists of cells |
//! | `cycle` | the cycle of a whole universe, found on the engines |
//! | `walls` | the live cells of a History or Super rule, and whether they meet a wall |
//! | `naming` | apgcodes and common names |

pub(crate) mod cycle;
pub(crate) mod ending;
pub(crate) mod growth;
pub(crate) mod identify;
pub(crate) mod identity;
pub(crate) mod naming;
pub(crate) mod objects;
pub(crate) mod proof;
pub(crate) mod rule_range;
#[cfg(test)]
mod tests;
mod walls;
pub(crate) mod words;
