//! Fixed work for every game and algorithm: nodes a second, and a fingerprint of the searches.

use super::run::{BenchResult, Run};
use super::work::{Positions, Timed, with_threads};
use crate::arena::dice::meets_chance;
use crate::cpu::Isa;
use crate::games::Rng;
use crate::games::entry::{Benchmarks, Workload};
use crate::process::{Fault, Peer};
use crate::terminal::{Table, compact, progress_bar};
use serde_json::{Value, json};

/// The time limit of a peer's search, since a peer may ignore the other limits.
const PEER_MS: u32 = 2000;

/// One algorithm's half of a [`Workload`], and one row of the report.
struct Case {
    positions: Positions,
    algorithm: &'static str,
    nodes: u64,
    /// For minimax: the depth of a second search, for the fingerprint and to compare with a peer.
    depth: Option<u32>,
    /// Whether a peer that does not name its algorithm is taken to use this one.
    is_peer_default: bool,
}

fn cases(run: &Run) -> BenchResult<Vec<Case>> {
    let mut all = vec![];
    for game in run.games()? {
        let start = (game.load)(&Value::Null, &Value::Null)
            .map_err(|error| format!("{} has no default start: {error}", game.name))?;
        let Benchmarks { speed, peer_uses_mcts, .. } = game.game_type.benchmarks();
        for Workload { boards, nodes, depth, playouts } in speed {
            let case = |algorithm, nodes, depth, is_peer_default| Case {
                positions: Positions::new(&game.name, boards),
                algorithm,
                nodes,
                depth,
                is_peer_default,
            };
            if game.algorithms.contains(&"minimax") && !meets_chance(&*start) {
                all.push(case("minimax", nodes, Some(depth), !peer_uses_mcts));
            }
            all.push(case("mcts", playouts, None, peer_uses_mcts));
        }
    }
    Ok(all)
}

/// The searches of one case, added up.
#[derive(Default)]
struct Total {
    nodes: u64,
    seconds: f64,
    /// Whether any was ended by its time or its nodes, rather than at its depth.
    cut_short: bool,
}

impl Total {
    fn add(&mut self, search: &Timed) {
        self.nodes += search.nodes();
        self.seconds += search.seconds;
        self.cut_short |= search.answer["reason"] == "nodes" || search.seconds * 1e3 >= f64::from(PEER_MS);
    }

    fn rate(&self) -> f64 {
        self.nodes as f64 / self.seconds
    }
}

pub(crate) fn run(run: &Run) -> BenchResult {
    let threads = run.threads(1);
    let start = |command| with_threads(Peer::start(command, run.registry)?, threads);
    let (mut own, mut peer) =
        (start(None)?, run.settings.peer.as_deref().map(|command| start(Some(command))).transpose()?);
    let (cases, count) = (cases(run)?, run.count(4));
    let bar = progress_bar(cases.len() as u64 * count, "searches");
    let (mut rows, mut all_nodes, mut digest) = (vec![], 0, 0);
    for case in &cases {
        let [mut ours, mut ours_to_depth, mut theirs] = <[Total; 3]>::default();
        for index in 0..count {
            let setup = case.positions.nth(run.seed, index, run.registry)?.setup;
            let Case { algorithm, depth, nodes, .. } = case;
            let search = Timed::search(&mut own, &setup, json!({"algorithm": algorithm, "nodes": nodes, "seed": 1}))?;
            ours.add(&search);
            // A node limit fixes the count, so only a search to a depth shows a change in pruning.
            let to_depth = json!({"algorithm": algorithm, "depth": depth, "nodes": nodes, "seed": 1});
            let to_depth = depth.map(|_| Timed::search(&mut own, &setup, to_depth)).transpose()?;
            for search in to_depth.iter().chain([&search]) {
                all_nodes += search.nodes();
                let lines = search.answer["lines"].to_string();
                digest = lines.bytes().fold(digest, |hash, byte| Rng::new(hash ^ u64::from(byte)).bits());
            }
            let nodes = depth.is_none().then_some(nodes);
            let limits = json!({"algorithm": algorithm, "depth": depth, "nodes": nodes, "timeMs": PEER_MS, "seed": 1});
            if let Some(peer) = &mut peer
                && let Some(search) =
                    peer_search(peer, case, &setup, &limits).map_err(|fault| format!("the peer: {fault}"))?
            {
                theirs.add(&search);
                to_depth.iter().for_each(|search| ours_to_depth.add(search));
            }
            bar.inc(1);
        }
        rows.push(row(case, &ours, &ours_to_depth, &theirs));
    }
    drop(bar);
    // Threads race each other, so only one thread gives the same search every time.
    let fingerprint = (threads == 1).then(|| json!({"nodes": all_nodes, "lines": format!("{:08x}", digest >> 32)}));
    let report = json!({"instructionSet": Isa::chosen().name(), "threads": threads, "results": rows, "fingerprint": fingerprint});
    let text = if run.settings.json { format!("{report}\n") } else { text(&report, peer.is_some()) };
    Ok((run.write)(&text)?)
}

/// None if the peer does not have the game or the algorithm.
fn peer_search(peer: &mut Peer, case: &Case, setup: &Value, params: &Value) -> Result<Option<Timed>, Fault> {
    let probe = match Timed::search(peer, setup, json!({"algorithm": case.algorithm, "depth": 1, "timeMs": 1})) {
        Err(Fault::Refused(_)) => return Ok(None),
        probe => probe?,
    };
    let same_algorithm = probe.answer["algorithm"].as_str().map_or(case.is_peer_default, |name| name == case.algorithm);
    same_algorithm.then(|| Timed::search(peer, setup, params.clone())).transpose()
}

fn row(case: &Case, ours: &Total, ours_to_depth: &Total, theirs: &Total) -> Value {
    let same_depth = ours_to_depth.seconds > 0.0 && !ours_to_depth.cut_short && !theirs.cut_short;
    json!({
        "boards": case.positions.name,
        "algorithm": case.algorithm,
        "nodes": ours.nodes,
        "timeMs": ours.seconds * 1e3,
        "nodesPerSecond": ours.rate().round(),
        "rateOverPeer": (theirs.nodes > 0).then(|| ours.rate() / theirs.rate()),
        "soonerThanPeer": same_depth.then(|| theirs.seconds / ours_to_depth.seconds),
    })
}

fn text(report: &Value, with_peer: bool) -> String {
    let headings = ["boards", "algorithm", "nodes", "ms", "nodes/s", "nodes/s over peer's", "sooner to depth"];
    let fields = ["boards", "algorithm", "nodes", "timeMs", "nodesPerSecond", "rateOverPeer", "soonerThanPeer"];
    let shown = if with_peer { 7 } else { 5 };
    let mut table = Table::new(&headings[..shown]);
    for row in report["results"].as_array().into_iter().flatten() {
        table.row(fields[..shown].iter().map(|&field| match (row[field].as_f64(), field.ends_with("Peer")) {
            (Some(number), is_ratio) => compact(number) + if is_ratio { "x" } else { "" },
            (None, _) => row[field].as_str().unwrap_or("-").into(),
        }));
    }
    let mut text = format!("{table}\nInstruction set: {}\nThreads: {}\n", Isa::chosen().name(), report["threads"]);
    if let (Some(lines), nodes) = (report["fingerprint"]["lines"].as_str(), &report["fingerprint"]["nodes"]) {
        text += &format!("Fingerprint: {nodes} nodes, lines {lines}\n");
    }
    text
}
