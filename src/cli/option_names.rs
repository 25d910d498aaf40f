//! The other names of options. Every command that has an option takes all of them.

use clap::{Arg, Command};

/// An option's name, and another for it.
const SYNONYMS: [(&str, &str); 6] = [
    ("hash-mb", "hash"),
    ("max-hash-mb", "max-hash"),
    ("time", "time-ms"),
    ("jobs", "concurrency"),
    ("games", "count"),
    ("count", "games"),
];
const LETTERS: [(&str, char); 3] = [("algorithm", 'a'), ("jobs", 'j'), ("out", 'o')];

pub(super) fn with_synonyms(command: Command) -> Command {
    command.mut_args(|option: Arg| {
        let synonym = SYNONYMS.into_iter().find(|(name, _)| option.get_long() == Some(name));
        let letter = LETTERS.into_iter().find(|(name, _)| option.get_long() == Some(name));
        let option = option.aliases(synonym.map(|(_, other)| other));
        if let Some((_, letter)) = letter { option.short(letter) } else { option }
    })
}
