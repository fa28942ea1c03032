use std::fs;

use super::section::lines_of;
use super::{Matcher, transitions};
use crate::model::rule::{Family, Lookup, Rule};
use crate::runtime::error::ErrorKind;
use crate::testing::Dice;

fn tree_of(rule: &Rule) -> &Lookup {
    let Family::Table(table) = rule.family() else { panic!("{rule} is no table") };
    &table.lookup
}

const VARIABLES: [(&str, &[u8]); 5] =
    [("a", &[0, 1]), ("b", &[1, 2]), ("c", &[0, 1, 2]), ("d", &[0, 1, 2]), ("e", &[0, 2])];

/// The result of a line for these cells as they stand, if it matches them.
fn result_of(line: &[String], cells: &[u8]) -> Option<u8> {
    let value =
        |word: &String| word.parse().unwrap_or_else(|_| cells[line.iter().position(|own| own == word).unwrap()]);
    let allows =
        |word: &String, cell: &u8| VARIABLES.iter().all(|(name, states)| name != word || states.contains(cell));
    line.iter()
        .zip(cells)
        .all(|(word, cell)| value(word) == *cell && allows(word, cell))
        .then(|| value(&line[cells.len()]))
}

/// Each way to read the neighbours, as the places in which they are found.
fn arrangements(count: usize, symmetries: &str) -> Vec<Vec<usize>> {
    if symmetries == "permute" {
        let digits = |code: usize| (0..count).map(|place| code / count.pow(place as u32) % count).collect::<Vec<_>>();
        return (0..count.pow(count as u32))
            .map(digits)
            .filter(|all| (0..count).all(|one| all.contains(&one)))
            .collect();
    }
    let turns = symmetries.chars().find_map(|c| c.to_digit(10)).unwrap_or(1) as usize;
    let turned =
        (0..turns).map(|turn| (0..count).map(|place| (place + turn * count / turns) % count).collect::<Vec<_>>());
    let mirrored = |places: Vec<usize>| places.into_iter().map(|place| (count - place) % count).collect();
    match symmetries {
        "reflect" => vec![vec![0, 1], vec![1, 0]],
        _ if symmetries.contains("reflect") => turned.clone().chain(turned.map(mirrored)).collect(),
        _ => turned.collect(),
    }
}

#[test]
fn the_first_line_that_matches_in_any_arrangement_wins() {
    let kinds: [(&str, &[usize], &[&str]); 4] = [
        ("vonNeumann", &[1, 5, 7, 3], &["none", "rotate4", "rotate4reflect", "reflect_horizontal", "permute"]),
        ("Moore", &[1, 2, 5, 8, 7, 6, 3, 0], &["none", "rotate4", "rotate8", "rotate4reflect", "rotate8reflect"]),
        ("hexagonal", &[1, 5, 8, 7, 3, 0], &["rotate2", "rotate3", "rotate6", "rotate6reflect", "permute"]),
        ("oneDimensional", &[3, 5], &["none", "reflect", "permute"]),
    ];
    let (mut dice, mut changed) = (Dice::new(1), 0);
    for (neighbourhood, ring, symmetries) in
        kinds.iter().flat_map(|kind| kind.2.iter().map(|one| (kind.0, kind.1, one)))
    {
        let mut lines = Vec::new();
        for _ in 0..12 {
            let mut line: Vec<_> =
                (0..=ring.len()).map(|_| dice.pick(&["0", "1", "2", "a", "b", "c", "d", "e"]).to_owned()).collect();
            // A result that depends on the arrangement would have no one meaning.
            let free = if *symmetries == "none" { line.len() } else { 1 };
            line.push(if dice.below(2) == 0 { line[dice.below(free)].clone() } else { dice.below(3).to_string() });
            lines.push(line);
        }
        let mut text = format!("@RULE T\n@TABLE\nn_states:3\nneighborhood:{neighbourhood}\nsymmetries:{symmetries}\n");
        text.extend(
            VARIABLES.map(|(name, states)| format!("var {name}={states:?}\n").replace('[', "{").replace(']', "}")),
        );
        text.extend(lines.iter().map(|line| line.join(",") + " # a remark\n"));
        let (rule, arrangements): (Rule, _) = (text.parse().unwrap(), arrangements(ring.len(), symmetries));
        assert_eq!(rule.definition().parse::<Rule>().unwrap(), rule);
        let matcher = Matcher::new(&transitions::read(&mut &lines_of(&text)[1..]).unwrap()).unwrap();
        for _ in 0..150 {
            let block = [0; 9].map(|_| dice.below(3) as u8);
            let cells = |places: &Vec<usize>| -> Vec<u8> {
                [block[4]].into_iter().chain(places.iter().map(|&place| block[ring[place]])).collect()
            };
            let result = |line: &Vec<String>| arrangements.iter().find_map(|places| result_of(line, &cells(places)));
            let expected = lines.iter().find_map(result).unwrap_or(block[4]);
            assert_eq!(tree_of(&rule).next(&block), expected, "{block:?} under {text}");
            assert_eq!(matcher.next(&block), expected, "{block:?} under {text}");
            changed += usize::from(expected != block[4]);
        }
    }
    assert!(changed > 300, "{changed}");
}

