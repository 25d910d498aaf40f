//! Choosing the search for a hosted game, and turning its faults into errors.

use super::game::{Fault, Hosted};
use super::rave_gauge::RaveGauge;
use super::{Failure, HostedGame, Node, Turn, evaluator};
use crate::games::Player;
use crate::input::InputError;
use crate::search::turn_based::{self, Strategy};
use crate::search::{
    self, Analysis, Context, Leaves, Limits, Perft, Request, RootPosition, Searchable, Style, TimeHints,
};
use parking_lot::Mutex;
use std::sync::{Arc, OnceLock};

/// A host cannot say how long its game will last, and in a deterministic search it is taken to be this fast.
const HINTS: TimeHints = TimeHints { moves_left: 20, nodes_per_ms: 2 };

/// Analyses a position in which a player is to move. `moves` are the indices of those to choose from, or empty for all.
pub(crate) fn analyse<E: From<Failure> + From<InputError>>(
    game: &Arc<HostedGame>,
    node: &Node,
    moves: &[usize],
    request: &Request,
    context: Context,
) -> Result<Analysis, E> {
    let limits = request.limits;
    // Playouts reach a depth only slowly.
    let is_by_depth = limits.depth.is_some() && limits == Limits { depth: limits.depth, ..Limits::default() };
    let starts_with_minimax = match request.algorithm.as_str() {
        "auto" => is_by_depth && game.players() == 2,
        name => name == "minimax",
    };
    let leaves = Leaves::<Hosted> {
        algorithm: "mcts",
        style: &Style::BATCHES,
        evaluator: |hosted| Box::new(evaluator::blend(hosted, None)),
    };
    let hosted = Arc::new(Hosted::new(game, node, request, context));
    let state = &hosted.root(node);
    let moves = moves.iter().map(|&index| hosted.legal_move(state, index as u64)).collect();
    let root = RootPosition { game: &hosted, state, moves, must_progress: false };
    hosted.unless_failed(turn_based::analyse(&root, request, context, HINTS, |_| Strategy {
        starts_with_minimax,
        leaves,
    }))
}

/// Counts the sequences of `depth` moves, those of chance included.
pub(crate) fn perft<E: From<Failure> + From<InputError>>(
    game: &Arc<HostedGame>,
    node: &Node,
    depth: u32,
    context: Context,
) -> Result<Perft, E> {
    let hosted = Hosted::new(game, node, &Request::default(), context);
    hosted.unless_failed(search::perft(&hosted, &hosted.root(node), depth, context))
}

impl Hosted {
    fn new(game: &Arc<HostedGame>, node: &Node, request: &Request, context: Context) -> Self {
        // A weak level plays the same whatever ran before, so it shares nothing.
        let (states, is_alone) = (&context.resources.states, request.is_handicapped());
        let shared_gauge = || states.shared_pool::<Mutex<RaveGauge>>().insert(node.salt, Arc::default());
        let Limits { nodes, depth, .. } = request.limits;
        Self {
            game: game.clone(),
            nodes: if is_alone { states.new_pool() } else { states.shared_pool() },
            analysed: if let Turn::Player(player) = node.turn { player } else { Player(0) },
            insists_on_minimax: request.algorithm == "minimax",
            is_paced: !is_alone && !context.deterministic && nodes.is_none() && depth.is_none(),
            rave: if is_alone { Arc::default() } else { shared_gauge() },
            seed: request.seed,
            fetched_bytes: 0.into(),
            fault: OnceLock::new(),
        }
    }

    fn unless_failed<T, E: From<Failure> + From<InputError>>(&self, result: T) -> Result<T, E> {
        let name = &self.game.description.name;
        let (field, message) = match self.fault.get() {
            None => return Ok(result),
            Some(Fault::Host(error)) => return Err(self.game.failure(error.clone()).into()),
            Some(Fault::NotForMinimax(what)) => {
                ("algorithm", format!("minimax cannot search {name}, which has {what}; use mcts"))
            }
            Some(Fault::TooLarge) => {
                ("hashMb", format!("the positions of {name} that this search needs at once do not fit; raise hashMb"))
            }
        };
        Err(InputError::param(field, message).into())
    }
}
