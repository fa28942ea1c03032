//! Files that are read many bytes at a time.

use super::*;
use crate::model::Rule;

fn table_of(states: &[u8], columns: usize, spelling: &str, gap: &str) -> String {
    let row =
        |row: &[u8]| row.iter().map(|state| spelling.replace('#', &state.to_string())).collect::<Vec<_>>().join(gap);
    states.chunks(columns).map(|states| row(states) + "\n").collect()
}

#[test]
fn evenly_spaced_digits_are_read_and_any_stray_byte_among_them_is_seen() {
    let mut dice = Dice::new(1);
    for _ in 0..200 {
        let (size, count) = ([dice.pick(&[5, 40]), dice.pick(&[5, 97, 200])], dice.pick(&[2, 2, 4]));
        let rule: Rule = if count == 2 { Rule::life() } else { "WireWorld".parse().unwrap() };
        let mut states: Vec<_> = (0..size[0] * size[1]).map(|_| dice.below(count) as u8).collect();
        states[..2].copy_from_slice(&[1, 0]);
        let spelling = dice.pick(&["#", "#", "#.", "#.0", "#.000e+00"]);
        let is_list = dice.below(3) == 0;
        let gap = dice.pick(&[",", ", ", " ", "  ", "\t", ";", " | "][..if is_list { 5 } else { 7 }]);
        let mut text = table_of(&states, size[1], spelling, gap);
        if is_list {
            text = format!("[[{}]]", text.trim_end().replace('\n', dice.pick(&["], [", "],\n ["])));
        }
        let overrides = Overrides { rule: Some(rule.clone()), ..Overrides::default() };
        let cells_in =
            |text: &str| read(text.as_bytes(), &overrides, &Options::new()).map(|document| document.universe);
        assert_eq!(cells_in(&text).unwrap(), Grid::from_states(&size, &states, rule).unwrap().into(), "{text}");

        let inner = text.len() * 2 / 5..text.len() * 3 / 5;
        let digits: Vec<_> = inner.filter(|&at| text.as_bytes()[at].is_ascii_digit()).collect();
        let at = dice.pick(&digits);
        text.replace_range(at..=at, dice.pick(&["q", "?", "7q"]));
        assert!(cells_in(&text).is_err(), "{text}");
    }
}

#[test]
fn a_fraction_or_a_number_that_is_no_state_is_no_cell() {
    let rows = "0.0,1.0,0.0,1.0,1.0\n".repeat(6);
    for last in ["0.0,1.0,0.5,1.0,1.0", "0.5,1.5,0.5,1.5,1.5", "0.0,1.0,2.0,1.0,1.0", "0,1,0,1", "0,1,0,1,10"] {
        assert_eq!(parse(format!("{rows}{last}")).unwrap_err().line(), Some(7), "{last}");
    }
}

#[test]
fn a_png_of_any_depth_gives_its_dark_pixels() {
    let mut dice = Dice::new(2);
    for depth in [1, 2, 4, 8] {
        for (columns, has_palette) in [(13, false), (64, true), (67, true)] {
            let (grid, mut content) = (dice.soup(&[9, columns]), Vec::new());
            let mut encoder = png::Encoder::new(&mut content, columns as u32, 9);
            encoder.set_depth(png::BitDepth::from_u8(depth).unwrap());
            // The palette's second colour is dark too, but transparent.
            let dead = if has_palette { 1 } else { u8::MAX >> (8 - depth) };
            if has_palette {
                encoder.set_color(png::ColorType::Indexed);
                encoder.set_palette(vec![0, 0, 90, 0, 0, 0]);
                encoder.set_trns(vec![255, 0]);
            }
            let byte =
                |cells: &[u8]| (1..).zip(cells).map(|(place, cell)| ((1 - cell) * dead) << (8 - place * depth)).sum();
            let cells = grid.cells();
            let bytes: Vec<u8> =
                cells.chunks(columns).flat_map(|row| row.chunks(usize::from(8 / depth)).map(byte)).collect();
            encoder.write_header().unwrap().write_image_data(&bytes).unwrap();
            assert_eq!(cells_of(content), grid.into(), "{depth} bits");
        }
    }
}
