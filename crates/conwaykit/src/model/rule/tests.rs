use super::*;
use crate::model::geometry::Orientation;
use crate::runtime::ErrorKind;
use crate::testing::Dice;

fn rule(text: &str) -> Rule {
    text.parse().unwrap_or_else(|error| panic!("{error}"))
}

const LIFE_MAP: &str = "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA";

#[test]
fn every_spelling_has_one_canonical_form() {
    let padded = format!("{LIFE_MAP}==");
    let with_states = format!("{LIFE_MAP}/3");
    let spellings: &[(&str, &[&str])] = &[
        ("345/2/4", &["B2/S345/C4", "B2/S345/4", "g4b2s345", "C4/B2/S345", "345/2/G4", "Star Wars"]),
        ("/2/3", &["B2/S/C3", "g3b2s", "Brian's Brain", "BriansBrain"]),
        ("23/3/3", &[&with_states]),
        ("B3/S23", &["23/3/2"]),
        ("12/2-a/5", &["B2-a/S12/C5"]),
        ("34/2/3H", &["B2/S34H/3", "g3b2s34h"]),
        ("B5-7/S4,10/C6", &["4,10/5-7/6", "3D4,10/5..7/6"]),
        ("R5,C0,M1,S34..58,B34..45,NM", &["r5b34t45s34t58", "5,34,45,34,58", "R5,C2,M1,S34-58,B34-45", "Bosco"]),
        ("R2,C3,M0,S6..9,B7..8,NC", &["R2,C3,S6-8,9,B7-8,NC"]),
        ("R3,C2,S2,6-9,B,NN", &["r3, c0, s6..9, 2, b, nn"]),
        ("B3/S23", &["b3s23", "S23/B3", "s23b3", "B3/23", "3/S23", "23/B3", "23/3", "B3_S23", " B3 / S23 ", "B33/S32"]),
        ("B3/S23", &["Life", "LifeHistory", "Conway's Life", LIFE_MAP, &padded, "B3aceijknqry/S23", "B3/S2-3"]),
        ("B2/S", &["/2", "B2", "b2s", "Seeds"]),
        ("B/S23", &["23/", "S23", "bs23"]),
        ("B3678/S34678", &["Day & Night", "DayAndNight", "day-night"]),
        ("B5/S45", &["B5/S4,5", "3D4,5/5"]),
        ("B14-19/S13-26", &["B14..19/S13..20,18-26", "13-26/14-19", "B14–19/S13, 14, 15-26"]),
        ("B10-10/S12-12", &["B10,/S12", "3D12/10"]),
        ("B13/S012V", &["012/13v", "3D0..2/1,3F"]),
        ("B2/S34H", &["b2s34h", "34/2H"]),
        ("B2-a/S12", &["B2ceikn/S12", "b2-A_s12", "12/2-a", "B2ce2ikn/S1c1e2"]),
        ("B2o/S2m34H", &["b2os2m34h", "2m34/2oH", "B2-mp/S2m3omp4H"]),
        ("B2-p/S03-o4p56H", &["B2mo/S03mp4p56H"]),
        ("B2n3/S23-q", &["LeapLife", "leap life", "LeapLifeHistory"]),
        ("R2,C2,S2-3,B3,N+", &["R2,C0,M0,S2..3,B3..3,N+", "R2,C2,S2-3,B3,N@213c84"]),
        ("R2,C2,S2-3,B3,N@891891H", &["r2,c0,s2-3,b3,n@891891h"]),
        ("R1,C2,S3-5,B4-5,NW121202121", &["NW1,NN2,NE1,WW2,ME0,EE2,SW1,SS2,SE1,HI0,RS3,RS4,RS5,RB4,RB5,RB99"]),
        ("R1,C4,S1,B2,NW0810080a850a081008,0a2f", &["R1,C4,M1,S1..1,B2..2,NW0810080A850A081008,0A2F"]),
        ("R3,C2,S24-31,B24-28,NG", &["R3,C2,M0,S24..31,B24..28,NG"]),
        ("B/S0V", &["NW0,NN200,NE0,WW200,ME0,EE200,SW0,SS200,SE0,HI0,RS0"]),
        ("B/S012345678", &["NW0,NN-1,NE0,WW-1,ME0,EE-1,SW0,SS-1,SE0,HI0,RS0"]),
        ("B3/S2-ei3", &["Conway--"]),
        ("2/2/25", &["Faders"]),
        ("W30", &["w30", "W30,N3,C2", "Wx1e,N3"]),
        ("W0", &["w00"]),
        ("W31", &["W31,C2"]),
        ("W679458,N3,C3", &["w679458,c3"]),
        ("K[1,0,-3],C2,S-3..-2,1,B", &["K[1, 0, -3], B, S1,-3--2,7"]),
        ("K[[0,0,0],[128,0,1],[0,0,0]],C3,S1,B128..129", &["K[[128,0,1]],C3,S1,B128-129"]),
        ("R1,C2,S1,B1,10-12,NL", &["R1,C0,S1,B1,10,11,12,NL"]),
        ("R1,C2,S0,B1,N@d0L", &["R1,C2,S0,B1,NW110100000L"]),
        ("3D5..7/6E", &["3d5,6,7/6e"]),
        ("3D/1,8C", &["3D/8,1c"]),
    ];
    for &(canonical, others) in spellings {
        for text in others.iter().chain([&canonical]) {
            assert_eq!(rule(text).to_string(), canonical, "{text}");
            assert_eq!(rule(text), rule(canonical), "{text}");
        }
    }
    for (notation, names) in names::COMMON.iter().chain(&names::RARE) {
        assert!(rule(notation).to_string() == *notation && rule(notation).has_name(), "{notation}");
        assert!(names.iter().all(|name| rule(name) == rule(notation)), "{notation}");
    }
}

