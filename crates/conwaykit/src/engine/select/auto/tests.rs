use super::policy::{Leader, Rival, decide};
use super::*;
use crate::testing::Dice;
use crate::testing::plane::glider;

const GIB: f64 = (1 << 30) as f64;
const COSTS: Costs = Costs { tile_seconds: 2e-8, tile_bytes: 1024.0, budget: GIB, is_on_band: false, is_ant: false };

fn one_step(generations: f64) -> Job {
    Job { step_left: generations, left: None, is_stepped: false }
}

fn steps(step: f64, left: Option<f64>) -> Job {
    Job { step_left: step, left, is_stepped: true }
}

fn counted(tiles: f64, stored: f64) -> Size {
    Size { tiles, stored: Some(stored) }
}

fn uncounted(tiles: f64) -> Size {
    Size { tiles, stored: None }
}

fn leading(engine: Engine, seconds: f64, pace: f64) -> Leader {
    Leader {
        engine,
        seconds,
        pace,
        granted: 0.0,
        granted_at: 0.0,
        tiles_at_first: 100.0,
        is_full: false,
        stretch: Stretch::default(),
    }
}

fn rival(lead: f64, pace: f64) -> Rival {
    Rival { engine: Engine::HashLife, credit: 0.0, seconds: 1.0, generations: 1000.0, pace, lead, chased: 0.0 }
}

/// The action, with its time rounded to a microsecond.
fn action(job: Job, size: Size, leader: Option<Leader>, rival: Option<Rival>) -> Action {
    let round = |seconds: f64| (seconds * 1e6).round() / 1e6;
    match decide(&Measurements { job, size, costs: COSTS, sampled: Sampled::default(), leader, rival }) {
        Action::Challenge(engine, seconds) => Action::Challenge(engine, round(seconds)),
        Action::Resume(seconds) => Action::Resume(round(seconds)),
        Action::Forgo(seconds) => Action::Forgo(round(seconds)),
        other => other,
    }
}

#[test]
fn streams_take_the_place_of_hashlife_once_enough_samples_show_them() {
    let (tiles, hashlife, stream) = (Engine::Tiles, Engine::HashLife, Engine::Stream);
    let carry_on = Action::Lead(0.0025);
    let table = [
        ("too few samples", (5.0, 5.0), hashlife, None, carry_on),
        ("too few of them passing", (50.0, 5.0), hashlife, None, carry_on),
        ("enough, as leader", (50.0, 30.0), hashlife, None, Action::Load(stream)),
        ("enough, as rival", (50.0, 30.0), tiles, Some(rival(-9.0, 1.0)), Action::Challenge(stream, 1.0)),
        ("enough, as a rival that is ahead", (50.0, 30.0), tiles, Some(rival(9.0, 1.0)), Action::Load(stream)),
        ("streams lead already", (50.0, 30.0), stream, None, carry_on),
    ];
    for (case, (taken, passing), engine, rival, expected) in table {
        let (sampled, leader) = (Sampled { taken, passing }, Some(leading(engine, 0.01, 1e-4)));
        let now = Measurements { job: one_step(1e6), size: uncounted(100.0), costs: COSTS, sampled, leader, rival };
        assert_eq!(decide(&now), expected, "{case}");
    }
}

#[test]
fn the_first_engine_suits_the_pattern_and_the_job() {
    let (tiles, hashlife) = (Action::Load(Engine::Tiles), Action::Load(Engine::HashLife));
    let table = [
        ("cells not counted yet", one_step(10.0), uncounted(0.0), Action::Count),
        ("a soup", one_step(1e4), counted(400.0, 2e5), tiles),
        ("a tiny pattern, briefly", one_step(100.0), counted(1.0, 200.0), tiles),
        ("a tiny pattern, for long", one_step(1e6), counted(1.0, 200.0), hashlife),
        ("a tiny pattern, for long in short steps", steps(1.0, Some(1e6)), counted(1.0, 200.0), tiles),
        ("a vast soup", one_step(1e6), counted(1e6, 5e8), tiles),
        ("a vast repetitive pattern", one_step(1.0), counted(1e6, 1e5), hashlife),
        ("a half repetitive one, briefly", one_step(1.0), counted(1e6, 6e7), tiles),
        ("the same, for long in short steps", steps(1.0, Some(1e4)), counted(1e6, 6e7), hashlife),
    ];
    for (case, job, size, expected) in table {
        assert_eq!(action(job, size, None, None), expected, "{case}");
    }
}

