//! Pictures, zip, gzip and pipes.

use std::io::{self, Cursor, Read, Write};

use zip::write::SimpleFileOptions;

use super::{cells_of, glider, gzipped, parse, refusals_when_damaged};
use crate::io::{Overrides, read};
use crate::model::{Grid, Universe};
use crate::render::{self, Sizing, Style};
use crate::runtime::{Argument, ErrorKind, Format, Options};
use crate::testing::Dice;

fn drawn(universe: &Universe, format: Format, style: &Style) -> Vec<u8> {
    let mut content = Vec::new();
    render::picture(std::slice::from_ref(universe), format, style, &mut content, &Options::new()).unwrap();
    content
}

pub(super) fn zipped(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in members {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn our_own_pictures_open_again() {
    let mut dice = Dice::new(9);
    for size in [[1, 1], [1, 9], [7, 1], [13, 20], [130, 97]] {
        let grid = Universe::from(dice.soup(&size));
        assert_eq!(cells_of(drawn(&grid, Format::Png, &Style::new())), grid, "{size:?}");
        for format in [Format::Png, Format::Gif] {
            for side in [1, 2, 7] {
                let content = drawn(&grid, format, &Style::new().with_cell_size(side));
                let overrides = Overrides { cell_size: Some(side), ..Overrides::default() };
                assert_eq!(read(&content[..], &overrides, &Options::new()).unwrap().universe, grid);
                if side != 2 {
                    assert_eq!(cells_of(content), grid, "{size:?} {format} {side}");
                }
            }
        }
    }
}

#[test]
fn our_own_png_gives_back_its_states_and_rule_whatever_its_colours() {
    let mut dice = Dice::new(12);
    let light_on_dark = Style { live: "ivory".parse().unwrap(), dead: "maroon".parse().unwrap(), ..Style::new() };
    for turn in 0..14 {
        let rule = if turn < 5 {
            ["B36/S23", "WireWorld", "345/2/4", "B2/S34H", "34/2/5H"][turn].parse().unwrap()
        } else {
            dice.adjacent_rule(turn)
        };
        let grid = Universe::from(dice.state_soup(&[9, 14], &rule));
        for style in [Style::new(), Style::new().with_cell_size(1), light_on_dark.clone().with_cell_size(3)] {
            let overrides = Overrides { all_states: true, ..Overrides::default() };
            match read(&drawn(&grid, Format::Png, &style)[..], &overrides, &Options::new()) {
                Ok(document) => assert_eq!(document.universe, grid, "{rule}"),
                // So many states share their colours.
                Err(error) => assert!(rule.states() > 100, "{rule}: {error}"),
            }
        }
    }
}

#[test]
fn a_picture_that_does_not_show_its_cells_is_refused_unless_their_size_is_given() {
    let mut dice = Dice::new(13);
    let pictures = [
        drawn(&dice.soup(&[3, 8, 8]).into(), Format::Png, &Style::new()),
        drawn(&dice.soup(&[64, 64]).into(), Format::Png, &Style { sizing: Sizing::LongerSide(16), ..Style::new() }),
        drawn(&dice.soup(&[3, 8, 8]).into(), Format::Gif, &Style::new()),
    ];
    for content in pictures {
        let &[Argument::Number("cell_size", side)] = parse(&content).unwrap_err().arguments() else { panic!() };
        let overrides = Overrides { cell_size: Some(side as usize), ..Overrides::default() };
        assert!(read(&content[..], &overrides, &Options::new()).is_ok());
    }
}

/// A grey PNG in which each number is a square of this side.
fn grey_png(rows: &[&[u16]], side: usize, depth: png::BitDepth) -> Vec<u8> {
    let (mut content, mut pixels) = (Vec::new(), Vec::new());
    for row in rows.iter().flat_map(|row| std::iter::repeat_n(row, side)) {
        for value in row.iter().flat_map(|value| std::iter::repeat_n(value, side)) {
            pixels.extend(&value.to_be_bytes()[usize::from(depth == png::BitDepth::Eight)..]);
        }
    }
    let mut encoder = png::Encoder::new(&mut content, (rows[0].len() * side) as u32, (rows.len() * side) as u32);
    encoder.set_depth(depth);
    encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
    content
}

#[test]
fn an_array_that_was_saved_as_a_picture_keeps_its_numbers() {
    for depth in [png::BitDepth::Eight, png::BitDepth::Sixteen] {
        let expected = Universe::from(Grid::from_rows(&["O..", ".OO"]).unwrap());
        assert_eq!(cells_of(grey_png(&[&[1, 0, 0], &[0, 1, 1]], 1, depth)), expected);
        let wire = grey_png(&[&[2, 1, 3, 0]], 1, depth);
        assert!(parse(&wire).unwrap_err().reason().contains("too close"));
        let overrides = Overrides { rule: Some("WireWorld".parse().unwrap()), ..Overrides::default() };
        let Universe::Grid(grid) = read(&wire[..], &overrides, &Options::new()).unwrap().universe else { panic!() };
        assert_eq!(grid.states(), [2, 1, 3, 0]);
    }
}

#[test]
fn enlarged_cells_are_found_unless_they_may_be_blocks() {
    let picture = |rows, side| grey_png(rows, side, png::BitDepth::Eight);
    let (domino, dot): (&[&[u16]], &[&[u16]]) = (&[&[0, 0, 255], &[255; 3]], &[&[255, 0, 255], &[255; 3]]);
    assert_eq!(cells_of(picture(domino, 5)), Grid::from_rows(&["OO.", "..."]).unwrap().into());
    assert_eq!(cells_of(picture(dot, 2)).population(), 4u8.into());
    for (rows, side) in [(dot, 10), (domino, 2)] {
        assert_eq!(parse(picture(rows, side)).unwrap_err().arguments()[0], Argument::Number("cell_size", side as u64));
    }
}

#[test]
fn a_palette_that_ends_within_a_colour_is_refused() {
    let mut png = Vec::new();
    let mut encoder = png::Encoder::new(&mut png, 1, 1);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(vec![0; 35]);
    encoder.write_header().unwrap().write_image_data(&[0]).unwrap();
    let error = read(&png[..], &Overrides::default(), &Options::new()).unwrap_err();
    assert!(error.to_string().contains("palette"), "{error}");
}

#[test]
fn dark_is_live_in_any_picture() {
    let expected = Universe::from(Grid::from_rows(&["O..", ".OO"]).unwrap());
    let [clear, red, white] = [[0, 0, 0, 0], [200, 0, 0, 255], [255; 4]];
    let mut png = Vec::new();
    let mut encoder = png::Encoder::new(&mut png, 3, 2);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().unwrap().write_image_data([red, clear, white, clear, red, red].as_flattened()).unwrap();
    let raw: [&[u8]; 3] =
        [b"P4\n3 2\n\x80\x60", b"P5 3 2 255\n\0\xff\xf0\xff\n ", b"P5 3 2 256 \0\0\x01\0\x01\0\x01\0\0\0\0\0"];
    for content in raw.into_iter().chain([&png[..]]) {
        assert_eq!(cells_of(content), expected, "{content:?}");
    }
}

#[test]
fn a_picture_past_the_limits_is_refused_by_its_header() {
    assert_eq!(parse("P4 40000 40000 ").unwrap_err().kind(), ErrorKind::TooLarge);
    let options = Options::new().with_memory(1 << 20);
    assert_eq!(
        read(&b"P5 9000 9000 255 "[..], &Overrides::default(), &options).unwrap_err().kind(),
        ErrorKind::TooLarge
    );
}

#[test]
fn a_zip_gives_its_one_pattern_or_names_its_members() {
    let (rle, words): (&[u8], &[u8]) = (b"bo$2bo$3o!", b"Some words");
    let clutter = [("a/g.rle", rle), ("__MACOSX/a/._g.rle", words), ("Life.rule", words), ("notes.txt", words)];
    assert_eq!(cells_of(zipped(&clutter)), glider());
    assert_eq!(cells_of(zipped(&[("g.rle.gz", &gzipped(rle))])), glider());
    let faults = [
        (zipped(&[("a.rle", rle), ("b.txt", b"OO\nOO")]), "holds 2 patterns, so name one: 1. a.rle, 2. b.txt"),
        (zipped(&[("run.lua", words)]), "holds no pattern, only run.lua"),
        (zipped(&[("a.rle", b"x = 1, y = 1\n?!")]), "a.rle:2: expected b, o"),
        (zipped(&[("[Content_Types].xml", words)]), "save it as CSV"),
        (zipped(&[("a.zip", &zipped(&clutter))]), "a zip archive within"),
    ];
    for (content, cause) in faults {
        let error = parse(content).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_zip_that_would_grow_too_large_is_refused_unread() {
    let mut content = zipped(&[("a.rle", b"o!")]);
    let directory = memchr::memmem::find(&content, b"PK\x01\x02").unwrap();
    content[directory + 24..][..4].copy_from_slice(&(1u32 << 31).to_le_bytes());
    assert_eq!(parse(content).unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn gzip_that_is_cut_off_can_be_salvaged() {
    let whole = gzipped(b"x = 3, y = 3\nbo$2bo$3o!\n");
    let cut = &whole[..whole.len() - 5];
    assert_eq!(parse(cut).unwrap_err().arguments(), [Argument::Switch("salvage")]);
    let overrides = Overrides { salvage: true, ..Overrides::default() };
    assert_eq!(read(cut, &overrides, &Options::new()).unwrap().universe, glider());
}

#[test]
fn zeros_after_gzip_are_padding() {
    assert_eq!(cells_of([gzipped(b"bo$2b"), vec![0; 9], gzipped(b"o$3o!"), vec![0; 70_000]].concat()), glider());
    assert!(parse([gzipped(b"o!"), b"\0\0more than padding".to_vec()].concat()).is_err());
}

#[test]
fn a_disk_error_under_gzip_is_not_called_damage() {
    struct BadDisk;
    impl Read for BadDisk {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::from_raw_os_error(5))
        }
    }
    let input = Cursor::new(gzipped(b"o!")).take(12).chain(BadDisk);
    assert_eq!(read(input, &Overrides::default(), &Options::new()).unwrap_err().raw_os_error(), Some(5));
}

#[cfg(target_os = "linux")]
#[test]
fn waiting_for_a_pipe_ends_with_its_writer_or_a_cancellation() {
    let folder = tempfile::tempdir().unwrap();
    let (path, options) = (folder.path().join("pipe"), Options::new());
    rustix::fs::mkfifoat(rustix::fs::CWD, &path, rustix::fs::Mode::RWXU).unwrap();
    let load = || crate::io::load(&path, &Overrides::default(), &options);
    std::thread::scope(|scope| {
        scope.spawn(|| std::fs::write(&path, "bo$2bo$3o!").unwrap());
        assert_eq!(load().unwrap().universe, glider());
    });
    options.progress().cancel();
    assert_eq!(load().unwrap_err().kind(), ErrorKind::Interrupted);
}

#[test]
fn damaged_files_never_panic() {
    let (mut dice, style) = (Dice::new(10), Style::new().with_cell_size(6));
    let files = [
        drawn(&glider(), Format::Png, &style),
        drawn(&glider(), Format::Gif, &style),
        zipped(&[("a.rle", b"3o!"), ("b.txt", b"words")]),
        b"P6 2 1 255\nabcdef".to_vec(),
    ];
    for clean in files {
        assert!(refusals_when_damaged(&clean, &mut dice, 400) > 100);
    }
}
