use crate::support::*;
use rusqlite::{Connection, OpenFlags};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use tempfile::TempDir;

pub fn scratch() -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("store.sqlite");
    (folder, path)
}

pub fn serve(path: &Path) -> Daemon {
    Daemon::start(kibitzer("serve --store").arg(path))
}

/// The results in the file; 0 while there is none.
pub fn rows(path: &Path) -> u32 {
    let file = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY);
    file.and_then(|file| file.query_row("SELECT count(*) FROM results", [], |row| row.get(0))).unwrap_or(0)
}

/// A search of a board too large to solve.
pub fn search(seed: u64, depth: u32) -> Value {
    let setup = json!({"game": "fill", "position": {"width": 24, "height": 24, "seed": seed}});
    json!({"setup": setup, "algorithm": "minimax", "depth": depth})
}

pub fn with(mut params: Value, name: &str, value: Value) -> Value {
    params[name] = value;
    params
}

pub fn is_cached(daemon: &mut Daemon, params: Value) -> bool {
    daemon.call("analyse", params)["cached"] == true
}

#[test]
fn a_kept_result_answers_only_what_it_meets() {
    let mut daemon = Daemon::start(&mut kibitzer("serve"));
    let restricted = [("searchMoves", json!(["1"])), ("skill", json!(5))];
    for (name, value) in restricted.clone() {
        assert!(!is_cached(&mut daemon, with(search(1, 4), name, value)));
    }
    let first = daemon.call("analyse", search(1, 4));
    let again = daemon.call("analyse", search(1, 3));
    assert!(first["cached"].is_null() && again["cached"] == true);
    assert_eq!((&again["lines"], &again["nodes"], &again["depth"]), (&first["lines"], &json!(0), &json!(4)));
    let more = [("multiPv", json!(2)), ("ownership", json!(true)), ("algorithm", json!("mcts"))];
    for (name, value) in restricted.into_iter().chain(more) {
        assert!(!is_cached(&mut daemon, with(search(1, 2), name, value)), "{name}");
    }
    daemon.call("clearTable", json!({}));
    assert!(!is_cached(&mut daemon, search(1, 3)));
}

#[test]
fn a_result_survives_kill_9_and_clear_table_and_is_the_first_info() {
    let (_folder, path) = scratch();
    let mut daemon = serve(&path);
    let first = daemon.call("analyse", search(1, 4));
    let depth = || Connection::open(&path)?.query_row("SELECT depth FROM results", [], |row| row.get(0));
    eventually(|| depth() == Ok(4));
    drop(daemon);
    let mut daemon = serve(&path);
    daemon.call("clearTable", json!({}));
    daemon.send("analyse", search(1, 5));
    let info = daemon.receive()["params"].take();
    assert_eq!((&info["cached"], &info["lines"], &info["reason"]), (&json!(true), &first["lines"], &Value::Null));
}

#[test]
fn a_kept_result_stands_in_for_a_search_that_has_not_caught_up() {
    let (_folder, path) = scratch();
    let mut daemon = serve(&path);
    let deep = daemon.call("analyse", search(1, 6));
    daemon.close();
    let brief = serve(&path).call("analyse", with(search(1, 9), "nodes", json!(3)));
    assert_eq!((&brief["lines"], &brief["depth"]), (&deep["lines"], &json!(6)));
    assert!(brief["cached"].is_null() && brief["reason"] == "nodes" && brief["nodes"] != deep["nodes"], "{brief}");
}

#[test]
fn the_analyse_command_keeps_its_result() {
    let (_folder, path) = scratch();
    let analyse = || run(kibitzer("analyse fill --size 24 --depth 3 --json --store").arg(&path), "").json();
    let (first, again) = (analyse(), analyse());
    assert!(first["cached"].is_null() && again["cached"] == true, "{again}");
    assert_eq!(again["lines"], first["lines"]);
}

#[test]
fn a_closed_store_is_one_file() {
    let (_folder, path) = small_store();
    assert_eq!(rows(&path), 1);
}

#[test]
fn a_path_that_cannot_be_a_store_is_named() {
    let (folder, path) = scratch();
    run(kibitzer("serve --store").arg(folder.path()), "").failed_with("not a kibitzer store");
    run(kibitzer("serve --store").arg(path.join("file")), "").failed_with("folder does not exist");
}

#[test]
fn the_progress_of_a_killed_search_is_kept() {
    let (_folder, path) = scratch();
    let mut daemon = serve(&path);
    daemon.send("analyse", json!({"setup": search(1, 0)["setup"], "algorithm": "minimax", "infinite": true}));
    eventually(|| rows(&path) == 1);
    drop(daemon);
    assert!(is_cached(&mut serve(&path), search(1, 1)));
}

