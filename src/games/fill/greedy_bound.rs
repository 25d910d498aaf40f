//! A bound by relaxation, for rules with no blocking: one player takes greedily while the other takes every colour
//! at once. No real opponent can take more than that, so what the first player gets is certain.

use super::board::load;
use super::game::{Fill, State};
use super::size::Size;
use super::target::Target;
use crate::cpu::{Bits, Kernel, Stored, Vectors};
use crate::games::Value;

/// Tries to show that the value reaches the threshold, or that it does not, whichever needs fewer cells.
pub(super) struct GreedyBound<'a, S: Size>(pub &'a Fill<S>, pub &'a State<S>, pub Value);

impl<S: Size> Kernel for GreedyBound<'_, S> {
    type Output = Option<Value>;

    #[inline(always)]
    fn run<V: Vectors>(self) -> Option<Value> {
        let GreedyBound(Fill { board, rules, unit, .. }, state, threshold) = self;
        let target = Target::new(state, threshold, *unit);
        let [own, other] = target.sides([&state.mine, &state.theirs]);
        let (mut own, mut wave, mut open) = (load::<S, V>(own), load::<S, V>(other), load::<S, V>(&state.contested));
        // The most cells that the greedy player may still get.
        let (mut possible, mut greedy_moves) = (Value::from(state.contested_count), target.for_mover);
        loop {
            let mut next_wave = board.frontier(wave, open);
            if greedy_moves {
                let frontier = board.frontier(own, open);
                // The greedy player favours cells that the opponent is about to take.
                let (mut best, threatened) = (0, frontier & next_wave);
                for (color, cells) in (0..).zip(&board.colors[..rules.color_count.into()]) {
                    let cells = load::<S, V>(cells);
                    best = best
                        .max(((frontier & cells).least_count() + 2 * (threatened & cells).least_count()) << 4 | color);
                }
                let taken = frontier & load::<S, V>(&board.colors[best as usize & 15]);
                (own, open, next_wave) = (own | taken, open.and_not(taken), next_wave.and_not(taken));
            }
            possible -= next_wave.count() as Value;
            if possible < target.needs {
                return None;
            }
            if next_wave.is_empty() {
                return Some(target.bound(possible));
            }
            (wave, open, greedy_moves) = (next_wave, open.and_not(next_wave), true);
        }
    }
}
