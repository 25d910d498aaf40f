"""The files of a release, installed as a user would, with no other kibitzer in reach.

They are made from the debug build. To test a real release for this machine, name its folder in KIBITZER_RELEASE.
"""

import base64
import hashlib
import http.server
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tarfile
import threading
import tomllib
import urllib.parse
import zipfile
from pathlib import Path

import pytest

from daemon_fixtures import ROOT, code_blocks, run

# Time to compile the debug build, if that has not been done.
pytestmark = pytest.mark.timeout(1800)

GIVEN = os.environ.get("KIBITZER_RELEASE") and Path(os.environ["KIBITZER_RELEASE"]).resolve()
VERSION = tomllib.loads((ROOT / "Cargo.toml").read_text(encoding="utf-8"))["package"]["version"]
ENGINE, SCRIPTS = ("kibitzer.exe", "Scripts") if os.name == "nt" else ("kibitzer", "bin")
LICENCES = {"LICENSE-APACHE", "LICENSE-MIT", "THIRD-PARTY-LICENSES"}
PIP = [sys.executable, "-m", "pip", "--disable-pip-version-check"]
NODE, NPM = shutil.which("node"), shutil.which("npm")
PROOF = ["analyse", "fill", "--preset=filler", "--size=5x4", "--depth=60", "--json"]
(PYTHON_EXAMPLE,) = code_blocks("clients/python/README.md", "python")
JS_EXAMPLE = ["--input-type=module", "-e", code_blocks("clients/js/README.md", "js")[0]]


@pytest.fixture(scope="module")
def _binary_under_test():
    """Replaces the shared fixture, so that a release can be tested where there is no debug build."""


@pytest.fixture(autouse=True)
def _outside_the_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "PYTHONPATH", "KIBITZER_BIN":
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    if GIVEN:
        return GIVEN
    folder = tmp_path_factory.mktemp("release")
    run(sys.executable, ROOT / ".ci/release.py", "--debug", "--out", folder)
    return folder


def only(folder, *patterns):
    (found,) = [path for pattern in patterns for path in folder.glob(pattern)]
    return found


def archive(release):
    return only(release, "*.tar.gz", "*.zip")


def npm_engine(release):
    return only(release, f"kibitzer-*-{VERSION}.tgz")


def npm_names(release):
    return "kibitzer", json.loads(contents(npm_engine(release))["package.json"])["name"]


def contents(package):
    """The files of an archive, by their last names."""
    if package.suffix in (".whl", ".zip"):
        with zipfile.ZipFile(package) as files:
            return {Path(each.filename).name: files.read(each) for each in files.infolist() if not each.is_dir()}
    with tarfile.open(package) as files:
        return {Path(each.name).name: files.extractfile(each).read() for each in files if each.isfile()}


def alone(**variables):
    """An environment with nothing on the PATH."""
    return {**os.environ, "PATH": str(Path("nothing").resolve()), **variables}


def complaint(*command, **options):
    finished = subprocess.run(command, capture_output=True, encoding="utf-8", check=False, **options)
    assert finished.returncode != 0
    return finished.stderr


def install_in_a_venv(*source):
    run(sys.executable, "-m", "venv", "--without-pip", "env")
    run(*PIP, "--python", "env", "install", "--no-index", "--no-deps", *source)
    return Path("env", SCRIPTS).resolve()


def test_the_checksums_cover_every_file(release):
    sums = only(release, "*.sha256")
    listed = dict(reversed(line.split("  ")) for line in sums.read_text().splitlines())
    files = [file for file in release.iterdir() if file != sums]
    assert len(files) == 4
    assert listed == {file.name: hashlib.sha256(file.read_bytes()).hexdigest() for file in files}


def test_each_package_holds_the_same_engine_and_the_licences(release):
    packages = [contents(each) for each in (archive(release), only(release, "*.whl"), npm_engine(release))]
    for files in packages:
        assert files[ENGINE] == packages[0][ENGINE]
        assert files.keys() >= LICENCES
        assert b"From encoding_rs" in files["THIRD-PARTY-LICENSES"]
        assert b"proptest" not in files["THIRD-PARTY-LICENSES"]
    assert contents(release / f"kibitzer-{VERSION}.tgz").keys() >= {"LICENSE-APACHE", "LICENSE-MIT"}


