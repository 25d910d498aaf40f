//! The numbers printed on a board.

use super::random_layout::random_layout;
use crate::games::Rng;
use crate::input::{InputError, Rows, unknown_name};

const FIELD: &str = "position.layout";
const NAMED: [(&str, &str); 6] = [
    (
        "classic",
        "655556/5333335/53222235/532222235/5322222235/63222122236/5322222235/532222235/53222235/5333335/655556",
    ),
    ("side4", "4334/32223/322223/4221224/322223/32223/4334"),
    ("side5", "64446/433334/4222224/43222234/632212236/43222234/4222224/433334/64446"),
    ("side6", "644446/4333334/43222234/432222234/4322222234/63222122236/4322222234/432222234/43222234/4333334/644446"),
    (
        "side6low",
        "333333/3222223/32222223/322222223/3222222223/32222122223/3222222223/322222223/32222223/3222223/333333",
    ),
    (
        "side7",
        "6655566/64333346/533222335/5322222235/53222222235/632222122246/6432211122346/\
         642221222236/53222222235/5322222235/533222335/64333346/6655566",
    ),
];

const RANDOM: [&str; 6] = ["random3", "random4", "random5", "random6", "random7", "random8"];
/// AbstractPlay's names, and ours for the same layouts.
const ABSTRACT_PLAY: [(&str, &str); 5] = [
    ("size-5-fixed", "side5"),
    ("size-6-fixed", "side6"),
    ("size-6-fixed-lownumbers", "side6low"),
    ("size-7-fixed", "side7"),
    ("size-6-random", "random6"),
];

fn own_name(name: &str) -> &str {
    ABSTRACT_PLAY.iter().find(|(theirs, _)| *theirs == name).map_or(name, |(_, ours)| ours)
}

/// The side of the layouts that this name draws from a seed.
pub(super) fn random_side(name: &str) -> Option<usize> {
    RANDOM.iter().position(|random| *random == own_name(name)).map(|place| place + 3)
}

fn fixed(name: &str) -> Result<Rows, InputError> {
    let found = NAMED.iter().find(|(known, _)| *known == own_name(name));
    found.map(|(_, text)| Rows::from_text(text)).ok_or_else(|| {
        let known: Vec<_> = NAMED.iter().map(|&(name, _)| name).chain(RANDOM).collect();
        InputError::position(FIELD, unknown_name("layout", name, &known))
    })
}

/// A hexagon of the digits 1 to 9.
pub(super) struct Layout(pub Rows);

impl Layout {
    /// Reads a layout's name, which arrives as a single row, or its rows. A seed alone draws AbstractPlay's default.
    pub fn read(given: Option<Rows>, seed: Option<u64>) -> Result<Self, InputError> {
        let given = given.unwrap_or_else(|| Rows::from_text(if seed.is_some() { "random7" } else { NAMED[0].0 }));
        let name = if let [name] = &given.0[..] { Some(name) } else { None };
        let drawn = name.and_then(|name| random_layout(random_side(name)?, &mut Rng::new(seed.unwrap_or(0))));
        let rows = match (drawn, name) {
            (Some(text), _) => Rows::from_text(&text),
            (None, _) if seed.is_some() => {
                let message = "a seed draws a random layout; leave out `layout`, or give random3 to random8";
                return Err(InputError::position("position.seed", message));
            }
            (None, Some(name)) => fixed(name)?,
            (None, None) => given,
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
