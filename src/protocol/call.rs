//! One call of a method, and the way back to its client.

use super::Session;
use super::envelope::Id;
use crate::hosted::Host;
use jsonrpsee::MethodResponse;
use std::sync::Arc;
use std::time::Duration;

/// The transport's side of a call. None of its methods blocks.
pub(crate) trait Caller: Send + Sync {
    /// Sends the response, unless the call was a notification.
    fn answer(&self, response: MethodResponse);

    /// Sends a notification, unless the transport carries none.
    fn notify(&self, message: String);

    /// Whether the client is keeping up, so that progress is worth sending.
    fn wants_progress(&self) -> bool;

    /// Whether the client can send more while it waits, and so can stop a search.
    fn is_interactive(&self) -> bool;

    /// The client as the host of a game, if the transport can carry requests to it.
    fn as_host(&self, timeout: Duration) -> Option<Arc<dyn Host>>;

    /// Whether the daemon serves no other client.
    fn is_only_client(&self) -> bool;

    /// Ends the session after this message.
    fn end_session(&self);

    /// Ends the session when the process does, if the transport is tied to one.
    fn watch_process(&self, process: u32);
}

pub(crate) struct Call {
    pub session: Arc<Session>,
    /// None for a notification.
    pub id: Option<Id>,
    pub caller: Arc<dyn Caller>,
}
