//! A chart of marks in labelled rows and numbered columns.

use std::io::Write;

use crate::render::colour::{BLACK, WHITE};
use crate::render::encode::write_canvas;
use crate::render::raster::canvas::Canvas;
use crate::render::raster::palette::{DEAD, LINE, LIVE, Palette};
use crate::render::raster::text::{Font, Text};
use crate::runtime::legend::Legend;
use crate::runtime::{Error, Format, Options, Result};

const MOST_COLUMNS: usize = 1000;
/// The columns from one number on the axis to the next.
const TICK: usize = 5;
/// The rows of squares above the marks, for the title and the name of the rows, and below them, for the axis.
const ABOVE: usize = 4;
const BELOW: usize = 3;

pub(crate) struct Chart {
    title: String,
    /// What the rows and the columns stand for.
    axes: [&'static str; 2],
    columns: usize,
    pub(crate) rows: Vec<Row>,
}

pub(crate) struct Row {
    pub(crate) label: String,
    /// From column 1 on. The columns that it leaves out are blank.
    pub(crate) marks: Vec<bool>,
    /// Written after the marks.
    pub(crate) note: String,
}

impl Chart {
    pub(crate) fn new(title: String, axes: [&'static str; 2], columns: usize) -> Result<Self> {
        if !(1..=MOST_COLUMNS).contains(&columns) {
            return Err(Error::invalid(format!("a chart has 1 to {MOST_COLUMNS} columns, not {columns}")));
        }
        Ok(Self { title, axes, columns, rows: Vec::new() })
    }

    pub(crate) fn write(&self, format: Format, out: &mut dyn Write, options: &Options) -> Result<()> {
        let mut palette = Palette::new(WHITE, BLACK, 0);
        palette.add_text();
        options.progress().begin("drawing");
        write_canvas(&self.canvas(), &palette, &Legend::default(), format, out, options)
    }

    /// A square is as high as a line of text, so that each row has a line to itself.
    fn canvas(&self) -> Canvas {
        let font = Font::for_panels(0);
        let side = font.height();
        let labels = self.rows.iter().map(|row| row.label.as_str()).chain([self.axes[0]]);
        let left = 2 + labels.map(|label| font.width_of(label)).max().unwrap_or(0).div_ceil(side);
        let texts = self.texts(font, left);
        let text_end = texts.iter().map(|text| text.left + text.width()).max().unwrap_or(0);
        let columns = 1 + text_end.div_ceil(side).max(left + self.columns);
        let rows = ABOVE + self.rows.len() + BELOW;

        let mut indices = vec![LINE; columns * rows];
        for (y, row) in (ABOVE..).zip(&self.rows) {
            for (index, &is_marked) in indices[y * columns + left..][..self.columns].iter_mut().zip(&row.marks) {
                *index = if is_marked { LIVE } else { DEAD };
            }
        }
        Canvas { columns, rows, indices, side, lined: true, texts, ..Canvas::default() }
    }

    /// All the writing, if the marks start so many squares from the left.
    fn texts(&self, font: Font, left: usize) -> Vec<Text> {
        let side = font.height();
        let (start, end) = (left * side, (left + self.columns) * side);
        let from = |x: usize, y: usize, line: &str| Text { left: x, top: y * side, font, line: line.to_owned() };
        let before_marks = |y, line: &str| from(start - side / 2 - font.width_of(line), y, line);
        let about = |x: usize, y, line: &str| from(x.saturating_sub(font.width_of(line) / 2), y, line);

        let mut texts = vec![from(start, 1, &self.title), before_marks(ABOVE - 1, self.axes[0])];
        for (y, row) in (ABOVE..).zip(&self.rows) {
            texts.extend([before_marks(y, &row.label), from(end + side / 2, y, &row.note)]);
        }
        let axis = ABOVE + self.rows.len();
        for column in (1..=self.columns).filter(|&column| column == 1 || column.is_multiple_of(TICK)) {
            texts.push(about(start + column * side - side / 2, axis, &column.to_string()));
        }
        texts.push(about(start.midpoint(end), axis + 1, self.axes[1]));
        texts
    }
}
