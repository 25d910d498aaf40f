//! Random interleavings of every method, sent without waiting and checked against a model of the session.
//!
//! The model expects one answer for each request, in the promised order and with no notification after it; a legal
//! move for the position as it was; and no search stopped that nothing stopped.

use crate::support::*;
use serde_json::{Value, json};
use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

/// A game that the model moves back and forth in.
struct Game {
    start: Value,
    moves: Vec<Value>,
    /// The State after each number of moves.
    states: Vec<Value>,
    algorithms: Vec<Value>,
}

/// A game, and a number of its moves.
type Place = (usize, usize);

enum Expected {
    Anything,
    Error(i32),
    State(Place),
    Analysis(Place),
    /// An analysis that nothing was sent to stop.
    Unstopped(Place),
}

struct Race<'a> {
    client: Client,
    /// Says whether moves are legal. It never searches, so it has no races of its own.
    referee: Client,
    games: &'a [Game],
    rng: Rng,
    place: Place,
    last_id: u64,
    unanswered: BTreeMap<u64, Expected>,
    /// The infinite search that nothing has been sent to stop.
    running_infinite: Option<u64>,
    /// Requests that the daemon answers at once, and so in order.
    immediate: Vec<u64>,
    found_legal: HashSet<(Place, String)>,
}

/// The first two are solved at once, and the others seldom.
fn games() -> Vec<Game> {
    let starts = [
        json!({"game": "fill", "rules": {"preset": "filler"}, "position": {"width": 4, "height": 3}}),
        json!({"game": "strands", "position": {"layout": "333/3223/32123/3223/333"}, "moves": ["b2", "a1,a2,a3", "e1,e2,e3"]}),
        json!({"game": "fill", "position": {"width": 20, "height": 20}}),
        json!({"game": "strands", "position": {"layout": "side5"}}),
        json!({"game": "rectangle", "rules": {"size": 8, "robots": 2, "rounds": 12}}),
    ];
    let mut client = Client::stdio(&["--deterministic"]);
    let play_out = |start: Value| {
        let state = client.call("setPosition", start);
        let start = json!({"game": state["game"], "rules": state["rules"], "position": state["position"]});
        let mut states = vec![client.call("setPosition", start.clone())];
        while let movers @ [_, ..] = items(&states[states.len() - 1]["toMove"]) {
            let mut choose = |player| client.call("analyse", json!({"nodes": 50, "player": player}))["bestMove"].take();
            let parts: Vec<_> = movers.iter().map(|player| choose(player).as_str().unwrap().to_owned()).collect();
            states.push(client.call("play", json!({"move": parts.join("/")})));
        }
        let algorithms = client.algorithms(&start);
        Game { algorithms, start, moves: items(&states[states.len() - 1]["moves"]).to_vec(), states }
    };
    starts.map(play_out).into()
}

impl<'a> Race<'a> {
    fn new(mut client: Client, games: &'a [Game], seed: u64) -> Self {
        client.call("setPosition", games[0].start.clone());
        Self {
            client,
            referee: Client::stdio(&[]),
            games,
            rng: Rng::new(seed),
            place: (0, 0),
            last_id: 1,
            unanswered: BTreeMap::new(),
            running_infinite: None,
            immediate: vec![],
            found_legal: HashSet::new(),
        }
    }

    fn run(mut self, interleavings: usize) {
        for _ in 0..interleavings {
            self.interleave();
        }
        // Anything sent too late would come before the end of the session.
        self.client.notify("exit", json!({}));
        assert_eq!(self.client.next().filter(|message| message.get("closed").is_none()), None);
    }

    fn interleave(&mut self) {
        let mut has_batch = false;
        for _ in 0..2 + self.rng.below(12) {
            if self.rng.below(12) == 0 {
                let immediate = self.immediate.len();
                let batch = (0..3).flat_map(|_| self.random_calls()).collect();
                self.immediate.truncate(immediate);
                self.client.send_json(&batch);
                has_batch = true;
            } else {
                self.random_calls().iter().for_each(|call| self.client.send_json(call));
            }
            if self.rng.below(6) == 0 {
                std::thread::sleep(Duration::from_micros(self.rng.below(1500) as u64));
            }
        }
        if let Some(id) = self.running_infinite {
            // A batch is answered whole, so it may be waiting for the infinite search.
            while !has_batch && self.unanswered.len() > 1 {
                self.receive();
            }
            let cancel = self.stop(Some(id));
            self.client.send_json(&cancel);
        }
        while !self.unanswered.is_empty() {
            self.receive();
        }
    }

