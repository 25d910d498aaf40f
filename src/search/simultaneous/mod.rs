//! Analysing a game in which all players move at once: choosing the algorithm, and running it for one player.

mod mean;
mod memory;
mod params;
mod plan_search;
mod population;
mod report;
mod worst_case;

use super::{Analysis, Context, Control, FULL_SKILL, Request, TimeHints, skill};
use crate::games::{Planning, Player, Rng, SimultaneousGame};
use memory::Seat;
use plan_search::PlanSearch;
use report::Reporter;

/// How plans are evaluated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Method {
    /// By their mean against rivals who cannot see them.
    Mcts,
    /// By their worst case against rivals who can.
    Minimax,
    /// As `Mcts`, but only a script's plan is played out, for its score, and no other is looked for.
    Scripted,
}

impl Method {
    fn value(self, values: &[f32]) -> f32 {
        if self == Method::Minimax { worst_case::worst(values) } else { mean::mean(values) }
    }
}

/// One of a game's algorithms.
pub(crate) struct Algorithm<G: SimultaneousGame> {
    /// Never `auto`.
    pub name: &'static str,
    method: Method,
    script: Option<G::Script>,
}

impl<G: SimultaneousGame> Algorithm<G> {
    /// `name` is one that the game lists.
    pub fn named(name: &str) -> Self {
        match G::SCRIPTS.iter().find(|script| script.0 == name) {
            Some(&(name, script)) => Self { name, method: Method::Scripted, script: Some(script) },
            None if name == "minimax" => Self { name: "minimax", method: Method::Minimax, script: None },
            None => Self { name: "mcts", method: Method::Mcts, script: None },
        }
    }
}

/// Finds `player`'s move in a game that is not over. `root_moves` and `game_params` are the request's `search_moves`
/// and `game_params`, parsed.
pub(crate) fn analyse<G: SimultaneousGame>(
    state: &G,
    player: Player,
    root_moves: &[G::Move],
    game_params: &G::Params,
    request: &Request,
    context: Context,
) -> Analysis {
    debug_assert!(!state.is_over());
    let seed = Rng::new(request.seed).bits() ^ u64::from(state.rounds_left()) << 8 ^ u64::from(player.0);
    let Algorithm { name: algorithm, mut method, mut script } = Algorithm::<G>::named(&request.algorithm);
    if script.is_none() && skill::lapses(request, &mut Rng::new(!seed)) {
        (method, script) = (Method::Scripted, Some(G::RANDOM));
    }

    let strength = f32::from(request.skill) / f32::from(FULL_SKILL);
    let mut request = skill::limit(request, skill::PLAN_SEARCH);
    if script.is_some() {
        request.threads = 1;
    }
    let request = &request;
    let nodes_per_ms = state.nodes_per_ms();
    let (control, slice) =
        Control::start(request, context, TimeHints { moves_left: state.rounds_left(), nodes_per_ms });

    let seat = Seat { player, algorithm, skill: request.skill };
    let mut memory = seat.load(state, context);
    let scripted = script.map(|script| state.scripted_plan(script, player, root_moves, game_params, &mut memory, seed));
    let mut planner = state.planner(player, root_moves, game_params, &memory, request.limits.depth, strength);
    if request.ownership {
        planner.track_ownership();
    }
    let lines = request.multi_pv;
    let initial_plans = scripted.map_or_else(|| planner.initial_plans(lines, &mut Rng::new(seed)), |plan| vec![plan]);
    let search = PlanSearch::new(&planner, method, initial_plans, lines, seed, nodes_per_ms);
    let analysis = control.run(slice, &Reporter { search: &search, request, player, algorithm });

    let plans = search.into_plans();
    let first_move = <G::Planner<'_>>::first_move;
    debug_assert!(root_moves.is_empty() || plans.iter().all(|plan| root_moves.contains(first_move(plan))));
    // A search of given moves only must not replace the plan that the player is following.
    if root_moves.is_empty() {
        let chosen = first_move(&plans[0]).clone();
        seat.store(state, &chosen, planner.next_memory(plans), context);
    }
    analysis
}