#[test]
fn daemons_share_a_file_and_the_deeper_result_stays() {
    let (_folder, path) = scratch();
    let mut daemons = [(); 4].map(|()| serve(&path));
    for seed in 0..10 {
        for (depth, daemon) in [2, 5, 1, 3].into_iter().zip(&mut daemons) {
            daemon.send("analyse", search(seed, depth));
        }
        daemons.iter_mut().for_each(|daemon| while daemon.receive()["id"] != 1 {});
    }
    assert_eq!(daemons.map(Daemon::close).concat(), "");
    let mut daemon = serve(&path);
    // This search ends at once, with less than the file has.
    daemon.call("analyse", with(search(0, 9), "nodes", json!(50)));
    daemon.close();
    let mut daemon = serve(&path);
    assert!((0..10).all(|seed| is_cached(&mut daemon, search(seed, 5))));
}

#[test]
fn a_locked_file_delays_no_search_and_loses_nothing() {
    let (_folder, path) = scratch();
    let mut daemon = serve(&path);
    daemon.call("isReady", json!({}));
    let rival = Connection::open(&path).unwrap();
    rival.execute_batch("BEGIN IMMEDIATE").unwrap();
    (0..5).for_each(|seed| drop(daemon.call("analyse", search(seed, 2))));
    rival.execute_batch("COMMIT").unwrap();
    eventually(|| rows(&path) == 5);
}

#[test]
fn results_that_a_lock_keeps_out_until_the_exit_get_a_warning() {
    let (_folder, path) = scratch();
    let mut daemon = serve(&path);
    daemon.call("isReady", json!({}));
    let rival = Connection::open(&path).unwrap();
    rival.execute_batch("BEGIN IMMEDIATE").unwrap();
    (0..5).for_each(|seed| drop(daemon.call("analyse", search(seed, 2))));
    let stderr = daemon.close();
    assert!(stderr.contains("results were not saved") && stderr.contains("another program held its lock"), "{stderr}");
}

/// Permissions do not bind root, so under root the daemon runs as another user, from a copy that this user can reach.
#[cfg(unix)]
#[test]
fn a_read_only_store_is_read_and_is_written_again_once_it_can_be() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
    use std::os::unix::process::CommandExt;
    const NOBODY: u32 = 65_534;
    let set_mode = |path: &Path, mode| std::fs::set_permissions(path, PermissionsExt::from_mode(mode)).unwrap();
    let home = tempfile::tempdir().unwrap();
    let (binary, folder) = (home.path().join("kibitzer"), home.path().join("my #1 store?"));
    let (path, index) = (folder.join("store"), folder.join("store-shm"));
    let is_root = home.path().metadata().unwrap().uid() == 0;
    std::fs::create_dir(&folder).unwrap();
    if is_root {
        // A copy made by this process could be held open for writing by another test's child.
        assert!(std::process::Command::new("cp").arg(BINARY).arg(&binary).status().unwrap().success());
        set_mode(home.path(), 0o755);
        chown(&folder, Some(NOBODY), None).unwrap();
    }
    let start = || {
        let mut command = std::process::Command::new(if is_root { &binary } else { Path::new(BINARY) });
        if is_root {
            command.uid(NOBODY);
        }
        Daemon::start(command.args(["serve", "--store"]).arg(&path))
    };
    let files = || folder.read_dir().unwrap().count();
    let only_reads = |seed, cause: &str| {
        let (files_before, mut daemon) = (files(), start());
        assert!(is_cached(&mut daemon, search(seed, 2)) && !is_cached(&mut daemon, search(99, 2)), "{cause}");
        let stderr = daemon.close();
        assert!(stderr.contains("results are not being saved") && stderr.contains(cause), "{stderr}");
        assert_eq!(files(), files_before, "{cause}");
    };
    let mut daemon = start();
    daemon.call("analyse", search(1, 2));
    daemon.close();
    eventually(|| start().close().is_empty() && files() == 1);

    set_mode(&path, 0o444);
    only_reads(1, "the file is read-only");
    set_mode(&path, 0o644);
    set_mode(&folder, 0o555);
    only_reads(1, "its folder is read-only");
    set_mode(&folder, 0o755);

    // The owner writes on, with the file closed in between and then with it open.
    set_mode(&path, 0o444);
    let mut reader = start();
    assert!(is_cached(&mut reader, search(1, 2)));
    set_mode(&path, 0o644);
    let mut owner = start();
    (100..140).for_each(|seed| drop(owner.call("analyse", search(seed, 2))));
    owner.close();
    assert!((100..140).all(|seed| is_cached(&mut reader, search(seed, 2))));
    let mut owner = start();
    owner.call("analyse", search(140, 2));
    eventually(|| reader.call("analyse", with(search(140, 2), "nodes", json!(1)))["depth"] == 2);
    assert!(reader.close().contains("the file is read-only") && owner.close().is_empty());

    // A killed daemon leaves its latest result in the log.
    let mut daemon = start();
    daemon.call("analyse", search(2, 2));
    eventually(|| is_cached(&mut start(), with(search(2, 2), "nodes", json!(1))));
    drop(daemon);
    set_mode(&path, 0o444);
    only_reads(2, "the file is read-only");
    let index_bytes = std::fs::read(&index).unwrap();
    std::fs::remove_file(&index).unwrap();
    only_reads(2, "the file is read-only");

    // Another program that reads a read-only store leaves a read-only index.
    std::fs::write(&index, index_bytes).unwrap();
    chown(&index, is_root.then_some(NOBODY), None).unwrap();
    set_mode(&index, 0o444);
    set_mode(&path, 0o644);
    let mut daemon = start();
    daemon.call("analyse", search(3, 2));
    eventually(|| is_cached(&mut start(), with(search(3, 2), "nodes", json!(1))));
    assert_eq!(daemon.close(), "");
}

