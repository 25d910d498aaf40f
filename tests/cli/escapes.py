"""A rules host for a game of two moves, which puts a terminal's codes in all that it says."""

import json
import sys

CODES = "\x1b]0;title\x07\x9b2J\r"


def node(state):
    turn = {"player": state, "moves": [f"go{CODES}on"]} if state < 2 else {"result": [1, 0]}
    return {"state": state, "board": [f"board{CODES}"], **turn}


def answer(method, params):
    if method == "rules/describe":
        return {"result": {"name": "codes", "players": 2}}
    if method == "rules/apply":
        return {"result": [node(job["state"] + 1) for job in params["jobs"]]}
    if (params["rules"] or {}).get("fail"):
        return {"error": {"code": 1, "message": f"first{CODES}line\nsecond line"}}
    return {"result": node(params["position"] or 0)}


print(f"log{CODES}line", file=sys.stderr, flush=True)
for request in map(json.loads, sys.stdin):
    response = answer(request["method"], request.get("params"))
    print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **response}), flush=True)
