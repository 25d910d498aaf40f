//! One session on a WebSocket.

use super::ws_frames::{Event, Reader, encode};
use super::{Response, Server, handshake, signalled};
use crate::protocol::RpcError;
use crate::protocol::envelope::refusal;
use crate::transport::inbox::Inbox;
use crate::transport::os;
use crate::transport::outbox::{LINGER_TIMEOUT, Outbox};
use crate::transport::pump::{Link, Pump};
use crate::transport::replies::Sink;
use hyper::body::{Bytes, Incoming};
use hyper::upgrade::Upgraded;
use hyper::{Request, StatusCode};
use hyper_util::rt::TokioIo;
use std::io::{self, BufReader, Read};
use std::net::{Shutdown, TcpStream};
use std::sync::Arc;
use std::time::Instant;
use tokio::sync::{OwnedSemaphorePermit, oneshot};
use tracing::{Instrument, Span};
use tungstenite::protocol::frame::coding::{CloseCode, Control, Data, OpCode};

pub(super) async fn upgrade(server: &Arc<Server>, mut request: Request<Incoming>) -> Response {
    let response = handshake::response(&mut request);
    if response.status() != StatusCode::SWITCHING_PROTOCOLS {
        return response;
    }
    let (server, permit, mut stopping) = (server.clone(), server.admit().await, server.stopping.subscribe());
    let connection = async move {
        let (stream, early) = into_blocking(hyper::upgrade::on(request).await.ok()?)?;
        let socket = Arc::new(Socket::new(stream));
        let pump = Arc::new(Pump::new(&server.daemon, Link::Stream, socket.clone()));
        let (thread_socket, thread_pump, (done, ended)) = (socket.clone(), pump.clone(), oneshot::channel::<()>());
        let span = Span::current();
        let session = move || {
            let _entered = span.enter();
            let code = thread_socket.serve(&server, &thread_pump, &early, permit);
            thread_socket.close(code);
            drop(done);
        };
        std::thread::Builder::new().name("websocket".into()).spawn(session).ok()?;
        let mut ended = std::pin::pin!(ended);
        tokio::select! {
            _ = &mut ended => {}
            () = signalled(&mut stopping) => {
                pump.close();
                let _ = socket.stream.shutdown(Shutdown::Read);
                let _ = ended.await;
            }
        }
        Some(())
    };
    tokio::spawn(connection.in_current_span());
    response
}

/// The socket, and what hyper had already read from it.
fn into_blocking(upgraded: Upgraded) -> Option<(TcpStream, Bytes)> {
    let parts = upgraded.downcast::<TokioIo<tokio::net::TcpStream>>().ok()?;
    let stream = parts.io.into_inner().into_std().ok()?;
    stream.set_nonblocking(false).ok()?;
    Some((stream, parts.read_buf))
}

struct Socket {
    stream: Arc<TcpStream>,
    outbox: Arc<Outbox>,
}

impl Sink for Socket {
    fn send(&self, message: String) {
        self.outbox.send(encode(OpCode::Data(Data::Text), message.as_bytes()));
    }

    fn outbox(&self) -> Option<&Outbox> {
        Some(&self.outbox)
    }
}

impl Socket {
    fn new(stream: TcpStream) -> Self {
        let stream = Arc::new(stream);
        let broken = stream.clone();
        Self { outbox: Outbox::new(stream.clone(), move || _ = broken.shutdown(Shutdown::Both)), stream }
    }

    /// A client that gets no connection slot is told so in a message, since a browser cannot see why a handshake failed.
    fn serve(
        &self,
        server: &Server,
        pump: &Arc<Pump>,
        early: &[u8],
        permit: Result<OwnedSemaphorePermit, RpcError>,
    ) -> CloseCode {
        if let Err(error) = &permit {
            self.send(refusal(error.clone()));
            return CloseCode::Again;
        }
        let mut reader = Reader::new(BufReader::new(early.chain(&*self.stream)));
        let inbox = Inbox::new(pump.clone());
        let (code, awaits_answers) = loop {
            match reader.next() {
                Ok(Event::Message(frame)) => {
                    if !inbox.receive(frame, || os::peer_has_closed(&self.stream)) {
                        break (CloseCode::Away, *server.stopping.borrow());
                    }
                }
                Ok(Event::Ping(payload)) => self.outbox.send(encode(OpCode::Control(Control::Pong), &payload)),
                Ok(Event::Close) => break (CloseCode::Normal, false),
                Err(error) if error.kind() == io::ErrorKind::InvalidData => {
                    tracing::warn!(%error, "the client broke the WebSocket protocol");
                    break (CloseCode::Protocol, false);
                }
                Err(_) => break (CloseCode::Away, *server.stopping.borrow()),
            }
            if pump.has_ended() {
                break (CloseCode::Normal, true);
            }
            self.outbox.wait_for_room();
        };
        if awaits_answers {
            pump.close();
            inbox.flush();
            pump.finish();
        }
        pump.abandon();
        code
    }

    fn close(&self, code: CloseCode) {
        tracing::debug!(%code, "closing the WebSocket");
        self.outbox.send_last(encode(OpCode::Control(Control::Close), &u16::from(code).to_be_bytes()));
        self.outbox.flush(LINGER_TIMEOUT);
        self.outbox.close();
        // Closing with input unread would reset the connection, and the client could lose our last messages.
        let _ = self.stream.shutdown(Shutdown::Write);
        let (started, _) = (Instant::now(), self.stream.set_read_timeout(Some(LINGER_TIMEOUT)));
        while started.elapsed() < LINGER_TIMEOUT && (&*self.stream).read(&mut [0; 4096]).is_ok_and(|count| count > 0) {}
        let _ = self.stream.shutdown(Shutdown::Both);
    }
}
