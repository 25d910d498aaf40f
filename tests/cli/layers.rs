//! Each folder of `src/` imports only the layers below it.

use std::path::{Path, PathBuf};

/// Lowest first, as in `docs/architecture.md`.
const LAYERS: &str = "cpu input games search model hosted learning engine import protocol transport terminal process arena playtest text_protocols bench cli";

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let files = paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
}

/// The name after each `root`, or the first name of each path in the braces after it.
fn names_after<'a>(root: &str, code: &'a str) -> Vec<&'a str> {
    let names = |rest: &'a str| match rest.strip_prefix('{') {
        Some(list) => list.split(';').next().unwrap().split(',').filter_map(|path| words(path).next()).collect(),
        None => words(rest).take(1).collect::<Vec<_>>(),
    };
    code.split(root).skip(1).flat_map(names).collect()
}

#[test]
fn no_folder_imports_a_layer_above_it() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let lib = std::fs::read_to_string(src.join("lib.rs")).unwrap();
    let rank = |name: &str| LAYERS.split(' ').position(|layer| layer == name);
    // A public name belongs to the layer that `lib.rs` takes it from.
    let exports: Vec<_> = lib.split("\npub use ").skip(1).map(|rest| rest.split(';').next().unwrap()).collect();
    let exporter = |name: &str| words(exports.iter().find(|export| words(export).any(|word| word == name))?).next();
    let (mut faults, mut imports) = (vec![], 0);
    for path in sources(&src) {
        let parts: Vec<_> = path.strip_prefix(&src).unwrap().iter().map(|part| part.to_str().unwrap()).collect();
        let [folder, .., file] = parts[..] else { continue };
        let own = rank(folder).unwrap_or_else(|| panic!("src/{folder} has no place among the layers"));
        let text = std::fs::read_to_string(&path).unwrap();
        let code = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n");
        let climb = "super::".repeat(parts.len() - usize::from(file == "mod.rs"));
        let climbed = names_after(&climb, code.split("#[cfg(test)]\nmod tests {").next().unwrap());
        for name in names_after("crate::", &code).into_iter().chain(climbed) {
            imports += 1;
            if rank(name).or_else(|| rank(exporter(name)?)).is_some_and(|other| other > own) {
                faults.push(format!("{} imports {name}", path.display()));
            }
        }
    }
    assert!(faults.is_empty() && imports > 500, "of {imports} imports: {faults:#?}");
}
