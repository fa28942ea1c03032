//! Who may use the explorer.
//!
//! Listening on loopback keeps other machines out, but not other users of this one, nor web sites
//! open in the same browser. The token stops both. The `Host` check stops a site that has pointed
//! its own name at 127.0.0.1, and the `Origin` check one that has somehow learnt the address.

use std::io;

use axum::extract::{Request, State};
use axum::http::header::{self, HeaderName, HeaderValue};
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use subtle::ConstantTimeEq;

use crate::refusal::Refusal;

const RESPONSE_HEADERS: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::CACHE_CONTROL, "no-store"),
];

#[derive(Clone)]
pub(crate) struct Guard {
    port: u16,
    token: String,
}

impl Guard {
    pub(crate) fn new(port: u16) -> io::Result<Self> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).map_err(|error| io::Error::other(format!("cannot make a token: {error}")))?;
        Ok(Self { port, token: format!("{:032x}", u128::from_le_bytes(bytes)) })
    }

    pub(crate) fn address(&self) -> String {
        format!("http://127.0.0.1:{}/?token={}", self.port, self.token)
    }

    fn admit(&self, uri: &Uri, headers: &HeaderMap) -> Result<(), &'static str> {
        let text = |name| headers.get(name).and_then(|value: &HeaderValue| value.to_str().ok());
        let host = text(header::HOST).filter(|host| self.is_ours(host)).ok_or("that host name is not this server's")?;
        if headers.get_all(header::ORIGIN).iter().any(|origin| *origin != format!("http://{host}")) {
            return Err("requests from other sites are refused");
        }
        // Scripts and styles hold no data, and a browser fetches them with no token.
        if uri.path() != "/" && !uri.path().starts_with("/api/") {
            return Ok(());
        }
        let in_header = text(header::AUTHORIZATION).and_then(|value| value.strip_prefix("Bearer "));
        let in_query = || uri.query()?.split('&').find_map(|pair| pair.strip_prefix("token="));
        match in_header.or_else(in_query) {
            Some(token) if bool::from(token.as_bytes().ct_eq(self.token.as_bytes())) => Ok(()),
            _ => Err("the token is missing or wrong: open the whole address that 'conwaykit explore' printed"),
        }
    }

    fn is_ours(&self, host: &str) -> bool {
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        matches!(name, "127.0.0.1" | "localhost") && port.parse() == Ok(self.port)
    }
}

/// Stands before every route.
pub(crate) async fn check(State(guard): State<Guard>, request: Request, next: Next) -> Response {
    let mut response = match guard.admit(request.uri(), request.headers()) {
        Ok(()) => next.run(request).await,
        Err(reason) => Refusal::with_status(StatusCode::FORBIDDEN, reason).into_response(),
    };
    response.headers_mut().extend(RESPONSE_HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
