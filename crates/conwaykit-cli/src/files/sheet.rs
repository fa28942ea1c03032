//! Many cycles in one picture.

use std::path::Path;
use std::time::Duration;

use anyhow::ensure;
use conwaykit::format::save_with;
use conwaykit::render::{self, Animation, ImageFormat, Movie, Style};
use conwaykit::{Grid, Universe, check_writable};

use crate::files::picture::{PictureArgs, writable_format};
use crate::work::Work;

/// One cycle on a sheet.
pub struct Panel {
    pub label: String,
    pub period: u64,
    pub cells: Universe,
}

impl Panel {
    pub fn of_cycle(period: u64, grid: &Grid) -> Self {
        Self { label: format!("period {period}"), period, cells: grid.clone().into() }
    }
}

/// A picture of many cycles side by side.
pub struct Sheet<'a>(&'a Path, ImageFormat);

impl<'a> Sheet<'a> {
    pub const MOST: usize = 400;
    const MOST_FRAMES: u64 = 840;

    pub fn new(path: &'a Path) -> anyhow::Result<Self> {
        let Ok(format) = ImageFormat::of_animation(path) else { return Ok(Self(path, writable_format(path)?)) };
        check_writable(path)?;
        Ok(Self(path, Movie::format_for(Some(format), None)?))
    }

    /// Draws a state of each cycle, or animates them all for a whole number of their periods if it can.
    pub fn draw(
        &self,
        panels: impl IntoIterator<Item = Panel>,
        picture: &PictureArgs,
        work: &Work,
    ) -> anyhow::Result<()> {
        let panels: Vec<_> = panels.into_iter().take(Self::MOST).collect();
        let periods: Vec<u64> = panels.iter().map(|panel| panel.period).collect();
        let (labels, universes): (Vec<_>, Vec<_>) = panels.into_iter().map(|panel| (panel.label, panel.cells)).unzip();
        ensure!(!universes.is_empty(), "there is no cycle to draw in {}", self.0.display());
        let loops = |frames: &u64| periods.iter().all(|period| frames.is_multiple_of(*period));
        let frames = (1..Self::MOST_FRAMES).find(loops).unwrap_or(Self::MOST_FRAMES);
        let animation = Animation { hold: 0, delay: Duration::from_millis(400), ..Animation::new(frames) };
        let style = Style { labels, ..picture.style() };
        Ok(work.watch(|options| {
            save_with(self.0, |out| match self.1 {
                format if format.is_animation() => animation.write(&universes, format, &style, out, options),
                format => render::picture(&universes, format, &style, out, options),
            })
        })?)
    }
}
