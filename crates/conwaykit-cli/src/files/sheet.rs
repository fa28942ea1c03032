//! Many cycles in one picture.

use std::path::Path;
use std::time::Duration;

use anyhow::ensure;
use conwaykit::format::save_with;
use conwaykit::render::{self, Animation, ImageFormat};
use conwaykit::{Grid, Universe};

use crate::files::picture::{PictureArgs, writable_format};
use crate::work::Work;

/// One cycle on a sheet.
pub struct Panel {
    pub label: String,
    pub period: u64,
    pub cells: Universe,
}

/// A picture of many cycles side by side.
pub struct Sheet<'a>(&'a Path, ImageFormat);

impl<'a> Sheet<'a> {
    pub const MOST: usize = 400;
    const MOST_FRAMES: u64 = 840;

    pub fn new(path: &'a Path) -> anyhow::Result<Self> {
        Ok(Self(path, writable_format(path)?))
    }

    /// Draws a state of each cycle, or animates them all for a whole number of their periods if it can.
    pub fn draw<'b>(
        &self,
        cycles: impl Iterator<Item = (u64, &'b Grid)>,
        picture: &PictureArgs,
        work: &Work,
    ) -> anyhow::Result<()> {
        let panel = |(period, grid): (u64, &Grid)| Panel {
            label: format!("period {period}"),
            period,
            cells: grid.clone().into(),
        };
        self.draw_panels(cycles.take(Self::MOST).map(panel).collect(), picture, work)
    }

    /// As [`Sheet::draw`], for cycles with labels of their own.
    pub fn draw_panels(&self, panels: Vec<Panel>, picture: &PictureArgs, work: &Work) -> anyhow::Result<()> {
        let periods: Vec<u64> = panels.iter().map(|panel| panel.period).collect();
        let (labels, universes): (Vec<_>, Vec<_>) = panels.into_iter().map(|panel| (panel.label, panel.cells)).unzip();
        ensure!(!universes.is_empty(), "there is no cycle to draw in {}", self.0.display());
        let loops = |frames: &u64| periods.iter().all(|period| frames.is_multiple_of(*period));
        let frames = (1..Self::MOST_FRAMES).find(loops).unwrap_or(Self::MOST_FRAMES);
        let animation = Animation::new(frames).with_hold(0).with_delay(Duration::from_millis(400));
        let style = picture.style().with_labels(labels);
        Ok(work.watch(|options| {
            save_with(self.0, |out| match self.1 {
                ImageFormat::Gif => animation.write_gif(&universes, &style, out, options),
                format => render::picture(&universes, format, &style, out, options),
            })
        })?)
    }
}
