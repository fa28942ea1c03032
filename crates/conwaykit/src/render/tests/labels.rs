//! Labels are read back from the pixels, by looking for each letter of the font.

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster};

use super::*;

/// The top left pixel of each place where this text stands, in black on the gap's grey.
pub(super) fn places_of(text: &str, image: &Image) -> Vec<(usize, usize)> {
    let glyphs: Vec<_> =
        text.chars().map(|c| get_raster(c, FontWeight::Regular, RasterHeight::Size20).unwrap()).collect();
    let (advance, height) = (glyphs[0].width(), glyphs[0].height());
    let width = advance * glyphs.len();
    let stands_at = |&(left, top): &(usize, usize)| {
        (0..width * height).all(|index| {
            let (x, y) = (index / height, index % height);
            let cover = glyphs[x / advance].pixel(x % advance, y).unwrap();
            let expected = 222 * (255 - u32::from(cover)) / 255;
            expected.abs_diff(image.at(left + x, top + y).into()) < 16
        })
    };
    let tops = 0..(image.height() + 1).saturating_sub(height);
    let places = tops.flat_map(|top| (0..(image.width + 1).saturating_sub(width)).map(move |left| (left, top)));
    places.filter(stands_at).collect()
}

#[test]
fn each_label_stands_under_its_own_panel_in_png_and_gif() {
    let universes = [grid(&["OO", "OO"]), grid(&["O.", ".."]), grid(&["..", ".."])];
    let style = Style { labels: ["block", "é\n2×2", ""].map(String::from).into(), columns: Some(2), ..cells_of(5) };
    let image = draw(&universes, &style);
    let [block, accent, size] = ["block", "é", "2×2"].map(|text| places_of(text, &image));
    let ([(left, top)], [(right, level)], [(_, below)]) = (&block[..], &accent[..], &size[..]) else {
        panic!("{block:?} {accent:?} {size:?}");
    };
    assert!(*left < image.width / 2 && *right > image.width / 2 && level == top && *below == top + 20);
    assert_eq!(image.at(left + 22, top - 5), BLACK);
    assert_eq!(decode_gif(&encode(&universes, ImageFormat::Gif, &style).unwrap()), [image]);
}

#[test]
fn labels_last_through_an_animation() {
    let mut later = [pattern(GLIDER), grid(&["OO..", "OO..", "OO.."])];
    let style = Style {
        window: Window::Cells(rect(-2, -2, 7, 7)),
        labels: ["glider", "period 2"].map(String::from).into(),
        columns: Some(1),
        ..cells_of(7)
    };
    for frame in animate(Animation { hold: 0, ..Animation::new(5) }, &later, &style) {
        assert_eq!(frame, draw(&later, &style));
        for universe in &mut later {
            universe.advance(1u8, &Options::new()).unwrap();
        }
    }
}

#[test]
fn a_label_stays_text_in_an_svg() {
    let style = Style { labels: ["</text><script>&\u{1} 生"].map(String::from).into(), ..Style::new() };
    let svg = String::from_utf8(encode(&[pattern(GLIDER)], ImageFormat::Svg, &style).unwrap()).unwrap();
    assert!(svg.contains(">&lt;/text&gt;&lt;script&gt;&amp;\u{fffd} 生</text>"), "{svg}");
    assert_eq!(places_of("\u{fffd} \u{fffd}", &draw(&[pattern(GLIDER)], &style)).len(), 1);
}

#[test]
fn columns_set_the_shape_and_labels_keep_within_the_pixels() {
    let universes = vec![grid(&["O"]); 6];
    for (columns, size) in [(1, (3, 13)), (4, (9, 5)), (99, (13, 3))] {
        let image = draw(&universes, &Style { columns: Some(columns), ..cells_of(1) });
        assert_eq!((image.width, image.height()), size);
    }
    let image = draw(
        &universes,
        &Style { sizing: Sizing::LongerSide(300), labels: ["a"; 6].map(String::from).into(), ..Style::new() },
    );
    assert!((200..=300).contains(&image.width.max(image.height())));
    assert_eq!(places_of("a", &image).len(), 6);
    for style in
        [Style { columns: Some(0), ..Style::new() }, Style { labels: ["one"].map(String::from).into(), ..Style::new() }]
    {
        assert_eq!(encode(&universes, ImageFormat::Png, &style).unwrap_err().kind(), ErrorKind::Invalid);
    }
}
