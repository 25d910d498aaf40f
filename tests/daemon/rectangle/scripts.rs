//! Each scripted player does what its name says.

use super::*;

/// A script playing player 0, against moves that the test gives.
struct ScriptedGame {
    client: Client,
    algorithm: &'static str,
    state: Value,
    analysis: Value,
}

impl ScriptedGame {
    /// `rival` is given where the script has placed its robots.
    fn new(algorithm: &'static str, robots: u32, rival: impl Fn(&str) -> String) -> Self {
        let mut client = client();
        client.call("setPosition", game(30, robots, ""));
        let analysis = client.call("analyse", json!({"algorithm": algorithm}));
        let state = play(&mut client, &analysis, &rival(analysis["bestMove"].as_str().unwrap()));
        Self { client, algorithm, state, analysis }
    }

    /// Plays a round, and returns the script's move.
    fn round(&mut self, answer: &str) -> String {
        self.analysis = self.client.call("analyse", json!({"algorithm": self.algorithm}));
        self.state = play(&mut self.client, &self.analysis, answer);
        self.analysis["bestMove"].as_str().unwrap().into()
    }
}

#[test]
fn big_square_closes_one_square_in_a_quarter_of_its_outline() {
    let mut played = ScriptedGame::new("bigSquare", 4, |_| "15,15 15,15 15,15 15,15".into());
    let plan = played.analysis["insights"]["plans"][0].clone();
    let [x0, y0, x1, y1]: [u64; 4] = serde_json::from_value(plan["rect"].clone()).unwrap();
    assert!(x1 - x0 == y1 - y0 && x1 - x0 >= 20 && plan["robots"] == json!([0, 1, 2, 3]), "{plan}");
    (1..x1 - x0).for_each(|_| drop(played.round("....")));
    assert_eq!(played.state["scores"][0], (x1 - x0 - 1).pow(2));
}

#[test]
fn rollback_goes_back_for_a_wiped_cell_and_scatter_goes_on() {
    for (algorithm, goes_back) in [("rollback", true), ("scatter", false)] {
        // The rival starts on the script's corner, so that cell never gets its paint.
        let mut played = ScriptedGame::new(algorithm, 1, str::to_owned);
        let corner = played.state["position"]["robots"][0][0].clone();
        (0..4).for_each(|_| drop(played.round(".")));
        assert_eq!(played.state["position"]["robots"][0][0] == corner, goes_back, "{algorithm}");
    }
}

#[test]
fn scatter_stops_when_it_is_chased_and_probes_once() {
    let mut played = ScriptedGame::new("scatter", 1, str::to_owned);
    let (mut steps, mut last) = (String::new(), ".".to_owned());
    for _ in 0..30 {
        last = played.round(&last);
        steps += &last;
    }
    let walks: Vec<usize> = steps.split('.').map(str::len).filter(|&length| length > 0).collect();
    assert!(matches!(walks[..], [4..=6, 2]), "{steps}");
}

#[test]
fn chaser_catches_a_robot_each() {
    let mut played = ScriptedGame::new("chaser", 2, |_| "0,0 0,3".into());
    (0..58).for_each(|_| drop(played.round("..")));
    let robots = &played.state["position"]["robots"];
    assert!(items(&robots[1]).iter().all(|rival| items(&robots[0]).contains(rival)), "{robots}");
}

#[test]
fn the_builders_beat_random_steps_under_both_collision_rules() {
    for (algorithm, collision) in
        [("bigSquare", "any"), ("rollback", "rivals"), ("rollback", "any"), ("scatter", "any")]
    {
        let players = [json!({"algorithm": algorithm, "nodes": 1}), json!({"algorithm": "random", "nodes": 1})];
        let state = play_out(&mut client(), json!({"robots": 3, "collision": collision}), &players);
        assert_eq!(state["winners"], json!([0]), "{algorithm}: {}", state["scores"]);
    }
}
