//! What the searches claim to have proven equals plain negamax. One small table serves all positions, so that
//! entries are overwritten and keys that leave something out would meet.

use super::plain_fill::PlainFill;
use super::plain_strands::PlainStrands;
use super::*;
use crate::search::{Outcome, Reason, Score};
use std::collections::HashMap;

/// Checks each claim against the true value of each move: its margin, or without `margins` only its sign.
fn check_claims(analysis: &Analysis, values: &HashMap<String, i32>, margins: bool, setup: &Setup) {
    let check = |score: &Score, value: i32| {
        assert!(
            score.outcome.is_none() || score.outcome == Outcome::between(value, value),
            "{setup:?} {analysis:?} {values:?}"
        );
        assert!(!(margins && score.exact) || score.margin == f64::from(value), "{setup:?} {analysis:?} {values:?}");
    };
    check(&analysis.score, *values.values().max().unwrap());
    check(&analysis.score, values[analysis.lines[0].first_move()]);
    analysis.lines.iter().for_each(|line| check(&line.score, values[line.first_move()]));
}

/// Cuts searches short at random points, then lets each algorithm finish.
fn check_searches(resources: &Resources, setup: &Setup, values: &HashMap<String, i32>, rng: &mut Rng) {
    let (position, margins) = (setup.load(), setup.0 == "fill");
    for algorithm in ["minimax", "mcts", "auto"] {
        let request = Request { multi_pv: pick(rng, &[1, 1, 2, 9]), ..request(algorithm) };
        let cut_short = search(resources, &*position, &request, nodes(1 << rng.below(10)), pick(rng, &[1, 4]));
        check_claims(&cut_short, values, margins, setup);
        let limits = if algorithm == "mcts" { nodes(20_000) } else { Limits::default() };
        let analysis = search(resources, &*position, &request, limits, pick(rng, &[1, 4]));
        check_claims(&analysis, values, margins, setup);
        if algorithm != "mcts" {
            assert_eq!(analysis.reason, Some(Reason::Solved), "{setup:?} {analysis:?}");
            assert!(analysis.score.outcome.is_some() && (analysis.score.exact || !margins), "{setup:?} {analysis:?}");
        }
        if algorithm == "minimax" && margins {
            let mut best: Vec<_> = values.values().map(|&value| f64::from(value)).collect();
            best.sort_by(|a, b| b.total_cmp(a));
            best.truncate(request.multi_pv);
            assert_eq!(analysis.lines.iter().map(|line| line.score.margin).collect::<Vec<_>>(), best, "{setup:?}");
        }
    }
}

#[test]
fn fill_proofs_equal_plain_negamax() {
    let (resources, mut rng) = (new_resources(1), Rng::new(4));
    for _ in 0..150 {
        let (width, height) = pick(&mut rng, &[(2, 2), (3, 3), (4, 3), (4, 3), (3, 4), (4, 4), (2, 6)]);
        let mut setup = Setup::fill(&mut rng, width, height);
        setup.1["colorCount"] = json!(3 + rng.below(if width * height > 12 { 2 } else { 4 }));
        let mut position = setup.load();
        for _ in 0..2 {
            let here = setup.at(&*position);
            let values = PlainFill::new(&here.1, &here.2).margins();
            if !values.is_empty() {
                check_searches(&resources, &here, &values, &mut rng);
            }
            (0..=rng.below(4)).for_each(|_| drop(play_random(&mut *position, &mut rng)));
        }
    }
}

#[test]
fn strands_proofs_equal_plain_negamax() {
    let (resources, mut rng) = (new_resources(1), Rng::new(5));
    for _ in 0..150 {
        let side = pick(&mut rng, &[3, 3, 3, 4, 4, 7]);
        let setup = Setup::strands(&mut rng, side);
        let mut position = setup.load();
        while position.describe().position["stones"].to_string().matches('.').count() > 8 {
            play_random(&mut *position, &mut rng);
        }
        let here = setup.at(&*position);
        let (plain, stones) = PlainStrands::new(&here.1, &here.2);
        let values = plain.results(&stones);
        if !values.is_empty() {
            check_searches(&resources, &here, &values, &mut rng);
        }
    }
}

/// Boards too large for plain negamax: the margin must be the best of the margins after each move, each of those
/// proven on its own with a fresh table.
#[test]
fn a_fill_margin_is_the_best_of_its_children() {
    let (resources, mut rng) = (new_resources(1), Rng::new(6));
    for (preset, width, height) in [("battle", 8, 8), ("battle", 9, 8), ("battle", 17, 3), ("filler", 6, 6)].repeat(3) {
        let setup =
            Setup("fill", json!({"preset": preset}), json!({"width": width, "height": height, "seed": rng.bits()}));
        let position = setup.load();
        let margin_of = |text: &String| {
            let request = Request { search_moves: vec![text.clone()], ..request("minimax") };
            search(&new_resources(4), &*position, &request, Limits::default(), 1).lines[0].score.margin as i32
        };
        let values = legal_moves(&*position, 0, 99).0.iter().map(|text| (text.clone(), margin_of(text))).collect();
        let analysis = search(&resources, &*position, &request("minimax"), Limits::default(), 4);
        assert!(analysis.score.exact);
        check_claims(&analysis, &values, true, &setup);
    }
}
