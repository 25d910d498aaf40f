use crate::support::*;
use serde_json::{Value, json};
use std::process::Command;

/// The report and the game records.
pub fn play(command: &mut Command) -> (Value, Vec<Value>) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games.jsonl");
    let report = run(command.args(["--seed", "1", "--json", "--out"]).arg(&path), "").json();
    (report, json_lines(&std::fs::read_to_string(path).unwrap()))
}

pub fn assert_records_load(games: &[Value]) {
    let mut daemon = Daemon::start(&mut kibitzer("serve"));
    for game in games {
        let (state, record) = (daemon.call("setPosition", game.clone()), &game["record"]);
        assert_eq!((&record["version"], &record["ending"]), (&json!(1), &json!("finished")));
        assert_eq!((&state["scores"], &state["winners"]), (&record["scores"], &record["winners"]));
    }
}

#[test]
fn every_opening_is_played_from_both_sides_and_recorded() {
    let (report, games) =
        play(&mut kibitzer("match strands --layout side4 -e name=a,nodes=3000 -e name=b,nodes=1 -n 5"));
    assert_records_load(&games);
    assert_eq!((games.len(), &report["games"]), (6, &json!(6)));
    for pair in games.chunks(2) {
        assert_eq!(pair[0]["moves"][0], pair[1]["moves"][0]);
        assert_eq!(
            [&pair[0]["record"]["players"], &pair[1]["record"]["players"]],
            [&json!(["a", "b"]), &json!(["b", "a"])]
        );
    }
    let won_by_a = |game: &&Value| game["record"]["winners"] == json!([u8::from(game["record"]["players"][1] == "a")]);
    assert_eq!(report["engines"][0]["wins"], games.iter().filter(won_by_a).count());
}

#[test]
fn perfect_play_is_level_whether_in_process_or_by_command() {
    let mut command = kibitzer("match fill --size 5 -n 8 --each depth=60 -e name=own -e");
    let (report, games) = play(command.arg(format!("cmd={BINARY}")));
    assert_records_load(&games);
    for engine in report["engines"].as_array().unwrap() {
        assert_eq!([&engine["score"]["value"], &engine["lead"]["value"], &engine["behind"]["value"]], [0.5, 0.0, 0.0]);
    }
}

#[cfg(unix)]
#[test]
fn an_engine_is_named_by_the_words_that_run() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("Eng X")).unwrap();
    std::os::unix::fs::symlink(BINARY, folder.path().join("Eng X/kib")).unwrap();
    let name = |setting: &str| {
        let mut command = kibitzer("match fill --size 4 -n 2 --each depth=1,hash=1 -e");
        play(command.arg(setting).current_dir(&folder)).0["engines"][0]["name"].take()
    };
    assert_eq!(name("cmd=./Eng X/kib"), "kib");
    for quoted in [r#"cmd="./Eng X/kib" serve"#, "cmd='./Eng X/kib' serve", r"cmd=./Eng\ X/kib serve"] {
        assert_eq!(name(quoted), "kib serve");
    }
    assert_eq!(name("cmd=env './Eng X/kib'"), "env './Eng X/kib'");
    std::os::unix::fs::symlink(BINARY, folder.path().join("Eng")).unwrap();
    assert_eq!(name("cmd=./Eng serve --token X/kib"), "Eng serve --token X/kib");
}

#[test]
fn symmetric_boards_look_the_same_from_both_corners() {
    let (_, games) = play(&mut kibitzer("match fill --size 7x6 --symmetric --each depth=1 -n 20"));
    let boards: std::collections::HashSet<String> =
        games.iter().map(|game| game["position"]["colors"].to_string().replace(['[', ']', '"', ','], "")).collect();
    assert_eq!(boards.len(), 10);
    assert!(boards.iter().all(|cells| cells.len() == 42 && cells.chars().rev().eq(cells.chars())), "{boards:?}");
}

#[test]
fn seats_rotate_among_any_number_of_players() {
    let rules = "--size 8 --rule players=3 --rule robots=2 --rule rounds=20";
    let (report, games) = play(&mut kibitzer(&format!("match rectangle {rules} -e bigSquare -e random -n 3")));
    assert_records_load(&games);
    for (seat, game) in games.iter().enumerate() {
        assert_eq!(game["record"]["players"][seat], "bigSquare");
    }
    assert!(games.len() == 3 && report["engines"][0]["elo"].is_null());
}

#[test]
fn equal_engines_do_not_replay_a_game_unless_they_must_and_then_it_is_said() {
    let (report, _) = play(&mut kibitzer("match strands --layout side4 -e mcts,nodes=200 -e mcts,nodes=200 -n 20"));
    assert_eq!(report["distinctGames"], 20);
    let text = run(&mut kibitzer("match fill --size 5 --each depth=2 -n 6"), "").succeeded().out;
    assert!(text.contains("Only 3 of the games are distinct"), "{text}");
}

