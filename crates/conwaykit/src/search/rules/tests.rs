use std::collections::BTreeSet;

use super::*;
use crate::model::Binary;
use crate::runtime::ErrorKind;
use crate::testing::{Dice, reference};

type Cells = BTreeSet<(i64, i64)>;

/// The period and displacement with which the cells first come back, by the reference, if they keep within `side`.
fn comes_back(start: &Cells, rule: &Rule, limit: u64, side: i64) -> Option<(u64, (i64, i64))> {
    let mut cells = start.clone();
    for period in 1..=limit {
        cells = reference::step_plane(&cells, false, rule).0;
        let (first, old) = (*cells.first()?, *start.first()?);
        let rows = || cells.iter().map(|cell| cell.1);
        if cells.last()?.0 - first.0 >= side || rows().max()? - rows().min()? >= side {
            return None;
        }
        let (x, y) = (first.0 - old.0, first.1 - old.1);
        if cells.iter().copied().eq(start.iter().map(|cell| (cell.0 + x, cell.1 + y))) {
            return Some((period, (x, y)));
        }
    }
    None
}

fn search(cells: &Cells, side: usize, limit: u64) -> RuleSearch {
    let pattern = Pattern::from_cells(cells.iter().copied()).unwrap();
    RuleSearch { size: Some(vec![side; 2]), limit, ..RuleSearch::new(pattern) }
}

/// Exactly one range holds the rule if the cells come back under it, and otherwise none.
fn agrees(found: &RuleOutcome, cells: &Cells, rule: &Rule, limit: u64, side: i64) -> bool {
    let set = Transitions::of(rule.two_state()).unwrap().0;
    let holds = |found: &&FoundRule| found.range.minimum.0 & !set == 0 && set & !found.range.maximum.0 == 0;
    let listed: Vec<_> = found.rules.iter().filter(holds).map(|found| (found.period, found.displacement)).collect();
    assert_eq!(listed, Vec::from_iter(comes_back(cells, rule, limit, side)), "{cells:?} under {rule}");
    !listed.is_empty()
}

#[test]
fn every_rule_within_one_change_is_judged_as_the_reference_does() {
    let glider = Cells::from([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]);
    let moon = Cells::from([(1, 0), (2, 0), (0, 1), (3, 1)]);
    let cases = [(glider, "B3/S23"), (moon, "B2/S"), (Cells::from([(0, 0), (1, 0), (2, 0)]), "B1c3/S2")];
    for (cells, near) in cases {
        let near: Rule = near.parse().unwrap();
        let bits = Transitions::of(near.two_state()).unwrap().0;
        let search = RuleSearch { near: Some(near), changes: Some(1), ..search(&cells, 7, 8) };
        let found = search.run(&Options::new()).unwrap();
        let rules = (1..Transitions::COUNT).map(|number| Transitions(bits ^ 1 << number).rule());
        assert!(rules.filter(|rule| agrees(&found, &cells, rule, 8, 7)).count() > 0);
        assert!(found.rules.iter().all(|found| (found.rule.0 ^ bits).count_ones() <= 1));
    }
}

#[test]
fn a_search_of_every_rule_misses_none_and_invents_none() {
    let (mut dice, mut returns) = (Dice::new(1), 0);
    for cells in [[(0, 0), (1, 0), (2, 1)], [(0, 0), (1, 0), (0, 1)], [(0, 0), (2, 0), (1, 1)]].map(Cells::from) {
        let found = search(&cells, 4, 4).run(&Options::new().with_threads(1)).unwrap();
        assert_eq!(found, search(&cells, 4, 4).run(&Options::new().with_threads(3)).unwrap());
        for _ in 0..60 {
            let one = &found.rules[dice.below(found.rules.len())];
            let any = u128::from(dice.word()) << 64 | u128::from(dice.word());
            let inside = one.range.minimum.0 | (any & one.range.maximum.0);
            assert!(agrees(&found, &cells, &Transitions(inside).rule(), 4, 4));
            let outside = inside ^ 2 << dice.below(12);
            returns += usize::from(agrees(&found, &cells, &Transitions(outside).rule(), 4, 4));
        }
    }
    assert!((10..170).contains(&returns), "{returns}");
}

#[test]
fn wide_rows_find_what_narrow_ones_do() {
    let cells = Cells::from([(0, 0), (1, 0), (2, 0), (1, 1)]);
    let within = |side| {
        let search = RuleSearch { near: Some(Rule::life()), changes: Some(3), ..search(&cells, side, 6) };
        search.run(&Options::new()).unwrap().rules
    };
    assert!(!within(30).is_empty());
    assert_eq!(within(30), within(100));
}

#[test]
fn a_search_without_end_stops_at_its_timeout_or_its_memory() {
    let endless = search(&Cells::from([(0, 0), (1, 0), (2, 1)]), 30, 100);
    let brief = RuleSearch { timeout: Some(Duration::from_millis(20)), ..endless.clone() };
    assert!(!brief.run(&Options::new()).unwrap().complete);
    let many = RuleSearch { size: Some(vec![4, 4]), limit: 4, ..endless };
    assert_eq!(many.run(&Options::new().with_memory(10_000)).unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn transitions_are_spelt_as_their_rule_is() {
    let mut dice = Dice::new(2);
    for rule in (0..40).map(|_| dice.isotropic_rule()).chain([Binary::life().into()]) {
        let set = Transitions::of(rule.two_state()).unwrap();
        assert_eq!((set.to_string(), set.rule()), (rule.to_string(), rule));
    }
}
