//! A request that is not carried out, and why.

use std::fmt;

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use conwaykit::Argument;

pub(crate) type Result<T, E = Refusal> = std::result::Result<T, E>;

/// One line of plain text, which the page shows as it is.
#[derive(Debug)]
pub(crate) struct Refusal {
    status: StatusCode,
    reason: String,
}

impl Refusal {
    pub(crate) fn new(reason: impl fmt::Display) -> Self {
        Self::with_status(StatusCode::BAD_REQUEST, reason)
    }

    pub(crate) fn with_status(status: StatusCode, reason: impl fmt::Display) -> Self {
        Self { status, reason: reason.to_string() }
    }

    /// A thread has panicked.
    pub(crate) fn fault() -> Self {
        Self::with_status(StatusCode::INTERNAL_SERVER_ERROR, "conwaykit has a fault: see its terminal")
    }
}

impl From<conwaykit::Error> for Refusal {
    fn from(error: conwaykit::Error) -> Self {
        Self::new(Argument::advise(&error, error.arguments(), control))
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.reason)
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.status, self.reason).into_response()
    }
}

/// Where the page has one of the library's arguments.
pub(crate) fn control(argument: &Argument) -> String {
    match argument {
        Argument::Named(name) | Argument::Switch(name) => format!("set \"{}\"", label(name)),
        Argument::Text(name, value) => format!("set \"{}\" to {value}", label(name)),
        Argument::Number(name, value) => format!("set \"{}\" to {value}", label(name)),
    }
}

fn label(name: &str) -> String {
    match name {
        "format" => "Read as",
        "cell_size" => "Cell size",
        "member" => "Pattern",
        "salvage" => "Salvage",
        name => name,
    }
    .to_owned()
}
