mod containers;
mod cut_off;
mod homemade;
mod large;
mod marks;
mod members;
mod round_trip;
mod states;

use std::io;

use num_bigint::{BigInt, BigUint};

use super::container::{gzip, text};
use super::formats::npy;
use super::*;
use crate::api::patterns;
use crate::model::grid::Grid;
use crate::model::pattern::Pattern;
use crate::model::topology::Topology;
use crate::model::universe::Universe;
use crate::runtime::error::{ErrorKind, Result};
use crate::runtime::options::Options;
use crate::testing::Dice;

fn parse(content: impl AsRef<[u8]>) -> Result<Document> {
    read(content.as_ref(), &Overrides::default(), &Options::new())
}

#[track_caller]
fn cells_of(content: impl AsRef<[u8]>) -> Universe {
    parse(&content).unwrap_or_else(|error| panic!("{error}: {:?}", String::from_utf8_lossy(content.as_ref()))).universe
}

fn written(document: &Document, format: Format) -> (Vec<u8>, Vec<String>) {
    let mut content = Vec::new();
    let notes = write(document, format, &mut content, &Options::new()).unwrap();
    (content, notes.into_iter().map(|note| note.message).collect())
}

fn gzipped(content: &[u8]) -> Vec<u8> {
    let mut packed = Vec::new();
    gzip::pack(&mut packed, |out| Ok(out.write_all(content)?)).unwrap();
    packed
}

fn glider() -> Universe {
    Pattern::from_cells([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]).unwrap().into()
}

#[test]
fn the_plainer_formats_give_back_the_cells_and_name_their_losses() {
    let mut dice = Dice::new(2);
    for _ in 0..40 {
        let size = [dice.pick(&[1, 2, 9]), dice.pick(&[1, 2, 64, 130])];
        let grid = Universe::from(dice.soup(&size));
        for format in [Format::Csv, Format::Table, Format::Emoji, Format::Npy, Format::Json] {
            let (content, notes) = written(&grid.clone().into(), format);
            assert_eq!((cells_of(content), notes), (grid.clone(), Vec::new()), "{format}");
        }
        let (content, notes) = written(&grid.clone().into(), Format::Cells);
        let overrides = Overrides { size: Some(size.into()), ..Overrides::default() };
        assert_eq!((read(&content[..], &overrides, &Options::new()).unwrap().universe, notes.len()), (grid.clone(), 1));

        let pattern = grid.placed(Topology::Plane, None).unwrap();
        for format in [Format::Life106, Format::Coordinates] {
            assert_eq!(cells_of(written(&pattern.clone().into(), format).0), pattern, "{format}");
        }
    }
    let Universe::Pattern(moved) = glider() else { unreachable!() };
    let moved = moved.shift(1, 1).with_rule("B36/S23".parse().unwrap()).unwrap().with_generation(4u8);
    let notes = written(&Universe::from(moved).into(), Format::Cells).1;
    assert_eq!(notes, ["dropped what cells cannot hold: the position, the generation"]);
    assert_eq!(written(&glider().into(), Format::Apgcode).0, b"xq4_153\n");
}

#[test]
fn grids_of_other_dimensions_come_back() {
    let mut dice = Dice::new(3);
    for size in [&[70_000][..], &[3, 4, 5], &[2, 1, 3, 2, 2, 3]] {
        let grid = Universe::from(dice.soup(size));
        assert_eq!(cells_of(written(&grid.clone().into(), Format::Npy).0), grid);
        if size.len() > 1 {
            assert_eq!(cells_of(written(&grid.clone().into(), Format::Json).0), grid);
        }
    }
    for rule in ["B5-7/S6-12", "3D1/2F", "3D4/5,7E", "3D/8C"] {
        let cube = Universe::from(dice.soup(&[5, 5, 5]).with_rule(rule.parse().unwrap()).unwrap().with_generation(9u8));
        let (content, notes) = written(&cube.clone().into(), Format::Rle3);
        assert_eq!((cells_of(&content).generation(), notes.len()), (cube.generation(), 0));
        assert_eq!(cells_of(content), cube);
    }
}

fn npy(descr: &str, fortran: bool, shape: &str, data: &[u8]) -> Vec<u8> {
    let order = if fortran { "True" } else { "False" };
    let header = format!("{{'descr': '{descr}', 'fortran_order': {order}, 'shape': ({shape}), }}\n");
    [npy::MAGIC, &[1, 0, header.len() as u8, 0], header.as_bytes(), data].concat()
}

