//! Seeded properties of the searches over small random hosted games, against brute force.

use crate::support::*;
use serde_json::{Value, json};
use std::sync::Arc;

const ENOUGH: u64 = 1_000_000;
/// For a game that can repeat, whose search need not end by itself.
const PLENTY: u64 = 3000;

enum Place {
    End(Vec<f64>),
    Turn(usize, Vec<usize>),
    Throw(Vec<(usize, f64)>),
}

/// A state is an index into `places`, and a move is an index into its place's list.
struct Game {
    players: usize,
    places: Vec<Place>,
    has_cycles: bool,
    has_dice: bool,
    adds_up: bool,
    says_so: bool,
    /// For each place, or empty.
    scores: Vec<Vec<f64>>,
    estimates: Vec<f64>,
}

impl Game {
    /// Whose turn it is, is drawn anew for each place, so there are extra turns. Most places have several parents.
    fn random(rng: &mut Rng) -> Self {
        let players = [1, 2, 2, 2, 3, 4][rng.below(6)];
        let (has_cycles, has_dice, style) = (rng.below(3) == 0, rng.below(3) == 0, rng.below(4));
        let (turns, ends) = (3 + rng.below(14), 2 + rng.below(6));
        let mut places = vec![];
        for place in 0..turns {
            let mut next = vec![place + 1 + rng.below((turns + ends - place - 1).min(4))];
            for _ in 0..rng.below(4) {
                let first = if has_cycles && rng.below(3) == 0 { 0 } else { place + 1 };
                next.push(first + rng.below(turns + ends - first));
            }
            places.push(match has_dice && place > 0 && rng.below(3) == 0 {
                true => Place::Throw(next.into_iter().map(|next| (next, 1.0 + rng.below(4) as f64)).collect()),
                false => Place::Turn(rng.below(players), next),
            });
        }
        for _ in 0..ends {
            let (winner, other) = (rng.below(players.max(2)), rng.below(players.max(2)));
            let share = [1.0, 0.5, 0.75, 0.500_02][if style < 2 { rng.below(1 + style) } else { rng.below(4) }];
            let divided = |player| f64::from(player == winner) * share + f64::from(player == other) * (1.0 - share);
            let result = |player| if style == 3 { rng.below(5) as f64 / 4.0 } else { divided(player) };
            places.push(Place::End((0..players).map(result).collect()));
        }
        let adds_up = style < 3 && players > 1;
        let says_so = adds_up && rng.below(2) == 0;
        // They have nothing to do with the results, and no proof may assume that they do.
        let (has_scores, has_estimates, unit) =
            (rng.below(2) == 0, rng.below(2) == 0, [1.0, 1.0, 0.5, 70.0][rng.below(4)]);
        let mut draw = |count: usize, below: usize| Vec::from_iter((0..count).map(|_| rng.below(below) as f64));
        let mut scores = |_| draw(players, 8).iter().map(|score| score * unit).collect();
        let scores = (0..places.len() * usize::from(has_scores)).map(&mut scores).collect();
        let estimates = draw(places.len() * usize::from(has_estimates), 9).iter().map(|each| each / 8.0).collect();
        Self { players, places, has_cycles, has_dice, adds_up, says_so, scores, estimates }
    }

    fn next(&self, place: usize) -> Vec<usize> {
        match &self.places[place] {
            Place::End(_) => vec![],
            Place::Turn(_, next) => next.clone(),
            Place::Throw(next) => next.iter().map(|&(next, _)| next).collect(),
        }
    }

    fn after(&self, place: usize, name: &Value) -> usize {
        self.next(place)[name.as_str().unwrap().parse::<usize>().unwrap()]
    }

    fn node(&self, place: usize) -> Value {
        let moves = Vec::from_iter((0..self.next(place).len()).map(|index| index.to_string()));
        let estimate = self.estimates.get(place).map(|&own| [own, 1.0 - own, 0.0, 0.0][..self.players].to_vec());
        let node = match &self.places[place] {
            Place::End(result) => json!({"state": place, "result": result}),
            Place::Turn(player, _) => json!({"state": place, "player": player, "moves": moves}),
            Place::Throw(next) => {
                let odds = Vec::from_iter(next.iter().map(|&(_, odds)| odds));
                json!({"state": place, "player": "chance", "moves": moves, "odds": odds})
            }
        };
        with(&node, json!({"scores": self.scores.get(place), "estimate": estimate}))
    }

