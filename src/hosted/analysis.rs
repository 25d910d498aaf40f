//! Choosing the search for a hosted game, and turning its faults into errors.

use super::apprentice::Apprentice;
use super::choice::{Choice, is_by_depth};
use super::concealed::Concealed;
use super::experience::Experience;
use super::game::{Fault, Hosted};
use super::scale::Scale;
use super::{Failure, HostedGame, Node, Turn, evaluator};
use crate::games::AnyEvaluator;
use crate::input::InputError;
use crate::model::{Guide, Usage};
use crate::search::turn_based::{self, Strategy};
use crate::search::{
    self, Analysis, Context, Leaves, Limits, Perft, Pool, Pooled, Request, RootPosition, Searchable, Style, TimeHints,
    Worker,
};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

/// A host cannot say how long its game will last, and in a deterministic search it is taken to be this fast.
const HINTS: TimeHints = TimeHints { moves_left: 20, nodes_per_ms: 2 };
/// A search is paced as if it took no longer than this.
const LONG_SEARCH: Duration = Duration::from_secs(4);
/// With fewer nodes than this, MCTS is left to prove an ending itself.
const MIN_SOLVER_NODES: u64 = 1000;

/// A position of a game that is not over.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub game: &'a Arc<HostedGame>,
    pub node: &'a Node,
    /// The first position of its game.
    pub origin: &'a Arc<Node>,
    /// In a game with views: the last few positions before it, the latest first.
    pub past: &'a [Arc<Node>],
    /// A model that was learned beforehand.
    pub guide: Option<&'a Arc<Guide>>,
}

/// `moves` are the indices of those to choose from, or empty for all.
pub(crate) fn analyse<E: From<Failure> + From<InputError>>(
    Subject { game, node, origin, past, guide }: Subject,
    moves: &[usize],
    request: &Request,
    context: Context,
) -> Result<Analysis, E> {
    let guide = guide.filter(|guide| guide.usage != Usage::Unused);
    let hosted = Hosted::new(game, node, guide, request, context);
    if game.description.has_hidden_hands() {
        return analyse_concealed(Concealed::new(hosted, node).into(), past, moves, request, context);
    }
    let hosted = Arc::new(hosted);
    let state = &hosted.root(node);
    let moves = moves.iter().map(|&index| hosted.legal_move(state, index as u64)).collect();
    let root = RootPosition { game: &hosted, state, moves, must_progress: false };
    let learns = guide.is_none() && !is_by_depth(request);
    let trial = |worker: &mut Worker, strategy: &mut Strategy<Hosted>| {
        if learns {
            hosted.learn(origin, node, request.limits == Limits::default(), worker);
            hosted
                .choices
                .1
                .get_or_init(|| Choice::new(game, node, request, None, hosted.apprentice.findings.lock().clone()));
            *strategy = hosted.strategy();
        }
        if hosted.is_duel() && request.algorithm == "auto" && !strategy.starts_with_minimax && !root.is_chance_due() {
            strategy.ending = hosted.ending(&state.node, worker);
        }
    };
    hosted.experience.history.fade();
    let trial = (!request.is_handicapped()).then_some(&trial as _);
    hosted.unless_failed(turn_based::analyse(&root, request, context, HINTS, |_| hosted.strategy(), trial))
}

fn analyse_concealed<E: From<Failure> + From<InputError>>(
    game: Arc<Concealed>,
    past: &[Arc<Node>],
    moves: &[usize],
    request: &Request,
    context: Context,
) -> Result<Analysis, E> {
    let moves = moves.iter().map(|&index| game.legal_move(game.root(), index as u64)).collect();
    let root = RootPosition { game: &game, state: game.root(), moves, must_progress: false };
    let evaluator: for<'g> fn(&'g Concealed) -> AnyEvaluator<'g, _, _> =
        |game| Box::new(evaluator::for_mcts(&game.hosted));
    let leaves = Leaves { algorithm: "mcts", style: &Style::DEALT, evaluator };
    let look_back = |worker: &mut Worker| game.look_back(past, worker);
    game.hosted.unless_failed(turn_based::analyse_deals(&root, request, context, HINTS, leaves, look_back))
}

/// Counts the sequences of `depth` moves, those of chance included.
pub(crate) fn perft<E: From<Failure> + From<InputError>>(
    game: &Arc<HostedGame>,
    node: &Node,
    depth: u32,
    context: Context,
) -> Result<Perft, E> {
    let hosted = Hosted::new(game, node, None, &Request::default(), context);
    hosted.unless_failed(search::perft(&hosted, &hosted.root(node), depth, context))
}

impl Hosted {
    fn new(
        game: &Arc<HostedGame>,
        node: &Node,
        guide: Option<&Arc<Guide>>,
        request: &Request,
        context: Context,
    ) -> Self {
        // A weak level plays the same whatever ran before, and a search for another seat has seen that seat's hand.
        let is_alone = request.is_handicapped() || game.description.has_hidden_hands();
        let states = &context.resources.states;
        fn shared<T: Pooled + Default>(pool: Arc<Pool<T>>, salt: u64) -> Arc<T> {
            pool.get(salt).unwrap_or_else(|| {
                let item = pool.insert(salt, Arc::default());
                pool.make_room(item.bytes());
                item
            })
        }
        let (experience, apprentice): (Arc<Experience>, Arc<Apprentice>) = match is_alone {
            true => Default::default(),
            false => (shared(states.shared_pool(), node.terms.salt), shared(states.shared_pool(), node.terms.salt)),
        };
        [&experience.was_used, &apprentice.was_used].iter().for_each(|flag| flag.store(true, Relaxed));
        let findings = apprentice.findings.lock().clone();
        let limits @ Limits { nodes, depth, .. } = request.limits;
        let is_paced = !request.is_handicapped() && !context.deterministic && nodes.is_none() && depth.is_none();
        let time = limits.time_for_move(HINTS.moves_left).unwrap_or(LONG_SEARCH);
        Self {
            game: game.clone(),
            nodes: if is_alone { states.new_pool() } else { states.shared_pool() },
            analysed: if let Turn::Player(player) = node.turn { player } else { request.player.unwrap_or_default() },
            insists_on_minimax: request.algorithm == "minimax",
            time: is_paced.then(|| time.clamp(Duration::from_millis(1), LONG_SEARCH)),
            scale: Scale::new(node.is_scored()),
            players: node.players(),
            is_for_points: node.is_for_points(),
            is_scored: node.is_scored() || node.is_for_points(),
            choices: (Choice::new(game, node, request, guide, findings), OnceLock::new()),
            experience,
            apprentice,
            spread: Default::default(),
            seed: request.seed,
            fetched_bytes: 0.into(),
            fault: OnceLock::new(),
        }
    }

    fn strategy(&self) -> Strategy<Self> {
        let style =
            if self.guide().is_some() && self.guesses_share() == 1.0 { &Style::GUIDED } else { &Style::BATCHES };
        let leaves =
            Leaves::<Self> { algorithm: "mcts", style, evaluator: |hosted| Box::new(evaluator::for_mcts(hosted)) };
        Strategy { starts_with_minimax: self.choice().starts_with_minimax, leaves, ending: None }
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
