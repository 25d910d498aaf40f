//! Stores that earlier releases wrote.

use crate::store::*;
use rusqlite::Connection;
use serde_json::{Value, json};
use std::path::Path;

/// Every row, as the request that it answers and its analysis.
fn contents(path: &Path) -> Vec<(Value, Value)> {
    let (file, parse) = (Connection::open(path).unwrap(), |text: String| serde_json::from_str::<Value>(&text).unwrap());
    let mut rows = file.prepare("SELECT position, algorithm, multi_pv, ownership, analysis FROM results").unwrap();
    let rows = rows.query_map([], |row| {
        let (mut setup, analysis) = (parse(row.get(0)?), parse(row.get(4)?));
        setup.as_object_mut().unwrap().remove("player");
        let (algorithm, lines, ownership): (String, u32, bool) = (row.get(1)?, row.get(2)?, row.get(3)?);
        let depth = &analysis["depth"];
        let request =
            json!({"setup": setup, "algorithm": algorithm, "multiPv": lines, "ownership": ownership, "depth": depth});
        Ok((request, analysis))
    });
    rows.unwrap().map(Result::unwrap).collect()
}

/// Equal in all that was stored, however a number is spelled.
fn holds(stored: &Value, served: &Value) -> bool {
    match (stored, served) {
        (Value::Object(fields), _) => fields.iter().all(|(name, field)| holds(field, &served[name])),
        (Value::Array(ours), Value::Array(theirs)) => {
            ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(ours, theirs)| holds(ours, theirs))
        }
        (Value::Number(number), _) => number.as_f64() == served.as_f64(),
        _ => stored == served,
    }
}

#[test]
fn every_row_is_kept_and_every_estimate_served_and_old_proofs_are_made_again() {
    let releases = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/promises").read_dir().unwrap();
    let stores = releases.map(|release| release.unwrap().path().join("store-v1.sqlite")).filter(|store| store.exists());
    let mut counts = [0, 0];
    for frozen in stores {
        let (_folder, path) = scratch();
        std::fs::write(&path, std::fs::read(frozen).unwrap()).unwrap();
        let own =
            "CREATE INDEX by_depth ON results (depth); CREATE VIEW solved AS SELECT * FROM results WHERE proof > 3";
        Connection::open(&path).unwrap().execute_batch(own).unwrap();
        let before = contents(&path);
        assert_eq!(serve(&path).close(), "");
        assert_eq!(contents(&path).len(), before.len());
        assert!(contents(&path).iter().all(|row| before.contains(row)));
        Connection::open(&path).unwrap().execute_batch("DROP INDEX by_depth; SELECT * FROM solved").unwrap();

        let mut daemon = serve(&path);
        // Version 1 does not say which code a hosted game's row belongs to.
        for (request, stored) in before.into_iter().filter(|(request, _)| request["setup"]["host"].is_null()) {
            let (served, is_proof) = (daemon.call("analyse", request.clone()), !stored["score"]["outcome"].is_null());
            assert_eq!(served["cached"] == true, !is_proof, "{request}");
            let names: &[_] =
                if is_proof { &["score"] } else { &["score", "lines", "depth", "ownership", "algorithm"] };
            assert!(names.iter().all(|&name| holds(&stored[name], &served[name])), "{stored} {served}");
            counts[usize::from(is_proof)] += 1;
        }
    }
    assert!(counts[0] >= 9 && counts[1] >= 4, "{counts:?}");
}

#[test]
fn a_faulty_provers_row_stays_until_a_new_proof_replaces_it() {
    let (_folder, path) = scratch();
    let setup = json!({"game": "filler", "position": {"width": 6, "height": 5, "seed": 1}});
    let analyse = |nodes: u64| {
        let mut daemon = serve(&path);
        let analysis = daemon.call("analyse", json!({"setup": setup, "nodes": nodes}));
        daemon.close();
        analysis
    };
    let truth = analyse(1 << 40);
    let falsify = "UPDATE results SET prover = 0, analysis = json_set(analysis, '$.score.margin', 99)";
    Connection::open(&path).unwrap().execute_batch(falsify).unwrap();
    assert_eq!((&analyse(30)["score"]["exact"], rows(&path)), (&json!(false), 2));
    let again = analyse(1 << 40);
    assert_eq!((&again["score"], &again["cached"], rows(&path)), (&truth["score"], &Value::Null, 1));
    assert_eq!(analyse(30)["cached"], true);
}
