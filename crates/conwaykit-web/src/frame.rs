//! A frame: one byte for each pixel of the page's window, and then the status as JSON. The byte is a shade, or a
//! state if the status has colours for those. For the 3-D view, the bytes are the states of the whole grid.

use conwaykit::{BigInt, Grid, Universe, View};
use serde::Deserialize;

use crate::protocol::{Big, Status};
use crate::refusal::{Refusal, Result};
use crate::session::Session;

/// A 4K screen, with room for the cells that it cuts through.
const MOST_PIXELS: usize = 1 << 23;
const LONGEST_SIDE: usize = 1 << 15;
const FURTHEST_SCALE: u32 = 4096;

#[derive(Deserialize)]
pub(crate) struct FrameRequest {
    view: ViewText,
    /// Whether to tile the plane with a torus.
    copies: bool,
    /// The size of the grid, if the page wants all of it in place of the window.
    whole: Option<[usize; 3]>,
    /// The revision at which the page last got this window.
    pub(crate) seen: Option<u64>,
}

/// A [`View`] in transit.
#[derive(Deserialize)]
struct ViewText {
    x: Big<BigInt>,
    y: Big<BigInt>,
    scale: u32,
    width: usize,
    height: usize,
}

impl FrameRequest {
    fn view(&self) -> Result<View> {
        let ViewText { ref x, ref y, scale, width, height } = self.view;
        let sides = 1..=LONGEST_SIDE;
        if !sides.contains(&width) || !sides.contains(&height) || width * height > MOST_PIXELS {
            return Err(Refusal::new(format_args!(
                "a window has 1 to {LONGEST_SIDE} pixels a side and at most {MOST_PIXELS} in all, not {width} by {height}"
            )));
        }
        if scale > FURTHEST_SCALE {
            return Err(Refusal::new(format_args!("a pixel is at most 2^{FURTHEST_SCALE} cells wide, not 2^{scale}")));
        }
        Ok(View { x: x.0.clone(), y: y.0.clone(), scale, width, height })
    }
}

pub(crate) fn encode(session: &mut Session, request: &FrameRequest) -> Result<Vec<u8>> {
    let status = session.status();
    let mut bytes = match request.whole {
        Some(size) => whole(session, size)?,
        None => window(session, request, &status)?,
    };
    serde_json::to_writer(&mut bytes, &status).map_err(|_| Refusal::fault())?;
    Ok(bytes)
}

/// It is empty if the grid has another size by now, which the status will tell the page.
fn whole(session: &mut Session, size: [usize; 3]) -> Result<Vec<u8>> {
    let count = size.into_iter().fold(1, usize::saturating_mul);
    if count > MOST_PIXELS {
        return Err(Refusal::new(format_args!("the 3-D view shows at most {MOST_PIXELS} cells")));
    }
    Ok(match &*session.cells()? {
        Universe::Grid(grid) if grid.size() == size => grid.states(),
        _ => vec![0; count],
    })
}

fn window(session: &mut Session, request: &FrameRequest, status: &Status) -> Result<Vec<u8>> {
    let view = request.view()?;
    let copies = request.copies && status.tiles;
    let has_states = !status.colours.is_empty();
    let look = if has_states { Universe::states_in } else { Universe::shades };
    Ok(match session.slice_on_show(copies)? {
        Some(slice) if copies => tiled(slice, &view, look),
        Some(slice) => look(&Universe::Grid(slice), &view),
        None if has_states => session.simulation.states_in(&view)?,
        None => session.simulation.shades(&view)?,
    })
}

/// Shades each part of a torus that shows, once, and repeats them over the window.
fn tiled(torus: Grid, view: &View, look: fn(&Universe, &View) -> Vec<u8>) -> Vec<u8> {
    let (rows, columns) = (torus.size()[0], torus.size()[1]);
    // A pixel larger than the torus would be shaded as if nothing lay round it.
    let scale = view.scale.min(rows.max(columns).ilog2());
    let across = Axis::new(&view.x, view.width, columns, view.scale, scale);
    let down = Axis::new(&view.y, view.height, rows, view.scale, scale);
    let torus = Universe::Grid(torus);

    let mut parts = vec![Vec::new(); down.distinct.len()];
    let mut unfilled = &mut parts[..];
    for (y, height) in down.stretches() {
        let lines = unfilled.split_off_mut(..height).unwrap_or_default();
        for (x, width) in across.stretches() {
            let shades = look(&torus, &View { x, y: y.clone(), scale, width, height });
            for (line, shades) in lines.iter_mut().zip(shades.chunks(width)) {
                line.extend_from_slice(shades);
            }
        }
    }
    let mut shades = Vec::with_capacity(view.width * view.height);
    for &line in &down.sources {
        shades.extend(across.sources.iter().map(|&place| parts[line][place]));
    }
    shades
}

/// Which of a torus's own pixels show along one axis of a window.
struct Axis {
    extent: usize,
    scale: u32,
    /// The torus's pixels that show, in order.
    distinct: Vec<usize>,
    /// For each pixel of the window, a place in `distinct`.
    sources: Vec<usize>,
}

impl Axis {
    fn new(start: &BigInt, pixels: usize, extent: usize, window_scale: u32, scale: u32) -> Self {
        let wrapped = |cells: BigInt| usize::try_from((cells % extent + extent) % extent).unwrap_or(0);
        let (first, stride) = (wrapped(start + extent / 2), wrapped(BigInt::from(1) << window_scale));
        let shown: Vec<_> = (0..pixels).map(|pixel| ((first + pixel * stride) % extent) >> scale).collect();
        let mut distinct = shown.clone();
        distinct.sort_unstable();
        distinct.dedup();
        let sources = shown.iter().map(|pixel| distinct.partition_point(|other| other < pixel)).collect();
        Self { extent, scale, distinct, sources }
    }

    /// The first cell and the pixels of each unbroken stretch that shows.
    fn stretches(&self) -> impl Iterator<Item = (BigInt, usize)> {
        let runs = self.distinct.chunk_by(|a, b| a + 1 == *b);
        runs.map(|run| (BigInt::from(run[0] << self.scale) - self.extent / 2, run.len()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn copies_repeat_the_torus_wherever_the_window_lies() {
        let torus = Grid::random(&[7, 10], 1).unwrap();
        for (x, y, width, height) in [(-5i64, -3i64, 10, 7), (3, 2, 4, 3), (-1003, 998, 35, 20), (4, -4, 1, 1)] {
            let shades =
                tiled(torus.clone(), &View { x: x.into(), y: y.into(), scale: 0, width, height }, Universe::shades);
            let alive = |index: usize| {
                let (row, column) = (y + (index / width) as i64 + 3, x + (index % width) as i64 + 5);
                torus.get(&[row.rem_euclid(7) as usize, column.rem_euclid(10) as usize]).unwrap()
            };
            assert_eq!(shades, (0..width * height).map(|index| u8::from(alive(index)) * 255).collect::<Vec<_>>());
        }
    }

    #[test]
    fn copies_keep_their_density_from_afar() {
        let stripes = Grid::from_rows(&["O.O."; 4]).unwrap();
        for scale in [1, 2, 9, 300] {
            let view = View { scale, width: 3, height: 2, ..View::default() };
            assert_eq!(tiled(stripes.clone(), &view, Universe::shades), [128; 6], "scale {scale}");
        }
    }
}
