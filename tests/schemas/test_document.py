"""The files in schemas/ are current, well formed and true."""

import dataclasses
import inspect
import json
import shlex
import sys
import typing
from collections import Counter

import pytest
from jsonschema import Draft7Validator, ValidationError
from referencing import Registry
from referencing.jsonschema import DRAFT7

import kibitzer
from contract import DOCUMENT, FOLDER, METHODS, NOTIFICATIONS, TYPES, validate
from daemon_fixtures import BINARY, ROOT, run
from kibitzer import _params

EXAMPLES = json.loads((ROOT / "src/protocol/openrpc/examples.json").read_bytes())


def test_the_files_are_not_stale(tmp_path):
    def contents(folder):
        return {path.relative_to(folder): path.read_text(encoding="utf-8") for path in folder.rglob("*.json")}

    run(BINARY, "schema", "--out", tmp_path)
    fresh, kept = contents(tmp_path), contents(FOLDER)
    stale = sorted(str(path) for path in fresh.keys() | kept.keys() if fresh.get(path) != kept.get(path))
    assert not stale, "run schemas/regenerate"


def test_the_command_and_the_method_give_the_same_document():
    with kibitzer.Engine.spawn() as engine:
        assert engine.discover() == json.loads(run(BINARY, "schema"))


def test_the_document_obeys_the_openrpc_meta_schema():
    def from_package(name):
        return json.loads(run("node", "-p", f"JSON.stringify(require('{name}').default)", cwd=ROOT / "clients"))

    json_schema = DRAFT7.create_resource(from_package("@json-schema-tools/meta-schema"))
    both_spellings = [(f"https://meta.json-schema.tools{end}", json_schema) for end in ("", "/")]
    meta = Draft7Validator(from_package("@open-rpc/meta-schema"), registry=Registry().with_resources(both_spellings))
    meta.validate(DOCUMENT)
    meta.validate({**DOCUMENT, "methods": DOCUMENT["x-notifications"] + DOCUMENT["x-host-methods"]})
    assert not meta.is_valid({**DOCUMENT, "methods": [{"name": "a method without params"}]})


@pytest.mark.parametrize("name", TYPES)
def test_a_type_is_described_and_its_examples_fit(name):
    schema = TYPES[name]
    Draft7Validator.check_schema(schema)
    assert schema.get("description")
    assert [field for field, each in schema.get("properties", {}).items() if not each.get("description")] == []
    assert schema.get("examples") or "properties" not in schema
    for example in schema.get("examples", []):
        validate(example, name)


@pytest.mark.parametrize(
    "method",
    [*DOCUMENT["methods"], *NOTIFICATIONS.values(), *DOCUMENT["x-host-methods"]],
    ids=lambda method: method["name"],
)
def test_a_method_has_examples_that_fit(method):
    assert method["examples"]
    for example in method["examples"]:
        validate({param["name"]: param["value"] for param in example["params"]}, method["x-params"])
        assert ("result" in example) == ("result" in method)
        if "result" in example:
            validate(example["result"]["value"], method["result"]["schema"])


def test_the_daemon_accepts_the_examples_and_gives_their_results():
    # These depend on the search or on the release.
    varying = {"initialize", "analyse", "getBestMove", "review", "rpc.discover"}
    with kibitzer.Engine.spawn([BINARY, "serve", "--deterministic"]) as engine:
        # `learn` needs a host, and has a snapshot of its own.
        for example in (each for each in EXAMPLES if "result" in each and each["method"] in METHODS.keys() - {"learn"}):
            result = engine.call(example["method"], example["params"])
            validate(result, METHODS[example["method"]]["result"]["schema"])
            assert example["method"] in varying or result == example["result"], example["name"]


def test_every_setup_of_the_vectors_fits():
    for line in (ROOT / "tests/vectors/rules.jsonl").read_bytes().splitlines():
        validate(json.loads(line)["setup"], "Setup")


@pytest.mark.parametrize(
    ("name", "wrong"),
    [
        ("Setup", {"game": "fill", "rules": {"cover": "upTo"}}),
        ("Setup", {"game": "strands", "position": {"width": 8}}),
        ("Setup", {"game": "rectangle", "rules": {"players": 9}}),
        ("AnalyseParams", {"movetime": 100}),
        ("AnalyseParams", {"chaser": {"distance": "near"}}),
        ("Score", {"margin": 1, "winProbability": 0.6, "exact": False}),
    ],
)
def test_the_schemas_refuse_what_is_wrong(name, wrong):
    with pytest.raises(ValidationError):
        validate(wrong, name)


@pytest.mark.parametrize("name", [name for name, kind in vars(kibitzer).items() if dataclasses.is_dataclass(kind)])
def test_the_python_client_has_every_field(name):
    fields = {_params.wire_name(field.name) for field in dataclasses.fields(getattr(kibitzer, name))}
    schema = TYPES.get(name) or TYPES[f"Rectangle{name}"]
    assert fields - {"raw"} == schema["properties"].keys()


@pytest.mark.parametrize("name", ["AnalyseParams", "ReviewParams", "SetOptionsParams"])
def test_the_python_client_has_every_param(name):
    assert set(map(_params.wire_name, typing.get_type_hints(getattr(_params, name)))) == set(TYPES[name]["properties"])


def test_the_python_client_takes_every_hint_of_import():
    assert inspect.signature(kibitzer.AsyncEngine.import_).parameters.keys() - {"self"} == set(
        TYPES["ImportParams"]["properties"]
    )


@pytest.mark.parametrize("name", ["Reason", "Verdict"])
def test_a_later_release_may_add_a_value(name):
    validate("somethingNew", name)


def test_real_requests_to_a_host_and_its_answers_fit(tmp_path):
    """A host that notes each request and answer serves a game with hidden hands, and one that minimax searches."""
    log, spy = tmp_path / "traffic.log", tmp_path / "spy.py"
    spy.write_text(f"""
import json, runpy, sys
from kibitzer import _host
def answer(rules, request, real=_host.answer):
    response = real(rules, request)
    with open({str(log)!r}, "a") as log:
        print(json.dumps([request, json.loads(response)]), file=log)
    return response
_host.answer = answer
runpy.run_path(sys.argv[1], run_name="__main__")
""")
    for script in "examples/whist.py", "benches/hosted/games/kalah.py":
        rules = "--rules=" + shlex.join([sys.executable, str(spy), str(ROOT / script)])
        run(BINARY, "check", rules, "--games", "1")
    run(BINARY, "analyse", "kalah", rules, "--nodes", "3000", "--threads", "1")
    methods, seen = {method["name"]: method for method in DOCUMENT["x-host-methods"]}, Counter()
    for request, response in map(json.loads, log.read_text().splitlines()):
        seen[request["method"]] += 1
        if seen[request["method"]].bit_count() == 1:
            method = methods[request["method"]]
            assert request["params"].keys() <= {param["name"] for param in method["params"]}
            validate(request["params"], method["x-params"])
            validate(response["result"], method["result"]["schema"])
    assert seen.keys() == methods.keys()
