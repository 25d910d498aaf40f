//! A UGI engine in `kibitzer match`.

use crate::matches::{assert_records_load, play};
use crate::support::*;

#[test]
fn perfect_play_is_level_through_ugi() {
    let mut command = kibitzer("match fill --preset filler --size 5 -n 4 --each depth=60 -e name=own -e");
    let (report, games) =
        play(command.arg(format!("ugi='{BINARY}' ugi fill --preset filler,hash=4,algorithm=minimax")));
    assert_records_load(&games);
    let engine = &report["engines"][1];
    assert_eq!([&engine["score"]["value"], &engine["lead"]["value"]], [0.5, 0.0]);
    assert!(engine["nodesPerSecond"].as_f64().unwrap() > 0.0);
}

#[test]
fn a_wrong_option_or_game_ends_the_match() {
    let engine = format!("ugi='{BINARY}' ugi fill");
    run(kibitzer("match fill -e").arg(format!("{engine},skil=3")), "").failed_with("did you mean \"skill\"");
    run(kibitzer("match rectangle -e").arg(engine), "").failed_with("its players move at once");
}

#[cfg(unix)]
mod scripted {
    use super::*;
    use serde_json::json;

    /// The settings of an engine that logs its commands, and tries `cases` before its usual answers.
    fn engine(folder: &tempfile::TempDir, cases: &str) -> String {
        let script = format!(
            r#"while read -r line; do
                echo "$line" >> "$0.log"
                case $line in
                    {cases} ;;
                    ugi) printf 'option name Move Overhead type spin\r\noption name Style type string\r\nugiok\r\n' ;;
                    isready) echo readyok ;;
                esac
            done"#
        );
        let path = folder.path().join("engine");
        std::fs::write(&path, script).unwrap();
        format!("name=script,ugi=sh '{}'", path.display())
    }

    fn log(folder: &tempfile::TempDir) -> Vec<String> {
        std::fs::read_to_string(folder.path().join("engine.log")).unwrap().lines().map(String::from).collect()
    }

    #[test]
    fn an_engine_is_sent_its_options_the_game_and_both_clocks() {
        let folder = tempfile::tempdir().unwrap();
        let settings = engine(&folder, "go*) echo bestmove e6") + ",clock=60000+7,depth=2,moveOverheadMs=3,style=wild";
        let mut command = kibitzer("match strands -n 2 --opening-moves 0 --max-moves 2 -e");
        let (_, games) = play(command.arg(settings).args(["-e", "clock=90000+8,nodes=1"]));
        let (log, reply) = (log(&folder), games[1]["moves"][0].as_str().unwrap());
        let sent: Vec<_> = log.iter().filter(|&line| line != "isready").take(8).collect();
        let expected = [
            "ugi",
            "setoption name Move Overhead value 3",
            "setoption name Style value wild",
            "uginewgame",
            "position startpos",
            "go p1time 60000 p2time 90000 p1inc 7 p2inc 8 depth 2",
            "uginewgame",
            &format!("position startpos moves {reply}"),
        ];
        assert_eq!(sent, expected);
    }

    #[test]
    fn an_engine_forfeits_the_game_and_is_restarted() {
        for (cases, options, ending) in [
            ("ugi) exit 1", "", "crash"),
            ("go*) exit 3", "", "crash"),
            ("isready) sleep 600", "--patience 1500", "hang"),
            ("go*) while :; do echo info nodes 1; sleep 0.05; done", "--patience 1500", "hang"),
            ("go*) echo bestmove banana", "", "illegalMove"),
            ("go*) echo bestmove", "", "illegalMove"),
        ] {
            let folder = tempfile::tempdir().unwrap();
            let mut command = kibitzer(&format!("match fill -n 2 {options} -e depth=1 -e"));
            let (report, _) = play(command.arg(engine(&folder, cases) + ",time=1"));
            assert_eq!(report["engines"][0]["wins"], 2, "{cases}");
            assert_eq!(report["engines"][1]["forfeits"], json!({ending: 2}), "{cases}");
            assert_eq!(log(&folder).iter().filter(|&line| line == "ugi").count(), 2, "{cases}");
        }
    }
}
