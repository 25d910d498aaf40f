//! Cell names, and moves as text.

use super::game::{END_TURN, State, Strands};
use super::hex::stride;
use super::setup::Cover;
use crate::games::{Move, Step};
use crate::input::{IllegalMove, excerpt};

impl<const W: usize> Strands<W> {
    /// A row letter, from `a` at the bottom, and the place in that row.
    fn name(&self, cell: usize) -> String {
        let row = cell / stride::<W>() as usize;
        format!("{}{}", char::from(b'a' + (2 * self.layout.side() - 2 - row) as u8), cell - self.cell(row, 0) + 1)
    }

    fn parse_cell(&self, name: &str) -> Result<usize, IllegalMove> {
        let lengths = self.layout.lengths();
        let find = || {
            let (letter, digits) = name.split_at_checked(1)?;
            let from_bottom = letter.as_bytes()[0].to_ascii_lowercase().checked_sub(b'a')?;
            let row = lengths.len().checked_sub(usize::from(from_bottom) + 1)?;
            let place = digits.parse::<usize>().ok().filter(|place| place.to_string() == digits)?.checked_sub(1)?;
            (place < lengths[row]).then(|| self.cell(row, place))
        };
        find().ok_or_else(|| {
            let last = self.name(self.by_name[self.by_name.len() - 1]);
            IllegalMove::new(format!(
                "\"{}\" is not a cell; expected names from a1 to {last}, joined by commas",
                excerpt(name, 20)
            ))
        })
    }

    pub(super) fn format_turn(&self, steps: &[Step]) -> String {
        let covered = |&&cell: &&usize| steps.iter().any(|&step| step < END_TURN && usize::from(step.0) == cell);
        self.by_name.iter().filter(covered).map(|&cell| self.name(cell)).collect::<Vec<_>>().join(",")
    }

    /// Reads the start of a turn: its number and at least one cell.
    fn parse_cells(&self, state: &State<W>, text: &str) -> Result<(u8, Vec<usize>), IllegalMove> {
        let (mut number, mut cells) = (0, vec![]);
        for name in text.split(',').map(str::trim) {
            let cell = self.parse_cell(name)?;
            let marked = self.number_on[cell];
            let problem = if !self.empty(state).contains(cell) {
                format!("{name} is already covered")
            } else if cells.contains(&cell) {
                format!("{name} is named twice")
            } else if state.is_opening() && (marked != 2 || !cells.is_empty()) {
                "the opening move covers one cell marked 2".to_owned()
            } else if !cells.is_empty() && marked != number {
                format!("{name} is marked {marked} and the first cell {number}; a turn covers cells of one number")
            } else if cells.len() == usize::from(marked) {
                format!("too many cells; a turn covers at most {marked} of those marked {marked}")
            } else {
                number = marked;
                cells.push(cell);
                continue;
            };
            return Err(IllegalMove::new(problem));
        }
        Ok((number, cells))
    }

    pub(super) fn parse_turn(&self, state: &State<W>, text: &str) -> Result<Move, IllegalMove> {
        let (number, cells) = self.parse_cells(state, text)?;
        let full = self.max_stones(state, number);
        if self.rules.cover == Cover::Exact && cells.len() < full.into() {
            return Err(IllegalMove::new(format!("too few cells; expected {full} of those marked {number}")));
        }
        Ok(self.turn(state, number, &cells))
    }

    /// The cells that can be added to an unfinished turn.
    pub(super) fn next_cells(&self, state: &State<W>, partial: &str) -> Result<Vec<String>, IllegalMove> {
        let started = (!partial.is_empty()).then(|| self.parse_cells(state, partial)).transpose()?;
        let fits = |&&cell: &&usize| {
            let marked = self.number_on[cell];
            let room = usize::from(self.max_stones(state, marked));
            let continues =
                |(number, cells): &(u8, Vec<usize>)| *number == marked && cells.len() < room && !cells.contains(&cell);
            self.empty(state).contains(cell) && room > 0 && started.as_ref().is_none_or(continues)
        };
        Ok(self.by_name.iter().filter(fits).map(|&cell| self.name(cell)).collect())
    }
}