    fn setup(&self, (game, ply): Place) -> Value {
        after(&self.games[game].start, &self.games[game].moves[..ply])
    }

    fn random_place(&mut self, games: usize) -> Place {
        let game = self.rng.below(games);
        (game, self.rng.below(self.games[game].states.len()))
    }

    fn random_calls(&mut self) -> Vec<Value> {
        let (Game { moves, start, .. }, here) = (&self.games[self.place.0], self.place);
        let (none, is_simultaneous) = (json!({}), start["game"] == "rectangle");
        let call = match self.rng.below(22) {
            0 | 1 => {
                self.place = self.random_place(self.games.len());
                self.at_once("setPosition", self.setup(self.place), Expected::State(self.place))
            }
            2 | 3 if here.1 < moves.len() => {
                self.place.1 += 1;
                self.at_once("play", json!({"move": moves[here.1]}), Expected::State(self.place))
            }
            2 | 3 => self.at_once("play", json!({"move": moves[0]}), Expected::Error(1002)),
            4 if here.1 >= 2 => {
                self.place.1 -= 2;
                self.at_once("undo", json!({"count": 2}), Expected::State(self.place))
            }
            4 => self.at_once("undo", json!({"count": 2}), Expected::Error(-32602)),
            5 => self.at_once("getPosition", none, Expected::State(here)),
            6 => {
                let method = if self.rng.below(200) == 0 { "rpc.discover" } else { "legalMoves" };
                self.at_once(
                    method,
                    if method == "legalMoves" { json!({"limit": 3}) } else { none },
                    Expected::Anything,
                )
            }
            7 => {
                let method = *self.rng.pick(&["isReady", "initialize"]);
                self.at_once(method, none, Expected::Anything)
            }
            8 => {
                let [threads, hash_mb, multi_pv] = [3, 2, 3].map(|most| 1 + self.rng.below(most));
                let options = json!({"threads": threads, "hashMb": hash_mb, "multiPv": multi_pv, "infoIntervalMs": 1});
                self.at_once("setOptions", options, Expected::Anything)
            }
            9 | 10 => self.stop(None),
            11 => {
                let id = self.last_id - self.rng.below(4).min(self.last_id as usize) as u64;
                self.stop(Some(id))
            }
            12 => self.queued("clearTable", none, Expected::Anything),
            13 if is_simultaneous => self.at_once("perft", json!({"depth": 1}), Expected::Error(-32602)),
            13 => self.queued("perft", json!({"depth": 1}), Expected::Anything),
            14 => {
                let place = self.random_place(2);
                self.queued("review", json!({"setup": self.setup(place), "nodes": 20}), Expected::Anything)
            }
            15 => {
                // `getBestMove` may start a one-second search, which would stop an infinite one. A `stop` ends both.
                return vec![self.call("getBestMove", none, Expected::Analysis(here)), self.stop(None)];
            }
            16 | 17 => {
                let search = self.analyse(json!({"infinite": true}), here);
                self.unanswered.insert(self.last_id, Expected::Analysis(here));
                self.running_infinite = Some(self.last_id);
                let asks = self.rng.below(3) == 0;
                let best = asks.then(|| self.call("getBestMove", none, Expected::Analysis(here)));
                return [search].into_iter().chain(best).collect();
            }
            18 => {
                let place = self.random_place(self.games.len());
                self.analyse(json!({"setup": self.setup(place), "nodes": 100}), place)
            }
            _ => {
                let limits =
                    [json!({"nodes": 300}), json!({"timeMs": 1}), json!({"depth": 2, "nodes": 300, "skill": 5})];
                let limit = self.rng.pick(&limits).clone();
                self.analyse(limit, here)
            }
        };
        vec![call]
    }

    fn call(&mut self, method: &str, params: Value, expected: Expected) -> Value {
        self.last_id += 1;
        self.unanswered.insert(self.last_id, expected);
        request(self.last_id, method, params)
    }

    fn at_once(&mut self, method: &str, params: Value, expected: Expected) -> Value {
        self.immediate.push(self.last_id + 1);
        self.call(method, params, expected)
    }

