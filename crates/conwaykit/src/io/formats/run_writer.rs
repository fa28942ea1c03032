//! Writing the run-length data that RLE and RLE3 share.

use std::io::Write;

use crate::model::grid::bits::Bits;
use crate::model::pattern::{Run, state_runs};
use crate::model::{Grid, Rule, Topology, Universe};
use crate::runtime::{Options, Result};

const LINE_LENGTH: usize = 70;

/// The data of any cells on two axes, from the corner of their [frame](Universe::frame).
pub(super) fn write(universe: &Universe, out: &mut dyn Write, options: &Options) -> Result<()> {
    let writer = Writer::new(out, universe.rule(), options);
    match universe {
        Universe::Grid(grid) if !writer.has_letters => write_grid(grid, out, options),
        Universe::Grid(grid) => {
            writer.write_all(state_runs(grid.planes().map(|plane| runs_of(plane, grid.size()[1])).collect()))
        }
        Universe::Pattern(pattern) => {
            let frame = universe.frame();
            let pattern = pattern.clone().with_topology(Topology::Plane)?.shift(-frame.x, -frame.y);
            if !writer.has_letters {
                return writer.write_all(pattern.runs()?.map(|run| (run, 1)));
            }
            writer.write_all(state_runs(pattern.trees().map(|tree| tree.runs()).collect::<Result<_>>()?))
        }
    }
}

/// The runs of one plane of a 2-D grid.
fn runs_of(plane: &Bits, columns: usize) -> impl Iterator<Item = Run> {
    (0..).zip((0..plane.len()).step_by(columns)).flat_map(move |(y, start)| {
        plane.runs(start..start + columns).map(move |run| Run {
            x: (run.start - start) as i64,
            y,
            length: run.len() as u64,
        })
    })
}

/// The data of a two-state grid with two axes or three.
pub(crate) fn write_grid(grid: &Grid, out: &mut dyn Write, options: &Options) -> Result<()> {
    let (size, cells) = (grid.size(), grid.bits());
    let (rows, columns) = (size[size.len() - 2], size[size.len() - 1]);
    let mut writer = Writer::new(out, grid.rule(), options);
    for (row, start) in (0..cells.len()).step_by(columns).enumerate() {
        options.progress().set_fraction(start as f64 / cells.len() as f64);
        for run in cells.runs(start..start + columns) {
            writer.add([run.start - start, row % rows, row / rows].map(|at| at as u64), run.len() as u64, 1)?;
        }
    }
    writer.finish()
}

/// Writes runs of live cells, given in order, as lines of at most 70 characters, and the closing `!`.
struct Writer<'a> {
    out: &'a mut dyn Write,
    options: &'a Options,
    text: Vec<u8>,
    line_start: usize,
    place: [u64; 3],
    /// Whether cells are written as the letters of their states, rather than as `b` and `o`.
    has_letters: bool,
}

impl<'a> Writer<'a> {
    fn new(out: &'a mut dyn Write, rule: &Rule, options: &'a Options) -> Self {
        Self { out, options, text: Vec::new(), line_start: 0, place: [0; 3], has_letters: rule.states() > 2 }
    }

    fn write_all(mut self, runs: impl Iterator<Item = (Run, u8)>) -> Result<()> {
        for (run, state) in runs {
            self.add([run.x as u64, run.y as u64, 0], run.length, state)?;
        }
        self.finish()
    }

    #[inline]
    fn add(&mut self, place: [u64; 3], length: u64, state: u8) -> Result<()> {
        for (axis, tag) in [(2, b'/'), (1, b'$'), (0, if self.has_letters { b'.' } else { b'b' })] {
            if place[axis] > self.place[axis] {
                self.item(place[axis] - self.place[axis], [tag])?;
                self.place[..axis].fill(0);
            }
        }
        self.place = [place[0] + length, place[1], place[2]];
        match state {
            _ if !self.has_letters => self.item(length, *b"o"),
            ..=24 => self.item(length, [b'A' + state - 1]),
            _ => self.item(length, [b'o' + (state - 1) / 24, b'A' + (state - 1) % 24]),
        }
    }

    #[inline]
    fn item<const LETTERS: usize>(&mut self, count: u64, tag: [u8; LETTERS]) -> Result<()> {
        let digits = if count == 1 { 0 } else { count.ilog10() as usize + 1 };
        if self.text.len() - self.line_start + digits + LETTERS > LINE_LENGTH {
            self.text.push(b'\n');
            if self.text.len() >= 1 << 16 {
                self.options.progress().check()?;
                self.out.write_all(&self.text)?;
                self.text.clear();
            }
            self.line_start = self.text.len();
        }
        match digits {
            0 => {}
            1 => self.text.push(b'0' + count as u8),
            _ => write!(self.text, "{count}")?,
        }
        self.text.extend_from_slice(&tag);
        Ok(())
    }

    fn finish(mut self) -> Result<()> {
        self.item(1, *b"!")?;
        self.text.push(b'\n');
        Ok(self.out.write_all(&self.text)?)
    }
}
