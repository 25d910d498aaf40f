"""Starting hosts, and talking to one as the daemon does."""

import json
import os
import shlex
import subprocess
import sys

from kibitzer._host import answer


def words(rules):
    """The command that hosts a class of these tests or of the examples."""
    return [sys.executable, sys.modules[rules.__module__].__file__, rules.__name__]


def flag(rules):
    return "--rules=" + shlex.join(words(rules))


def request(method, **params):
    return {"jsonrpc": "2.0", "id": method, "method": f"rules/{method}", "params": params}


def respond(game, method, **params):
    """The whole response, from this process."""
    return json.loads(answer(game, json.loads(json.dumps(request(method, **params)))))


def ask(game, method, **params):
    response = respond(game, method, **params)
    assert "error" not in response, response
    return response["result"]


def walk(game, *moves, **setup):
    """The Node that some moves lead to."""
    node = ask(game, "start", **setup)
    for move in moves:
        (node,) = ask(game, "apply", jobs=[{"state": node["state"], "move": move}])
    return node


def feed(command, *requests):
    """The responses, stderr and exit status of a command that is given all its requests at once."""
    lines = "".join(json.dumps(each) + "\n" for each in requests)
    buffered = {**os.environ, "PYTHONUNBUFFERED": ""}
    done = subprocess.run(command, input=lines, capture_output=True, text=True, check=False, env=buffered)
    return [json.loads(line) for line in done.stdout.splitlines()], done.stderr, done.returncode