    /// Its playouts are random results, which no proof may depend on.
    fn register(self: &Arc<Self>, client: &mut Client) {
        let (game, place) = (self.clone(), |state: &Value| state.as_u64().unwrap() as usize);
        client.host = Some(Box::new(move |method, params| {
            let mut rng = Rng::new(params["seed"].as_u64().unwrap_or(0));
            let mut playout = |_| json!({"result": Vec::from_iter((0..game.players).map(|_| rng.below(2)))});
            let apply = |job: &Value| game.node(game.after(place(&job["state"]), &job["move"]));
            let playouts = |_| Value::from_iter((0..params["count"].as_u64().unwrap()).map(&mut playout));
            Some(match method {
                "rules/start" => game.node(place(&params["position"])),
                "rules/apply" => items(&params["jobs"]).iter().map(apply).collect(),
                _ => items(&params["states"]).iter().map(playouts).collect(),
            })
        }));
        client.call(
            "registerGame",
            json!({"name": "g", "players": self.players, "playOut": true, "zeroSum": self.says_so}),
        );
    }

    fn algorithms(&self) -> &'static [&'static str] {
        if self.players == 2 && self.adds_up && !self.has_dice {
            &["auto", "mcts", "minimax"]
        } else {
            &["auto", "mcts"]
        }
    }

    fn turns(&self) -> Vec<(usize, usize)> {
        let turn = |(place, each): (usize, &Place)| {
            if let Place::Turn(player, _) = each { Some((place, *player)) } else { None }
        };
        self.places.iter().enumerate().filter_map(turn).collect()
    }

    fn outcome(&self, result: &[f64], player: usize) -> &'static str {
        let best = result.iter().copied().fold(0.0, f64::max);
        match result[player] == best && best > if self.players == 1 { 0.5 } else { 0.0 } {
            false => "loss",
            true if best == 1.0 || result.iter().filter(|&&each| each == best).count() == 1 => "win",
            true => "draw",
        }
    }

    /// For each place: in how few moves the `side` can force an ending that `is_goal`, whatever others and dice do.
    fn distances(&self, side: impl Fn(usize) -> bool, is_goal: impl Fn(&[f64]) -> bool) -> Vec<Option<usize>> {
        let mut found = vec![None::<usize>; self.places.len()];
        for moves in 0..self.places.len() {
            let is_reached = |place: usize| match &self.places[place] {
                Place::End(result) => is_goal(result),
                Place::Turn(player, next) if side(*player) => next.iter().any(|&next| found[next].is_some()),
                _ => self.next(place).iter().all(|&next| found[next].is_some()),
            };
            found = (0..found.len()).map(|place| found[place].or(is_reached(place).then_some(moves))).collect();
        }
        found
    }

    /// For each place and player, the least and the most that they expect when everyone makes the most of their own
    /// result, over all ways to choose among equals. One who can take all does. What can repeat is only bounded.
    fn expectations(&self) -> Vec<Vec<(f64, f64)>> {
        let mut all = vec![vec![(0.0, 1.0); self.players]; self.places.len()];
        let sweeps = if self.has_cycles { self.places.len() } else { 1 };
        for place in (0..sweeps * self.places.len()).rev().map(|turn| turn % self.places.len()) {
            let range = |player: usize| match &self.places[place] {
                Place::End(result) => (result[player], result[player]),
                Place::Throw(next) => {
                    let total: f64 = next.iter().map(|(_, odds)| odds).sum();
                    let parts = next.iter().map(|&(next, odds)| (all[next][player], odds / total));
                    parts.fold((0.0, 0.0), |sum, (range, odds)| (sum.0 + odds * range.0, sum.1 + odds * range.1))
                }
                Place::Turn(mover, next) => {
                    let sure = next.iter().map(|&next| all[next][*mover].0).fold(0.0, f64::max);
                    let takes_all = |next: usize| {
                        (0..self.players).all(|each| all[next][each] == [f64::from(each == *mover); 2].into())
                    };
                    let is_possible = |&&each: &&usize| match next.iter().any(|&next| takes_all(next)) {
                        true => takes_all(each),
                        false => all[each][*mover].1 >= sure - 1e-9,
                    };
                    let ranges = next.iter().filter(is_possible).map(|&next| all[next][player]);
                    let (least, most) =
                        ranges.fold((1.0f64, 0.0f64), |hull, range| (hull.0.min(range.0), hull.1.max(range.1)));
                    (if player == *mover { sure } else { least }, most)
                }
            };
            all[place] = (0..self.players).map(range).collect();
            if let ([one, other], true) = (&mut all[place][..], self.says_so) {
                (one.1, other.1) = (one.1.min(1.0 - other.0), other.1.min(1.0 - one.0));
            }
        }
        all
    }

    /// Whether the place can lead to another outcome than this when everyone makes the most of their own result.
    fn may_end_otherwise(&self, place: usize, player: usize, outcome: &str) -> bool {
        let (all, mut reached, mut open) = (self.expectations(), vec![place], vec![place]);
        while let Some(place) = open.pop() {
            let is_best = |&next: &usize| match &self.places[place] {
                Place::Turn(mover, _) => {
                    let may_be = |each: usize| {
                        all[next][each].1 >= all[place][each].0 - 1e-9 && all[next][each].0 <= all[place][each].1 + 1e-9
                    };
                    may_be(*mover) && (0..self.players).all(may_be)
                }
                _ => true,
            };
            for next in self.next(place).into_iter().filter(is_best) {
                if !reached.contains(&next) {
                    reached.push(next);
                    open.push(next);
                }
            }
        }
        reached
            .iter()
            .any(|&end| matches!(&self.places[end], Place::End(result) if self.outcome(result, player) != outcome))
    }

    /// A player's lead over the best rival.
    fn lead(&self, place: usize, player: usize) -> f64 {
        let rivals = (0..self.players).filter(|&each| each != player).map(|each| self.scores[place][each]);
        self.scores[place][player] - rivals.reduce(f64::max).unwrap_or(0.0)
    }

    fn is_clear(&self) -> bool {
        !self.has_cycles && self.expectations().iter().flatten().all(|(least, most)| most - least < 1e-9)
    }

    /// In a clear game, the least and the most lead that a player expects in each place. Among equal results they take
    /// the larger lead, and so does an only rival.
    fn leads(&self, player: usize) -> Vec<(f64, f64)> {
        let (results, mut all) = (self.expectations(), vec![(0.0, 0.0); self.places.len()]);
        for place in (0..all.len()).rev() {
            all[place] = match &self.places[place] {
                Place::End(_) => [self.lead(place, player); 2].into(),
                Place::Throw(next) => {
                    let total: f64 = next.iter().map(|(_, odds)| odds).sum();
                    let parts = next.iter().map(|&(next, odds)| (all[next], odds / total));
                    parts.fold((0.0, 0.0), |sum, (range, odds)| (sum.0 + odds * range.0, sum.1 + odds * range.1))
                }
                Place::Turn(mover, next) => {
                    let is_best = |next: usize| {
                        (0..self.players).all(|each| (results[next][each].0 - results[place][each].0).abs() < 1e-9)
                    };
                    let [lower, upper]: [fn(f64, f64) -> f64; 2] = match (*mover == player, self.players) {
                        (true, _) => [f64::max, f64::max],
                        (false, 2) => [f64::min, f64::min],
                        _ => [f64::min, f64::max],
                    };
                    let ranges = next.iter().filter(|&&next| is_best(next)).map(|&next| all[next]);
                    ranges.reduce(|one, other| (lower(one.0, other.0), upper(one.1, other.1))).unwrap()
                }
            };
        }
        all
    }

    fn check_margin(&self, score: &Value, place: usize, player: usize, context: &str) {
        let margin = score["margin"].as_f64().unwrap();
        if self.is_clear() {
            let (least, most) = self.leads(player)[place];
            assert!(
                (margin - least).abs() < 0.011 && (margin - most).abs() < 0.011,
                "{least} to {most}: {score} {context}"
            );
        }
    }

    /// Checks what a score claims of a place for a player.
    fn check(&self, score: &Value, place: usize, player: usize, context: &str) {
        let (chance, (least, most)) = (score["winProbability"].as_f64().unwrap(), self.expectations()[place][player]);
        if score["exact"] == true {
            // Among equals, the mean lies within the range. An exact figure must be the whole of it.
            assert!(
                (chance - least).abs() < 1e-4 && (chance - most).abs() < 1e-4,
                "{least} to {most}: {score} {context}"
            );
        }
        if score["exact"] == true && !self.scores.is_empty() {
            self.check_margin(score, place, player, context);
        }
        let Some(outcome) = score["outcome"].as_str() else { return };
        let is = |wanted: &'static str| move |result: &[f64]| self.outcome(result, player) == wanted;
        let (is_own, is_rival) = (|each| each == player, |each| each != player && self.players == 2);
        let is_forced = match outcome {
            "win" => self.distances(is_own, is("win"))[place].is_some(),
            "loss" => self.distances(is_rival, is("loss"))[place].is_some(),
            _ => {
                self.distances(is_own, |result| !is("loss")(result))[place].is_some()
                    && self.distances(|each| is_rival(each) && self.adds_up, |result| !is("win")(result))[place]
                        .is_some()
            }
        };
        assert!(
            is_forced || (self.players == 2 && !self.may_end_otherwise(place, player, outcome)),
            "{score} {context}"
        );
    }
}

