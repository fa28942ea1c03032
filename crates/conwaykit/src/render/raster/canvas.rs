//! A picture as squares of one colour each, and its rows of pixels.

use super::face::Polygon;
use super::text::Text;
use crate::model::Area;

/// One index into the palette for each square of a picture, in row-major order.
#[derive(Clone, Default)]
pub(crate) struct Canvas {
    pub(crate) columns: usize,
    pub(crate) rows: usize,
    pub(crate) indices: Vec<u8>,
    /// The side of a square in pixels.
    pub(crate) side: usize,
    /// Whether a line takes the top and left pixels of each square, and the picture's last ones.
    pub(crate) lined: bool,
    /// What is written over the squares, from the top down and all in one font.
    pub(crate) texts: Vec<Text>,
    /// The one text that changes from frame to frame. It never gets shorter.
    pub(crate) counter: Option<Text>,
    /// Hexagons or the faces of cubes, for a format that keeps them as shapes rather than as indices.
    pub(crate) polygons: Vec<Polygon>,
}

impl Canvas {
    pub(crate) fn width(&self) -> usize {
        self.columns * self.side
    }

    pub(crate) fn height(&self) -> usize {
        self.rows * self.side
    }

    pub(crate) fn row(&self, row: usize) -> &[u8] {
        &self.indices[row * self.columns..][..self.columns]
    }

    /// All its squares.
    pub(crate) fn area(&self) -> Area {
        Area::of_size([self.rows, self.columns])
    }

    /// The squares that the counter touches.
    pub(crate) fn counter_area(&self) -> Area {
        let Some(text) = &self.counter else { return Area::default() };
        let [left, top] = [text.left, text.top].map(|pixel| (pixel / self.side) as i64);
        let end = [text.left + text.width(), text.top + text.font.height()];
        Area::between((left, top), end.map(|pixel| pixel.div_ceil(self.side) as i64).into())
    }

    /// Passes each row of the pixels of some squares to `take`, with lines in the colour `line`.
    pub(crate) fn each_pixel_row<E>(
        &self,
        squares: Area,
        line: u8,
        mut take: impl FnMut(&[u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        let [rows, columns] = [squares.ys(), squares.xs()].map(|span| span.start as usize..span.end as usize);
        let rule = vec![line; columns.len() * self.side];
        let mut pixels = rule.clone();
        let mut lettered = rule.clone();
        for row in rows {
            enlarge(&self.row(row)[columns.clone()], self.side, &mut pixels);
            if self.lined {
                pixels.iter_mut().step_by(self.side).for_each(|pixel| *pixel = line);
                if columns.end == self.columns {
                    pixels[rule.len() - 1] = line;
                }
            }
            for y in row * self.side..(row + 1) * self.side {
                let ruled = self.lined && (y % self.side == 0 || y == self.height() - 1);
                let plain = if ruled { &rule } else { &pixels };
                let begun = self.texts[..self.texts.partition_point(|text| text.top <= y)].iter().rev();
                let counter = self.counter.iter().filter(|text| text.crosses(y));
                let mut texts = begun.take_while(|text| text.crosses(y)).chain(counter).peekable();
                if texts.peek().is_none() {
                    take(plain)?;
                    continue;
                }
                lettered.copy_from_slice(plain);
                for text in texts {
                    text.stamp(y, columns.start * self.side, &mut lettered);
                }
                take(&lettered)?;
            }
        }
        Ok(())
    }
}

fn enlarge(indices: &[u8], side: usize, pixels: &mut [u8]) {
    // For small squares a call to `memset` would cost more than the pixels do.
    fn by<const SIDE: usize>(indices: &[u8], pixels: &mut [u8]) {
        pixels.as_chunks_mut::<SIDE>().0.iter_mut().zip(indices).for_each(|(square, &index)| *square = [index; SIDE]);
    }
    match side {
        1 => pixels.copy_from_slice(indices),
        2 => by::<2>(indices, pixels),
        3 => by::<3>(indices, pixels),
        4 => by::<4>(indices, pixels),
        _ => pixels.chunks_exact_mut(side).zip(indices).for_each(|(square, &index)| square.fill(index)),
    }
}