def test_the_archive_runs(release):
    shutil.unpack_archive(archive(release), "unpacked")
    assert json.loads(run(only(Path("unpacked"), f"*/{ENGINE}"), *PROOF, env=alone()))["score"]["exact"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux wheels name a glibc")
def test_the_wheel_needs_no_newer_glibc_than_its_tag_says(release):
    wheel = only(release, "*.whl")
    promised = int(re.search(r"manylinux_2_(\d+)", wheel.name)[1])
    needed = max(map(int, re.findall(rb"GLIBC_2\.(\d+)", contents(wheel)[ENGINE])))
    assert needed <= promised
    assert promised == 17 or not GIVEN


def test_the_wheel_brings_the_client_and_the_command(release):
    scripts = install_in_a_venv(only(release, "*.whl"))
    assert list(Path("env").rglob("kibitzer/py.typed"))
    assert "kibitzer.pytest_plugin" in only(Path("env"), "**/entry_points.txt").read_text()
    assert "Score(" in run(scripts / "python", "-c", PYTHON_EXAMPLE, env=alone())
    assert json.loads(run(scripts / ENGINE, *PROOF, env=alone()))["score"]["exact"]
    assert "cannot start 'mine'" in complaint(scripts / "python", "-c", PYTHON_EXAMPLE, env=alone(KIBITZER_BIN="mine"))


def test_pip_upgrades_an_earlier_release(release):
    with zipfile.ZipFile("kibitzer-0.1.0-py3-none-any.whl", "w") as old:
        old.writestr("kibitzer-0.1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: kibitzer\nVersion: 0.1.0\n")
        old.writestr("kibitzer-0.1.0.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        old.writestr("kibitzer-0.1.0.dist-info/RECORD", "")
    scripts = install_in_a_venv(old.filename)
    run(*PIP, "--python", "env", "install", "--no-index", "--no-deps", "--upgrade", only(release, "*.whl"))
    assert run(scripts / ENGINE, "--version").split()[1] == VERSION


def test_the_wheel_works_from_a_folder_of_its_own(release):
    run(*PIP, "install", "--no-index", "--no-deps", "--target", "vendor", only(release, "*.whl"))
    assert "Score(" in run(sys.executable, "-c", PYTHON_EXAMPLE, env=alone(PYTHONPATH="vendor"))


@pytest.mark.skipif(os.name != "posix", reason="runs a POSIX shell")
def test_the_readme_begins_with_commands_that_work(release):
    scripts = install_in_a_venv(only(release, "*.whl"))
    Path("examples").symlink_to(ROOT / "examples")
    _, own_game, first_move, *_ = code_blocks("README.md", "sh")
    shell = [shutil.which("sh"), "-e", "-c"]
    assert re.search(r"Play [a-k]\d+", run(*shell, first_move, env=alone(PATH=str(scripts))))
    own_game = own_game.replace("--minutes 1", "--nodes 30000")
    assert re.search("Play (hold|roll)", run(*shell, own_game, env=alone(PATH=str(scripts))))
    (program,) = code_blocks("README.md", "python")
    assert re.match(r"[a-k]\d+", run(scripts / "python", "-c", program, env=alone()))


@pytest.mark.skipif(bool(GIVEN), reason="builds from the checkout")
def test_pip_builds_the_engine_from_the_checkout(monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    run(*PIP, "wheel", "--no-deps", "--no-build-isolation", "--config-settings=build-args=--profile=dev", ROOT)
    wheel = only(Path(), "*.whl")
    assert "manylinux" not in wheel.name
    assert "Score(" in run(install_in_a_venv(wheel) / "python", "-c", PYTHON_EXAMPLE, env=alone())


def test_the_two_python_projects_agree():
    whole, client = (
        tomllib.loads((ROOT / folder / "pyproject.toml").read_text(encoding="utf-8"))["project"]
        for folder in (".", "clients/python")
    )
    for name in client.keys() - {"version", "description", "readme"}:
        assert whole[name] == client[name]
    assert client["version"] == json.loads((ROOT / "clients/js/package.json").read_bytes())["version"] == VERSION


@pytest.fixture
def npm_install(release):
    """Runs `npm install` in a new project. Its registry has the release."""
    files = {}

    class Registry(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            body = files.get(urllib.parse.unquote(self.path))
            self.send_response(200 if body else 404)
            self.end_headers()
            self.wfile.write(body or b"{}")

    def publish(manifest, package):
        name, data = manifest["name"], package.read_bytes()
        integrity = f"sha512-{base64.b64encode(hashlib.sha512(data).digest()).decode()}"
        versions = {VERSION: {**manifest, "dist": {"tarball": f"{url}/{name}.tgz", "integrity": integrity}}}
        files[f"/{name}"] = json.dumps({"name": name, "dist-tags": {"latest": VERSION}, "versions": versions}).encode()
        files[f"/{name}.tgz"] = data

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Registry) as server:
        url = f"http://127.0.0.1:{server.server_port}"
        packages = release / f"kibitzer-{VERSION}.tgz", npm_engine(release)
        client, engine = (json.loads(contents(package)["package.json"]) for package in packages)
        assert "scripts" not in client | engine
        publish(client, packages[0])
        publish(engine, packages[1])
        Path("package.json").write_text("{}")
        threading.Thread(target=server.serve_forever, daemon=True).start()
        flags = ["--no-audit", "--no-fund", "--no-update-notifier", "--cache=cache", "--noproxy=127.0.0.1"]
        yield lambda *what: run(NPM, "install", f"--registry={url}", *flags, *what)
        server.shutdown()


@pytest.mark.parametrize("source", ["registry", "files"])
def test_npm_brings_the_client_and_the_command(release, npm_install, source):
    from_files = ["--offline", release / f"kibitzer-{VERSION}.tgz", npm_engine(release)]
    npm_install(*(from_files if source == "files" else npm_names(release)))
    if source == "files":
        run(NPM, "ci", "--offline", "--no-audit", "--no-fund", "--cache=cache")
    assert len(list(Path("node_modules/@kibitzer").iterdir())) == 1
    assert run(NODE, *JS_EXAMPLE, env=alone()).startswith("White plays")
    assert "cannot start mine" in complaint(NODE, *JS_EXAMPLE, env=alone(KIBITZER_BIN="mine"))
    command = shutil.which("kibitzer", path=Path("node_modules/.bin").resolve())
    assert json.loads(run(command, *PROOF))["score"]["exact"]
    assert json.loads(run(command, input='{"jsonrpc":"2.0","id":1,"method":"isReady"}\n'))["result"] is True
    assert subprocess.run([command, "--no-such-flag"], check=False).returncode == 2


@pytest.mark.skipif(os.name != "posix", reason="uses POSIX signals")
@pytest.mark.parametrize(("send", "number"), [("killpg", signal.SIGINT), ("kill", signal.SIGTERM)])
def test_the_npm_command_ends_with_its_engine_on_a_signal(release, npm_install, send, number):
    npm_install(*npm_names(release))
    command = ["node_modules/.bin/kibitzer", "serve", "--listen", "127.0.0.1:0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True) as process:
        assert "listening" in process.stderr.readline()
        getattr(os, send)(process.pid, number)
        # The pipe ends only when the engine has gone too.
        process.stderr.read()
        assert process.wait() == 0


def test_npm_without_the_engine_says_what_is_missing(npm_install):
    npm_install("kibitzer")
    assert "cannot start kibitzer" in complaint(NODE, *JS_EXAMPLE, env=alone())
    assert re.search("@kibitzer/.* is not installed", complaint(NODE, "node_modules/kibitzer/command.js"))
