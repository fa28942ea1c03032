use std::collections::BTreeMap;

use super::catalogue::Catalogue;
use super::worker::{LIMIT, SharedMemory};
use super::*;
use crate::analysis::objects::split::Splitter;
use crate::analysis::proof::ash::settle;
use crate::engine::arena::{Arena, End};
use crate::jobs::ledger::{Ledger, Part, Shard, merge};
use crate::model::pattern::SoupRows;
use crate::model::pattern::background::tables;
use crate::model::{Pattern, Rule, Symmetry, Universe};
use crate::runtime::simd::Level;
use crate::runtime::{Engine, ErrorKind, Options, threads};
use crate::testing::Dice;

type Counts = BTreeMap<String, u64>;

fn counts(report: &Report) -> Counts {
    report.finds.iter().map(|find| (find.apgcode.clone(), find.count)).collect()
}

fn lives(report: &Report) -> Vec<(String, u64)> {
    report.longest_lived.iter().map(|methuselah| (methuselah.soup.clone(), methuselah.lifespan)).collect()
}

/// The ten longest lives, with the earlier soup first where they are equal.
fn longest(mut lives: Vec<(String, u64)>) -> Vec<(String, u64)> {
    lives.sort_by_key(|life| std::cmp::Reverse(life.1));
    lives.truncate(10);
    lives
}

fn on_tiles(pattern: &Pattern, generations: u64) -> Pattern {
    let mut later = pattern.clone();
    later.advance(generations, &Options::new().with_engine(Engine::Tiles)).unwrap();
    later
}

/// Runs a soup in the arena, and checks its cells against the tiles wherever it ends.
#[track_caller]
fn check_cells(
    arena: &mut Arena,
    catalogue: &mut Catalogue,
    rule: &Rule,
    soup: &SoupRows,
    limit: u64,
) -> (End, Counts) {
    let (mut objects, mut counts) = (Vec::new(), Counts::new());
    let end = arena.run(soup, limit, catalogue, &mut objects);
    let start = Pattern::of_soup(soup).unwrap().with_rule(rule.clone()).unwrap();
    let cells = Pattern::from_cells(arena.cells()).unwrap().with_rule(rule.clone()).unwrap();
    assert_eq!(cells, on_tiles(&start, arena.generation()), "{start:?}");
    for species in objects {
        *counts.entry(catalogue.apgcodes[species.0].to_owned()).or_default() += 1;
    }
    (end, counts)
}

#[test]
fn the_arena_has_the_cells_of_the_tiles_under_any_rule_at_every_level() {
    let mut dice = Dice::new(1);
    let named = ["B3/S23", "B36/S23", "B3/S2-i34q", "B2-a/S12", "B2/S34H", "B2/S", "B0123478/S01234678", "B03/S23"];
    let mut rules: Vec<Rule> = named.iter().map(|rule| rule.parse().unwrap()).collect();
    rules.extend([dice.isotropic_rule(), dice.any_rule(), dice.totalistic_rule(8)]);
    for level in Level::supported() {
        for rule in &rules {
            let (mut arena, mut catalogue) =
                (Arena::new(&tables(rule.two_state()), level), Catalogue::new(rule.two_state()));
            let (soups, longest) = if *rule == Rule::life() { (40, 2500) } else { (3, 300) };
            for _ in 0..soups {
                let soup = dice.pick(&Symmetry::of_soups().collect::<Vec<_>>()).soup_of(&dice.word().to_string());
                check_cells(&mut arena, &mut catalogue, rule, &soup, dice.below(longest) as u64);
            }
        }
    }
}

#[test]
fn ships_that_meet_each_other_or_the_ash_are_put_back_in_time() {
    let (mut dice, rule) = (Dice::new(2), Rule::life());
    let (mut arena, mut catalogue) =
        (Arena::new(&tables(rule.two_state()), Level::best()), Catalogue::new(rule.two_state()));
    let mut splitter = Splitter::new(rule.two_state());
    let parts = ["glider", "glider", "glider", "lwss", "blinker", "block"];
    for _ in 0..300 {
        let mut soup = [0; 32];
        for _ in 0..2 + dice.below(2) {
            let Universe::Pattern(part) = crate::api::patterns::get(dice.pick(&parts)).unwrap().universe else {
                panic!()
            };
            let part = on_tiles(&part, dice.below(4) as u64).rotate(dice.below(4) as i32);
            let [x, y] =
                part.bounding_box().unwrap().start().map(|start| dice.pick(&[0, 1, 2, 12, 25, 26, 27]) - start);
            for (x, y) in part.shift(x, y).coordinates().unwrap() {
                soup[y as usize] |= 1 << x;
            }
        }
        let (end, counts) = check_cells(&mut arena, &mut catalogue, &rule, &soup, 3000);
        if let End::Settled { by, .. } = end {
            let start = Pattern::of_soup(&soup).unwrap();
            let ash = settle(&start, LIMIT, &mut splitter, &Options::new()).unwrap().unwrap();
            assert!(counts == ash.counts && ash.lifespan <= by, "{start:?}");
        }
    }
}

