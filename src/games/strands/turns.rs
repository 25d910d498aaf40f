//! Counting and numbering whole turns, without listing them.

use super::game::{END_TURN, State, Strands};
use super::setup::Cover;
use crate::games::{Move, Step};

fn binomial(n: u64, k: u64) -> u64 {
    if k > n { 0 } else { (0..k).fold(1, |ways, i| ways * (n - i) / (i + 1)) }
}

impl<const W: usize> Strands<W> {
    /// The most stones that the mover may place on cells marked `number`: 0 if the number cannot be chosen.
    #[inline(always)]
    pub(super) fn max_stones(&self, state: &State<W>, number: u8) -> u8 {
        if state.is_opening() {
            return u8::from(number == 2);
        }
        (self.numbered[usize::from(number)] & self.empty(state)).size().min(number.into()) as u8
    }

    /// Each number and count of stones that the rules allow, with the ways to place them.
    pub(super) fn turn_kinds(&self, state: &State<W>) -> impl Iterator<Item = (u8, u8, u64)> {
        self.numbers.iter().flat_map(move |&number| {
            let (full, cells) =
                (self.max_stones(state, number), self.numbered[usize::from(number)] & self.empty(state));
            let fewest = if self.rules.cover == Cover::UpTo { 1 } else { full.max(1) };
            (fewest..=full).map(move |stones| (number, stones, binomial(cells.size(), stones.into())))
        })
    }

    /// The turn with this index: by number, then count of stones, then cells in the order of their names.
    pub(super) fn nth_turn(&self, state: &State<W>, mut index: u64) -> Move {
        for (number, stones, ways) in self.turn_kinds(state) {
            if let Some(later) = index.checked_sub(ways) {
                index = later;
                continue;
            }
            let pool = self.numbered[usize::from(number)] & self.empty(state);
            let (mut chosen, mut after) = (vec![], pool.size());
            for &cell in self.by_name.iter().filter(|&&cell| pool.contains(cell)) {
                let Some(others) = usize::from(stones).checked_sub(chosen.len() + 1) else { break };
                after -= 1;
                match index.checked_sub(binomial(after, others as u64)) {
                    Some(later) => index = later,
                    None => chosen.push(cell),
                }
            }
            return self.turn(state, number, &chosen);
        }
        Move::default()
    }

    /// The steps that cover `cells`, all marked `number`.
    pub(super) fn turn(&self, state: &State<W>, number: u8, cells: &[usize]) -> Move {
        let short = cells.len() < self.max_stones(state, number).into();
        let stones = cells.iter().map(|&cell| Step(cell as u16));
        stones.chain(short.then_some(END_TURN)).collect()
    }
}
