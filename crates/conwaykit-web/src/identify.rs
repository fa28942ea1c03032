//! What a pattern turns into.

use conwaykit::{BigUint, Options};
use serde::Serialize;

use crate::protocol::Big;
use crate::refusal::Result;
use crate::session::Snapshot;

/// The most generations in which to look for a repeat.
const LIMIT: u64 = 100_000;

#[derive(Serialize)]
pub(crate) struct Finding {
    edition: u64,
    generation: Big<BigUint>,
    selection: bool,
    limit: u64,
    fate: Option<Identity>,
}

#[derive(Serialize)]
struct Identity {
    kind: String,
    period: Big<u64>,
    transient: Big<u64>,
    displacement: [Big<i64>; 2],
    apgcode: Option<String>,
}

pub(crate) fn identify(snapshot: &Snapshot, options: &Options) -> Result<Finding> {
    let universe = &snapshot.document.universe;
    let fate = universe.fate(Some(LIMIT), options)?.map(|fate| Identity {
        kind: fate.kind.to_string(),
        period: Big(fate.period),
        transient: Big(fate.transient),
        displacement: [Big(fate.displacement.0), Big(fate.displacement.1)],
        apgcode: fate.apgcode,
    });
    let generation = Big(universe.generation().clone());
    Ok(Finding { edition: snapshot.edition, generation, selection: snapshot.is_selection, limit: LIMIT, fate })
}
