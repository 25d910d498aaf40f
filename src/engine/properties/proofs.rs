//! What the searches and the review claim equals plain negamax. One small table serves all positions, so that it is
//! warm, entries are overwritten, and keys that leave something out would meet.

use super::plain_fill::PlainFill;
use super::plain_strands::PlainStrands;
use super::*;
use crate::engine::{Config, Engine, Registry, Verdict};
use crate::search::{Outcome, Reason, Score};
use std::collections::HashMap;

/// The true outcome and margin of each move.
type Truth = HashMap<String, (Outcome, i32)>;

fn truth_of(values: HashMap<String, i32>, per_point: i32) -> Truth {
    values
        .into_iter()
        .map(|(text, value)| (text, (Outcome::between(value, value).unwrap(), value / per_point)))
        .collect()
}

fn brute_force(setup: &Setup) -> Truth {
    if setup.0 == "fill" {
        return truth_of(PlainFill::new(&setup.1, &setup.2).margins(), 1);
    }
    let (plain, stones) = PlainStrands::new(&setup.1, &setup.2);
    truth_of(plain.results(&stones), 2)
}

fn is_true(score: Score, (outcome, margin): (Outcome, i32)) -> bool {
    score.outcome.is_none_or(|claimed| claimed == outcome) && (!score.exact || score.margin == f64::from(margin))
}

/// Checks every proof, and that a solved analysis has exactly the best lines.
fn check_claims(analysis: &Analysis, request: &Request, truth: &Truth, setup: &Setup) {
    let context = format!("{setup:?} {request:?} {analysis:?} {truth:?}");
    let allowed =
        truth.iter().filter(|(text, _)| request.search_moves.is_empty() || request.search_moves.contains(text));
    let mut best: Vec<_> = allowed.map(|(_, &value)| value).collect();
    best.sort_by(|a, b| b.cmp(a));
    best.truncate(request.multi_pv);
    let reported: Vec<_> = analysis.lines.iter().map(|line| truth[line.first_move()]).collect();
    assert_eq!(reported.len(), best.len(), "{context}");
    assert!(is_true(analysis.score, best[0]) && is_true(analysis.score, reported[0]), "{context}");
    assert!(analysis.lines.iter().zip(&reported).all(|(line, &value)| is_true(line.score, value)), "{context}");
    if analysis.reason == Some(Reason::Solved) {
        assert!(analysis.score.exact && analysis.lines.iter().all(|line| line.score.exact), "{context}");
        assert_eq!(reported, best, "{context}");
    }
}

fn algorithms(setup: &Setup) -> &'static [&'static str] {
    if setup.0 == "fill" { &["minimax", "mcts", "auto"] } else { &["minimax", "mcts", "network", "auto"] }
}

/// Cuts searches short at random points, then lets each algorithm finish.
fn check_searches(resources: &Resources, setup: &Setup, rng: &mut Rng) {
    let (position, truth) = (setup.load(), brute_force(setup));
    let moves = legal_moves(&*position, 0, usize::MAX).0;
    for algorithm in algorithms(setup).iter().filter(|_| !moves.is_empty()) {
        let given: Vec<_> = (0..pick(rng, &[0, 0, 0, 1, 3])).map(|_| pick(rng, &moves)).collect();
        let request = request(algorithm).multi_pv(pick(rng, &[1, 1, 2, 4, 50])).search_moves(given);
        for _ in 0..2 {
            let cut_short = search(resources, &*position, &request, nodes(1 << rng.below(11)), pick(rng, &[1, 4]));
            check_claims(&cut_short, &request, &truth, setup);
        }
        let analysis = search(resources, &*position, &request, Limits::default(), pick(rng, &[1, 4]));
        assert_eq!(analysis.reason, Some(Reason::Solved), "{setup:?} {analysis:?}");
        check_claims(&analysis, &request, &truth, setup);
    }
}

fn small_fill_board(rng: &mut Rng) -> Setup {
    let (width, height) = pick(rng, &[(2, 2), (3, 3), (4, 3), (4, 3), (3, 4), (4, 4), (2, 6)]);
    let mut setup = Setup::fill(rng, width, height);
    setup.1["colorCount"] = json!(3 + rng.below(if width * height > 12 { 2 } else { 4 }));
    setup
}

fn strands_ending(rng: &mut Rng, empty_cells: usize) -> Setup {
    let side = pick(rng, &[3, 3, 3, 4, 4, 7]);
    let setup = Setup::strands(rng, side);
    let mut position = setup.load();
    while position.describe().position["stones"].to_string().matches('.').count() > empty_cells {
        play_random(&mut *position, rng);
    }
    setup.at(&*position)
}

#[test]
fn every_fill_line_equals_plain_negamax() {
    let (resources, mut rng) = (new_resources(1), Rng::new(4));
    for _ in 0..150 {
        let setup = small_fill_board(&mut rng);
        let mut position = setup.load();
        for _ in 0..2 {
            check_searches(&resources, &setup.at(&*position), &mut rng);
            (0..=rng.below(4)).for_each(|_| drop(play_random(&mut *position, &mut rng)));
        }
    }
}

#[test]
fn every_strands_line_equals_plain_negamax() {
    let (resources, mut rng) = (new_resources(1), Rng::new(5));
    for _ in 0..150 {
        check_searches(&resources, &strands_ending(&mut rng, 8), &mut rng);
    }
}

#[test]
fn every_verdict_of_a_review_equals_plain_negamax() {
    let (engine, mut rng) =
        (Engine::new(Registry::default(), Config::default().hash_mb(1).cores(4)).unwrap(), Rng::new(9));
    let mut verdicts = HashMap::new();
    for round in 0..80 {
        let setup = if round % 2 == 0 { small_fill_board(&mut rng) } else { strands_ending(&mut rng, 8) };
        let (mut game, mut truths) = (engine.position(setup.0, setup.1.clone(), setup.2.clone()).unwrap(), vec![]);
        // Some games are reviewed before their end.
        while !game.to_move().is_empty() && truths.len() < 2 + round % 9 {
            truths.push(brute_force(&setup.at(&***game.current())));
            game.play(&pick(&mut rng, &game.legal_moves(usize::MAX).unwrap())).unwrap();
        }
        let request = request(pick(&mut rng, algorithms(&setup))).nodes(1_000_000).threads(pick(&mut rng, &[1, 4]));
        let review = engine.review(&game, request, |_| ()).unwrap();
        assert_eq!(review.moves.len(), truths.len());
        for (judgement, truth) in review.moves.iter().zip(&truths) {
            let context = format!("{setup:?} {:?} {judgement:?} {truth:?}", game.moves());
            let (played, best) = (truth[&judgement.played], *truth.values().max().unwrap());
            assert!(judgement.score.exact && is_true(judgement.score, played), "{context}");
            assert!(judgement.best_score.exact && is_true(judgement.best_score, best), "{context}");
            assert_eq!(
                (truth[&judgement.best_move], judgement.loss),
                (best, f64::from(best.1 - played.1)),
                "{context}"
            );
            assert_eq!(judgement.verdict == Verdict::Best, played == best, "{context}");
            assert_eq!(judgement.verdict == Verdict::Blunder, played.0 < best.0, "{context}");
            *verdicts.entry(judgement.verdict).or_insert(0) += 1;
        }
    }
    assert!(
        [Verdict::Best, Verdict::Good, Verdict::Blunder].iter().all(|verdict| verdicts[verdict] >= 10),
        "{verdicts:?}"
    );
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
        check_claims(&analysis, &request("minimax"), &truth_of(values, 1), &setup);
    }
}
