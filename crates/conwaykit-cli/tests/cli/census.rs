use serde_json::json;

use crate::support::{Sandbox, gif_frames};

#[test]
fn the_table_draws_the_oscillators() {
    let sandbox = Sandbox::new();
    let text = sandbox.succeed("census --size 3x4 -o sheet.gif");
    assert!(
        text.starts_with("3x4 torus, rule B3/S23: 4,096 states") && text.contains("Period 2\n⬛⬛⬜⬜\n"),
        "{text}"
    );
    assert_eq!(gif_frames(&sandbox.read("sheet.gif")).2.len(), 2);
    assert_eq!(
        sandbox.json("census --size 3x4")["periods"][1],
        json!({"period": 2, "cycles": 2, "classes": 1, "states": 76})
    );
}

#[test]
fn the_shares_and_the_basins_are_shown() {
    let sandbox = Sandbox::new();
    let text = sandbox.succeed("census --size 3x4 --cycles");
    assert!(text.contains("4,020    98.145%") && text.contains("Period 2, x2: 76 states"), "{text}");
    let found = sandbox.json("census --size 3x4 --cycles --checkpoint listed.json");
    assert_eq!(found["transients"], json!([43, 1550, 1459, 972, 72]));
    assert_eq!(found["cycles"][4], json!({"cells": ["OO..", "OO..", "OO.."], "period": 2, "count": 2, "states": 76}));
    assert_eq!(sandbox.json("census --merge listed.json --cycles"), found);
    sandbox.succeed("census --size 3x4 --checkpoint plain.json");
    assert!(sandbox.run("census --merge plain.json --cycles").stderr.contains("begun without --cycles"));
}

#[test]
fn shards_merge_to_the_whole_and_faulty_sets_are_named() {
    let sandbox = Sandbox::new();
    for shard in 1..=3 {
        sandbox.succeed(&format!("census --size 4x5 --shard {shard}/3 --checkpoint {shard}.json"));
    }
    assert_eq!(sandbox.json("census --merge 3.json 1.json 2.json"), sandbox.json("census --size 4x5"));
    sandbox.refuse("census --merge 1.json 2.json", "shard 3/3");
    sandbox.refuse("census --merge 1.json 2.json 3.json 2.json", "repeats");
    let before = sandbox.read("1.json");
    sandbox.refuse("census --size 4x4 --checkpoint 1.json", "1.json");
    assert_eq!(sandbox.read("1.json"), before);
}

#[cfg(unix)]
#[test]
fn a_long_census_says_so_and_saves_on_ctrl_c() {
    let sandbox = Sandbox::new();
    let ran = sandbox.interrupt("census --size 7x7 --checkpoint long.json");
    assert_eq!(ran.status, 130);
    assert!(ran.stderr.contains("will take about") && ran.stderr.contains("long.json"), "{}", ran.stderr);
    sandbox.refuse("census --merge long.json", "not finished");
}

#[test]
fn bad_input_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.refuse("census --size 9x9", "at most 64 cells");
    sandbox.refuse("census --size 2x2x2", "2-D");
    sandbox.refuse("census --size 4x4 --shard 5/4", "5/4");
    sandbox.refuse("census --size 4x4 -o sheet.bmp", "extension");
    sandbox.refuse("census", "--size");
}
