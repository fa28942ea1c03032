//! The rules that go by name with no file.

use std::sync::LazyLock;

use super::{Rule, names, notation};

const WIREWORLD: &str = include_str!("WireWorld.rule");
const ANT_COLOURS: &str = "@COLORS\n0 255 255 255\n230 30 30 230 30 30\n1 0 0 0\n";
const ANT_NAMES: &str = "@NAMES\n1 black\n2 ant, north\n3 ant, east\n4 ant, south\n5 ant, west\n\
    6 ant on black, north\n7 ant on black, east\n8 ant on black, south\n9 ant on black, west\n";

/// States 0 and 1 are white and black cells. An ant on white that faces north, east, south or west is 2 to 5, and
/// on black it is 6 to 9. It turns right on white and left on black, flips its cell and steps. Ants that meet vanish.
fn ant(block: &[[u8; 3]; 3]) -> u8 {
    let heading = |state: u8| match state {
        2..=5 => Some((state - 2 + 1) % 4),
        6.. => Some((state - 6 + 3) % 4),
        _ => None,
    };
    let behind = [block[2][1], block[1][0], block[0][1], block[1][2]];
    let arrivals: Vec<u8> = (0..4).filter(|&way| heading(behind[usize::from(way)]) == Some(way)).collect();
    let colour = u8::from((1..=5).contains(&block[1][1]));
    match arrivals[..] {
        [way] => 2 + 4 * colour + way,
        _ => colour,
    }
}

fn of_text(text: &str) -> Rule {
    text.parse().expect("a built-in table is sound")
}

pub(super) fn look_up(name: &str) -> Option<Rule> {
    static WIRES: LazyLock<Rule> = LazyLock::new(|| of_text(WIREWORLD));
    static ANT: LazyLock<Rule> = LazyLock::new(|| {
        let rule = Rule::from_function("Langtons-Ant", 10, 4, ant).expect("the ant has ten states");
        of_text(&(rule.definition() + ANT_COLOURS + ANT_NAMES))
    });
    match names::key_of(name).as_str() {
        "wireworld" => Some(WIRES.clone()),
        "langtonsant" => Some(ANT.clone()),
        _ => notation::parse(names::look_up(&names::COMMON, name)?).ok(),
    }
}
