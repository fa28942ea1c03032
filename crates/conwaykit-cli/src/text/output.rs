//! What commands say. `println!` would panic on a closed pipe, so nothing uses it.

use std::fmt::Display;
use std::io::{self, Write};

pub use conwaykit::grouped;
use conwaykit::search::Verdict;
use conwaykit::{Argument, Grid};
use serde::Serialize;
use serde_json::Value;

/// How a command ended, short of an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// Done, or found.
    Done = 0,
    /// Proved that there is none.
    None = 1,
    /// Stopped at a limit with no answer.
    Unknown = 3,
    /// Stopped by Ctrl-C.
    Interrupted = 130,
}

impl From<Verdict> for Status {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Found => Self::Done,
            Verdict::None => Self::None,
            Verdict::Unknown => Self::Unknown,
        }
    }
}

/// Writes `text` and a line end to standard output. If its reader has left, the command goes on
/// without it, so that its files and its exit status are the same whoever reads.
pub fn print(text: impl Display) -> io::Result<()> {
    let mut out = io::BufWriter::new(io::stdout().lock());
    match writeln!(out, "{text}").and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}

/// Prints one JSON object, with the keys of a library's answer and then those of `more`. The answer goes straight
/// to text, since a million objects as values would take gigabytes.
pub fn print_json(answer: impl Serialize, more: Value) -> io::Result<()> {
    #[derive(Serialize)]
    struct Joined<T> {
        #[serde(flatten)]
        answer: T,
        #[serde(flatten)]
        more: Value,
    }
    print(serde_json::to_string(&Joined { answer, more })?)
}

/// Writes one line to standard error.
pub fn tell(text: impl Display) {
    // With standard error closed there is nobody left to tell.
    let _ = writeln!(io::stderr(), "{}", plain(text));
}

/// Writes each note to standard error.
pub fn notes(notes: impl IntoIterator<Item = impl Display>) {
    notes.into_iter().for_each(|note| tell(format_args!("note: {note}")));
}

/// One of the library's arguments as a flag.
pub fn flag(argument: &Argument) -> String {
    let flag = |name: &str| format!("--{}", if name == "format" { "input_format" } else { name }.replace('_', "-"));
    match argument {
        Argument::Named(name) | Argument::Switch(name) => flag(name),
        Argument::Text(name, value) => format!("{} {value}", flag(name)),
        Argument::Number(name, value) => format!("{} {value}", flag(name)),
    }
}

/// Users' text with its control characters spelt out, so that it cannot steer a terminal.
pub fn plain(text: impl Display) -> String {
    let spelt = |c: char| if c.is_control() { c.escape_default().to_string() } else { c.to_string() };
    text.to_string().chars().map(spelt).collect()
}

/// A whole number of any size as a plain JSON number.
pub fn integer(number: impl Display) -> Value {
    number.to_string().parse().map_or(Value::Null, Value::Number)
}

/// 2-D grids as ⬜⬛ under their titles, as many abreast as fit, with an empty line before each row of them.
pub fn side_by_side<'a>(grids: impl Iterator<Item = (String, &'a Grid)>) -> String {
    const GAP: usize = 4;
    let (mut text, mut lines, mut used) = (String::new(), Vec::<String>::new(), 0);
    let mut end_row = |lines: &mut Vec<String>| {
        text.extend((!lines.is_empty()).then_some('\n'));
        lines.drain(..).for_each(|line| text.extend([line.trim_end(), "\n"]));
    };
    for (title, grid) in grids {
        let drawn = 2 * grid.size()[1];
        let width = title.len().max(drawn) + GAP;
        if used + width > screen_width().min(100) + GAP || lines.len() != grid.size()[0] + 1 {
            end_row(&mut lines);
            (lines, used) = (vec![String::new(); grid.size()[0] + 1], 0);
        }
        lines[0] += &format!("{title:width$}");
        for (line, row) in lines[1..].iter_mut().zip(grid.to_string().lines()) {
            line.extend([row, &" ".repeat(width - drawn)]);
        }
        used += width;
    }
    end_row(&mut lines);
    text
}

fn screen_width() -> usize {
    const WITHOUT_TERMINAL: usize = 160;
    terminal_size::terminal_size_of(io::stdout()).map_or(WITHOUT_TERMINAL, |(width, _)| width.0.into())
}

/// Whether so many rows and columns of squares fit a screen. A square is two characters wide.
pub fn fits_screen(rows: usize, columns: usize) -> bool {
    const MOST_ROWS: usize = 100;
    rows <= MOST_ROWS && columns <= screen_width() / 2
}
