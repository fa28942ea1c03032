//! Pictures are decoded again and compared with the cells.

mod figures;
mod hexagons;
mod labels;
mod movies;

use std::io::Cursor;
use std::time::Duration;

use num_bigint::{BigInt, BigUint};

use super::*;
use crate::model::{Edges, Grid, Pattern, Rect, Topology, Universe};
use crate::runtime::{ErrorKind, Options, Result};
use crate::testing::{Dice, reference};

const GLIDER: [(i64, i64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];
const BLACK: u8 = 0;
const WHITE: u8 = 255;

/// The red channel of a picture.
#[derive(Clone, Debug, PartialEq)]
struct Image {
    width: usize,
    pixels: Vec<u8>,
}

impl Image {
    fn height(&self) -> usize {
        self.pixels.len() / self.width
    }

    fn at(&self, x: usize, y: usize) -> u8 {
        self.pixels[y * self.width + x]
    }

    /// The middle of each cell, as `O`, `.`, or a space where it is neither black nor white.
    fn rows(&self, cell: usize) -> Vec<String> {
        let symbol = |x, y| match self.at(x, y) {
            BLACK => 'O',
            WHITE => '.',
            _ => ' ',
        };
        let middles = |length| (cell / 2..length).step_by(cell);
        middles(self.height()).map(|y| middles(self.width).map(|x| symbol(x, y)).collect()).collect()
    }
}

fn decode_png(bytes: &[u8]) -> Image {
    let mut decoder = ::png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(::png::Transformations::EXPAND);
    let mut reader = decoder.read_info().unwrap();
    let mut rgb = vec![0; reader.output_buffer_size().unwrap()];
    let width = reader.next_frame(&mut rgb).unwrap().width as usize;
    Image { width, pixels: rgb.into_iter().step_by(3).collect() }
}

fn decode_gif(bytes: &[u8]) -> Vec<Image> {
    let mut options = ::gif::DecodeOptions::new();
    options.set_color_output(::gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(bytes).unwrap();
    let width = usize::from(decoder.width());
    let mut screen = Image { width, pixels: vec![1; width * usize::from(decoder.height())] };
    let mut frames = Vec::new();
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        let [left, top, across] = [frame.left, frame.top, frame.width].map(usize::from);
        for (index, pixel) in frame.buffer.chunks(4).enumerate().filter(|(_, pixel)| pixel[3] > 0) {
            screen.pixels[(top + index / across) * width + left + index % across] = pixel[0];
        }
        frames.push(screen.clone());
    }
    frames
}

fn attribute<'a>(element: &'a str, name: &str) -> &'a str {
    element.split_once(&format!(" {name}=\"")).unwrap().1.split('"').next().unwrap()
}

fn numbers(text: &str) -> Vec<usize> {
    text.split(|c: char| !c.is_ascii_digit()).filter_map(|number| number.parse().ok()).collect()
}

/// One pixel for each square, without the lines.
fn decode_svg(bytes: &[u8]) -> Image {
    let text = std::str::from_utf8(bytes).unwrap();
    let [_, _, width, height] = numbers(attribute(text, "viewBox"))[..] else { panic!("{text}") };
    let red = |element| attribute(element, "fill").parse::<Colour>().unwrap().0;
    let mut pixels = vec![red(text); width * height];
    for path in text.lines().filter(|line| line.starts_with("<path fill=\"#")) {
        for run in numbers(attribute(path, "d")).chunks(5) {
            pixels[run[1] * width + run[0]..][..run[2]].fill(red(path));
        }
    }
    Image { width, pixels }
}

fn encode(universes: &[Universe], format: ImageFormat, style: &Style) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let outcome = picture(universes, format, style, &mut bytes, &Options::new());
    assert!(outcome.is_ok() || bytes.is_empty());
    outcome.map(|()| bytes)
}

fn draw(universes: &[Universe], style: &Style) -> Image {
    decode_png(&encode(universes, ImageFormat::Png, style).unwrap())
}

fn animate(animation: Animation, universes: &[Universe], style: &Style) -> Vec<Image> {
    let mut bytes = Vec::new();
    animation.write_gif(universes, style, &mut bytes, &Options::new().with_threads(3)).unwrap();
    decode_gif(&bytes)
}

fn grid(rows: &[&str]) -> Universe {
    Universe::Grid(Grid::from_rows(rows).unwrap())
}

fn pattern(cells: impl IntoIterator<Item = (i64, i64)>) -> Universe {
    Universe::Pattern(Pattern::from_cells(cells).unwrap())
}

fn rect(x: i64, y: i64, width: u64, height: u64) -> Rect {
    Rect { x: x.into(), y: y.into(), width: width.into(), height: height.into() }
}

