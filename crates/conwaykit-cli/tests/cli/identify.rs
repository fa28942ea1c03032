use serde_json::json;

use crate::support::Sandbox;

#[test]
fn a_methuselah_and_a_gun_are_told_in_json() {
    let sandbox = Sandbox::new();
    let ash = sandbox.json("identify r-pentomino");
    assert_eq!((&ash["kind"], &ash["lifespan"], &ash["counts"]["xq4_153"]), (&json!("ash"), &json!(1103), &json!(6)));
    let gun = sandbox.json("identify gosper-gun");
    assert_eq!((&gun["kind"], &gun["period"], &gun["emits"]), (&json!("gun"), &json!(30), &json!({"xq4_153": 1})));
}

#[test]
fn a_file_s_own_words_come_first_and_stay_text() {
    let sandbox = Sandbox::new();
    sandbox.write("a.rle", "#N Two\u{1b}[2J\n#O Ann\n#C Side by side.\nx = 5, y = 2\n2ob2o$2ob2o!");
    assert_eq!(sandbox.succeed("identify a.rle"), "Two\\u{1b}[2J, by Ann\n  Side by side.\nIt is 2 blocks.\n");
}

#[test]
fn what_is_not_proved_is_unknown_and_period_points_here() {
    let sandbox = Sandbox::new();
    let ran = sandbox.run("identify acorn --limit 500 --json");
    assert_eq!((ran.status, &ran.json()["result"]), (3, &json!("unknown")));
    assert_eq!(ran.json()["seen"]["generations"], 500);
    assert!(sandbox.run("period r-pentomino --limit 100").stdout.contains("conwaykit identify"));
}

#[test]
fn the_names_of_objects_are_patterns() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json("identify Half-Bakery")["apgcode"], "xs14_g88m952z121");
    assert_eq!(sandbox.json("identify copperhead")["speed"], "c/10 orthogonal");
    assert!(sandbox.json("patterns --objects")["patterns"].as_array().unwrap().len() > 100);
}

#[test]
fn objects_are_listed_and_drawn() {
    let sandbox = Sandbox::new();
    let found = sandbox.json("objects r-pentomino -g 1e12 -o ash.svg");
    assert_eq!((found["objects"].as_array().unwrap().len(), &found["unsettled"]), (25, &json!(0)));
    assert!(String::from_utf8(sandbox.read("ash.svg")).unwrap().contains("8 x block"));
    assert_eq!(sandbox.json("objects r-pentomino")["unsettled"], 5);
    assert_eq!(sandbox.run("objects random --size 4x4x4").status, 2);
}

#[test]
fn match_says_where_or_that_there_is_none() {
    let sandbox = Sandbox::new();
    let found = sandbox.json("match gosper-gun block");
    assert_eq!(found["matches"][1], json!({"x": 0, "y": 4, "orientation": "identity", "phase": 0}));
    assert_eq!(sandbox.run("match gosper-gun glider --orientations --phases").status, 1);
    assert_eq!(sandbox.run("match gosper-gun acorn --phases").status, 2);
}

#[test]
fn verdicts_under_a_history_rule_are_about_the_live_cells() {
    let sandbox = Sandbox::new();
    sandbox.write("h.rle", "x = 5, y = 3, rule = LifeHistory\nBC2BD$2BA$3A!");
    assert_eq!(sandbox.json("identify h.rle --states")["name"], "glider");
    assert_eq!(sandbox.json("period h.rle --states")["apgcode"], "xq4_153");
    assert_eq!(sandbox.json("objects h.rle --states -g 100")["counts"], json!({"xq4_153": 1}));
    assert_eq!(sandbox.json("match h.rle h.rle --states")["matches"][0]["x"], 0);
}

#[test]
fn several_patterns_give_a_line_each_in_spite_of_a_bad_one() {
    let sandbox = Sandbox::new();
    let ran = sandbox.run("identify block missing.rle acorn --limit 100 --json");
    let lines: Vec<serde_json::Value> = ran.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(lines.iter().map(|line| &line["result"]).collect::<Vec<_>>(), ["found", "error", "unknown"]);
    assert_eq!((ran.status, &lines[2]["pattern"]), (2, &json!("acorn")));
    let ran = sandbox.run("identify glider acorn --limit 100");
    assert_eq!((ran.status, ran.stdout.lines().count()), (3, 2));
}

#[test]
fn a_timeout_ends_work_that_would_not_end() {
    let ran =
        Sandbox::new().run("identify random --size 300x300 --rule B2/S --seed 1 --limit 1e18 --timeout 0.1 --json");
    assert_eq!((ran.status, &ran.json()["seen"]["timed_out"]), (3, &json!(true)));
}
