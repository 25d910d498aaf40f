"""Each package, installed as a user would, does its main job outside the checkout.

The files of a release are in test_release.py, and the npm package without an engine is in clients/js/test.
The two that compile the daemon again are marked `slow`. Run them with `.venv/bin/pytest -m slow`.
"""

import json
import re
import sys
import tarfile
import urllib.request
from pathlib import Path

import pytest

from daemon_fixtures import BINARY, ROOT, code_blocks, listening, run

BOARD_SOURCES = [path for path in (ROOT / "clients/web/src").rglob("[!.]*") if path.is_file()]
BOARD = {
    "": ROOT / "clients/web/index.html",
    "kibitzer.js": ROOT / "clients/js/kibitzer.js",
    **{path.relative_to(ROOT / "clients/web").as_posix(): path for path in BOARD_SOURCES},
}
CARGO_PACKAGE = ["cargo", "package", "--locked", "--allow-dirty"]


@pytest.fixture(autouse=True)
def _outside_the_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH")
    monkeypatch.delenv("KIBITZER_BIN")


def check_daemon(program):
    proof = json.loads(run(program, "analyse", "fill", "--preset=filler", "--size=5x4", "--depth=60", "--json"))
    assert proof["score"]["exact"]
    with listening(program=program) as (_, url):
        for route, source in BOARD.items():
            with urllib.request.urlopen(f"{url}/{route}") as response:
                assert response.read() == source.read_bytes(), route


def cargo_install(*source):
    """To save minutes, it builds without optimising kibitzer and keeps the compiled dependencies."""
    target = ["--target-dir", ROOT / "target/install"]
    # Cargo could take an earlier build, from other sources, for this one.
    run("cargo", "clean", "--package", "kibitzer", *target, cwd=ROOT)
    quickly = ["--debug", "--config=profile.dev.package.kibitzer.opt-level=0", *target]
    run("cargo", "install", "--locked", "--root", "installed", *quickly, *source)
    return Path("installed/bin/kibitzer").resolve()


def test_the_python_client_alone():
    pip = [sys.executable, "-m", "pip", "--disable-pip-version-check"]
    run(*pip, "wheel", "--no-deps", "--no-build-isolation", ROOT / "clients/python")
    run(sys.executable, "-m", "venv", "--without-pip", "env")
    run(*pip, "--python", "env", "install", "--no-deps", *Path().glob("*.whl"))
    assert list(Path("env").rglob("kibitzer/py.typed"))
    (example,) = code_blocks("clients/python/README.md", "python")
    assert "Score(" in run("env/bin/python", "-c", example)


def test_the_built_daemon_carries_the_web_board():
    check_daemon(BINARY)


def test_the_crate_holds_all_that_the_build_reads():
    packaged = {ROOT / name for name in run(*CARGO_PACKAGE, "--list", cwd=ROOT).splitlines()}
    # Cargo lists a build's inputs beside the program, as a rule for make.
    _, _, inputs = BINARY.with_suffix(".d").read_text().partition(": ")
    paths = {Path(word.replace("\\ ", " ")).resolve() for word in re.split(r"(?<!\\)\s+", inputs.strip())}
    needed = {path for path in paths if path.is_file() and not path.is_relative_to(BINARY.parent)}
    assert needed >= {ROOT / "src/lib.rs", *BOARD.values()}
    assert needed - packaged == set()


@pytest.mark.slow
@pytest.mark.timeout(3600)
def test_cargo_install_from_git():
    """It installs the last commit, so the web board must have no uncommitted change."""
    run("git", "clone", ROOT, "clone")
    check_daemon(cargo_install("--git", Path("clone").resolve().as_uri(), "kibitzer"))


@pytest.mark.slow
@pytest.mark.timeout(3600)
def test_cargo_install_from_the_crate(tmp_path):
    run(*CARGO_PACKAGE, "--no-verify", "--target-dir", tmp_path, cwd=ROOT)
    (crate,) = tmp_path.glob("package/*.crate")
    with tarfile.open(crate) as archive:
        archive.extractall(filter="data")
    program = cargo_install("--path", crate.stem)
    Path(crate.stem).rename("moved")
    check_daemon(program)
