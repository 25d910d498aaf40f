//! The network's inputs: what the mover sees at each cell, as integers from 0 to 255 in units of 1/32.

use crate::cpu::{Bits, Kernel, Vectors};
use crate::games::strands::game::{State, Strands};
use crate::games::strands::hex::{Cells, dilate, flood};

pub(super) const FEATURES: usize = 24;
pub(super) type Features = [i16; FEATURES];

const ONE: i16 = 32;

// The place of each feature. Where there are two, the mover's comes before the opponent's.
const ON_BOARD: usize = 0;
const STONE: usize = 1;
const LEGAL: usize = 3;
const STONES_LEFT: usize = 4;
const BETWEEN_TURNS: usize = 5;
const EMPTY_CELLS: usize = 6;
const LEAD: usize = 7;
const INVERSE_NUMBER: usize = 8;
/// One-hot: the number is 2, 3, 4, or more.
const NUMBER: usize = 9;
/// The full turns that the empty cells of this number allow, the cells then left over, and the parity of all turns.
const FULL_TURNS: usize = 13;
const LEFT_OVER: usize = 14;
const ODD_TURNS: usize = 15;
/// These three describe the group of a stone, or the groups next to an empty cell.
const GROUP_SIZES: usize = 16;
const LARGEST_GROUP: usize = 18;
const GROUPS_JOINED: usize = 20;
/// The size of the group that the cell would be in if the player got every empty cell.
const REACH: usize = 22;

/// The cells where the mover may place the next stone.
#[inline(always)]
pub(super) fn legal_cells<const W: usize>(game: &Strands<W>, state: &State<W>) -> Cells<W> {
    match state.left {
        0 if state.is_opening() => game.numbered[2],
        0 => game.empty(state),
        _ => game.numbered[usize::from(state.number)] & game.empty(state),
    }
}

/// Writes the features of each cell, in reading order.
pub(super) struct Extract<'a, const W: usize>(pub &'a Strands<W>, pub &'a State<W>, pub &'a mut [Features]);

impl<const W: usize> Kernel for Extract<'_, W> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vectors>(self) {
        let Extract(game, state, rows) = self;
        let (empty, sides) = (game.empty(state), [state.mine(), state.theirs()]);
        // The opening counts as the last stone of a turn on the 2s.
        let left = if state.is_opening() { 1 } else { i16::from(state.left) };
        let mut common = [0; FEATURES];
        (common[ON_BOARD], common[EMPTY_CELLS]) = (ONE, empty.size() as i16 / 2);
        (common[STONES_LEFT], common[BETWEEN_TURNS]) = (12 * left, ONE * i16::from(left == 0));

        let mut row_of = [0; 256];
        for (row, cell) in game.all.enumerate() {
            (row_of[cell], rows[row]) = (row as u8, common);
        }
        let mut board = Board { rows, row_of };
        for &number in &game.numbers {
            let cells = game.numbered[usize::from(number)] & empty;
            let features = with_number(common, number.into(), cells.size() as i16);
            for cell in cells {
                *board.at(cell) = features;
            }
        }
        board.set(legal_cells(game, state), LEGAL, ONE);
        let mut largest = [0; 2];
        for side in 0..2 {
            board.set(sides[side], STONE + side, ONE);
            largest[side] = board.mark_groups(side, sides[side], empty);
            let mut reachable = sides[side] | empty;
            while !reachable.is_empty() {
                let region = flood(reachable, reachable.lowest());
                board.set(region, REACH + side, region.size() as i16 / 2);
                reachable = reachable.and_not(region);
            }
        }
        board.set(game.all, LEAD, (ONE + largest[0] - largest[1]).max(0));
    }
}

/// Adds the features of an empty cell marked `number`, which is one of `open` such cells.
#[inline(always)]
fn with_number(mut features: Features, number: i16, open: i16) -> Features {
    features[INVERSE_NUMBER] = 2 * ONE / number;
    if number > 1 {
        features[NUMBER + number.min(5) as usize - 2] = ONE;
    }
    features[FULL_TURNS] = 3 * (open / number).min(40);
    features[LEFT_OVER] = ONE * (open % number) / number;
    features[ODD_TURNS] = ONE * ((open + number - 1) / number % 2);
    features
}

/// Rows of features, reached by the bit of their cell.
struct Board<'a> {
    rows: &'a mut [Features],
    row_of: [u8; 256],
}

impl Board<'_> {
    #[inline(always)]
    fn at(&mut self, cell: usize) -> &mut Features {
        &mut self.rows[usize::from(self.row_of[cell])]
    }

    #[inline(always)]
    fn set<const W: usize>(&mut self, cells: Cells<W>, feature: usize, value: i16) {
        for cell in cells {
            self.at(cell)[feature] = value;
        }
    }

    /// Writes the features of one side's groups, and returns the size of the largest.
    #[inline(always)]
    fn mark_groups<const W: usize>(&mut self, side: usize, mut stones: Cells<W>, empty: Cells<W>) -> i16 {
        let (mut largest, mut by_largest) = (0, Cells::EMPTY);
        while !stones.is_empty() {
            let group = flood(stones, stones.lowest());
            let (size, touched) = (group.size() as i16, group | (dilate(group) & empty));
            for cell in touched {
                let features = self.at(cell);
                features[GROUPS_JOINED + side] += ONE * i16::from(features[GROUP_SIZES + side] > 0);
                features[GROUP_SIZES + side] = (features[GROUP_SIZES + side] + 3 * size).min(255);
            }
            if size > largest {
                (largest, by_largest) = (size, touched);
            } else if size == largest {
                by_largest = by_largest | touched;
            }
            stones = stones.and_not(group);
        }
        self.set(by_largest, LARGEST_GROUP + side, ONE);
        largest
    }
}
