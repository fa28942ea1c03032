//! The thread that owns the session, and how requests get a turn on it.
//!
//! The thread goes round a loop: do the jobs that have come, answer those waiting for a frame, then
//! advance if a step is due. A step can last for hours, so a job that has waited a moment
//! interrupts it. That leaves the cells at a whole generation, and the step resumes afterwards.
//!
//! Frames are never queued. A page asks for one when it is ready, and gets the cells as they then are.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use conwaykit::format::Document;
use conwaykit::{Options, Progress};
use parking_lot::Mutex;
use tokio::sync::oneshot;
use tokio::time::timeout;

use crate::frame::{self, FrameRequest};
use crate::protocol::Activity;
use crate::refusal::{Refusal, Result};
use crate::session::Session;

/// How long a job lets a step go on, in the hope that it ends by itself.
const GRACE: Duration = Duration::from_millis(40);
/// How long a page waits on a step before it is told how far the step has got.
const LONG_STEP: Duration = Duration::from_millis(300);
/// How long a page waits for a change before it is told to ask again.
const LONGEST_WAIT: Duration = Duration::from_secs(20);

type Job = Box<dyn FnOnce(&mut Worker) + Send>;

/// A handle on the thread, which ends when this is dropped.
pub(crate) struct Engine {
    /// If the thread panics, its end of this goes too, so requests fail and do not hang.
    jobs: mpsc::Sender<Job>,
    step: Arc<Mutex<Step>>,
    progress: Progress,
}

/// What requests know of the step that is under way.
#[derive(Default)]
struct Step {
    since: Option<Instant>,
    /// Cancels the session's `Progress`.
    interrupted: Arc<AtomicBool>,
    /// Whether the handle has gone, after which no step is wanted.
    closed: bool,
}

impl Step {
    fn set(&mut self, since: Option<Instant>) {
        self.since = since;
        self.interrupted.store(self.closed, Relaxed);
    }

    /// Stops a step, but never a job.
    fn interrupt(&self) {
        self.interrupted.store(self.since.is_some(), Relaxed);
    }
}

struct Worker {
    session: Session,
    waiting: Vec<(FrameRequest, oneshot::Sender<Result<Vec<u8>>>)>,
}

/// What comes of waiting for a frame.
pub(crate) enum Awaited {
    Frame(Vec<u8>),
    Working(Activity),
    Nothing,
}

impl Engine {
    pub(crate) fn start(document: Document, options: &Options) -> conwaykit::Result<Self> {
        let (step, (jobs, inbox)) = (Arc::new(Mutex::new(Step::default())), mpsc::channel());
        let progress = Progress::from_flag(Arc::clone(&step.lock().interrupted));
        let session = Session::new(document, options.clone().with_progress(progress.clone()))?;
        let (worker, shared) = (Worker { session, waiting: Vec::new() }, Arc::clone(&step));
        thread::Builder::new().name("engine".into()).spawn(move || worker.run(&inbox, &shared))?;
        Ok(Self { jobs, step, progress })
    }

    /// Runs `job` on the session soon, whatever the engine is doing.
    pub(crate) async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut Session) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.run_on_worker(|worker| job(&mut worker.session)).await
    }

    /// A frame: at once if the page has none of this window, else when the session has changed.
    pub(crate) async fn frame(&self, request: FrameRequest) -> Result<Awaited> {
        if request.seen.is_none() {
            let job = move |worker: &mut Worker| {
                // The page has moved on from the window that it was waiting for.
                worker.waiting.clear();
                frame::encode(&mut worker.session, &request)
            };
            return self.run_on_worker(job).await.map(Awaited::Frame);
        }
        let (sender, mut receiver) = oneshot::channel();
        self.jobs.send(Box::new(|worker| worker.waiting.push((request, sender)))).map_err(|_| Refusal::fault())?;
        let started = Instant::now();
        while started.elapsed() < LONGEST_WAIT {
            match timeout(LONG_STEP, &mut receiver).await {
                Ok(Ok(frame)) => return frame.map(Awaited::Frame),
                Ok(Err(_)) => break,
                Err(_) if self.step.lock().since.is_some_and(|since| since.elapsed() > LONG_STEP) => {
                    return Ok(Awaited::Working(Activity::of(&self.progress)));
                }
                Err(_) => {}
            }
        }
        Ok(Awaited::Nothing)
    }

    async fn run_on_worker<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut Worker) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (sender, mut receiver) = oneshot::channel();
        self.jobs.send(Box::new(|worker| drop(sender.send(job(worker))))).map_err(|_| Refusal::fault())?;
        loop {
            match timeout(GRACE, &mut receiver).await {
                Ok(answer) => return answer.map_err(|_| Refusal::fault())?,
                Err(_) => self.step.lock().interrupt(),
            }
        }
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        let mut step = self.step.lock();
        step.closed = true;
        step.interrupt();
    }
}

impl Worker {
    fn run(mut self, inbox: &mpsc::Receiver<Job>, step: &Mutex<Step>) {
        loop {
            let due = self.session.next_step();
            let patience = due.map_or(LONGEST_WAIT, |due| due.saturating_duration_since(Instant::now()));
            let mut next = match inbox.recv_timeout(patience) {
                Ok(first) => Some(first),
                Err(RecvTimeoutError::Timeout) => None,
                Err(RecvTimeoutError::Disconnected) => return,
            };
            while let Some(job) = next {
                job(&mut self);
                // Clicks that come in a burst must act as they would have one by one, so a step goes before the next.
                next = if self.session.is_stepping() { None } else { inbox.try_recv().ok() };
            }
            self.send_frames();
            if self.session.next_step().is_some_and(|due| due <= Instant::now()) {
                step.lock().set(Some(Instant::now()));
                let outcome = self.session.step();
                step.lock().set(None);
                self.session.finish_step(outcome);
                self.send_frames();
            }
        }
    }

    fn send_frames(&mut self) {
        self.waiting.retain(|(_, sender)| !sender.is_closed());
        let revision = Some(self.session.revision);
        for (request, sender) in self.waiting.extract_if(.., |(request, _)| request.seen != revision) {
            // The page may have gone meanwhile.
            let _ = sender.send(frame::encode(&mut self.session, &request));
        }
    }
}
