//! Which search a hosted game gets, and what values its leaves.

use super::apprentice::Findings;
use super::{HostedGame, Node, Turn};
use crate::model::{Guide, Usage};
use crate::search::{Limits, Request};
use std::sync::Arc;

/// What values a leaf without playouts, if anything does.
#[derive(Clone)]
pub(super) enum Measure {
    None,
    Estimate,
    Model(Arc<Guide>),
}

impl Measure {
    /// Between two players: player 0's lead in the measure's own units.
    pub fn of(&self, node: &Node) -> Option<f64> {
        match self {
            Measure::None => None,
            Measure::Estimate => {
                node.estimate.map(|estimate| f64::from(estimate.each[0]) - f64::from(estimate.each[1]))
            }
            Measure::Model(guide) => node.with_opinion(guide, |opinion| guide.model.figure(opinion.outputs)),
        }
    }

    /// The lead in `result` that such a figure stands for. A model's figures stay apart however large they are.
    pub fn lead(&self, figure: f64) -> f64 {
        match self {
            Measure::Model(_) => figure / (1.0 + figure * figure).sqrt(),
            _ => figure.clamp(-1.0, 1.0),
        }
    }

    /// The inverse of that.
    pub fn figure(&self, lead: f64) -> f64 {
        match self {
            Measure::Model(_) => lead / (1.0 - lead * lead).sqrt(),
            _ => lead,
        }
    }

    pub fn guide(&self) -> Option<&Guide> {
        if let Measure::Model(guide) = self { Some(guide) } else { None }
    }
}

pub(super) struct Choice {
    pub starts_with_minimax: bool,
    pub measure: Measure,
    /// Otherwise MCTS without a model takes whatever estimates there are, even if the root has none.
    pub is_estimate_useless: bool,
}

pub(super) fn is_by_depth(Request { limits, .. }: &Request) -> bool {
    limits.depth.is_some() && *limits == Limits { depth: limits.depth, ..Limits::default() }
}

impl Choice {
    /// `given` is a model from a file. It comes before the host's estimate, and that before a first model.
    pub fn new(
        game: &HostedGame,
        root: &Node,
        request: &Request,
        given: Option<&Arc<Guide>>,
        findings: Findings,
    ) -> Self {
        let Findings { guide, is_estimate_useless, defies_minimax } = findings;
        let measure = match (given, guide) {
            (Some(given), _) => Measure::Model(given.clone()),
            _ if root.estimate.is_some() && !is_estimate_useless => Measure::Estimate,
            (_, Some(first)) if first.model.layout.fits(root) => Measure::Model(first),
            _ => Measure::None,
        };
        let suits_minimax = match &measure {
            Measure::Model(guide) => guide.usage == Usage::Minimax,
            measure => matches!(measure, Measure::Estimate),
        };
        let starts_with_minimax = match request.algorithm.as_str() {
            "auto" if !root.is_duel() || root.turn == Turn::Chance || game.description.has_hidden_hands() => false,
            // Playouts reach a depth only slowly.
            "auto" if is_by_depth(request) => true,
            "auto" => suits_minimax && !defies_minimax && !request.is_handicapped(),
            name => name == "minimax",
        };
        Self { starts_with_minimax, measure, is_estimate_useless }
    }
}