fn cells_of(pixels: usize) -> Style {
    Style::new().with_cell_size(pixels)
}

#[test]
fn every_format_shows_a_grids_cells_at_every_cell_size() {
    let mut dice = Dice::new(1);
    for size in [&[1, 1][..], &[70], &[3, 4], &[17, 65], &[230, 211]] {
        let soup = dice.soup(size);
        let universes = [Universe::Grid(soup.clone())];
        for cell in [1, 2, 3, 4, 5, 6, 9] {
            let [png, gif, svg] = [ImageFormat::Png, ImageFormat::Gif, ImageFormat::Svg]
                .map(|format| encode(&universes, format, &cells_of(cell)).unwrap());
            assert_eq!(decode_png(&png).rows(cell), soup.rows(), "{size:?} at {cell}");
            assert_eq!(decode_gif(&gif), [decode_png(&png)], "{size:?} at {cell}");
            assert_eq!(decode_svg(&svg).rows(1), soup.rows(), "{size:?} at {cell}");
        }
    }
}

#[test]
fn only_large_cells_have_faint_lines() {
    let empty = [grid(&["..", ".."])];
    let lined = draw(&empty, &Style::new());
    assert_eq!((lined.width, lined.height()), (40, 40));
    let faint: Vec<_> = (0..40).filter(|&x| (200..WHITE).contains(&lined.at(x, 10))).collect();
    assert_eq!(faint, [0, 20, 39]);
    for style in [cells_of(5), Style { lines: false, ..Style::new() }] {
        assert!(draw(&empty, &style).pixels.iter().all(|&pixel| pixel == WHITE));
    }
}

#[test]
fn a_large_grid_is_shaded_by_density() {
    // From the left: empty but for one cell, a quarter full, half full, and full.
    let alive = |y: usize, x: usize| [(y, x) == (0, 0), x.is_multiple_of(4), x.is_multiple_of(2), true][x / 20];
    let cells: Vec<u8> = (0..36 * 80).map(|index| alive(index / 80, index % 80).into()).collect();
    let universes = [Universe::Grid(Grid::from_cells(&[36, 80], &cells).unwrap())];
    let style = Style { sizing: Sizing::LongerSide(20), ..Style::new() };
    let image = draw(&universes, &style);
    assert_eq!((image.width, image.height()), (20, 9));
    let tones = [1, 0, 5, 10, 15].map(|x| image.at(x, 0));
    assert!(tones.is_sorted_by(|a, b| a > b) && tones[0] == WHITE && tones[1] < 220 && tones[4] == BLACK, "{tones:?}");
    assert_eq!(decode_svg(&encode(&universes, ImageFormat::Svg, &style).unwrap()), image);
}

#[test]
fn a_window_is_in_gollys_coordinates() {
    let style = Style { window: Window::Cells(rect(-1, -1, 4, 2)), ..cells_of(1) };
    assert_eq!(draw(&[grid(&["O..O", ".OO.", "OOOO"])], &style).rows(1), ["..O.", "OO.."]);
    assert_eq!(draw(&[pattern(GLIDER)], &style).rows(1), ["....", "..O."]);
}

#[test]
fn a_pattern_has_a_margin_and_a_tube_its_whole_width() {
    assert_eq!(draw(&[pattern(GLIDER)], &Style::new()).rows(20), [".....", "..O..", "...O.", ".OOO.", "....."]);
    assert_eq!(draw(&[pattern([])], &cells_of(1)).rows(1), ["..."; 3]);
    let tube =
        Pattern::from_cells([(7, 1)]).unwrap().with_topology(Topology::Tube { edges: Edges::TopBottom, across: 4 });
    assert_eq!(draw(&[Universe::Pattern(tube.unwrap())], &cells_of(1)).rows(1), ["...", "...", "...", ".O."]);
}

#[test]
fn a_vast_pattern_is_drawn_from_its_tree() {
    // Each doubling shares its nodes, so these 2^40 cells are cheap until something lists them.
    let mut vast = Pattern::from_cells([(0, 0)]).unwrap();
    for level in 0..20 {
        let distance = BigInt::from(1) << (4 * level + 3u32);
        vast = vast.union(&vast.shift(distance.clone(), 0)).unwrap();
        vast = vast.union(&vast.shift(0, distance)).unwrap();
    }
    assert_eq!(vast.population(), BigUint::from(1u64 << 40));
    let image = draw(&[Universe::Pattern(vast)], &Style::new());
    assert!((512..=1024).contains(&image.width), "{}", image.width);
    // Three of the doublings are wider than a pixel.
    assert_eq!(image.pixels.iter().filter(|&&pixel| pixel < 128).count(), 8 * 8);
}

