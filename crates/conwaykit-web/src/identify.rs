//! What a pattern turns into.

use std::time::Duration;

use conwaykit::{BigUint, Identity, Options};
use serde::Serialize;

use crate::allowance::Allowance;
use crate::objects::{self, ObjectList};
use crate::protocol::Big;
use crate::refusal::Result;
use crate::session::Snapshot;

/// The generations in which to look for a verdict.
const LIMIT: u64 = 100_000;
/// After this long the answer is what was seen, which must come before the question's allowance runs out.
const TIMEOUT: Duration = Allowance::QUESTION.time.saturating_sub(Duration::from_secs(2));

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
    let cells = document.universe;
    let work = move |options: &Options| Ok((cells.identify_within(Some(LIMIT), Some(TIMEOUT), options)?, cells));
    let (identity, cells) = Allowance::QUESTION.run(options, work).await?;
    // A selection is run alone, so its final objects may never stand in the whole pattern.
    let later = identity.lifespan.filter(|_| !is_selection).unwrap_or(0);
    let listed = Allowance::QUESTION.run(options, move |options| objects::list(cells, later, options)).await;
    let no_objects = listed.as_ref().err().map(ToString::to_string);
    Ok(Inspection { edition, generation, selection: is_selection, identity, objects: listed.ok(), no_objects })
}
