//! Files that are cut off, and what Golly makes of ours.

use super::{cells_of, glider, parse, written};
use crate::api::patterns;
use crate::io::{Document, Format};
use crate::io::{Overrides, read};
use crate::model::{Grid, Pattern, Universe};
use crate::runtime::{Argument, NoteKind, Options};
use crate::testing::Dice;

#[test]
fn a_file_that_is_cut_off_is_refused_unless_it_is_to_be_salvaged() {
    let macrocell = String::from_utf8(written(&patterns::get("gosper-gun").unwrap(), Format::Macrocell).0).unwrap();
    let cut = [
        "x = 3, y = 3\nbo$2bo$",
        "x = 3, y = 3\n",
        "3D version=1 size=4\nx=2 y=2 z=3 rule=3D4/5\n2o/o",
        "4 3\n010\n001\n111",
        macrocell.trim_end().rsplit_once('\n').unwrap().0,
    ];
    for text in cut {
        assert_eq!(parse(text).unwrap_err().arguments(), [Argument::Switch("salvage")], "{text}");
        let overrides = Overrides { salvage: true, ..Overrides::default() };
        let notes = read(text.as_bytes(), &overrides, &Options::new()).unwrap().notes;
        assert!(notes.len() == 1 && notes[0].kind == NoteKind::CutOff, "{text}");
    }
    for text in ["x = 3, y = 3\nbo$2bo$3o", "x = 3, y = 9\nbo$2bo$3o!", "bo$2bo", "3 4\n010\n001\n111\n000", &macrocell]
    {
        assert_eq!(parse(text).unwrap().notes, [], "{text}");
    }
}

#[test]
fn comments_after_the_data_are_kept_unless_they_head_another_pattern() {
    assert_eq!(
        parse("#C one\nx = 1, y = 1\no! \n#C two\n\n#C three\nwords").unwrap().comments,
        ["one", "two", "three"]
    );
    assert_eq!(parse("x = 1, y = 1\no!\n#C the next\nx = 1, y = 1\no!").unwrap().comments, [""; 0]);
}

#[test]
fn long_comments_are_wrapped_for_golly() {
    let mut document = Document::from(glider());
    document.comments = vec!["wörd ".repeat(3000) + "end", "é".repeat(9000)];
    for format in [Format::Rle, Format::Macrocell, Format::Life105] {
        let content = written(&document, format).0;
        assert!(content.split(|&byte| byte == b'\n').all(|line| line.len() < 4100));
        let comments = parse(content).unwrap().comments;
        assert_eq!(comments.concat().replace(' ', ""), document.comments.concat().replace(' ', ""));
    }
}

#[test]
fn what_golly_would_misread_is_noted() {
    let notes = |universe: Universe, format| written(&universe.into(), format).1.concat();
    let cell_at = |x: i64| Universe::from(Pattern::from_cells([(x, 0)]).unwrap());
    for format in [Format::Rle, Format::Life105] {
        assert!(notes(cell_at(1 << 31), format).starts_with("Golly misreads"));
        assert_eq!(notes(cell_at((1 << 31) - 1), format), "");
    }
    assert_eq!(notes(cell_at(1 << 31), Format::Macrocell), "");
    assert!(notes(Grid::new(&[101; 3]).unwrap().into(), Format::Rle3).contains("3 to 100"));
}

#[test]
fn rules_are_read_as_golly_reads_them() {
    let with_rule = |rule: &str| cells_of(format!("x = 3, y = 1, rule = {rule}\n3o!"));
    assert_eq!(with_rule("B3/S23:K8*+8,8"), with_rule("B3/S23:K8*,8"));
    assert_eq!(with_rule("B3/S23:K8*+10,8"), with_rule("B3/S23:K8*+1,8"));
    assert_eq!("3D1/2V".parse::<crate::model::rule::Rule>().unwrap(), "3D1/2F".parse().unwrap());
}

#[test]
fn a_row_of_emoji_longer_than_the_head_comes_back() {
    let grid = Universe::from(Dice::new(11).soup(&[1, 1_400_000]));
    assert!(cells_of(written(&grid.clone().into(), Format::Emoji).0) == grid);
}

#[test]
fn a_hexagonal_apgcode_is_the_least_of_twelve_orientations() {
    for neighbour in [(1, 0), (1, 1), (0, 1)] {
        let domino = Pattern::from_cells([(0, 0), neighbour]).unwrap().with_rule("B2/S34H".parse().unwrap()).unwrap();
        assert_eq!(written(&Universe::from(domino).into(), Format::Apgcode).0, b"xp2_3\n", "{neighbour:?}");
    }
}
