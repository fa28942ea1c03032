//! A whole topology as a checkpoint has it, for `#[serde(with)]`.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::model::{Edges, Topology};
use crate::runtime::json;

#[derive(Serialize, Deserialize)]
struct Stored {
    #[serde(serialize_with = "json::text", deserialize_with = "json::parsed")]
    name: Topology,
    /// Whether a twist or shift is on the top and bottom edges, and not on the sides.
    top_bottom: bool,
    shift: i64,
}

pub(super) fn serialize<S: Serializer>(&topology: &Topology, serializer: S) -> Result<S::Ok, S::Error> {
    let (edges, shift) = match topology {
        Topology::ShiftedTorus { edges, shift } => (edges, shift),
        Topology::Klein { edges, shifted } => (edges, shifted.into()),
        _ => (Edges::LeftRight, 0),
    };
    Stored { name: topology, top_bottom: edges == Edges::TopBottom, shift }.serialize(serializer)
}

pub(super) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Topology, D::Error> {
    let Stored { name, top_bottom, shift } = Stored::deserialize(deserializer)?;
    let edges = if top_bottom { Edges::TopBottom } else { Edges::LeftRight };
    Ok(match name {
        Topology::Torus => Topology::ShiftedTorus { edges, shift },
        Topology::Klein { .. } => Topology::Klein { edges, shifted: shift != 0 },
        other => other,
    })
}
