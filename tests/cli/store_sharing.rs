//! A store beside other programs that use its file. This process is one of them.

use crate::store::*;
use crate::support::*;
use kibitzer::{Config, Engine, Registry, Request};
use rusqlite::Connection;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::ops::Range;
use std::path::Path;

fn board(seed: u32) -> Value {
    json!({"width": 5, "height": 4, "seed": seed})
}

fn batch(seeds: Range<u32>) -> String {
    seeds.map(|seed| format!("{}\n", json!({"game": "filler", "position": board(seed)}))).collect()
}

/// Another kibitzer adds results. As it closes the file, it removes the log unless it sees someone else's lock.
fn write_from_outside(path: &Path, seeds: Range<u32>) {
    run(kibitzer("analyse --batch - --threads 1 --store").arg(path), batch(seeds)).succeeded();
}

fn check_soundness(path: &Path) {
    let verdict = Connection::open(path).unwrap().query_row("PRAGMA integrity_check", [], |row| row.get(0));
    assert_eq!(verdict, Ok(String::from("ok")));
}

#[test]
fn a_batch_that_is_killed_beside_a_reader_and_a_writer_loses_no_row() {
    let (_folder, path) = scratch();
    write_from_outside(&path, 100..150);
    let mut child = spawn(kibitzer("analyse --batch - --threads 4 --store").arg(&path));
    let (mut input, mut output) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    let mut analyse = |seeds: Range<u32>| {
        input.write_all(batch(seeds.clone()).as_bytes()).unwrap();
        assert_eq!(output.by_ref().take(seeds.len()).count(), seeds.len());
    };
    analyse(0..4);
    Connection::open(&path).unwrap().execute_batch("SELECT count(*) FROM results").unwrap();
    analyse(4..20);
    write_from_outside(&path, 200..230);
    analyse(20..30);
    eventually(|| rows(&path) == 110);
    child.kill().unwrap();
    child.wait().unwrap();
    check_soundness(&path);
    assert_eq!(rows(&path), 110);
}

#[test]
fn engines_of_one_process_keep_its_locks_and_each_others_results() {
    let (_folder, path) = scratch();
    write_from_outside(&path, 100..110);
    let start = || Engine::new(Registry::default(), Config::default().hash_mb(1).store(&path)).unwrap();
    let analyse = |engine: &Engine, seed| {
        let position = engine.position("filler", Value::Null, board(seed)).unwrap();
        engine.analyse(&position, Request::default(), |_| ()).unwrap().cached
    };
    let (first, second) = (start(), start());
    assert!(!analyse(&first, 0));
    drop(first);
    assert!(analyse(&second, 0));
    write_from_outside(&path, 110..120);
    assert!(analyse(&second, 110) && !analyse(&second, 1));
    write_from_outside(&path, 120..130);
    assert!(!analyse(&second, 2));
    drop(second);
    check_soundness(&path);
    assert_eq!(rows(&path), 33);
}

/// Windows does not let an open file move.
#[cfg(unix)]
#[test]
fn a_store_that_is_renamed_in_use_keeps_its_rows() {
    let (folder, path) = scratch();
    let mut daemon = serve(&path);
    (0..3).for_each(|seed| drop(daemon.call("analyse", search(seed, 2))));
    eventually(|| rows(&path) == 3);
    let renamed = folder.path().join("renamed");
    std::fs::rename(&path, &renamed).unwrap();
    daemon.call("analyse", search(3, 2));
    assert!(daemon.close().contains("it has been renamed"));
    check_soundness(&renamed);
    assert_eq!(rows(&renamed), 3);
}
