//! These check that each suite runs and reports. They assert nothing about speed.

use crate::support::*;

#[test]
fn every_game_is_measured_and_fingerprinted() {
    let [fastest, portable] = ["", "portable"].map(|isa| spawn(kibitzer("bench -n 1 --json").env("KIBITZER_ISA", isa)));
    let (fastest, portable) = (finish(fastest).json(), finish(portable).json());
    assert_eq!(portable["instructionSet"], "portable");
    assert!(fastest["fingerprint"]["nodes"].as_u64().unwrap() > 0);
    assert_eq!(fastest["fingerprint"], portable["fingerprint"]);
    for game in ["fill", "strands", "rectangle"] {
        let rows = fastest["results"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|row| row["boards"].as_str().unwrap().starts_with(game));
        assert!(rows.filter(|row| row["nodesPerSecond"].as_f64().unwrap() > 0.0).count() >= 2, "{game}");
    }
}

#[test]
fn every_suite_reports_its_figures() {
    for (suite, figure) in [
        (format!("solve --size 4 -t 50 --peer '{BINARY}'"), "sooner than the peer"),
        ("threads --size 4 -t 5".into(), "solved sooner"),
        ("threads --game strands --algorithm mcts --threads 2,3 -t 5".into(), "mcts: nodes/s on 3 threads"),
        ("vector -t 5".into(), "portable nodes/s"),
        ("latency -t 2".into(), "stop to answer"),
        ("largest --size 40 -t 5".into(), "unsolved"),
        ("endings -t 5".into(), "empty cells"),
    ] {
        let figures = json_lines(&run(&mut kibitzer(&format!("bench {suite} -n 1 --json")), "").succeeded().out);
        let reports =
            |line: &serde_json::Value| line["what"].as_str().unwrap().contains(figure) && line["value"].is_number();
        assert!(figures.iter().any(reports), "{suite}: {figures:?}");
    }
}

fn figures(arguments: &str) -> Vec<serde_json::Value> {
    json_lines(&run(&mut kibitzer(&format!("bench {arguments} --json")), "").succeeded().out)
}

#[test]
fn calibration_covers_every_game_and_algorithm_and_is_the_same_on_any_number_of_jobs() {
    let [alone, together] = [1, 2].map(|jobs| figures(&format!("calibration -n 2 --nodes 200 --seed 1 -j {jobs}")));
    assert_eq!(alone, together);
    let count = |start: String| alone.iter().filter(|line| line["what"].as_str().unwrap().starts_with(&start)).count();
    for algorithm in ["minimax", "mcts"] {
        for (boards, figure) in [
            ("fill battle", "swing with who moves"),
            ("fill filler", "swing with who moves"),
            ("strands", "swing with who moves"),
            ("rectangle for 2", "sum of chances less 1"),
            ("rectangle for 4", "sum of chances less 1"),
        ] {
            assert!(count(format!("{boards}, {algorithm}: gap")) > 0, "{boards}, {algorithm}");
            assert_eq!(count(format!("{boards}, {algorithm}: {figure}")), 1, "{boards}, {algorithm}");
        }
    }
    assert_eq!(count("fill battle, minimax: swing from depth 1 to 2".into()), 1);
}

#[test]
fn strength_plays_pairs_of_games_on_each_layout() {
    let lines =
        figures(&format!("strength --peer '{BINARY}' --layout random3,side4 --rule tieBreak=draw -n 4 -t 2 -j 2"));
    assert_eq!(lines.len(), 2);
    for (line, layout) in lines.iter().zip(["random3", "side4"]) {
        let [wins, draws, losses] = ["wins", "draws", "losses"].map(|field| line[field].as_f64().unwrap());
        assert_eq!(line["what"], format!("strands {layout}: share of the points"));
        assert_eq!((wins + draws + losses, line["value"].as_f64()), (4.0, Some((wins + draws / 2.0) / 4.0)));
        assert_eq!(line["forfeits"], serde_json::json!([0, 0]));
    }
}

#[test]
fn learning_odds_prints_a_constant_for_each_curve() {
    let source = run(&mut kibitzer("learn fill-odds --algorithm minimax -n 4 --nodes 100"), "").succeeded().out;
    let names: Vec<_> =
        source.lines().filter_map(|line| line.strip_prefix("pub(super) const ")?.split_once(':')).collect();
    assert_eq!(names.iter().map(|name| name.0).collect::<Vec<_>>(), ["BATTLE_MINIMAX", "FILLER_MINIMAX"]);
    assert!(!source.contains("NaN"), "{source}");
}