fn for_games(seed: u64, count: u64, mut test: impl FnMut(&mut Client, &Game, &mut Rng, &str)) {
    let mut client = Client::stdio(&["--hash-mb", "1"]);
    for number in 0..count * setting("RANDOM_GAMES_SCALE", 1) {
        let mut rng = Rng::new(seed << 32 | number);
        let game = Arc::new(Game::random(&mut rng));
        game.register(&mut client);
        let nodes = Value::from_iter((0..game.places.len()).map(|place| game.node(place)));
        test(&mut client, &game, &mut rng, &format!("game {number}, zeroSum {}: {nodes}", game.says_so));
        client.forget_passed_over();
    }
}

/// Analyses with random threads and lines, and checks every claim. The table and the graph stay from earlier calls.
fn analyse(client: &mut Client, game: &Game, place: usize, params: Value, rng: &mut Rng, context: &str) -> Value {
    client.call("setOptions", json!({"threads": 1 + rng.below(4), "info": false}));
    let choices = json!({"setup": {"game": "g", "position": place}, "multiPv": ([1, 1, 2, 9][rng.below(4)]), "seed": rng.below(99)});
    let params = with(&choices, params);
    let analysis = client.call("analyse", params.clone());
    let (player, context) = (analysis["player"].as_u64().unwrap() as usize, format!("{params} {analysis} {context}"));
    for line in items(&analysis["lines"]) {
        game.check(&line["score"], game.after(place, &line["move"]), player, &context);
        items(&line["pv"]).iter().fold(place, |place, name| game.after(place, name));
    }
    if params["searchMoves"].is_null() {
        game.check(&analysis["score"], place, player, &context);
    }
    if analysis["reason"] == "solved" && params["searchMoves"].is_null() {
        let (all, mut others) = (game.expectations(), game.next(place));
        assert_eq!(
            items(&analysis["lines"]).len() as u64,
            params["multiPv"].as_u64().unwrap().min(others.len() as u64),
            "{context}"
        );
        for line in items(&analysis["lines"]) {
            let (next, chance) = (game.after(place, &line["move"]), line["score"]["winProbability"].as_f64().unwrap());
            assert!((all[next][player].0 - 2e-4..all[next][player].1 + 2e-4).contains(&chance), "{context}");
            assert!(others.iter().all(|&other| all[other][player].0 <= all[next][player].1 + 1e-6), "{context}");
            others.remove(others.iter().position(|&other| other == next).unwrap());
        }
    }
    analysis
}

