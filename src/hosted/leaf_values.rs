//! What minimax takes a leaf to be worth: its measure with mobility, or else a few playouts.

use super::choice::Measure;
use super::game::Hosted;
use super::state::State;
use super::{Node, Turn, evaluator};
use crate::games::{Evaluator, Interrupted, KeepGoing, Player, Rng};
use crate::search::Searchable;

/// Where the measure never changes, mobility still breaks ties with the weight of this lead in `result`.
const LEAST_WEIGHT: f64 = 0.003;

impl Hosted {
    pub fn evaluate_all(&self, states: &[&mut State], keep_going: KeepGoing) -> Result<(), Interrupted> {
        let is_new = |state: &&State| !self.is_over(state) && self.evaluation(state).is_none();
        let leaves: Vec<_> = states.iter().map(|state| &**state).filter(is_new).collect();
        let Some(first) = leaves.first() else { return Ok(()) };
        let (mut rng, mut evaluations) = (Rng::new(self.seed ^ first.node.key), vec![]);
        evaluator::for_minimax(self).evaluate(&leaves, &mut rng, keep_going, &mut evaluations)?;
        for (leaf, evaluation) in leaves.iter().zip(evaluations) {
            leaf.node.evaluation.get_or_init(|| evaluation.values.each[0] - evaluation.values.each[1]);
        }
        Ok(())
    }

    /// Player 0's expected lead in `result`, if it is at hand.
    pub fn evaluation(&self, State { node, mobility, .. }: &State) -> Option<f64> {
        let (measure, [own, other]) = (&self.choice().measure, mobility.each());
        let by_measure = measure.of(node).map(|figure| measure.lead(figure + self.mobility_weight() * (own - other)));
        by_measure.or_else(|| node.evaluation.get().map(|&lead| lead.into()))
    }

    /// Which of the swings is the measure's. A network has none, since it sees the moves for itself.
    fn swing_index(&self) -> Option<usize> {
        match &self.choice().measure {
            Measure::Model(guide) => (!guide.model.has_network()).then_some(1),
            _ => Some(0),
        }
    }

    /// In the units of the measure.
    pub fn mobility_weight(&self) -> f64 {
        self.swing_index().map_or(0.0, |index| self.experience.swings.lock()[index].weight.max(LEAST_WEIGHT))
    }

    pub fn note_swing(&self, parent: &Node, child: &Node) {
        let (Some(index), measure) = (self.swing_index(), &self.choice().measure) else { return };
        if let Some((before, after)) = measure.of(parent).zip(measure.of(child)).filter(|_| child.move_count() > 0) {
            let gain = if parent.turn == Turn::Player(Player(0)) { after - before } else { before - after };
            self.experience.swings.lock()[index].add(gain);
        }
    }
}
