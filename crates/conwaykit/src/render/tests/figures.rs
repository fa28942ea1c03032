//! Counters, ages, trails, cubes and histories.

use std::collections::BTreeSet;

use super::labels::places_of;
use super::*;

fn draw_after(universes: &[Universe], generations: u64, style: &Style) -> Image {
    let mut bytes = Vec::new();
    picture_after(universes, generations, ImageFormat::Png, style, &mut bytes, &Options::new()).unwrap();
    decode_png(&bytes)
}

#[test]
fn a_counter_gives_each_frame_its_generation() {
    let block = [grid(&["....", ".OO.", ".OO.", "...."]).with_generation(88u8)];
    for cell in [1, 7] {
        let frames = animate(
            Animation { hold: 1, step: BigUint::from(5u8), counter: true, ..Animation::new(4) },
            &block,
            &cells_of(cell),
        );
        for (frame, generation) in frames.iter().zip([88, 88, 93, 98, 103]) {
            assert_eq!(places_of(&format!("generation {generation}"), frame).len(), 1, "{generation} at {cell}");
        }
    }
    let mixed = [block[0].clone(), pattern(GLIDER)];
    let frames = animate(Animation { hold: 0, counter: true, ..Animation::new(3) }, &mixed, &cells_of(2));
    assert_eq!(places_of("generation +2", &frames[2]).len(), 1);
}

#[test]
fn ages_and_trails_follow_the_reference() {
    let mut states = vec![Dice::new(5).soup(&[19, 23])];
    for _ in 0..40 {
        states.push(reference::step(&states[states.len() - 1]));
    }
    let (start, pasts) =
        ([Universe::Grid(states[0].clone())], states.iter().rev().map(Grid::cells).collect::<Vec<_>>());
    for by in [ColourBy::Age, ColourBy::Trail] {
        let style = Style { colour_by: Some(by), ..cells_of(1) };
        let image = draw_after(&start, 40, &style);
        let mut tones = BTreeSet::new();
        for (index, &red) in image.pixels.iter().enumerate() {
            let is_live = pasts[0][index] == 1;
            let unchanged = pasts.iter().take_while(|cells| cells[index] == pasts[0][index]).count();
            match (by, is_live) {
                (ColourBy::Age, false) => assert_eq!(red, WHITE),
                (ColourBy::Trail, true) => assert_eq!(red, BLACK),
                (ColourBy::Trail, false) if unchanged == pasts.len() => assert_eq!(red, WHITE),
                _ => drop(tones.insert((unchanged, red))),
            }
        }
        // Each time has one tone. With age the red drains away, and a trail pales.
        let tones: Vec<_> = tones.into_iter().collect();
        assert!(tones.len() > 5 && tones[0].1 != tones[tones.len() - 1].1, "{tones:?}");
        assert!(tones.iter().all(|&(_, red)| red != WHITE && red != BLACK), "{tones:?}");
        assert!(tones.is_sorted_by(|a, b| a.0 < b.0 && if by == ColourBy::Age { a.1 >= b.1 } else { a.1 <= b.1 }));
        // The generations between frames count too.
        assert_eq!(animate(Animation { hold: 0, step: 10u8.into(), ..Animation::new(5) }, &start, &style)[4], image);
    }
}

#[test]
fn ages_can_leap_and_a_trail_is_framed_whole() {
    let blinker = [pattern([(0, 1), (1, 1), (2, 1)])];
    let image = draw_after(&blinker, 1 << 60, &Style { colour_by: Some(ColourBy::Age), ..cells_of(1) });
    assert_eq!([1, 2, 3].map(|x| image.at(x, 1)), [245, BLACK, 245]);

    let style = Style { colour_by: Some(ColourBy::Trail), ..cells_of(1) };
    let image = draw_after(&[pattern(GLIDER)], 40, &style);
    assert_eq!((image.width, image.at(2, 1) < WHITE), (15, true));
    let endless = picture_after(&blinker, 1u64 << 60, ImageFormat::Png, &style, &mut Vec::new(), &Options::new());
    assert_eq!(endless.unwrap_err().kind(), ErrorKind::TooLarge);
    assert_eq!(encode(&blinker, ImageFormat::Png, &style).unwrap_err().kind(), ErrorKind::Invalid);
}

