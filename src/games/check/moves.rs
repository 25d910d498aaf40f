//! Checks of the legal moves and their notation.

use super::{Checked, Checker, Node};
use crate::games::{Game, Step};
use std::collections::HashSet;

/// How many legal moves are played and read back in a position.
const SAMPLE: u64 = 8;
/// Legal moves are listed in full only if there are at most this many.
const MAX_LISTED: u64 = 512;

/// A whole move and the position after it.
type Played<S> = (Vec<Step>, Node<S>);

impl<G: Game> Checker<'_, G> {
    /// Plays all the legal moves of an unfinished game if they are few, and otherwise a random sample of them.
    pub(super) fn sample_legal_moves(&mut self, node: &Node<G::State>) -> Checked<Vec<Played<G::State>>> {
        let (count, mut sample) = (self.legal_move_count(node)?, vec![]);
        for nth in 0..count.min(SAMPLE) {
            let index = if count <= SAMPLE { nth } else { self.rng.bits() % count };
            let steps = self.call("legal_move", node.path, |game| game.legal_move(&node.state, index))?;
            sample.push((steps.to_vec(), self.play("legal_move", node, &steps)?));
        }
        Ok(sample)
    }

    /// Checks that the `legal` moves and a `turn` made from `steps`, which leads to `after`, read back from their text.
    pub(super) fn check_notation(
        &mut self,
        node: &Node<G::State>,
        legal: &[Played<G::State>],
        turn: &[Step],
        after: &Node<G::State>,
    ) -> Checked {
        let (all, text) = (self.all_move_texts(node)?, self.format(node, turn)?);
        for (steps, after) in legal {
            self.check_round_trip(node, steps, after)?;
        }
        let is_legal = match all {
            Some(all) => all.contains(&text),
            None => self.call("parse_move", node.path, |game| game.parse_move(&node.state, &text))?.is_ok(),
        };
        if !is_legal {
            let problem =
                format!("leads to the move {text:?}, which is not legal. Make `steps` and `legal_move` agree");
            return Err(self.error("steps", node.path, problem));
        }
        self.check_round_trip(node, turn, after)
    }

    pub(super) fn format(&self, node: &Node<G::State>, steps: &[Step]) -> Checked<String> {
        self.call("format_move", node.path, |game| game.format_move(steps))
    }

    fn legal_move_count(&self, node: &Node<G::State>) -> Checked<u64> {
        let count = self.call("legal_move_count", node.path, |game| game.legal_move_count(&node.state))?;
        if count == 0 {
            let problem = "gives 0, but the game is not over. Count a move for passing, or make `is_over` true";
            return Err(self.error("legal_move_count", node.path, problem));
        }
        Ok(count)
    }

    /// The texts of all legal moves, which must differ. `None` if there are too many to list.
    fn all_move_texts(&self, node: &Node<G::State>) -> Checked<Option<HashSet<String>>> {
        let (count, mut texts) = (self.legal_move_count(node)?, HashSet::new());
        if count > MAX_LISTED {
            return Ok(None);
        }
        for index in 0..count {
            let steps = self.call("legal_move", node.path, |game| game.legal_move(&node.state, index))?;
            if let Some(text) = texts.replace(self.format(node, &steps)?) {
                let problem = format!(
                    "writes two legal moves as {text:?}. Give each move its own text, and list it once in `legal_move`"
                );
                return Err(self.error("format_move", node.path, problem));
            }
        }
        Ok(Some(texts))
    }

    /// The parsed move may order its steps differently, as long as it has the same text and result.
    fn check_round_trip(&mut self, node: &Node<G::State>, steps: &[Step], after: &Node<G::State>) -> Checked {
        let text = self.format(node, steps)?;
        let problem = match self.call("parse_move", node.path, |game| game.parse_move(&node.state, &text))? {
            Err(reason) => format!("refuses the legal move {text:?} ({reason})"),
            Ok(parsed) => {
                let reached = self.play("parse_move", node, &parsed)?;
                if self.is_same_position(&reached, after)? && self.format(node, &parsed)? == text {
                    return Ok(());
                }
                format!("reads {text:?} as {:?}, but it was written for {steps:?}", &*parsed)
            }
        };
        Err(self.error("parse_move", node.path, problem + ". It must read back what `format_move` writes"))
    }

    /// Plays a move that `method` gave, which must be exactly one turn.
    fn play(&mut self, method: &'static str, start: &Node<G::State>, steps: &[Step]) -> Checked<Node<G::State>> {
        let mut node = start.clone();
        for (taken, &step) in (1..).zip(steps) {
            self.check_step_number(method, start.path, step)?;
            node = self.apply(&node, step)?;
            if node.turn_steps == 0 {
                if taken == steps.len() {
                    return Ok(node);
                }
                break;
            }
        }
        let problem = format!(
            "gives {steps:?}, which is not exactly one turn. A move holds all steps until `player` changes, so a game \
             with several steps in a turn needs its own `legal_move_count` and `legal_move`"
        );
        Err(self.error(method, start.path, problem))
    }
}
