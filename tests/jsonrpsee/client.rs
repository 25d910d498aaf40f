//! jsonrpsee's own clients against the daemon: `KIBITZER_BIN`, or else the debug build.

use jsonrpsee_core::client::{ClientT, Error, SubscriptionClientT};
use jsonrpsee_core::params::{BatchRequestBuilder, ObjectParams};
use jsonrpsee_core::rpc_params;
use jsonrpsee_http_client::HttpClientBuilder;
use jsonrpsee_ws_client::WsClientBuilder;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

struct Daemon(Child);

impl Daemon {
    /// Also gives the address that it listens at.
    fn start() -> (Self, String) {
        let built = concat!(env!("CARGO_MANIFEST_DIR"), "/../../target/debug/kibitzer");
        let mut command = Command::new(std::env::var_os("KIBITZER_BIN").unwrap_or(built.into()));
        command.args(["serve", "--listen", "127.0.0.1:0"]).env_remove("KIBITZER_TOKEN").stderr(Stdio::piped());
        let (mut daemon, mut line) = (Self(command.spawn().expect("run `cargo build` first")), String::new());
        BufReader::new(daemon.0.stderr.as_mut().unwrap()).read_line(&mut line).unwrap();
        (daemon, line.trim_end().strip_prefix("listening on http://").expect(&line).into())
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

fn by_name(fields: Value) -> ObjectParams {
    let mut params = ObjectParams::new();
    fields.as_object().unwrap().iter().for_each(|(name, value)| params.insert(name, value).unwrap());
    params
}

async fn calls_errors_and_batches_work(client: &impl ClientT) {
    let setup = json!({"game": "fill", "position": {"colors": ["0123", "1234", "2345"]}});
    assert!(client.request::<bool, _>("isReady", rpc_params![]).await.unwrap());
    let analysis: Value = client.request("analyse", by_name(json!({"setup": setup, "depth": 99}))).await.unwrap();
    assert_eq!(analysis["score"]["outcome"], "draw");

    let illegal = client.request::<Value, _>("setPosition", by_name(json!({"game": "strands", "moves": ["f6"]}))).await;
    let Err(Error::Call(error)) = illegal else { panic!("{illegal:?}") };
    assert_eq!((error.code(), error.data().unwrap().get()), (1002, r#"{"index":0,"move":"f6"}"#));

    let mut batch = BatchRequestBuilder::new();
    batch.insert("setPosition", by_name(setup)).unwrap();
    batch.insert("perft", by_name(json!({"depth": 2}))).unwrap();
    let answers = client.batch_request::<Value>(batch).await.unwrap();
    assert_eq!(answers.into_iter().nth(1).unwrap().unwrap(), json!({"nodes": 25}));
    client.notification("initialized", rpc_params![]).await.unwrap();
}

#[tokio::test]
async fn over_http() {
    let (_daemon, address) = Daemon::start();
    calls_errors_and_batches_work(&HttpClientBuilder::new().build(format!("http://{address}")).unwrap()).await;
}

#[tokio::test]
async fn over_websocket_with_live_analysis() {
    let (_daemon, address) = Daemon::start();
    let client = WsClientBuilder::new().build(format!("ws://{address}")).await.unwrap();
    calls_errors_and_batches_work(&client).await;

    let mut infos = client.subscribe_to_method::<Value>("info").await.unwrap();
    let search =
        client.request::<Value, _>("analyse", by_name(json!({"setup": {"game": "strands"}, "infinite": true})));
    let stop = async {
        assert!(infos.next().await.unwrap().unwrap()["bestMove"].is_string());
        client.request::<Value, _>("stop", rpc_params![]).await
    };
    let (analysis, stopped) = tokio::join!(search, stop);
    assert_eq!((&analysis.unwrap()["reason"], stopped.unwrap()), (&json!("stopped"), json!({"stopped": 1})));
}
