//! The options of pictures.

use conwaykit::Rect;
use conwaykit::render::{Colour, Style};

use crate::numbers;

/// The size, colours and window of a picture.
#[derive(clap::Args)]
#[command(next_help_heading = "Pictures")]
pub struct PictureArgs {
    /// The side of a cell in pixels [default: up to 20, to suit the pattern]
    #[arg(long, value_name = "PIXELS", value_parser = numbers::positive::<usize>)]
    cell_size: Option<usize>,
    /// The most pixels on the longer side; cells that do not fit are shaded by density [default: 1024]
    #[arg(long, value_name = "N", value_parser = numbers::positive::<usize>, conflicts_with = "cell_size")]
    pixels: Option<usize>,
    /// The cells to show; a finite grid has 0,0 in its middle [default: all]
    #[arg(long, value_name = "X,Y,WIDTH,HEIGHT", value_parser = numbers::rectangle, allow_hyphen_values = true)]
    window: Option<Rect>,
    /// The colour of live cells, as '#1a2b3c' or a CSS name
    #[arg(long, alias = "live-color", value_name = "COLOUR", default_value = "black")]
    live_colour: Colour,
    /// The colour of dead cells
    #[arg(long, alias = "dead-color", value_name = "COLOUR", default_value = "white")]
    dead_colour: Colour,
    /// Draw no lines between large cells
    #[arg(long)]
    no_lines: bool,
    /// How many panels go side by side, where there are several [default: to make the sheet about square]
    #[arg(long, value_name = "N", value_parser = numbers::positive::<usize>)]
    sheet_columns: Option<usize>,
}

impl PictureArgs {
    pub fn style(&self) -> Style {
        let mut style = Style::new()
            .with_live_colour(self.live_colour)
            .with_dead_colour(self.dead_colour)
            .with_lines(!self.no_lines);
        if let Some(pixels) = self.cell_size {
            style = style.with_cell_size(pixels);
        }
        if let Some(pixels) = self.pixels {
            style = style.with_pixels(pixels);
        }
        if let Some(window) = &self.window {
            style = style.with_window(window.clone());
        }
        if let Some(columns) = self.sheet_columns {
            style = style.with_columns(columns);
        }
        style
    }
}
