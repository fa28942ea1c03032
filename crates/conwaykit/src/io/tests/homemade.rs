//! Files in no standard format, as people write them.

use super::{cells_of, glider, parse, refusals_when_damaged, untidy_forms};
use crate::io::{Overrides, read};
use crate::model::{Grid, Pattern, Rect, Topology, Universe};
use crate::runtime::{Error, Options};
use crate::testing::Dice;

const GLIDERS_ON_THE_PLANE: &[&str] = &[
    ".#.\n..#\n###",
    "# a glider\n.#.\n..#\n###\n# the end",
    "-X-\n--X\nXXX",
    "_0_\n__0\n000",
    "0#0\n00#\n###",
    "bob\nbbo\nooo",
    "DAD\nDDA\nAAA",
    "░█░\n░░█\n███",
    "○●○\n○○●\n●●●",
    "o*o\noo*\n***",
    ".1.\n..1\n111",
    "080\n008\n888",
    " *\n  *\n***",
    " # \n  #\n###",
    " 1\n  1\n111",
    " 0\n  0\n000",
    "Glider\n3\n3\n X \n  X\nXXX",
    "3 3\n.@.\n..@\n@@@",
    "3x3\n.O.\n..O\nOOO",
    "Glider\n==========\n.O.\n..O\nOOO",
    "########\n# Glider\n########\n.O.\n..O\nOOO",
    ". # .\n. . #\n# # #",
    "010$\n001$\n111!",
    "010$001$111!",
    ".*$..*$***$",
    "GLIDER = \"\"\"\n.#.\n..#\n###\n\"\"\"",
    "glider = [\n    \".O.\",\n    \"..O\",\n    \"OOO\",\n]",
    "{\"name\": \"Glider\", \"size\": [3, 3], \"cells\": [\".#.\", \"..#\", \"###\"]}",
    "{\"rle\": \"bo$2bo$3o!\"}",
    "#P\n *\n  *\n***",
    "1 0\n2 1\n0 2\n1 2\n2 2",
    "x,y\n1,0\n2,1\n0,2\n1,2\n2,2",
    "row;col\n0;1\n1;2\n2;0\n2;1\n2;2",
    ",x,y\n0,1,0\n1,2,1\n2,0,2\n3,1,2\n4,2,2",
    "x y alive\n0 0 0\n1 0 1\n2 1 1\n0 2 1\n1 2 1\n2 2 1",
    "1.0e+00\t0.0e+00\n2.0\t1.0\n0\t2\n1\t2\n2\t2 # the nose",
    "Glider\n#R B3/S23\n10 x 10\n1 0\n2 1\n0 2\n1 2\n2 2",
    "20 20\n5\n1 0\n2 1\n0 2\n1 2\n2 2",
    "#R 1 1\n0 -1\n1 0\n-1 1\n0 1\n1 1",
    "(1, 0)\n(2, 1)\n(0, 2)\n(1, 2)\n(2, 2)",
    "glider = {(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)}",
    "[Cell(1, 0), Cell(2, 1), Cell(np.int64(0), np.int64(2)), Cell(1, 2), Cell(2, 2)]",
    "{\"cells\": [[1,0],[2,1],[0,2],[1,2],[2,2]], \"speed\": 0.5}",
    "[{x: 1, y: 0}, {x: 2, y: 1}, {\"y\": 2, \"x\": 0}, {x: 1, y: 2}, {x: 2, y: 2}, {x: 0, y: 0, alive: false}]",
    "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#D Ages\n#L .A$..\n#L B$3C",
    "! dblife\n2k3h@!\n.O\n2.O\n3O",
    "!\n.o\n2.o\n3o",
    "note,x,y,comment\na,1,0,no\nb,2,1,2nd\nc,0,2,x\nd,1,2,\ne,2,2,",
    "1k1h@!\n.O\n..O\nOOO\nFound by Guy",
    ":glider It has a period of\n   4.\n\t.*.\n\t..*\n\t***\n   and was found in\n   1970.",
    "#Life 1.05\n#N\n1 0\n2 1\n#P 0 2\n0 0\n1 0\n2 0",
    "x,y,note\n1,0,the top\n2,1,\n0,2,\"left, low\"\n1,2\n2,2,nose",
    "name;x;y\ntop;1;0\nb;2;1\nc;0;2\nd;1;2\nnose;2;2",
    "1 0 top\n2 1 (on the right)\n0 2\n1 2 middle\n2 2 <- the nose",
    "1,0,top\n2,1,\n0,2,\n1,2,\n2,2,",
    "Generation 0\n1 0\n2 1\n0 2\n1 2\n2 2\n5 cells",
    "| x | y |\n|---|---|\n| 1 | 0 |\n| 2 | 1 |\n| 0 | 2 |\n| 1 | 2 |\n| 2 | 2 |",
    "x = 3, y = 3, rule = LifeSuper\nBM$.XU$pAAC!",
];

