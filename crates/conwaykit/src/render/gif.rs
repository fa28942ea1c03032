//! GIF, written as the frames arrive.
//!
//! After the first, a frame holds only the rectangle that changed, and in it only the squares that
//! changed; the rest is transparent. Still lifes and grid lines then cost nothing. Compression takes
//! most of the time, so frames wait in a batch of bounded size and are compressed on all cores.

use std::convert::Infallible;
use std::io::{self, Write};
use std::ops::Range;

use super::canvas::Canvas;
use super::colour::{LINE, Palette, UNCHANGED};
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::base::threads;

/// Enough work to be worth starting threads for.
const BATCH_PIXELS: usize = 1 << 22;
const BATCH_FRAMES: usize = 256;

pub(super) struct Writer<'a> {
    encoder: gif::Encoder<&'a mut dyn Write>,
    /// Hundredths of a second that each frame is shown.
    delay: u16,
    threads: usize,
    /// The inks that the frames so far leave on screen; none before the first.
    shown: Vec<u8>,
    batch: Vec<gif::Frame<'static>>,
}

impl<'a> Writer<'a> {
    /// Starts a looping GIF of canvases like this one.
    pub(super) fn new(
        canvas: &Canvas,
        palette: &Palette,
        delay: u16,
        out: &'a mut dyn Write,
        options: &Options,
    ) -> Result<Self> {
        let (width, height) = (canvas.width() as u16, canvas.height() as u16);
        let mut encoder = gif::Encoder::new(out, width, height, &palette.bytes()).map_err(failure)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(failure)?;
        Ok(Self { encoder, delay, threads: options.threads(), shown: Vec::new(), batch: Vec::new() })
    }

    pub(super) fn add(&mut self, canvas: &Canvas) -> Result<()> {
        let frame = if self.shown.is_empty() {
            frame_of(canvas, 0..canvas.rows, 0..canvas.columns, LINE)
        } else {
            gif::Frame { transparent: Some(UNCHANGED), ..self.changes(canvas) }
        };
        self.shown.clone_from(&canvas.inks);
        self.batch.push(gif::Frame { delay: self.delay, dispose: gif::DisposalMethod::Keep, ..frame });
        let pixels: usize = self.batch.iter().map(|frame| frame.buffer.len()).sum();
        if pixels >= BATCH_PIXELS || self.batch.len() >= BATCH_FRAMES { self.write_batch() } else { Ok(()) }
    }

    pub(super) fn finish(mut self) -> Result<()> {
        self.write_batch()?;
        self.encoder.into_inner().map(drop).map_err(failure)
    }

    fn changes(&self, canvas: &Canvas) -> gif::Frame<'static> {
        let change = |(&new, &old): (&u8, &u8)| if new == old { UNCHANGED } else { new };
        let inks = canvas.inks.iter().zip(&self.shown).map(change).collect();
        let changes = Canvas { inks, texts: Vec::new(), ..*canvas };
        let changed = |&ink: &u8| ink != UNCHANGED;
        let spans = (0..changes.rows).filter_map(|y| {
            let row = changes.row(y);
            Some((y..y + 1, row.iter().position(changed)?..row.iter().rposition(changed)? + 1))
        });
        let hull = |a: Range<usize>, b: Range<usize>| a.start.min(b.start)..a.end.max(b.end);
        // A frame cannot be empty, so when nothing changed it is one transparent square.
        let (rows, columns) = spans.reduce(|a, b| (hull(a.0, b.0), hull(a.1, b.1))).unwrap_or((0..1, 0..1));
        frame_of(&changes, rows, columns, UNCHANGED)
    }

    fn write_batch(&mut self) -> Result<()> {
        let share = self.batch.len().div_ceil(self.threads).max(1);
        threads::each(self.batch.chunks_mut(share), |frames| frames.iter_mut().for_each(|f| f.make_lzw_pre_encoded()));
        self.batch.drain(..).try_for_each(|frame| self.encoder.write_lzw_pre_encoded_frame(&frame)).map_err(failure)
    }
}

fn frame_of(canvas: &Canvas, rows: Range<usize>, columns: Range<usize>, line: u8) -> gif::Frame<'static> {
    let [left, top, width, height] = [columns.start, rows.start, columns.len(), rows.len()].map(|n| n * canvas.side);
    let mut pixels = Vec::with_capacity(width * height);
    let Ok(()) = canvas.each_pixel_row::<Infallible>(rows, columns, line, |row| {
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
