//! Noticing that a field which never falls still has begun to repeat, as one with a pulsar does.

use super::field::Field;

/// The least leaps for which a hash is watched for, and so the longest period that is seen early on.
const SHORTEST_WATCH: u64 = 16;

/// Watches the hashes of the changes for one that comes again, and then compares the cells themselves.
pub(super) struct Rhythm {
    /// A hash, and the leap at which it was seen.
    mark: (u64, u64),
    trial: Option<Trial>,
    /// The cells at the start of the trial. One copy serves every soup, since glibc's allocator cannot
    /// reuse the hole that an aligned block leaves, and a long search would lose gigabytes to them.
    tried: Box<Field>,
}

struct Trial {
    traffic: u64,
    leaps: u64,
    due: u64,
}

impl Rhythm {
    pub(super) fn new() -> Self {
        Self { mark: (0, 0), trial: None, tried: Field::new() }
    }

    pub(super) fn forget(&mut self) {
        (self.mark, self.trial) = ((0, 0), None);
    }

    /// The leaps in which the field has come back exactly, if it has just done so. `traffic` counts
    /// the ships that have left and entered it, and `is_alone` says whether none can enter it now.
    pub(super) fn period(
        &mut self,
        leap: u64,
        hash: u64,
        field: &Field,
        traffic: u64,
        is_alone: impl Fn() -> bool,
    ) -> Option<u64> {
        if let Some(trial) = self.trial.take_if(|trial| trial.due == leap)
            && trial.traffic == traffic
            && *self.tried == *field
            && is_alone()
        {
            return Some(trial.leaps);
        }
        let leaps = leap - self.mark.1;
        if hash == self.mark.0 && leaps > 0 {
            if self.trial.is_none() && is_alone() {
                (*self.tried).clone_from(field);
                self.trial = Some(Trial { traffic, leaps, due: leap + leaps });
            }
            self.mark.1 = leap;
        } else if leaps >= SHORTEST_WATCH.max(leap / 4) {
            self.mark = (hash, leap);
        }
        None
    }
}
