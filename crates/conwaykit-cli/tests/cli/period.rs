use serde_json::json;

use crate::support::{Sandbox, examples, squares};

#[test]
fn every_worked_grid_has_its_transient_and_period() {
    let sandbox = Sandbox::new();
    for example in examples("grids") {
        sandbox.write("start.txt", squares(&example["start"]));
        let fate = sandbox.json(&format!("period start.txt --topology {}", example["topology"].as_str().unwrap()));
        assert_eq!(
            (&fate["transient"], &fate["period"]),
            (&example["transient"], &example["period"]),
            "{}",
            example["name"]
        );
        assert_eq!((&fate["displacement"], &fate["apgcode"]), (&json!({"x": 0, "y": 0}), &json!(null)));
    }
}

#[test]
fn a_spaceship_is_named() {
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox.succeed("period lwss"),
        "spaceship: period 4, transient 0, displacement (-2, 0), apgcode xq4_6frc\n"
    );
    assert_eq!(sandbox.json("period xp46_330279cx1aad3y833zx4e93x855bc")["period"], 46);
}

#[test]
fn at_the_limit_it_does_not_know() {
    for line in ["period gosper-gun", "period random --size 30x30 --seed 42 --limit 475"] {
        let ran = Sandbox::new().run(&format!("{line} --json"));
        assert_eq!((ran.status, &ran.json()["period"]), (3, &json!(null)));
    }
}
