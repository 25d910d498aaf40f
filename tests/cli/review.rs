use crate::support::*;
use serde_json::{Value, json};

const EXACTLY: &str = "review - --depth 60 --threads 1";

fn sample_games() -> String {
    std::fs::read_to_string(sample("games-v1.jsonl")).unwrap()
}

fn fill_game() -> String {
    format!("{}\n", sample_games().lines().next().unwrap())
}

#[test]
fn records_of_version_1_still_open() {
    let reviews =
        json_lines(&run(kibitzer("review --nodes 300 --json").arg(sample("games-v1.jsonl")), "").succeeded().out);
    let moves = |games: &[Value]| games.iter().map(|game| game["moves"].as_array().unwrap().len()).collect::<Vec<_>>();
    assert_eq!(moves(&reviews), moves(&json_lines(&sample_games())));
    for judged in reviews.iter().flat_map(|review| review["moves"].as_array().unwrap()) {
        let margin = |score: &str| judged[score]["margin"].as_f64().unwrap();
        let loss = judged["loss"].as_f64().unwrap();
        assert!(loss >= 0.0 && (margin("bestScore") - margin("score") - loss).abs() < 1e-6, "{judged}");
        let same_outcome = judged["score"]["outcome"] == judged["bestScore"]["outcome"];
        assert_eq!(judged["verdict"] == "best", loss == 0.0 && same_outcome, "{judged}");
    }
}

#[test]
fn in_a_solved_game_each_score_is_the_next_best_score_reversed() {
    let review = run(kibitzer(EXACTLY).arg("--json"), fill_game()).json();
    let moves = review["moves"].as_array().unwrap();
    for pair in moves.windows(2) {
        assert_eq!(pair[0]["score"]["margin"].as_i64().unwrap(), -pair[1]["bestScore"]["margin"].as_i64().unwrap());
    }
    assert!(moves.iter().all(|judged| judged["score"]["exact"] == true));
    assert!(moves.iter().any(|judged| judged["verdict"] == "blunder"));
}

#[test]
fn a_proof_carries_back_to_the_move_that_led_to_it() {
    for algorithm in ["minimax", "mcts"] {
        let mut command = kibitzer(&format!("review --nodes 40 --threads 1 --json --algorithm {algorithm}"));
        let reviews = json_lines(&run(command.arg(sample("games-v1.jsonl")), "").succeeded().out);
        let pairs = reviews.iter().flat_map(|review| review["moves"].as_array().unwrap().windows(2));
        let before_wins: Vec<_> = pairs.filter(|pair| pair[1]["bestScore"]["outcome"] == "win").collect();
        assert!(!before_wins.is_empty());
        assert!(before_wins.iter().all(|pair| pair[0]["score"]["outcome"] == "loss"), "{before_wins:?}");
    }
}

#[test]
fn a_hasty_review_claims_only_what_a_full_one_proves() {
    let mut play = kibitzer("match fill --size 6 --seed 1 --each depth=1,hash=1 -e skill=0 -n 30 --out -");
    let games = run(&mut play, "").succeeded().out;
    let judged = |options: &str| -> Vec<Value> {
        let ran = run(&mut kibitzer(&format!("review - --json --threads 1 {options}")), &games).succeeded();
        json_lines(&ran.out).iter().flat_map(|review| review["moves"].as_array().unwrap().clone()).collect()
    };
    let truth = judged("--depth 60");
    for options in ["--nodes 40 -a mcts", "--nodes 400 -a mcts", "--nodes 40 -a minimax", "--depth 2"] {
        let hasty = judged(options);
        assert_eq!(hasty.len(), truth.len());
        for (hasty, truth) in hasty.iter().zip(&truth) {
            let (claim, fact) = (&hasty["score"], &truth["score"]);
            assert!(claim["outcome"].is_null() || claim["outcome"] == fact["outcome"], "{options}: {hasty} {truth}");
            assert!(claim["exact"] == false || claim["margin"] == fact["margin"], "{options}: {hasty} {truth}");
            assert!(hasty["loss"].as_f64().unwrap() >= 0.0, "{options}: {hasty}");
        }
    }
}

#[test]
fn a_review_is_a_table_and_a_sparkline() {
    insta::assert_snapshot!(run(&mut kibitzer(EXACTLY), fill_game()).succeeded().out);
}

#[test]
fn a_bad_record_is_reported_and_the_rest_are_reviewed() {
    let good = fill_game();
    let bad = [
        &good[..40],
        r#"{"game":"strands","moves":["z9"]}"#,
        r#"{"game":"rectangle","moves":["north"]}"#,
        r#"{"game":"fill","record":{"version":2}}"#,
    ];
    let ran = run(kibitzer(EXACTLY).arg("--json"), format!("{good}{}\n{good}", bad.join("\n")));
    assert_eq!(json_lines(&ran.out).iter().map(|review| &review["line"]).collect::<Vec<_>>(), [1, 6]);
    let causes = ["line 2: invalid JSON", "z9", "north", "line 5: the record has version 2"];
    assert!(
        ran.err.lines().count() == 4 && ran.err.lines().zip(causes).all(|(line, cause)| line.contains(cause)),
        "{ran:?}"
    );
    assert_eq!(ran.code, Some(1));
    run(&mut kibitzer(EXACTLY), "\n").failed_with("there is no board or game");
}

#[test]
fn rectangle_is_told_in_stretches() {
    // Player 1 runs round a square with player 0 on its heels.
    let way = "EEEEEEESSSSSSWWWWWWNNNNNNNW."
        .as_bytes()
        .windows(2)
        .map(|pair| format!("{}/{}", pair[0] as char, pair[1] as char));
    let moves = Vec::from_iter(std::iter::once("0,1/1,1".to_string()).chain(way));
    let game = json!({"game": "rectangle", "rules": {"size": 10, "robots": 1, "rounds": 27}, "moves": moves});
    let out = run(&mut kibitzer("review - --nodes 100"), game.to_string()).succeeded().out;
    for part in ["player 1's expected lead falls", "a chaser of player 0", "claimed 25", "The engine would play"] {
        assert!(out.contains(part), "{out}");
    }
}

#[test]
fn a_game_reads_the_same_however_it_was_saved() {
    let moves = |input: &[u8]| run(kibitzer(EXACTLY).arg("--json"), input).json()["moves"].take();
    let (clean, game) = (moves(fill_game().as_bytes()), json_lines(&fill_game()));
    for form in
        as_people_save(&format!("{:#}", game[0])).into_iter().chain(as_people_save(&format!("{:#}", json!(game))))
    {
        assert_eq!(moves(&form), clean);
    }
}
