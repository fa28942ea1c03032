use conwaykit::{Conditions, Grid};
use serde_json::json;

use crate::support::{Sandbox, gif_frames};

#[test]
fn a_run_has_the_library_s_cells_however_it_is_cut() {
    let (sandbox, mask) = (Sandbox::new(), Grid::random(&[9, 14], 2).unwrap());
    sandbox.write("mask.txt", mask.to_string());
    let conditions = Conditions::new().with_frozen(mask).with_noise(0.01).with_update(0.9).with_seed(1);
    let start = Grid::random(&[9, 14], 1).unwrap().with_topology("live,reflect".parse().unwrap()).unwrap();
    let expected = format!("{}\n", start.with_conditions(conditions).unwrap().evolve(30));
    let (first, flags) =
        ("run random --size 9x14 --topology live,reflect", "--frozen mask.txt --noise 0.01 --update 0.9 --seed 1");
    assert_eq!(sandbox.succeed(&format!("{first} {flags} -g 30")), expected);
    for file in ["a.rle", "a.mc", "a.npy"] {
        sandbox.succeed(&format!("{first} {flags} -g 12 -o {file}"));
        assert_eq!(sandbox.succeed(&format!("run {file} {flags} -g 18")), expected, "{file}");
    }
}

#[test]
fn a_chosen_seed_of_noise_is_reported() {
    let sandbox = Sandbox::new();
    let first = sandbox.json("run glider --size 40x40 --noise 0.2 -o a.rle");
    sandbox.succeed(&format!("run glider --size 40x40 --noise 0.2 --seed {} -o b.rle", first["seed"]));
    assert_eq!(sandbox.read("a.rle"), sandbox.read("b.rle"));
}

#[test]
fn a_file_keeps_the_edges_or_says_that_it_cannot() {
    let sandbox = Sandbox::new();
    for edges in ["wrap,dead", "reflect", "grow,dead"] {
        for (extension, keeps) in
            [("rle", true), ("mc", true), ("npy", true), ("png", true), ("cells", false), ("json", false)]
        {
            let notes = sandbox.json(&format!("run glider --size 6x7 --topology {edges} -o a.{extension}"))["notes"]
                .to_string();
            let reopened = sandbox.json(&format!("run a.{extension} -g 0"));
            assert_eq!((reopened["topology"] == edges, notes.contains("dropped")), (keeps, !keeps), "{extension}");
        }
    }
}

#[test]
fn a_grid_grows_in_a_run_a_history_and_an_animation() {
    let sandbox = Sandbox::new();
    let found = sandbox.json("run glider --size 1x3x3 --topology grow -g 6 --history h.npy --trace t.csv");
    assert_eq!(
        (&found["population"], &found["size"], &found["topology"]),
        (&json!(112), &json!([13, 15, 15]), &json!("grow"))
    );
    let (history, frame) = (sandbox.read("h.npy"), 13 * 15 * 15);
    let frames: Vec<_> = history[history.len() - 7 * frame..].chunks(frame).collect();
    assert_eq!([0, 6].map(|at| frames[at].iter().filter(|&&cell| cell == 1).count()), [5, 112]);

    sandbox.succeed("animate glider --topology grow --frames 9 -o grown.gif");
    sandbox.succeed("animate glider --size 19x19 --topology box --frames 9 -o box.gif");
    assert!(gif_frames(&sandbox.read("grown.gif")) == gif_frames(&sandbox.read("box.gif")));
}

#[test]
fn what_cannot_take_them_refuses_by_name() {
    let sandbox = Sandbox::new();
    for (line, cause) in [
        ("run glider --noise 0.1", "finite grid"),
        ("run glider --size 9x9 --update 2", "update is a probability"),
        ("run glider --size 9x9 --frozen gosper-gun", "--frozen"),
        ("run glider --size 9x9 --topology wrap,dead,live", "3 edges"),
        ("run glider --size 9x9 --topology wrap,mirror", "reflect"),
        ("run glider --size 9x9 --topology grow,live", "live edge"),
        ("run glider --size 9x9 --topology grow --noise 0.1", "noise"),
        ("run glider --size 9x9 --topology grow --rule B0/S", "born"),
        ("run glider --size 9x9 --topology grow -g 1e9", "memory"),
        ("period glider --size 9x9 --topology grow", "grow"),
        ("census --size 3x3 --topology live", "'live'"),
        ("find still-life --size 4x4 --topology wrap,dead", "'wrap,dead'"),
        ("smallest --rows 3 --topology reflect", "'reflect'"),
    ] {
        sandbox.refuse(line, cause);
    }
}
