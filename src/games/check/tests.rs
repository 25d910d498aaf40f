//! Each kind of fault, planted in a game of Nim, and the built-in games, which have none.

use super::{ContractError, check_game};
use crate::cpu::Isa;
use crate::games::{Description, Game, GameVisitor, Move, Player, Playouts, Rng, Step, Steps, Value, fill, strands};
use crate::input::IllegalMove;
use serde_json::json;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Players take 1 to 3 counters, and whoever takes the last one wins. `fault` names the planted fault, if any.
struct Nim {
    fault: &'static str,
    calls: AtomicU64,
}

type Heap = (u16, Player);

impl Nim {
    fn has(&self, fault: &str) -> bool {
        self.fault == fault
    }

    /// `wrong` if the game has this fault, and otherwise `right`.
    fn either<T>(&self, fault: &str, wrong: T, right: T) -> T {
        if self.has(fault) { wrong } else { right }
    }
}

impl Game for Nim {
    type State = Heap;

    fn player(&self, &(counters, player): &Heap) -> Player {
        if self.has("third player") && counters == 5 { Player(2) } else { player }
    }

    fn is_over(&self, &(counters, _): &Heap) -> bool {
        counters == 0
    }

    fn steps(&self, &(counters, _): &Heap, steps: &mut Steps) {
        match (self.fault, counters) {
            ("no steps", 5) => {}
            ("large step", 5) => steps.push(Step(512), 0),
            ("repeated step", 5) => (0..2).for_each(|_| steps.push(Step(1), 0)),
            ("illegal step", 5..) => (1..=4).for_each(|taken| steps.push(Step(taken), 0)),
            ("omitted win", 3) => steps.push(Step(1), 0),
            _ => (1..=counters.min(3)).for_each(|taken| steps.push(Step(taken), 0)),
        }
    }

    fn apply(&self, &(counters, player): &Heap, Step(taken): Step) -> Heap {
        match self.fault {
            "long turn" => (counters, player),
            "endless" => (counters, player.opponent()),
            "random apply" => (counters - 1 - self.calls.fetch_add(1, Relaxed) as u16 % 2, player.opponent()),
            "panic" if counters == 5 && taken == 2 => panic!("five"),
            _ => (counters - taken, player.opponent()),
        }
    }

    fn bounds(&self, &(counters, _): &Heap) -> (Value, Value) {
        match (self.fault, counters) {
            ("open end", 0) => (-1, 1),
            ("inverted", 5) => (1, -1),
            ("huge bounds", 5) => (-1, 16_385),
            // The children of 2 show that it is won. It takes a deeper search to see that 8 is lost.
            ("shallow lie", 2) => (-1, 0),
            ("deep lie", 8) => (0, 1),
            (_, 0) => (-1, -1),
            _ => (-1, 1),
        }
    }

    fn transposition_key(&self, &(counters, player): &Heap) -> Option<u64> {
        match self.fault {
            "" => Some(u64::from(2 * counters) + u64::from(player.0)),
            "transposed player" => Some(counters.into()),
            "transposed steps" => Some(u64::from(2 * if counters == 2 { 1 } else { counters }) + u64::from(player.0)),
            "transposed value" => Some(u64::from(2 * counters.min(3)) + u64::from(player.0)),
            _ => None,
        }
    }

    fn evaluate(&self, _: &Heap) -> Value {
        self.either("huge evaluation", Value::MIN, 0)
    }

    fn key(&self, &(counters, _): &Heap) -> u64 {
        let code = match self.fault {
            "random key" => self.calls.fetch_add(1, Relaxed),
            "coarse key" => counters.min(4).into(),
            // Heaps that are equal modulo 4 have the same value, so this is no fault.
            "shared key" => (counters % 4).into(),
            _ => counters.into(),
        };
        Rng::new(code).bits()
    }

