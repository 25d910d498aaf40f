//! Fill's entry in the registry.

use super::reader::FillReader;
use super::{colors, odds};
use crate::cpu::Isa;
use crate::games::entry::{
    Benchmarks, Boards, Curve, Drawing, GameType, Ink, Learnable, Method, Mirror, Reader, SelfPlay, View, WIDE_BOARD,
    Workload, digit, mark, rows, zip_cells,
};
use crate::games::{Description, Game, GameVisitor, Player};
use schemars::{Schema, SchemaGenerator};
use serde_json::{Map, Value, json};

pub(crate) struct Entry;

impl GameType for Entry {
    fn name(&self) -> &str {
        "fill"
    }

    fn title(&self) -> &str {
        "Fill"
    }

    fn setup_schemas(&self, generator: &mut SchemaGenerator) -> [Schema; 2] {
        super::schemas(generator)
    }

    fn presets(&self) -> &'static [&'static str] {
        &["battle", "filler"]
    }

    fn aliases(&self) -> &'static [&'static str] {
        &["filler"]
    }

    fn is_seeded(&self, _layout: Option<&str>) -> bool {
        true
    }

    fn reader(&self) -> &dyn Reader {
        &FillReader
    }

    fn split_moves(&self, arguments: &[String]) -> Vec<String> {
        arguments.join(" ").replace(',', " ").split_whitespace().map(String::from).collect()
    }

    /// An owned cell shows its owner's mark, and an open cell its colour's digit.
    fn draw(&self, View { position, .. }: &View) -> Drawing {
        let is_wide = rows(&position["colors"]).first().is_some_and(|row| row.len() > WIDE_BOARD);
        zip_cells(&position["colors"], &position["owners"], |[color, owner], _, _| {
            let owner = digit(owner).map(Player);
            let text = format!(" {}{}", owner.map_or(color, mark), if is_wide { "" } else { " " });
            Ink::Tile { color: digit(color).unwrap_or(0).into(), owner }.span(text)
        })
    }

    fn player_mark(&self, player: Player) -> Option<char> {
        Some(mark(player))
    }

    fn legend(&self, rules: &Value, position: &Value) -> Option<String> {
        let name = |color: char| self.move_name(rules, &color.to_string());
        let (colors, owners) = (rows(&position["colors"]).concat(), rows(&position["owners"]).concat());
        let held = |owner: char| name(colors.chars().nth(owners.find(owner)?)?);
        let all: Vec<_> = ('0'..='9').filter_map(|color| Some(format!("{color} {}", name(color)?))).collect();
        Some(format!("Colours: {}. X is {}, and O is {}.", all.join(", "), held('0')?, held('1')?))
    }

    fn move_name(&self, rules: &Value, notation: &str) -> Option<&'static str> {
        colors::name(colors::parse(notation).filter(|_| rules["preset"] == "filler")?)
    }

    /// Each opening has a board of its own.
    fn opening_moves(&self) -> u32 {
        0
    }

    fn mirror(&self) -> Option<Mirror> {
        Some(mirror)
    }

    /// Enclosed cells would be their encloser's however the game went on, so they count.
    fn adjudicate(&self, end: &Description) -> Vec<f64> {
        scores_with_enclosed(end)
    }

    fn benchmarks(&self) -> Benchmarks {
        Benchmarks {
            speed: vec![
                Workload { boards: filler(8, 7), nodes: 500_000, depth: 14, playouts: 100_000 },
                Workload { boards: battle(15), nodes: 300_000, depth: 12, playouts: 50_000 },
                Workload { boards: battle(30), nodes: 50_000, depth: 10, playouts: 10_000 },
            ],
            warm_up: Some(filler(12, 12)),
            solve: Some(filler(8, 7)),
            threads_speed: vec![(battle(30), "minimax"), (battle(30), "mcts")],
            threads_solve: Some(filler(9, 8)),
            vector: vec![(battle(30), "minimax"), (battle(64), "minimax")],
            latency: Some(|seed| json!({"game": "fill", "position": {"width": 30, "height": 30, "seed": seed}})),
            largest: Some(battle(8)),
            calibration: curves().into_iter().map(|curve| curve.self_play).collect(),
            ..Benchmarks::default()
        }
    }

    fn learnables(&self) -> Vec<Learnable> {
        vec![Learnable {
            name: "fill-odds",
            help: "Fill's curves from margin to winProbability, for src/games/fill/odds.rs",
            method: Method::WinOdds(curves()),
        }]
    }
}

fn curves() -> Vec<Curve> {
    let battles = ("battle", [12, 15, 20, 30].map(battle));
    let fillers = ("filler", [filler(8, 7), filler(10, 8), filler(12, 12), filler(16, 16)]);
    let curve = |name, shipped, (kind, boards): (_, [Boards; 4]), algorithm, nodes| Curve {
        name,
        shipped,
        self_play: SelfPlay { kind, boards: boards.into(), algorithm, nodes },
        open_cells: contested_cells,
    };
    vec![
        curve("BATTLE_MINIMAX", odds::BATTLE_MINIMAX, battles, "minimax", 3000),
        curve("BATTLE_MCTS", odds::BATTLE_MCTS, battles, "mcts", 3000),
        curve("FILLER_MINIMAX", odds::FILLER_MINIMAX, fillers, "minimax", 3000),
        curve("FILLER_MCTS", odds::FILLER_MCTS, fillers, "mcts", 3000),
    ]
}

fn scores_with_enclosed(shown: &Description) -> Vec<f64> {
    let mut rules = shown.rules.clone();
    rules["captureTrapped"] = json!(true);
    super::load(&rules, &shown.position, Isa::PORTABLE, Scores).unwrap_or_else(|_| shown.scores.clone())
}

/// The cells that both players can still reach.
fn contested_cells(shown: &Description) -> u32 {
    rows(&shown.position["owners"]).concat().len() as u32 - scores_with_enclosed(shown).iter().sum::<f64>() as u32
}

fn battle(side: u32) -> Boards {
    Boards::generated("battle", side, side)
}

fn filler(width: u32, height: u32) -> Boards {
    Boards::generated("filler", width, height)
}

/// The board with its second half replaced by its first, rotated by 180°.
fn mirror(position: &Value) -> Map<String, Value> {
    let rows = rows(&position["colors"]);
    let cells: Vec<char> = rows.concat().chars().collect();
    let mirrored: Vec<char> = (0..cells.len()).map(|at| cells[at.min(cells.len() - 1 - at)]).collect();
    let rows: Vec<String> = mirrored.chunks(cells.len() / rows.len()).map(String::from_iter).collect();
    Map::from_iter([("colors".into(), json!(rows))])
}

/// Reads the scores of a loaded position.
struct Scores;

impl GameVisitor for Scores {
    type Output = Vec<f64>;

    fn visit<G: Game>(self, game: G, _: impl crate::games::Hooks<G>, state: G::State) -> Vec<f64> {
        game.describe(&state).scores
    }
}
