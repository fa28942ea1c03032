//! What a ledger must know about a kind of work.

use std::fmt::{Debug, Display};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::runtime::error::Result;

/// The subject of some work, such as the grid and rule of a census. Equal jobs have the same tasks.
///
/// It prints so as to follow "a census of the", as `5x5 torus under B3/S23` does.
pub(crate) trait Job: Clone + Debug + Display + Eq + Send + Sync {
    /// What messages call the work. It follows "a", as `census` does.
    const NOUN: &str;
    /// The `format` of its checkpoints.
    const FORMAT: &str;
    /// The `version` of its checkpoints, which covers the numbering of the tasks as well as the keys.
    /// Its stored types read every earlier version too.
    const VERSION: u64;

    /// The counts of some tasks. The default is that of none.
    type Tally: Clone + Debug + Default + Eq + Send;
    /// The job as a checkpoint has it: a struct with no field named `shard`, `tasks`, `to_do` or `tally`.
    type Stored: Serialize + DeserializeOwned;
    /// A tally as a checkpoint has it.
    type StoredTally: Serialize + DeserializeOwned;

    /// The tasks are numbered from 0 to one less than this.
    fn tasks(&self) -> u64;

    /// Adds the counts of other tasks. The total must not depend on their order or grouping.
    fn add(total: &mut Self::Tally, more: Self::Tally);

    fn store(&self, tally: &Self::Tally) -> (Self::Stored, Self::StoredTally);

    /// Refuses whatever no run could have stored.
    fn restore(job: Self::Stored, tally: Self::StoredTally) -> Result<(Self, Self::Tally)>;

    /// What to add to a message when two jobs differ and yet print alike.
    fn hidden_difference() -> &'static str {
        "with other settings"
    }
}
