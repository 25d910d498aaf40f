//! Checks that evaluations, probabilities and playouts stay within their ranges.

use super::values::MAX_VALUE;
use super::{Checked, Checker, Node};
use crate::games::{Game, Player, Playouts, Rng, Step};

/// The limit that [`Game::play_out`] documents.
const MAX_PLAYOUTS: u32 = 100;
/// How far rounding may take a probability past 0 or 1.
const ROUNDING: f64 = 1e-9;

impl<G: Game> Checker<'_, G> {
    pub(super) fn check_heuristics(&self, node: &Node<G::State>) -> Checked {
        let Node { ref state, path, .. } = *node;
        if let Some(unit @ ..=0) = self.call("value_per_point", path, |game| game.value_per_point())? {
            return Err(self.error("value_per_point", path, format!("gives {unit}. Give at least 1, or `None`")));
        }
        if node.is_over {
            return Ok(());
        }
        let value = self.call("evaluate", path, |game| game.evaluate(state))?;
        if !(-MAX_VALUE..=MAX_VALUE).contains(&value) {
            return Err(self.error("evaluate", path, format!("gives {value}. Keep values within ±{MAX_VALUE}")));
        }
        let (lower, upper) = self.bounds(node)?;
        for value in [lower, value, upper] {
            let chance = self.call("win_probability", path, |game| game.win_probability(state, value))?;
            self.check_probability("win_probability", node, chance)?;
        }
        if self.call("breadth", path, |game| game.breadth(state))? == 0 {
            return Err(self.error("breadth", path, "gives 0. Let minimax look at one step at least"));
        }
        self.call("difficulty", path, |game| game.difficulty(state))?;
        self.call("moves_left", path, |game| game.moves_left(state)).map(drop)
    }

    pub(super) fn check_playouts(&mut self, node: &Node<G::State>) -> Checked {
        let (mut playouts, mut rng) = (Playouts::new(), Rng::new(self.rng.bits()));
        self.call("play_out", node.path, |game| game.play_out(&node.state, &mut rng, &mut playouts))?;
        let Playouts { count, wins, margin, .. } = playouts;
        let problem = if count == 0 {
            "records nothing. Record at least one playout, even if the game is over".to_owned()
        } else if count > MAX_PLAYOUTS {
            format!("records {count} playouts. Record at most {MAX_PLAYOUTS} in one call")
        } else if let Some(result) = playouts.invalid_result {
            format!("records the result {result}. Give player 0's result, from 0 for a loss to 1 for a win")
        } else if !margin.is_finite() {
            format!("records the margin {margin}. Give player 0's final lead as a finite number")
        } else if let Some((player, step)) = playouts.invalid_step {
            format!("records {step:?} for {player:?}. Number players 0 and 1, and steps below {}", Step::LIMIT)
        } else {
            let (result, margin) = (f64::from(wins) / f64::from(count), f64::from(margin) / f64::from(count));
            let (result, margin) = if node.player == Player(0) { (result, margin) } else { (1.0 - result, -margin) };
            let method = "playout_win_probability";
            let chance =
                self.call(method, node.path, |game| game.playout_win_probability(&node.state, result, margin))?;
            return self.check_probability(method, node, chance);
        };
        Err(self.error("play_out", node.path, problem))
    }

    pub(super) fn check_ownership(&self, node: &Node<G::State>) -> Checked {
        let rows = self.call("ownership", node.path, |game| game.ownership(&node.state, node.player))?;
        rows.iter().flatten().flatten().try_for_each(|&chance| self.check_probability("ownership", node, chance))
    }

    fn check_probability(&self, method: &'static str, node: &Node<G::State>, chance: f64) -> Checked {
        if !(-ROUNDING..=1.0 + ROUNDING).contains(&chance) {
            return Err(self.error(method, node.path, format!("gives {chance}. Keep probabilities from 0 to 1")));
        }
        Ok(())
    }
}
