# /// script
# requires-python = ">=3.11"
# dependencies = ["maturin==1.17.0", "wheel==0.48.0", "ziglang==0.15.2; sys_platform == 'linux'"]
# ///
"""Builds a release for one platform: an archive, a wheel, the npm packages and their checksums. It publishes nothing.

Run it as `pipx run .ci/release.py`, which fetches the tools above. It also needs Rust and npm.
"""

import argparse
import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CRATE = tomllib.loads((ROOT / "Cargo.toml").read_text(encoding="utf-8"))["package"]
VERSION = CRATE["version"]


@dataclass(frozen=True)
class Platform:
    """A target, with Node's names for its system and CPU."""

    os: str
    cpu: str

    @property
    def npm_name(self) -> str:
        return f"@kibitzer/{self.os}-{self.cpu}"


PLATFORMS = {
    "x86_64-unknown-linux-gnu": Platform("linux", "x64"),
    "aarch64-unknown-linux-gnu": Platform("linux", "arm64"),
    "x86_64-apple-darwin": Platform("darwin", "x64"),
    "aarch64-apple-darwin": Platform("darwin", "arm64"),
    "x86_64-pc-windows-msvc": Platform("win32", "x64"),
}
BUILD_ENVIRONMENT = {
    "CARGO_ZIGBUILD_PYTHON_PATH": sys.executable,
    # Otherwise the program needs the Visual C++ runtime, which Windows comes without.
    "CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS": "-C target-feature=+crt-static",
}


def run(program: str, *arguments: str | Path) -> str:
    """The output of a command. If it fails, so does the release."""
    # On Windows npm is `npm.cmd`, which only `which` finds.
    found = shutil.which(program) or sys.exit(f"release: {program} is not on the PATH")
    environment = os.environ | BUILD_ENVIRONMENT
    done = subprocess.run([found, *arguments], cwd=ROOT, env=environment, stdout=subprocess.PIPE, encoding="utf-8")
    if done.returncode:
        sys.exit(f"{done.stdout}release: `{program} {' '.join(map(str, arguments))}` failed")
    return done.stdout


def write(path: Path, text: str) -> Path:
    path.write_text(text, encoding="utf-8", newline="\n")
    return path


