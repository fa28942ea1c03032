//! One HTML file in which a reader plays the cells, with no server and no network.
//!
//! The page carries data, and no second engine. A [live] page has the cells, the rule as a [table] and a list of what
//! lies beyond each edge, so the reader can draw on it. A [recorded] one has the frames of any animation. Both have
//! the same script, which is the `.js` files of this folder, and which reads their numbers from one compressed stream.

mod live;
mod recorded;
mod table;

use std::io::Write;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::Compression;
use flate2::write::ZlibEncoder;
use serde_json::{Value, json};

use super::colour::Colour;
use super::encode::escaped;
use super::style::{Caption, Sizing, Style};
use crate::model::Universe;
use crate::model::grid::size_text;
use crate::runtime::Result;
pub(crate) use live::check;
pub(super) use live::write;
pub(super) use recorded::recording;

/// Each imports only from those before it, so together and without their imports they are one module.
const SCRIPTS: [&str; 6] = [
    include_str!("data.js"),
    include_str!("world.js"),
    include_str!("recording.js"),
    include_str!("view.js"),
    include_str!("pointer.js"),
    include_str!("main.js"),
];

/// Whole numbers, seven bits to a byte, on their way into the compressed stream.
struct Numbers {
    waiting: Vec<u8>,
    stream: ZlibEncoder<Vec<u8>>,
}

impl Numbers {
    fn new() -> Self {
        Self { waiting: Vec::new(), stream: ZlibEncoder::new(Vec::new(), Compression::new(3)) }
    }

    #[inline]
    fn put(&mut self, mut number: u64) {
        while number >= 128 {
            self.waiting.push(number as u8 | 128);
            number >>= 7;
        }
        self.waiting.push(number as u8);
    }

    /// Its length, and then each number's difference from the last, with the sign as the lowest bit.
    fn put_list<T: Copy + Into<u64>>(&mut self, list: &[T]) {
        self.put(list.len() as u64);
        let mut last = 0;
        for number in list.iter().map(|&number| number.into()) {
            self.put(2 * number.abs_diff(last) + u64::from(number < last));
            last = number;
        }
    }

    /// Bytes at rising places, and then a 0. Each is twice its distance from the last, plus 1 if a new value follows.
    fn put_sparse(&mut self, bytes: impl Iterator<Item = (u64, u8)>) {
        let (mut end, mut last) = (0, 0);
        bytes.for_each(|(place, byte)| {
            self.put(2 * (place + 1 - end) + u64::from(byte != last));
            if byte != last {
                self.put(byte.into());
            }
            (end, last) = (place + 1, byte);
        });
        self.put(0);
    }

    fn compress_waiting(&mut self) -> Result<()> {
        self.stream.write_all(&self.waiting)?;
        self.waiting.clear();
        Ok(())
    }
}

/// The style for a dark theme. Colours that the user or the rule has chosen serve in both themes.
fn dark_style(style: &Style, rule_has_colours: bool) -> Style {
    if rule_has_colours || !style.has_default_colours() {
        return style.clone();
    }
    Style { live: Colour(230, 237, 243), dead: Colour(11, 16, 22), ..style.clone() }
}

/// The rule and the space, if all the universes have the same.
fn facts(universes: &[Universe]) -> String {
    let describe = |universe: &Universe| {
        let size = universe.size().map(|size| format!("{} ", size_text(size))).unwrap_or_default();
        format!("{}, {size}{}", universe.rule(), universe.topology())
    };
    let first = universes.first().map(describe).unwrap_or_default();
    if universes.iter().all(|universe| describe(universe) == first) { first } else { String::new() }
}

/// What both kinds of page have.
struct Page<'a> {
    style: &'a Style,
    facts: String,
    /// The colours of the light theme and of the dark.
    palettes: [Vec<Colour>; 2],
    /// What only one kind has.
    settings: Value,
    numbers: Numbers,
}

impl Page<'_> {
    fn write(mut self, out: &mut dyn Write) -> Result<()> {
        let (settings, style) = (&mut self.settings, self.style);
        let mut palettes = Vec::from(self.palettes.map(|all| Vec::from_iter(all.iter().map(Colour::to_string))));
        palettes.dedup();
        settings["palettes"] = json!(palettes);
        match style.sizing {
            Sizing::CellSize(pixels) => settings["cellSize"] = json!(pixels),
            Sizing::LongerSide(pixels) => settings["longerSide"] = json!(pixels),
            Sizing::Automatic => {}
        }
        // In JSON a < can only be within a string, where its escape means the same and cannot end the element.
        let settings = settings.to_string().replace('<', "\\u003c");
        self.numbers.compress_waiting()?;
        let numbers = BASE64_STANDARD.encode(self.numbers.stream.finish()?);
        let script = SCRIPTS.iter().flat_map(|file| file.lines().map(str::trim));
        let script: Vec<_> = script.filter(|line| !is_only_for_checkers(line)).collect();

        let Caption { name, author, comments } = &style.caption;
        let mut parts = include_str!("page.html").split("<!--");
        out.write_all(parts.next().unwrap_or_default().as_bytes())?;
        for (slot, rest) in parts.filter_map(|part| part.split_once("-->")) {
            match slot.trim() {
                "title" => write!(out, "<title>{}</title>", escaped(name.as_deref().unwrap_or("Cellular automaton"))),
                "style" => write!(out, "<style>\n{}</style>", include_str!("page.css")),
                "name" => write!(out, "{}", escaped(name.as_deref().unwrap_or_default())),
                "facts" => write!(out, "{}", escaped(&self.facts)),
                "comments" => {
                    let lines = author.iter().chain(comments).flat_map(|text| text.split('\n'));
                    write!(out, "{}", Vec::from_iter(lines.map(|line| escaped(&line.replace('\t', " ")))).join("\n"))
                }
                "settings" => write!(out, r#"<script type="application/json" id="settings">{settings}</script>"#),
                "numbers" => write!(out, r#"<script type="text/plain" id="numbers">{numbers}</script>"#),
                _ => write!(out, "<script type=\"module\">\n{}\n</script>", script.join("\n")),
            }?;
            out.write_all(rest.as_bytes())?;
        }
        Ok(())
    }
}

/// Whether a trimmed line of the script is an import, a comment or empty.
fn is_only_for_checkers(line: &str) -> bool {
    line.is_empty() || ["import ", "//", "/*", "*"].iter().any(|start| line.starts_with(start))
}
