use crate::support::*;

#[test]
fn every_command_and_option_is_explained() {
    let help = |command: &str| run(&mut kibitzer(&format!("{command} -h")), "").succeeded().out;
    let overview = help("");
    let listed = overview.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands: Vec<_> = listed.map_while(|line| line.split_whitespace().next()).collect();
    assert!(commands.contains(&"match"), "{overview}");
    for command in commands.into_iter().filter(|&command| command != "help") {
        let text = help(command);
        let lines: Vec<_> = text.lines().chain([""]).collect();
        for pair in lines.windows(2).filter(|pair| pair[0].trim_start().starts_with(['-', '<', '['])) {
            assert!(pair[0].trim().contains("  ") || pair[1].starts_with("        "), "{command}: {}", pair[0]);
        }
    }
}

#[test]
fn every_shell_completes_commands_and_options() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = run(&mut kibitzer(&format!("completions {shell}")), "").succeeded().out;
        assert!(script.contains("review") && script.contains("multi-pv"), "{shell}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn bash_completes_games_and_their_algorithms() {
    let script = run(&mut kibitzer("completions bash"), "").succeeded().out;
    for (before, start, word) in [("analyse", "str", "strands"), ("analyse rectangle --algorithm", "big", "bigSquare")]
    {
        let ask = format!(
            "COMP_WORDS=(kibitzer {before} {start}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            _kibitzer kibitzer {start} ${{COMP_WORDS[-2]}}; echo ${{COMPREPLY[@]}}"
        );
        assert_eq!(run(&mut std::process::Command::new("bash"), format!("{script}\n{ask}")).out.trim(), word);
    }
}

#[test]
fn the_short_help_of_learn_is_for_hosted_games() {
    let [short, long] = ["-h", "--help"].map(|flag| run(&mut kibitzer(&format!("learn {flag}")), "").succeeded().out);
    assert!(short.contains("--minutes") && !short.contains("fill-odds") && long.contains("fill-odds"), "{short}");
}
