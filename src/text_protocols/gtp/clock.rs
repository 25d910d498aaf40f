//! One player's clock: main time, and then Canadian byo-yomi.

use crate::protocol::params::ClockParams;
use std::time::Duration;

/// Time in which to make a number of moves. Main time has 0 `stones`.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Period {
    time: Duration,
    stones: u32,
}

#[derive(Default)]
pub(super) struct Clock {
    /// None where there is no limit.
    main: Option<Period>,
    byo_yomi: Option<Period>,
    left: Option<Period>,
    /// Whether `time_settings` has said that there is no limit, which `time_left` then cannot set.
    is_off: bool,
}

impl Clock {
    /// Byo-yomi time with no stones means no limit. So does no time at all.
    pub fn set(&mut self, main: Duration, time: Duration, stones: u32) {
        let is_off = if time.is_zero() { main.is_zero() } else { stones == 0 };
        let main = (!is_off).then_some(Period { time: main, stones: 0 });
        let byo_yomi = (!is_off && !time.is_zero()).then_some(Period { time, stones });
        *self = Self { main, byo_yomi, left: main, is_off };
    }

    pub fn restart(&mut self) {
        self.left = self.main;
    }

    /// Takes the controller's word for what is left.
    pub fn correct(&mut self, time: Duration, stones: u32) {
        self.left = (!self.is_off).then_some(Period { time, stones });
    }

    /// Counts one move, for a controller that never says what is left.
    pub fn charge(&mut self, mut spent: Duration) {
        let Some(mut left) = self.left else { return };
        if let Some(byo_yomi) = self.byo_yomi.filter(|_| left.stones == 0 && spent >= left.time) {
            (spent, left) = (spent - left.time, byo_yomi);
        }
        self.left = match left.stones {
            1 => self.byo_yomi.or(Some(left)),
            stones => Some(Period { time: left.time.saturating_sub(spent), stones: stones.saturating_sub(1) }),
        };
    }

    /// The clock as the search takes it. During main time, a move may also take its share of a byo-yomi period.
    pub fn params(&self) -> Option<ClockParams> {
        let left = self.left?;
        let byo_yomi = self.byo_yomi.filter(|_| left.stones == 0);
        let share = byo_yomi.map_or(Duration::ZERO, |period| period.time / period.stones);
        Some(ClockParams {
            remaining_ms: (left.time + share).as_millis() as u64,
            increment_ms: Some(share.as_millis() as u64),
            moves_to_go: Some(left.stones).filter(|&stones| stones > 0),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn set(main: u64, time: u64, stones: u32) -> Clock {
        let mut clock = Clock::default();
        clock.set(Duration::from_secs(main), Duration::from_secs(time), stones);
        clock
    }

    /// The seconds left, the increment and the moves to go.
    fn shown(clock: &Clock) -> Option<(u64, u64, Option<u32>)> {
        clock.params().map(|clock| (clock.remaining_ms / 1000, clock.increment_ms.unwrap() / 1000, clock.moves_to_go))
    }

    #[test]
    fn main_time_runs_into_periods_that_are_renewed() {
        let mut clock = set(60, 30, 3);
        assert_eq!(shown(&clock), Some((70, 10, None)));
        for (spent, left) in
            [(50, (20, 10, None)), (14, (26, 0, Some(2))), (6, (20, 0, Some(1))), (9, (30, 0, Some(3)))]
        {
            clock.charge(Duration::from_secs(spent));
            assert_eq!(shown(&clock), Some(left));
        }
        clock.correct(Duration::from_secs(8), 2);
        assert_eq!(shown(&clock), Some((8, 0, Some(2))));
        clock.restart();
        assert_eq!(shown(&clock), Some((70, 10, None)));
    }

    #[test]
    fn absolute_time_runs_down_to_nothing() {
        let mut clock = set(60, 0, 5);
        for (spent, left) in [(45, 15), (45, 0)] {
            clock.charge(Duration::from_secs(spent));
            assert_eq!(shown(&clock), Some((left, 0, None)));
        }
    }

    #[test]
    fn time_left_counts_unless_there_is_no_limit() {
        for (mut clock, left) in [(set(60, 1, 0), None), (set(0, 0, 0), None), (Clock::default(), Some((5, 0, None)))] {
            assert_eq!(shown(&clock), None);
            clock.correct(Duration::from_secs(5), 0);
            assert_eq!(shown(&clock), left);
        }
    }
}
