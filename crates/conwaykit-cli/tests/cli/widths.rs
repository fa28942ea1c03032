use serde_json::{Value, json};

use crate::support::Sandbox;

fn holds(answer: &Value, width: u64) -> bool {
    answer["families"].as_array().unwrap().iter().any(|family| {
        let [first, step] = ["first", "step"].map(|key| family[key].as_u64().unwrap());
        width >= first && (width - first).is_multiple_of(step)
    })
}

#[test]
fn families_give_the_widths_of_a_plain_enumeration() {
    for line in include_str!("../widths.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let ran = Sandbox::new().run(&format!("widths --rows {} --period {} --json", case["rows"], case["period"]));
        let answer = ran.json();
        let widths: Vec<u64> = (1..=case["up_to"].as_u64().unwrap()).filter(|&width| holds(&answer, width)).collect();
        assert_eq!((&json!(widths), &answer["smallest"]), (&case["widths"], &case["widths"][0]));
        let (status, result) = if widths.is_empty() { (1, "none") } else { (0, "found") };
        assert_eq!((ran.status, &answer["result"]), (status, &json!(result)));
    }
}

#[test]
fn a_period_is_said_in_words_and_shown() {
    let text = Sandbox::new().succeed("widths --rows 3 --period 2");
    assert!(text.starts_with("A torus of 3 rows, rule B3/S23\nperiod 2: every multiple of 4\n\n4 columns\n"), "{text}");
    assert_eq!(text.matches('⬛').count(), 6);
}

#[test]
fn the_table_is_printed_and_drawn() {
    let sandbox = Sandbox::new();
    let text = sandbox.succeed("widths --rows 2 --rule B012345678/S -o chart.svg --chart-columns 10");
    assert!(
        text.contains("\nperiod 2: every width\nperiod 3: no width at all\n") && text.contains("\nperiod 33: unknown"),
        "{text}"
    );
    let chart = String::from_utf8(sandbox.read("chart.svg")).unwrap();
    assert!(chart.contains(">32</text>") && chart.contains(">no width at all</text>"));
}

#[test]
fn past_a_limit_the_result_is_unknown() {
    let sandbox = Sandbox::new();
    for limit in [
        "--rows 4 --period 7 --timeout 0.1",
        "--rows 5 --period 2 --rule B03/S23 --memory 600K",
        "--rows 1e9 --period 1e9",
    ] {
        let ran = sandbox.run(&format!("widths {limit} --json -o chart.png"));
        assert_eq!((ran.status, &ran.json()["result"], &ran.json()["families"]), (3, &json!("unknown"), &json!([])));
    }
    assert!(sandbox.files().is_empty());
}

#[test]
fn what_has_no_widths_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.refuse("widths --topology klein", "only for a box or a torus");
    sandbox.refuse("widths --rule B3/S23:T3,4", "no grid suffix");
    sandbox.refuse("widths -o chart.rle", "extension");
}

#[cfg(unix)]
#[test]
fn ctrl_c_stops_the_work() {
    assert_eq!(Sandbox::new().interrupt("widths --rows 3 --period 18 --timeout 1e6").status, 130);
}
