//! Positions in the forms that people hold them in.

use crate::support::*;
use serde_json::{Value, json};
use std::path::Path;

fn file(name: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/files").join(name)).unwrap()
}

/// The heading, the drawing and who is to move.
#[track_caller]
fn position(arguments: &str, input: impl AsRef<[u8]>) -> String {
    let out = run(&mut kibitzer(&format!("analyse {arguments} --nodes 1")), input).succeeded().out;
    out.split("\nPlay ").next().unwrap().into()
}

fn separated(rows: &str, by: &str) -> String {
    rows.lines().map(|row| row.chars().map(String::from).collect::<Vec<_>>().join(by) + "\n").collect()
}

#[test]
fn filler_tells_the_colour_by_name() {
    let out = run(&mut kibitzer("analyse filler - --infinite"), file("filler-digits.txt")).succeeded().out;
    assert!(out.contains("Play 3 (blue): a proven win by 4."), "{out}");
    let after = |moves: &str| position(&format!("filler - --moves {moves}"), file("filler-digits.txt"));
    assert_eq!(after("Blue r 🟨"), after("3 0 2"));
}

#[test]
fn a_board_reads_the_same_however_it_is_written() {
    let digits = file("filler-digits.txt");
    let (clean, rows) = (position("filler -", &digits), digits.lines().collect::<Vec<_>>());
    let setup = format!("{:#}", json!({"game": "filler", "position": {"colors": rows}}));
    let named = ["letters.txt", "emoji.txt", "names.csv", "flat.txt", "matrix.json", "colors-matrix.json"];
    let mut forms: Vec<String> = named.map(|name| file(&format!("filler-{name}"))).into();
    forms.extend([" ", ",", "\t", ";", " | ", "\",\""].map(|by| separated(&digits, by)));
    let indexed: String = (0..).zip(separated(&digits, ",").lines()).map(|(n, row)| format!("{n},{row}\n")).collect();
    let numpy = format!("[[{}]]", separated(&digits, " ").trim().replace('\n', "]\n ["));
    forms.extend([
        file("filler-letters.txt").to_lowercase(),
        file("filler-letters.txt").replace('\n', ""),
        file("filler-names.csv").to_uppercase(),
        file("filler-emoji.txt").replace('⬛', "⬛\u{fe0f}"),
        format!("{:#}", serde_json::from_str::<Value>(&file("filler-matrix.json")).unwrap()),
        format!("0,1,2,3,4,5,6,7\n{}", separated(&digits, ",")),
        format!(",0,1,2,3,4,5,6,7\n{indexed}"),
        format!("# from my phone\n{digits}"),
        format!("Game with Mum, 3 May\n\n{digits}"),
        format!("```\n{digits}```\n"),
        format!("// from my phone\n{setup}"),
        format!("My board\n{setup}"),
        setup.replacen('\n', "\n  // as it stood\n", 1),
        json!(rows).to_string(),
        json!({"colors": rows}).to_string(),
        digits.replace('\n', "\r"),
        digits.replacen("\n135", "\n\n135", 1),
        file("filler-matrix.json").replace(", ", ".0, ").replace("].0", "]"),
        numpy,
        separated(&digits, " 0").replace('\n', "\n0").trim_end_matches("\n0").replacen("", "0", 1),
        separated(&digits, ".0,").replace('\n', ".0\n"),
        separated(&digits, ".000e+00 ").replace('\n', ".000e+00\n"),
        format!("id,game,board\n1,filler,{}\n", rows.join("/")),
        format!("Name;Colors\nMum;{}\n", rows.concat()),
    ]);
    let saved = [&digits, &setup, &file("filler-names.csv")].map(|text| as_people_save(text)).concat();
    for form in forms.into_iter().map(String::into_bytes).chain(saved) {
        assert_eq!(position("filler -", &form), clean, "{}", String::from_utf8_lossy(&form));
    }
    assert_eq!(position("-", file("filler-emoji.txt")), clean);
    assert_eq!(position(&format!("filler {}", file("filler-letters.txt").trim().replace('\n', "/")), ""), clean);
}

#[test]
fn what_is_in_doubt_is_asked() {
    for (arguments, input, words) in [
        ("fill -", file("two-boards.txt"), "Is this 2 boards, or one?"),
        ("fill -", file("two-boards-one-a-line.txt"), "Is this 2 boards, or one?"),
        ("fill - --boards many", file("two-boards.txt"), "--batch"),
        ("fill -", file("two-positions.jsonl"), "--batch"),
        ("filler -", format!("{0}\n{0}", file("filler-digits.txt")), "--batch"),
        ("fill -", file("pandas-header.csv"), "--numbering top"),
        ("-", file("filler-digits.txt"), "--preset battle, or --preset filler"),
        ("strands -", file("stones-no-turn.txt"), "--layout side4"),
        ("strands - --layout side4", file("stones-no-turn.txt").replacen("....", "1111", 1), "--turn 0, or --turn 1"),
        ("-", "1. e6 f5,f7".into(), "--layout classic, or --layout side6"),
    ] {
        run(&mut kibitzer(&format!("analyse {arguments}")), input).failed_with(words);
    }
    let joined = position("fill 0123/1230/2301/3210/2103/1032", "");
    assert_eq!(position("fill - --boards one", file("two-boards.txt")), joined);
    assert_eq!(position("fill - --numbering top", file("pandas-header.csv")), position("fill 31234/12340/23401", ""));
    assert!(position("strands - --layout side4", file("stones-no-turn.txt")).contains("player 1 (O) to move"));
}

