//! Showing how two lists of messages differ.

use serde_json::Value;
use similar::TextDiff;
use std::time::Duration;

/// A unified diff of the messages, spread over lines. `…` stands for the lines left out between its parts.
pub(crate) fn diff(expected: &[Value], actual: &[Value]) -> String {
    let spread = |messages: &[Value]| messages.iter().map(|message| format!("{message:#}\n")).collect::<String>();
    let (old, new) = (spread(expected), spread(actual));
    let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(&old, &new).unified_diff().to_string();
    diff.lines().skip(1).flat_map(|line| [if line.starts_with('@') { "…" } else { line }, "\n"]).collect()
}
