//! Choosing the search for a hosted game, and turning its faults into errors.

use super::experience::Experience;
use super::game::{Choice, Fault, Hosted};
use super::scale::Scale;
use super::trial::Measure;
use super::{Failure, HostedGame, Node, Turn, evaluator};
use crate::games::Player;
use crate::input::InputError;
use crate::search::turn_based::{self, Strategy};
use crate::search::{
    self, Analysis, Context, Leaves, Limits, Perft, Request, RootPosition, Searchable, Style, TimeHints, Worker,
};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

/// A host cannot say how long its game will last, and in a deterministic search it is taken to be this fast.
const HINTS: TimeHints = TimeHints { moves_left: 20, nodes_per_ms: 2 };
/// A search is paced as if it took no longer than this.
const LONG_SEARCH: Duration = Duration::from_secs(4);
/// With fewer nodes than this, MCTS is left to prove an ending itself.
const MIN_SOLVER_NODES: u64 = 1000;

/// Analyses a position in which a player is to move. `moves` are the indices of those to choose from, or empty for all.
pub(crate) fn analyse<E: From<Failure> + From<InputError>>(
    game: &Arc<HostedGame>,
    node: &Node,
    moves: &[usize],
    request: &Request,
    context: Context,
) -> Result<Analysis, E> {
    let hosted = Arc::new(Hosted::new(game, node, request, context));
    let state = &hosted.root(node);
    let moves = moves.iter().map(|&index| hosted.legal_move(state, index as u64)).collect();
    let root = RootPosition { game: &hosted, state, moves, must_progress: false };
    let leaves = Leaves::<Hosted> {
        algorithm: "mcts",
        style: &Style::BATCHES,
        evaluator: |hosted| Box::new(evaluator::for_mcts(hosted)),
    };
    let choose =
        |_: &Request| Strategy { starts_with_minimax: hosted.choice().starts_with_minimax, leaves, ending: None };
    let trial = |worker: &mut Worker, strategy: &mut Strategy<Hosted>| {
        if !is_by_depth(request) && hosted.try_measures(&state.node, worker).is_ok() {
            let choice = hosted.choices.1.get_or_init(|| Choice::new(game, node, request, &hosted.experience));
            strategy.starts_with_minimax = choice.starts_with_minimax;
        }
        if !strategy.starts_with_minimax {
            strategy.ending = hosted.ending(&state.node, worker);
        }
    };
    let has_trial = hosted.is_duel() && request.algorithm == "auto" && !request.is_handicapped();
    hosted.experience.history.fade();
    hosted.unless_failed(turn_based::analyse(&root, request, context, HINTS, choose, has_trial.then_some(&trial)))
}

fn is_by_depth(Request { limits, .. }: &Request) -> bool {
    limits.depth.is_some() && *limits == Limits { depth: limits.depth, ..Limits::default() }
}

impl Choice {
    fn new(game: &HostedGame, node: &Node, request: &Request, experience: &Experience) -> Self {
        let mut findings = experience.findings.lock();
        let measure = findings.measure(node);
        let starts_with_minimax = match request.algorithm.as_str() {
            "auto" if game.players() != 2 => false,
            // Playouts reach a depth only slowly.
            "auto" if is_by_depth(request) => true,
            "auto" => measure != Measure::None && !findings.defies_minimax && !request.is_handicapped(),
            name => name == "minimax",
        };
        Self { starts_with_minimax, measure, is_estimate_useless: findings.is_estimate_useless() }
    }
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
        let experience = if is_alone {
            Arc::default()
        } else {
            states.shared_pool::<Experience>().insert(node.salt, Arc::default())
        };
        let limits @ Limits { nodes, depth, .. } = request.limits;
        let is_paced = !is_alone && !context.deterministic && nodes.is_none() && depth.is_none();
        let time = limits.time_for_move(HINTS.moves_left).unwrap_or(LONG_SEARCH);
        Self {
            game: game.clone(),
            nodes: if is_alone { states.new_pool() } else { states.shared_pool() },
            analysed: if let Turn::Player(player) = node.turn { player } else { Player(0) },
            insists_on_minimax: request.algorithm == "minimax",
            time: is_paced.then(|| time.clamp(Duration::from_millis(1), LONG_SEARCH)),
            scale: Scale::new(node.is_scored()),
            is_scored: node.is_scored(),
            choices: (Choice::new(game, node, request, &experience), OnceLock::new()),
            experience,
            spread: Default::default(),
            seed: request.seed,
            fetched_bytes: 0.into(),
            fault: OnceLock::new(),
        }
    }

    /// As [`Strategy::ending`].
    fn ending(&self, node: &Arc<Node>, worker: &mut Worker) -> Option<(u32, u64)> {
        let rate = self.time.map_or(HINTS.nodes_per_ms, |_| (0.001 / self.game.pace.lock().move_seconds()) as u64);
        let affordable = worker.control.nodes_left(0, rate).min(1 << 24);
        if affordable < MIN_SOLVER_NODES {
            return None;
        }
        Some((self.difficulty_up_to(affordable.ilog2() - 1, node, worker)?, rate))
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
