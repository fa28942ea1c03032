use std::collections::BTreeMap;

use super::memory::SharedMemory;
use super::worker::LIMIT;
use super::*;
use crate::analysis::ending::{Ending, follow};
use crate::analysis::objects::split::Splitter;
use crate::api::patterns;
use crate::format::{self, Overrides};
use crate::jobs::ledger::{Ledger, Part, Shard, merge};
use crate::model::pattern::Recipe;
use crate::model::{Area, Grid, Pattern, Rule, Universe};
use crate::runtime::{Engine, ErrorKind, Options, threads};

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

#[test]
fn a_search_finds_what_the_general_engine_does_soup_by_soup() {
    let searches = [
        ("B3/S23", "C1", 60),
        ("B3/S23", "D8_1", 30),
        ("B3/S23", "D2_+1,5x70,0.3", 10),
        ("B3/S23", "C1,2x450", 2),
        ("B36/S23", "C2_4", 15),
        ("B3/S2-i34q", "C1", 20),
        ("B2-a/S12", "C1", 15),
        ("B2/S34H", "C1", 15),
        ("B0123478/S01234678", "C1", 6),
        ("345/3/6", "C1,8x8", 8),
    ];
    for (rule, recipe, soups) in searches {
        let (rule, recipe): (Rule, Recipe) = (rule.parse().unwrap(), recipe.parse().unwrap());
        let mut splitter = Splitter::for_rule(&rule, "this").unwrap();
        let (mut finds, mut all_lives, mut others) = (BTreeMap::<String, (u64, Vec<String>)>::new(), Vec::new(), 0);
        let field = Area { left: -256, top: -256, width: 544, height: 544 };
        for name in (0..soups).map(|soup| recipe.name_of(&format!("plain{soup}"))) {
            let soup = Pattern::soup_under(&name, rule.clone()).unwrap();
            let counts = match follow(&soup, LIMIT, field, &mut splitter, &Options::new()).unwrap() {
                Ending::Ash(ash) => {
                    all_lives.push((name.clone(), ash.lifespan));
                    ash.counts
                }
                Ending::Growth { name, counts, .. } => counts.into_iter().chain([(name, 1)]).collect(),
                Ending::Unknown => Counts::new(),
            };
            others += u64::from(all_lives.last().is_none_or(|life| life.0 != name));
            for (apgcode, count) in counts {
                let (total, samples) = finds.entry(apgcode).or_default();
                *total += count;
                samples.extend((samples.len() < 10).then(|| name.clone()));
            }
        }
        let search = Soups { recipe, ..Soups::new(soups, "plain") }.with_rule(rule.clone());
        let report = search.run(&Options::new()).unwrap();
        let found = report.finds.iter().map(|find| (find.apgcode.clone(), (find.count, find.samples.clone())));
        assert_eq!(found.collect::<BTreeMap<_, _>>(), finds, "{rule} {recipe}");
        assert_eq!(lives(&report), longest(all_lives), "{rule} {recipe}");
        assert_eq!(report.growing_count + report.unsettled_count, others, "{rule} {recipe}");
    }
}

fn built_in(name: &str) -> Pattern {
    patterns::get(name).unwrap().universe.to_pattern().unwrap()
}

fn search_one(start: Pattern) -> Report {
    Soups::of_starts([start]).unwrap().run(&Options::new()).unwrap()
}

#[test]
fn growth_has_catagolue_s_name_and_the_objects_beside_it_are_counted() {
    let engine = search_one(built_in("switch-engine"));
    assert_eq!(counts(&engine)["yl144_1_16_afb5f3db909e60548f086e22ee3353ac"], 1);
    assert_eq!((engine.growing_count, engine.unsettled_count, engine.longest_lived.len()), (1, 0, 0));

    let gun = built_in("gosper-gun").union(&built_in("beehive").shift(-40, 30)).unwrap();
    let found: Vec<_> =
        counts(&search_one(gun)).into_iter().map(|(code, count)| (code[..7].to_owned(), count)).collect();
    assert_eq!(found, [("xs6_696".to_owned(), 1), ("yl30_1_".to_owned(), 1)]);

    let high_life: Rule = "B36/S23".parse().unwrap();
    let replicator = search_one(Pattern::soup_under("k_test323", high_life).unwrap());
    assert!(counts(&replicator)["zz_REPLICATOR"] == 1 && replicator.finds.len() > 1);
}

#[test]
fn ships_have_their_speeds() {
    let fleet =
        built_in("glider").union(&built_in("lwss").shift(-30, -30)).unwrap().union(&built_in("block").shift(40, 0));
    let speeds: Vec<_> = search_one(fleet.unwrap()).finds.into_iter().map(|find| (find.name, find.speed)).collect();
    assert!(
        speeds.contains(&(Some("glider"), Some("c/4 diagonal".to_owned()))) && speeds.contains(&(Some("block"), None))
    );
    assert!(speeds.iter().any(|(_, speed)| speed.as_deref() == Some("c/2 orthogonal")));
}

