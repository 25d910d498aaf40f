//! The search that a game's self-play runs on.

use super::two_player::TwoPlayer;
use crate::games::entry::{SelfPlayer, StartSearch};
use crate::games::{Game, Hooks};
use crate::search::GumbelSearch;
use std::sync::Arc;

pub(super) struct Gumbel;

impl SelfPlayer for Gumbel {
    fn searches<G: Game>(rules: G, hooks: impl Hooks<G>, width: usize) -> StartSearch<G::State> {
        let game = Arc::new(TwoPlayer { rules, hooks });
        Box::new(move |state| Box::new(GumbelSearch::new(game.clone(), &state, width)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cpu::Isa;
    use crate::games::{GameVisitor, PlayoutEvaluator, Rng, strands};
    use serde_json::{Value, json};

    /// Gives the first step that each of some searches chooses.
    struct Choices;

    impl GameVisitor for Choices {
        type Output = Vec<String>;

        fn visit<G: Game>(self, rules: G, hooks: impl Hooks<G>, state: G::State) -> Vec<String> {
            let game = Arc::new(TwoPlayer { rules, hooks });
            let choose = |seed| {
                use crate::games::entry::PausedSearch;
                let (mut search, mut rng) = (GumbelSearch::new(game.clone(), &state, 32), Rng::new(seed));
                let mut evaluator = PlayoutEvaluator::new(&game.rules);
                let choice = (0..100).find_map(|_| search.resume(&mut evaluator, &mut rng)).unwrap();
                assert!(choice.utility > 0.75, "{}", choice.utility);
                assert!(choice.policy.iter().all(|&(step, share)| (step == choice.step) == (share > 0.5)));
                game.rules.format_move(&[choice.step])
            };
            (0..20).map(choose).collect()
        }
    }

    /// The centre joins the mover's two groups, or else the opponent's.
    #[test]
    fn self_play_finds_the_only_winning_stone() {
        let layout = ["211", "1111", "11111", "1111", "111"];
        let position = json!({"layout": layout, "stones": ["000", "100.", "11.11", ".001", "000"]});
        assert_eq!(strands::load(&Value::Null, &position, Isa::chosen(), Choices).unwrap(), ["c3"; 20]);
    }
}