#[test]
fn the_arena_notices_a_long_period_at_every_level() {
    let rule: Rule = "B2-a/S12".parse().unwrap();
    for level in Level::supported() {
        let (mut arena, mut catalogue) =
            (Arena::new(&tables(rule.two_state()), level), Catalogue::new(rule.two_state()));
        for text in ["k_test566", "k_test593", "k_test1336"] {
            let soup = Symmetry::default().soup_of(text);
            let (_, counts) = check_cells(&mut arena, &mut catalogue, &rule, &soup, 40_000);
            assert!(counts.contains_key("xp236_22xb1b"), "{text} {level:?}");
        }
    }
}

#[test]
fn the_arena_never_says_too_early_that_a_soup_has_settled() {
    for rule in ["B3/S23", "B3/S2-i34q", "B2-a/S12"].map(|rule| rule.parse::<Rule>().unwrap()) {
        let (mut arena, mut catalogue) =
            (Arena::new(&tables(rule.two_state()), Level::best()), Catalogue::new(rule.two_state()));
        let mut gains = 0;
        for soup in (0..60).map(|number| Symmetry::default().soup_of(&format!("early{number}"))) {
            let End::Settled { by, period } = arena.run(&soup, 40_000, &mut catalogue, &mut Vec::new()) else {
                continue;
            };
            let start = Pattern::of_soup(&soup).unwrap().with_rule(rule.clone()).unwrap();
            let lifespan = settle(&start, LIMIT, &mut catalogue.splitter, &Options::new()).unwrap().unwrap().lifespan;
            for early in lifespan.saturating_sub(30)..lifespan {
                assert!(!arena.has_settled_by(&soup, early, period, &mut catalogue), "{start:?}");
            }
            gains += usize::from(arena.has_settled_by(&soup, by.saturating_sub(30), period, &mut catalogue));
        }
        assert!(gains > 0 || rule == Rule::life(), "{rule}");
    }
}

#[test]
fn a_search_finds_what_the_general_engine_does_soup_by_soup() {
    let searches = [
        ("B3/S23", "C1", 60),
        ("B3/S23", "D8_1", 30),
        ("B3/S23", "D2_+1", 20),
        ("B36/S23", "C2_4", 15),
        ("B3/S2-i34q", "C1", 20),
        ("B2-a/S12", "C1", 15),
        ("B2/S34H", "C1", 15),
        ("B0123478/S01234678", "C1", 6),
    ];
    for (rule, symmetry, soups) in searches {
        let (rule, symmetry): (Rule, Symmetry) = (rule.parse().unwrap(), symmetry.parse().unwrap());
        let (mut splitter, mut finds) =
            (Splitter::new(rule.two_state()), BTreeMap::<String, (u64, Vec<String>)>::new());
        let (mut all_lives, mut unsettled) = (Vec::new(), Vec::new());
        for name in (0..soups).map(|soup| symmetry.name_of(&format!("plain{soup}"))) {
            let soup = Pattern::soup(&name).unwrap().with_rule(rule.clone()).unwrap();
            let Some(ash) = settle(&soup, LIMIT, &mut splitter, &Options::new()).unwrap() else {
                unsettled.push(name);
                continue;
            };
            for (apgcode, count) in ash.counts {
                let (total, samples) = finds.entry(apgcode).or_default();
                *total += count;
                samples.extend((samples.len() < 10).then(|| name.clone()));
            }
            all_lives.push((name, ash.lifespan));
        }
        let search = Soups::new(soups, "plain").with_rule(rule.clone()).with_symmetry(symmetry);
        let report = search.run(&Options::new()).unwrap();
        let found = report.finds.iter().map(|find| (find.apgcode.clone(), (find.count, find.samples.clone())));
        assert_eq!(found.collect::<BTreeMap<_, _>>(), finds, "{rule} {symmetry}");
        assert_eq!((lives(&report), report.unsettled), (longest(all_lives), unsettled), "{rule} {symmetry}");
    }
}

#[test]
fn the_totals_are_apgsearch_s_but_for_the_boats_that_it_takes_for_gliders() {
    // It counts a glider in this soup, which ends as a still life.
    let ash = on_tiles(&Pattern::soup("k_test234").unwrap(), 1000);
    assert_eq!(on_tiles(&ash, 1), ash);

    #[derive(serde::Deserialize)]
    struct Totals {
        seed: String,
        symmetry: String,
        soups: u64,
        counts: Counts,
    }
    for line in include_str!("../../../tests/data/soup-totals.jsonl").lines() {
        let mut totals: Totals = serde_json::from_str(line).unwrap();
        *totals.counts.get_mut("xq4_153").unwrap() -= 2;
        *totals.counts.get_mut("xs5_253").unwrap() += 2;
        let search = Soups::new(totals.soups, totals.seed).with_symmetry(totals.symmetry.parse().unwrap());
        assert_eq!(counts(&search.run(&Options::new()).unwrap()), totals.counts, "{}", totals.symmetry);
    }
}

