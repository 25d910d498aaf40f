//! Fill's boards as people hold them: typed, or in a screenshot of Filler.

use super::colors;
use super::setup::FILLER_SIZE;
use crate::games::entry::{Likeness, Reader};
use crate::input::Rows;
use serde::Deserialize;
use serde_json::Value;

pub(super) struct FillReader;

impl Reader for FillReader {
    fn cell_count(&self, word: &str) -> Option<usize> {
        let (digits, rest) = colors::digits(word);
        rest.is_empty().then_some(digits.len())
    }

    fn board_field(&self, _rows: &[String]) -> Option<&'static str> {
        Some("colors")
    }

    fn flat_board_cells(&self) -> Option<usize> {
        Some(FILLER_SIZE.0 * FILLER_SIZE.1)
    }

    /// Only Filler has names for its colours, and it is played on one size.
    fn likeness(&self, position: &Value) -> Option<Likeness> {
        let given = Rows::deserialize(&position["colors"]).ok()?;
        let rows = colors::in_digits(&given, "").ok()?;
        let is_spelled = rows != given;
        let rows = rows.folded(FILLER_SIZE.0, FILLER_SIZE.1).0;
        let fits = rows.len() == FILLER_SIZE.1 && rows.iter().all(|row| row.len() == FILLER_SIZE.0);
        fits.then_some(if is_spelled { Likeness::Evident("filler") } else { Likeness::Possible("filler") })
    }

    fn preset_title(&self, preset: &'static str) -> &'static str {
        if preset == "filler" { "Filler" } else { "Fill Battle" }
    }

    #[cfg(feature = "cli")]
    fn picture(&self, bytes: &[u8]) -> Option<Result<(Value, &'static str), crate::games::entry::PictureError>> {
        let note = "The phone's owner is taken to be at the bottom left, as player 0.";
        let setup = |rows| serde_json::json!({"rules": {"preset": "filler"}, "position": {"colors": rows}});
        Some(super::screenshot::read(bytes).map(|rows| (setup(rows), note)))
    }
}
