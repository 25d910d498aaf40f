//! One session on stdin and stdout.

use super::framing::{Framing, Reader};
use super::inbox::Inbox;
use super::outbox::{LINGER_TIMEOUT, Outbox};
use super::pump::{Link, Pump};
use super::replies::Sink;
use super::{Daemon, logging, os};
use parking_lot::Mutex;
use std::fs::File;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Once, mpsc};
use std::time::Duration;

/// How long to wait for the rest of a message that looks cut short.
const PARTIAL_MESSAGE_TIMEOUT: Duration = Duration::from_millis(100);

/// Why the session is over.
#[derive(Debug)]
enum End {
    Input(io::Result<()>),
    Exit,
    ClientGone,
}

struct Stdout {
    outbox: Arc<Outbox>,
    framing: Mutex<Framing>,
    end: mpsc::Sender<End>,
    watching: Once,
}

impl Sink for Stdout {
    fn send(&self, message: String) {
        let framing = *self.framing.lock();
        self.outbox.send(framing.wrap(message));
    }

    fn outbox(&self) -> Option<&Outbox> {
        Some(&self.outbox)
    }

    fn is_only_client(&self) -> bool {
        true
    }

    fn watch_process(&self, process: u32) {
        if !os::is_visible(process) {
            return logging::print(&format!(
                "warning: processId {process} is not a process that this daemon can see, as when it runs in a \
                 container. It will serve until stdin or stdout closes."
            ));
        }
        // If the watching thread cannot start, a closed stdin or stdout still ends the session.
        self.watching.call_once(|| _ = spawn(&self.end, move || os::wait_for_exit(process).then_some(End::ClientGone)));
    }
}

/// Serves until the input ends, the client sends `exit`, the client is gone, or a playback is over. Threads that wait
/// on the standard streams cannot be woken, so the process should end next.
pub(crate) fn serve(daemon: &Daemon) -> io::Result<()> {
    let ((stdin, stdout), (end, ended)) = (os::standard_streams()?, mpsc::channel());
    let (stdout, broken) = (Arc::new(stdout), end.clone());
    let outbox = Outbox::new(stdout.clone(), move || _ = broken.send(End::ClientGone));
    let framing = Mutex::new(Framing::Lines);
    let sink = Arc::new(Stdout { outbox: outbox.clone(), framing, end: end.clone(), watching: Once::new() });
    let pump = Arc::new(Pump::new(daemon, Link::Stream, sink.clone()));
    let reading = pump.clone();
    spawn(&end, move || {
        // A daemon that can no longer read must not stay, or its client would wait for ever.
        let end = catch_unwind(AssertUnwindSafe(|| read(&stdin, &reading, &sink)));
        Some(end.unwrap_or_else(|_| End::Input(Err(io::Error::other("reading the input failed")))))
    })?;
    spawn(&end, move || os::wait_for_hangup(&stdout).then_some(End::ClientGone))?;
    if let Some(playback) = daemon.playback.clone() {
        spawn(&end, move || {
            playback.wait();
            Some(End::Exit)
        })?;
    }
    let mut end = ended.recv().unwrap_or(End::ClientGone);
    // A playback must judge all that the client sent before it went.
    while let (End::ClientGone, Some(_)) = (&end, &daemon.playback)
        && let Ok(next) = ended.recv_timeout(LINGER_TIMEOUT)
    {
        end = next;
    }
    tracing::info!(reason = ?end, "stopping");
    pump.abandon();
    match end {
        End::Input(result) => result?,
        End::Exit => outbox.flush(LINGER_TIMEOUT),
        End::ClientGone => {}
    }
    outbox.take_failure().map_err(|error| io::Error::other(format!("cannot write to standard output: {error}")))
}

fn read(stdin: &File, pump: &Arc<Pump>, stdout: &Stdout) -> End {
    let inbox = Inbox::new(pump.clone());
    let mut reader = Reader::live(os::Blocking(stdin), || os::has_input(stdin, PARTIAL_MESSAGE_TIMEOUT));
    let result = loop {
        let frame = match reader.next() {
            Ok(Some(frame)) => frame,
            ending => break ending.map(drop),
        };
        *stdout.framing.lock() = reader.framing();
        // Reading ahead would gain a deterministic session nothing, and an answer's framing would depend on timing.
        if pump.engine().shared().config.deterministic && !inbox.is_hosting(&frame) {
            pump.receive(frame);
        } else {
            // Another thread watches for a client that has gone.
            inbox.receive(frame, || false);
        }
        if pump.has_ended() {
            pump.finish();
            return End::Exit;
        }
        stdout.outbox.wait_for_room();
    };
    inbox.flush();
    pump.finish();
    stdout.outbox.flush(Duration::MAX);
    End::Input(result)
}

fn spawn(end: &mpsc::Sender<End>, wait: impl FnOnce() -> Option<End> + Send + 'static) -> io::Result<()> {
    let end = end.clone();
    std::thread::Builder::new().name("stdio".into()).spawn(move || wait().map(|why| _ = end.send(why))).map(drop)
}
