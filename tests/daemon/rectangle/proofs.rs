//! Proofs against brute force, in the last rounds on tiny grids.

use kibitzer::{Config, Engine, Outcome, Player, Position, Reason, Registry, Request, Rng, Score};
use serde_json::json;

/// The players, the robots of each, and the rounds left: as many as give at most 625 ways to end.
const SHAPES: [(usize, usize, u32); 5] = [(2, 1, 1), (2, 1, 2), (2, 2, 1), (3, 1, 1), (4, 1, 1)];

/// A grid with nearly complete outlines, robots beside their gaps, and perhaps a claimed cell. None if it is invalid.
fn ending(engine: &Engine, (players, robots, rounds): (usize, usize, u32), rng: &mut Rng) -> Option<Position> {
    let size = 5 + rng.below(3);
    let (mut paint, mut claimed) = (vec![vec!['.'; size]; size], vec![vec!['.'; size]; size]);
    let mut teams = vec![];
    for digit in ('0'..).take(players) {
        let (x0, y0) = (rng.below(size - 2), rng.below(size - 2));
        let (x1, y1) = (x0 + 2 + rng.below(size - 2 - x0), y0 + 2 + rng.below(size - 2 - y0));
        let cells = (y0..=y1).flat_map(|y| (x0..=x1).map(move |x| [x, y]));
        let outline: Vec<_> = cells.filter(|&[x, y]| x == x0 || x == x1 || y == y0 || y == y1).collect();
        outline.iter().for_each(|&[x, y]| paint[y][x] = digit);
        let mut robot = |_| {
            let [x, y] = outline[rng.below(outline.len())];
            paint[y][x] = '.';
            [(x + rng.below(3)).saturating_sub(1).min(size - 1), y]
        };
        teams.push((0..robots).map(&mut robot).collect::<Vec<_>>());
        let [x, y] = [(); 2].map(|()| 1 + rng.below(size - 2));
        if rng.below(3) == 0 {
            claimed[y][x] = digit;
        }
    }
    paint.iter_mut().flatten().zip(claimed.concat()).filter(|cell| cell.1 != '.').for_each(|cell| *cell.0 = '.');
    let [paint, claimed] = [paint, claimed].map(|rows| rows.iter().map(String::from_iter).collect::<Vec<_>>());
    let collision = ["rivals", "any"][rng.below(2)];
    let rules = json!({"size": size, "players": players, "robots": robots, "rounds": rounds, "collision": collision});
    engine.position("rectangle", rules, json!({"paint": paint, "claimed": claimed, "robots": teams})).ok()
}

/// Every way to choose `count` of the items, in order.
fn sequences(items: &[String], count: usize) -> Vec<Vec<String>> {
    let extend = |start: &Vec<String>| {
        items.iter().map(|item| [&start[..], std::slice::from_ref(item)].concat()).collect::<Vec<_>>()
    };
    (0..count).fold(vec![vec![]], |starts, _| starts.iter().flat_map(extend).collect())
}

struct BruteForce {
    player: usize,
    /// One player's moves.
    moves: Vec<String>,
    /// The moves of all its rivals together.
    replies: Vec<Vec<String>>,
}

impl BruteForce {
    /// For each move and each reply, the bounds of the position that follows.
    fn table(&self, position: &Position) -> Vec<Vec<[i32; 2]>> {
        let after = |own: &String, reply: &Vec<String>| {
            let (mut next, mut round) = (position.clone(), reply.clone());
            round.insert(self.player, own.clone());
            next.play(&round.join("/")).unwrap();
            if !next.to_move().is_empty() {
                return bounds(&self.table(&next));
            }
            let mut scores = next.scores();
            [scores.remove(self.player) as i32 - *scores.iter().max().unwrap() as i32; 2]
        };
        self.moves.iter().map(|own| self.replies.iter().map(|reply| after(own, reply)).collect()).collect()
    }
}

