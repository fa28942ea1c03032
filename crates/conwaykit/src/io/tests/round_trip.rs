//! What we write reopens as the same thing, or the user is told what the format cannot hold.

use num_bigint::BigUint;
use strum::VariantArray;

use super::{gzipped, parse};
use crate::format::{self, Document, Format, Overrides};
use crate::testing::Dice;
use crate::{Edges, ErrorKind, NoteKind, Options, Rule, Topology, Universe};

const FAMILIES: usize = 10;

fn rule_of(family: usize, dice: &mut Dice) -> Rule {
    match family {
        0 => Rule::life(),
        1 => dice.totalistic_rule(8),
        2 => dice.isotropic_rule(),
        3 => dice.any_rule(),
        4 => dice.generations_rule(),
        5 => dice.weighted_rule(2),
        6 => dice.history_rule(),
        7 => dice.history_rule().hiding_marks(),
        8 => dice.pick(&["WireWorld", "Langtons-Ant"]).parse().unwrap(),
        _ => {
            let name = dice.pick(&["Random", "Maze", "Life", "LifeHistory", "WireWorld", "b3s23"]);
            dice.table_rule().definition().replace("Random", name).parse().unwrap()
        }
    }
}

fn topologies(dice: &mut Dice, [rows, columns]: [usize; 2]) -> [Topology; 9] {
    let (edges, shifted) = (dice.pick(&[Edges::TopBottom, Edges::LeftRight]), dice.below(2) == 0);
    let across = if edges == Edges::TopBottom { rows } else { columns };
    [
        Topology::Torus,
        Topology::Box,
        Topology::Plane,
        Topology::ShiftedTorus { edges, shift: -3 },
        Topology::Klein { edges, shifted },
        Topology::Cross,
        Topology::Sphere,
        Topology::Tube { edges, across },
        Topology::Strip { edges, across },
    ]
}

/// Random cells, with marks but no wall if the rule hides them.
fn soup(dice: &mut Dice, size: &[usize], rule: &Rule) -> Universe {
    if dice.below(12) == 0 {
        return crate::Grid::new(size).unwrap().with_rule(rule.clone()).unwrap().into();
    }
    let mut states = dice.state_soup(size, &rule.with_marks()).states();
    states.iter_mut().filter(|state| rule.hides_marks() && **state == 6).for_each(|state| *state = 2);
    let cells = Universe::from(crate::Grid::from_states(size, &states, rule.with_marks()).unwrap());
    if rule.hides_marks() { cells.hiding_marks(&Options::new()).unwrap() } else { cells }
}

/// The states within the bounding box, and its width.
fn shape_of(cells: &Universe) -> (Vec<u8>, BigUint) {
    let (pattern, bounds) = (cells.to_pattern().unwrap(), cells.bounding_box());
    let states = |bounds| pattern.to_grid(bounds, &Options::new()).unwrap().states();
    bounds.as_ref().map(|bounds| (states(bounds), bounds.width.clone())).unwrap_or_default()
}

/// Whether the format took the document.
fn check(document: &Document, format: Format, is_packed: bool) -> bool {
    let (options, mut content, cells) = (Options::new(), Vec::new(), &document.universe);
    let notes = match format::write(document, format, &mut content, &options) {
        Ok(notes) => notes,
        Err(error) => {
            assert!(matches!(error.kind(), ErrorKind::Invalid | ErrorKind::Unsupported), "{error}");
            assert!(!format.holds_states() || cells.size().is_some_and(|size| size.len() != 2), "{error}");
            return false;
        }
    };
    let case = format!("{format} with {notes:?} of {cells:?}:\n{}", String::from_utf8_lossy(&content));
    let overrides = Overrides { all_states: !cells.hides_marks(), ..Overrides::default() };
    let content = if is_packed { gzipped(&content) } else { content };
    let back = format::read(&content[..], &overrides, &options).unwrap_or_else(|error| panic!("{error}: {case}"));
    let (again, dropped) = (&back.universe, notes.iter().find(|note| note.kind == NoteKind::Dropped));
    let is_told = |what: &str| dropped.is_some_and(|note| note.message.contains(what));
    let marked = |cells: &Universe| cells.with_marks(&options).unwrap();
    let words = |document: &Document| (document.name.clone(), document.author.clone(), document.comments.clone());

    assert!(dropped.is_none() || !format.holds_states(), "{case}");
    assert!(dropped.is_some() || marked(again) == marked(cells), "{case}");
    assert!(is_told("the rule") || again.rule() == cells.rule(), "{case}");
    assert!(is_told("the marks") || again.rule().hides_marks() == cells.hides_marks(), "{case}");
    assert!(is_told("the generation") || again.generation() == cells.generation(), "{case}");
    assert!(is_told("comments") || words(&back) == words(document), "{case}");
    assert!(is_told("the topology") || (again.topology(), again.size()) == (cells.topology(), cells.size()), "{case}");
    assert!(
        is_told("the topology") || is_told("the position") || again.bounding_box() == cells.bounding_box(),
        "{case}"
    );
    assert_eq!(again.population(), cells.population(), "{case}");
    if cells.bounding_box().is_some() {
        assert_eq!(shape_of(again), shape_of(cells), "{case}");
    }
    true
}

