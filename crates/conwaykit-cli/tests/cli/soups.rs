use serde_json::json;

use crate::support::Sandbox;

#[test]
fn the_table_names_objects_and_soups_that_open_again() {
    let sandbox = Sandbox::new();
    let text = sandbox.succeed("soups -n 2 --seed k_test");
    assert!(text.contains("32  xp2_7 (blinker)") && text.contains("1,947  soup:k_test1"), "{text}");
    let found = sandbox.json("soups -n 2 --seed k_test");
    assert_eq!((&found["soups"], &found["counts"]["xq4_153"], &found["unsettled"]), (&json!(2), &json!(6), &json!([])));
    assert_eq!(found["samples"]["xq4_153"], json!(["soup:k_test1"]));
    assert_eq!(found["longest_lived"][1], json!({"soup": "soup:k_test0", "lifespan": 335}));
    assert_eq!(sandbox.json("run soup:k_test0 -g 335")["population"], 31);
    assert_eq!(sandbox.json("run soup:D8_1/k_test0 --size 40x40 --rule B36/S23 -g 0")["rule"], "B36/S23");
}

#[test]
fn shards_merge_to_the_whole() {
    let sandbox = Sandbox::new();
    for shard in 1..=2 {
        sandbox.succeed(&format!("soups -n 30 --symmetry C2_1 --shard {shard}/2 --checkpoint {shard}.json"));
    }
    let [mut merged, mut whole] =
        ["--merge 2.json 1.json", "-n 30 --symmetry C2_1"].map(|more| sandbox.json(&format!("soups {more}")));
    assert!(merged["seconds"].take().is_number() && whole["seconds"].take().is_number());
    assert_eq!(merged, whole);
    sandbox.refuse("soups --merge 1.json", "shard 2/2");
    sandbox.refuse("census --merge 1.json 2.json", "not a census checkpoint");
}

#[test]
fn what_cannot_be_searched_is_refused_with_the_way_out() {
    let sandbox = Sandbox::new();
    sandbox.refuse("soups -n 1e9 --rule B2/S", "--keep-going");
    sandbox.refuse("soups --symmetry D8_2", "D8_1, D8_4");
    sandbox.refuse("run soup:D8_2/x", "D8_1, D8_4");
}

#[test]
fn starts_come_from_a_file_or_a_pipe_and_their_names_open() {
    let sandbox = Sandbox::new();
    let list = "x = 3, y = 1, rule = B36/S23\n3o!\n#N Glider\nx = 3, y = 3, rule = B36/S23\nbo$2bo$3o!\n";
    sandbox.write("two.rle", list);
    let found = sandbox.json("soups --from two.rle");
    assert_eq!((&found["rule"], &found["numbers"]), (&json!("B36/S23"), &json!({"xp2_7": [0], "xq4_153": [1]})));
    assert_eq!(
        sandbox.json(&format!("identify {}", found["samples"]["xq4_153"][0].as_str().unwrap()))["name"],
        "glider"
    );
    assert!(sandbox.succeed("soups --from two.rle").contains("c/4 diagonal"));
    assert_eq!(sandbox.run_with_input("soups --from - --json", list.as_bytes()).json()["counts"], found["counts"]);
    assert_eq!(sandbox.json("soups --from two.rle -n 1")["counts"], json!({"xp2_7": 1}));
    assert_eq!(sandbox.json("soups --from two.rle --shard 2/2")["numbers"], json!({"xq4_153": [1]}));

    sandbox.write("mixed.rle", format!("{list}x = 2, y = 2\n2o$2o!\n"));
    sandbox.refuse("soups --from mixed.rle", "--rule");
    assert_eq!(sandbox.json("soups --from mixed.rle --rule B3/S23")["soups"], 3);
}

#[test]
fn soups_of_another_size_and_density_have_names_too() {
    let sandbox = Sandbox::new();
    let life = &sandbox.json("soups -n 20 --size 8x32 --density 0.3 --seed s")["longest_lived"][0];
    let name = life["soup"].as_str().unwrap();
    assert!(name.starts_with("soup:C1,8x32,0.3/s"), "{name}");
    assert_eq!(sandbox.json(&format!("identify {name}"))["lifespan"], life["lifespan"]);
    sandbox.refuse("soups --size 8x32 --symmetry D8_1", "square");
    sandbox.refuse("soups --density 2", "from 0 to 1");
}

#[cfg(unix)]
#[test]
fn ctrl_c_shows_the_counts_so_far() {
    let ran = Sandbox::new().interrupt("soups -n 1e12 --json");
    assert!(ran.status == 130 && ran.json()["counts"]["xs4_33"].as_u64() > Some(0), "{}", ran.stderr);
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_ends_an_endless_stream_with_its_counts() {
    // More has been read than is ever left waiting by the time that the signal comes.
    let script = "mkfifo starts; conwaykit soups --from starts --json & \
                  { yes '#C One block after another, each in a line of its own\n2o$2o!' | head -n 200000; kill $!; printf 2o; } > starts; wait $!";
    let ran = Sandbox::new().shell(script);
    let report = ran.json();
    assert!(ran.status == 130 && report["soups"] == report["counts"]["xs4_33"], "{}", ran.stderr);
}
