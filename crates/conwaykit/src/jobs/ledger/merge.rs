//! Joining the checkpoints of finished shards.

use std::path::Path;

use num_rational::Ratio;

use super::checkpoint;
use super::job::{Job, Part};
use super::shard::Shard;
use crate::runtime::{Error, Result};

/// Joins the checkpoints of finished shards, in any order, into exactly the result of one whole run.
///
/// A file that is damaged, unfinished, repeated or from another job is refused by name, and so
/// is a set that lacks a shard. No file is changed.
pub fn merge<J: Job>(paths: &[impl AsRef<Path>]) -> Result<J::Report> {
    let Some(first) = paths.first().map(AsRef::as_ref) else {
        return Err(Error::invalid("there are no checkpoints to merge"));
    };
    let mut whole = checkpoint::read::<J>(first)?;
    whole.check_finished().map_err(|error| error.in_file(first))?;
    let mut shards = vec![(whole.shard, first)];
    for path in paths[1..].iter().map(AsRef::as_ref) {
        let part = checkpoint::read(path)?;
        if let Err(error) = part.check_job(&whole.job) {
            return Err(Error::invalid(format!("{error} as {} does", first.display())).in_file(path));
        }
        part.check_finished().map_err(|error| error.in_file(path))?;
        shards.push((part.shard, path));
        whole.tally += part.tally;
    }
    check_cover(shards)?;
    J::report(&Part { shard: Shard::WHOLE, tasks: 0..whole.job.tasks(), ..whole })
}

/// Checks that the shards, of which there is at least one, make exactly the whole.
fn check_cover(mut shards: Vec<(Shard, &Path)>) -> Result<()> {
    // The fractions are not reduced, so that they still name shards.
    let start = |shard: Shard| Ratio::new_raw(shard.index - 1, shard.count);
    let end = |shard: Shard| Ratio::new_raw(shard.index, shard.count);
    shards.sort_by_key(|&(shard, _)| start(shard));
    for (&(earlier, other), &(shard, path)) in shards.iter().zip(&shards[1..]) {
        if start(shard) < end(earlier) {
            let fault = if shard == earlier { "repeats" } else { "overlaps" };
            let cause = format!("shard {shard} {fault} shard {earlier} in {}", other.display());
            return Err(Error::invalid(cause).in_file(path));
        }
    }
    let (first, last) = (shards[0].0.count, shards[shards.len() - 1].0.count);
    let ends = [Ratio::new_raw(0, first)].into_iter().chain(shards.iter().map(|&(shard, _)| end(shard)));
    let starts = shards.iter().map(|&(shard, _)| start(shard)).chain([Ratio::new_raw(last, last)]);
    let missing: Vec<_> = ends.zip(starts).filter(|(from, to)| from < to).map(name_gap).collect();
    match missing.len() {
        0 => Ok(()),
        1..=8 => Err(Error::invalid(format!("missing from the merge: {}", missing.join(", ")))),
        _ => Err(Error::invalid(format!("missing from the merge: {}, and more", missing[..8].join(", ")))),
    }
}

fn name_gap((from, to): (Ratio<u64>, Ratio<u64>)) -> String {
    let ((before, of), (last, to_of)) = (from.into_raw(), to.into_raw());
    if of != to_of {
        format!("what lies between shard {before}/{of} and shard {}/{to_of}", last + 1)
    } else if before + 1 == last {
        format!("shard {last}/{of}")
    } else {
        format!("shards {}/{of} to {last}/{of}", before + 1)
    }
}
