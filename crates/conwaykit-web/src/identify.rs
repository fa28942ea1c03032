//! What a pattern turns into.

use conwaykit::{BigUint, Options, Universe};
use serde::Serialize;

use crate::objects::{self, Inventory};
use crate::protocol::Big;
use crate::refusal::Result;
use crate::session::Snapshot;

/// The most generations in which to look for a verdict.
const LIMIT: u64 = 100_000;

#[derive(Serialize)]
pub(crate) struct Finding {
    edition: u64,
    generation: Big<BigUint>,
    selection: bool,
    limit: u64,
    /// The verdict in words, which only a rule of two states has.
    summary: Option<String>,
    fate: Option<Fate>,
    objects: Option<Inventory>,
}

#[derive(Serialize)]
struct Fate {
    kind: String,
    period: Option<Big<u64>>,
    transient: Option<Big<u64>>,
    displacement: Vec<Big<i64>>,
    apgcode: Option<String>,
}

pub(crate) fn identify(snapshot: &Snapshot, options: &Options) -> Result<Finding> {
    let universe = &snapshot.document.universe;
    let (summary, fate) = match universe.rule().states() {
        2 => verdict(universe, options)?,
        _ => (None, repeat(universe, options)?),
    };
    // A selection is run alone, so its final objects may never stand in the whole pattern.
    let lifespan = fate.as_ref().and_then(|fate| fate.transient.as_ref()).filter(|_| !snapshot.is_selection);
    let objects = objects::list(universe, lifespan.map_or(0, |lifespan| lifespan.0), options)?;
    let (edition, generation) = (snapshot.edition, Big(universe.generation().clone()));
    Ok(Finding { edition, generation, selection: snapshot.is_selection, limit: LIMIT, summary, fate, objects })
}

fn verdict(universe: &Universe, options: &Options) -> Result<(Option<String>, Option<Fate>)> {
    let identity = universe.identify(Some(LIMIT), options)?;
    let summary = identity.to_string();
    let fate = identity.kind.map(|kind| Fate {
        kind: kind.to_string(),
        period: identity.period.map(Big),
        transient: identity.lifespan.map(Big),
        displacement: identity.displacement.into_iter().flatten().map(Big).collect(),
        apgcode: identity.apgcode,
    });
    Ok((Some(summary), fate))
}

fn repeat(universe: &Universe, options: &Options) -> Result<Option<Fate>> {
    Ok(universe.fate(Some(LIMIT), options)?.map(|fate| Fate {
        kind: fate.kind.to_string(),
        period: Some(Big(fate.period)),
        transient: Some(Big(fate.transient)),
        displacement: vec![Big(fate.displacement.0), Big(fate.displacement.1)],
        apgcode: fate.apgcode,
    }))
}