#[test]
fn arrays_of_every_type_and_order_are_read() {
    let expected = Universe::from(Grid::from_rows(&["OO.", "..O"]).unwrap());
    let types: &[(&str, &[u8], &[u8])] = &[
        ("|b1", &[0], &[1]),
        ("?", &[0], &[255]),
        ("u1", &[0], &[1]),
        ("=u1", &[0], &[255]),
        ("uint8", &[0], &[1]),
        ("=i2", &[0, 0], &255i16.to_ne_bytes()),
        ("f4", &[0; 4], &255f32.to_ne_bytes()),
        ("<i2", &[0, 0], &[1, 0]),
        (">u4", &[0; 4], &[0, 0, 0, 1]),
        ("<f8", &(-0f64).to_le_bytes(), &1f64.to_le_bytes()),
        (">f2", &[0, 0], &[0x3c, 0]),
    ];
    for &(descr, o, i) in types {
        assert_eq!(cells_of(npy(descr, false, "2, 3", &[i, i, o, o, o, i].concat())), expected, "{descr}");
        assert_eq!(cells_of(npy(descr, true, "2, 3", &[i, o, i, o, o, i].concat())), expected, "{descr}");
    }
}

/// The ways in which Windows, forums and chat programs change a text.
fn untidy_forms(clean: &str) -> Vec<Vec<u8>> {
    let utf16 =
        |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{clean}").encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    let each_line = |before: &str, after: &str| clean.lines().map(|line| format!("{before}{line}{after}")).collect();
    let texts: [String; 12] = [
        each_line("", "\r\n"),
        each_line("", "\r"),
        each_line("", "\r\r\n"),
        each_line("    ", " \t\n"),
        each_line("> ", "\n"),
        each_line("\u{a0}", "\u{200b}\n"),
        format!("\u{feff}{clean}"),
        clean.trim_end().to_owned(),
        format!("{clean}\n\n\x1a"),
        format!("Look what I found on day 1:\n\n{clean}"),
        format!("Hello all,\n[code]{}[/code]\nWhat is it called?\n", clean.trim_end()),
        format!("```text\n{clean}```\n"),
    ];
    let bytes = [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), gzipped(&utf16(u16::to_le_bytes))];
    texts.map(String::into_bytes).into_iter().chain(bytes).collect()
}

#[test]
fn untidy_forms_give_the_clean_file_s_cells() {
    let pattern = patterns::get("gosper-gun").unwrap();
    let formats = [Format::Rle, Format::Cells, Format::Life105, Format::Life106, Format::Macrocell, Format::Csv];
    let mut files: Vec<_> =
        formats.into_iter().chain([Format::Table, Format::Emoji]).map(|format| written(&pattern, format).0).collect();
    files.push(written(&Universe::from(Dice::new(4).soup(&[4, 4, 4])).into(), Format::Rle3).0);
    files.extend(["xp15_4r4z4r4\n", "bo$2bo$\n3o!\n", "x = 3, y = 3\nbo$2bo$3o\n"].map(|text| text.into()));
    for clean in files {
        for untidy in untidy_forms(str::from_utf8(&clean).unwrap()) {
            assert_eq!(cells_of(&untidy), cells_of(&clean), "{:?}", String::from_utf8_lossy(&untidy));
        }
    }
}

#[test]
fn every_spelling_of_a_glider_is_read() {
    let spellings = [
        "x=3,y=3\nbo$2bo$3o!",
        "X = 1 Y = 1 Rule = b3 / s23\nbo$2bo$3 o!",
        "x = 3, y = 3, rule = Life bo$2bo$3o!",
        "Here it is: x = 3, y = 3,\nrule = 23/3\nbo$\n#C within\n\n2bo$3o!x = 1, y = 1\no!",
        "101\nx = 3, y = 3\nBO$2BO$3O!",
        "x = -3, y = -3\nbo$2bo$3o!",
        "x = 3, y = 3\nbz$2bk$\nza\nw!",
        "#C [[ LABEL 0 0 8 \"no PASTE here\" ]]\n#C PASTE it in\nx = 3, y = 3\nbo$2bo$3o!",
        "BO$2BO$3O!",
        "#O me@home\nx = 3, y = 3, rule = Life\nBO$2BO$3O!",
        "x = 0, y = 0\n.A$2.x$y2x",
        "x = 3, y = 3, rule = LifeHistory\nBA$.DC$AEC2B!",
        "#P 0 -1\nx = 3, y = 4\n$bo$2bo$3o!",
        "bo$2bo$3o! and then\nx = 1, y = 1\no!",
        "!Name: Glider\n.*\n..X\nooO",
        "#P 0 0\n.*\n\n..*\n***",
        "#Life 1.06\n2 2\n1\t0\n2, 1\n0 2\n1 2\n1 2",
    ];
    for text in spellings {
        assert_eq!(cells_of(text), glider(), "{text}");
    }
}

