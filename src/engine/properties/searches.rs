//! What holds of any search, proven or not.

use super::*;

fn varied_setups(rng: &mut Rng) -> Vec<Setup> {
    let mut setups = [(8, 7), (11, 11), (15, 15), (30, 30), (64, 64)]
        .map(|(width, height)| Setup::fill(rng, width, height))
        .to_vec();
    setups.extend([4, 6, 8].map(|side| Setup::strands(rng, side)));
    setups
}

#[test]
fn every_instruction_set_searches_alike() {
    let mut rng = Rng::new(7);
    for setup in varied_setups(&mut rng) {
        let mut position = setup.load();
        (0..6).for_each(|_| drop(play_random(&mut *position, &mut rng)));
        for algorithm in ["minimax", "mcts"] {
            let request = Request { multi_pv: 2, ownership: true, ..request(algorithm) };
            let run = |isa| search(&new_resources(1), &*setup.at(&*position).load_for(isa), &request, nodes(600), 1);
            let portable = run(Isa::PORTABLE);
            Isa::available().into_iter().for_each(|isa| assert_eq!(run(isa), portable, "{isa:?} {setup:?}"));
        }
    }
}

#[test]
fn games_against_itself_end_and_every_line_is_playable() {
    let (resources, mut rng) = (new_resources(1), Rng::new(8));
    for round in 0..60 {
        let setup = if round % 3 == 0 {
            Setup::strands(&mut rng, 3 + round % 5)
        } else {
            Setup::fill(&mut rng, 3 + round % 9, 7)
        };
        let mut position = setup.load();
        let request = Request {
            multi_pv: pick(&mut rng, &[1, 3]),
            skill: pick(&mut rng, &[0, 10, 20, 20]),
            ..request(pick(&mut rng, &["auto", "minimax", "mcts"]))
        };
        for played in 0.. {
            if position.to_move().is_empty() {
                break;
            }
            assert!(played < 1000, "{setup:?} {request:?}");
            let analysis = search(&resources, &*position, &request, nodes(1 << rng.below(11)), pick(&mut rng, &[1, 2]));
            position.play(analysis.best_move().unwrap()).unwrap();
        }
    }
}

#[test]
fn a_position_sent_anew_finds_its_entries() {
    let setup = Setup("fill", json!({"preset": "filler"}), json!({"width": 6, "height": 6}));
    let (resources, mut position) = (new_resources(8), setup.load());
    let solve = |resources: &Resources, position: &dyn AnyPosition| {
        search(resources, position, &request("minimax"), Limits::default(), 1)
    };
    let best = solve(&resources, &*position).lines[0].pv[0].clone();
    position.play(&best).unwrap();
    let anew = setup.at(&*position).load();
    let (warm, cold) = (solve(&resources, &*anew), solve(&new_resources(8), &*anew));
    assert_eq!(warm.score, cold.score);
    assert!(warm.nodes * 2 < cold.nodes, "{warm:?} {cold:?}");
}

#[test]
fn mcts_keeps_the_subtree_of_the_move_played() {
    let setup = Setup("strands", Value::Null, json!({"layout": "side4"}));
    let (resources, mut position) = (new_resources(64), setup.load());
    let first = search(&resources, &*position, &request("mcts"), nodes(200_000), 1);
    position.play(&first.lines[0].pv[0]).unwrap();
    let next = search(&resources, &*setup.at(&*position).load(), &request("mcts"), nodes(1), 1);
    assert_eq!(next.lines[0].pv[0], first.lines[0].pv[1]);
    assert!(next.depth >= 2, "{next:?}");
}

#[test]
fn mcts_goes_on_when_its_memory_is_full() {
    let (resources, position) = (new_resources(1), Setup("strands", Value::Null, Value::Null).load());
    let analysis = search(&resources, &*position, &request("mcts"), nodes(400_000), 2);
    assert!(analysis.nodes >= 400_000);
    assert!((1 << 20..5 << 18).contains(&resources.states.bytes_in_trees()));
}
