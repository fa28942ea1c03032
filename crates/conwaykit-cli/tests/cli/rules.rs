use serde_json::json;

use crate::support::Sandbox;

#[test]
fn a_periodic_pattern_has_a_range_of_rules() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json("identify glider")["minimum_rule"], "B3aijn/S2ae3jnr");
    assert_eq!(sandbox.json("identify gosper-gun")["maximum_rule"], json!(null));
}

#[test]
fn a_rule_that_is_found_does_what_is_said_of_it() {
    let sandbox = Sandbox::new();
    let found = sandbox.json("find rule glider --kind spaceship --near B3/S23 --changes 1 --limit 12 --size 8x8");
    assert_eq!(found["rules"][0]["rule"], "B3/S23");
    for one in found["rules"].as_array().unwrap() {
        let fate = sandbox.json(&format!("period glider --rule {}", one["maximum_rule"].as_str().unwrap()));
        assert_eq!((&fate["period"], &fate["displacement"]), (&one["period"], &one["displacement"]));
    }
    assert_eq!(sandbox.run("find rule block --kind spaceship --size 4x4").status, 1);
}

#[test]
fn a_search_for_rules_that_makes_no_sense_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.refuse("find rule glider --changes 2", "--near");
    sandbox.refuse("find rule glider --size 2x9", "does not fit");
    sandbox.refuse("find rule glider --size 200x200", "126x126");
    sandbox.refuse("find rule glider --near B2/S34H", "isotropic");
    sandbox.refuse("find rule glider --near B03/S23", "B0");
    sandbox.refuse("find rule glider --kind gun", "spaceship");
}
