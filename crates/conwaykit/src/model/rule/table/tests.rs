use crate::model::rule::{Family, Rule, Tree};
use crate::runtime::error::ErrorKind;
use crate::testing::Dice;

fn tree_of(rule: &Rule) -> &Tree {
    let Family::Table(table) = rule.family() else { panic!("{rule} is no table") };
    &table.tree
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
        for _ in 0..150 {
            let block = [0; 9].map(|_| dice.below(3) as u8);
            let cells = |places: &Vec<usize>| -> Vec<u8> {
                [block[4]].into_iter().chain(places.iter().map(|&place| block[ring[place]])).collect()
            };
            let result = |line: &Vec<String>| arrangements.iter().find_map(|places| result_of(line, &cells(places)));
            let expected = lines.iter().find_map(result).unwrap_or(block[4]);
            assert_eq!(tree_of(&rule).next(&block), expected, "{block:?} under {text}");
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
        [("X", 3, 4, "gives 3"), ("X", 6, 8, "rule table"), ("X", 3, 6, "4 or 8"), ("Life", 4, 4, "cannot name")]
    {
        let error = Rule::from_function(name, states, neighbours, |_| 3).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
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
