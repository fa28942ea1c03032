//! The server and page behind `conwaykit explore` and the notebook widget.
//!
//! The page holds no Life of its own. It sends commands, and asks for the cells in its window one
//! frame at a time. One thread owns the cells and advances them (`engine`, `session`); whatever
//! else may take long, such as reading a file or a census, works on a copy in a thread of its own.
//! An [`Explorer`] takes the requests over HTTP, and a [`Bridge`] from its caller.
//!
//! ```no_run
//! use conwaykit::{Options, patterns};
//!
//! let explorer = conwaykit_web::Explorer::bind(patterns::get("glider"), 0, &Options::new())?;
//! println!("{}", explorer.address());
//! explorer.serve()?;
//! # Ok::<(), std::io::Error>(())
//! ```

mod allowance;
mod assets;
mod background;
mod bridge;
mod engine;
mod frame;
mod gallery;
mod guard;
mod identify;
mod objects;
mod protocol;
mod refusal;
mod riddle;
mod routes;
mod save;
mod session;
mod ships;
mod soups;
mod world;

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

use axum::middleware;
use conwaykit::Options;
use conwaykit::format::Document;

pub use bridge::{Answer, Bridge, Request};
use guard::Guard;
use routes::App;

/// An explorer that listens on the loopback address, and has yet to answer.
pub struct Explorer {
    listener: TcpListener,
    guard: Guard,
    app: Arc<App>,
}

impl Explorer {
    /// Listens on `port`, or on any free port for 0. Without a document it starts on an empty plane.
    pub fn bind(document: Option<Document>, port: u16, options: &Options) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
            .map_err(|error| io::Error::new(error.kind(), format!("cannot listen on port {port}: {error}")))?;
        let guard = Guard::new(listener.local_addr()?.port())?;
        Ok(Self { listener, guard, app: App::start(document, options).map_err(io::Error::other)? })
    }

    /// The address of the page. It holds the token, so whoever has it controls the explorer.
    pub fn address(&self) -> String {
        self.guard.address()
    }

    /// Answers requests until the process ends.
    pub fn serve(self) -> io::Result<()> {
        let router = assets::router().merge(routes::router(self.app));
        let router = router.layer(middleware::from_fn_with_state(self.guard, guard::check));
        self.listener.set_nonblocking(true)?;
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            // Only a hint: without it, the end of a frame can wait for a late acknowledgement.
            let listener = axum::serve::ListenerExt::tap_io(listener, |stream| drop(stream.set_nodelay(true)));
            axum::serve(listener, router).await
        })
    }
}
