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
        for algorithm in
            ["minimax", "mcts", "network"].into_iter().filter(|&name| name != "network" || setup.0 == "strands")
        {
            let request = Request { multi_pv: 2, ownership: true, ..request(algorithm) };
            let run = |isa| {
                search(
                    &new_resources(1),
                    &*setup.at(&*position).load_for(isa),
                    &request,
                    nodes(if algorithm == "network" { 3000 } else { 600 }),
                    1,
                )
            };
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
fn a_full_graph_makes_room_by_recycling_what_is_no_longer_visited() {
    let [first, second] =
        ["side4", "side5"].map(|layout| Setup("strands", Value::Null, json!({"layout": layout})).load());
    let (resources, request) = (new_resources(1), request("mcts"));
    let is_full = || (900 << 10..1100 << 10).contains(&resources.states.bytes_in_trees());
    search(&resources, &*first, &request, nodes(100_000), 1);
    assert!(is_full());
    let on_a_full_graph = search(&resources, &*second, &request, nodes(4000), 1);
    assert!(is_full());
    assert_eq!(on_a_full_graph, search(&new_resources(1), &*second, &request, nodes(4000), 1));
}

#[test]
fn a_search_beside_an_endless_one_is_the_same_as_on_a_fresh_daemon() {
    let (position, request) = (Setup("strands", Value::Null, Value::Null).load(), request("mcts"));
    let two_searches = |resources: &Resources| [0; 2].map(|_| search(resources, &*position, &request, nodes(5000), 1));
    let (resources, stop) = (new_resources(8), StopSignal::default());
    let beside = std::thread::scope(|scope| {
        let context =
            Context { resources: &resources, session: 1, stop: &stop, deterministic: false, on_report: &|_, _| () };
        let (position, request) = (&position, request.clone().threads(1));
        let endless = scope.spawn(move || position.analyse(&request, context));
        while resources.states.bytes_in_trees() < (8 << 20) - (64 << 10) && !endless.is_finished() {
            std::thread::sleep(Duration::from_millis(5));
        }
        let beside = two_searches(&resources);
        stop.stop();
        beside
    });
    assert_eq!(beside, two_searches(&new_resources(8)));
    assert!(resources.states.bytes_in_trees() < (8 << 20) + (256 << 10));
}

#[test]
fn a_skill_level_plays_the_same_whatever_ran_before() {
    let (warm, mut rng) = (new_resources(4), Rng::new(10));
    for round in 0..30 {
        let setup = if round % 3 == 0 { Setup::strands(&mut rng, 3) } else { Setup::fill(&mut rng, 5, 5) };
        let (position, request) = (setup.load(), request(pick(&mut rng, &["auto", "minimax", "mcts"])));
        let at_level = |resources: &Resources, skill| {
            search(resources, &*position, &request.clone().skill(skill), nodes(20_000), 1)
        };
        let skill = rng.below(12) as u8;
        [20, 19, skill].into_iter().for_each(|skill| drop(at_level(&warm, skill)));
        assert_eq!(at_level(&warm, skill), at_level(&new_resources(4), skill), "{setup:?}");
    }
}
