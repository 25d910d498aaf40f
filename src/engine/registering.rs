//! Games that an engine's client hosts.

use super::rules_id::{Origin, RulesId};
use super::{Engine, Error};
use crate::hosted::{Host, HostDescription, HostedGame};
use crate::input::InputError;
use crate::model::Learned;
use std::sync::Arc;

const MAX_REGISTERED: usize = 256;

impl Engine {
    /// Adds a game for this engine alone, or replaces one that it added. The host has one set of rules for a name, so
    /// any search of the old game fails.
    pub(crate) fn register_game(
        &self,
        description: HostDescription,
        model: Option<Arc<Learned>>,
        host: Arc<dyn Host>,
        is_only_client: bool,
    ) -> Result<(), Error> {
        description.check()?;
        let (shared, mut registry) = (self.shared(), self.registry.lock());
        let mut game = HostedGame::new(description, host, Some(shared.next_registration()));
        model.map(|model| game.add_model(model)).transpose().map_err(|cause| InputError::param("model", cause))?;
        let (description, name) = (&game.description, &game.description.name);
        if shared.registry.game(name).is_ok() {
            return Err(InputError::param("name", format!("the daemon has a game called \"{name}\" already")).into());
        }
        let old = registry.game(name).ok();
        if registry.games().len() >= shared.registry.games().len() + MAX_REGISTERED && old.is_none() {
            let message = format!("a session may register at most {MAX_REGISTERED} games");
            return Err(Error::past_limit("registeredGames", MAX_REGISTERED, message));
        }
        // A game is registered again because its rules have changed, even if its description does not show it.
        let hides_change = old.is_some_and(|old| {
            description.fingerprint.is_none()
                || !old.rules_id.is_lasting()
                || *old.rules_id == RulesId::hosted(&game, &Origin::OnlyClient)
        });
        old.and_then(|old| old.hosted.as_ref()).inspect(|old| old.retire());
        let origin = if is_only_client && !hides_change { Origin::OnlyClient } else { Origin::Client };
        Arc::make_mut(&mut registry).add_hosted(game.into(), &origin);
        if let own @ [_, _, ..] = &registry.games()[shared.registry.games().len()..] {
            own.iter().flat_map(|game| &game.hosted).for_each(|game| game.share_host());
        }
        Ok(())
    }
}