#[test]
fn wireworld_is_its_definition_and_a_function_makes_the_same_tree() {
    let next =
        |block: &[[u8; 3]; 3]| match (block[1][1], block.as_flattened().iter().filter(|&&cell| cell == 1).count()) {
            (0, _) => 0,
            (1, _) => 2,
            (3, 1 | 2) => 1,
            _ => 3,
        };
    let rules = ["wire world".parse().unwrap(), Rule::from_function("Wires", 4, 8, next).unwrap()];
    let mut dice = Dice::new(2);
    for _ in 0..2000 {
        let block = [[0; 3]; 3].map(|row| row.map(|_| dice.below(4) as u8));
        for rule in &rules {
            assert_eq!(tree_of(rule).next(&bytemuck::cast(block)), next(&block), "{block:?}");
        }
    }
    for (name, states, neighbours, cause) in
        [("X", 3, 4, "gives 3"), ("X", 6, 8, "rule table"), ("X", 3, 6, "4 or 8"), ("LifeHistory", 4, 4, "cannot name")]
    {
        let error = Rule::from_function(name, states, neighbours, |_| 3).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_function_with_chance_or_memory_is_refused() {
    let (mut dice, mut calls) = (Dice::new(4), 0u32);
    let noisy = Rule::from_function("X", 2, 8, |block| block[1][1] ^ u8::from(dice.below(500) == 0));
    let counting = Rule::from_function("X", 2, 4, |_| {
        calls += 1;
        (calls % 2) as u8
    });
    for error in [noisy, counting].map(Result::unwrap_err) {
        assert!(error.to_string().contains("gives both"), "{error}");
    }
}

#[test]
fn a_bad_table_is_refused_at_its_line() {
    let table = "@RULE T\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\nvar a={0,1}\n";
    let tree = "@RULE T\r\n@TREE\r\nnum_states=2\r\nnum_neighbors=4\r\nnum_nodes=2\r\n1 0 1\r\n";
    let faults = [
        (format!("{table}0,1,1,1,1"), 7, "expected 6 states"),
        (format!("{table}0,1,1,1,3,1"), 7, "below 3"),
        (format!("{table}0,1,1,1,b,1"), 7, "'b'"),
        (format!("{table}0,1,1,1,1,a"), 7, "no input"),
        (format!("{table}n_states:4"), 7, "must come before"),
        (format!("{table}What is this?\n0,1,1,1,1,1"), 7, "expected 6 states"),
        (format!("{table}a, b, a, a, a, 1"), 7, "'b'"),
        (format!("{table}0 1 1 1 b 1"), 7, "'b'"),
        (format!("{table}a,a"), 7, "expected 6 states"),
        (table.replace("none", "rotate8"), 5, "rotate4reflect"),
        (table.replace(":3", ":257"), 3, "2 to 256"),
        (table.replace("symmetries:none\n", ""), 5, "must come first"),
        (table.replace("@TABLE", "@TABEL"), 1, "no @TABLE"),
        (table.replace("RULE T", "RULE ../T"), 1, "a name"),
        (format!("{tree}2 0 1"), 7, "node 1"),
        (format!("{tree}1 0 2"), 7, "no state 2"),
        (format!("{tree}2 0 0"), 7, "root"),
        (tree.to_owned(), 6, "num_nodes is 2"),
    ];
    for (text, line, cause) in faults {
        let error = text.parse::<Rule>().unwrap_err();
        assert!(error.line() == Some(line) && error.reason().contains(cause), "{error}");
    }
}

#[test]
fn a_table_that_would_expand_too_far_is_refused() {
    let all = (0..200).map(|state| state.to_string()).collect::<Vec<_>>().join(",");
    let start = "@RULE T\n@TABLE\nn_states:200\nneighborhood:Moore\nsymmetries:permute";
    let text = format!("{start}\nvar a={{{all}}}\nvar b={{a}}\nvar c={{a}}\n0,a,a,b,b,c,c,0,0,1");
    let error = text.parse::<Rule>().unwrap_err();
    assert_eq!((error.kind(), error.line()), (ErrorKind::TooLarge, Some(9)), "{error}");
}

const FLIP: &str = "n_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\nvar a={1,2}\n0,a,0,0,0,1\n1,0,0,0,0,2\n";

fn flip(name: &str) -> String {
    format!("@RULE {name}\n@TABLE\n{FLIP}")
}

#[test]
fn a_table_is_read_as_leniently_as_golly_reads_it() {
    let changes = [
        ("n_states:3", "N_States: 3 in all"),
        ("vonNeumann\nsymmetries:rotate4", "VONNEUMANN\nSymmetries:Rotate4"),
        ("var a={1,2}", "VAR a = {1,2]"),
        ("0,0,0,1", "0,0,0,1; birth: the only one"),
        ("1,0,0,0,0,2", "100002 with no commas, for short"),
        ("@TABLE", "@table"),
        ("rotate4\nvar a={1,2}\n0,a,0,0,0,1", "none\nvar a={1,2}\n0,a,0,0,0,1\nsymmetries:rotate4\nn_states:3"),
        ("0,0,0,2\n", "0,0,0,2\n[/code]\n\nIt has 2 ships, a gun, and more: enjoy!\n2 of them are new\nCheers,\nBob\n"),
    ];
    let plain: Rule = flip("Flip").parse().unwrap();
    for (from, to) in changes {
        let rule: Rule = flip("Flip").replace(from, to).parse().unwrap();
        assert!(flip("Flip").contains(from) && rule == plain, "{to}");
        assert!(!rule.definition().contains("enjoy") && rule.definition().parse::<Rule>().unwrap() == plain, "{to}");
    }
    for name in ["Ebb&Rise", "Bob's", "Flip(2)", "[R]Flip"] {
        assert_eq!(flip(name).parse::<Rule>().unwrap().to_string(), name);
    }
}

#[test]
fn a_table_is_found_in_any_kind_of_file_and_takes_the_colours_of_one_before_it() {
    let [first, second] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let wrapped = |block: &[[u8; 3]; 3]| (block[0][1] + 1) % 3;
    let tree = Rule::from_function("Up", 3, 4, wrapped).unwrap();
    let life = Rule::from_function("Life", 3, 8, |_| 0).unwrap().definition();
    let files = [
        (&first, "Old.rule", "@RULE Old\n@COLORS\n2 1 2 3\n".to_owned()),
        (&first, "WireWorld.rule", "@RULE WireWorld\n@COLORS\n2 4 5 6\n".to_owned()),
        (&second, "Old.table", FLIP.to_owned()),
        (&second, "Up.tree", tree.definition().split_once("@TREE\n").unwrap().1.to_owned()),
        (&second, "FLIP.RULE", flip("Flip")),
        (&second, "Maze.rule", flip("Maze")),
        (&second, "Life.rule", life),
        (&second, "Gnarl.table", GNARL.to_owned()),
    ];
    files.iter().for_each(|(folder, name, text)| fs::write(folder.path().join(name), text).unwrap());
    let find = |name: &str| Rule::find(name, &[first.path().into(), second.path().into()], false).unwrap();
    for name in ["Old", "Flip", "Maze"] {
        assert_eq!(find(name), flip(name).parse().unwrap());
    }
    assert_eq!([find("Up"), Rule::load(second.path().join("Up.tree")).unwrap()], [tree.clone(), tree]);
    assert_eq!([find("Life").states(), find("LifeHistory").with_marks().states()], [3, 7]);
    assert_eq!(find("Gnarl"), "B1/S1".parse().unwrap());
    let wires = Rule::load(first.path().join("WireWorld.rule")).unwrap();
    for (rule, colour) in [(find("Old"), [1, 2, 3]), (find("WireWorld"), [4, 5, 6]), (wires, [4, 5, 6])] {
        assert!(!rule.is_known_anywhere(), "{rule}");
        let again: Rule = rule.definition().parse().unwrap();
        for rule in [rule, again] {
            assert!(matches!(rule.family(), Family::Table(table) if table.colours[2] == Some(colour)), "{rule}");
        }
    }
}

/// The built-in rule of that name, as a table.
const GNARL: &str = "n_states:2\nneighborhood:Moore\nsymmetries:permute\nvar a={0,1}\nvar b={a}\nvar c={a}\nvar d={a}
var e={a}\nvar f={a}\nvar g={a}\nvar h={a}\nvar i={a}\na,1,0,0,0,0,0,0,0,1\na,b,c,d,e,f,g,h,i,0\n";

#[test]
fn a_table_with_a_vast_tree_is_matched_instead() {
    let mut dice = Dice::new(3);
    let all = (0..40).map(|state| state.to_string()).collect::<Vec<_>>().join(",");
    let mut text = "@RULE Loose\n@TABLE\nn_states:40\nneighborhood:Moore\nsymmetries:rotate4reflect\n".to_owned();
    text.extend((0..9).map(|place| format!("var a{place}={{{all}}}\n")));
    for output in 0..60 {
        let mut words: Vec<String> = (0..9).map(|place| format!("a{place}")).collect();
        for place in [dice.below(4), 4 + dice.below(5)] {
            words[place] = dice.below(40).to_string();
        }
        text += &format!("{},{}\n", words.join(","), output % 40);
    }
    assert!(matches!(tree_of(&text.parse().unwrap()), Lookup::Matcher(_)));
}
