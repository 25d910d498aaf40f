//! Printing the protocol's description.

use super::files::replace;
use crate::Registry;
use crate::protocol::openrpc;
use crate::terminal::unwritable;
use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Write openrpc.json, and a JSON Schema for each type in types/, into this folder instead
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
}

pub(super) fn run(args: Args, registry: Registry) -> Result<ExitCode, Box<dyn Error>> {
    let Some(folder) = args.out else {
        return super::print(&format!("{:#}\n", openrpc::document(&registry)));
    };
    std::fs::create_dir_all(folder.join("types")).map_err(|error| unwritable(folder.display(), error))?;
    for (name, schema) in openrpc::files(&registry) {
        let path = folder.join(name);
        replace(&path, format!("{schema:#}\n")).map_err(|error| unwritable(path.display(), error))?;
    }
    Ok(ExitCode::SUCCESS)
}
