//! Keeping the token out of transcripts and the log, where a client quotes it in a message, as in a pasted link.

use std::borrow::Cow;
use std::sync::OnceLock;

/// A shorter token could be a word or a number of the protocol, so it is known only where it is named.
const UNMISTAKABLE_BYTES: usize = 12;
const LABELS: [&str; 4] = ["token=", "Bearer ", r#""token":""#, r#""token": ""#];
const MASK: &str = "(hidden)";

/// Each spelling of the token, and what stands for it.
static REPLACEMENTS: OnceLock<Vec<(String, String)>> = OnceLock::new();

#[cfg_attr(not(feature = "network"), expect(dead_code, reason = "only a listening daemon has a token"))]
pub(crate) fn hide(token: &str) {
    let labels = if token.len() < UNMISTAKABLE_BYTES { &LABELS[..] } else { &[""] };
    let json = serde_json::Value::from(token).to_string();
    let in_url = percent_encoding::utf8_percent_encode(token, percent_encoding::NON_ALPHANUMERIC).to_string();
    let spellings = [&json[1..json.len() - 1], &in_url];
    let pairs = |label: &&str| spellings.map(|spelling| (format!("{label}{spelling}"), format!("{label}{MASK}")));
    let _ = REPLACEMENTS.set(labels.iter().flat_map(pairs).collect());
}

pub(super) fn hidden(text: &str) -> Cow<'_, str> {
    let mut text = Cow::from(text);
    for (secret, mask) in REPLACEMENTS.get().into_iter().flatten() {
        if text.contains(secret) {
            text = text.replace(secret, mask).into();
        }
    }
    text
}
