//! A request that is not carried out, and why.

use std::fmt;

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use conwaykit::{Argument, Note};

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

/// The notes as the page shows them.
pub(crate) fn messages(notes: &[Note]) -> Vec<String> {
    notes.iter().map(|note| note.spelt(control).message).collect()
}

/// Where the page has one of the library's arguments.
fn control(argument: &Argument) -> String {
    let (name, setting) = match argument {
        Argument::Named(name) | Argument::Switch(name) => (*name, String::new()),
        Argument::Text(name, value) => (*name, format!(" to {value}")),
        Argument::Number(name, value) => (*name, format!(" to {value}")),
    };
    match name {
        "format" => format!("press V, set \"Read as\"{setting}, and give the text or the file there"),
        "member" => "press V, name one under \"Pattern\", and give the text or the file there".to_owned(),
        "salvage" => "press V, tick \"Salvage\", and give the text or the file there".to_owned(),
        _ => format!("set the {}{setting}", name.replace('_', " ")),
    }
}
