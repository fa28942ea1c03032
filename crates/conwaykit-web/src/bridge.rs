//! The explorer with no port: requests and answers travel however the caller likes, such as in a notebook's messages.
//!
//! Any message may be lost. So each one from the page lists all that the page is waiting for, and from that list the bridge
//! learns which requests never came, which answers to send again, and which work is no longer wanted.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock, mpsc};
use std::task::{Context, Waker};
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
use crate::session::Scope;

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
#[derive(Clone)]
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
    views: HashMap<String, View>,
}

/// The requests that one view of the page is waiting for, by their ids.
#[derive(Default)]
struct View {
    calls: HashMap<String, Call>,
    /// Those that came after one that was lost.
    held: HashMap<String, Request>,
}

/// A request that has come, with its answer until the page has that. Its work stops when it is dropped.
struct Call {
    task: Option<AbortHandle>,
    answer: Arc<OnceLock<Answer>>,
}

impl Call {
    fn start(runtime: &Runtime, router: Router, request: Request, answers: mpsc::Sender<Answer>) -> Self {
        let kept = Arc::new(OnceLock::new());
        let keeper = Arc::clone(&kept);
        let mut work = Box::pin(async move {
            let answer = answer(router, request).await;
            drop(answers.send(keeper.get_or_init(|| answer).clone()));
        });
        // Its first step puts it in the engine's queue. Taking that here keeps it before whatever the caller does next.
        let _within = runtime.enter();
        let is_pending = work.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending();
        Self { task: is_pending.then(|| runtime.spawn(work).abort_handle()), answer: kept }
    }
}

impl Drop for Call {
    fn drop(&mut self) {
        if let Some(task) = &self.task {
            task.abort();
        }
    }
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
        let open = Open { runtime, app, router, answers: sender, views: HashMap::new() };
        Ok(Self { open: Mutex::new(Some(open)), answers: Mutex::new(receiver) })
    }

    /// Takes a message from a view of the page, and returns the requests that the view must send again.
    ///
    /// `waiting` has the ids of all the requests that the view has no answer to, in the order in which it made them.
    /// Any other request of its is given up. A `request` is started once, when all those before it have come.
    /// A message with none asks for the answers again. A closed bridge ignores every message.
    pub fn send(&self, view: &str, mut waiting: Vec<String>, request: Option<Request>) -> Vec<String> {
        let Some(Open { runtime, router, answers, views, .. }) = &mut *self.open.lock() else { return Vec::new() };
        let View { calls, held } = views.entry(view.to_owned()).or_default();
        calls.retain(|id, _| waiting.contains(id));
        if request.is_none() {
            for answer in calls.values().filter_map(|call| call.answer.get()) {
                // The receiver lasts as long as the bridge.
                let _ = answers.send(answer.clone());
            }
        }
        waiting.retain(|id| !calls.contains_key(id));
        held.extend(request.map(|request| (request.id.clone(), request)));
        held.retain(|id, _| waiting.contains(id));
        for id in &waiting {
            let Some(request) = held.remove(id) else { break };
            calls.insert(id.clone(), Call::start(runtime, router.clone(), request, answers.clone()));
        }
        waiting.retain(|id| !calls.contains_key(id) && !held.contains_key(id));
        waiting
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
        self.with_app(async |app| app.engine.run(|session| Ok(session.snapshot(Scope::Whole)?.document)).await)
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

    fn ids(list: &[&str]) -> Vec<String> {
        list.iter().map(|&id| id.to_owned()).collect()
    }

    #[test]
    fn requests_are_done_once_and_in_order_whatever_is_lost() {
        let bridge = Bridge::start(None, &Options::new()).unwrap();
        let paint = r#"{"type": "paint", "cells": [{"x": "0", "y": "0"}], "alive": true, "continues": false}"#;
        let command = |id, body| Some(request(id, "POST", "/api/command", body));
        let population = || bridge.document().unwrap().universe.population();
        assert_eq!(bridge.send("view", ids(&["1", "2"]), command("2", paint)), ["1"]);
        assert_eq!(population(), 0u8.into());
        for _ in 0..2 {
            assert!(bridge.send("view", ids(&["1", "2"]), command("1", r#"{"type": "clear"}"#)).is_empty());
            assert_eq!(population(), 1u8.into());
        }
        let mut answered = Vec::new();
        while answered.len() < 2 {
            answered.extend(bridge.receive(PATIENCE).unwrap());
        }
        bridge.send("view", ids(&["2"]), None);
        assert_eq!(bridge.receive(PATIENCE).unwrap().iter().map(|answer| &answer.id).collect::<Vec<_>>(), ["2"]);
    }

    #[test]
    fn bad_requests_are_refused_and_one_that_is_given_up_gets_no_answer() {
        let bridge = Bridge::start(patterns::get("glider"), &Options::new()).unwrap();
        let seen = bridge.with_app(async |app| app.engine.run(|session| Ok(session.revision)).await).unwrap();
        let view = r#""view": {"x": "0", "y": "0", "scale": 0, "width": 1, "height": 1}, "copies": false"#;
        let wait = request("wait", "POST", "/api/frame", &format!(r#"{{{view}, "seen": {seen}}}"#));
        bridge.send("view", ids(&["wait"]), Some(wait));
        for (method, path, body, status) in [
            ("POST", "/api/command", r#"{"type": "clear"}"#, 200),
            ("POST", "/api/command", "{", 400),
            ("POST", "/api/frame", &format!(r#"{{{view}, "whole": [4096, 4096, 4096]}}"#), 400),
            ("GET", "/api/nothing", "", 404),
            ("NO METHOD", "no path", "", 400),
        ] {
            let id = format!("{path} {body}");
            bridge.send("view", ids(&[&id]), Some(request(&id, method, path, body)));
            let answers = bridge.receive(PATIENCE).unwrap();
            let heads: Vec<_> = answers.iter().map(|answer| (answer.id.as_str(), answer.status)).collect();
            assert_eq!(heads, [(id.as_str(), status)]);
        }
        assert_eq!(bridge.document().unwrap().universe.population(), 0u8.into());
        bridge.close();
        assert!(bridge.receive(PATIENCE).is_none() && bridge.document().is_err());
    }
}
