//! Comparisons with a real `bgolly`. `scripts/test` runs them if it is installed, and so does `cargo test golly:: -- --ignored`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::Sandbox;

/// The cells, places, rule and generation, as RLE without comments.
fn canonical(sandbox: &Sandbox, file: &str) -> String {
    let text = sandbox.succeed(&format!("convert {file} -"));
    text.lines().filter(|line| !line.starts_with("#C ") && !line.starts_with("#N")).collect::<Vec<_>>().join("\n")
}

/// Both programs run a file on, and must write the same cells in the same places.
fn check_run(sandbox: &Sandbox, start: &str, generations: u32) {
    let end = sandbox.json(&format!("run {start} -g {generations} -o ours.mc"))["generation"].to_string();
    sandbox.bgolly(&format!("-a HashLife -m {end} -o theirs.mc {start}"));
    assert_eq!(canonical(sandbox, "ours.mc"), canonical(sandbox, "theirs.mc"), "{}", canonical(sandbox, start));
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
#[ignore = "needs bgolly"]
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
#[ignore = "needs bgolly"]
fn b0_on_the_plane_is_counted_as_golly_counts_it() {
    let sandbox = Sandbox::new();
    for rule in ["B03/S23", "B0123478/S01234678", "B02a/S1e3", "B01/S3V", "B024/S16H"] {
        sandbox.succeed(&format!("run random --size 9x9 --topology plane --seed 1 --rule {rule} -g 3 -o start.rle"));
        let expected = sandbox.bgolly_population("-m 21 start.rle");
        for engine in ["tiles", "hashlife"] {
            assert_eq!(
                sandbox.json(&format!("run start.rle -g 18 --engine {engine}"))["population"],
                expected,
                "{rule}"
            );
        }
    }
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

const GOLLY: &str = "/usr/share/golly";

/// How `bgolly` is told to run a rule that is not two-state.
fn algorithm_for(rule: &str) -> Option<Vec<String>> {
    let words = match rule.as_bytes() {
        [b'R', b'0'..=b'9', ..] => vec!["-a", "Larger than Life"],
        _ if rule.matches('/').count() == 2 && !rule.starts_with("MAP") => vec!["-a", "Generations"],
        [b'W', b'0'..=b'9', ..] | [b'M', b'A', b'P', ..] => return None,
        _ if rule.contains('/') => return None,
        _ => vec!["-a", "RuleLoader", "-s", "/usr/share/golly/Rules/"],
    };
    Some(words.into_iter().map(String::from).collect())
}

/// The states and their places within the bounding box. Golly's RLE has no position.
fn states_in(sandbox: &Sandbox, file: &str) -> String {
    let text = sandbox.succeed(&format!("convert {file} - --topology plane --states"));
    text.lines().skip_while(|line| !line.starts_with('x')).collect()
}

/// Both programs run a file on, and then Golly runs what conwaykit wrote half-way. All must have the same states.
fn check_states(sandbox: &Sandbox, start: &str, generations: u32, algorithm: &[String]) {
    let is_larger = algorithm[1].starts_with("Larger");
    let (extension, half) = (if is_larger { "rle" } else { "mc" }, generations / 2);
    let end =
        sandbox.json(&format!("run {start} -g {generations} -o ours.{extension} --states"))["generation"].to_string();
    sandbox.succeed(&format!("run {start} -g {half} -o half.{extension} --states"));
    for file in [start, &format!("half.{extension}")] {
        let theirs = format!("theirs.{extension}");
        let mut bgolly = Command::new("bgolly");
        bgolly.args(algorithm).args(["-q", "-q", "-m", &end, "-o", &theirs, file]).current_dir(sandbox.path(""));
        assert!(bgolly.output().unwrap().status.success(), "{start}");
        let form = if is_larger { states_in } else { placed_states_in };
        assert!(form(sandbox, &format!("ours.{extension}")) == form(sandbox, &theirs), "{start} as {file}");
        fs::remove_file(sandbox.path(&theirs)).unwrap();
    }
}

/// As a macrocell file, in which a giant stays small.
fn placed_states_in(sandbox: &Sandbox, file: &str) -> String {
    let text = sandbox.succeed(&format!("convert {file} - --format mc --states"));
    text.lines().filter(|line| !line.starts_with('#')).collect::<Vec<_>>().join("\n")
}

#[test]
#[ignore = "needs bgolly"]
fn many_states_and_long_ranges_give_golly_s_states() {
    let sandbox = Sandbox::new();
    let rules = [
        ("345/2/4", 4, &["", ":T14,11", ":P14,11", ":K14*,11", ":S13", ":T0,11", ":P13,0"][..]),
        ("12/2-a/5", 5, &["", ":C14,11"]),
        ("34/2/3H", 3, &[""]),
        ("012/13/20V", 20, &[""]),
        ("LifeHistory", 7, &["", ":T14+3,11"]),
        ("WireWorld", 4, &["", ":T14,11", ":P0,12"]),
        ("Langtons-Ant", 10, &["", ":T14,11"]),
        ("R2,C3,M1,S3..8,B3..5,NM", 3, &["", ":T14,11", ":P14,11"]),
        ("R3,C0,M0,S5..12,B6..9,NN", 2, &["", ":T14,11"]),
        ("R4,C4,M1,S6..20,B7..12,NC", 4, &["", ":P14,11"]),
    ];
    let mut seed = 1u64;
    for (rule, states, suffix) in rules.iter().flat_map(|rule| rule.2.iter().map(|suffix| (rule.0, rule.1, suffix))) {
        let mut cell = |_| {
            seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            char::from(b".ABCDEFGHIJKLMNOPQRS"[[0, 1, (seed >> 40) as usize % states][(seed >> 33) as usize % 3]])
        };
        let data: String = (0..10).map(|_| (0..11).map(&mut cell).chain(['$']).collect::<String>()).collect();
        sandbox.write("start.rle", format!("x = 11, y = 10, rule = {rule}{suffix}\n{data}!\n"));
        check_states(&sandbox, "start.rle", 12, &algorithm_for(rule).unwrap());
    }
}

#[test]
#[ignore = "needs bgolly"]
fn every_pattern_that_comes_with_golly_runs_right_or_is_refused_by_name() {
    let (sandbox, folder) = (Sandbox::new(), Path::new(GOLLY).join("Patterns"));
    let (mut compared, mut with_states) = (0, 0);
    for path in files_under(&folder).iter().filter(|path| path.extension().is_some_and(|extension| extension != "lua"))
    {
        let name = path.file_name().unwrap().to_str().unwrap();
        fs::copy(path, sandbox.path(name)).unwrap();
        let ran = sandbox.run(&format!("run {name} -g 0 --json --states"));
        if ran.status != 0 {
            let causes = ["machines, which is not supported", "patterns, so name one", "zip archive holds no pattern"];
            assert!(ran.status == 2 && causes.iter().any(|cause| ran.stderr.contains(cause)), "{}", ran.stderr);
            continue;
        }
        let rule = ran.json()["rule"].as_str().unwrap().to_owned();
        if let Some(mut algorithm) = algorithm_for(&rule) {
            let mut start = name;
            // `bgolly` cannot open a zip archive, so it is given the cells and the table apart.
            if name.ends_with(".zip") {
                start = "unpacked.mc";
                sandbox.succeed(&format!("convert {name} {start}"));
                let ours = sandbox.succeed(&format!("run {name} -g 0 -o -"));
                if let Some(table) = ours.find("\n@RULE") {
                    sandbox.write(&format!("{rule}.rule"), &ours[table + 1..]);
                    algorithm[3] = "./".to_owned();
                }
            }
            check_states(&sandbox, start, if rule.starts_with("R500") { 2 } else { 16 }, &algorithm);
            with_states += 1;
            if rule != "LifeHistory" || name.ends_with(".zip") {
                continue;
            }
        }
        if rule.starts_with("B0") && !ran.json()["size"].is_null() {
            assert!(ran.stderr.contains("B0"), "{name}");
            continue;
        }
        let found = sandbox.json(&format!("run {name} -g 64"));
        // Golly would count LifeHistory's dead states too, so it is given the live cells as Life.
        let file = if rule == "LifeHistory" { "live.mc" } else { name };
        let plain = if rule == "LifeHistory" { "--rule Life" } else { "" };
        sandbox.succeed(&format!("convert {name} live.mc {plain}"));
        let algorithm = if file.contains(".mc") { "HashLife" } else { "QuickLife" };
        let step = if file.contains(".mc") && found["size"].is_null() && found["generation"] == 64 { 64 } else { 1 };
        let expected =
            sandbox.bgolly_population(&format!("-a {algorithm} -m {} -i {step} {file}", found["generation"]));
        assert_eq!(found["population"], expected, "{name}");
        compared += 1;
    }
    assert!(compared > 150 && with_states > 122, "{compared}, {with_states}");
}
