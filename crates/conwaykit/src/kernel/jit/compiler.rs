//! Deciding when a rule has been run for long enough to deserve machine code, or better code.
//!
//! A first circuit takes about a millisecond to find, and a longer search finds a smaller one. So a
//! rule starts on its polynomial, and each time that its work has grown several times over, a small
//! share of that time goes to the search. Short runs never pay for it.

use std::cell::Cell;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Mutex, OnceLock};

use strum::EnumCount;

use super::machine::{Code, InstructionSet};
use super::synthesis::Search;
use crate::model::rule::Table;
use crate::runtime::environment::allows_jit;
use crate::runtime::simd::Word;

/// The work after which each stage is due, and the attempts that it makes at a smaller circuit.
/// A unit of work is about two nanoseconds that code could save.
const STAGES: [(u64, usize); 6] =
    [(1 << 19, 20), (1 << 24, 150), (1 << 26, 250), (1 << 28, 600), (1 << 30, 1200), (1 << 32, 3000)];

/// A thread reports its work in lots of this much, so that threads seldom write to shared memory.
/// It is prime, so that of two rules that take turns, neither gets every lot.
const LOT: u64 = 65_521;

thread_local! {
    static UNREPORTED: Cell<u64> = const { Cell::new(0) };
}

#[derive(Debug)]
pub(crate) struct Compiler {
    table: Table,
    targets: [Target; InstructionSet::COUNT],
}

/// How far the compiling has come for one instruction set.
#[derive(Debug, Default)]
struct Target {
    work: AtomicU64,
    stages_done: AtomicUsize,
    /// Earlier code is kept, since another thread may still be running it.
    code: [OnceLock<Option<Code>>; STAGES.len()],
    search: Mutex<Option<Search>>,
}

impl Compiler {
    pub(crate) fn new(table: &Table) -> Self {
        Self { table: *table, targets: Default::default() }
    }

    /// The best code so far, if there is any, for a caller that is about to do so much work.
    #[inline(always)]
    pub(crate) fn code<W: Word>(&self, work: usize) -> Option<&Code> {
        let set = InstructionSet::of::<W>()?;
        let unreported = UNREPORTED.get() + work as u64;
        UNREPORTED.set(unreported);
        if unreported >= LOT {
            self.report(set);
        }
        let target = &self.targets[set as usize];
        target.code.get(target.stages_done.load(Acquire).wrapping_sub(1))?.get()?.as_ref()
    }

    #[cold]
    fn report(&self, set: InstructionSet) {
        let unreported = UNREPORTED.get();
        UNREPORTED.set(unreported % LOT);
        let lots = unreported - unreported % LOT;
        self.compile_for(set, self.targets[set as usize].work.fetch_add(lots, Relaxed) + lots);
    }

    /// Carries out the next stage, if so much work makes it due.
    fn compile_for(&self, set: InstructionSet, work: u64) {
        let target = &self.targets[set as usize];
        // A thread that finds another compiling carries on with what there is.
        let Ok(mut search) = target.search.try_lock() else { return };
        let stage = target.stages_done.load(Relaxed);
        let Some(&(due, attempts)) = STAGES.get(stage) else { return };
        if work < due || !allows_jit() {
            return;
        }
        let search = search.get_or_insert_with(|| Search::new(&self.table, set.gates()));
        let code = search.improve(attempts).and_then(|network| Code::new(network, set));
        target.code[stage].get_or_init(|| code);
        target.stages_done.store(stage + 1, Release);
    }

    /// Carries out the first stage or else the second at once, for each instruction set.
    #[cfg(test)]
    pub(crate) fn hurry(&self) {
        use crate::runtime::simd::{Cpu, Level, dispatch};

        fn set_of<C: Cpu>(_: C) -> Option<InstructionSet> {
            InstructionSet::of::<C::Word>()
        }
        for level in Level::supported() {
            let Some(set) = dispatch!(level, cpu => set_of(cpu)) else { continue };
            let target = &self.targets[set as usize];
            let done = target.stages_done.load(Acquire);
            while done < 2 && target.stages_done.load(Acquire) == done {
                self.compile_for(set, u64::MAX);
            }
        }
    }
}
