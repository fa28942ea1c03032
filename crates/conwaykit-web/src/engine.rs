//! The thread that owns the session, and how requests get a turn on it.
//!
//! The thread goes round a loop: do the jobs that have come, answer those waiting for a frame, then
//! advance if a step is due. A step can last for hours, so a job that has waited a moment
//! interrupts it. That leaves the cells at a whole generation, and the step resumes afterwards.
//!
//! Frames are never queued. A page asks for one when it is ready, and gets the cells as they then are.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};
use std::{mem, thread};

use conwaykit::format::Document;
use conwaykit::{Options, Progress};
use parking_lot::{Condvar, Mutex};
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
    shared: Arc<Shared>,
    progress: Progress,
}

struct Shared {
    inbox: Mutex<Inbox>,
    arrived: Condvar,
    /// Cancels the session's `Progress`. It is set and cleared only with `inbox` locked.
    interrupted: Arc<AtomicBool>,
}

#[derive(Default)]
struct Inbox {
    jobs: Vec<Job>,
    stepping_since: Option<Instant>,
    closed: bool,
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
        let interrupted = Arc::new(AtomicBool::new(false));
        let progress = Progress::from_flag(Arc::clone(&interrupted));
        let session = Session::new(document, options.clone().with_progress(progress.clone()))?;
        let shared = Arc::new(Shared { inbox: Mutex::default(), arrived: Condvar::new(), interrupted });
        let worker = Worker { session, waiting: Vec::new() };
        let closer = Closer(Arc::clone(&shared));
        thread::Builder::new().name("engine".into()).spawn(move || worker.run(&closer.0))?;
        Ok(Self { shared, progress })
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
        self.shared.post(Box::new(|worker| worker.waiting.push((request, sender))))?;
        let started = Instant::now();
        while started.elapsed() < LONGEST_WAIT {
            match timeout(LONG_STEP, &mut receiver).await {
                Ok(Ok(frame)) => return frame.map(Awaited::Frame),
                Ok(Err(_)) => break,
                Err(_) if self.shared.inbox.lock().stepping_since.is_some_and(|since| since.elapsed() > LONG_STEP) => {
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
        self.shared.post(Box::new(|worker| drop(sender.send(job(worker)))))?;
        loop {
            match timeout(GRACE, &mut receiver).await {
                Ok(answer) => return answer.map_err(|_| Refusal::fault())?,
                Err(_) => self.shared.interrupt(&self.shared.inbox.lock()),
            }
        }
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.shared.close();
    }
}

/// Closes the inbox even if the thread panics, so that requests fail and do not hang.
struct Closer(Arc<Shared>);

impl Drop for Closer {
    fn drop(&mut self) {
        self.0.close();
    }
}

impl Shared {
    fn post(&self, job: Job) -> Result<()> {
        let mut inbox = self.inbox.lock();
        if inbox.closed {
            return Err(Refusal::fault());
        }
        inbox.jobs.push(job);
        self.arrived.notify_one();
        Ok(())
    }

    /// Stops a step, but never a job.
    fn interrupt(&self, inbox: &Inbox) {
        self.interrupted.store(inbox.stepping_since.is_some(), Relaxed);
    }

    fn set_stepping(&self, since: Option<Instant>) {
        let mut inbox = self.inbox.lock();
        inbox.stepping_since = since;
        self.interrupted.store(inbox.closed, Relaxed);
    }

    fn close(&self) {
        let mut inbox = self.inbox.lock();
        inbox.closed = true;
        inbox.jobs.clear();
        self.interrupt(&inbox);
        self.arrived.notify_one();
    }

    /// Waits for jobs until `deadline`. There are no more once the inbox is closed.
    fn take_jobs(&self, deadline: Option<Instant>) -> Option<Vec<Job>> {
        let patience = deadline.map_or(LONGEST_WAIT, |deadline| deadline.saturating_duration_since(Instant::now()));
        let mut inbox = self.inbox.lock();
        self.arrived.wait_while_for(&mut inbox, |inbox| inbox.jobs.is_empty() && !inbox.closed, patience);
        if inbox.closed {
            return None;
        }
        Some(mem::take(&mut inbox.jobs))
    }
}

impl Worker {
    fn run(mut self, shared: &Shared) {
        while let Some(jobs) = shared.take_jobs(self.session.next_step()) {
            for job in jobs {
                job(&mut self);
            }
            self.send_frames();
            if self.session.next_step().is_some_and(|due| due <= Instant::now()) {
                shared.set_stepping(Some(Instant::now()));
                let outcome = self.session.step();
                shared.set_stepping(None);
                self.session.finish_step(outcome);
                self.send_frames();
            }
        }
    }

    fn send_frames(&mut self) {
        self.waiting.retain(|(_, sender)| !sender.is_closed());
        let revision = Some(self.session.revision());
        for (request, sender) in self.waiting.extract_if(.., |(request, _)| request.seen != revision) {
            // The page may have gone meanwhile.
            let _ = sender.send(frame::encode(&mut self.session, &request));
        }
    }
}