    fn describe(&self, heap: &Heap) -> Description {
        Description::new(json!({}), json!(heap), vec![0; self.either("one score", 1, 2)])
    }

    fn format_move(&self, steps: &[Step]) -> String {
        assert!(!self.has("panic in notation"));
        self.either("ambiguous text", 1, steps[0].0).to_string()
    }

    fn parse_move(&self, _: &Heap, text: &str) -> Result<Move, IllegalMove> {
        let taken = text.parse().ok().filter(|&taken| taken <= self.either("refused text", 2, 3));
        taken.map(|taken| Step(self.either("misread text", 1, taken)).into()).ok_or(IllegalMove::new("too many"))
    }

    fn legal_move_count(&self, &(counters, _): &Heap) -> u64 {
        self.either("no moves", 0, counters.min(3).into())
    }

    fn legal_move(&self, _: &Heap, index: u64) -> Move {
        let length = self.either("two turns", 2, self.either("empty move", 0, 1));
        std::iter::repeat_n(Step(index as u16 + 1), length).collect()
    }

    fn value_per_point(&self) -> Option<Value> {
        self.either("zero unit", Some(0), None)
    }

    fn breadth(&self, _: &Heap) -> usize {
        self.either("zero breadth", 0, 3)
    }

    fn win_probability(&self, _: &Heap, _: Value) -> f64 {
        self.either("percent", 50.0, 0.5)
    }

    fn playout_win_probability(&self, _: &Heap, result: f64, _: f64) -> f64 {
        self.either("playout NaN", f64::NAN, result)
    }

    fn ownership(&self, _: &Heap, _: Player) -> Option<Vec<Vec<f64>>> {
        Some(vec![vec![0.0, self.either("signed ownership", -1.0, 1.0)]])
    }

    fn may_reach(&self, _: &Heap, _: &Heap) -> bool {
        !self.has("unreachable")
    }

    fn play_out(&self, heap: &Heap, _: &mut Rng, playouts: &mut Playouts) {
        match self.fault {
            "no playout" => {}
            "no playout at the end" if self.is_over(heap) => {}
            "many playouts" => (0..101).for_each(|_| playouts.record(0.5, 0.0)),
            // The mean of these results is in range.
            "signed result" => [1.0, 1.0, -1.0].into_iter().for_each(|result| playouts.record(result, 0.0)),
            "infinite margin" => playouts.record(0.5, f32::INFINITY),
            "large RAVE step" => playouts.record_with_steps(0.5, 0.0, [(Player(0), Step(512))]),
            _ => (0..100).for_each(|_| playouts.record(0.5, 0.0)),
        }
    }
}

const START: Heap = (11, Player(0));

fn nim(fault: &'static str) -> Nim {
    Nim { fault, calls: AtomicU64::new(0) }
}

fn check(fault: &'static str) -> Result<(), ContractError> {
    check_game(&nim(fault), &START, 30, 0)
}

#[test]
fn sound_games_pass() {
    assert_eq!([check("none"), check("shared key")], [Ok(()), Ok(())]);
}

