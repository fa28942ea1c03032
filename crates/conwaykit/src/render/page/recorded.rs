//! The page that replays an animation.
//!
//! A frame is the squares that changed, each as the exclusive-or of its old and new index, so the same data take the
//! page forwards and backwards.

use std::io::Write;

use serde_json::json;

use super::{Numbers, Page, dark_style, facts};
use crate::model::Area;
use crate::render::encode::FrameWriter;
use crate::render::movie::{Movie, Plan};
use crate::render::raster::canvas::Canvas;
use crate::render::raster::layout::Layout;
use crate::runtime::{Error, Options, Result};

/// A browser holds the frames unpacked.
const MOST_BYTES: u64 = 1 << 29;

struct Recording<'a> {
    page: Page<'a>,
    count: &'a dyn Fn(u64) -> String,
    frame: u64,
    shown: Vec<u8>,
    out: &'a mut dyn Write,
    options: &'a Options,
}

pub(in crate::render) fn recording<'a>(
    plan: &'a Plan,
    layout: &Layout,
    movie: &Movie,
    out: &'a mut dyn Write,
    options: &'a Options,
) -> Result<Box<dyn FrameWriter + 'a>> {
    let Plan { subjects, style, count, .. } = *plan;
    let canvas = layout.blank_canvas();
    let squares = |pixels: usize| pixels as f64 / canvas.side as f64;
    let labels = canvas.texts.iter().map(|text| {
        let (middle, height) = (text.left + text.width() / 2, text.font.height());
        json!({"text": text.line, "x": squares(middle), "y": squares(text.top), "height": squares(height)})
    });
    let settings = json!({
        "recording": {
            "size": [canvas.columns, canvas.rows],
            "frames": plan.frames,
            "hold": movie.hold,
            "delay": movie.delay.as_millis(),
            "labels": Vec::from_iter(labels),
            "areCells": layout.has_square_cells(),
        },
        "window": [0, 0, canvas.columns, canvas.rows],
        "lines": style.lines && layout.has_square_cells(),
    });
    let dark = dark_style(style, subjects.iter().any(|subject| !subject.colours.is_empty()));
    let palettes = [layout.palette.0.clone(), Layout::new(subjects, &dark, "", plan.format, options)?.palette.0];
    let facts = if plan.is_run { facts(plan.first) } else { String::new() };
    let page = Page { style, facts, palettes, settings, numbers: Numbers::new() };
    Ok(Box::new(Recording { page, count, frame: 0, shown: vec![0; canvas.indices.len()], out, options }))
}

impl FrameWriter for Recording<'_> {
    fn add(&mut self, canvas: &Canvas, redrawn: Area) -> Result<()> {
        let numbers = &mut self.page.numbers;
        numbers.put_list((self.count)(self.frame).as_bytes());
        let redrawn = if self.frame == 0 { canvas.area() } else { redrawn };
        let (new, old) = (&canvas.indices, &self.shown);
        let rows = canvas.area().rows_of(redrawn).filter(|row| new[row.clone()] != old[row.clone()]);
        numbers.put_sparse(rows.flatten().map(|at| (at as u64, new[at] ^ old[at])).filter(|&(_, change)| change != 0));
        for row in canvas.area().rows_of(redrawn) {
            self.shown[row.clone()].copy_from_slice(&new[row]);
        }
        self.frame += 1;
        numbers.compress_waiting()?;
        if numbers.stream.total_in() > MOST_BYTES {
            let (frames, advice) = (self.frame, "use fewer frames or fewer pixels");
            return Err(Error::too_large(format!(
                "a page holds 512 MiB of changes, which {frames} frames fill: {advice}"
            )));
        }
        // The text of the stream is a third longer than the stream.
        self.options.check_memory(u128::from(numbers.stream.total_out()) * 4, "the page")
    }

    fn finish(self: Box<Self>) -> Result<()> {
        self.page.write(self.out)
    }
}
