//! The page's files, which are compiled into the binary.

use std::collections::BTreeMap;

use axum::http::header::CONTENT_TYPE;
use axum::routing::get;
use axum::{Json, Router};

macro_rules! embedded {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!("../page/", $name)))),*] };
}

const FILES: &[(&str, &str)] = embedded![
    "actions.js",
    "api.js",
    "background.js",
    "base.css",
    "camera.js",
    "chart.js",
    "cubes.js",
    "cursor.js",
    "dialogs.css",
    "dom.js",
    "editing.js",
    "feed.js",
    "files.js",
    "gallery.js",
    "geometry.js",
    "host.js",
    "icons.js",
    "index.html",
    "inks.js",
    "inspect.js",
    "keyboard.js",
    "latest.js",
    "layout.css",
    "logo.svg",
    "main.js",
    "notices.js",
    "numbers.js",
    "objects.js",
    "painter.js",
    "palette.js",
    "panels.css",
    "plot.js",
    "pointer.js",
    "protocol.js",
    "results.css",
    "riddle.js",
    "saving.js",
    "session.js",
    "sidebar.js",
    "signal.js",
    "slices.js",
    "soups.js",
    "theme.js",
    "thumbnail.js",
    "tints.js",
    "transport.js",
    "turntable.js",
    "viewport.js",
    "widget.js",
    "world.js",
];

/// A route for each file, so that no path from a request is ever looked up.
pub(crate) fn router() -> Router {
    FILES.iter().fold(Router::new(), |router, &(name, content)| {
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
    Router::new().route("/files", get(async || Json(BTreeMap::from_iter(FILES.iter().copied()))))
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_file_of_the_page_is_embedded() {
        for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/page")).unwrap() {
            let file = file.unwrap().file_name();
            assert!(super::FILES.iter().any(|&(name, _)| file == name), "{file:?}");
        }
    }

    #[test]
    fn the_page_offers_every_symmetry_of_a_soup() {
        for symmetry in conwaykit::Symmetry::of_soups() {
            assert!(include_str!("../page/index.html").contains(&format!("<option>{symmetry}</option>")), "{symmetry}");
        }
    }
}