#[test]
fn the_ash_window_leaves_out_what_has_escaped() {
    let start = [pattern([(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)])];
    let style = Style { window: Window::Ash, ..cells_of(1) };
    let image = draw_after(&start, 1200, &style);
    // Of the R-pentomino's 116 cells, 30 are in its six gliders.
    assert_eq!(image.pixels.iter().filter(|&&pixel| pixel == BLACK).count(), 86);
    assert!(image.width < 130 && draw_after(&start, 1200, &cells_of(1)).width > 500);
    assert_eq!(animate(Animation { hold: 0, step: 600u32.into(), ..Animation::new(3) }, &start, &style)[2], image);
    assert_eq!(draw(&[pattern(GLIDER)], &style), draw(&[pattern(GLIDER)], &cells_of(1)));
}

fn cube_of(size: usize, cells: &[[usize; 3]]) -> [Universe; 1] {
    let mut cube = Grid::new(&[size; 3]).unwrap();
    for place in cells {
        cube.set(place, true).unwrap();
    }
    [Universe::Grid(cube)]
}

#[test]
fn a_cube_shows_three_faces_in_its_place_and_hides_what_is_behind() {
    let style = Style { cubes: true, lines: false, ..cells_of(16) };
    let empty = draw(&cube_of(3, &[]), &style);
    let changes = |cells: &[[usize; 3]]| -> Vec<(usize, usize, u8)> {
        let image = draw(&cube_of(3, cells), &style);
        let places = (0..image.pixels.len()).filter(|&index| image.pixels[index] != empty.pixels[index]);
        places.map(|index| (index % image.width, index / image.width, image.pixels[index])).collect()
    };
    let first = changes(&[[0, 0, 0]]);
    assert_eq!(first.iter().map(|pixel| pixel.2).collect::<BTreeSet<_>>().len(), 3);
    // Slices recede to the upper right, rows go down, and columns go right.
    for (place, step) in [([1, 0, 0], (10, -7)), ([0, 1, 0], (0, 17)), ([0, 0, 1], (16, 4))] {
        let moved = changes(&[place]);
        assert_eq!((moved[0].0 as i64 - first[0].0 as i64, moved[0].1 as i64 - first[0].1 as i64), step);
    }
    let mut all: Vec<_> = (0..27).map(|index| [index / 9, index / 3 % 3, index % 3]).collect();
    let solid = changes(&all);
    all.retain(|place| ![[1, 1, 1], [2, 2, 0]].contains(place));
    assert_eq!(changes(&all), solid);

    let svg =
        String::from_utf8(encode(&cube_of(3, &[[0, 0, 0], [0, 0, 1]]), ImageFormat::Svg, &style).unwrap()).unwrap();
    assert_eq!(svg.matches("<polygon").count(), 3 + 5);
}

#[test]
fn cubes_animate_fit_their_pixels_and_need_three_axes() {
    let soup = Dice::new(6).soup(&[5, 4, 6]).with_rule("B5/S4,5".parse().unwrap()).unwrap();
    let style = Style { cubes: true, sizing: Sizing::LongerSide(200), ..Style::new() };
    let frames = animate(Animation { hold: 0, ..Animation::new(2) }, &[soup.clone().into()], &style);
    assert_eq!(frames[1], draw(&[soup.evolve(1).into()], &style));
    assert!((180..=200).contains(&frames[1].width.max(frames[1].height())));
    for universe in [pattern(GLIDER), grid(&["O"])] {
        assert_eq!(encode(&[universe], ImageFormat::Png, &style).unwrap_err().kind(), ErrorKind::Invalid);
    }
}

#[test]
fn a_history_holds_every_whole_step() {
    let soup = Dice::new(7).soup(&[3, 5, 4]).with_rule("B5/S4,5".parse().unwrap()).unwrap();
    let (mut universe, mut npy) = (Universe::Grid(soup.clone()), Vec::new());
    History { run: Trace::new(5u8, 2u8).unwrap(), window: None }
        .write(&mut universe, &mut npy, &Options::new())
        .unwrap();
    let (header, cells) = npy.split_at(npy.iter().position(|&byte| byte == b'\n').unwrap() + 1);
    assert!(String::from_utf8_lossy(header).replace(' ', "").contains("'shape':(3,3,5,4"));
    assert_eq!(cells, [0, 2, 4].map(|generation| soup.evolve(generation).cells()).concat());
    assert_eq!(universe, soup.evolve(5).into());
    let vast = History { run: Trace::new(1u64 << 39, 1u8).unwrap(), window: None }.write(
        &mut universe,
        &mut npy,
        &Options::new(),
    );
    assert_eq!(vast.unwrap_err().kind(), ErrorKind::TooLarge);
}
