//! Many sessions at once, and large work. The tests check answers and memory. Times depend on the
//! machine, so they are only printed, for `docs/limits.md`.

use crate::support::*;
use serde_json::{Value, json};
use std::time::{Duration, Instant};

const DEADLINE_MS: u64 = 100;

/// In milliseconds.
fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let started = Instant::now();
    (work(), started.elapsed().as_secs_f64() * 1e3)
}

fn quantile(values: &mut [f64], share: f64) -> f64 {
    values.sort_by(f64::total_cmp);
    values[((values.len() - 1) as f64 * share).round() as usize]
}

fn report(name: &str, values: &mut [f64]) {
    let [median, high, most] = [0.5, 0.99, 1.0].map(|share| quantile(values, share));
    println!("{name}: median {median:.2}, 99th percentile {high:.2}, most {most:.2}, of {}", values.len());
}

/// Checks the peak against the table, the search trees, the sessions and a fixed allowance, and returns it.
fn checked_peak_mb(server: &Server, hash_mb: usize, sessions: usize) -> f64 {
    let (peak, most) = (server.process.peak_memory_mb(), (2 * hash_mb + sessions / 4 + 64) as f64);
    assert!(peak < most, "{peak:.0} MiB with hashMb {hash_mb} and {sessions} sessions");
    peak
}

fn random_setup(rng: &mut Rng) -> Value {
    match rng.below(3) {
        0 => json!({"game": "fill", "position": {"width": 30, "height": 30, "seed": rng.below(1 << 30)}}),
        1 => json!({"game": "strands", "moves": [format!("e{}", 3 + rng.below(6))]}),
        _ => json!({"game": "rectangle", "moves": [format!("{},5 5,9 9,5 9,9/20,20 20,24 24,20 24,24", rng.below(9))]}),
    }
}

#[derive(Default)]
struct Times {
    ready: Vec<f64>,
    overshoot: Vec<f64>,
    stop: Vec<f64>,
}

/// One round of a busy GUI's work. Every call waits for its answer, so a lost one fails the test.
fn mixed_round(client: &mut Client, rng: &mut Rng, times: &mut Times) {
    let pause = |rng: &mut Rng| std::thread::sleep(Duration::from_millis(rng.below(200) as u64));
    let state = client.call("setPosition", random_setup(rng));
    let (analysis, time) = timed(|| client.call("analyse", json!({"timeMs": DEADLINE_MS})));
    assert_eq!(analysis["reason"], "time");
    times.overshoot.push(time - DEADLINE_MS as f64);
    assert_eq!(client.call("legalMoves", json!({"partial": analysis["bestMove"], "limit": 5}))["complete"], true);
    pause(rng);
    if state["game"] != "rectangle" {
        client.call("play", json!({"move": analysis["bestMove"]}));
        let others = [("review", json!({"timeMs": 20})), ("perft", json!({"depth": 1})), ("undo", json!({}))];
        let (method, params) = rng.pick(&others);
        client.call(method, params.clone());
    }
    let search = client.send("analyse", json!({"infinite": true}));
    pause(rng);
    let (is_answered, time) = timed(|| client.is_answered(search));
    assert!(!is_answered, "an infinite search ended by itself");
    times.ready.push(time);
    pause(rng);
    let ([stop, analysis], time) = timed(|| [client.send("stop", json!({})), search].map(|id| client.result(id)));
    assert_eq!((&stop["stopped"], &analysis["reason"]), (&json!(1), &json!("stopped")));
    times.stop.push(time);
    client.forget_passed_over();
}

fn mixed_work(sessions: u64, duration: Duration) {
    let (server, started) = (&Server::start(&[]), Instant::now());
    let session = |seed| {
        let (mut client, mut rng, mut times) = (server.connect(), Rng::new(seed), Times::default());
        while times.ready.is_empty() || started.elapsed() < duration {
            mixed_round(&mut client, &mut rng, &mut times);
        }
        times
    };
    let all: Vec<_> = std::thread::scope(|scope| {
        let running: Vec<_> = (0..sessions).map(|seed| scope.spawn(move || session(seed))).collect();
        running.into_iter().map(|session| session.join().unwrap()).collect()
    });
    let gathered = |field: fn(&Times) -> &[f64]| all.iter().flat_map(field).copied().collect::<Vec<_>>();
    report("isReady, ms", &mut gathered(|times| &times.ready));
    report("deadline overshoot, ms", &mut gathered(|times| &times.overshoot));
    report("stop, ms", &mut gathered(|times| &times.stop));
    println!("peak memory: {:.0} MiB", checked_peak_mb(server, 128, sessions as usize));
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "reads /proc")]
fn mixed_work_loses_no_answer() {
    mixed_work(30, Duration::from_secs(1));
}

#[test]
#[ignore = "a long run; LOAD_SECONDS shortens it"]
fn two_hundred_sessions_for_ten_minutes() {
    mixed_work(200, Duration::from_secs(setting("LOAD_SECONDS", 600)));
}