#[test]
fn no_proof_is_false_and_a_game_that_cannot_repeat_is_solved() {
    let mut counts = [0; 3];
    for_games(1, 150, |client, game, rng, context| {
        for _ in 0..6 {
            let (turns, algorithm) = (game.turns(), game.algorithms()[rng.below(game.algorithms().len())]);
            let (place, player) = turns[rng.below(turns.len())];
            let given = (rng.below(5) == 0).then(|| [rng.below(game.next(place).len()).to_string()]);
            analyse(
                client,
                game,
                place,
                json!({"algorithm": algorithm, "nodes": 1 << rng.below(6), "searchMoves": given}),
                rng,
                context,
            );
            analyse(client, game, place, json!({"depth": 1 + rng.below(3)}), rng, context);
            let nodes = if game.has_cycles { PLENTY / 10 } else { ENOUGH };
            let analysis = analyse(client, game, place, json!({"algorithm": algorithm, "nodes": nodes}), rng, context);
            assert!(game.has_cycles || analysis["reason"] == "solved", "{place} {analysis} {context}");
            let (least, most) = game.expectations()[place][player];
            assert!(
                !game.is_clear() || !game.scores.is_empty() || analysis["score"]["exact"] == true,
                "{least} {most} {analysis} {context}"
            );
            counts[0] += usize::from(analysis["score"]["exact"] == true);
            counts[1] += usize::from(analysis["score"]["outcome"] == "loss");
            counts[2] += usize::from(analysis["score"]["outcome"] == "draw");
        }
    });
    assert!(counts[0] > 400 && counts[1] > 50 && counts[2] > 10, "{counts:?}");
}

