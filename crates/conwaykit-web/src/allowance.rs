//! Work for one request, done on a copy beside the engine. It is bounded in time and memory, and ends with the request.

use std::time::Duration;

use conwaykit::Options;
use tokio::task::spawn_blocking;
use tokio::time::timeout;

use crate::background::CancelOnDrop;
use crate::refusal::{Refusal, Result};

/// What a piece of work may take, within the explorer's own memory budget.
#[derive(Clone, Copy)]
pub(crate) struct Allowance {
    pub(crate) time: Duration,
    pub(crate) memory: u64,
}

impl Allowance {
    /// For what a dialog waits on before it opens.
    pub(crate) const GLANCE: Self = Self { time: Duration::from_secs(2), ..Self::QUESTION };
    /// For a question about the cells.
    pub(crate) const QUESTION: Self = Self { time: Duration::from_secs(10), memory: 1 << 30 };
    /// For reading, making or writing cells, which the user sees and can cancel.
    pub(crate) const CELLS: Self = Self { time: Duration::from_secs(600), memory: u64::MAX };

    /// Work that runs out of time is cancelled, and may still answer with what it has.
    pub(crate) async fn run<T: Send + 'static>(
        self,
        options: &Options,
        work: impl FnOnce(&Options) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let progress = CancelOnDrop::default();
        let options = options.clone().with_memory(options.memory().min(self.memory)).with_progress(progress.0.clone());
        let mut task = spawn_blocking(move || work(&options));
        if let Ok(outcome) = timeout(self.time, &mut task).await {
            return outcome.map_err(|_| Refusal::fault())?;
        }
        drop(progress);
        let seconds = self.time.as_secs();
        let too_long =
            |_| Refusal::new(format_args!("that takes over {seconds} s: do it with the command line or in Python"));
        task.await.map_err(|_| Refusal::fault())?.map_err(too_long)
    }
}

#[cfg(test)]
mod tests {
    use conwaykit::{Grid, patterns};

    use super::*;

    #[tokio::test]
    async fn work_keeps_within_its_time_and_its_memory() {
        let (brief, options) = (Allowance { time: Duration::from_millis(300), memory: 1 << 30 }, Options::new());
        let endless = brief.run(&options, |options| {
            let mut seeds = Grid::random(&[99, 99], 1)?.with_rule("B2/S".parse()?)?;
            Ok(seeds.advance(u64::MAX, options)?)
        });
        assert!(endless.await.unwrap_err().to_string().contains("takes over"));

        let explosion = patterns::get("star-wars").unwrap().universe;
        let small = Allowance { memory: 4 << 20, ..Allowance::CELLS };
        let identity = small.run(&options, move |options| Ok(explosion.identify(None, options)?)).await.unwrap();
        assert!(identity.seen.unwrap().has_exploded);
    }
}
