//! The numbers printed on a board.

use crate::input::{InputError, Rows, unknown_name};

const FIELD: &str = "position.layout";
const NAMED: [(&str, &str); 5] = [
    (
        "classic",
        "655556/5333335/53222235/532222235/5322222235/63222122236/5322222235/532222235/53222235/5333335/655556",
    ),
    ("side4", "4334/32223/322223/4221224/322223/32223/4334"),
    ("side5", "64446/433334/4222224/43222234/632212236/43222234/4222224/433334/64446"),
    ("side6", "644446/4333334/43222234/432222234/4322222234/63222122236/4322222234/432222234/43222234/4333334/644446"),
    (
        "side7",
        "6655566/64333346/533222335/5322222235/53222222235/632222122246/6432211122346/\
         642221222236/53222222235/5322222235/533222335/64333346/6655566",
    ),
];

/// A hexagon of the digits 1 to 9.
pub(super) struct Layout(pub Rows);

impl Layout {
    /// Reads a layout's name, which arrives as a single row, or its rows.
    pub fn read(given: Option<Rows>) -> Result<Self, InputError> {
        let rows = match given {
            None => Rows::from_text(NAMED[0].1),
            Some(Rows(rows)) if rows.len() == 1 => match NAMED.iter().find(|(name, _)| *name == rows[0]) {
                Some((_, text)) => Rows::from_text(text),
                None => {
                    return Err(InputError::position(
                        FIELD,
                        unknown_name("layout", &rows[0], &NAMED.map(|(name, _)| name)),
                    ));
                }
            },
            Some(rows) => rows,
        };
        let layout = Layout(rows);
        let height = layout.0.0.len();
        if height.is_multiple_of(2) || !(3..=8).contains(&layout.side()) {
            let message = format!("there are {height} rows; a hexagon of side 3 to 8 has 5, 7, 9, 11, 13 or 15");
            return Err(InputError::position(FIELD, message));
        }
        if !layout.0.checked(FIELD, &layout.lengths(), "123456789")?.concat().contains(&b'2') {
            return Err(InputError::position(FIELD, "no cell is marked 2, and the opening move needs one"));
        }
        Ok(layout)
    }

    pub fn side(&self) -> usize {
        self.0.0.len().div_ceil(2)
    }

    /// The length of each row.
    pub fn lengths(&self) -> Vec<usize> {
        let side = self.side();
        (0..2 * side - 1).map(|row| 2 * side - 1 - row.abs_diff(side - 1)).collect()
    }

    pub fn number(&self, row: usize, place: usize) -> u8 {
        self.0.0[row].as_bytes()[place] - b'0'
    }
}
