//! The work done at every node: playing a colour, listing colours and hashing.

use super::board::{load, stored};
use super::game::{Fill, State};
use super::size::Size;
use crate::cpu::{Bits, Kernel, Vectors};
use crate::games::hash::Hasher;
use crate::games::{Step, Steps};

/// Finds the contested cells and the lead from scratch. If the flag is set, enclosed cells go to their encloser.
pub(super) struct Settle<'a, S: Size>(pub &'a Fill<S>, pub State<S>, pub bool);

impl<S: Size> Kernel for Settle<'_, S> {
    type Output = State<S>;

    #[inline(always)]
    fn run<V: Vectors>(self) -> State<S> {
        let Settle(Fill { board, .. }, state, capture) = self;
        let (mine, theirs) = (load::<S, V>(&state.mine), load::<S, V>(&state.theirs));
        let unowned = load::<S, V>(&board.all).without(mine | theirs);
        let contested = board.flood(mine, unowned) & board.flood(theirs, unowned);
        let all_mine = mine | board.flood(mine, unowned.without(contested));
        let all_theirs = theirs | board.flood(theirs, unowned.without(contested));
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
        let Play(Fill { board, rules, .. }, state, color) = self;
        let (mine, theirs) = (load::<S, V>(&state.mine), load::<S, V>(&state.theirs));
        let mut contested = load::<S, V>(&state.contested);
        let colored = load::<S, V>(&board.colors[usize::from(color)]).without(mine | theirs);
        let mut taken = board.patches(board.around(mine) & colored);
        let waited = (taken & contested).is_empty();
        if !waited {
            let rest = contested.without(taken);
            contested = board.flood(theirs, rest);
            if rules.capture_trapped {
                taken = taken | rest.without(contested);
            }
        }
        let contested_count = contested.count() as i16;
        State {
            mine: state.theirs,
            theirs: stored::<S>(mine | taken),
            contested: stored::<S>(contested),
            lead: -(state.lead + state.contested_count - contested_count),
            contested_count,
            held: [state.held[1], color],
            waits: if waited { state.waits.saturating_add(1) } else { 0 },
            player: state.player.opponent(),
        }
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
            if decided { load::<S, V>(&board.all).without(mine | theirs) } else { load::<S, V>(&state.contested) };
        let (my_front, their_front) = (board.around(mine) & open, board.around(theirs) & open);
        let mut has_idle_color = false;
        for color in 0..rules.color_count {
            if !fill.allows(state, color) {
                continue;
            }
            let colored = load::<S, V>(&board.colors[usize::from(color)]) & open;
            let (taken, denied) = (colored & my_front, colored & their_front);
            let mut priority = 4 * taken.count() + 4 * (taken & their_front).count();
            if rules.allow_opponent_color {
                // Waiting blocks nothing here, so taking is never worse.
                if priority == 0 && !decided {
                    continue;
                }
            } else if colored.is_empty() && !decided {
                // Colours that are gone from the contested cells all do the same.
                if std::mem::replace(&mut has_idle_color, true) {
                    continue;
                }
            } else if !decided {
                priority += 2 * denied.count();
            }
            steps.push(Step(color.into()), priority as i16);
        }
    }
}

/// Hashes the contested cells, their colours and who touches them, so that different histories meet.
pub(super) struct Key<'a, S: Size>(pub &'a Fill<S>, pub &'a State<S>);

impl<S: Size> Kernel for Key<'_, S> {
    type Output = u64;

    #[inline(always)]
    fn run<V: Vectors>(self) -> u64 {
        let Key(Fill { board, rules, seed, .. }, state) = self;
        let contested = load::<S, V>(&state.contested);
        let my_front = stored::<S>(board.around(load::<S, V>(&state.mine)) & contested);
        let their_front = stored::<S>(board.around(load::<S, V>(&state.theirs)) & contested);
        let mut hasher = Hasher::new(*seed);
        if !rules.allow_opponent_color {
            let mut blocking = u64::from(state.waits) << 1 | u64::from(state.held[0] == state.held[1]);
            for color in state.held {
                let idle = (load::<S, V>(&board.colors[usize::from(color)]) & contested).is_empty();
                blocking = blocking << 4 | if idle { 15 } else { u64::from(color) };
            }
            hasher.add(blocking, 0);
        }
        let [a, b, c, d] = &board.color_planes;
        for (word, &open) in state.contested.as_ref().iter().enumerate() {
            hasher.add(my_front.as_ref()[word], their_front.as_ref()[word]);
            hasher.add(a.as_ref()[word] & open, b.as_ref()[word] & open);
            hasher.add(c.as_ref()[word] & open, d.as_ref()[word] & open);
        }
        hasher.finish()
    }
}