#[test]
fn threads_shards_and_parts_change_nothing() {
    let (search, one) = (Soups::new(200, "split"), Options::new().with_threads(1));
    let whole = search.run(&one).unwrap();
    assert_eq!(search.run(&Options::new().with_threads(3)).unwrap(), whole);

    let mut ledger = Ledger::open(search.clone(), Shard::WHOLE, None).unwrap();
    for part in ledger.split(3).iter().rev() {
        let returned = part.to_string().parse::<Part<Soups>>().unwrap().run(&one).unwrap().to_string();
        ledger.add(returned.parse().unwrap(), &one).unwrap();
    }
    assert_eq!(ledger.report().unwrap(), whole);

    let folder = tempfile::tempdir().unwrap();
    let paths = ["a", "b"].map(|name| folder.path().join(name));
    for (path, shard) in paths.iter().zip(["2/2", "1/2"]) {
        let share = Ledger::open(search.clone(), shard.parse().unwrap(), Some(path)).unwrap().run(&one).unwrap();
        assert_eq!(share.soups, 100);
    }
    assert_eq!(merge::<Soups>(&paths).unwrap(), whole);
    let foreign = Ledger::open(Soups::new(200, "other"), Shard::WHOLE, Some(&paths[0])).unwrap_err();
    assert!(foreign.to_string().contains("of seed 'split'"), "{foreign}");
}

#[test]
fn a_checkpoint_of_version_1_resumes() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saved.json");
    std::fs::write(&path, include_str!("../../../tests/data/soups-unfinished-v1.json")).unwrap();
    let search = Soups::new(40, "k_test");
    let mut ledger = Ledger::open(search.clone(), Shard::WHOLE, Some(&path)).unwrap();
    assert_eq!(ledger.fraction(), 0.5);
    assert_eq!(ledger.run(&Options::new()).unwrap(), search.run(&Options::new()).unwrap());
}

#[test]
fn a_rule_whose_soups_explode_is_refused_unless_the_search_is_small() {
    let (seeds, options): (Rule, _) = ("B2/S".parse().unwrap(), Options::new());
    let refusal = Soups::new(1 << 40, "k_test").with_rule(seeds.clone()).run(&options).unwrap_err();
    assert!(refusal.kind() == ErrorKind::Unsupported && refusal.to_string().contains("most soups explode under B2/S"));
    let report = Soups::new(2, "k_test").with_rule(seeds).run(&options).unwrap();
    assert_eq!((report.finds, report.unsettled), (vec![], vec!["soup:k_test0".to_owned(), "soup:k_test1".to_owned()]));
}

#[test]
fn a_watcher_sees_the_report_grow_into_the_result() {
    let (mut seen, options) = (Vec::new(), Options::new().with_threads(1));
    let mut ledger = Ledger::open(Soups::new(40, "watched"), Shard::WHOLE, None).unwrap();
    let result = ledger.run_watched(&options, |part| part.report().map(|report| seen.push(report))).unwrap();
    assert_eq!(seen[0], Soups::new(seen[0].soups, "watched").run(&options).unwrap());
    assert!(seen.len() > 1 && seen.is_sorted_by(|a, b| a.soups < b.soups));
    assert_eq!(seen.last(), Some(&result));
}

/// Whether a search fits a budget. Either way, its checkpoint must lead to the whole result.
fn fits(search: &Soups, whole: &Report, threads: usize, bytes: u64) -> bool {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saved");
    let run = |options| Ledger::open(search.clone(), Shard::WHOLE, Some(&path)).unwrap().run(&options);
    let outcome = run(Options::new().with_threads(threads).with_memory(bytes));
    assert!(outcome.as_ref().map_or_else(|error| error.kind() == ErrorKind::TooLarge, |report| report == whole));
    assert!(run(Options::new()).unwrap() == *whole, "{threads} threads in {bytes} bytes");
    outcome.is_ok()
}

#[test]
fn no_budget_or_number_of_threads_changes_the_result() {
    let search = Soups::new(900, "k_test");
    let whole = search.run(&Options::new()).unwrap();
    for threads in [1, 3, 32] {
        assert_eq!(
            [1 << 10, 1 << 16, 1 << 20].map(|bytes| fits(&search, &whole, threads, bytes)),
            [false, false, true]
        );
    }
}

#[test]
fn a_soup_that_outgrows_its_thread_s_share_has_the_whole_budget() {
    let memory = SharedMemory::new(32, &Options::new().with_threads(32).with_memory(1 << 27));
    let take = |bytes: u128| memory.lend(|options| options.check_memory(bytes, "a soup")).is_ok();
    assert_eq!(threads::each([1 << 10, 1 << 27, 1 << 26, 1 << 28], take), [true, true, true, false]);
}

#[test]
fn the_kinds_of_object_count_against_the_budget() {
    let search = Soups::new(3000, "kinds").with_rule("B5678/S45678".parse().unwrap());
    let whole = search.run(&Options::new()).unwrap();
    for threads in [1, 32] {
        assert_eq!([1 << 20, 1 << 23].map(|bytes| fits(&search, &whole, threads, bytes)), [false, true]);
    }
}
