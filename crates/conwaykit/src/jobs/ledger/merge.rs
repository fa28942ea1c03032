//! Joining the checkpoints of finished shards.

use std::cmp::Ordering;
use std::path::Path;

use super::checkpoint;
use super::job::{Job, Part};
use super::shard::Shard;
use crate::runtime::{Error, Result};

/// A point between the start and the end of the work, as a fraction.
#[derive(Clone, Copy)]
struct Boundary {
    shards: u64,
    of: u64,
}

impl Boundary {
    fn before(shard: Shard) -> Self {
        Self { shards: shard.index - 1, of: shard.count }
    }

    fn after(shard: Shard) -> Self {
        Self { shards: shard.index, of: shard.count }
    }

    fn compare(self, other: Self) -> Ordering {
        (u128::from(self.shards) * u128::from(other.of)).cmp(&(u128::from(other.shards) * u128::from(self.of)))
    }
}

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
        J::add(&mut whole.tally, part.tally);
    }
    check_cover(shards)?;
    J::report(&Part { shard: Shard::WHOLE, tasks: 0..whole.job.tasks(), ..whole })
}

/// Checks that the shards, of which there is at least one, make exactly the whole.
fn check_cover(mut shards: Vec<(Shard, &Path)>) -> Result<()> {
    shards.sort_by(|a, b| Boundary::before(a.0).compare(Boundary::before(b.0)));
    for (&(earlier, other), &(shard, path)) in shards.iter().zip(&shards[1..]) {
        if Boundary::before(shard).compare(Boundary::after(earlier)).is_lt() {
            let fault = if shard == earlier { "repeats" } else { "overlaps" };
            let cause = format!("shard {shard} {fault} shard {earlier} in {}", other.display());
            return Err(Error::invalid(cause).in_file(path));
        }
    }
    let mut missing = Vec::new();
    let mut reached = Boundary { shards: 0, of: shards[0].0.count };
    for (shard, _) in shards {
        if reached.compare(Boundary::before(shard)).is_lt() {
            missing.push(name_gap(reached, Boundary::before(shard)));
        }
        reached = Boundary::after(shard);
    }
    if reached.shards < reached.of {
        missing.push(name_gap(reached, Boundary { shards: reached.of, of: reached.of }));
    }
    match missing.len() {
        0 => Ok(()),
        1..=8 => Err(Error::invalid(format!("missing from the merge: {}", missing.join(", ")))),
        _ => Err(Error::invalid(format!("missing from the merge: {}, and more", missing[..8].join(", ")))),
    }
}

fn name_gap(from: Boundary, to: Boundary) -> String {
    let (first, last) = (format!("{}/{}", from.shards + 1, from.of), format!("{}/{}", to.shards, to.of));
    if first == last {
        format!("shard {first}")
    } else if from.of == to.of {
        format!("shards {first} to {last}")
    } else {
        format!("what lies between shard {}/{} and shard {}/{}", from.shards, from.of, to.shards + 1, to.of)
    }
}
