use crate::support::Sandbox;

#[test]
fn a_chain_of_formats_keeps_the_cells_and_the_name() {
    let sandbox = Sandbox::new();
    sandbox.write("0.rle", "#N Pair\n#O Someone\n#C Two objects\nx = 9, y = 3\nbo5b2o$2bo4b2o$3o!");
    for pair in ["0.rle", "1.mc.gz", "2.lif", "3.cells", "4.RLE"].windows(2) {
        let ran = sandbox.run(&format!("convert {} {}", pair[0], pair[1]));
        assert_eq!((ran.status, ran.stdout, ran.stderr), (0, String::new(), String::new()));
    }
    let expected =
        "#CXRLE Pos=0,0\n#N Pair\n#O Someone\n#C Two objects\nx = 9, y = 3, rule = B3/S23\nbo5b2o$2bo4b2o$3o!\n";
    assert_eq!(sandbox.read("4.RLE"), expected.as_bytes());
}

#[test]
fn a_loss_is_noted() {
    let ran = Sandbox::new().run("convert glider - --format cells --rule HighLife --shift 1,0");
    assert_eq!(ran.stdout, "!Rule: B36/S23\n!Name: glider\n.O.\n..O\nOOO\n");
    assert_eq!(ran.stderr, "note: dropped what cells cannot hold: the position\n");
}

#[test]
fn a_file_wins_over_a_name_and_a_pipe_is_read() {
    let sandbox = Sandbox::new();
    sandbox.write("glider", "2o$2o!");
    assert_eq!(sandbox.succeed("convert glider - --format apgcode"), "xs4_33\n");
    assert_eq!(sandbox.run_with_input("convert - - --format csv", b"xp2_7").stdout, "1\n1\n1\n");
}

#[test]
fn a_picture_shows_the_cells() {
    let sandbox = Sandbox::new();
    sandbox.succeed("convert conway conway.png --cell-size 1");
    let mut decoder = png::Decoder::new(std::io::Cursor::new(sandbox.read("conway.png")));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let samples = reader.next_frame(&mut pixels).unwrap().color_type.samples();
    let reds: Vec<_> = pixels.into_iter().step_by(samples).collect();
    assert_eq!(crate::support::squares_of_pixels(&reds, 15), sandbox.succeed("run conway -g 0"));
}

#[test]
fn a_pattern_is_cut_moved_and_combined() {
    let sandbox = Sandbox::new();
    let cells = |changes: &str| {
        sandbox.succeed(&format!("convert glider - --format life106 {changes}")).replace("#Life 1.06\n", "")
    };
    assert_eq!(cells("--shift -1e3,5 --reflect left-right --crop 1,0,2,2"), "-1001 5\n-1002 6\n");
    assert_eq!(cells("--intersection block"), "1 0\n");
    assert_eq!(cells("--difference beehive"), "2 1\n0 2\n");
    sandbox.refuse("convert conway x.rle --rotate 1", "--topology plane");
}

#[test]
fn two_readings_name_the_option_that_settles_them() {
    let sandbox = Sandbox::new();
    sandbox.write("pairs.txt", "[(0, 0), (0, 1), (1, 0), (1, 1)]");
    sandbox.refuse("period pairs.txt", "(--input-format table or --input-format coordinates)");
    sandbox.refuse("convert glider - --union pairs.txt", "(first convert it to RLE, with --input-format table or");
    assert_eq!(sandbox.succeed("convert pairs.txt - --format apgcode --input-format coordinates"), "xs4_33\n");
}

#[test]
fn a_picture_is_read_by_its_cell_size() {
    let sandbox = Sandbox::new();
    sandbox.succeed("convert glider glider.gif --cell-size 3");
    assert_eq!(sandbox.json("period glider.gif --cell-size 3 --topology plane")["period"], 4);
    assert_eq!(sandbox.json("run glider.gif -g 0")["population"], 5);
    assert_eq!(sandbox.json("run glider.gif -g 0 --cell-size 1")["population"], 45);
}

#[test]
fn a_file_that_is_cut_off_is_refused_unless_it_is_salvaged() {
    let run = |command| Sandbox::new().run_with_input(command, b"x = 3, y = 3\nbo$2bo");
    let refused = run("match - glider");
    assert!(refused.status == 2 && refused.stderr.ends_with("(--salvage)\n"), "{}", refused.stderr);
    let ran = run("run - --salvage --json");
    assert!(ran.status == 0 && ran.stderr.starts_with("warning: part of the pattern is missing"), "{}", ran.stderr);
    assert!(ran.stdout.contains(r#""notes":[{"kind":"cut-off""#), "{}", ran.stdout);
}

#[test]
fn marks_are_written_but_not_counted() {
    let sandbox = Sandbox::new();
    sandbox.write("h.rle", "x = 5, y = 1, rule = LifeHistory\nD.ACA!");
    sandbox.succeed("convert h.rle h.rle --rotate 1");
    assert!(sandbox.read("h.rle").ends_with(b"rule = LifeHistory\nD2$A$C$A!\n"));
    assert_eq!(sandbox.json("run h.rle -o later.rle")["population"], 3);
    assert!(sandbox.read("later.rle").ends_with(b"rule = LifeHistory\n.D2$.B$ACA$.B!\n"));
    assert!(sandbox.succeed("run blinker --rule LifeHistory -o -").ends_with("rule = LifeHistory\n.A$BAB$.A!\n"));
    assert!(sandbox.succeed("convert h.rle - --rule Life").ends_with("rule = B3/S23\no$o$o!\n"));
}

#[test]
fn any_pattern_of_a_file_can_be_named() {
    let sandbox = Sandbox::new();
    sandbox.succeed("find still-life --size 4x4 --topology torus --population 4 --all -o all.rle");
    assert_eq!(sandbox.json("run all.rle")["notes"][0]["kind"], "members");
    assert_eq!(sandbox.json("run all.rle --member 2")["size"], serde_json::json!([4, 4]));
    sandbox.write("two.rle", "x = 1, y = 1\no!\n#N square\nx = 2, y = 2\n2o$2o!");
    assert_eq!(sandbox.run("match gosper-gun two.rle#square").status, 0);
    sandbox.refuse("run two.rle --member 3", "1. (no name), 2. square (--member)");
}

#[test]
fn one_pattern_is_not_written_over_the_file_that_it_shares() {
    let (sandbox, both) = (Sandbox::new(), "x = 3, y = 1\n3o!\nx = 2, y = 2\n2o$2o!\n");
    sandbox.write("two.rle", both);
    for line in ["convert two.rle two.rle --rotate 1", "convert two.rle#2 ./two.rle", "run two.rle -o two.rle"] {
        let ran = sandbox.run(line);
        assert!(ran.status == 2 && ran.stderr.contains("write to another file"), "{line}: {}", ran.stderr);
        assert_eq!(sandbox.read("two.rle"), both.as_bytes());
    }
    sandbox.succeed("convert two.rle#2 one.rle");
    sandbox.succeed("convert one.rle one.rle --rotate 1");
}

#[test]
fn a_map_is_read_and_written_in_its_own_symbols() {
    let sandbox = Sandbox::new();
    sandbox.write("map.txt", "#....\n.L...\n.L...\n");
    let line = "run map.txt --symbols .L# --rule /2/3 --topology box -g 1 -o - --output-symbols -*+";
    assert_eq!(sandbox.succeed(line), "-----\n*+*--\n*+*--\n");
    sandbox.refuse("run map.txt --symbols .L#", "--rule");
    sandbox.refuse("run glider --symbols .#", "for reading a file");
    sandbox.refuse("convert glider out.rle --output-symbols .#", "writes rows");
}
