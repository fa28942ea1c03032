//! The engines for cells of one byte each.

pub(crate) mod padded;
pub(crate) mod patches;

fn population_of<'a>(rows: impl Iterator<Item = &'a [u8]>) -> u64 {
    rows.map(|row| row.iter().filter(|&&state| state != 0).count() as u64).sum()
}
