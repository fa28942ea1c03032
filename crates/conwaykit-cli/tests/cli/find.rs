use serde_json::json;

use crate::support::Sandbox;

#[test]
fn a_spaceship_is_found_and_saved() {
    let sandbox = Sandbox::new();
    let found = sandbox.json("find spaceship --size 5x7 --period 4 --shift -2,0 --minimal -o ship.rle");
    assert_eq!(
        (&found["result"], &found["population"], &found["complete"]),
        (&json!("found"), &json!(9), &json!(true))
    );
    assert_eq!(found["cells"].as_array().unwrap().len(), 5);
    assert_eq!(sandbox.json("period ship.rle")["displacement"], json!({"x": -2, "y": 0}));
}

#[test]
fn each_outcome_has_its_status() {
    for (line, status, result) in [
        ("still-life --size 4x4 --population 7..7 --symmetry D2x", 0, "found"),
        ("oscillator --size 5x5 --period 3", 1, "none"),
        ("spaceship --size 99x99 --period 2 --shift 3,0", 1, "none"),
        ("oscillator --size 20x20 --period 19 --timeout 0.1", 3, "unknown"),
    ] {
        let ran = Sandbox::new().run(&format!("find {line} --json"));
        assert_eq!((ran.status, &ran.json()["result"]), (status, &json!(result)), "{line}");
    }
}

#[test]
fn a_parent_gives_the_pattern_and_none_names_the_margin() {
    let sandbox = Sandbox::new();
    sandbox.succeed("find parent pulsar -o parent.rle");
    let data = |line| sandbox.succeed(line).lines().filter(|line| !line.starts_with('#')).collect::<String>();
    assert_eq!(data("run parent.rle -o -"), data("convert pulsar -"));
    sandbox.write("dot.rle", "o!");
    let ran = sandbox.run("find parent dot.rle --margin 0");
    assert!(ran.status == 1 && ran.stdout.contains("within a margin of 0"));
}

