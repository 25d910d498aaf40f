//! Reading rules and positions.

use super::layout::Layout;
use crate::games::Player;
use crate::input::{InputError, Rows, parse, parse_position, within};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// How many cells marked X a turn covers: `exact` is X, or all that are left; `upTo` is any count from 1 to X.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "StrandsCover")]
pub(super) enum Cover {
    #[default]
    Exact,
    UpTo,
}

/// What equal largest groups mean: `cascade` compares the next largest, and so on; `draw` is a draw.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "StrandsTieBreak")]
pub(super) enum TieBreak {
    #[default]
    Cascade,
    Draw,
}

/// The rules of Strands.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
#[schemars(example = serde_json::json!({"cover": "upTo"}))]
pub(super) struct StrandsRules {
    /// How many cells a turn covers.
    pub cover: Cover,
    /// How equal largest groups are decided.
    pub tie_break: TieBreak,
}

/// A Strands position.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(example = serde_json::json!({"layout": "side5"}))]
pub(super) struct StrandsPosition {
    /// `classic` (the default), `side4`, `side5`, `side6`, `side6low` or `side7`; `random3` to `random8`; or a hexagon of the digits 1 to 9.
    layout: Option<Rows>,
    /// The seed of a random layout; 0 by default. With no `layout`, it draws a `random7`.
    seed: Option<u64>,
    /// `0`, `1` or `.` for each cell. By default the board is empty.
    stones: Option<Rows>,
    /// The player to move; 0 by default.
    #[schemars(range(max = 1))]
    turn: Option<u64>,
}

pub(super) struct Setup {
    pub rules: StrandsRules,
    pub layout: Layout,
    /// The owner, row and place of each stone.
    pub stones: Vec<(Player, usize, usize)>,
    pub turn: Player,
}

impl Setup {
    pub fn read(rules: &Value, position: &Value) -> Result<Self, InputError> {
        let rules = parse(rules, "rules")?;
        let given: StrandsPosition = parse_position(position)?;
        let layout = Layout::read(given.layout, given.seed)?;
        let mut stones = vec![];
        if let Some(rows) = &given.stones {
            for (row, marks) in rows.checked("position.stones", &layout.lengths(), "01.")?.into_iter().enumerate() {
                let owners = marks.iter().map(|mark| mark.checked_sub(b'0'));
                stones.extend(owners.enumerate().filter_map(|(place, owner)| Some((Player(owner?), row, place))));
            }
        }
        let turn = Player(within(given.turn.unwrap_or(0), 0..=1, "position.turn", InputError::position)? as u8);
        Ok(Self { rules, layout, stones, turn })
    }
}
