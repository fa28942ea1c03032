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
        ("oscillator --size 4x4 --rule B03/S23", "B0"),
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
