//! Rectangle's entry in the registry.

mod text;

use super::{ALGORITHMS, Insights, Layout, Rules, Thresholds};
use crate::games::entry::{Benchmarks, Boards, Drawing, Field, GameType, SchemaFn, SelfPlay, View, Workload};
use schemars::{Schema, SchemaGenerator};
use serde_json::Value;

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
}

fn self_plays() -> Vec<SelfPlay> {
    let grid = |side, rules| Boards { size: Some((side, side)), rules, ..Boards::after(0) };
    let two = vec![grid(10, &[("robots", 2), ("rounds", 24)]), grid(14, &[("robots", 3), ("rounds", 36)])];
    let four = vec![
        grid(12, &[("players", 4), ("robots", 2), ("rounds", 20)]),
        grid(16, &[("players", 4), ("robots", 2), ("rounds", 30)]),
    ];
    let both = |(kind, boards): (_, Vec<Boards>)| {
        ["minimax", "mcts"].map(|algorithm| SelfPlay { kind, boards: boards.clone(), algorithm, nodes: 1500 })
    };
    [("for 2", two), ("for 4", four)].into_iter().flat_map(both).collect()
}