#[test]
fn an_outcome_is_the_same_before_and_after_the_last_move() {
    for_games(2, 150, |client, game, rng, context| {
        for (place, _) in game.turns().into_iter().filter(|&(_, player)| player == 0) {
            let ends = |&index: &usize| matches!(game.places[game.next(place)[index]], Place::End(_));
            for name in (0..game.next(place).len()).filter(ends).map(|index| index.to_string()) {
                let algorithm = game.algorithms()[rng.below(game.algorithms().len())];
                let params = json!({"algorithm": algorithm, "nodes": ENOUGH, "searchMoves": [name]});
                let before = analyse(client, game, place, params, rng, context);
                let after = client.call("analyse", json!({"setup": {"game": "g", "position": place, "moves": [name]}}));
                // Bounds keep only the order of unusual margins.
                let unproven = if game.scores.is_empty() { json!({}) } else { json!({"exact": false}) };
                assert!(
                    with(&before["score"], unproven.clone()) == with(&after["score"], unproven)
                        && after["score"]["outcome"].is_string(),
                    "{before} {after} {context}"
                );
            }
        }
    });
}

#[test]
fn a_win_is_brought_nearer_and_a_loss_put_off() {
    let mut counts = [0; 2];
    for_games(3, 2400, |client, game, rng, context| {
        for (place, player) in game.turns() {
            let takes_all =
                |winner| move |result: &[f64]| (0..result.len()).all(|each| result[each] == f64::from(each == winner));
            let wins = game.distances(|each| each == player, takes_all(player));
            let losses = game.distances(|each| each != player && game.players == 2, takes_all(player ^ 1));
            let is_plain = game.places.iter().all(|each| !matches!(each, Place::End(result) if !(0..=game.players).any(|winner| takes_all(winner)(result))));
            let (distances, outcome) = match (wins[place], losses[place]) {
                _ if !game.scores.is_empty() => continue,
                (Some(_), _) if game.adds_up || is_plain => (wins, "win"),
                (_, Some(_)) if game.players == 2 && !game.has_dice => (losses, "loss"),
                _ => continue,
            };
            if rng.below(2) == 0 {
                client.call("clearTable", json!({}));
            }
            let algorithm = game.algorithms()[rng.below(game.algorithms().len())];
            let analysis = analyse(client, game, place, json!({"algorithm": algorithm, "nodes": PLENTY}), rng, context);
            let next = game.after(place, &analysis["bestMove"]);
            assert_eq!(analysis["score"]["outcome"], outcome, "{place} {analysis} {context}");
            assert_eq!(distances[next].map(|moves| moves + 1), distances[place], "{place} {analysis} {context}");
            counts[usize::from(game.has_cycles)] += 1;
        }
    });
    assert!(counts[0] > 200 && counts[1] > 100, "{counts:?}");
}

