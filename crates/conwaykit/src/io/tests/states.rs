//! Files of many states, and the rules that they name.

use crate::format;
use crate::io::{Document, Format, Overrides};
use crate::model::{Grid, Rule, Topology, Universe};
use crate::runtime::{Options, Result};

fn read_with(content: impl AsRef<[u8]>, overrides: &Overrides) -> Result<Universe> {
    format::read(content.as_ref(), overrides, &Options::new()).map(|document| document.universe)
}

fn read(content: impl AsRef<[u8]>) -> Result<Universe> {
    read_with(content, &Overrides::default())
}

fn states_of(cells: &Universe) -> Vec<u8> {
    let pattern = cells.to_pattern().unwrap();
    pattern.to_grid(&pattern.bounding_box().unwrap(), &Options::new()).unwrap().states()
}

#[test]
fn an_array_of_255s_has_that_state_only_under_a_rule_that_does() {
    for states in [[255, 0, 255], [255, 0, 3]] {
        let grid = Universe::from(Grid::from_states(&[1, 3], &states, "/2/256".parse().unwrap()).unwrap());
        let mut array = Vec::new();
        format::write(&grid.clone().into(), Format::Npy, &mut array, &Options::new()).unwrap();
        assert_eq!(read(&array).unwrap(), grid);
        array.truncate(memchr::memrchr(b'#', &array).unwrap());
        assert_eq!(read_with(&array, &Overrides::default().with_rule_text("/2/256").unwrap()).unwrap(), grid);
        assert_eq!(read(&array).ok().map(|cells| states_of(&cells)), (states[2] == 255).then(|| vec![1, 0, 1]));
    }
}

#[test]
fn marks_are_kept_only_if_they_are_asked_for_or_matter() {
    let all = Overrides { all_states: true, ..Overrides::default() };
    let files = [
        ("x = 4, y = 1, rule = LifeHistory\nABCE!", "x = 4, y = 1, rule = LifeHistory\nABCF!"),
        (
            "[M2]\n#R LifeHistory\n1 1 2 0 0\n1 3 5 0 0\n2 1 2 0 0",
            "[M2]\n#R LifeHistory\n1 1 2 0 0\n1 3 6 0 0\n2 1 2 0 0",
        ),
    ];
    for (plain, walled) in files {
        assert_eq!((read(plain).unwrap().rule(), states_of(&read(plain).unwrap())), (&Rule::life(), vec![1, 0, 1, 1]));
        assert_eq!(states_of(&read_with(plain, &all).unwrap()), [1, 2, 3, 5]);
        assert_eq!(states_of(&read(walled).unwrap()), [1, 2, 3, 6]);
        assert!(
            read_with(walled, &Overrides::default().with_rule_text("B3/S23").unwrap())
                .unwrap_err()
                .reason()
                .contains("state 6")
        );
    }
}

const SHIFT: &str = "@RULE Shift\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n\
                     var a={0,1,2}\nvar b={a}\nvar c={a}\na,b,c,b\n";

#[test]
fn a_table_is_found_after_the_cells_beside_them_or_in_a_folder() {
    let (folder, cells) = (tempfile::tempdir().unwrap(), "x = 2, y = 1, rule = Shift\nAB!\n");
    let missing = read(cells).unwrap_err();
    assert!(missing.line() == Some(1) && missing.reason().contains("Shift.rule is in none of"), "{missing}");
    std::fs::write(folder.path().join("Shift.rule"), SHIFT).unwrap();
    std::fs::write(folder.path().join("a.rle"), cells).unwrap();
    let found = [
        read(format!("{cells}\nSome words.\n@RULE Other\n{SHIFT}")),
        read_with(cells, &Overrides { rule_folders: vec![folder.path().into()], ..Overrides::default() }),
        format::load(folder.path().join("a.rle"), &Overrides::default(), &Options::new()).map(|file| file.universe),
    ];
    for cells in found {
        let pattern = cells.unwrap().to_pattern().unwrap();
        assert_eq!((pattern.state(1, 0), pattern.evolve(1000u32).unwrap()), (2, pattern.shift(1000, 0)));
    }
}

#[test]
fn a_fault_is_named_with_its_line() {
    let faults = [
        ("x = 1, y = 2, rule = /2/3\nA$\nC!".to_owned(), 3, "state 3, which the rule /2/3 lacks"),
        ("x = 1, y = 2, rule = WireWorld\nA$\nD!".to_owned(), 3, "state 4, which the rule WireWorld lacks"),
        ("[M2]\n#R WireWorld\n1 0 0 0 300".to_owned(), 3, "state 300"),
        (format!("x = 1, y = 1, rule = Shift\nA!\n{SHIFT}0,1,2"), 12, "expected 4 states"),
    ];
    for (text, line, cause) in faults {
        let error = read(text).unwrap_err();
        assert!(error.line() == Some(line) && error.reason().contains(cause), "{error}");
    }
}

#[test]
fn mcell_files_have_states_and_boards() {
    let cells = read("#MCell 4.20\n#GAME Generations\n#RULE 345/2/60\n#BOARD 9x8\n#WRAP 1\n#L A.2CaAbB").unwrap();
    assert_eq!((cells.topology(), cells.size()), (Topology::Torus, Some(&[8, 9][..])));
    assert_eq!(states_of(&cells), [1, 0, 3, 3, 25, 50]);
    let games = [
        ("Vote for Life", "46789", "B4678/S35678"),
        ("Vote", "13579", "B1357/S02468"),
        ("Weighted Life", "NW5,NN2,NE5,WW2,ME0,EE2,SW5,SS2,SE-5,HI3,RS10,RS12,RB7", "R1,C3,S10,12,B7,NW52520252d"),
    ];
    for (game, rule, expected) in games {
        let cells = read(format!("#MCell 4.20\n#GAME {game}\n#RULE {rule}\n#L A")).unwrap();
        assert_eq!(cells.rule().to_string(), expected);
    }
}

#[test]
fn birth_on_0_on_a_grid_is_noted_under_every_rule_that_golly_reads_otherwise() {
    for (rule, is_noted) in
        [("B03/S23", true), ("R2,C2,S1,B0", true), ("B03/S238History", true), ("R2,C2,S1,B1", false)]
    {
        let (text, overrides) = (format!("x = 1, y = 1, rule = {rule}:T9,9\nA!"), Overrides::default());
        let notes =
            format::read(text.as_bytes(), &Overrides { all_states: true, ..overrides }, &Options::new()).unwrap().notes;
        assert_eq!(notes.iter().any(|note| note.message.contains("B0")), is_noted, "{rule}");
    }
}

#[test]
fn a_two_state_format_refuses_more_by_name() {
    let cells = Document::from(read("x = 1, y = 1, rule = /2/3\nB!").unwrap());
    for format in [Format::Cells, Format::Life105, Format::Life106, Format::Csv, Format::Json] {
        let error = format::write(&cells, format, &mut Vec::new(), &Options::new()).unwrap_err();
        assert!(error.reason().contains("not /2/3: use rle"), "{error}");
    }
}
