//! What the unit tests share.

mod dice;
pub(crate) mod reference;

pub(crate) use dice::Dice;