#[test]
fn among_equal_outcomes_the_larger_margin_is_played() {
    let mut counts = [0; 2];
    for_games(5, 1500, |client, game, rng, context| {
        let is_whole =
            |place: &Place| !matches!(place, Place::End(result) if result.iter().any(|each| each.fract() != 0.0));
        let has_rungs = game.scores.iter().flatten().all(|&score| score.fract() == 0.0 && score < 8.0);
        let is_plain_duel = game.adds_up && !game.has_dice && game.places.iter().all(is_whole) && has_rungs;
        if game.scores.is_empty() || !game.is_clear() || !(game.players == 1 || (game.players == 2 && is_plain_duel)) {
            return;
        }
        for (place, player) in game.turns() {
            let algorithm = game.algorithms()[rng.below(game.algorithms().len())];
            let analysis = analyse(client, game, place, json!({"algorithm": algorithm, "nodes": ENOUGH}), rng, context);
            let (leads, next) = (game.leads(player), game.after(place, &analysis["bestMove"]));
            assert!((leads[next].0 - leads[place].0).abs() < 1e-6, "{place} {analysis} {context}");
            assert_eq!(analysis["score"]["exact"], true, "{place} {analysis} {context}");
            counts[game.players - 1] += 1;
        }
    });
    assert!(counts[0] > 200 && counts[1] > 100, "{counts:?}");
}

#[test]
fn a_win_with_a_margin_is_finished_where_positions_repeat() {
    let mut count = 0;
    for_games(6, 1500, |client, game, rng, context| {
        let takes_all = |result: &[f64]| (0..result.len()).all(|each| result[each] == f64::from(each == 0));
        let wins = game.distances(|each| each == 0, takes_all);
        if game.scores.is_empty() || !game.has_cycles || game.has_dice || !game.adds_up || wins[0].is_none() {
            return;
        }
        let (algorithm, mut place) = (game.algorithms()[rng.below(game.algorithms().len())], 0);
        for moves in 0.. {
            place = match &game.places[place] {
                Place::Turn(0, _) => {
                    let params = json!({"algorithm": algorithm, "nodes": PLENTY});
                    game.after(place, &analyse(client, game, place, params, rng, context)["bestMove"])
                }
                Place::End(result) => {
                    assert_eq!(result[0], 1.0, "{algorithm} {context}");
                    break;
                }
                _ => game.next(place).into_iter().max_by_key(|&next| wins[next]).unwrap(),
            };
            assert!(moves < 100, "{algorithm} {context}");
        }
        count += 1;
    });
    assert!(count > 15, "{count}");
}

#[test]
fn equal_requests_after_clear_table_get_equal_answers() {
    for_games(4, 400, |client, game, rng, context| {
        client.call("setOptions", json!({"threads": 1}));
        let algorithm = game.algorithms()[rng.below(game.algorithms().len())];
        let limit =
            if rng.below(2) == 0 { json!({"nodes": 1 + rng.below(40)}) } else { json!({"depth": 1 + rng.below(3)}) };
        let params = with(
            &limit,
            json!({"setup": {"game": "g", "position": 0}, "algorithm": algorithm, "multiPv": 1 + rng.below(2)}),
        );
        let [first, second, third] = [(); 3].map(|()| {
            client.call("clearTable", json!({}));
            with(&client.call("analyse", params.clone()), json!({"timeMs": 0}))
        });
        assert!(first == second && first == third, "{params} {first} {second} {third} {context}");
    });
}

#[test]
fn a_few_playouts_that_all_win_give_no_near_certain_chance() {
    let mut client = Client::stdio(&[]);
    client.host = Some(Box::new(|method, params| {
        let node = |state: u64| json!({"state": state, "player": 0, "moves": ["1", "2"]});
        let apply =
            |job: &Value| node((3 * job["state"].as_u64().unwrap() + 1 + u64::from(job["move"] == "2")) % (1 << 50));
        let playouts = |_| json!(vec![json!({"result": [1, 0]}); params["count"].as_u64().unwrap() as usize]);
        Some(match method {
            "rules/start" => node(0),
            "rules/apply" => items(&params["jobs"]).iter().map(apply).collect(),
            _ => items(&params["states"]).iter().map(playouts).collect(),
        })
    }));
    client.call("registerGame", json!({"name": "g", "players": 2, "playOut": true}));
    let mut chance = |algorithm, nodes| {
        client.call("clearTable", json!({}));
        let analysis = client.call("analyse", json!({"setup": {"game": "g"}, "algorithm": algorithm, "nodes": nodes}));
        analysis["score"]["winProbability"].as_f64().unwrap()
    };
    assert!([1, 3, 8].into_iter().all(|nodes| chance("mcts", nodes) <= 0.9 && chance("minimax", nodes) <= 0.9));
    assert!(chance("mcts", 1000) > 0.99);
}