/// The lead that the player can force if the rivals always see its move first, and if it always sees theirs.
fn bounds(table: &[Vec<[i32; 2]>]) -> [i32; 2] {
    let lower = table.iter().filter_map(|row| row.iter().map(|bounds| bounds[0]).min()).max();
    let upper = (0..table[0].len()).filter_map(|reply| table.iter().map(|row| row[reply][1]).max()).min();
    [lower.unwrap(), upper.unwrap()]
}

fn holds(score: Score, [lower, upper]: [i32; 2]) -> bool {
    let outcome_holds = match score.outcome {
        None => !score.exact,
        Some(Outcome::Win) => lower > 0,
        Some(Outcome::Draw) => [lower, upper] == [0, 0],
        Some(Outcome::Loss) => upper < 0,
    };
    outcome_holds && (!score.exact || [lower, upper].map(f64::from) == [score.margin; 2])
}

#[test]
fn every_proof_of_every_line_agrees_with_brute_force() {
    let (engine, mut rng) = (Engine::new(Registry::default(), Config::default().hash_mb(1)).unwrap(), Rng::new(1));
    let (mut kinds, mut solved) = (std::collections::HashSet::new(), 0);
    for shape @ (players, robots, _) in SHAPES.into_iter().cycle().take(300) {
        let Some(position) = ending(&engine, shape, &mut rng).filter(|it| !it.to_move().is_empty()) else { continue };
        let steps = ["N", "E", "S", "W", "."].map(String::from);
        let moves: Vec<String> = sequences(&steps, robots).iter().map(|steps| steps.concat()).collect();
        let brute_force = BruteForce { player: rng.below(players), replies: sequences(&moves, players - 1), moves };
        let table = brute_force.table(&position);
        for (algorithm, lines) in [("mcts", 1), ("minimax", 1), ("mcts", 25), ("minimax", 3)] {
            let request = Request::default().algorithm(algorithm).multi_pv(lines).nodes(400).threads(1);
            let analysis = engine.analyse(&position, request.player(Player(brute_force.player as u8)), |_| ()).unwrap();
            assert!(holds(analysis.score, bounds(&table)), "{position:?} {analysis:?}");
            assert_eq!(analysis.lines.len(), lines.min(table.len()), "{position:?} {analysis:?}");
            for line in &analysis.lines {
                let row = brute_force.moves.iter().position(|own| own == line.first_move()).unwrap();
                assert!(holds(line.score, bounds(&table[row..=row])), "{position:?} {analysis:?}");
                assert!(line.score.exact || analysis.reason != Some(Reason::Solved), "{position:?} {analysis:?}");
                kinds.insert((line.score.outcome, line.score.exact));
            }
            solved += u32::from(analysis.reason == Some(Reason::Solved));
        }
    }
    // No proof, an exact draw, and a win and a loss both with and without the margin.
    assert!(kinds.len() == 6 && solved > 20, "{kinds:?}, {solved} solved");
}

#[test]
fn a_proof_by_one_player_leaves_the_chances_summing_to_1() {
    let (engine, mut rng) = (Engine::new(Registry::default(), Config::default().hash_mb(1)).unwrap(), Rng::new(2));
    let mut mixed = 0;
    for shape in [(2, 2, 1), (2, 3, 1), (2, 3, 3), (3, 2, 1), (4, 2, 1)].into_iter().cycle().take(500) {
        let Some(position) = ending(&engine, shape, &mut rng).filter(|it| !it.to_move().is_empty()) else { continue };
        let score = |player| engine.analyse(&position, Request::default().nodes(400).threads(1).player(player), |_| ());
        let scores: Vec<Score> = position.to_move().into_iter().map(|player| score(player).unwrap().score).collect();
        let sum: f64 = scores.iter().map(|score| score.win_probability).sum();
        assert!((sum - 1.0).abs() < 0.01, "{position:?} {scores:?}");
        let proofs = scores.iter().filter(|score| score.outcome.is_some()).count();
        mixed += u32::from((1..scores.len()).contains(&proofs));
    }
    assert!(mixed > 20, "{mixed}");
}
