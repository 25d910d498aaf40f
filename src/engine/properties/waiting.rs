//! Fill with blocking, where waiting matters: proven lines keep their values, and best play attains them.

use super::plain_fill::PlainFill;
use super::*;
use crate::games::{Description, Game, GameVisitor, Player, Step, Steps};
use std::collections::{HashMap, HashSet};

struct Checker<'a> {
    resources: &'a Resources,
    rules: Value,
    margins: HashMap<PlainFill, i32>,
}

impl Checker<'_> {
    /// Solves a position that is sent with no history, and checks each line's value after each of its moves.
    fn best_move(&mut self, plain: &PlainFill, multi_pv: usize) -> String {
        let setup = Setup("fill", self.rules.clone(), plain.position());
        let request = Request { multi_pv, ..request("minimax") };
        let analysis = search(self.resources, &*setup.load(), &request, Limits::default(), 1);
        assert!(analysis.score.exact, "{setup:?} {analysis:?}");
        assert_eq!(analysis.score.margin, f64::from(plain.margin(&mut self.margins)), "{setup:?}");
        for line in &analysis.lines {
            let (mut ahead, mut margin) = (plain.clone(), line.score.margin);
            for text in &line.pv {
                (ahead, margin) = (ahead.play(text), -margin);
                assert_eq!(f64::from(ahead.margin(&mut self.margins)), margin, "{setup:?} {line:?}");
            }
        }
        analysis.lines[0].first_move().into()
    }

    /// The mover is owed more than the standing score. No best defence may lead its moves back to a position on `path`.
    /// Returns the most turns that it waits.
    fn check_progress(&mut self, plain: &PlainFill, path: &mut HashSet<PlainFill>) -> u32 {
        assert!(path.insert(plain.clone()), "waits in a circle: {} {}", self.rules, plain.position());
        let (next, margin) = (plain.play(&self.best_move(plain, 1)), plain.margin(&mut self.margins));
        let is_waiting = |later: &PlainFill| later.standing().1 == plain.standing().1;
        let mut turns = u32::from(is_waiting(&next));
        for later in next.moves().iter().map(|reply| next.play(reply)).filter(is_waiting) {
            if later.margin(&mut self.margins) == margin {
                turns = turns.max(1 + self.check_progress(&later, path));
            }
        }
        path.remove(plain);
        turns
    }
}

#[test]
fn fill_lines_keep_their_values_and_best_play_attains_them() {
    let (resources, mut rng, mut longest_wait) = (new_resources(1), Rng::new(7), 0);
    for _ in 0..150 {
        let (width, height) = pick(&mut rng, &[(3, 3), (4, 3), (2, 5), (2, 6), (2, 8)]);
        let mut setup = Setup::fill(&mut rng, width, height);
        (setup.1["allowOpponentColor"], setup.1["colorCount"]) = (json!(false), json!(pick(&mut rng, &[3, 4, 4, 5])));
        let Setup(_, rules, position) = setup.at(&*setup.load());
        let mut plain = PlainFill::new(&rules, &position);
        let mut checker = Checker { resources: &resources, rules, margins: HashMap::new() };
        while plain.standing().1 > 0 {
            checker.best_move(&plain, pick(&mut rng, &[1, 9]));
            if plain.margin(&mut checker.margins) > plain.standing().0 {
                longest_wait = longest_wait.max(checker.check_progress(&plain, &mut HashSet::new()));
            }
            plain = plain.play(&pick(&mut rng, &plain.moves()));
        }
    }
    assert!(longest_wait > 0, "some of the boards are won by waiting");
}

/// Player 0 waits at place 0. After step 0 the opponent can wait in turn, and after step 1 must give up a point. Fill's
/// rules allow such a choice, but it is too rare to turn up on random boards.
struct Circle;

impl Game for Circle {
    /// The place, and the waiting moves in a row.
    type State = (u16, u8);

    fn player(&self, &(place, _): &(u16, u8)) -> Player {
        Player(u8::from(matches!(place, 1 | 2)))
    }

    fn is_over(&self, &(place, _): &(u16, u8)) -> bool {
        place == 3
    }

    fn steps(&self, &(place, _): &(u16, u8), steps: &mut Steps) {
        (0..if place == 0 { 2 } else { 1 }).for_each(|step| steps.push(Step(step), 0));
    }

    fn apply(&self, &(place, waits): &(u16, u8), step: Step) -> (u16, u8) {
        ([1 + step.0, 0, 3][usize::from(place)], waits + 1)
    }

    fn bounds(&self, state: &(u16, u8)) -> (i32, i32) {
        match state {
            (3, _) => (1, 1),
            (_, 9..) => (0, 0),
            _ => (-1, 1),
        }
    }

    /// It favours the circle.
    fn evaluate(&self, &(place, _): &(u16, u8)) -> i32 {
        -i32::from(place == 1)
    }

    fn key(&self, &(place, waits): &(u16, u8)) -> u64 {
        Rng::new(u64::from(place) << 8 | u64::from(waits)).bits()
    }

    fn describe(&self, _: &(u16, u8)) -> Description {
        Description::new(Value::Null, Value::Null, vec![0, 0])
    }

    fn format_move(&self, steps: &[Step]) -> String {
        steps[0].0.to_string()
    }

    fn difficulty(&self, _: &(u16, u8)) -> u32 {
        0
    }

    fn value_per_point(&self) -> Option<i32> {
        Some(1)
    }

    fn is_waiting(&self, &(place, _): &(u16, u8), _: &[Step]) -> bool {
        place != 2
    }

    fn as_root(&self, (place, _): (u16, u8)) -> (u16, u8) {
        (place, 0)
    }
}

impl crate::games::Hooks<Circle> for Circle {
    fn hurried(&(place, _): &(u16, u8)) -> (u16, u8) {
        (place, 7)
    }
}

#[test]
fn of_two_winning_waits_the_one_that_forces_progress_is_played() {
    for multi_pv in [1, 2] {
        let request = Request { multi_pv, ..request("minimax") };
        let analysis = search(&new_resources(1), &*Erase.visit(Circle, Circle, (0, 0)), &request, Limits::default(), 1);
        assert_eq!(analysis.best_move(), Some("1"));
        assert!(analysis.lines.iter().all(|line| line.score.exact && line.score.margin == 1.0), "{analysis:?}");
    }
}