const GLIDERS_ON_A_TORUS: &[&str] = &[
    "####\n# t\n####\nGeneration 1000\n0100\n0010\n1110",
    "3 4\n0100\n0010\n1110",
    "4 3\n0 1 0 0\n0 0 1 0\n1 1 1 0",
    "3\n4\n0,1,0,0\n0,0,1,0\n1,1,1,0",
    "0 255 0 0\n0 0 255 0\n255 255 255 0",
    "-1 1 -1 -1\n-1 -1 1 -1\n1 1 1 -1",
    ",0,1,2,3\n0,0,1,0,0\n1,0,0,1,0\n2,1,1,1,0",
    "0,1,2,3\n0,1,0,0\n0,0,1,0\n1,1,1,0",
    "+---+---+---+---+\n| 0 | 1 | 0 | 0 |\n| 0 | 0 | 1 | 0 |\n| 1 | 1 | 1 | 0 |\n+---+---+---+---+",
    ",1,,\n,,1,\n1,1,1,",
    "A;B;C;D\n;1.0;;\n;;1.0\n1.0;1.0;1.0",
    " ,X, , \n , ,X, \nX,X,X, ",
    ".,#,.,.\n.,.,#,.\n#,#,#,.",
    "[[0,1,0,0],[0,0,1,0],[1,1,1,0]]",
    "[[0 1 0 0]\n [0 0 1 0]\n [1 1 1 0]]",
    "[0, 1, 0, 0]\n[0, 0, 1, 0]\n[1, 1, 1, 0]",
    "[\n [\n  0,\n  1,\n  0,\n  0\n ],\n [\n  0,\n  0,\n  1,\n  0\n ],\n [\n  1,\n  1,\n  1,\n  0\n ]\n]",
    "import numpy as np\nshape = (3, 4)\nseed = np.array([[0, 1, 0, 0],  # top\n  [0, 0, 1, 0],\n  [1, 1, 1, 0]], np.uint8)",
    "((False, True, False, False), (False, False, True, False), (True, True, True, False))",
    "int grid[3][4] = {{0,1,0,0}, {0,0,1,0}, {1,1,1,0}};",
    "int grid[] = {\n0,1,0,0,\n0,0,1,0,\n1,1,1,0\n};",
    "A = [0 1 0 0; 0 0 1 0; 1 1 1 0];",
    "[['.', '#', '.', '.'], ['.', '.', '#', '.'], ['#', '#', '#', '.']]",
    "{\"width\": 4, \"height\": 3, \"cells\": [0,1,0,0,0,0,1,0,1,1,1,0]}",
    "{\"game\": {\"rows\": 3, \"grid\": [[0,255,0,0],[0,0,255,0],[255,255,255,0]]}}",
    "P1\n# plain\n4 3\n0100001\n0 1 1 1 0",
    "P1 4 3\n0100 # the top\n0010 1110",
    "P2 4 3 9\n9 0 9 9\n9 9 1 9\n0 0 0 8",
];

fn glider_on_a_torus() -> Universe {
    Grid::from_rows(&[".O..", "..O.", "OOO."]).unwrap().into()
}

