//! The commands that the page sends, and the state that it is told; `page/net/protocol.js` is the other half.

use std::fmt::Display;
use std::str::FromStr;

use conwaykit::format::Document;
use conwaykit::{BigInt, BigUint, NoteKind, Progress, Rect, Rule, Universe, render};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::world::World;

/// Enough for a coordinate at the furthest zoom. Parsing takes time quadratic in the length.
const MOST_DIGITS: usize = 2000;
/// The characters of a name, and of all comments together, that the page is sent.
const LONGEST_NAME: usize = 300;
const LONGEST_COMMENTS: usize = 50_000;

/// A value that travels as a string, as whole numbers must, since JavaScript rounds any past 2^53.
#[derive(Clone)]
pub(crate) struct Big<T>(pub(crate) T);

impl<T: Display> Serialize for Big<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl<'de, T: FromStr> Deserialize<'de> for Big<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        let number = (text.len() <= MOST_DIGITS).then(|| text.parse().ok()).flatten();
        number
            .map(Big)
            .ok_or_else(|| D::Error::custom(format_args!("expected a number of at most {MOST_DIGITS} digits")))
    }
}

#[derive(Deserialize)]
pub(crate) struct Point {
    pub(crate) x: Big<BigInt>,
    pub(crate) y: Big<BigInt>,
}

/// A [`Rect`] in transit.
#[derive(Serialize, Deserialize)]
pub(crate) struct RectText {
    x: Big<BigInt>,
    y: Big<BigInt>,
    width: Big<BigUint>,
    height: Big<BigUint>,
}

impl From<Rect> for RectText {
    fn from(Rect { x, y, width, height }: Rect) -> Self {
        Self { x: Big(x), y: Big(y), width: Big(width), height: Big(height) }
    }
}

impl From<RectText> for Rect {
    fn from(RectText { x, y, width, height }: RectText) -> Self {
        Self { x: x.0, y: y.0, width: width.0, height: height.0 }
    }
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub(crate) enum Command {
    Play,
    Pause,
    /// From 0 up, a frame is 2^speed generations. Each step below 0 about halves the frames a second.
    Speed {
        speed: i32,
    },
    /// One generation on, or a whole frame's worth.
    Step {
        frame: bool,
    },
    Back {
        frame: bool,
    },
    Reach {
        generation: Big<BigUint>,
    },
    Reset,
    Undo,
    Redo,
    Clear,
    /// A part of a stroke, which is undone with the part before it if it `continues`.
    Paint {
        cells: Vec<Point>,
        alive: bool,
        /// What the cells become if they are `alive`, in place of state 1.
        state: Option<u8>,
        continues: bool,
    },
    Select {
        area: Option<RectText>,
    },
    SelectAll,
    /// It is undone with the move before it if it `continues`, as when a key is held.
    Move {
        x: Big<BigInt>,
        y: Big<BigInt>,
        #[serde(default)]
        continues: bool,
    },
    Rotate,
    FlipAcross,
    FlipDown,
    Delete,
    Slice {
        slice: Vec<usize>,
    },
    Configure {
        world: World,
    },
    BuiltIn {
        name: String,
    },
    /// One of the riddle's finds, on its own torus.
    Oscillator {
        rows: Vec<String>,
        period: u64,
        rule: Option<String>,
    },
    /// One of a soup search's soups, or an object that it left.
    Soup {
        name: String,
        rule: String,
    },
    Object {
        apgcode: String,
        rule: String,
    },
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Status {
    pub(crate) revision: u64,
    pub(crate) edition: u64,
    pub(crate) document: u64,
    pub(crate) described: u64,
    pub(crate) generation: Big<BigUint>,
    pub(crate) population: Big<BigUint>,
    pub(crate) rule: String,
    /// The colour of each state, if the rule has any.
    pub(crate) colours: Vec<String>,
    pub(crate) topology: String,
    pub(crate) size: Option<Vec<usize>>,
    pub(crate) extent: Extent,
    pub(crate) tiles: bool,
    pub(crate) slice: Vec<usize>,
    pub(crate) engine: String,
    pub(crate) playing: bool,
    pub(crate) speed: i32,
    pub(crate) can_undo: bool,
    pub(crate) can_redo: bool,
    pub(crate) can_go_back: bool,
    pub(crate) can_reset: bool,
    pub(crate) selection: Option<RectText>,
    pub(crate) plot: Vec<f64>,
    pub(crate) failure: Option<String>,
}

/// The name of each state, and the one to start drawing with.
#[derive(Serialize)]
pub(crate) struct Palette {
    names: Vec<Option<String>>,
    first: u8,
}

impl Palette {
    pub(crate) fn of(rule: &Rule) -> Self {
        Self { names: render::state_names(rule), first: render::drawing_state(rule) }
    }
}

/// The rows and columns of the plane on show, with nothing for an endless axis.
#[derive(Clone, Copy, Serialize)]
pub(crate) struct Extent {
    pub(crate) rows: Option<usize>,
    pub(crate) columns: Option<usize>,
}

#[derive(Serialize)]
pub(crate) struct Reply {
    pub(crate) status: Status,
    pub(crate) notes: Vec<String>,
    /// A passing word on the change, where notes are about a file.
    pub(crate) remark: Option<&'static str>,
}

/// What a file says of its pattern.
#[derive(Default, Serialize)]
pub(crate) struct About {
    pub(crate) name: Option<String>,
    pub(crate) author: Option<String>,
    pub(crate) comments: Vec<String>,
    pub(crate) seed: Option<u32>,
    /// Signs that the file was cut off, for a page that was not there when it was opened.
    pub(crate) warnings: Vec<String>,
}

impl About {
    pub(crate) fn of(Document { name, author, comments, seed, notes, .. }: &Document) -> Self {
        let warnings = notes.iter().filter(|note| note.kind == NoteKind::CutOff).map(ToString::to_string).collect();
        Self { name: name.clone(), author: author.clone(), comments: comments.clone(), seed: *seed, warnings }
    }

    pub(crate) fn describing(&self, universe: Universe) -> Document {
        let mut document = Document::from(universe);
        (document.name, document.author) = (self.name.clone(), self.author.clone());
        (document.comments, document.seed) = (self.comments.clone(), self.seed);
        document
    }

    /// As much as a page can be expected to lay out, with the comments as one text.
    pub(crate) fn abridged(&self) -> Self {
        let short = |text: &Option<String>| text.as_ref().map(|text| text.chars().take(LONGEST_NAME).collect());
        let comments = self.comments.iter().flat_map(|line| line.chars().chain(['\n'])).take(LONGEST_COMMENTS);
        let (name, author) = (short(&self.name), short(&self.author));
        Self { name, author, comments: vec![comments.collect()], seed: self.seed, warnings: self.warnings.clone() }
    }
}

/// How far long work has got.
#[derive(Clone, Serialize)]
pub(crate) struct Activity {
    fraction: Option<f64>,
    activity: String,
}

impl Activity {
    pub(crate) fn of(progress: &Progress) -> Self {
        Self { fraction: progress.fraction(), activity: progress.activity() }
    }
}
