//! Work that cannot end as asked is kept.

use crate::support::Sandbox;

/// Checks that the file holds just what `start` comes to at the file's generation, which is not 0.
#[track_caller]
fn assert_goes_on(sandbox: &Sandbox, file: &str, start: &str) {
    let saved = sandbox.json(&format!("run {file} -g 0"));
    assert_ne!(saved["generation"], 0);
    let again = sandbox.json(&format!("{start} -g {}", saved["generation"]));
    for key in ["population", "bounding_box", "rule", "topology", "size"] {
        assert_eq!(saved[key], again[key], "{file}: {key}");
    }
}

#[test]
fn a_result_that_its_format_cannot_hold_is_kept() {
    let sandbox = Sandbox::new();
    for (output, kept) in [("o.cells", "o.interrupted.mc"), ("- --format npy", "conwaykit.interrupted.mc")] {
        let ran = sandbox.run(&format!("run gosper-gun -g 1e6 -o {output}"));
        assert_eq!(ran.status, 2);
        assert!(ran.stderr.contains(&format!("saved generation 1000000 in {kept}")), "{}", ran.stderr);
        assert_goes_on(&sandbox, kept, "run gosper-gun");
    }
    assert_eq!(sandbox.files().len(), 2);
}

#[test]
fn a_result_that_cannot_be_written_is_kept() {
    let sandbox = Sandbox::new();
    let ran = sandbox.shell("ulimit -f 8; conwaykit run glider --size 500x500 -g 9 -o o.csv");
    assert_eq!((ran.status, sandbox.files()), (2, vec!["o.interrupted.rle".to_owned()]), "{}", ran.stderr);
    assert_goes_on(&sandbox, "o.interrupted.rle", "run glider --size 500x500");
}

#[test]
fn a_run_that_fills_its_budget_is_kept() {
    let start = "run random --size 16x16 --seed 1 --topology plane --rule B2/S";
    for engine in ["auto", "tiles"] {
        let sandbox = Sandbox::new();
        let ran = sandbox.run(&format!("{start} -g 1e5 --memory 1M --engine {engine} -o o.mc"));
        assert_eq!((ran.status, sandbox.files()), (2, vec!["o.interrupted.mc".to_owned()]), "{}", ran.stderr);
        assert_goes_on(&sandbox, "o.interrupted.mc", start);
    }
}

#[test]
fn a_hang_up_keeps_the_rule_the_topology_and_the_generation() {
    for (space, output, kept) in [
        ("--size 60x60 --topology klein --rule B2/S", "o.npy", "o.interrupted.npy"),
        ("--size 60x60 --topology klein --rule B2/S", "o.png", "o.interrupted.rle"),
        ("--size 9x9x9 --topology box --rule B4/S4", "o.rle3", "o.interrupted.npy"),
    ] {
        let (sandbox, start) = (Sandbox::new(), format!("run random --seed 1 {space}"));
        let ran = sandbox.signal_once_tracing("", &format!("{start} -g 1e15 -o {output}"), "HUP");
        assert_eq!((ran.status, sandbox.files()), (130, vec![kept.to_owned()]), "{}", ran.stderr);
        assert_goes_on(&sandbox, kept, &start);
    }
}

#[test]
fn a_signal_that_was_ignored_stays_ignored() {
    for signal in ["INT", "HUP"] {
        let sandbox = Sandbox::new();
        let ran = sandbox.signal_once_tracing(
            &format!("trap '' {signal};"),
            "run blinker --size 5x5 -g 20000 -o o.rle",
            signal,
        );
        assert_eq!((ran.status, sandbox.files()), (0, vec!["o.rle".to_owned()]), "{}", ran.stderr);
    }
}
