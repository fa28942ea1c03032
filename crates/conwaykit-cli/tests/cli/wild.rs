//! Odd files of the kinds that people share. `wild/expected.tsv` gives the population of each, or `error`.

use std::path::Path;

use crate::support::{Ran, Sandbox};

#[test]
fn each_file_gives_its_population_or_is_refused() {
    let (folder, mut faults) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/wild"), Vec::new());
    for row in include_str!("../wild/expected.tsv").lines().skip(1) {
        let [file, generations, expected, _] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let sandbox = Sandbox::new();
        let mut command = sandbox.command(&format!("run -g {generations} --json"));
        let ran = Ran::from(command.arg(folder.join(file)).output().unwrap());
        let found = if ran.status == 2 { "error".to_owned() } else { ran.json()["population"].to_string() };
        if !expected.split('|').any(|expected| expected == found) {
            faults.push(format!("{file}: {found}, not {expected}. {}", ran.stderr));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
