//! Pictures, zip, gzip and pipes.

use std::io::{self, Cursor, Read, Write};

use zip::write::SimpleFileOptions;

use super::{cells_of, glider, gzipped, parse, refusals_when_damaged};
use crate::io::{Overrides, read};
use crate::model::grid::Grid;
use crate::model::universe::Universe;
use crate::render::{self, ImageFormat, Style};
use crate::runtime::error::ErrorKind;
use crate::runtime::options::Options;
use crate::testing::Dice;

fn drawn(universe: &Universe, format: ImageFormat, style: &Style) -> Vec<u8> {
    let mut content = Vec::new();
    render::picture(std::slice::from_ref(universe), format, style, &mut content, &Options::new()).unwrap();
    content
}

fn zipped(members: &[(&str, &[u8])]) -> Vec<u8> {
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
        assert_eq!(cells_of(drawn(&grid, ImageFormat::Png, &Style::new())), grid, "{size:?}");
        for format in [ImageFormat::Png, ImageFormat::Gif] {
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
        (zipped(&[("a.rle", rle), ("b.txt", b"OO\nOO")]), "holds 2 patterns, so unpack one: a.rle, b.txt"),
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
    // Padding carries the reader past the start, which is fetched and tried apart.
    let input = Cursor::new(gzipped(b"o!")).chain(io::repeat(0).take(17 << 20)).chain(BadDisk);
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
        drawn(&glider(), ImageFormat::Png, &style),
        drawn(&glider(), ImageFormat::Gif, &style),
        zipped(&[("a.rle", b"3o!"), ("b.txt", b"words")]),
        b"P6 2 1 255\nabcdef".to_vec(),
    ];
    for clean in files {
        assert!(refusals_when_damaged(&clean, &mut dice, 400) > 100);
    }
}
