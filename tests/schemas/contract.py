"""The checked-in schemas, as a user's validator reads them."""

import json
import re

from jsonschema import Draft7Validator
from referencing import Registry, Resource

from daemon_fixtures import ROOT

FOLDER = ROOT / "schemas"
DOCUMENT = json.loads((FOLDER / "openrpc.json").read_bytes())
TYPES = {path.stem: json.loads(path.read_bytes()) for path in sorted(FOLDER.glob("types/*.json"))}
METHODS = {name: each for each in DOCUMENT["methods"] for name in [each["name"], *each.get("x-aliases", [])]}
NOTIFICATIONS = {each["name"]: each for each in DOCUMENT["x-notifications"]}

_FILES = Registry().with_resources((f"{name}.json", Resource.from_contents(each)) for name, each in TYPES.items())


def validate(value, schema):
    """Checks a value against a type's name, or against a params or result schema of the document."""
    text = json.dumps({"$ref": f"{schema}.json"} if isinstance(schema, str) else schema)
    schema = json.loads(re.sub(r"#/components/schemas/(\w+)", r"\1.json", text))
    Draft7Validator(schema, registry=_FILES).validate(value)
