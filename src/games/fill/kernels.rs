//! The work done at every node: playing a colour, listing colours and hashing.

use super::board::{load, stored};
use super::game::{Fill, State};
use super::size::Size;
use crate::cpu::{Bits, Kernel, Stored, Vectors};
use crate::games::hash::Hasher;
use crate::games::{Step, Steps};

/// Finds the contested cells and the lead from scratch. If the flag is set, enclosed cells go to their encloser.
pub(super) struct FindContested<'a, S: Size>(pub &'a Fill<S>, pub State<S>, pub bool);

impl<S: Size> Kernel for FindContested<'_, S> {
    type Output = State<S>;

    #[inline(always)]
    fn run<V: Vectors>(self) -> State<S> {
        let FindContested(Fill { board, .. }, state, capture) = self;
        let (mine, theirs) = (load::<S, V>(&state.mine), load::<S, V>(&state.theirs));
        let unowned = load::<S, V>(&board.all).and_not(mine | theirs);
        let contested = board.flood(mine, unowned) & board.flood(theirs, unowned);
        let all_mine = mine | board.flood(mine, unowned.and_not(contested));
        let all_theirs = theirs | board.flood(theirs, unowned.and_not(contested));
        State {
            mine: stored::<S>(if capture { all_mine } else { mine }),
            theirs: stored::<S>(if capture { all_theirs } else { theirs }),
            contested: stored::<S>(contested),
            lead: all_mine.count() as i16 - all_theirs.count() as i16,
            contested_count: contested.count() as i16,
            ..state
        }
    }
}

pub(super) struct Play<'a, S: Size>(pub &'a Fill<S>, pub &'a State<S>, pub u8);

impl<S: Size> Kernel for Play<'_, S> {
    type Output = State<S>;

    #[inline(always)]
    fn run<V: Vectors>(self) -> State<S> {
        let Play(fill, state, color) = self;
        let (mine, contested) = fill.capture(state, load::<S, V>(&fill.board.colors[usize::from(color)]));
        state.child(color, stored::<S>(mine), stored::<S>(contested), contested.count() as i16)
    }
}

pub(super) struct ListColors<'a, S: Size>(pub &'a Fill<S>, pub &'a State<S>, pub &'a mut Steps);

impl<S: Size> Kernel for ListColors<'_, S> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vectors>(self) {
        let ListColors(fill @ Fill { board, rules, .. }, state, steps) = self;
        let (mine, theirs) = (load::<S, V>(&state.mine), load::<S, V>(&state.theirs));
        let decided = state.contested_count == 0;
        let open =
            if decided { load::<S, V>(&board.all).and_not(mine | theirs) } else { load::<S, V>(&state.contested) };
        let (my_frontier, their_frontier) = (board.neighbours(mine) & open, board.neighbours(theirs) & open);
        let mut colors =
            if decided { fill.allowed_colors(state) } else { fill.useful_colors(state, open, my_frontier) };
        while colors != 0 {
            let color = colors.trailing_zeros();
            colors &= colors - 1;
            let colored = load::<S, V>(&board.colors[color as usize]);
            let mut priority =
                4 * (colored & my_frontier).count() + 4 * (colored & my_frontier & their_frontier).count();
            if !rules.allow_opponent_color && !decided {
                priority += 2 * (colored & their_frontier).count();
            }
            steps.push(Step(color as u16), priority as i16);
        }
    }
}

pub(super) struct Key<'a, S: Size>(pub &'a Fill<S>, pub &'a State<S>);

impl<S: Size> Kernel for Key<'_, S> {
    type Output = u64;

    #[inline(always)]
    fn run<V: Vectors>(self) -> u64 {
        let Key(fill, state) = self;
        let contested = load::<S, V>(&state.contested);
        let my_frontier = stored::<S>(fill.board.neighbours(load::<S, V>(&state.mine)) & contested);
        let their_frontier = stored::<S>(fill.board.neighbours(load::<S, V>(&state.theirs)) & contested);
        fill.key_of(state, &my_frontier, &their_frontier)
    }
}

impl<S: Size> Fill<S> {
    /// The mover's cells and the contested ones, after naming the colour of the `colored` cells.
    #[inline(always)]
    pub(super) fn capture<B: Bits>(&self, state: &State<S>, colored: B) -> (B, B) {
        let (mine, theirs) = (B::load(state.mine.as_ref()), B::load(state.theirs.as_ref()));
        let taken = self.board.patches(self.board.neighbours(mine) & colored.and_not(mine | theirs));
        let rest = B::load(state.contested.as_ref()).and_not(taken);
        let contested = self.board.flood(theirs, rest);
        (if self.rules.capture_trapped { mine | taken | rest.and_not(contested) } else { mine | taken }, contested)
    }

    /// A bit for each colour that the mover may name.
    #[inline(always)]
    pub(super) fn allowed_colors(&self, state: &State<S>) -> u32 {
        let barred = 1 << state.held[0] | u32::from(!self.rules.allow_opponent_color) << state.held[1];
        ((1 << self.rules.color_count) - 1) & !barred
    }

    /// The allowed colours that search must try, given the contested cells and the mover's frontier among them.
    #[inline(always)]
    pub(super) fn useful_colors<B: Bits>(&self, state: &State<S>, contested: B, frontier: B) -> u32 {
        let (cells, mut present) = (if self.rules.allow_opponent_color { frontier } else { contested }, 0);
        for color in 0..usize::from(self.rules.color_count) {
            present |= u32::from(!(B::load(self.board.colors[color].as_ref()) & cells).is_empty()) << color;
        }
        // A waiting move is never better than a capture, unless it blocks a colour. Colours with no contested cell
        // left block nothing, so one of them stands for all.
        let waiting = if self.rules.allow_opponent_color { 0 } else { self.allowed_colors(state) & !present };
        (self.allowed_colors(state) & present) | (waiting & waiting.wrapping_neg())
    }

    /// Hashes the contested cells, their colours and who touches them, so that transpositions share a key.
    #[inline(always)]
    pub(super) fn key_of(&self, state: &State<S>, my_frontier: &S::Cells, their_frontier: &S::Cells) -> u64 {
        let (mut hasher, contested) = (Hasher::new(self.seed), state.contested.as_ref());
        if !self.rules.allow_opponent_color {
            let mut blocking = u64::from(state.waits) << 1 | u64::from(state.held[0] == state.held[1]);
            for color in state.held {
                let mut left = 0;
                for (word, &open) in contested.iter().enumerate() {
                    left |= self.board.colors[usize::from(color)].as_ref()[word] & open;
                }
                blocking = blocking << 4 | u64::from(color) | (15 * u64::from(left == 0));
            }
            hasher.add(blocking, 0);
        }
        let [a, b, c, d] = &self.board.color_planes;
        for (word, &open) in contested.iter().enumerate() {
            hasher.add(my_frontier.as_ref()[word], their_frontier.as_ref()[word]);
            hasher.add(a.as_ref()[word] & open, b.as_ref()[word] & open);
            hasher.add(c.as_ref()[word] & open, d.as_ref()[word] & open);
        }
        hasher.finish()
    }
}