def copy(files: list[Path], folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    for file in files:
        shutil.copy(file, folder)
    return folder


def only(folder: Path, pattern: str) -> Path:
    (found,) = folder.glob(pattern)
    return found


def third_party_licences(target: str) -> str:
    """The notices of the crates that are linked into the engine, which their licences ask a binary to carry."""
    metadata = json.loads(run("cargo", "metadata", "--locked", "--format-version=1", "--filter-platform", target))
    tree = run("cargo", "tree", "--locked", "--edges=normal,no-proc-macro", "--prefix=none", "--target", target)
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    credits, users = [], defaultdict(list)
    for crate in metadata["packages"]:
        if not crate["source"] or (crate["name"], f"v{crate['version']}") not in linked:
            continue
        credits.append(f"{crate['name']} {crate['version']}: {crate['license']}. {crate['repository'] or ''}".strip())
        for file in sorted(Path(crate["manifest_path"]).parent.iterdir()):
            if file.is_file() and file.name.upper().startswith(("LICEN", "COPY", "NOTICE")):
                users[file.read_text(encoding="utf-8", errors="replace").strip()].append(crate["name"])
    preface = (
        "kibitzer contains Rust's standard library (MIT OR Apache-2.0), SQLite (public domain) and these crates.\n"
    )
    notices = [f"\n{'=' * 80}\nFrom {', '.join(names)}:\n\n{text}" for text, names in users.items()]
    return "\n".join([preface, *credits, *notices]) + "\n"


def build(target: str, debug: bool, work: Path) -> Path:
    """Compiles the engine, and returns the folder of its unpacked wheel."""
    flags = ["--profile=dev"] if debug else ["--release", "--strip", "--target", target]
    if PLATFORMS[target].os == "linux" and not debug:
        # Zig links against glibc 2.17, whatever this machine has. Maturin refuses the tag if the binary needs more.
        flags += ["--zig", "--compatibility=manylinux2014"]
    run(sys.executable, "-m", "maturin", "build", "--locked", "--out", work, *flags)
    run(sys.executable, "-m", "wheel", "unpack", "--dest", work / "wheel", only(work, "*.whl"))
    return only(work / "wheel", "*")


def pack_archive(files: list[Path], target: str, work: Path, out: Path) -> None:
    name = f"kibitzer-{VERSION}-{target}"
    copy(files, work / name)
    shutil.make_archive(str(out / name), "zip" if PLATFORMS[target].os == "win32" else "gztar", work, name)


def pack_npm(folder: Path, manifest: dict[str, object], out: Path) -> None:
    write(folder / "package.json", json.dumps(manifest, indent=2) + "\n")
    run("npm", "pack", "--silent", "--pack-destination", out, folder)


def pack_npm_engine(engine: Path, licences: list[Path], platform: Platform, work: Path, out: Path) -> None:
    """The package for one platform. It exports the engine's path."""
    folder = copy([engine, *licences], work / "engine")
    path = f'fileURLToPath(new URL("{engine.name}", import.meta.url))'
    write(folder / "index.js", f'import {{ fileURLToPath }} from "node:url";\n\nexport default {path};\n')
    manifest: dict[str, object] = {
        "name": platform.npm_name,
        "version": VERSION,
        "description": f"The engine of the kibitzer package, for {platform.os} on {platform.cpu}",
        "license": CRATE["license"],
        "type": "module",
        "exports": "./index.js",
        "os": [platform.os],
        "cpu": [platform.cpu],
        **({"libc": ["glibc"]} if platform.os == "linux" else {}),
        # Yarn would otherwise keep it in a zip file, from which nothing can run.
        "preferUnplugged": True,
    }
    pack_npm(folder, manifest, out)


def pack_npm_client(licences: list[Path], work: Path, out: Path) -> None:
    """The client, with the command and the engines that the source folder does without."""
    folder = copy(licences, shutil.copytree(ROOT / "clients/js", work / "client"))
    manifest = json.loads((folder / "package.json").read_bytes())
    manifest["version"] = VERSION
    manifest["files"].append("/LICENSE-*")
    manifest["bin"] = {"kibitzer": "command.js"}
    # npm would look for optional dependencies in the public registry, and `npm ci` wants them all in the lock file.
    for platform in PLATFORMS.values():
        manifest["peerDependencies"][platform.npm_name] = VERSION
        manifest["peerDependenciesMeta"][platform.npm_name] = {"optional": True}
    pack_npm(folder, manifest, out)


def release(target: str, debug: bool, work: Path) -> list[Path]:
    """Makes the release's files in `work`. The engine is compiled once, so all of them hold the same bytes."""
    out = work / "out"
    out.mkdir()
    wheel = build(target, debug, work)
    engine = only(wheel, "*.data/scripts/kibitzer*")
    own = sorted(ROOT.glob("LICENSE-*"))
    others = write(only(wheel, "*.dist-info/licenses") / "THIRD-PARTY-LICENSES", third_party_licences(target))
    run(sys.executable, "-m", "wheel", "pack", "--dest-dir", out, wheel)
    pack_archive([engine, ROOT / "README.md", *own, others], target, work, out)
    pack_npm_engine(engine, [*own, others], PLATFORMS[target], work, out)
    pack_npm_client(own, work, out)
    sums = [f"{hashlib.sha256(file.read_bytes()).hexdigest()}  {file.name}\n" for file in sorted(out.iterdir())]
    write(out / f"kibitzer-{VERSION}-{target}.sha256", "".join(sums))
    return sorted(out.iterdir())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    kind = parser.add_mutually_exclusive_group()
    kind.add_argument("--target", choices=PLATFORMS, metavar="TRIPLE", help="one of %(choices)s; by default Rust's own")
    kind.add_argument("--debug", action="store_true", help="package this machine's debug build, to try the packages")
    parser.add_argument("--out", type=Path, default=ROOT / "target/dist", help="the folder; by default target/dist")
    arguments = parser.parse_args()
    target = arguments.target or run("rustc", "--print=host-tuple").strip()
    if target not in PLATFORMS:
        parser.error(f"there is no release for {target}; give --target")
    with tempfile.TemporaryDirectory() as work:
        files = release(target, arguments.debug, Path(work))
        copy(files, arguments.out)
    for file in files:
        print(arguments.out / file.name)


if __name__ == "__main__":
    main()