#[test]
fn each_fault_is_blamed_on_its_method() {
    for (fault, method, words) in [
        ("third player", "player", "gives 2"),
        ("long turn", "player", "has not changed in 16 steps"),
        ("endless", "is_over", "after 20000 random steps"),
        ("no steps", "steps", "lists nothing"),
        ("large step", "steps", "gives Step(512)"),
        ("repeated step", "steps", "lists Step(1) twice"),
        ("illegal step", "steps", "the move \"4\", which is not legal"),
        ("omitted win", "steps", "leaves out the move \"3\""),
        ("random apply", "apply", "different positions"),
        ("panic", "apply", "for Step(2) panicked: five"),
        ("open end", "bounds", "The game is over"),
        ("inverted", "bounds", "lower bound first"),
        ("huge bounds", "bounds", "within ±16384"),
        ("shallow lie", "bounds", "gives (-1, 0), but"),
        ("deep lie", "bounds", "gives (0, 1), but"),
        ("huge evaluation", "evaluate", "within ±16384"),
        ("random key", "key", "different keys for one state"),
        ("coarse key", "key", "the same key as"),
        ("transposed player", "transposition_key", "another player is to move"),
        ("transposed steps", "transposition_key", "the steps differ"),
        ("transposed value", "transposition_key", "the values differ"),
        ("one score", "describe", "the scores [0]"),
        ("panic in notation", "format_move", "panicked"),
        ("ambiguous text", "format_move", "two legal moves as \"1\""),
        ("refused text", "parse_move", "refuses the legal move \"3\" (too many)"),
        ("misread text", "parse_move", "reads \"2\" as [Step(1)]"),
        ("no moves", "legal_move_count", "gives 0"),
        ("two turns", "legal_move", "not exactly one turn"),
        ("empty move", "legal_move", "not exactly one turn"),
        ("zero unit", "value_per_point", "gives 0"),
        ("zero breadth", "breadth", "gives 0"),
        ("percent", "win_probability", "gives 50"),
        ("playout NaN", "playout_win_probability", "gives NaN"),
        ("signed ownership", "ownership", "gives -1"),
        ("unreachable", "may_reach", "denies"),
        ("no playout", "play_out", "records nothing"),
        ("no playout at the end", "play_out", "records nothing"),
        ("many playouts", "play_out", "records 101"),
        ("signed result", "play_out", "the result -1"),
        ("infinite margin", "play_out", "the margin inf"),
        ("large RAVE step", "play_out", "records Step(512)"),
    ] {
        let error = check(fault).expect_err(fault);
        assert!(error.method() == method && error.to_string().contains(words), "{fault}: {error}");
    }
}

#[test]
fn an_error_gives_the_way_to_the_fault_and_is_repeatable() {
    let error = check("no steps").unwrap_err();
    let reached = error.steps().iter().fold(START, |heap, &step| nim("none").apply(&heap, step));
    assert_eq!(reached.0, 5);
    let moves: Vec<_> = error.steps().iter().map(|step| step.0.to_string()).collect();
    assert!(error.to_string().starts_with(&format!("after the moves {}, `Game::steps` lists", moves.join(" "))));
    assert_eq!(check("no steps"), Err(error));
}

/// Checks a built-in game over this many games.
struct Check(u32);

impl GameVisitor for Check {
    type Output = Result<(), ContractError>;

    fn visit<G: Game>(self, game: G, _: impl crate::games::Hooks<G>, state: G::State) -> Self::Output {
        check_game(&game, &state, self.0, 0)
    }
}

#[test]
fn fill_passes_on_every_size_of_bitboard() {
    let all_rules = [
        json!({"preset": "battle"}),
        json!({"preset": "filler"}),
        json!({"preset": "battle", "captureTrapped": false, "colorCount": 10}),
        json!({"preset": "filler", "captureTrapped": true, "colorCount": 3}),
    ];
    for (width, height, games) in [(4, 3, 10), (8, 7, 4), (11, 10, 2), (15, 15, 1), (20, 8, 1), (40, 4, 1)] {
        for rules in &all_rules {
            let position = json!({"width": width, "height": height, "seed": 1});
            assert_eq!(fill::load(rules, &position, Isa::chosen(), Check(games)), Ok(Ok(())), "{rules} {position}");
        }
    }
}

#[test]
fn strands_passes_on_both_sizes_of_bitboard() {
    for (layout, games) in [("side4", 4), ("classic", 1), ("side7", 1)] {
        for rules in [json!({}), json!({"cover": "upTo", "tieBreak": "draw"})] {
            let checked = strands::load(&rules, &json!({"layout": layout}), Isa::chosen(), Check(games));
            assert_eq!(checked, Ok(Ok(())), "{rules} {layout}");
        }
    }
}