/// Windows has an attribute in place of permissions, and other names for files and for SQLite's drivers.
#[cfg(windows)]
#[test]
fn a_read_only_store_is_read() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my #1 störe");
    let mut daemon = serve(&path);
    daemon.call("analyse", search(1, 2));
    eventually(|| rows(&path) == 1);
    // A killed daemon leaves its result in the log.
    drop(daemon);
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(&path, permissions).unwrap();
    let only_reads = || {
        let mut daemon = serve(&path);
        assert!(is_cached(&mut daemon, search(1, 2)));
        assert!(daemon.close().contains("the file is read-only"));
    };
    only_reads();
    std::fs::remove_file(folder.path().join("my #1 störe-shm")).unwrap();
    only_reads();
}

#[test]
fn rows_that_cannot_be_read_get_one_warning_and_hide_no_others() {
    let (_folder, path) = scratch();
    let mut daemon = serve(&path);
    (0..2).for_each(|seed| drop(daemon.call("analyse", search(seed, 2))));
    eventually(|| is_cached(&mut serve(&path), with(search(1, 2), "nodes", json!(1))));
    daemon.close();
    let spoilt = "INSERT INTO results SELECT position, 'a', 'no number', 1, 0, 1, 0, 1, 1, analysis FROM results
        UNION SELECT position, 'b', 0, 1, 0, 1, 0, 1, 1, '{' FROM results";
    Connection::open(&path).unwrap().execute_batch(spoilt).unwrap();
    let mut daemon = serve(&path);
    assert!((0..2).all(|seed| is_cached(&mut daemon, search(seed, 2))));
    assert_eq!(daemon.close().matches("has results that cannot be read").count(), 1);
}

/// A closed store with one result, that of `search(1, 2)`.
fn small_store() -> (TempDir, PathBuf) {
    let (folder, path) = scratch();
    let mut daemon = serve(&path);
    daemon.call("analyse", search(1, 2));
    daemon.close();
    // Closing is given a few seconds, which a busy disk can overrun; the log then stays for the next run.
    eventually(|| serve(&path).close().is_empty() && folder.path().read_dir().unwrap().count() == 1);
    (folder, path)
}

#[test]
fn an_unreadable_or_illegal_result_is_searched_again() {
    for (edit, is_usable) in [("analysis", true), ("'{'", false), ("json_set(analysis, '$.bestMove', 'z9')", false)] {
        let (_folder, path) = small_store();
        Connection::open(&path).unwrap().execute_batch(&format!("UPDATE results SET analysis = {edit}")).unwrap();
        assert_eq!(is_cached(&mut serve(&path), search(1, 1)), is_usable, "{edit}");
    }
}

#[test]
fn a_damaged_newer_or_foreign_file_is_refused_and_left_untouched() {
    let good = std::fs::read(sample("store-v1.sqlite")).unwrap();
    let edited = |statements: &str| {
        let (_folder, path) = scratch();
        std::fs::write(&path, &good).unwrap();
        Connection::open(&path).unwrap().execute_batch(statements).unwrap();
        std::fs::read(path).unwrap()
    };
    for (bytes, words) in [
        (b"x".to_vec(), "not a kibitzer store"),
        (b"my notes\n".repeat(100), "not a kibitzer store"),
        (edited("PRAGMA application_id = 0"), "not a kibitzer store"),
        (edited("PRAGMA user_version = 3"), "version 3, newer"),
        (edited("DROP TABLE results"), "damaged"),
        (good[..50].to_vec(), "damaged"),
        (good[..4096].to_vec(), "damaged"),
        (good[..good.len() - 100].to_vec(), "cut short"),
        (good[..good.len() - 1].to_vec(), "cut short"),
        ([&good[..4096], &vec![0xff; good.len() - 4096]].concat(), "damaged"),
    ] {
        let (folder, path) = scratch();
        std::fs::write(&path, &bytes).unwrap();
        run(kibitzer("serve --store").arg(&path), "").failed_with(words);
        assert!(std::fs::read(&path).unwrap() == bytes && folder.path().read_dir().unwrap().count() == 1, "{words}");
    }
}

/// A limit on the size of files stands in for a full disk, from the start or after some results.
#[cfg(unix)]
#[test]
fn a_full_disk_costs_only_persistence() {
    for blocks in [0, 160] {
        let (_folder, path) = scratch();
        let script = format!("ulimit -f {blocks}; exec \"$0\" serve --store \"$1\"");
        let mut daemon = Daemon::start(std::process::Command::new("sh").args(["-c", &script, BINARY]).arg(&path));
        assert!((0..200).all(|seed| !is_cached(&mut daemon, search(seed, 1))));
        assert!(is_cached(&mut daemon, search(199, 1)));
        assert_eq!(daemon.close().matches("results are not being saved").count(), 1);
        serve(&path).close();
        assert!(rows(&path) < 200);
    }
}
