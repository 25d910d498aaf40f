"""A host with no helper and no fingerprint. Its one rule is in `stone_rules.py`, which a test writes beside a copy."""

import json
import sys

from stone_rules import MISERE


def node(heap, player):
    if heap:
        return {"state": [heap, player], "player": player, "moves": ["1", "2"][:heap]}
    winner = player if MISERE else 1 - player
    return {"state": [heap, player], "result": [1 - winner, winner]}


def answer(method, params):
    if method == "rules/describe":
        return {"name": "stones", "players": 2, "version": "1"}
    if method == "rules/start":
        return node(*params["position"])
    return [node(job["state"][0] - int(job["move"]), 1 - job["state"][1]) for job in params["jobs"]]


for line in sys.stdin:
    request = json.loads(line)
    result = answer(request["method"], request.get("params"))
    print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