#[test]
fn hashlife_gets_a_share_of_the_whole_job() {
    let tiles = leading(Engine::Tiles, 0.1, 1e-5);
    let (lead, challenge) = (Action::Lead(0.025), |seconds| Action::Challenge(Engine::HashLife, seconds));
    let tried_at = |granted_at| Leader { granted: 5.0, granted_at, ..tiles };
    let table = [
        ("one long step", one_step(9e4), 100.0, tiles, None, challenge(0.03)),
        ("one short step", one_step(200.0), 100.0, tiles, None, lead),
        ("many short steps", steps(200.0, Some(9e4)), 100.0, tiles, None, challenge(0.08)),
        ("short steps with no known end", steps(1.0, None), 100.0, tiles, None, challenge(0.008001)),
        ("an endless job may yet calm down", one_step(1e30), 100.0, tiles, None, challenge(1.0)),
        ("too many tiles to move", one_step(9e4), 1e5, tiles, None, lead),
        ("its share is spent", one_step(9e4), 100.0, Leader { granted: 0.029, ..tiles }, None, lead),
        ("too soon after the last trial", steps(200.0, Some(9e4)), 100.0, tried_at(0.06), None, lead),
        (
            "early trials do not use up later ones",
            steps(200.0, Some(400.0)),
            100.0,
            tried_at(0.04),
            None,
            challenge(0.009),
        ),
        ("a rival that keeps up", one_step(9e4), 100.0, tiles, Some(rival(-5e3, 1.0)), Action::Resume(0.03)),
        ("a rival stuck in old chaos", one_step(9e4), 100.0, tiles, Some(rival(-5e4, 1.0)), challenge(0.03)),
    ];
    for (case, job, tiles, leader, rival, expected) in table {
        assert_eq!(action(job, uncounted(tiles), Some(leader), rival), expected, "{case}");
    }
}

#[test]
fn a_rival_takes_over_only_if_it_is_ahead_and_faster() {
    let (leader, lead) = (Leader { granted_at: 0.1, ..leading(Engine::Tiles, 0.1, 1e-5) }, Action::Lead(0.025));
    let table = [
        ("its trial is not over", Rival { credit: 0.1, ..rival(10.0, 1e-9) }, Action::Compete),
        ("ahead and faster", rival(10.0, 1e-6), Action::Promote),
        ("ahead and barely faster", rival(10.0, 0.9e-5), lead),
        ("ahead and slower", rival(10.0, 1e-4), lead),
        ("faster but behind", rival(-10.0, 1e-6), lead),
        ("slow of late, but out of reach", rival(1e12, 1e-4), Action::Promote),
        ("harder to catch than it seemed", Rival { chased: 2.0, ..rival(10.0, 1e-4) }, Action::Promote),
    ];
    for (case, rival, expected) in table {
        assert_eq!(action(steps(10.0, Some(1e4)), uncounted(100.0), Some(leader), Some(rival)), expected, "{case}");
    }
}

#[test]
fn hashlife_hands_back_when_tiles_would_be_faster() {
    let within = |seconds, seconds_before, next_leap| Leader {
        stretch: Stretch { seconds, generations: 1000.0, seconds_before, next_leap },
        ..leading(Engine::HashLife, 1.0, 1e-3)
    };
    let (long, short) = (one_step(1e9), steps(1.0, Some(9e3)));
    let (slow, fast) = (leading(Engine::HashLife, 1.0, 1e-3), leading(Engine::HashLife, 1.0, 1e-9));
    let table = [
        ("too soon to say", long, uncounted(100.0), within(0.01, 0.0, 1e3), Action::Lead(0.2)),
        ("too soon to say again", long, uncounted(100.0), within(1.0, 0.5, 1e3), Action::Lead(0.2)),
        ("time to count", long, uncounted(100.0), within(1.0, 0.0, 1e3), Action::Count),
        ("chaos", long, counted(100.0, 1e5), within(1.0, 0.0, 1e3), Action::Load(Engine::Tiles)),
        ("a long leap in hand", long, counted(100.0, 1e5), within(1.0, 0.0, 1e8), Action::Approve),
        ("tiles would not fit", long, counted(1e6, 1e5), within(1e3, 0.0, 1e3), Action::Approve),
        ("between steps, time to count", short, uncounted(100.0), slow, Action::Count),
        ("between slow steps", short, counted(100.0, 1e5), slow, Action::Challenge(Engine::Tiles, 0.8)),
        ("between fast steps", steps(1.0, None), counted(100.0, 1e5), fast, Action::Forgo(0.08)),
    ];
    for (case, job, size, leader, expected) in table {
        assert_eq!(action(job, size, Some(leader), None), expected, "{case}");
    }
}

