//! A census as a job for a ledger: doing its tasks on all threads.

use super::basins::{self, Basins};
use super::counter::Counter;
use super::follow::Follower;
use super::gardens;
use super::memo::Memo;
use super::model::Model;
use super::report::Report;
use super::request::{Census, MAX_CELLS, MAX_GARDEN_CELLS};
use super::sieve::Sieve;
use super::tally::Tally;
use crate::jobs::ledger::{Job, Ledger, Observer, Part, Shard, Worker};
use crate::model::Boundary;
use crate::model::grid::{cell_count, size_text};
use crate::runtime::{Error, Options, Result};

/// A thread takes about so many classes at a time: some milliseconds of work.
const CLASSES_A_CHUNK: u128 = 1 << 21;
/// Fewer classes than this do not repay starting a thread.
const CLASSES_A_THREAD: u128 = 1 << 13;
/// What a thread needs for its sieve and its queues, beside what it remembers.
const BYTES_A_THREAD: u64 = 1 << 20;
/// What an example or a class takes in the tally, as a grid in the report, and as text.
const BYTES_A_GRID: usize = 768;
/// The same for a number.
const BYTES_A_COUNT: usize = 96;

impl Census {
    /// Does the whole work on this machine.
    pub fn run(&self, options: &Options) -> Result<Report> {
        Ledger::open(self.clone(), Shard::WHOLE, None)?.run(options)
    }
}

impl Job for Census {
    const NOUN: &str = "census";
    const FORMAT: &str = "conwaykit census";
    const VERSION: u64 = 2;
    type Tally = Tally;
    type Report = Report;

    fn checked(self) -> Result<Self> {
        let size = size_text(&self.size);
        let [rows, columns] = self.size[..] else {
            return Err(Error::invalid(format!("a census needs a 2-D size such as 4x5, not {size}")));
        };
        let cells = rows as u128 * columns as u128;
        if cells > MAX_CELLS as u128 {
            return Err(Error::too_large(format!("a census takes at most {MAX_CELLS} cells, and {size} has {cells}")));
        }
        cell_count(&self.size)?;
        let rule = self.rule.binary("a census")?.clone();
        rule.check_axes(2)?;
        let topology = self.topology.fitted_to(&self.size)?;
        if topology.has(Boundary::Live) || topology.grows() {
            topology.refuse_per_axis("a census")?;
        }
        Ok(Self { topology, rule: rule.into(), ..self })
    }

    /// Work with a list of cycles and work without one add up, to a result that has none.
    fn has_tasks_of(&self, other: &Self) -> bool {
        (&self.size, self.topology, &self.rule) == (&other.size, other.topology, &other.rule)
    }

    fn tasks(&self) -> u64 {
        // On a grid small enough, one last task counts the Gardens of Eden.
        self.prefixes() + u64::from(self.cells() <= MAX_GARDEN_CELLS)
    }

    fn seconds_a_task(&self, options: &Options) -> Result<f64> {
        Ok(Model::new(self)?.core_seconds(options) / self.tasks() as f64)
    }

    fn work(part: &mut Part<Self>, options: &Options, observer: &mut Observer<Self>) -> Result<()> {
        let model = Model::new(&part.job)?;
        let garden_task = model.census.prefixes();
        let has_gardens = part.to_do.iter().any(|left| left.contains(&garden_task));
        if has_gardens {
            gardens::check_memory(&model, options)?;
        }
        follow_states(part, &model, options, observer)?;
        if has_gardens {
            let tally = Tally { gardens_of_eden: Some(gardens::count(&model, options)?), ..Tally::default() };
            part.complete(garden_task..garden_task + 1, tally);
        }
        Ok(())
    }

    fn bytes(tally: &Tally) -> u64 {
        let examples: usize = tally.periods.values().map(|found| found.examples.len()).sum();
        let (grids, counts) = (examples + tally.basins.len(), tally.transients.len() + tally.endings.len());
        (grids * BYTES_A_GRID + counts * BYTES_A_COUNT) as u64
    }

    fn is_possible(&self, tally: &Tally) -> bool {
        tally.is_possible(self.states())
    }

    fn report(part: &Part<Self>) -> Result<Report> {
        Report::new(part)
    }
}

/// Does the tasks that are left, except for counting Gardens of Eden.
pub(super) fn follow_states(
    part: &mut Part<Census>,
    model: &Model,
    options: &Options,
    observer: &mut Observer<Census>,
) -> Result<()> {
    let (census, progress) = (&model.census, options.progress());
    progress.begin(format!("Census of the {} {}", size_text(&census.size), census.topology));
    progress.set_total(&(u128::from(part.task_count().min(census.prefixes())) << census.task_bits()), "states");
    let tasks_for = |classes: u128| ((classes * model.symmetries.len() as u128) >> census.task_bits()).max(1) as u64;
    // The other half is for the tally.
    let memory = options.memory() / 2;
    let worthwhile = part.tasks_left().div_ceil(tasks_for(CLASSES_A_THREAD));
    let workers = worthwhile.min(memory / BYTES_A_THREAD).clamp(1, options.threads() as u64);
    let new_worker = || {
        let bytes = memory / workers / if census.lists_cycles { 2 } else { 1 };
        let basins = census.lists_cycles.then(|| Basins::new(&model.space, &model.symmetries, bytes, progress));
        let counter = Counter::new(Memo::new(&model.space, bytes, progress), &model.symmetries, basins);
        let sieve = Sieve::new(options.level(), &model.symmetries, census.task_bits());
        CensusWorker { census, sieve, follower: Follower::new(options.level(), counter) }
    };
    let mut observer = |part: &Part<Census>| {
        basins::check_count(part.tally.basins.len())?;
        observer(part)
    };
    part.run_workers(census.prefixes(), workers, tasks_for(CLASSES_A_CHUNK), options, &mut observer, new_worker)
}

/// Sifts out the least state of each class in a task, and follows those.
struct CensusWorker<'a> {
    census: &'a Census,
    sieve: Sieve<'a>,
    follower: Follower<'a>,
}

impl Worker<Census> for CensusWorker<'_> {
    fn work(&mut self, task: u64) -> Result<()> {
        self.sieve.sift(self.census.first_state(task), &mut |block| self.follower.follow(block))
    }

    fn is_full(&self) -> bool {
        self.follower.counter.basins.as_ref().is_some_and(Basins::is_full)
    }

    fn take_tally(&mut self) -> Result<Tally> {
        self.follower.finish()
    }

    fn learn(&mut self, so_far: &Tally) {
        // With the records that others have set, fewer states need measuring.
        self.follower.counter.tally.records.add(so_far.records);
    }
}
