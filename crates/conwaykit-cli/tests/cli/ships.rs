use serde_json::json;

use crate::support::Sandbox;

#[test]
fn the_search_widens_until_it_has_a_ship_that_travels_as_asked() {
    let sandbox = Sandbox::new();
    for (motion, x, y) in [("--speed 2c/4", 0, -2), ("--period 4 --shift 2,0", 2, 0), ("--speed c/4d", -1, -1)] {
        let found = sandbox.json(&format!("find spaceship {motion} -o ship.rle"));
        assert_eq!((&found["result"], &found["symmetry"]), (&json!("found"), &json!("glide")));
        let fate = sandbox.json("period ship.rle");
        assert_eq!((&fate["displacement"], &fate["apgcode"]), (&json!({"x": x, "y": y}), &found["apgcode"]));
    }
    assert_eq!(sandbox.json("find spaceship --speed c/4d --size 4x4")["population"], 5);
}

#[test]
fn each_outcome_has_its_status_and_its_words() {
    for (line, status, words) in [
        ("--speed c/3 --width 10..15 --symmetry mirror", 0, "found a ship of speed c/3 at width"),
        ("--speed 3c/7 --width 11 --symmetry mirror", 1, "none at width 11, of any length"),
        ("--speed c/3 --width ..7", 1, "none at widths 1 to 7"),
        ("--speed c/2 --symmetry glide", 1, "as 2c/4 has"),
        ("--speed c/7 --width 19 --symmetry mirror --timeout 0.01", 3, "The longest partial ship"),
    ] {
        let ran = Sandbox::new().run(&format!("find spaceship {line}"));
        assert!(ran.status == status && ran.stdout.contains(words), "{line}: {}", ran.stdout);
    }
}

#[test]
fn further_ships_are_all_saved() {
    let sandbox = Sandbox::new();
    let found = sandbox.json("find spaceship --speed 2c/4 --width 5..7 --symmetry glide --all -o all.rle");
    let ships = found["solutions"].as_array().unwrap();
    let total: u64 = ships.iter().map(|ship| ship["population"].as_u64().unwrap()).sum();
    assert!(ships.len() >= 3);
    assert_eq!(sandbox.json("run all.rle -g 40")["population"], total);
}

#[test]
fn shards_merge_and_a_checkpoint_belongs_to_its_search() {
    let sandbox = Sandbox::new();
    let search = "find spaceship --speed c/4 --width 12 --symmetry mirror";
    for shard in 1..=2 {
        let ran = sandbox.run(&format!("{search} --shard {shard}/2 --checkpoint {shard}.json"));
        assert!(ran.status == 1 && ran.stdout.contains(&format!("in shard {shard}/2")));
    }
    assert_eq!(sandbox.run("find spaceship --merge 1.json 2.json").stdout.trim(), "none at width 12, of any length");
    sandbox.refuse("find spaceship --merge 1.json", "shard 2/2");
    sandbox.refuse(&format!("{search} --all --shard 1/2 --checkpoint 1.json"), "belongs to");
}

#[test]
fn bad_input_is_refused() {
    for (line, cause) in [
        ("--width 9", "--speed"),
        ("--speed fast", "such as c/4"),
        ("--period 6 --shift 2,1", "--size"),
        ("--speed c/4 --width 9..5", "no lower"),
        ("--speed c/4 --width 99", "at the most"),
        ("--speed c/4 --width 8 --symmetry gutter", "--width 7"),
        ("--speed c/4 --symmetry D2+", "mirror, gutter or glide"),
        ("--speed c/4 --minimal", "--size"),
        ("--speed c/4 --topology torus", "plane"),
        ("--speed c/4 --rule B2/S34H", "isotropic"),
    ] {
        Sandbox::new().refuse(&format!("find spaceship {line}"), cause);
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_shows_the_longest_partial_ship_and_saves_the_search() {
    let sandbox = Sandbox::new();
    let ran = sandbox.interrupt("find spaceship --speed c/7 --width 19 --symmetry mirror --checkpoint saved.json");
    assert!(ran.status == 130 && ran.stderr.contains("carries on"), "{}", ran.stderr);
    assert_eq!(sandbox.files(), ["saved.json"]);
}
