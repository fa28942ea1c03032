//! Memory and threads that the system will not give.

use crate::support::Sandbox;

#[test]
fn work_past_a_ulimit_is_refused() {
    for limit in ["-v 200000", "-d 200000"] {
        let ran = Sandbox::new().shell(&format!("ulimit {limit}; conwaykit run random --size 60000x60000"));
        assert!(ran.status == 2 && ran.stderr.contains("of memory"), "{limit}: {}", ran.stderr);
    }
}

#[test]
fn work_goes_on_when_no_thread_can_be_had() {
    let sandbox = Sandbox::new();
    for (line, key) in [
        ("census --size 5x5", "periods"),
        ("find oscillator --size 4x4 --period 2", "result"),
        ("run random --size 4000x4001 --seed 1 -g 70", "population"),
    ] {
        // No system has room for such a stack.
        let ran = sandbox.shell(&format!("export RUST_MIN_STACK={}; conwaykit {line} --threads 4 --json", 1u64 << 60));
        assert_eq!(ran.status, 0, "{line}: {}", ran.stderr);
        assert_eq!(ran.json()[key], sandbox.json(line)[key]);
    }
}

#[test]
fn a_soup_search_that_fills_its_memory_stops_cleanly_and_again_on_resuming() {
    let sandbox = Sandbox::new();
    let line = "ulimit -v 120000; conwaykit soups --rule B5678/S45678 -n 1e8 --checkpoint v.json";
    for says_so_far in [true, false] {
        let ran = sandbox.shell(line);
        assert!(ran.status == 2 && ran.stderr.contains("--memory"), "{}", ran.stderr);
        assert!(!says_so_far || ran.stderr.contains("% in v.json"), "{}", ran.stderr);
    }
}

#[test]
fn results_are_printed_though_the_checkpoint_cannot_be_written() {
    let sandbox = Sandbox::new();
    for (line, key) in [("soups -n 200", "counts"), ("census --size 4x5 --cycles", "cycles")] {
        let ran = sandbox.shell(&format!("ulimit -f 2; conwaykit {line} --json --checkpoint {key}.json"));
        assert!(ran.status == 2 && ran.stderr.contains(&format!("{key}.json")), "{}", ran.stderr);
        assert_eq!(ran.json()[key], sandbox.json(line)[key]);
    }
}