#[test]
fn a_stray_byte_does_no_harm_in_a_comment_but_is_no_cell() {
    assert_eq!(cells_of(b"#O J\xf6rg\nx = 3, y = 3\nbo$\n#C \xff\n2bo$3o! \xe9"), glider());
    assert_eq!(cells_of(b"!J\xf6rg\n.O.\n..O\nOOO"), glider());
    assert!(parse(b"\xb0\xdb\xb0\n\xb0\xb0\xdb\n\xdb\xdb\xdb").is_err());
}

#[test]
fn data_with_states_needs_no_header() {
    for data in [".2A.$.2B.$A3.!", ".B.$..B$BBB!", "2A3B!", "ABA!", "2.A2B\n.B$pA!", "A.B$"] {
        let expected = cells_of(format!("x = 0, y = 0, rule = /2/30\n{data}"));
        assert_eq!(cells_of(format!("#r /2/30\n{data}")), expected, "{data}");
        let overrides = Overrides { rule: Some(expected.rule().clone()), ..Overrides::default() };
        if data != "ABA!" {
            assert_eq!(read(data.as_bytes(), &overrides, &Options::new()).unwrap().universe, expected, "{data}");
        }
    }
}

#[test]
fn one_of_several_apgcodes_is_chosen_by_its_number_or_itself() {
    let codes = "xs4_33\nxq4_153\nxp2_7\n";
    assert!(parse(codes).unwrap_err().reason().contains("holds 3 patterns"));
    for (member, expected) in [("2", Some("xq4_153")), ("xp2_7", Some("xp2_7")), ("4", None)] {
        let overrides = Overrides { member: Some(member.into()), ..Overrides::default() };
        let found = read(codes.as_bytes(), &overrides, &Options::new()).ok().map(|document| document.universe);
        assert_eq!(found, expected.map(cells_of), "{member}");
    }
}

#[test]
fn small_squares_of_a_multi_state_macrocell_lie_where_golly_puts_them() {
    let expected = Pattern::from_cells([(-2, -1), (1, 1), (0, 2)]).unwrap();
    assert_eq!(cells_of("[M2]\n#R LifeHistory\n1 5 2 0 4\n1 0 1 3 0\n2 1 0 0 2"), expected.into());
}

#[test]
fn every_spelling_of_a_table_is_read() {
    let expected = Universe::from(Grid::from_rows(&[".O.", "OO."]).unwrap());
    for text in [
        "sep=;\n0;1;0;\n;;;\n1;1;0;",
        "a,b,c\n\"0\",\"1\",\"0\"\nTRUE,true,False",
        "0,0\t1,0\t0,0\n1,0\t1,0\t0,0",
        "# saved by NumPy\n0.0e+00 1.0e+00 -0.0\n1. 1. 0.",
        "array([[0, 1, 0],\n       [1, 1, 0]], dtype=uint8)",
        ",,,,\n,0,1,0\n,1,1,0",
        "| 0 | 1 | 0 |\n| 1 | 1 | 0 |",
        "010\n110",
        "⬜\u{fe0f} ⬛\u{fe0f} ⬜\n\n◼◼◻",
    ] {
        assert_eq!(cells_of(text), expected, "{text}");
    }
}

