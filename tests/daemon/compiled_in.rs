//! Games from another crate, through the public API.

use kibitzer::{Config, Description, Engine, Game, InputError, Outcome, Player, Registry, Request, Rng, Step, Steps};
use serde_json::{Value, json};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

static STEPS_TAKEN: AtomicU64 = AtomicU64::new(0);

/// Take one or two counters. Its keys leave out the rules. In a ring, the counters never run out.
struct Counters {
    is_misere: bool,
    is_ring: bool,
}

impl Game for Counters {
    type State = (u16, Player);

    fn player(&self, state: &Self::State) -> Player {
        state.1
    }

    fn is_over(&self, state: &Self::State) -> bool {
        state.0 == 0
    }

    fn steps(&self, state: &Self::State, steps: &mut Steps) {
        (1..=state.0.min(2)).for_each(|taken| steps.push(Step(taken), 0));
    }

    fn apply(&self, &(left, player): &Self::State, Step(taken): Step) -> Self::State {
        STEPS_TAKEN.fetch_add(self.is_ring.into(), Relaxed);
        (if self.is_ring { 2 + (left + taken) % 3 } else { left - taken }, player.opponent())
    }

    fn bounds(&self, state: &Self::State) -> (i32, i32) {
        let end = if self.is_misere { 1 } else { -1 };
        if self.is_over(state) { (end, end) } else { (-1, 1) }
    }

    fn evaluate(&self, _: &Self::State) -> i32 {
        0
    }

    fn key(&self, state: &Self::State) -> u64 {
        Rng::new(u64::from(2 * state.0) + u64::from(state.1.0)).bits()
    }

    fn transposition_key(&self, state: &Self::State) -> Option<u64> {
        Some(self.key(state))
    }

    fn describe(&self, state: &Self::State) -> Description {
        Description::new(json!({"misere": self.is_misere}), json!({"left": state.0, "turn": state.1}), vec![0, 0])
    }

    fn format_move(&self, steps: &[Step]) -> String {
        steps[0].0.to_string()
    }

    fn play_out(&self, _: &Self::State, _: &mut Rng, playouts: &mut kibitzer::Playouts) {
        playouts.record(1.0, 1.0);
    }
}

fn engine() -> Engine {
    let load = |is_ring| {
        move |rules: &Value, _: &Value| {
            Ok::<_, InputError>((Counters { is_misere: rules["misere"] == true, is_ring }, (7, Player(0))))
        }
    };
    let registry = Registry::default().register("counters", load(false)).register("ring", load(true));
    Engine::new(registry, Config::default().hash_mb(1).cores(1)).unwrap()
}

#[test]
fn two_sets_of_rules_share_no_proof_though_their_keys_are_equal() {
    let engine = engine();
    for algorithm in ["minimax", "mcts"] {
        for (is_misere, outcome) in [(false, Outcome::Win), (true, Outcome::Loss)] {
            let position = engine.position("counters", json!({"misere": is_misere}), Value::Null).unwrap();
            let analysis = engine.analyse(&position, Request::default().algorithm(algorithm), |_| ()).unwrap();
            assert_eq!(analysis.score.outcome, Some(outcome), "{algorithm}");
        }
    }
}

#[test]
fn a_simulation_ends_where_a_position_repeats_and_few_playouts_give_no_certainty() {
    let engine = engine();
    let position = engine.position("ring", Value::Null, Value::Null).unwrap();
    let analyse = |nodes| engine.analyse(&position, Request::default().algorithm("mcts").nodes(nodes), |_| ()).unwrap();
    assert!(analyse(4).score.win_probability < 0.9);
    analyse(5000);
    assert!(STEPS_TAKEN.load(Relaxed) < 20 * 5000, "{STEPS_TAKEN:?}");
}