#[test]
fn a_refusal_names_the_family_or_the_fault() {
    let families = [
        ("rule table", &["NoSuchRule", "No-such_rule2", "bb", "no such rule", "Life-", "Seeds'"][..]),
        ("hexahedral", &["3D4/3H"]),
        ("machines, which is not supported", &["JvN29", "Nobili32", "Hutton32"]),
        ("Investigator rules, which is not supported", &["LifeInvestigator", "B36/S23Investigator"]),
        ("triangular cells, which is not supported", &["B45/S34L", "B4XY/S23LV", "B1/S2LE", "23/45/4L"]),
    ];
    for (family, texts) in families {
        for text in texts {
            let error = text.parse::<Rule>().unwrap_err();
            assert!(error.kind() == ErrorKind::Unsupported && error.to_string().contains(family), "{error}");
        }
    }
    let faults = [
        ("", "such as B3/S23"),
        ("23", "such as B3/S23"),
        ("B3/B3", "such as B3/S23"),
        ("B3/S23/", "such as B3/S23"),
        ("B3/S2z3", "no neighbourhood 2z"),
        ("B0c/S", "0 takes no letters"),
        ("B2-/S", "letters after 2-"),
        ("B3/S1 2", "no neighbourhood 1 "),
        ("B2a/S1V", "no letters"),
        ("B7/SH", "only 6"),
        ("B2o7/SH", "no count 7"),
        ("B2a/SH", "2 takes the letters omp"),
        ("B1o/SH", "1 takes no letters"),
        ("B2o/S2m34", "no neighbourhood 2o"),
        ("B7-5/S", "backwards"),
        ("B1,,2/S", "expected a count"),
        ("B1-99999999999/S", "more than 531440"),
        ("/2/1", "2 to 256 states"),
        ("/2/257", "2 to 256 states"),
        ("R501,C0,M1,S1..2,B1..2,NM", "from 1 to 500"),
        ("R1,C0,M1,S1..10,B1..2,NM", "no count passes 9"),
        ("R2,C0,M1,S4..3,B1..2,NM", "backwards"),
        ("R2,C0,S1,B2,NQ", "one of MNC"),
        ("R2,C0,S1,B2,N@89189", "6 hexadecimal"),
        ("R1,C0,S1,B2,NW1111111111", "9 or 18"),
        ("R1,C3,S1,B2,NW111111111,01", "takes 3"),
        ("R51,C0,S1,B2,NG", "up to 50"),
        ("NW1,NN2,XX3", "'xx3'"),
        ("R2,C0,S1", "such as R5"),
        ("R251,C0,S1,B2,NL", "up to 250"),
        ("W256", "0 to 255"),
        ("W30,N4", "must be odd"),
        ("W30,N5x5", "more than 2097152"),
        ("W30,Q", "a shape such as"),
        ("Wx3,N3,C3", "0 to 7625597484986"),
        ("K[1,0,1],S1", "such as K"),
        ("K[[1,0,1],[1]],S1,B1", "equally long"),
        ("K[1,0,1,S1,B1", "a weight"),
        ("K[1,0,1],S2..-1,B1", "backwards"),
        ("K[1,0,1],C1,S1,B1", "2 to 256"),
        ("MAPAAAA", "not 4"),
        ("MAPAAA?AA", "base64"),
        ("3D7/1F", "only 6"),
        ("B3/S23:T9", "grid suffix"),
        ("Bé/S", "expected a count"),
    ];
    for (text, cause) in faults {
        let error = text.parse::<Rule>().unwrap_err();
        assert!(error.to_string().contains(cause), "{text}: {error}");
    }
}