/// Fails with every text that does not give its cells, so that one run shows them all.
#[track_caller]
fn check_all(cases: impl IntoIterator<Item = (Vec<u8>, Universe)>) {
    let mut faults = Vec::new();
    for (content, expected) in cases {
        let found = parse(&content).map(|document| document.universe);
        if found.as_ref().ok() != Some(&expected) {
            faults.push(format!("{:?}: {:?}", String::from_utf8_lossy(&content), found.map_err(|e| e.to_string())));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn all_gliders() -> impl Iterator<Item = (&'static str, Universe)> {
    let on_torus = GLIDERS_ON_A_TORUS.iter().map(|&text| (text, glider_on_a_torus()));
    GLIDERS_ON_THE_PLANE.iter().map(|&text| (text, glider())).chain(on_torus)
}

#[test]
fn every_kind_is_read() {
    check_all(all_gliders().map(|(text, expected)| (text.into(), expected)));
    check_all([("\t1\t\t\n\t\t1\t\n1\t1\t1\t".into(), glider_on_a_torus())]);
}

#[test]
fn the_commonest_kinds_are_read_however_untidy() {
    let texts = [
        "!A glider\n.#.\n..#\n###\n",
        "!A glider\n-X-\n--X\nXXX\n",
        "!A glider\n *\n  *\n***\n",
        "x,y\n1,0\n2,1\n0,2\n1,2\n2,2\n",
        "[[0,1],\n[1,1]]\n",
    ];
    check_all(
        texts.into_iter().flat_map(|text| untidy_forms(text).into_iter().map(move |form| (form, cells_of(text)))),
    );
}

#[test]
fn no_row_is_dropped_whatever_the_symbols_and_the_density() {
    let (mut dice, mut cases) = (Dice::new(7), Vec::new());
    for [dead, live] in [['.', '#'], ['-', 'X'], ['_', '@'], [' ', '#'], [' ', 'o'], ['.', '+'], ['·', '■'], ['0', 'X']]
    {
        for _ in 0..40 {
            let (rows, columns) = (2 + dice.below(5), 3 + dice.below(6));
            let (mut text, mut cells) = (String::new(), Vec::new());
            for y in 0..rows {
                let density = dice.pick(&[0, 1, 2, 4]);
                for x in 0..columns {
                    let is_alive = if y == 0 && x < 3 { x < 2 } else { dice.below(4) < density };
                    text.push(if is_alive { live } else { dead });
                    cells.extend(is_alive.then_some((x as i64, y as i64)));
                }
                text.push('\n');
            }
            cases.push((text.into(), Pattern::from_cells(cells).unwrap().into()));
        }
    }
    check_all(cases);
}

#[test]
fn a_lone_live_row_keeps_its_place() {
    let blinker = || Universe::from(Pattern::from_cells([(0, 1), (1, 1), (2, 1)]).unwrap());
    check_all(["...\n###\n...", "Blinker\n---\nXXX\n---", "000\n###\n000"].map(|text| (text.into(), blinker())));
    check_all([("0,1,left\n1,1,middle\n2,1,right".into(), blinker())]);
    check_all([(",,\n1,1,1\n,,".into(), Grid::from_rows(&["...", "OOO", "..."]).unwrap().into())]);
}

#[test]
fn an_mcell_board_is_the_grid_that_golly_makes_of_it() {
    let found = cells_of("#MCell 4.20\n#GAME Life\n#RULE 23/36\n#WRAP 1\n#BOARD 10x8\n#L .A$..A$4A");
    assert_eq!(found, cells_of("x = 10, y = 8, rule = B36/S23:T10,8\n3$4bo$5bo$3b4o!"));
    assert_eq!(cells_of("#MCell 2.0\n#BOARD 3x3\n#L $$2.A").topology(), Topology::Box);
}

#[test]
fn a_plainly_empty_pattern_is_read() {
    for text in ["!", "x = 0, y = 0\n!", "...\n...", "0 0\n0 0", "a,b\n0,0\n0,0", "#Life 1.06", "x,y", "[]"] {
        assert_eq!(cells_of(text).population(), 0u8.into(), "{text}");
    }
}

#[test]
fn what_could_be_cells_is_refused_rather_than_dropped() {
    let faults = [
        ("-X-\n--X\n@XX", "line 3: expected - or X but found '@'"),
        ("seed = \".O.\n..O\nOOO", "line 1: expected . or O"),
        (".O.\n..O\nOOO <- the last row", "line 3: expected . or O"),
        (".O.\n#OO\n..O", "line 2: expected . or O but found '#'"),
        ("#\n# Glider\n#\n.#.\n..#\n###", "line 2: '# Glider' could be cells"),
        ("the first row is 0 1 0 and so on\n0 0 1\n1 1 1", "line 1: the cell in column 1"),
        ("1,1\n0,1,0\n0,0,1\n1,1,1", "line 1: this line is neither a row like the others nor the size"),
        ("0,1,0\n1,0,0\n2,1,1", "line 3: the cell in column 1 is '2'"),
        ("OOO\n1 2\n3 4", "line 1: 'OOO' could be cells"),
        ("cell 1 0\n2 1\n0 2", "line 1: expected 2 whole numbers"),
        ("#P 0 0\n**\n#I gun 12 4 0 1 0", "line 3: #I includes the pattern 'gun'"),
        ("#Life 1.05\n#P 0 0\n**\n-*--", "line 4: expected . or O but found '-'"),
        ("[[0, 1, 0],\n [1, 1]]", "line 2: this row has 2 cells, but the first has 3"),
        ("[[0, 1, 0],\n [1, 1, 0],", "the file is cut off"),
        ("[[0 1 ... 0]\n [1 1 ... 0]]", "cells are left out at '...'"),
        ("a = [[0, 1, 1]]\nb = [[1, 1, 0]]", "line 2: this is a second list"),
        ("{\"a\": [[0, 1, 1]], \"b\": [[1, 1, 0]]}", "this has cells under a, b"),
        ("OXO\nOOX\nXXX", "could be the live cells"),
        ("OXOOO\nOOXOO\nXXXOO", "could be the live cells"),
        ("#Life 1.05\n#P 0 0\n3 3\n.*\n**", "line 3: a block has either rows"),
        ("! dblife\n.O\n2.O\nO0O", "line 4: expected a count from 2"),
        ("! dblife\n3O\n5\n3O", "line 3: expected a row of . and O"),
        ("x,y,kind\n1,0,live\n2,1,dead", "line 3: expected 2 whole numbers"),
        ("x,y,t\n1,0,0\n2,1,1", "line 2: expected 2 whole numbers"),
        ("10 10 is the size\n1 0\n2 1", "line 1: expected 2 whole numbers"),
        ("id,delta,stop_0,stop_1,stop_2,stop_3\n0,1,1,0,0,1", "line 1: the column 'id' holds no cells"),
        ("id delta a b c\n0 1 0 1 1", "line 1: the column 'id' holds no cells"),
        ("(None, None)\n(1, 2)\n(3, 4)", "line 1: expected a list of cells"),
        ("3k9h@!14.3O\nOO", "line 1: expected a row of . and O"),
        ("game,c0,c1,c2\n0,1,1,0\n1,0,1,1", "line 1: the column 'game' holds no cells"),
        ("x = 1, y = 1\n!\n#C [[ RLE a 3o! ]]\n#C [[ PASTE a 0 0 ]]", "LifeViewer's PASTE adds cells"),
        ("#C [[ ZOOM 8\n#C PASTE 3o! 9 9 ]]\nx = 3, y = 1\n3o!", "LifeViewer's PASTE adds cells"),
        ("x = 3, y = 1\n#C [[ PASTE 3o! 9 9 ]]\n3o!", "LifeViewer's PASTE adds cells"),
        ("![[ paste 3o! 9 9 ]]\nOOO", "LifeViewer's PASTE adds cells"),
        ("x = 3, y = 1\n3o! [[ PASTE 3o! 9 9 ]]", "LifeViewer's PASTE adds cells"),
        ("Some words\n...\nand more", "no live cell"),
        ("!Name: Glider\n!A comment", "there is no pattern"),
        ("x = 3, y = 3\n110$101$100!", "as RLE this has no live cell"),
        ("P1\n3 3\n010 001", "the Netpbm picture is cut off"),
        ("P1\n3 1\n012", "the Netpbm picture is cut off or damaged"),
        ("P1\n3 1\n0111", "more than its 3 by 1 pixels"),
        (
            "#MCell 4.20\n#GAME Cyclic CA\n#RULE R1/T3/C3/NM\n#L AB",
            "line 3: this is an MCell file of the family Cyclic CA",
        ),
    ];
    let found = faults.map(|(text, _)| parse(text).map_or_else(|error| error.to_string(), |read| format!("{read:?}")));
    let wrong: Vec<_> = faults.iter().zip(found).filter(|((_, cause), found)| !found.contains(cause)).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_bad_first_or_last_row_is_no_prose() {
    let pairs = ["n/a,0", "3,abc", "?,?", "NA,NA", "3,", ",3", "#N/A,2", "1.5,2", "1", "oops,3,4", "14.3O", "bo$2o"];
    let spaced = ["n/a 0", "bad 3", "3 four", "NaN NaN", "None None", "1", ".O.O"];
    let files: [(&str, &str, &[&str]); 9] = [
        ("", "7,1\n0,2\n1,2\n2,9", &pairs),
        ("x,y\n", "7,1\n0,2\n1,2\n2,9", &pairs),
        ("x,y\n", "7,1\n0,2", &["foo,bar"]),
        ("", "7 1\n0 2\n1 2\n2 9", &spaced),
        ("#Life 1.06\n", "7 1\n0 2\n1 2", &spaced),
        ("#Life 1.05\n", "7 1\n0 2\n1 2", &spaced),
        ("", "0,1,0,0\n0,0,1,0\n1,1,1,0", &["n/a,n/a,n/a,n/a", "none,none,1,0", "..O.", "2bo$3o"]),
        ("", "-X-----\n--X----\nXXX----", &["14.3O", "0,1,1"]),
        ("[M2]\n", ".*$..*$***$\n4 0 0 0 1", &["bo$2bo", "OOO"]),
    ];
    for (header, rows, bad_rows) in files {
        cells_of(format!("{header}{rows}"));
        for bad in bad_rows {
            for text in [format!("{header}{bad}\n{rows}"), format!("{header}{rows}\n{bad}")] {
                assert!(parse(&text).is_err(), "{text:?}");
            }
        }
    }
}

#[test]
fn numbers_are_states_under_a_rule_that_has_them() {
    let overrides = Overrides { rule: Some("WireWorld".parse().unwrap()), ..Overrides::default() };
    let states_in = |text: &str, overrides: &Overrides| {
        let cells = read(text.as_bytes(), overrides, &Options::new())?.universe.to_pattern()?;
        Ok::<_, Error>(cells.to_grid(&Rect::new(0, 0, 4u8, 2u8), &Options::new())?.states())
    };
    let on_grid = |text: &str, overrides| read(text.as_bytes(), overrides, &Options::new()).unwrap().universe;
    let grid =
        |states: &[u8]| Universe::from(Grid::from_states(&[2, 4], states, "WireWorld".parse().unwrap()).unwrap());
    for text in ["0,1,2,3\n3,3,0,0", "2 4\n0123\n3300", "a,b,c,d\n0,1.0,2,3\n3,3,0,0", "[[0,1,2,3],[3,3,0,0]]"] {
        assert_eq!(on_grid(text, &overrides), grid(&[0, 1, 2, 3, 3, 3, 0, 0]), "{text}");
    }
    for text in ["0,3,3,0\n3,0,0,3", "0330\n3003", ",3,3,\n3,,,3"] {
        assert_eq!(on_grid(text, &overrides), grid(&[0, 3, 3, 0, 3, 0, 0, 3]), "{text}");
    }
    assert_eq!(on_grid("0,255,0,0\n0,0,0,255", &overrides), grid(&[0, 1, 0, 0, 0, 0, 0, 1]));
    assert_eq!(cells_of("# rule: WireWorld\n0,3,3,0\n3,0,0,3"), grid(&[0, 3, 3, 0, 3, 0, 0, 3]));
    let record = r#"{"rule": "WireWorld", "cells": ["0123", "3300"]}"#;
    assert_eq!(cells_of(record), grid(&[0, 1, 2, 3, 3, 3, 0, 0]));
    for text in ["x,y,state\n0,0,2\n3,1,3\n1,1,0", "[{x: 0, y: 0, state: 2}, {x: 3, y: 1, state: 3}]"] {
        assert_eq!(states_in(text, &overrides).unwrap(), [2, 0, 0, 0, 0, 0, 0, 3], "{text}");
    }
    for text in ["0,4,0\n4,0,0", "[[0,4,0],[1,0,0]]", "x,y,state\n0,0,4", "0,3\n2,1", "1,0,head\n9,9,tail"] {
        assert!(states_in(text, &overrides).is_err(), "{text}");
    }
}

#[test]
fn two_readings_are_settled_by_naming_the_format() {
    let cases: [(&str, &[(&str, u8)]); 5] = [
        ("[(0, 0), (0, 1), (1, 1)]", &[("table", 3), ("coordinates", 3)]),
        ("3 2\n0 1\n1 0\n0 0", &[("table", 2), ("coordinates", 4)]),
        ("20 20\n1 0\n2 1\n0 2", &[("coordinates", 4)]),
        ("1 0\n2 1\n0 2\n-1 -1", &[("coordinates", 4)]),
        ("  *\n    *\n* * *", &[("cells", 5)]),
    ];
    for (text, readings) in cases {
        let names: Vec<_> =
            readings.iter().map(|reading| crate::Argument::Text("format", reading.0.to_owned())).collect();
        assert_eq!(parse(text).unwrap_err().arguments(), names, "{text}");
        for &(name, population) in readings {
            let overrides = Overrides { format: Some(name.parse().unwrap()), ..Overrides::default() };
            let found = read(text.as_bytes(), &overrides, &Options::new()).unwrap().universe;
            assert_eq!((found.population(), found.size().is_some()), (population.into(), name == "table"), "{text}");
        }
    }
    for text in ["0 1\n1 0", "[[0, 1],\n [1, 0]]"] {
        assert_eq!(cells_of(text).size(), Some(&[2, 2][..]), "{text}");
    }
}

#[test]
fn damaged_files_never_panic() {
    let mut dice = Dice::new(8);
    let refused: usize = all_gliders().map(|(text, _)| refusals_when_damaged(text.as_bytes(), &mut dice, 150)).sum();
    assert!(refused > 3000, "{refused}");
}
