use conwaykit::{Pattern, patterns};
use serde_json::{Value, json};

use super::*;

fn session(cells: impl Into<Universe>) -> Session {
    Session::new(cells.into().into(), Options::new()).unwrap()
}

fn pattern(cells: &[(i64, i64)]) -> Pattern {
    Pattern::from_cells(cells.iter().copied()).unwrap()
}

fn point(x: impl ToString, y: impl ToString) -> Value {
    json!({"x": x.to_string(), "y": y.to_string()})
}

impl Session {
    /// Does a command and any step that it asks for, as the engine's thread would.
    fn attempt(&mut self, kind: &str, mut details: Value) -> Result<()> {
        details["type"] = kind.into();
        self.apply(serde_json::from_str(&details.to_string()).unwrap())?;
        self.reply();
        if self.goal.is_some() {
            let outcome = self.step();
            self.finish_step(outcome);
        }
        Ok(())
    }

    fn tell(&mut self, kind: &str, details: Value) {
        self.attempt(kind, details).unwrap();
    }

    fn draw(&mut self, cells: &[(i64, i64)], continues: bool) {
        let cells: Vec<_> = cells.iter().map(|(x, y)| point(x, y)).collect();
        self.tell("paint", json!({"cells": cells, "alive": true, "continues": continues}));
    }

    fn steps(&mut self, kind: &str, count: usize) {
        (0..count).for_each(|_| self.tell(kind, json!({"frame": false})));
    }

    fn now(&mut self) -> (Universe, String) {
        (Universe::clone(&self.cells().unwrap()), self.status().generation.0.to_string())
    }

    fn live(&mut self) -> Vec<(i64, i64)> {
        cells::shown(&self.cells().unwrap(), &self.scene.slice).unwrap().coordinates().unwrap().collect()
    }
}

fn flat_worlds() -> Vec<Universe> {
    let tube = Topology::Tube { edges: conwaykit::Edges::TopBottom, across: 11 };
    let grids = [&[11, 14][..], &[3, 11, 14]].map(|size| Grid::new(size).unwrap().into());
    [Pattern::new().into(), Pattern::new().with_topology(tube).unwrap().into()].into_iter().chain(grids).collect()
}

#[test]
fn stepping_back_retraces_a_run_with_edits_in_it() {
    for start in [Grid::random(&[20, 30], 1).unwrap().into(), patterns::get("acorn").unwrap().universe] {
        let (mut session, mut seen) = (session(start), Vec::new());
        for generation in 0..12 {
            if generation % 5 == 3 {
                session.draw(&[(0, generation), (1, generation), (2, generation)], false);
            }
            seen.push(session.now());
            session.steps("step", 1);
        }
        while let Some(expected) = seen.pop() {
            session.steps("back", 1);
            assert_eq!(session.now(), expected);
        }
        assert!(!session.status().can_go_back);
        assert_eq!(session.status().plot.len(), 1);
    }
}

#[test]
fn undo_takes_back_a_reset_a_run_and_a_whole_stroke_in_turn() {
    let mut session = session(Pattern::new());
    let empty = session.now();
    session.draw(&[(0, 0), (1, 0)], false);
    session.draw(&[(2, 0)], true);
    let drawn = session.now();
    session.steps("step", 3);
    let ran = session.now();
    session.tell("reset", json!({}));
    assert_eq!(session.now(), drawn);
    for (kind, expected) in [("undo", &ran), ("undo", &drawn), ("undo", &empty), ("redo", &drawn), ("redo", &ran)] {
        session.tell(kind, json!({}));
        assert_eq!(&session.now(), expected);
    }
}

