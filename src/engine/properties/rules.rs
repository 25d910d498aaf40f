//! The bitboard rules equal the plain ones, on every board size and instruction set.

use super::plain_fill::PlainFill;
use super::plain_strands::PlainStrands;
use super::*;
use crate::games::Player;

/// The sizes on either side of each change of bitboard.
const FILL_SIZES: [(usize, usize); 19] = [
    (2, 2),
    (8, 7),
    (8, 8),
    (32, 2),
    (2, 32),
    (13, 5),
    (16, 8),
    (63, 2),
    (64, 2),
    (2, 64),
    (16, 16),
    (17, 9),
    (32, 32),
    (33, 64),
    (12, 9),
    (11, 11),
    (21, 24),
    (22, 24),
    (21, 25),
];

#[test]
fn fill_equals_the_plain_rules() {
    let mut rng = Rng::new(1);
    for isa in Isa::available() {
        for (width, height) in FILL_SIZES.repeat(3) {
            let setup = Setup::fill(&mut rng, width, height);
            let mut position = setup.load_for(isa);
            let mut plain = PlainFill::new(&position.describe().rules, &position.describe().position);
            for _ in 0..600 {
                assert_eq!(legal_moves(&*position, 0, 99).0, plain.moves(), "{setup:?}");
                let Some(played) = play_random(&mut *position, &mut rng) else { break };
                plain = plain.play(&played);
                let shown = position.describe();
                assert_eq!(
                    (shown.position, shown.scores),
                    (plain.position(), plain.scores().into_iter().map(f64::from).collect()),
                    "{setup:?}"
                );
            }
        }
    }
}

#[test]
fn strands_equals_the_plain_rules() {
    let mut rng = Rng::new(2);
    for isa in Isa::available() {
        for side in [3, 3, 3, 4, 4, 5, 6, 7, 8].repeat(2) {
            let setup = Setup::strands(&mut rng, side);
            let mut position = setup.load_for(isa);
            let read = |position: &dyn AnyPosition| {
                PlainStrands::new(&position.describe().rules, &position.describe().position)
            };
            let (plain, mut stones) = read(&*position);
            loop {
                if let Some(mut expected) = plain.moves(&stones, 300) {
                    let mut listed = legal_moves(&*position, 0, 301).0;
                    [&mut listed, &mut expected].into_iter().for_each(|moves| moves.sort());
                    assert_eq!(listed, expected, "{setup:?}");
                }
                let Some(played) = play_random(&mut *position, &mut rng) else { break };
                stones = plain.play(&stones, &played);
                assert_eq!(read(&*position).1, stones, "{setup:?}");
                assert_eq!(
                    position.describe().extras["groups"],
                    json!([0, 1].map(|player| plain.groups(&stones, player)))
                );
            }
            let winners: Vec<_> =
                (0..2).filter(|&player| plain.result(&stones, player.into()).is_ge()).map(Player).collect();
            assert_eq!(position.describe().winners, winners, "{setup:?}");
        }
    }
}

#[test]
fn a_state_loads_back_as_itself() {
    let mut rng = Rng::new(3);
    for round in 0..40 {
        let (width, height) = FILL_SIZES[round % 12];
        for setup in [Setup::fill(&mut rng, width, height), Setup::strands(&mut rng, 3 + round % 6)] {
            let mut position = setup.load();
            for _ in 0..200 {
                assert_eq!(setup.at(&*position).load().describe(), position.describe(), "{setup:?}");
                if play_random(&mut *position, &mut rng).is_none() {
                    break;
                }
            }
        }
    }
}

/// These boards are a promise: a seed gives the same board in every release.
#[test]
fn seeds_give_the_boards_that_they_always_have() {
    let mut boards = String::new();
    for (preset, color_count, width, height, seed) in
        [("battle", 6, 15, 15, 0), ("filler", 6, 8, 7, 0), ("filler", 3, 2, 2, 1), ("battle", 10, 64, 2, u64::MAX)]
    {
        let rules = json!({"preset": preset, "colorCount": color_count});
        let setup = Setup("fill", rules, json!({"width": width, "height": height, "seed": seed}));
        boards += &format!("{} {}\n{}\n", setup.1, setup.2, setup.load().describe().position["colors"]);
    }
    insta::assert_snapshot!(boards);
}
