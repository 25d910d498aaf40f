//! A bound by relaxation, for rules with blocking. One player aims at a colour each turn, and the other has only two
//! replies: to block it, taking just that colour, or to take all the others at once. Every real reply takes no more
//! than one of these, so what the first player gets against both is certain.

use super::board::load;
use super::game::{Fill, State};
use super::size::Size;
use super::target::Target;
use crate::cpu::{Kernel, Stored, Vectors};
use crate::games::Value;
use arrayvec::ArrayVec;

/// The attempt is given up after this many turns, since their number can double with each turn of the game.
const MAX_TURNS: usize = 500;
/// The most blocks that can be left to look at later.
const MAX_PENDING: usize = 24;
/// Stands for the colour of an opponent who took several.
const SEVERAL: usize = usize::MAX;

/// Tries to show that the value reaches the threshold, or that it does not, whichever needs fewer cells.
pub(super) struct BlockingBound<'a, S: Size>(pub &'a Fill<S>, pub &'a State<S>, pub Value);

/// A position of the relaxed game, seen by the greedy player, with the opponent to move.
#[derive(Clone, Copy)]
struct Race<B> {
    own: B,
    other: B,
    open: B,
    /// The cells that the greedy player still needs, and how many the opponent may still take.
    needs: Value,
    spare: Value,
    held: usize,
    /// The opponent's colour, or [`SEVERAL`].
    blocked: usize,
}

impl<B: Stored> Race<B> {
    #[inline(always)]
    fn take(self, color: usize, cells: B) -> Self {
        let needs = self.needs - cells.count() as Value;
        Self { own: self.own | cells, open: self.open.and_not(cells), needs, held: color, ..self }
    }

    #[inline(always)]
    fn concede(self, blocked: usize, cells: B) -> Self {
        let spare = self.spare - cells.count() as Value;
        Self { other: self.other | cells, open: self.open.and_not(cells), spare, blocked, ..self }
    }
}

impl<S: Size> Kernel for BlockingBound<'_, S> {
    type Output = Option<Value>;

    #[inline(always)]
    fn run<V: Vectors>(self) -> Option<Value> {
        let BlockingBound(fill, state, threshold) = self;
        let target = Target::new(state, threshold, fill.unit);
        let ([own, other], [held, blocked]) = (target.sides([&state.mine, &state.theirs]), target.sides(state.held));
        let start = Race {
            own: load::<S, V>(own),
            other: load::<S, V>(other),
            open: load::<S, V>(&state.contested),
            needs: target.needs,
            spare: Value::from(state.contested_count) - target.needs,
            held: held.into(),
            blocked: blocked.into(),
        };
        fill.wins_race(start, target.for_mover).then(|| target.bound(target.needs))
    }
}

impl<S: Size> Fill<S> {
    /// Whether the greedy player gets the cells against every sequence of the two replies.
    #[inline(always)]
    fn wins_race<B: Stored>(&self, mut race: Race<B>, greedy_moves: bool) -> bool {
        if greedy_moves {
            let allowed = self.board.frontier(race.own, race.open).and_not(self.colored(race.blocked));
            let [Some(color), _] = self.greedy_colors(allowed, self.board.frontier(race.other, race.open)) else {
                return false;
            };
            race = race.take(color, allowed & self.colored(color));
        }
        let mut pending = ArrayVec::<Race<B>, MAX_PENDING>::new();
        for _ in 0..MAX_TURNS {
            if race.needs <= 0 {
                let Some(blocked) = pending.pop() else { return true };
                race = blocked;
            }
            let (frontier, threatened) =
                (self.board.frontier(race.own, race.open), self.board.frontier(race.other, race.open));
            if threatened.is_empty() {
                // The opponent is shut out, so every open cell is enclosed.
                race.needs = 0;
                continue;
            }
            let wave = threatened.and_not(self.colored(race.held));
            let [Some(aim), fallback] = self.greedy_colors(frontier, self.board.neighbours(wave)) else {
                return false;
            };
            let colored = self.colored(aim);
            // The opponent cannot name the same colour twice running.
            if race.blocked != aim {
                let Some(color) = fallback else { return false };
                let blocked = race.concede(aim, wave & colored).take(color, frontier & self.colored(color));
                if blocked.spare < 0 || (blocked.needs > 0 && pending.try_push(blocked).is_err()) {
                    return false;
                }
            }
            race = race.concede(SEVERAL, wave.and_not(colored)).take(aim, frontier & colored);
            if race.spare < 0 {
                return false;
            }
        }
        false
    }

    #[inline(always)]
    fn colored<B: Stored>(&self, color: usize) -> B {
        B::load(self.board.colors[color].as_ref())
    }

    /// The two colours with the most of `cells`, favouring those that are `urgent`. None for one that has no cells.
    #[inline(always)]
    fn greedy_colors<B: Stored>(&self, cells: B, urgent: B) -> [Option<usize>; 2] {
        let (mut best, mut second) = (0, 0);
        for color in 0..usize::from(self.rules.color_count) {
            let taken = cells & self.colored(color);
            let merit = ((2 * taken.least_count() + (taken & urgent).least_count()) as usize) << 4 | color;
            (best, second) = (best.max(merit), second.max(best.min(merit)));
        }
        [(best >> 4 > 0).then_some(best & 15), (second >> 4 > 0).then_some(second & 15)]
    }
}
