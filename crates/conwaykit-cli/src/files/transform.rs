//! Moving, cutting and combining patterns on the plane.

use std::path::PathBuf;

use anyhow::bail;
use conwaykit::format::Overrides;
use conwaykit::{BigInt, Orientation, Rect, Universe};

use crate::files::input;
use crate::text::numbers;
use crate::work::Work;

/// Changes to a pattern, in the order in which they are made.
#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Changes on the plane, made in this order")]
pub struct TransformArgs {
    /// Keep only the cells in this rectangle
    #[arg(long, value_name = "X,Y,WIDTH,HEIGHT", value_parser = numbers::rectangle, allow_hyphen_values = true)]
    crop: Option<Rect>,
    /// left-right, top-bottom or diagonal, about the cell 0,0
    #[arg(long, value_name = "MIRROR", value_parser = Orientation::mirror)]
    reflect: Option<Orientation>,
    /// Turn clockwise about the cell 0,0
    #[arg(long, value_name = "QUARTER_TURNS")]
    rotate: Option<i32>,
    /// Move right and down
    #[arg(long, value_name = "X,Y", value_parser = numbers::point, allow_hyphen_values = true)]
    shift: Option<(BigInt, BigInt)>,
    /// Add the cells of another pattern
    #[arg(long, value_name = "PATTERN")]
    union: Option<PathBuf>,
    /// Keep only the cells that another pattern has too
    #[arg(long, value_name = "PATTERN")]
    intersection: Option<PathBuf>,
    /// Take away the cells of another pattern
    #[arg(long, value_name = "PATTERN")]
    difference: Option<PathBuf>,
}

impl TransformArgs {
    pub fn apply(&self, universe: Universe, rules: &Overrides, work: &Work) -> anyhow::Result<Universe> {
        let mut pattern = match universe {
            Universe::Pattern(pattern) => pattern,
            grid if *self == Self::default() => return Ok(grid),
            Universe::Grid(_) => bail!("a finite grid is not moved, cut or combined: add --topology plane"),
        };
        if let Some(area) = &self.crop {
            pattern = pattern.crop(area);
        }
        if let Some(mirror) = self.reflect {
            pattern = pattern.orient(mirror);
        }
        if let Some(turns) = self.rotate {
            pattern = pattern.rotate(turns);
        }
        if let Some((x, y)) = self.shift.clone() {
            pattern = pattern.shift(x, y);
        }
        if let Some(path) = &self.union {
            pattern = pattern.union(&input::load_on_plane(path, rules, work)?)?;
        }
        if let Some(path) = &self.intersection {
            pattern = pattern.intersection(&input::load_on_plane(path, rules, work)?);
        }
        if let Some(path) = &self.difference {
            pattern = pattern.difference(&input::load_on_plane(path, rules, work)?);
        }
        Ok(pattern.into())
    }
}
