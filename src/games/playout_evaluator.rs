//! The evaluator that every [`Game`] has: its playouts.

use super::{
    Evaluation, Evaluator, Game, Interrupted, KeepGoing, Player, Playouts, Prospects, Rng, Tallies, Visit, ZeroSum,
};

pub(crate) struct PlayoutEvaluator<'a, G> {
    game: &'a G,
    last: Playouts,
}

impl<'a, G: Game> PlayoutEvaluator<'a, G> {
    pub fn new(game: &'a G) -> Self {
        Self { game, last: Playouts::new() }
    }
}

impl<G: Game> Evaluator<G::State> for PlayoutEvaluator<'_, G> {
    fn evaluate(
        &mut self,
        leaves: &[&G::State],
        rng: &mut Rng,
        _: KeepGoing,
        evaluations: &mut Vec<Evaluation>,
    ) -> Result<(), Interrupted> {
        for state in leaves {
            self.last = Playouts::new();
            self.game.play_out(state, rng, &mut self.last);
            let count = self.last.count;
            // Without this, a search would never reach its limits.
            assert!(count > 0, "the game's `play_out` recorded no playout; `check_game` finds such faults");
            let (result, margin) = (self.last.wins / count as f32, self.last.margin / count as f32);
            debug_assert!((0.0..=1.0).contains(&result), "results are from 0 to 1");
            let values = ZeroSum::new(Player(0), Prospects { utility: result, result, margin });
            evaluations.push(Evaluation { values, visits: count, nodes: count });
        }
        Ok(())
    }

    /// Its batches have one leaf.
    fn tallies(&mut self, Visit { leaf, player, step, result, visits, .. }: Visit) -> Option<Tallies<'_>> {
        let (count, full) = (leaf.map(|_| visits.min(u8::MAX.into()) as u8)?, f32::from(Playouts::FULL_POINTS));
        let (taken, points) = (&mut self.last.taken[player.index()], &mut self.last.points[player.index()]);
        taken[usize::from(step.0)] = count;
        points[usize::from(step.0)] = (full * (result * f32::from(count)) + 0.5) as u16;
        Some(Tallies { taken, points, weights: (1.0, 1.0 / full), floor: 0.0 })
    }

    fn win_probability(&self, state: &G::State, prospects: Prospects) -> f64 {
        self.game.playout_win_probability(state, prospects.result.into(), prospects.margin.into())
    }

    fn ownership(&mut self, state: &G::State, player: Player) -> Option<Vec<Vec<f64>>> {
        self.game.ownership(state, player)
    }
}
