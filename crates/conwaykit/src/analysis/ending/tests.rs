use super::quick::{Catalogue, Settler, ash_of};
use super::*;
use crate::api::patterns;
use crate::model::pattern::Recipe;
use crate::model::{Grid, Rect, Rule, Symmetry, Universe};
use crate::runtime::Engine;
use crate::runtime::simd::Level;
use crate::testing::Dice;

fn on_tiles(pattern: &Pattern, generations: u64) -> Pattern {
    let mut later = pattern.clone();
    later.advance(generations, &Options::new().with_engine(Engine::Tiles)).unwrap();
    later
}

/// An arena under one rule.
struct Bench {
    rule: Rule,
    settler: Settler,
    catalogue: Catalogue,
}

impl Bench {
    fn new(rule: &Rule, level: Level) -> Self {
        let settler = Settler::new(rule.two_state(), &Options::new().with_level(level));
        Self { rule: rule.clone(), settler, catalogue: Catalogue::new(Splitter::new(rule.two_state())) }
    }

    /// Runs a soup, checks its cells against the tiles wherever it ends, and checks any ash against the general proof.
    #[track_caller]
    fn check(&mut self, soup: &Grid, limit: u64) -> Counts {
        let (Self { rule, settler, catalogue }, options) = (self, &Options::new());
        let start = Pattern::from_grid(soup).unwrap().shift(soup.size()[1] / 2, soup.size()[0] / 2);
        let start = start.with_rule(rule.clone()).unwrap();
        let bound = settler.settle(soup, limit, usize::MAX, catalogue);
        let cells = Pattern::from_cells(settler.arena.cells()).unwrap().with_rule(rule.clone()).unwrap();
        assert_eq!(cells, on_tiles(&start, settler.arena.generation()), "{start:?}");

        let mut counts = Counts::new();
        if let Some(bound) = bound {
            settler.kinds(catalogue).for_each(|kind| *counts.entry(catalogue.apgcodes[kind].clone()).or_default() += 1);
            let lifespan = settler.lifespan(soup, bound, catalogue, options).unwrap();
            let ash = settle(&start, 100_000, &mut catalogue.splitter, options).unwrap().unwrap();
            assert!(counts == ash.counts && lifespan == ash.lifespan && lifespan <= bound, "{start:?}");
        }
        counts
    }
}

#[test]
fn the_arena_agrees_with_the_tiles_under_any_rule_at_every_level() {
    let mut dice = Dice::new(1);
    let named = ["B3/S23", "B36/S23", "B3/S2-i34q", "B2-a/S12", "B2/S34H", "B2/S", "B0123478/S01234678", "B03/S23"];
    let mut rules: Vec<Rule> = named.iter().map(|rule| rule.parse().unwrap()).collect();
    rules.extend([dice.isotropic_rule(), dice.any_rule(), dice.totalistic_rule(8)]);
    for level in Level::supported() {
        for rule in &rules {
            let mut bench = Bench::new(rule, level);
            let (soups, longest) = if *rule == Rule::life() { (30, 2500) } else { (3, 300) };
            for _ in 0..soups {
                let (symmetry, side) =
                    (dice.pick(&Symmetry::of_soups().collect::<Vec<_>>()), dice.pick(&[3, 16, 16, 37]));
                let soup = Recipe { symmetry, size: [side; 2], density: 0.5 }.soup_of(&dice.word().to_string());
                bench.check(&soup.unwrap(), dice.below(longest) as u64);
            }
            bench.check(&dice.soup(&[3, 400]), 100);
        }
    }
}

#[test]
fn ships_that_meet_each_other_or_the_ash_are_put_back_in_time() {
    let (mut dice, mut bench) = (Dice::new(2), Bench::new(&Rule::life(), Level::best()));
    for _ in 0..300 {
        let (mut soup, spread) = (Pattern::new(), dice.pick(&[1, 1, 4]));
        for _ in 0..2 + dice.below(3) {
            let part = patterns::get(dice.pick(&["glider", "glider", "glider", "lwss", "blinker", "block"])).unwrap();
            let part =
                on_tiles(&part.universe.to_pattern().unwrap(), dice.below(4) as u64).rotate(dice.below(4) as i32);
            let corner = part.bounding_box().unwrap().start();
            let [x, y] = corner.map(|start| spread * dice.pick(&[0, 1, 2, 12, 25, 26, 27]) - start);
            soup = soup.union(&part.shift(x, y)).unwrap();
        }
        bench.check(&soup.to_grid(&Rect::new(0, 0, 120u8, 120u8), &Options::new()).unwrap(), 3000);
    }
}

#[test]
fn the_arena_notices_a_long_period_at_every_level() {
    for level in Level::supported() {
        let mut bench = Bench::new(&"B2-a/S12".parse().unwrap(), level);
        for text in ["k_test566", "k_test593", "k_test1336"] {
            let counts = bench.check(&Recipe::default().soup_of(text).unwrap(), 40_000);
            assert!(counts.contains_key("xp236_22xb1b"), "{text} {level:?}");
        }
    }
}

#[test]
fn a_small_pattern_is_identified_in_the_arena_as_it_is_on_the_tiles() {
    let (mut dice, mut quick) = (Dice::new(3), 0);
    for rule in ["B3/S23", "B36/S23", "B3/S2-i34q", "B2-a/S12", "B0123478/S01234678", "B03/S23"] {
        for _ in 0..25 {
            let size = [1 + dice.below(9), 1 + dice.below(9)];
            let start = Pattern::from_grid(&dice.soup(&size)).unwrap().with_rule(rule.parse().unwrap()).unwrap();
            let limit = dice.pick(&[40, 2000, 2000]);
            if ash_of(&start, limit, &Options::new()).unwrap().is_some() {
                quick += 1;
                let start = Universe::from(start);
                let identify = |engine| start.identify(Some(2000), &Options::new().with_engine(engine)).unwrap();
                assert_eq!(identify(Engine::Auto), identify(Engine::Tiles), "{start:?}");
            }
        }
    }
    assert!(quick > 80);
}
