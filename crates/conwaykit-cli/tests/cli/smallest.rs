use serde_json::json;

use crate::support::{Sandbox, gif_frames};

#[test]
fn the_riddle_s_answer_is_four_in_two_variations() {
    let sandbox = Sandbox::new();
    let answer = sandbox.json("smallest --rows 3 -o riddle.gif");
    let cycle = |row: &str| json!({"period": 2, "cells": [row, row, row]});
    assert_eq!((&answer["columns"], &answer["ruled_out"]), (&json!(4), &json!([1, 2, 3])));
    assert_eq!(answer["oscillators"], json!([cycle("OO.."), cycle(".OO.")]));
    assert_eq!(gif_frames(&sandbox.read("riddle.gif")).2.len(), 2);
}

#[test]
fn periods_four_and_seven_first_appear_at_seven_columns() {
    for period in [4, 7] {
        assert_eq!(Sandbox::new().json(&format!("smallest --rows 3 --period {period}"))["columns"], 7);
    }
}

#[test]
fn none_and_unknown_have_their_own_statuses() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run("smallest --rows 3 --max-columns 3").status, 1);
    assert_eq!(sandbox.run("smallest --rows 9 --period 97 --timeout 0.3").status, 3);
}

#[test]
fn a_period_is_ruled_out_at_any_width_or_found_far_out() {
    let sandbox = Sandbox::new();
    let never = sandbox.run("smallest --rows 3 --period 9 --max-columns 1e12 --json");
    assert_eq!((never.status, &never.json()["none_at_any_width"]), (1, &json!(true)));
    assert_eq!(sandbox.json("smallest --rows 3 --period 10")["columns"], 23);
    let short = sandbox.run("smallest --rows 3 --period 10 --max-columns 20 --json");
    assert_eq!((short.status, &short.json()["beyond"]), (1, &json!(23)));
}
