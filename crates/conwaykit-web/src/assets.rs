//! The page's files, which are compiled into the binary.

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;

macro_rules! embedded {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!("../page/", $name)))),*] };
}

const FILES: &[(&str, &str)] = embedded![
    "actions.js",
    "api.js",
    "base.css",
    "camera.js",
    "cursor.js",
    "dialogs.css",
    "dom.js",
    "editing.js",
    "feed.js",
    "files.js",
    "gallery.js",
    "geometry.js",
    "icons.js",
    "index.html",
    "inspect.js",
    "keyboard.js",
    "latest.js",
    "layout.css",
    "logo.svg",
    "main.js",
    "notices.js",
    "numbers.js",
    "painter.js",
    "panels.css",
    "plot.js",
    "pointer.js",
    "protocol.js",
    "riddle.js",
    "saving.js",
    "session.js",
    "sidebar.js",
    "signal.js",
    "slices.js",
    "theme.js",
    "thumbnail.js",
    "transport.js",
    "viewport.js",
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

#[cfg(test)]
mod tests {
    #[test]
    fn every_file_of_the_page_is_embedded() {
        for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/page")).unwrap() {
            let file = file.unwrap().file_name();
            assert!(super::FILES.iter().any(|&(name, _)| file == name), "{file:?}");
        }
    }
}
