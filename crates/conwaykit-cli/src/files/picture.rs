//! The options of pictures.

use std::path::Path;

use clap::{Arg, ArgMatches, Command};
use conwaykit::check_writable;
use conwaykit::render::{Colour, ColourBy, ImageFormat, Sizing, Style, Window};

use crate::text::numbers;

/// The format of a picture that is to be written, if it could be.
pub fn writable_format(path: &Path) -> anyhow::Result<ImageFormat> {
    let format = ImageFormat::of_picture(path)?;
    check_writable(path)?;
    Ok(format)
}

/// `--cell-size`, which serves both the picture that a command reads and the one that it writes. Each of those
/// has it among its options, so it is added to a command only once.
pub struct CellSize(pub Option<usize>);

impl CellSize {
    const ID: &str = "cell_size";
}

impl clap::Args for CellSize {
    fn augment_args(command: Command) -> Command {
        if command.get_arguments().any(|known| known.get_id() == Self::ID) {
            return command;
        }
        let help = "The side of a cell in pixels, in a picture that is read [default: what it shows, or 1] \
                    or written [default: up to 20, to suit the pattern]";
        let option = Arg::new(Self::ID).long("cell-size").value_name("PIXELS").help(help).help_heading("Pictures");
        command.arg(option.value_parser(numbers::positive::<usize>))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for CellSize {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self(matches.get_one(Self::ID).copied()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}

fn window(text: &str) -> Result<Window, String> {
    if text.eq_ignore_ascii_case("ash") {
        return Ok(Window::Ash);
    }
    numbers::rectangle(text).map(Window::Cells).map_err(|error| format!("{error}; or ash"))
}

/// The size, colours and window of a picture.
#[derive(clap::Args)]
#[command(next_help_heading = "Pictures")]
pub struct PictureArgs {
    #[command(flatten)]
    cell_size: CellSize,
    /// The most pixels on the longer side; cells that do not fit are shaded by density [default: 1024]
    #[arg(long, value_name = "N", value_parser = numbers::positive::<usize>, conflicts_with = "cell_size")]
    pixels: Option<usize>,
    /// The cells to show; a finite grid has 0,0 in its middle. Or ash, to leave out escaped spaceships
    /// [default: all]
    #[arg(long, value_name = "X,Y,WIDTH,HEIGHT", value_parser = window, allow_hyphen_values = true)]
    pub window: Option<Window>,
    /// The colour of live cells, as '#1a2b3c' or a CSS name
    #[arg(long, alias = "live-color", value_name = "COLOUR", default_value = "black")]
    live_colour: Colour,
    /// The colour of dead cells
    #[arg(long, alias = "dead-color", value_name = "COLOUR", default_value = "white")]
    dead_colour: Colour,
    /// Show how long cells have lived (age) or where they have been (trail), in a run or an animation
    #[arg(long, alias = "color-by", value_name = "WHAT")]
    pub colour_by: Option<ColourBy>,
    /// Draw a 3-D grid as shaded cubes, not as slices
    #[arg(long, conflicts_with_all = ["window", "colour_by"])]
    cubes: bool,
    /// Draw the cells of a hexagonal rule as squares
    #[arg(long)]
    squares: bool,
    /// Draw no lines between large cells
    #[arg(long)]
    no_lines: bool,
    /// How many panels go side by side, where there are several [default: to make the sheet about square]
    #[arg(long, value_name = "N", value_parser = numbers::positive::<usize>)]
    sheet_columns: Option<usize>,
}

impl PictureArgs {
    pub fn style(&self) -> Style {
        let sizing = self.cell_size.0.map(Sizing::CellSize).or(self.pixels.map(Sizing::LongerSide));
        Style {
            sizing: sizing.unwrap_or(Sizing::Automatic),
            live: self.live_colour,
            dead: self.dead_colour,
            lines: !self.no_lines,
            window: self.window.clone().unwrap_or(Window::All),
            colour_by: self.colour_by,
            cubes: self.cubes,
            squares: self.squares,
            columns: self.sheet_columns,
            ..Style::new()
        }
    }
}