#[test]
fn given_starts_leave_what_the_same_soups_do_however_they_come() {
    let options = Options::new();
    for rule in ["B3/S23", "345/3/6"].map(|rule| rule.parse::<Rule>().unwrap()) {
        let random = Soups::new(24, "given").with_size([9, 11]).with_rule(rule.clone());
        let start = |soup: u64| -> Universe {
            let grid = random.start(soup).unwrap().into_owned().with_rule(rule.clone()).unwrap();
            if soup.is_multiple_of(2) { grid } else { grid.to_pattern().unwrap().shift(1i64 << 40, -7).into() }
        };
        let (search, expected) = (Soups::of_starts((0..24).map(start)).unwrap(), random.run(&options).unwrap());
        let whole = search.run(&options).unwrap();
        let numbers = |report: &Report| report.finds.iter().map(|find| find.numbers.clone()).collect::<Vec<_>>();
        assert_eq!((counts(&whole), numbers(&whole)), (counts(&expected), numbers(&expected)));
        for find in &whole.finds {
            let overrides = Overrides { rule: Some(rule.clone()), ..Overrides::default() };
            let named = format::load(&find.samples[0], &overrides, &options).unwrap().universe;
            assert!(counts(&search_one(named.to_pattern().unwrap())).contains_key(&find.apgcode));
        }

        let mut queued = Ledger::open(Soups::of_starts([start(0)]).unwrap(), Shard::WHOLE, None).unwrap();
        for soup in 1..24 {
            queued.queue(start(soup)).unwrap();
            if soup % 10 == 0 {
                queued.run(&options).unwrap();
            }
        }
        assert_eq!(queued.run(&options).unwrap(), whole);
        check_sharing(&search, &whole);
    }
}

#[test]
fn starts_that_cannot_be_searched_together_are_refused() {
    let refusal =
        |starts: Vec<Universe>| Soups::of_starts(starts).and_then(|search| search.run(&Options::new())).unwrap_err();
    let other = built_in("block").with_rule("B36/S23".parse().unwrap()).unwrap();
    assert!(refusal(vec![built_in("block").into(), other.into()]).to_string().contains("start 1 has the rule B36/S23"));
    assert!(refusal(vec![Grid::new(&[3, 3, 3]).unwrap().into()]).to_string().contains("start 0 is 3x3x3"));
    assert!(refusal(Vec::new()).to_string().contains("at least 1"));

    let folder = tempfile::tempdir().unwrap();
    let open =
        |name| Ledger::open(Soups::of_starts([built_in(name)]).unwrap(), Shard::WHOLE, Some(&folder.path().join("a")));
    assert!(
        open("block").unwrap().queue(built_in("block")).is_err() && open("glider").is_err() && open("block").is_ok()
    );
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

/// Checks that threads, parts that travel as text, and shards that are resumed and merged all give the whole result.
fn check_sharing(search: &Soups, whole: &Report) {
    let one = Options::new().with_threads(1);
    assert_eq!(&search.run(&Options::new().with_threads(3)).unwrap(), whole);

    let mut ledger = Ledger::open(search.clone(), Shard::WHOLE, None).unwrap();
    for part in ledger.split(3).iter().rev() {
        let returned = part.to_string().parse::<Part<Soups>>().unwrap().run(&one).unwrap().to_string();
        ledger.add(returned.parse().unwrap(), &one).unwrap();
    }
    assert_eq!(&ledger.report().unwrap(), whole);

    let folder = tempfile::tempdir().unwrap();
    let paths = ["a", "b"].map(|name| folder.path().join(name));
    for (path, shard) in paths.iter().zip(["2/2", "1/2"]) {
        let open = || Ledger::open(search.clone(), shard.parse().unwrap(), Some(path)).unwrap();
        drop(open());
        assert_eq!(open().run(&one).unwrap().soups, whole.soups / 2);
    }
    assert_eq!(&merge::<Soups>(&paths).unwrap(), whole);
    let foreign = Ledger::open(Soups::new(200, "other"), Shard::WHOLE, Some(&paths[0])).unwrap_err();
    assert!(foreign.to_string().contains(&search.to_string()), "{foreign}");
}

#[test]
fn threads_shards_and_parts_change_nothing() {
    let search = Soups::new(500, "k_test").with_rule("B36/S23".parse().unwrap());
    let whole = search.run(&Options::new().with_threads(1)).unwrap();
    assert_eq!(whole.growing, ["soup:k_test323", "soup:k_test438"]);
    check_sharing(&search, &whole);
}

#[test]
fn checkpoints_of_every_version_resume() {
    let high_life = Soups::new(330, "k_test").with_rule("B36/S23".parse().unwrap());
    let small = Soups::new(40, "k_test").with_size([8, 12]).with_density(0.4);
    let given = Soups::of_starts(["glider", "r-pentomino", "gosper-gun", "block"].map(built_in)).unwrap();
    for (text, search, left) in [
        (include_str!("../../../tests/data/soups-unfinished-v1.json"), Soups::new(40, "k_test"), 20),
        // It had finished, with a replicator among the unsettled.
        (include_str!("../../../tests/data/soups-growing-v1.json"), high_life, 1),
        (include_str!("../../../tests/data/soups-v2.json"), small, 0),
        (include_str!("../../../tests/data/soups-given-v2.json"), given, 0),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("saved.json");
        std::fs::write(&path, text).unwrap();
        assert_eq!(merge::<Soups>(&[&path]).is_ok(), left < 20);
        let mut ledger = Ledger::open(search.clone(), Shard::WHOLE, Some(&path)).unwrap();
        assert_eq!(ledger.part().tasks_left(), left);
        assert_eq!(ledger.run(&Options::new()).unwrap(), search.run(&Options::new()).unwrap());
    }
}

#[test]
fn a_rule_whose_soups_explode_is_refused_unless_the_search_is_small() {
    let (seeds, options): (Rule, _) = ("B2/S".parse().unwrap(), Options::new());
    let refusal = Soups::new(1 << 40, "k_test").with_rule(seeds.clone()).run(&options).unwrap_err();
    assert!(refusal.kind() == ErrorKind::Unsupported && refusal.to_string().contains("most soups explode under B2/S"));
    let report = Soups::new(2, "k_test").with_rule(seeds).run(&options).unwrap();
    assert_eq!(report.growing, ["soup:k_test0", "soup:k_test1"]);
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
    // Its replicators need the general engine.
    let search = Soups::new(500, "k_test").with_rule("B36/S23".parse().unwrap());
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
