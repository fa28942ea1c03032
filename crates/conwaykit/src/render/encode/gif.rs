//! GIF, written as the frames arrive.
//!
//! After the first, a frame holds only the rectangle that changed, and in it only the squares that
//! changed; the rest is transparent. Still lifes and grid lines then cost nothing. Compression takes
//! most of the time, so frames wait in a batch of bounded size and are compressed on all cores.

use std::convert::Infallible;
use std::io::{self, Write};

use crate::model::Area;
use crate::render::raster::canvas::Canvas;
use crate::render::raster::palette::{LINE, Palette, UNCHANGED};
use crate::runtime::{Error, Options, Result, threads};

/// Enough work to be worth starting threads for.
const BATCH_PIXELS: usize = 1 << 22;
const BATCH_FRAMES: usize = 256;

pub(crate) struct Writer<'a> {
    encoder: gif::Encoder<&'a mut dyn Write>,
    /// Hundredths of a second that each frame is shown.
    delay: u16,
    threads: usize,
    /// The indices that the frames so far leave on screen; none before the first.
    shown: Vec<u8>,
    /// Room to work out the squares of a frame.
    changes: Canvas,
    batch: Vec<gif::Frame<'static>>,
}

impl<'a> Writer<'a> {
    /// Starts a looping GIF of canvases like this one.
    pub(crate) fn new(
        canvas: &Canvas,
        palette: &Palette,
        delay: u16,
        out: &'a mut dyn Write,
        options: &Options,
    ) -> Result<Self> {
        let (width, height) = (canvas.width() as u16, canvas.height() as u16);
        let mut encoder = gif::Encoder::new(out, width, height, &palette.bytes()).map_err(failure)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(failure)?;
        let changes = Canvas { texts: Vec::new(), ..canvas.clone() };
        Ok(Self { encoder, delay, threads: options.threads(), shown: Vec::new(), changes, batch: Vec::new() })
    }

    /// Adds a frame. Unless it is the first, the canvas has changed only within `redrawn`.
    pub(crate) fn add(&mut self, canvas: &Canvas, redrawn: Area) -> Result<()> {
        let frame = if self.shown.is_empty() {
            self.shown.clone_from(&canvas.indices);
            frame_of(canvas, canvas.area(), LINE)
        } else {
            gif::Frame { transparent: Some(UNCHANGED), ..self.catch_up(canvas, redrawn) }
        };
        self.batch.push(gif::Frame { delay: self.delay, dispose: gif::DisposalMethod::Keep, ..frame });
        let pixels: usize = self.batch.iter().map(|frame| frame.buffer.len()).sum();
        if pixels >= BATCH_PIXELS || self.batch.len() >= BATCH_FRAMES { self.write_batch() } else { Ok(()) }
    }

    pub(crate) fn finish(mut self) -> Result<()> {
        self.write_batch()?;
        self.encoder.into_inner().map(drop).map_err(failure)
    }

    /// The frame that turns what is shown into the canvas.
    fn catch_up(&mut self, canvas: &Canvas, redrawn: Area) -> gif::Frame<'static> {
        let mut changed = canvas.counter_area();
        let redrawn = redrawn.union(changed);
        self.changes.counter.clone_from(&canvas.counter);
        for (y, span) in redrawn.ys().zip(canvas.area().rows_of(redrawn)) {
            let (new, old) = (&canvas.indices[span.clone()], &mut self.shown[span.clone()]);
            let changes = &mut self.changes.indices[span];
            if new == old {
                changes.fill(UNCHANGED);
                continue;
            }
            for (change, (&new, &old)) in changes.iter_mut().zip(new.iter().zip(&*old)) {
                *change = if new == old { UNCHANGED } else { new };
            }
            old.copy_from_slice(new);
            let is_changed = |&index: &u8| index != UNCHANGED;
            if let (Some(first), Some(last)) =
                (changes.iter().position(is_changed), changes.iter().rposition(is_changed))
            {
                let row = Area::between((first as i64, y), (last as i64 + 1, y + 1));
                changed = changed.union(row.moved((redrawn.left, 0)));
            }
        }
        if changed.is_empty() {
            // A frame cannot be empty, so it is one transparent square.
            self.changes.indices[0] = UNCHANGED;
            changed = Area::of_size([1, 1]);
        }
        frame_of(&self.changes, changed, UNCHANGED)
    }

    fn write_batch(&mut self) -> Result<()> {
        let share = self.batch.len().div_ceil(self.threads).max(1);
        threads::each(self.batch.chunks_mut(share), |frames| frames.iter_mut().for_each(|f| f.make_lzw_pre_encoded()));
        self.batch.drain(..).try_for_each(|frame| self.encoder.write_lzw_pre_encoded_frame(&frame)).map_err(failure)
    }
}

fn frame_of(canvas: &Canvas, squares: Area, line: u8) -> gif::Frame<'static> {
    let [left, top, width, height] =
        [squares.left, squares.top, squares.width, squares.height].map(|n| n as usize * canvas.side);
    let mut pixels = Vec::with_capacity(width * height);
    let Ok(()) = canvas.each_pixel_row::<Infallible>(squares, line, |row| {
        pixels.extend_from_slice(row);
        Ok(())
    });
    let [left, top, width, height] = [left, top, width, height].map(|n| n as u16);
    gif::Frame { left, top, width, height, buffer: pixels.into(), ..gif::Frame::default() }
}

fn failure(error: gif::EncodingError) -> Error {
    match error {
        gif::EncodingError::Io(error) => error.into(),
        other => io::Error::other(other).into(),
    }
}