#[test]
fn every_built_in_game_can_be_playtested_from_random_moves_up() {
    for game in ["filler --size 5", "strands --layout side4", "rectangle --size 8 --rule robots=1 --rule rounds=12"] {
        let report = run(&mut kibitzer(&format!("playtest {game} -e nodes=400 -n 4 --json")), "").json();
        let (variant, random) = (&report["variants"][0], &report["variants"][0]["weaker"][0]);
        assert_eq!([&variant["games"], &random["players"]], [&json!(4), &json!("random")]);
        let shares = variant["seats"].as_array().unwrap().iter().map(|seat| seat["share"]["value"].as_f64().unwrap());
        assert!((shares.sum::<f64>() - 1.0).abs() < 1e-9 && random["moves"][0]["chosen"].as_u64() > Some(0), "{game}");
    }
}

#[test]
fn more_engines_than_seats_play_a_round_robin() {
    let text = run(&mut kibitzer("match fill --size 5 -e depth=1 -e depth=2 -e depth=3 -n 2"), "").succeeded().out;
    assert!(text.matches("2 games from 1 opening").count() == 3 && text.contains("score against"), "{text}");
}

#[test]
fn the_sprt_ends_a_one_sided_match() {
    let (report, _) =
        play(&mut kibitzer("match fill --size 8 --symmetric -e depth=6 -e depth=1,skill=0 -n 2000 --sprt 0,100"));
    assert!(report["sprt"]["accepted"] == "H1" && report["games"].as_u64().unwrap() < 200, "{report}");
}

#[test]
fn a_long_game_is_scored_as_it_stands() {
    let (report, games) = play(&mut kibitzer("match fill --each depth=1 --max-moves 4 -n 2"));
    assert_eq!((&report["adjudicated"], &games[0]["record"]["ending"]), (&json!(2), &json!("moveLimit")));
    assert_eq!(games[0]["moves"].as_array().unwrap().len(), 4);
}

#[test]
fn enclosed_cells_count_in_a_game_that_is_cut_short() {
    let (_, games) = play(&mut kibitzer("match fill --preset filler --opening-moves 20 --max-moves 20 -n 40"));
    let mut daemon = Daemon::start(&mut kibitzer("serve"));
    let mut with_enclosures = 0;
    for game in &games {
        let mut state = daemon.call("setPosition", game.clone());
        with_enclosures += u32::from(state["scores"] != game["record"]["scores"]);
        state["rules"]["captureTrapped"] = json!(true);
        let setup = json!({"game": "fill", "rules": state["rules"], "position": state["position"]});
        assert_eq!(daemon.call("setPosition", setup)["scores"], game["record"]["scores"]);
    }
    assert!(with_enclosures > 0);
}

#[test]
fn games_on_standard_output_can_be_reviewed() {
    let played = run(&mut kibitzer("match fill --size 4 --each depth=1 -n 2 --out -"), "").succeeded();
    assert!(played.err.contains("2 games from 1 opening"), "{played:?}");
    let reviews = run(&mut kibitzer("review - --depth 1 --json"), played.out).succeeded();
    assert_eq!(json_lines(&reviews.out).len(), 2);
}

#[test]
fn a_wrong_setting_ends_the_match_rather_than_losing_it() {
    for (engine, words) in
        [("algorithm=mtcs", "mcts"), ("cmd=./no-such-engine", "cannot start"), ("clock=1s", "1000+10")]
    {
        run(&mut kibitzer(&format!("match fill --each depth=1 -e {engine}")), "").failed_with(words);
    }
}

#[cfg(unix)]
mod misbehaving {
    use super::*;

    /// The settings of an engine that runs `on_analyse`, with `answer RESULT` at hand, and agrees to everything else.
    fn scripted(folder: &tempfile::TempDir, on_analyse: &str) -> String {
        let script = format!(
            r#"answer() {{ echo "{{\"id\":$id,\"result\":$1}}"; }}
            echo started >> "$0.starts"
            while read -r line; do
                id=${{line#*\"id\":}}; id=${{id%%,*}}
                case $line in *'"analyse"'*) {on_analyse} ;; *) answer null ;; esac
            done"#
        );
        let path = folder.path().join("engine");
        std::fs::write(&path, script).unwrap();
        format!("name=script,cmd=sh '{}'", path.display())
    }

