//! Noticing that a field which never falls still has begun to repeat, as one with a pulsar does.

use super::blocks::Reach;
use super::field::Field;

/// The least leaps for which a hash is watched for, and so the longest period that is seen early on.
const SHORTEST_WATCH: u64 = 16;

/// Watches the hashes of the changes for one that comes again, and then copies the cells. Each time that
/// the hash comes after that, the cells are compared, since it may well come several times in a period.
#[derive(Default)]
pub(super) struct Repeats {
    pub(super) hash: u64,
    /// The leap at which the hash was chosen, or else at which the cells were copied.
    since: u64,
    /// If they have been copied, the transfers at that time.
    trial: Option<u64>,
    /// One copy serves every soup, since glibc's allocator cannot reuse the hole that an aligned block
    /// leaves, and a long search would lose gigabytes to them.
    tried: Option<Box<Field>>,
}

impl Repeats {
    pub(super) fn forget(&mut self) {
        (self.hash, self.since, self.trial) = (0, 0, None);
    }

    /// The leaps after which another hash is to be watched for.
    #[inline(always)]
    pub(super) fn leaps_until_due(&self, leap: u64) -> u64 {
        (self.since + SHORTEST_WATCH.max(self.since / 3)).saturating_sub(leap)
    }

    /// Whether [`Repeats::period`] has anything to do.
    #[inline(always)]
    pub(super) fn is_due(&self, leap: u64, hash: u64) -> bool {
        hash == self.hash || self.leaps_until_due(leap) == 0
    }

    /// The leaps in which the field has come back exactly, if it has just done so. `transfers` counts
    /// the ships that have left and entered it, and `is_alone` says whether none can enter it now.
    pub(super) fn period(
        &mut self,
        leap: u64,
        hash: u64,
        field: &Field,
        reach: Reach,
        transfers: u64,
        is_alone: bool,
    ) -> Option<u64> {
        if hash == self.hash && leap > self.since && is_alone {
            let tried = self.tried.get_or_insert_default();
            if self.trial != Some(transfers) {
                (**tried).clone_from(field);
                (self.since, self.trial) = (leap, Some(transfers));
            } else if tried.equals(field, reach) {
                return Some(leap - self.since);
            }
        }
        if self.leaps_until_due(leap) == 0 {
            (self.hash, self.since, self.trial) = (hash, leap, None);
        }
        None
    }
}
