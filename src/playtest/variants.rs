//! The sets of rules that `--vary` asks for.

use crate::arena::game_spec::{GameSpec, size};
use crate::games::entry::GameType;
use crate::input::setting;
use serde_json::Value;

const MAX_VARIANTS: usize = 64;

/// A rule, and the values to try for it.
#[derive(Clone)]
pub(crate) struct Variation {
    name: String,
    values: Vec<Value>,
}

impl Variation {
    /// Reads `goal=6,8`. A value that is JSON may hold commas.
    pub fn parse(text: &str) -> Result<Self, String> {
        let (name, list) = text.split_once('=').ok_or("expected NAME=VALUE,VALUE, such as goal=6,8")?;
        let each = |value: &str| match value.trim() {
            "" => Err("a value is empty".to_owned()),
            value => setting(&format!("={value}")).map(|(_, value)| value),
        };
        let as_json = serde_json::from_str(&format!("[{list}]")).ok().filter(|all: &Vec<Value>| !all.is_empty());
        let values = as_json.map_or_else(|| list.split(',').map(each).collect(), Ok)?;
        Ok(Self { name: name.trim().into(), values })
    }

    /// The options that choose a board can be varied like rules.
    fn apply(&self, value: &Value, (name, spec): &(String, GameSpec), game: &dyn GameType) -> (String, GameSpec) {
        let (mut spec, text) = (spec.clone(), value.as_str().map_or_else(|| value.to_string(), String::from));
        match (self.name.as_str(), size(&text)) {
            ("size", Ok(size)) if game.size_rule().is_none() => spec.board.size = Some(size),
            ("layout", _) if !game.layouts().is_empty() => spec.board.layout = Some(text.clone()),
            _ => spec.board.rules.push((self.name.clone(), value.clone())),
        }
        (format!("{name} {}={text}", self.name).trim_start().into(), spec)
    }
}

/// Every combination of the values, with its name. With nothing to vary, that is the game's.
pub(crate) fn all(
    base: GameSpec,
    variations: &[Variation],
    game: &dyn GameType,
) -> Result<Vec<(String, GameSpec)>, String> {
    let mut variants = vec![(if variations.is_empty() { base.game.clone() } else { String::new() }, base)];
    for (index, variation) in variations.iter().enumerate() {
        if variations[..index].iter().any(|earlier| earlier.name == variation.name) {
            return Err(format!("--vary names {} twice; join its values by commas", variation.name));
        }
        if variants.len() * variation.values.len() > MAX_VARIANTS {
            return Err(format!("--vary makes more than {MAX_VARIANTS} variants"));
        }
        let each = |variant| variation.values.iter().map(move |value| variation.apply(value, variant, game));
        variants = variants.iter().flat_map(each).collect();
    }
    Ok(variants)
}
