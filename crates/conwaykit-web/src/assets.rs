//! The page's files, which are compiled into the binary.

use std::collections::BTreeMap;

use axum::http::header::CONTENT_TYPE;
use axum::routing::get;
use axum::{Json, Router};
use include_dir::{Dir, include_dir};

static PAGE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/page");

/// The path and the text of each file at the top of the page's folder, or one folder down.
fn files() -> impl Iterator<Item = (&'static str, &'static str)> {
    let files = PAGE.files().chain(PAGE.dirs().flat_map(Dir::files));
    files.filter_map(|file| file.path().to_str().zip(file.contents_utf8()))
}

/// A route for each file, so that no path from a request is ever looked up.
pub(crate) fn router() -> Router {
    files().fold(Router::new(), |router, (name, content)| {
        let media_type = match name.rsplit_once('.') {
            Some((_, "html")) => "text/html; charset=utf-8",
            Some((_, "css")) => "text/css; charset=utf-8",
            Some((_, "svg")) => "image/svg+xml",
            _ => "text/javascript; charset=utf-8",
        };
        let path = format!("/{}", name.trim_end_matches("index.html"));
        router.route(&path, get(async move || ([(CONTENT_TYPE, media_type)], content)))
    })
}

/// One route for all the files by name, from which a notebook puts the page together.
pub(crate) fn bundle() -> Router {
    Router::new().route("/files", get(async || Json(BTreeMap::from_iter(files()))))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_page_offers_every_symmetry_of_a_soup() {
        for symmetry in conwaykit::Symmetry::of_soups() {
            assert!(include_str!("../page/index.html").contains(&format!("<option>{symmetry}</option>")), "{symmetry}");
        }
    }
}