#[test]
fn slices_and_several_grids_make_a_sheet() {
    let cube = Grid::from_cells(&[3, 1, 2], &[1, 0, 0, 1, 1, 1]).unwrap();
    let gap = "       ";
    assert_eq!(draw(&[Universe::Grid(cube)], &cells_of(7)).rows(7), [gap, " O. .O ", gap, " OO    ", gap]);

    let cells: Vec<u8> = (0..6).map(|index| (index == 2).into()).collect();
    let four_axes = Grid::from_cells(&[2, 3, 1, 1], &cells).unwrap();
    assert_eq!(draw(&[Universe::Grid(four_axes)], &cells_of(1)).rows(1), [gap, " . . O ", gap, " . . . ", gap]);

    let sheet = draw(&[grid(&["O.", ".O"]), grid(&["OO"])], &cells_of(1));
    assert_eq!(sheet.rows(1), [gap, " O. OO ", " .O    ", gap]);
}

#[test]
fn an_animation_follows_the_reference() {
    let mut dice = Dice::new(2);
    for (size, cell, step, frames) in [(&[9, 13][..], 8, 1, 300), (&[40, 70], 2, 3, 9), (&[3, 4, 5], 6, 1, 4)] {
        let mut soups = [dice.soup(size), dice.soup(size).with_topology(Topology::Box).unwrap()];
        let animation = Animation { hold: 2, step: BigUint::from(step as u32), ..Animation::new(frames) };
        let images = animate(animation, &soups.clone().map(Universe::Grid), &cells_of(cell));
        assert_eq!(images.len() as u64, frames + 2);
        assert!(images[0] == images[2] && images[1] == images[2]);
        for image in &images[2..] {
            assert!(*image == draw(&soups.clone().map(Universe::Grid), &cells_of(cell)), "{size:?}");
            soups = soups.map(|soup| (0..step).fold(soup, |soup, _| reference::step(&soup)));
        }
    }
}

#[test]
fn a_frame_on_the_plane_is_the_picture_of_its_generation() {
    let soup = Pattern::from_grid(&Dice::new(3).soup(&[9, 9])).unwrap().shift(-20, -30);
    // The glider comes in from outside the window and leaves it again; the pair dies at once.
    let starts = [Universe::Pattern(soup), pattern(GLIDER.map(|(x, y)| (x - 45, y - 50))), pattern([(0, 0), (1, 0)])];
    for style in [cells_of(1), cells_of(7), Style { sizing: Sizing::LongerSide(40), ..Style::new() }] {
        let style = Style { window: Window::Cells(rect(-33, -41, 50, 45)), ..style };
        for count in 1..=starts.len() {
            let mut universes = starts[starts.len() - count..].to_vec();
            for image in animate(Animation { hold: 0, step: 11u8.into(), ..Animation::new(25) }, &universes, &style) {
                assert!(image == draw(&universes, &style), "{style:?}, generation {}", universes[0].generation());
                for universe in &mut universes {
                    universe.advance(11u8, &Options::new()).unwrap();
                }
            }
        }
    }
}

#[test]
fn the_window_holds_the_whole_run() {
    let images = animate(Animation { hold: 0, ..Animation::new(41) }, &[pattern(GLIDER)], &cells_of(1));
    assert_eq!((images[0].width, images[0].height()), (15, 15));
    assert!(images.iter().all(|image| image.rows(1).concat().matches('O').count() == 5));
    assert_eq!(images[40].rows(1)[13], "...........OOO.");

    let far = animate(
        Animation { hold: 0, step: BigUint::from(1u128 << 100), ..Animation::new(3) },
        &[pattern(GLIDER)],
        &Style::new(),
    );
    assert!(far.iter().all(|image| (1..=4).contains(&image.pixels.iter().filter(|&&pixel| pixel < 128).count())));
}

