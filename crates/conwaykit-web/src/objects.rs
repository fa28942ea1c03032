//! Objects by name: those of a whole pattern, and the one under the pointer.

use conwaykit::format::{self, Document, Overrides};
use conwaykit::{BigInt, BigUint, Object, Options, Pattern, Rect, Rule, Universe};
use serde::{Deserialize, Serialize};

use crate::protocol::{Big, Point, RectText};
use crate::refusal::{Refusal, Result};

/// Only a pattern with no more cells than this has its objects listed.
const MOST_LISTED_CELLS: u32 = 1 << 20;
/// The kinds of object in a list, and the places of each.
const MOST_KINDS: usize = 200;
const MOST_PLACES: usize = 200;
/// The height and width of the largest object that gets a picture.
const LARGEST_PICTURE: [u32; 2] = [108, 148];
/// In a pattern with more cells than this, the object under the pointer is sought within `SURROUNDINGS` of it.
const MOST_CELLS_AT_ONCE: u32 = 10_000;
const SURROUNDINGS: u32 = 128;
/// What lies this near the edge of the surroundings may be a piece of something larger.
const DOUBTFUL_RIM: u32 = 8;

/// One kind of object, and how many there are.
#[derive(Clone, Serialize)]
pub(crate) struct ObjectCount {
    apgcode: String,
    name: Option<&'static str>,
    count: u64,
    /// Its rows, unless it is too large.
    cells: Option<Vec<String>>,
}

/// The objects of one generation.
#[derive(Serialize)]
pub(crate) struct ObjectList {
    generation: Big<BigUint>,
    /// The commonest first.
    kinds: Vec<Kind>,
    /// The live cells in no object.
    unsettled: u64,
}

#[derive(Serialize)]
struct Kind {
    #[serde(flatten)]
    counted: ObjectCount,
    places: Vec<RectText>,
}

/// A cell that is pointed at, and by how many cells the pointer may have missed.
#[derive(Deserialize)]
pub(crate) struct Pointing {
    cell: Point,
    slack: u8,
}

#[derive(Serialize)]
pub(crate) struct PointedObject {
    #[serde(flatten)]
    object: Object,
    /// Its box again, in numbers that JavaScript cannot round.
    place: RectText,
}

impl ObjectCount {
    pub(crate) fn new(apgcode: String, name: Option<&'static str>, count: u64, rule: &Rule) -> Self {
        Self { cells: picture(&apgcode, rule), apgcode, name, count }
    }
}

fn picture(apgcode: &str, rule: &Rule) -> Option<Vec<String>> {
    // Reading with the caller's options would start its progress afresh.
    let options = &Options::new();
    let cells = document(apgcode, rule.clone(), options).ok()?.universe.to_pattern().ok()?;
    let [height, width] = LARGEST_PICTURE.map(BigUint::from);
    let bounds = cells.bounding_box().filter(|bounds| bounds.height <= height && bounds.width <= width)?;
    Some(cells.to_grid(&bounds, options).ok()?.rows())
}

/// An object by its apgcode.
pub(crate) fn document(apgcode: &str, rule: Rule, options: &Options) -> Result<Document> {
    let mut overrides = Overrides::default();
    (overrides.format, overrides.rule) = (Some("apgcode".parse()?), Some(rule));
    let mut document = format::read(apgcode.as_bytes(), &overrides, options)?;
    document.name = document.name.or_else(|| Some(apgcode.to_owned()));
    Ok(document)
}

/// The objects that the cells have `later` generations on.
pub(crate) fn list(mut cells: Universe, later: u64, options: &Options) -> Result<ObjectList> {
    if cells.population() > MOST_LISTED_CELLS.into() {
        return Err(Refusal::new("objects are listed for up to 2^20 cells: select a part"));
    }
    cells.advance(later, options)?;
    let found = cells.objects(options)?;
    let kind = |group: Vec<&Object>| Kind {
        counted: ObjectCount::new(group[0].apgcode().to_owned(), group[0].name(), group.len() as u64, cells.rule()),
        places: group.iter().take(MOST_PLACES).map(|object| object.bounding_box().into()).collect(),
    };
    let kinds = found.groups().into_iter().take(MOST_KINDS).map(kind).collect();
    Ok(ObjectList { generation: Big(cells.generation().clone()), kinds, unsettled: found.unsettled })
}

impl Pointing {
    /// The smallest object whose bounding box is pointed at. Cells that cannot be split have none.
    pub(crate) fn object(&self, cells: &Universe, options: &Options) -> Option<PointedObject> {
        let aim = self.square(self.slack.into());
        let mut objects = self.candidates(cells, options).ok()?;
        objects.retain(|object| !object.bounding_box().intersection(&aim).is_empty());
        let area = |object: &Object| {
            let bounds = object.bounding_box();
            bounds.width * bounds.height
        };
        objects.into_iter().min_by_key(area).map(|object| PointedObject { place: object.bounding_box().into(), object })
    }

    fn candidates(&self, cells: &Universe, options: &Options) -> Result<Vec<Object>> {
        if cells.population() <= MOST_CELLS_AT_ONCE.into() {
            return Ok(cells.objects(options)?.objects);
        }
        // Under a rule with birth on 0, a part of a grid does not behave as the same cells do on the plane.
        if cells.size().is_some() && Pattern::new().with_rule(cells.rule().clone())?.evolve(1u8)?.background() {
            return Ok(Vec::new());
        }
        let square = self.square(SURROUNDINGS);
        let surroundings = square.intersection(&cells.room_for(&square));
        let near = Universe::from(cells.to_pattern()?.crop(&surroundings));
        let mut objects = near.objects(options)?.objects;
        objects.retain(|object| surroundings.contains(&widened(object.bounding_box(), DOUBTFUL_RIM)));
        Ok(objects)
    }

    fn square(&self, reach: u32) -> Rect {
        widened(Rect::new(self.cell.x.0.clone(), self.cell.y.0.clone(), 1u8, 1u8), reach)
    }
}

fn widened(Rect { x, y, width, height }: Rect, by: u32) -> Rect {
    Rect { x: x - BigInt::from(by), y: y - BigInt::from(by), width: width + 2 * by, height: height + 2 * by }
}