#[test]
fn a_full_budget_goes_to_hashlife_unless_it_is_an_explosion() {
    let full = |engine| Leader { is_full: true, ..leading(engine, 1.0, 1e-3) };
    let table = [
        ("time to count", Engine::Tiles, uncounted(1e6), Action::Count),
        ("orderly growth", Engine::Tiles, counted(1e6, 1e5), Action::Load(Engine::HashLife)),
        ("chaos that was always this large", Engine::Tiles, counted(150.0, GIB / 4.0), Action::Load(Engine::HashLife)),
        ("a chaotic explosion", Engine::Tiles, counted(1e6, GIB / 4.0), Action::GiveUp),
        ("HashLife itself is full", Engine::HashLife, uncounted(1e6), Action::GiveUp),
    ];
    for (case, engine, size, expected) in table {
        assert_eq!(action(one_step(1e6), size, Some(full(engine)), None), expected, "{case}");
    }
}

#[test]
fn tiles_that_did_not_fit_are_not_tried_again() {
    let sparse =
        (0..400).fold(Pattern::new(), |all, at| all.union(&glider().shift(at % 20 * 200, at / 20 * 200)).unwrap());
    let fits = |kibibytes: &u64| Tiles::new(&sparse, &Options::new().with_memory(kibibytes << 10)).is_ok();
    let least = (100..).step_by(20).find(fits).unwrap();
    // Under the first budget the tiles cannot be loaded, and under the second they overflow as the gliders move.
    for kibibytes in [least - 20, least] {
        let limit = Limit::new(&Options::new().with_memory(kibibytes << 10));
        let (mut auto, target) = (Auto::new(sparse.clone(), limit.options()), BigUint::from(1000u32));
        auto.act(Action::Load(Engine::Tiles), &target, &limit).unwrap();
        if kibibytes == least {
            auto.act(Action::Lead(100.0), &target, &limit).unwrap();
            auto.act(Action::Load(Engine::HashLife), &target, &limit).unwrap();
        }
        auto.act(Action::Count, &target, &limit).unwrap();
        let mut now = auto.measure(&target);
        assert_eq!(auto.engine(), Engine::HashLife);
        now.leader.as_mut().unwrap().stretch.seconds = 100.0;
        assert_eq!(decide(&now), Action::Approve);
        now.costs.tile_bytes = BUDGETED_BYTES as f64;
        assert_eq!(decide(&now), Action::Load(Engine::Tiles), "a count alone says that they fit");
    }
}

#[test]
fn no_order_of_actions_changes_a_cell_or_loses_a_generation() {
    let (mut dice, options) = (Dice::new(1), Options::new());
    for rule in ["B3/S23", "B3/S2-i34q", "B03/S23"] {
        let start = Pattern::from_grid(&dice.soup(&[60, 60])).unwrap().with_rule(rule.parse().unwrap()).unwrap();
        let mut plain = plane::load(Engine::Tiles, &start, &options).unwrap();
        let mut auto = Auto::new(start, &options);
        for _ in 0..150 {
            let (engine, seconds) = (dice.pick(&[Engine::Tiles, Engine::HashLife]), dice.pick(&[1e-6, 1e-4, 1.0]));
            let target = auto.generation() + dice.pick(&[1u8, 3, 20]);
            let mut choices =
                vec![Action::Load(engine), Action::Lead(seconds), Action::Resume(seconds), Action::Compete];
            choices.push(if auto.is_rival_ahead() { Action::Promote } else { Action::Challenge(engine, seconds) });
            let before = auto.generation().clone();
            if dice.below(4) == 0 {
                auto.advance_to(&target, &Limit::default()).unwrap();
                assert_eq!(*auto.generation(), target);
            } else {
                auto.act(dice.pick(&choices), &target, &Limit::default()).unwrap();
                assert!((&before..=&target).contains(&auto.generation()));
            }
            plain.advance_to(auto.generation(), &Limit::default()).unwrap();
            assert_eq!(auto.snapshot().unwrap(), plain.snapshot().unwrap(), "{rule}");
        }
    }
}
