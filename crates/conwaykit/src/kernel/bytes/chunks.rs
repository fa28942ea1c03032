//! A window of any number of axes, stepped as one long row.
//!
//! In memory each neighbour lies a fixed distance from its cell. So a chunk of cells is worked out whatever rows it
//! covers, and what falls on the rim is dropped. The cells are stepped in place, so what is needed of them is first
//! written to a stream, which runs ahead of the chunk.

use std::ops::Range;

use super::Frame;

/// The stream moves back to the start of its room once in about so many bytes.
const SLACK: usize = 1 << 13;

/// The bytes that the stream takes, for a window of this length.
pub(super) fn stream_length(frame: &Frame, length: usize) -> usize {
    let span = 2 * frame.reach();
    length.min(span + SLACK.max(2 * span)) + 4 * MAX_CHUNK
}

/// How the cells of one chunk are stepped. Each function is `#[inline(always)]`.
pub(super) trait Chunks {
    /// The cells in a chunk, of which there are at most `MAX_CHUNK`.
    const CELLS: usize;

    /// Writes a chunk of the stream, from its cells and the `AHEAD` after them.
    fn stream(&self, cells: &[u8], stream: &mut [u8]);
    /// Steps a chunk of cells. The stream starts where a window round just its first cell would.
    fn step(&self, stream: &[u8], cells: &mut [u8]);
}

pub(super) const MAX_CHUNK: usize = 512;
const AHEAD: usize = 8;

#[repr(align(64))]
struct Aligned<T>(T);

#[inline(always)]
pub(super) fn step<C: Chunks>(chunks: &C, frame: &Frame, window: &mut [u8], room: &mut Vec<u8>) {
    let reach = frame.reach();
    let length = stream_length(frame, window.len());
    room.resize(room.len().max(length + 64), 0);
    let skew = room.as_ptr().align_offset(64) % 64;
    let stream = &mut room[skew..][..length];
    let Aligned(spare) = &mut Aligned([0; MAX_CHUNK + AHEAD]);
    // The cells that the stream is of.
    let mut streamed = 0..0;
    let mut rows = frame.rows(window.len());
    let mut rest = rows.next();
    while let Some(Range { start, .. }) = rest {
        let end = start + C::CELLS;
        if end + reach + C::CELLS > streamed.start + length {
            let first = (start - reach) / C::CELLS * C::CELLS;
            stream.copy_within(first - streamed.start..streamed.len(), 0);
            streamed.start = first;
        }
        while streamed.end < end + reach {
            let cells = match window.get(streamed.end..streamed.end + C::CELLS + AHEAD) {
                Some(cells) => cells,
                None => copy_rest(window, streamed.end, spare),
            };
            chunks.stream(cells, &mut stream[streamed.len()..][..C::CELLS]);
            streamed.end += C::CELLS;
        }
        match window.get(start..end) {
            Some(cells) => spare[..C::CELLS].copy_from_slice(cells),
            None => _ = copy_rest(window, start, spare),
        }
        chunks.step(&stream[start - reach - streamed.start..], &mut spare[..C::CELLS]);
        while let Some(row) = rest.clone().filter(|row| row.start < end) {
            let done = row.end.min(end);
            window[row.start..done].copy_from_slice(&spare[row.start - start..done - start]);
            rest = if done < row.end { Some(done..row.end) } else { rows.next() };
        }
    }
}

/// The last cells of a window, and dead ones after them.
fn copy_rest<'a>(window: &[u8], start: usize, spare: &'a mut [u8]) -> &'a [u8] {
    let rest = window.get(start..).unwrap_or_default();
    spare[..rest.len()].copy_from_slice(rest);
    spare[rest.len()..].fill(0);
    spare
}
