//! Comparisons with a real `bgolly`.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::Sandbox;

/// The cells, places, rule and generation, as RLE without comments.
fn canonical(sandbox: &Sandbox, file: &str) -> String {
    let text = sandbox.succeed(&format!("convert {file} -"));
    text.lines().filter(|line| !line.starts_with("#C ") && !line.starts_with("#N")).collect::<Vec<_>>().join("\n")
}

/// Both programs run a file on, and must write the same cells in the same places.
fn check_run(sandbox: &Sandbox, start: &str, generations: u32) {
    let end = sandbox.json(&format!("run {start} -g {generations} -o ours.mc"))["generation"].to_string();
    if sandbox.bgolly(&format!("-a HashLife -m {end} -o theirs.mc {start}")).is_some() {
        assert_eq!(canonical(sandbox, "ours.mc"), canonical(sandbox, "theirs.mc"), "{}", canonical(sandbox, start));
    }
}

const RULES: [&str; 8] = [
    "B3/S23",
    "B36/S125",
    "B2-a/S12",
    "B2in3-q4cz5y6k/S1e2-n3-k4itw5ar7c",
    "B2/S34H",
    "B13/S012V",
    "W30",
    "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAQ",
];

#[test]
fn rules_and_topologies_give_golly_s_cells_in_golly_s_places() {
    let suffixes = [
        "",
        ":T14,11",
        ":P14,11",
        ":T14+3,11",
        ":T14,11-2",
        ":K14*,11",
        ":K14,12*",
        ":K14*+1,11",
        ":K13,12*+1",
        ":C14,11",
        ":S13",
        ":T0,11",
        ":T14,0",
        ":P0,12",
        ":P13,0",
    ];
    let sandbox = Sandbox::new();
    for (seed, (suffix, rule)) in suffixes.iter().flat_map(|suffix| RULES.map(|rule| (suffix, rule))).enumerate() {
        let soup = sandbox.succeed(&format!("run random --size 10x11 --seed {seed} -g 0 -o - --topology plane"));
        let data: String = soup.lines().skip(2).collect();
        // With no position, the header's size decides where the cells start.
        sandbox.write("start.rle", format!("x = 11, y = 10, rule = {rule}{suffix}\n{data}\n"));
        check_run(&sandbox, "start.rle", 17);
        let saved = ["saved.rle", "saved.mc", "saved.lif"][seed % 3];
        sandbox.succeed(&format!("run start.rle -g 5 -o {saved}"));
        check_run(&sandbox, saved, 9);
    }
}

#[test]
fn b0_on_the_plane_is_counted_as_golly_counts_it() {
    let sandbox = Sandbox::new();
    for rule in ["B03/S23", "B0123478/S01234678", "B02a/S1e3", "B01/S3V", "B024/S16H"] {
        sandbox.succeed(&format!("run random --size 9x9 --topology plane --seed 1 --rule {rule} -g 3 -o start.rle"));
        if let Some(expected) = sandbox.bgolly_population("-m 21 start.rle") {
            for engine in ["tiles", "hashlife"] {
                assert_eq!(
                    sandbox.json(&format!("run start.rle -g 18 --engine {engine}"))["population"],
                    expected,
                    "{rule}"
                );
            }
        }
    }
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

#[test]
fn every_pattern_that_comes_with_golly_runs_right_or_is_refused_by_name() {
    let (sandbox, folder) = (Sandbox::new(), Path::new("/usr/share/golly/Patterns"));
    if sandbox.bgolly("--help").is_none() || (!folder.is_dir() && std::env::var_os("CI").is_none()) {
        return;
    }
    let mut compared = 0;
    for path in files_under(folder).iter().filter(|path| path.extension().is_some_and(|extension| extension != "lua")) {
        let name = path.file_name().unwrap().to_str().unwrap();
        fs::copy(path, sandbox.path(name)).unwrap();
        let ran = sandbox.run(&format!("run {name} -g 64 --json"));
        if ran.status != 0 {
            let families =
                ["Generations", "Larger than Life", "rule table", "Rules table", "state 6", "zip archive holds"];
            assert!(ran.status == 2 && families.iter().any(|family| ran.stderr.contains(family)), "{}", ran.stderr);
            continue;
        }
        let (found, rule) = (ran.json(), ran.json()["rule"].as_str().unwrap().to_owned());
        let is_history = fs::read(path).unwrap().windows(11).any(|text| text == b"LifeHistory");
        if rule.starts_with("B0") && !found["size"].is_null() {
            assert!(ran.stderr.contains("B0"), "{name}");
            continue;
        }
        // Golly would count LifeHistory's dead states too, so it is given the live cells as Life.
        let file = if is_history { "live.mc" } else { name };
        sandbox.succeed(&format!("convert {name} live.mc"));
        let algorithm = if file.contains(".mc") { "HashLife" } else { "QuickLife" };
        let step = if file.contains(".mc") && found["size"].is_null() && found["generation"] == 64 { 64 } else { 1 };
        let expected =
            sandbox.bgolly_population(&format!("-a {algorithm} -m {} -i {step} {file}", found["generation"]));
        assert_eq!(found["population"].as_u64(), expected, "{name}");
        compared += 1;
    }
    assert!(compared > 150, "{compared}");
}
