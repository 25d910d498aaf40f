//! A bound by relaxation, for rules with no blocking: one player takes greedily while the other takes every colour
//! at once. No real opponent can take more than that, so what the first player gets is certain.

use super::board::load;
use super::game::{Fill, State};
use super::size::Size;
use crate::cpu::{Bits, Kernel, Stored, Vectors};
use crate::games::Value;

/// Tries to show that the value reaches the threshold, or that it does not, whichever needs fewer cells.
pub(super) struct GreedyBound<'a, S: Size>(pub &'a Fill<S>, pub &'a State<S>, pub Value);

impl<S: Size> Kernel for GreedyBound<'_, S> {
    type Output = Option<Value>;

    #[inline(always)]
    fn run<V: Vectors>(self) -> Option<Value> {
        let GreedyBound(Fill { board, rules, unit, .. }, state, threshold) = self;
        let (total, worst) = (Value::from(state.contested_count), Value::from(state.lead - state.contested_count));
        let mover_needs = (((threshold + unit - 1) >> unit.ilog2()) - worst + 1) >> 1;
        let for_mover = 2 * mover_needs <= total + 2;
        let needs = if for_mover { mover_needs } else { total - mover_needs + 1 };
        let (own, other) = if for_mover { (&state.mine, &state.theirs) } else { (&state.theirs, &state.mine) };
        let (mut own, mut wave, mut open) = (load::<S, V>(own), load::<S, V>(other), load::<S, V>(&state.contested));
        // The most cells that the greedy player may still get.
        let (mut possible, mut greedy_moves) = (total, for_mover);
        loop {
            let mut next_wave = board.patches(board.neighbours(wave) & open) & open;
            if greedy_moves {
                let frontier = board.patches(board.neighbours(own) & open) & open;
                // The greedy player favours cells that the opponent is about to take.
                let (mut best, threatened) = (0, frontier & next_wave);
                for (color, cells) in (0..).zip(&board.colors[..rules.color_count.into()]) {
                    let cells = load::<S, V>(cells);
                    best = best.max(((frontier & cells).count() + 2 * (threatened & cells).count()) << 4 | color);
                }
                let taken = frontier & load::<S, V>(&board.colors[best as usize & 15]);
                (own, open, next_wave) = (own | taken, open.and_not(taken), next_wave.and_not(taken));
            }
            possible -= next_wave.count() as Value;
            if possible < needs {
                return None;
            }
            if next_wave.is_empty() {
                let movers = if for_mover { possible } else { total - possible };
                return Some((worst + 2 * movers) * unit);
            }
            (wave, open, greedy_moves) = (next_wave, open.and_not(next_wave), true);
        }
    }
}
