//! The explorer with no port: requests and answers travel however the caller likes, such as in a notebook's messages.

use std::collections::HashMap;
use std::sync::{Arc, mpsc};
use std::time::Duration;
use std::{io, iter};

use axum::Router;
use axum::body::{Body, to_bytes};
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use conwaykit::Options;
use conwaykit::format::Document;
use parking_lot::Mutex;
use tokio::runtime::{Builder, Runtime};
use tokio::task::AbortHandle;
use tower::ServiceExt;

use crate::assets;
use crate::refusal::{Refusal, Result};
use crate::routes::{self, App};

/// A request as the page would make it over HTTP.
pub struct Request {
    /// What its answer will be known by.
    pub id: String,
    /// `GET` or `POST`.
    pub method: String,
    /// Such as `/api/status`, with any query.
    pub path: String,
    /// The media type of the body.
    pub media_type: String,
    /// A message or an upload.
    pub body: Vec<u8>,
}

/// The answer to a [`Request`].
pub struct Answer {
    /// The request's.
    pub id: String,
    /// An HTTP status.
    pub status: u16,
    /// The media type of the body.
    pub media_type: String,
    /// What was asked for, or the reason for a refusal.
    pub body: Vec<u8>,
}

/// An explorer that answers requests from its caller. Any thread may call any method.
pub struct Bridge {
    open: Mutex<Option<Open>>,
    answers: Mutex<mpsc::Receiver<Answer>>,
}

struct Open {
    runtime: Runtime,
    app: Arc<App>,
    router: Router,
    answers: mpsc::Sender<Answer>,
    under_way: HashMap<String, AbortHandle>,
}

impl Bridge {
    /// The module that shows the page in a notebook, as `anywidget` takes it.
    pub const WIDGET: &str = include_str!("../page/widget.js");

    /// Without a document it starts on an empty plane.
    pub fn start(document: Option<Document>, options: &Options) -> conwaykit::Result<Self> {
        let app = App::start(document, options)?;
        let runtime = Builder::new_multi_thread().worker_threads(1).enable_time().build()?;
        let router = routes::router(Arc::clone(&app)).merge(assets::bundle());
        let (sender, receiver) = mpsc::channel();
        let open = Open { runtime, app, router, answers: sender, under_way: HashMap::new() };
        Ok(Self { open: Mutex::new(Some(open)), answers: Mutex::new(receiver) })
    }

    /// Starts on a request and returns at once. A closed bridge ignores it.
    pub fn send(&self, request: Request) {
        let Some(open) = &mut *self.open.lock() else { return };
        let (id, router, answers) = (request.id.clone(), open.router.clone(), open.answers.clone());
        let task = open.runtime.spawn(async move { drop(answers.send(answer(router, request).await)) });
        open.under_way.retain(|_, task| !task.is_finished());
        open.under_way.insert(id, task.abort_handle());
    }

    /// Gives up a request, and stops its work.
    pub fn abort(&self, id: &str) {
        if let Some(task) = self.open.lock().as_mut().and_then(|open| open.under_way.remove(id)) {
            task.abort();
        }
    }

    /// The answers that are ready, after waiting at most `patience` for the first; or nothing once it is closed.
    pub fn receive(&self, patience: Duration) -> Option<Vec<Answer>> {
        let answers = self.answers.lock();
        match answers.recv_timeout(patience) {
            Ok(first) => Some(iter::once(first).chain(answers.try_iter()).collect()),
            Err(mpsc::RecvTimeoutError::Timeout) => Some(Vec::new()),
            Err(mpsc::RecvTimeoutError::Disconnected) => None,
        }
    }

    /// The cells on show, with their name and comments.
    pub fn document(&self) -> io::Result<Document> {
        self.with_app(async |app| app.engine.run(|session| Ok(session.snapshot(false)?.document)).await)
    }

    /// Shows other cells, as opening a file does.
    pub fn show(&self, document: Document) -> io::Result<()> {
        self.with_app(async |app| app.change(|session| session.open(document)).await.map(drop))
    }

    /// Stops all its work and its threads.
    pub fn close(&self) {
        if let Some(open) = self.open.lock().take() {
            open.runtime.shutdown_background();
        }
    }

    fn with_app<T>(&self, work: impl AsyncFnOnce(&App) -> Result<T>) -> io::Result<T> {
        let open = self.open.lock();
        let open = open.as_ref().ok_or_else(|| io::Error::other("the explorer has been closed"))?;
        open.runtime.block_on(work(&open.app)).map_err(|refusal| io::Error::other(refusal.to_string()))
    }
}

impl Drop for Bridge {
    fn drop(&mut self) {
        self.close();
    }
}

async fn answer(router: Router, Request { id, method, path, media_type, body }: Request) -> Answer {
    let request = axum::http::Request::builder().method(method.as_str()).uri(path).header(CONTENT_TYPE, media_type);
    let response: Response = match request.body(Body::from(body)) {
        Ok(request) => router.oneshot(request).await.into_response(),
        Err(error) => Refusal::new(error).into_response(),
    };
    let (head, body) = response.into_parts();
    let media_type = head.headers.get(CONTENT_TYPE).and_then(|value| value.to_str().ok()).unwrap_or_default();
    // Every body is in memory already, so reading it cannot fail.
    let body = to_bytes(body, usize::MAX).await.unwrap_or_default();
    Answer { id, status: head.status.as_u16(), media_type: media_type.to_owned(), body: body.into() }
}

#[cfg(test)]
mod tests {
    use conwaykit::patterns;

    use super::*;

    const PATIENCE: Duration = Duration::from_secs(60);

    fn request(id: &str, method: &str, path: &str, body: &str) -> Request {
        let [id, method, path, media_type] = [id, method, path, "application/json"].map(str::to_owned);
        Request { id, method, path, media_type, body: body.into() }
    }

    #[test]
    fn bad_requests_are_refused_and_an_aborted_one_gets_no_answer() {
        let bridge = Bridge::start(patterns::get("glider"), &Options::new()).unwrap();
        let wait = r#"{"view": {"x": "0", "y": "0", "scale": 0, "width": 1, "height": 1}, "copies": false, "seen": 0}"#;
        bridge.send(request("waiting", "POST", "/api/frame", wait));
        bridge.abort("waiting");
        for (method, path, body, status) in [
            ("POST", "/api/command", r#"{"type": "clear"}"#, 200),
            ("POST", "/api/command", "{", 400),
            ("POST", "/api/frame", &wait.replace(r#""seen": 0"#, r#""whole": [4096, 4096, 4096]"#), 400),
            ("GET", "/api/nothing", "", 404),
            ("NO METHOD", "no path", "", 400),
        ] {
            bridge.send(request(path, method, path, body));
            let answers = bridge.receive(PATIENCE).unwrap();
            let heads: Vec<_> = answers.iter().map(|answer| (answer.id.as_str(), answer.status)).collect();
            assert_eq!(heads, [(path, status)]);
        }
        assert_eq!(bridge.document().unwrap().universe.population(), 0u8.into());
        bridge.close();
        assert!(bridge.receive(PATIENCE).is_none() && bridge.document().is_err());
    }
}
