//! Margins and chances.

use super::*;

fn chance(score: &Value) -> f64 {
    score["winProbability"].as_f64().unwrap()
}

fn sum_of_chances(client: &mut Client, players: usize, params: &Value) -> f64 {
    (0..players).map(|player| chance(&client.call("analyse", with(params, json!({"player": player})))["score"])).sum()
}

#[test]
fn a_position_has_one_favourite() {
    let mut client = client();
    client.call("setPosition", serde_json::from_str(include_str!("two_favourites.json")).unwrap());
    for algorithm in ["mcts", "minimax"] {
        let sum = sum_of_chances(&mut client, 4, &json!({"algorithm": algorithm, "nodes": 5000}));
        assert!((sum - 1.0).abs() < 0.01, "{algorithm}: {sum}");
    }
}

/// In each position a player closes an outline in the last round, out of reach. In the third, that ties three players.
#[test]
fn a_closing_that_nobody_can_stop_is_foreseen_by_every_player() {
    let mut client = client();
    let setups: Vec<Value> = serde_json::from_str(include_str!("joint_closings.json")).unwrap();
    let third = 1.0 / 3.0;
    let results: [&[f64]; 5] = [&[0.0, 1.0], &[0.0, 1.0], &[third; 3], &[1.0, 0.0], &[0.0, 0.0, 1.0]];
    for (setup, shares) in setups.iter().zip(results) {
        for algorithm in ["mcts", "minimax"] {
            for (player, share) in shares.iter().enumerate() {
                let params = json!({"setup": setup, "player": player, "algorithm": algorithm, "nodes": 400});
                let score = client.call("analyse", params)["score"].take();
                assert!((chance(&score) - share).abs() < 0.001, "{algorithm}, player {player}: {score} in {setup}");
            }
        }
    }
}

#[test]
fn the_chances_sum_to_1_throughout_a_game() {
    let mut client = client();
    for players in [2, 3, 4] {
        let rules = json!({"size": 10, "players": players, "robots": 2, "rounds": 16});
        let params = json!({"nodes": 500});
        let end = play_out(&mut client, rules.clone(), &vec![params.clone(); players]);
        let moves = items(&end["moves"]);
        for played in 0..moves.len() {
            client.call("setPosition", json!({"game": "rectangle", "rules": rules, "moves": moves[..played]}));
            let sum = sum_of_chances(&mut client, players, &params);
            assert!((sum - 1.0).abs() <= 0.15, "{sum} after {:?}", &moves[..played]);
        }
    }
}

#[test]
fn a_proven_draw_is_shared_among_all_who_tie() {
    let rules = json!({"size": 9, "players": 4, "robots": 1, "rounds": 1});
    let setup = json!({"game": "rectangle", "rules": rules, "moves": ["0,0/0,8/8,0/8,8"]});
    let analysis = client().call("analyse", json!({"setup": setup, "nodes": 100}));
    assert_eq!(
        analysis["score"],
        json!({"margin": 0, "winProbability": 0.25, "outcome": "draw", "exact": true, "expected": ([0.25; 4])})
    );
}

#[test]
fn a_move_that_lets_a_win_go_scores_less_as_a_later_line_and_alone() {
    let setup = game(10, 1, &format!("0,0/9,9; {}", search::NEARLY_CLOSED));
    let setup = with(&setup, json!({"rules": {"size": 10, "robots": 1, "rounds": 11}}));
    let all = client().call("analyse", json!({"setup": setup, "nodes": 3000, "multiPv": 2}));
    let alone = client().call("analyse", json!({"setup": setup, "nodes": 3000, "searchMoves": ["S"]}));
    assert_eq!((chance(&all["lines"][0]["score"]), &all["reason"]), (1.0, &json!("nodes")));
    for score in [&all["lines"][1]["score"], &alone["score"]] {
        assert!((chance(score) - 0.5).abs() < 0.1 && score["margin"].as_f64().unwrap() < 0.5, "{score}");
    }
}