fn check_every_format(cells: Universe, dice: &mut Dice) -> usize {
    let mut document = Document::from(cells.with_generation(BigUint::from(dice.below(3)) << dice.pick(&[0u8, 70])));
    if dice.below(2) == 0 {
        (document.name, document.author) = (Some("x = 3, y = 4!".into()), Some("Jörg".into()));
        document.comments = ["XRLE Pos=1,1", "", "  3o$!", "Rule: B2/S", "@RULE Life"].map(String::from).into();
    }
    // A soup has no apgcode, and a picture is no pattern file.
    let formats = Format::VARIANTS
        .iter()
        .filter(|&&format| !format.is_picture() && ![Format::Apgcode, Format::Html].contains(&format));
    let formats = formats.filter(|format| format.check_is_written().is_ok());
    formats.filter(|&&format| check(&document, format, dice.below(8) == 0)).count()
}

#[test]
fn every_rule_on_every_topology_reopens_from_every_format_or_its_loss_is_told() {
    let (mut dice, mut written) = (Dice::new(1), 0);
    for family in (0..FAMILIES).cycle().take(4 * FAMILIES) {
        let size = [dice.pick(&[1, 2, 7, 66]), dice.pick(&[1, 2, 8, 65])];
        for topology in topologies(&mut dice, size) {
            let (rule, size) =
                (rule_of(family, &mut dice), if topology == Topology::Sphere { [size[0]; 2] } else { size });
            let cells = match soup(&mut dice, &size, &rule).placed(topology, None).unwrap() {
                Universe::Pattern(cells) if topology == Topology::Plane => cells.shift(dice.word() as i32, -77).into(),
                cells => cells,
            };
            written += check_every_format(cells, &mut dice);
        }
    }
    assert!(written > 2500, "{written}");
}

#[test]
fn so_do_grids_of_other_dimensions() {
    let mut dice = Dice::new(2);
    for size in [&[1][..], &[2], &[70], &[3, 4, 5], &[5, 5, 5], &[2, 1, 3, 2]] {
        for rule in ["B3/S23", "B2/S1", "B2/S1/C5", "B1/S12V"] {
            for topology in [Topology::Torus, Topology::Box] {
                let cells = soup(&mut dice, size, &rule.parse().unwrap()).placed(topology, None).unwrap();
                assert!(check_every_format(cells, &mut dice) > 0);
            }
        }
    }
}

#[test]
fn a_file_that_is_cut_anywhere_in_its_table_is_refused() {
    let mut dice = Dice::new(3);
    let rule = dice.table_rule().definition().replace("Random", "Maze").parse().unwrap();
    let document = Document::from(soup(&mut dice, &[5, 5], &rule));
    for format in [Format::Rle, Format::Macrocell, Format::Npy] {
        let content = super::written(&document, format).0;
        let start = memchr::memmem::find(&content, b"@RULE").unwrap();
        for length in start - 2..content.len() - 1 {
            let error = parse(&content[..length]).unwrap_err();
            assert_eq!(error.arguments(), [crate::Argument::Switch("salvage")], "{format} cut at {length}: {error}");
        }
    }
}
