//! A weighted sum for two players, spelled out so that a host can evaluate it on its own side.

use super::json;
use super::shape::Shape;
use super::{Model, Values};
use serde_json::{Value, json};

impl Model {
    /// For two players: the figure that stands for player 0's lead, given the outputs.
    pub fn figure(&self, outputs: Values) -> f64 {
        f64::from((outputs[0] - outputs[1]) * self.link.lead_per_output())
    }

    /// The `model` of `rules/search`. None if the model reads more than that can say.
    pub fn terms(&self, id: u64) -> Option<Value> {
        (self.network.is_none() && !self.layout.reads_board() && self.layout.players == 2).then_some(())?;
        let mut terms = vec![];
        self.add_terms(&self.layout.shape, &[], &mut terms)?;
        let means = self.layout.scales.iter().enumerate().map(|(slot, scale)| f64::from(scale.0) * self.factor(slot));
        let bias = self.figure(self.linear.weights[0]) - means.sum::<f64>();
        let pair = |first: usize| [first, first + 1].map(|slot| short(self.factor(slot)));
        let movers = [0, 1].map(|slot| short(bias + self.factor(slot)));
        Some(json!({"id": format!("{id:x}"), "movers": movers, "scores": pair(2), "estimate": pair(4), "terms": terms}))
    }

    /// What one more of a number adds to the figure.
    fn factor(&self, slot: usize) -> f64 {
        self.figure(self.linear.weights[1 + slot]) * f64::from(self.layout.scales[slot].1)
    }

    fn add_terms(&self, shape: &Shape, path: &[Value], terms: &mut Vec<Value>) -> Option<()> {
        let mut within = |step: Value, shape: &Shape| self.add_terms(shape, &[path, &[step]].concat(), terms);
        let factor =
            |shape: &Shape| if let Shape::Number(slot) = shape { Some(short(self.factor(*slot))) } else { None };
        let by_values = |values: &[String], weights: Vec<Vec<f64>>| json!({"path": path, "values": Vec::from_iter(values.iter().map(|text| json::parse(text))), "weights": weights});
        let term = match shape {
            Shape::Bits(_) | Shape::Row { is_plain: false, .. } | Shape::Bag { is_plain: false, .. } => return None,
            Shape::Number(slot) if self.factor(*slot) != 0.0 => json!({"path": path, "factor": factor(shape)}),
            Shape::Ignored | Shape::Symbol | Shape::Number(_) => return Some(()),
            Shape::Fields(fields) => {
                return fields.iter().try_for_each(|(key, shape)| within(key.as_str().into(), shape));
            }
            Shape::List(shapes) => match shapes.iter().map(factor).collect::<Option<Vec<_>>>() {
                Some(factors) => json!({"path": path, "factors": factors}),
                None => return shapes.iter().enumerate().try_for_each(|(at, shape)| within(at.into(), shape)),
            },
            Shape::Row { plane, start, length, .. } => {
                let planes = &self.layout.planes;
                let first =
                    self.layout.first_count() + planes[..*plane].iter().map(|each| each.symbols.len()).sum::<usize>();
                let weight = |cell, code| self.factor(first + code - 1) + self.figure(self.linear.of_cell(cell, code));
                let row =
                    |cell| (1..planes[*plane].codes()).map(|code| short(weight(cell, code))).chain([0.0]).collect();
                by_values(&planes[*plane].symbols, (*start..start + length).map(row).collect())
            }
            Shape::Bag { slot, counted, .. } => {
                let weights = (1..=counted.len()).map(|place| self.factor(slot + place)).chain([0.0]);
                by_values(counted, vec![weights.map(|weight| short(weight + self.factor(*slot))).collect()])
            }
        };
        terms.push(term);
        Some(())
    }
}

/// Five digits are enough, and are quick to send.
fn short(weight: f64) -> f64 {
    format!("{weight:.4e}").parse().unwrap_or(0.0)
}