#[test]
fn no_search_starves_beside_infinite_ones() {
    let server = Server::start(&[]);
    let mut others = [(); 8].map(|()| server.connect());
    let searches = others.each_mut().map(|other| other.start(with(&infinite(), json!({"algorithm": "mcts"}))));
    let analysis = server.connect().call("analyse", json!({"setup": {"game": "strands"}, "nodes": 2000}));
    assert_eq!(analysis["reason"], "nodes");
    for (other, search) in others.iter_mut().zip(searches) {
        assert!(!other.is_answered(search));
        other.forget_passed_over();
        let before = other.info(search)["nodes"].as_u64().unwrap();
        wait_until("the search advances", || other.info(search)["nodes"].as_u64().unwrap() > before);
    }
}

#[test]
#[ignore = "a measurement"]
fn work_done_beside_infinite_searches() {
    let server = Server::start(&[]);
    let (mut client, mut others) = (server.connect(), vec![]);
    for count in [0, 1, 8] {
        while others.len() < count {
            others.push(server.connect());
            others.last_mut().unwrap().start(infinite());
        }
        let params = json!({"setup": {"game": "strands", "moves": ["e6"]}, "timeMs": DEADLINE_MS});
        let search = |_| {
            client.call("clearTable", json!({}));
            let (analysis, time) = timed(|| client.call("analyse", params.clone()));
            assert_eq!(analysis["reason"], "time");
            (analysis["nodes"].as_f64().unwrap(), time - DEADLINE_MS as f64)
        };
        let (mut nodes, mut overshoot): (Vec<_>, Vec<_>) = (0..20).map(search).unzip();
        println!("beside {count}: median {} nodes", quantile(&mut nodes, 0.5));
        report("  overshoot, ms", &mut overshoot);
    }
    for mut other in others {
        assert_eq!(other.call("stop", json!({})), json!({"stopped": 1}));
    }
}

/// Does work in proportion to a size, and returns the sessions that it opened.
type Workload = fn(&Server, usize) -> Vec<Client>;

const WORKLOADS: [(&str, usize, Workload); 3] =
    [("cells of a board", 225, board_area), ("moves of a game", 1000, game_length), ("sessions", 200, session_count)];

fn board_area(server: &Server, cells: usize) -> Vec<Client> {
    let (mut client, side) = (server.connect(), cells.isqrt());
    for seed in 0..20 {
        let position = json!({"width": side, "height": side, "seed": seed});
        let state = client.call("setPosition", json!({"game": "fill", "position": position}));
        assert_eq!(items(&state["position"]["colors"]).len(), side);
        assert_eq!(client.call("analyse", json!({"nodes": 2000}))["reason"], "nodes");
    }
    vec![client]
}

fn game_length(server: &Server, moves: usize) -> Vec<Client> {
    let mut client = server.connect();
    let rounds = ["E/W", "S/N", "W/E", "N/S"].into_iter().cycle();
    let played: Vec<_> = ["3,3/20,20"].into_iter().chain(rounds).take(moves).collect();
    for _ in 0..20 {
        client.call(
            "setPosition",
            json!({"game": "rectangle", "rules": {"robots": 1, "rounds": 10_000}, "moves": played}),
        );
        assert_eq!(items(&client.call("undo", json!({}))["moves"]).len(), moves - 1);
        assert_eq!(client.call("analyse", json!({"nodes": 20}))["reason"], "nodes");
    }
    vec![client]
}

fn session_count(server: &Server, sessions: usize) -> Vec<Client> {
    let open = |seed| {
        let mut client = server.connect();
        let params = json!({"setup": {"game": "fill", "position": {"seed": seed}}, "depth": 2});
        assert_eq!(client.call("analyse", params)["reason"], "depth");
        client
    };
    (0..sessions).map(open).collect()
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "reads /proc")]
fn large_boards_and_long_games_are_served() {
    let server = Server::start(&["--hash-mb", "4"]);
    board_area(&server, 64 * 64);
    game_length(&server, 10_000);
    let open = session_count(&server, 50);
    checked_peak_mb(&server, 4, open.len());
}

#[test]
#[ignore = "a measurement; it needs 8,192 open files"]
fn ten_times_the_work() {
    for (name, usual, work) in WORKLOADS {
        for size in [usual, 10 * usual] {
            let trial = |_| {
                let server = Server::start(&["--hash-mb", "4"]);
                let (open, time) = timed(|| work(&server, size));
                (time, checked_peak_mb(&server, 4, open.len()))
            };
            let (mut times, mut memory): (Vec<_>, Vec<_>) = (0..3).map(trial).unzip();
            println!("{size} {name}: {:.0} ms, {:.0} MiB", quantile(&mut times, 0.5), quantile(&mut memory, 0.5));
        }
    }
}
