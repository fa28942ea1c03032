//! Joining the checkpoints of finished shards.

use std::cmp::Ordering;
use std::path::Path;

use super::checkpoint;
use super::ledger::{check_finished, check_subject};
use super::report::Report;
use super::subject::{Shard, Subject};
use super::tally::Tally;
use crate::base::error::{Error, Result};

/// A point between the start and the end of a census, as a fraction.
#[derive(Clone, Copy)]
struct Boundary {
    shards: u64,
    of: u64,
}

impl Boundary {
    fn before(shard: Shard) -> Self {
        Self { shards: shard.index() - 1, of: shard.count() }
    }

    fn after(shard: Shard) -> Self {
        Self { shards: shard.index(), of: shard.count() }
    }

    fn compare(self, other: Self) -> Ordering {
        (u128::from(self.shards) * u128::from(other.of)).cmp(&(u128::from(other.shards) * u128::from(self.of)))
    }
}

/// Joins the checkpoints of finished shards, in any order, into exactly the result of one whole run.
///
/// A file that is damaged, unfinished, repeated or from another census is refused by name, and so
/// is a set that lacks a shard. No file is changed.
pub fn merge(paths: &[impl AsRef<Path>]) -> Result<Report> {
    let (mut subject, mut tally, mut shards) = (None::<Subject>, Tally::default(), Vec::new());
    for path in paths.iter().map(AsRef::as_ref) {
        let part = checkpoint::read(path)?;
        let subject = subject.get_or_insert_with(|| part.subject.clone());
        let first = paths[0].as_ref().display();
        check_subject(&part.subject, subject)
            .map_err(|error| Error::invalid(format!("{error} as {first} does")))
            .and_then(|()| check_finished(&part))
            .map_err(|error| error.in_file(path))?;
        shards.push((part.shard, path));
        tally.add(part.tally);
    }
    let subject = subject.ok_or_else(|| Error::invalid("there are no checkpoints to merge"))?;
    check_cover(shards)?;
    Report::new(&subject, Shard::WHOLE, &tally)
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
    let (first, last) = (shards[0].0.count(), shards[shards.len() - 1].0.count());
    let ends = shards.iter().map(|&(shard, _)| Boundary::after(shard));
    let starts = shards.iter().map(|&(shard, _)| Boundary::before(shard));
    let gaps = [Boundary { shards: 0, of: first }].into_iter().chain(ends);
    let gaps = gaps.zip(starts.chain([Boundary { shards: last, of: last }]));
    let missing: Vec<_> = gaps.filter(|(from, to)| from.compare(*to).is_lt()).map(name_gap).collect();
    match missing.len() {
        0 => Ok(()),
        1..=8 => Err(Error::invalid(format!("missing from the merge: {}", missing.join(", ")))),
        _ => Err(Error::invalid(format!("missing from the merge: {}, and more", missing[..8].join(", ")))),
    }
}

fn name_gap((from, to): (Boundary, Boundary)) -> String {
    let (first, last) = (format!("{}/{}", from.shards + 1, from.of), format!("{}/{}", to.shards, to.of));
    if first == last {
        format!("shard {first}")
    } else if from.of == to.of {
        format!("shards {first} to {last}")
    } else {
        format!("what lies between shard {}/{} and shard {}/{}", from.shards, from.of, to.shards + 1, to.of)
    }
}