#[test]
fn any_rule_parses_back_from_its_spelling() {
    let mut dice = Dice::new(2);
    for _ in 0..200 {
        let bits: Vec<bool> = (0..512).map(|_| dice.below(2) == 1).collect();
        let least =
            |block| Orientation::all().map(|symmetry| symmetry.apply_to_block(block)).into_iter().min().unwrap();
        let mask = dice.pick(&[511, 0b010_111_010, Table::HEXAGON | Table::CENTRE]);
        let neighbours = dice.pick(&[2, 8, 9, 10, 26, 80]);
        let rules = [
            Rule::from_table(Table::from_fn(|block| bits[block & mask])),
            Rule::from_table(Table::from_fn(|block| bits[least(block)])),
            rule(&format!("W{}", 2 * dice.below(128))),
            rule(&format!("3D{}/{}", dice.below(27), dice.below(27))),
            dice.totalistic_rule(neighbours),
            dice.generations_rule(),
            dice.weighted_rule(6),
        ];
        for original in rules {
            assert_eq!(rule(&original.to_string()), original);
        }
    }
}

#[test]
fn the_hexagons_letters_part_each_count_as_benzene_does() {
    let ring = [0b100_000_000, 0b010_000_000, 0b000_001_000, 0b000_000_001, 0b000_000_010, 0b000_100_000];
    let letters: [(&str, &[usize], usize); 9] = [
        ("2o", &[0, 1], 6),
        ("2m", &[0, 2], 6),
        ("2p", &[0, 3], 3),
        ("3o", &[0, 1, 2], 6),
        ("3m", &[0, 1, 3], 12),
        ("3p", &[0, 2, 4], 2),
        ("4o", &[0, 1, 2, 3], 6),
        ("4m", &[0, 1, 2, 4], 6),
        ("4p", &[0, 1, 3, 4], 3),
    ];
    for (name, places, arrangements) in letters {
        let table = *rule(&format!("B{name}/SH")).table();
        for turn in 0..6 {
            assert!(table.get(places.iter().map(|place| ring[(place + turn) % 6]).sum()), "{name}");
        }
        // The two cells outside the hexagon may be anything.
        assert_eq!((0..512).filter(|&block| table.get(block)).count(), 4 * arrangements, "{name}");
    }
}

#[test]
fn a_rule_has_only_its_own_symmetries() {
    for (text, count) in [("B3/S23", 8), ("B2-a/S12", 8), ("B2/S34H", 4), ("W22", 2), ("W30", 1)] {
        assert_eq!(rule(text).two_state().symmetries().len(), count, "{text}");
    }
    assert_eq!(rule("W22").two_state().symmetries()[1], Orientation::FlipLeftRight);
}

#[test]
fn a_rule_is_refused_on_axes_where_it_has_no_meaning() {
    let allowed: [(&str, &[usize]); 12] = [
        ("B10/S10", &[1, 2]),
        ("B4/S91011/C5", &[]),
        ("B3/S32", &[1, 2, 3]),
        ("B10,/S10", &[3, 4]),
        ("B12/S01", &[1, 2, 3, 4]),
        ("B3/S23", &[1, 2, 3, 4]),
        ("B3/S2", &[2, 3, 4]),
        ("B9/S", &[3, 4]),
        ("B27-80/S", &[4]),
        ("B5/SV", &[3, 4]),
        ("B2-a/S12", &[2]),
        ("3D12/1E", &[3]),
    ];
    for (text, axes) in allowed {
        assert_eq!((1..=4).filter(|&axes| rule(text).check_axes(axes).is_ok()).collect::<Vec<_>>(), axes, "{text}");
    }
}

#[test]
fn tables_must_be_equally_long_and_not_empty() {
    assert_eq!(Rule::from_tables(&[false, false, true, true], &[false, false, false, true]).unwrap(), Rule::life());
    assert!(Rule::from_tables(&[true], &[true, false]).is_err());
    assert!(Rule::from_tables(&[], &[]).is_err());
}

#[test]
fn a_history_rule_keeps_the_neighbours_of_its_spelling() {
    let hexagon = map::spell(rule("B2/S34H").table(), Table::HEXAGON);
    let square = map::spell(rule("B13/S012V").table(), Table::SQUARE);
    let cases = [("MAPLw8PDw", 4), ("B13/S012V", 4), (&square, 8), (&hexagon, 6), ("B/SH", 6), ("HighLife", 8)];
    for (base, count) in cases {
        let hidden = rule(&format!("{base}History"));
        let shown = hidden.with_marks();
        assert_eq!((&hidden, &shown.hiding_marks()), (&rule(base), &rule(base)));
        assert_eq!(Rule::find(&shown.to_string(), &[], true).unwrap(), shown);
        assert_eq!(shown.weights().places.iter().sum::<i32>(), count, "{base}");
    }
}

/// Tests mostly have two-state rules, and need not say so.
impl Rule {
    pub(crate) fn two_state(&self) -> &Binary {
        self.as_binary().unwrap()
    }

    pub(crate) fn table(&self) -> &Table {
        self.two_state().table()
    }

    pub(crate) fn from_table(table: Table) -> Self {
        Binary::from_table(table).into()
    }
}
