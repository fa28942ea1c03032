//! Animations in each format, and of frames that are given.

use super::*;

/// Each frame as it stands on the screen, and its delay as a fraction of a second.
fn decode_apng(bytes: &[u8]) -> Vec<(Image, [u16; 2])> {
    let mut decoder = ::png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(::png::Transformations::EXPAND);
    let mut reader = decoder.read_info().unwrap();
    let (width, height) = reader.info().size();
    let mut screen = Image { width: width as usize, pixels: vec![1; (width * height) as usize] };
    let mut rgba = vec![0; reader.output_buffer_size().unwrap()];
    let mut frames = Vec::new();
    for _ in 0..reader.info().animation_control.unwrap().num_frames {
        let length = reader.next_frame(&mut rgba).unwrap().buffer_size();
        let frame = reader.info().frame_control.unwrap();
        let [left, top, across] = [frame.x_offset, frame.y_offset, frame.width].map(|length| length as usize);
        for (index, pixel) in rgba[..length].chunks(4).enumerate() {
            if pixel[3] > 0 || frame.blend_op == ::png::BlendOp::Source {
                screen.pixels[(top + index / across) * screen.width + left + index % across] = pixel[0];
            }
        }
        frames.push((screen.clone(), [frame.delay_num, frame.delay_den]));
    }
    reader.finish().unwrap();
    frames
}

fn film(movie: &Movie, frames: &[Universe], format: ImageFormat, style: &Style) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    movie.write(frames, format, style, &mut bytes, &Options::new().with_threads(3)).map(|()| bytes)
}

/// Runs of random lengths up to `longest`, in random states.
fn stripes(dice: &mut Dice, size: [usize; 2], states: usize, longest: usize) -> Universe {
    let mut cells = Vec::new();
    while cells.len() < size[0] * size[1] {
        cells.resize(cells.len() + 1 + dice.below(longest), dice.below(states) as u8);
    }
    cells.truncate(size[0] * size[1]);
    Grid::from_states(&size, &cells, format!("23/3/{states}").parse().unwrap()).unwrap().into()
}

#[test]
fn gif_and_apng_show_each_frame_whatever_its_runs_and_colours() {
    let mut dice = Dice::new(4);
    // Some of these fill the dictionary many times, by runs or by strips, and some end it at each width of code.
    let large = [([257, 259], 1), ([256, 256], 1), ([2, 40_001], 1), ([90, 101], 2), ([27, 31], 9), ([3, 2], 90)];
    let small = (1..70).map(|columns| ([1 + columns % 3, columns], 1));
    for (case, (size, cell)) in large.into_iter().cycle().take(24).chain(small).enumerate() {
        let (states, longest) = (dice.pick(&[2, 2, 3, 200]), [1, 3, 40, 9000][case / large.len() % 4]);
        let mut frames = Vec::from_iter((0..2).map(|_| stripes(&mut dice, size, states, longest)));
        frames.insert(1, frames[0].clone());
        let pictures = Vec::from_iter(frames.chunks(1).map(|frame| draw(frame, &cells_of(cell))));
        let write = |format| film(&Movie::default(), &frames, format, &cells_of(cell)).unwrap();
        assert!(decode_gif(&write(ImageFormat::Gif)) == pictures, "GIF of {size:?}, {states} states, {longest}");
        let frames = decode_apng(&write(ImageFormat::Apng)).into_iter().map(|(image, _)| image);
        assert!(frames.eq(pictures), "APNG of {size:?}, {states} states, {longest}");
    }
}

#[test]
fn a_movie_of_a_run_is_its_animation() {
    let start = Pattern::from_grid(&Dice::new(5).soup(&[9, 9])).unwrap();
    let frames = Vec::from_iter((0..20u8).map(|generations| {
        let mut later = Universe::from(start.clone());
        later.advance(generations, &Options::new()).map(|_| later).unwrap()
    }));
    let movie = Movie { hold: 2, counter: true, delay: Duration::from_millis(33) };
    let animation = Animation { hold: 2, counter: true, ..Animation::new(20) };
    for colour_by in [None, Some(ColourBy::Age), Some(ColourBy::Trail)] {
        let style = Style { colour_by, ..cells_of(7) };
        let expected = animate(animation.clone(), &frames[..1], &style).into_iter().map(|image| (image, [33, 1000]));
        assert!(expected.eq(decode_apng(&film(&movie, &frames, ImageFormat::Apng, &style).unwrap())), "{colour_by:?}");
    }
}

#[test]
fn frames_are_cut_from_the_first_axis() {
    let stack = Grid::from_cells(&[2, 1, 3], &[1, 0, 0, 0, 1, 1]).unwrap();
    assert_eq!(Movie::frames_of(&stack.into()).unwrap(), [grid(&["O.."]), grid(&[".OO"])]);
    assert!(Movie::frames_of(&pattern(GLIDER)).is_err());
}

#[test]
fn frames_that_make_no_movie_are_refused() {
    let reason = |frames: &[Universe], format| film(&Movie::default(), frames, format, &Style::new()).unwrap_err();
    assert!(reason(&[], ImageFormat::Gif).reason().contains("at least 1 frame"));
    assert!(reason(&[grid(&["O"]), grid(&["OO"])], ImageFormat::Gif).reason().contains("one size"));
    assert!(reason(&[grid(&["O"]), pattern(GLIDER)], ImageFormat::Html).reason().contains("one size"));
    assert!(reason(&[grid(&["O"])], ImageFormat::Png).reason().contains("apng"));
}

#[test]
fn a_growing_grid_is_shown_at_its_last_size() {
    let blinker = Grid::from_rows(&["OOO"]).unwrap().with_topology("grow".parse().unwrap()).unwrap();
    let images = animate(Animation { hold: 0, ..Animation::new(2) }, &[blinker.clone().into()], &cells_of(1));
    assert_eq!([images[0].rows(1), images[1].rows(1)], [[".....", ".OOO.", "....."], ["..O.."; 3]]);
    let (history, mut npy) = (History { run: Trace::new(1u8, 1u8).unwrap(), window: None }, Vec::new());
    history.write(&mut blinker.into(), &mut npy, &Options::new()).unwrap();
    assert!(
        npy.ends_with(&Vec::from_iter(
            images.iter().flat_map(|image| &image.pixels).map(|&red| u8::from(red == BLACK))
        ))
    );
}

#[test]
fn a_page_runs_nothing_that_its_table_leaves_out() {
    let noisy = Grid::new(&[4, 4]).unwrap().with_conditions(crate::Conditions::new().with_noise(0.1)).unwrap();
    let refusal = encode(&[noisy.into()], ImageFormat::Html, &Style::new()).unwrap_err();
    assert!(refusal.reason().contains("noise: animate"), "{refusal}");
    let aged = Style { colour_by: Some(ColourBy::Age), ..Style::new() };
    assert!(encode(&[pattern(GLIDER)], ImageFormat::Html, &aged).is_err());
    assert!(encode(&[pattern(GLIDER), pattern(GLIDER)], ImageFormat::Html, &Style::new()).is_err());
}
