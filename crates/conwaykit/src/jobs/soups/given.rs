//! Starts that the user gives, in place of random ones.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use num_integer::Integer;
use serde::{Deserialize, Serialize};

use crate::io::formats::wechsler;
use crate::io::soup_name;
use crate::model::grid::size_text;
use crate::model::{Rule, Universe};
use crate::runtime::{Argument, Error, Options, Result};

/// The most characters for the cells in a start's name, and in a part that is sent away.
pub(super) const LONGEST_NAME: usize = 1 << 12;
const LONGEST_SENT: usize = 1 << 26;
/// Queued starts are run when they take so much memory, counting the second number for each beside its cells.
const QUEUED_BYTES: (usize, usize) = (32 << 20, 1 << 9);

/// A list of starts, of which some or none are at hand.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub(super) struct Given {
    /// The number of the first that is at hand.
    first: u64,
    starts: Arc<Vec<Universe>>,
    bytes: usize,
    /// It tells one list from another, and is worked out only if that is needed.
    crc32: OnceLock<u32>,
    /// The cells of those that travel with a part.
    sent: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    crc32: u32,
    first: u64,
    cells: Vec<String>,
}

impl From<Given> for Stored {
    fn from(given: Given) -> Self {
        Self { crc32: given.crc32(), first: given.first, cells: given.sent }
    }
}

impl From<Stored> for Given {
    fn from(Stored { crc32, first, cells }: Stored) -> Self {
        Self { first, crc32: crc32.into(), sent: cells, ..Self::default() }
    }
}

impl PartialEq for Given {
    fn eq(&self, other: &Self) -> bool {
        self.crc32() == other.crc32()
    }
}

impl Eq for Given {}

impl Given {
    pub(super) fn crc32(&self) -> u32 {
        *self.crc32.get_or_init(|| {
            let mut crc = crc32fast::Hasher::new();
            for start in self.starts.iter() {
                let cells = soup_name::spell(start, LONGEST_SENT).unwrap_or_else(|| start.population().to_string());
                crc.update(cells.as_bytes());
                crc.update(b"\n");
            }
            crc.finalize()
        })
    }

    pub(super) fn at_hand(&self) -> Range<u64> {
        self.first..self.first + self.starts.len() as u64
    }

    pub(super) fn start(&self, number: u64) -> Result<&Universe> {
        let start = number.checked_sub(self.first).and_then(|index| self.starts.get(index as usize));
        start.ok_or_else(|| Error::invalid(format!("start {number} of this soup search has not been given")))
    }

    /// Drops those at hand, so that the next to be pushed is the first.
    pub(super) fn forget(&mut self) {
        (self.first, self.bytes) = (self.at_hand().end, 0);
        Arc::make_mut(&mut self.starts).clear();
    }

    pub(super) fn is_full(&self) -> bool {
        self.bytes >= QUEUED_BYTES.0
    }

    pub(super) fn push(&mut self, start: Universe, rule: &Rule) -> Result<()> {
        let number = self.at_hand().end;
        let refusal = |cause| Error::invalid(format!("start {number} {cause}"));
        if !has_rule(&start, rule) {
            let cause = format!("has the rule {}, but the search has {rule}", start.rule());
            return Err(refusal(cause).settled_by(Argument::Named("rule")));
        }
        if let Some(size) = start.size().filter(|size| size.len() != 2) {
            return Err(refusal(format!("is {}, but the plane has 2 axes", size_text(size))));
        }
        if start.generation().is_odd() && start.size().is_none() && rule.has_b0() {
            return Err(refusal("is at an odd generation of a rule with birth on 0: advance it by one".to_owned()));
        }
        start.refuse_conditions("a soup search")?;
        self.bytes += QUEUED_BYTES.1
            + match &start {
                Universe::Grid(grid) => grid.planes().map(|plane| plane.len() / 8).sum(),
                Universe::Pattern(pattern) => pattern.bytes(),
            };
        Arc::make_mut(&mut self.starts).push(start);
        Ok(())
    }

    /// Some of the starts, in a form that is written with them.
    pub(super) fn to_send(&self, numbers: Range<u64>) -> Self {
        let starts: Vec<_> = numbers.clone().flat_map(|number| self.start(number).cloned()).collect();
        let sent = starts.iter().map_while(|start| soup_name::spell(start, LONGEST_SENT)).collect();
        Self { first: numbers.start, starts: Arc::new(starts), bytes: 0, crc32: self.crc32().into(), sent }
    }

    /// Opens any that have travelled, and gives them all a rule.
    pub(super) fn under(mut self, rule: &Rule) -> Result<Self> {
        if self.starts.is_empty() {
            let open = |cells: &String| wechsler::decode(cells, rule, &Options::new()).map(Universe::from);
            self.starts = Arc::new(self.sent.iter().map(open).collect::<Result<_>>()?);
        }
        if self.starts.iter().any(|start| !has_rule(start, rule)) {
            let starts =
                self.starts.iter().map(|start| start.to_pattern()?.with_rule(rule.clone()).map(Universe::from));
            self.starts = Arc::new(starts.collect::<Result<_>>()?);
        }
        Ok(self)
    }
}

/// The marks of a History rule do not count.
fn has_rule(start: &Universe, rule: &Rule) -> bool {
    start.rule() == rule || rule.as_binary().is_some_and(|rule| start.rule().as_binary() == Some(rule))
}