#[test]
fn a_fault_is_refused_with_its_line_and_cause() {
    let faults = [
        ("", "the file is empty"),
        ("hello\nworld", "line 1: there is no pattern"),
        ("x = 3, y = 3\nbo$\n3o\nthanks!", "line 4: expected b, o, $ or ! but found 'h'"),
        ("x = 3, y = 3\nbo$\n3o\nok", "line 4: expected b, o, $ or ! but found 'k'"),
        ("bo$2?o$\n3o!", "line 1: expected b, o, $ or ! but found '?'"),
        ("x = 3, y = 3\nbo$2", "line 2: the file is cut off: it ends in the middle of a run"),
        ("x = 3, y = 3\n99999999999999999999o!", "line 2: a run, a width or a height in RLE may be at most 10^11"),
        ("x = 1000000000000, y = 1\no!", "line 1: a run, a width"),
        ("x = 10^12, y = 1\no!", "line 1: expected a size but found '10^12'"),
        ("x = 3, y = 1\nABA!", "line 2: a cell has state 2"),
        ("#C\nx = 3, y = 1, rule = B3/S29\n3o!", "line 2: rule B3/S2,9 counts 9 neighbours"),
        ("x = 3, y = 1, rule = B3/S23:T2,2\n3o!", "line 2: there are live cells outside"),
        ("x = 3, y = 1, rule = B3/S23:P2,0\n3o!", "outside the strip"),
        ("x = 1, y = 1, rule = B3/S23:K4+1,4*\no!", "line 1: bad grid"),
        ("x = 1, y = 1, rule = B3/S23:T2000000000\no!", "needs 888.2 PiB of memory"),
        ("#CXRLE Pos=0,0\n#N Cut\nx", "no live cell"),
        ("#CXRLE Pos=1\nx = 1, y = 1\no!", "line 1: expected 2 whole numbers"),
        ("!\n.O.\n.?O\nOOO", "line 3: expected . or O but found '?'"),
        (".O.\nwhat\nOOO", "line 2: 'what' could be cells"),
        (" .O\n  ..O\nOOO", "line 2: this row is indented differently"),
        ("0,1,0\n1,1", "line 2: this row has 2 cells, but the first has 3"),
        ("0,1,0\n1,2,0", "line 2: the cell in column 2 is '2', not 0 or 1"),
        ("0,1,0\n1,,1", "line 2: the cell in column 2 is '', not 0 or 1"),
        ("#DIV/0!,1,0\n1,0,0", "line 1: the cell in column 1 is '#DIV/0!'"),
        ("1,x\n1,0", "line 1: the cell in column 2 is 'x'"),
        ("0 1\n1 0\n\n1 1\n0 0", "line 3: empty lines cut this table into equal slices"),
        ("⬜⬛\n⬜🟩", "line 2: expected ⬜ or ⬛"),
        ("#Life 1.06\n1 2\n3", "line 3: expected 2 whole numbers"),
        ("[M2]\n*$\n5 1 0 0 0", "line 3: node 2 names node 1, whose level is 3, not 4"),
        ("[M2]\n*$\n4 1 0 0", "line 3: expected a level and four children"),
        ("[M2]\n5000 0 0 0 0", "line 2: a tree may have at most 4096 levels"),
        ("xs5_33", "has 4 cells"),
        ("yl144_1_16_afb5f3db909e60548f086e22ee3353ac", "holds no cells"),
        ("@RULE Foo\n@TABLE", "'Foo' is a rule table"),
        ("PK\x03\x04", "zip archive"),
    ];
    let whole = gzipped(b"x = 1, y = 1\no!\n");
    let binary = [
        (whole[..whole.len() - 3].to_vec(), "the file is cut off: its gzip data"),
        (npy("|u1", false, "2, 2", &[0, 1, 1]), "the .npy file is cut off"),
        (npy("<f4", true, "1, 2", &[[0; 4], f32::NAN.to_le_bytes()].concat()), "the cell at [0, 1] is neither 0 nor 1"),
        (npy("|u1", false, "3,", &[0, 255, 1]), "the cell at [2] is neither 0 nor 255"),
        (npy("|i1", false, "2,", &[1, 255]), "the cell at [1] is neither 0 nor 1"),
        (npy("<c8", false, "1,", &[0; 8]), "must hold bools, integers"),
        (npy("|u1", false, "4294967296, 4294967296, 2", &[]), "more cells than any memory holds"),
        (npy("|u1", false, "0, 3", &[]), "empty axis"),
    ];
    for (content, cause) in faults.map(|(text, cause)| (text.into(), cause)).into_iter().chain(binary) {
        let found = parse(&content).map_or_else(|error| error.to_string(), |read| format!("{read:?}"));
        assert!(found.contains(cause), "{:?}: {found}", String::from_utf8_lossy(&content));
    }
}

