//! What a grid or a pattern holds of the marks that its rule hides.

use std::any::Any;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

/// How to work out every state of some cells, if they have any but 0 and 1.
#[derive(Clone, Default)]
pub(crate) struct LazyMarks {
    /// A [recipe](super::recipe) is made of grids and patterns, so to them it is opaque.
    pub(super) recipe: Option<Arc<dyn Any + Send + Sync + RefUnwindSafe>>,
    /// Whether live cells have been set or cleared that the recipe knows nothing of.
    pub(super) is_edited: bool,
}

impl LazyMarks {
    pub(super) fn is_none(&self) -> bool {
        self.recipe.is_none()
    }
}
