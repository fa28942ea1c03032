use crate::support::Sandbox;

#[test]
fn known_populations_are_reached_by_every_engine() {
    for (name, generations, population) in [("r-pentomino", 1103, 116), ("acorn", 5206, 633), ("diehard", 130, 0)] {
        for engine in ["auto", "tiles", "hashlife"] {
            assert_eq!(
                Sandbox::new().json(&format!("run {name} -g {generations} --engine {engine}"))["population"],
                population
            );
        }
    }
}

#[test]
fn numbers_are_exact_beyond_128_bits_and_survive_a_file() {
    let sandbox = Sandbox::new();
    let far = "401734511064747568885490523085290650630550748445698208825344";
    for line in ["run glider -g 2^200 -o far.mc", "run far.mc -g 0 -o far.rle", "run far.rle -g 0"] {
        let found = sandbox.json(line);
        assert_eq!([&found["bounding_box"]["x"], &found["bounding_box"]["y"]].map(ToString::to_string), [far; 2]);
        assert_eq!(found["generation"].to_string(), "1606938044258990275541962092341162602522202993782792835301376");
    }
}

#[test]
fn a_vast_pattern_is_drawn_but_not_written_out() {
    let sandbox = Sandbox::new();
    sandbox.succeed("run gosper-gun -g 1e12 -o gun.png");
    let ran = sandbox.run("run gosper-gun -g 1e12 -o gun.rle");
    assert!(ran.status == 2 && ran.stderr.contains("166666666713 cells"), "{}", ran.stderr);
    assert_eq!(sandbox.json("run gun.interrupted.mc -g 0")["population"], 166_666_666_713u64);
    sandbox.refuse("run pulsar --rule B2/S -g 1e6 --memory 1M", "memory");
}

#[test]
fn a_trace_records_each_step() {
    let sandbox = Sandbox::new();
    sandbox.succeed("run glider -g 10 --step 4 --trace trace.csv");
    let expected = "generation,population,x,y,width,height\n0,5,0,0,3,3\n4,5,1,1,3,3\n8,5,2,2,3,3\n10,5,2,3,3,3\n";
    assert_eq!(sandbox.read("trace.csv"), expected.as_bytes());
    sandbox.succeed("run acorn -g 100 --trace trace.svg");
    assert!(sandbox.read("trace.svg").starts_with(b"<svg"));
}
