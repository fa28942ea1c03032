//! Animations as patches, which is how GIF and APNG both keep them.
//!
//! After the first, a frame holds only the rectangle that changed, and in it only the squares that
//! changed; the rest is transparent. Still lifes and grid lines then cost nothing. Compression takes
//! most of the time, so patches wait in a batch of bounded size and are compressed on all cores.

use std::borrow::Cow;
use std::convert::Infallible;
use std::iter;

use super::FrameWriter;
use crate::model::Area;
use crate::render::raster::canvas::Canvas;
use crate::render::raster::palette::{LINE, UNCHANGED};
use crate::runtime::{Options, Result, threads};

/// Enough work to be worth starting threads for.
const BATCH_BYTES_A_THREAD: usize = 1 << 19;
const MOST_BATCH_BYTES: usize = 1 << 24;
const MOST_BATCH_FRAMES: usize = 256;

/// A rectangle of pixels, as indices into the palette.
pub(super) struct Patch {
    pub(super) left: usize,
    pub(super) top: usize,
    pub(super) width: usize,
    pub(super) height: usize,
    /// Each row that differs from the one above it, and how many times it stands.
    rows: Vec<u8>,
    copies: Vec<usize>,
}

impl Patch {
    fn of(canvas: &Canvas, squares: Area, line: u8) -> Self {
        let [left, top, width, height] =
            [squares.left, squares.top, squares.width, squares.height].map(|n| n as usize * canvas.side);
        let (mut rows, mut copies) = (Vec::with_capacity(width * height / canvas.side), Vec::new());
        let Ok(()) = canvas.each_pixel_row::<Infallible>(squares, line, |row| {
            match copies.last_mut() {
                Some(count) if rows.ends_with(row) => *count += 1,
                _ => {
                    rows.extend_from_slice(row);
                    copies.push(1);
                }
            }
            Ok(())
        });
        Self { left, top, width, height, rows, copies }
    }

    pub(super) fn distinct_rows(&self) -> impl Iterator<Item = (&[u8], usize)> {
        self.rows.chunks_exact(self.width).zip(self.copies.iter().copied())
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = &[u8]> {
        self.distinct_rows().flat_map(|(row, copies)| iter::repeat_n(row, copies))
    }

    pub(super) fn pixels(&self) -> Cow<'_, [u8]> {
        if self.copies.len() == self.height { (&self.rows).into() } else { Vec::from_iter(self.rows()).concat().into() }
    }

    pub(super) fn highest_index(&self) -> u8 {
        self.rows.iter().fold(0, |highest, &index| highest.max(index))
    }
}

/// A file that takes patches.
pub(super) trait PatchFile {
    /// The function that compresses its patches, on any thread.
    fn compressor(&self) -> fn(&Patch) -> Vec<u8>;

    fn write(&mut self, patch: &Patch, compressed: Vec<u8>) -> Result<()>;

    fn finish(self) -> Result<()>;
}

pub(super) struct PatchWriter<File> {
    file: File,
    threads: usize,
    /// The indices that the frames so far leave on screen; none before the first.
    shown: Vec<u8>,
    /// Room to work out the squares of a patch.
    changes: Canvas,
    batch: Vec<Patch>,
    batch_bytes: usize,
}

impl<File: PatchFile> PatchWriter<File> {
    /// Gets ready for canvases like this one.
    pub(super) fn new(file: File, canvas: &Canvas, options: &Options) -> Self {
        let changes = Canvas { texts: Vec::new(), ..canvas.clone() };
        Self { file, threads: options.threads(), shown: Vec::new(), changes, batch: Vec::new(), batch_bytes: 0 }
    }

    /// The patch that turns what is shown into the canvas.
    fn catch_up(&mut self, canvas: &Canvas, redrawn: Area) -> Patch {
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
        Patch::of(&self.changes, changed, UNCHANGED)
    }

    fn write_batch(&mut self) -> Result<()> {
        let threads = self.threads.min(self.batch_bytes.div_ceil(BATCH_BYTES_A_THREAD / 4)).max(1);
        let (shares, compress) = (self.batch.chunks(self.batch.len().div_ceil(threads).max(1)), self.file.compressor());
        let compressed = threads::each(shares, |patches| Vec::from_iter(patches.iter().map(compress)));
        self.batch_bytes = 0;
        let mut patches = self.batch.drain(..).zip(compressed.into_iter().flatten());
        patches.try_for_each(|(patch, compressed)| self.file.write(&patch, compressed))
    }
}

impl<File: PatchFile> FrameWriter for PatchWriter<File> {
    fn add(&mut self, canvas: &Canvas, redrawn: Area) -> Result<()> {
        let patch = if self.shown.is_empty() {
            self.shown.clone_from(&canvas.indices);
            Patch::of(canvas, canvas.area(), LINE)
        } else {
            self.catch_up(canvas, redrawn)
        };
        self.batch_bytes += patch.rows.len();
        self.batch.push(patch);
        let has_shares = self.batch.len() >= self.threads && self.batch_bytes >= self.threads * BATCH_BYTES_A_THREAD;
        if has_shares || self.batch_bytes >= MOST_BATCH_BYTES || self.batch.len() >= MOST_BATCH_FRAMES {
            self.write_batch()?;
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        self.write_batch()?;
        self.file.finish()
    }
}
