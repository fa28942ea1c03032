//! Golly's grid suffix on a rule, such as `:T30+5,20`. The width comes first.
//!
//! Golly has no boundary for each axis. That follows the size of a box, in the order of the axes: `:P30,20,wrap,dead`.

use crate::model::{Edges, Family, Rule, Topology, Universe};
use crate::runtime::{Error, Note, NoteKind, Result, excerpt};

/// A topology, with its rows and columns if it is finite.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Space {
    pub(crate) topology: Topology,
    pub(crate) size: Option<[usize; 2]>,
}

/// The width or the height, and how the edges of that length are joined.
#[derive(Clone, Copy)]
struct Side {
    length: usize,
    twisted: bool,
    shift: i64,
}

fn side(text: &str) -> Option<Side> {
    let (length, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    let shift = rest.strip_prefix('*').unwrap_or(rest);
    let twisted = shift.len() < rest.len();
    let shift: i64 = if shift.is_empty() { 0 } else { shift.parse().ok().filter(|_| shift.starts_with(['+', '-']))? };
    let length: usize = length.parse().ok()?;
    // A shift by whole turns is none.
    let is_whole_turns = length > 0 && shift.unsigned_abs().is_multiple_of(length as u64);
    Some(Side { length, twisted, shift: if is_whole_turns { 0 } else { shift } })
}

/// What follows the colon.
pub(crate) fn parse(text: &str) -> Result<Space> {
    interpret(text).map_err(|cause| Error::invalid(format!("bad grid ':{}': {cause}", excerpt(text))))
}

fn interpret(text: &str) -> Result<Space, String> {
    let malformed = || "expected a letter T, P, K, C or S and a size, as in :T30,20".to_owned();
    let (letter, sizes) = text.trim().split_at_checked(1).ok_or_else(malformed)?;
    if let ("P" | "p", &[_, _, boundaries]) = (letter, &sizes.splitn(3, ',').collect::<Vec<_>>()[..]) {
        let size = interpret(&text.trim()[..sizes.len() - boundaries.len()])?.size.ok_or_else(malformed)?;
        let topology = boundaries.parse().and_then(|topology: Topology| topology.fitted_to(&size));
        return Ok(Space { topology: topology.map_err(|error| error.to_string())?, size: Some(size) });
    }
    let side = |text: &str| side(text.trim()).ok_or_else(malformed);
    let (width, height) = match sizes.split_once(',') {
        Some((width, height)) => (side(width)?, side(height)?),
        None => (side(sizes)?, Side { twisted: false, shift: 0, ..side(sizes)? }),
    };
    let letter = letter.to_ascii_uppercase();
    let (is_shifted, is_endless) = (width.shift != 0 || height.shift != 0, width.length == 0 || height.length == 0);
    let edges = |top_bottom| if top_bottom { Edges::TopBottom } else { Edges::LeftRight };
    let (band, across) = (edges(width.length == 0), width.length.max(height.length));
    let topology = match letter.as_str() {
        _ if width.shift != 0 && height.shift != 0 => Err("only one pair of edges can be shifted"),
        "K" if width.twisted && height.twisted => Err("a Klein bottle twists only one pair of edges"),
        "T" | "P" | "C" | "S" if width.twisted || height.twisted => Err("only a Klein bottle takes a *"),
        "P" | "C" | "S" if is_shifted => Err("only a torus or a Klein bottle takes a shift"),
        "T" if is_endless && is_shifted => Err("an endless tube takes no shift"),
        "K" | "C" | "S" if is_endless => Err("only :T and :P can have a size of 0"),
        "T" | "P" if across == 0 => Ok(Topology::Plane),
        "T" if is_endless => Ok(Topology::Tube { edges: band, across }),
        "P" if is_endless => Ok(Topology::Strip { edges: band, across }),
        "T" => Ok(Topology::ShiftedTorus { edges: edges(width.shift != 0), shift: width.shift + height.shift }),
        "P" => Ok(Topology::Box),
        "K" if is_shifted && width.twisted != (width.shift != 0) => Err("the shift must be on the twisted side"),
        "K" => Ok(Topology::Klein { edges: edges(width.twisted), shifted: is_shifted }),
        "C" => Ok(Topology::Cross),
        "S" => Ok(Topology::Sphere),
        _ => return Err(malformed()),
    }?;
    if is_endless {
        return Ok(Space { topology, size: None });
    }
    let size = [height.length, width.length];
    let fitted = crate::model::grid::cell_count(&size).and_then(|_| topology.fitted_to(&size));
    Ok(Space { topology: fitted.map_err(|error| error.to_string())?, size: Some(size) })
}

/// The suffix with its colon, or nothing on the plane.
pub(crate) fn spell(universe: &Universe) -> String {
    let (height, width) = if let Some(&[rows, columns]) = universe.size() { (rows, columns) } else { (0, 0) };
    let marked = |letter: char, edges: Edges, mark: &str| match edges {
        Edges::TopBottom => format!(":{letter}{width}{mark},{height}"),
        Edges::LeftRight => format!(":{letter}{width},{height}{mark}"),
    };
    let band = |letter: char, edges: Edges, across: usize| match edges {
        Edges::TopBottom => format!(":{letter}0,{across}"),
        Edges::LeftRight => format!(":{letter}{across},0"),
    };
    match universe.topology() {
        Topology::Plane => String::new(),
        Topology::Torus => format!(":T{width},{height}"),
        Topology::Box => format!(":P{width},{height}"),
        Topology::PerAxis(boundaries) => format!(":P{width},{height},{boundaries}"),
        Topology::Cross => format!(":C{width},{height}"),
        Topology::Sphere => format!(":S{width}"),
        Topology::ShiftedTorus { edges, shift } => marked('T', edges, &format!("{shift:+}")),
        Topology::Klein { edges, shifted } => marked('K', edges, if shifted { "*+1" } else { "*" }),
        Topology::Tube { edges, across } => band('T', edges, across),
        Topology::Strip { edges, across } => band('P', edges, across),
    }
}

/// A warning if Golly would take a file with this rule and grid to mean other cells.
pub(crate) fn b0_note(rule: &Rule, topology: Topology) -> Option<Note> {
    let note = "under a B0 rule a finite grid's cells are taken literally; Golly counts them against a background";
    (topology.is_finite() && !matches!(rule.family(), Family::Table(_)) && rule.has_b0())
        .then(|| Note::new(NoteKind::Golly, note))
}
