//! What a pattern turns into.

use conwaykit::{BigUint, ErrorKind, Identity, Options, Universe};
use serde::Serialize;

use crate::aside::Allowance;
use crate::objects::{self, ObjectList};
use crate::protocol::Big;
use crate::refusal::Result;
use crate::session::Snapshot;

/// The generations in which to look for a verdict. Each is tried in turn, so that a pattern which outgrows the time or
/// the memory still gets an answer.
const LIMITS: [u64; 4] = [100, 1000, 10_000, 100_000];

#[derive(Serialize)]
pub(crate) struct Inspection {
    edition: u64,
    generation: Big<BigUint>,
    selection: bool,
    identity: Identity,
    objects: Option<ObjectList>,
    /// Why there is no list of objects.
    no_objects: Option<String>,
}

pub(crate) async fn inspect(snapshot: Snapshot, options: &Options) -> Result<Inspection> {
    let Snapshot { document, edition, is_selection } = snapshot;
    let generation = Big(document.universe.generation().clone());
    let work = move |options: &Options| Ok((identify(&document.universe, options)?, document.universe));
    let (identity, cells) = Allowance::QUESTION.run(options, work).await?;
    // A selection is run alone, so its final objects may never stand in the whole pattern.
    let later = identity.lifespan.filter(|_| !is_selection).unwrap_or(0);
    let listed = Allowance::QUESTION.run(options, move |options| objects::list(cells, later, options)).await;
    let no_objects = listed.as_ref().err().map(ToString::to_string);
    Ok(Inspection { edition, generation, selection: is_selection, identity, objects: listed.ok(), no_objects })
}

pub(crate) fn identify(cells: &Universe, options: &Options) -> Result<Identity> {
    let within = |limit| cells.identify(Some(limit), options);
    let mut identity = within(LIMITS[0])?;
    for &limit in &LIMITS[1..] {
        if (identity.kind.is_some() && identity.split) || identity.seen.as_ref().is_some_and(|seen| seen.has_exploded) {
            break;
        }
        match within(limit) {
            Err(error) if matches!(error.kind(), ErrorKind::Interrupted | ErrorKind::TooLarge) => break,
            further => identity = further?,
        }
    }
    Ok(identity)
}
