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
