//! The futures of pairs of layers.

use super::Pass;
use crate::engine::hashlife::layers::{Layering, layers_of, pair};
use crate::engine::hashlife::node::Span;
use crate::engine::hashlife::offers::Task;
use crate::engine::hashlife::shapes::Shaper;
use crate::engine::hashlife::store::Stop;
use crate::engine::hashlife::streams;
use crate::model::pattern::tree::{EMPTY, Id};

impl Pass<'_> {
    /// Pairs whose layers do not touch have the futures of their layers. The others are halved until
    /// they are small enough to be worked out together.
    pub(super) fn work_out_layers(&mut self, batch: &[Id], task: Task) -> Result<(), Stop> {
        let (mut apart, mut touching) = (Vec::new(), Vec::new());
        for &id in batch {
            let layers = layers_of(&self.shaper.finder, id);
            let is_apart = match (self.plan.layering, self.plan.bits) {
                (Some(Layering::Streams), Some(bits)) => streams::pass_by(&mut self.shaper, bits, layers, task.level)?,
                (Some(Layering::Walls), _) => layers[1] == EMPTY,
                _ => false,
            };
            if is_apart { apart.push(id) } else { touching.push(id) }
        }
        let plain = Task { is_layered: false, ..task };
        let layers: Vec<Id> = apart.iter().flat_map(|&id| layers_of(&self.shaper.finder, id)).collect();
        self.learn_held(&layers, plain)?;
        for (&id, &[first, second]) in apart.iter().zip(layers.as_chunks().0) {
            let futures = [self.future(first, task.span), self.future(second, task.span)];
            self.remember_layers(id, task.span, futures)?;
        }
        match self.plan.layering {
            _ if touching.is_empty() => Ok(()),
            Some(Layering::Streams) if task.level <= streams::MERGED_LEVEL => self.work_out_merged(&touching, plain),
            Some(Layering::Walls) if task.level == self.lowest => self.work_out_walled(&touching, task.span),
            _ => self.work_out_by_halves(&touching, task),
        }
    }

    fn work_out_merged(&mut self, pairs: &[Id], plain: Task) -> Result<(), Stop> {
        let mut merged = Vec::new();
        for &id in pairs {
            let layers = layers_of(&self.shaper.finder, id);
            merged.push(streams::merged(&mut self.shaper.finder, layers, plain.level)?);
        }
        self.learn_held(&merged, plain)?;
        for (&id, square) in pairs.iter().zip(merged) {
            let future = self.future(square, plain.span);
            let layers = match self.plan.bits {
                Some(bits) => streams::separated(&mut self.shaper, bits, square, plain.level, future)?,
                None => [future, EMPTY],
            };
            self.remember_layers(id, plain.span, layers)?;
        }
        Ok(())
    }

    fn work_out_walled(&mut self, pairs: &[Id], span: Span) -> Result<(), Stop> {
        for &id in pairs {
            let (generations, Shaper { finder, leaves, .. }) = (self.generations_of_lowest(span), &mut self.shaper);
            let [cells, walls] = layers_of(finder, id);
            let future = leaves.step_walled(finder, finder.quad(cells), finder.quad(walls), generations)?;
            let walls = self.shaper.middle(walls, self.lowest)?;
            self.remember_layers(id, span, [future, walls])?;
        }
        Ok(())
    }

    fn learn_held(&mut self, ids: &[Id], task: Task) -> Result<(), Stop> {
        self.learn(ids, task).inspect_err(|_| self.held.extend(ids))
    }

    fn remember_layers(&mut self, id: Id, span: Span, layers: [Id; 2]) -> Result<(), Stop> {
        let future = pair(&mut self.shaper.finder, layers)?;
        self.shaper.finder.node(id).remember(span, future);
        Ok(())
    }
}
