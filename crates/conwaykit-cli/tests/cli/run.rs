use serde_json::json;

use crate::support::{Sandbox, examples, squares};

#[test]
fn every_worked_grid_advances_as_numpy_says() {
    let sandbox = Sandbox::new();
    for example in examples("grids") {
        let (start, topology) = (squares(&example["start"]), example["topology"].as_str().unwrap());
        sandbox.write("start.txt", &start);
        for (generations, rows) in example["after"].as_object().unwrap() {
            let drawn = sandbox.succeed(&format!("run start.txt --topology {topology} -g {generations}"));
            assert_eq!(drawn, squares(rows), "{}", example["name"]);
        }
        let (rows, columns) = (start.lines().count(), start.lines().next().unwrap().chars().count());
        if let Some(seed) = example["seed"].as_u64() {
            assert_eq!(sandbox.succeed(&format!("run random --size {rows}x{columns} --seed {seed} -g 0")), start);
        }
        if example["name"] == "conway" {
            assert_eq!(sandbox.succeed("run conway -g 0"), start);
        }
    }
}

#[test]
fn every_worked_soup_reaches_its_population() {
    for soup in examples("soups") {
        let size: Vec<_> = soup["size"].as_array().unwrap().iter().map(ToString::to_string).collect();
        let [rule, topology] = ["rule", "topology"].map(|key| soup[key].as_str().unwrap());
        let (size, seed, generations) = (size.join("x"), &soup["seed"], &soup["generations"]);
        let line =
            format!("run random --size {size} --seed {seed} --rule {rule} --topology {topology} -g {generations}");
        assert_eq!(Sandbox::new().json(&line)["population"], soup["population"], "{line}");
    }
}

#[test]
fn the_json_has_the_agreed_keys() {
    let mut found = Sandbox::new().json("run glider --size 8x9 -g 1_000 --topology box");
    assert!(found.as_object_mut().unwrap().remove("seconds").unwrap().is_f64());
    let bounds = json!({"x": 2, "y": 2, "width": 2, "height": 2});
    let expected = json!({
        "generation": 1000, "population": 4, "rule": "B3/S23", "states": 2, "topology": "box", "size": [8, 9],
        "bounding_box": bounds, "seed": null, "engine": "dense", "notes": [],
    });
    assert_eq!(found, expected);
}

#[test]
fn a_chosen_seed_is_reported_and_repeats_the_run() {
    let sandbox = Sandbox::new();
    let first = sandbox.run("run random --size 20x20 -g 3");
    let seed = first.stderr.trim().strip_prefix("note: the seed is ").unwrap();
    assert_eq!(sandbox.succeed(&format!("run random --size 20x20 -g 3 --seed {seed}")), first.stdout);
}

#[test]
fn a_small_grid_jumps_ahead() {
    let sandbox = Sandbox::new();
    let line = "run random --size 30x30 --seed 42 -g";
    assert_eq!(sandbox.succeed(&format!("{line} 1e18")), sandbox.succeed(&format!("{line} 475")));
}

#[test]
fn bad_input_gets_one_line_and_leaves_the_old_file() {
    let sandbox = Sandbox::new();
    sandbox.write("old.rle", "o!");
    sandbox.write("ragged.csv", "0,1\n1\n");
    for (line, cause) in [
        ("random --size 0x5", "at least 1"),
        ("random --size 9999999x9999999", "of memory"),
        ("glider --size 9999999x9999999", "of memory"),
        ("random", "needs a size"),
        ("random --size 5x5 --density 2", "density"),
        ("glider --topology torus", "--size"),
        ("glider --rule B3/Q", "bad rule"),
        ("random --size 9 --rule B5/S4", "only 2"),
        ("gosper-gun --size 9x9", "does not fit"),
        ("ragged.csv", "ragged.csv:2:"),
        ("missing.rle", "missing.rle: no such file"),
        ("glider -g -1", "whole number"),
        ("random --size 4x4x4 --seed 1", "use rle3 or npy"),
    ] {
        sandbox.refuse(&format!("run {line} -o old.rle"), cause);
        assert_eq!(sandbox.read("old.rle"), b"o!");
    }
    sandbox.refuse("run random --size 9999x9999 -g 1e9 -o nowhere/x.rle", "cannot write there");
    sandbox.refuse("run glider -o x.doc", "unknown format 'doc'");
    sandbox.refuse("run glider -o - --json", "standard output");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let sandbox = Sandbox::new();
    let mut child = sandbox.command("run random --size 2000x2000 --seed 1 -o -").spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[cfg(unix)]
#[test]
fn ctrl_c_saves_a_whole_generation_beside_the_output() {
    for space in ["--size 300x300", "--size 300x300 --topology plane --engine tiles --rule B36/S23"] {
        let (sandbox, start) = (Sandbox::new(), format!("run random --seed 1 {space}"));
        let start = if space.contains("plane") { start } else { start + " --rule B2/S" };
        let ran = sandbox.interrupt(&format!("{start} -g 1e15 -o out.rle"));
        assert_eq!((ran.status, sandbox.files()), (130, vec!["out.interrupted.rle".to_owned()]), "{}", ran.stderr);
        assert!(ran.stderr.contains("out.interrupted.rle"));
        let saved = sandbox.json("run out.interrupted.rle -g 0");
        let again = sandbox.json(&format!("{start} -g {}", saved["generation"]));
        assert_eq!((&saved["population"], &saved["bounding_box"]), (&again["population"], &again["bounding_box"]));
    }
}

#[test]
fn the_lists_and_completions_are_printed() {
    let sandbox = Sandbox::new();
    assert!(sandbox.json("patterns")["patterns"].as_array().unwrap().len() >= 20);
    assert!(sandbox.succeed("completions bash").contains("--generations"));
}