    #[test]
    fn an_engine_forfeits_the_game_and_is_restarted() {
        for (on_analyse, options, ending) in [
            ("exit 3", "", "crash"),
            ("sleep 600", "--patience 1500", "hang"),
            ("while :; do echo '{\"method\":\"info\"}'; sleep 0.05; done", "--patience 1500", "hang"),
            (r#"answer '{"bestMove":"banana"}'"#, "", "illegalMove"),
            ("answer null", "", "illegalMove"),
            (r#"echo "{\"id\":$id,\"error\":{\"code\":-32603,\"message\":\"oops\"}}""#, "", "error"),
        ] {
            let folder = tempfile::tempdir().unwrap();
            let mut command = kibitzer(&format!("match fill -n 2 {options} -e depth=1 -e"));
            let (report, games) = play(command.arg(scripted(&folder, on_analyse) + ",time=1"));
            assert_eq!(report["engines"][0]["wins"], 2, "{on_analyse}");
            assert_eq!(report["engines"][1]["forfeits"], json!({ending: 2}), "{on_analyse}");
            assert_eq!([&games[0]["record"]["forfeit"]["player"], &games[1]["record"]["forfeit"]["player"]], [1, 0]);
            assert_eq!(std::fs::read_to_string(folder.path().join("engine.starts")).unwrap().lines().count(), 2);
        }
    }

    #[test]
    fn an_engine_that_overruns_its_clock_loses_on_time() {
        let folder = tempfile::tempdir().unwrap();
        let slow = scripted(&folder, r#"sleep 0.2; answer '{"bestMove":"1"}'"#) + ",clock=100+500";
        let (report, _) = play(kibitzer("match fill -n 2 -e depth=1 -e").arg(slow));
        assert_eq!([&report["engines"][0]["lossesOnTime"], &report["engines"][1]["lossesOnTime"]], [0, 2]);
    }

    #[test]
    fn in_a_simultaneous_game_the_right_player_is_blamed() {
        let folder = tempfile::tempdir().unwrap();
        let greedy = scripted(&folder, r#"answer '{"bestMove":"1,1 2,2"}'"#);
        let (report, _) = play(kibitzer("match rectangle --rule robots=1 -n 2 -e random -e").arg(greedy));
        assert_eq!(report["engines"][1]["forfeits"], json!({"illegalMove": 2}));
    }

    #[test]
    fn engines_that_wait_for_ever_are_stopped() {
        // Each side swaps between two colours, which soon take nothing.
        let folder = tempfile::tempdir().unwrap();
        let idle = scripted(&folder, r#"n=$((1 - ${n:-0})); answer "{\"bestMove\":$((8 + n))}""#);
        let (_, games) = play(kibitzer("match fill --size 9 --rule colorCount=10 -n 2 --each").arg(idle));
        assert_eq!(games[0]["record"]["ending"], "repetition", "{}", games[0]);
    }

    #[test]
    fn ctrl_c_does_not_wait_for_a_silent_engine() {
        let folder = tempfile::tempdir().unwrap();
        let child = spawn(kibitzer("match fill -j 1 --each depth=1 -e").arg(scripted(&folder, "sleep 600")));
        eventually(|| folder.path().join("engine.starts").exists());
        press_ctrl_c(&child);
        finish(child).failed_with("interrupted");
    }

    #[test]
    fn ctrl_c_keeps_the_finished_games_of_an_opening() {
        let folder = tempfile::tempdir().unwrap();
        let (path, starts) = (folder.path().join("games.jsonl"), folder.path().join("engine.starts"));
        let engine = scripted(&folder, r#"[ -e "$0.crashed" ] && sleep 600; touch "$0.crashed"; exit 3"#);
        let child = spawn(kibitzer("match fill -j 1 --each depth=1 -e").arg(engine).arg("--out").arg(&path));
        eventually(|| std::fs::read_to_string(&starts).is_ok_and(|text| text.lines().count() == 2));
        press_ctrl_c(&child);
        finish(child).failed_with("interrupted");
        let games = json_lines(&std::fs::read_to_string(path).unwrap());
        assert_eq!(games.iter().map(|game| &game["record"]["ending"]).collect::<Vec<_>>(), ["crash"]);
    }

    #[test]
    fn ctrl_c_reports_the_games_so_far() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("games.jsonl");
        let child = spawn(kibitzer("match fill --size 6 --each depth=1 -n 100000000 --json --out").arg(&path));
        eventually(|| path.metadata().is_ok_and(|file| file.len() > 0));
        press_ctrl_c(&child);
        let report = finish(child).json();
        let games = json_lines(&std::fs::read_to_string(path).unwrap());
        let has_pair = |game: &&Value| {
            games.iter().filter(|other| other["record"]["opening"] == game["record"]["opening"]).count() == 2
        };
        assert_eq!(report["games"], games.iter().filter(has_pair).count());
    }
}