#[test]
fn a_gzip_bomb_is_refused() {
    let member = gzipped(&b" ".repeat(1 << 23));
    let bomb = member.repeat(130);
    let outcome = io::copy(&mut gzip::Unpacker::new(&bomb[..]).unwrap(), &mut io::sink());
    assert_eq!(crate::Error::from(outcome.unwrap_err()).kind(), ErrorKind::TooLarge);
    // Were it read as far as the limit, its first line would be refused instead.
    let mut declared = [gzipped(b"x = 1, y = 1\n?"), member.repeat(300)].concat();
    *declared.last_chunk_mut().unwrap() = (2u32 << 30).to_le_bytes();
    assert_eq!(parse(declared).unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn distance_and_repetition_cost_nothing() {
    let far = cells_of("o1000000000$1000000000b90000000000o!");
    assert_eq!(far.population(), 90_000_000_001u64.into());

    let levels = (4..=40).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3));
    let vast = parse(format!("[M2]\n{}\n{}", "********$".repeat(8), levels.collect::<String>())).unwrap();
    assert_eq!(vast.universe.population(), BigUint::from(1u8) << 80u32);
    assert_eq!(vast.universe.bounding_box().unwrap().y, 1 - (BigInt::from(1) << 39u32));
    for format in [Format::Npy, Format::Rle, Format::Cells, Format::Life106] {
        let error = write(&vast, format, &mut io::sink(), &Options::new()).unwrap_err();
        assert!(error.to_string().contains("1208925819614629174706176 cells"), "{error}");
    }
}

#[test]
fn a_file_longer_than_the_buffer_is_read_across_its_seams() {
    let grid = Universe::from(Dice::new(5).soup(&[2600, 2601]));
    let content = String::from_utf8(written(&grid.clone().into(), Format::Rle).0).unwrap();
    assert!(content.len() > text::HEAD + (1 << 19) && content.lines().skip(2).all(|line| line.len() <= 70));
    for line_end in ["\r\n", "\u{a0}\r"] {
        assert!(cells_of(content.replace('\n', line_end)) == grid);
    }
    let (lines, damaged) = (content.lines().count(), content.replace('!', "?"));
    assert_eq!(parse(damaged).unwrap_err().line(), Some(lines));
}

/// Reads the file with a few bytes changed, many times over, and says how often it was refused.
fn refusals_when_damaged(clean: &[u8], dice: &mut Dice, times: usize) -> usize {
    let (options, mut refused) = (Options::new().with_memory(1 << 24), 0);
    for _ in 0..times {
        let mut content = clean.to_vec();
        for _ in 0..=dice.below(3) {
            let (at, byte) = (dice.below(content.len() + 1), dice.pick(b"0199 \t\n\r#!$=,;:-*.ox[](){}\"`\xe2\xff\0"));
            let removed = at..content.len().min(at + dice.below(2));
            content.splice(removed, std::iter::repeat_n(byte, dice.pick(&[0, 1, 1, 12])));
        }
        refused += usize::from(read(&content[..], &Overrides::default(), &options).is_err());
    }
    refused
}

#[test]
fn damaged_files_never_panic() {
    let (mut dice, mut refused) = (Dice::new(6), 0);
    for format in ["rle", "cells", "life105", "life106", "mc", "csv", "emoji", "npy", "json", "coordinates"] {
        let clean = written(&patterns::get("conway").unwrap(), format.parse().unwrap()).0;
        refused += refusals_when_damaged(&clean, &mut dice, 300);
    }
    assert!(refused > 1000, "{refused}");
}

#[test]
fn the_conway_figure_keeps_its_box_and_the_rest_lie_on_the_plane() {
    for built_in in patterns::all() {
        let universe = patterns::get(built_in.name).unwrap().universe;
        assert_eq!(universe.size(), (built_in.name == "conway").then_some(&[21, 15][..]));
    }
    assert_eq!(patterns::get("R_Pentomino").unwrap().universe.population(), 5u8.into());
}

#[test]
fn gzip_that_swells_with_no_cells_is_refused_long_before_its_end() {
    let (prose, spaces) = ("word".repeat(100_000) + "\n", " ".repeat(1000) + "\n");
    for (start, filler) in [("#Life 1.06\n0 0\n", "\n"), ("bo$2bo$3o!\n", &prose), ("[[0, 1],\n", &spaces)] {
        // Several members, so that the last four bytes do not give the size away.
        let member = gzipped(filler.repeat((1 << 20) / filler.len()).as_bytes());
        let content = [gzipped(start.as_bytes()), member.repeat(2000)].concat();
        let overrides = Overrides { format: start.starts_with('[').then_some(Format::Json), ..Overrides::default() };
        let error = read(&content[..], &overrides, &Options::new()).unwrap_err();
        assert!(error.kind() == ErrorKind::TooLarge && error.reason().ends_with("with no cells"), "{error}");
    }
}
