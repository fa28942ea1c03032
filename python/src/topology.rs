//! Topologies and rectangles, which cross the border as tuples.

use conwaykit::{BigInt, BigUint, Edges, Rect, Topology};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;

use crate::error::OrRaise;
use crate::integer::Int;

/// A topology's name, whether its special edges are the top and bottom, and its shift or width.
pub type TopologyParts<Name = String> = (Name, bool, i64);

/// A topology as an argument.
pub struct TopologyArg(pub Topology);

impl FromPyObject<'_, '_> for TopologyArg {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let (name, top_bottom, number): TopologyParts<PyBackedStr> = object.extract()?;
        Self::new((&name, top_bottom, number))
    }
}

impl TopologyArg {
    pub fn new((name, top_bottom, number): TopologyParts<&str>) -> PyResult<Self> {
        let edges = if top_bottom { Edges::TopBottom } else { Edges::LeftRight };
        let across = || {
            let advice = format!(
                "a {name} has no size, but N cells across: use pattern.with_topology(Topology('{name}', across=N))"
            );
            usize::try_from(number).ok().filter(|&across| across > 0).ok_or_else(|| PyValueError::new_err(advice))
        };
        Ok(Self(match name {
            "tube" => Topology::Tube { edges, across: across()? },
            "strip" => Topology::Strip { edges, across: across()? },
            _ => match (name.parse().or_raise()?, number) {
                (Topology::Klein { .. }, 0 | 1) => Topology::Klein { edges, shifted: number == 1 },
                (plain, 0) => plain,
                (Topology::Torus, shift) => Topology::ShiftedTorus { edges, shift },
                _ => return Err(PyValueError::new_err(format!("the topology '{name}' cannot shift by {number}"))),
            },
        }))
    }
}

pub fn topology_parts(topology: Topology) -> TopologyParts {
    let (edges, number) = match topology {
        Topology::ShiftedTorus { edges, shift } => (edges, shift),
        Topology::Klein { edges, shifted } => (edges, shifted.into()),
        Topology::Tube { edges, across } | Topology::Strip { edges, across } => (edges, across as i64),
        _ => (Edges::LeftRight, 0),
    };
    (topology.to_string(), edges == Edges::TopBottom, number)
}

pub type RectParts = (Int<BigInt>, Int<BigInt>, Int<BigUint>, Int<BigUint>);

pub fn rect((Int(x), Int(y), Int(width), Int(height)): RectParts) -> Rect {
    Rect { x, y, width, height }
}

pub fn rect_parts(Rect { x, y, width, height }: Rect) -> RectParts {
    (Int(x), Int(y), Int(width), Int(height))
}
