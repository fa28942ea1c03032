//! The cells of hexagonal rules.

use super::*;

/// The mean place of the pixels of live cells.
fn middle(image: &Image) -> [f64; 2] {
    let live: Vec<_> = (0..image.pixels.len()).filter(|&index| image.pixels[index] == BLACK).collect();
    let sums = [
        live.iter().map(|index| index % image.width).sum::<usize>(),
        live.iter().map(|index| index / image.width).sum(),
    ];
    sums.map(|sum| sum as f64 / live.len() as f64)
}

fn lone_cell(rule: &str, place: [usize; 2]) -> Universe {
    let mut cells = Grid::new(&[3, 3]).unwrap().with_rule(rule.parse().unwrap()).unwrap();
    cells.set(&place, true).unwrap();
    cells.into()
}

fn bytes_of(cells: &Universe, format: ImageFormat, style: &Style) -> Vec<u8> {
    let mut bytes = Vec::new();
    picture(std::slice::from_ref(cells), format, style, &mut bytes, &Options::new()).unwrap();
    bytes
}

fn image_of(cells: &Universe, style: &Style) -> Image {
    decode_png(&bytes_of(cells, ImageFormat::Png, style))
}

#[test]
fn a_cell_s_six_neighbours_are_equally_far_from_it() {
    for (rule, width) in [("B2/S34H", 20), ("B2o/S2m34H", 7), ("R2,C2,S2,B2,NH", 4)] {
        let at = |place| middle(&image_of(&lone_cell(rule, place), &cells_of(width)));
        let distance = |place| (at(place)[0] - at([1, 1])[0]).hypot(at(place)[1] - at([1, 1])[1]) / width as f64;
        for place in [[0, 0], [0, 1], [1, 0], [1, 2], [2, 1], [2, 2]] {
            assert!((distance(place) - 1.0).abs() < 0.11, "{rule}: {place:?} is {} away", distance(place));
        }
        assert!(distance([0, 2]) > 1.6 && distance([2, 0]) > 1.6, "{rule}");
    }
}

#[test]
fn hexagons_leave_no_gaps_and_do_not_overlap() {
    for width in 2..=13 {
        let style = Style { lines: false, ..cells_of(width) };
        let images = (0..9).map(|cell| image_of(&lone_cell("B2/S34H", [cell / 3, cell % 3]), &style));
        let images: Vec<_> = images.collect();
        let owners = |pixel: usize| images.iter().filter(|image| image.pixels[pixel] == BLACK).count();
        let covered: Vec<_> = (0..images[0].pixels.len()).map(owners).collect();
        for row in covered.chunks(images[0].width).skip(width / 2).take(3 * width / 2) {
            assert!(row.chunk_by(usize::eq).filter(|run| run[0] > 0).count() == 1 && !row.contains(&2), "{width}");
        }
    }
}

#[test]
fn other_rules_single_pixels_and_a_style_keep_squares() {
    let square = |style: &Style| image_of(&lone_cell("Life", [0, 1]), style);
    for rule in ["W252", "W0", "B2/S34V"] {
        assert_eq!(image_of(&lone_cell(rule, [0, 1]), &Style::new()), square(&Style::new()), "{rule}");
    }
    for style in [cells_of(1), Style { squares: true, ..Style::new() }] {
        assert_eq!(image_of(&lone_cell("B2/S34H", [0, 1]), &style), square(&style));
    }
}

#[test]
fn an_svg_has_a_polygon_for_each_hexagon_and_a_gif_has_the_pixels_of_a_png() {
    let cells = lone_cell("B1/S1H", [1, 1]);
    let svg = String::from_utf8(bytes_of(&cells, ImageFormat::Svg, &Style { lines: false, ..cells_of(20) })).unwrap();
    assert_eq!(svg.matches("<polygon").count(), 1);
    assert_eq!(attribute(&svg, "points"), "40,17 50,23 50,34 40,40 30,34 30,23");
    let mut later = cells.clone();
    later.advance(1u8, &Options::new()).unwrap();
    let frames = animate(Animation { hold: 0, ..Animation::new(2) }, std::slice::from_ref(&cells), &Style::new());
    assert_eq!(frames, [&cells, &later].map(|cells| image_of(cells, &Style::new())));
}
