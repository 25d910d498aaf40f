//! Whose result it is: what tells one game's rules from those of any other game of the same name.

use super::any_position::AnyPosition;
use crate::games::Player;
use crate::hosted::{HostDescription, HostedGame};
use serde_json::{Value, json};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::UNIX_EPOCH;

#[derive(Debug, PartialEq)]
pub(crate) struct RulesId {
    name: String,
    code: Code,
}

#[derive(Debug, PartialEq)]
enum Code {
    BuiltIn,
    /// Equal in any later run only if the code is the same.
    Lasting(Value),
    /// Nothing is known of the code, so it gets a number that no other game of this process has.
    Passing(u64),
}

/// Who supplies a hosted game's rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    /// With a digest of its arguments and files.
    Command(String),
    /// The client of a daemon that has no other.
    OnlyClient,
    /// A client that could pass its rules off as another's.
    Client,
}

impl RulesId {
    pub fn built_in(name: &str) -> Self {
        Self { name: name.into(), code: Code::BuiltIn }
    }

    /// A game that this program registers. Any new build may have other rules.
    pub fn compiled_in(name: &str) -> Self {
        static BUILD: LazyLock<Option<Value>> = LazyLock::new(|| {
            let program = std::env::current_exe().ok()?.metadata().ok()?;
            let built = program.modified().ok()?.duration_since(UNIX_EPOCH).ok()?;
            Some(json!({"program": format!("{}-{}", program.len(), built.as_nanos())}))
        });
        Self::new(name, BUILD.clone())
    }

    pub fn hosted(game: &HostedGame, origin: &Origin) -> Self {
        let HostDescription { name, version, fingerprint, players, .. } = &game.description;
        let source = match origin {
            Origin::Command(digest) => Some(digest.as_str()),
            Origin::OnlyClient => Some("client"),
            Origin::Client => None,
        };
        let code = |source| {
            let mut code =
                json!({"fingerprint": fingerprint, "players": players, "source": source, "version": version});
            if !game.models.is_empty() {
                code["models"] = game.models.iter().map(|model| format!("{:016x}", model.checksum)).collect();
            }
            code
        };
        Self::new(name, source.filter(|_| !version.is_null()).map(code))
    }

    fn new(name: &str, code: Option<Value>) -> Self {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        Self { name: name.into(), code: code.map_or_else(|| Code::Passing(COUNT.fetch_add(1, Relaxed)), Code::Lasting) }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it holds across restarts.
    pub fn is_lasting(&self) -> bool {
        !matches!(self.code, Code::Passing(_))
    }

    /// What a position's results are kept under: a Setup with the analysed player, as JSON.
    pub(super) fn key(&self, position: &dyn AnyPosition, Player(player): Player) -> String {
        let (game, [rules, state]) = (Value::from(self.name()), position.setup_json());
        let key =
            |host: String| format!(r#"{{"game":{game},{host}"player":{player},"position":{state},"rules":{rules}}}"#);
        match &self.code {
            // The order of a built-in game's fields may change between releases. In any other game it may mean something.
            Code::BuiltIn => {
                let mut sorted: Value = serde_json::from_str(&key(String::new())).expect("a key is JSON");
                sorted.sort_all_objects();
                sorted.to_string()
            }
            Code::Lasting(code) => key(format!(r#""host":{code},"#)),
            Code::Passing(number) => key(format!(r#""host":{number},"#)),
        }
    }
}
