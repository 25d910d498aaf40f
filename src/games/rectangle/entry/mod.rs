//! Rectangle's entry in the registry.

mod text;

use super::odds;
use super::planning::{Outlook, Weights};
use super::{ALGORITHMS, Insights, Layout, Rules, State, Thresholds};
use crate::games::Description;
use crate::games::entry::{
    Benchmarks, Boards, Drawing, Field, GameType, Learnable, Method, Model, Predictor, SchemaFn, SelfPlay, View,
    Workload,
};
use schemars::{Schema, SchemaGenerator};
use serde_json::Value;

/// The kinds of self-play, by the count of players.
const KINDS: [&str; 3] = ["for 2", "for 3", "for 4"];

pub(crate) struct Entry;

impl GameType for Entry {
    fn name(&self) -> &str {
        "rectangle"
    }

    fn title(&self) -> &str {
        "Rectangle"
    }

    fn algorithms(&self) -> Option<&'static [&'static str]> {
        Some(ALGORITHMS)
    }

    fn setup_schemas(&self, generator: &mut SchemaGenerator) -> [Schema; 2] {
        [generator.subschema_for::<Rules>(), generator.subschema_for::<Layout>()]
    }

    fn analyse_params(&self) -> &'static [Field] {
        &[Field {
            name: "chaser",
            description: "For Rectangle: the thresholds of chaser detection.",
            schema: SchemaGenerator::subschema_for::<Thresholds>,
        }]
    }

    fn insights_schema(&self) -> Option<SchemaFn> {
        Some(SchemaGenerator::subschema_for::<Insights>)
    }

    fn size_rule(&self) -> Option<&'static str> {
        Some("size")
    }

    fn draw(&self, view: &View) -> Drawing {
        text::draw(view)
    }

    fn explain(&self, insights: &Value) -> Vec<String> {
        text::explain(insights)
    }

    /// Games differ by the engines' seeds alone.
    fn opening_moves(&self) -> u32 {
        0
    }

    fn benchmarks(&self) -> Benchmarks {
        let speed = vec![Workload { boards: Boards::after(0), nodes: 20_000, depth: 10, playouts: 20_000 }];
        Benchmarks { speed, calibration: self_plays(), ..Benchmarks::default() }
    }

    fn learnables(&self) -> Vec<Learnable> {
        let model = |(name, weights, algorithm, kinds): (_, Weights, _, &[_])| Model {
            constant: (name, "Weights"),
            shipped: weights.named_values(),
            self_plays: self_plays()
                .into_iter()
                .filter(|self_play| self_play.algorithm == algorithm && kinds.contains(&self_play.kind))
                .collect(),
            predictor,
        };
        let (two, more) = KINDS.split_at(1);
        let models = [
            ("MINIMAX_FOR_TWO", odds::MINIMAX_FOR_TWO, "minimax", two),
            ("MINIMAX_FOR_MORE", odds::MINIMAX_FOR_MORE, "minimax", more),
            ("MCTS_FOR_TWO", odds::MCTS_FOR_TWO, "mcts", two),
            ("MCTS_FOR_MORE", odds::MCTS_FOR_MORE, "mcts", more),
        ]
        .map(model);
        vec![Learnable {
            name: "rectangle-odds",
            help: "The weights of Rectangle's margin and winProbability, for src/games/rectangle/odds.rs",
            method: Method::Models(models.into()),
        }]
    }
}

fn predictor(shown: &Description) -> Predictor {
    let outlook = Outlook::of(&State::load(&shown.rules, &shown.position).expect("a position that is shown loads"));
    Box::new(move |values, player| outlook.project(&Weights::from_values(values), player, 0.0).logit)
}

fn self_plays() -> Vec<SelfPlay> {
    let grid = |side, rules| Boards { size: Some((side, side)), rules, ..Boards::after(0) };
    let two = vec![
        grid(10, &[("robots", 2), ("rounds", 24)]),
        grid(12, &[("robots", 1), ("rounds", 30)]),
        grid(14, &[("robots", 3), ("rounds", 36)]),
        grid(22, &[("robots", 4), ("rounds", 70)]),
    ];
    let three = vec![
        grid(12, &[("players", 3), ("robots", 1), ("rounds", 30)]),
        grid(14, &[("players", 3), ("robots", 2), ("rounds", 30)]),
        grid(18, &[("players", 3), ("robots", 3), ("rounds", 36)]),
    ];
    let four = vec![
        grid(12, &[("players", 4), ("robots", 2), ("rounds", 20)]),
        grid(16, &[("players", 4), ("robots", 2), ("rounds", 30)]),
    ];
    let both = |(kind, boards): (_, Vec<Boards>)| {
        ["minimax", "mcts"].map(|algorithm| SelfPlay { kind, boards: boards.clone(), algorithm, nodes: 1000 })
    };
    KINDS.into_iter().zip([two, three, four]).flat_map(both).collect()
}