#[test]
fn bad_input_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("wide.txt", "?????\n");
    sandbox.write("bad.txt", "??\n?z\n");
    for (line, cause) in [
        ("oscillator --size 4x4 --period 0", "at least 1"),
        ("oscillator --size 4x4 --template wide.txt", "larger than the 4x4 box"),
        ("oscillator --template bad.txt", "bad.txt:2:"),
        ("oscillator --size 4x5 --symmetry C4", "lacks the symmetry C4"),
        ("oscillator --size 4x4 --symmetry C2_1", "lacks the symmetry C2_1"),
        ("oscillator --size 400x400 --period 5 --memory 10M", "memory"),
        ("oscillator --size 4x4 --rule /2/3", "two-state"),
        ("spaceship --size 4x4 --period 4", "--shift"),
    ] {
        sandbox.refuse(&format!("find {line}"), cause);
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_stops_a_search() {
    assert_eq!(Sandbox::new().interrupt("find oscillator --size 20x20 --period 19").status, 130);
}

#[test]
fn every_solution_is_saved() {
    let sandbox = Sandbox::new();
    for name in ["all.rle", "all.cells"] {
        let found = sandbox.json(&format!("find still-life --size 4x4 --all -o {name}"));
        let solutions = found["solutions"].as_array().unwrap();
        let total: u64 = solutions.iter().map(|solution| solution["population"].as_u64().unwrap()).sum();
        assert!(solutions.len() > 4);
        assert_eq!(sandbox.json(&format!("run {name} -g 9"))["population"], total);
    }
}

#[test]
fn an_ancestor_becomes_a_target_whose_question_marks_do_not_matter() {
    let sandbox = Sandbox::new();
    sandbox.write("ring.cells", "!Rule: B36/S23\n?????\n?OOO?\n?O.O?\n?OOO?\n?????\n");
    let found = sandbox.json("find parent ring.cells -g 2 --size 7x7 -o start.rle");
    assert_eq!((&found["wrong"], &found["orphan"]), (&json!(0), &json!(false)));
    let end = sandbox.succeed("run start.rle -g 2 -o - --format cells");
    let middle: Vec<_> = end.lines().filter(|line| line.starts_with(['.', 'O'])).map(|row| &row[2..5]).collect();
    assert_eq!(middle[2..5], ["OOO", "O.O", "OOO"]);
    assert_eq!(sandbox.json("run start.rle")["rule"], "B36/S23");
}

#[test]
fn a_question_mark_is_free_unless_it_is_named_as_a_symbol() {
    let sandbox = Sandbox::new();
    sandbox.write("any.cells", "??\n??\n");
    assert_eq!(sandbox.json("find parent any.cells --minimal")["population"], 0);
    assert_eq!(sandbox.json("find parent any.cells --symbols .? --topology plane --minimal")["population"], 3);
    sandbox.write("bad.cells", "?O?\n.Oz\n");
    sandbox.refuse("find parent bad.cells", "bad.cells:2:");
}

#[test]
fn an_orphan_is_named_and_still_has_a_closest_start() {
    let sandbox = Sandbox::new();
    sandbox.write("pair.rle", "x = 2, y = 1, rule = B8/S\n2o!");
    let ran = sandbox.run("find parent pair.rle --margin 5 --json");
    assert_eq!((ran.status, &ran.json()["orphan"]), (1, &json!(true)));
    assert!(ran.stdout.contains("no margin could help"));
    let closest = sandbox.json("find parent pair.rle --closest --timeout 600");
    assert_eq!((&closest["wrong"], &closest["complete"]), (&json!(1), &json!(true)));
}

#[test]
fn a_still_life_is_like_a_pattern_and_a_stator_sheds_what_is_needless() {
    let sandbox = Sandbox::new();
    sandbox.write("corner.rle", "2o$o!");
    let like = sandbox.json("find still-life --like corner.rle --size 2x2 --timeout 600");
    assert_eq!((&like["wrong"], &like["cells"]), (&json!(1), &json!(["OO", "OO"])));
    sandbox.write("blinker_and_block.rle", "3o3b2o$6b2o!");
    let least = sandbox.json("find stator blinker_and_block.rle --timeout 600 -o least.rle");
    assert_eq!((&least["population"], &least["complete"]), (&json!(3), &json!(true)));
    assert_eq!(sandbox.json("period least.rle")["apgcode"], "xp2_7");
    for (line, cause) in [
        ("stator glider", "is a spaceship"),
        ("stator corner.rle", "generation 1"),
        ("still-life --like corner.rle --symmetry C2", "no population, symmetry"),
        ("parent glider --generations 0", "at least 1"),
    ] {
        sandbox.refuse(&format!("find {line}"), cause);
    }
}

#[test]
fn a_template_s_blocks_are_generations_and_any_pattern_file_is_one() {
    let sandbox = Sandbox::new();
    sandbox.write("phases.txt", "???\n???\n???\n\n...\nOOO\n...\n");
    assert_eq!(sandbox.json("find oscillator --template phases.txt")["cells"], json!([".O.", ".O.", ".O."]));
    sandbox.refuse("find parent glider --template phases.txt", "has 2 generations");
    sandbox.write("corner.rle", "2o$o!");
    assert_eq!(sandbox.json("find still-life --size 3x3 --template corner.rle --minimal")["population"], 5);
}

#[test]
fn under_b0_a_parent_on_the_plane_keeps_its_background() {
    let sandbox = Sandbox::new();
    sandbox.succeed("run glider --rule B017/S01 -g 2 -o target.rle");
    assert_eq!(sandbox.json("find parent target.rle -o parent.rle")["solutions"][0]["background"], true);
    assert_eq!(
        sandbox.succeed("run parent.rle -g 1 -o - --format life106"),
        sandbox.succeed("convert target.rle - --format life106")
    );
}

fn json_lines(text: &str) -> Vec<serde_json::Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn each_of_several_boards_has_its_own_answer() {
    let sandbox = Sandbox::new();
    let boards = "#N Row\nx = 3, y = 1\n3o!\n\nx = 2, y = 1, rule = B8/S\n2o!\n#C Of three states\nx = 1, y = 1, rule = /2/3\nA!";
    sandbox.write("three.rle", boards);
    let ran = sandbox.run("find parent three.rle glider -g 2 --json -o starts.rle");
    let gist =
        |one: &serde_json::Value| format!("{} {} {}", one["pattern"], one["board"], one["result"]).replace('"', "");
    let gists: Vec<_> = json_lines(&ran.stdout).iter().map(gist).collect();
    assert_eq!(gists, ["three.rle 1 found", "three.rle 2 none", "three.rle 3 error", "glider 1 found"]);
    assert_eq!(ran.status, 2);
    let cells = |line: &str| sandbox.succeed(&format!("{line} -o - --format life106"));
    assert_eq!(cells("run starts.rle#glider -g 2"), cells("run glider -g 0"));
    assert_eq!(cells("run starts.rle#1 -g 2"), cells("run three.rle#Row -g 0"));
    assert_eq!(sandbox.run("find parent three.rle#2 glider").status, 1);
    sandbox.refuse("find parent three.rle#1 -o three.rle", "would be lost");
    sandbox.refuse("find parent glider block -o starts.npy", "grids of one size");
    sandbox.refuse("find parent glider block -o starts.cells", "not as cells");
    sandbox.refuse("find parent glider block --closest --symmetry C2", "no population, symmetry");
    sandbox.refuse("find still-life --like three.rle", "several patterns");
}

#[test]
fn a_stack_of_boards_gives_a_stack_of_starts() {
    let sandbox = Sandbox::new();
    let boards = "[[[0,0,0,0],[1,1,1,0],[0,0,0,0],[0,0,0,0]], [[1,1,0,0],[1,1,0,0],[0,0,0,0],[0,0,0,0]]]";
    let ran =
        sandbox.run_with_input("find parent - --closest --rule B3/S2-i34q --json -o starts.npy", boards.as_bytes());
    assert!(ran.status == 0 && ran.stderr.contains("no room for the rule"), "{}", ran.stderr);
    let rows: Vec<_> =
        json_lines(&ran.stdout).into_iter().flat_map(|one| one["cells"].as_array().unwrap().clone()).collect();
    let cells: Vec<_> =
        rows.iter().flat_map(|row| row.as_str().unwrap().chars()).map(|cell| u8::from(cell == 'O')).collect();
    assert!(cells.len() == 32 && sandbox.read("starts.npy").ends_with(&cells));
    assert_eq!(sandbox.succeed("find parent starts.npy --closest --json").lines().count(), 2);
    // A grid that has a rule of its own is no stack.
    sandbox.succeed("run starts.npy -o cube.npy");
    sandbox.refuse("find parent cube.npy", "2-D");
}

#[cfg(unix)]
#[test]
fn ctrl_c_keeps_the_starts_that_were_found() {
    let sandbox = Sandbox::new();
    let ran =
        sandbox.interrupt("find parent block random --size 30x30 --seed 1 -g 3 --closest --timeout 600 -o starts.rle");
    assert_eq!((ran.status, sandbox.files()), (130, vec!["starts.interrupted.rle".to_owned()]), "{}", ran.stderr);
}
