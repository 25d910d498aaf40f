//! What a game declares about itself, so that no layer above has to know it by name.

mod benchmarks;
mod drawing;
mod learning;
mod reading;

pub(crate) use benchmarks::{Benchmarks, Boards, Endings, SelfPlay, Workload};
pub(crate) use drawing::{Drawing, Ink, Span, View, WIDE_BOARD, digit, dots, mark, rows, zip_cells};
pub(crate) use learning::{
    Choice, Curve, GameBatch, Learnable, Method, Model, PausedSearch, Predictor, SelfPlayer, StartBatch, StartSearch,
};
pub(crate) use reading::{Likeness, PictureError, Reader, ending};

use super::{Description, Player};
use schemars::{Schema, SchemaGenerator, json_schema};
use serde_json::{Map, Value};

/// Adds a type's schema to a generator, and refers to it.
pub(crate) type SchemaFn = fn(&mut SchemaGenerator) -> Schema;

/// Makes a `position` that looks the same to both players out of one that a State shows.
pub(crate) type Mirror = fn(&Value) -> Map<String, Value>;

/// A field that one game adds to a type of the protocol.
pub(crate) struct Field {
    pub name: &'static str,
    pub description: &'static str,
    pub schema: SchemaFn,
}

/// Everything about a game but its rules. The defaults suit any game for two who move in turn, and are what a game
/// added by `Registry::register` gets. A `position` here is the JSON that a State shows.
pub(crate) trait GameType: Send + Sync {
    /// The value of a Setup's `game`.
    fn name(&self) -> &str;

    /// The name as it is written in a sentence.
    fn title(&self) -> &str {
        self.name()
    }

    /// What `algorithm` may be, `auto` first, if the game has more than the standard searches.
    fn algorithms(&self) -> Option<&'static [&'static str]> {
        None
    }

    /// The schemas of `rules` and `position`, in that order.
    fn setup_schemas(&self, _generator: &mut SchemaGenerator) -> [Schema; 2] {
        [json_schema!({"type": "object"}), json_schema!({"type": "object"})]
    }

    /// The game's own params of `analyse`.
    fn analyse_params(&self) -> &'static [Field] {
        &[]
    }

    /// The game's own fields of a State.
    fn state_fields(&self) -> &'static [Field] {
        &[]
    }

    /// The schema of an Analysis's `insights`, if the game reports any.
    fn insights_schema(&self) -> Option<SchemaFn> {
        None
    }

    /// The values of the rule `preset`.
    fn presets(&self) -> &'static [&'static str] {
        &[]
    }

    /// The presets whose names also stand for the game.
    fn aliases(&self) -> &'static [&'static str] {
        &[]
    }

    /// The fixed boards that a position's `layout` may name, the default first.
    fn layouts(&self) -> &'static [&'static str] {
        &[]
    }

    /// The rule that holds the side of a square grid. Without one, a size is the position's `width` and `height`.
    fn size_rule(&self) -> Option<&'static str> {
        None
    }

    /// Whether a position with this `layout` and no board of its own is generated from its `seed`.
    fn is_seeded(&self, _layout: Option<&str>) -> bool {
        false
    }

    /// How the game is read from anything but its own JSON.
    fn reader(&self) -> &dyn Reader {
        &reading::JsonOnly
    }

    /// The moves in a command's arguments. Several may share an argument where the notation leaves no doubt.
    fn split_moves(&self, arguments: &[String]) -> Vec<String> {
        arguments.to_vec()
    }

    /// Draws a position as text. The drawing must be readable without its colours.
    fn draw(&self, view: &View) -> Drawing {
        drawing::plain(view.position)
    }

    /// The character that stands for a player in a drawing, if it is not the player's number.
    fn player_mark(&self, _player: Player) -> Option<char> {
        None
    }

    /// A sentence that explains the drawing of a position.
    fn legend(&self, _rules: &Value, _position: &Value) -> Option<String> {
        None
    }

    /// What people call a move, if that is not its notation.
    fn move_name(&self, _rules: &Value, _notation: &str) -> Option<&'static str> {
        None
    }

    /// An Analysis's `insights`, as sentences.
    fn explain(&self, _insights: &Value) -> Vec<String> {
        vec![]
    }

    /// How many random moves start a game of a match, so that the games differ.
    fn opening_moves(&self) -> u32 {
        4
    }

    /// Whether the game is known to have chance events, which minimax cannot search.
    fn has_chance(&self) -> bool {
        false
    }

    /// How a board is made symmetric, if it can be.
    fn mirror(&self) -> Option<Mirror> {
        None
    }

    /// The final scores of a game that is stopped before its end.
    fn adjudicate(&self, end: &Description) -> Vec<f64> {
        end.scores.clone()
    }

    /// The positions that `kibitzer bench` measures.
    fn benchmarks(&self) -> Benchmarks {
        let boards = Boards::after(self.opening_moves());
        let speed = vec![Workload { boards, nodes: 500_000, depth: 10, playouts: 50_000 }];
        let self_play = |algorithm| SelfPlay { kind: "", boards: vec![boards], algorithm, nodes: 5000 };
        Benchmarks { speed, calibration: ["minimax", "mcts"].map(self_play).into(), ..Benchmarks::default() }
    }

    /// What `kibitzer learn` can learn for the game.
    fn learnables(&self) -> Vec<Learnable> {
        vec![]
    }
}