#[test]
fn a_damaged_board_is_never_read_as_another() {
    let (digits, letters, names) = (file("filler-digits.txt"), file("filler-letters.txt"), file("filler-names.csv"));
    let matrix = file("filler-matrix.json");
    for (input, words) in [
        (file("filler-1to6.txt"), "colours count from 0"),
        (digits.replacen('0', "O", 1), "line 1: 'O' is not a cell"),
        (letters.replacen('K', "X", 1), "line 1: \"BYRXRYBG\" is not made of cells"),
        (names.replacen("black", "blakc", 1), "line 1: \"blakc\" is not made of cells"),
        (letters.replacen('K', "5", 2), "digits are mixed"),
        (separated(&digits, ",").replace("3,2", "32"), "line 1: \"32\" is several cells"),
        ("10 11 12\n13 14 15".into(), "line 1: \"10\" is a number of two digits"),
        (digits.replace("", "\0"), "line 1: a NUL byte (UTF-16 needs a byte-order mark)"),
        (matrix[..matrix.rfind(", [").unwrap()].into(), "cut off"),
        (matrix.replacen('3', "13", 1), "is several cells"),
        (digits.replace("25021023", "unknown").replace('\n', "\n\n"), "line 7: \"unknown\" is no row or move"),
        (file("filler-flat.txt")[1..].into(), "one row of 55 cells"),
        (r#"{"game":"fill","Position":{"seed":1}}"#.into(), "write `position`"),
        (r#"{"game":"fill","position":{"seed":1},"turn":1}"#.into(), "`turn` belongs in `position`"),
    ] {
        run(&mut kibitzer("analyse filler -"), input).failed_with(words);
    }
}

#[test]
fn padded_numbers_are_single_cells() {
    let clean = position("fill 343/452/041", "");
    let matrix = r#"[["03","04","03"],["04","05","02"],["00","04","01"]]"#;
    for form in ["03 04 03\n04 05 02\n00 04 01\n", r#"{"colors":["03,04,03","04,05,02","00,04,01"]}"#, matrix] {
        assert_eq!(position("fill -", form), clean, "{form}");
    }
}

#[test]
fn text_in_another_encoding_is_refused_by_its_line() {
    run(&mut kibitzer("analyse fill -"), b"012\n120\n# Zo\xe9").failed_with("line 3: invalid UTF-8; save the file");
    let games = b"{\"game\":\"fill\",\"id\":\"Zo\xe9\"}\n{\"game\":\"fill\",\"id\":\"Zo\xc3\xa9\"}";
    let ran = run(&mut kibitzer("analyse --batch - --nodes 1"), games);
    assert_eq!(json_lines(&ran.out).iter().map(|row| &row["id"]).collect::<Vec<_>>(), ["Zoé"]);
    ran.failed_with("line 1: invalid UTF-8");
}

#[test]
fn every_whole_game_beside_a_torn_line_is_read() {
    let game = r#"{"game":"strands","moves":["e6"],"record":{"players":["Zoé","b"],"scores":[1.5,0]}}"#;
    let mut daemon = Daemon::start(&mut kibitzer("serve"));
    for cut in (1..game.len()).filter(|&cut| game.is_char_boundary(cut)) {
        let torn = &game[..cut];
        let read = daemon.call("import", json!({"text": format!("{torn}\n{game}\n{torn}\n\n{game}\n{torn}\0\0")}));
        assert_eq!(read["setups"].as_array().unwrap().len(), 2, "{torn}");
        assert_eq!(read["notes"][2], "The game on line 6 is cut off, and was passed over.");
    }
    let torn = &game.as_bytes()[..game.find('é').unwrap() + 1];
    let input = [torn, b"\n", game.as_bytes(), b"\n", torn].concat();
    for (command, code) in [("analyse -", 0), ("analyse --batch -", 1), ("review -", 1)] {
        let ran = run(&mut kibitzer(&format!("{command} --nodes 8 --json")), &input);
        assert_eq!((json_lines(&ran.out).len(), ran.code), (1, Some(code)), "{ran:?}");
        assert!([1, 3].iter().all(|line| ran.err.contains(&format!("line {line}: invalid JSON: the line is cut off"))));
    }
    run(&mut kibitzer("analyse -"), torn).failed_with("cut off");
}

#[test]
fn only_the_order_of_abstractplays_results_counts() {
    let (mut daemon, mut record) = (Daemon::start(&mut kibitzer("serve")), json_lines(&file("abstractplay.json")));
    for (results, winners) in [([3, 100], json!([1])), ([-1, -2], json!([0])), ([0, 0], json!([0, 1]))] {
        (0..2).for_each(|seat| record[0]["header"]["players"][seat]["result"] = results[seat].into());
        let read = daemon.call("import", json!({"text": record[0].to_string()}));
        assert_eq!(read["setups"][0]["record"]["winners"], winners);
    }
}

#[test]
fn stones_show_whose_turn_it_is() {
    let record = run(&mut kibitzer("match strands --layout side4 -n 1 --each nodes=5 --out -"), "").succeeded().out;
    let rows = run(&mut kibitzer("analyse --batch - --every-position --nodes 1"), record).succeeded().out;
    for row in json_lines(&rows) {
        let stones = row["setup"]["position"]["stones"].to_string();
        let read = run(&mut kibitzer("analyse strands - --layout side4 --nodes 1 --json"), stones).json();
        assert_eq!(read["player"], row["player"], "{row}");
    }
}

#[test]
fn records_and_lists_of_moves_are_reviewed() {
    let moves = |options: &str, input: &[u8]| -> Vec<Value> {
        let review = run(&mut kibitzer(&format!("review - --nodes 8 --json {options}")), input).json();
        review["moves"].as_array().unwrap().iter().map(|judged| judged["move"].clone()).collect()
    };
    let whole = moves("", file("abstractplay.json").as_bytes());
    assert_eq!((whole.len(), &whole[1]), (24, &json!("a4,b1,f1,i3")));

    let list = file("movelist.txt");
    let forms = [
        list.clone(),
        list.to_uppercase(),
        list.replace(',', ", "),
        list.replace(". ", "."),
        format!("Round 3, board 1\n{list}\nresign"),
        "g3\na4,b1,f1,i3\nc5,g2\nb2,d2,d7".into(),
        "move,black,white\n1,g3,\"a4,b1,f1,i3\"\n2,\"c5,g2\",\"b2,d2,d7\"".into(),
        json!(whole[..4]).to_string(),
    ];
    for form in forms.map(String::into_bytes).into_iter().chain(as_people_save(&list)) {
        assert_eq!(moves("--layout size-5-fixed", &form), whole[..4], "{}", String::from_utf8_lossy(&form));
    }
    assert_eq!(moves("", list.as_bytes()), whole[..4]);

    for (word, heading) in [("resign", "by resignation"), ("timeout", "lost on time"), ("draw", "by agreement")] {
        let record = file("abstractplay-resigned.json").replace("resign", word);
        let out = run(&mut kibitzer("review - --nodes 8"), &record).succeeded().out;
        assert!(out.contains("3 moves, ") && out.contains(heading) && out.contains("player 2"), "{out}");
        assert!(position("strands -", record).contains("player 1 (O) to move"));
    }
    run(&mut kibitzer("review - --layout side5"), "g3\n\noops\n\nc5,g2").failed_with("line 3: \"oops\"");
    let other = file("abstractplay.json").replace("Strands", "Amazons");
    run(&mut kibitzer("review -"), other).failed_with("a record of \"Amazons\"");
    let bare = file("abstractplay.json").replace("startingPosition", "note");
    assert_eq!(moves("", bare.as_bytes()), whole);
    run(&mut kibitzer("review -"), bare.replace("size-5-fixed", "size-6-random")).failed_with("the board was random");
}

#[test]
fn a_screenshot_is_read_by_the_command_and_by_the_daemon() {
    const COLORS: [[u8; 3]; 6] =
        [[228, 66, 88], [164, 207, 92], [248, 222, 76], [84, 168, 240], [106, 76, 160], [64, 64, 64]];
    let digits = file("filler-digits.txt");
    let rows: Vec<&str> = digits.lines().collect();
    let picture = |covered: bool| {
        let pixel = |x: u32, y: u32| {
            let (column, row) = ((x / 30).wrapping_sub(1) as usize, (y / 30).wrapping_sub(4) as usize);
            let cell = rows.get(row).and_then(|row| row.as_bytes().get(column));
            let color = cell.map_or([208; 3], |digit| COLORS[usize::from(digit - b'0')]);
            image::Rgb(if covered && (row, column) == (2, 3) { [150, 100, 50] } else { color })
        };
        let mut png = std::io::Cursor::new(vec![]);
        image::RgbImage::from_fn(300, 540, pixel).write_to(&mut png, image::ImageFormat::Png).unwrap();
        png.into_inner()
    };
    assert_eq!(position("filler -", picture(false)), position("filler -", &digits));
    run(&mut kibitzer("analyse filler -"), picture(true)).failed_with("132?2530");

    let mut daemon = Daemon::start(&mut kibitzer("serve"));
    let params = |covered| json!({"image": data_encoding::BASE64.encode(&picture(covered))});
    assert_eq!(daemon.call("import", params(false))["setups"][0]["position"]["colors"], json!(rows));
    daemon.send("import", params(true));
    assert_eq!(daemon.receive()["error"]["data"]["draft"][2], "132?2530");
}