#[test]
fn senseless_or_oversized_pictures_are_refused() {
    let one = [grid(&["O"])];
    for (style, format, kind) in [
        (cells_of(0), ImageFormat::Png, ErrorKind::Invalid),
        (Style { sizing: Sizing::LongerSide(0), ..Style::new() }, ImageFormat::Png, ErrorKind::Invalid),
        (Style { window: Window::Cells(rect(0, 0, 0, 1)), ..Style::new() }, ImageFormat::Png, ErrorKind::Invalid),
        (Style { window: Window::Cells(rect(0, 0, 65536, 1)), ..cells_of(1) }, ImageFormat::Gif, ErrorKind::TooLarge),
        (cells_of(40_000), ImageFormat::Png, ErrorKind::TooLarge),
        (
            Style { window: Window::Cells(rect(0, 0, u64::MAX, u64::MAX)), ..cells_of(usize::MAX) },
            ImageFormat::Png,
            ErrorKind::TooLarge,
        ),
        (Style { window: Window::Cells(rect(0, 0, 5000, 5000)), ..cells_of(1) }, ImageFormat::Svg, ErrorKind::TooLarge),
    ] {
        assert_eq!(encode(&one, format, &style).unwrap_err().kind(), kind, "{style:?}");
    }
    assert!(encode(&[], ImageFormat::Png, &Style::new()).is_err());
    let slow = Animation { delay: Duration::from_secs(656), ..Animation::new(1) };
    for animation in [Animation::new(0), Animation { step: 0u8.into(), ..Animation::new(2) }, slow] {
        assert!(animation.write_gif(&one, &Style::new(), &mut Vec::new(), &Options::new()).is_err());
    }
}

#[test]
fn colours_parse_from_digits_and_names() {
    let parsed = ["#1a2B3c", "fa0", "Navy"].map(|text| text.parse::<Colour>().unwrap());
    assert_eq!(parsed, [Colour(0x1a, 0x2b, 0x3c), Colour(255, 170, 0), Colour(0, 0, 128)]);
    assert_eq!("steelblue".parse::<Colour>().unwrap(), Colour(70, 130, 180));
    let released = "aqua 00ffff black 000000 blue 0000ff brown a52a2a cyan 00ffff fuchsia ff00ff gold ffd700 \
        gray 808080 green 008000 grey 808080 ivory fffff0 lime 00ff00 magenta ff00ff maroon 800000 navy 000080 \
        olive 808000 orange ffa500 pink ffc0cb purple 800080 red ff0000 silver c0c0c0 teal 008080 white ffffff \
        yellow ffff00";
    for pair in released.split(' ').collect::<Vec<_>>().chunks(2) {
        assert_eq!(pair[0].parse::<Colour>().unwrap().to_string(), format!("#{}", pair[1]));
    }
    for value in 0..=255 {
        assert_eq!(format!("{value:02x}00ff").parse::<Colour>().unwrap(), Colour(value, 0, 255));
    }
    assert!(
        ["transparent", "#1234", "", "#12", "#+12", "éé", "red\"/><script>"]
            .iter()
            .all(|text| text.parse::<Colour>().is_err())
    );
}

fn trace(universe: &mut Universe, generations: impl Into<BigUint>, step: impl Into<BigUint>, svg: bool) -> String {
    let (format, mut bytes) = (Trace::format_of(if svg { "a.SVG" } else { "a.csv" }).unwrap(), Vec::new());
    Trace::new(generations, step).unwrap().write(universe, format, &mut bytes, &Options::new()).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn a_trace_samples_each_step_and_the_end() {
    let mut glider = pattern(GLIDER);
    let csv = trace(&mut glider, 20u8, 8u8, false);
    assert_eq!(csv.lines().skip(1).collect::<Vec<_>>(), ["0,5,0,0,3,3", "8,5,2,2,3,3", "16,5,4,4,3,3", "20,5,5,5,3,3"]);
    assert_eq!(glider.bounding_box(), Some(rect(5, 5, 3, 3)));
    assert!(trace(&mut pattern([(0, 0)]), 1u8, 1u8, false).ends_with("\n1,0,,,,\n"));
    assert!(Trace::new(1u8, 0u8).is_err());
}

#[test]
fn a_plot_keeps_the_peak_of_a_long_run_in_few_points() {
    let r_pentomino = [(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)];
    let svg = trace(&mut pattern(r_pentomino), 3000u32, 1u8, true);
    let heights: Vec<f64> =
        attribute(&svg, "points").split(' ').map(|point| point.split_once(',').unwrap().1.parse().unwrap()).collect();
    assert!(heights.len() < 1400 && svg.contains(">3000<") && svg.contains(">350<"), "{svg}");
    // It starts with 5 cells, peaks at 319 and ends with 116.
    let (start, end, top) = (heights[0], heights[heights.len() - 1], heights.iter().copied().fold(f64::MAX, f64::min));
    assert_eq!((5.0 + 111.0 * (start - top) / (start - end)).round(), 319.0);

    for generations in [BigUint::ZERO, BigUint::from(1u8) << 1100] {
        let svg = trace(&mut pattern([(0, 0), (0, 1), (0, 2)]), generations, BigUint::from(1u8) << 1099, true);
        assert!(!svg.contains("NaN") && !svg.contains("inf") && attribute(&svg, "points").contains(' '), "{svg}");
    }
}
