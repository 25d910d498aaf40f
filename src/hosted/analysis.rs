//! Choosing the search for a hosted game, and turning its faults into errors.

use super::evaluator::HostEvaluator;
use super::game::{Fault, Hosted, State};
use super::{Failure, HostedGame, Node, Turn};
use crate::games::{Game, Interrupted, Player};
use crate::input::InputError;
use crate::search::turn_based::{by_mcts, by_minimax};
use crate::search::{self, Analysis, Context, Leaves, Limits, Perft, Request, RootPosition, TimeHints};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

/// A host cannot say how long its game will last, and in a deterministic search it is taken to be this fast.
const HINTS: TimeHints = TimeHints { moves_left: 20, nodes_per_ms: 2 };

/// Analyses a position in which a player is to move. `moves` are the indices of those to choose from, or empty for all.
pub(crate) fn analyse<E: From<Failure> + From<InputError>>(
    game: &Arc<HostedGame>,
    node: &Arc<Node>,
    moves: &[usize],
    request: &Request,
    context: Context,
) -> Result<Analysis, E> {
    let limits = request.limits;
    // Playouts reach a depth only slowly.
    let is_by_depth = limits.depth.is_some() && limits == Limits { depth: limits.depth, ..Limits::default() };
    let tries_minimax = match request.algorithm.as_str() {
        "auto" => is_by_depth && game.players() == 2 && !game.has_chance(),
        name => name == "minimax",
    };
    let (started, time) = (Instant::now(), limits.time_for_move(HINTS.moves_left));
    let spent = || if context.deterministic { Default::default() } else { started.elapsed() };
    let remaining = || {
        let time = time.map(|time| time.saturating_sub(spent()));
        Request { limits: Limits { time, clock: None, ..limits }, ..request.clone() }
    };
    if tries_minimax {
        let hosted = Arc::new(Hosted::new(game, node, true, request, context));
        let mut keep_going =
            || !context.stop.is_stopped() && time.is_none_or(|time| context.deterministic || spent() < time);
        let analysis = hosted
            .fetch_root(&hosted.root(node), &mut keep_going)
            .map(|state| by_minimax(&root(&hosted, &state, moves), &remaining(), context, HINTS));
        match (hosted.fault.get(), analysis) {
            (Some(Fault::Host(error)), _) => return Err(game.failure(error.clone()).into()),
            (Some(Fault::NotForMinimax(what)), _) if request.algorithm == "minimax" => {
                let message = format!("minimax cannot search {}, which has {what}; use mcts", game.description.name);
                return Err(InputError::param("algorithm", message).into());
            }
            (Some(Fault::TooLarge), _) if request.algorithm == "minimax" => return Err(too_large(game).into()),
            (None, Ok(analysis)) => return Ok(analysis),
            // If the limits came before the root's moves did, MCTS still has a legal move.
            (Some(Fault::NotForMinimax(_) | Fault::TooLarge), _)
            | (None, Err(Interrupted::Halted | Interrupted::Failed)) => {}
        }
    }
    let hosted = Arc::new(Hosted::new(game, node, false, request, context));
    let (state, leaves) = (hosted.root(node), Leaves::hosted(|hosted| HostEvaluator::boxed(hosted)));
    let analysis = by_mcts(&root(&hosted, &state, moves), &remaining(), context, HINTS, leaves);
    hosted.unless_failed(analysis)
}

/// Counts the sequences of `depth` moves, those of chance included.
pub(crate) fn perft<E: From<Failure> + From<InputError>>(
    game: &Arc<HostedGame>,
    node: &Arc<Node>,
    depth: u32,
    context: Context,
) -> Result<Perft, E> {
    let hosted = Hosted::new(game, node, false, &Request::default(), context);
    hosted.unless_failed(search::perft(&hosted, &hosted.root(node), depth, context))
}

fn too_large(game: &HostedGame) -> InputError {
    let name = &game.description.name;
    InputError::param(
        "hashMb",
        format!("the positions of {name} that this search needs at once do not fit; raise hashMb"),
    )
}

fn root<'a>(hosted: &'a Arc<Hosted>, state: &'a State, moves: &[usize]) -> RootPosition<'a, Hosted> {
    let moves = moves.iter().map(|&index| hosted.legal_move(state, index as u64)).collect();
    RootPosition { game: hosted, state, moves, must_progress: false }
}

impl Hosted {
    fn new(game: &Arc<HostedGame>, node: &Node, is_for_minimax: bool, request: &Request, context: Context) -> Self {
        // A weak level plays the same whatever ran before, so it shares nothing.
        let (states, is_alone) = (&context.resources.states, request.is_handicapped());
        Self {
            game: game.clone(),
            nodes: if is_alone { states.new_pool() } else { states.shared_pool() },
            analysed: if let Turn::Player(player) = node.turn { player } else { Player(0) },
            is_for_minimax,
            is_paced: !is_alone && !context.deterministic && request.limits.nodes.is_none(),
            rave: if is_alone { Arc::default() } else { game.rave.clone() },
            seed: request.seed,
            fetched_bytes: 0.into(),
            fault: OnceLock::new(),
        }
    }

    fn unless_failed<T, E: From<Failure> + From<InputError>>(&self, result: T) -> Result<T, E> {
        match self.fault.get() {
            Some(Fault::Host(error)) => Err(self.game.failure(error.clone()).into()),
            Some(Fault::TooLarge) => Err(too_large(&self.game).into()),
            _ => Ok(result),
        }
    }
}
