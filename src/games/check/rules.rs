//! Checks of `player`, `steps`, `apply` and `describe`.

use super::{Checked, Checker, Edge, Node, Path};
use crate::games::{Game, Move, Step, Steps};

impl<G: Game> Checker<'_, G> {
    /// The node for a state, taken to be between turns.
    pub(super) fn node(&self, state: G::State, path: Path) -> Checked<Node<G::State>> {
        let player = self.call("player", path, |game| game.player(&state))?;
        if player.0 > 1 {
            return Err(self.error("player", path, format!("gives {}. Number the players 0 and 1", player.0)));
        }
        let is_over = self.call("is_over", path, |game| game.is_over(&state))?;
        Ok(Node { state, path, player, is_over, turn_steps: 0 })
    }

    /// The steps of an unfinished game: at least one.
    pub(super) fn steps(&self, node: &Node<G::State>) -> Checked<Vec<Step>> {
        let mut listed = Steps::default();
        self.call("steps", node.path, |game| game.steps(&node.state, &mut listed))?;
        if listed.is_empty() {
            let problem = "lists nothing, but the game is not over. List a step for passing, or make `is_over` true";
            return Err(self.error("steps", node.path, problem));
        }
        let mut seen = [false; Step::LIMIT];
        for &(step, _) in listed.iter() {
            self.check_step_number("steps", node.path, step)?;
            if std::mem::replace(&mut seen[usize::from(step.0)], true) {
                return Err(self.error("steps", node.path, format!("lists {step:?} twice. List each step once")));
            }
        }
        Ok(listed.iter().map(|&(step, _)| step).collect())
    }

    pub(super) fn check_step_number(&self, method: &'static str, path: Path, step: Step) -> Checked {
        if usize::from(step.0) >= Step::LIMIT {
            let problem =
                format!("gives {step:?}. Number steps below {}, splitting a move into several if need be", Step::LIMIT);
            return Err(self.error(method, path, problem));
        }
        Ok(())
    }

    pub(super) fn apply(&mut self, parent: &Node<G::State>, step: Step) -> Checked<Node<G::State>> {
        let state =
            self.call("apply", parent.path, |game| game.apply(&parent.state, step)).map_err(|error| error.on(step))?;
        let index = self.edges.len();
        self.edges.push(Edge { parent: parent.path, step, ends_turn: false });
        let mut child = self.node(state, Some(index))?;
        if child.player != parent.player || child.is_over {
            self.edges[index].ends_turn = true;
            return Ok(child);
        }
        child.turn_steps = parent.turn_steps + 1;
        if child.turn_steps >= Move::MAX_STEPS {
            let problem = format!("has not changed in {0} steps. End every turn within {0} steps", Move::MAX_STEPS);
            return Err(self.error("player", child.path, problem));
        }
        Ok(child)
    }

    /// As [`Checker::apply`], and checks that `key` and `apply` depend on their arguments alone.
    pub(super) fn apply_repeatably(&mut self, parent: &Node<G::State>, step: Step) -> Checked<Node<G::State>> {
        let (child, again) = (self.apply(parent, step)?, self.apply(parent, step)?);
        if self.key(&child)? != self.key(&child.clone())? {
            let problem = "gives different keys for one state. Hash only the state and the game's constants";
            return Err(self.error("key", child.path, problem));
        }
        if !self.is_same_position(&child, &again)? {
            let problem = format!("gives different positions for {step:?}. Make it depend only on the state and step");
            return Err(self.error("apply", parent.path, problem));
        }
        Ok(child)
    }

    pub(super) fn key(&self, node: &Node<G::State>) -> Checked<u64> {
        self.call("key", node.path, |game| game.key(&node.state))
    }

    /// States need not be comparable, so this compares what the game says of them.
    pub(super) fn is_same_position(&self, one: &Node<G::State>, other: &Node<G::State>) -> Checked<bool> {
        let summary = |node: &Node<G::State>| -> Checked<_> {
            let banked = self.call("banked", node.path, |game| game.banked(&node.state))?;
            Ok((node.player, node.is_over, self.key(node)?, banked))
        };
        Ok(summary(one)? == summary(other)?)
    }

    pub(super) fn check_description(&self, node: &Node<G::State>) -> Checked {
        match self.call("describe", node.path, |game| game.describe(&node.state))?.scores {
            scores if scores.len() == 2 => Ok(()),
            scores => {
                let scores: Vec<_> = scores.into_iter().map(|score| score as u32).collect();
                let problem = format!("gives the scores {scores:?}. Give one score for each of the two players");
                Err(self.error("describe", node.path, problem))
            }
        }
    }

    pub(super) fn check_may_reach(&self, node: &Node<G::State>, next: &Node<G::State>) -> Checked {
        if !self.call("may_reach", next.path, |game| game.may_reach(&node.state, &next.state))? {
            let problem = "denies that this position can follow the one before it. Return true when in doubt";
            return Err(self.error("may_reach", next.path, problem));
        }
        Ok(())
    }
}
