//! The evaluator that every game has: its playouts, with its priorities as priors.

use crate::games::{Evaluation, Evaluator, Game, Player, PlayerValues, Playouts, Prospects, Rng, Steps, ZeroSum};

pub(in crate::search) struct PlayoutEvaluator<'a, G> {
    game: &'a G,
    last: Playouts,
}

impl<'a, G: Game> PlayoutEvaluator<'a, G> {
    pub fn new(game: &'a G) -> Self {
        Self { game, last: Playouts::new() }
    }

    fn play_out(&mut self, state: &G::State, rng: &mut Rng) -> Evaluation {
        self.last = Playouts::new();
        self.game.play_out(state, rng, &mut self.last);
        let count = self.last.count;
        // Without this, a search would never reach its limits.
        assert!(count > 0, "the game's `play_out` recorded no playout; `check_game` finds such faults");
        let (result, margin) = (self.last.wins / count as f32, self.last.margin / count as f32);
        debug_assert!((0.0..=1.0).contains(&result), "results are from 0 to 1");
        let values = ZeroSum::new(Player(0), Prospects { utility: result, result, margin });
        Evaluation { values, visits: count, nodes: count }
    }
}

/// The mean of at least `playouts` playouts. The seed is fixed, so that positions compare fairly.
pub(in crate::search) fn mean<G: Game, V: PlayerValues>(
    evaluator: &mut dyn Evaluator<G, V>,
    state: &G::State,
    playouts: u32,
) -> V {
    let (mut rng, mut mean, mut count) = (Rng::new(0), V::EVEN, 0);
    while count < playouts
        && let Some(Evaluation { values, visits, .. }) = evaluator.evaluate(state, &mut rng, &mut || true)
    {
        count += visits;
        mean = mean.shifted(mean, values, visits as f32 / count as f32);
    }
    mean
}

impl<G: Game> Evaluator<G> for PlayoutEvaluator<'_, G> {
    fn evaluate(&mut self, state: &G::State, rng: &mut Rng, _: &mut dyn FnMut() -> bool) -> Option<Evaluation> {
        Some(self.play_out(state, rng))
    }

    fn has_policy(&self) -> bool {
        false
    }

    fn priors(&mut self, state: &G::State, steps: &mut Steps) {
        self.game.steps(state, steps);
    }

    fn rave(&mut self) -> Option<&mut Playouts> {
        G::SUITS_RAVE.then_some(&mut self.last)
    }

    fn settled(&self, _: ZeroSum, player: Player, result: f32, margin: f32) -> ZeroSum {
        ZeroSum::new(player, Prospects { utility: result, result, margin })
    }

    fn win_probability(&self, state: &G::State, prospects: Prospects) -> f64 {
        self.game.playout_win_probability(state, prospects.result.into(), prospects.margin.into())
    }

    fn ownership(&mut self, state: &G::State, player: Player) -> Option<Vec<Vec<f64>>> {
        self.game.ownership(state, player)
    }
}