    fn queued(&mut self, method: &str, params: Value, expected: Expected) -> Value {
        self.running_infinite = None;
        self.call(method, params, expected)
    }

    fn analyse(&mut self, params: Value, place: Place) -> Value {
        let algorithm = self.rng.pick(&self.games[place.0].algorithms);
        self.queued("analyse", with(&params, json!({"algorithm": algorithm})), Expected::Unstopped(place))
    }

    fn stop(&mut self, target: Option<u64>) -> Value {
        let is_hit = |id: u64| target.is_none_or(|target| target == id);
        self.running_infinite.take_if(|id| is_hit(*id));
        for (_, expected) in self.unanswered.iter_mut().filter(|(id, _)| is_hit(**id)) {
            if let Expected::Unstopped(place) = *expected {
                *expected = Expected::Analysis(place);
            }
        }
        match (target, self.rng.below(3)) {
            (None, 0) => self.at_once("shutdown", json!({}), Expected::Anything),
            (Some(id), 0) => json!({"jsonrpc": "2.0", "method": "$/cancelRequest", "params": {"id": id}}),
            _ => self.at_once("stop", json!({"id": target}), Expected::Anything),
        }
    }

    fn receive(&mut self) {
        match self.client.next().expect("the session ended early") {
            Value::Array(answers) => answers.iter().for_each(|answer| self.check_answer(answer)),
            message if message.get("method").is_none() => self.check_answer(&message),
            message => match self.unanswered.get(&message["params"]["id"].as_u64().unwrap()) {
                None => panic!("this came after its answer: {message}"),
                Some(&(Expected::Analysis(place) | Expected::Unstopped(place))) => {
                    self.check_move(place, &message["params"])
                }
                Some(_) => assert_eq!(message["method"], "reviewed"),
            },
        }
    }

    fn check_answer(&mut self, answer: &Value) {
        let (id, result) = (answer["id"].as_u64().unwrap(), &answer["result"]);
        assert_ne!(Some(id), self.running_infinite, "an infinite search ended by itself: {answer}");
        if self.immediate.contains(&id) {
            assert_eq!(self.immediate.remove(0), id, "answered out of order");
        }
        match self.unanswered.remove(&id).unwrap_or_else(|| panic!("a second answer: {answer}")) {
            Expected::Anything => assert!(answer.get("result").is_some(), "{answer}"),
            Expected::Error(code) => assert_eq!(answer["error"]["code"], code),
            Expected::State((game, ply)) => assert_eq!(result, &self.games[game].states[ply]),
            Expected::Analysis(place) => self.check_move(place, result),
            Expected::Unstopped(place) => {
                assert_ne!(result["reason"], "stopped", "{answer}");
                self.check_move(place, result);
            }
        }
    }

    fn check_move(&mut self, place: Place, analysis: &Value) {
        let state = &self.games[place.0].states[place.1];
        assert_eq!(analysis["player"], state["toMove"].get(0).cloned().unwrap_or(json!(0)), "{analysis}");
        assert_eq!(analysis["bestMove"].is_null(), state["over"] == true, "{analysis}");
        let Some(best) = analysis["bestMove"].as_str() else { return };
        if self.found_legal.insert((place, best.into())) {
            let query = json!({"setup": self.setup(place), "partial": best, "limit": 0});
            assert_eq!(self.referee.call("legalMoves", query)["complete"], true, "{analysis}");
        }
    }
}

/// Half of the interleavings are on stdio, and half on four WebSockets that share a daemon.
fn race(interleavings: usize, seed: u64) {
    let (games, server) = (&games(), Server::start(&[]));
    std::thread::scope(|scope| {
        scope.spawn(move || Race::new(Client::stdio(&[]), games, 5 * seed).run(interleavings / 2));
        for (seed, client) in (1..=4).map(|session| (5 * seed + session, server.connect())) {
            scope.spawn(move || Race::new(client, games, seed).run(interleavings / 8));
        }
    });
}

#[test]
fn a_few_hundred_interleavings() {
    race(400, 0);
}

#[test]
#[ignore = "a long run; RACE_COUNT shortens it, and RACE_SEED varies it"]
fn a_hundred_thousand_interleavings() {
    race(setting("RACE_COUNT", 100_000) as usize, setting("RACE_SEED", 1));
}