#[test]
fn a_selection_turns_flips_and_moves_without_sweeping_up_other_cells() {
    for world in flat_worlds() {
        let mut session = session(world);
        session.draw(&[(0, 0), (1, 0), (2, 0), (0, 1), (-3, 0)], false);
        let start = session.live();
        session.tell("select", json!({"area": {"x": "0", "y": "0", "width": "3", "height": "2"}}));
        session.tell("rotate", json!({}));
        assert_eq!(session.live(), [(-3, 0), (0, 0), (1, 0), (1, 1), (1, 2)]);
        (0..3).for_each(|_| session.tell("rotate", json!({})));
        assert_eq!(session.live(), start);
        session.tell("flipAcross", json!({}));
        assert_eq!(session.live(), [(-3, 0), (0, 0), (1, 0), (2, 0), (2, 1)]);
        session.tell("flipDown", json!({}));
        assert_eq!(session.live(), [(-3, 0), (2, 0), (0, 1), (1, 1), (2, 1)]);
        session.tell("move", point(-4, 0));
        session.tell("move", point(4, 2));
        assert_eq!(session.live(), [(-3, 0), (2, 2), (0, 3), (1, 3), (2, 3)]);
        session.tell("delete", json!({}));
        assert_eq!(session.live(), [(-3, 0)]);
    }
}

#[test]
fn pasted_cells_stop_at_the_edges_and_too_many_are_refused() {
    for world in flat_worlds().into_iter().skip(1) {
        let mut session = session(world);
        let mut paste = |cells| {
            session.paste(Universe::from(pattern(cells)).into(), &serde_json::from_value(point(0, 100)).unwrap())
        };
        paste(&[(0, 0), (0, 1)]).unwrap();
        assert!(paste(&[(0, 0), (0, 11)]).unwrap_err().to_string().contains("do not fit"));
        assert_eq!(session.live(), [(0, 4), (0, 5)]);
    }
}

#[test]
fn painting_reaches_any_coordinate_and_any_number_of_axes() {
    let far = BigUint::from(1u8) << 200u8;
    let mut plane = session(Pattern::new());
    plane.tell("paint", json!({"cells": [point(&far, -1)], "alive": true, "continues": false}));
    assert_eq!(plane.bounds().unwrap(), Some(Rect::new(far, -1, 1u8, 1u8)));

    for (size, place) in [(&[9][..], &[5][..]), (&[4, 9], &[2, 5]), (&[2, 3, 4, 9], &[1, 1, 2, 5])] {
        let (mut session, mut expected) = (session(Grid::new(size).unwrap()), Grid::new(size).unwrap());
        session.draw(&[(1, 0), (5, 0), (0, -3)], false);
        expected.set(place, true).unwrap();
        assert_eq!(session.now().0, expected.into());
        assert_eq!(session.bounds().unwrap(), Some(Rect::new(1, 0, 1u8, 1u8)));
    }
}

#[test]
fn a_refused_command_changes_nothing() {
    let mut session = session(Grid::random(&[20, 30], 1).unwrap());
    let before = (session.now(), serde_json::to_string(&session.status()).unwrap());
    let world = |rule, topology, size: &[u64]| json!({"world": {"rule": rule, "topology": topology, "size": size}});
    for (kind, details) in [
        ("configure", world("B9/Sx", "torus", &[20, 30])),
        ("configure", world("B3/S23", "sphere", &[20, 30])),
        ("configure", world("B3/S23", "torus", &[5, 5])),
        ("configure", world("B3/S23", "torus", &[1 << 40, 1 << 40])),
        ("configure", world("B3/S23", "torus", &[])),
        ("slice", json!({"slice": [0]})),
        ("speed", json!({"speed": -7})),
        ("rotate", json!({})),
        ("builtIn", json!({"name": "Cargo.toml"})),
        ("oscillator", json!({"rows": [], "period": 2})),
    ] {
        assert!(session.attempt(kind, details.clone()).is_err(), "{kind} {details}");
        assert_eq!((session.now(), serde_json::to_string(&session.status()).unwrap()), before);
    }
}

#[test]
fn changing_the_rule_keeps_a_topology_that_only_a_file_can_describe() {
    let askew = Topology::ShiftedTorus { edges: conwaykit::Edges::TopBottom, shift: 3 };
    let mut session = session(Grid::random(&[8, 9], 1).unwrap().with_topology(askew).unwrap());
    session.tell("configure", json!({"world": {"rule": "B36/S23", "topology": "torus", "size": [8, 9]}}));
    assert_eq!((session.setting().0, session.status().rule.as_str()), (askew, "B36/S23"));
}
