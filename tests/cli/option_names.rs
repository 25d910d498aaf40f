use crate::support::*;

#[test]
fn every_command_shows_one_name_for_an_option_and_takes_the_others() {
    let searching = ["analyse fill", "review -", "ugi fill", "gtp fill"];
    let options = [
        ("--hash-mb", "--hash", [&searching[..], &["serve"]].concat()),
        ("--max-hash-mb", "--max-hash", vec!["serve"]),
        ("--time", "--time-ms", [&searching[..], &["bench"]].concat()),
        ("--jobs", "--concurrency", vec!["match fill", "bench", "learn fill-odds"]),
        ("--games", "--count", vec!["match fill", "check", "learn fill-odds"]),
        ("--count", "--games", vec!["bench"]),
    ];
    for (name, other, commands) in options {
        for command in commands {
            // The refusal of a value names the option that was understood.
            let refusal = run(&mut kibitzer(&format!("{command} {other} x")), "").err;
            assert!(refusal.contains(&format!("invalid value 'x' for '{name} <")), "{command} {other}: {refusal}");
        }
    }
    for command in searching.into_iter().chain(["bench", "learn"]) {
        assert!(run(&mut kibitzer(&format!("{command} --help")), "").out.contains("-a, --algorithm"), "{command}");
    }
}
