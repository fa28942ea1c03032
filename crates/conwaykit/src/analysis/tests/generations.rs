use super::pattern;
use crate::analysis::ending::settle;
use crate::analysis::objects::split::Splitter;
use crate::analysis::objects::{cells, orbit};
use crate::io::Overrides;
use crate::model::fate::Kind;
use crate::model::{Grid, Pattern, Rule, Topology, Universe};
use crate::runtime::{Options, Result};
use crate::testing::Dice;
use crate::{Matching, format};

const PHOTON: &str = "x = 2, y = 2, rule = /2/3\n2A$2B!";

fn under(rule: &str, code: &str) -> Result<Pattern> {
    let overrides = Overrides { rule: Some(rule.parse()?), ..Overrides::default() };
    format::load(code, &overrides, &Options::new())?.universe.to_pattern()
}

#[test]
fn each_binary_digit_of_a_state_s_number_is_a_layer() {
    let ships = [
        (PHOTON, "xq1_03_3"),
        ("x = 2, y = 3, rule = 345/2/4\n2A$2B$2C!", "xq1_11_66_22"),
        ("x = 2, y = 4, rule = /2/5\n2A$2B$2C$2D!", "xq1_11_ee_44_22"),
    ];
    for (text, code) in ships {
        let ship = pattern(text);
        assert_eq!(ship.fate(10, &Options::new()).unwrap().unwrap().apgcode.unwrap(), code);
        let identity = Universe::from(ship.rotate(1)).identify(None, &Options::new()).unwrap();
        assert_eq!((identity.apgcode.as_deref(), identity.split), (Some(code), true));
        // Every cell changes, and so do the two ahead.
        assert_eq!(identity.statistics.unwrap().heat, 2.0 * f64::from(ship.rule().states()));
    }
    assert_eq!(under("/2/3", "xq1_11_22").unwrap(), pattern(PHOTON));
    assert!(under("Life", "xq1_11_22").unwrap_err().reason().contains("needs the Generations rule"));
    assert!(under("/2/3", "xq1_11_66_22").unwrap_err().reason().contains("a state that the rule /2/3 lacks"));
}

#[test]
fn ash_is_what_an_engine_gives_from_its_lifespan_on_and_its_codes_read_back() {
    let (mut dice, options) = (Dice::new(1), &Options::new());
    for text in ["23/3/3", "/2/3", "345/2/4", "3457/357/5", "12/34/3", "23/3/3H", "2-i34q/3/9"] {
        let (rule, mut checked): (Rule, _) = (text.parse().unwrap(), 0);
        let mut splitter = Splitter::for_rule(&rule, "a test").unwrap();
        for _ in 0..12 {
            let states: Vec<u8> = (0..16).map(|_| dice.pick(&[0, 0, 1, 1, 1, 2, rule.states() as u8 - 1])).collect();
            let start = Pattern::from_grid(&Grid::from_states(&[4, 4], &states, rule.clone()).unwrap()).unwrap();
            let Some(ash) = settle(&start, 48, &mut splitter, options).unwrap() else { continue };
            let agrees = |time: u64| {
                cells::of_pattern(&start.evolve(time).unwrap(), options).unwrap()
                    == orbit::cells_at(&ash.objects, time as i64)
            };
            assert!([0, 1, 37].iter().all(|later| agrees(ash.lifespan + later)), "{start:?}");
            assert!(!ash.lifespan.checked_sub(1).is_some_and(agrees), "{start:?}");
            for code in ash.counts.keys() {
                let fate = under(text, code).unwrap().fate(100, options).unwrap().unwrap();
                assert_eq!((fate.transient, fate.apgcode.as_ref()), (0, Some(code)));
                checked += 1;
            }
        }
        assert!(checked > 0, "{rule}");
    }
}

#[test]
fn objects_and_matches_heed_the_states() {
    let (photon, options) = (pattern(PHOTON), &Options::new());
    let turned = photon.rotate(2).shift(10, 1);
    let both = Universe::from(photon.union(&turned).unwrap());
    let found = both.objects(options).unwrap();
    assert_eq!((found.counts.len(), found.objects[1].pattern().unwrap()), (1, turned));
    let count = |part: &Pattern, orientations| {
        both.matches(part, &Matching { orientations, phases: orientations, halo: 1 }, options).unwrap().len()
    };
    assert_eq!((count(&photon, false), count(&photon, true), count(&pattern("block"), false)), (1, 2, 0));
    assert!(Universe::from(pattern("block")).matches(&photon, &Matching::default(), options).is_err());

    let torus = Universe::from(photon).placed(Topology::Torus, Some(&[9, 7])).unwrap();
    let identity = torus.identify(None, options).unwrap();
    assert_eq!((identity.kind, identity.displacement), (Some(Kind::Spaceship), Some(vec![0, -1])));
    assert_eq!(torus.objects(options).unwrap().counts, found.counts.keys().map(|code| (code.clone(), 1)).collect());
}
