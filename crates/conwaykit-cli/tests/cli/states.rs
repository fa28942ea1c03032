//! Rules of many states and long range.

use crate::support::{Sandbox, gif_frames};

#[test]
fn the_built_in_patterns_run_under_their_rules() {
    let sandbox = Sandbox::new();
    for (name, states) in [("brians-brain", 3), ("star-wars", 4), ("wireworld", 4), ("langtons-ant", 10), ("bosco", 2)]
    {
        let found = sandbox.json(&format!("run {name} -g 200"));
        assert!(found["states"] == states && found["population"].as_u64() > Some(10), "{found}");
    }
    assert_eq!(sandbox.json("period wireworld")["period"], 10);
    assert_eq!(sandbox.json("period bosco")["kind"], "spaceship");
    // The ant's highway gains 12 cells every 104 steps.
    let ant = |steps: u64| sandbox.json(&format!("run langtons-ant -g {steps}"))["population"].as_u64().unwrap();
    assert_eq!(ant(11_000 + 104 * 1_000_000) - ant(11_000), 12_000_000);
}

#[test]
fn a_table_is_found_by_the_option_or_by_its_path() {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("rules")).unwrap();
    let table = "@RULE Flip\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n100002\n200001\n";
    sandbox.write("rules/Flip.rule", table);
    sandbox.write("dot.rle", "x = 1, y = 1, rule = Flip\nA!");
    sandbox.refuse("run dot.rle", "Flip.rule is in none of ., ");
    for options in ["--rules rules", "--rule Flip --rules rules", "--rule rules/Flip.rule:T3,3"] {
        assert_eq!(sandbox.json(&format!("period dot.rle {options}"))["period"], 2);
    }
    sandbox.succeed("run dot.rle --rules rules -o whole.rle");
    assert_eq!(sandbox.json("run whole.rle")["rule"], "Flip");
    sandbox.write("rules/Flip.rule", format!("{table}10003\n"));
    sandbox.refuse("run dot.rle --rules rules", "Flip.rule:8: expected 6 states");
}

#[test]
fn history_keeps_its_states_when_asked() {
    let sandbox = Sandbox::new();
    let plain = sandbox.json("run blinker --rule LifeHistory");
    let marked = sandbox.json("run blinker --rule LifeHistory --states");
    assert_eq!([&plain["states"], &plain["population"], &marked["states"], &marked["population"]], [2, 3, 7, 5]);
}

#[test]
fn two_state_work_refuses_other_rules_by_name() {
    let sandbox = Sandbox::new();
    let lines = [
        "census --size 3x3",
        "smallest --rows 3",
        "widths --rows 3 --period 2",
        "find oscillator --size 4x4 --period 2",
    ];
    for line in lines {
        sandbox.refuse(&format!("{line} --rule BriansBrain"), "/2/3 is a Generations rule");
        sandbox.refuse(&format!("{line} --rule Bosco"), "as in Larger than Life");
    }
    for line in ["objects glider", "match glider glider", "soups -n 5"] {
        sandbox.refuse(&format!("{line} --rule Bosco"), "or a Generations rule, but");
    }
}

#[test]
fn the_objects_of_a_generations_rule_go_by_layered_apgcodes() {
    let sandbox = Sandbox::new();
    sandbox.write("two.rle", "x = 8, y = 2, rule = /2/3\n2A4.2B$2B4.2A!");
    assert!(sandbox.succeed("objects two.rle").contains("xq1_03_3"));
    assert!(sandbox.succeed("identify two.rle").contains("2 of xq1_03_3"));
    assert!(sandbox.succeed("match two.rle xq1_03_3 --orientations").contains("Matches: 2"));
    sandbox.refuse("identify xq1_03_3", "--rule");
}

#[test]
fn an_animation_shows_each_state_in_its_colour() {
    let sandbox = Sandbox::new();
    sandbox.write("wire.rle", "x = 4, y = 1, rule = WireWorld:P4,1\nBAC!");
    sandbox.succeed("animate wire.rle -o wire.gif --frames 2 --hold 0 --cell-size 1");
    let (_, _, frames) = gif_frames(&std::fs::read(sandbox.path("wire.gif")).unwrap());
    assert_eq!(frames, [[255, 60, 235, 24], [235, 255, 60, 24]]);
}
