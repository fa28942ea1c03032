//! Outputs that are streams, closed pipes and packed files.

use std::os::unix::fs::symlink;

use crate::support::{Ran, Sandbox};

fn with_closed_pipe(sandbox: &Sandbox, line: &str) -> Ran {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    sandbox.command(line).stdout(writer).output().unwrap().into()
}

#[test]
fn a_link_to_standard_output_writes_to_the_stream() {
    let sandbox = Sandbox::new();
    symlink("/proc/self/fd/1", sandbox.path("stream")).unwrap();
    let glider = sandbox.succeed("convert glider -");
    for (redirection, kept) in [(">>", "keep\n"), (">", "")] {
        sandbox.write("log", "keep\n");
        let convert = "conwaykit convert glider stream --format rle";
        let ran = sandbox.shell(&format!("{{ echo first; {convert}; {convert}; echo last; }} {redirection} log"));
        assert_eq!(ran.stderr, "");
        assert_eq!(sandbox.read("log"), format!("{kept}first\n{glider}{glider}last\n").as_bytes());
    }
    assert!(sandbox.path("stream").is_symlink());
    assert_eq!(sandbox.files(), ["log", "stream"]);
}

#[test]
fn a_dash_is_standard_output_for_a_trace_and_an_animation() {
    let sandbox = Sandbox::new();
    let trace = sandbox.succeed("run blinker --trace -");
    assert!(trace.starts_with("generation,population,") && trace.lines().count() == 3, "{trace}");
    assert!(sandbox.succeed("animate blinker --frames 2 -o -").starts_with("GIF89a"));
    assert!(sandbox.files().is_empty());
    sandbox.refuse("run blinker --trace - --json", "standard output");
    sandbox.refuse("run blinker --trace - -o -", "different files");
}

#[test]
fn the_status_is_the_same_when_nobody_reads() {
    let sandbox = Sandbox::new();
    for (line, status) in [
        ("find oscillator --size 3x3 --period 3", 1),
        ("smallest --rows 3 --max-columns 2", 1),
        ("period acorn --limit 10 --json", 3),
        ("run random --size 500x500 --seed 1 -o - --format png", 0),
        ("run glider -o - --format png", 0),
        ("run glider -g 1e15 --trace -", 0),
        ("animate glider -o -", 0),
    ] {
        let ran = with_closed_pipe(&sandbox, line);
        assert_eq!((ran.status, ran.stderr.as_str()), (status, ""), "{line}");
    }
    assert!(sandbox.files().is_empty());
}

#[test]
fn files_are_written_when_nobody_reads() {
    let sandbox = Sandbox::new();
    assert_eq!(with_closed_pipe(&sandbox, "find still-life --size 2x2 -o block.rle").status, 0);
    assert_eq!(sandbox.json("run block.rle")["population"], 4);
    assert_eq!(with_closed_pipe(&sandbox, "run glider -g 1e6 --trace - -o far.rle").status, 0);
    assert_eq!(sandbox.json("run far.rle -g 0")["generation"], 1_000_000);
}

#[test]
fn a_name_in_gz_is_packed_whatever_it_holds() {
    let sandbox = Sandbox::new();
    for (line, name) in [
        ("run glider --trace", "t.csv"),
        ("run glider --trace", "t.svg"),
        ("run glider -o", "x.svg"),
        ("run glider --format svg -o", "x"),
        ("animate glider --frames 2 -o", "x.gif"),
        ("census --size 3x4 -o", "x.png"),
    ] {
        sandbox.succeed(&format!("{line} {name}"));
        sandbox.succeed(&format!("{line} {name}.gz"));
        assert_eq!(sandbox.shell(&format!("gzip -dc {name}.gz | cmp - {name}")).status, 0, "{line} {name}");
    }
}

#[test]
fn a_trace_is_not_written_under_a_pictures_name() {
    Sandbox::new().refuse("run glider --trace t.png", "use .csv for a table or .svg for a plot");
}
