//! The file of a model. `docs/learning.md` gives its format.

use super::anchors::Anchors;
use super::network::{Keys, MAX_KEYS};
use super::row::Row;
use super::{Calibration, Guide, Layout, Linear, Link, Model, Network, Usage};
use crate::games::{Rng, hash_bytes};
use crate::input::{excerpt, json_cause};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::sync::Arc;

const MAGIC: &[u8; 16] = b"kibitzer model\r\n";
const VERSION: u32 = 1;
/// In base64, it still fits in a message.
pub(crate) const MAX_FILE_BYTES: usize = 6_000_000;
const MAX_HEADER_BYTES: usize = 1 << 20;

/// The game that a model was learned for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Identity {
    pub game: String,
    /// The Setup's, and a hash of the state that they start with.
    pub rules: Value,
    pub start: u64,
    /// A hash of what identifies the code of the rules.
    pub edition: u64,
}

/// All that a file holds.
pub(crate) struct Learned {
    pub guide: Arc<Guide>,
    pub identity: Identity,
    pub checksum: u64,
}

#[derive(Serialize, Deserialize)]
struct Header {
    #[serde(flatten)]
    identity: Identity,
    usage: Usage,
    calibration: Calibration,
    link: Link,
    layout: Layout,
    tokens: Vec<u32>,
    names: Vec<u32>,
    anchors: Vec<Anchors>,
}

fn lanes<const N: usize>(rows: &mut [Row<N>]) -> impl Iterator<Item = &mut f32> {
    rows.iter_mut().flatten().flat_map(|floats| &mut floats.0)
}

impl Network {
    fn weights(&mut self) -> impl Iterator<Item = &mut f32> {
        let Self { sites, wide, hidden, outputs, policy, .. } = self;
        lanes(sites).chain(lanes(wide)).chain(lanes(hidden)).chain(lanes(outputs)).chain(lanes(policy))
    }
}

impl Learned {
    /// The file of a guide whose model has a network.
    pub fn write(guide: &Guide, identity: &Identity) -> Vec<u8> {
        let Model { layout, link, linear, network } = Model::clone(&guide.model);
        let mut network = network.expect("only a network is saved");
        let (tokens, names, anchors) =
            (network.tokens.order.clone(), network.names.order.clone(), network.anchors.clone());
        let (identity, players, usage, calibration) =
            (identity.clone(), layout.players, guide.usage, guide.calibration);
        let header = Header { identity, usage, calibration, link, layout, tokens, names, anchors };
        let header = serde_json::to_vec(&header).expect("a header is JSON");
        let mut bytes = [&MAGIC[..], &VERSION.to_le_bytes(), &(header.len() as u32).to_le_bytes(), &header].concat();
        bytes.extend(linear.weights.iter().flat_map(|each| &each[..players]).flat_map(|weight| weight.to_le_bytes()));
        bytes.extend(
            network.weights().flat_map(|weight| ((weight.to_bits().wrapping_add(0x8000) >> 16) as u16).to_le_bytes()),
        );
        bytes.extend(hash_bytes(0, &bytes).to_le_bytes());
        bytes
    }

    pub fn read(bytes: &[u8]) -> Result<Self, String> {
        if !bytes.starts_with(&MAGIC[..MAGIC.len() - 2]) {
            return Err("it is not a kibitzer model".into());
        }
        if bytes.len() > MAX_FILE_BYTES {
            return Err(format!("it is larger than a model can be, which is {} MB", MAX_FILE_BYTES / 1_000_000));
        }
        let rest = bytes.strip_prefix(MAGIC).ok_or("it is damaged, as if it had been saved or sent as text")?;
        let (version, rest) = rest.split_first_chunk().ok_or("it is cut short")?;
        if let version @ (0 | 2..) = u32::from_le_bytes(*version) {
            return Err(format!("its format has version {version}, and this kibitzer reads version {VERSION}"));
        }
        let (rest, checksum) = rest.split_last_chunk().ok_or("it is cut short")?;
        let checksum = u64::from_le_bytes(*checksum);
        if hash_bytes(0, &bytes[..bytes.len() - 8]) != checksum {
            return Err("it is damaged or cut short: its checksum is wrong".into());
        }
        let (guide, identity) = read_body(rest).map_err(|cause| format!("it is damaged: {cause}"))?;
        Ok(Self { guide: guide.into(), identity, checksum })
    }

    /// Whether a Setup's `rules` are those that it was learned for.
    pub fn has_rules(&self, rules: &Value) -> bool {
        let is_default = |rules: &Value| rules.is_null() || rules.as_object().is_some_and(|fields| fields.is_empty());
        self.identity.rules == *rules || (is_default(&self.identity.rules) && is_default(rules))
    }

    /// Why a model for this game and these rules must not take its place, if it must not.
    pub fn check_replaceable(&self, name: &str, rules: &Value) -> Result<(), String> {
        self.check_game(name)?;
        let refusal = || format!("it is a model for the rules {}", excerpt(&self.identity.rules.to_string(), 200));
        self.has_rules(rules).then_some(()).ok_or_else(refusal)
    }

    /// Why it is no model of this game, if it is not.
    pub fn check_game(&self, name: &str) -> Result<(), String> {
        match &self.identity.game {
            game if game == name => Ok(()),
            game => Err(format!("it is a model of {:?}, not of {name:?}", excerpt(game, 200))),
        }
    }
}

fn read_body(bytes: &[u8]) -> Result<(Guide, Identity), String> {
    const MISFIT: &str = "its parts do not fit together";
    let (length, rest) = bytes.split_first_chunk().ok_or(MISFIT)?;
    let (header, weights) = rest.split_at_checked(u32::from_le_bytes(*length) as usize).ok_or(MISFIT)?;
    (header.len() <= MAX_HEADER_BYTES).then_some(()).ok_or(MISFIT)?;
    let Header { identity, usage, calibration, link, layout, tokens, names, anchors } =
        serde_json::from_slice(header).map_err(|error| json_cause(&error))?;
    let is_sound = layout.is_sound() && link.is_sound() && calibration.slope > 0.0 && anchors.len() == names.len();
    is_sound.then_some(()).ok_or(MISFIT)?;
    let keys = |order: &[u32], most| {
        let mut keys = Keys::default();
        order.iter().all(|&key| keys.add(key, most)).then_some(keys).ok_or(MISFIT)
    };
    let (mut linear, network) = (Linear::new(&layout), Network::new(&layout, &mut Rng::new(0)));
    let mut network = network.with_keys(keys(&tokens, MAX_KEYS.0)?, keys(&names, MAX_KEYS.1)?, anchors);
    let (wholes, halves) = weights.split_at_checked(4 * layout.players * linear.weights.len()).ok_or(MISFIT)?;
    (halves.len() == 2 * network.weights().count()).then_some(()).ok_or(MISFIT)?;
    let wholes = wholes.as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes));
    let halves = halves.as_chunks().0.iter().map(|bytes| f32::from_bits(u32::from(u16::from_le_bytes(*bytes)) << 16));
    let places = linear.weights.iter_mut().flat_map(|each| &mut each[..layout.players]).chain(network.weights());
    for (place, weight) in places.zip(wholes.chain(halves)) {
        *place = Some(weight).filter(|weight| weight.abs() < 1e6).ok_or("a weight is out of range")?;
    }
    Ok((Guide::new(Model { layout, link, linear, network: Some(network) }.into(), usage, calibration), identity))
}
