//! The rules in force, and how clients name them.

use crate::input::{InputError, parse, within};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A named set of rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "FillPreset")]
pub(super) enum Preset {
    #[default]
    Battle,
    Filler,
}

/// Player 0's corner. Player 1 starts opposite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "FillCorners")]
pub(super) enum Corners {
    TopLeft,
    BottomLeft,
}

/// The rules of Fill. A rule given beside a preset overrides it.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[schemars(example = serde_json::json!({"preset": "filler"}))]
pub(super) struct FillRules {
    /// `battle` (the default) or `filler`.
    preset: Option<Preset>,
    /// Whether a region that no longer touches the opponent goes to the mover at once. On in `battle`.
    capture_trapped: Option<bool>,
    /// Whether a player may name the colour that the opponent holds. On in `battle`.
    allow_opponent_color: Option<bool>,
    /// Player 0's corner: `topLeft` in `battle`, `bottomLeft` in `filler`.
    corners: Option<Corners>,
    /// How many colours there are; 6 by default.
    #[schemars(range(min = 3, max = 10))]
    color_count: Option<u64>,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Rules {
    pub preset: Preset,
    pub capture_trapped: bool,
    pub allow_opponent_color: bool,
    pub corners: Corners,
    pub color_count: u8,
}

impl Rules {
    pub const MAX_COLORS: usize = 10;

    pub fn read(rules: &serde_json::Value) -> Result<Self, InputError> {
        let given: FillRules = parse(rules, "rules")?;
        let preset = given.preset.unwrap_or_default();
        let battle = preset == Preset::Battle;
        let color_count = given.color_count.unwrap_or(6);
        Ok(Self {
            preset,
            capture_trapped: given.capture_trapped.unwrap_or(battle),
            allow_opponent_color: given.allow_opponent_color.unwrap_or(battle),
            corners: given.corners.unwrap_or(if battle { Corners::TopLeft } else { Corners::BottomLeft }),
            color_count: within(color_count, 3..=Self::MAX_COLORS as u64, "rules.colorCount", InputError::param)? as u8,
        })
    }

    /// Each player's corner, counting cells row by row.
    pub fn start_cells(&self, width: usize, height: usize) -> [usize; 2] {
        match self.corners {
            Corners::TopLeft => [0, width * height - 1],
            Corners::BottomLeft => [width * (height - 1), width - 1],
        }
    }
}
