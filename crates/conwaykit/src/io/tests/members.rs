//! Files that hold several patterns, or a pattern and its table.

use super::containers::zipped;
use super::{cells_of, glider, parse};
use crate::format::{self, Document, Overrides};
use crate::{Argument, NoteKind, Options, Result};

const GLIDER: &[u8] = b"bo$2bo$3o!";
const THREE: &str = "#N One\nx = 1, y = 1\no!\nAnd then:\n#N Two\n#C a pair\nx = 2, y = 1, rule = B2/S\n2o!\n\n2o$\no!";
const MAZE: &str = "@RULE Maze\nAn example:\nx = 1, y = 1\no!\n@TABLE\nn_states:3\nneighborhood:vonNeumann\n\
                    symmetries:none\n2,0,0,0,0,1\n";

fn member(content: &[u8], member: &str) -> Result<Document> {
    format::read(content, &Overrides { member: Some(member.into()), ..Overrides::default() }, &Options::new())
}

fn population(content: &[u8], name: &str) -> u8 {
    member(content, name).unwrap().universe.population().try_into().unwrap()
}

#[test]
fn the_first_rle_opens_and_the_others_can_be_named() {
    let first = parse(THREE).unwrap();
    assert_eq!((first.name.as_deref(), first.notes[0].kind), (Some("One"), NoteKind::Members));
    assert!(first.notes[0].message.contains("3 patterns"));
    assert_eq!(["1", "one", "2", "Two", "3"].map(|name| population(THREE.as_bytes(), name)), [1, 1, 2, 2, 3]);
    let second = member(THREE.as_bytes(), "2").unwrap();
    assert_eq!((second.universe.rule().to_string(), second.comments), ("B2/S".into(), vec!["a pair".to_owned()]));
    for wrong in ["0", "4", "Five"] {
        let error = member(THREE.as_bytes(), wrong).unwrap_err();
        assert!(error.reason().ends_with("1. One, 2. Two, 3. (no name)"), "{error}");
    }
    assert!(member(b"OO\nOO", "2").is_err() && member(b"OO\nOO", "1").is_ok());
}

#[test]
fn a_zip_s_patterns_go_by_name_or_number() {
    let zip = zipped(&[("set/g.rle", GLIDER), ("read me.txt", b"OO\nOO"), ("set/three.rle", THREE.as_bytes())]);
    assert_eq!(parse(&zip).unwrap_err().arguments(), [Argument::Named("member")]);
    let names = ["1", "g", "g.rle", "set/g.rle", "2", "three#Two", "2#3", "read me.txt"];
    assert_eq!(names.map(|name| population(&zip, name)), [5, 5, 5, 5, 1, 2, 3, 4]);
    assert!(member(&zip, "3").is_err());

    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a#b.zip"), zip).unwrap();
    let loaded = format::load(folder.path().join("a#b.zip#g.rle"), &Overrides::default(), &Options::new());
    assert_eq!(loaded.unwrap().universe, glider());
}

#[test]
fn all_the_patterns_of_a_file_are_visited_in_order() {
    let all = |content: &[u8]| {
        let mut all = Vec::new();
        let mut keep = |document| {
            all.push(document);
            Ok(())
        };
        format::read_each(content, &Overrides::default(), &Options::new(), &mut keep).map(|()| all)
    };
    assert_eq!(all(THREE.as_bytes()).unwrap(), ["1", "2", "3"].map(|name| member(THREE.as_bytes(), name).unwrap()));
    let stack = b"[[[1, 0, 0], [0, 0, 0]], [[1, 1, 1], [1, 1, 1]]]";
    let zip = zipped(&[("g.rle", GLIDER), ("stack.json", stack), ("two.apgcode", b"xs4_33\nxp2_7\n")]);
    let populations: Vec<_> = all(&zip).unwrap().iter().map(|one| one.universe.population().to_string()).collect();
    assert_eq!(populations, ["5", "1", "6", "4", "3"]);
    for (list, count) in
        [("3o!\n2o$2o!\n\n5o!\n", 3), ("# Two.\nsoup:k_test1\nxs4_33\nsoup:7/153\n", 3), ("o$o$o!\nboo\n", 1)]
    {
        assert_eq!(all(list.as_bytes()).unwrap().len(), count, "{list}");
    }
    assert!(all(b"x = 1, y = 1\no!\nx = 1, y = 1, rule = B9\no!").unwrap_err().reason().starts_with("in pattern 2"));
}

#[test]
fn a_preview_or_an_article_is_a_pattern_only_if_there_is_no_other() {
    let png = super::written(&glider().into(), format::Format::Png).0;
    let article: &[u8] = b"This ship is much like the one below.\n.O.\n..O\nOOO\n";
    assert_eq!(cells_of(zipped(&[("preview.png", &png), ("about.txt", article), ("g.rle", GLIDER)])), glider());
    assert_eq!(cells_of(zipped(&[("preview.png", &png), ("about.txt", article)])), glider());
    assert_eq!(cells_of(zipped(&[("preview.png", &png), ("about.txt", b"Words")])).population(), 5u8.into());
}

#[test]
fn a_member_s_name_need_not_be_utf_8() {
    let mut zip = zipped(&[("g~.rle", GLIDER)]);
    let places: Vec<_> = memchr::memmem::find_iter(&zip, b"~.rle").collect();
    places.into_iter().for_each(|at| zip[at] = 0x94);
    assert_eq!(cells_of(zip), glider());
}

#[test]
fn a_table_that_comes_with_the_cells_wins_over_a_built_in_name() {
    let cells = "x = 1, y = 1, rule = Maze\nB!\n";
    let zip = zipped(&[("a.rle", cells.as_bytes()), ("rules/Maze.rule", MAZE.as_bytes())]);
    for content in [format!("{cells}{MAZE}").into_bytes(), zip] {
        let document = parse(content).unwrap();
        assert_eq!((document.universe.rule(), document.notes), (&MAZE.parse().unwrap(), Vec::new()));
    }
    assert_eq!(cells_of("x = 1, y = 1, rule = Maze\no!\n@RULE Other").rule().to_string(), "B3/S12345");
}

#[test]
fn a_comment_gives_plaintext_its_rule() {
    for comment in ["!Rule: B36/S23", "! rule = HighLife", "!Rule: 23/36 (HighLife)\n!Rule: B2/S"] {
        assert_eq!(cells_of(format!("{comment}\nOOO")).rule().to_string(), "B36/S23", "{comment}");
    }
    assert_eq!(cells_of("!Rule: B3/S23:T3,4\n.O.\n..O\nOOO").size(), Some(&[4, 3][..]));
    assert_eq!(cells_of("!Rule: none that I know of\n.O.\n..O\nOOO"), glider());
    assert!(parse("!Rule: Unheard\nOOO").is_err());
}

#[test]
fn a_finite_topology_takes_the_size_of_the_text() {
    let overrides = Overrides { topology: Some(crate::Topology::Box), ..Overrides::default() };
    for text in ["....\n.OO.\n....", "....\n....\n....", "x = 4, y = 3\n$b2o!"] {
        let cells = format::read(text.as_bytes(), &overrides, &Options::new()).unwrap().universe;
        assert_eq!(cells.size(), Some(&[3, 4][..]), "{text}");
    }
    assert_eq!(format::load("glider", &overrides, &Options::new()).unwrap_err().arguments(), [Argument::Named("size")]);
}
