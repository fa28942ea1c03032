//! What a pattern turns into.

use conwaykit::{BigUint, ErrorKind, Identity, Options};
use serde::Serialize;

use crate::objects::{self, ObjectList};
use crate::protocol::Big;
use crate::refusal::Result;
use crate::session::Snapshot;

/// The most generations in which to look for a verdict.
const LIMIT: u64 = 100_000;

#[derive(Serialize)]
pub(crate) struct Inspection {
    edition: u64,
    generation: Big<BigUint>,
    selection: bool,
    identity: Identity,
    objects: Option<ObjectList>,
}

pub(crate) fn identify(snapshot: &Snapshot, options: &Options) -> Result<Inspection> {
    let universe = &snapshot.document.universe;
    let identity = match universe.identify(Some(LIMIT), options) {
        Err(error) if error.kind() == ErrorKind::Unsupported => universe.identify_whole(Some(LIMIT), options)?,
        outcome => outcome?,
    };
    // A selection is run alone, so its final objects may never stand in the whole pattern.
    let lifespan = identity.lifespan.filter(|_| !snapshot.is_selection);
    let objects = objects::list(universe, lifespan.unwrap_or(0), options)?;
    let (edition, generation) = (snapshot.edition, Big(universe.generation().clone()));
    Ok(Inspection { edition, generation, selection: snapshot.is_selection, identity, objects })
}
