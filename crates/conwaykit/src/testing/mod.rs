//! What the unit tests share.

pub(crate) mod conditions;
mod dice;
mod gluings;
mod golly_states;
mod kernels;
pub(crate) mod plane;
pub(crate) mod reference;

pub(crate) use dice::Dice;
pub(crate) mod states;
