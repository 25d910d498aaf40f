//! Strands' entry in the registry.

use super::layout::random_side;
use super::odds;
use super::reader::StrandsReader;
use crate::games::Player;
use crate::games::entry::{
    Benchmarks, Boards, Curve, Drawing, Endings, Field, GameType, Ink, Learnable, Method, Reader, SelfPlay, View,
    Workload, digit, dots, mark, rows, zip_cells,
};
use schemars::{Schema, SchemaGenerator};
use serde_json::{Value, json};

pub(crate) struct Entry(pub crate::games::entry::StartBatch);

impl GameType for Entry {
    fn name(&self) -> &str {
        "strands"
    }

    fn title(&self) -> &str {
        "Strands"
    }

    fn algorithms(&self) -> Option<&'static [&'static str]> {
        Some(&["auto", "minimax", "mcts", "network"])
    }

    fn setup_schemas(&self, generator: &mut SchemaGenerator) -> [Schema; 2] {
        super::schemas(generator)
    }

    fn state_fields(&self) -> &'static [Field] {
        &[Field {
            name: "groups",
            description: "For Strands: each player's group sizes, largest first.",
            schema: SchemaGenerator::subschema_for::<Vec<Vec<u32>>>,
        }]
    }

    fn layouts(&self) -> &'static [&'static str] {
        &["classic", "side4", "side5", "side6", "side6low", "side7"]
    }

    fn is_seeded(&self, layout: Option<&str>) -> bool {
        layout.is_some_and(|name| random_side(name).is_some())
    }

    fn reader(&self) -> &dyn Reader {
        &StrandsReader
    }

    /// Commas join the cells of one move, with or without spaces.
    fn split_moves(&self, arguments: &[String]) -> Vec<String> {
        let text = arguments.join(" ").split(',').map(str::trim).collect::<Vec<_>>().join(",");
        text.split_whitespace().map(String::from).collect()
    }

    /// Each row starts with its letter, and the best move's cells are in brackets.
    fn draw(&self, View { position, best_move, .. }: &View) -> Drawing {
        let layout = rows(&position["layout"]);
        let letter = |row: usize| char::from(b'a' + (layout.len() - 1 - row) as u8);
        let cells = zip_cells(&position["layout"], &position["stones"], |[number, stone], row, place| {
            let name = format!("{}{}", letter(row), place + 1);
            let is_best = best_move.is_some_and(|cells| cells.split(',').any(|cell| cell == name));
            match digit(stone).map(Player) {
                Some(player) => Ink::Stone(player).span(format!(" {} ", mark(player))),
                None if is_best => Ink::BestMove.span(format!("[{number}]")),
                None => Ink::Empty.span(format!(" {number} ")),
            }
        });
        let widest = layout.iter().map(|row| row.len()).max().unwrap_or(0);
        let mut lines = vec![];
        for (row, cells) in cells.into_iter().enumerate() {
            let mut line = vec![Ink::Plain.span("  ".repeat(widest - layout[row].len())), Ink::Label.span(letter(row))];
            line.extend(cells.into_iter().flat_map(|cell| [Ink::Plain.span(" "), cell]));
            line.push(Ink::Plain.span(" "));
            lines.push(line);
        }
        lines
    }

    fn player_mark(&self, player: Player) -> Option<char> {
        Some(mark(player))
    }

    /// Nearly every random second move is a poor one along the edge.
    fn opening_moves(&self) -> u32 {
        1
    }

    fn benchmarks(&self) -> Benchmarks {
        let boards = Boards::after(1);
        Benchmarks {
            speed: vec![Workload { boards, nodes: 50_000, depth: 2, playouts: 50_000 }],
            peer_uses_mcts: true,
            threads_speed: ["minimax", "mcts", "network"].map(|algorithm| (boards, algorithm)).into(),
            vector: vec![(boards, "mcts")],
            latency: Some(|_| json!({"game": "strands", "moves": ["e6"]})),
            endings: Some(Endings { boards, empty_cells }),
            calibration: curves().into_iter().map(|curve| curve.self_play).collect(),
            strength: vec![boards.on("classic"), boards.on("random7")],
            ..Benchmarks::default()
        }
    }

    fn learnables(&self) -> Vec<Learnable> {
        let patterns = Learnable {
            name: "strands-patterns",
            help: "The priors of Strands, for src/games/strands/weights.rs",
            method: Method::Source(super::learn_weights),
        };
        let odds = Learnable {
            name: "strands-odds",
            help: "Strands' curves to winProbability, for src/games/strands/odds.rs",
            method: Method::WinOdds(curves()),
        };
        let network = Learnable {
            name: "strands-network",
            help: "Self-play on stdin and stdout, for training/train.py",
            method: Method::Trainer(self.0),
        };
        vec![patterns, odds, network]
    }
}

fn curves() -> Vec<Curve> {
    // After one random move there would be too few different games.
    let boards = ["classic", "side5", "side7"].map(|layout| Boards::after(2).on(layout));
    let curve = |name, shipped, algorithm, nodes| Curve {
        name,
        shipped,
        self_play: SelfPlay { kind: "", boards: boards.into(), algorithm, nodes },
        open_cells: |shown| empty_cells(&shown.position) as u32,
    };
    vec![
        curve("MINIMAX", odds::MINIMAX, "minimax", 500),
        curve("MCTS", odds::MCTS, "mcts", 2000),
        curve("NETWORK", odds::NETWORK, "network", 6000),
    ]
}

fn empty_cells(position: &Value) -> usize {
    dots(&position["stones"])
}
