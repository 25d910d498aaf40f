//! One session on a WebSocket.

use super::ws_frames::{Event, Reader, encode};
use super::{Response, Server, plain, signalled};
use crate::protocol::RpcError;
use crate::protocol::envelope::{Id, response};
use crate::transport::outbox::{FAREWELL, Outbox};
use crate::transport::pump::{Link, Pump};
use crate::transport::replies::Sink;
use hyper::body::{Bytes, Incoming};
use hyper::upgrade::Upgraded;
use hyper::{Request, StatusCode};
use hyper_util::rt::TokioIo;
use soketto::base::OpCode;
use std::io::{self, BufReader, Read};
use std::net::{Shutdown, TcpStream};
use std::sync::Arc;
use std::time::Instant;
use tokio::sync::{OwnedSemaphorePermit, oneshot};

/// The codes that a connection is closed with.
#[derive(Clone, Copy)]
#[repr(u16)]
enum Closure {
    Normal = 1000,
    GoingAway = 1001,
    ProtocolError = 1002,
    TryAgainLater = 1013,
}

pub(super) async fn upgrade(server: &Arc<Server>, request: Request<Incoming>) -> Response {
    let accepted = match soketto::handshake::http::Server::new().receive_request(&request) {
        Ok(accepted) => accepted,
        Err(error) => return plain(StatusCode::BAD_REQUEST, &format!("bad WebSocket handshake: {error}")),
    };
    let (server, seat, mut stopping) = (server.clone(), server.seat().await, server.stopping.subscribe());
    tokio::spawn(async move {
        let (stream, early) = into_blocking(hyper::upgrade::on(request).await.ok()?)?;
        let socket = Arc::new(Socket::new(stream));
        let pump = Arc::new(Pump::new(&server.daemon, Link::Stream, socket.clone()));
        let (thread_socket, thread_pump, (done, ended)) = (socket.clone(), pump.clone(), oneshot::channel::<()>());
        let session = move || {
            let closure = thread_socket.serve(&server, &thread_pump, &early, seat);
            thread_socket.close(closure);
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
    });
    accepted.map(|()| Default::default())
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
        self.outbox.send(encode(OpCode::Text, message.as_bytes()));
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

    /// A client with no seat is told so in a message, since a browser cannot see why a handshake failed.
    fn serve(
        &self,
        server: &Server,
        pump: &Pump,
        early: &[u8],
        seat: Result<OwnedSemaphorePermit, RpcError>,
    ) -> Closure {
        if let Err(error) = &seat {
            self.send(response(&Id::null(), Err(error.clone())));
            return Closure::TryAgainLater;
        }
        let mut reader = Reader::new(BufReader::new(early.chain(&*self.stream)));
        let (closure, is_listening) = loop {
            match reader.next() {
                Ok(Event::Message(frame)) => pump.receive(frame),
                Ok(Event::Ping(payload)) => self.outbox.send(encode(OpCode::Pong, &payload)),
                Ok(Event::Close) => break (Closure::Normal, false),
                Err(error) if error.kind() == io::ErrorKind::InvalidData => break (Closure::ProtocolError, false),
                Err(_) => break (Closure::GoingAway, *server.stopping.borrow()),
            }
            if pump.has_ended() {
                break (Closure::Normal, true);
            }
            self.outbox.wait_for_room();
        };
        if is_listening {
            pump.close();
            pump.finish();
        }
        pump.abandon();
        closure
    }

    fn close(&self, closure: Closure) {
        self.outbox.send_last(encode(OpCode::Close, &(closure as u16).to_be_bytes()));
        self.outbox.flush(FAREWELL);
        self.outbox.close();
        // Closing with input unread would reset the connection, and the client could lose our last messages.
        let _ = self.stream.shutdown(Shutdown::Write);
        let (started, _) = (Instant::now(), self.stream.set_read_timeout(Some(FAREWELL)));
        while started.elapsed() < FAREWELL && (&*self.stream).read(&mut [0; 4096]).is_ok_and(|count| count > 0) {}
        let _ = self.stream.shutdown(Shutdown::Both);
    }
}
