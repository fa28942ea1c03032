//! How a soup ends: as ash, or as growth with the objects that have settled beside it.
//!
//! Ash is proved, and so is a gun, a puffer or a rake. Any other growth is named for what it was seen to do, with the
//! prefixes that Catagolue uses.

mod linear;
pub(crate) mod quick;
mod replicator;
mod standing;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use num_traits::ToPrimitive;

use super::growth::Growth;
use super::objects::cells::{self, Cell};
use super::objects::split::Splitter;
use super::proof::ash::{Ash, Attempts};
use super::proof::guess::prove_source;
use super::proof::sampler::Sampler;
use crate::model::{Area, Pattern};
use crate::runtime::{Limit, Options, Result};

const SAMPLES: usize = 1 << 9;
/// For each generation of the limit, the work on proofs of ash and on those of a source.
const WORK_PER_GENERATION: (u64, u64) = (16, 64);
/// A soup has exploded when its population passes the first number plus the second times its first.
const EXPLOSION: (u64, u64) = (1 << 16, 2);
/// A steady rise that no one source explains is believed after the first number of generations, plus the second for each
/// cell across the start. By then any output has crossed the start and come back several times.
const PATIENCE: (u64, u64) = (1 << 14, 32);

/// How many objects have each apgcode.
pub(crate) type Counts = BTreeMap<String, u64>;

pub(crate) enum Ending {
    Ash(Ash),
    /// The name of the growing part, and the objects that have settled beside it.
    Growth {
        name: String,
        counts: Counts,
        evidence: Evidence,
    },
    Unknown,
}

/// What a soup's growth was told by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Evidence {
    Source,
    Replicator,
    Population,
}

/// Runs a pattern of the plane until its ending is known, or as far as generation `limit`. The splitter must be one for
/// its rule.
///
/// A replicator counts only once it has left the area `within`. So it is found at the same generation, with the same
/// objects, from any earlier one at which it was still inside.
pub(crate) fn follow(
    pattern: &Pattern,
    limit: u64,
    within: Area,
    splitter: &mut Splitter,
    options: &Options,
) -> Result<Ending> {
    let first = pattern.generation().to_u64().unwrap_or(0);
    let mut sampler = Sampler::new(pattern, limit - first, SAMPLES, options)?;
    sampler.most_cells = EXPLOSION.0 + EXPLOSION.1 * sampler.samples[0];
    let mut as_ash = Attempts::new(limit * WORK_PER_GENERATION.0, options);
    let mut as_source = Attempts::new(limit * WORK_PER_GENERATION.1, options);
    let (mut next_look, mut next_source) = (replicator::next_look(first), 0);
    let across = pattern.bounding_box().and_then(|bounds| bounds.width.max(bounds.height).to_u64()).unwrap_or(0);
    let growth = |name: &str, counts, evidence| Ok(Ending::Growth { name: name.to_owned(), counts, evidence });

    while !sampler.is_over() {
        let trend = sampler.run_until(next_look - first)?;
        if first + sampler.elapsed == next_look {
            if let Some(counts) = replicator::look(&sampler, within, splitter, options)? {
                return growth("zz_REPLICATOR", counts, Evidence::Replicator);
            }
            next_look = replicator::next_look(next_look + 1);
        }
        let Some(trend) = trend else { continue };
        if !trend.grows {
            if let Some(ash) = as_ash.prove_ash(&sampler, trend.period, splitter)? {
                return Ok(Ending::Ash(ash));
            }
        } else if sampler.elapsed >= next_source {
            next_source = sampler.elapsed + sampler.elapsed / 2;
            let (now, time) = (sampler.pattern()?, sampler.time());
            let prove =
                |cells: &[Cell], _, work: &mut Limit| prove_source(splitter, (&now, cells, time), trend.period, work);
            if let Some(source) = as_source.make(&sampler, 0, prove)? {
                let (name, counts) = linear::of_source(&now, &source, splitter, options)?;
                return growth(&name, counts, Evidence::Source);
            }
            if sampler.elapsed >= PATIENCE.0.saturating_add(across.saturating_mul(PATIENCE.1))
                && let Some(name) = linear::name(&now, trend.period as u64, options)?
            {
                return growth(&name, standing_now(&sampler, splitter, options)?, Evidence::Population);
            }
        }
    }
    let name = match (Growth::of(&sampler.samples), sampler.has_exploded) {
        (Some(Growth::Quadratic), _) => "zz_QUADRATIC",
        (Some(Growth::Linear), _) => "zz_LINEAR",
        (_, true) => "zz_EXPLOSIVE",
        (_, false) => return Ok(as_ash.prove_ash_at_limit(&sampler, splitter)?.map_or(Ending::Unknown, Ending::Ash)),
    };
    growth(name, standing_now(&sampler, splitter, options)?, Evidence::Population)
}

fn standing_now(sampler: &Sampler, splitter: &mut Splitter, options: &Options) -> Result<Counts> {
    let clusters = standing::clusters(&cells::of_pattern(&sampler.pattern()?, options)?, standing::SQUARE);
    let objects = standing::objects(&clusters, sampler.time(), splitter, options)?;
    Ok(splitter.count(&objects))
}

#[cfg(test)]
pub(crate) fn settle(pattern: &Pattern, limit: u64, splitter: &mut Splitter, options: &Options) -> Result<Option<Ash>> {
    let limit = limit + pattern.generation().to_u64().unwrap_or(0);
    Ok(match follow(pattern, limit, Area::default(), splitter, options)? {
        Ending::Ash(ash) => Some(ash),
        _ => None,
    })
}
